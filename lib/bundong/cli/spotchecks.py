"""The command that tells whether a calibration still holds."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bundong
from bundong.cli import shell
from bundong.cli.shell import WORK, app, finish, where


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
    result = bundong.drift(submissions or (), *scope)
    lines = [f"Waiting for its ratings: {folder}" for folder in result.waiting]
    lines += [
        *result.due.evidence,
        "Recalibration is due." if len(result.due) else "Nothing calls for recalibration.",
    ]
    return finish(as_json, vars(result), result.spot_check, result.outside, *lines, ok=result.due.empty)
