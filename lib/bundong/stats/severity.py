"""How harsh or lenient raters are, and how well they would agree without that."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from . import jackknife
from .agreement import human_alpha
from .estimate import NOISE, Estimate, Floats, from_jackknife


def rater_effects(ratings: ArrayLike) -> Floats:
    """Each rater's effect in the model score = script + rater, fitted by least squares.

    With scripts as fixed effects, each rating is taken from its script's mean. The normal equations are then
    L·b = Σ deviations, where L = diag(ratings by each rater) − Σᵢ rᵢrᵢᵀ / mᵢ, rᵢ marks who rated script i and
    mᵢ counts them. So a rater who happened to get the weak scripts is not taken for a harsh one.

    Args:
        ratings: Scripts × raters, with NaN where a rater gave no score.

    Returns:
        An effect for each rater; they sum to zero. Below zero is harsh.

    Example:
        >>> rater_effects([[3, 3, 2], [5, 5, 4], [2, None, 1]]).round(2).tolist()
        [0.33, 0.33, -0.67]
    """
    table = np.asarray(ratings, dtype=float)
    table = table[np.isfinite(table).any(axis=1)]
    rated = np.isfinite(table).astype(float)
    deviations = np.nansum(table - np.nanmean(table, axis=1, keepdims=True), axis=0)
    laplacian = np.diag(rated.sum(axis=0)) - (rated / rated.sum(axis=1, keepdims=True)).T @ rated
    return np.asarray(np.linalg.lstsq(laplacian, deviations, rcond=NOISE)[0])


def alpha_without_severity(ratings: ArrayLike) -> Estimate:
    """α as it would be if no rater were harsher than another.

    Ordinal α is interval α on mid-ranks, so the raters' effects are taken out of those. Fitting the effects
    uses up some of the disagreement by chance alone; that share is put back, and the result is at least α.

    Args:
        ratings: Scripts × raters, with NaN where a rater gave no score.

    Returns:
        A coefficient on the scripts rated at least twice. Its interval holds the effects fixed.
    """
    alpha = human_alpha(ratings)
    if alpha.value is None or alpha.used is None or alpha.recipe is None:
        return alpha
    table = np.asarray(ratings, dtype=float)[alpha.used]
    rated = np.isfinite(table)
    codes, counts = jackknife.levels(table[rated])
    table[rated] = (counts.cumsum() - counts / 2)[codes]
    freedom = int(rated.sum()) - len(table)
    fitted = int(rated.any(axis=0).sum()) - 1
    if freedom <= fitted:
        return alpha
    values = 1 - (1 - _interval_alpha(table - rater_effects(table))) * freedom / (freedom - fitted)
    if not values[0] > alpha.value:
        return alpha
    basis = replace(alpha.recipe, se=0.0)
    return from_jackknife(values[0], values[1:], alpha.used, basis, alpha.note if alpha.low is None else "")


def _interval_alpha(table: Floats) -> Floats:
    """1 − (N − 1)·Σ mᵢ·SSᵢ / (mᵢ − 1) / (N·SS), for the whole table and then without each script."""

    def sums(terms: Floats) -> Floats:
        return np.asarray(terms.sum() - np.append(0.0, terms))

    centred = table - np.nanmean(table)
    counts = np.isfinite(table).sum(axis=1).astype(float)
    within = np.nanvar(table, axis=1) * counts
    total = sums(counts)
    spread = sums(np.nansum(centred**2, axis=1)) - sums(np.nansum(centred, axis=1)) ** 2 / total
    return 1 - (total - 1) * sums(counts * within / (counts - 1)) / (
        total * np.where(spread > NOISE, spread, np.nan)
    )


def reliability_of_mean(alpha: Estimate, raters: float) -> Estimate:
    """How well the mean of a panel would agree with another such panel's: k·α / (1 + (k − 1)·α).

    This is the Spearman-Brown formula, applied to α and to its limits.

    Args:
        alpha: The agreement of single raters.
        raters: How many rate each script, on average.

    Returns:
        A coefficient from 0 to 1.

    Example:
        >>> reliability_of_mean(Estimate(0.5, 0.2, 0.7, 20), 3).value
        0.75
    """

    def stepped_up(single: float | None) -> float | None:
        return None if single is None else raters * max(single, 0) / (1 + (raters - 1) * max(single, 0))

    return Estimate(
        stepped_up(alpha.value), stepped_up(alpha.low), stepped_up(alpha.high), alpha.n, alpha.note
    )
