"""An estimate with its 95% interval, and estimates made from other estimates."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

TAIL = 0.025
MIN_SCRIPTS = 3
NOISE = 1e-9  # numbers closer than this are equal


@dataclass(frozen=True)
class Basis:
    """What an interval is made from, kept so that it can be redrawn at another sample size."""

    kind: Literal["plain", "coefficient", "share"] = "plain"
    floor: float = -math.inf
    ceiling: float = math.inf
    step: float = 0.0  # change in the statistic if every script moved by one level
    chance: float = 0.0  # probability that a script's scores agree by chance
    se: float = 0.0  # on atanh for a coefficient
    rise: float = 0.0  # what one more script could add to a coefficient


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. What is undefined is None.

    Attributes:
        value: The figure.
        low: The interval's lower end.
        high: The interval's upper end.
        n: How many scripts it rests on.
        note: A code that says why something is None, such as `too_few_scripts`; or `perfect_agreement`.
        leave_one_out: For each input row, the figure without that row; NaN if undefined.
        used: Which input rows count towards `n`.
        recipe: The `Basis` of the interval.
    """

    value: float | None
    low: float | None
    high: float | None
    n: int
    note: str = ""
    leave_one_out: Floats | None = field(default=None, compare=False, repr=False)
    used: Mask | None = field(default=None, compare=False, repr=False)
    recipe: Basis | None = field(default=None, compare=False, repr=False)


def undefined(note: str, n: int = 0) -> Estimate:
    return Estimate(value=None, low=None, high=None, n=n, note=note)


def _t(n: int, tail: float = TAIL) -> float:
    return float(stdtrit(n - 1, 1 - tail))


def _wilson_limits(share: float, n: int, se: float, tail: float) -> tuple[float, float]:
    """Wilson's interval, on fewer than n scripts if the jackknife's standard error says so."""
    z = float(ndtri(1 - tail))
    variance = share * (1 - share)
    size = min(n, variance / se**2 * n / (n - 1)) if se > NOISE else n
    centre = share * size + z**2 / 2
    half = z * math.sqrt(variance * size + z**2 / 4)
    return (centre - half) / (size + z**2), (centre + half) / (size + z**2)


def _fisher_limits(coefficient: float, n: int, basis: Basis, tail: float) -> tuple[float, float]:
    """A t interval on atanh, where a coefficient is nearly normal."""
    centre = math.atanh(coefficient)
    rise = math.atanh(min(coefficient + basis.rise, 1 - NOISE)) - centre
    low = math.tanh(centre - _t(n, tail) * basis.se)
    high = math.tanh(centre + _t(n, tail) * max(basis.se, rise))
    return low, high


def _unseen_share(n: int, tail: float) -> float:
    """Clopper-Pearson: the largest share of scripts that a sample of n may miss altogether."""
    return 1 - math.pow(tail, 1 / n)


def _limits(value: float, n: int, basis: Basis, tail: float = TAIL) -> tuple[float, float]:
    unseen = _unseen_share(n, tail)
    if basis.kind == "share":
        low, high = _wilson_limits(value, n, basis.se, tail)
    elif basis.kind == "coefficient" and basis.se > NOISE:
        low, high = _fisher_limits(value, n, basis, tail)
    else:
        half = max(_t(n, tail) * basis.se, unseen * basis.step)
        low, high = value - half, value + half
    if basis.kind == "coefficient":  # even perfect agreement leaves room for scripts scored at chance
        best = 1 - unseen / (1 - basis.chance)
        low = min(low, best)
        high = max(high, -best)
    low = max(low, basis.floor)
    high = min(high, basis.ceiling)
    return min(low, value), max(high, value)


def _jackknife_se(value: float, without: Floats, basis: Basis) -> float:
    """Tukey's √((n − 1)/n · Σ(θ₋ᵢ − mean θ₋ᵢ)²), on atanh for a coefficient."""
    root = math.sqrt(len(without) - 1)
    if basis.kind != "coefficient":
        return root * float(without.std())
    if abs(value) == 1:
        return 0.0
    # atanh is infinite at ±1, so a script without which agreement is nearly perfect would make the interval
    # boundless. Leaving one out therefore takes the figure at most three quarters of the way there.
    edge = 1 - (1 - abs(value)) / 4
    return root * float(np.arctanh(without.clip(-edge, edge)).std())


