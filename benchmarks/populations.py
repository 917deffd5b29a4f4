"""Populations of rated scripts for the statistics benchmarks: three synthetic ones, and HANNA."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
NO_HANNA = "HANNA is not at ../shared/data/hanna"
HANNA_JUDGES = ("chatgpt-prompt1", "beluga-prompt1")

# name: (raters' noise, judge's noise, judge's offset), in levels of a 1-5 scale; true scores have sd 1
SYNTHETIC = {"good": (0.45, 0.45, 0.0), "middling": (0.7, 0.9, 0.3), "harsh": (0.6, 0.6, -1.2)}


class Criterion(NamedTuple):
    ratings: NDArray[np.float64]  # scripts × raters
    judge: NDArray[np.float64]
    reference: NDArray[np.float64]

    def take(self, rows: NDArray[np.int64]) -> "Criterion":
        return Criterion(self.ratings[rows], self.judge[rows], self.reference[rows])


def synthetic(name: str, size: int = 50_000, seed: int = 0) -> dict[str, Criterion]:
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
