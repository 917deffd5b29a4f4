"""The chance that newly drawn scripts decide a QWK. benchmarks/README.md holds it against simulation."""

import math
from bisect import bisect_left
from dataclasses import replace

from scipy.special import stdtrit

from bundong.stats.decide import Bar, verdict
from bundong.stats.estimate import (
    MIN_SCRIPTS,
    NOISE,
    TAIL,
    Basis,
    Estimate,
    lower_limit,
    projected,
    with_unseen_misses,
)

OUTCOMES = 1000  # equally likely values of the pooled QWK
PRIOR_SD = 0.5  # on atanh, around the bar: at 0.70, nineteen judges in twenty lie between −0.1 and 0.95


def _inside(coefficient: float) -> float:
    """Kept off ±1, where atanh is infinite."""
    return min(max(coefficient, NOISE - 1), 1 - NOISE)


def _chances(
    estimate: Estimate,
    bar: float,
    counted: int,
    more: int,
    judges: int,
    left_out: int = 0,
    miss_cost: float = 0,
) -> tuple[float, float] | None:
    """The chances of `met` and of `not_met`.

    All is on atanh. A figure far from the bar is partly luck, so a weak prior draws the true QWK towards the
    bar. The new scripts' QWK follows Student's t around that, with the errors of both, and moves the pooled
    figure by its share of the scripts.
    """
    n, total = estimate.n, counted + more
    if estimate.value is None or estimate.low is None or more < 1 or min(n, total) < MIN_SCRIPTS:
        return None
    centre, low = math.atanh(_inside(estimate.value)), math.atanh(_inside(estimate.low))
    t = float(stdtrit(n - 1, 1 - TAIL))
    basis = estimate.recipe or Basis("coefficient", se=(centre - low) / t)
    if basis.se <= NOISE:  # perfect agreement shows no error: take normal theory's, and keep the lower limit
        basis = replace(basis, se=1 / math.sqrt(n - 2), rise=0)
        centre = low + t * basis.se
    credit = PRIOR_SD**2 / (PRIOR_SD**2 + basis.se**2)
    luck = (1 - credit) * (centre - math.atanh(_inside(bar)))
    expected = centre - luck * more / total
    scale = basis.se * math.sqrt(credit + n / more) * more / total

    def pooled(rank: int) -> Estimate:
        value = math.tanh(expected + scale * float(stdtrit(n - 1, (rank + 0.5) / OUTCOMES)))
        return projected(replace(estimate, value=_inside(value), recipe=basis), total)

    passing, ranks = Bar(low=bar), range(OUTCOMES)
    needed = Bar(low=bar + left_out / (total + left_out))

    def is_met(rank: int) -> bool:
        outcome = pooled(rank)
        limits = lower_limit(outcome, judges), with_unseen_misses(outcome.value, total, miss_cost, judges)
        return all(map(needed.holds, limits))

    first_met = bisect_left(ranks, True, key=is_met)
    failed = bisect_left(ranks, True, key=lambda rank: verdict(pooled(rank), passing) != "not_met")
    return (OUTCOMES - first_met) / OUTCOMES, failed / OUTCOMES


def chance_to_settle(
    estimate: Estimate,
    bar: float,
    counted: int,
    more: int,
    judges: int = 1,
    left_out: int = 0,
    miss_cost: float = 0,
) -> float | None:
    """The chance that more scripts, pooled with those that count, give `met` or `not_met`.

    It allows for the sampling error of today's estimate, but not for the flattery of a tuned set: there it
    can be far too high.

    Args:
        estimate: Today's QWK: on the scripts that count or, if none does, on a tuned set.
        bar: The least QWK that passes.
        counted: How many scripts count now. With 0, the new scripts stand alone.
        more: How many are to be drawn.
        judges: How many were tried. `met` needs the `lower_limit` for so many.
        left_out: How many scripts were left out. Their share comes off that limit.
        miss_cost: `met` also needs QWK `with_unseen_misses` of this cost.

    Returns:
        A chance from 0 to 1. None if the estimate has no interval, or the draw is too small to give one.

    Example:
        >>> today = Estimate(0.84, 0.62, 0.94, n=20)
        >>> [round(chance_to_settle(today, 0.7, counted=20, more=more), 1) for more in (20, 100)]
        [0.5, 0.7]
    """
    chances = _chances(estimate, bar, counted, more, judges, left_out, miss_cost)
    return None if chances is None else sum(chances)


def chance_to_meet(estimate: Estimate, bar: float, counted: int, more: int, judges: int = 1) -> float | None:
    """The part of `chance_to_settle` in which the verdict is `met`.

    Args:
        estimate: Today's QWK: on the scripts that count or, if none does, on a tuned set.
        bar: The least QWK that passes.
        counted: How many scripts count now. With 0, the new scripts stand alone.
        more: How many are to be drawn.
        judges: How many were tried.

    Returns:
        A chance from 0 to 1, or None where `chance_to_settle` gives none.
    """
    chances = _chances(estimate, bar, counted, more, judges)
    return None if chances is None else chances[0]
