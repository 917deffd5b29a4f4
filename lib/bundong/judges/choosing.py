"""From a name, or from a run's recipe, to a Judge. Only this module tells the kinds apart."""

from dataclasses import replace
from pathlib import Path

from bundong.analysis import Study
from bundong.data.recipe import BASELINE, MODEL
from bundong.data.rubric import Rubric
from bundong.data.runs import Run, read_recipe
from bundong.errors import InputError
from bundong.judges.baseline import BaselineJudge
from bundong.judges.imported import ImportedJudge, ScoresOf, import_run
from bundong.judges.judge import Judge
from bundong.judges.model import GIVEN_FOR_A_RUN, ModelJudge, named_model
from bundong.judges.options import ModelOptions
from bundong.llm import PROFILES, Replies
from bundong.workspace.layout import Workspace

SCORE_FILES = (".csv", ".tsv", ".xlsx")


def judge_name(space: Workspace, version: str, judge: str | None) -> str:
    """The judge asked for, else the one in the settings, else the only one that has a run."""
    if name := judge or space.settings.judge:
        return str(name)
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
    if given:
        return ImportedJudge(space, name, lambda _: given)
    if name == BASELINE:
        return BaselineJudge(space, name)
    if name and (options.name_a_model or _names_a_profile(space, rubric, name)):
        return named_model(space, name, options)
    if options.retry_unscored or options.batch or options.reading:
        raise InputError(
            f"--retry-unscored, --batch and --reading need a model: {name} has no profile to ask. "
            "Give --base-url and --model too."
        )
    return ImportedJudge(space, name)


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
    if study.made_by.kind == BASELINE:
        return BaselineJudge(space, study.judge)
    if study.made_by.kind != MODEL:
        return ImportedJudge(space, study.judge, scores_of)
    profile = space.settings.profile(
        study.judge, **{key: study.made_by.settings[key] for key in GIVEN_FOR_A_RUN}
    )
    judge = ModelJudge(space, study.judge, profile, ModelOptions(retry_unscored=retry_unscored), replies)
    if changed := study.made_by.difference(judge.recipe):
        raise InputError(
            f"`{changed}` of {study.judge} changed since its dev run. Run `bundong judge` again."
        )
    return judge


def has_changed(space: Workspace, study: Study) -> bool:
    """Whether `bundong.yaml` now describes another judge than the one that made this study's run."""
    configured = space.settings.judges.get(study.judge)
    if configured is None or study.made_by.made_elsewhere:
        return False
    options = ModelOptions()
    for key in GIVEN_FOR_A_RUN:
        if key not in configured or key in study.made_by.overridden:
            options = replace(options, **{key: study.made_by.settings.get(key)})  # type: ignore[arg-type]
    try:
        return not named_judge(space, study.rubric, study.judge, options).recipe.same_judge(study.made_by)
    except InputError:  # the profile has since been broken
        return True
