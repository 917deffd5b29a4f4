"""Whether a calibration still holds."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from bundong import stats
from bundong.analysis.errors import correlation
from bundong.analysis.slices import lengths
from bundong.analysis.study import Measure, Study
from bundong.analysis.tables import explain, interval_columns, tabulate
from bundong.data.golden import Golden
from bundong.data.rubric import OVERALL
from bundong.tabular.scores import Names

# Submissions a little shorter or longer than any golden script are still the same kind.
LENGTH_MARGIN = 1.25
COLUMNS = ["criterion", "statistic", "calibrated", "estimate", "ci_low", "ci_high", "n", "verdict", "note"]


def outside_coverage(golden: Golden, submissions: Golden) -> pd.DataFrame:
    """Submissions of a genre, or of a length, that the golden set does not have."""
    genres, known = Names(filter(None, golden.column("genre").values())), lengths(golden)
    rows = [
        (script, "genre", genre)
        for script, genre in submissions.column("genre").items()
        if genre and genres.ids and not genres.find(genre)
    ]
    rows += [
        (script, "length", f"{length:,.0f}")
        for script, length in lengths(submissions).items()
        if length < known.min() / LENGTH_MARGIN or length > known.max() * LENGTH_MARGIN
    ]
    return pd.DataFrame(rows, columns=["script_id", "slice", "value"])


class Figures(NamedTuple):
    correlation: stats.Estimate
    bias: stats.Estimate


def _figures(measure: Measure) -> Figures:
    return Figures(correlation(measure.judge, measure.reference), measure.of_judge["bias"])


def _mean(parts: Iterable[Figures]) -> Figures:
    return Figures(*map(stats.average, zip(*parts, strict=True)))


def spot_check(dev: Study, spot: Study) -> pd.DataFrame:
    """The correlation against its bar, and whether the bias has left its calibrated level."""
    calibrated = {measure.id: measure for measure in dev.judged}
    checked = [measure for measure in spot.judged if measure.id in calibrated and measure.error.notna().any()]
    before = {measure.id: _figures(calibrated[measure.id]) for measure in checked}
    after = {measure.id: _figures(measure) for measure in checked}
    if checked:
        before[OVERALL] = _mean(before.values())
        after[OVERALL] = _mean(after.values())
    rows = []
    for criterion, now in after.items():
        was = before[criterion]
        correlates = stats.verdict(now.correlation, stats.Bar(low=dev.bars.spot_correlation))
        stays = stats.verdict(
            stats.gap(now.bias, was.bias), stats.Bar(-dev.bars.spot_bias, dev.bars.spot_bias)
        )
        for statistic, old, new, verdict in (
            ("pearson", was.correlation, now.correlation, correlates),
            ("bias", was.bias, now.bias, stays),
        ):
            row = {"criterion": criterion, "statistic": statistic, "calibrated": old.value}
            rows.append(row | interval_columns(new) | {"verdict": verdict, "note": explain(dev, new)})
    return tabulate(rows, COLUMNS)
