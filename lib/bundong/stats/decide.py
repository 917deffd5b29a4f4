"""From figures to decisions: bars, verdicts and significance tests."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .estimate import NOISE, Estimate, projected

Verdict = Literal["met", "not_met", "undecided"]

MOST_SCRIPTS = 1000
MOST_SHUFFLES = 4999
ENOUGH_HITS = 200


@dataclass(frozen=True)
class Bar:
    """The range that a figure should lie in, ends included. None leaves that side open."""

    low: float | None = None
    high: float | None = None

    def holds(self, value: float | None) -> bool:
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        return value is not None and bool(low - NOISE <= value <= high + NOISE)


def verdict(estimate: Estimate, bar: Bar) -> Verdict:
    """`met` if the whole interval is inside the bar, `not_met` if it is all outside."""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return "undecided"
    if bar.holds(estimate.low) and bar.holds(estimate.high):
        return "met"
    overlaps = Bar(low=bar.low).holds(estimate.high) and Bar(high=bar.high).holds(estimate.low)
    return "undecided" if overlaps else "not_met"


def scripts_to_settle(estimate: Estimate, bar: Bar) -> int | None:
    """Total scripts that would give a verdict if the estimate held; its own n if it has one already."""
    if verdict(estimate, bar) != "undecided":
        return estimate.n if estimate.n <= MOST_SCRIPTS else None
    sizes = range(estimate.n + 1, MOST_SCRIPTS + 1)
    first = bisect_left(sizes, True, key=lambda n: verdict(projected(estimate, n), bar) != "undecided")
    return sizes[first] if first < len(sizes) else None


def group_test(values: ArrayLike, groups: Iterable[object], seed: int = 0) -> float | None:
    """Permutation p-value of the between-group sum of squares; None if there is nothing to compare.

    Rows without a value or a group are dropped. Shuffling stops once enough shuffles are as extreme as
    the data (Besag and Clifford's sequential p-value), so only small p-values cost the full count.
    """
    pairs = zip(groups, np.asarray(values, dtype=float).tolist(), strict=True)
    rows = sorted((str(g), v) for g, v in pairs if math.isfinite(v) and not _is_missing(g))
    _, starts, sizes = np.unique([g for g, _ in rows], return_index=True, return_counts=True)
    if not 2 <= len(sizes) < len(rows):
        return None
    scores = np.array([v for _, v in rows])
    scores -= scores.mean()
    observed = (np.add.reduceat(scores, starts) ** 2 / sizes).sum()
    rng, hits, done = np.random.default_rng(seed), 0, 0
    while done < MOST_SHUFFLES:
        batch = min(250, max(1, 2_000_000 // len(scores)), MOST_SHUFFLES - done)
        shuffled = rng.permuted(np.tile(scores, (batch, 1)), axis=1)
        between = (np.add.reduceat(shuffled, starts, axis=1) ** 2 / sizes).sum(axis=1)
        extreme = np.flatnonzero(between >= observed - NOISE * (1 + observed))
        if hits + len(extreme) >= ENOUGH_HITS:
            return ENOUGH_HITS / (done + int(extreme[ENOUGH_HITS - hits - 1]) + 1)
        hits, done = hits + len(extreme), done + batch
    return (hits + 1) / (done + 1)


def _is_missing(label: object) -> bool:
    return label is None or (isinstance(label, float) and math.isnan(label))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down adjustment. A test that was not made stays None and does not count."""
    made = {i: p for i, p in enumerate(p_values) if p is not None and not math.isnan(p)}
    if made:
        from statsmodels.stats.multitest import multipletests  # slow to import

        made = dict(zip(made, multipletests(list(made.values()), method="holm")[1].tolist(), strict=True))
    return [made.get(i) for i in range(len(p_values))]
