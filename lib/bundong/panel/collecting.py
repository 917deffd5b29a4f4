"""Reading what the raters return, and accounting for every rating in it."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.errors import InputError, refuse
from bundong.files import locked, read_json, write_json
from bundong.panel.assignments import study_to_explain, wanted_on_file
from bundong.panel.merging import Returned, merged, with_changes
from bundong.panel.page import saved_table
from bundong.study.batches import RECORD, edition_of, read_batches, stale_files
from bundong.study.draws import no_longer_read
from bundong.study.freezing import frozen_rounds
from bundong.study.golden import Golden, joined, write_panel, write_ratings
from bundong.study.opening import Folder, open_workspace
from bundong.study.owing import panel_table
from bundong.study.ratings import KEY, Vocabulary, how_it_was_read, rating_tables, read_ratings
from bundong.study.rounds import CONSENSUS, split_round
from bundong.study.sealed import id_hash
from bundong.study.submission_list import as_paths
from bundong.study.workspace import Part, Workspace
from bundong.tables.options import named_columns
from bundong.tables.reading import Named, Table
from bundong.tables.scores import Names
from bundong.text import occurs, one_line, squeeze

Owned = list[tuple[Table, str]]  # each table with its rater, should it have no rater column
OUTCOMES = ("new", "unchanged", "corrected", "held back")


@dataclass(frozen=True, eq=False)
class Collected:
    """How many ratings were `added`, what each rater still has `owed`, `notes`, and the `account` of each."""

    added: int
    owed: pd.DataFrame
    notes: list[str]
    account: pd.DataFrame

    @property
    def held_back(self) -> int:
        return int((self.account.outcome == "held back").sum())

    def __repr__(self) -> str:
        return "\n".join(_told(self.account))


def _told(account: pd.DataFrame) -> Iterator[str]:
    for row in account[account.reason != ""].itertuples():
        yield f"{row.outcome.capitalize()}: {row.rater}, {row.script_id}, {row.criterion}: {row.reason}"
    counts = Counter(account.outcome)
    yield f"Ratings: {', '.join(f'{counts[outcome]} {outcome}' for outcome in OUTCOMES)}."


def collect(
    files: Sequence[str | Path] = (),
    workspace: Folder = None,
    rubric: str | None = None,
    consensus: bool = False,
    *,
    practice: bool = False,
    accept_stale: bool = False,
    replace: bool = False,
    script_column: str = "",
    rater_column: str = "",
    criterion_column: str = "",
    score_column: str = "",
) -> Collected:
    """Take the later work in these files, in whatever order they come. With no files, tell who owes what.

    A file that cannot be read is left out whole, and is named in an `InputError` once the others are stored.

    Args:
        files: Workbooks, the files that rating pages saved, a consensus workbook, or ratings in any form.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: The version that ratings were made under, where a file does not say.
        consensus: Record each score that differs from the rater's own on file as the consensus.
        practice: They are of the practice scripts.
        accept_stale: Take files that were written before the rubric was last mended.
        replace: Take a corrected score, which is otherwise held back. The old one stays on record.
        script_column: The header of the column of ids, where it is not recognised.
        rater_column: Likewise, of the raters' names.
        criterion_column: Likewise, of the criteria.
        score_column: Likewise, of the scores in a long table.

    Returns:
        How many were `added`, what is still `owed`, `notes`, and an `account` with a row for each rating.

    Example:
        >>> bundong.collect(["r1.xlsx", "r2-0a1b2c3d.json"]).owed
    """
    space = open_workspace(workspace)
    chosen = space.rubric(rubric)
    parts: list[Part] = ["practice"] if practice else ["dev", "pool"]
    paths = list(dict.fromkeys(as_paths(files)))
    named = named_columns(script_column, rater_column, criterion_column, score_column)
    with locked(space.root / "golden"):
        golden = joined(*map(space.part, parts))
        reader = _Reader(space, golden, chosen.version, named, practice, accept_stale)
        returned, problems = reader.read_all(paths)
        notes = reader.notes
        if consensus:
            returned = [_as_consensus(file, golden.ratings, reader.not_raters, notes) for file in returned]
        objection = partial(_too_late, frozen_rounds(space.frozen), space.dev.sets)
        changed, account = merged(golden.ratings, returned, replace, objection)
        _store(space, parts, changed)
        _note_backgrounds(space, reader.tables)
        if not practice and account.script_id.isin(space.pool.ids).any():
            _note_sources(space, paths)
    if problems:
        others = [*_told(account)] if len(account) else ["Nothing was written."]
        refuse(
            problems, "\n".join([*others, "These files were left out. Mend them, and collect them again:"])
        )
    versions = {reader.known.version_of(name) for name in account["round"].unique()}
    version = versions.pop() if len(versions) == 1 else chosen.version
    if len(account) and set(account.outcome) == {"unchanged"}:
        notes.append("Every rating in these files is on file already. Is there a newer file?")
    notes += places(changed, golden.texts)
    if not paths and (words := stale_files(space.sheets_folder(parts[0], version), space.rubric(version))):
        notes.append(words)
    owed = _owed(open_workspace(space.root), parts, version)
    return Collected(int((account.outcome == "new").sum()), owed, notes, account)


class _Reader:
    """Reads each file by itself, so that one juror's problem blocks no other."""

    def __init__(
        self, space: Workspace, golden: Golden, version: str, named: Named, practice: bool, accept_stale: bool
    ) -> None:
        self.space, self.golden, self.named = space, golden, named
        self.practice, self.takes_stale = practice, practice or accept_stale
        self.known = Vocabulary(space.rubrics, golden.names, round=version)
        self.raters = Names({*space.panel, *golden.ratings.rater})
        self.passed_over = space.holdout.marks().union(map(id_hash, no_longer_read(space)))
        self.on_file = set(golden.ratings[KEY].itertuples(index=False, name=None))
        self.tables: Owned = []
        self.notes: list[str] = []
        self.not_raters: set[str] = set()  # files and sheets named after no one on the panel, as `meeting`

    def read_all(self, paths: list[Path]) -> tuple[list[Returned], list[str]]:
        files, problems = [], []
        for path in paths:
            # Excel's lock file and what we put beside the workbooks, which a pattern such as `*` matches too.
            is_a_page = path.suffix.lower() in (".html", ".htm")
            is_beside = (is_a_page and path.with_suffix(".xlsx") in paths) or (path.is_dir() and paths[1:])
            if is_beside or path.name.startswith("~$") or path.name == RECORD:
                continue
            try:
                if is_a_page:
                    raise InputError(
                        f"{path}: the page itself holds no ratings. Collect the .json file that it saves."
                    )
                files.append(self.read(path))
            except InputError as error:
                problems.append(str(error))
        return files, problems

    def read(self, path: Path) -> Returned:
        has_trails = False
        if path.suffix.lower() == ".json":
            table, has_trails = saved_table(path, self.golden.texts)
            tables = [(table, table.stated("rater"))]
        else:
            tables = rating_tables([path], self.named)
        for table, _ in tables:
            self.require_this_part(table)
        ratings, problems = read_ratings(
            tables, self.known, lambda script: id_hash(script) in self.passed_over
        )
        refuse(problems, f"{path}:" if problems[1:] else "")
        for table, owner in tables if len(ratings) else ():
            self.require_this_wording(table)
            self.not_raters |= set() if table.stated("rater") or self.raters.find(owner) else {owner}
        self.tables += tables
        scripts = {cells[table.key] for table, _ in tables for _, cells in table.rows}
        if gone := sorted(
            one for one in scripts if id_hash(one) in self.passed_over and not self.golden.names.find(one)
        ):
            self.notes.append(
                f"{path}: {len(gone)} script(s) are sealed or withdrawn, and take no more ratings."
            )
        ratings = ratings.assign(rater=ratings.rater.map(self.raters.adopt))
        if has_trails:
            return Returned(path, ratings, "page")
        if not tables[0][0].stated("edition"):
            if len(ratings):
                logging.getLogger("bundong").warning("%s", how_it_was_read(path, ratings))
            return Returned(path, ratings, "table")
        return Returned(path, ratings, "sheet", self.is_behind(tables[0][0], ratings))

    def is_behind(self, table: Table, ratings: pd.DataFrame) -> bool:
        """Whether one of its blank rows has come back already, other than in answer to a reminder."""
        criterion, score = table.column("criterion"), table.column("score")
        if ratings.empty or criterion is None or score is None:
            return False
        rater, rated_in, criteria = ratings.rater.iloc[0], ratings["round"].iloc[0], self.known.criteria()
        folder = self.space.sheets_folder(
            "practice" if self.practice else "pool", self.known.version_of(rated_in)
        )
        batches = [one for one in read_batches(folder) if (one.rater, one.round) == (rater, rated_in)]
        times_sent = Counter(cell for batch in batches for cell in batch.cells)
        blank = [
            (cells[table.key], criteria.find(cells[criterion]) or "")
            for _, cells in table.rows
            if not cells[score]
        ]
        return any((*cell, rater, rated_in) in self.on_file and times_sent[cell] < 2 for cell in blank)

    def require_this_part(self, table: Table) -> None:
        """A file in which no script is known gets one message, not one for each row."""
        scripts = {cells[table.key] for _, cells in table.rows}
        if not scripts or any(
            self.golden.names.find(one) or id_hash(one) in self.passed_over for one in scripts
        ):
            return
        elsewhere = joined(self.space.dev, self.space.pool) if self.practice else self.space.practice
        if any(map(elsewhere.names.find, scripts)):
            fix = "are not practice scripts. Leave out" if self.practice else "are practice scripts. Give"
            raise InputError(f"{table.path}: these {fix} --practice.")
        if table.stated("edition"):
            raise InputError(
                f"{table.path}: it is from another batch: none of its scripts is in this workspace."
            )

    def require_this_wording(self, table: Table) -> None:
        rubrics = {rubric.version: rubric for rubric in self.space.rubrics}
        rubric = rubrics.get(split_round(table.stated("round"), rubrics)[0])
        if rubric and table.stated("edition") not in ("", edition_of(rubric)):
            words = f"{table.path}: it holds an older wording of rubric {rubric.version}."
            if not self.takes_stale:
                raise InputError(f"{words} If the change does not bear on the scores, give --accept-stale.")
            self.notes.append(words)


