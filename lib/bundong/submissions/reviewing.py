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
from bundong.data.runs import RAW, Run, no_run
from bundong.data.submission_list import Paths, as_golden, read_submissions
from bundong.errors import InputError
from bundong.files import append_entry, file_name, locked, read_entries, safe_name
from bundong.judges.choosing import named_judge
from bundong.judges.options import ModelOptions, also_accepts
from bundong.report.index import write_index
from bundong.submissions import layers
from bundong.submissions.calibration import Calibration, calibration_of
from bundong.submissions.decisions import FINAL
from bundong.submissions.layers import Entry, Scored
from bundong.submissions.pages import Review, write_pages
from bundong.tabular.writing import write_csv
from bundong.text import one_or_many
from bundong.workspace.layout import Folder, Workspace, open_workspace

SCORE_COLUMNS = ["script_id", "criterion", "score", "low", "high", "mark", "verdict", "typical_error"]
SCORE_COLUMNS += ["status", "flagged", "rationale", "quote"]


@also_accepts("override_gate", "script_set", "rating_round")
def review(
    files: Paths,
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    name: str = "submissions",
    listing: str | Path | None = None,
    purposes: Sequence[str] = (),
    scores: str | Path | None = None,
    *,
    base_url: str | None = None,
    model: str | None = None,
    concurrency: int | None = None,
    reading: str | None = None,
    retry_unscored: bool = False,
    budget: float | None = None,
    batch: bool = False,
    stage: str = "final",
) -> Review:
    """Take submissions through the layers, and write `reviews/<name>/`. Nothing is paid for twice.

    Args:
        files: Scripts, or folders of them.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: A profile, or `baseline`. With none, only the layers that need no model run.
        name: The folder under `reviews/`.
        listing: The submission list. Default: `submissions.csv` among the files.
        purposes: Also rank by these weights from `bundong.yaml`.
        scores: The scores of a judge that is run elsewhere.
        base_url: Any OpenAI-compatible address, in place of the profile's.
        model: The model's name on that server.
        concurrency: How many calls at once.
        reading: `whole`, or `digest` for long plays.
        retry_unscored: Ask again where the stored replies are unusable.
        budget: Stop before spending more than this. The profile needs its `prices`.
        batch: Go through the OpenAI Batch API.
        stage: `working` scores only the quick criteria; `final` all.

    Returns:
        The overview's `path`, the `record`, the `scores`, the `funnel`, and whether it is `finished`.

    Example:
        >>> bundong.review("examples/submissions", judge="baseline").record
    """
    space = open_workspace(workspace)
    chosen = space.rubric(rubric)
    folder = space.root / "reviews" / file_name(name, "a review")
    options = ModelOptions(
        base_url, model, concurrency, reading, retry_unscored, budget, batch, only_needed_samples=True
    )
    judge = judge or (Path(scores).stem if scores else space.settings.judge) or ("judge" if base_url else "")
    criteria = chosen.at_stage(stage)
    weights = {purpose: _weights(space, chosen, purpose) for purpose in one_or_many(purposes)}
    submissions = [
        submission
        for submission in read_submissions(files, listing)
        if not _is_output(space, submission.path)
    ]
    if not submissions:
        raise InputError("There is no script among these files. Name the scripts, or their folder.")
    with locked(folder), open_archive(space) as archive:
        entries = layers.find_overlaps(layers.take_in(space, submissions), archive)
        passed = as_golden(
            submissions, {entry.id: entry.text for entry in entries if entry.status == "passed"}
        )
        scored, calibration, failure = Scored(no_run()), Calibration(), None
        try:
            entries = layers.find_similar(entries, archive)
            given = layers.given_scores(Path(scores), chosen, entries) if scores else None
            scorer = named_judge(space, chosen, judge, options if judge else ModelOptions(), given)
            if judge and passed.ids and scorer.scored_elsewhere:
                logging.getLogger("bundong").warning(
                    "%s cannot read new scripts: name a profile, or give --scores.",
                    scorer.scored_elsewhere[0],
                )
            scored = layers.score(scorer, chosen, stage, passed, entries)
            calibration = calibration_of(space, chosen, scored.run, passed)
        except InputError as error:  # what the first layers found is still worth its pages
            failure = error
        record = _record(space, name, entries, chosen, scored.run, calibration)
        if failure and (folder / "overview.html").exists():  # its pages say more than these would
            raise failure
        table = _score_table(entries, criteria, chosen, scored.run, calibration)
        done = Review(
            folder=folder,
            rubric=chosen,
            criteria=criteria,
            entries=entries,
            scored=scored,
            calibration=calibration,
            scores=table,
            funnel=_funnel(entries, scored),
            record=record,
            ranks=pd.DataFrame({purpose: _ranks(table, chosen, own) for purpose, own in weights.items()}),
            weights=weights,
        )
        write_csv(folder / "record.csv", record)
        write_csv(folder / "scores.csv", table)
        write_pages(space, done)
    write_index(space)
    if failure:
        raise failure
    return done


