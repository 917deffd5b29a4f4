"""Submissions through the layers, cheapest first. Each layer takes only what the one before passed."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bundong.archive.archiving import Archive, Found
from bundong.data.golden import Golden
from bundong.data.ratings import Vocabulary
from bundong.data.rubric import Rubric
from bundong.data.runs import Run, read_run
from bundong.data.sealed import text_hash
from bundong.data.submission_list import Submission
from bundong.errors import InputError
from bundong.judges.judge import Judge
from bundong.llm import Usage
from bundong.messages import Language, say
from bundong.script.parsing import parse_text
from bundong.script.signals import Signal
from bundong.shingles import index
from bundong.shingles.letters import Letters
from bundong.submissions import feedback
from bundong.submissions.decisions import latest_decisions
from bundong.tabular.scores import Names
from bundong.workspace.layout import Workspace


@dataclass(frozen=True)
class Entry:
    """One submission, as far as it got. `status` is rejected, returned, held or passed."""

    submission: Submission
    status: str
    language: Language
    text: str = ""
    notice: list[str] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    found: Found | None = None
    decision: dict[str, Any] | None = None

    @property
    def id(self) -> str:
        return self.submission.id

    @property
    def mark(self) -> str:
        return text_hash(self.text)


@dataclass(frozen=True, eq=False)
class Scored:
    run: Run
    letters: dict[str, list[feedback.Note]] = field(default_factory=dict)
    letter_usage: Usage = field(default_factory=Usage)


def take_in(space: Workspace, submissions: Sequence[Submission]) -> list[Entry]:
    """Layer 1. The parsed script is not kept, so that memory holds little more than the texts."""
    entries, decisions = [], latest_decisions(space)
    for submission in submissions:
        try:
            intake = space.take_in(submission.path, submission["monologue"] == "yes")
        except (InputError, OSError):
            notice = [say(space.language, "reason.damaged")]
            entries.append(Entry(submission, "returned", space.language, notice=notice))
            continue
        status, text = "passed" if intake.status == "accepted" else intake.status, intake.script.text
        decision = decisions.get((submission.id, text_hash(text)))
        entries.append(
            Entry(submission, status, intake.language, text, intake.notice, intake.signals, decision=decision)
        )
    return entries


def find_overlaps(entries: list[Entry], archive: Archive) -> list[Entry]:
    """Layer 2: against the archive and against one another.

    An overlap holds a script until a person decides.
    """
    passed = {entry.id: entry for entry in entries if entry.status == "passed"}
    with closing(index.open_store(None)) as batch:
        for entry in passed.values():
            index.hold(batch, entry.id, Letters(parse_text(entry.text)), entry.submission["author"])
        for entry in list(passed.values()):
            letters = Letters(parse_text(entry.text))
            old = index.search(archive.store, letters, entry.submission["author"], entry.id)
            new = index.search(batch, letters, entry.submission["author"], entry.id)
            archived = {hit.work.id for hit in old.hits}
            hits = old.hits + [hit for hit in new.hits if hit.work.id not in archived]
            search = replace(old, hits=hits, discounted_share=max(old.discounted_share, new.discounted_share))
            status = "held" if hits and not entry.decision else "passed"
            passed[entry.id] = replace(entry, found=Found(search), status=status)
    return [passed.get(entry.id, entry) for entry in entries]


def find_similar(entries: list[Entry], archive: Archive) -> list[Entry]:
    """Layer 3 stops nobody."""

    def with_similar(entry: Entry) -> Entry:
        if not (archive.embedder and entry.status == "passed" and entry.found):
            return entry
        similar, unembedded = archive.similar_to(entry.id, Letters(parse_text(entry.text)))
        return replace(entry, found=Found(entry.found.search, similar, unembedded))

    return [with_similar(entry) for entry in entries]


def given_scores(path: Path, rubric: Rubric, entries: list[Entry]) -> Run:
    """The scores of a judge that is run elsewhere."""
    return read_run(path, Vocabulary([rubric], Names(entry.id for entry in entries)))


def score(judge: Judge, rubric: Rubric, stage: str, passed: Golden, entries: list[Entry]) -> Scored:
    """Layers 4 and 5. With no judge that can read new scripts, only the rules are applied."""
    run = judge.score(passed, rubric, rubric.at_stage(stage))
    if not judge.models:
        return Scored(run)
    by_a_model = [criterion.id for criterion in rubric.criteria if criterion.method == "llm"]
    cells = run.cells[run.cells.criterion.isin(by_a_model)]
    with_a_score = {script: own for script, own in cells.groupby("script_id") if own.score.notna().any()}
    languages = {entry.id: entry.language for entry in entries}
    with judge.models[0].askers() as askers:
        letters, usage = feedback.letters(with_a_score, passed.texts, languages, rubric, askers.judge)
    if with_a_score:
        judge.space.mark_used(rubric)
    return Scored(run, letters, usage)
