"""The agreement statistics. NaN marks a missing score; docs/statistics.md explains the intervals."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from . import jackknife
from .estimate import MIN_SCRIPTS, NOISE, Estimate, Floats, Mask, Recipe, from_jackknife, undefined

Kernel = Callable[..., Floats]

SHARE = Recipe("share", 0.0, 1.0, step=1.0)
DISTANCE = Recipe(floor=0.0, step=1.0)


def round_half_up(values: ArrayLike) -> Floats:
    """The nearest whole level; 2.5, and 2.5 less float noise, give 3."""
    return np.floor(np.asarray(values, dtype=float) + 0.5 + NOISE)


def _array(values: ArrayLike, ndim: int) -> Floats:
    array = np.asarray(values, dtype=float)
    if array.ndim != ndim:
        raise ValueError(f"expected {ndim} dimension(s), got shape {array.shape}")
    return np.where(np.isfinite(array), array, np.nan)


def _judge(judge: ArrayLike, beside: Floats) -> Floats:
    scores = _array(judge, 1)
    if len(scores) != len(beside):
        raise ValueError(f"{len(scores)} judge scores for {len(beside)} scripts")
    return scores


def _pairs(judge: ArrayLike, reference: ArrayLike) -> tuple[Floats, Floats, Mask]:
    y = _array(reference, 1)
    x = _judge(judge, y)
    used = np.isfinite(x + y)
    return x[used], y[used], used


def _repeated(table: Floats) -> Mask:
    return np.asarray(np.isfinite(table).sum(axis=1) >= 2)


def _unrepeated(table: Floats, note: str) -> Estimate:
    return undefined(note if np.isfinite(table).any() else "no_data")


def _estimate(values: Floats, used: Mask, recipe: Recipe, note: str = "") -> Estimate:
    return from_jackknife(values[0], values[1:], used, recipe, note)


def _spread_note(*sides: Floats) -> str:
    """Withhold the interval when, on any side, fewer than three scripts leave the modal score."""
    for side in sides:
        table = side.reshape(len(side), -1)
        rows = np.nonzero(np.isfinite(table))[0]
        codes, counts = jackknife.levels(table[np.isfinite(table)])
        if np.count_nonzero(np.bincount(rows[codes != counts.argmax()])) < MIN_SCRIPTS:
            return "too_little_spread"
    return ""


def _coefficient(table: Floats) -> Recipe:
    scores = table[np.isfinite(table)]
    chance = float(((jackknife.levels(scores)[1] / len(scores)) ** (len(scores) / len(table))).sum())
    step = 1 / max(2 * float(scores.var()), 1 - chance, NOISE)
    return Recipe("coefficient", -1.0, 1.0, step, chance)


def _lin_se(x: Floats, y: Floats, rho: float) -> float:
    """Normal-theory standard error of atanh(QWK): Lin 1989, as corrected in 2000."""
    scale = float(x.std() * y.std())
    if len(x) < MIN_SCRIPTS or scale < NOISE or not abs(rho) < 1 - NOISE:
        return 0.0
    shift = float(x.mean() - y.mean()) ** 2
    u2, c, rest = shift / scale, 2 * scale / float(x.var() + y.var() + shift), 1 - rho**2
    variance = (c**2 - rho**2) / rest + rho**2 * c * u2 * (2 * (1 - rho) - c * u2 / 2) / rest**2
    return math.sqrt(max(variance, 0) / (len(x) - 2))


def _qwk_rise(x: Floats, y: Floats, rho: float) -> float:
    """The gain in QWK from one more script, agreed on at either end of the scores seen.

    A harsh judge's QWK rests on the few scripts that it scores high. A small sample often has none, and
    the jackknife cannot see what is absent.
    """
    ends = min(x.min(), y.min()), max(x.max(), y.max())
    return max(0.0, *(float(jackknife.qwk(np.append(x, end), np.append(y, end))[0] - rho) for end in ends))


def _association(kernel: Kernel, judge: ArrayLike, reference: ArrayLike) -> Estimate:
    x, y, used = _pairs(judge, reference)
    if len(x) < 2:
        return undefined("too_few_scripts" if len(x) else "no_data", len(x))
    values, recipe = kernel(x, y), _coefficient(np.column_stack([x, y]))
    if kernel is jackknife.qwk:
        recipe = replace(recipe, se=_lin_se(x, y, values[0]), rise=_qwk_rise(x, y, values[0]))
    return _estimate(values, used, recipe, _spread_note(x, y))


def _mean(values: Floats, used: Mask, recipe: Recipe) -> Estimate:
    return _estimate(jackknife.mean(values), used, recipe)


def _within(x: Floats, y: Floats, levels: int) -> Floats:
    return (np.abs(round_half_up(x) - round_half_up(y)) <= levels).astype(float)


def qwk(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """2·cov / (var + var + (mean − mean)²), moments over n: Lin's concordance, or quadratic kappa."""
    return _association(jackknife.qwk, judge, reference)


