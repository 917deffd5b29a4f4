"""A wide table of ratings may be read in two ways. This chooses one, and says which."""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from bundong.errors import InputError
from bundong.tabular.reading import Table
from bundong.tabular.scores import Names, parse_score, score_columns
from bundong.text import fold

LEAST_SCRIPTS = 8  # that all raters must agree on, before that shows a column to be no rating
_A_RATER = re.compile(
    r"(?:rater|annotator|reviewer|juror|human|grader|평가자|채점자|심사위원|심사자|위원)(?:\d|[a-e]$)|[rh]\d+$"
)
_BOOKKEEPING = re.compile(
    r"(?i)(?:^|[ _-])(?:id|at|time|duration|seconds|count|index)$|소요 ?시간|\s수$|개수$|번호$"
)
log = logging.getLogger("bundong")


def as_ratings(table: Table, criteria: Names, scale: tuple[int, int] | None, is_alone: bool) -> Table:
    """The table with a criterion column if its columns are raters, and without those that hold no ratings.

    `scale` is given where any criterion may come. `is_alone` says that no other table holds further raters.
    """
    if table.column("criterion") is not None or table.column("score") is not None:
        return table
    columns = {subject: own["score"] for subject, own in score_columns(table, criteria).items()}
    unknown = {subject: at for subject, at in columns.items() if not criteria.find(subject)}
    strays = {
        at: why for subject, at in unknown.items() if (why := _no_rating(table, subject, at, columns, scale))
    }
    if len(strays) < len(columns):
        for at, why in strays.items():
            note = (
                "%s: the column %s is not read as a criterion, since %s. A rubric that names it makes it one."
            )
            log.warning(note, table.path, table.header[at], why)
        table = replace(table, header=["" if at in strays else name for at, name in enumerate(table.header)])
        columns = {subject: at for subject, at in columns.items() if at not in strays}
    if _are_raters(table, columns, criteria, is_alone and bool(scale)):
        return _with_a_criterion(table, columns, criteria)
    if scale:
        log.warning("%s: read as criteria: %s.", table.path, ", ".join(columns))
    return table


def _no_rating(
    table: Table, subject: str, at: int, columns: Mapping[str, int], scale: tuple[int, int] | None
) -> str:
    numbers = [number for _, cells in table.rows if (number := parse_score(cells[at], scale)) is not None]
    off_scale = [number for number in numbers if scale and (number < scale[0] or number > scale[1])]
    if _BOOKKEEPING.search(subject):
        return "its name is that of an id, a time or a count"
    if 2 * len(off_scale) > len(numbers):
        return "most of its values are off the scale"
    if scale and _is_a_fact(table, at) and not all(_is_a_fact(table, other) for other in columns.values()):
        return "it is the same for every rater of a script, and so is a fact about the script"
    return ""


def _is_a_fact(table: Table, at: int) -> bool:
    by_script = defaultdict(list)
    for _, cells in table.rows:
        by_script[cells[table.key]].append(cells[at])
    repeated = [values for script, values in by_script.items() if script and len(values) > 1]
    return len(repeated) >= LEAST_SCRIPTS and all(len(set(values)) == 1 for values in repeated)


def _are_raters(table: Table, subjects: Collection[str], criteria: Names, is_all_there_is: bool) -> bool:
    """One rater can show no agreement, so a lone table that names no rater has them as its columns."""
    names_a_rater = table.column("rater") is not None or bool(table.stated("rater"))
    if names_a_rater or len(subjects) < 2 or any(map(criteria.find, subjects)):
        return False
    return is_all_there_is or all(_A_RATER.match(fold(subject)) for subject in subjects)


def _with_a_criterion(table: Table, raters: Collection[str], criteria: Names) -> Table:
    named = [
        name
        for name in (table.stated("criterion"), table.sheet, table.path.stem)
        if name and criteria.find(name)
    ]
    sole = list(criteria.ids) if len(criteria.ids) == 1 else []
    if criteria.ids and not named and not sole:
        raise InputError(
            f"{table.place(table.header_row, table.key)}: the columns {', '.join(raters)} are raters, but "
            "nothing says which criterion they rated. Add a criterion column, or name the sheet after it."
        )
    criterion = [*named, *sole, table.stated("criterion") or "score"][0]
    note = "%s: the columns %s are read as raters of %s. If they are criteria, add a rater column."
    log.warning(note, table.path, ", ".join(raters), criterion)
    rows = [(number, [*cells, criterion]) for number, cells in table.rows]
    return replace(table, header=[*table.header, "criterion"], rows=rows)
