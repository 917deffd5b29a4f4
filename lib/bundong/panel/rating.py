"""Sending workbooks to the raters, and reading them back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bundong.data import gathering
from bundong.data.freezing import frozen_rounds
from bundong.data.golden import joined, write_panel, write_ratings
from bundong.data.ratings import Vocabulary, rating_tables, read_ratings
from bundong.data.sealed import id_hash
from bundong.errors import InputError, refuse
from bundong.files import file_name, locked, read_json, write_file, write_json
from bundong.tabular.reading import Table
from bundong.tabular.scores import Names
from bundong.text import one_line, one_or_many, tidy
from bundong.workspace.layout import Folder, Workspace, open_workspace


@dataclass(frozen=True, eq=False)
class Collected:
    added: int
    owed: pd.DataFrame
    notes: list[str]


def _assignments(space: Workspace, version: str) -> Path:
    return space.root / "sheets" / file_name(version, "a rubric version") / "assigned.json"


def sheets(
    raters: Sequence[str] = (),
    workspace: Folder = None,
    rubric: str | None = None,
    dev: bool = False,
    script_set: str = "",
    criteria: Sequence[str] = (),
) -> list[Path]:
    """Write a blind workbook for each rater: of the pool or, for a new round, of the dev set.

    Args:
        raters: One name or several. Default: everyone in `golden/raters.csv`.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        dev: A new round on the dev set, even though the pool has scripts.
        script_set: Only this named set of the dev scripts.
        criteria: Only these, by id or name.

    Returns:
        The workbooks.

    Example:
        >>> bundong.sheets(["r1", "r2", "r3"])
    """
    from bundong.panel.workbook import rater_workbook

    space = open_workspace(workspace)
    chosen = space.rubric(rubric)
    panel = space.panel
    criteria = one_or_many(criteria)
    from_dev = dev or script_set or not space.pool.ids
    golden = space.dev.in_set(script_set) if from_dev else space.pool
    names = list(dict.fromkeys(Names(panel).adopt(tidy(name)) for name in one_or_many(raters or panel)))
    if not golden.ids:
        raise InputError(f"{space.root / 'golden/pool/scripts'}: no scripts to rate. Put them here.")
    if not names:
        raise InputError("Name the raters, as in `bundong sheets 김 이 박`.")
    wanted = [Vocabulary([chosen]).criteria().find(name) for name in criteria]
    if None in wanted:
        raise InputError(
            f"--criterion {criteria[wanted.index(None)]}: not in rubric {chosen.version}. Use an id."
        )
    asked = [criterion for criterion in chosen.criteria if criterion.id in wanted or not wanted]
    record, batch = _assignments(space, chosen.version), 1
    assigned = read_json(record).get("raters", {})
    # A workbook that is there may have been filled in, so a later batch gets a folder of its own.
    folder = record.parent
    while any((folder / f"{file_name(name, 'a rater')}.xlsx").exists() for name in names):
        folder = record.parent / f"batch-{(batch := batch + 1)}"
    paths = [
        write_file(folder / f"{name}.xlsx", rater_workbook(name, panel.get(name, ""), golden, chosen, asked))
        for name in names
    ]
    cells = {(script, criterion.id) for script in golden.ids for criterion in asked}
    write_json(
        record,
        {
            "raters": assigned
            | {name: sorted({*map(tuple, assigned.get(name, [])), *cells}) for name in names}
        },
    )
    write_panel(space.panel_path, dict.fromkeys(names, "") | panel)
    space.mark_used(chosen)
    return paths


def collect(
    files: Sequence[str | Path] = (),
    workspace: Folder = None,
    rubric: str | None = None,
    consensus: bool = False,
) -> Collected:
    """Add the ratings in these files, or nothing if any has a problem. With no files, tell who owes what.

    Args:
        files: Workbooks, or ratings in any form.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: The version that ratings were made under, where a file does not say.
        consensus: Record changed scores as the consensus.

    Returns:
        How many were `added`, what is still `owed`, and `notes` on quotes that are not in their script.

    Example:
        >>> bundong.collect(["r1.xlsx", "r2.xlsx"]).owed
    """
    space = open_workspace(workspace)
    with locked(space.root / "golden"):
        chosen, both = space.rubric(rubric), joined(space.dev, space.pool)
        paths = [Path(files)] if isinstance(files, str | Path) else list(dict.fromkeys(map(Path, files)))
        tables, problems = _readable(paths)
        sealed = space.holdout.marks()
        known = Vocabulary(space.rubrics, both.names, round=chosen.version)
        incoming, unreadable = read_ratings(tables, known, lambda script: id_hash(script) in sealed)
        new, clashes = gathering.new_ratings(incoming, both.ratings, consensus)
        closed, sets = frozen_rounds(space.frozen), space.dev.sets
        late = [
            f"{row.place}: round {row.round} of {row.script_id} is frozen. "
            "A new round needs a new rubric version."
            for row in new.itertuples()
            if (sets.get(row.script_id), row.round) in closed
        ]
        refuse(problems + unreadable + clashes + late, "Nothing was written. Mend these and collect again:")
        for part, golden in (("dev", space.dev), ("pool", space.pool)):
            open_rows = [(sets.get(row.script_id), row.round) not in closed for row in incoming.itertuples()]
            stored = gathering.with_late_words(golden.ratings, incoming.loc[open_rows])
            added = new[new.script_id.isin(golden.ids)]
            if len(added) or not stored.equals(golden.ratings):
                write_ratings(space.root / "golden" / part, pd.concat([stored, added]))
        _remember(space, tables, paths if incoming.script_id.isin(space.pool.ids).any() else [])
        for used in space.rubrics:
            if used.version in set(new["round"]):
                space.mark_used(used)
    after = open_workspace(space.root)
    version = incoming["round"].mode()[0] if len(incoming) else chosen.version
    assigned = read_json(_assignments(space, version)).get("raters", {})
    owing = gathering.owed(joined(after.dev, after.pool), version, assigned)
    return Collected(len(new), owing, gathering.misquotes(new, both.texts))


def _readable(paths: list[Path]) -> tuple[list[tuple[Table, str]], list[str]]:
    tables, problems = [], []
    for path in paths:
        if path.name.startswith("~$"):  # Excel's lock file, which *.xlsx also matches
            continue
        try:
            tables += rating_tables([path])
        except InputError as error:
            problems.append(str(error))
    return tables, problems


def _remember(space: Workspace, tables: list[tuple[Table, str]], sources: list[Path]) -> None:
    """The raters' backgrounds, and where plain copies of the pool's ratings lie."""
    names = Names(space.panel)
    told = {
        names.adopt(rater): one_line(line) for table, rater in tables if (line := table.stated("background"))
    }
    if told:
        write_panel(space.panel_path, space.panel | told)
    if sources:
        record = space.root / "golden" / "pool" / "sources.json"
        files = {*read_json(record).get("files", []), *(str(path.resolve()) for path in sources)}
        write_json(record, {"files": sorted(files)})
