"""Moving a judge's scores onto the raters' mean and spread."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import jackknife
from .estimate import MIN_SCRIPTS, NOISE, Floats


class Line(NamedTuple):
    """A map from a judge's scores to the raters' scale."""

    slope: float
    intercept: float

    def applied(self, scores: ArrayLike, scale: tuple[int, int]) -> Floats:
        """The mapped scores, cut off at the scale's ends."""
        return np.clip(self.slope * np.asarray(scores, float) + self.intercept, *scale)


def _lines(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Slopes and intercepts: of the fit to all rows, then of the fit without each row."""
    spread_x, spread_y = (np.sqrt(jackknife.covariance(side, side).clip(0)) for side in (x, y))
    varies = spread_x**2 > NOISE
    slopes = np.where(varies, spread_y / np.where(varies, spread_x, 1), 1)
    return slopes, jackknife.mean(y) - slopes * jackknife.mean(x)


def rescale(judge: ArrayLike, reference: ArrayLike, scale: tuple[int, int]) -> tuple[Line | None, Floats]:
    """Fit ȳ + (s_y / s_x)(x − x̄), which removes leniency and compression. A constant judge is only shifted.

    Args:
        judge: The judge's score for each script.
        reference: The raters' score for the same scripts, NaN where a script is to stay out of the fit.
        scale: The lowest and the highest level.

    Returns:
        The line for new scripts, and these scripts' own scores, each mapped by the fit to the others.
        With fewer than three pairs there is no line, and every score is NaN.

    Example:
        >>> line, _ = rescale([3, 4, 5], [1, 3, 5], (1, 5))
        >>> line.applied([3.5, 2], (1, 5)).round(2).tolist()
        [2.0, 1.0]
    """
    x, y = np.asarray(judge, float), np.asarray(reference, float)
    fitted = np.isfinite(x + y)
    if fitted.sum() < MIN_SCRIPTS:
        return None, np.full(len(x), np.nan)
    slopes, intercepts = _lines(x[fitted], y[fitted])
    line = Line(float(slopes[0]), float(intercepts[0]))
    scores = line.applied(x, scale)
    scores[fitted] = np.clip(slopes[1:] * x[fitted] + intercepts[1:], *scale)
    return line, scores
