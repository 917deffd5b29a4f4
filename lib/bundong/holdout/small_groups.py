"""A figure on a few sealed scripts would tell their own scores."""

from dataclasses import replace

import pandas as pd

from bundong.analysis import Study

LEAST_SCRIPTS = 5
FIGURES = ["holdout", "estimate", "ci_low", "ci_high", "detectable"]


def without_small_groups(held: Study) -> Study:
    """Dropped before anything is computed, or they could be worked out from the mean over the criteria."""
    ratings, rows = held.golden.ratings, held.run.rows if held.run else None
    for measure in held.measures:
        scripts = measure.asked.index[measure.asked]
        if measure.reference.count() < LEAST_SCRIPTS:
            ratings = ratings[
                ~((ratings.criterion == measure.criterion.id) & ratings.script_id.isin(scripts))
            ]
        if rows is not None and measure.error.count() < LEAST_SCRIPTS:
            rows = rows[~((rows.criterion == measure.criterion.id) & rows.script_id.isin(scripts))]
    run = replace(held.run, rows=rows) if held.run else None
    return replace(held, golden=replace(held.golden, ratings=ratings), run=run)


def withheld(table: pd.DataFrame, dev: Study) -> pd.DataFrame:
    """Blanks each row that still rests on too few."""
    is_small = table.n < LEAST_SCRIPTS
    table = table.copy()
    table.loc[is_small, [name for name in FIGURES if name in table]] = float("nan")
    table.loc[is_small & table.verdict.isin(["met", "not_met"]), "verdict"] = "undecided"
    was_measured = table.dev.notna() if "dev" in table else True  # or the note gives another cause
    table.loc[is_small & was_measured, "note"] = dev.say("final.too_few", least=LEAST_SCRIPTS)
    return table
