"""What makes a calibration lapse, as far as the workspace's own files tell."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.data.golden import Golden, joined, read_golden
from bundong.data.ratings import Vocabulary
from bundong.data.recipe import Recipe
from bundong.data.runs import Run, read_recipe, read_run, run_rows
from bundong.judges.choosing import what_changed
from bundong.workspace.layout import Workspace
from bundong.workspace.studies import rated_study


def reasons_due(space: Workspace, study: Study, today: date | None = None) -> Iterator[tuple[str, str]]:
    """Each reason to recalibrate, with its evidence in words."""
    scored = study.made_by.answered
    days = age_in_days(scored, today)
    if days > space.settings.recalibrate_days:
        yield "time", study.say("due.time", date=scored[:10], days=days)
    changed = what_changed(space, study)
    if changed == study.judge:
        yield "settings", study.say("due.settings")
    elif changed:
        yield "member", study.say("due.member", member=changed)
    later = [recipe for recipe in _recipes(space) if recipe.answered >= scored]
    if words := new_models(study, later):
        yield "model", words
    if spot_checks(space, study):
        failed = spot_check_table(space, study).query("verdict == 'not_met'").criterion.unique()
        if len(failed):
            yield (
                "spot_check",
                study.say("due.spot_check", criteria=", ".join(map(study.labels.__getitem__, failed))),
            )


def age_in_days(scored: str, today: date | None = None) -> int:
    return ((today or date.today()) - date.fromisoformat(scored[:10])).days if scored else 0


def _recipes(space: Workspace) -> Iterator[Recipe]:
    for pattern in ("spotchecks/*/*/*/scores.csv", "runs/*/*.csv"):
        yield from map(read_recipe, space.root.glob(pattern))


def new_models(study: Study, later: list[Recipe]) -> str:
    """In words, if the same judge has since answered as a model that the calibration did not meet."""
    calibrated = study.made_by.answered_as
    seen = {model for recipe in later if recipe.same_judge(study.made_by) for model in recipe.answered_as}
    if not calibrated or seen <= calibrated:
        return ""
    return study.say("due.model", models="; ".join(sorted(seen | calibrated)))


def spot_checks(space: Workspace, study: Study) -> dict[Path, Golden]:
    """The scripts and ratings of each spot check of this rubric and judge, by its folder."""
    lists = space.spot_check_folder(study.rubric.version, study.judge).glob("*/scripts.csv")
    return {path.parent: read_golden(path.parent, space.rubrics) for path in sorted(lists)}


def spot_check_table(space: Workspace, study: Study) -> pd.DataFrame:
    """Over every quarter's scripts together, since five alone can show next to nothing."""
    checks = spot_checks(space, study)
    done = {folder: drawn for folder, drawn in checks.items() if (folder / "scores.csv").exists()}
    rows = [
        read_run(folder / "scores.csv", Vocabulary([study.rubric], drawn.names)).rows
        for folder, drawn in done.items()
    ]
    run = Run(study.judge, pd.concat([run_rows([]), *rows], ignore_index=True))
    rated = rated_study(space, study.rubric, joined(study.golden.only([]), *done.values()))
    return analysis.spot_check(study, replace(rated, run=run))
