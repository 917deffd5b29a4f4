"""How far a score can be relied on: the verdict of the calibration of that very rubric and judge."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bundong.analysis import Study, outside_coverage
from bundong.analysis import surface as baseline
from bundong.analysis.verdicts import verdict_of
from bundong.data.golden import Golden
from bundong.data.rubric import Rubric
from bundong.data.runs import Run
from bundong.files import read_json
from bundong.report.writing import provenance, write_report
from bundong.spotchecks.checking import reasons_due
from bundong.workspace.layout import Workspace
from bundong.workspace.studies import load_study

IDENTITY = ("rubric_hash", "golden_hash", "scores_hash", "bars")
GIVEN = "given"  # the kind of a run that came from a file of scores


class Standing(NamedTuple):
    verdict: str
    typical_error: float | None = None

    @property
    def mark(self) -> str:
        return {"met": "validated", "undecided": "provisional"}.get(self.verdict, "not_validated")


@dataclass(frozen=True)
class Calibration:
    """With no study, the judge was never calibrated under this rubric."""

    study: Study | None = None
    report: dict[str, str] = field(default_factory=dict)
    due: list[str] = field(default_factory=list)
    outside: frozenset[str] = frozenset()

    def standing(self, criterion: str, branch: str, is_outside: bool) -> Standing:
        name = f"{criterion}[{branch}]" if branch else criterion
        measures = {one.id: one for one in self.study.judged} if self.study else {}
        if not self.study or name not in measures:
            return Standing("uncalibrated")
        verdict, gaps = verdict_of(self.study, measures[name]), self.study.holdout_gaps.itertuples()
        if verdict in ("met", "undecided"):
            if any(gap.criterion == name and gap.verdict == "not_met" for gap in gaps):
                verdict = "not_met"  # overfitted
            elif self.due:
                verdict = "due"
            elif is_outside:
                verdict = "outside"
        return Standing(verdict, measures[name].of_judge["mae"].value)


def _is_another_judge(run: Run, study: Study) -> bool:
    """Though it has the name of the one that was calibrated."""
    if run.recipe.get("kind") == "model":
        return any(study.recipe.get(key) != run.recipe[key] for key in ("kind", "settings", "prompt"))
    return run.recipe.get("kind") == GIVEN and study.recipe.get("kind") in ("model", baseline.NAME)


def calibration_of(space: Workspace, rubric: Rubric, run: Run, submissions: Golden) -> Calibration:
    if not run.judge or not space.run_path(rubric.version, run.judge).exists():
        return Calibration()
    study = load_study(space.root, rubric.version, run.judge)
    if _is_another_judge(run, study):
        return Calibration()
    folder, current = space.report_folder(rubric.version, run.judge), provenance(study)
    reported = read_json(folder / "run.json")
    if any(reported.get(key) != current[key] for key in IDENTITY):
        write_report(study, space.root)
    due = [evidence for _, evidence in reasons_due(space, study)]
    if run.recipe.get("kind") == "model" and (new := set(run.recipe["models"]) - set(study.recipe["models"])):
        due.append(study.say("due.model", models="; ".join(sorted({*new, *study.recipe["models"]}))))
    report = {"calibration_report": (folder / "report.html").relative_to(space.root).as_posix()}
    report |= {key: current[key] for key in ("golden_hash", "scores_hash")}
    return Calibration(study, report, due, frozenset(outside_coverage(study.golden, submissions).script_id))
