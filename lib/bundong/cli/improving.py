"""Commands for the loop of reading a report, editing the rubric and measuring again."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bundong
from bundong.cli import shell
from bundong.cli.shell import IMPROVE, WORK, app, arguments, finish, where

Version = Annotated[str, Argument(help="VERSION or VERSION/JUDGE.")]


@app.command(rich_help_panel=IMPROVE)
def lint(rubric: shell.Rubric = None, workspace: shell.Workspace = None, as_json: shell.Json = False) -> None:
    """Find faults in a rubric, and list what it lacks for real use. Exits 1 on a fault."""
    faults, ready = bundong.lint(where(workspace), rubric), bundong.readiness(where(workspace), rubric)
    finish(
        as_json,
        {"faults": faults, "readiness": ready},
        faults,
        f"{len(faults)} faults.",
        ready,
        ok=faults.empty,
    )


@app.command(rich_help_panel=IMPROVE)
def stability(
    rubric: shell.Rubric = None,
    judge: shell.Judge = None,
    base_url: shell.BaseUrl = None,
    model: shell.Model = None,
    budget: shell.Budget = None,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Rank the criteria by the scatter of five samples, to find the vague ones."""
    table = bundong.stability(**arguments(locals()))
    finish(as_json, table, table)


@app.command(rich_help_panel=IMPROVE)
def suggest(
    rubric: shell.Rubric = None,
    judge: shell.Judge = None,
    drafter: Annotated[str, Option(help="The profile of a model that drafts new wording.")] = "",
    base_url: shell.BaseUrl = None,
    model: shell.Model = None,
    retry_unscored: shell.Retry = False,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Write a proposal from the dev errors. It never changes a rubric."""
    path = bundong.suggest(**arguments(locals()))
    finish(as_json, {"proposal": path}, path)


@app.command(rich_help_panel=IMPROVE)
def compare(
    a: Version,
    b: Version,
    script_set: shell.ScriptSet = "",
    rating_round: shell.Round = "",
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Is B better than A on the same scripts, or is it chance?"""
    done = bundong.compare(**arguments(locals()))
    for caution in done.cautions:
        print(shell.printable(caution), file=sys.stderr)
    finish(as_json, done.differences, done.differences.query("statistic == 'qwk'"), done.path)


@app.command(rich_help_panel=WORK)
def drift(
    submissions: Annotated[list[Path] | None, Argument(help="New scripts, as files or folders.")] = None,
    draw_for: Annotated[str, Option(metavar="RATER", help="Draw a blind spot check from them.")] = "",
    count: Annotated[int, Option(help="How many scripts to draw.")] = 5,
    collect: Annotated[Path | None, Option(help="A spot check's filled-in workbook.")] = None,
    scores: Annotated[
        Path | None, Option(help="With --collect: the scores of a judge run elsewhere.")
    ] = None,
    rubric: shell.Rubric = None,
    judge: shell.Judge = None,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Is recalibration due? Exits 1 when it is."""
    scope = where(workspace), rubric, judge
    if draw_for:
        path = bundong.draw_spot_check(submissions or (), draw_for, *scope, count)
        return finish(as_json, {"workbook": path}, "Send this workbook, with the scripts beside it:", path)
    if collect:
        bundong.collect_spot_check(collect, *scope, scores)
    found = bundong.drift(submissions or (), *scope)
    lines = [f"Waiting for its ratings: {folder}" for folder in found.waiting]
    lines += [
        *found.due.evidence,
        "Recalibration is due." if len(found.due) else "Nothing calls for recalibration.",
    ]
    return finish(as_json, vars(found), found.spot_check, found.outside, *lines, ok=found.due.empty)
