"""Each criterion's standing in plain words, and the one next step."""

import math
from collections.abc import Iterator

import pandas as pd

from bundong import stats
from bundong.analysis import causes
from bundong.analysis.errors import unscored_cells
from bundong.analysis.evidence import evidence_of
from bundong.analysis.tables import INTERVAL, interval_columns, study_table, tabulate
from bundong.analysis.trust import standing
from bundong.analysis.verdicts import (
    bar_verdicts,
    bars_of,
    further_batch,
    measured_bars,
    misses_in_words,
)
from bundong.messages import term
from bundong.study.gate import fails_gate, gate_of
from bundong.study.measures import Evidence, Measure, Study
from bundong.study.recipe import MODEL
from bundong.study.rounds import CONSENSUS

FIRST_DRAW, LATER_DRAW = 20, 30  # entries, as `confirm` draws them
LARGER_DRAWS = (50, 80)  # advised where the usual draw is hopeless
HOPELESS = 0.05  # a chance under this
READERS = 2  # of each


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
    if cause := _clearest(causes.no_range(study, measure), severity_explains(study, measure)):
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


def _clearest(*findings: causes.Finding | None) -> causes.Finding | None:
    """The first that is clear, or else the first."""
    return min(filter(None, findings), key=lambda finding: not finding.clear, default=None)


def next_step(study: Study, measure: Measure) -> str:
    """Empty where nothing is left to do."""
    verdict, cause = standing(study, measure)
    if verdict in ("met", "human"):
        return ""
    if cause in ("overfit", "overfit_overall", "due", "check_outdated"):
        return study.say(f"advice.{cause}")
    if verdict == "blocked" or gate_of(study, measure) == "unrated" or not study.run:
        return gate_advice(study, measure)
    if verdict == "uncalibrated":
        return _get_scores(study, measure)
    if bar_verdicts(study, measure).get("human_alpha") == "not_met":
        return gate_advice(study, measure)
    finding = _plain_cause(study, measure)
    if verdict == "not_met":
        return finding.change if finding else study.say("advice.improve_judge")
    return " ".join([*([finding.change] if finding else []), *_how_to_settle(study, measure)])


def _plain_cause(study: Study, measure: Measure) -> causes.Finding | None:
    shifted = causes.judge_shifted(study, measure)
    ranks_well = (measure.of_judge["spearman"].value or 0) >= causes.RANKS_WELL
    rescalable = shifted if shifted and (shifted.clear or ranks_well) else None
    return _clearest(causes.judge_constant(study, measure), causes.no_range(study, measure), rescalable)


def _how_to_settle(study: Study, measure: Measure) -> Iterator[str]:
    """The scripts that could still count, with what they cost the jurors and what they may bring."""
    evidence = evidence_of(study, measure)
    charges, pooled = evidence.deciding.charges, evidence.with_holdout
    if (charges.left_out or charges.setback) and measure.id in set(unscored_cells(study).criterion):
        yield study.say("advice.retry_unscored" if study.made_by.kind == MODEL else "advice.unscored")
    is_unpooled = not pooled or pooled.is_outdated
    if charges.passed_over:
        yield study.say("advice.passed_over", count=charges.passed_over)
        if evidence.check and is_unpooled:  # that is free, and changes the price of a draw
            return
    if (sealed := sum(evidence.sealed.values())) and is_unpooled:
        yield study.say("advice.check_again" if evidence.check else "advice.final_check", count=sealed)
    count, chance = _draw_to_advise(study, evidence)
    command = "bundong confirm" + (f" --count {count}" if count in LARGER_DRAWS else "")
    jurors = max(READERS, measure.ratings.shape[1])
    if charges.miss_cost and standing(study, measure).cause != "rare_misses":
        yield study.say("advice.rare_misses")
    yield study.say("advice.draw", command=command, count=count, readings=math.ceil(READERS * count / jurors))
    if chance is not None:
        percent = min(90, max(10, 10 * round(10 * chance)))
        yield study.say("advice.chance" if evidence.on_dev.n else "advice.chance_at_most", percent=percent)
    if evidence.qwk.value is not None and evidence.qwk.value < study.bars.qwk:
        yield study.say("advice.leans_below")


def _draw_to_advise(study: Study, evidence: Evidence) -> tuple[int, float | None]:
    """The smallest that is not hopeless, or else the largest, and the chance that it settles the matter."""
    look = evidence.deciding
    sharing, miss_cost = look.charges.sharing, look.charges.miss_cost
    # Further scripts dilute both alike.
    left_out = look.charges.weight_left_out + round(look.charges.setback * look.n)
    for count in (LATER_DRAW if study.draws else FIRST_DRAW, *LARGER_DRAWS):
        chance = stats.chance_to_settle(
            evidence.qwk, study.bars.qwk, look.n, count, sharing, left_out, miss_cost
        )
        if chance is None or chance >= HOPELESS:
            break
    return count, chance


def _get_scores(study: Study, measure: Measure) -> str:
    statuses = unscored_cells(study).query("criterion == @measure.id").status
    if statuses.empty:
        return study.say("advice.only_anchors")
    return study.say(
        "advice.get_scores", cause=term(study.rubric.language, "status", statuses.mode().iloc[0])
    )


@study_table
def summary(study: Study) -> pd.DataFrame:
    """Per criterion, in plain words: do the raters agree, does the judge, and what to do next."""
    table = pd.DataFrame(
        {
            "criterion": measure.id,
            "raters": _raters_in_words(study, measure),
            "judge": judge_in_words(study, measure),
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
    if measured_bars(study, measure).get("human_alpha") == "met":
        return study.say("raters.certain")
    if state == "passed" and not bars_of(study.bars)["human_alpha"].holds(
        measure.of_raters["human_alpha"].value
    ):
        return study.say("raters.enough")
    return study.say(f"raters.{state}")


def judge_in_words(study: Study, measure: Measure) -> str:
    verdict, cause = standing(study, measure)
    if cause or verdict not in ("met", "not_met", "undecided"):
        look = evidence_of(study, measure).deciding
        return study.say(f"judge.{cause or verdict}", counted=look.n, **look.charges._asdict())
    if verdict == "not_met":
        failed = [name for name, outcome in bar_verdicts(study, measure).items() if outcome == "not_met"]
        return study.say("judge.not_met", what=_listed(study, failed))
    if verdict == "met":
        return f"{study.say('judge.met')} {misses_in_words(study, measure)}"
    look = evidence_of(study, measure).deciding
    if look.value is None:
        return study.say("judge.unmeasured")
    return study.say(
        "judge.leans_met" if look.value >= study.bars.qwk else "judge.leans_not_met", counted=look.n
    )


def _listed(study: Study, statistics: list[str]) -> str:
    return ", ".join(study.say(f"plain.{name}") for name in statistics)
