"""Which round of ratings a rubric version is measured against."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bundong.data.rubric import Criterion, Rubric
from bundong.errors import InputError
from bundong.text import natural_order


def with_rounds(ratings: pd.DataFrame, rubrics: Sequence[Rubric]) -> pd.DataFrame:
    """Ratings that state no round belong to the earliest rubric that they all fit."""
    unstated = ratings[ratings["round"] == ""].groupby("criterion").score.agg(["min", "max"])

    def misfits(rubric: Rubric) -> int:
        count = 0
        for name, lowest, highest in unstated.itertuples():
            criterion = rubric.criterion(name)
            if not criterion or lowest < criterion.scale[0] or highest > criterion.scale[1]:
                count += 1
        return count

    return ratings.assign(round=ratings["round"].replace("", min(rubrics, key=misfits).version))


def ratings_for(
    ratings: pd.DataFrame, rubric: Rubric, rubrics: Sequence[Rubric], only: str = ""
) -> pd.DataFrame:
    """For each script and criterion, the newest round up to this version that used the same scale."""
    rounds = sorted(set(ratings["round"]), key=natural_order)
    if only and only not in rounds:
        raise InputError(f"No ratings of round {only}. The rounds are: {', '.join(rounds)}.")
    earlier = [name for name in rounds if natural_order(name) <= natural_order(rubric.version)]
    preferred = [only] if only else [*reversed(earlier), *rounds[len(earlier) :]]
    versions = {known.version: known for known in rubrics}
    for criterion in rubric.criteria:
        _check_map(rubric, criterion, [versions[name] for name in earlier if name in versions])
    carried = [
        _carried(ratings[ratings["round"] == name], versions.get(name, rubric), rubric, criterion)
        for name in preferred
        for criterion in rubric.criteria
    ]
    usable = pd.concat([ratings[:0], *carried], ignore_index=True)
    best_round = usable.groupby(["script_id", "criterion"])["round"].transform("first")
    return usable[usable["round"] == best_round]


def _levels(criterion: Criterion) -> dict[int, int]:
    declared = criterion.ratings_from.levels if criterion.ratings_from else {}
    return dict(sorted(declared.items())) or {level: level for level in criterion.steps}


def _sources(criterion: Criterion, rated_under: Rubric) -> list[Criterion]:
    """The criteria whose ratings count for this one, as that rubric had them. Empty unless it had all."""
    sources = list(filter(None, map(rated_under.criterion, criterion.sources)))
    return sources if len(sources) == len(criterion.sources) else []


def _unmapped(criterion: Criterion, sources: list[Criterion]) -> list[Criterion]:
    """The sources whose levels are not just those that the criterion maps."""
    return [source for source in sources if list(source.steps) != list(_levels(criterion))]


def _check_map(rubric: Rubric, criterion: Criterion, rated_under: Sequence[Rubric]) -> None:
    """A map must fit one round. Rounds on still other scales are left out."""
    rounds = [_sources(criterion, earlier) for earlier in rated_under if earlier.version != rubric.version]
    unfit = [_unmapped(criterion, sources) for sources in rounds if sources]
    if criterion.ratings_from and unfit and all(unfit):
        source = unfit[0][0]
        raise InputError(
            f"rubrics/{rubric.version}.yaml, criterion {criterion.id}: {source.id} was rated from "
            f"{source.scale[0]} to {source.scale[1]}. Map each of those levels under ratings_from > levels."
        )


def _carried(
    ratings: pd.DataFrame, rated_under: Rubric, rubric: Rubric, criterion: Criterion
) -> pd.DataFrame:
    """One round's ratings as ratings of this criterion, where they can be."""
    mapping = criterion.ratings_from
    same = rated_under.criterion(criterion.id)
    later = natural_order(rated_under.version) >= natural_order(rubric.version)
    if same and same.scale == criterion.scale and (later or not mapping or same.ratings_from == mapping):
        return ratings[ratings.criterion == criterion.id]
    sources = _sources(criterion, rated_under)
    if not mapping or not sources or _unmapped(criterion, sources):
        return ratings[:0]
    levels = _levels(criterion)
    old = ratings[ratings.criterion.isin(criterion.sources)]
    old = old.assign(score=np.interp(old.score, list(levels), list(levels.values())))
    merged = old.groupby(["script_id", "rater", "round"], as_index=False).agg(
        score=("score", "mean"),
        parts=("score", "count"),
        rationale=("rationale", " ".join),
        quote=("quote", "\n".join),
    )
    return merged[merged.parts == len(sources)].drop(columns="parts").assign(criterion=criterion.id)
