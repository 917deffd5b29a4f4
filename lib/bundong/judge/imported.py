"""A judge that is run by another tool, and known here only by its scores."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from bundong.errors import InputError, refuse
from bundong.files import locked, write_file
from bundong.judge.judge import Judge
from bundong.study.golden import Golden
from bundong.study.measures import Study
from bundong.study.ratings import Vocabulary
from bundong.study.recipe import BASELINE, RECORDED, Recipe
from bundong.study.rubric import Criterion, Rubric
from bundong.study.runs import CELL, Run, file_time, no_run, read_run, write_recipe, write_run
from bundong.study.sealed import file_hash
from bundong.study.workspace import Workspace
from bundong.tables.reading import read_tables
from bundong.tables.scores import SCORE_KEYS, Names
from bundong.text import tidy

# A judge's name in, its scores of the scripts at hand out.
ScoresOf = Callable[[str], Run]


class ImportedJudge(Judge):
    def __init__(self, space: Workspace, name: str, scores_of: ScoresOf | None = None) -> None:
        super().__init__(space, name)
        self._scores_of = scores_of

    @property
    def recipe(self) -> Recipe:
        return Recipe()

    @property
    def scored_elsewhere(self) -> list[str]:
        return [] if self._scores_of else [self.name]

    def read(self, scripts: Golden, rubric: Rubric, criteria: Sequence[Criterion]) -> Run:
        if not self._scores_of:
            return no_run(self.name)
        return Run(self.name, self._scores_of(self.name).of_scripts(scripts.ids).rows)

    def score_dev(self, study: Study) -> Run:
        return self.space.stored_run(study.rubric, self.name)

    def update_run(self, study: Study) -> None:
        """The file of scores is the user's, and is left as it is."""
        run = self.score_dev(study)
        path = self.space.run_path(study.rubric.version, self.name)
        if study.override != run.made_by.override_gate:
            run = replace(run, made_by=run.made_by.with_(override_gate=study.override))
            write_recipe(path, run)
        record_date(path, run)


def ages(space: Workspace, kind: str) -> bool:
    """The demo's own run illustrates as well in any year."""
    return not (space.settings.demo and kind == RECORDED)


def record_date(path: Path, run: Run) -> None:
    """Where only its file's time tells when a run was made, put that on record: a copy would lose it."""
    if not run.made_by.answered:
        with suppress(OSError):  # a workspace that cannot be written can still be read
            write_recipe(path, replace(run, made_by=run.made_by.with_(answered=file_time(path))))


def import_run(space: Workspace, rubric: Rubric, source: Path) -> str:
    """Copy a file of scores into `runs/`, and give the judge's name, which is the file's."""
    name = tidy(source.stem)
    if name.casefold() == BASELINE:
        raise InputError(f"{source}: the name {BASELINE} is kept for the built-in judge. Rename the file.")
    target = space.run_path(rubric.version, name)
    if source.resolve() == target:
        return name
    run = read_run(source, Vocabulary([rubric], space.dev.names))
    if not target.exists():
        answered = run.made_by.answered or file_time(source)
        write_run(target, replace(run, made_by=run.made_by.with_(answered=answered)))
    elif space.stored_run(rubric, name).fingerprint != run.fingerprint:
        raise InputError(
            f"{target} holds other scores than {source}. Rename one of the two files. "
            "Under any name, scores that were corrected after a look at dev need new scripts to be `met`."
        )
    return name


def scores_to_add(
    source: Path, run: Run, rubric: Rubric, scripts: Sequence[str], also_known_as: Mapping[str, str]
) -> pd.DataFrame:
    """A file's rows of these scripts, which must cover the run's criteria. Its other rows are passed over."""
    aliases = pd.Series(also_known_as, dtype=str).drop_duplicates(keep=False)
    names = Names(scripts, {alias: script for script, alias in aliases.items()})
    rows = read_run(source, Vocabulary([rubric])).rows
    rows = rows.assign(script_id=rows.script_id.map(names.find)).dropna(subset="script_id")
    given = set(zip(rows.script_id, rows.criterion, strict=True))
    asked = [one.id for one in rubric.criteria if one.method == "llm" and one.id in set(run.rows.criterion)]
    problems = [
        f"{script} has no row for {', '.join(lacking)}. Add it, with an empty score if need be."
        for script in scripts
        if (lacking := [criterion for criterion in asked if (script, criterion) not in given])
    ]
    twice = rows.script_id[rows.duplicated([*CELL, "sample"])].unique()
    problems += [f"{script} is there under its entry's id too. Keep one of them." for script in twice]
    refuse(problems, f"{source}: nothing was added.")
    return rows


def add_scores(space: Workspace, rubric: Rubric, name: str, rows: pd.DataFrame) -> None:
    """The run keeps its scores, description and date. A file with more than we write is kept beside it."""
    path = space.run_path(rubric.version, name)
    with locked(path):
        run, table = space.stored_run(rubric, name), read_tables(path, SCORE_KEYS)[0]
        if len(table.rows) != len(run.rows) or not set(table.header) <= set(run.rows):
            write_file(path.with_suffix(f".{file_hash(path)[:8]}.original"), path.read_bytes())
        made_by = run.made_by.with_(answered=run.made_by.answered or file_time(path))
        write_run(path, Run(name, pd.concat([run.rows, rows], ignore_index=True), made_by))
