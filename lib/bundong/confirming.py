"""`confirm`: new evidence from the competition's own entries. It joins several jobs."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from bundong.analysis.loading import load_study
from bundong.calibration.judging import run_judge
from bundong.competition.admitting import as_reviewed
from bundong.competition.leaving import redraw_reviews
from bundong.errors import InputError, refuse
from bundong.files import locked
from bundong.holdout.sealing import add_to_dev, freeze
from bundong.judge.choosing import as_given_before, judge_name, named_judge
from bundong.judge.imported import add_scores, scores_to_add
from bundong.judge.options import ModelOptions, require_known
from bundong.panel import drawing
from bundong.panel.eligibility import with_consent
from bundong.report.kept import keep_calibration
from bundong.report.record import Scope
from bundong.report.writing import refresh_outdated, refresh_report
from bundong.study import draws
from bundong.study.draws import Draw
from bundong.study.golden import Golden
from bundong.study.manuscripts import receive, take_in
from bundong.study.opening import Folder, open_workspace
from bundong.study.pooling import homes_of_texts
from bundong.study.recipe import MODEL
from bundong.study.rubric import Rubric
from bundong.study.runs import read_recipe
from bundong.study.submission_list import Paths
from bundong.study.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Confirmation:
    """A draw. While it is out it has `readings` and `workbooks`; once scored, `verdicts` and a `report`."""

    script_set: str
    drawn: int
    eligible: int
    notes: list[str]
    readings: pd.DataFrame = field(default_factory=pd.DataFrame)
    workbooks: list[Path] = field(default_factory=list)
    verdicts: dict[str, str] = field(default_factory=dict)
    report: Path | None = None
    finished: bool = True  # False while the judge has calls left to make

    def __repr__(self) -> str:
        return f"Confirmation({self.script_set}, {self.drawn} of {self.eligible}, {self.verdicts or 'out'})"


def confirm(
    folder: Paths = (),
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    *,
    count: int | None = None,
    listing: str | Path | None = None,
    scores: str | Path | None = None,
    **options: Unpack[ModelOptions],
) -> Confirmation:
    """Measure the judge on entries drawn at random: the way from `undecided` to `met`.

    With a folder, it draws and writes the jurors' pages; while a draw is out, it only restores that one.
    After `collect`, with no folder, it freezes the draw as a new set of dev, scores it and reports.

    Args:
        folder: The competition's entries, with a list that records consent.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version, which the draw keeps. Default: the one in `bundong.yaml`, or the newest.
        judge: Default: the one named at the draw, else the one in `bundong.yaml`, or the only run.
        count: How many to draw. Default: 20, and 30 in a version's later draws.
        listing: The submission list. Default: `submissions.csv` among the files.
        scores: For a judge that is run elsewhere, a file with its scores of the drawn scripts.
        **options: How a model is asked, such as `model` or `budget`. See `help(bundong.ModelOptions)`.

    Returns:
        The `readings` and `workbooks` of a draw, or the `verdicts` and `report` of a scored one; and `notes`.

    Example:
        >>> bundong.confirm("entries").readings
        >>> bundong.collect(["r1.xlsx", "r2.xlsx", "r3.xlsx"])
        >>> bundong.confirm().verdicts
    """
    require_known(options)
    if folder and (scores or any(options.values())):
        raise InputError("A draw asks no judge. Give --scores or a model's options later, with no folder.")
    if not folder and (count is not None or listing):
        raise InputError("--count and --list are for a draw. Name the folder of entries too.")
    if count is not None and count < 1:
        raise InputError(f"--count {count}: draw at least one entry.")
    space = open_workspace(workspace)
    with locked(space.root / "runs" / "confirm"):
        drawing.clear_pool(space)
        if folder:
            return _send(space, folder, listing, rubric, judge or "", count)
        return _finish(space, rubric, judge, Path(scores) if scores else None, options)


def _send(
    space: Workspace,
    folder: Paths,
    listing: str | Path | None,
    version: str | None,
    judge: str,
    count: int | None,
) -> Confirmation:
    submissions = receive(space, folder, listing).submissions
    draw = draws.open_draw(space)
    needs_texts = not draw or drawing.missing_from_pool(space, draw)
    given, others = as_reviewed(space, [take_in(space, one) for one in submissions if needs_texts])
    entries = with_consent(space, given + others) if needs_texts else []
    if draw:
        notes = [f"{draw.set} is still out, under rubric {draw.rubric}. Nothing new was drawn."]
    else:
        rubric = space.rubric(version)
        wanted = count or drawing.usual_count(space, rubric)
        draw = drawing.new_draw(space, entries, rubric, judge, wanted)
        draw.entries = len(given) + len(others)
        space.mark_used(rubric)
        draws.record_draw(space, draw)
        notes = [f"{draw.set}: {draw.count} drawn from {draw.eligible} eligible, of {draw.entries} entries."]
        if others:
            notes.append(f"{len(others)} of the entries are not among these files, but in an open review.")
        if draw.count < wanted:
            notes.append(f"That is all that can be drawn, and fewer than the {wanted} asked for.")
    notes += _of_those_passed_over(space, draw)
    redraw_reviews(space.root, draws.drawn_marks(draw))  # their pages hide the scores of an open draw
    if draw.seen:
        notes.append(
            f"A review has shown the judge's scores of {draw.seen} of them, so jurors may have seen those. "
            "Its pages now hide them: replace the copies that you sent, and those in its typed/ folder. "
            "A wording that is newer than that review gets no credit for doing better on them."
        )
    if lost := drawing.put_in_pool(space, draw, entries):
        raise InputError(
            f"{draw.set} is still out, and these files lack its scripts {', '.join(lost)}, or their consent. "
            "Give the folder that it was drawn from. If a writer withdrew, put that on record with `bundong "
            "review`. If a text is lost for good, collect 'cannot judge' for it from both of its readers."
        )
    workbooks = drawing.write_sheets(space, draw)
    notes.append("Send each juror their page or workbook. After `bundong collect`, run `bundong confirm`.")
    readings = drawing.readings(open_workspace(space.root), draw)
    return Confirmation(draw.set, draw.count, draw.eligible, notes, readings, workbooks)


def _of_those_passed_over(space: Workspace, draw: Draw) -> list[str]:
    """Said while there is still time to have them rated."""
    homes = homes_of_texts(space)
    came_up = (next(filter(None, map(homes.get, marks)), ("no set", "")) for marks in draw.passed_over)
    counts = Counter(home for home, _ in came_up if home != "dev")
    if not (named := [f"{count} in {home}" for home, count in sorted(counts.items())]):
        return []
    return [
        f"Entries came up that were set aside after their review: {', '.join(named)}. They may be the "
        "judge's misses, so they count against it until they are rated in dev or, if sealed, until a final "
        "check follows this draw."
    ]


def _finish(
    space: Workspace, version: str | None, judge: str | None, scores: Path | None, options: ModelOptions
) -> Confirmation:
    """Every step may be repeated, so this also scores the last draw with another judge."""
    if not (every_draw := draws.read_draws(space)):
        raise InputError("Nothing has been drawn. Name the folder of entries: `bundong confirm FOLDER`.")
    draw, out = every_draw[-1], draws.open_draw(space)
    if out and version not in (None, draw.rubric):
        raise InputError(f"{draw.set} was drawn to confirm rubric {draw.rubric}. Leave out --rubric.")
    rubric = space.rubric(version or draw.rubric)
    name = judge_name(space, rubric.version, judge or draw.judge)
    if (stored := read_recipe(space.run_path(rubric.version, name))).kind == MODEL:
        options = as_given_before(space, name, stored, options)
    rated = _rated(space, draw) if out else space.dev.only(())
    in_dev = space.dev.only([script for one in every_draw for script in one.ids])
    elsewhere = named_judge(space, rubric, name, options).scored_elsewhere
    if scores and not elsewhere:
        raise InputError(f"{name} scores the scripts itself. Leave out --scores.")
    additions = _additions(space, rubric, elsewhere, sorted({*in_dev.ids, *rated.ids}), scores)

    notes = _close(space, draw, rated) if out else []
    if scores and not additions:
        notes.append(f"{scores} was not read: every drawn script has its scores, which are never replaced.")
    space = open_workspace(space.root)
    for member, rows in additions.items():
        add_scores(space, rubric, member, rows)
    judged = run_judge(space.root, rubric.version, name, **options)
    study = load_study(space.root, rubric.version, name)
    report = refresh_report(space, study, Scope())
    keep_calibration(space, study)
    refresh_outdated(space)
    redraw_reviews(space.root, draws.drawn_marks(draw))
    if unscored := len(judged.unscored):
        notes.append(f"{unscored} cells are unscored. `bundong judge` tells why, and goes on.")
    if len(judged.study.holdout_gaps):
        notes.append("Run `bundong final-check` again: it is free, and pools the holdout with this draw.")
    finished = not (judged.out_of_budget or report.nothing_scored)
    outcome = Confirmation(draw.set, draw.count, draw.eligible, notes, finished=finished)
    return replace(outcome, verdicts=report.verdicts, report=report.path)


def _rated(space: Workspace, draw: Draw) -> Golden:
    """The draw's scripts that have a score, once every reading is in."""
    pool = space.pool
    scored = set(pool.ratings.dropna(subset="score").script_id).intersection(draw.ids)
    if missing := [
        script
        for script in drawing.missing_from_pool(space, draw)
        if script in scored or script not in pool.ids
    ]:
        raise InputError(
            f"golden/pool lacks {', '.join(missing)}, and a drawn script cannot be left out. "
            "Restore the draw with `bundong confirm FOLDER`."
        )
    owing = drawing.readings(space, draw).query("owed > 0")
    refuse(
        [f"{row.rater} owes {row.owed} of {row.readings}: {row.scripts_owed}" for row in owing.itertuples()],
        f"{draw.set} is not yet rated under {draw.rubric}. Collect a score or 'cannot judge' for these:",
    )
    return pool.only(scored)


