"""What rescaling did to a judge."""

import pandas as pd

from bundong import stats
from bundong.analysis.study import Study
from bundong.analysis.tables import INTERVAL, interval_columns, study_table, tabulate


@study_table
def rescaling(study: Study) -> pd.DataFrame:
    """For each rescaled criterion: its map, then bias and QWK before it and after it."""
    rows = []
    for measure in study.judged:
        if measure.line is None:
            continue
        raw, reference = measure.unrescaled.to_numpy(), measure.reference.to_numpy()
        rows.append(
            {
                "criterion": measure.id,
                **measure.line._asdict(),
                "raw_bias": stats.bias(raw, reference).value,
                "bias": measure.of_judge["bias"].value,
                "raw_qwk": stats.qwk(raw, reference).value,
                **interval_columns(measure.qwk),
            }
        )
    return tabulate(rows, ["criterion", "slope", "intercept", "raw_bias", "bias", "raw_qwk", *INTERVAL])
