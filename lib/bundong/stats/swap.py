"""Could a difference in QWK between two versions come from which version each script happened to get?"""

import numpy as np
from numpy.typing import ArrayLike

from .estimate import NOISE, Floats, mean_of_defined

SWAPS = 4000


def _moments(pairs: Floats) -> Floats:
    """For each script and criterion: 1, x, y, x² + y² and xy; zeros where it was not scored."""
    judge, reference = pairs[..., 0], pairs[..., 1]
    parts = np.stack([np.ones_like(judge), judge, reference, judge**2 + reference**2, judge * reference], -1)
    return np.where(np.isfinite(judge + reference)[..., None], parts, 0)


def _qwk(sums: Floats) -> Floats:
    count, judge, reference, squares, products = np.moveaxis(sums, -1, 0)
    chance = judge * reference / np.maximum(count, 1)
    spread = squares - 2 * chance
    return 2 * (products - chance) / np.where(spread > NOISE, spread, np.nan)


def swap_test(a: ArrayLike, b: ArrayLike, seed: int = 0) -> list[float | None]:
    """Two-sided p-values for each criterion and, last, for their mean. None where the versions do not differ.

    `a` and `b` are scripts × criteria × (judge, reference). A script swaps versions on all criteria at once.
    """
    first, second = _moments(np.asarray(a, float)), _moments(np.asarray(b, float))
    scripts, criteria = first.shape[:2]
    moved, rng = (second - first).reshape(scripts, -1), np.random.default_rng(seed)

    def differences(swapped: Floats) -> Floats:
        shift = (swapped @ moved).reshape(-1, criteria, 5)
        each = _qwk(second.sum(axis=0) - shift) - _qwk(first.sum(axis=0) + shift)
        return np.abs(np.column_stack([each, mean_of_defined(each.T)]))

    observed = differences(np.zeros((1, scripts)))[0]
    batches = (rng.integers(0, 2, (SWAPS // 20, scripts)).astype(float) for _ in range(20))
    as_large = sum((differences(batch) >= observed - NOISE).sum(axis=0) for batch in batches)
    differs = np.abs(second - first).sum(axis=(0, 2)) > NOISE
    tested = np.append(differs, differs.any()) & np.isfinite(observed)
    return [
        float(p) if made else None
        for p, made in zip((np.asarray(as_large) + 1) / (SWAPS + 1), tested, strict=True)
    ]
