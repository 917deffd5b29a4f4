"""The fixture's files, and the ways in which a user reaches them."""

import csv
import io
import json
import sys
import tarfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from bundong.cli import main

HERE = Path(__file__).resolve().parent
ARCHIVE = HERE / "format1.tar.gz"
API = HERE / "format1_api.json"
FIGURES = HERE / "format1_figures.json"
KEY = HERE / "format1_test_only_key.txt"
OVERRIDE = "A trial of staging, although the raters disagree"


class Result(NamedTuple):
    code: int
    out: str
    err: str


def run(*arguments):
    """The command line, in this process."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    argv = ["bundong", *map(str, arguments)]
    with mock.patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            code = int(stop.code or 0)
    return Result(code, out.getvalue(), err.getvalue())


def command(workspace, *arguments, code=0):
    """What a command prints with --json."""
    result = run(*arguments, "--workspace", workspace, "--json")
    assert result.code == code, result.err or result.out
    return json.loads(result.out)


def unpack(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # missing before Python 3.11.4
        archive.extractall(folder)
    return folder / "workspace"


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_header(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return next(csv.reader(file), [])


def records(table):
    """A table's rows as plain values, with None for what is missing."""
    return json.loads(table.to_json(orient="records"))
