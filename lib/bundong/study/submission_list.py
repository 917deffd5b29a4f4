"""New scripts, with what the submission list says of each."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bundong.errors import InputError
from bundong.script.writers import Writer
from bundong.study.golden import is_document
from bundong.study.submission_rows import ListRow, SubmissionList
from bundong.text import fold, one_line, tidy

Paths = str | Path | Iterable[str | Path]
LIST_NAMES = ("submissions", "접수목록", "scripts")
_LIKE_A_LIST = re.compile(
    r"(접수|응모|출품|지원)[자작]?(명단|목록|리스트|현황|대장)|^submissions?(list)?\d*$|^명단$"
)
PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".heic", ".webp", ".bmp", ".tif", ".tiff")
TABLES = (".csv", ".tsv", ".xlsx")


@dataclass(frozen=True)
class Submission:
    """`consent` is empty where no list asks for it, and `none` for a file that such a list leaves off."""

    path: Path
    listed: dict[str, str] = field(default_factory=dict)
    listed_id: str = ""
    consent: str = ""
    contacts: tuple[str, ...] = ()
    has_own_row: bool = False  # the list gives this very file's name

    def __getitem__(self, column: str) -> str:
        return self.listed.get(column, "")

    @property
    def stem(self) -> str:
        return one_line(tidy(self.path.stem))

    @property
    def writer(self) -> Writer:
        return Writer(", ".join(filter(None, [self["author"], self["pen_name"]])), self.contacts, self.stem)


class Sent(NamedTuple):
    submissions: list[Submission]
    without_file: dict[Path, list[ListRow]]  # for each list


def as_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | Path) else paths))


def documents(paths: Paths) -> list[Path]:
    """The files named, and those in the folders named."""
    files: list[Path] = []
    for path in as_paths(paths):
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder. Check the path.")
        files += _documents_in(path) if path.is_dir() else [path]
    return list(dict.fromkeys(files))


def _documents_in(folder: Path) -> list[Path]:
    def is_hidden(path: Path) -> bool:
        return any(part.startswith(".") for part in path.relative_to(folder).parts)

    return [path for path in sorted(folder.rglob("*")) if is_document(path) and not is_hidden(path)]


def _files_beside(paths: list[Path]) -> list[Path]:
    folders = {path.parent for path in paths}
    return [file for folder in folders for file in folder.iterdir()]


def _lists_beside(files: list[Path]) -> list[Path]:
    """At most one for each folder."""
    lists = []
    for folder in sorted({file.parent for file in files}):
        tables = [
            file for file in sorted(folder.iterdir()) if file.suffix.lower() in TABLES and is_document(file)
        ]
        named = [table for table in tables if fold(table.stem) in LIST_NAMES]
        named = named or [table for table in tables if _LIKE_A_LIST.search(fold(table.stem))]
        if len(named) > 1:
            raise InputError(f"{named[0]} and {named[1]} are both submission lists. Choose one with --list.")
        lists += named
    return lists


def _list_for(file: Path, lists: list[SubmissionList]) -> SubmissionList | None:
    """The only list, or else the nearest one above the file."""
    above = [listing for listing in lists if listing.path.parent in file.parents or len(lists) == 1]
    return max(above, key=lambda listing: len(listing.path.parts), default=None)


def _scripts_among(files: list[Path], lists: list[SubmissionList]) -> list[Path]:
    """A table or a picture is a writer's file, and gets its notice, only if the list has nothing better."""
    scripts = {file for file in files if file.suffix.lower() not in (*TABLES, *PICTURES)}
    stems = {file.with_suffix("") for file in scripts}
    own = {listing.path.resolve() for listing in lists}
    for file in set(files) - scripts:
        listing = _list_for(file, lists)
        if listing and listing.row_of(file) and file.with_suffix("") not in stems:
            scripts.add(file)
    if passed_over := [file.name for file in files if file not in scripts and file.resolve() not in own]:
        note = "Passed over, as no script: %s. If one of these is the submission list, name it with --list."
        logging.getLogger("bundong").warning(note, ", ".join(passed_over[:20]))
    return [file for file in files if file in scripts]


def read_sent(paths: Paths, listing: str | Path | None = None) -> Sent:
    """The list is found among the files, unless it is given."""
    files = documents(paths)
    lists = [SubmissionList(path) for path in ([Path(listing)] if listing else _lists_beside(files))]
    scripts = _scripts_among(files, lists)
    without_file = {
        own.path: own.check([path for path in scripts if _list_for(path, lists) is own], _files_beside(files))
        for own in lists
    }
    return Sent([_submission(path, _list_for(path, lists)) for path in scripts], without_file)


def _submission(path: Path, listing: SubmissionList | None) -> Submission:
    if not listing or not (row := listing.row_of(path)):
        return Submission(path, consent="none" if listing and listing.records_consent else "")
    listed_id = one_line(row.id) if row.id != tidy(path.name) else ""
    return Submission(path, row.cells, listed_id, row.consent, row.contacts, listing.names(path) is row)
