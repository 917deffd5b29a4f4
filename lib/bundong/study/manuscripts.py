"""The one way in for a script that people or models will read: intake, blinding, an id and consent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from bundong.errors import InputError
from bundong.files import is_read_only, read_entries
from bundong.messages import Language
from bundong.script.blinding import Blinded, blind
from bundong.script.intake import Intake, take_in_text
from bundong.script.parsing import parse_text
from bundong.script.signals import Signal
from bundong.script.writers import masked
from bundong.study.consent import FOR_CALIBRATION, texts_without_consent
from bundong.study.entry_ids import NUMBERED, free_numbers, own_id
from bundong.study.golden import Golden
from bundong.study.originals import read_originals
from bundong.study.privacy import hide_files, keep_private
from bundong.study.ratings import no_ratings
from bundong.study.sealed import text_hash
from bundong.study.submission_list import Paths, Sent, Submission, as_paths, read_sent
from bundong.study.workspace import Workspace
from bundong.text import fingerprint, one_line, tidy

UNSEEN_SHOWN = 200  # places, and characters of each


@dataclass(frozen=True, eq=False)
class Manuscript:
    """Of the text as it was sent, only hashes are kept. `status` is passed, returned or rejected."""

    submission: Submission
    status: str
    notice: list[str]  # for its writer
    reason: str  # the same in English
    language: Language
    blinded: Blinded
    mark: str  # the hash of its letters, by which decisions, consent and the holdout know a text
    exact: str  # the hash of all of it
    unseen: tuple[str, ...] = ()  # its file's hidden text, for the office alone
    of_the_file: tuple[Signal, ...] = ()

    @property
    def text(self) -> str:
        return self.blinded.text

    @cached_property
    def blind_mark(self) -> str:
        return text_hash(self.text)

    @property
    def marks(self) -> set[str]:
        return {self.mark, self.blind_mark}

    @property
    def genre(self) -> str:
        return masked(self.submission["genre"], self.blinded.hidden)

    def original(self, script: str, part: str) -> dict[str, str]:
        """Its row in the office's map."""
        removed = (f"{line.number}: {line.text}" for line in self.blinded.removed)
        return {
            "script_id": script,
            "part": part,
            "file": tidy(str(self.submission.path.resolve())),
            "author": self.submission["author"],
            "original_hash": self.mark,
            "cleaned_hash": self.blind_mark,
            "removed": "\n".join([*removed, *(f"hidden: {words}" for words in self.unseen)]),
        }


def receive(space: Workspace, paths: Paths, listing: str | Path | None = None) -> Sent:
    """The files with their rows of the list. From here on git ignores them."""
    given = as_paths(paths)
    sent = read_sent(given, listing)
    if not is_read_only(space.root):
        keep_private(space.root)
    folders = [path for path in given if path.is_dir() and not space.root.is_relative_to(path.resolve())]
    files = [*(submission.path for submission in sent.submissions), *sent.without_file]
    hide_files(space.root, [*folders, *(file for file in files if set(folders).isdisjoint(file.parents))])
    return sent


def take_in(space: Workspace, submission: Submission, monologue: bool = False, kept: str = "") -> Manuscript:
    """Read a writer's file, and blind it.

    Args:
        space: Whose limits apply.
        submission: The file, and what the list says of it.
        monologue: A text with no cues passes, whatever the list says.
        kept: A text to take for the file's.
    """
    monologue, cast = monologue or submission["monologue"] == "yes", submission["cast"]
    try:
        if kept:
            intake = take_in_text(kept, space.settings.limits, monologue, space.language, cast)
        else:
            intake = space.take_in(submission.path, monologue, cast)
    except (InputError, OSError):
        intake = Intake(parse_text(""), {"damaged": {}}, space.language)
    text = intake.script.text
    return Manuscript(
        submission,
        status="passed" if intake.status == "accepted" else intake.status,
        notice=intake.notice,
        reason=" ".join(intake.notice_in("en")),
        language=intake.language,
        blinded=blind(text, submission.writer, submission["title"]),
        mark=text_hash(text),
        exact=fingerprint(text)[:16],
        unseen=tuple(one_line(words)[:UNSEEN_SHOWN] for words in intake.unseen[:UNSEEN_SHOWN]),
        of_the_file=tuple(intake.of_the_file),
    )


def without_consent(space: Workspace, manuscripts: Iterable[Manuscript]) -> set[str]:
    """The hashes that may not be used for calibration. One writer's consent never covers another's text."""
    refused = [one for one in manuscripts if one.submission.consent not in ("", *FOR_CALIBRATION)]
    return texts_without_consent(read_entries(space.record_path)).union(*(one.marks for one in refused))


def neutral_ids(space: Workspace, manuscripts: Sequence[Manuscript], taken: Iterable[str] = ()) -> list[str]:
    """An id for each: its own, else the one that this file has elsewhere in the workspace, else a new one."""
    given = [(line["script_id"], line["file"], line["text"]) for line in read_entries(space.record_path)]
    given += read_originals(space.originals_path)[["script_id", "file", "original_hash"]].to_numpy().tolist()
    elsewhere = {
        (one_line(Path(file).stem), mark): script
        for script, file, mark in given
        if NUMBERED.fullmatch(script)
    }
    used = {script.casefold() for script in taken}
    ids = {}
    for one in manuscripts:
        script = own_id(one.submission, one.blinded.hidden) or elsewhere.get((one.submission.stem, one.mark))
        if script and script.casefold() not in used:
            ids[one] = script
            used.add(script.casefold())
    numbers = free_numbers(used.union(script.casefold() for script, _, _ in given))
    # In the order of their hashes, since that of the files may be the order of the writers' names.
    for one in sorted(manuscripts, key=lambda one: (one.mark, fingerprint(one.submission.stem))):
        ids[one] = ids.get(one) or next(numbers)
    return [ids[one] for one in manuscripts]


def unrated(rows: Iterable[tuple[str, str, str, str]]) -> Golden:
    """A set of scripts, from each one's id, title, genre and text."""
    table = pd.DataFrame(list(rows), columns=["script_id", "title", "genre", "text"], dtype=str)
    texts = dict(zip(table.script_id, table.pop("text"), strict=True))
    return Golden(table.sort_values("script_id", ignore_index=True), no_ratings(), texts)


def as_set(ids: Sequence[str], manuscripts: Sequence[Manuscript]) -> Golden:
    pairs = zip(ids, manuscripts, strict=True)
    return unrated((script, one.blinded.title, one.genre, one.text) for script, one in pairs)
