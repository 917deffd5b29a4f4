"""Is recalibration due? In a spot check a person rates a few new scripts, and the judge only afterwards."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis.drift import reasons_due, spot_check_table, spot_checks
from bundong.analysis.loading import load_study
from bundong.errors import InputError, refuse
from bundong.files import file_name, named_after, write_file
from bundong.judge.choosing import named_judge, recorded_judge
from bundong.judge.imported import record_date
from bundong.judge.options import ModelOptions
from bundong.panel.assignments import to_rate
from bundong.panel.merging import Returned, merged, with_changes
from bundong.panel.workbook import rater_workbook
from bundong.report.writing import refresh_outdated, refresh_reports
from bundong.study.draws import drawn_marks, read_draws
from bundong.study.golden import joined, write_ratings
from bundong.study.manuscripts import Manuscript, as_set, neutral_ids, receive, take_in, without_consent
from bundong.study.opening import Folder, open_workspace
from bundong.study.originals import add_originals
from bundong.study.privacy import keep_private
from bundong.study.ratings import Vocabulary, rating_tables, read_ratings
from bundong.study.runs import read_run, write_run
from bundong.study.scorings import record_scoring
from bundong.study.submission_list import Paths
from bundong.study.workspace import Workspace
from bundong.tables.scores import Names
from bundong.tables.writing import write_csv
from bundong.text import fingerprint


def _accepted(space: Workspace, files: Paths) -> list[Manuscript]:
    manuscripts = (take_in(space, submission) for submission in receive(space, files).submissions)
    return [one for one in manuscripts if one.status == "passed"]


def draw_spot_check(
    submissions: Paths,
    rater: str,
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    count: int = 5,
) -> Path:
    """Draw new scripts at random, and write a blind workbook. The judge is asked only once it is back.

    Args:
        submissions: Files, or folders of them.
        rater: Who will rate them.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The run's name. Default: the one in `bundong.yaml`, or the only run.
        count: How many to draw.

    Returns:
        The workbook. The scripts lie beside it.

    Example:
        >>> bundong.draw_spot_check("inbox", "r1", count=5)
    """
    space = open_workspace(workspace)
    dev = load_study(space.root, rubric, judge)
    new = _accepted(space, submissions)
    earlier = spot_checks(space, dev)
    seen = joined(dev.golden, *earlier.values())
    unfit = space.holdout.marks().union(*seen.hashes.values(), drawn_marks(*read_draws(space)))
    unfit |= without_consent(space, new)
    fresh = list({one.blind_mark: one for one in new if unfit.isdisjoint(one.marks)}.values())
    if not 0 < count <= len(fresh):
        raise InputError(
            f"{count} scripts cannot be drawn from {len(fresh)} accepted ones not yet rated. Add some."
        )
    today = date.today()
    name = f"{today.year}Q{(today.month + 2) // 3}-{len(earlier) + 1}"
    chosen = sorted(fresh, key=lambda one: fingerprint([name, one.mark]))[:count]
    ids = neutral_ids(space, chosen, seen.ids)
    drawn = as_set(ids, chosen)
    keep_private(space.root, "spotchecks")
    pairs = zip(ids, chosen, strict=True)
    add_originals(space.originals_path, [one.original(script, "spot check") for script, one in pairs])
    folder = space.spot_check_folder(dev.rubric.version, dev.judge) / name
    workbook = folder / f"{named_after(rater)}.xlsx"
    for script, text in drawn.texts.items():
        write_file(folder / "scripts" / f"{file_name(script, 'a script')}.txt", text)
    criteria = [criterion for criterion in dev.rubric.criteria if criterion.method != "human"]
    write_file(workbook, rater_workbook(to_rate(space, drawn, dev.rubric, criteria, rater), drawn))
    write_csv(folder / "scripts.csv", drawn.scripts)
    return workbook


def collect_spot_check(
    ratings: str | Path,
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    scores: str | Path | None = None,
) -> None:
    """Store a spot check's ratings, and have the judge score the same scripts. `drift` gives the result.

    Args:
        ratings: The filled-in workbook.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The run's name. Default: the one in `bundong.yaml`, or the only run.
        scores: For a judge that is run elsewhere, a file of its scores of these scripts.

    Example:
        >>> bundong.collect_spot_check("r1.xlsx")
        >>> bundong.drift().spot_check
    """
    space = open_workspace(workspace)
    dev = load_study(space.root, rubric, judge)
    if not (checks := spot_checks(space, dev)):
        raise InputError("Draw a spot check first, with `bundong drift FOLDER --draw-for RATER`.")
    drawn = joined(*checks.values())
    known = Vocabulary([dev.rubric], drawn.names, round=dev.rubric.version)
    given = read_run(Path(scores), known) if scores else None
    scorer = (
        named_judge(space, dev.rubric, dev.judge, ModelOptions(), given)
        if given
        else recorded_judge(space, dev)
    )
    if scorer.scored_elsewhere:
        raise InputError(f"{scorer.scored_elsewhere[0]} was scored elsewhere, so give its --scores too.")
    incoming, problems = read_ratings(rating_tables([Path(ratings)]), known, lambda script: False)
    returned = Returned(
        Path(ratings), incoming.assign(rater=incoming.rater.map(Names(drawn.ratings.rater).adopt)), "sheet"
    )
    new, account = merged(drawn.ratings, [returned], False, lambda _: "")
    held = account[account.outcome == "held back"]
    problems += [
        f"{place}: a spot check's score never changes, since the judge's is known." for place in held.place
    ]
    refuse(problems, "Nothing was written:")
    for folder, golden in checks.items():
        if incoming.script_id.isin(golden.ids).any():
            write_ratings(folder, with_changes(golden.ratings, new[new.script_id.isin(golden.ids)]))
            run = scorer.score(golden, dev.rubric, dev.scored_criteria)
            record_scoring(space, dev.rubric, golden, run)
            write_run(folder / "scores.csv", run)
    refresh_reports(space, dev.rubric.version, dev.judge)
    refresh_outdated(space)


@dataclass(frozen=True, eq=False)
class Drift:
    """`due` has a row for each reason to recalibrate. `waiting` are the spot checks that are still out."""

    due: pd.DataFrame
    spot_check: pd.DataFrame
    outside: pd.DataFrame
    waiting: list[Path]

    def __repr__(self) -> str:
        return f"Drift({len(self.due)} reasons to recalibrate, {len(self.waiting)} spot checks waiting)"


def drift(
    submissions: Paths = (),
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    today: date | None = None,
) -> Drift:
    """Tell whether recalibration is due. It calls no model.

    Args:
        submissions: New scripts, as files or folders, to hold against the golden set's genres and lengths.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The run's name. Default: the one in `bundong.yaml`, or the only run.
        today: The day to ask about. Default: today.

    Returns:
        The reasons as `due`, the `spot_check` figures, the scripts `outside` the set, and what is `waiting`.

    Example:
        >>> bundong.drift("inbox").due
    """
    space = open_workspace(workspace)
    dev = load_study(space.root, rubric, judge)
    record_date(space.run_path(dev.rubric.version, dev.judge), space.stored_run(dev.rubric, dev.judge))
    refresh_outdated(space)
    new = _accepted(space, submissions) if submissions else []
    outside = analysis.outside_coverage(dev.golden, as_set(neutral_ids(space, new), new))
    due = dict(reasons_due(space, dev, today))
    if not _has_a_calibration(dev):
        due["uncalibrated"] = dev.say("due.uncalibrated")
    if len(outside):
        due["coverage"] = dev.say("due.coverage", count=outside.script_id.nunique())
    return Drift(
        due=pd.DataFrame(due.items(), columns=["reason", "evidence"]),
        spot_check=spot_check_table(space, dev),
        outside=outside,
        waiting=[folder for folder in spot_checks(space, dev) if not (folder / "scores.csv").exists()],
    )


def _has_a_calibration(study: Study) -> bool:
    measured = [measure for measure in study.judged if measure.error.notna().any()]
    return any(
        analysis.standing(study, measure).verdict in ("met", "undecided", "due") for measure in measured
    )
