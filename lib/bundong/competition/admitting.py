"""Moving an entry, with its author's consent, into the golden pool: by hand, or in a draw."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bundong.competition.entries import Entry
from bundong.competition.leaving import bring_up_to_date
from bundong.competition.publishing import publishing
from bundong.competition.register import Register, open_register, open_reviews, review_of
from bundong.errors import InputError, refuse
from bundong.files import locked, safe_name
from bundong.study.consent import FOR_CALIBRATION
from bundong.study.manuscripts import Manuscript, take_in, without_consent
from bundong.study.opening import Folder, open_workspace
from bundong.study.pooling import homes_of_texts, store, undo_an_interrupted_store, warn_of_picked
from bundong.study.runs import age_in_days
from bundong.study.scorings import read_scorings
from bundong.study.sealed import id_hash
from bundong.study.workspace import Workspace
from bundong.text import one_or_many, tidy

SEASON = 180  # days, within which entries are taken to be of one competition


def admit(scripts: Sequence[str], workspace: Folder = None, *, name: str = "") -> list[Path]:
    """Copy entries into the golden pool, without their bylines, if their authors consented: all, or none.

    Args:
        scripts: One id or file name, or several.
        workspace: Its folder. Default: the one that the current folder is in.
        name: The review. Needed where several have these ids.

    Returns:
        The copies.

    Example:
        >>> bundong.admit(["B-001"])
    """
    space = open_workspace(workspace)
    ids = list(dict.fromkeys(map(tidy, one_or_many(scripts))))
    if not ids:
        raise InputError("Name a script.")
    reviews = {script: review_of(space, [script], name) for script in ids}
    entries: dict[str, tuple[Entry, Manuscript]] = {}
    for review in sorted(set(reviews.values())):
        with open_register(space, review) as register, publishing(register):
            bring_up_to_date(register)
            for entry in (register.entry(script) for script in ids if reviews[script] == review):
                entries[safe_name(entry.id)] = entry, _manuscript(register, entry)
    with locked(space.root / "golden"):
        undo_an_interrupted_store(space, "pool")
        homes, withheld = homes_of_texts(space), without_consent(space, ())
        problems, new = [], {}
        for script, (entry, manuscript) in entries.items():
            home = next(filter(None, map(homes.get, manuscript.marks)), None)
            if problem := _objection(entry, withheld) or _clash(space, script, home):
                problems.append(f"{entry.id}: {problem}")
            elif script not in space.pool.texts:
                new[script] = manuscript
                homes |= dict.fromkeys(manuscript.marks, ("pool", script))
        refuse(problems, "Nothing was moved:")
        if new:
            store(space, "pool", new)
            warn_of_picked(space, new)
    return [next(space.root.glob(f"golden/pool/scripts/{script}.*")) for script in entries]


def as_reviewed(space: Workspace, given: Sequence[Manuscript]) -> tuple[list[Manuscript], list[Manuscript]]:
    """These without the superseded; and the season's other reviewed entries, so that no folder is a pick."""
    scorings = read_scorings(space)
    if not any(scorings.has_shown(one.marks) for one in given):
        return list(given), []
    marks = set().union(*(one.marks for one in given))
    files = {one.submission.path.resolve() for one in given}
    others, ever, current = [], set[str](), set[str]()
    for review in open_reviews(space):
        with open_register(space, review) as register:
            arrived = {line["script_id"]: line["at"] for line in reversed(register.history)}
            for entry in register.entries:
                ever |= entry.marks_ever
                current |= entry.marks
                is_given = register.file_of(entry) in files or not marks.isdisjoint(entry.marks)
                is_recent = age_in_days(arrived.get(entry.id, "")) <= SEASON
                if entry.text and is_recent and not is_given and scorings.has_shown(entry.marks_ever):
                    others.append(_manuscript(register, entry))
    return [one for one in given if ever.isdisjoint(one.marks) or current & one.marks], others


def _manuscript(register: Register, entry: Entry) -> Manuscript:
    """The text that the jurors read, known also by the one that was sent."""
    manuscript = take_in(register.space, entry.submission(register.file_of(entry)), kept=entry.text)
    blinded = manuscript.blinded._replace(removed=entry.removed)
    return replace(manuscript, mark=entry.mark, blinded=blinded)


def _objection(entry: Entry, withheld: set[str]) -> str:
    if entry.consent not in FOR_CALIBRATION:
        return "its author has not consented to its use for calibration."
    if entry.marks & withheld:
        return "another entry has the same text, and its author has not consented."
    if entry.status == "sealed":
        return "it is sealed in the holdout already."
    if entry.status == "held":
        return "it is held: it may be another's work. Release it first."
    if entry.status != "passed":
        return f"it is {entry.status}: it did not pass intake, or its file has gone. Review it again."
    return ""


def _clash(space: Workspace, script: str, home: tuple[str, str] | None) -> str:
    if home and home != ("pool", script):
        return f"{home[0]} has this text already{f', as {home[1]}' if home[1] else ''}."
    is_taken = space.dev.names.find(script) or id_hash(script) in space.holdout.marks()
    if is_taken or (not home and space.pool.names.find(script) in space.pool.texts):
        return "the golden set has this id already, for an earlier version or another script."
    return ""
