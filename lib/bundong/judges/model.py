"""From a judge's name and a run's options to the models that are asked."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from bundong.analysis import Study
from bundong.errors import InputError
from bundong.judges.live import Models, recorded_settings
from bundong.llm import Asker, BatchAsker, Budget, Planner, Profile, Replies, ReplyStore
from bundong.workspace.layout import Workspace


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `run_judge` and `calibrate`."""

    base_url: str | None = None
    model: str | None = None
    concurrency: int | None = None
    reading: str | None = None
    retry_unscored: bool = False
    budget: float | None = None
    batch: bool = False
    override_gate: str = ""
    script_set: str = ""
    rating_round: str = ""
    stage: str = "final"


def named_profile(space: Workspace, name: str, options: Options) -> Profile:
    given = {key: getattr(options, key) for key in ("base_url", "model", "concurrency", "reading")}
    return space.settings.profile(name, **given)


def digest_profile(space: Workspace, profile: Profile) -> Profile | None:
    if profile.reading == "whole":
        return None
    return space.settings.profile(profile.digest_profile) if profile.digest_profile else profile


def recorded_profile(space: Workspace, study: Study) -> Profile | None:
    """The profile that made this study's run, where a model made it here."""
    if study.recipe.get("kind") != "model":
        return None
    made_with = study.recipe["settings"]
    profile = space.settings.profile(
        study.judge, **{key: made_with[key] for key in ("base_url", "model", "reading")}
    )
    current = recorded_settings(profile, digest_profile(space, profile))
    if changed := [name for name, value in made_with.items() if current.get(name) != value]:
        raise InputError(
            f"`{changed[0]}` of {study.judge} changed since its dev run. Run `bundong judge` again."
        )
    return profile


def models_for(
    space: Workspace, profile: Profile, store: Replies, options: Options, dry: bool = False
) -> Models:
    kind, budget = Planner if dry else BatchAsker if options.batch else Asker, Budget(options.budget)
    profiles = [one for one in (profile, digest_profile(space, profile)) if one]
    if options.budget is not None and not (options.budget >= 0 and all(one.prices for one in profiles)):
        raise InputError(
            "--budget is an amount of money, so each profile in bundong.yaml needs its `prices`."
        )
    if len({one.prices.currency for one in profiles if one.prices}) > 1:
        raise InputError("bundong.yaml: give the judge's and the digest's `prices` in one currency.")
    return Models(*(kind(one, store, options.retry_unscored, budget) for one in profiles))


@contextmanager
def open_models(space: Workspace, profile: Profile, options: Options, dry: bool = False) -> Iterator[Models]:
    """The models, answering into the workspace's store. A dry run creates no store."""
    with closing(ReplyStore(None if dry and not space.store_path.exists() else space.store_path)) as store:
        models = models_for(space, profile, store, options, dry)
        askers = filter(None, (models.judge, models.digester))
        if not options.batch and not dry and any(store.open_batches(asker.account) for asker in askers):
            raise InputError(
                "A batch for this model is still open. Run with --batch, so as not to pay twice."
            )
        yield models
