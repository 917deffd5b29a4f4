"""The agreement table of loose files, without a workspace."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.data.golden import Golden
from bundong.data.ratings import Vocabulary, rating_tables, read_ratings
from bundong.data.rounds import newest_ratings
from bundong.data.rubric import OVERALL, Criterion, Rubric, parse_scale, read_rubric
from bundong.data.runs import read_run
from bundong.errors import InputError, refuse
from bundong.tabular.scores import Names


def agree(
    ratings: str | Path | Sequence[str | Path],
    scores: str | Path | None = None,
    scale: str | tuple[int, int] | None = None,
    rubric: str | Path | None = None,
) -> pd.DataFrame:
    """Make the agreement table for any files. It needs no workspace.

    Args:
        ratings: One file or several: CSV, TSV or xlsx, long or wide.
        scores: A judge's scores, to measure against the raters.
        scale: Such as `1-5`, or `0-1` for yes/no.
        rubric: A rubric file in place of `scale`, for names and differing scales.

    Returns:
        The table of `analysis.agreement`.

    Example:
        >>> bundong.agree("ratings.xlsx", "scores.csv", scale="1-5")
    """
    paths = [Path(ratings)] if isinstance(ratings, str | Path) else [Path(path) for path in ratings]
    if not scale and not rubric:
        raise InputError("Give the scale, as in --scale 1-5, or a rubric file with --rubric.")
    try:
        known = (
            Vocabulary([read_rubric(Path(rubric))], any_round=True)
            if rubric
            else Vocabulary(scale=parse_scale(scale))
        )
    except ValueError as error:
        raise InputError(f"--scale {scale}: {error}.") from None
    table, problems = read_ratings(rating_tables(paths), known)
    refuse(
        problems or ([] if len(table) else [f"{paths[0]}: no ratings under the header. Fill in the scores."])
    )
    if OVERALL in set(table.criterion.str.lower()):
        raise InputError(
            f"{paths[0]}: the name {OVERALL} is kept for the mean over criteria. Rename that criterion."
        )
    table = newest_ratings(table)
    criteria = tuple(
        Criterion(id=name, scale=known.scale) for name in sorted(set(table.criterion)) if known.scale
    )
    used = known.rubrics[0] if known.rubrics else Rubric.model_construct(version="-", criteria=criteria)
    golden = Golden(pd.DataFrame({"script_id": sorted(set(table.script_id))}), table)
    run = read_run(Path(scores), Vocabulary([used], Names(golden.ids))) if scores else None
    study = Study(used.model_copy(update={"language": "en"}), golden, run)
    for lost in analysis.unscored_reasons(study).itertuples(index=False):
        logging.getLogger("bundong").warning("%s: %s is unscored (%s) for %d script(s).", scores, *lost)
    return analysis.agreement(study)
