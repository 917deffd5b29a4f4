"""Which wordings were written before a script's ratings, and so cannot have been fitted to its misses."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from bundong.errors import InputError
from bundong.files import read_entries
from bundong.judge.model import named_model
from bundong.judge.prompt import read_prompt
from bundong.study.recipe import Recipe
from bundong.study.rubric import Rubric, texts_of
from bundong.study.scorings import record_dating
from bundong.study.subjects import wording_told
from bundong.study.tries import Tries
from bundong.study.workspace import Workspace


def date_wordings(space: Workspace, rubric: Rubric, marks: Collection[Collection[str]]) -> None:
    """Records those that were tried, and this rubric's under the default prompt and under each profile.

    Args:
        space: The workspace.
        rubric: The version under which the scripts are rated.
        marks: Of each script that has no rating so far, from `marks_of`.
    """
    if marks:
        tried = {one.wording for one in Tries(read_entries(space.tries_path)).all}
        record_dating(space, marks, tried | _wordings(rubric, _recipes(space)))


def _wordings(rubric: Rubric, recipes: Sequence[Recipe]) -> set[str]:
    texts = [text for criterion in rubric.criteria for text in texts_of(criterion, rubric).values()]
    return {wording_told(text, recipe) for text in texts for recipe in recipes}


def _recipes(space: Workspace) -> list[Recipe]:
    recipes = [Recipe()]
    with suppress(InputError):  # a prompt that is being written must not hold up the jurors
        recipes.append(Recipe(prompt_text=read_prompt(space, "").text))
    for name in space.settings.judges:
        with suppress(InputError):  # a derived judge, or a profile that cannot run
            model = named_model(space, name, {})
            model.may_look_up = False
            recipes.append(model.recipe)
    return recipes
