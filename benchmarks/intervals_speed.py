"""Time the intervals for α, QWK and Spearman on HANNA against a plain leave-one-out loop.

Exits 1 unless each is at least 10 times faster and gives the same leave-one-out values.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import krippendorff
import numpy as np
import scipy.stats

import populations
from bundong import stats

TARGET = 10


def plain_alpha(ratings: Any) -> float:
    return float(krippendorff.alpha(ratings.T, value_domain=[1, 2, 3, 4, 5], level_of_measurement="ordinal"))


def plain_qwk(x: Any, y: Any) -> float:
    covariance = np.mean((x - x.mean()) * (y - y.mean()))
    return float(2 * covariance / (x.var() + y.var() + (x.mean() - y.mean()) ** 2))


def plain_spearman(x: Any, y: Any) -> float:
    return float(scipy.stats.spearmanr(x, y).statistic)


def plain_loop(statistic: Callable[..., float], *arrays: Any) -> list[float]:
    return [statistic(*(np.delete(a, i, axis=0) for a in arrays)) for i in range(len(arrays[0]))]


def best_of_three(call: Callable[[], Any]) -> tuple[float, Any]:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def main() -> int:
    if not populations.has_data("hanna"):
        print(f"skipped: {populations.NO_HANNA}")
        return 0
    criteria = [
        c.take(np.flatnonzero(np.isfinite(c.judge))) for c in populations.hanna("beluga-prompt1").values()
    ]
    large = populations.synthetic("middling")["a"]
    cases: list[tuple[Callable[..., stats.Estimate], Callable[..., float], slice]] = [
        (stats.human_alpha, plain_alpha, slice(0, 1)),
        (stats.qwk, plain_qwk, slice(1, 3)),
        (stats.spearman, plain_spearman, slice(1, 3)),
    ]
    passed = True
    print(f"{'':12}{'loop ms':>9}{'bundong ms':>12}{'times':>7}{'largest gap':>13}{'50,000 scripts ms':>19}")
    for fast, plain, arguments in cases:
        slow_time = fast_time = error = 0.0
        for criterion in criteria:
            slow, expected = best_of_three(partial(plain_loop, plain, *criterion[arguments]))
            quick, estimate = best_of_three(partial(fast, *criterion[arguments]))
            slow_time, fast_time = slow_time + slow, fast_time + quick
            error = np.maximum(error, np.abs(estimate.leave_one_out - expected).max())
        large_time, _ = best_of_three(partial(fast, *large[arguments]))
        print(
            f"{fast.__name__:12}{slow_time * 1e3:9.0f}{fast_time * 1e3:12.1f}"
            f"{slow_time / fast_time:7.0f}{error:13.0e}{large_time * 1e3:19.0f}"
        )
        passed &= bool(slow_time >= TARGET * fast_time and error < 1e-9)
    print(f"target ({TARGET} times faster, same values):", "met" if passed else "MISSED")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
