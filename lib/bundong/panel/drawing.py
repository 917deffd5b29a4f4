"""Drawing entries at random for `confirm`, dealing them to the panel, and knowing who still owes what."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path

import pandas as pd

from bundong.errors import InputError
from bundong.files import locked, read_json, write_json
from bundong.panel.assignments import to_rate
from bundong.panel.eligibility import population_of
from bundong.panel.sending import write_batch
from bundong.study.draws import Draw, no_longer_read, read_draws, scored_as_entries, withdrawn_from
from bundong.study.golden import listed_scripts, script_files, take_out
from bundong.study.loading import dev_study
from bundong.study.manuscripts import Manuscript
from bundong.study.opening import open_workspace
from bundong.study.owing import last_turns, retired_raters
from bundong.study.pooling import store, undo_an_interrupted_store
from bundong.study.privacy import keep_private
from bundong.study.ratings import no_ratings
from bundong.study.rounds import CONSENSUS
from bundong.study.rubric import Criterion, Rubric
from bundong.study.sealed import id_hash
from bundong.study.workspace import PARTS, Workspace
from bundong.tables.writing import write_csv
from bundong.text import fold

FIRST_COUNT, LATER_COUNT = 20, 30
READERS = 2
CHANCE: random.Random = random.SystemRandom()  # it has no seed to choose


def new_draw(space: Workspace, entries: list[Manuscript], rubric: Rubric, judge: str, wanted: int) -> Draw:
    """Nothing is written, and nothing of it may be shown until it is on record."""
    panel = sorted(set(dev_study(space, rubric.version).golden.ratings.rater) - {CONSENSUS})
    readers = sorted(set(panel) - retired_raters(space))
    if not readers:
        raise InputError(
            f"golden/dev has no ratings for rubric {rubric.version}, so there is no panel to deal to."
        )
    eligible, overlapping, set_aside = population_of(space, entries)
    if not eligible:
        raise InputError(
            f"Nothing can be drawn. {len(entries)} entries have their writers' consent, and none of them "
            "passes intake and is new to the golden set and the earlier draws. Add entries."
        )
    drawn: list[str] = []
    passed_over = []
    for mark in CHANCE.sample(sorted(eligible | set_aside), len(eligible | set_aside)):
        if len(drawn) == wanted:
            break
        if mark in set_aside:
            passed_over.append(set_aside[mark])
        elif not any({mark, other} in overlapping for other in drawn):
            drawn.append(mark)
    shown = scored_as_entries(space)
    return Draw(
        set=_free_name(space),
        rubric=rubric.version,
        judge=judge,
        panel=len(panel),
        count=len(drawn),
        eligible=len(eligible),
        seen=sum(not shown.isdisjoint(eligible[mark].marks) for mark in drawn),
        passed_over=passed_over,
        marks=drawn,
        originals=[eligible[mark].mark for mark in drawn],
        readers=deal(list(map(id_hash, readers)), len(drawn)),
    )


def usual_count(space: Workspace, rubric: Rubric) -> int:
    return LATER_COUNT if any(draw.rubric == rubric.version for draw in read_draws(space)) else FIRST_COUNT


def _free_name(space: Workspace) -> str:
    sets = [*space.dev.sets.values(), *space.holdout.manifests(retired_too=True)]
    prefixes = [script.rpartition("-")[0] for part in PARTS for script in space.part(part).ids]
    taken = set(map(fold, [*sets, *prefixes, *(draw.set for draw in read_draws(space))]))
    return next(name for number in count(1) if (name := f"draw{number}") not in taken)


def deal(panel: list[str], scripts: int) -> list[list[str]]:
    """Each script goes to the two who have the fewest so far; of those, to the pair that has met least."""
    pairs = list(combinations(panel, min(READERS, len(panel))))
    dealt: list[tuple[str, ...]] = []
    readings: Counter[str] = Counter()
    for _ in range(scripts):
        dealt.append(min(pairs, key=lambda pair: (sum(readings[one] for one in pair), dealt.count(pair))))
        readings.update(dealt[-1])
    return list(map(list, dealt))


def clear_pool(space: Workspace) -> None:
    """Of the draws that are in dev by now, what was withdrawn, and what a killed draw left half done."""
    if not read_draws(space):
        return
    folder = space.root / "golden" / "pool"
    with locked(space.root / "golden"):
        undo_an_interrupted_store(space, "pool")
        if gone := no_longer_read(space).intersection(listed_scripts(folder).script_id):
            take_out(folder, space.rubrics, gone)


def missing_from_pool(space: Workspace, draw: Draw) -> list[str]:
    folder = space.root / "golden" / "pool"
    there = set(listed_scripts(folder).script_id).intersection(script_files(folder / "scripts"))
    excused = there.union(withdrawn_from(space, draw))
    return [script for script in draw.ids if script not in excused]


def put_in_pool(space: Workspace, draw: Draw, entries: list[Manuscript]) -> list[str]:
    """Brings in what the pool lacks of this draw, and gives the ids whose texts are not among the entries."""
    folder = space.root / "golden" / "pool"
    with locked(space.root / "golden"):
        undo_an_interrupted_store(space, "pool")
        missing = missing_from_pool(space, draw)
        found = {script: one for one in entries for script in draw.with_text_in(one.marks)}
        if brought := {script: found[script] for script in missing if script in found}:
            names = {
                script: one.submission.listed_id or one.submission.stem for script, one in brought.items()
            }
            keep_private(space.root, "golden/private")
            write_json(_entry_ids_path(space), {"entries": entry_ids(space) | names})
            store(space, "pool", brought)
        if lost := [script for script in missing if script not in found]:
            # Listed all the same, so that its readers' "cannot judge" can be collected.
            listed = pd.concat([listed_scripts(folder), pd.DataFrame({"script_id": lost})])
            write_csv(folder / "scripts.csv", listed.drop_duplicates("script_id"))
    return lost


def _entry_ids_path(space: Workspace) -> Path:
    return space.originals_path.with_name("drawn.json")


def entry_ids(space: Workspace) -> dict[str, str]:
    """The id that each drawn script has as an entry, which may tell its writer."""
    return read_json(_entry_ids_path(space)).get("entries", {})


def dealt_to(space: Workspace, draw: Draw) -> dict[str, list[str]]:
    """Each reader's scripts, less those that were withdrawn."""
    names = {id_hash(rater): rater for rater in [*space.panel, *space.dev.ratings.rater]}
    withdrawn = withdrawn_from(space, draw)
    dealt: dict[str, list[str]] = {}
    for script, readers in zip(draw.ids, draw.readers, strict=True):
        for reader in readers if script not in withdrawn else ():
            dealt.setdefault(names.get(reader, reader), []).append(script)
    return dict(sorted(dealt.items()))


