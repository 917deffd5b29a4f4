"""What goes when a writer withdraws, or a script is sealed in the holdout."""

import logging
from collections.abc import Iterator
from pathlib import Path

from bundong.competition.archiving import open_archive
from bundong.competition.entries import Entry
from bundong.competition.overlaps import find_overlaps
from bundong.competition.publishing import publishing
from bundong.competition.register import Register, open_register, open_reviews
from bundong.erasing import Secret, erase
from bundong.files import locked, read_entries
from bundong.script.writers import MASK
from bundong.shingles.index import are_two_authors
from bundong.study.consent import last_of_each_entry, marks_in
from bundong.study.golden import read_golden, take_out
from bundong.study.opening import open_workspace
from bundong.study.workspace import Workspace

log = logging.getLogger("bundong")


def bring_up_to_date(register: Register) -> None:
    """Clears those who have left, and finds what holds the others. Rows and history stay."""
    sealed = register.space.holdout.marks()
    for entry in register.entries:
        entry.is_sealed = entry.intake == "passed" and not sealed.isdisjoint(entry.marks)
    departed = {entry.id: entry for entry in register.entries if entry.has_left}
    for entry in departed.values():
        if texts := list(register.file.texts(entry.id).values()):
            _erase(register, entry, texts)
        entry.text = entry.searched = entry.similar_under = ""
        entry.signals, entry.removed, entry.doubted, entry.found = [], [], [], {}
        entry.unseen = []
        entry.consent = "none" if entry.is_withdrawn else entry.consent
        register.marks.entries.pop(entry.id, None)
    for entry in register.entries:
        # One that was withdrawn and is now released has no text until its file is reviewed again.
        entry.is_missing |= entry.status in ("passed", "held") and not entry.text
        for hit in entry.found.get("hits", []):
            if hit["order"] != "archive" and hit["id"] in departed:
                hit["passages"] = [passage | {"b_text": ""} for passage in hit["passages"]]
    with open_archive(register.space) as archive:
        find_overlaps(register, archive)


def _erase(register: Register, entry: Entry, texts: list[str]) -> None:
    """Its own texts go last, since all else is known by them."""
    space, marks = register.space, entry.marks_ever
    parts = {
        part: read_golden(space.root / "golden" / part, () if part == "practice" else space.rubrics)
        for part in ("pool", "dev", "practice")  # `space.pool` refuses a script without consent
    }
    own = {
        part: [one for one, known in golden.hashes.items() if known & marks] for part, golden in parts.items()
    }
    leaving = own["pool"] if entry.is_withdrawn else []
    staying = [other.text for other in register.entries if not other.has_left]
    staying += [
        text
        for golden in parts.values()
        for script, text in golden.texts.items()
        if script not in own["pool"]
    ]
    secret = Secret.of(texts, staying, marks, own["pool"], entry.author)
    pages = erase(space, secret)
    if leaving:
        with locked(space.root / "golden"):
            take_out(space.root / "golden" / "pool", space.rubrics, leaving)
    for decision in entry.history:
        decision["reason"] = MASK if secret.is_in(decision["reason"]) else decision["reason"]
    register.file.drop_texts(entry.id)
    for words in _what_stays(register, entry, own, pages) if entry.is_withdrawn else ():
        log.warning("%s: %s", entry.id, words)


def _what_stays(
    register: Register, entry: Entry, own: dict[str, list[str]], pages: list[Path]
) -> Iterator[str]:
    if own["pool"]:
        yield f"It was taken out of the pool ({', '.join(own['pool'])})."
    if pages:
        yield f"These pages held it, and are deleted: {', '.join(map(str, pages))}."
    for part in ("dev", "practice"):
        for script in own[part]:
            yield f"It stays in golden/{part} as {script}: a golden set is never edited. Tell its author."
    if entry.marks_ever & register.space.holdout.marks():
        yield "It stays in the sealed holdout, which is never edited. Tell its author."
    for other in register.entries:
        shares_a_passage = f"entry:{entry.id}" in other.overlaps and not other.has_left
        if shares_a_passage and not are_two_authors(entry.author, other.author):
            yield f"{other.id} shares passages with it, and stays. If it is the same play, withdraw it too."
    for review in sorted(_reviews_with(register.space, entry.marks_ever) - {register.name}):
        yield f"The review {review} has it too. Withdraw it there as well."
    yield f"The writer's own files stay: {', '.join(entry.files)}. Ask the jurors to delete their copies."


def _reviews_with(space: Workspace, marks: set[str]) -> set[str]:
    last = last_of_each_entry(read_entries(space.record_path))
    holding = {line["review"] for line in last if marks & marks_in(line) and line["page"]}
    return holding.intersection(open_reviews(space))


def redraw_reviews(root: Path, marks: set[str]) -> None:
    """Those that have any of these texts, after a seal or a draw."""
    for name in sorted(_reviews_with(open_workspace(root), marks)):
        with open_register(open_workspace(root), name) as register, publishing(register):
            bring_up_to_date(register)
