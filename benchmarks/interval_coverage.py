"""Coverage, width and share withheld of the 95% intervals, by drawing small samples from populations.

The truth is the figure on the whole population. Coverage and width are over the intervals that were given.
Exits 1 if QWK at n = 20 misses its target.
"""

import argparse
import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import populations
from bundong import stats
from populations import Criterion

SIZES = (10, 20, 30)
STATISTICS: dict[str, Callable[[Criterion], stats.Estimate]] = {
    "alpha": lambda c: stats.human_alpha(c.ratings),
    "qwk": lambda c: stats.qwk(c.judge, c.reference),
    "spearman": lambda c: stats.spearman(c.judge, c.reference),
}


def figures(statistic: str, criteria: dict[str, Criterion]) -> dict[str, stats.Estimate]:
    each = {name: STATISTICS[statistic](criterion) for name, criterion in criteria.items()}
    return each | {"all": stats.average(each.values())}


def simulate(
    statistic: str, criteria: dict[str, Criterion], draws: int, seed: int
) -> Iterator[dict[str, object]]:
    truth = figures(statistic, criteria)
    size = len(next(iter(criteria.values())).judge)
    for n in SIZES:
        samples = [
            figures(statistic, {name: criterion.take(rows) for name, criterion in criteria.items()})
            for rows in np.random.default_rng([seed, n]).integers(size, size=(draws, n))
        ]
        for name, true in truth.items():
            limits = np.array([(s[name].low, s[name].high) for s in samples], dtype=float)
            low, high = limits[np.isfinite(limits[:, 0])].T
            yield {
                "statistic": statistic,
                "criterion": name,
                "n": n,
                "truth": true.value,
                "coverage": np.mean((low <= true.value) & (true.value <= high)),
                "width": np.mean(high - low),
                "withheld": 1 - len(low) / draws,
            }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--detail", action="store_true", help="print every population too")
    options = parser.parse_args()
    sources = {name: populations.synthetic(name) for name in populations.SYNTHETIC}
    if populations.has_data("hanna"):
        sources |= {judge: populations.hanna(judge) for judge in populations.HANNA_JUDGES}
    else:
        print(f"synthetic populations only: {populations.NO_HANNA}")
    table = pd.DataFrame(
        {"source": source} | row
        for source, criteria in sources.items()
        for statistic in STATISTICS
        if not (statistic == "alpha" and source in populations.HANNA_JUDGES[1:])  # the same raters
        for row in simulate(statistic, criteria, options.draws, options.seed)
    )
    # A synthetic population's criteria are alike, so the first stands for them.
    table = table[~table["criterion"].isin(["b", "c", "d"])]
    if options.detail:
        print(table.round(3).to_string(index=False))
    table = table.assign(row=np.where(table["criterion"] == "all", "average", "criterion"))
    summary = table.groupby(["row", "statistic", "n"]).agg(
        populations=("coverage", "size"),
        coverage=("coverage", "mean"),
        worst=("coverage", "min"),
        width=("width", "mean"),
        withheld=("withheld", "mean"),
        most_withheld=("withheld", "max"),
    )
    print(summary.round(3).to_string())
    qwk = summary.to_dict("index")["criterion", "qwk", 20]
    passed = qwk["coverage"] >= 0.93 and qwk["worst"] >= 0.80 and qwk["withheld"] <= 0.10
    print("target (QWK, n = 20: coverage 93%, worst 80%, withheld 10%):", "met" if passed else "MISSED")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
