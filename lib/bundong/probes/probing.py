"""Measuring the judge itself, with changed copies of what it has scored."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis import surface as baseline
from bundong.analysis.probes import ORIGINAL, own_writing, same_model, variant_id
from bundong.answers.cases import read_cases
from bundong.answers.judging import AGREES, answers_run
from bundong.answers.verifying import answer_rubric
from bundong.calibration.judging import profile_of
from bundong.data.golden import Golden
from bundong.data.ratings import no_ratings
from bundong.data.rubric import require_descriptions
from bundong.errors import InputError
from bundong.files import write_json
from bundong.judges.live import model_run
from bundong.judges.model import Options, named_profile, open_models
from bundong.probes.variants import answer_variants, script_variants
from bundong.report.writing import write_report
from bundong.script.intake import language_of
from bundong.tabular.writing import as_records
from bundong.text import fingerprint
from bundong.workspace.layout import Folder, Workspace, open_workspace
from bundong.workspace.studies import dev_study, judge_name, load_study, references


@dataclass(frozen=True, eq=False)
class Probed:
    shifts: pd.DataFrame
    findings: pd.DataFrame
    own_writing: list[str]

    @property
    def faults(self) -> list[str]:
        return [fault for fault in self.findings.fault if fault]

    def __repr__(self) -> str:
        return f"Probed(faults: {', '.join(self.faults) or 'none shown'})"


def probe(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    answers: str | Path | None = None,
    count: int = 20,
    **options: Any,
) -> Probed:
    """Probe a model or the baseline on `count` dev scripts, or a model on a file of answers."""
    space, chosen = open_workspace(workspace), Options(**options)
    if count < 3:
        raise InputError("--count: an interval needs at least three texts.")
    if answers:
        return _probe_answers(
            space, Path(answers), rubric, judge or space.settings.judge or "judge", count, chosen
        )
    study = dev_study(space, rubric, chosen.script_set)
    version, name = study.rubric.version, judge_name(space, study.rubric.version, judge)
    criteria = [one for one in study.rubric.criteria if one.method == "llm"]
    changed = _changed_scripts(study, count)
    if not changed.texts or not criteria:
        raise InputError(
            "Probing needs the scripts' texts in golden/dev/scripts, and a criterion for a model."
        )
    if name == baseline.NAME:
        run = baseline.baseline_run(study.golden.texts, references(study), changed.texts)
    elif profile := profile_of(space, name, space.run_path(version, name), chosen):
        require_descriptions(study.rubric, criteria)
        with open_models(space, profile, chosen) as models:
            run = model_run(name, changed, study.rubric, criteria, models)
    else:
        raise InputError(
            f"{name} was scored elsewhere and cannot read new texts. Name a profile, or baseline."
        )
    shifts, folder = analysis.probe_shifts(run, criteria), space.report_folder(version, name)
    if shifts.empty:
        raise InputError(f"{name} scored none of the variants. Try `bundong judge` to see why.")
    write_json(folder / "probes.json", {"settings": run.recipe.get("settings"), "shifts": as_records(shifts)})
    if (folder / "report.html").exists():
        write_report(load_study(space.root, version, name), space.root)
    return Probed(
        shifts, analysis.probe_findings(shifts), own_writing(Study(study.rubric, study.golden, run))
    )


def _changed_scripts(study: Study, count: int) -> Golden:
    golden, top = study.golden, max(one.scale[1] for one in study.rubric.criteria)
    texts, rows, genres = {}, [], golden.column("genre")
    for script in sorted(golden.texts, key=fingerprint)[:count]:
        variants = script_variants(
            golden.parsed(script), language_of(golden.texts[script], study.rubric.language), top
        )
        for name, text in {ORIGINAL: golden.texts[script], **variants}.items():
            texts[variant_id(name, script)] = text
            rows.append((variant_id(name, script), genres[script]))
    return Golden(pd.DataFrame(rows, columns=["script_id", "genre"]), no_ratings(), texts)


def _probe_answers(
    space: Workspace, path: Path, rubric: str | None, judge: str, count: int, options: Options
) -> Probed:
    cases, used = read_cases(path)[:count], answer_rubric(space, rubric)
    criteria = [one for one in used.criteria if one.method == "llm"] if used else []
    if used:
        require_descriptions(used, criteria)
    top = max(one.scale[1] for one in [*criteria, AGREES])
    changed = []
    for case in cases:
        texts = {ORIGINAL: case.answer, **answer_variants(case, language_of(case.answer, "en"), top)}
        for name, text in texts.items():
            changed.append(case.model_copy(update={"id": variant_id(name, case.id), "answer": text}))
    with open_models(space, named_profile(space, judge, options), options) as models:
        run = answers_run(changed, criteria, used.language if used else "en", models.judge)
    if (shifts := analysis.probe_shifts(run, [*criteria, AGREES])).empty:
        raise InputError(
            f"{path}: nothing was scored. Give references, or a --rubric with a criterion for a model."
        )
    return Probed(
        shifts, analysis.probe_findings(shifts), same_model([run.judge], {case.model for case in cases})
    )
