"""The workspace's archive, and the overlap of any two files."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.competition import similar
from bundong.competition.similar import Neighbour
from bundong.errors import InputError
from bundong.files import is_read_only, read_entries, require_writable
from bundong.judge.client.embedding import Embedder
from bundong.report.pages import write_page
from bundong.script.intake import language_of
from bundong.script.model import Script
from bundong.script.parsing import parse_text
from bundong.script.reading import read_document
from bundong.shingles import index
from bundong.shingles import overlap as overlaps
from bundong.shingles.letters import Letters
from bundong.shingles.store import Store, Work
from bundong.study.consent import withdrawn_texts
from bundong.study.entry_ids import own_id
from bundong.study.manuscripts import Manuscript, neutral_ids, receive, take_in
from bundong.study.opening import Folder, find_workspace, open_workspace
from bundong.study.originals import add_originals, read_originals
from bundong.study.privacy import hide_files
from bundong.study.profiles import Embeddings
from bundong.study.settings import ARCHIVE_FILE
from bundong.study.submission_list import Paths, Submission
from bundong.study.workspace import Workspace
from bundong.text import one_line, one_or_many, tidy

NEIGHBOURS = 5


@dataclass(frozen=True)
class Found:
    """`similar` is None when that layer is off. `unembedded` counts works that it could not look at."""

    search: index.Search
    similar: list[Neighbour] | None = None
    unembedded: int = 0

    def summary(self) -> dict[str, Any]:
        hits = [
            {
                "id": hit.work.id,
                "title": hit.work.title,
                "same_author": hit.same_author,
                **hit.overlap.summary(),
            }
            for hit in self.search.hits
        ]
        nearest = [
            {"id": neighbour.work.id, "title": neighbour.work.title}
            | {key: value for key, value in vars(neighbour).items() if key != "work"}
            for neighbour in self.similar or []
        ]
        return vars(self.search) | {
            "hits": hits,
            "similar": None if self.similar is None else nearest,
            "unembedded": self.unembedded,
        }


@dataclass(frozen=True)
class Archive:
    store: Store
    embedder: Embedder | None

    def embed(self, script: str, parsed: Script) -> None:
        """Give an archived work its vectors."""
        if self.embedder and (work := self.store.find(script)):
            parts = similar.embed(parsed, self.embedder)
            with self.store.transaction():
                if self.store.find(script) == work:  # someone may have removed or replaced it meanwhile
                    self.store.insert_vectors(similar.model_key(self.embedder, parts), work.number, parts)

    def embedded(self) -> set[str]:
        numbers = self.store.embedded(self.embedder.name) if self.embedder else set()
        if self.embedder and numbers:  # only the model can say how wide its vectors now are
            probe = [("", self.embedder.vectors(["width"])[0])]
            numbers = self.store.embedded(similar.model_key(self.embedder, probe))
        return {work.id for work in self.store.works(sorted(numbers))}

    def embed_the_rest(self) -> None:
        done = self.embedded()
        for work in self.store.works() if self.embedder else ():
            if work.id not in done:
                self.embed(work.id, parse_text(self.store.text(work.number)))

    def similar_to(self, script: str, letters: Letters) -> tuple[list[Neighbour] | None, int]:
        if not self.embedder or letters.too_short or not self.store.works():
            return [] if self.embedder else None, 0
        parts = similar.embed(letters.script, self.embedder)
        model = similar.model_key(self.embedder, parts)
        neighbours = similar.neighbours(self.store, model, parts, NEIGHBOURS, script)
        return neighbours, len(self.store.works()) - len(self.store.embedded(model))


@contextmanager
def open_archive(space: Workspace, otherwise: Embeddings | None = None) -> Iterator[Archive]:
    """`otherwise` is the embedding model where the settings say nothing of one."""
    settings = space.settings
    place = settings.existing_archive(space.root)
    if not place and not is_read_only(space.root):
        place = space.root / ARCHIVE_FILE
    with closing(index.open_store(place)) as store:
        chosen = settings.embeddings or otherwise
        yield Archive(store, Embedder(chosen) if isinstance(chosen, Embeddings) else None)


def _letters(path: str | Path) -> Letters:
    return Letters(parse_text(read_document(Path(path))))


def overlap(
    a: str | Path, b: str | Path, html: str | Path | None = None, workspace: Folder = None
) -> overlaps.Overlap:
    """Find the passages that two scripts share. It needs no workspace.

    Args:
        a: One script's file.
        b: The other's.
        html: Also write a page here.
        workspace: For the page's language. Default: the one that the current folder may be in.

    Returns:
        The `passages`, the `containment` each way, and the `jaccard` of word 5-grams.

    Example:
        >>> bundong.overlap("new.hwp", "old.docx").passages
    """
    first = _letters(a)
    shared = overlaps.overlap(first, _letters(b))
    space = find_workspace(workspace)
    if html:
        language = space.language if space else language_of(first.script.text, "en")
        hits = [{"id": tidy(Path(b).name), "same_author": False, **shared.summary()}]
        content = {"name": tidy(Path(a).name), "found": {"hits": hits}}
        write_page(Path(html), "overlap", language, content, settings=space.settings if space else None)
        hide_files(space.root if space else None, [html])
    return shared


def archive_add(
    files: Paths = (),
    workspace: Folder = None,
    author: str = "",
    listing: str | Path | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Add scripts, blind and each wholly or not at all. Works that lack vectors then get them.

    Args:
        files: Files or folders. With none, only the vectors are brought up to date.
        workspace: Its folder. Default: the one that the current folder is in.
        author: For those whose row in the list names none.
        listing: The submission list. Default: `submissions.csv` among the files.
        replace: Replace another text, or another author, under the same id.

    Returns:
        A row a file: its `id`, its `status`, the `reason` if it failed or is withdrawn, and the `file`.

    Example:
        >>> bundong.archive_add("golden/dev/scripts")
    """
    rows = []
    space = open_workspace(workspace)
    if not space.settings.archive:
        require_writable(space.root)
    sealed, withdrawn = space.holdout.marks(), withdrawn_texts(read_entries(space.record_path))
    with open_archive(space) as archive:
        manuscripts = [_blind(space, one, author) for one in receive(space, files, listing).submissions]
        ids = _ids_for(space, archive, manuscripts)
        fit = {
            script: one
            for one, script in ids.items()
            if one.text and one.marks.isdisjoint(sealed | withdrawn)
        }
        listed = set(read_originals(space.originals_path).query("part == 'archive'").script_id)
        if new := [
            one.original(script, "archive") for script, one in fit.items() if replace or script not in listed
        ]:
            add_originals(space.originals_path, new)
        for one, script in ids.items():
            try:
                status, reason = _add(archive, script, one, replace, sealed, withdrawn)
            except InputError as error:
                status, reason = "failed", str(error)
            rows.append((script, status, reason, tidy(str(one.submission.path))))
        archive.embed_the_rest()
    return pd.DataFrame(rows, columns=["id", "status", "reason", "file"])


