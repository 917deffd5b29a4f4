"""The hashes by which a wording and a judge are known. Names are no part of them."""

from bundong.study.recipe import Recipe
from bundong.study.workspace import STARTER
from bundong.text import fingerprint


def short_hash(*parts: object) -> str:
    return fingerprint(parts)[:16]


def wording_of(text: str, prompt: str = "") -> str:
    is_default = prompt.strip() == (STARTER / "prompts" / "default.md").read_text(encoding="utf-8").strip()
    return short_hash(text, "" if is_default else prompt.strip())


def wording_told(text: str, recipe: Recipe) -> str:
    """The hash of a rubric's text with all else that this model is told."""
    return wording_of(short_hash(text, recipe.told) if recipe.told else text, recipe.prompt_text)


def judge_of(recipe: Recipe) -> str:
    """Of a model."""
    return short_hash(recipe.kind, recipe.but_for_epoch.settings)
