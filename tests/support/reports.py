"""Editing a workspace's notebooks, and reading its pages."""

import html
import re
from urllib.parse import unquote

import nbformat
import pandas as pd
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def write_scores(root, rationale="", score=lambda n: 6 - min(n, 5)):
    """A run named `other` for the workspace `small`."""
    rows = [(f"S-{n}", one, score(n), rationale) for n in range(1, 7) for one in ("dialogue", "structure")]
    (root / "runs/v1.0").mkdir(parents=True, exist_ok=True)
    table = pd.DataFrame(rows, columns=["script_id", "criterion", "score", "rationale"])
    table.to_csv(root / "runs/v1.0/other.csv", index=False)


def tagged(source, markdown=False):
    return (new_markdown_cell if markdown else new_code_cell)(source, metadata={"tags": ["report"]})


def add_cells(path, *cells):
    notebook = nbformat.read(path, 4) if path.exists() else new_notebook()
    notebook.cells += cells
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def read(page):
    return page.read_text(encoding="utf-8")


def words(markup):
    """What a reader sees of a page or a part of one."""
    return " ".join(html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]+>", " ", markup)).split())


def first_screen(page):
    return read(page).partition("</style>")[2].partition('<nav class="contents">')[0]


def badges(markup):
    return re.findall(r'class="badge (\w+)"', markup)


def links(page):
    """The files that a page links to."""
    targets = re.findall(r'href="([^"#][^"]*)"', read(page))
    return {(page.parent / unquote(html.unescape(target))).resolve() for target in targets}
