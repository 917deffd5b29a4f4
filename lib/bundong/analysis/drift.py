"""Whether a calibration still holds, as far as the workspace's own files tell."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from bundong import stats
from bundong.analysis.errors import correlation
from bundong.analysis.tables import explain, interval_columns, tabulate
from bundong.judge.choosing import what_changed
from bundong.judge.model_changes import dev_recipes, model_changes, names_since
from bundong.study.golden import Golden, joined, lengths, read_golden
from bundong.study.loading import rated_study
from bundong.study.measures import Measure, Study
from bundong.study.ratings import Vocabulary
from bundong.study.recipe import Recipe
from bundong.study.rubric import OVERALL, Rubric, texts_of
from bundong.study.runs import Run, age_in_days, read_recipe, read_run, run_rows
from bundong.study.workspace import Workspace
from bundong.tables.scores import Names

# Submissions a little shorter or longer than any golden script are still the same kind.
LENGTH_MARGIN = 1.25
COLUMNS = ["criterion", "statistic", "calibrated", "estimate", "ci_low", "ci_high", "n", "verdict", "note"]


def outside_coverage(golden: Golden, submissions: Golden) -> pd.DataFrame:
    """Submissions of a genre, or of a length, that the golden set does not have."""
    genres, known = Names(filter(None, golden.column("genre").values())), lengths(golden)
    rows = [
        (script, "genre", genre)
        for script, genre in submissions.column("genre").items()
        if genre and genres.ids and not genres.find(genre)
    ]
    rows += [
        (script, "length", f"{length:,.0f}")
        for script, length in lengths(submissions).items()
        if length < known.min() / LENGTH_MARGIN or length > known.max() * LENGTH_MARGIN
    ]
    return pd.DataFrame(rows, columns=["script_id", "slice", "value"])


class Figures(NamedTuple):
    correlation: stats.Estimate
    bias: stats.Estimate


def _figures(measure: Measure) -> Figures:
    return Figures(correlation(measure.judge, measure.reference), measure.of_judge["bias"])


def _mean(parts: Iterable[Figures]) -> Figures:
    return Figures(*map(stats.average, zip(*parts, strict=True)))


def spot_check(dev: Study, spot: Study) -> pd.DataFrame:
    """The correlation against its bar, and whether the bias has left its calibrated level."""
    calibrated = {measure.id: measure for measure in dev.judged}
    checked = [measure for measure in spot.judged if measure.id in calibrated and measure.error.notna().any()]
    before = {measure.id: _figures(calibrated[measure.id]) for measure in checked}
    after = {measure.id: _figures(measure) for measure in checked}
    if checked:
        before[OVERALL] = _mean(before.values())
        after[OVERALL] = _mean(after.values())
    rows = []
    for criterion, now in after.items():
        was = before[criterion]
        correlates = stats.verdict(now.correlation, stats.Bar(low=dev.bars.spot_correlation))
        stays = stats.verdict(
            stats.gap(now.bias, was.bias), stats.Bar(-dev.bars.spot_bias, dev.bars.spot_bias)
        )
        for statistic, old, new, verdict in (
            ("pearson", was.correlation, now.correlation, correlates),
            ("bias", was.bias, now.bias, stays),
        ):
            row = {"criterion": criterion, "statistic": statistic, "calibrated": old.value}
            rows.append(row | interval_columns(new) | {"verdict": verdict, "note": explain(dev, new)})
    return tabulate(rows, COLUMNS)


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
    if names := _several_models(space, study):
        yield "model", study.say("due.model", models="; ".join(sorted(names)))
    if any(space.root.glob("spotchecks/*/*/*/scores.csv")):
        failed = spot_check_table(space, study).query("verdict == 'not_met'").criterion.unique()
        if len(failed):
            yield (
                "spot_check",
                study.say("due.spot_check", criteria=", ".join(map(study.labels.__getitem__, failed))),
            )


def _several_models(space: Workspace, study: Study) -> set[str]:
    """The names under which one of this judge's servers has answered, in its dev run and since, if many."""
    members = [read_recipe(space.run_path(study.rubric.version, name)) for name in study.made_by.members]
    spot_checked = map(read_recipe, space.root.glob("spotchecks/*/*/*/scores.csv"))
    others = [*model_changes(space), *dev_recipes(space), *spot_checked]
    for recipe in (*members, study.made_by):
        new = names_since(recipe, others) - recipe.names_answered
        if recipe.is_mixed or (recipe.answered_as and new):
            return recipe.names_answered | new
    return set()


def new_models(study: Study, scored_by: Recipe) -> str:
    """In words, if scores at hand are by a model that the calibration did not meet."""
    calibrated, seen = study.made_by.names_answered, scored_by.names_answered
    if not calibrated or seen <= calibrated:
        return ""
    return study.say("due.model", models="; ".join(sorted(seen | calibrated)))


def spot_checks(space: Workspace, study: Study) -> dict[Path, Golden]:
    """The scripts and ratings of each spot check of this rubric and judge, by its folder."""
    lists = space.spot_check_folder(study.rubric.version, study.judge).glob("*/scripts.csv")
    return {path.parent: read_golden(path.parent, space.rubrics) for path in sorted(lists)}


def spot_check_table(space: Workspace, study: Study) -> pd.DataFrame:
    """Over every quarter's scripts together, since five alone can show next to nothing."""
    scripts, rows = study.golden.only([]), [run_rows([])]
    for folder, rubric in _scored_checks(space, study):
        drawn = read_golden(folder, space.rubrics)
        scores = read_run(folder / "scores.csv", Vocabulary([rubric], drawn.names)).rows
        unchanged = _unchanged(rubric, study.rubric)
        new = set(drawn.ids) - set(scripts.ids)
        scripts = joined(scripts, drawn.only(new))
        rows.append(scores[scores.criterion.isin(unchanged) & scores.script_id.isin(new)])
    run = Run(study.judge, pd.concat(rows, ignore_index=True))
    return spot_check(study, replace(rated_study(space, study.rubric, scripts), run=run))


def _scored_checks(space: Workspace, study: Study) -> Iterator[tuple[Path, Rubric]]:
    """This run's, and then the same judge's under other names, so that no new name sheds a failure."""
    own = space.spot_check_folder(study.rubric.version, study.judge)
    yield from ((path.parent, study.rubric) for path in sorted(own.glob("*/scores.csv")))
    for rubric in space.rubrics:
        named = space.spot_check_folder(rubric.version, study.judge)
        for path in sorted(named.parent.glob("*/*/scores.csv")):
            home, recipe = path.parent.parent, read_recipe(path)
            is_same = recipe.but_for_epoch.same_judge(study.made_by.but_for_epoch)
            if is_same and (home == named or not recipe.made_elsewhere) and home != own:
                yield path.parent, rubric


def _unchanged(then: Rubric, now: Rubric) -> list[str]:
    """The ids of the criteria that have the same words in both."""
    texts = {criterion.id: texts_of(criterion, then) for criterion in then.criteria}
    return [criterion.id for criterion in now.criteria if texts.get(criterion.id) == texts_of(criterion, now)]
