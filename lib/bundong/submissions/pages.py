"""A review's pages: the overview and its workbook, a page a script for jurors, and one for each writer."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.data.rubric import Criterion, Rubric
from bundong.data.runs import UNFINISHED
from bundong.files import safe_name, write_file
from bundong.messages import say, term
from bundong.report.pages import write_page
from bundong.script.parsing import parse_text
from bundong.submissions.calibration import Calibration
from bundong.submissions.decisions import FINAL
from bundong.submissions.feedback import notes_from_cells
from bundong.submissions.layers import Entry, Scored
from bundong.tabular.writing import put_row, set_widths, workbook_bytes
from bundong.workspace.layout import Workspace


@dataclass(frozen=True, eq=False)
class Review:
    """`record` has a row a script, `scores` a row a cell, and `funnel` a row a layer."""

    folder: Path
    rubric: Rubric
    criteria: list[Criterion]
    entries: list[Entry]
    scored: Scored
    calibration: Calibration
    scores: pd.DataFrame
    funnel: pd.DataFrame
    record: pd.DataFrame
    ranks: pd.DataFrame
    weights: dict[str, dict[str, float]]

    @property
    def path(self) -> Path:
        return self.folder / "overview.html"

    @property
    def finished(self) -> bool:
        return not self.scored.run.rows.status.isin(UNFINISHED).any()

    def __repr__(self) -> str:
        return f"Review({self.record.status.value_counts().sort_index().to_dict()})"


def write_pages(space: Workspace, review: Review) -> None:
    language = review.rubric.language
    labels = {criterion.id: criterion.label for criterion in review.criteria}
    by_script = dict(list(review.scores.groupby("script_id")))
    rows = []
    for entry in review.entries:
        own = by_script.get(entry.id, review.scores[:0])
        script = parse_text(entry.text)
        page = f"{safe_name(entry.id)}.html"
        row = {
            "entry": entry,
            "page": page,
            "cells": {
                cell["criterion"]: cell | {"quote": script.placed(cell["quote"])}
                for cell in own.to_dict("records")
            },
            "ranks": review.ranks.reindex([entry.id]).iloc[0].to_dict(),
        }
        rows.append(row)
        content = row | {"review": review, "final": FINAL}
        write_page(
            review.folder / "jurors" / page,
            "juror",
            language,
            content,
            labels=labels,
            settings=space.settings,
        )
        notes = review.scored.letters.get(entry.id) or notes_from_cells(own, review.rubric, entry.text)
        # The writer's page is given nothing that holds a score.
        letter = {
            "name": entry.submission["title"] or entry.id,
            "status": entry.status,
            "notice": entry.notice,
            "notes": [note._replace(quotes=script.placed(note.quotes)) for note in notes],
        }
        write_page(
            review.folder / "writers" / page, "writer", entry.language, letter, settings=space.settings
        )
    links = {say(language, "link.index"): space.index_page}
    content = {"review": review, "rows": rows}
    write_page(
        review.path,
        "overview",
        language,
        content,
        labels=labels,
        links=links,
        settings=space.settings,
        embed_font=True,
    )
    write_file(review.folder / "overview.xlsx", _workbook(review, rows))


def _workbook(review: Review, rows: list[dict[str, Any]]) -> bytes:
    from openpyxl import Workbook

    t, word, book = partial(say, review.rubric.language), partial(term, review.rubric.language), Workbook()
    header = [t(f"column.{name}") for name in ("script_id", "title", "progress")]
    for criterion in review.criteria:
        header += [criterion.label, t("review.standing_of", name=criterion.label)]
    header += [t("review.rank_for", purpose=purpose) for purpose in review.ranks]
    header += [t("column.signals"), t("column.decision")]
    put_row(book.active, 1, header, bold=True)
    for number, row in enumerate(rows, 2):
        entry, own = row["entry"], row["cells"]
        values: list[object] = [entry.id, entry.submission["title"], word("verdict", entry.status)]
        for cell in (own.get(criterion.id) for criterion in review.criteria):
            if not cell:
                values += [None, ""]
            elif pd.notna(cell["score"]):
                values += [cell["score"], word("verdict", cell["mark"])]
            else:
                values += [None, word("status", cell["status"])]
        flags = [t("review.flagged")] if any(cell["flagged"] for cell in own.values()) else []
        values += row["ranks"].values()
        values.append("\n".join(flags + [signal.message(review.rubric.language) for signal in entry.signals]))
        values.append(word("outcome", entry.decision["outcome"] if entry.decision else "none"))
        put_row(book.active, number, values)
    set_widths(book.active, [16, 24, *[13] * (len(header) - 4), 50, 14])
    book.active.freeze_panes, book.active.auto_filter.ref = "C2", book.active.dimensions
    return workbook_bytes(book)
