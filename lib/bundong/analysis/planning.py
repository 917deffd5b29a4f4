"""What more rating would buy, and which scripts to rate next."""

import numpy as np
import pandas as pd

from bundong import stats
from bundong.analysis.slices import lengths, slices
from bundong.analysis.study import Measure, Study
from bundong.analysis.tables import study_table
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


@study_table
def plan(study: Study, every_bar: bool = False) -> pd.DataFrame:
    """For each undecided bar: the scripts that would settle it, or what one more rater would do."""
    bars = bars_of(study.bars)
    rows = []
    for measure in study.measures:
        for name, verdict in bar_verdicts(study, measure).items() if measure.ratings.size else ():
            if not every_bar and verdict != "undecided":
                continue
            now = estimates(study, measure)[name]
            then = with_another_rater(measure, name)
            more_scripts = (stats.scripts_to_settle(now, bars[name]) or np.nan) - now.n
            rows.append(
                {
                    "criterion": measure.id,
                    "statistic": name,
                    "width": _width(now),
                    "more_scripts": more_scripts,
                    "their_rationales": np.ceil(more_scripts * raters_a_script(measure)),
                    "width_with_rater": _width(then),
                    "verdict_with_rater": None if then.low is None else stats.verdict(then, bars[name]),
                    "rater_rationales": now.n,
                }
            )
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
            {name: group[left].map(group[chosen].value_counts()).fillna(0) for name, group in groups.items()}
        )
        have = have.where(groups.loc[left].notna())
        best = (1 / (1 + have)).sum(axis=1).idxmax()
        adds_to = [f"{groups[name][best]} ({n:.0f})" for name, n in have.loc[best].dropna().items()]
        rows.append((best, ", ".join(adds_to)))
        chosen, left = [*chosen, best], [script for script in left if script != best]
    return pd.DataFrame(rows, columns=["script_id", "adds_to"])


def stability(study: Study) -> pd.DataFrame:
    """Criteria from the most scattered to the steadiest. `scatter` is the samples' range over the scale's."""
    rows = []
    for measure in study.judged:
        agree, spread = measure.of_judge["repeat_agreement"], measure.of_judge["repeat_range"]
        if measure.criterion.method == "llm" and spread.value is not None:
            rows.append(
                (measure.id, measure.samples.shape[1], agree.value, spread.value, spread.low, spread.high)
            )
    table = pd.DataFrame(rows, columns=["criterion", "samples", "all_agree", "estimate", "ci_low", "ci_high"])
    spans = {measure.id: len(measure.criterion.steps) - 1 for measure in study.judged}
    table["scatter"] = table.estimate / table.criterion.map(spans)
    return table.sort_values("scatter", ascending=False, kind="stable", ignore_index=True)
