"""Commands for submissions."""

from pathlib import Path
from typing import Annotated

from typer import Option

import bundong
from bundong.cli import shell
from bundong.cli.shell import WORK, app, arguments, finish


@app.command(rich_help_panel=WORK)
def parse(
    file: Path,
    monologue: Annotated[
        bool, Option("--monologue", help="A text with no cues is one person's speech.")
    ] = False,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Show a script's cast, scenes and signals. Exits 1 unless it is accepted."""
    found = bundong.parse(**arguments(locals()))
    from bundong.analysis import scene_table

    counts = found.summary()
    cast = [{"speaker": name, "speeches": count} for name, count in counts["speakers"].items()]
    headline = "{status}: {speeches} speeches, {acts} acts, {scenes} scenes".format(**counts)
    shown = headline, *found.notice, cast, scene_table(found.script), *counts["signals"]
    finish(as_json, counts, *shown, ok=found.status == "accepted")
