"""Opening what was sealed, in memory only."""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyrage

from bundong.errors import InputError
from bundong.files import now, parse_json
from bundong.study.locking import write_sealed


class Key:
    """Owns the secret, and never shows it."""

    def __init__(self, key_file_text: str) -> None:
        secret = re.search(r"AGE-SECRET-KEY-1\w+", key_file_text)
        try:
            self._identity = pyrage.x25519.Identity.from_str(secret[0] if secret else "")
        except pyrage.IdentityError:
            raise InputError(
                "That is not an age secret key. Give the file that `bundong keygen` wrote. "
                "A key in the environment is that file's content, not its path."
            ) from None
        self.public = str(self._identity.to_public())

    def open(self, path: Path) -> dict[str, Any]:
        try:
            return parse_json(pyrage.decrypt(path.read_bytes(), [self._identity]), path)
        except (pyrage.DecryptError, OSError):
            raise InputError(
                f"{path}: damaged, or sealed for another key. Restore it from a backup."
            ) from None


class SealedReplies:
    """A reply store with one sealed file a reply, so that a crash loses nothing and leaves nothing plain."""

    def __init__(self, folder: Path, key: Key, recipients: Sequence[str]) -> None:
        self._folder = folder
        self._key = key
        self._recipients = recipients

    def history(self, question: str) -> list[tuple[str, str]]:
        replies = map(self._key.open, sorted((self._folder / question[:32]).glob("*.age")))
        return [(reply["received"], reply["body"]) for reply in replies]

    def add(self, question: str, body: str) -> None:
        path = self._folder / question[:32] / f"{time.time_ns()}.age"
        write_sealed(path, {"received": now(), "body": body}, self._recipients)
