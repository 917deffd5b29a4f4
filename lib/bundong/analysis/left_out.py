"""What the scripts that do not count take off a lower limit, so that leaving out a miss gains nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from bundong import stats
from bundong.study.measures import Measure, Study
from bundong.study.recorded_ratings import means_of
from bundong.study.tries import Try, answered, first_ratings, rated_marks

DECIMALS = 4  # the record rounds its scores, which is no setback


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


def passed_over(study: Study, measure: Measure, counted: list[str], tries: Sequence[Try]) -> list[list[str]]:
    """The hashes of each text that was scored, should be among those that count, and is not rated in dev.

    Args:
        study: On the whole of dev.
        measure: One of its criteria.
        counted: The scripts that count for it.
        tries: Of its wording.
    """
    counting = (one for one in tries if not one.scores.keys().isdisjoint(counted))
    texts = {tuple(marks): marks for one in counting for marks in one.passed_over}
    return list(filter(rated_marks(study, measure).isdisjoint, texts.values())) if texts else []


def _references(measure: Measure, tries: Sequence[Try]) -> dict[str, float]:
    """From the record, for a script that has left dev."""
    return means_of(first_ratings(tries)) | measure.reference.dropna().to_dict()


def worst_errors(measure: Measure, tries: Sequence[Try], judge: str) -> pd.Series:
    """By script, this judge's widest miss in any of these tries of its wording."""
    rows = [scored for one in tries if one.judge == judge for scored in one.scores.items()]
    scores = pd.DataFrame(rows, columns=["script", "judge"])
    errors = scores.judge - scores.script.map(_references(measure, tries))
    return errors.abs().groupby(scores.script).max().dropna()


def as_first_seen(measure: Measure, tries: Sequence[Try]) -> pd.DataFrame:
    """By script: the first of these tries that scored it (`at`), its `judge`'s score, and the `reference`."""
    first: dict[str, int] = {}
    standing: dict[str, Try] = {}
    for at, one in enumerate(tries):
        for script in one.scores:
            first.setdefault(script, at)
            if script not in standing or _takes_its_place(one, standing[script], script):
                standing[script] = one
    scores = {script: one.scores[script] for script, one in standing.items()}
    seen = pd.DataFrame({"at": first, "judge": scores}, dtype=float)
    shown = dict(item for one in tries for item in one.shown.items())
    return seen.assign(reference=seen.index.map(_references(measure, tries) | shown))


def with_foreseen(seen: pd.DataFrame, tries: Sequence[Try]) -> Iterator[pd.DataFrame]:
    """These scores; and any that were read before this wording was written, and may have shaped it."""
    yield seen
    if foreseen := dict(item for one in tries for item in one.foreseen.items()):
        yield seen.assign(judge=pd.Series(foreseen).reindex(seen.index).fillna(seen.judge))


def _takes_its_place(later: Try, earlier: Try, script: str) -> bool:
    """Samples that came late complete a score, and a new model behind the name gives a first one."""
    if later.subject != earlier.subject:
        return False
    if later.answered_as and earlier.answered_as and set(later.answered_as).isdisjoint(earlier.answered_as):
        return True
    return Counter(earlier.samples.get(script, ())) <= Counter(later.samples.get(script, ()))


def setback(measure: Measure, counted: list[str], seen: pd.DataFrame) -> float:
    """How far the lower limit would fall with what was seen first, and with the scripts that do not count.

    Args:
        measure: On the whole of dev.
        counted: The scripts that count for it.
        seen: From `as_first_seen`, without copies.
    """
    now = pd.DataFrame({"judge": measure.judge, "reference": measure.reference}).loc[counted]
    if now.empty or seen.empty:
        return 0.0
    at_first = seen.reindex(counted)[now.columns].fillna(now)
    gone = seen.drop(counted, errors="ignore")
    # Only a try that went worse is put back, so that none which went well can hide it.
    is_worse = _squared_error(gone).groupby(gone["at"]).transform("mean") > _squared_error(at_first).mean()
    alone, together = _lower_limit(now), _lower_limit(pd.concat([at_first, gone[is_worse]]))
    return 0.0 if alone is None else max(0.0, round(alone - (together or 0), DECIMALS))


def _squared_error(scores: pd.DataFrame) -> pd.Series:
    return (scores.judge - scores.reference) ** 2


def _lower_limit(scores: pd.DataFrame) -> float | None:
    return stats.qwk(scores.judge, scores.reference).low
