"""One rater's workbook: blind, in that rater's own order, with the rubric at hand."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from bundong.data.golden import Golden
from bundong.data.rubric import Criterion, Rubric
from bundong.messages import say
from bundong.tabular.writing import put_row, set_widths, workbook_bytes
from bundong.text import fingerprint

HEADERS = ("script", "title", "criterion", "score", "quote", "rationale", "levels")
WIDTHS = (12, 20, 14, 11, 38, 46, 84)
HEADER_ROW = 5
LINE_POINTS = 14
MOST_ROW_POINTS = 409  # Excel's limit
TO_FILL = PatternFill("solid", fgColor="FFF9E5")
GRID = Border(*[Side("thin", color="C5CBD2")] * 4)


def rater_workbook(
    rater: str, background: str, golden: Golden, rubric: Rubric, criteria: Sequence[Criterion]
) -> bytes:
    t = partial(say, rubric.language)
    book = Workbook()
    sheet = book.active
    sheet.title = t("sheet.ratings")
    stated = {"rater": rater, "rubric": rubric.version, "background": background}
    for row, (label, value) in enumerate(stated.items(), 1):
        label_cell, _ = put_row(sheet, row, [t(f"sheet.{label}"), value], wrap=False)
        label_cell.font = Font(bold=True)
    sheet["B3"].fill = TO_FILL
    sheet.merge_cells("B3:F3")
    put_row(sheet, 4, [t("sheet.how")], wrap=False)
    put_row(sheet, HEADER_ROW, [t(f"sheet.{name}") for name in HEADERS], bold=True)

    choices = _dropdowns(book, rubric, criteria)
    titles = golden.column("title")
    genres = golden.column("genre")
    scripts = sorted(golden.ids, key=lambda script: fingerprint([rubric.version, rater, script]))
    for row, (script, criterion) in enumerate(product(scripts, criteria), HEADER_ROW + 1):
        score_cell = _rating_row(sheet, row, script, titles[script], criterion.for_genre(genres[script]))
        choices[criterion.id].add(score_cell)
    set_widths(sheet, WIDTHS)
    sheet.freeze_panes = f"D{HEADER_ROW + 1}"
    return workbook_bytes(book)


def _rating_row(sheet: Any, row: int, script: str, title: str, criterion: Criterion) -> Any:
    """Writes a row to fill in, tall enough for the criterion's levels, and gives its score cell."""
    levels = [f"{number}: {level.description}" for number, level in sorted(criterion.levels.items())]
    guide = list(filter(None, [criterion.question, *levels]))
    cells = put_row(sheet, row, [script, title, criterion.label, None, "", "", "\n".join(guide)])
    for cell in cells:
        cell.border = GRID
    *_, score_cell, quote_cell, rationale_cell, levels_cell = cells
    for cell in (score_cell, quote_cell, rationale_cell):
        cell.fill = TO_FILL
    levels_cell.font = Font(size=9, color="59626C")
    bytes_a_line = WIDTHS[HEADERS.index("levels")] * 1.7
    lines = sum(math.ceil(len(line.encode()) / bytes_a_line) for line in guide)
    sheet.row_dimensions[row].height = min(MOST_ROW_POINTS, LINE_POINTS * max(4, lines))
    return score_cell


def _dropdowns(book: Any, rubric: Rubric, criteria: Sequence[Criterion]) -> dict[str, DataValidation]:
    """Writes the guide sheet, whose column of levels is each criterion's list of choices."""
    t = partial(say, rubric.language)
    choices = {}
    guide = book.create_sheet(t("sheet.guide"))
    put_row(guide, 1, [t(f"sheet.{name}") for name in ("criterion", "score", "levels", "anchors")], bold=True)
    wordings = [
        (general.for_genre(genre), genre) for general in criteria for genre in ["", *general.branches]
    ]
    for criterion, genre in wordings:
        first = guide.max_row + 2
        label = f"{criterion.label} ({genre})" if genre else criterion.label
        put_row(guide, first - 1, [label, None, criterion.question], bold=True)
        for row, number in enumerate(criterion.steps, first):
            level = criterion.levels.get(number)
            # Without an anchor's script id, which would tell that script's score.
            words = [level.description, "\n".join(anchor.text for anchor in level.anchors)] if level else []
            put_row(guide, row, [None, number, *words])
        put_row(guide, guide.max_row + 1, [None, t("sheet.cannot_judge")])
        listed = f"'{guide.title}'!$B${first}:$B${guide.max_row}"
        if not genre:
            choices[criterion.id] = DataValidation("list", listed, allow_blank=True, showErrorMessage=True)
            book.active.add_data_validation(choices[criterion.id])
    set_widths(guide, (16, 13, 60, 90))
    return choices
