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


@dataclass(frozen=True, eq=False)
class Review:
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


def write_pages(review: Review, demo: bool) -> None:
    language, by_script = review.rubric.language, dict(list(review.scores.groupby("script_id")))
    common: dict[str, Any] = {
        "review": review,
        "demo": demo,
        "labels": {one.id: one.label for one in review.criteria},
        "final": FINAL,
    }
    rows = []
    for entry in review.entries:
        own = by_script.get(entry.id, review.scores[:0])
        script, page = parse_text(entry.text), f"{safe_name(entry.id)}.html"
        cells = {
            cell["criterion"]: cell | {"quote": script.placed(cell["quote"])}
            for cell in own.to_dict("records")
        }
        ranks = review.ranks.reindex([entry.id]).iloc[0].to_dict()
        row = {"entry": entry, "page": page, "cells": cells, "ranks": ranks}
        write_page(review.folder / "jurors" / page, "juror", language, **common, **row)
        notes = review.scored.letters.get(entry.id) or notes_from_cells(own, review.rubric, entry.text)
        # The writer's page is given nothing that holds a score.
        letter: dict[str, Any] = {
            "name": entry.submission["title"] or entry.id,
            "status": entry.status,
            "notice": entry.notice,
        }
        placed = [note._replace(quotes=script.placed(note.quotes)) for note in notes]
        write_page(
            review.folder / "writers" / page, "writer", entry.language, demo=demo, notes=placed, **letter
        )
        rows.append(row)
    write_page(review.path, "overview", language, True, rows=rows, **common)
    write_file(review.folder / "overview.xlsx", _workbook(review, rows))


def _workbook(review: Review, rows: list[dict[str, Any]]) -> bytes:
    from openpyxl import Workbook

    t, word, book = partial(say, review.rubric.language), partial(term, review.rubric.language), Workbook()
    header = [t(f"column.{name}") for name in ("script_id", "title", "progress")]
    for one in review.criteria:
        header += [one.label, t("review.standing_of", name=one.label)]
    header += [t("review.rank_for", purpose=one) for one in review.ranks]
    header += [t("column.signals"), t("column.decision")]
    put_row(book.active, 1, header, bold=True)
    for number, row in enumerate(rows, 2):
        entry, own = row["entry"], row["cells"]
        values: list[object] = [entry.id, entry.submission["title"], word("verdict", entry.status)]
        for cell in (own.get(one.id) for one in review.criteria):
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