def from_jackknife(value: float, without: Floats, used: Mask, basis: Basis, note: str = "") -> Estimate:
    """Build an Estimate from one leave-one-out value for each used row.

    `basis.se` is the least standard error to accept. A `note` withholds the interval.
    """
    n = len(without)
    if math.isnan(value):
        return undefined({0: "no_data", 1: "too_few_scripts"}.get(n, "no_variation"), n)
    perfect = basis.kind == "coefficient" and abs(value) > 1 - NOISE
    value = math.copysign(1, value) if perfect else float(value) + 0.0  # no negative zero
    every_row = np.full(len(used), value)
    every_row[used] = without

    if n < MIN_SCRIPTS:
        note = "too_few_scripts"
    elif np.isnan(without).any():
        note = note or "too_little_spread"
    if not note:
        least_se = 0 if perfect else basis.se
        basis = replace(basis, se=max(_jackknife_se(value, without, basis), least_se))
        if basis.step == 0 and basis.se < NOISE:
            note = "no_variation"

    low, high = (None, None) if note else _limits(value, n, basis)
    if not note and perfect and value > 0:
        note = "perfect_agreement"
    return Estimate(value, low, high, n, note, leave_one_out=every_row, used=used, recipe=basis)


def mean_of_defined(rows: Floats) -> Floats:
    """Column means that skip NaN; NaN, without a warning, where nothing is left."""
    count = np.isfinite(rows).sum(axis=0)
    return np.asarray(np.nansum(rows, axis=0) / np.where(count > 0, count, np.nan))


def _joint(parts: list[Estimate]) -> tuple[Floats, Mask, str]:
    """Leave-one-out values on the rows that any part used, those rows, and a note if none has an interval."""
    rows = [part.leave_one_out for part in parts if part.leave_one_out is not None]
    if len(rows) < len(parts) or len({len(row) for row in rows}) > 1:
        raise ValueError("estimates can be combined only when computed on the same input rows")
    every_row = np.ones(len(rows[0]), bool)
    used = np.any([every_row if part.used is None else part.used for part in parts], axis=0)
    note = parts[0].note if all(part.low is None for part in parts) else ""
    return np.array(rows)[:, used], used, note


def _basis_of(estimate: Estimate) -> Basis:
    return estimate.recipe or Basis()


def average(estimates: Iterable[Estimate]) -> Estimate:
    """The mean of several estimates, such as one QWK for each criterion.

    Each script is left out of all of them at once, so the interval allows for their moving together.

    Args:
        estimates: Computed on the same input rows. Those that are undefined are passed over.

    Returns:
        Their unweighted mean, on the scripts that any of them used.

    Raises:
        ValueError: If their numbers of input rows differ, or one has no leave-one-out values.
    """
    given = list(estimates)
    parts = [part for part in given if part.value is not None]
    if not parts:
        return undefined(given[0].note if given else "no_data", max((part.n for part in given), default=0))
    if len(parts) == 1:
        return parts[0]
    without, used, note = _joint(parts)
    bases = [_basis_of(part) for part in parts]
    mean_basis = Basis(
        "coefficient" if all(basis.kind == "coefficient" for basis in bases) else "plain",
        floor=min(basis.floor for basis in bases),
        ceiling=max(basis.ceiling for basis in bases),
        step=math.hypot(*(basis.step for basis in bases)) / len(parts),
        chance=sum(basis.chance for basis in bases) / len(parts),
        rise=sum(basis.rise for basis in bases) / len(parts),
    )
    value = sum(part.value or 0 for part in parts) / len(parts)
    return from_jackknife(value, mean_of_defined(without), used, mean_basis, note)