def spearman(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """Pearson's r of the average ranks."""
    return _association(jackknife.spearman, judge, reference)


def pearson(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """cov / (sd·sd)."""
    return _association(jackknife.pearson, judge, reference)


def judge_alpha(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """Ordinal α of the rounded judge and the rounded reference."""
    rounded = round_half_up(judge), round_half_up(reference)
    return _association(lambda x, y: jackknife.alpha(np.column_stack([x, y])), *rounded)


def bias(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """Mean of judge − reference."""
    x, y, used = _pairs(judge, reference)
    return _mean(x - y, used, Recipe(step=1.0))


def mae(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """Mean of |judge − reference|."""
    x, y, used = _pairs(judge, reference)
    return _mean(np.abs(x - y), used, DISTANCE)


def smd(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """Bias over the reference's standard deviation (n − 1)."""
    x, y, used = _pairs(judge, reference)
    if len(x) < 2:
        return undefined("too_few_scripts" if len(x) else "no_data", len(x))
    recipe = Recipe(step=1 / max(float(y.std(ddof=1)), NOISE))
    return _estimate(jackknife.smd(x, y), used, recipe, _spread_note(y))


def exact(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """Share of rounded pairs that are equal."""
    x, y, used = _pairs(judge, reference)
    return _mean(_within(x, y, 0), used, SHARE)


def adjacent(judge: ArrayLike, reference: ArrayLike) -> Estimate:
    """Share of rounded pairs within one level."""
    x, y, used = _pairs(judge, reference)
    return _mean(_within(x, y, 1), used, SHARE)


def mean(values: ArrayLike) -> Estimate:
    """The mean with Student's t interval, which is withheld when all values are equal."""
    x = _array(values, 1)
    return _mean(x[np.isfinite(x)], np.isfinite(x), Recipe())


def human_alpha(ratings: ArrayLike) -> Estimate:
    """Ordinal α = 1 − observed / expected disagreement (Krippendorff 2011), on scripts rated twice."""
    table = _array(ratings, 2)
    used = _repeated(table)
    if not used.any():
        return _unrepeated(table, "one_rater")
    if used.sum() == 1:
        return undefined("too_few_scripts", 1)
    table = table[used]
    return _estimate(jackknife.alpha(table), used, _coefficient(table), _spread_note(table))


def _each_rater(
    kernel: Kernel, ratings: ArrayLike, recipe: Recipe | None = None, judge: ArrayLike | None = None
) -> Estimate:
    """Mean over raters of kernel(rater, mean of the others[, judge]); no recipe means a coefficient.

    Raters with fewer than three scripts serve only as others, unless the figure is a plain mean and no
    rater has three.
    """
    table = _array(ratings, 2)
    extra = [] if judge is None else [_judge(judge, table)]
    for scores in extra:
        table[np.isnan(scores)] = np.nan
    used = _repeated(table)
    if not used.any():
        return _unrepeated(table, "one_rater")
    table, extra = table[used], [scores[used] for scores in extra]
    rated = np.isfinite(table)
    raters = np.flatnonzero(rated.sum(axis=0) >= MIN_SCRIPTS)
    if not len(raters):
        if recipe is None:
            return undefined("too_few_scripts", len(table))
        raters = np.flatnonzero(rated.any(axis=0))
    sums, others = np.nansum(table, axis=1), rated.sum(axis=1) - 1
    total, count = np.zeros((2, len(table) + 1))
    for rater in raters:
        rows = np.flatnonzero(rated[:, rater])
        own = table[rows, rater]
        part = kernel(own, (sums[rows] - own) / others[rows], *(scores[rows] for scores in extra))
        if np.isfinite(part[0]):
            values = np.full(len(total), part[0])
            values[rows + 1] = part[1:]
            total += np.nan_to_num(values)
            count += np.isfinite(values)
    note = "" if recipe else _spread_note(table)
    recipe = recipe or _coefficient(table)
    if extra:  # a difference of two coefficients
        recipe = Recipe("plain", -2.0, 2.0, recipe.step)
    return _estimate(total / np.where(count > 0, count, np.nan), used, recipe, note)


def human_qwk(ratings: ArrayLike) -> Estimate:
    """QWK of each rater with the mean of the others, averaged."""
    return _each_rater(jackknife.qwk, ratings)


def human_spearman(ratings: ArrayLike) -> Estimate:
    """Rank correlation of each rater with the mean of the others, averaged."""
    return _each_rater(jackknife.spearman, ratings)


def human_mae(ratings: ArrayLike) -> Estimate:
    """Mean distance of each rater from the mean of the others, averaged."""
    return _each_rater(lambda own, others: jackknife.mean(np.abs(own - others)), ratings, DISTANCE)


def human_exact(ratings: ArrayLike) -> Estimate:
    """Share of each rater's scores equal to the rounded mean of the others, averaged."""
    return _each_rater(lambda own, others: jackknife.mean(_within(own, others, 0)), ratings, SHARE)


def human_adjacent(ratings: ArrayLike) -> Estimate:
    """Share of each rater's scores within one level of the rounded mean of the others, averaged."""
    return _each_rater(lambda own, others: jackknife.mean(_within(own, others, 1)), ratings, SHARE)


def degradation(judge: ArrayLike, ratings: ArrayLike) -> Estimate:
    """QWK(judge, others) − QWK(rater, others) on each rater's scored scripts, averaged over raters."""

    def loss(own: Floats, others: Floats, scores: Floats) -> Floats:
        return jackknife.qwk(scores, others) - jackknife.qwk(own, others)

    return _each_rater(loss, ratings, judge=judge)


def prmse(judge: ArrayLike, ratings: ArrayLike) -> Estimate:
    """1 − (judge's squared error against the true score) / (true-score variance), as in RSMTool."""
    table = _array(ratings, 2)
    scores = _judge(judge, table)
    used = np.isfinite(scores) & np.isfinite(table).any(axis=1)
    table, n = table[used], int(used.sum())
    if not _repeated(table).any():
        return replace(_unrepeated(table, "one_rater"), n=n)
    values, true_variance = jackknife.prmse(scores[used], table)
    if np.isnan(values[0]):
        return undefined("too_few_scripts" if n == 1 else "no_true_variance", n)
    # Sampling error can lift the estimate above 1; the interval is then not cut off at 1.
    recipe = Recipe(ceiling=1.0 if values[0] <= 1 + NOISE else math.inf, step=1 / true_variance)
    return _estimate(values, used, recipe, _spread_note(table))


def _repeats(samples: ArrayLike, score: Kernel, recipe: Recipe) -> Estimate:
    table = _array(samples, 2)
    used = _repeated(table)
    if not used.any():
        return _unrepeated(table, "one_sample")
    return _mean(score(np.nanmax(table[used], axis=1) - np.nanmin(table[used], axis=1)), used, recipe)


def repeat_agreement(samples: ArrayLike) -> Estimate:
    """Share of scripts whose samples all agree, among those with two or more."""
    return _repeats(samples, lambda ranges: (ranges < NOISE).astype(float), SHARE)


def repeat_range(samples: ArrayLike) -> Estimate:
    """Mean of max − min over scripts with two or more samples."""
    return _repeats(samples, lambda ranges: ranges, DISTANCE)
