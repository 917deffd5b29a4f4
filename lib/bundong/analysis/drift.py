"""Whether a calibration still holds."""

import pandas as pd

from bundong import stats
from bundong.analysis.errors import correlation
from bundong.analysis.slices import lengths
from bundong.analysis.study import Study
from bundong.analysis.verdicts import explain, figure, tabulate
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


def spot_check(dev: Study, spot: Study) -> pd.DataFrame:
    """The correlation against its bar, and whether the bias has left its calibrated level."""
    calibrated = {one.id: one for one in dev.judged}
    found = {
        one.id: (
            correlation(old.judge, old.reference),
            correlation(one.judge, one.reference),
            old.of_judge["bias"],
            one.of_judge["bias"],
        )
        for one in spot.judged
        if (old := calibrated.get(one.id)) and one.error.notna().any()
    }
    if found:
        a, b, c, d = map(stats.average, zip(*found.values(), strict=True))
        found[OVERALL] = a, b, c, d
    rows = []
    for criterion, (was, now, old_bias, bias) in found.items():
        correlates = stats.verdict(now, stats.Bar(low=dev.bars.spot_correlation))
        stays = stats.verdict(stats.gap(bias, old_bias), stats.Bar(-dev.bars.spot_bias, dev.bars.spot_bias))
        for name, before, after, verdict in (
            ("pearson", was, now, correlates),
            ("bias", old_bias, bias, stays),
        ):
            rows.append(
                {"criterion": criterion, "statistic": name, "calibrated": before.value, **figure(after)}
                | {"verdict": verdict, "note": explain(dev, after)}
            )
    return tabulate(rows, COLUMNS)
