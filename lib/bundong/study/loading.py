"""From a workspace's golden set to a Study of its raters."""

from dataclasses import replace

from bundong.errors import InputError
from bundong.study.freezing import is_frozen
from bundong.study.golden import Golden
from bundong.study.measures import Study
from bundong.study.rounds import ratings_for
from bundong.study.rubric import Rubric
from bundong.study.workspace import Part, Workspace

NO_DEV = "Bring them in with `bundong add`, have them rated, and seal; or add scripts.csv and ratings.csv."


def rated_study(space: Workspace, rubric: Rubric, golden: Golden, rating_round: str = "") -> Study:
    ratings = ratings_for(golden.ratings, rubric, space.rubrics, rating_round)
    golden = replace(golden, ratings=ratings)
    return Study(
        rubric,
        golden,
        bars=space.settings.bars,
        draws=space.draws,
        after_meeting=space.meetings.rounds_after(ratings),
    )


def part_study(space: Workspace, part: Part, rubric: Rubric, rating_round: str = "") -> Study:
    golden = space.part(part)
    if part == "practice":  # its rubric may have been changed since
        ratings = golden.ratings
        lowest = ratings.criterion.map({criterion.id: criterion.scale[0] for criterion in rubric.criteria})
        highest = ratings.criterion.map({criterion.id: criterion.scale[1] for criterion in rubric.criteria})
        off_the_scale = (ratings.score < lowest) | (ratings.score > highest)
        golden = replace(golden, ratings=ratings[~ratings.criterion.isin(ratings.criterion[off_the_scale])])
    return rated_study(space, rubric, golden, rating_round)


def dev_study(
    space: Workspace, rubric: str | None = None, script_set: str = "", rating_round: str = ""
) -> Study:
    """The dev set, or one named set of it, before any judge."""
    chosen = space.rubric(rubric)
    if not space.dev.ids:
        raise InputError(f"{space.root / 'golden' / 'dev'}: no scripts yet. {NO_DEV}")
    golden = space.dev.in_set(script_set)
    study = rated_study(space, chosen, golden, rating_round)
    frozen = is_frozen(space.frozen, golden, set(study.golden.ratings["round"]))
    return replace(study, golden=replace(study.golden, frozen=frozen))
