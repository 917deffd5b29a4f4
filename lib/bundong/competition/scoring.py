"""Layers 4 and 5: scores and a letter for each entry that lacks them."""

import logging
from collections.abc import Mapping, Sequence

from bundong.competition import feedback
from bundong.competition.entries import Entry
from bundong.competition.marks import Marked, Marks
from bundong.competition.register import Register
from bundong.errors import InputError
from bundong.judge.judge import Judge
from bundong.study.golden import Golden
from bundong.study.manuscripts import unrated
from bundong.study.recipe import Recipe
from bundong.study.rubric import Criterion, Rubric
from bundong.study.runs import OK, UNFINISHED, Run
from bundong.study.scorings import record_scoring
from bundong.tables.writing import as_records


def marks_for(register: Register, judge: Judge, rubric: Rubric) -> Marks:
    """A copy of those on file if this is their judge and rubric, and else a fresh start."""
    marks = register.marks
    made_by = Recipe.model_validate(marks.made_by)
    is_same = judge.scored_elsewhere or not marks.made_by or judge.recipe.same_judge(made_by)
    if is_same and (marks.rubric, marks.judge) == (rubric.version, judge.name):
        return marks.model_copy(deep=True)
    return Marks(rubric=rubric.version, judge=judge.name, stage="")


def to_be_scored(register: Register) -> list[Entry]:
    """No money goes on a script that a person has declined."""
    return [entry for entry in register.entries if entry.status == "passed" and entry.outcome != "decline"]


def score(
    judge: Judge,
    rubric: Rubric,
    stage: str,
    scripts: Golden,
    keys: Mapping[str, str],
    marked: dict[str, Marked],
    is_given: bool,
) -> Recipe:
    """Brings `marked` up to date for these scripts, as their `keys` tell. No score is replaced by none."""
    criteria = [criterion for criterion in rubric.at_stage(stage) if criterion.method != "human"]
    lacking = [
        script
        for script in scripts.ids
        if is_given or not _is_whole(marked.get(script), keys[script], criteria)
    ]
    asked = scripts.only(lacking)
    run = judge.score(asked, rubric, criteria)
    record_scoring(judge.space, rubric, asked, run)
    rows = {script: as_records(own) for script, own in run.rows.groupby("script_id")}
    for script in lacking:
        earlier = marked.get(script)
        new = Marked(of=keys[script], rows=rows.get(script, []), usage=_usage(run, script))
        new.models = dict.fromkeys(run.made_by.models, 1)
        if earlier and earlier.of == new.of:
            kept = earlier.scored - new.scored
            new.rows = [row for row in new.rows if row["criterion"] not in kept]
            new.rows += [row for row in earlier.rows if row["criterion"] in kept]
            if kept and kept == earlier.scored and not new.scored - kept:  # nothing new
                continue
            new.letter, new.letter_usage = earlier.letter, earlier.letter_usage
        is_told = bool(earlier and new.letter and new.scored == earlier.scored)
        new.letter_status = OK if is_told else "not_asked" if judge.models and _said(new, rubric) else ""
        marked[script] = new
    return run.made_by.with_(models={}, digest_usage={}, score_usage={})


def _is_whole(marked: Marked | None, key: str, criteria: Sequence[Criterion]) -> bool:
    if not marked or marked.of != key:
        return False
    return all(row["status"] == OK for row in marked.rows) and all(
        wanted.id in marked.scored for wanted in criteria
    )


def _usage(run: Run, script: str) -> dict[str, dict[str, float]]:
    fields = {"digest_usage": run.made_by.digest_usage, "score_usage": run.made_by.score_usage}
    return {field: dict(usage[script]) for field, usage in fields.items() if script in usage}


def _said(marked: Marked, rubric: Rubric) -> set[str]:
    """The criteria that a model scored."""
    return marked.scored & {criterion.id for criterion in rubric.criteria if criterion.method == "llm"}


def write_letters(judge: Judge, rubric: Rubric, marks: Marks, entries: Sequence[Entry], retry: bool) -> None:
    """A failure here leaves the scores as they are, and the review unfinished."""
    waiting = {
        script: marked
        for script, marked in marks.entries.items()
        if marked.letter_status in UNFINISHED or (retry and marked.letter_status not in ("", OK))
    }
    due = [entry for entry in entries if entry.id in waiting]
    if not due or not judge.models:
        return
    cells = dict(list(marks.as_run(waiting).cells.groupby("script_id")))
    try:
        with judge.models[0].askers() as askers:
            answers = feedback.letters(due, cells, rubric, askers)
    except InputError as error:
        logging.getLogger("bundong").warning("The letters are not written. %s", error)
        return
    for entry, answer in zip(due, answers, strict=True):
        marked = waiting[entry.id]
        marked.letter = answer.value or marked.letter
        marked.letter_status, marked.letter_usage = answer.status, answer.usage


def as_scripts(entries: Sequence[Entry]) -> Golden:
    return unrated((entry.id, entry.title, entry.genre, entry.text) for entry in entries)
