"""A script's text, from any file that writers send."""

from pathlib import Path

from bundong.errors import InputError
from bundong.files import read_text


class Unreadable(InputError):
    """`code` names the reason, as in the notice to the writer."""

    def __init__(self, path: Path, code: str) -> None:
        super().__init__(f"{path}: {code}")
        self.code = code


def read_document(path: Path) -> str:
    return read_text(path)
