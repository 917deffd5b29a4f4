"""Where and how the judge departs from the raters."""

from itertools import combinations

import pandas as pd

from bundong import stats
from bundong.analysis.raters import raters_words
from bundong.analysis.study import Measure, Study
from bundong.analysis.verdicts import INTERVAL, figure, is_blocked, tabulate


def levels_of(scores: pd.Series) -> pd.Series:
    scores = scores.dropna()
    return pd.Series(stats.round_half_up(scores.to_numpy()), scores.index).astype(int)


def distributions(study: Study) -> pd.DataFrame:
    """The share of each level among single ratings and among the judge's rounded scores."""
    rows = []
    for one in study.measures:
        given = one.ratings.stack().dropna() if one.ratings.shape[1] else one.reference
        for source, scores in (("raters", given), ("judge", one.judge)):
            counts = levels_of(scores).value_counts().reindex(one.criterion.steps, fill_value=0)
            rows += [
                (one.id, source, level, n, n / counts.sum()) for level, n in counts.items() if counts.any()
            ]
    return pd.DataFrame(rows, columns=["criterion", "source", "level", "count", "share"])


def score_pairs(study: Study) -> pd.DataFrame:
    rows = [
        (one.id, script, reference, judge)
        for one in study.judged
        for script, reference, judge in pd.concat([one.reference, one.judge], axis=1).dropna().itertuples()
    ]
    return pd.DataFrame(rows, columns=["criterion", "script_id", "reference", "judge"])


def confusion(study: Study) -> pd.DataFrame:
    """How many scripts got each pair of rounded reference and rounded judge score."""
    rows = []
    for one in study.judged:
        counts = pd.concat([levels_of(one.reference), levels_of(one.judge)], axis=1).dropna().value_counts()
        steps = one.criterion.steps if len(counts) else ()
        rows += [(one.id, a, b, int(counts.get((a, b), 0))) for a in steps for b in steps]
    return pd.DataFrame(rows, columns=["criterion", "reference", "judge", "count"])


def worst_misses(study: Study, most: int = 6) -> pd.DataFrame:
    """The largest errors, with what the raters and the judge said."""
    misses = [
        ((-size, rank), one, script)
        for one in study.judged
        for rank, (script, size) in enumerate(one.error.abs().round(9).nlargest(most).items())
        if size > 0
    ]
    rows = []
    for _, one, script in sorted(misses, key=lambda miss: miss[0])[:most]:
        said = study.cells.loc[script, one.criterion.id]
        quotes = study.golden.parsed(script).placed(said.quote)
        scores = one.reference[script], one.judge[script]
        rows.append((one.id, script, *scores, raters_words(study, one, script), said.rationale, quotes))
    columns = ["criterion", "script_id", "reference", "judge", "raters_said", "judge_said", "quote"]
    return pd.DataFrame(rows, columns=columns)


def unscored_cells(study: Study) -> pd.DataFrame:
    """Each cell with no usable sample, and why."""
    statuses = study.cells.status.to_dict()
    rows = [
        (one.id, script, status)
        for one in study.judged
        for script in one.asked.index[one.asked]
        if (status := statuses.get((script, one.criterion.id), _absent(study, one))) != "ok"
    ]
    return pd.DataFrame(rows, columns=["criterion", "script_id", "status"])


def _absent(study: Study, measure: Measure) -> str:
    return "gate" if is_blocked(study, measure) and measure.judge.isna().all() else "missing"


def cell_counts(study: Study) -> pd.DataFrame:
    """Per criterion: how many scripts were scored, lost or set aside, and how many the figures rest on."""
    unscored, rows = unscored_cells(study), []
    for one in study.judged:
        anchors = one.asked[one.asked.index.isin(one.criterion.anchor_scripts)].sum()
        lost = (unscored.criterion == one.id).sum()
        rows.append((one.id, one.asked.sum(), lost, anchors, one.error.count()))
    return pd.DataFrame(rows, columns=["criterion", "scripts", "unscored", "anchor_scripts", "compared"])


def unscored_reasons(study: Study) -> pd.DataFrame:
    return unscored_cells(study).groupby(["criterion", "status"], sort=False).size().reset_index(name="count")


def correlation(a: pd.Series, b: pd.Series) -> stats.Estimate:
    return stats.pearson(a.to_numpy(), b.to_numpy())


def criterion_correlations(study: Study) -> pd.DataFrame:
    """Pearson correlation between each two criteria, among the raters and in the judge."""
    rows = [
        {"criterion": a.id, "other": b.id, "source": source, **figure(found)}
        for a, b in combinations(study.measures, 2)
        for source, found in (
            ("raters", correlation(a.reference, b.reference)),
            ("judge", correlation(a.judge, b.judge)),
        )
        if found.n
    ]
    return tabulate(rows, ["criterion", "other", "source", *INTERVAL])
