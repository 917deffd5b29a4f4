"""After the decisions: where the jury's choices stood in the judge's order."""

import math
from typing import Any

from bundong.competition import tables
from bundong.competition.entries import IN_FAVOUR
from bundong.competition.results import Review

LAST_SHARE = 0.2


def hindsight(review: Review) -> dict[str, Any] | None:
    """The page's content, or None until an entry is shortlisted and there is an order."""
    evenly = {criterion.id: 1.0 for criterion in review.criteria if criterion.method != "human"}
    purpose, weights = next(iter(review.weights.items()), ("", evenly))
    order = tables.for_purpose(review.scores, review.rubric, weights).dropna()
    best, worst = (order.rank(method=method, ascending=False).astype(int) for method in ("min", "max"))
    scores = review.scores.set_index(["script_id", "criterion"]).score
    rows = [
        {
            "entry": entry,
            "best": best.get(entry.id),
            "worst": worst.get(entry.id),
            "scores": [scores.get((entry.id, criterion.id)) for criterion in review.criteria],
            "is_chosen": any(decision["outcome"] in IN_FAVOUR for decision in entry.decisions),
        }
        for entry in review.entries
        if not entry.has_left
    ]
    rows.sort(key=lambda row: row["best"] or math.inf)
    chosen = [row for row in rows if row["is_chosen"]]
    if not chosen or len(order) < 2:
        return None
    line = len(order) - math.ceil(LAST_SHARE * len(order))
    last = [row for row in rows if row["worst"] and row["worst"] > line]
    return {"review": review, "purpose": purpose, "count": len(order), "chosen": chosen, "last": last}
