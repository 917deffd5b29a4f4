"""Could a difference in QWK between two versions come from which version each script happened to get?"""

import numpy as np
from numpy.typing import ArrayLike

from .estimate import NOISE, Floats, mean_of_defined

SWAPS = 4000
BATCHES = 20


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
    return 2 * (products - chance) / np.where(spread > NOISE, spread, np.nan)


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
    for _ in range(BATCHES):
        swapped = rng.integers(0, 2, (SWAPS // BATCHES, scripts)).astype(float)
        as_large += (differences(swapped) >= observed - NOISE).sum(axis=0)
    p_values = (as_large + 1) / (SWAPS + 1)

    differs = np.abs(second - first).sum(axis=(0, 2)) > NOISE
    tested = np.append(differs, differs.any()) & np.isfinite(observed)
    return [float(p) if is_tested else None for p, is_tested in zip(p_values, tested, strict=True)]
