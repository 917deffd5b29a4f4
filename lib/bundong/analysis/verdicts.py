"""The agreement table, each criterion's verdict on dev, and what a `met` may hide."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from bundong import stats
from bundong.analysis.evidence import evidence_of
from bundong.analysis.tables import explain, interval_columns, study_table, tabulate
from bundong.study.gate import gate_of, is_blocked
from bundong.study.measures import GROSS, Measure, Study
from bundong.study.rubric import OVERALL
from bundong.study.settings import Bars

COLUMNS = ["criterion", "statistic", "estimate", "ci_low", "ci_high", "n", "verdict", "note"]
WORST_FIRST = ("blocked", "not_met", "undecided", "met")
ADVISORY = ("smd", "qwk_over_baseline")
NEED_TWO_RATERS = ("human_alpha", "degradation")
BATCH = 10
MOST_FURTHER_SCRIPTS = 40
BEATS = stats.Bar(low=1e-6)


def bars_of(bars: Bars) -> dict[str, stats.Bar]:
    floors = {name: stats.Bar(low=level) for name, level in bars.model_dump().items()}
    return floors | {"smd": stats.Bar(-bars.smd, bars.smd), "qwk_over_baseline": BEATS}


def only_vetoes(statistic: str) -> bool:
    """Whether this bar counts only when it is not met."""
    return statistic != "qwk"


def estimates(study: Study, measure: Measure) -> dict[str, stats.Estimate]:
    return measure.of_raters | (measure.of_judge if measure in study.judged else {})


@study_table
def agreement(study: Study) -> pd.DataFrame:
    """Every statistic for every criterion, then its mean over the criteria, which is named `all`."""
    rows, across = [], dict[str, list[tuple[stats.Estimate, bool]]]()
    for measure in study.measures:
        blocked = is_blocked(study, measure)
        for name, estimate in estimates(study, measure).items():
            rows.append(_row(study, measure.id, name, estimate, blocked))
            across.setdefault(name, []).append((estimate, blocked))
    for name, parts in across.items():
        defined = [blocked for estimate, blocked in parts if estimate.value is not None]
        count = study.say("note.mean_of", count=len(defined))
        rows.append(_row(study, OVERALL, name, stats.average(e for e, _ in parts), any(defined), count))
    return tabulate(rows, COLUMNS)


def _row(
    study: Study, criterion: str, name: str, estimate: stats.Estimate, blocked: bool, *notes: str
) -> dict[str, Any]:
    bar = bars_of(study.bars).get(name)
    verdict: str | None = stats.verdict(estimate, bar) if bar else None
    remarks = [*notes, explain(study, estimate)]
    if bar and blocked and name != "human_alpha":
        verdict = "blocked"
    if bar and only_vetoes(name) and not (blocked and name == "human_alpha"):
        remarks.append(study.say("note.advisory"))
    elif bar and verdict == "undecided" and estimate.value is not None:
        remarks.append(study.say("note.leans_met" if bar.holds(estimate.value) else "note.leans_not_met"))
    note = " ".join(filter(None, remarks))
    return {
        "criterion": criterion,
        "statistic": name,
        **interval_columns(estimate),
        "verdict": verdict,
        "note": note,
    }


def further_scripts(estimate: stats.Estimate, bar: stats.Bar) -> int | None:
    """How many more would settle a bar if the estimate held. None past what a theatre can do."""
    total = stats.scripts_to_settle(estimate, bar)
    return None if total is None or total - estimate.n > MOST_FURTHER_SCRIPTS else total - estimate.n


def further_batch(estimate: stats.Estimate, bar: stats.Bar) -> int | None:
    """In tens, since the count is itself an estimate, and looking again after every few flatters a judge."""
    if estimate.low is None:  # too few scripts for an interval, or too few that differ
        return BATCH if estimate.n < 2 * BATCH else None
    more = further_scripts(estimate, bar)
    return None if more is None else math.ceil(more / BATCH) * BATCH


def measured_bars(study: Study, measure: Measure) -> dict[str, str]:
    """Each bar that can be measured for a criterion, whether or not it decides anything."""
    figures = estimates(study, measure)
    one_rater = gate_of(study, measure) == "one_rater"
    return {
        name: stats.verdict(figures[name], bar)
        for name, bar in bars_of(study.bars).items()
        if name in figures and not (one_rater and name in NEED_TWO_RATERS)
    }


def bar_verdicts(study: Study, measure: Measure) -> dict[str, str]:
    """The bars that count for a criterion: QWK, and any other that is not met."""
    verdicts = measured_bars(study, measure).items()
    return {name: verdict for name, verdict in verdicts if verdict == "not_met" or not only_vetoes(name)}


def verdict_on_dev(study: Study, measure: Measure) -> str:
    """From the gate and the bars alone. `standing` adds what came after."""
    if measure.criterion.method == "human":
        return "human"
    if is_blocked(study, measure):
        return "blocked"
    if measure.error.isna().all():  # unrated, unscored, or no judge at all
        return "uncalibrated"
    return min(bar_verdicts(study, measure).values(), key=WORST_FIRST.index)


@study_table
def against_baseline(study: Study) -> pd.DataFrame:
    """A judge must beat the baseline and zero too, since predicting from the others can fall below zero."""
    rows = []
    for measure in study.judged:
        figures = measure.of_judge
        if "baseline_qwk" not in figures:
            continue
        blocked = is_blocked(study, measure)
        rows.append(
            {
                "criterion": measure.id,
                "qwk": figures["qwk"].value,
                "baseline_qwk": figures["baseline_qwk"].value,
                **interval_columns(figures["qwk_over_baseline"]),
                "beats_baseline": "blocked"
                if blocked
                else stats.verdict(figures["qwk_over_baseline"], BEATS),
                "beats_zero": "blocked" if blocked else stats.verdict(figures["qwk"], BEATS),
            }
        )
    numbers = ["qwk", "baseline_qwk", "estimate", "ci_low", "ci_high"]
    return tabulate(rows, ["criterion", *numbers, "beats_baseline", "beats_zero"])


def count_gross_misses(measure: Measure, worst_errors: Mapping[str, float] | None = None) -> tuple[int, int]:
    """Their count, and that of the scripts compared. On yes/no, the opposite answer is one."""
    errors = pd.Series({**measure.error.dropna(), **(worst_errors or {})}, dtype=float).abs().round(5)
    gross = errors > 0.5 if len(measure.criterion.steps) == 2 else errors >= GROSS
    return int(gross.sum()), len(errors)


def _gross_misses(study: Study, measure: Measure) -> tuple[int, int, float]:
    """Over every script that was compared, sealed ones too, at its worst on record; and their most share."""
    evidence = evidence_of(study, measure)
    sealed_misses, sealed = evidence.check.get("misses", (0, 0))
    misses, scripts = count_gross_misses(measure, evidence.worst_errors)
    most = stats.most_share(misses + sealed_misses, scripts + sealed)
    if evidence.tuned and (counted := evidence.deciding.n):  # a wording has been fitted to the others
        among_them = count_gross_misses(evidence.counted)[0] + min(sealed_misses, evidence.deciding.sealed)
        most = max(most, stats.most_share(min(among_them, counted), counted))
    return misses + sealed_misses, scripts + sealed, most


@study_table
def gross_misses(study: Study) -> pd.DataFrame:
    """Per criterion: the misses of two levels or more, and the one-sided 95% bound on their share."""
    rows = [(measure.id, *_gross_misses(study, measure)) for measure in study.judged]
    return pd.DataFrame(rows, columns=["criterion", "misses", "n", "most_share"])


def misses_in_words(study: Study, measure: Measure) -> str:
    count, scripts, most = _gross_misses(study, measure)
    return study.say(
        "misses.some" if count else "misses.none",
        what=study.say("misses.opposite" if len(measure.criterion.steps) == 2 else "misses.two_levels"),
        count=count,
        scripts=scripts,
        most=share_in_words(study, most),
    )


def share_in_words(study: Study, share: float) -> str:
    """`1 in 7` is easier to picture, but too coarse for a large share. It errs on the safe side."""
    if share > 0.25:
        return study.say("misses.percent", percent=math.ceil(share * 100))
    return study.say("misses.one_in", count=math.floor(1 / share))
