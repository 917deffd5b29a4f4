"""Studies made from plain lists of scores."""

import numpy as np
import pandas as pd

from bundong.analysis import Study
from bundong.data.golden import Golden
from bundong.data.rubric import Rubric
from bundong.data.runs import Run, run_rows
from bundong.data.settings import Bars


def truth(size, seed=0):
    return np.random.default_rng([seed, 1]).integers(1, 6, size).astype(float)


def noisy(scores, spread, seed):
    return np.clip(np.round(scores + np.random.default_rng([seed, 2]).normal(0, spread, len(scores))), 1, 5)


def made_study(raters, judge=None, consensus=None, levels=None, override="", bars=None, **columns):
    """`raters` and `judge` hold a list of scores for each rater or sample, or such lists by criterion."""
    raters = raters if isinstance(raters, dict) else {"a": raters}
    ids = [f"{n:03}" for n in range(len(next(iter(raters.values()))[0]))]
    ratings = [
        (script, criterion, rater, float(score), "", "", "v1")
        for criterion, panel in raters.items()
        for rater, scores in [
            *((f"r{n}", one) for n, one in enumerate(panel)),
            ("consensus", consensus or []),
        ]
        for script, score in zip(ids, scores, strict=False)
    ]
    names = ["script_id", "criterion", "rater", "score", "rationale", "quote", "round"]
    golden = Golden(pd.DataFrame({"script_id": ids, **columns}), pd.DataFrame(ratings, columns=names))
    rubric = Rubric(version="v1", criteria=[{"id": one, "scale": [1, 5], "levels": levels} for one in raters])
    rows = [
        {"script_id": script, "criterion": criterion, "sample": str(sample), "score": score}
        for criterion, samples in (judge if isinstance(judge, dict) else {"a": judge}).items()
        for sample, scores in enumerate([] if samples is None else np.atleast_2d(samples))
        for script, score in zip(ids, scores, strict=True)
    ]
    run = Run("made", run_rows(rows)) if rows else None
    return Study(rubric, golden, run, bars=bars or Bars(), override=override)