def _too_late(closed: set[tuple[str, str]], sets: dict[str, str], row: Any) -> str:
    if (sets.get(row.script_id), row.round) not in closed:
        return ""
    command = "meeting" if row.rater == CONSENSUS else "sheets"
    return (
        f"round {row.round} is frozen, so its scores stay. Begin a new round with `bundong {command} --dev`."
    )


def _store(space: Workspace, parts: list[Part], changed: pd.DataFrame) -> None:
    for part in parts:
        stored = space.part(part).ratings
        own = changed[changed.script_id.isin(space.part(part).ids)]
        if own.empty:
            continue
        if part != "practice":  # which never counts, and leaves the rubric free to change
            space.meetings.mark(own[~_is_in(own, stored, "score")], stored)
            for name in own["round"].unique():
                space.mark_used(space.rubric(Vocabulary(space.rubrics).version_of(name)))
        write_ratings(space.root / "golden" / part, with_changes(stored, own))


def _is_in(ratings: pd.DataFrame, stored: pd.DataFrame, *also_equal: str) -> Any:
    return ratings.merge(stored[[*KEY, *also_equal]], "left", indicator=True)._merge.eq("both").to_numpy()


def _note_backgrounds(space: Workspace, tables: Owned) -> None:
    names = Names(space.panel)
    told = {
        names.adopt(rater): one_line(line) for table, rater in tables if (line := table.stated("background"))
    }
    if told:
        write_panel(space.panel_path, space.panel | told)


