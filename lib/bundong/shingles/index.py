"""Adding to the archive and searching it. The index only finds candidates; the texts decide."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bundong.errors import InputError
from bundong.script.parsing import parse_text
from bundong.shingles.letters import RECIPE, SHINGLE, SHORTEST_PASSAGE, Letters
from bundong.shingles.overlap import Overlap, overlap, shared_spans
from bundong.shingles.store import Store, Work
from bundong.text import fold

SKETCH: dict[str, Any] = {"num_perm": 128, "seed": 1, "scheme": "affine32"}
SAME_WORK = 0.5
# Text is common when this many authors have it, unless it is most of the script: then it is the play itself.
COMMON_FROM, MOST_DISCOUNTED = 5, 0.5


@dataclass(frozen=True)
class Hit:
    work: Work
    same_author: bool
    overlap: Overlap


@dataclass(frozen=True)
class Search:
    hits: list[Hit]
    discounted_share: float = 0
    too_short: bool = False


def open_store(place: Path | str | None) -> Store:
    return Store(place, RECIPE | {"minhash": SKETCH})


def _minhash(**given: Any) -> Any:
    from datasketch import MinHash

    return MinHash(**SKETCH, hashfunc=int, **given)


def _in_order(hashes: np.ndarray) -> list[int]:
    return list(dict.fromkeys(np.sort(hashes).tolist()))


def add(
    store: Store, script: str, letters: Letters, title: str = "", author: str = "", replace: bool = False
) -> str:
    """Gives `added`, `replaced` or `unchanged`."""
    if letters.too_short:
        raise InputError(f"Too short to compare: under {SHORTEST_PASSAGE} letters are spoken or directed.")
    sketch, text = _minhash(), letters.script.text
    sketch.update_batch((letters.masked.fingerprints[0] & 0xFFFFFFFF).tolist())
    with store.transaction():
        if (old := store.find(script)) and store.text(old.number) == text:
            store.describe(old.number, title or old.title, author or old.author)
            return "unchanged"
        if old and not replace:
            raise InputError(
                "The archive has another text under this id. Rename the file, or give --replace."
            )
        if old:
            store.delete(old.number)
            title, author = title or old.title, author or old.author
        hold(store, script, letters, author, title, sketch.hashvalues.astype("<u8").tobytes())
    return "replaced" if old else "added"


def hold(
    store: Store, script: str, letters: Letters, author: str = "", title: str = "", sketch: bytes = b""
) -> None:
    store.insert(script, title, author, letters.script.text, sketch, _in_order(letters.fingerprints[0]))


def search(store: Store, letters: Letters, author: str = "", own_id: str = "") -> Search:
    """Every work that shares a passage with this script, most first. Its own entry is passed over."""
    if letters.too_short:
        return Search([], too_short=True)
    hashes, places = letters.fingerprints
    holders = defaultdict(set)
    for value, number in store.holders(_in_order(hashes)):
        holders[value].add(number)
    works = {work.number: work for work in store.works(sorted(set().union(*holders.values())))}
    for work in [
        one for one in works.values() if one.id == own_id and store.text(one.number) == letters.script.text
    ]:
        del works[work.number]
    owners = {number: fold(work.author) or number for number, work in works.items()}
    common = _common(store, holders, owners)
    is_common = np.isin(hashes, list(common))
    if is_common.mean() > MOST_DISCOUNTED:
        common, is_common = set(), np.zeros_like(is_common)
    hits = []
    for number in sorted(
        {n for value, held in holders.items() if value not in common for n in held if n in works}
    ):
        other = Letters(parse_text(store.text(number)))
        spans = [
            one
            for one in shared_spans(letters, other)
            if not _is_common(one.a_start, one.a_end, places, is_common)
        ]
        if spans:
            same_author = bool(fold(author)) and fold(author) == owners[number]
            hits.append(Hit(works[number], same_author, overlap(letters, other, spans)))
    hits.sort(key=lambda hit: -sum(passage.letters for passage in hit.overlap.passages))
    return Search(hits, float(is_common.mean()))


def _common(store: Store, holders: Mapping[int, set[int]], owners: Mapping[int, object]) -> set[int]:
    """The hashes that many authors have, in many works: one work under many names counts once."""
    groups = {
        value: frozenset(held & owners.keys()) for value, held in holders.items() if len(held) >= COMMON_FROM
    }
    sketches = store.sketches() if groups else {}

    def is_many(numbers: frozenset[int]) -> bool:
        distinct: list[np.ndarray] = []
        for number in sorted(numbers):
            sketch = np.frombuffer(sketches.get(number, b""), "<u8")
            if not any(
                len(sketch) == len(one) > 0 and (sketch == one).mean() >= SAME_WORK for one in distinct
            ):
                distinct.append(sketch)
            if len(distinct) >= COMMON_FROM:
                return len({owners[one] for one in numbers}) >= COMMON_FROM
        return False

    many = set(filter(is_many, set(groups.values())))
    return {value for value, numbers in groups.items() if numbers in many}


def _is_common(start: int, end: int, places: np.ndarray, is_common: np.ndarray) -> bool:
    """Whether next to nothing of this passage lies outside the common text that it holds."""
    inside = places[is_common & (places >= start) & (places < end)]
    stretches = np.diff(np.sort(np.concatenate([[start], inside, [end - SHINGLE]])))
    return len(inside) > 0 and stretches.max() < SHORTEST_PASSAGE


def resubmissions(store: Store) -> dict[int, int]:
    """Works that are one work sent again, each with the number of the first of them."""
    from datasketch import MinHashLSH

    # A lower threshold for the buckets, since each candidate is then checked against its sketch.
    buckets, sketches, first = MinHashLSH(SAME_WORK - 0.15, SKETCH["num_perm"]), {}, dict[int, int]()
    for number, stored in sorted(store.sketches().items()):
        sketch = sketches[number] = _minhash(hashvalues=np.frombuffer(stored, "<u8"))
        if alike := [
            other for other in buckets.query(sketch) if sketch.jaccard(sketches[other]) >= SAME_WORK
        ]:
            first[number] = first.setdefault(min(alike), min(alike))
        buckets.insert(number, sketch)
    return first


def near_copies(
    texts: Mapping[str, str], others: Mapping[str, str] | None = None
) -> Iterator[tuple[str, str, int]]:
    """Pairs that share a passage, with its letters: among `texts`, or between them and `others`.

    All in memory.
    """
    with closing(open_store(None)) as store:
        indexed = {script: Letters(parse_text(text)) for script, text in texts.items()}
        for script, letters in indexed.items():
            hold(store, script, letters)
        for script, text in (texts if others is None else others).items():
            letters = indexed[script] if others is None else Letters(parse_text(text))
            for hit in search(store, letters, own_id=script if others is None else "").hits:
                if others is not None or hit.work.id < script:
                    yield hit.work.id, script, sum(passage.letters for passage in hit.overlap.passages)
