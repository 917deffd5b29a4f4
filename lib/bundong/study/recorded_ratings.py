"""Ratings in the form in which a try keeps them, and whether two criteria's are of one thing."""

from collections.abc import Mapping
from statistics import fmean

import pandas as pd

from bundong import stats
from bundong.study.measures import Measure, Study
from bundong.study.revisions import trails_of
from bundong.study.rounds import CONSENSUS

Ratings = dict[str, dict[str, str]]  # by script and rater: the round and the score
SAME_THING = 0.8  # the correlation by which a renamed criterion is known, if raters made no errors
LEAST_RELIABILITY = 0.75  # that is allowed for, or a vague criterion would pass for any other
LEAST_SHARED = 5  # fewer scripts do not tell that two judges, or two criteria, are one


def ratings_in_use(study: Study, measure: Measure) -> Ratings:
    rows = study.golden.ratings.dropna(subset="score")
    rows = rows[rows.criterion == measure.criterion.id]
    ratings: Ratings = {}
    columns = (rows[name].tolist() for name in ("script_id", "rater", "round", "score"))
    for script, rater, rated_in, score in zip(*columns, strict=True):
        ratings.setdefault(script, {})[rater.casefold()] = f"{rated_in} {score:g}"
    return ratings


def first_means(study: Study, measure: Measure) -> dict[str, float]:
    """By script, the mean of the raters' own scores before any was corrected."""
    rows = study.golden.ratings.query("criterion == @measure.criterion.id and rater != @CONSENSUS")
    first = [trails_of(rating)["score"][0] for rating in rows.itertuples()]
    scores = pd.to_numeric(pd.Series(first, rows.script_id), errors="coerce")  # "cannot judge" is none
    return scores.groupby(level=0).mean().dropna().round(6).to_dict()


def first_time(in_use: dict[str, str], before: dict[str, str] | None) -> dict[str, str]:
    """An agreed score belongs to the record only if it was there at the first try."""
    if before is None:
        return in_use
    return {rater: rating for rater, rating in in_use.items() if rater not in (*before, CONSENSUS)}


def rounds_of(ratings: Ratings) -> set[str]:
    return {rating.rpartition(" ")[0] for own in ratings.values() for rating in own.values()}


def _scores_in(by_rater: Mapping[str, str]) -> dict[str, float]:
    return {rater: float(rating.split()[-1]) for rater, rating in by_rater.items()}


def means_of(ratings: Ratings) -> dict[str, float]:
    return {script: fmean(_scores_in(own).values()) for script, own in ratings.items()}


def are_of_one_thing(own: Ratings, theirs: Ratings) -> bool | None:
    """None where too few scripts have both."""
    both = pd.DataFrame({"own": means_of(own), "theirs": means_of(theirs)})
    alike = stats.pearson(both.own, both.theirs)
    if alike.n < LEAST_SHARED:
        return None
    return bool(abs(alike.value or 0) >= SAME_THING * _reliability_of(own))


def _reliability_of(ratings: Ratings) -> float:
    """How well these would correlate with the same panel's ratings of the same thing, made afresh."""
    table = pd.DataFrame(map(_scores_in, ratings.values())).drop(columns=CONSENSUS, errors="ignore")
    alpha = stats.human_alpha(table.to_numpy(float))
    return max(LEAST_RELIABILITY, stats.reliability_of_mean(alpha, table.count(axis=1).mean()).value or 0)
