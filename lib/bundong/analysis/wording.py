"""Each criterion's verdict in plain words."""

import pandas as pd

from bundong import stats
from bundong.analysis.study import Measure, Study
from bundong.analysis.tables import study_table
from bundong.analysis.trust import standing
from bundong.analysis.verdicts import bar_verdicts, bars_of, estimates, gate_of, to_settle


@study_table
def summary(study: Study) -> pd.DataFrame:
    """Per criterion, in plain words: do the raters agree, does the judge, and what is still open."""
    table = pd.DataFrame(
        {
            "criterion": measure.id,
            "raters": _raters_in_words(study, measure),
            "judge": _judge_in_words(study, measure),
            "open": _open_in_words(study, measure),
            "verdict": standing(study, measure).verdict,
        }
        for measure in study.measures
    )
    dimensions = [measure.criterion.dimension for measure in study.measures]
    if any(dimensions):
        table.insert(0, "dimension", dimensions)
    return table


def _raters_in_words(study: Study, measure: Measure) -> str:
    certain = bar_verdicts(study, measure).get("human_alpha") == "met"
    return study.say(f"raters.{'certain' if certain else gate_of(measure, study.bars)}")


def _judge_in_words(study: Study, measure: Measure) -> str:
    verdict, cause = standing(study, measure)
    if cause or verdict not in ("met", "not_met", "undecided"):
        return study.say(f"judge.{cause or verdict}")
    judged = {
        name: outcome for name, outcome in bar_verdicts(study, measure).items() if name != "human_alpha"
    }
    if failed := [name for name, outcome in judged.items() if outcome == "not_met"]:
        return study.say("judge.not_met", what=_listed(study, failed))
    if set(judged.values()) == {"met"}:
        return study.say("judge.met")
    if measure.of_judge["qwk"].value is None:
        return study.say("judge.unmeasured")
    bars = bars_of(study.bars)
    leans_met = all(bars[name].holds(measure.of_judge[name].value) for name in judged)
    return study.say("judge.leans_met" if leans_met else "judge.leans_not_met")


def _open_in_words(study: Study, measure: Measure) -> str:
    verdict, cause = standing(study, measure)
    if cause:
        return study.say(f"advice.{cause}")
    if verdict in ("blocked", "uncalibrated"):
        return study.say(f"advice.{gate_of(measure, study.bars)}")
    if verdict != "undecided":
        return "–"
    undecided = [name for name, outcome in bar_verdicts(study, measure).items() if outcome == "undecided"]
    figures, bars = estimates(study, measure), bars_of(study.bars)
    needed = [stats.scripts_to_settle(figures[name], bars[name]) or 0 for name in undecided]
    effort = to_settle(study, max(needed)) if all(needed) else ""
    return f"{_listed(study, undecided)}. {effort}".strip()


def _listed(study: Study, statistics: list[str]) -> str:
    return ", ".join(study.say(f"plain.{name}") for name in statistics)
