"""Submissions through the layers, cheapest first. Each layer takes only what the one before passed."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.analysis import surface as baseline
from bundong.archive.archiving import Archive, Found
from bundong.calibration.judging import profile_of
from bundong.data.golden import Golden
from bundong.data.ratings import Vocabulary
from bundong.data.rubric import Rubric, require_descriptions
from bundong.data.rule_scores import with_rule_rows
from bundong.data.runs import Run, read_run, run_rows
from bundong.data.sealed import text_hash
from bundong.data.submission_list import Submission
from bundong.errors import InputError
from bundong.judges.live import model_run
from bundong.judges.model import Options, open_models
from bundong.llm import Usage
from bundong.messages import Language, say
from bundong.script.parsing import parse_text
from bundong.script.signals import Signal
from bundong.shingles import index
from bundong.shingles.letters import Letters
from bundong.submissions import feedback
from bundong.submissions.calibration import GIVEN
from bundong.submissions.decisions import latest_decisions
from bundong.submissions.intake import intake_of
from bundong.workspace.layout import Workspace
from bundong.workspace.studies import dev_study, references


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
    for one in submissions:
        try:
            intake = intake_of(space, one.path, one["monologue"] == "yes")
        except (InputError, OSError):
            notice = [say(space.language, "reason.damaged")]
            entries.append(Entry(one, "returned", space.language, notice=notice))
            continue
        status, text = "passed" if intake.status == "accepted" else intake.status, intake.script.text
        decision = decisions.get((one.id, text_hash(text)))
        entries.append(
            Entry(one, status, intake.language, text, intake.notice, intake.signals, decision=decision)
        )
    return entries


def find_overlaps(entries: list[Entry], archive: Archive) -> list[Entry]:
    """Layer 2: against the archive and against one another.

    An overlap holds a script until a person decides.
    """
    passed = {one.id: one for one in entries if one.status == "passed"}
    with closing(index.open_store(None)) as batch:
        for one in passed.values():
            index.hold(batch, one.id, Letters(parse_text(one.text)), one.submission["author"])
        for one in list(passed.values()):
            letters = Letters(parse_text(one.text))
            old = index.search(archive.store, letters, one.submission["author"], one.id)
            new = index.search(batch, letters, one.submission["author"], one.id)
            archived = {hit.work.id for hit in old.hits}
            hits = old.hits + [hit for hit in new.hits if hit.work.id not in archived]
            search = replace(old, hits=hits, discounted_share=max(old.discounted_share, new.discounted_share))
            status = "held" if hits and not one.decision else "passed"
            passed[one.id] = replace(one, found=Found(search), status=status)
    return [passed.get(one.id, one) for one in entries]


def find_similar(entries: list[Entry], archive: Archive) -> list[Entry]:
    """Layer 3 stops nobody."""

    def with_similar(entry: Entry) -> Entry:
        if not (archive.embedder and entry.status == "passed" and entry.found):
            return entry
        similar, unembedded = archive.similar_to(entry.id, Letters(parse_text(entry.text)))
        return replace(entry, found=Found(entry.found.search, similar, unembedded))

    return [with_similar(one) for one in entries]


def score(
    space: Workspace,
    rubric: Rubric,
    judge: str,
    passed: Golden,
    entries: list[Entry],
    scores: str | Path | None,
    options: Options,
) -> Scored:
    """Layers 4 and 5. With no judge that can read new scripts, only the rules are applied."""
    criteria = [one for one in rubric.at_stage(options.stage) if one.method == "llm"]
    scored = Scored(Run(judge, run_rows([])))
    if scores:
        every_id = Golden(pd.DataFrame({"script_id": [one.id for one in entries]}), passed.ratings).names
        rows = read_run(Path(scores), Vocabulary([rubric], every_id)).rows
        scored = Scored(Run(judge, rows[rows.script_id.isin(passed.ids)], {"kind": GIVEN}))
    elif judge == baseline.NAME and passed.ids:
        dev = dev_study(space, rubric.version)
        scored = Scored(baseline.baseline_run(dev.golden.texts, references(dev), passed.texts))
    elif (
        judge
        and judge != baseline.NAME
        and (profile := profile_of(space, judge, space.run_path(rubric.version, judge), options))
    ):
        require_descriptions(rubric, criteria)
        with open_models(space, profile, options) as models:
            run = model_run(judge, passed, rubric, criteria, models)
            cells = {script: own for script, own in run.cells.groupby("script_id") if own.score.notna().any()}
            languages = {one.id: one.language for one in entries}
            scored = Scored(run, *feedback.letters(cells, passed.texts, languages, rubric, models.judge))
        if run.rows.score.notna().any():
            space.mark_used(rubric)
    rows = with_rule_rows(scored.run.rows, rubric, passed.texts)
    return replace(scored, run=replace(scored.run, rows=rows))
