"""Dev against the holdout: was the rubric fitted to the scripts that it was revised on?"""

import pandas as pd

from bundong import stats
from bundong.analysis.study import Study
from bundong.analysis.verdicts import INTERVAL, explain, figure, is_blocked, tabulate
from bundong.data.rubric import OVERALL

GAP_COLUMNS = ["criterion", "dev", "holdout", *INTERVAL, "detectable", "verdict", "note"]
# (z at 0.975 + z at 0.8) / z at 0.975: how many arms of the interval a gap needs to be found four times
# in five.
ARMS_FOR_POWER = 1.43


def holdout_gaps(dev: Study, holdout: Study) -> pd.DataFrame:
    """QWK on dev minus QWK on the holdout. `not_met` is overfitting: the whole interval is above the bar."""
    held = {one.id: one.of_judge["qwk"] for one in holdout.judged}
    pairs = {
        one.id: (one.of_judge["qwk"], held[one.id], is_blocked(dev, one))
        for one in dev.judged
        if one.id in held
    }
    both = [pair for pair in pairs.values() if pair[0].value is not None and pair[1].value is not None]
    pairs[OVERALL] = (
        stats.average(p[0] for p in both),
        stats.average(p[1] for p in both),
        any(p[2] for p in both),
    )
    rows = []
    for criterion, (before, after, blocked) in pairs.items():
        gap = stats.gap(before, after)
        arm = None if gap.value is None or gap.low is None else gap.value - gap.low
        detectable = None if arm is None else dev.bars.gap + ARMS_FOR_POWER * arm
        verdict = "blocked" if blocked else stats.verdict(gap, stats.Bar(high=dev.bars.gap))
        row = {
            "criterion": criterion,
            "dev": before.value,
            "holdout": after.value,
            **figure(gap),
            "n": after.n,
        }
        rows.append(row | {"detectable": detectable, "verdict": verdict, "note": explain(dev, gap)})
    return tabulate(rows, GAP_COLUMNS)
