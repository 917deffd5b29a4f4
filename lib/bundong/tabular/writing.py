"""Tables that Excel opens with Korean intact and with no text run as a formula."""

import csv
import io
import re
from pathlib import Path

import pandas as pd

from bundong.files import write_file

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _written(value: object) -> object:
    if isinstance(value, str):
        return guard(value)
    if pd.isna(value):
        return ""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def csv_text(table: pd.DataFrame) -> str:
    buffer = io.StringIO()
    rows = [table.columns, *table.itertuples(index=False)]
    csv.writer(buffer, lineterminator="\n").writerows(map(_written, row) for row in rows)
    # Without the byte order mark, Excel takes UTF-8 for the system's code page.
    return "\ufeff" + buffer.getvalue()


def write_csv(path: Path, table: pd.DataFrame) -> Path:
    return write_file(path, csv_text(table))
