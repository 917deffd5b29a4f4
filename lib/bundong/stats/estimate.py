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
class Recipe:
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
    """A figure on `n` scripts. What is undefined is None, and `note` says why.

    `leave_one_out` has a value for each input row: the figure without that row, NaN if undefined.
    """

    value: float | None
    low: float | None
    high: float | None
    n: int
    note: str = ""
    leave_one_out: Floats | None = field(default=None, compare=False, repr=False)
    used: Mask | None = field(default=None, compare=False, repr=False)
    recipe: Recipe | None = field(default=None, compare=False, repr=False)


def undefined(note: str, n: int = 0) -> Estimate:
    return Estimate(None, None, None, n, note)


def _t(n: int) -> float:
    return float(stdtrit(n - 1, 1 - TAIL))


def _limits(value: float, n: int, recipe: Recipe) -> tuple[float, float]:
    # Clopper-Pearson: the largest share of scripts that a sample of n may miss altogether.
    unseen = 1 - TAIL ** (1 / n)
    if recipe.kind == "share":  # Wilson, on fewer than n if the jackknife says so
        variance, z = value * (1 - value), float(ndtri(1 - TAIL))
        size = min(n, variance / recipe.se**2 * n / (n - 1)) if recipe.se > NOISE else n
        half = z * math.sqrt(variance * size + z**2 / 4)
        low, high = ((value * size + z**2 / 2 + side * half) / (size + z**2) for side in (-1, 1))
    elif recipe.kind == "coefficient" and recipe.se > NOISE:
        centre = math.atanh(value)
        rise = math.atanh(min(value + recipe.rise, 1 - NOISE)) - centre
        low = math.tanh(centre - _t(n) * recipe.se)
        high = math.tanh(centre + _t(n) * max(recipe.se, rise))
    else:
        half = max(_t(n) * recipe.se, unseen * recipe.step)
        low, high = value - half, value + half
    if recipe.kind == "coefficient":  # even perfect agreement leaves room for scripts scored at chance
        best = 1 - unseen / (1 - recipe.chance)
        low, high = min(low, best), max(high, -best)
    return min(max(low, recipe.floor), value), max(min(high, recipe.ceiling), value)


def _jackknife_se(value: float, without: Floats, recipe: Recipe) -> float:
    """Tukey's √((n − 1)/n · Σ(θ₋ᵢ − mean θ₋ᵢ)²), on atanh for a coefficient."""
    root = math.sqrt(len(without) - 1)
    if recipe.kind != "coefficient":
        return root * float(without.std())
    if abs(value) == 1:
        return 0.0
    # atanh is infinite at ±1, so a script without which agreement is nearly perfect would make the interval
    # boundless. Leaving one out therefore takes the figure at most three quarters of the way there.
    edge = 1 - (1 - abs(value)) / 4
    return root * float(np.arctanh(without.clip(-edge, edge)).std())


def from_jackknife(value: float, without: Floats, used: Mask, recipe: Recipe, note: str = "") -> Estimate:
    """Build an Estimate from one leave-one-out value for each used row.

    `recipe.se` is the least standard error to accept. A `note` withholds the interval.
    """
    n = len(without)
    if math.isnan(value):
        return undefined("no_data" if n == 0 else "too_few_scripts" if n == 1 else "no_variation", n)
    perfect = recipe.kind == "coefficient" and abs(value) > 1 - NOISE
    value = math.copysign(1, value) if perfect else float(value) + 0.0  # no negative zero
    every_row = np.full(len(used), value)
    every_row[used] = without
    if n < MIN_SCRIPTS:
        note = "too_few_scripts"
    elif np.isnan(without).any():
        note = note or "too_little_spread"
    if not note:
        recipe = replace(recipe, se=max(_jackknife_se(value, without, recipe), 0 if perfect else recipe.se))
        if recipe.step == 0 and recipe.se < NOISE:
            note = "no_variation"
    if note:
        return Estimate(value, None, None, n, note, every_row, used, recipe)
    note = "perfect_agreement" if perfect and value > 0 else ""
    return Estimate(value, *_limits(value, n, recipe), n, note, every_row, used, recipe)


