"""Commands for the raters' work."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bundong
from bundong.cli import shell
from bundong.cli.shell import GOLDEN, app, finish, where

Practice = Annotated[bool, Option("--practice", help="The practice scripts, which never count.")]


@app.command(rich_help_panel=GOLDEN)
def add(
    files: Annotated[list[Path], Argument(help="Scripts, or folders of them.")],
    practice: Practice = False,
    listing: Annotated[
        Path | None, Option("--list", help="Each file's title, genre, author and consent.")
    ] = None,
    genre: Annotated[str, Option(help="For those whose row in the list names none.")] = "",
    monologue: Annotated[bool, Option("--monologue", help="A text with no cues is one speech.")] = False,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Bring scripts in, with ids and without bylines. Exits 1 if any is refused."""
    table = bundong.add(
        files, where(workspace), practice=practice, listing=listing, genre=genre, monologue=monologue
    )
    lines = []
    for row in table.itertuples():
        lines.append(f"{row.script_id or '–':8}{row.status:11}{row.file}  {row.note}".rstrip())
        lines += [f"{'':8}took out line {line}" for line in row.removed.splitlines()]
    added = (table.status == "added").sum()
    lines.append(f"{added} of {len(table)} added.")
    if added:
        folder = f"golden/{'practice' if practice else 'pool'}"
        lines.append(
            f"A name or an address can be missed: look over {folder}/scripts and the titles in scripts.csv."
        )
    finish(as_json, table, *lines, ok="refused" not in set(table.status))


@app.command(rich_help_panel=GOLDEN)
def sheets(
    raters: Annotated[list[str] | None, Argument(help="Default: everyone in golden/raters.csv.")] = None,
    rubric: shell.Rubric = None,
    practice: Practice = False,
    dev: Annotated[bool, Option("--dev", help="The dev set, not the pool.")] = False,
    script_set: shell.ScriptSet = "",
    criterion: Annotated[list[str] | None, Option(help="Only this criterion; may be repeated.")] = None,
    follow_up: Annotated[
        bool, Option("--follow-up", help="Ask only for the rationales still wanted.")
    ] = False,
    again: Annotated[bool, Option("--again", help="A new round, even if the last is unfinished.")] = False,
    judge: Annotated[str | None, Option(help="With --follow-up: whose wide misses to ask about.")] = None,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Write a blind workbook, and a page to rate in, for each rater."""
    paths = bundong.sheets(
        raters or (),
        where(workspace),
        rubric,
        dev,
        script_set,
        criterion or (),
        practice=practice,
        follow_up=follow_up,
        again=again,
        judge=judge,
    )
    files = [str(file) for path in paths for file in (path, path.with_suffix(".html"))]
    finish(as_json, paths, *files or ["No rationale is wanted."])


@app.command(rich_help_panel=GOLDEN)
def collect(
    files: Annotated[
        list[Path] | None, Argument(help="Workbooks, pages' saved files, or any ratings.")
    ] = None,
    rubric: shell.Rubric = None,
    practice: Practice = False,
    consensus: Annotated[bool, Option("--consensus", help="Record changed scores as the consensus.")] = False,
    accept_stale: Annotated[bool, Option("--accept-stale", help="Take files older than the rubric.")] = False,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Read ratings back, and show who still owes what."""
    done = bundong.collect(
        files or (), where(workspace), rubric, consensus, practice=practice, accept_stale=accept_stale
    )
    finish(as_json, vars(done), *done.notes, f"{done.added} ratings added.", done.owed)


@app.command(rich_help_panel=GOLDEN)
def meeting(
    rubric: shell.Rubric = None,
    practice: Practice = False,
    dev: Annotated[bool, Option("--dev", help="The dev set, even though the pool has ratings.")] = False,
    judge: Annotated[str | None, Option(help="On dev: whose wide misses want a rationale too.")] = None,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Write the page for the raters' meeting, and a workbook for the scores that they agree."""
    held = bundong.meeting(where(workspace), rubric, practice=practice, dev=dev, judge=judge)
    lines = [f"{len(held.disputes)} disputes; {len(held.rationales_wanted)} rationales wanted."]
    if held.part == "pool":
        lines.append("Ready to seal." if held.ready else "Not ready to seal:")
    lines += [f"  {reason}" for reason in held.not_ready]
    if held.part == "pool":
        lines.append("The page shows scripts that will be sealed. It is not for whoever revises the rubric.")
    gate = held.gate[["criterion", "estimate", "ci_low", "ci_high", "n", *([] if practice else ["gate"])]]
    finish(as_json, vars(held) | {"ready": held.ready}, gate, *lines, held.path, held.workbook)
