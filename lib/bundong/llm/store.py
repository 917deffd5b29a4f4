"""Raw replies, kept as they arrive. Every table is derived from them."""

import sqlite3
import threading
from contextlib import nullcontext
from pathlib import Path
from typing import Protocol

from bundong.errors import InputError
from bundong.files import FORMAT, check_format, locked, now

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS replies (
    id INTEGER PRIMARY KEY, question TEXT NOT NULL, received TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS replies_by_question ON replies (question);
CREATE TABLE IF NOT EXISTS open_batches (file TEXT PRIMARY KEY, account TEXT NOT NULL, batch TEXT NOT NULL);
"""


class Replies(Protocol):
    def history(self, question: str) -> list[tuple[str, str]]:
        """The time and the body of each reply to a question, oldest first."""

    def add(self, question: str, body: str) -> None: ...


class ReplyStore:
    """An append-only SQLite file, shared safely by threads and processes."""

    def __init__(self, path: Path | None) -> None:
        self._turn = threading.Lock()
        try:
            with locked(path) if path else nullcontext():
                self._db = sqlite3.connect(
                    path or ":memory:", timeout=60, isolation_level=None, check_same_thread=False
                )
                stored_format = self._db.execute("PRAGMA user_version").fetchone()[0]
                check_format(stored_format, path)
                self._db.executescript(SCHEMA)
                if stored_format != FORMAT:  # setting it rewrites the file, which a dry run must not
                    self._db.execute(f"PRAGMA user_version = {FORMAT}")
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: {error}. Restore it, or move it away to ask afresh.") from None

    def history(self, question: str) -> list[tuple[str, str]]:
        with self._turn:
            query = "SELECT received, body FROM replies WHERE question = ? ORDER BY id"
            return self._db.execute(query, [question]).fetchall()

    def add(self, question: str, body: str) -> None:
        with self._turn:
            self._db.execute("INSERT INTO replies VALUES (NULL, ?, ?, ?)", [question, now(), body])

    def note_batch(self, account: str, file: str, batch: str = "") -> None:
        self._db.execute("INSERT OR REPLACE INTO open_batches VALUES (?, ?, ?)", [file, account, batch])

    def open_batches(self, account: str) -> list[tuple[str, str]]:
        query = "SELECT file, batch FROM open_batches WHERE account = ?"
        return self._db.execute(query, [account]).fetchall()

    def close_batch(self, file: str, replies: dict[str, str]) -> None:
        """In one transaction, so that a batch's replies are stored exactly once."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if self._db.execute("DELETE FROM open_batches WHERE file = ?", [file]).rowcount:
                for question, body in replies.items():
                    self.add(question, body)

    def close(self) -> None:
        with self._turn:
            self._db.close()
