"""The model behind a local address, as part of a judge. The first one that is met there goes unmarked."""

from bundong.files import is_read_only, locked, read_json, write_json
from bundong.judge.client.adapting import Loaded
from bundong.judge.client.loaded import loaded_model, without_folder
from bundong.judge.model_changes import dev_recipes
from bundong.study.profiles import Profile
from bundong.study.workspace import Workspace

UNNAMED = "unnamed"


def look_up(space: Workspace, profile: Profile) -> Loaded | None:
    """None where the server does not answer."""
    name = loaded_model(profile) if profile.is_local else ""
    if name is None:
        return None
    first = _first(space, profile, name) if profile.is_local else ""
    is_first = not first or first in (name, name.rpartition(" ")[0])
    return Loaded(name, "" if is_first else name or UNNAMED)


def remember(space: Workspace, profile: Profile, loaded: Loaded) -> None:
    """Before any reply is stored."""
    path, entry = space.adaptations_path, _entry(profile)
    if not loaded.name or is_read_only(space.root):
        return
    first = _first(space, profile, loaded.name) if loaded.mark else loaded.name
    if read_json(path).get(entry) != first:
        with locked(path):
            write_json(path, read_json(path) | {entry: first})


def _entry(profile: Profile) -> str:
    return f"first at {profile.base_url} as {profile.model}"


def _first(space: Workspace, profile: Profile, now: str) -> str:
    """As it was remembered, or else as the runs on file tell."""
    if first := read_json(space.adaptations_path).get(_entry(profile)):
        return first
    asked = {"base_url": profile.base_url, "model": profile.model}
    runs = [recipe for recipe in dev_recipes(space) if asked.items() <= recipe.settings.items()]
    if unmarked := [recipe.loaded for recipe in runs if recipe.loaded and "loaded" not in recipe.settings]:
        return unmarked[0]
    if any("loaded" in recipe.settings for recipe in runs):
        return UNNAMED
    # Where a run has no record of it, its replies may still have named the model's file.
    answered = (without_folder(name) for recipe in runs for name in recipe.names_answered - {profile.model})
    return min(answered, default="") if now else ""
