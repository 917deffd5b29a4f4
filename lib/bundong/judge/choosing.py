"""From a name, or from a run's recipe, to a Judge. Only this module tells the kinds apart."""

from pathlib import Path

from bundong.errors import InputError
from bundong.judge.baseline import BaselineJudge
from bundong.judge.client import Replies
from bundong.judge.derived import DerivedJudge
from bundong.judge.imported import ImportedJudge, ScoresOf, import_run
from bundong.judge.judge import Judge
from bundong.judge.model import Model, named_model
from bundong.judge.model_judge import ModelJudge
from bundong.judge.options import GIVEN_FOR_A_RUN, ModelOptions, names_a_model, with_defaults
from bundong.study.measures import Study
from bundong.study.recipe import BASELINE, DERIVED, MODEL, Recipe
from bundong.study.rubric import Rubric
from bundong.study.runs import Run, read_recipe
from bundong.study.services import PROFILES
from bundong.study.settings import Derived
from bundong.study.workspace import Workspace
from bundong.text import tidy

SCORE_FILES = (".csv", ".tsv", ".xlsx")
# The judges that are code and need no profile. The key is both the name and the `kind` of its recipe.
BUILT_IN: dict[str, type[Judge]] = {BASELINE: BaselineJudge}


def judge_name(space: Workspace, version: str, judge: str | None) -> str:
    """The judge asked for, else the one in the settings, else the only one that has a run."""
    if name := judge or space.settings.judge:
        return str(name) if Path(name).suffix.lower() in SCORE_FILES else tidy(name)
    existing = [name for name in space.judges(version) if name != BASELINE] or [BASELINE]
    if len(existing) > 1:
        raise InputError(
            f"{space.runs_folder(version)} has several runs: {', '.join(existing)}. "
            "Name one with --judge or, to compare, as VERSION/JUDGE."
        )
    return existing[0]


def name_or_import(space: Workspace, rubric: Rubric, judge: str | None) -> str:
    """As `judge_name`, but the path of a file of scores brings that file in."""
    name = judge_name(space, rubric.version, judge)
    return import_run(space, rubric, Path(name)) if Path(name).suffix.lower() in SCORE_FILES else name


def named_judge(
    space: Workspace, rubric: Rubric, name: str, options: ModelOptions, given: Run | None = None
) -> Judge:
    """The judge that this name stands for today. Scores that are `given` take the place of any other."""
    if derived := space.settings.derived(name):
        return _derived_judge(space, rubric, name, derived, options, given)
    if name in space.judges(rubric.version) and _stored_recipe(space, rubric, name).kind == DERIVED:
        raise InputError(f"{name} was made from other judges, but is no longer in bundong.yaml. Put it back.")
    if given:
        return ImportedJudge(space, name, lambda _: given)
    if name in BUILT_IN:
        if name in space.settings.judges:
            raise InputError(
                f"bundong.yaml, at judges: the name {name} is kept for a built-in one. Rename it."
            )
        return BUILT_IN[name](space, name)
    if name and (names_a_model(options) or _names_a_profile(space, rubric, name)):
        model = named_model(space, name, options)
        model.last_run = _stored_recipe(space, rubric, name)
        return ModelJudge(model)
    if options.get("retry_unscored") or options.get("batch") or options.get("reading"):
        raise InputError(
            f"--retry-unscored, --batch and --reading need a model: {name} has no profile to ask. "
            "Give --base-url and --model too."
        )
    return ImportedJudge(space, name)


def _stored_recipe(space: Workspace, rubric: Rubric, name: str) -> Recipe:
    return read_recipe(space.run_path(rubric.version, name))


def _derived_judge(
    space: Workspace, rubric: Rubric, name: str, derived: Derived, options: ModelOptions, given: Run | None
) -> DerivedJudge:
    """Scores that are `given` are those of its one member that is run elsewhere."""
    if names_a_model(options) or options.get("reading"):
        raise InputError(
            f"{name} is made from other judges: give --base-url, --model and --reading to those."
        )
    members = [_member(space, rubric, name, member, options) for member in derived.average]
    elsewhere = [member.name for member in members if member.scored_elsewhere]
    if given and len(elsewhere) != 1:
        raise InputError(
            f"--scores stands for one member that is run elsewhere, and {name} has {len(elsewhere)} of those."
        )
    if given:
        handed_over = ImportedJudge(space, elsewhere[0], lambda _: given)
        members = [handed_over if member.scored_elsewhere else member for member in members]
    return DerivedJudge(space, name, rubric, members, derived.rescale)


