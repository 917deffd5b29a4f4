"""Commands for the raters' work."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bundong
from bundong.cli import shell
from bundong.cli.shell import GOLDEN, app, finish, where


@app.command(rich_help_panel=GOLDEN)
def sheets(
    raters: Annotated[list[str] | None, Argument(help="Default: everyone in golden/raters.csv.")] = None,
    rubric: shell.Rubric = None,
    dev: Annotated[bool, Option("--dev", help="A new round on the dev set, not the pool.")] = False,
    script_set: shell.ScriptSet = "",
    criterion: Annotated[list[str] | None, Option(help="Only this criterion; may be repeated.")] = None,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Write one blind workbook for each rater."""
    paths = bundong.sheets(raters or (), where(workspace), rubric, dev, script_set, criterion or ())
    finish(as_json, paths, *paths)


@app.command(rich_help_panel=GOLDEN)
def collect(
    files: Annotated[list[Path] | None, Argument(help="Workbooks, or ratings in any form.")] = None,
    rubric: shell.Rubric = None,
    consensus: Annotated[bool, Option("--consensus", help="Record changed scores as the consensus.")] = False,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Read ratings back, and show who still owes what."""
    done = bundong.collect(files or (), where(workspace), rubric, consensus)
    finish(as_json, vars(done), *done.notes, f"{done.added} ratings added.", done.owed)
