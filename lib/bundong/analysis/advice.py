"""The one next step for a criterion, and whether rating more could settle it."""

import pandas as pd

from bundong import stats
from bundong.analysis import causes
from bundong.analysis.errors import unscored_cells
from bundong.analysis.study import Measure, Study
from bundong.analysis.tables import INTERVAL, interval_columns, study_table, tabulate
from bundong.analysis.trust import standing
from bundong.analysis.verdicts import bar_verdicts, bars_of, estimates, fails_gate, further_batch, gate_of
from bundong.data.rounds import CONSENSUS
from bundong.messages import term


@study_table
def gate(study: Study) -> pd.DataFrame:
    """Per criterion: the raters' α, whether a model may be asked, and what to do if not."""
    ratings = study.golden.ratings
    rated_again = ratings[ratings["round"].isin(study.after_meeting) & (ratings.rater != CONSENSUS)]
    inflated = dict.fromkeys(rated_again.criterion, study.say("advice.after_meeting"))
    rows = [
        {
            "criterion": measure.id,
            **interval_columns(measure.of_raters["human_alpha"]),
            "human_exact": measure.of_raters["human_exact"].value,
            "gate": gate_of(study, measure),
            "advice": f"{gate_advice(study, measure)} {inflated.get(measure.criterion.id, '')}".strip(),
        }
        for measure in study.measures
    ]
    return tabulate(rows, ["criterion", *INTERVAL, "human_exact", "gate", "advice"])


def severity_explains(study: Study, measure: Measure) -> causes.Finding | None:
    """The harsh or lenient rater, if without severity the raters would reach the bar or come near it."""
    without = measure.alpha_without_severity.value
    enough = min(study.bars.human_alpha, (study.bars.human_alpha + study.bars.human_alpha_floor) / 2)
    return causes.rater_severity(study, measure) if without is not None and without >= enough else None


def gate_advice(study: Study, measure: Measure) -> str:
    state = gate_of(study, measure)
    if not fails_gate(study, measure):
        return study.say(f"advice.{state}")
    if cause := causes.no_range(study, measure) or severity_explains(study, measure):
        return cause.change
    alpha = measure.of_raters["human_alpha"]
    if alpha.note == "one_rater":
        return study.say("advice.no_overlap")
    if state == "rate_more" and (batch := further_batch(alpha, stats.Bar(low=study.bars.human_alpha))):
        return study.say("advice.talk_then_rate", count=batch)
    levels = len(measure.criterion.steps)
    mend = study.say(
        "advice.mend_question" if levels == 2 else "advice.mend_levels" if levels == 3 else "advice.mend"
    )
    return f"{study.say('advice.not_by_rating')} {mend}"


def next_step(study: Study, measure: Measure) -> str:
    """Empty where nothing is left to do."""
    verdict, cause = standing(study, measure)
    if verdict in ("met", "human"):
        return ""
    if cause:
        return study.say(f"advice.{cause}")
    if verdict == "blocked" or gate_of(study, measure) == "unrated" or not study.run:
        return gate_advice(study, measure)
    if verdict == "uncalibrated":
        return _get_scores(study, measure)
    undecided = [name for name, outcome in bar_verdicts(study, measure).items() if outcome == "undecided"]
    if verdict == "not_met" and bar_verdicts(study, measure).get("human_alpha") == "not_met":
        return gate_advice(study, measure)
    if finding := causes.judge_constant(study, measure) or causes.no_range(study, measure):
        return finding.change
    shifted = causes.judge_shifted(study, measure)
    ranks_well = (measure.of_judge["spearman"].value or 0) >= causes.RANKS_WELL
    improve = (
        shifted.change if shifted and (shifted.clear or ranks_well) else study.say("advice.improve_judge")
    )
    if verdict == "not_met" or (shifted and shifted.clear):
        return improve
    if "human_alpha" in undecided and (finding := severity_explains(study, measure)):
        return finding.change
    return _settle(study, measure, undecided, improve)


def _settle(study: Study, measure: Measure, undecided: list[str], improve: str) -> str:
    figures, bars = estimates(study, measure), bars_of(study.bars)
    if any(
        figures[name].value is not None and not bars[name].holds(figures[name].value) for name in undecided
    ):
        return f"{study.say('advice.leans_below')} {improve}"
    batches = [further_batch(figures[name], bars[name]) or 0 for name in undecided]
    if all(batches):
        return study.say("advice.one_batch", count=max(batches))
    if "qwk" not in undecided:  # only under `every_bar`
        return f"{study.say('advice.not_by_rating')} {study.say('advice.other_rule')}"
    return f"{study.say('advice.not_by_rating')} {study.say('advice.use_as_provisional')}"


def _get_scores(study: Study, measure: Measure) -> str:
    statuses = unscored_cells(study).query("criterion == @measure.id").status
    if statuses.empty:
        return study.say("advice.only_anchors")
    return study.say(
        "advice.get_scores", cause=term(study.rubric.language, "status", statuses.mode().iloc[0])
    )