def _additions(
    space: Workspace, rubric: Rubric, elsewhere: list[str], drawn: list[str], scores: Path | None
) -> dict[str, pd.DataFrame]:
    """The rows that a judge made elsewhere lacks. It scores every draw, so that none is passed over."""
    scored = {name: set(space.stored_run(rubric, name).rows.script_id) for name in elsewhere}
    lacking = {name: own for name in elsewhere if (own := [one for one in drawn if one not in scored[name]])}
    if not lacking:
        return {}
    (name, scripts), *others = lacking.items()
    if others or not scores:
        raise InputError(
            f"{name} is run elsewhere. Have it score {', '.join(scripts)} under rubric {rubric.version}: "
            "the texts are in golden/pool/scripts, or those of an earlier draw in golden/dev/scripts. "
            f"Then run `bundong confirm --judge {name} --scores FILE`, with the columns script_id, criterion "
            "and score. An entry's own id will do as its script_id."
        )
    entries = {script: entry for script, entry in drawing.entry_ids(space).items() if script in scripts}
    return {name: scores_to_add(scores, space.stored_run(rubric, name), rubric, scripts, entries)}


def _close(space: Workspace, draw: Draw, rated: Golden) -> list[str]:
    """The pool is cleared last, so that an interrupted run finds there all that it needs."""
    if rated.ids:
        with locked(space.root / "golden"):
            add_to_dev(space, replace(rated, scripts=rated.scripts.assign(set=draw.set)))
        freeze(space.root, draw.set)
    withdrawn = len(draws.withdrawn_from(space, draw))
    unjudged = draw.count - withdrawn - len(rated.ids)
    draws.record_closing(space, draw, withdrawn, unjudged)
    drawing.clear_pool(space)
    notes = [f"{len(rated.ids)} scripts are frozen in golden/dev as the set {draw.set}."]
    if withdrawn or unjudged:
        notes.append(
            f"On record as left out: {withdrawn} withdrawn, and {unjudged} that no reader could judge."
        )
    return notes