def difference(b: Estimate, a: Estimate) -> Estimate:
    """b − a on the same scripts, with a paired jackknife on the plain scale. For others, see `gap`.

    Args:
        b: The estimate to subtract from, such as the new rubric's.
        a: The estimate to subtract, computed on the same input rows.

    Returns:
        The difference. Undefined if either estimate is.

    Raises:
        ValueError: If their numbers of input rows differ, or one has no leave-one-out values.
    """
    if b.value is None or a.value is None:
        return undefined((b if b.value is None else a).note, min(a.n, b.n))
    (without_b, without_a), used, note = _joint([b, a])
    basis_b, basis_a = _basis_of(b), _basis_of(a)
    basis = Basis(
        "plain",
        floor=basis_b.floor - basis_a.ceiling,
        ceiling=basis_b.ceiling - basis_a.floor,
        step=max(basis_b.step, basis_a.step),
    )
    return from_jackknife(b.value - a.value, without_b - without_a, used, basis, note)


def gap(a: Estimate, b: Estimate) -> Estimate:
    """a − b for independent samples. The intervals' arms add in quadrature (Newcombe's method).

    Args:
        a: The estimate to subtract from, such as dev's.
        b: The estimate to subtract, on other scripts, such as the holdout's.

    Returns:
        The difference, with the two n added. It has an interval only if both estimates do.

    Example:
        >>> estimate = gap(Estimate(0.8, 0.5, 0.9, n=30), Estimate(0.2, 0.0, 0.6, n=20))
        >>> round(estimate.value, 2), round(estimate.low, 2), estimate.n
        (0.6, 0.1, 50)
    """
    n = a.n + b.n
    if a.value is None or b.value is None:
        return undefined((a if a.value is None else b).note, n)
    value = a.value - b.value
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return Estimate(value, None, None, n, (a if a.low is None else b).note)
    down = math.hypot(a.value - a.low, b.high - b.value)
    up = math.hypot(a.high - a.value, b.value - b.low)
    return Estimate(value, value - down, value + up, n)


def projected(estimate: Estimate, n: int) -> Estimate:
    """The interval expected at another sample size, if the estimate held: the error shrinks as 1/√n.

    Args:
        estimate: The figure on today's scripts.
        n: The total number of scripts to plan for.

    Returns:
        The same value with the interval at `n`. It has none if `estimate` has none, or if `n` is under 3.
    """
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return Estimate(value, None, None, n, estimate.note)
    if min(n, estimate.n) < MIN_SCRIPTS:
        return Estimate(value, None, None, n, "too_few_scripts")
    shrink = math.sqrt(estimate.n / n)
    basis = estimate.recipe
    if basis is None:
        shrink *= _t(n) / _t(estimate.n)
        return Estimate(value, value - (value - low) * shrink, value + (high - value) * shrink, n)
    basis = replace(basis, se=basis.se * shrink, rise=basis.rise * min(shrink**2, 1))
    return Estimate(value, *_limits(value, n, basis), n, estimate.note, recipe=basis)


def lower_limit(estimate: Estimate, comparisons: int) -> float | None:
    """The interval's lower end, where several comparisons share its error rate.

    Args:
        estimate: The figure with its 95% interval.
        comparisons: How many were made, such as the number of judges tried.

    Returns:
        The limit at a tail of 0.025 / comparisons, by the interval's own method. None if it is withheld.
    """
    if estimate.value is None or estimate.low is None:
        return None
    tail = TAIL / comparisons
    if estimate.recipe is not None:
        return _limits(estimate.value, estimate.n, estimate.recipe, tail)[0]
    widening = _t(estimate.n, tail) / _t(estimate.n)
    return estimate.value - widening * (estimate.value - estimate.low)


def with_unseen_misses(value: float | None, n: int, cost: float, comparisons: int = 1) -> float | None:
    """QWK, if all the scripts that a sample of n can lack are misses of a known size.

    Args:
        value: QWK on the sample.
        n: Its size.
        cost: Such a miss's square, over the sum of the judge's variance and the reference's.
        comparisons: How many share the error rate.

    Returns:
        value − cost · (1 − (0.025 / comparisons)^(1/n)). None if there is no value.

    Example:
        >>> [round(with_unseen_misses(0.93, n, cost=2.5), 2) for n in (20, 50)]
        [0.51, 0.75]
    """
    return None if value is None else value - cost * _unseen_share(n, TAIL / comparisons)
