"""From a workspace's files, or from loose ones, to a Study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis.holdout import GAP_COLUMNS
from bundong.analysis.verdicts import tabulate
from bundong.checks.rules import with_rule_rows
from bundong.errors import InputError, refuse
from bundong.golden.freezing import is_frozen
from bundong.golden.rounds import ratings_for
from bundong.golden.sets import Golden, joined
from bundong.jobs.workspace import Folder, Workspace, open_workspace
from bundong.judge import baseline
from bundong.ratings import Vocabulary, rating_tables, read_ratings
from bundong.rubric import OVERALL, Criterion, Rubric, parse_scale, read_rubric
from bundong.runs import OK, Run, read_run
from bundong.tabular.scores import Names
from bundong.text import fingerprint, natural_order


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
            f"{space.runs_folder(version)} has several runs. Give --judge: {', '.join(existing)}."
        )
    return existing[0]


def text_fingerprints(golden: Golden) -> dict[str, str]:
    return {script: fingerprint(text.strip())[:16] for script, text in golden.texts.items()}


def stored_run(space: Workspace, rubric: Rubric, judge: str) -> Run:
    path = space.run_path(rubric.version, judge)
    if not path.exists():
        known = ", ".join(
            dict.fromkeys([*space.judges(rubric.version), *space.settings.judges, baseline.NAME])
        )
        raise InputError(
            f"{path}: no such run. Make it with `bundong judge --judge {judge} --base-url URL --model M`, "
            f"or use one of: {known}."
        )
    return read_run(path, Vocabulary([rubric], space.dev.names))


def with_run(study: Study, run: Run, override_gate: str = "") -> Study:
    scored, current = run.recipe.get("texts", {}), text_fingerprints(study.golden)
    if changed := [script for script, mark in current.items() if scored.get(script, mark) != mark]:
        raise InputError(f"The script {changed[0]} changed after {run.judge} scored it. Run the judge again.")
    genres, branched = (
        study.golden.column("genre"),
        {one.id: one for one in study.rubric.criteria if one.branches},
    )
    for row in (
        run.rows[run.rows.criterion.isin(branched) & (run.rows.status == OK)].itertuples() if scored else ()
    ):
        if row.script_id in genres and row.branch != branched[row.criterion].branch_for(
            genres[row.script_id]
        ):
            raise InputError(
                f"The genre of {row.script_id} changed after it was scored. Run the judge again."
            )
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


def agree(
    ratings: str | Path | Sequence[str | Path],
    scores: str | Path | None = None,
    scale: str | tuple[int, int] | None = None,
    rubric: str | Path | None = None,
) -> pd.DataFrame:
    """The agreement table for any files. Give a scale, or a rubric file for names and differing scales."""
    paths = [Path(ratings)] if isinstance(ratings, str | Path) else [Path(path) for path in ratings]
    if not scale and not rubric:
        raise InputError("Give the scale, as in --scale 1-5, or a rubric file with --rubric.")
    try:
        known = Vocabulary([read_rubric(Path(rubric))]) if rubric else Vocabulary(scale=parse_scale(scale))
    except ValueError as error:
        raise InputError(f"--scale {scale}: {error}.") from None
    table, problems = read_ratings(rating_tables(paths), known)
    refuse(
        problems or ([] if len(table) else [f"{paths[0]}: no ratings under the header. Fill in the scores."])
    )
    if OVERALL in set(table.criterion.str.lower()):
        raise InputError(
            f"{paths[0]}: the name {OVERALL} is kept for the mean over criteria. Rename that criterion."
        )
    newest = table["round"].map(
        {name: at for at, name in enumerate(sorted(set(table["round"]), key=natural_order))}
    )
    table = table[newest == newest.groupby([table.script_id, table.criterion]).transform("max")]
    criteria = tuple(
        Criterion(id=name, scale=known.scale) for name in sorted(set(table.criterion)) if known.scale
    )
    used = known.rubrics[0] if known.rubrics else Rubric.model_construct(version="-", criteria=criteria)
    golden = Golden(pd.DataFrame({"script_id": sorted(set(table.script_id))}), table)
    run = read_run(Path(scores), Vocabulary([used], Names(golden.ids))) if scores else None
    return analysis.agreement(Study(used.model_copy(update={"language": "en"}), golden, run))
