"""How often a criterion is `met` or `blocked`, where the truth is known.

Each population's noise is tuned to its stated true α and QWK, and never to a rate. Samples of it then go
through `analysis.standing`, as a report's do. Exits 1 if a target is missed at 30 scripts.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from bundong import analysis, stats
from decision_errors import study_of
from populations import NEAR_PERFECT, SCRIPTS, SHAPES, Panel, Scores, on_scale, panel, tuned

SIZES = (20, 30)
ALPHAS = (0.70, 0.80)
GOOD, WEAK = 0.85, 0.69  # true QWK; the bar is 0.70
SOUND, UNSOUND = 0.70, 0.40  # true α; the bar is 0.667
PANEL_DRAWS = 4  # times as many as for a judge, since there are only three populations of each α


class Habit(NamedTuple):
    """What is wrong with a judge besides its noise."""

    shift: float = 0.0  # in levels
    spread: float = 1.0  # how much of a script's distance from the mean it sees
    blunders: float = 0.0  # the share of scripts that get a random score


# A good judge's habits are mild, or no noise would be small enough to leave it its QWK.
HABITS = {
    GOOD: {
        "fair": Habit(),
        "lenient": Habit(shift=0.25),
        "compressed": Habit(spread=0.8),
        "blundering": Habit(blunders=0.03),
    },
    WEAK: {
        "fair": Habit(),
        "lenient": Habit(shift=0.6),
        "compressed": Habit(spread=0.6),
        "blundering": Habit(blunders=0.10),
    },
}


class Population(NamedTuple):
    group: str
    shape: str
    alpha: float
    habit: str
    setting: float  # what was tuned: the judge's noise, its share of upside-down scores, or the raters' noise
    judge: Scores | None


def true_qwk(judge: Scores, raters: Panel) -> float | None:
    return stats.qwk(judge, raters.ratings.mean(axis=1)).value


def ordinary_judge(raters: Panel, habit: Habit, qwk: float) -> tuple[float, Scores]:
    """The noise that gives this true QWK, and the scores."""
    rng = np.random.default_rng(1)
    errors = rng.normal(size=SCRIPTS)
    is_blunder = rng.random(SCRIPTS) < habit.blunders
    random_scores = rng.integers(1, 6, SCRIPTS)
    centre = raters.true.mean()
    impressions = centre + habit.spread * (raters.true - centre) + habit.shift

    def scores(noise: float) -> Scores:
        return np.where(is_blunder, random_scores, on_scale(impressions + noise * errors))

    noise = tuned(lambda noise: true_qwk(scores(noise), raters), qwk, most=3)
    return noise, scores(noise)


def upside_down_judge(raters: Panel) -> tuple[float, Scores]:
    """The share of reversed scores that makes a near-perfect judge a weak one, and the scores."""
    rng = np.random.default_rng(1)
    upright = on_scale(rng.normal(raters.true, NEAR_PERFECT))
    lots = rng.random(SCRIPTS)

    def scores(share: float) -> Scores:
        return np.where(lots < share, 6 - upright, upright)

    share = tuned(lambda share: true_qwk(scores(share), raters), WEAK, most=0.5)
    return share, scores(share)


def populations() -> Iterator[Population]:
    for qwk, shape, alpha in product(HABITS, SHAPES, ALPHAS):
        for name, habit in HABITS[qwk].items():
            noise, judge = ordinary_judge(panel(shape, alpha), habit, qwk)
            yield Population("good judge" if qwk == GOOD else "weak judge", shape, alpha, name, noise, judge)
    for shape, alpha in product(SHAPES, ALPHAS):
        share, judge = upside_down_judge(panel(shape, alpha))
        yield Population("upside-down judge", shape, alpha, "upside down", share, judge)
    for alpha, shape in product((SOUND, UNSOUND), SHAPES):
        group = "sound panel" if alpha == SOUND else "unsound panel"
        yield Population(group, shape, alpha, "no judge", panel(shape, alpha).noise, None)


def standings(population: Population, draws: int, rng: np.random.Generator) -> Iterator[dict[str, object]]:
    """A row for each sample."""
    ratings = panel(population.shape, population.alpha).ratings
    judge = population.judge
    if judge is None:
        judge = np.full(SCRIPTS, np.nan)
        draws *= PANEL_DRAWS
    labels = population._asdict()
    del labels["judge"]
    for n, _ in product(SIZES, range(draws)):
        scripts = rng.integers(SCRIPTS, size=(1, n))  # one criterion
        study = study_of(ratings[scripts], judge[scripts])
        yield labels | {"n": n, "verdict": analysis.standing(study, study.measures[0]).verdict}


def rates_of(samples: pd.DataFrame) -> pd.DataFrame:
    """The share of each verdict, for each population and size."""
    keys = ["group", "n", "shape", "alpha", "habit", "setting"]
    verdicts = ["met", "undecided", "not_met", "blocked"]
    shares = samples.groupby(keys).verdict.value_counts(normalize=True).unstack(fill_value=0.0)
    return shares.reindex(columns=verdicts, fill_value=0.0)


def summary_of(rates: pd.DataFrame) -> pd.DataFrame:
    groups = rates.groupby(["group", "n"])
    extremes = groups.agg(
        least_met=("met", "min"),
        most_met=("met", "max"),
        least_blocked=("blocked", "min"),
        most_blocked=("blocked", "max"),
    )
    return groups.mean().join(extremes)


def targets(summary: pd.DataFrame) -> list[tuple[str, float, stats.Bar]]:
    """Each target in words, its measured rate and its bar."""
    rows = summary.xs(30, level="n").to_dict("index")
    return [
        ("good judges met, at least 35% on average", rows["good judge"]["met"], stats.Bar(low=0.35)),
        ("weak judges met, at most 2.5% on average", rows["weak judge"]["met"], stats.Bar(high=0.025)),
        ("weak judges met, at most 5% at worst", rows["weak judge"]["most_met"], stats.Bar(high=0.05)),
        ("sound panels blocked, at most 8%", rows["sound panel"]["most_blocked"], stats.Bar(high=0.08)),
        ("unsound panels blocked, at least 75%", rows["unsound panel"]["least_blocked"], stats.Bar(low=0.75)),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=300, help="samples of each size for each judge")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--detail", action="store_true", help="print every population too")
    options = parser.parse_args()
    samples = pd.DataFrame(
        row
        for place, population in enumerate(populations())
        for row in standings(population, options.draws, np.random.default_rng([options.seed, place]))
    )
    rates = rates_of(samples)
    if options.detail:
        print(rates.reset_index().round(3).to_string(index=False), end="\n\n")
    summary = summary_of(rates)
    print(summary.to_string(float_format="{:.1%}".format), end="\n\n")
    print("At 30 scripts. A panel's rate is that of its worst shape.")
    for target, rate, bar in targets(summary):
        print(f"{target}: {rate:.1%}, {'met' if bar.holds(rate) else 'MISSED'}")
    return 0 if all(bar.holds(rate) for _, rate, bar in targets(summary)) else 1


if __name__ == "__main__":
    sys.exit(main())
