"""When to recalibrate, and the blind spot checks that tell."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis.verdicts import verdict_of
from bundong.data import gathering
from bundong.data.consent import FOR_CALIBRATION, consent_of
from bundong.data.golden import Golden, joined, read_golden, write_ratings
from bundong.data.ratings import Vocabulary, rating_tables, read_ratings
from bundong.data.runs import Run, read_run, run_rows, write_run
from bundong.data.submission_list import Paths, as_golden, read_submissions
from bundong.errors import InputError, refuse
from bundong.files import file_name, read_json, write_file
from bundong.judges.live import model_run, recorded_settings
from bundong.judges.model import Options, digest_profile, open_models, recorded_profile
from bundong.submissions.intake import intake_of
from bundong.tabular.writing import write_csv
from bundong.text import fingerprint
from bundong.workspace.layout import Folder, Workspace, open_workspace
from bundong.workspace.studies import load_study, rated_study


@dataclass(frozen=True, eq=False)
class Drift:
    """`due` has a row for each reason to recalibrate."""

    due: pd.DataFrame
    spot_check: pd.DataFrame
    outside: pd.DataFrame
    waiting: list[Path]

    def __repr__(self) -> str:
        return f"Drift({len(self.due)} reasons to recalibrate, {len(self.waiting)} spot checks waiting)"


def _folder(space: Workspace, dev: Study) -> Path:
    return space.root / "spotchecks" / dev.rubric.version / dev.judge


def _checks(space: Workspace, dev: Study) -> dict[Path, Golden]:
    return {
        path.parent: read_golden(path.parent, space.rubrics)
        for path in sorted(_folder(space, dev).glob("*/scripts.csv"))
    }


def _accepted(space: Workspace, submissions: Paths, to_rate: bool = False) -> Golden:
    found = read_submissions(submissions)
    if to_rate:  # where the list records consent, it decides
        found = [
            one
            for one in found
            if "consent" not in one.listed or consent_of(one["consent"]) in FOR_CALIBRATION
        ]
    intakes = ((one.id, intake_of(space, one.path, one["monologue"] == "yes")) for one in found)
    return as_golden(found, {script: one.script.text for script, one in intakes if one.status == "accepted"})


def draw_spot_check(
    submissions: Paths,
    rater: str,
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    count: int = 5,
) -> Path:
    """Draw scripts at random and write a blind workbook.

    The judge's scores are fetched only once it is back.
    """
    from bundong.panel.workbook import rater_workbook

    space = open_workspace(workspace)
    dev = load_study(space.root, rubric, judge)
    new, today = _accepted(space, submissions, to_rate=True), date.today()
    earlier = _checks(space, dev)
    seen = joined(dev.golden, *earlier.values())
    name = f"{today.year}Q{(today.month + 2) // 3}-{len(earlier) + 1}"
    fresh = [one for one in new.ids if one not in seen.ids and new.texts[one] not in seen.texts.values()]
    if not 0 < count <= len(fresh):
        raise InputError(
            f"{count} scripts cannot be drawn from {len(fresh)} accepted ones not yet rated. Add some."
        )
    drawn = new.only(sorted(fresh, key=lambda one: fingerprint([name, one]))[:count])
    folder = _folder(space, dev) / name
    workbook = folder / f"{file_name(rater, 'a rater')}.xlsx"
    for script, text in drawn.texts.items():
        write_file(folder / "scripts" / f"{file_name(script, 'a script')}.txt", text)
    criteria = [one for one in dev.rubric.criteria if one.method != "human"]
    write_file(workbook, rater_workbook(rater, space.panel.get(rater, ""), drawn, dev.rubric, criteria))
    write_csv(folder / "scripts.csv", drawn.scripts)
    return workbook


def collect_spot_check(
    ratings: str | Path,
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    scores: str | Path | None = None,
) -> None:
    """Store a person's ratings, and the judge's scores of the same scripts: asked now, or from `scores`."""
    space = open_workspace(workspace)
    dev = load_study(space.root, rubric, judge)
    checks, profile = _checks(space, dev), None if scores else recorded_profile(space, dev)
    if not checks or not (scores or profile):
        raise InputError(
            f"Draw a spot check first; and as {dev.judge} was scored elsewhere, give its --scores too."
        )
    drawn = joined(*checks.values())
    known = Vocabulary([dev.rubric], drawn.names, round=dev.rubric.version)
    incoming, problems = read_ratings(rating_tables([Path(ratings)]), known, lambda script: False)
    new, clashes = gathering.new_ratings(incoming, drawn.ratings, False)
    refuse(problems + clashes, "Nothing was written:")
    given = read_run(Path(scores), known) if scores else None
    for folder, golden in checks.items():
        if incoming.script_id.isin(golden.ids).any():
            write_ratings(folder, pd.concat([golden.ratings, new[new.script_id.isin(golden.ids)]]))
            if given:
                write_run(
                    folder / "scores.csv", Run(dev.judge, given.rows[given.rows.script_id.isin(golden.ids)])
                )
            elif profile:
                with open_models(space, profile, Options()) as models:
                    run = model_run(dev.judge, golden, dev.rubric, dev.scored_criteria, models)
                write_run(folder / "scores.csv", run)


def reasons_due(space: Workspace, dev: Study, today: date | None = None) -> Iterator[tuple[str, str]]:
    """What has changed since this study's run, as far as the workspace's own files tell."""
    path, calibrated = space.run_path(dev.rubric.version, dev.judge), dev.recipe.get("models", {})
    scored = dev.recipe.get("answered") or datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()
    days = ((today or date.today()) - date.fromisoformat(scored[:10])).days
    if days > space.settings.recalibrate_days:
        yield "time", dev.say("due.time", date=scored[:10], days=days)
    if dev.judge in space.settings.judges and "settings" in dev.recipe:
        profile = space.settings.profile(dev.judge, **_unless_configured(space, dev))
        if recorded_settings(profile, digest_profile(space, profile)) != dev.recipe["settings"]:
            yield "settings", dev.say("due.settings")
    later = [
        read_json(one)
        for pattern in ("spotchecks/*/*/*/scores.json", "runs/*/*.json")
        for one in space.root.glob(pattern)
    ]
    same_judge = [
        one
        for one in later
        if one.get("settings") == dev.recipe.get("settings") and one.get("answered", "") >= scored
    ]
    seen = {*calibrated, *(model for one in same_judge for model in one.get("models", ()))}
    if len(seen) > 1:
        yield "model", dev.say("due.model", models="; ".join(sorted(seen)))
    if failed := [
        dev.labels[one] for one in _spot_table(space, dev).query("verdict == 'not_met'").criterion.unique()
    ]:
        yield "spot_check", dev.say("due.spot_check", criteria=", ".join(failed))


def _unless_configured(space: Workspace, dev: Study) -> dict[str, str]:
    """What the run was given on the command line, where the profile leaves it open."""
    configured = space.settings.judges[dev.judge]
    return {
        key: dev.recipe["settings"][key] for key in ("base_url", "model", "reading") if key not in configured
    }


def _spot_table(space: Workspace, dev: Study) -> pd.DataFrame:
    """Over every quarter's scripts together, since five alone can show next to nothing."""
    done = {folder: one for folder, one in _checks(space, dev).items() if (folder / "scores.csv").exists()}
    runs = [
        read_run(folder / "scores.csv", Vocabulary([dev.rubric], one.names)).rows
        for folder, one in done.items()
    ]
    spot = rated_study(space, dev.rubric, joined(dev.golden.only([]), *done.values()))
    return analysis.spot_check(
        dev, replace(spot, run=Run(dev.judge, pd.concat([run_rows([]), *runs], ignore_index=True)))
    )


def drift(
    submissions: Paths = (),
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    today: date | None = None,
) -> Drift:
    """Is recalibration due? It reads files and calls no model."""
    space = open_workspace(workspace)
    dev = load_study(space.root, rubric, judge)
    outside = analysis.outside_coverage(dev.golden, _accepted(space, submissions or ()))
    due = list(reasons_due(space, dev, today))
    if not {"met", "undecided"} & {verdict_of(dev, one) for one in dev.judged if one.error.notna().any()}:
        due.append(("uncalibrated", dev.say("due.uncalibrated")))
    if len(outside):
        due.append(("coverage", dev.say("due.coverage", count=outside.script_id.nunique())))
    waiting = [folder for folder in _checks(space, dev) if not (folder / "scores.csv").exists()]
    return Drift(pd.DataFrame(due, columns=["reason", "evidence"]), _spot_table(space, dev), outside, waiting)