def _note_sources(space: Workspace, paths: list[Path]) -> None:
    """Where plain copies of the pool's ratings lie, for `seal` to list."""
    record = space.root / "golden" / "pool" / "sources.json"
    files = {str(path.resolve()) for path in paths if path.is_file()}
    write_json(record, {"files": sorted(files.union(read_json(record).get("files", [])))})


def _owed(space: Workspace, parts: list[Part], version: str) -> pd.DataFrame:
    rated = [part for part in parts if len(space.part(part).ratings)]
    each = (
        wanted_on_file(space, part, study_to_explain(space, part, space.rubric(version))) for part in rated
    )
    return panel_table(space, parts, version, [rater for wanted in each for rater in wanted.rater])


def _as_consensus(
    file: Returned, stored: pd.DataFrame, not_raters: Collection[str], notes: list[str]
) -> Returned:
    """Each changed score as the consensus. `notes` is told what this way of recording it cannot know.

    A rater's new scores stay their own. Those of a file that names no rater are all agreed ones.
    """
    ratings = file.ratings
    is_known = _is_in(ratings, stored)
    is_agreed = (is_known & ~_is_in(ratings, stored, "score")) | ratings.rater.isin(list(not_raters))
    is_own = ~is_agreed & (ratings.rater != CONSENSUS)
    if unchanged := int((is_own & is_known).sum()):
        notes.append(
            f"{unchanged} score(s) are as on file, so it cannot be known whether the meeting agreed on "
            "them or never talked about them: no consensus is recorded there. `bundong meeting` writes "
            "a consensus workbook that records every agreed score."
        )
    if new := int((is_own & ~is_known).sum()):
        notes.append(f"{new} score(s) were not on file, and are added as their rater's own.")
    agreed = ratings.assign(rater=ratings.rater.mask(is_agreed, CONSENSUS), earlier="")
    # Each rater's copy has its own words for one agreed score.
    agreed.loc[is_agreed & is_known, ["quote", "rationale"]] = ""
    return Returned(file.path, agreed, "table")


def places(ratings: pd.DataFrame, texts: dict[str, str]) -> list[str]:
    """A note for each quote that is not in its script."""
    squeezed = {script: squeeze(texts[script]) for script in set(ratings.script_id) & set(texts)}
    return [
        f"{row.place}: the quote beside this score is not in {row.script_id}. "
        "It is kept as a place, and is never offered as an anchor."
        for row in ratings.itertuples()
        if row.script_id in squeezed
        and not all(occurs(line, squeezed[row.script_id]) for line in row.quote.split("\n") if line.strip())
    ]
