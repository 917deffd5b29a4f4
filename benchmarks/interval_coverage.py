"""Coverage, width and share withheld of the 95% intervals, by drawing small samples from populations.

The truth is the figure on the whole population. Coverage and width are over the intervals that were given.
Exits 1 if QWK at n = 20, or α at n = 10 or 20, misses its target.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

import populations
from bundong import stats
from populations import Criterion

SIZES = (10, 20, 30)
LEAST_ALPHA_COVERAGE = 0.95
MOST_WIDENING = 0.10


def unwidened(estimate: stats.Estimate) -> stats.Estimate:
    """The same estimate, with an upper limit that ignores what one more script could add."""
    if estimate.recipe is None:
        return estimate
    plain = replace(estimate, recipe=replace(estimate.recipe, rise=0.0))
    return replace(plain, high=stats.projected(plain, plain.n).high)


STATISTICS: dict[str, Callable[[Criterion], stats.Estimate]] = {
    "alpha": lambda c: stats.human_alpha(c.ratings),
    "alpha_unwidened": lambda c: unwidened(stats.human_alpha(c.ratings)),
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


def targets(summary: pd.DataFrame) -> dict[str, bool]:
    """Each target in words, and whether it is met."""
    rows = summary.loc["criterion"].to_dict("index")
    qwk = rows["qwk", 20]
    met = {
        f"QWK, n = 20: coverage {qwk['coverage']:.1%}, at least 93%": qwk["coverage"] >= 0.93,
        f"QWK, n = 20: worst {qwk['worst']:.1%}, at least 80%": qwk["worst"] >= 0.80,
        f"QWK, n = 20: withheld {qwk['withheld']:.1%}, at most 10%": qwk["withheld"] <= 0.10,
    }
    for n in (10, 20):
        coverage = rows["alpha", n]["coverage"]
        widening = rows["alpha", n]["width"] / rows["alpha_unwidened", n]["width"] - 1
        met |= {
            f"α, n = {n}: coverage {coverage:.1%}, at least 95%": coverage >= LEAST_ALPHA_COVERAGE,
            f"α, n = {n}: {widening:.1%} wider, at most 10%": widening <= MOST_WIDENING,
        }
    return met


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
        if not (statistic.startswith("alpha") and source in populations.HANNA_JUDGES[1:])  # the same raters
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
    met = targets(summary)
    for target, is_met in met.items():
        print(f"{target}: {'met' if is_met else 'MISSED'}")
    return 0 if all(met.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
