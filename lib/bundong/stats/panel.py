"""What one more rater would do to an estimate."""

import math

from .estimate import Estimate

LEAST_RELIABILITY = 0.05
NEARLY_ONE = 0.999


def _stretched(estimate: Estimate, value: float, factor: float) -> Estimate:
    """The interval moved to `value`, with its arms `factor` times as long."""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return Estimate(estimate.value, None, None, estimate.n, estimate.note)
    below = (estimate.value - estimate.low) * factor
    above = (estimate.high - estimate.value) * factor
    return Estimate(value, value - below, min(1, value + above), estimate.n)


def alpha_with_another_rater(alpha: Estimate, raters: float) -> Estimate:
    """The raters' α as it would be with one more rating of each script.

    With k raters, its variance goes as an intraclass correlation's: (1 + (k − 1)ρ)² / (k(k − 1)).

    Args:
        alpha: Today's `human_alpha`, which stands for ρ.
        raters: Today's mean number of ratings a script, k.

    Returns:
        The same value, with the narrower interval of k + 1 raters.
    """
    rho = max(alpha.value or 0, 0)
    k = max(raters, 2)
    factor = (1 + k * rho) / (1 + (k - 1) * rho) * math.sqrt((k - 1) / (k + 1))
    return _stretched(alpha, value=alpha.value or 0, factor=factor)


def coefficient_with_another_rater(coefficient: Estimate, alpha: Estimate, raters: float) -> Estimate:
    """A judge's agreement with the raters' mean, as it would be with one more rating of each script.

    A mean of k raters has the reliability kρ / (1 + (k − 1)ρ) (Spearman-Brown), and a correlation with
    that mean grows as the root of its reliability.

    Args:
        coefficient: Today's agreement, such as a `qwk`.
        alpha: Today's `human_alpha`, which stands for ρ.
        raters: Today's mean number of ratings a script, k.

    Returns:
        The coefficient a little further from 0, with the interval moved along.
    """
    rho = max(alpha.value or 0, LEAST_RELIABILITY)
    k = raters
    gain = math.sqrt((k + 1) / (1 + k * rho) * (1 + (k - 1) * rho) / k)
    today = coefficient.value or 0
    raised = min(abs(today) * gain, NEARLY_ONE)
    return _stretched(coefficient, value=math.copysign(max(abs(today), raised), today), factor=1)
