"""Commands for shared passages and similar works."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import bundong
from bundong.cli import shell
from bundong.cli.shell import WORK, app, arguments, finish

archive = Typer(help="Keep earlier scripts, and search them.", no_args_is_help=True)
app.add_typer(archive, name="archive", rich_help_panel=WORK)
Html = Annotated[Path | None, Option(help="Also write a page here.")]
Author = Annotated[str, Option(help="The author, so that their own earlier work is marked as such.")]


def _side_by_side(summary: dict[str, Any], a: str, b: str) -> list[Any]:
    if summary["note"]:
        return [summary["note"]]
    figures = "Word 5-gram Jaccard {jaccard:.3f}; {a_in_b:.1%} of A is in B, and {b_in_a:.1%} of B in A."
    rows = [
        {
            f"A: {a}": "lines {}-{} {}\n{}\n".format(
                *passage["a_lines"], passage["a_place"], passage["text"]
            ),
            f"B: {b}": "lines {}-{} {}\n{}\n".format(
                *passage["b_lines"], passage["b_place"], passage["b_text"]
            ),
        }
        for passage in summary["passages"]
    ]
    return [figures.format(**summary, **summary["containment"]), f"{len(rows)} shared passage(s).", rows]


@app.command(rich_help_panel=WORK)
def overlap(
    a: Path, b: Path, html: Html = None, workspace: shell.Workspace = None, as_json: shell.Json = False
) -> None:
    """The passages that two scripts share, side by side."""
    summary = bundong.overlap(**arguments(locals())).summary()
    finish(as_json, summary, *_side_by_side(summary, a.name, b.name), html)


@archive.command()
def add(
    files: Annotated[
        list[Path] | None, Argument(help="Files or folders. None: only bring vectors up to date.")
    ] = None,
    author: Author = "",
    listing: shell.Listing = None,
    replace: Annotated[bool, Option("--replace", help="Replace another text under the same id.")] = False,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Add scripts. Exits 1 if a file could not be added; the others are."""
    files = files or []
    table = bundong.archive_add(**arguments(locals()))
    finish(as_json, table, table, ok="failed" not in set(table.status))


@archive.command()
def search(
    file: Path,
    author: Author = "",
    html: Html = None,
    workspace: shell.Workspace = None,
    as_json: shell.Json = False,
) -> None:
    """Find the passages that a script shares with the archive, and the works nearest to it."""
    summary = bundong.archive_search(**arguments(locals())).summary()
    shown: list[Any] = [
        "Too short to compare."
        if summary["too_short"]
        else f"{len(summary['hits'])} work(s) share a passage."
    ]
    for hit in summary["hits"]:
        shown += [
            hit["id"] + " (the same author's work)" * hit["same_author"],
            *_side_by_side(hit, file.name, hit["id"]),
        ]
    if summary["discounted_share"]:
        shown.append(
            f"{summary['discounted_share']:.1%} of it is text that many scripts share, and was discounted."
        )
    shown.append(
        "Similar works: off. Set `embeddings` in bundong.yaml."
        if summary["similar"] is None
        else summary["similar"]
    )
    if summary["unembedded"]:
        shown.append(
            f"{summary['unembedded']} work(s) have no vectors of this model. Run `bundong archive add`."
        )
    finish(as_json, summary, *shown, html)


@archive.command("list")
def list_works(workspace: shell.Workspace = None, as_json: shell.Json = False) -> None:
    """Every work, with resubmissions grouped."""
    table = bundong.archive_list(**arguments(locals()))
    finish(as_json, table, table, f"{len(table)} work(s).")


@archive.command()
def remove(ids: list[str], workspace: shell.Workspace = None, as_json: shell.Json = False) -> None:
    """Take works out, with their text, hashes and vectors."""
    bundong.archive_remove(**arguments(locals()))
    finish(as_json, {"removed": ids}, f"Removed {len(ids)}.")
