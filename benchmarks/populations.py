"""Populations of rated scripts for the statistics benchmarks: synthetic ones, and HANNA."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import bisect
from scipy.special import gammaincinv, ndtr

from bundong import stats

Scores = NDArray[np.float64]

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
NO_HANNA = "HANNA is not at ../shared/data/hanna"
HANNA_JUDGES = ("chatgpt-prompt1", "beluga-prompt1")

# name: (raters' noise, judge's noise, judge's offset), in levels of a 1-5 scale; true scores have sd 1
SYNTHETIC = {"good": (0.45, 0.45, 0.0), "middling": (0.7, 0.9, 0.3), "harsh": (0.6, 0.6, -1.2)}

RATERS = 3
SCRIPTS = 50_000  # enough for a figure on all of them to be the true one
NEAR_PERFECT = 0.15  # the noise of the judge that scores some scripts upside down, in levels

# True scores on a 1-5 scale, from a standard normal quality. In the skewed set most scripts are weak.
SHAPES: dict[str, Callable[[Scores], Scores]] = {
    "normal": lambda quality: 3 + quality,
    "skewed": lambda quality: 1 + 0.7 * gammaincinv(2, ndtr(quality)),
    "flat": lambda quality: 0.5 + 5 * ndtr(quality),
}


class Criterion(NamedTuple):
    ratings: NDArray[np.float64]  # scripts × raters
    judge: NDArray[np.float64]
    reference: NDArray[np.float64]

    def take(self, rows: NDArray[np.int64]) -> "Criterion":
        return Criterion(self.ratings[rows], self.judge[rows], self.reference[rows])


def synthetic(name: str, size: int = SCRIPTS, seed: int = 0) -> dict[str, Criterion]:
    """Four criteria whose true scores correlate at 0.5, each with three raters and a judge."""
    rater_noise, judge_noise, offset = SYNTHETIC[name]
    rng = np.random.default_rng(seed)
    quality = rng.normal(size=size)
    criteria = {}
    for criterion in "abcd":
        true = 3 + (quality + rng.normal(size=size)) / np.sqrt(2)
        ratings = np.clip(np.rint(true[:, None] + rng.normal(0, rater_noise, (size, 3))), 1, 5)
        judge = np.clip(np.rint(true + rng.normal(offset, judge_noise, size)), 1, 5)
        criteria[criterion] = Criterion(ratings, judge, ratings.mean(axis=1))
    return criteria


def on_scale(impressions: Scores) -> Scores:
    return np.rint(impressions).clip(1, 5)


def tuned(figure: Callable[[float], float | None], wanted: float, most: float) -> float:
    """The setting between 0 and `most` at which a figure is as wanted. Raises ValueError if none is."""
    return float(bisect(lambda setting: (figure(setting) or 0) - wanted, 0, most, xtol=5e-4))


class Panel(NamedTuple):
    """Raters who are equally severe and equally noisy, with their ratings of a whole population."""

    true: Scores
    ratings: Scores  # scripts × raters
    noise: float  # the standard deviation of a rater's error, in levels


@cache
def panel(shape: str, alpha: float) -> Panel:
    """A panel whose noise is tuned to give this true α."""
    rng = np.random.default_rng(0)
    true = SHAPES[shape](rng.normal(size=SCRIPTS))
    errors = rng.normal(size=(SCRIPTS, RATERS))

    def ratings(noise: float) -> Scores:
        return on_scale(true[:, None] + noise * errors)

    noise = tuned(lambda noise: stats.human_alpha(ratings(noise)).value, alpha, most=3)
    return Panel(true, ratings(noise), noise)


def has_data(name: str) -> bool:
    return (DATA / name / "expected.csv").is_file()


def load(name: str, judge: str, scale: tuple[int, int]) -> dict[str, Criterion]:
    """A public data set's criteria, on the same rows. Judge scores off the scale are unscored."""
    ratings = pd.read_csv(DATA / name / "golden/dev/ratings.csv", dtype={"script_id": str})
    run = pd.read_csv(DATA / name / f"runs/v1.0/{judge}.csv", dtype={"script_id": str})
    scores = run[run["score"].between(*scale)].groupby(["criterion", "script_id"])["score"].median()
    scripts = sorted(set(ratings["script_id"]))
    criteria = {}
    for criterion, rows in ratings.groupby("criterion"):
        table = rows.pivot(index="script_id", columns="rater", values="score").reindex(scripts)
        judged = scores.reindex([(criterion, script) for script in scripts])
        criteria[str(criterion)] = Criterion(
            *(x.to_numpy(float) for x in (table, judged, table.mean(axis=1)))
        )
    return criteria


def hanna(judge: str) -> dict[str, Criterion]:
    """HANNA (Chhun et al., MIT licence): 1,056 stories, six criteria, three crowd ratings each."""
    return load("hanna", judge, (1, 5))
