"""From figures to decisions: bars, verdicts and significance tests."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtr

from bundong.stats.estimate import MIN_SCRIPTS, NOISE, Estimate, Floats, mean_of_defined, projected
from bundong.stats.jackknife import ratio

Verdict = Literal["met", "not_met", "undecided"]

MOST_SCRIPTS = 1000
MOST_SHUFFLES = 4999
ENOUGH_HITS = 200
SHUFFLES_AT_ONCE = 250
CELLS_AT_ONCE = 2_000_000
SWAPS = 4000
SWAP_BATCHES = 20


@dataclass(frozen=True)
class Bar:
    """The range that a figure should lie in, ends included.

    Attributes:
        low: The least value that passes. None leaves this side open.
        high: The greatest value that passes. None leaves this side open.
    """

    low: float | None = None
    high: float | None = None

    def holds(self, value: float | None) -> bool:
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        return value is not None and bool(low - NOISE <= value <= high + NOISE)


def verdict(estimate: Estimate, bar: Bar) -> Verdict:
    """Whether an estimate clears a bar, judged by its whole interval.

    Args:
        estimate: The figure with its interval.
        bar: The range that it should lie in.

    Returns:
        `met` if the interval is all inside the bar, and `not_met` if it is all outside. `undecided` if it
        is partly inside, or if there is no interval.

    Example:
        >>> estimate = Estimate(value=0.75, low=0.62, high=0.84, n=40)
        >>> verdict(estimate, Bar(low=0.6)), verdict(estimate, Bar(low=0.7))
        ('met', 'undecided')
    """
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return "undecided"
    if bar.holds(estimate.low) and bar.holds(estimate.high):
        return "met"
    overlaps = Bar(low=bar.low).holds(estimate.high) and Bar(high=bar.high).holds(estimate.low)
    return "undecided" if overlaps else "not_met"


def scripts_to_settle(estimate: Estimate, bar: Bar) -> int | None:
    """How many scripts would give a verdict, if the estimate held.

    Args:
        estimate: The figure on today's scripts.
        bar: The range that it should lie in.

    Returns:
        The least total, today's scripts included, at which the `projected` interval decides; the
        estimate's own n if it decides already. None if 1,000 would not do.
    """
    if verdict(estimate, bar) != "undecided":
        return estimate.n if estimate.n <= MOST_SCRIPTS else None
    sizes = range(estimate.n + 1, MOST_SCRIPTS + 1)
    first = bisect_left(sizes, True, key=lambda n: verdict(projected(estimate, n), bar) != "undecided")
    return sizes[first] if first < len(sizes) else None


def most_share(count: int, total: int) -> float:
    """The exact one-sided 95% upper bound on a share (Clopper and Pearson).

    Args:
        count: How often something was seen.
        total: In how many scripts.

    Returns:
        The largest share in the population that would still give so few, one time in twenty.

    Example:
        >>> round(most_share(0, 20), 3)
        0.139
    """
    return 1.0 if count >= total else float(betaincinv(count + 1, total - count, 0.95))


def shift_test(differences: ArrayLike) -> float:
    """Student's t test of whether differences are centred on zero.

    Args:
        differences: One for each script. NaN is left out.

    Returns:
        The two-sided p-value: 1 with under three differences, and 0 if they are all the same and not zero.
    """
    values = np.asarray(differences, dtype=float)
    values = values[np.isfinite(values)]
    if len(values) < MIN_SCRIPTS or abs(values.mean()) < NOISE:
        return 1.0
    error = max(float(values.std(ddof=1)), NOISE) / math.sqrt(len(values))
    return float(2 * stdtr(len(values) - 1, -abs(values.mean()) / error))


def group_test(values: ArrayLike, groups: Iterable[object], seed: int = 0) -> float | None:
    """Whether groups differ in their means: a permutation test of the between-group sum of squares.

    Shuffling stops once enough shuffles are as extreme as the data (Besag and Clifford's sequential
    p-value), so only small p-values cost the full count.

    Args:
        values: One number for each script, such as the judge's error.
        groups: Each script's label, such as its genre. Rows without a value or a label are dropped.
        seed: Fixes the shuffles.

    Returns:
        The p-value. None unless there are two groups, and two rows in one of them.
    """
    pairs = zip(groups, np.asarray(values, dtype=float).tolist(), strict=True)
    rows = sorted(
        (str(group), value) for group, value in pairs if math.isfinite(value) and not _is_missing(group)
    )
    _, starts, sizes = np.unique([group for group, _ in rows], return_index=True, return_counts=True)
    if not 2 <= len(sizes) < len(rows):
        return None
    scores = np.array([value for _, value in rows])
    scores -= scores.mean()
    observed = (np.add.reduceat(scores, starts) ** 2 / sizes).sum()

    rng = np.random.default_rng(seed)
    hits = done = 0
    while done < MOST_SHUFFLES:
        batch = min(SHUFFLES_AT_ONCE, max(1, CELLS_AT_ONCE // len(scores)), MOST_SHUFFLES - done)
        shuffled = rng.permuted(np.tile(scores, (batch, 1)), axis=1)
        between = (np.add.reduceat(shuffled, starts, axis=1) ** 2 / sizes).sum(axis=1)
        extreme = np.flatnonzero(between >= observed - NOISE * (1 + observed))
        if hits + len(extreme) >= ENOUGH_HITS:
            last_hit = int(extreme[ENOUGH_HITS - hits - 1])
            return ENOUGH_HITS / (done + last_hit + 1)
        hits += len(extreme)
        done += batch
    return (hits + 1) / (done + 1)


def _is_missing(label: object) -> bool:
    return label is None or (isinstance(label, float) and math.isnan(label))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down adjustment, which bounds the chance of any false finding among several tests.

    Of m p-values, the i-th smallest is multiplied by m − i + 1, then kept from falling below the one before.

    Args:
        p_values: One for each test. None or NaN is a test that was not made, and does not count.

    Returns:
        The adjusted p-values in the same order, with None for a test that was not made.

    Example:
        >>> holm([0.01, None, 0.04])
        [0.02, None, 0.04]
    """
    made = {at: p for at, p in enumerate(p_values) if p is not None and not math.isnan(p)}
    # Not from statsmodels, whose import every report would pay for in time and memory.
    adjusted: dict[int, float] = {}
    highest = 0.0
    for rank, at in enumerate(sorted(made, key=made.__getitem__)):
        adjusted[at] = highest = min(1.0, max(highest, made[at] * (len(made) - rank)))
    return [adjusted.get(at) for at in range(len(p_values))]