def _criteria(rubric: Rubric) -> list[Criterion]:
    return [criterion for criterion in rubric.criteria if criterion.method != "human"]


def write_sheets(space: Workspace, draw: Draw) -> list[Path]:
    """Always the same rows in the same folder, whatever has been collected since."""
    space = open_workspace(space.root)
    rubric, pool = space.rubric(draw.rubric), space.pool
    unrated = replace(pool.only(pool.texts), ratings=no_ratings())
    own = {rater: unrated.only(scripts) for rater, scripts in dealt_to(space, draw).items()}
    assignments = [
        to_rate(space, scripts, rubric, _criteria(rubric), rater)
        for rater, scripts in own.items()
        if scripts.ids
    ]
    home = space.sheets_folder("pool", rubric.version)
    with locked(space.root / "sheets"):
        return write_batch(space, home, pool.only(pool.texts), assignments, draw.set)


def readings(space: Workspace, draw: Draw) -> pd.DataFrame:
    """A row a reader. A script is owed until it has a score or "cannot judge" on every criterion."""
    ratings, criteria = space.pool.ratings, _criteria(space.rubric(draw.rubric))
    rows = []
    for rater, scripts in dealt_to(space, draw).items():
        rated = last_turns(ratings[ratings.rater.str.casefold() == rater.casefold()], draw.rubric)
        owed = [script for script in scripts if any((script, one.id) not in rated for one in criteria)]
        rows.append((rater, len(scripts), len(owed), " ".join(owed)))
    return pd.DataFrame(rows, columns=["rater", "readings", "owed", "scripts_owed"])
