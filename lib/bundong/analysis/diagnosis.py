"""What to change, in the order in which to look: raters, correlation between criteria, distribution."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from bundong import stats
from bundong.analysis import causes
from bundong.analysis.advice import gate_advice, severity_explains
from bundong.analysis.causes import Finding
from bundong.analysis.errors import correlation, levels_of
from bundong.analysis.slices import slice_errors, slice_tests
from bundong.analysis.tables import study_table, with_interval
from bundong.analysis.verdicts import BEATS
from bundong.messages import term
from bundong.study.gate import fails_gate, gate_of
from bundong.study.measures import SAME_THING, Measure, Study

HALO = stats.Bar(low=0.05)  # how far the judge's correlation must lie above the raters'
MOSTLY_STEADY = stats.Bar(low=0.7)
# The share in the middle that counts as a pile, where the middle is one level and where it is two.
PILES = {1: stats.Bar(low=0.6), 2: stats.Bar(low=0.85)}
PLACES = {
    "rater_severity": 0,
    "no_range": 1,
    "raters_disagree": 2,
    "criteria_overlap": 3,
    "halo": 3,
    "middle_pile": 4,
    "judge_constant": 5,
    "judge_shifted": 6,
    "judge_disagrees": 7,
    "slices_differ": 8,
    "scatter": 9,
    "overfit": 10,
}


@study_table
def diagnosis(study: Study) -> pd.DataFrame:
    """A row for each finding, with its evidence and what to change. Work from the top."""
    checks = (_of_raters, _criteria_overlap, _middle_pile, _of_judge, _slices_differ, _scatter, _overfit)
    findings = [finding for check in checks for finding in check(study)]
    # Clear overfitting comes before all else: any further edit would make it worse.
    findings.sort(
        key=lambda finding: -1 if finding.finding == "overfit" and finding.clear else PLACES[finding.finding]
    )
    rows = [
        (
            finding.finding,
            finding.criterion,
            "clear" if finding.clear else "possible",
            finding.evidence,
            finding.change,
        )
        for finding in findings
    ]
    return pd.DataFrame(rows, columns=["finding", "criterion", "certainty", "evidence", "change"])


def _of_raters(study: Study) -> Iterator[Finding]:
    for measure in study.measures:
        narrow = causes.no_range(study, measure)
        yield from filter(None, [_severity(study, measure), narrow])
        if fails_gate(study, measure) and not narrow and not severity_explains(study, measure):
            alpha = with_interval(measure.of_raters["human_alpha"])
            evidence = study.say("evidence.raters_disagree", alpha=alpha, bar=study.bars.human_alpha)
            clear = gate_of(study, measure) == "mend"
            yield Finding("raters_disagree", measure.id, clear, evidence, gate_advice(study, measure))


def _severity(study: Study, measure: Measure) -> Finding | None:
    """Rating again costs the jurors days, so it is advised only where it is the criterion's next step."""
    finding = causes.rater_severity(study, measure)
    if finding is None or finding.change == gate_advice(study, measure):
        return finding
    key = "change.severity_is_minor" if fails_gate(study, measure) else "change.severity_can_wait"
    return finding._replace(change=study.say(key))


def _criteria_overlap(study: Study) -> Iterator[Finding]:
    for a, b in combinations(study.measures, 2):
        raters, judge = correlation(a.reference, b.reference), correlation(a.judge, b.judge)
        values = {"other": b.label, "raters": with_interval(raters), "judge": with_interval(judge)}
        if SAME_THING.holds(raters.value):
            clear = stats.verdict(raters, SAME_THING) == "met"
            yield Finding(
                "criteria_overlap",
                a.id,
                clear,
                study.say("evidence.criteria_overlap", **values),
                study.say("change.criteria_overlap"),
            )
        elif SAME_THING.holds(judge.value) and HALO.holds(stats.difference(judge, raters).value):
            clear = stats.verdict(stats.difference(judge, raters), BEATS) == "met"
            yield Finding("halo", a.id, clear, study.say("evidence.halo", **values), study.say("change.halo"))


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
                constant = causes.judge_constant(study, measure) if source == "judge" else None
                plainer = constant or causes.no_range(study, measure)
                change = (
                    plainer.change
                    if plainer
                    else study.say("change.middle_pile" if len(middle) == 1 else "change.middle_pair")
                )
                yield Finding("middle_pile", measure.id, stats.verdict(share, bar) == "met", evidence, change)


def _of_judge(study: Study) -> Iterator[Finding]:
    bar = stats.Bar(low=study.bars.qwk)
    for measure in study.judged:
        constant = causes.judge_constant(study, measure)
        shifted = causes.judge_shifted(study, measure)
        yield from filter(None, [constant, shifted])
        is_explained = constant or (
            shifted and bar.holds(correlation(measure.judge, measure.reference).value)
        )
        qwk = measure.of_judge["qwk"]
        if qwk.value is None or bar.holds(qwk.value) or is_explained or fails_gate(study, measure):
            continue
        by_level = measure.error.groupby(levels_of(measure.reference)).mean().dropna()
        worst = by_level[by_level.abs().nlargest(2).index].sort_index()
        levels = ", ".join(f"{level:g} ({error:+.1f})" for level, error in worst.items())
        evidence = study.say("evidence.judge_disagrees", qwk=with_interval(qwk), levels=levels)
        clear = stats.verdict(qwk, bar) == "not_met"
        yield Finding("judge_disagrees", measure.id, clear, evidence, study.say("change.judge_disagrees"))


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
            yield Finding(
                "scatter",
                measure.id,
                stats.verdict(steady, MOSTLY_STEADY) == "not_met",
                evidence,
                study.say("change.scatter"),
            )


def _overfit(study: Study) -> Iterator[Finding]:
    for row in study.holdout_gaps.itertuples():
        if row.estimate > study.bars.gap and row.verdict != "blocked":
            clear = row.verdict == "not_met"
            evidence = study.say("evidence.overfit", dev=row.dev, holdout=row.holdout)
            change = study.say("change.overfit" if clear else "change.perhaps_overfit")
            yield Finding("overfit", row.criterion, clear, evidence, change)
