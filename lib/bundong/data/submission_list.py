"""New scripts, with what the submission list says of each."""

import logging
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


def _list_beside(files: list[Path]) -> Path | None:
    beside = [one for folder in {path.parent for path in files} for one in folder.iterdir()]
    lists = sorted(
        one for one in beside if one.suffix.lower() in TABLES and tidy(one.stem).lower() in LIST_NAMES
    )
    if len(lists) > 1:
        raise InputError(f"{lists[0]} and {lists[1]} are both submission lists. Choose one with --list.")
    return lists[0] if lists else None


def _is_script(path: Path, listed: Names) -> bool:
    """A table that the list names is a writer's file, and gets its notice. Any other is the theatre's own."""
    return path.suffix.lower() not in TABLES or any(listed.find(tidy(one)) for one in (path.name, path.stem))


def _check_list(listing: Path, names: Names, scripts: list[Path]) -> None:
    """A row that finds no file is a lost manuscript, or an id that a spreadsheet has changed."""
    files = {one for folder in {path.parent for path in scripts} for one in folder.iterdir()}
    matched = {names.find(tidy(name)) for one in files for name in (one.name, one.stem)}
    stems, missing = Names(tidy(path.stem) for path in scripts), sorted(names.ids - matched)
    refuse(
        [f"{listing}: no file for {script!r}.{hint}" for script in missing if (hint := stems.hint(script))]
    )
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
    stems = pd.Series([tidy(path.stem).casefold() for path in scripts], dtype=str).duplicated(keep=False)
    found, taken = list[Submission](), set()
    for path, shares_stem in zip(scripts, stems, strict=True):
        name, stem = tidy(path.name), tidy(path.stem)
        key = names.find(name) or names.find(stem)
        script = one_line(name if shares_stem else stem if key in (None, name) else str(key)) or name
        script = script if script not in taken else f"{script} ({tidy(path.parent.name)}, {len(found) + 1})"
        taken.add(script)
        found.append(Submission(script, path, rows.get(key or "", {})))
    return found


def as_golden(submissions: Iterable[Submission], texts: dict[str, str]) -> Golden:
    """Those that have a text, as an unrated set."""
    rows = [
        {"script_id": one.id, "title": one["title"], "genre": one["genre"]}
        for one in submissions
        if one.id in texts
    ]
    scripts = pd.DataFrame(rows, columns=["script_id", "title", "genre"], dtype=str)
    return Golden(scripts.sort_values("script_id", ignore_index=True), no_ratings(), texts)
