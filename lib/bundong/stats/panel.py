"""What one more rater would do to an estimate."""

import math

from .estimate import Estimate

LEAST_RELIABILITY, NEARLY_ONE = 0.05, 0.999


def _stretched(estimate: Estimate, value: float, factor: float) -> Estimate:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return Estimate(estimate.value, None, None, estimate.n, estimate.note)
    below, above = (estimate.value - estimate.low) * factor, (estimate.high - estimate.value) * factor
    return Estimate(value, value - below, min(1, value + above), estimate.n)


def alpha_with_another_rater(alpha: Estimate, raters: float) -> Estimate:
    """α stays; its variance goes as an intraclass correlation's, (1 + (k − 1)ρ)² / (k(k − 1))."""
    rho, k = max(alpha.value or 0, 0), max(raters, 2)
    factor = (1 + k * rho) / (1 + (k - 1) * rho) * math.sqrt((k - 1) / (k + 1))
    return _stretched(alpha, alpha.value or 0, factor)


def coefficient_with_another_rater(coefficient: Estimate, alpha: Estimate, raters: float) -> Estimate:
    """A mean of more raters is more reliable (Spearman-Brown), so agreement with it rises a little."""
    rho, k, now = max(alpha.value or 0, LEAST_RELIABILITY), raters, coefficient.value or 0
    gain = math.sqrt((k + 1) / (1 + k * rho) * (1 + (k - 1) * rho) / k)
    then = math.copysign(max(abs(now), min(abs(now) * gain, NEARLY_ONE)), now)
    return _stretched(coefficient, then, 1)