def _is_output(space: Workspace, path: Path) -> bool:
    return space.root / "reviews" in path.resolve().parents


def _weights(space: Workspace, rubric: Rubric, purpose: str) -> dict[str, float]:
    if not (weights := space.settings.purposes.get(purpose)):
        raise InputError(f"bundong.yaml has no purpose {purpose}. Give its weights under `purposes`.")
    scored = {criterion.id for criterion in rubric.criteria if criterion.method != "human"}
    if unknown := [criterion for criterion in weights if criterion not in scored]:
        raise InputError(
            f"bundong.yaml, at purposes > {purpose}: {unknown[0]} is no scored criterion of {rubric.version}."
        )
    return weights


def _ranks(scores: pd.DataFrame, rubric: Rubric, weights: dict[str, float]) -> pd.Series:
    """The order alone, never the sum. A script that lacks a weighted score has no rank."""
    grid = scores.pivot(index="script_id", columns="criterion", values="score").reindex(columns=list(weights))
    spans = {criterion.id: len(criterion.steps) - 1 for criterion in rubric.criteria}
    weighted = sum(
        grid[criterion].astype(float) * weight / spans[criterion] for criterion, weight in weights.items()
    )
    return pd.Series(weighted).round(9).rank(method="min", ascending=False).astype("Int64")


def _score_table(
    entries: list[Entry], criteria: list[Criterion], rubric: Rubric, run: Run, calibration: Calibration
) -> pd.DataFrame:
    cells, rows = run.cells.set_index(["script_id", "criterion"]).to_dict("index"), []
    standing_of = cache(calibration.standing)
    for entry in (entry for entry in entries if entry.status == "passed"):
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
    columns = [*SCORE_COLUMNS, RAW] if run.made_by.maps else SCORE_COLUMNS
    return pd.DataFrame(rows, columns=columns).astype({"score": float, "flagged": bool})


def _funnel(entries: list[Entry], scored: Scored) -> pd.DataFrame:
    statuses, rows, costs = [entry.status for entry in entries], scored.run.rows, run_costs(scored.run)
    readable, clear = statuses.count("passed") + statuses.count("held"), statuses.count("passed")
    embedded = sum(bool(entry.found and entry.found.similar is not None) for entry in entries)
    digests, scores, letters = costs[costs.layer == 4], costs[costs.layer == 5], scored.letter_usage
    undigested = set(digests.script_id) & set(scores.script_id[scores.calls == 0])
    final = sum(bool(entry.decision and entry.decision["outcome"] in FINAL) for entry in entries)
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
        "models": "; ".join(sorted(run.made_by.answered_as)),
        "calibration_report": "",
        **calibration.report,
    }
    earlier = {line["script_id"]: line for line in read_entries(space.record_path)}
    for entry in entries:
        path = entry.submission.path.resolve()
        row = {
            "script_id": entry.id,
            "review": name,
            "status": entry.status,
            "consent": consent_of(entry.submission["consent"]),
            "title": entry.submission["title"],
            "genre": entry.submission["genre"],
            "text": entry.mark,
            "page": safe_name(entry.id),
            "file": (path.relative_to(space.root) if path.is_relative_to(space.root) else path).as_posix(),
            **(under if entry.id in scored else dict.fromkeys(under, "")),
        }
        rows.append(row)
        if not row.items() <= earlier.get(entry.id, {}).items():
            append_entry(space.record_path, row)
    return pd.DataFrame(rows)
