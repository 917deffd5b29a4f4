"""What earlier tries take off a lower limit, so that trying until one passes gains nothing."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import pandas as pd

from bundong import stats
from bundong.study.measures import GROSS, Measure, Study, Subject
from bundong.study.recorded_ratings import means_of
from bundong.study.tries import Try, first_ratings

FREE_LOOKS = 4  # dev, the holdout, and two draws
LEAST_TWINS = 2  # the misses of one may be that criterion's own


def _looks_in(tries: Sequence[Try]) -> set[int]:
    """Those at which a judge's figures were seen with further scripts, or with fresh scores."""
    seen: set[object] = set()
    looks = set()
    for one in tries:
        shown = {*one.scores.items(), *filter(None, [one.sealed])}
        if not shown <= seen:
            looks.add(one.look)
        seen |= shown
    return looks


def count_further_looks(tries: Sequence[Try]) -> int:
    return max(0, len(_looks_in(tries)) - FREE_LOOKS)


def seen_by(subject: Subject, tries: Sequence[Try]) -> list[Try]:
    """A judge's own tries, then the others' up to its last look, which may have chosen it or its scripts."""
    own = [one for one in tries if one.subject == subject]
    last_look = max(_looks_in(own), default=-1)
    return own + [one for one in tries if one.subject != subject and one.look <= last_look]


def cost_of_rare_misses(judge: pd.Series, reference: pd.Series, bar: float) -> float:
    """What QWK loses for each share of such scripts, if gross misses were this judge's only fault; else 0.

    An interval allows for unseen scripts that are scored at chance, which cost 1. These cost more.

    Args:
        judge: Its scores.
        reference: Of the same scripts.
        bar: On QWK. Without those misses it must be at least halfway from there to 1.
    """
    compared = (judge - reference).dropna().index
    judge, reference = judge[compared], reference[compared]
    rescaled = (judge - judge.mean()) / judge.std() * reference.std() + reference.mean()
    return _cost(judge, reference, bar) or _cost(rescaled, reference, bar)  # leniency can be taken off later


def _cost(judge: pd.Series, reference: pd.Series, bar: float) -> float:
    errors = (judge - reference).round(5)
    costs = errors**2 / (judge.var(ddof=0) + reference.var(ddof=0))
    is_gross = (errors.abs() >= GROSS) & (costs > 1)
    if not is_gross.any() or (stats.qwk(judge[~is_gross], reference[~is_gross]).value or 0) < (1 + bar) / 2:
        return 0.0
    return float(costs[is_gross].mean())


def cost_among_twins(study: Study, measure: Measure, tries: Sequence[Try]) -> float:
    """The mean cost of the rare misses that several twins of a criterion had, where it shows none itself.

    Args:
        study: On the whole of dev.
        measure: One of its criteria.
        tries: Of every criterion, up to its last look.
    """
    twins, bar = study.twins[measure.id], study.bars.qwk
    if len(twins) < LEAST_TWINS or cost_of_rare_misses(measure.judge, measure.reference, bar):
        return 0.0
    by_twin = ([one for one in tries if one.measure == twin] for twin in twins)
    each = (_costs_in(own, {one.subject for one in own}, bar) for own in by_twin)
    costs = [fmean(own) for own in each if own]
    return fmean(costs) if len(costs) >= LEAST_TWINS else 0.0


def cost_in_earlier_tries(
    subject: Subject, tries: Sequence[Try], checks: Iterable[tuple[Subject, Mapping[str, Any]]], bar: float
) -> float:
    """The mean cost of the rare misses that other wordings or judges had. This one may be as they are.

    Args:
        subject: The wording and judge in question.
        tries: Of its criterion, up to its last look.
        checks: The pooled look of each final check, whose scores are in no try.
        bar: On QWK.
    """
    others = {one.subject for one in tries} - {subject}
    sealed = [look["miss_cost"] for theirs, look in checks if theirs in others and look.get("miss_cost")]
    return fmean([*sealed, *_costs_in(tries, others, bar)] or [0])


def _costs_in(tries: Sequence[Try], subjects: Iterable[Subject], bar: float) -> list[float]:
    """Of those of them that had rare misses, by their first scores."""
    costs = []
    for subject in subjects:
        first = dict(item for one in reversed(tries) if one.subject == subject for item in one.scores.items())
        rated = means_of(first_ratings(one for one in tries if one.wording == subject.wording))
        costs.append(cost_of_rare_misses(pd.Series(first, dtype=float), pd.Series(rated, dtype=float), bar))
    return list(filter(None, costs))