def _blind(space: Workspace, submission: Submission, author: str) -> Manuscript:
    listed = submission.listed | {"author": submission["author"] or author}
    return take_in(space, dataclasses.replace(submission, listed=listed))


def _archived_as(space: Workspace) -> dict[str, str]:
    """The id of each archived work, by its file's name."""
    works = read_originals(space.originals_path).query("part == 'archive'")
    files = [(Path(work.file), work.script_id) for work in works.itertuples()]
    return {name: script for file, script in files for name in (one_line(file.stem), file.name)}


def _ids_for(space: Workspace, archive: Archive, manuscripts: list[Manuscript]) -> dict[Manuscript, str]:
    """A file of a known name is that work again, unless its namesake is in the same batch."""
    archived = _archived_as(space)
    ids: dict[Manuscript, str] = {}
    for one in manuscripts:
        own = own_id(one.submission, one.blinded.hidden)
        script = archived.get(one.submission.listed_id or one.submission.stem) or own
        if script and script not in ids.values():
            ids[one] = script
    rest = [one for one in manuscripts if one not in ids]
    taken = [*ids.values(), *(work.id for work in archive.store.works())]
    ids |= zip(rest, neutral_ids(space, rest, taken), strict=True)
    return {one: ids[one] for one in manuscripts}


