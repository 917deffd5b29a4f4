"""The human gate, the agreement table, and each criterion's verdict."""

import math
from typing import Any, Literal

import pandas as pd

from bundong import stats
from bundong.analysis.study import Measure, Study
from bundong.analysis.tables import INTERVAL, explain, interval_columns, study_table, tabulate
from bundong.data.rubric import OVERALL
from bundong.data.settings import Bars

Gate = Literal["passed", "rate_more", "mend", "one_rater", "unrated"]
COLUMNS = ["criterion", "statistic", "estimate", "ci_low", "ci_high", "n", "verdict", "note"]
WORST_FIRST = ("blocked", "not_met", "undecided", "met")
ADVISORY = ("smd", "qwk_over_baseline")
NEED_TWO_RATERS = ("human_alpha", "degradation")
BEATS = stats.Bar(low=1e-6)


def bars_of(bars: Bars) -> dict[str, stats.Bar]:
    floors = {name: stats.Bar(low=level) for name, level in bars.model_dump().items()}
    return floors | {"smd": stats.Bar(-bars.smd, bars.smd), "qwk_over_baseline": BEATS}


def gate_of(measure: Measure, bars: Bars) -> Gate:
    """The estimate decides whether to stop; the interval decides what to advise."""
    if measure.reference.isna().all():
        return "unrated"
    if measure.ratings.shape[1] < 2:
        return "one_rater"
    alpha, bar = measure.of_raters["human_alpha"], stats.Bar(low=bars.human_alpha)
    if bar.holds(alpha.value):
        return "passed"
    return "mend" if stats.verdict(alpha, bar) == "not_met" else "rate_more"


def fails_gate(measure: Measure, bars: Bars) -> bool:
    return gate_of(measure, bars) in ("rate_more", "mend")


def is_blocked(study: Study, measure: Measure) -> bool:
    return fails_gate(measure, study.bars) and not study.override


def may_be_sent(study: Study, measure: Measure) -> bool:
    """Whether it is worth asking a model about this criterion."""
    return bool(study.override) or gate_of(measure, study.bars) in ("passed", "one_rater")


@study_table
def gate(study: Study) -> pd.DataFrame:
    """Per criterion: the raters' α, whether a model may be asked, and what to do if not."""
    rows = [
        {
            "criterion": measure.id,
            **interval_columns(measure.of_raters["human_alpha"]),
            "human_exact": measure.of_raters["human_exact"].value,
            "gate": gate_of(measure, study.bars),
            "advice": study.say(f"advice.{gate_of(measure, study.bars)}"),
        }
        for measure in study.measures
    ]
    return tabulate(rows, ["criterion", *INTERVAL, "human_exact", "gate", "advice"])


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
    bar, verdict = bars_of(study.bars).get(name), None
    remarks = [*notes, explain(study, estimate)]
    if bar and blocked and name != "human_alpha":
        verdict = "blocked"
    elif bar and (verdict := stats.verdict(estimate, bar)) == "undecided":
        remarks.append(outlook(study, estimate, bar))
    if name in ADVISORY:
        remarks.append(study.say("note.advisory"))
    note = " ".join(filter(None, remarks))
    return {
        "criterion": criterion,
        "statistic": name,
        **interval_columns(estimate),
        "verdict": verdict,
        "note": note,
    }


def outlook(study: Study, estimate: stats.Estimate, bar: stats.Bar) -> str:
    """For an undecided bar: the side that the estimate is on, and how many scripts would settle it."""
    if estimate.value is None:
        return ""
    side = study.say("note.leans_met" if bar.holds(estimate.value) else "note.leans_not_met")
    if estimate.low is None:
        return side
    needed = stats.scripts_to_settle(estimate, bar)
    return f"{side} {to_settle(study, needed) if needed else study.say('note.never')}"


def to_settle(study: Study, scripts: int) -> str:
    """Rounded up to five, since the count is itself an estimate."""
    return study.say("note.settle", n=math.ceil(scripts / 5) * 5)


def bar_verdicts(study: Study, measure: Measure) -> dict[str, str]:
    """The bars that count for a criterion. An advisory one counts only when it is not met."""
    figures = estimates(study, measure)
    one_rater = gate_of(measure, study.bars) == "one_rater"
    verdicts: dict[str, str] = {}
    for name, bar in bars_of(study.bars).items():
        if name not in figures or (one_rater and name in NEED_TWO_RATERS):
            continue
        verdict = stats.verdict(figures[name], bar)
        if name not in ADVISORY or verdict == "not_met":
            verdicts[name] = verdict
    return verdicts


def verdict_on_dev(study: Study, measure: Measure) -> str:
    """From the gate and the bars alone. `standing` adds what came after."""
    if measure.criterion.method == "human":
        return "human"
    if is_blocked(study, measure):
        return "blocked"
    if gate_of(measure, study.bars) == "unrated" or study.run is None:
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
