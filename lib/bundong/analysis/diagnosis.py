"""What to change, in the order in which to look: raters, correlation between criteria, distribution."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from bundong import stats
from bundong.analysis.errors import correlation, levels_of
from bundong.analysis.slices import slice_errors, slice_tests
from bundong.analysis.study import Study
from bundong.analysis.tables import study_table
from bundong.analysis.verdicts import BEATS, fails_gate, gate_of
from bundong.messages import term

SAME_THING = stats.Bar(low=0.9)
HALO = stats.Bar(low=0.05)  # how far the judge's correlation must lie above the raters'
MOSTLY_STEADY = stats.Bar(low=0.7)
# The share in the middle that counts as a pile, where the middle is one level and where it is two.
PILES = {1: stats.Bar(low=0.6), 2: stats.Bar(low=0.85)}


class Finding(NamedTuple):
    """`clear` when the whole interval or a corrected test shows it; otherwise only the estimate does."""

    finding: str
    criterion: str
    clear: bool
    evidence: str
    change: str = ""


def with_interval(estimate: stats.Estimate) -> str:
    if estimate.value is None:
        return "–"
    interval = "" if estimate.low is None else f" [{estimate.low:.2f}, {estimate.high:.2f}]"
    return f"{estimate.value:.2f}{interval}"


@study_table
def diagnosis(study: Study) -> pd.DataFrame:
    """A row for each finding, with its evidence and what to change. Work from the top."""
    checks = (
        _raters_disagree,
        _criteria_overlap,
        _middle_pile,
        _judge_disagrees,
        _slices_differ,
        _scatter,
        _overfit,
    )
    rows = [
        {
            "finding": finding.finding,
            "criterion": finding.criterion,
            "certainty": "clear" if finding.clear else "possible",
            "evidence": finding.evidence,
            "change": finding.change or study.say(f"change.{finding.finding}"),
        }
        for check in checks
        for finding in check(study)
    ]
    return pd.DataFrame(rows, columns=["finding", "criterion", "certainty", "evidence", "change"])


def _raters_disagree(study: Study) -> Iterator[Finding]:
    for measure in study.measures:
        if fails_gate(measure, study.bars):
            state, alpha = gate_of(measure, study.bars), with_interval(measure.of_raters["human_alpha"])
            evidence = study.say("evidence.raters_disagree", alpha=alpha, bar=study.bars.human_alpha)
            yield Finding(
                "raters_disagree", measure.id, state == "mend", evidence, study.say(f"advice.{state}")
            )


def _criteria_overlap(study: Study) -> Iterator[Finding]:
    for a, b in combinations(study.measures, 2):
        raters, judge = correlation(a.reference, b.reference), correlation(a.judge, b.judge)
        values = {"other": b.label, "raters": with_interval(raters), "judge": with_interval(judge)}
        if SAME_THING.holds(raters.value):
            clear = stats.verdict(raters, SAME_THING) == "met"
            yield Finding("criteria_overlap", a.id, clear, study.say("evidence.criteria_overlap", **values))
        elif SAME_THING.holds(judge.value) and HALO.holds(stats.difference(judge, raters).value):
            clear = stats.verdict(stats.difference(judge, raters), BEATS) == "met"
            yield Finding("halo", a.id, clear, study.say("evidence.halo", **values))


def _middle_pile(study: Study) -> Iterator[Finding]:
    for measure in study.measures:
        middle = [
            level for level in measure.criterion.steps if abs(level - sum(measure.criterion.scale) / 2) <= 0.5
        ]
        if len(measure.criterion.steps) < 3:
            continue
        # Single ratings: a mean of several is always nearer to the middle.
        rated = measure.ratings.isin(middle).sum(axis=1) / measure.ratings.count(axis=1)
        judged = levels_of(measure.judge).isin(middle).astype(float).where(measure.judge.notna())
        for source, shares in (("raters", rated), ("judge", judged)):
            share, bar = stats.mean(shares.to_numpy(float)), PILES[len(middle)]
            if bar.holds(share.value):
                who, levels = study.say(f"source.{source}"), ", ".join(map(str, middle))
                evidence = study.say("evidence.middle_pile", who=who, share=share.value, levels=levels)
                yield Finding("middle_pile", measure.id, stats.verdict(share, bar) == "met", evidence)


def _judge_disagrees(study: Study) -> Iterator[Finding]:
    bar = stats.Bar(low=study.bars.qwk)
    for measure in study.judged:
        qwk = measure.of_judge["qwk"]
        if qwk.value is not None and not bar.holds(qwk.value) and not fails_gate(measure, study.bars):
            by_level = measure.error.groupby(levels_of(measure.reference)).mean().dropna()
            worst = by_level[by_level.abs().nlargest(2).index].sort_index()
            levels = ", ".join(f"{level:g} ({error:+.1f})" for level, error in worst.items())
            evidence = study.say("evidence.judge_disagrees", qwk=with_interval(qwk), levels=levels)
            yield Finding("judge_disagrees", measure.id, stats.verdict(qwk, bar) == "not_met", evidence)


def _slices_differ(study: Study) -> Iterator[Finding]:
    tests = slice_tests(study).query("finding == 'differs'")
    if tests.empty:
        return
    errors = slice_errors(study).dropna(subset="estimate")
    for test in tests.itertuples():
        groups = errors[(errors.criterion == test.criterion) & (errors["slice"] == test.slice)]
        ends = groups.sort_values("estimate").iloc[[0, -1]]
        listed = ", ".join(f"{row.group} {row.estimate:+.2f}" for row in ends.itertuples())
        name = term(study.rubric.language, "slice", test.slice)
        evidence = study.say("evidence.slices_differ", slice=name, groups=listed, p=test.p_holm)
        change = study.say("change.slices_differ" if test.slice == "genre" else "change.other_slice")
        yield Finding("slices_differ", test.criterion, True, evidence, change)


def _scatter(study: Study) -> Iterator[Finding]:
    for measure in study.judged:
        steady = measure.of_judge["repeat_agreement"]
        if steady.value is not None and not MOSTLY_STEADY.holds(steady.value):
            evidence = study.say("evidence.scatter", share=with_interval(steady))
            yield Finding("scatter", measure.id, stats.verdict(steady, MOSTLY_STEADY) == "not_met", evidence)


def _overfit(study: Study) -> Iterator[Finding]:
    for row in study.holdout_gaps.itertuples():
        if row.estimate > study.bars.gap and row.verdict != "blocked":
            clear = row.verdict == "not_met"
            evidence = study.say("evidence.overfit", dev=row.dev, holdout=row.holdout)
            change = "" if clear else study.say("change.perhaps_overfit")
            yield Finding("overfit", row.criterion, clear, evidence, change)
