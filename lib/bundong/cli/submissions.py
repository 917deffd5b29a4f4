"""Commands for submissions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bundong
from bundong.cli import shell
from bundong.cli.shell import GOLDEN, WORK, app, arguments, finish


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
    intake = bundong.parse(**arguments(locals()))
    from bundong.analysis import scene_table

    counts = intake.summary()
    cast = [{"speaker": name, "speeches": count} for name, count in counts["speakers"].items()]
    headline = "{status}: {speeches} speeches, {acts} acts, {scenes} scenes".format(**counts)
    shown = headline, *intake.notice, cast, scene_table(intake.script), *counts["signals"]
    finish(as_json, counts, *shown, ok=intake.status == "accepted")


@app.command(rich_help_panel=WORK)
def review(
    files: Annotated[list[Path], Argument(help="Scripts, or folders of them.")],
    rubric: shell.Rubric = None,
    judge: shell.Judge = None,
    name: Annotated[str, Option(help="The folder under reviews/.")] = "submissions",
    listing: shell.Listing = None,
    purposes: Annotated[list[str] | None, Option("--purpose", help="Also rank by these weights.")] = None,
    scores: Annotated[Path | None, Option(help="The scores of a judge that is run elsewhere.")] = None,
    stage: shell.Stage = "final",
    base_url: shell.BaseUrl = None,
    model: shell.Model = None,
    concurrency: shell.Concurrency = None,
    reading: shell.Reading = None,
    retry_unscored: shell.Retry = False,
    budget: shell.Budget = None,
    batch: shell.Batch = False,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Take submissions through the layers. Exits 1 while calls are left to make."""
    purposes = purposes or []
    done = bundong.review(**arguments(locals()))
    data = {"overview": done.path, "funnel": done.funnel, "scripts": done.record, "scores": done.scores}
    stopped = done.record.query("status != 'passed'")[["script_id", "status"]]
    rest = "" if done.finished else "Some calls are left. The same command goes on from here."
    finish(as_json, data, stopped, done.funnel, rest, done.path, ok=done.finished)


@app.command(rich_help_panel=WORK)
def decide(
    script: str,
    outcome: Annotated[str, Option(help="release, shortlist, select or decline.")],
    by: Annotated[str, Option(help="Who decides.")],
    reason: Annotated[str, Option()],
    stageable: Annotated[str, Option(help="yes, with-changes or no.")] = "",
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Record a person's decision on a reviewed script."""
    decision = bundong.decide(**arguments(locals()))
    finish(as_json, decision, "Recorded. Run `bundong review` again to bring the pages up to date.")


@app.command(rich_help_panel=GOLDEN)
def admit(scripts: list[str], workspace: shell.Workspace = None, as_json: shell.Json = False) -> None:
    """Copy reviewed submissions into the pool, if their authors consented."""
    paths = bundong.admit(**arguments(locals()))
    finish(as_json, paths, *paths)
