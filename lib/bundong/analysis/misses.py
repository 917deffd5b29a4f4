"""What a `met` may hide: gross misses that are too rare for a small sample to show."""

import math

import pandas as pd

from bundong import stats
from bundong.analysis.study import Measure, Study
from bundong.analysis.tables import study_table

GROSS = 2  # levels


def _gross_misses(measure: Measure) -> tuple[int, int]:
    """Their count, and that of the scripts compared. On yes/no, the opposite answer is one."""
    errors = measure.error.dropna().abs().round(9)
    gross = errors > 0.5 if len(measure.criterion.steps) == 2 else errors >= GROSS
    return int(gross.sum()), len(errors)


@study_table
def gross_misses(study: Study) -> pd.DataFrame:
    """Per criterion: the misses of two levels or more, and the one-sided 95% bound on their share."""
    counted = [(measure.id, *_gross_misses(measure)) for measure in study.judged]
    rows = [(name, count, scripts, stats.most_share(count, scripts)) for name, count, scripts in counted]
    return pd.DataFrame(rows, columns=["criterion", "misses", "n", "most_share"])


def misses_in_words(study: Study, measure: Measure) -> str:
    count, scripts = _gross_misses(measure)
    most = stats.most_share(count, scripts)
    return study.say(
        "misses.some" if count else "misses.none",
        what=study.say("misses.opposite" if len(measure.criterion.steps) == 2 else "misses.two_levels"),
        count=count,
        scripts=scripts,
        most=share_in_words(study, most),
    )


def share_in_words(study: Study, share: float) -> str:
    """`1 in 7` is easier to picture, but too coarse for a large share. It errs on the safe side."""
    if share > 0.25:
        return study.say("misses.percent", percent=math.ceil(share * 100))
    return study.say("misses.one_in", count=math.floor(1 / share))
