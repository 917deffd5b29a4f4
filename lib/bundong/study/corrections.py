"""Telling a corrected file of scores from another judge.

Two judges err in their own ways. Scores that were mended, or asked for again where they missed, err only
where they did before.
"""

from collections.abc import Iterable

import pandas as pd

from bundong.study.measures import Measure, Study
from bundong.study.runs import CELL

MISS, SAME_SCORE = 0.5, 0.25  # in levels
# Of its misses, over all criteria: those where the earlier run missed, and those with that run's score.
SAME_PLACE_SHARE, SAME_SCORE_SHARE = 0.9, 0.5


def is_corrected(study: Study, measure: Measure, earlier: Iterable[tuple[str, str, str, float]]) -> bool:
    """Whether these are an earlier run's scores, with misses mended until they pass.

    Args:
        study: With the run in question.
        measure: One of its criteria.
        earlier: The run, criterion, script and score of each cell that was tried before.
    """
    # Poor judges do share their misses, as when both always say yes.
    if (measure.qwk.value or 0) < study.bars.qwk:
        return False
    cells = study.cells[[*CELL, "reference", "judge", "error"]].dropna()
    misses = (cells.error.abs() > MISS).sum()
    both = pd.DataFrame(earlier, columns=["run", "criterion", "script_id", "before"]).merge(cells, on=CELL)
    off_now, off_before = both.error.abs(), (both.before - both.reference).abs()
    is_same = (both.before - both.judge).abs() < SAME_SCORE
    is_mended = ~is_same & (off_now < off_before) & (both.criterion == measure.id)
    is_shared = (off_now > MISS) & (off_before > MISS) & both.run.isin(both.run[is_mended])

    def shares(rows: pd.DataFrame) -> pd.Series:
        return rows.drop_duplicates(["run", *CELL]).run.value_counts() / misses

    in_place = shares(both[is_shared]).loc[lambda share: share >= SAME_PLACE_SHARE]
    repeated = shares(both[is_shared & is_same]).loc[lambda share: share >= SAME_SCORE_SHARE]
    return bool(in_place.index.isin(repeated.index).any())
