"""Bringing scripts in: each gets an id, and a copy without its byline for the raters and the judge."""

from itertools import count
from pathlib import Path

import pandas as pd

from bundong.errors import InputError
from bundong.files import locked
from bundong.study.consent import FOR_CALIBRATION
from bundong.study.manuscripts import Manuscript, receive, take_in, without_consent
from bundong.study.opening import Folder, open_workspace
from bundong.study.originals import read_originals
from bundong.study.pooling import homes_of_texts, store, undo_an_interrupted_store, warn_of_picked
from bundong.study.sealed import id_hash
from bundong.study.submission_list import Paths
from bundong.study.workspace import PARTS, Part, Workspace
from bundong.text import tidy

PREFIXES = {"pool": "S", "practice": "PR"}
COLUMNS = ["script_id", "file", "title", "status", "removed", "note"]
Row = dict[str, str]


def add(
    files: Paths,
    workspace: Folder = None,
    *,
    practice: bool = False,
    listing: str | Path | None = None,
    genre: str = "",
    monologue: bool = False,
) -> pd.DataFrame:
    """Bring scripts into the pool, each under a new id and without its byline and contact lines.

    The map to the files and authors goes to `golden/private/originals.csv`, which git ignores.

    Args:
        files: Scripts, or folders of them.
        workspace: Its folder. Default: the one that the current folder is in.
        practice: For the practice round instead. These never count, and cannot enter the golden set.
        listing: Each file's title, genre, author and consent. Default: `submissions.csv` among the files.
        genre: For those whose row in the list names none.
        monologue: A text with no cues passes as one person's speech.

    Returns:
        A row a file: its `script_id`, its `status` (`added`, `unchanged` or `refused`), the lines that were
        `removed`, and a `note`. That names the lines that may still tell the writer.

    Example:
        >>> bundong.add("inbox")[["script_id", "file", "removed"]]
    """
    space = open_workspace(workspace)
    part: Part = "practice" if practice else "pool"
    manuscripts = [take_in(space, one, monologue) for one in receive(space, files, listing).submissions]
    if not manuscripts:
        raise InputError("There is no script among these files. Name the scripts, or their folder.")
    with locked(space.root / "golden"):
        undo_an_interrupted_store(space, part)
        homes, withheld = homes_of_texts(space), without_consent(space, manuscripts)
        rows = {}
        for one in manuscripts:
            path = one.submission.path
            rows[one] = dict.fromkeys(COLUMNS, "") | {"file": tidy(str(path)), "status": "refused"}
            if objection := one.reason or _lack_of_consent(one, withheld):
                rows[one]["note"] = objection
            elif home := next(filter(None, map(homes.get, [one.mark, one.blind_mark])), None):
                rows[one] |= _already_there(part, *home)
            else:
                homes |= dict.fromkeys(one.marks, ("this batch", path.name))
                rows[one]["status"] = "added"
        if accepted := _by_id(space, part, [one for one in manuscripts if rows[one]["status"] == "added"]):
            store(space, part, accepted, genre)
            warn_of_picked(space, accepted)
    for script, one in accepted.items():
        rows[one] |= _described(script, one, part)
    return pd.DataFrame(rows.values(), columns=COLUMNS)


def _lack_of_consent(manuscript: Manuscript, withheld: set[str]) -> str:
    if manuscript.submission.consent not in ("", *FOR_CALIBRATION):
        return "The list does not show its author's consent to its use for calibration."
    if withheld & manuscript.marks:
        return (
            "A review or a list has this text without its author's consent to its use for calibration. "
            "With their consent, correct the submission list and review it again."
        )
    return ""


def _already_there(part: Part, home: str, script: str) -> Row:
    if home == part:
        return {"script_id": script, "status": "unchanged"}
    note = f"The same text is in {home} already{f', as {script}' if script else ''}."
    if "practice" in (part, home) and home != "this batch":
        note += " No script can be both for practice and in the golden set."
    return {"note": note}


def _described(script: str, manuscript: Manuscript, part: Part) -> Row:
    lines = ", ".join(str(line.number) for line in manuscript.blinded.doubted[:10])
    return {
        "script_id": script,
        "title": manuscript.blinded.title,
        "removed": manuscript.original(script, part)["removed"],
        "note": f"Line {lines} of the file stays, and may tell its writer." if lines else "",
    }


def _by_id(space: Workspace, part: Part, accepted: list[Manuscript]) -> dict[str, Manuscript]:
    """An id is never given to another text. A text that comes again, as after a crash, gets its own back."""
    in_use = {script for name in PARTS for script in space.part(name).ids}
    originals = read_originals(space.originals_path)
    left = originals[(originals.part == part) & ~originals.script_id.isin(in_use)]
    earlier = dict(zip(left.original_hash, left.script_id, strict=True))
    taken = space.holdout.marks() | set(map(id_hash, [*in_use, *originals.script_id]))
    ids = (f"{PREFIXES[part]}-{number:03}" for number in count(1))
    free = (script for script in ids if id_hash(script) not in taken)
    # In the order of their hashes, since that of the files may be the order of the authors' names.
    in_order = sorted(accepted, key=lambda one: one.blind_mark)
    return {earlier.get(one.mark) or next(free): one for one in in_order}
