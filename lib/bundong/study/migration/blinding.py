"""In format 1 an entry's or an archived work's id was its file's name, and the archive kept each byline."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import pandas as pd

from bundong.files import read_entries, read_json
from bundong.script.blinding import blind
from bundong.script.parsing import parse_text
from bundong.script.writers import Writer
from bundong.shingles import index
from bundong.shingles.letters import Letters
from bundong.shingles.store import Store, Work
from bundong.study.competition_file import FILE_NAME
from bundong.study.entry_ids import free_numbers, own_id
from bundong.study.migration.change import Change
from bundong.study.migration.journals import REVIEWED
from bundong.study.migration.reviews import REGISTER, Stored
from bundong.study.originals import COLUMNS, read_originals
from bundong.study.sealed import text_hash
from bundong.study.settings import read_settings
from bundong.study.submission_list import Submission
from bundong.tables.writing import csv_text
from bundong.text import fingerprint, tidy

MAP = "golden/private/originals.csv"
ARCHIVE = "archive"
_AS_A_FILE = ".txt"  # the map's `file` holds the former id


def renumbered(root: Path, part: str) -> dict[str, str]:
    """The new id for each former one, in the archive or in a review."""
    rows = read_originals(root / MAP).query("part == @part")
    return dict(zip(rows.file.str.removesuffix(_AS_A_FILE), rows.script_id, strict=True))


def part_of(review: str) -> str:
    return f"review {review}"


def _open_archive(root: Path) -> closing[Store]:
    return closing(index.open_store(read_settings(root).existing_archive(root)))


def _stands(script: str, author: str, is_listed: bool) -> bool:
    named = Submission(Path(script + _AS_A_FILE), {"author": author}, script if is_listed else "")
    return own_id(named) == script


def _is_listed(entry: Stored) -> bool:
    """A namesake's id was its file's name and a number."""
    names = {name for file in entry["files"] for name in (Path(file).stem, Path(file).name)}
    return names.isdisjoint([entry["id"], re.sub(r"-\d+$", "", entry["id"])])


def _with_telling_ids(root: Path) -> Iterator[tuple[str, str, str, str]]:
    """Each one's hash, id, part and author."""
    for path in sorted(root.glob(f"reviews/*/{REGISTER}")):
        folder = path.parents[1]
        for entry in () if (folder / FILE_NAME).exists() else read_json(path)["entries"].values():
            if not _stands(entry["id"], entry["author"], _is_listed(entry)):
                yield entry["versions"][-1]["mark"], entry["id"], part_of(tidy(folder.name)), entry["author"]
    mapped = set(renumbered(root, ARCHIVE).values())
    with _open_archive(root) as store:
        for work in store.works():
            if work.id not in mapped and not _stands(work.id, work.author, is_listed=False):
                yield text_hash(store.text(work.number)), work.id, ARCHIVE, work.author


def give_neutral_ids(root: Path) -> Iterator[Change]:
    """The map is written first, and the later steps follow it."""
    originals = read_originals(root / MAP)
    done = set(zip(originals.file, originals.part, strict=True))
    due = [one for one in _with_telling_ids(root) if (one[1] + _AS_A_FILE, one[2]) not in done]
    if not due:
        return
    with _open_archive(root) as store:
        used = [*originals.script_id, *(work.id for work in store.works())]
    used += [line["script_id"] for line in read_entries(root / REVIEWED)]
    numbers = free_numbers({script.casefold() for script in used})
    # An entry that was put in the archive has one id in both.
    ids = {same: next(numbers) for same in sorted({one[:2] for one in due}, key=fingerprint)}
    rows = [(ids[mark, old], part, old + _AS_A_FILE, author, mark, "", "") for mark, old, part, author in due]
    table = pd.concat([originals, pd.DataFrame(rows, columns=COLUMNS)])
    said = f"{len(ids)} script(s) that were known by their files' names get ids such as E-001. See {MAP}."
    yield Change(said, {(root / MAP).with_name(".gitignore"): b"*\n", root / MAP: csv_text(table).encode()})


def blind_the_archive(root: Path) -> Iterator[Change]:
    ids = renumbered(root, ARCHIVE)
    changed = []
    with _open_archive(root) as store:
        for work in store.works():
            text = store.text(work.number)
            blinded = blind(text, Writer(work.author, file_stem=work.id), work.title)
            new = work._replace(id=ids.get(work.id, work.id), title=blinded.title if work.title else "")
            if (new, blinded.text) != (work, text):
                changed.append((new, blinded.text))
    if changed:
        yield Change(
            f"The archive: {len(changed)} work(s) are now blind.", then=partial(_rewrite, root, changed)
        )


def _rewrite(root: Path, changed: list[tuple[Work, str]]) -> None:
    with _open_archive(root) as store, store.transaction():
        for work, text in changed:
            index.rewrite(store, work, Letters(parse_text(text)))
