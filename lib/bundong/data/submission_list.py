"""New scripts, with what the submission list says of each."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bundong.data.golden import Golden, is_document, read_script_list
from bundong.data.ratings import no_ratings
from bundong.errors import InputError, refuse
from bundong.tabular.scores import Names
from bundong.text import one_line, tidy

Paths = str | Path | Iterable[str | Path]
LIST_NAMES = ("submissions", "접수목록", "접수 목록", "scripts")
TABLES = (".csv", ".tsv", ".xlsx")


@dataclass(frozen=True)
class Submission:
    id: str
    path: Path
    listed: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.listed.get(column, "")


def documents(paths: Paths) -> list[Path]:
    """The files named, and those in the folders named."""
    files: list[Path] = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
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


def _list_beside(files: list[Path]) -> Path | None:
    tables = [file for file in _files_beside(files) if file.suffix.lower() in TABLES]
    lists = sorted(table for table in tables if tidy(table.stem).lower() in LIST_NAMES)
    if len(lists) > 1:
        raise InputError(f"{lists[0]} and {lists[1]} are both submission lists. Choose one with --list.")
    return lists[0] if lists else None


def _is_script(path: Path, listed: Names) -> bool:
    """A table that the list names is a writer's file, and gets its notice. Any other is the theatre's own."""
    if path.suffix.lower() not in TABLES:
        return True
    return any(listed.find(tidy(name)) for name in (path.name, path.stem))


def _check_list(listing: Path, names: Names, scripts: list[Path]) -> None:
    """A row that finds no file is a lost manuscript, or an id that a spreadsheet has changed."""
    matched = {names.find(tidy(name)) for file in _files_beside(scripts) for name in (file.name, file.stem)}
    missing = sorted(names.ids - matched)
    stems = Names(tidy(path.stem) for path in scripts)
    hints = {script: stems.hint(script) for script in missing}
    refuse([f"{listing}: no file for {script!r}.{hint}" for script, hint in hints.items() if hint])
    if missing:
        logging.getLogger("bundong").warning(
            "%s: no file for %s.", listing, ", ".join(map(repr, missing[:20]))
        )


def read_submissions(paths: Paths, listing: str | Path | None = None) -> list[Submission]:
    """A script's id is its file's name. The list is `submissions.csv` or `.xlsx` among them, unless given."""
    files = documents(paths)
    listing = listing or _list_beside(files)
    listed = read_script_list(Path(listing)).to_dict("records") if listing else []
    rows = {row["script_id"]: row for row in listed}
    names = Names(rows, {row["file"]: script for script, row in rows.items() if row.get("file")})
    scripts = [path for path in files if _is_script(path, names)]
    if listing:
        _check_list(Path(listing), names, scripts)
    stems = Counter(tidy(path.stem).casefold() for path in scripts)
    submissions: list[Submission] = []
    taken = set()
    for path in scripts:
        name, stem = tidy(path.name), tidy(path.stem)
        listed_id = names.find(name) or names.find(stem)
        if stems[stem.casefold()] > 1:
            script = name
        elif listed_id is None or listed_id == name:
            script = stem
        else:
            script = listed_id
        script = one_line(script) or name
        if script in taken:
            script = f"{script} ({tidy(path.parent.name)}, {len(submissions) + 1})"
        taken.add(script)
        submissions.append(Submission(script, path, listed=rows.get(listed_id or "", {})))
    return submissions


def as_golden(submissions: Iterable[Submission], texts: dict[str, str]) -> Golden:
    """Those that have a text, as an unrated set."""
    rows = [
        {"script_id": submission.id, "title": submission["title"], "genre": submission["genre"]}
        for submission in submissions
        if submission.id in texts
    ]
    scripts = pd.DataFrame(rows, columns=["script_id", "title", "genre"], dtype=str)
    return Golden(scripts.sort_values("script_id", ignore_index=True), no_ratings(), texts)
