"""Commands for submissions, and for the archive that they are held against."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import bundong
from bundong.cli import shell
from bundong.cli.shell import GOLDEN, WORK, Output, app, arguments, command
from bundong.messages import term

Review = Annotated[str, Option("--name", help="The review, where several have this id.")]

archive = Typer(help="Keep earlier scripts, and search them.", no_args_is_help=True)
Html = Annotated[Path | None, Option(help="Also write a page here.")]
Author = Annotated[str, Option(help="The author, so that their own earlier work is marked as such.")]


@command(WORK)
def parse(
    file: Annotated[Path | None, Argument(help="A script.")] = None,
    monologue: Annotated[
        bool, Option("--monologue", help="A text with no cues is one person's speech.")
    ] = False,
    cast: Annotated[str, Option(help="Those who speak, with commas between them.")] = "",
    serve: Annotated[bool, Option("--serve", help="Serve the page on which writers check a file.")] = False,
    port: Annotated[int, Option(help="That page's port.")] = 8642,
    host: Annotated[str, Option(help="The address that it listens on.")] = "127.0.0.1",
    workspace: shell.Workspace = None,
) -> Output:
    """Show a script's cast, scenes and signals. Exits 1 unless it is accepted."""
    if serve == bool(file):
        raise bundong.InputError("Give one file, or else --serve.")
    if not file:
        bundong.serve_check_page(workspace, port, host)
        return Output({})
    intake = bundong.parse(file, workspace, monologue, cast)
    from bundong.analysis import scene_table

    counts = intake.summary()
    speakers = [{"speaker": name, "speeches": count} for name, count in counts["speakers"].items()]
    headline = "{status}: {speeches} speeches, {acts} acts, {scenes} scenes".format(**counts)
    shown = headline, *intake.notice, speakers, scene_table(intake.script), *counts["signals"]
    return Output(counts, *shown, ok=intake.status == "accepted")


@command(WORK)
def review(
    files: Annotated[
        list[Path] | None, Argument(help="Scripts or folders. With none, it only goes on.")
    ] = None,
    rubric: shell.Rubric = None,
    judge: shell.Judge = None,
    name: Annotated[str, Option(help="The folder under reviews/.")] = "submissions",
    listing: shell.Listing = None,
    purposes: Annotated[list[str] | None, Option("--purpose", help="Also rank by these weights.")] = None,
    scores: Annotated[Path | None, Option(help="The scores of a judge that is run elsewhere.")] = None,
    finalists: Annotated[Path | None, Option(help="Past finalists, to mark what lies below them.")] = None,
    stage: shell.Stage = "final",
    workspace: shell.Workspace = None,
    **options: Any,
) -> Output:
    """Add submissions to a competition, and take them through the layers. Exits 1 while calls are left."""
    files, purposes = files or [], purposes or []
    done = bundong.review(**arguments(locals()))
    data = {"overview": done.path, "funnel": done.funnel, "scripts": done.record, "scores": done.scores}
    stopped = done.record.query("status != 'passed'")[["script_id", "status"]]
    rest = "" if done.finished else "Some scores or letters are lacking. The same command goes on from here."
    funnel = done.funnel.assign(layer=[term("en", "layer", layer) for layer in done.funnel.layer])
    data |= {"for_jurors": done.for_jurors, "office": done.for_the_office}
    who_gets_what = [
        f"For the office alone; read it first: {done.for_the_office}",
        f"For each writer, their own page in:  {done.folder / 'writers'}",
        f"For the jurors, and nothing else:    {done.for_jurors}",
    ]
    return Output(data, stopped, funnel, rest, done.path, *who_gets_what, ok=done.finished)


@command(WORK)
def decide(
    script: Annotated[str, Argument(help="The entry's id, or its file's name.")] = "",
    outcome: Annotated[str, Option(help="release, shortlist, select, decline or withdraw.")] = "",
    by: Annotated[str, Option(help="Who decides.")] = "",
    reason: Annotated[str, Option()] = "",
    stageable: Annotated[str, Option(help="yes, with-changes or no.")] = "",
    name: Review = "",
    file: Annotated[Path | None, Option("--from", help="A workbook with decisions typed in.")] = None,
    workspace: shell.Workspace = None,
) -> Output:
    """Record a person's decision on an entry, or those typed in a workbook."""
    if bool(script) == bool(file) or (file and (outcome or reason or stageable)):
        raise bundong.InputError("Give an entry's id with --outcome, --by and --reason; or else --from FILE.")
    if file:
        decisions = bundong.decide_from(file, workspace, name=name, by=by)
    else:
        decisions = [bundong.decide(**arguments(locals(), "file"))]
    lines = ["{outcome}: {script_id} {title} (review {review})".format(**decision) for decision in decisions]
    lines.append(f"{len(decisions)} decision(s) recorded. The pages and for-jurors.zip are up to date.")
    if any(
        decision["outcome"] in ("release", "shortlist", "select") and decision["overlaps"]
        for decision in decisions
    ):
        lines.append(f"If it was held, `bundong review --name {decisions[0]['review']}` now scores it.")
    return Output(decisions if file else decisions[0], *lines)


@command(GOLDEN)
def admit(scripts: list[str], name: Review = "", workspace: shell.Workspace = None) -> Output:
    """Copy entries into the pool, if their authors consented."""
    paths = bundong.admit(**arguments(locals()))
    return Output(paths, *paths)


app.add_typer(archive, name="archive", rich_help_panel=WORK)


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


@command(WORK)
def overlap(a: Path, b: Path, html: Html = None, workspace: shell.Workspace = None) -> Output:
    """The passages that two scripts share, side by side."""
    summary = bundong.overlap(**arguments(locals())).summary()
    return Output(summary, *_side_by_side(summary, a.name, b.name), html)


@command(group=archive)
def add(
    files: Annotated[
        list[Path] | None, Argument(help="Files or folders. None: only bring vectors up to date.")
    ] = None,
    author: Author = "",
    listing: shell.Listing = None,
    replace: Annotated[bool, Option("--replace", help="Replace another text under the same id.")] = False,
    workspace: shell.Workspace = None,
) -> Output:
    """Add scripts. Exits 1 if a file could not be added; the others are."""
    files = files or []
    table = bundong.archive_add(**arguments(locals()))
    return Output(table, table, ok="failed" not in set(table.status))


@command(group=archive)
def search(
    file: Path,
    author: Author = "",
    html: Html = None,
    workspace: shell.Workspace = None,
) -> Output:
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
    return Output(summary, *shown, html)


@command(name="list", group=archive)
def list_works(workspace: shell.Workspace = None) -> Output:
    """Every work, with resubmissions grouped."""
    table = bundong.archive_list(**arguments(locals()))
    return Output(table, table, f"{len(table)} work(s).")


@command(group=archive)
def remove(ids: list[str], workspace: shell.Workspace = None) -> Output:
    """Take works out, with their text, hashes and vectors."""
    bundong.archive_remove(**arguments(locals()))
    return Output({"removed": ids}, f"Removed {len(ids)}.")
