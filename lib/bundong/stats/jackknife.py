"""Each statistic with all its leave-one-out values, in near-linear time.

A kernel takes complete rows (at least one) and returns n + 1 numbers: the statistic, then the statistic
without each row in turn. NaN means undefined.
"""

import numpy as np
from numpy.typing import NDArray

from .estimate import NOISE, Floats

Codes = NDArray[np.intp]

BLOCK = 500_000  # cells of a rows × levels table held at once


def levels(scores: Floats) -> tuple[Codes, Codes]:
    """Each score's place among the distinct scores, and their counts. Float noise breaks no tie."""
    _, codes, counts = np.unique(scores.round(9), return_inverse=True, return_counts=True)
    return codes, counts


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > NOISE, bottom, np.nan)


def _sums(terms: Floats) -> Floats:
    return np.asarray(terms.sum() - np.append(0.0, terms))


def mean(x: Floats) -> Floats:
    return _ratio(_sums(x), _sums(np.ones(len(x))))


def _covariance(x: Floats, y: Floats) -> Floats:
    x, y = x - x.mean(), y - y.mean()
    return mean(x * y) - mean(x) * mean(y)


def qwk(x: Floats, y: Floats) -> Floats:
    if len(x) < 2:
        return np.full(2, np.nan)
    covariance = _covariance(x, y)
    covariance[np.abs(covariance) < NOISE**1.5] = 0  # a constant judge scores exactly 0
    return _ratio(2 * covariance, _covariance(x, x) + _covariance(y, y) + mean(x - y) ** 2)


def _deviation(x: Floats) -> Floats:
    variance = _covariance(x, x)
    return np.sqrt(np.where(variance > NOISE, variance, np.nan))


def pearson(x: Floats, y: Floats) -> Floats:
    return _covariance(x, y) / (_deviation(x) * _deviation(y))


def smd(x: Floats, y: Floats) -> Floats:
    n = _sums(np.ones(len(x)))
    return mean(x - y) / (_deviation(y) * np.sqrt(_ratio(n, n - 1)))


def _above_minus_below(codes: Codes, weights: Floats) -> Floats:
    """Σᵢ wᵢ·sign(xᵢ − xₖ) for each k."""
    at = np.bincount(codes, weights)
    return np.asarray((at.sum() - 2 * at.cumsum() + at)[codes])


def _concordance(x: Codes, y: Codes) -> Floats:
    """Σᵢ sign(xᵢ − xₖ)·sign(yᵢ − yₖ) for each k. A pair is counted at the top bit where its x differ."""
    width, total = int(y.max()) + 1, np.zeros(len(x))
    for bit in range(int(x.max()).bit_length()):
        block = x >> bit
        keys, other = np.sort(block * width + y), (block ^ 1) * width
        start, lower, upper, end = keys.searchsorted([other, other + y, other + y + 1, other + width])
        total += np.where(block & 1, 1, -1) * ((lower - start) - (end - upper))
    return total


def spearman(x: Floats, y: Floats) -> Floats:
    """Dropping row k moves each centred rank by −½·sign(xᵢ − xₖ), so the sums follow without re-ranking."""
    n, ones = len(x), np.ones(len(x))
    (cx, tx), (cy, ty) = levels(x), levels(y)
    a, b = -_above_minus_below(cx, ones) / 2, -_above_minus_below(cy, ones) / 2
    lost = a * b + (_above_minus_below(cx, b) + _above_minus_below(cy, a)) / 2 - _concordance(cx, cy) / 4
    aa = a @ a - np.append(0, n * (n - 1) - tx[cx] * (tx[cx] - 1)) / 4
    bb = b @ b - np.append(0, n * (n - 1) - ty[cy] * (ty[cy] - 1)) / 4
    return _ratio(a @ b - np.append(0, lost), np.sqrt(aa * bb))


def alpha(ratings: Floats) -> Floats:
    """Ordinal α is interval α on mid-ranks. Rows need two ratings; each distinct row is evaluated once."""
    rated = np.isfinite(ratings)
    codes, totals = levels(ratings[rated])
    size = len(totals)
    table: Codes = np.full(ratings.shape, size)  # a spare level holds the gaps
    table[rated] = codes
    table = np.ascontiguousarray(np.sort(table, axis=1)[:, : rated.sum(axis=1).max()])
    as_bytes = table.view(f"V{table.itemsize * table.shape[1]}").ravel()
    _, first, inverse, copies = np.unique(
        as_bytes, return_index=True, return_inverse=True, return_counts=True
    )
    distinct = np.vstack([np.full(table.shape[1], size), table[first]])  # row 0 drops nothing
    m = np.maximum((distinct < size).sum(axis=1), 2)
    weights, height = np.append(0, copies) / (m - 1), 1 + BLOCK // size
    blocks = [slice(start, start + height) for start in range(0, len(m), height)]
    within = np.zeros((size, size))  # ranks·within·ranks is half the observed disagreement
    for rows in blocks:
        counts = _counts(distinct[rows], size)
        weighted = counts * weights[rows, None]
        within += np.diag(m[rows] @ weighted) - counts.T @ weighted
    values = np.empty(len(m))
    for rows in blocks:
        counts = _counts(distinct[rows], size)
        left = totals - counts
        total = left.sum(axis=1)
        ranks = left.cumsum(axis=1) - (left + total[:, None]) / 2
        own = m[rows] * (counts * ranks**2).sum(axis=1) - (counts * ranks).sum(axis=1) ** 2
        observed = ((ranks @ within) * ranks).sum(axis=1) - own / (m[rows] - 1)
        values[rows] = 1 - _ratio((total - 1) * observed, total * (left * ranks**2).sum(axis=1))
    return values[np.append(0, inverse + 1)]


def _counts(table: Codes, size: int) -> Floats:
    """How often each row holds each of `size` levels."""
    counts = np.zeros((len(table), size + 1))
    np.add.at(counts, (np.arange(len(table))[:, None], table), 1)
    return counts[:, :size]


def prmse(judge: Floats, ratings: Floats) -> tuple[Floats, float]:
    """PRMSE, and the true-score variance of the whole sample."""
    c, h = np.isfinite(ratings).sum(axis=1).astype(float), np.nanmean(ratings, axis=1)
    n, total, centred = _sums(np.ones(len(c))), _sums(c), h - h.mean()
    error = _ratio(_sums(np.nansum((ratings - h[:, None]) ** 2, axis=1)), total - n)
    between = _sums(c * centred**2) - _ratio(_sums(c * centred) ** 2, total)
    true = _ratio(between - (n - 1) * error, total - _ratio(_sums(c**2), total))
    mse = _ratio(_sums(c * (h - judge) ** 2) - n * error, total)
    return 1 - _ratio(mse, true), float(true[0])
