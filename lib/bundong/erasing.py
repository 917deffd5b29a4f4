"""Taking a play out of all that bundong wrote, when it is withdrawn or sealed. It is known by its words."""

import html
import os
import re
import sqlite3
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from bundong.errors import InputError
from bundong.files import MAX_UNPACKED_BYTES, read_bytes, unpacked_size, write_file
from bundong.judge.client.replies import message_content, parse, text_of
from bundong.script.parsing import parse_text
from bundong.script.reading import FORMATTED, read_document
from bundong.shingles import index
from bundong.shingles.letters import Letters, shingle_hashes
from bundong.study.batches import RECORD
from bundong.study.golden import read_golden, take_out
from bundong.study.originals import read_originals
from bundong.study.workspace import Workspace
from bundong.tables.writing import workbook_bytes, write_csv
from bundong.text import decode, fold, occurs, squeeze

RUN = 24  # letters in a row that show a file to hold a play
SAME_PLAY = 0.9  # of each text, in the other
BY_ID = ("sheets", "runs", "spotchecks")
OUR_PAGE = b"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;"""
_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})|\\+[nrt]")
_STRING = r'"(?:[^"\\]|\\.)*"'
_QUOTES = re.compile(rf'"quotes"\s*:\s*\[((?:\s*{_STRING},?)*)|"excerpt"\s*:\s*({_STRING})')


@dataclass(frozen=True, eq=False)
class Secret:
    """The plays that are to go, less what they share with those that stay."""

    texts: list[str]
    marks: set[str]
    ids: set[str]  # under which raters had them
    author: str
    staying: list[str]
    runs: np.ndarray

    @classmethod
    def of(
        cls,
        texts: Iterable[str],
        staying: Iterable[str],
        marks: set[str],
        ids: Iterable[str],
        author: str = "",
    ) -> "Secret":
        texts, staying = list(texts), list(staying)
        runs = np.unique(np.concatenate([_runs(text) for text in ("", *texts)]))
        for text in staying if len(runs) else ():
            runs = np.setdiff1d(runs, _among(_runs(text), runs))
        return cls(texts, marks, set(ids), author, list(map(squeeze, staying)), runs)

    def is_in(self, words: str) -> bool:
        return bool(len(self.runs) and len(_among(_runs(words), self.runs)))

    def is_quoted_by(self, quotes: Collection[str], squeezed: str) -> bool:
        """For quotes that are shorter than a run: all are its, and no other play has them all."""
        is_its = bool(quotes) and all(occurs(quote, squeezed) for quote in quotes)
        return is_its and not any(all(occurs(quote, other) for quote in quotes) for other in self.staying)


def _runs(text: str) -> np.ndarray:
    return shingle_hashes(fold(text), RUN)


def _among(runs: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    return (
        runs[ordered[ordered.searchsorted(runs).clip(max=len(ordered) - 1)] == runs]
        if len(ordered)
        else ordered
    )


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)) if code[1] else " ", html.unescape(text))


def erase(space: Workspace, secret: Secret) -> list[Path]:
    """Each step may be repeated. Gives the pages that it deleted; a review draws its own again."""
    _from_the_replies(space, secret)
    _from_the_archive(space, secret)
    ids = secret.ids | _from_the_spot_checks(space, secret)
    originals = read_originals(space.originals_path)
    if (is_its := originals.original_hash.isin(secret.marks) & (originals.removed != "")).any():
        write_csv(space.originals_path, originals.assign(removed=originals.removed.mask(is_its, "")))
    pages = []
    for path in _files(space):
        top = path.relative_to(space.root).parts[0]
        if path.suffix == ".part" and path.name.startswith(".") and secret.is_in(_words_in(path)):
            path.unlink()  # what a killed command left
        elif path.suffix == ".xlsx" and (top in ("sheets", "spotchecks") or path.match("reviews/*/typed/*")):
            _from_a_workbook(path, secret, ids if top != "reviews" else set())
        elif top not in ("reviews", "calibrations") and _is_our_page(path) and secret.is_in(_words_in(path)):
            path.unlink()
            pages.append(path)
    return pages


def _is_our_page(path: Path) -> bool:
    return path.suffix == ".html" and OUR_PAGE in path.read_bytes()[:600]


