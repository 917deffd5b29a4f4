"""Finding the vague criteria by how a model's samples scatter."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from bundong import analysis
from bundong.errors import InputError
from bundong.judge.choosing import judge_name, named_judge
from bundong.judge.options import ModelOptions, require_known
from bundong.study.loading import dev_study
from bundong.study.opening import Folder, open_workspace
from bundong.study.recipe import MODEL
from bundong.study.runs import Run
from bundong.study.scorings import record_scoring
from bundong.study.workspace import Workspace
from bundong.tables.writing import write_csv

STABILITY_SAMPLES = 5


def stability_path(space: Workspace, version: str, judge: str) -> Path:
    return space.report_folder(version, judge) / "tables" / "stability.csv"


def stability(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    *,
    override_gate: str = "",
    script_set: str = "",
    **options: Unpack[ModelOptions],
) -> pd.DataFrame:
    """Rank the criteria by the scatter of five samples a cell. The judge's run file is left as it is.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: A profile; or a run made elsewhere, which is ranked on the samples that it has.
        override_gate: A reason to ask although the human gate failed.
        script_set: Only this named set of the dev scripts.
        **options: How a model is asked, such as `model` or `budget`. See `help(bundong.ModelOptions)`.

    Returns:
        A row a criterion, the most scattered first.

    Example:
        >>> bundong.stability(judge="recorded")
    """
    require_known(options)
    space = open_workspace(workspace)
    study = replace(dev_study(space, rubric, script_set), override=override_gate.strip())
    name = judge_name(space, study.rubric.version, judge)
    scorer = named_judge(space, study.rubric, name, options)
    run = scorer.with_samples(STABILITY_SAMPLES).score_dev(study)
    if run.made_by.kind == MODEL:
        usual = _with_samples(run, scorer.models[0].profile.samples)
        record_scoring(space, study.rubric, study.golden, usual, is_shown=False)
    table = analysis.stability(replace(study, run=run))
    if table.empty:
        raise InputError(
            f"{name} has no cell with two usable samples, so there is no scatter. Name a model with --judge."
        )
    write_csv(stability_path(space, study.rubric.version, name), table)
    return table


def _with_samples(run: Run, count: int) -> Run:
    """The run of the judge as it is set up, which asks for no more than these."""
    made_by = run.made_by.with_(settings=run.made_by.settings | {"samples": count})
    return Run(run.judge, run.rows[run.rows["sample"].astype(int) <= count], made_by)
