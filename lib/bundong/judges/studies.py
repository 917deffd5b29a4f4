"""A judge's finished run, with the raters and with all that has been learnt of it since."""

from dataclasses import replace
from typing import Any

import pandas as pd

from bundong.analysis import Study, surface
from bundong.analysis.holdout import GAP_COLUMNS
from bundong.analysis.tables import tabulate
from bundong.data.recipe import BASELINE, RECORDED
from bundong.data.rule_scores import with_rule_rows
from bundong.data.runs import OK, Run, file_time
from bundong.errors import InputError
from bundong.judges.choosing import judge_name
from bundong.judges.lapses import reasons_due
from bundong.judges.model import text_fingerprints
from bundong.workspace.layout import Folder, Workspace, open_workspace
from bundong.workspace.sharing import loaded_once
from bundong.workspace.studies import dev_study


@loaded_once
def load_study(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    script_set: str = "",
    rating_round: str = "",
    override_gate: str = "",
) -> Study:
    """Load the raters and a judge's finished run. It reads files and calls no model.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The run's name. Default: the one in `bundong.yaml`, or the only run.
        script_set: Only this named set of the dev scripts.
        rating_round: Only the ratings made under this rubric version.
        override_gate: A reason to give verdicts although the human gate failed, for this Study alone.

    Returns:
        A Study, which the functions of `bundong.analysis` turn into tables.

    Example:
        >>> study = bundong.load_study(rubric="v1.0", judge="recorded")
        >>> bundong.analysis.summary(study)
    """
    space = open_workspace(workspace)
    study = dev_study(space, rubric, script_set, rating_round)
    return with_stored_run(space, study, judge_name(space, study.rubric.version, judge), override_gate)


def with_stored_run(space: Workspace, study: Study, judge: str, override_gate: str = "") -> Study:
    run = space.stored_run(study.rubric, judge)
    _check_scripts(study, run)
    answered = run.made_by.answered or file_time(space.run_path(study.rubric.version, judge))
    run = Run(
        judge=run.judge,
        rows=with_rule_rows(run.rows, study.rubric, study.golden.texts),
        made_by=run.made_by.with_(answered=answered),
    )
    baseline = None
    if study.golden.texts and run.made_by.kind != BASELINE:
        baseline = surface.baseline_run(study.golden.texts, surface.references(study))
    override = override_gate.strip() or run.made_by.override_gate
    return with_checks(space, replace(study, run=run, baseline=baseline, override=override))


def with_checks(space: Workspace, study: Study) -> Study:
    """With the last final check and the reasons to recalibrate, as the workspace has them now."""
    if not study.run:
        return study
    gaps = checked_gaps(last_check(space, study))
    reasons = dict(reasons_due(space, study))
    if not ages(space, study.made_by.kind):
        reasons.pop("time", None)
    due = tuple(reasons.values())
    if gaps.equals(study.holdout_gaps) and due == study.due:
        return study  # which keeps the figures that it has computed
    return replace(study, holdout_gaps=gaps, due=due)


def ages(space: Workspace, kind: str) -> bool:
    """The demo's own run illustrates as well in any year."""
    return not (space.settings.demo and kind == RECORDED)


def last_check(space: Workspace, study: Study) -> dict[str, Any]:
    scores_hash = study.run.fingerprint if study.run else ""
    return space.holdout.last_result(study.rubric.fingerprint, study.judge, scores_hash)


def checked_gaps(result: dict[str, Any]) -> pd.DataFrame:
    return tabulate(result.get("gaps", []), GAP_COLUMNS)


def _check_scripts(study: Study, run: Run) -> None:
    """A model's run knows which texts it read, and under which genre's wording."""
    if not (scored := run.made_by.texts):
        return
    for script, text in text_fingerprints(study.golden).items():
        if scored.get(script, text) != text:
            raise InputError(f"The script {script} changed after {run.judge} scored it. Run the judge again.")
    genres = study.golden.column("genre")
    branched = {criterion.id: criterion for criterion in study.rubric.criteria if criterion.branches}
    for row in run.rows[run.rows.criterion.isin(branched) & (run.rows.status == OK)].itertuples():
        script = row.script_id
        if script in genres and row.branch != branched[row.criterion].branch_for(genres[script]):
            raise InputError(f"The genre of {script} changed after it was scored. Run the judge again.")
