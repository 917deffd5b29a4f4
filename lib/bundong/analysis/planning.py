"""What more rating would buy, and which scripts to rate next."""

import numpy as np
import pandas as pd

from bundong import stats
from bundong.analysis.slices import lengths, slices
from bundong.analysis.study import Measure, Study
from bundong.analysis.verdicts import bar_verdicts, bars_of, estimates
from bundong.data.golden import Golden, joined

PLAN = ["criterion", "statistic", "width", "more_scripts", "their_rationales"]
PLAN += ["width_with_rater", "verdict_with_rater", "rater_rationales"]


def _width(estimate: stats.Estimate) -> float:
    return np.nan if estimate.low is None or estimate.high is None else estimate.high - estimate.low


def raters_a_script(measure: Measure) -> float:
    counts = measure.ratings.count(axis=1)
    return float(counts[counts > 0].mean())


def with_another_rater(measure: Measure, statistic: str) -> stats.Estimate:
    alpha, raters = measure.of_raters["human_alpha"], raters_a_script(measure)
    if statistic == "human_alpha":
        return stats.alpha_with_another_rater(alpha, raters)
    if statistic in ("qwk", "spearman") and alpha.value is not None:
        return stats.coefficient_with_another_rater(measure.of_judge[statistic], alpha, raters)
    return stats.Estimate(None, None, None, 0)


def plan(study: Study, every_bar: bool = False) -> pd.DataFrame:
    """For each undecided bar: the scripts that would settle it, or what one more rater would do."""
    rows, bars = [], bars_of(study.bars)
    for one in study.measures:
        for name, verdict in bar_verdicts(study, one).items() if one.ratings.size else ():
            if every_bar or verdict == "undecided":
                now, then = estimates(study, one)[name], with_another_rater(one, name)
                more = (stats.scripts_to_settle(now, bars[name]) or np.nan) - now.n
                outcome = None if then.low is None else stats.verdict(then, bars[name])
                rationales = np.ceil(more * raters_a_script(one))
                rows.append((one.id, name, _width(now), more, rationales, _width(then), outcome, now.n))
    return pd.DataFrame(rows, columns=PLAN).astype({"more_scripts": "Int64", "their_rationales": "Int64"})


def next_batch(rated: Golden, unrated: Golden, count: int = 10) -> pd.DataFrame:
    """Unrated scripts, one after another, each from the groups that are thinnest by then."""
    groups = slices(joined(rated, unrated)).drop(columns="set", errors="ignore").astype(object)
    size = lengths(joined(rated, unrated))
    if "length" in groups:
        known = size[rated.ids]
        groups.loc[size < known.min(), "length"] = f"< {known.min():,.0f}"
        groups.loc[size > known.max(), "length"] = f"> {known.max():,.0f}"
    chosen, left, rows = list(rated.ids), list(unrated.ids), list[tuple[str, str]]()
    while left and len(rows) < count and len(groups.columns):
        have = pd.DataFrame(
            {name: one[left].map(one[chosen].value_counts()).fillna(0) for name, one in groups.items()}
        )
        have = have.where(groups.loc[left].notna())
        best = (1 / (1 + have)).sum(axis=1).idxmax()
        adds_to = [f"{groups[name][best]} ({n:.0f})" for name, n in have.loc[best].dropna().items()]
        rows.append((best, ", ".join(adds_to)))
        chosen, left = [*chosen, best], [script for script in left if script != best]
    return pd.DataFrame(rows, columns=["script_id", "adds_to"])


def stability(study: Study) -> pd.DataFrame:
    """Criteria from the most scattered to the steadiest. `scatter` is the samples' range over the scale's."""
    rows = [
        (one.id, one.samples.shape[1], found["repeat_agreement"].value, spread.value, spread.low, spread.high)
        for one in study.judged
        if one.criterion.method == "llm"
        and (spread := (found := one.of_judge)["repeat_range"]).value is not None
    ]
    table = pd.DataFrame(rows, columns=["criterion", "samples", "all_agree", "estimate", "ci_low", "ci_high"])
    spans = {one.id: len(one.criterion.steps) - 1 for one in study.judged}
    table["scatter"] = table.estimate / table.criterion.map(spans)
    return table.sort_values("scatter", ascending=False, kind="stable", ignore_index=True)
