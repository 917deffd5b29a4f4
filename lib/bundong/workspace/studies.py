"""From a workspace's files to a Study."""

from dataclasses import replace

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis import surface as baseline
from bundong.analysis.holdout import GAP_COLUMNS
from bundong.analysis.verdicts import tabulate
from bundong.data.freezing import is_frozen
from bundong.data.golden import Golden, joined
from bundong.data.ratings import Vocabulary
from bundong.data.rounds import ratings_for
from bundong.data.rubric import Criterion, Rubric
from bundong.data.rule_scores import with_rule_rows
from bundong.data.runs import OK, Run, read_run
from bundong.errors import InputError
from bundong.text import fingerprint
from bundong.workspace.layout import Folder, Workspace, open_workspace


def rated_study(space: Workspace, rubric: Rubric, golden: Golden, rating_round: str = "") -> Study:
    ratings = ratings_for(golden.ratings, rubric, space.rubrics, rating_round)
    return Study(rubric, replace(golden, ratings=ratings), bars=space.settings.bars)


def dev_study(
    space: Workspace, rubric: str | None = None, script_set: str = "", rating_round: str = ""
) -> Study:
    """The dev set, or one named set of it, before any judge."""
    chosen, golden = space.rubric(rubric), space.dev
    if not golden.ids:
        raise InputError(f"{space.root / 'golden' / 'dev'}: no scripts yet. Add scripts.csv and ratings.csv.")
    golden = golden.in_set(script_set)
    study = rated_study(space, chosen, golden, rating_round)
    frozen = is_frozen(space.frozen, golden, set(study.golden.ratings["round"]))
    return replace(study, golden=replace(study.golden, frozen=frozen))


def references(study: Study) -> list[tuple[Criterion, pd.Series]]:
    return [(one.criterion, one.reference) for one in study.measures if one.criterion.method == "llm"]


def baseline_of(study: Study) -> Run | None:
    return baseline.baseline_run(study.golden.texts, references(study)) if study.golden.texts else None


def judge_name(space: Workspace, version: str, judge: str | None) -> str:
    """The judge asked for, else the one in the settings, else the only one that has a run."""
    if name := judge or space.settings.judge:
        return name
    existing = [name for name in space.judges(version) if name != baseline.NAME] or [baseline.NAME]
    if len(existing) > 1:
        raise InputError(
            f"{space.runs_folder(version)} has several runs: {', '.join(existing)}. "
            "Name one with --judge or, to compare, as VERSION/JUDGE."
        )
    return existing[0]


def text_fingerprints(golden: Golden) -> dict[str, str]:
    return {script: fingerprint(text.strip())[:16] for script, text in golden.texts.items()}


def stored_run(space: Workspace, rubric: Rubric, judge: str) -> Run:
    path = space.run_path(rubric.version, judge)
    if not path.exists() and judge == baseline.NAME:
        raise InputError(f"{path}: no such run. Make it with `bundong judge --judge {judge}`.")
    if not path.exists():
        known = ", ".join(
            dict.fromkeys([*space.judges(rubric.version), *space.settings.judges, baseline.NAME])
        )
        raise InputError(
            f"{path}: no such run. Make it with `bundong judge --judge {judge} --base-url URL --model M`, "
            f"or use one of: {known}."
        )
    return read_run(path, Vocabulary([rubric], space.dev.names))


def _check_genres(study: Study, run: Run) -> None:
    genres = study.golden.column("genre")
    branched = {one.id: one for one in study.rubric.criteria if one.branches}
    for row in run.rows[run.rows.criterion.isin(branched) & (run.rows.status == OK)].itertuples():
        script = row.script_id
        if script in genres and row.branch != branched[row.criterion].branch_for(genres[script]):
            raise InputError(f"The genre of {script} changed after it was scored. Run the judge again.")


def with_run(study: Study, run: Run, override_gate: str = "") -> Study:
    scored, current = run.recipe.get("texts", {}), text_fingerprints(study.golden)
    if changed := [script for script, mark in current.items() if scored.get(script, mark) != mark]:
        raise InputError(f"The script {changed[0]} changed after {run.judge} scored it. Run the judge again.")
    if scored:
        _check_genres(study, run)
    run = replace(run, rows=with_rule_rows(run.rows, study.rubric, study.golden.texts))
    beside = None if run.recipe.get("kind") == baseline.NAME else baseline_of(study)
    override = override_gate.strip() or run.recipe.get("override_gate", "")
    return replace(study, run=run, baseline=beside, override=override)


def load_ratings(
    workspace: Folder = None, rubric: str | None = None, script_set: str = "", rating_round: str = ""
) -> Study:
    """A Study of the raters alone."""
    return dev_study(open_workspace(workspace), rubric, script_set, rating_round)


def load_study(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    script_set: str = "",
    rating_round: str = "",
    override_gate: str = "",
) -> Study:
    """A Study of the raters and a judge's finished run. It reads files and calls no model."""
    space = open_workspace(workspace)
    study = dev_study(space, rubric, script_set, rating_round)
    run = stored_run(space, study.rubric, judge_name(space, study.rubric.version, judge))
    checked = [
        result
        for result in space.holdout.ledger("result")
        if (result["rubric_hash"], result["judge"]) == (study.rubric.fingerprint, run.judge)
    ]
    gaps = tabulate(checked[-1]["gaps"] if checked else [], GAP_COLUMNS)
    return replace(with_run(study, run, override_gate), holdout_gaps=gaps)


def next_batch(workspace: Folder = None, count: int = 10) -> pd.DataFrame:
    """The unrated scripts, in dev or the pool, that would widen the set's coverage most."""
    space = open_workspace(workspace)
    both = joined(space.dev, space.pool)
    rated = set(both.ratings.script_id)
    return analysis.next_batch(both.only(rated), both.only(set(both.ids) - rated), count)
