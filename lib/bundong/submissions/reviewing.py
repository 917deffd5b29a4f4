"""New submissions, from files to pages for jurors and writers, and the record."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.analysis.costs import run_costs
from bundong.archive.archiving import open_archive
from bundong.data.consent import consent_of
from bundong.data.rubric import Criterion, Rubric
from bundong.data.rule_scores import apply_rules, vetoed
from bundong.data.runs import Run, run_rows
from bundong.data.submission_list import Paths, as_golden, read_submissions
from bundong.errors import InputError
from bundong.files import append_entry, file_name, locked, read_entries, safe_name
from bundong.judges.model import Options
from bundong.submissions import layers
from bundong.submissions.calibration import Calibration, calibration_of
from bundong.submissions.decisions import FINAL
from bundong.submissions.layers import Entry, Scored
from bundong.submissions.pages import Review, write_pages
from bundong.tabular.writing import write_csv
from bundong.workspace.layout import Folder, Workspace, open_workspace

SCORE_COLUMNS = ["script_id", "criterion", "score", "low", "high", "mark", "verdict", "typical_error"]
SCORE_COLUMNS += ["status", "flagged", "rationale", "quote"]


def review(
    files: Paths,
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    name: str = "submissions",
    listing: str | Path | None = None,
    purposes: Sequence[str] = (),
    scores: str | Path | None = None,
    **options: Any,
) -> Review:
    """Write `reviews/<name>/`. Running it again resumes, and pays for nothing twice."""
    space, chosen = open_workspace(workspace), Options(**options)
    used, folder = space.rubric(rubric), space.root / "reviews" / file_name(name, "a review")
    judge = (
        judge
        or (Path(scores).stem if scores else space.settings.judge)
        or ("judge" if chosen.base_url else "")
    )
    criteria, weights = used.at_stage(chosen.stage), {one: _weights(space, used, one) for one in purposes}
    submissions = [one for one in read_submissions(files, listing) if not _is_output(space, one.path)]
    if not submissions:
        raise InputError("There is no script among these files. Name the scripts, or their folder.")
    with locked(folder), open_archive(space) as archive:
        entries = layers.find_overlaps(layers.take_in(space, submissions), archive)
        passed = as_golden(submissions, {one.id: one.text for one in entries if one.status == "passed"})
        scored, calibration, failure = Scored(Run("", run_rows([]))), Calibration(), None
        try:
            entries = layers.find_similar(entries, archive)
            scored = layers.score(space, used, judge, passed, entries, scores, chosen)
            calibration = calibration_of(space, used, scored.run, passed)
        except InputError as error:  # what the first layers found is still worth its pages
            failure = error
        record = _record(space, name, entries, used, scored.run, calibration)
        if failure and (folder / "overview.html").exists():  # its pages say more than these would
            raise failure
        if judge and not failure and passed.ids and not scored.run.recipe:
            logging.getLogger("bundong").warning(
                "%s cannot read new scripts: name a profile, or give --scores.", judge
            )
        table = _score_table(entries, criteria, used, scored.run, calibration)
        ranks = pd.DataFrame({purpose: _ranks(table, used, one) for purpose, one in weights.items()})
        funnel = _funnel(entries, scored)
        done = Review(
            folder, used, criteria, entries, scored, calibration, table, funnel, record, ranks, weights
        )
        write_csv(folder / "record.csv", record)
        write_csv(folder / "scores.csv", table)
        write_pages(done, space.settings.demo)
    if failure:
        raise failure
    return done


def _is_output(space: Workspace, path: Path) -> bool:
    return space.root / "reviews" in path.resolve().parents


def _weights(space: Workspace, rubric: Rubric, purpose: str) -> dict[str, float]:
    if not (weights := space.settings.purposes.get(purpose)):
        raise InputError(f"bundong.yaml has no purpose {purpose}. Give its weights under `purposes`.")
    scored = {one.id for one in rubric.criteria if one.method != "human"}
    if unknown := [one for one in weights if one not in scored]:
        raise InputError(
            f"bundong.yaml, at purposes > {purpose}: {unknown[0]} is no scored criterion of {rubric.version}."
        )
    return weights


def _ranks(scores: pd.DataFrame, rubric: Rubric, weights: dict[str, float]) -> pd.Series:
    """The order alone, never the sum. A script that lacks a weighted score has no rank."""
    grid = scores.pivot(index="script_id", columns="criterion", values="score").reindex(columns=list(weights))
    spans = {one.id: len(one.steps) - 1 for one in rubric.criteria}
    weighted = sum(grid[one].astype(float) * weight / spans[one] for one, weight in weights.items())
    return pd.Series(weighted).round(9).rank(method="min", ascending=False).astype("Int64")


def _score_table(
    entries: list[Entry], criteria: list[Criterion], rubric: Rubric, run: Run, calibration: Calibration
) -> pd.DataFrame:
    cells, rows = run.cells.set_index(["script_id", "criterion"]).to_dict("index"), []
    standing_of = cache(calibration.standing)
    for entry in (one for one in entries if one.status == "passed"):
        for criterion in criteria:
            row: dict[str, Any] = {"script_id": entry.id, "criterion": criterion.id}
            row |= {"status": "open", "rationale": "", "quote": ""}
            if criterion.method != "human":
                branch = criterion.branch_for(entry.submission["genre"])
                standing = standing_of(criterion.id, branch, entry.id in calibration.outside)
                row |= cells.get((entry.id, criterion.id), {"status": "not_scored"})
                row |= standing._asdict() | {"mark": standing.mark}
            results = apply_rules(criterion, entry.text, rubric.language)
            rows.append(row | {"flagged": vetoed(results)})
    return pd.DataFrame(rows, columns=SCORE_COLUMNS).astype({"score": float, "flagged": bool})


def _funnel(entries: list[Entry], scored: Scored) -> pd.DataFrame:
    statuses, rows, costs = [one.status for one in entries], scored.run.rows, run_costs(scored.run)
    readable, clear = statuses.count("passed") + statuses.count("held"), statuses.count("passed")
    embedded = sum(bool(one.found and one.found.similar is not None) for one in entries)
    digests, scores, letters = costs[costs.layer == 4], costs[costs.layer == 5], scored.letter_usage
    undigested = set(digests.script_id) & set(scores.script_id[scores.calls == 0])
    final = sum(bool(one.decision and one.decision["outcome"] in FINAL) for one in entries)
    judged = set(rows.script_id) - undigested
    with_score = set(rows.dropna(subset="score").script_id) - undigested
    digest_cost, score_cost = digests.cost.sum(skipna=False), scores.cost.sum(skipna=False)
    table = [
        (1, len(entries), readable, 0, 0),
        (2, readable, clear, 0, 0),
        (3, embedded, embedded, None, None),
        (4, len(digests), len(digests) - len(undigested), digests.calls.sum(), digest_cost),
        (5, len(judged), len(with_score), scores.calls.sum() + letters.calls, score_cost + letters.cost),
        (6, readable, final, 0, 0),
    ]
    funnel = pd.DataFrame(table, columns=["layer", "entered", "passed", "calls", "cost"])
    return funnel.astype({"calls": "Int64", "cost": float})


def _record(
    space: Workspace, name: str, entries: list[Entry], rubric: Rubric, run: Run, calibration: Calibration
) -> pd.DataFrame:
    """Under what each script was scored. The workspace's own copy only ever grows."""
    scored, rows = set(run.rows.dropna(subset="score").script_id), []
    under = {
        "rubric": rubric.version,
        "rubric_hash": rubric.fingerprint,
        "judge": run.judge,
        "models": "; ".join(run.recipe.get("models", ())),
        "calibration_report": "",
        **calibration.report,
    }
    earlier = {one["script_id"]: one for one in read_entries(space.record_path)}
    for one in entries:
        path = one.submission.path.resolve()
        row = {
            "script_id": one.id,
            "review": name,
            "status": one.status,
            "consent": consent_of(one.submission["consent"]),
            "title": one.submission["title"],
            "genre": one.submission["genre"],
            "text": one.mark,
            "page": safe_name(one.id),
            "file": (path.relative_to(space.root) if path.is_relative_to(space.root) else path).as_posix(),
            **(under if one.id in scored else dict.fromkeys(under, "")),
        }
        rows.append(row)
        if not row.items() <= earlier.get(one.id, {}).items():
            append_entry(space.record_path, row)
    return pd.DataFrame(rows)
