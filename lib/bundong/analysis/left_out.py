"""What the scripts that do not count take off a lower limit, so that leaving out a miss gains nothing."""

from collections.abc import Sequence

import pandas as pd

from bundong import stats
from bundong.study.measures import Measure, Study
from bundong.study.tries import Try, answered, first_ratings, means_of


def is_unscored(measure: Measure) -> pd.Series:
    """By script: rated, no anchor, and still without the judge's score."""
    is_anchor = measure.judge.index.isin(measure.anchor_scripts)
    return measure.reference.notna() & measure.judge.isna() & ~is_anchor


def count_left_out(study: Study, measure: Measure, counted: list[str], tries: Sequence[Try]) -> int:
    """The scripts that lack a score or their ratings, in the sets that count and the draws before them.

    Args:
        study: On the whole of dev.
        measure: One of its criteria.
        counted: The scripts that count for it.
        tries: Of its wording.
    """
    sets = pd.Series(study.golden.sets)
    counting, compared = set(sets[counted]), set(sets[measure.error.notna()])
    names = list(study.draws)
    while names and names[-1] not in counting:
        names.pop()
    draws = {name: study.draws[name] for name in names if name in counting or name not in compared}
    is_quoted = sets.index.isin(measure.anchor_scripts) & sets.isin(draws) & measure.reference.notna()
    unscored = (is_unscored(measure) & sets.isin([*counting, *draws])) | is_quoted
    # One of two readings is half of a script, and may be the one with which the judge disagreed.
    dealt = sets.map({name: len(draw["readers"][0]) for name, draw in draws.items()}).astype(float)
    lost = (1 - measure.ratings.count(axis=1) / dealt).clip(lower=0)
    lost = lost[measure.asked & sets.index.isin(answered(study, measure)) & ~unscored]
    never_in_dev = sum(draw.get(way, 0) for draw in draws.values() for way in ("withdrawn", "unjudged"))
    return int(unscored.sum() + lost.sum() + never_in_dev) + len(_never_rated(measure, counted, tries))


def _never_rated(measure: Measure, counted: list[str], tries: Sequence[Try]) -> set[str]:
    """Where ratings came after the scores, the scripts that got none: the rest may have been picked."""
    partly_rated = [one.unrated for one in tries if not set(one.unrated).isdisjoint(counted)]
    return set().union(*partly_rated).difference(measure.reference.dropna().index)


def as_first_seen(measure: Measure, tries: Sequence[Try]) -> pd.DataFrame:
    """By script: the first of these tries that scored it (`at`), its `judge`'s score, and the `reference`."""
    rows = [(script, at, score) for at, one in enumerate(tries) for script, score in one.scores.items()]
    seen = pd.DataFrame(rows, columns=["script", "at", "judge"]).drop_duplicates("script").set_index("script")
    references = means_of(first_ratings(tries)) | measure.reference.dropna().to_dict()
    return seen.assign(reference=seen.index.map(references))


def setback(measure: Measure, counted: list[str], seen: pd.DataFrame) -> float:
    """How far the lower limit would fall with the scripts that were compared, and do not count.

    Args:
        measure: On the whole of dev.
        counted: The scripts that count for it.
        seen: From `as_first_seen`, without copies.
    """
    gone = seen.drop(counted, errors="ignore")
    if gone.empty or not counted:
        return 0.0
    kept = pd.DataFrame({"judge": measure.judge, "reference": measure.reference}).loc[counted]
    # Only a try that went worse is put back, so that none which went well can hide it.
    is_worse = _squared_error(gone).groupby(gone["at"]).transform("mean") > _squared_error(kept).mean()
    alone, together = _lower_limit(kept), _lower_limit(pd.concat([kept, gone[is_worse]]))
    return 0.0 if alone is None or together is None else max(0.0, alone - together)


def _squared_error(scores: pd.DataFrame) -> pd.Series:
    return (scores.judge - scores.reference) ** 2


def _lower_limit(scores: pd.DataFrame) -> float | None:
    return stats.qwk(scores.judge, scores.reference).low