def _moments(pairs: Floats) -> Floats:
    """For each script and criterion: 1, x, y, x² + y² and xy; zeros where it was not scored."""
    judge, reference = pairs[..., 0], pairs[..., 1]
    parts = np.stack([np.ones_like(judge), judge, reference, judge**2 + reference**2, judge * reference], -1)
    return np.where(np.isfinite(judge + reference)[..., None], parts, 0)


def _qwk(sums: Floats) -> Floats:
    """From summed moments: times n, QWK's numerator is 2(Σxy − ΣxΣy/n) and its denominator `spread`."""
    count, judge, reference, squares, products = np.moveaxis(sums, -1, 0)
    chance = judge * reference / np.maximum(count, 1)
    spread = squares - 2 * chance
    return ratio(2 * (products - chance), spread)


def swap_test(a: ArrayLike, b: ArrayLike, seed: int = 0) -> list[float | None]:
    """A paired permutation test of the difference in QWK between two versions.

    If the versions are alike, it does not matter which of a script's two results is called `a`. So scripts
    swap versions at random, on all criteria at once, and differences as large as the real one are counted.

    Args:
        a: Scripts × criteria × (judge, reference) for one version, with NaN for a missing score.
        b: The same for the other version.
        seed: Fixes the swaps.

    Returns:
        A two-sided p-value for each criterion and, last, for their mean. None where the versions do not
        differ, or QWK is undefined.
    """
    first = _moments(np.asarray(a, float))
    second = _moments(np.asarray(b, float))
    scripts, criteria, moments = first.shape
    moved_by_swap = (second - first).reshape(scripts, -1)

    def differences(swapped: Floats) -> Floats:
        """For each row of 0s and 1s, which says of each script whether it swaps."""
        shift = (swapped @ moved_by_swap).reshape(-1, criteria, moments)
        by_criterion = _qwk(second.sum(axis=0) - shift) - _qwk(first.sum(axis=0) + shift)
        return np.abs(np.column_stack([by_criterion, mean_of_defined(by_criterion.T)]))

    observed = differences(np.zeros((1, scripts)))[0]
    rng = np.random.default_rng(seed)
    as_large = np.zeros(criteria + 1, int)
    for _ in range(SWAP_BATCHES):
        swapped = rng.integers(0, 2, (SWAPS // SWAP_BATCHES, scripts)).astype(float)
        as_large += (differences(swapped) >= observed - NOISE).sum(axis=0)
    p_values = (as_large + 1) / (SWAPS + 1)

    differs = np.abs(second - first).sum(axis=(0, 2)) > NOISE
    tested = np.append(differs, differs.any()) & np.isfinite(observed)
    return [float(p) if is_tested else None for p, is_tested in zip(p_values, tested, strict=True)]