def mean_of_defined(rows: Floats) -> Floats:
    """Column means that skip NaN; NaN, without a warning, where nothing is left."""
    count = np.isfinite(rows).sum(axis=0)
    return np.asarray(np.nansum(rows, axis=0) / np.where(count > 0, count, np.nan))


def _joint(parts: list[Estimate]) -> tuple[Floats, Mask, list[Recipe], str]:
    """Leave-one-out values on the rows that any part used, and a note if no part has an interval."""
    rows = [part.leave_one_out for part in parts if part.leave_one_out is not None]
    if len(rows) < len(parts) or len({len(row) for row in rows}) > 1:
        raise ValueError("estimates can be combined only when computed on the same input rows")
    used = np.any([np.ones(len(rows[0]), bool) if p.used is None else p.used for p in parts], axis=0)
    note = parts[0].note if all(part.low is None for part in parts) else ""
    return np.array(rows)[:, used], used, [part.recipe or Recipe() for part in parts], note


def average(estimates: Iterable[Estimate]) -> Estimate:
    """Mean of the defined estimates. Each script is left out of all of them at once."""
    given = list(estimates)
    parts = [part for part in given if part.value is not None]
    if not parts:
        return undefined(given[0].note if given else "no_data", max((part.n for part in given), default=0))
    if len(parts) == 1:
        return parts[0]
    without, used, recipes, note = _joint(parts)
    recipe = Recipe(
        "coefficient" if all(r.kind == "coefficient" for r in recipes) else "plain",
        floor=min(r.floor for r in recipes),
        ceiling=max(r.ceiling for r in recipes),
        step=math.hypot(*(r.step for r in recipes)) / len(parts),
        chance=sum(r.chance for r in recipes) / len(parts),
        rise=sum(r.rise for r in recipes) / len(parts),
    )
    value = sum(part.value or 0 for part in parts) / len(parts)
    return from_jackknife(value, mean_of_defined(without), used, recipe, note)


def difference(b: Estimate, a: Estimate) -> Estimate:
    """b − a on the same rows, with a paired jackknife on the plain scale."""
    if b.value is None or a.value is None:
        return undefined((b if b.value is None else a).note, min(a.n, b.n))
    without, used, (rb, ra), note = _joint([b, a])
    recipe = Recipe("plain", rb.floor - ra.ceiling, rb.ceiling - ra.floor, max(rb.step, ra.step))
    return from_jackknife(b.value - a.value, without[0] - without[1], used, recipe, note)


def gap(a: Estimate, b: Estimate) -> Estimate:
    """a − b for independent samples. The intervals' arms add in quadrature (Newcombe's method)."""
    n = a.n + b.n
    if a.value is None or b.value is None:
        return undefined((a if a.value is None else b).note, n)
    value = a.value - b.value
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return Estimate(value, None, None, n, (a if a.low is None else b).note)
    down, up = math.hypot(a.value - a.low, b.high - b.value), math.hypot(a.high - a.value, b.value - b.low)
    return Estimate(value, value - down, value + up, n)


def projected(estimate: Estimate, n: int) -> Estimate:
    """The interval expected at `n` scripts if the estimate held: the error shrinks as 1/√n."""
    value, low, high, recipe = estimate.value, estimate.low, estimate.high, estimate.recipe
    if value is None or low is None or high is None:
        return Estimate(value, None, None, n, estimate.note)
    if min(n, estimate.n) < MIN_SCRIPTS:
        return Estimate(value, None, None, n, "too_few_scripts")
    shrink = math.sqrt(estimate.n / n)
    if recipe is None:
        shrink *= _t(n) / _t(estimate.n)
        return Estimate(value, value - (value - low) * shrink, value + (high - value) * shrink, n)
    recipe = replace(recipe, se=recipe.se * shrink, rise=recipe.rise * min(shrink**2, 1))
    return Estimate(value, *_limits(value, n, recipe), n, estimate.note, recipe=recipe)