def _add(
    archive: Archive, script: str, one: Manuscript, replace: bool, sealed: set[str], withdrawn: set[str]
) -> tuple[str, str]:
    if not one.text:
        raise InputError(one.reason)
    if one.marks & sealed:
        raise InputError("This script is sealed in the holdout, and the archive is not locked.")
    if one.marks & withdrawn:
        return "withdrawn", "Its writer withdrew it, so it is left out."
    title = one.blinded.title if one.submission["title"] else ""
    letters = Letters(parse_text(one.text))
    return index.add(archive.store, script, letters, title, one.submission["author"], replace), ""


def archive_search(
    file: str | Path, workspace: Folder = None, author: str = "", html: str | Path | None = None
) -> Found:
    """Find the archived works that share a passage with a script, and the nearest ones. It adds nothing.

    Args:
        file: The script.
        workspace: Its folder. Default: the one that the current folder is in.
        author: Its author, so that their own earlier work is marked as such.
        html: Also write a page here.

    Returns:
        The `search` with its hits, and the `similar` works where embeddings are set.

    Example:
        >>> bundong.archive_search("new.hwp").summary()
    """
    space = open_workspace(workspace)
    one = _blind(space, Submission(Path(file)), author)
    if not one.text:
        read_document(Path(file))  # which says why it cannot be read
    script = own_id(one.submission) or _archived_as(space).get(one.submission.stem, "")
    with open_archive(space) as archive:
        letters = Letters(parse_text(one.text))
        result = Found(
            index.search(archive.store, letters, author, script), *archive.similar_to(script, letters)
        )
    if html:
        content = {"name": one.blinded.title or script, "found": result.summary()}
        write_page(Path(html), "overlap", space.language, content, settings=space.settings)
    hide_files(space.root, [file, *filter(None, [html])])
    return result


def archive_list(workspace: Folder = None) -> pd.DataFrame:
    """List the archive.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.

    Returns:
        A row a work, with the `file` that it came from. `same_work_as` names the first version of one
        that was sent again.

    Example:
        >>> bundong.archive_list()
    """
    space = open_workspace(workspace)
    with open_archive(space) as archive:
        works, first = archive.store.works(), index.resubmissions(archive.store)
    table = pd.DataFrame(works, columns=list(Work._fields)).set_index("number")
    table["same_work_as"] = [table.id[first[n]] if first.get(n, n) != n else "" for n in table.index]
    files = {script: name for name, script in _archived_as(space).items()}
    return table.assign(file=[files.get(script, "") for script in table.id]).reset_index(drop=True)


def archive_remove(ids: str | Sequence[str], workspace: Folder = None) -> None:
    """Take works out, with their text, hashes and vectors: all of them or, if one is not there, none.

    Args:
        ids: One id or file name, or several.
        workspace: Its folder. Default: the one that the current folder is in.

    Example:
        >>> bundong.archive_remove("A-001")
    """
    space = open_workspace(workspace)
    archived = _archived_as(space)
    with open_archive(space) as archive, archive.store.transaction():
        for script in map(tidy, one_or_many(ids)):
            if not (work := archive.store.find(script) or archive.store.find(archived.get(script, ""))):
                raise InputError(
                    f"{script} is not in the archive, so nothing was removed. See `bundong archive list`."
                )
            archive.store.delete(work.number)
