"""Format 1 kept no record of tries, and knew a final check by the names of its rubric and judge."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bundong.errors import InputError
from bundong.files import FORMAT, journal_text, read_entries
from bundong.study.draws import scored_as_entries
from bundong.study.loading import dev_study
from bundong.study.measures import Study, Subject
from bundong.study.migration.change import Change, as_journal
from bundong.study.pooling import homes_of_texts
from bundong.study.privacy import EVERYTHING
from bundong.study.rubric import text_of
from bundong.study.scorings import SCORED
from bundong.study.settings import read_settings
from bundong.study.subjects import wording_of
from bundong.study.tries import Tries, is_no_try
from bundong.study.workspace import Workspace


def record_tries(root: Path) -> Iterator[Change]:
    """Each run on disk is a try, and so is each look at the holdout."""
    space = Workspace(root, read_settings(root))
    ledger = space.holdout.folder / "ledger.jsonl"
    was_used = any(root.glob("runs/*/*.csv")) or ledger.exists()
    if space.tries_path.exists() or not was_used or not any(root.glob("rubrics/[!.]*")):
        return
    tries = Tries()
    tries.catch_up(space)
    entries = read_entries(ledger)
    results = {entry["look"]: entry for entry in entries if entry["event"] == "result"}
    subjects = {
        entry["look"]: _enter_look(space, tries, entry, results.get(entry["look"], {}))
        for entry in entries
        if entry["event"] == "look"
    }
    named = [
        {"format": FORMAT, **result, "subjects": subjects.get(look, {})}
        for look, result in results.items()
        if "subjects" not in result
    ]
    files = (
        {ledger: ledger.read_bytes().rstrip(b"\n") + b"\n" + journal_text(named).encode()} if named else {}
    )
    files[space.tries_path] = journal_text([{"format": FORMAT, **one} for one in tries.new]).encode()
    said = "runs/tries.jsonl: took each run as a try. A criterion reworded after a run is now `undecided`."
    yield Change(said, files)


def record_reviews(root: Path) -> Iterator[Change]:
    """The entries whose scores were shown, under a prompt that is not known."""
    space = Workspace(root, read_settings(root))
    if space.scorings_path.exists() or not (reviewed := scored_as_entries(space)):
        return
    if marks := sorted(reviewed.difference(homes_of_texts(space))):
        files = {
            space.scorings_path.with_name(".gitignore"): f"{EVERYTHING}\n".encode(),
            space.scorings_path: as_journal([{"event": SCORED, "marks": marks}]),
        }
        yield Change("golden/private/scorings.jsonl: noted which entries a review has scored.", files)


def _enter_look(
    space: Workspace, tries: Tries, look: dict[str, Any], result: dict[str, Any]
) -> dict[str, Subject]:
    """Where its run is gone or replaced, the look stays with the wording, and belongs to no judge on disk."""
    if look["rubric"] not in (rubric.version for rubric in space.rubrics):
        return {}
    study = dev_study(space, look["rubric"])
    with suppress(InputError):
        study = replace(study, run=space.stored_run(study.rubric, look["judge"]))
    sealed = {
        name: manifest["sha256"]
        for name, manifest in space.holdout.manifests(retired_too=True).items()
        if manifest["sealed"] <= look["at"]
    }
    subjects = {}
    for measure in study.measures:
        subject = Subject(wording_of(text_of(measure.criterion, study.rubric)), look["look"])
        if study.run:
            on_disk = tries.subject(study, measure)
            subject = on_disk if _is_same_run(study, look, result) else on_disk._replace(judge=look["look"])
        subjects[measure.id] = subject
        if not is_no_try(study, measure):
            tries.enter_check(study, measure, subject, sealed)
    return subjects


def _is_same_run(study: Study, look: dict[str, Any], result: dict[str, Any]) -> bool:
    """By the scores' hash or, where none was kept, by the QWK on dev."""
    if study.run and result.get("scores_hash") == study.run.fingerprint:
        return True
    checked = {row["criterion"]: row["dev"] for row in result.get("gaps", []) if row["dev"] is not None}
    today = {measure.id: measure.qwk_under_full_fit.value for measure in study.judged}
    return all(abs(qwk - (today[name] or 0)) < 1e-5 for name, qwk in checked.items() if name in today)
