"""The human gate, the agreement table, and each criterion's verdict."""

import math
from typing import Any, Literal

import pandas as pd

from bundong import stats
from bundong.analysis.study import Measure, Study
from bundong.data.rubric import OVERALL
from bundong.data.settings import Bars
from bundong.messages import term

Gate = Literal["passed", "rate_more", "mend", "one_rater", "unrated"]
COLUMNS = ["criterion", "statistic", "estimate", "ci_low", "ci_high", "n", "verdict", "note"]
INTERVAL = ["estimate", "ci_low", "ci_high", "n"]
FIGURES = (
    "estimate",
    "ci_low",
    "ci_high",
    "p",
    "p_holm",
    "dev",
    "holdout",
    "detectable",
    "calibrated",
    "noise",
)
WORST_FIRST = ("blocked", "not_met", "undecided", "met")
ADVISORY = ("smd", "qwk_over_baseline")
NEED_TWO_RATERS = ("human_alpha", "degradation")
BEATS = stats.Bar(low=1e-6)


def bars_of(bars: Bars) -> dict[str, stats.Bar]:
    floors = {name: stats.Bar(low=level) for name, level in bars.model_dump().items()}
    return floors | {"smd": stats.Bar(-bars.smd, bars.smd), "qwk_over_baseline": BEATS}


def figure(estimate: stats.Estimate) -> dict[str, Any]:
    return {"estimate": estimate.value, "ci_low": estimate.low, "ci_high": estimate.high, "n": estimate.n}


def tabulate(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    """A table whose figures are numbers even where all of them are undefined."""
    numeric = [name for name in columns if name in FIGURES]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(numeric, float))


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


def gate(study: Study) -> pd.DataFrame:
    """Per criterion: the raters' α, whether a model may be asked, and what to do if not."""
    rows = [
        {"criterion": one.id, **figure(one.of_raters["human_alpha"]), "gate": gate_of(one, study.bars)}
        | {"human_exact": one.of_raters["human_exact"].value}
        | {"advice": study.say(f"advice.{gate_of(one, study.bars)}")}
        for one in study.measures
    ]
    return tabulate(rows, ["criterion", *INTERVAL, "human_exact", "gate", "advice"])


def estimates(study: Study, measure: Measure) -> dict[str, stats.Estimate]:
    return measure.of_raters | (measure.of_judge if measure in study.judged else {})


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
    return {"criterion": criterion, "statistic": name, **figure(estimate), "verdict": verdict, "note": note}


def explain(study: Study, estimate: stats.Estimate) -> str:
    """Why a figure or its interval is missing."""
    return term(study.rubric.language, "note", estimate.note) if estimate.note else ""


def outlook(study: Study, estimate: stats.Estimate, bar: stats.Bar) -> str:
    """For an undecided bar: the side that the estimate is on, and how many scripts would settle it."""
    if estimate.value is None:
        return ""
    side = study.say("note.leans_met" if bar.holds(estimate.value) else "note.leans_not_met")
    if estimate.low is None:
        return side
    needed = stats.scripts_to_settle(estimate, bar)
    return f"{side} {_to_settle(study, needed) if needed else study.say('note.never')}"


def _to_settle(study: Study, scripts: int) -> str:
    """Rounded up to five, since the count is itself an estimate."""
    return study.say("note.settle", n=math.ceil(scripts / 5) * 5)


def bar_verdicts(study: Study, measure: Measure) -> dict[str, str]:
    """The bars that count for a criterion. An advisory one counts only when it is not met."""
    found, alone = estimates(study, measure), gate_of(measure, study.bars) == "one_rater"
    judged = {
        name: stats.verdict(found[name], bar) for name, bar in bars_of(study.bars).items() if name in found
    }
    return {
        name: verdict
        for name, verdict in judged.items()
        if (name not in ADVISORY or verdict == "not_met") and not (alone and name in NEED_TWO_RATERS)
    }


def verdict_of(study: Study, measure: Measure) -> str:
    if measure.criterion.method == "human":
        return "human"
    if is_blocked(study, measure):
        return "blocked"
    if gate_of(measure, study.bars) == "unrated" or study.run is None:
        return "uncalibrated"
    return min(bar_verdicts(study, measure).values(), key=WORST_FIRST.index)


def summary(study: Study) -> pd.DataFrame:
    """Per criterion, in plain words: do the raters agree, does the judge, and what is still open."""
    rows = [
        {"criterion": one.id, "raters": _raters_in_words(study, one), "judge": _judge_in_words(study, one)}
        | {"open": _open_in_words(study, one), "verdict": verdict_of(study, one)}
        for one in study.measures
    ]
    table = pd.DataFrame(rows)
    if any(dimensions := [one.criterion.dimension for one in study.measures]):
        table.insert(0, "dimension", dimensions)
    return table


def _raters_in_words(study: Study, measure: Measure) -> str:
    state = gate_of(measure, study.bars)
    certain = bar_verdicts(study, measure).get("human_alpha") == "met"
    return study.say(f"raters.{'certain' if certain else state}")


def _judge_in_words(study: Study, measure: Measure) -> str:
    if (verdict := verdict_of(study, measure)) not in ("met", "not_met", "undecided"):
        return study.say(f"judge.{verdict}")
    own = {name: one for name, one in bar_verdicts(study, measure).items() if name != "human_alpha"}
    found, bars = measure.of_judge, bars_of(study.bars)
    if failed := [name for name, one in own.items() if one == "not_met"]:
        return study.say("judge.not_met", what=_listed(study, failed))
    if set(own.values()) == {"met"}:
        return study.say("judge.met")
    if found["qwk"].value is None:
        return study.say("judge.unmeasured")
    return study.say(
        "judge.leans_met" if all(bars[n].holds(found[n].value) for n in own) else "judge.leans_not_met"
    )


def _open_in_words(study: Study, measure: Measure) -> str:
    verdict = verdict_of(study, measure)
    if verdict in ("blocked", "uncalibrated"):
        return study.say(f"advice.{gate_of(measure, study.bars)}")
    names = [name for name, one in bar_verdicts(study, measure).items() if one == "undecided"]
    if verdict != "undecided":
        return "–"
    found, bars = estimates(study, measure), bars_of(study.bars)
    needed = [n for name in names if (n := stats.scripts_to_settle(found[name], bars[name]))]
    effort = _to_settle(study, max(needed)) if len(needed) == len(names) else ""
    return f"{_listed(study, names)}. {effort}".strip()


def _listed(study: Study, statistics: list[str]) -> str:
    return ", ".join(study.say(f"plain.{name}") for name in statistics)


def against_baseline(study: Study) -> pd.DataFrame:
    """A judge must beat the baseline and zero too, since predicting from the others can fall below zero."""
    rows = [
        {"criterion": one.id, "qwk": found["qwk"].value, "baseline_qwk": found["baseline_qwk"].value}
        | figure(found["qwk_over_baseline"])
        | {
            rival: "blocked" if is_blocked(study, one) else stats.verdict(found[name], BEATS)
            for rival, name in (("beats_baseline", "qwk_over_baseline"), ("beats_zero", "qwk"))
        }
        for one in study.judged
        if "baseline_qwk" in (found := one.of_judge)
    ]
    figures = ["qwk", "baseline_qwk", "estimate", "ci_low", "ci_high"]
    return tabulate(rows, ["criterion", *figures, "beats_baseline", "beats_zero"])
