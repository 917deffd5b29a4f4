"""Does the judge look where the raters look?"""

import pandas as pd

from bundong.analysis.study import Study
from bundong.analysis.tables import study_table
from bundong.script.model import Script

PARTS_WITHOUT_SCENES = 4


def _scenes(script: Script, quotes: str) -> set[int]:
    """The scenes that these quotes come from; quarters, in a play with one scene."""
    passages = filter(None, map(script.locate, quotes.split("\n")))
    if len(script.scenes) > 1:
        return {passage.part for passage in passages}
    return {passage.first_line * PARTS_WITHOUT_SCENES // (len(script.lines) + 1) for passage in passages}


def quoted_scenes(study: Study) -> pd.DataFrame:
    """For each cell that both sides quoted: is the score right, and is any quote from a rater's scene?"""
    ratings = study.golden.ratings[study.golden.ratings.quote != ""]
    quoted, rows = study.cells.quote.to_dict(), []
    for script, own in ratings.groupby("script_id"):
        parsed, by_criterion = study.golden.parsed(script), own.groupby("criterion").quote.agg("\n".join)
        for measure in study.judged:
            theirs = _scenes(parsed, by_criterion.get(measure.criterion.id, ""))
            its = _scenes(parsed, quoted.get((script, measure.criterion.id), ""))
            if theirs and its and pd.notna(error := measure.judge[script] - measure.reference[script]):
                rows.append((measure.id, script, abs(error) <= 0.5, bool(theirs & its)))
    return pd.DataFrame(rows, columns=["criterion", "script_id", "right_score", "same_scene"])


@study_table
def quote_agreement(study: Study) -> pd.DataFrame:
    """How often the judge quoted a scene that a rater quoted, and where it was right from another."""
    rows = []
    for criterion, own in quoted_scenes(study).groupby("criterion", sort=False):
        from_elsewhere = own.script_id[own.right_score & ~own.same_scene]
        rows.append((criterion, len(own), own.same_scene.sum(), ", ".join(from_elsewhere)))
    return pd.DataFrame(rows, columns=["criterion", "scripts", "same_scene", "right_from_elsewhere"])
