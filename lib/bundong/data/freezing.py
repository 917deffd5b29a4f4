"""Hashes of a set's values, so that a changed or missing item is noticed and named."""

from collections.abc import Collection, Iterator
from pathlib import Path

from bundong.data.golden import Golden
from bundong.data.sealed import Holdout, file_hash
from bundong.errors import refuse
from bundong.files import now, read_json, write_json
from bundong.text import fingerprint, one_line

# kind, script or set, then what tells the item from others of its kind
Item = tuple[str, ...]
SEPARATOR = "\t"
_DESCRIBED = {
    "script": "the script {0}",
    "text": "the text of {0}",
    "metadata": "the {1} of {0} in scripts.csv",
    "rating": "{2}'s rating of {0} on {1} (round {3})",
    "holdout": "the sealed holdout {0}",
}


def _mark(*values: str) -> str:
    return fingerprint([one_line(value) for value in values])[:16]


def items(golden: Golden) -> dict[Item, str]:
    """Of values, not bytes: another line ending, encoding, separator or row order changes nothing."""
    found: dict[Item, str] = {("script", script): name for script, name in golden.sets.items()}
    for script, text in golden.texts.items():
        found["text", script] = _mark(*filter(str.strip, text.split("\n")))
    for column in golden.scripts.columns.drop(["script_id", "set"], errors="ignore"):
        for script, cell in golden.column(column).items():
            found["metadata", script, one_line(column)] = _mark(cell)
    for row in golden.ratings.itertuples():
        key = "rating", row.script_id, row.criterion, row.rater.casefold(), row.round
        found[key] = _mark(f"{row.score:g}", row.rationale, row.quote)
    return found


def sealed_items(holdout: Holdout) -> dict[Item, str]:
    return {("holdout", path.stem): file_hash(path) for path in holdout.folder.glob("[!.]*.age")}


def read_frozen(path: Path) -> dict[Item, str]:
    freezes = read_json(path).get("freezes", [])
    return {tuple(key.split(SEPARATOR)): mark for one in freezes for key, mark in one["items"].items()}


def add_frozen(path: Path, new: dict[Item, str]) -> None:
    added = {"at": now(), "items": {SEPARATOR.join(key): mark for key, mark in sorted(new.items())}}
    write_json(path, {"freezes": [*read_json(path).get("freezes", []), added]})


def frozen_sets(frozen: dict[Item, str]) -> set[str]:
    return {name for key, name in frozen.items() if key[0] == "script"}


def frozen_rounds(frozen: dict[Item, str]) -> set[tuple[str, str]]:
    """Each set's name with each round in which its ratings are frozen."""
    return {(frozen["script", key[1]], key[4]) for key in frozen if key[0] == "rating"}


def _departures(frozen: dict[Item, str], current: dict[Item, str]) -> Iterator[tuple[Item, str]]:
    lost = {key[1] for key in frozen if key[0] == "script" and key not in current}
    for key, mark in frozen.items():
        found = current.get(key, _mark("") if key[0] == "metadata" else None)
        if found != mark and (key[0] in ("script", "holdout") or key[1] not in lost):
            differs = "is in another set" if key[0] == "script" else "changed"
            yield key, "is missing" if found is None else differs
    sets, rounds = frozen_sets(frozen), frozen_rounds(frozen)
    for key in sorted(current.keys() - frozen.keys()):
        if key[0] == "script" and current[key] in sets:
            yield key, f"was added to the frozen set {current[key]}; name a new set in the column `set`"
        elif key[0] == "rating" and (frozen.get(("script", key[1]), ""), key[4]) in rounds:
            yield key, "was added to a frozen round; a new round needs a new rubric version"


def check_frozen(frozen: dict[Item, str], current: dict[Item, str]) -> None:
    refuse(
        [f"{_DESCRIBED[key[0]].format(*key[1:])} {what}." for key, what in _departures(frozen, current)],
        "The golden set is frozen and only grows by adding. Put these back as they were:",
    )


def is_frozen(frozen: dict[Item, str], golden: Golden, rounds: Collection[str]) -> bool:
    """Whether these scripts, and their ratings in these rounds, are all on record."""
    closed, sets = frozen_rounds(frozen), golden.sets
    rated = golden.ratings[golden.ratings["round"].isin(rounds)]
    used = set(zip(rated.script_id.map(sets), rated["round"], strict=True))
    return all(("script", script) in frozen for script in golden.ids) and used <= closed