def _member(space: Workspace, rubric: Rubric, parent: str, name: str, options: ModelOptions) -> Judge:
    if space.settings.derived(name):
        raise InputError(
            f"bundong.yaml, at judges > {parent}: {name} is itself derived. Name its members instead."
        )
    stored = _stored_recipe(space, rubric, name)
    if stored.kind == MODEL:
        return named_judge(space, rubric, name, as_given_before(space, name, stored, options))
    return named_judge(space, rubric, name, options if _names_a_profile(space, rubric, name) else {})


def as_given_before(space: Workspace, name: str, stored: Recipe, options: ModelOptions) -> ModelOptions:
    """With the settings that this run took from its command line."""
    configured = space.settings.judges.get(name, {})
    keys = [key for key in GIVEN_FOR_A_RUN if key not in configured or key in stored.overridden]
    return with_defaults(options, {key: stored.settings.get(key) for key in keys})


def _names_a_profile(space: Workspace, rubric: Rubric, name: str) -> bool:
    """A shipped profile's name may also be that of a run made with other settings, or elsewhere."""
    if name in space.settings.judges:
        return True
    if name not in PROFILES:
        return False
    path = space.run_path(rubric.version, name)
    made_with = read_recipe(path).settings
    its_own_run = all(made_with.get(key) == PROFILES[name].get(key, "") for key in ("base_url", "model"))
    return its_own_run or not path.exists()


def recorded_judge(
    space: Workspace,
    study: Study,
    retry_unscored: bool = False,
    replies: Replies | None = None,
    scores_of: ScoresOf | None = None,
) -> Judge:
    """The very judge that made this study's run.

    Args:
        space: The workspace.
        study: With that run.
        retry_unscored: Whether a model is asked again where its stored replies are unusable.
        replies: Where a model's replies go. Default: the workspace's store.
        scores_of: Where a judge that is run elsewhere finds its scores of new scripts.
    """
    options = ModelOptions(retry_unscored=retry_unscored)

    def as_recorded(name: str, stored: Recipe) -> Judge:
        if stored.kind in BUILT_IN:
            judge = BUILT_IN[stored.kind](space, name)
        elif stored.kind == MODEL:
            profile = space.settings.profile(name, **{key: stored.settings[key] for key in GIVEN_FOR_A_RUN})
            judge = ModelJudge(Model(space, name, profile, options, replies))
            judge.model.keep_to(stored)
        else:
            return ImportedJudge(space, name, scores_of)
        if changed := stored.difference(judge.recipe):
            what = "The loaded model" if changed.endswith("loaded") else f"`{changed}`"
            raise InputError(f"{what} of {name} changed since its dev run. Run `bundong judge` again.")
        return judge

    if study.made_by.kind != DERIVED:
        return as_recorded(study.judge, study.made_by)
    if changed := what_changed(space, study):
        raise InputError(
            f"{changed} changed since the dev run of {study.judge}. "
            f"Run `bundong calibrate --judge {study.judge}` again."
        )
    members = [
        as_recorded(name, space.stored_run(study.rubric, name).made_by) for name in study.made_by.members
    ]
    return DerivedJudge(space, study.judge, study.rubric, members, bool(study.made_by.settings["rescale"]))


def what_changed(space: Workspace, study: Study) -> str:
    """The name of this study's judge, or of a member of it, if that is no longer what made the run."""
    stored = study.made_by
    if stored.made_elsewhere or (stored.kind != DERIVED and study.judge not in space.settings.judges):
        return ""
    options = ModelOptions()
    if stored.kind == MODEL:
        options = as_given_before(space, study.judge, stored, options)
    try:
        judge = named_judge(space, study.rubric, study.judge, options)
        for model in judge.models:
            model.may_look_up = False  # an analysis reads only files
        difference = stored.difference(judge.recipe)
        if isinstance(judge, DerivedJudge) and difference in ("", "members"):
            return judge.changed_member() or (study.judge if difference else "")
    except InputError:  # a profile has since been broken
        return study.judge
    return study.judge if difference else ""
