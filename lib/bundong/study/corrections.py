"""Telling a corrected file of scores from another judge.

Two judges err in their own ways. A corrected file has only the misses that it was left with.
"""

from collections.abc import Iterable

import pandas as pd

from bundong.study.measures import Measure, Study

MISS, SAME_SCORE = 0.5, 0.25  # in levels
KEPT_SHARE = 0.9  # of its misses, over all criteria
CELL = ["criterion", "script_id"]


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
    cells["is_miss"] = cells.error.abs() > MISS
    both = pd.DataFrame(earlier, columns=["run", *CELL, "before"]).merge(cells, on=CELL)
    is_same = (both.before - both.judge).abs() < SAME_SCORE
    is_nearer = both.error.abs() < (both.before - both.reference).abs()
    mended = both.run[~is_same & is_nearer & (both.criterion == measure.id)]
    kept = both[is_same & both.is_miss & both.run.isin(mended)].drop_duplicates(["run", *CELL])
    return bool((kept.run.value_counts() >= KEPT_SHARE * cells.is_miss.sum()).any())
