"""How far a criterion can be trusted. Every page, `--strict` and `review` ask here."""

from typing import NamedTuple

from bundong import stats
from bundong.analysis.evidence import evidence_of
from bundong.analysis.verdicts import verdict_on_dev
from bundong.study.measures import Evidence, Measure, Study


class Standing(NamedTuple):
    """`cause` is what kept the verdict from being that of the bars on dev."""

    verdict: str
    cause: str = ""


def standing(study: Study, measure: Measure) -> Standing:
    """The gate and the vetoes; then the final checks and drift; then QWK on the scripts that count.

    Args:
        study: From `load_study`, which brings the tries, the final checks and the reasons to recalibrate.
        measure: One of `study.measures`.
    """
    on_dev = verdict_on_dev(study, measure)
    if on_dev not in ("met", "undecided"):
        return Standing(on_dev)
    evidence, bar = evidence_of(study, measure), stats.Bar(low=study.bars.qwk)
    if evidence.failed == "overfit":
        return Standing("not_met", "overfit")
    if (high := evidence.deciding.high) is not None and not bar.holds(high):
        return Standing("not_met", "counted")
    if study.due:
        return Standing("due", "due")
    if evidence.failed:
        return Standing("undecided", evidence.failed)
    if _is_proven(evidence, bar):
        return Standing("met")
    return Standing("undecided", _why_unproven(evidence, bar, on_dev))


def _is_proven(evidence: Evidence, bar: stats.Bar) -> bool:
    """A final check whose dev scores have changed since can withhold a `met`, but cannot give one."""
    look = evidence.deciding
    return bar.holds(look.least) and (not look.is_outdated or bar.holds(evidence.on_dev.least))


def _why_unproven(evidence: Evidence, bar: stats.Bar, on_dev: str) -> str:
    look = evidence.deciding
    if look.is_outdated and bar.holds(look.least):
        return "check_outdated"
    if bar.holds(look.low_of_tries):
        if not bar.holds(look.low_at_even_spread):
            return "extremes"
        if not bar.holds(look.low_of_misses):
            return "rare_misses"
        return "setback" if look.charges.setback else "left_out"
    if bar.holds(look.low):
        return "many_tries"
    if evidence.tuned:
        return evidence.tuned
    if on_dev != "met":
        return ""
    return "copies" if evidence.copies else "with_holdout" if look.sealed else ""


def standings(study: Study) -> dict[str, str]:
    """Each criterion's standing, by its id.

    Args:
        study: From `load_study`.
    """
    return {measure.id: standing(study, measure).verdict for measure in study.measures}
