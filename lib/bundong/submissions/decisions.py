"""Layer 6: a person's decision. And moving a submission, with its author's consent, into the pool."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.data.consent import FOR_CALIBRATION
from bundong.data.sealed import text_hash
from bundong.errors import InputError, refuse
from bundong.files import append_entry, file_name, locked, read_entries, write_file
from bundong.script.reading import read_document
from bundong.tabular.writing import write_csv
from bundong.text import one_or_many, tidy
from bundong.workspace.layout import Folder, Workspace, open_workspace

# Any decision releases a script that an overlap holds; `release` does only that.
OUTCOMES, FINAL = ("release", "shortlist", "select", "decline"), ("select", "decline")
STAGEABLE = ("yes", "with-changes", "no")


def _decisions_path(space: Workspace) -> Path:
    return space.root / "reviews" / "decisions.jsonl"


def latest_decisions(space: Workspace) -> dict[tuple[str, str], dict[str, Any]]:
    """By id and text: a decision does not carry over to a changed script."""
    return {
        (decision["script_id"], decision["text"]): decision
        for decision in read_entries(_decisions_path(space))
    }


def _reviewed(space: Workspace, script: str) -> dict[str, Any]:
    records = [record for record in read_entries(space.record_path) if record["script_id"] == tidy(script)]
    if not records:
        raise InputError(f"{script} has not been reviewed. Use an id from the overview of `bundong review`.")
    return records[-1]


def decide(
    script: str, outcome: str, by: str, reason: str, stageable: str = "", workspace: Folder = None
) -> dict[str, Any]:
    """Record a person's decision on a reviewed script. An earlier one is never changed; the latest stands.

    Args:
        script: Its id in the review.
        outcome: `release`, `shortlist`, `select` or `decline`.
        by: Who decides.
        reason: Why.
        stageable: `yes`, `with-changes` or `no`. A final decision needs it.
        workspace: Its folder. Default: the one that the current folder is in.

    Returns:
        The entry that was added to `reviews/decisions.jsonl`.

    Example:
        >>> bundong.decide("B-001", "shortlist", by="r1", reason="The second act holds.")
    """
    space, outcome, stageable = open_workspace(workspace), outcome.lower(), stageable.lower()
    if outcome not in OUTCOMES:
        raise InputError(f"--outcome is one of: {', '.join(OUTCOMES)}.")
    if stageable not in STAGEABLE and (stageable or outcome in FINAL):
        raise InputError(f"--stageable is one of {', '.join(STAGEABLE)}, and a final decision needs it.")
    if not by.strip() or not reason.strip():
        raise InputError("A decision needs a person's name (--by) and a --reason.")
    record = _reviewed(space, script)
    decision = {key: record[key] for key in ("script_id", "text", "review")}
    return append_entry(
        _decisions_path(space),
        decision | {"outcome": outcome, "stageable": stageable, "by": by, "reason": reason},
    )


def admit(scripts: Sequence[str], workspace: Folder = None) -> list[Path]:
    """Copy reviewed submissions into the golden pool, if their authors consented: all of them, or none.

    Args:
        scripts: One id or several.
        workspace: Its folder. Default: the one that the current folder is in.

    Returns:
        The copies.

    Example:
        >>> bundong.admit(["B-001"])
    """
    space = open_workspace(workspace)
    records = [_reviewed(space, script) for script in dict.fromkeys(one_or_many(scripts))]
    with locked(space.root / "golden"):
        problems, folder = [], space.root / "golden" / "pool"
        for record in records:
            script, source = file_name(record["script_id"], "a script"), space.root / record["file"]
            if record["consent"] not in FOR_CALIBRATION:
                problems.append(f"{script}: its author has not consented to its use for calibration.")
            elif space.pool.names.find(script) or space.dev.names.find(script):
                problems.append(f"{script}: the golden set has this id already.")
            elif (
                record["status"] in ("returned", "rejected")
                or text_hash(read_document(source)) != record["text"]
            ):
                problems.append(
                    f"{script}: it did not pass intake, or its file has changed. Review it again."
                )
        refuse(problems if records else ["Name a script."], "Nothing was moved:")
        added = pd.DataFrame(records)[["script_id", "title", "genre"]]
        write_csv(folder / "scripts.csv", pd.concat([space.pool.scripts, added]))
        sources = {record["script_id"]: space.root / record["file"] for record in records}
        return [
            write_file(folder / "scripts" / f"{script}{source.suffix}", source.read_bytes())
            for script, source in sources.items()
        ]