def left_in_the_open(space: Workspace, secret: Secret) -> list[Path]:
    """Other people's files in the workspace that hold its words, or scores under its id."""
    an_id = re.compile(
        "|".join(rf"(?<![\w-]){re.escape(script)}(?![\w-])" for script in secret.ids) or "(?!)"
    )
    left = []
    for path in _files(space):
        words = "" if ".sqlite" in path.name or path.name == RECORD else _words_in(path)
        if secret.is_in(words) or (path.relative_to(space.root).parts[0] in BY_ID and an_id.search(words)):
            left.append(path)
    return left


def _files(space: Workspace) -> Iterator[Path]:
    for folder, folders, names in os.walk(space.root):
        folders[:] = [name for name in folders if name not in (".git", ".venv", "node_modules")]
        if Path(folder) == space.root / "golden":
            folders[:] = [name for name in folders if name not in ("dev", "holdout", "pool")]
        yield from (Path(folder, name) for name in names)


def _words_in(path: Path) -> str:
    with suppress(OSError, InputError, zipfile.BadZipFile):
        if path.suffix.lower() in FORMATTED:
            return read_document(path)
        data = read_bytes(path)
        if path.suffix.lower() == ".xlsx" and unpacked_size(data) <= MAX_UNPACKED_BYTES:
            with zipfile.ZipFile(path) as book:
                data = b" ".join(book.read(name) for name in book.namelist() if name.endswith(".xml"))
        return _unescaped(decode(data) or data.decode(errors="ignore"))
    return ""


def _from_the_replies(space: Workspace, secret: Secret) -> None:
    """The store does not say which script a question was about. All replies to one question go together."""
    if not space.store_path.exists():
        return
    squeezed = squeeze("\n".join(secret.texts))
    with closing(sqlite3.connect(space.store_path, timeout=60, isolation_level=None)) as store:
        questions = set()
        for question, body in store.execute("SELECT question, body FROM replies"):
            listed = "".join(map("".join, _QUOTES.findall(text_of(message_content(parse(body))))))
            quotes = [_unescaped(quote).replace("\\", "") for quote in re.findall(_STRING, listed)]
            if secret.is_in(_unescaped(body)) or secret.is_quoted_by(quotes, squeezed):
                questions.add((question,))
        store.execute("BEGIN IMMEDIATE")
        store.executemany("DELETE FROM replies WHERE question = ?", questions)
        store.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")


def _from_the_archive(space: Workspace, secret: Secret) -> None:
    """The play itself goes, with its vectors. Another author's work stays, even if this copied it."""
    if not (place := space.settings.existing_archive(space.root)):
        return
    with closing(index.open_store(place)) as store:
        hits = [hit for text in secret.texts for hit in index.search(store, Letters(parse_text(text))).hits]
        with store.transaction():
            for hit in hits:
                is_same_play = all((share or 0) >= SAME_PLAY for share in hit.overlap.containment.values())
                if is_same_play and not index.are_two_authors(hit.work.author, secret.author):
                    store.delete(hit.work.number)
        store.purge()


def _from_the_spot_checks(space: Workspace, secret: Secret) -> set[str]:
    """Gives the ids that it had in them."""
    originals = read_originals(space.originals_path).query("part == 'spot check'")
    ids = set(originals.script_id[originals.original_hash.isin(secret.marks)])
    for folder in (path.parent for path in space.root.glob("spotchecks/*/*/*/scripts.csv")):
        drawn = read_golden(folder, space.rubrics)
        leaving = {script for script, mark in drawn.text_hashes.items() if mark in secret.marks}
        if leaving := leaving | ids.intersection(drawn.ids):
            if (scores := folder / "scores.csv").exists():
                rows = pd.read_csv(scores, dtype=str, keep_default_na=False)
                write_file(scores, "\ufeff" + rows[~rows.script_id.isin(leaving)].to_csv(index=False))
            take_out(folder, space.rubrics, leaving)
            ids |= leaving
    return ids


def _from_a_workbook(path: Path, secret: Secret, ids: set[str]) -> None:
    """A juror may have typed in it, so only this play's rows and words go."""
    from openpyxl import load_workbook

    with suppress(zipfile.BadZipFile):  # such as the lock file that Excel keeps beside it
        book = load_workbook(path)
        cells = [
            cell
            for sheet in book
            for row in sheet.iter_rows()
            for cell in row
            if cell.value is not None and (str(row[0].value) in ids or secret.is_in(str(cell.value)))
        ]
        for cell in cells:
            cell.value = None
        if cells:
            write_file(path, workbook_bytes(book))
