"""From a notebook's tagged cells to its part of the report."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

import bundong
from bundong import analysis
from bundong.analysis import Study
from bundong.errors import InputError
from bundong.report import show
from bundong.report.kernel import Kernel, save_notebook
from bundong.report.notebooks import Cell, Notebook, is_tagged
from bundong.report.parts import data_address
from bundong.report.stage import SUBJECT, TABLES, collecting

FIRST_CELL = """\
# Added by `bundong calibrate`. The notebooks share a kernel, and each starts from an empty namespace.
import bundong.report.in_kernel
bundong.report.in_kernel.begin_notebook({folder!r}, is_own={is_own})
%reset -f"""
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "data-label"}}
_HEADING = re.compile(r"<h[12][^>]*>(.*?)</h[12]>", re.DOTALL)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Section:
    """One notebook's part of the page, with its tables as CSV. `basis` is a hash of what it ran on."""

    notebook: str
    source_hash: str
    is_own: bool
    basis: str
    html: str
    tables: Mapping[str, str] = field(default_factory=dict)


def run_in_kernel(
    notebook: Notebook, kernel: Kernel, parameters: Mapping[str, object], folder: Path, basis: str
) -> Section:
    """Run every cell, and keep the executed notebook beside the report."""
    cells = notebook.content["cells"]
    added = [_code_cell(FIRST_CELL.format(folder=str(notebook.path.parent), is_own=notebook.is_own))]
    if not any(is_tagged(cell, "parameters") for cell in cells):
        added.append(_code_cell("", "parameters"))  # or papermill would put them before the reset
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate([*added, *cells])]
    prepared = {"metadata": {}} | notebook.content | {"cells": numbered, "nbformat": 4, "nbformat_minor": 5}
    saved_as = folder / "notebooks" / f"{notebook.name}.ipynb"
    executed = kernel.run(prepared, str(notebook.path), parameters, saved_as)
    if notebook.is_own:
        kernel.stop()  # whatever it changed in the libraries must not reach the next notebook
    outputs = [output for cell in executed.cells for output in cell.get("outputs", ())]
    if any(output.get("ename") == "SystemExit" for output in outputs):  # which papermill takes for success
        raise InputError(f"{notebook.path} exits before its end, so its section would be cut short.")
    _warn_of_another_study(notebook, outputs, parameters)
    section = _section(notebook, [cell for cell in executed.cells if is_tagged(cell)], basis)
    for output in outputs:
        output.get("metadata", {}).pop(TABLES, None)
    save_notebook(saved_as, executed)
    return section


def _warn_of_another_study(notebook: Notebook, outputs: list[Any], parameters: Mapping[str, object]) -> None:
    """A bare `load_study()` gives the workspace's default, whichever report is being made."""
    subjects = (output.get("metadata", {}).get(SUBJECT, {}) for output in outputs)
    others = {
        f"{key} {name}"
        for subject in subjects
        for key, name in subject.items()
        if name not in ("", parameters[key])
    }
    if others:
        logging.getLogger("bundong").warning(
            "%s shows %s, which this report is not about. If that is a slip, use "
            "load_study(workspace, rubric, judge, script_set, rating_round).",
            notebook.path,
            ", ".join(sorted(others)),
        )


def _code_cell(source: str, *tags: str) -> Cell:
    empty: Cell = {"outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, "metadata": {"tags": list(tags)}, **empty}


def run_here(notebook: Notebook, study: Study, workspace: Path, basis: str) -> Section:
    """Run only the tagged cells of a shipped notebook, on a given Study and with no kernel."""
    from bundong import plots

    names = {"bundong": bundong, "analysis": analysis, "plots": plots, "show": show}
    namespace = names | {"study": study, "workspace": str(workspace)}
    cells = []
    for cell in notebook.tagged_cells:
        with collecting(study) as outputs:
            if cell["cell_type"] == "code":
                exec(compile(cell["source"], notebook.name, "exec"), namespace)
        cells.append(cell | {"outputs": outputs})
    return _section(notebook, cells, basis)


def _section(notebook: Notebook, cells: Iterable[Mapping[str, Any]], basis: str) -> Section:
    pieces = []
    tables: dict[str, str] = {}
    for cell in cells:
        if cell["cell_type"] == "markdown":
            pieces.append(_markdown(cell["source"], cell.get("attachments", {})))
        for output in cell.get("outputs", ()):
            pieces.append(_output(output))
            for name, csv in output.get("metadata", {}).get(TABLES, {}).items():
                tables[name or f"{notebook.name}-{len(tables) + 1}"] = csv
    html = "\n".join(map(_harmless, pieces))
    return Section(notebook.name, notebook.fingerprint, notebook.is_own, basis, html, tables)


def _markdown(source: str, attachments: Mapping[str, Mapping[str, str]]) -> str:
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)
    for name, images in attachments.items():
        for kind, encoded in images.items():
            html = html.replace(f'"attachment:{name}"', f'"data:{kind};base64,{encoded}"')
    return html


def _output(output: Mapping[str, Any]) -> str:
    """Its richest form. Warnings and errors are for the notebook's reader, not the report's."""
    data = output.get("data", {})
    if "text/html" in data:
        return data["text/html"]
    if "image/svg+xml" in data:
        return _image(data_address("image/svg+xml", data["image/svg+xml"].encode()))
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return _image(f"data:{kind};base64,{data[kind].strip()}")
    if "text/markdown" in data:
        return _markdown(data["text/markdown"], {})
    plain = output["text"] if output.get("name") == "stdout" else data.get("text/plain", "")
    return Markup("<pre>{}</pre>").format(_TERMINAL_COLOUR.sub("", plain)) if plain.strip() else ""


def _image(address: str) -> str:
    return Markup('<figure><img src="{}" alt=""></figure>').format(address)


def _harmless(html: str) -> str:
    """With no script or style, every tag closed, and nothing fetched: no output can hide the first screen."""
    return nh3.clean(
        html, attributes=ATTRIBUTES, attribute_filter=_own_images, url_schemes={"data", "http", "https"}
    )


def _own_images(tag: str, attribute: str, value: str) -> str | None:
    is_embedded = value.strip().lower().startswith("data:")
    if (attribute == "src" and not is_embedded) or (attribute == "href" and is_embedded):
        return None
    return value


def with_contents(pieces: Iterable[str]) -> tuple[Markup, list[Markup]]:
    """The page's body with an anchor at each heading, and those headings in order."""
    titles: list[Markup] = []

    def anchored(heading: re.Match[str]) -> str:
        titles.append(Markup(nh3.clean(heading[1], tags=set())))
        return f'<h2 id="section-{len(titles)}">{heading[1]}</h2>'

    return Markup(_HEADING.sub(anchored, "\n".join(pieces))), titles
