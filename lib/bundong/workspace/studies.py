"""From a workspace's golden set to a Study of its raters."""

import logging
from dataclasses import replace

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.data.freezing import is_frozen
from bundong.data.golden import Golden, joined
from bundong.data.rounds import ratings_for
from bundong.data.rubric import Rubric
from bundong.errors import InputError
from bundong.workspace.layout import Folder, Workspace, open_workspace
from bundong.workspace.sharing import loaded_once


def rated_study(space: Workspace, rubric: Rubric, golden: Golden, rating_round: str = "") -> Study:
    ratings = ratings_for(golden.ratings, rubric, space.rubrics, rating_round)
    return Study(
        rubric,
        replace(golden, ratings=ratings),
        bars=space.settings.bars,
        verdict_rule=space.settings.verdict_rule,
    )


def dev_study(
    space: Workspace, rubric: str | None = None, script_set: str = "", rating_round: str = ""
) -> Study:
    """The dev set, or one named set of it, before any judge."""
    chosen = space.rubric(rubric)
    if not space.dev.ids:
        raise InputError(f"{space.root / 'golden' / 'dev'}: no scripts yet. Add scripts.csv and ratings.csv.")
    golden = space.dev.in_set(script_set)
    study = rated_study(space, chosen, golden, rating_round)
    frozen = is_frozen(space.frozen, golden, set(study.golden.ratings["round"]))
    return replace(study, golden=replace(study.golden, frozen=frozen))


@loaded_once
def load_ratings(
    workspace: Folder = None, rubric: str | None = None, script_set: str = "", rating_round: str = ""
) -> Study:
    """Load the raters alone.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        script_set: Only this named set of the dev scripts.
        rating_round: Only the ratings made under this rubric version.

    Returns:
        A Study with no run.

    Example:
        >>> bundong.analysis.gate(bundong.load_ratings())
    """
    return dev_study(open_workspace(workspace), rubric, script_set, rating_round)


def next_batch(workspace: Folder = None, count: int = 10) -> pd.DataFrame:
    """Find the unrated scripts, in dev or the pool, that would widen the set's coverage most.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        count: How many to name.

    Returns:
        A row a script, best first, with the groups that it adds to.

    Example:
        >>> bundong.next_batch(count=5)
    """
    space = open_workspace(workspace)
    both = space.dev
    try:
        both = joined(both, space.pool)
    except InputError as error:  # a pool in the making is no reason to withhold a report
        logging.getLogger("bundong").warning("%s", error)
    rated = set(both.ratings.script_id)
    return analysis.next_batch(both.only(rated), both.only(set(both.ids) - rated), count)
