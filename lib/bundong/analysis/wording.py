"""Each criterion's verdict in plain words."""

import pandas as pd

from bundong.analysis.advice import next_step
from bundong.analysis.misses import misses_in_words
from bundong.analysis.study import Measure, Study
from bundong.analysis.tables import study_table
from bundong.analysis.trust import standing
from bundong.analysis.verdicts import bar_verdicts, bars_of, every_bar_verdict, gate_of


@study_table
def summary(study: Study) -> pd.DataFrame:
    """Per criterion, in plain words: do the raters agree, does the judge, and what to do next."""
    table = pd.DataFrame(
        {
            "criterion": measure.id,
            "raters": _raters_in_words(study, measure),
            "judge": _judge_in_words(study, measure),
            "open": next_step(study, measure) or "–",
            "verdict": standing(study, measure).verdict,
        }
        for measure in study.measures
    )
    dimensions = [measure.criterion.dimension for measure in study.measures]
    if any(dimensions):
        table.insert(0, "dimension", dimensions)
    return table


def _raters_in_words(study: Study, measure: Measure) -> str:
    state = gate_of(study, measure)
    if every_bar_verdict(study, measure).get("human_alpha") == "met":
        return study.say("raters.certain")
    if state == "passed" and not bars_of(study.bars)["human_alpha"].holds(
        measure.of_raters["human_alpha"].value
    ):
        return study.say("raters.enough")
    return study.say(f"raters.{state}")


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
        return f"{study.say('judge.met')} {misses_in_words(study, measure)}"
    if measure.of_judge["qwk"].value is None:
        return study.say("judge.unmeasured")
    bars = bars_of(study.bars)
    leans_met = all(bars[name].holds(measure.of_judge[name].value) for name in judged)
    return study.say("judge.leans_met" if leans_met else "judge.leans_not_met")


def _listed(study: Study, statistics: list[str]) -> str:
    return ", ".join(study.say(f"plain.{name}") for name in statistics)
