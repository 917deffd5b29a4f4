"""The archive beside whole-play LSH and a SQL table of word 5-grams. Exits 1 on a miss."""

import argparse
import random
import re
import resource
import sqlite3
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from datasketch import MinHash, MinHashLSH

from bundong.script.parsing import parse_text
from bundong.shingles import index
from bundong.shingles.letters import Letters, words

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.plays import play

PLANTED, UNRELATED, SHORTEST, LONGEST = 100, 25, 50, 3_000
MOST_DISK, MOST_MEGABYTES, MOST_GROWTH = 1 / 3, 1_000, 3
SPEAKER = re.compile(r"^\(?(\w+)[:,] ", re.MULTILINE)


class Query(NamedTuple):
    text: str
    source: int | None = None
    lines: range = range(0)


def planted(source: int) -> Query:
    """A new play with a passage of this one, under other names and with other spacing."""
    rng = random.Random(source)
    left = round(SHORTEST * (LONGEST / SHORTEST) ** (source / (PLANTED - 1)))
    theirs, ours = play(source), play(1_000_000 + source)
    old, new = (sorted(set(SPEAKER.findall(text))) for text in (theirs, ours))
    while any(a == b for a, b in zip(old, new, strict=True)):
        rng.shuffle(new)
    names, copied = dict(zip(old, new, strict=True)), []
    passages = Letters(parse_text(theirs)).passages
    for passage in passages[rng.randrange(len(passages) - 300) :]:
        text = SPEAKER.sub(lambda found: names[found[1]] + ", ", passage.text).strip("()")
        letters = [found.end() for found in re.finditer(r"\w", text)][:left]
        text, left = text[: letters[-1]], left - len(letters)
        text = "".join(
            " " * (rng.random() < 0.6) if one == " " else one + " " * (rng.random() < 0.05) for one in text
        )
        copied.append(f"{names[passage.speakers[0]]}: {text}." if passage.speakers else f"({text}.)")
        if not left:
            break
    lines = ours.split("\n")
    at = rng.randrange(20, len(lines) - 20)
    return Query("\n".join(lines[:at] + copied + lines[at:]), source, range(at + 1, at + len(copied) + 1))


def grams(text: str) -> set[bytes]:
    said = words(text)
    return {" ".join(said[at : at + 5]).encode() for at in range(len(said) - 4)}


class Ours:
    name = "bundong"

    def __init__(self, folder: Path) -> None:
        self.store = index.open_store(folder / self.name)

    def add(self, number: int, text: str) -> None:
        index.add(self.store, str(number), Letters(parse_text(text)))

    def search(self, query: Query) -> set[int]:
        """A source counts only when the passage is placed where it was planted."""
        return {
            int(hit.work.id)
            for hit in index.search(self.store, Letters(parse_text(query.text))).hits
            if int(hit.work.id) != query.source
            or any(
                one.a_lines[0] < query.lines.stop and one.a_lines[1] >= query.lines.start
                for one in hit.overlap.passages
            )
        }


class Table:
    """Hashed grams in one clustered index. It names works; it neither checks nor places a passage."""

    name = "sql-5-grams"

    def __init__(self, folder: Path) -> None:
        self.db = sqlite3.connect(folder / self.name)
        self.db.execute("CREATE TABLE grams (hash INT, work INT, PRIMARY KEY (hash, work)) WITHOUT ROWID")

    def hashes(self, text: str) -> list[int]:
        digests = (blake2b(gram, digest_size=8).digest() for gram in grams(text))
        return sorted(int.from_bytes(digest, "big", signed=True) for digest in digests)

    def add(self, number: int, text: str) -> None:
        with self.db:
            self.db.executemany(
                "INSERT INTO grams VALUES (?, ?)", [(one, number) for one in self.hashes(text)]
            )

    def search(self, query: Query) -> set[int]:
        select = "SELECT DISTINCT work FROM grams WHERE hash IN (SELECT value FROM json_each(?))"
        return {work for (work,) in self.db.execute(select, [str(self.hashes(query.text))])}


class WholePlay:
    name = "whole-play-lsh"

    def __init__(self) -> None:
        self.buckets = MinHashLSH(index.SAME_WORK, index.SKETCH["num_perm"])

    def sketch(self, text: str) -> MinHash:
        sketch = MinHash(**index.SKETCH)
        sketch.update_batch(grams(text))
        return sketch

    def add(self, number: int, text: str) -> None:
        self.buckets.insert(number, self.sketch(text))

    def search(self, query: Query) -> set[int]:
        return set(self.buckets.query(self.sketch(query.text)))


class Searched(NamedTuple):
    found: int
    unrelated: int
    with_copy_ms: float
    without_ms: float


Method = Ours | Table | WholePlay


def timed(work: Callable[..., object], *given: object) -> float:
    start = time.perf_counter()
    work(*given)
    return 1_000 * (time.perf_counter() - start)


def search_all(methods: list[Method], queries: list[Query]) -> list[Searched]:
    """The methods take turns, so that a busy machine slows them alike."""
    found, unrelated, times = defaultdict[Method, int](int), defaultdict[Method, int](int), defaultdict(list)

    def search(method: Method, query: Query) -> None:
        works = method.search(query)
        found[method] += query.source in works
        unrelated[method] += len(works - {query.source})

    for query in queries:
        for method in methods:
            times[method, query.source is None].append(timed(search, method, query))
    return [
        Searched(found[one], unrelated[one], mean(times[one, False]), mean(times[one, True]))
        for one in methods
    ]


def measure(folder: Path, plays: int) -> dict[str, bool]:
    methods: list[Method] = [Ours(folder), Table(folder), WholePlay()]
    queries = [*map(planted, range(PLANTED)), *(Query(play(2_000_000 + n)) for n in range(UNRELATED))]
    adding, rounds = dict.fromkeys(methods, 0.0), []
    for count in range(1, plays + 1):
        text = play(count - 1)
        for method in methods:
            adding[method] += timed(method.add, count - 1, text)
        if count in (PLANTED, plays):
            rounds.append(search_all(methods, queries))
            disk = [sum(file.stat().st_size for file in folder.glob(f"{one.name}*")) / 1e6 for one in methods]
            print(
                f"{count:,} plays: found, unrelated reported, ms to add, to search with a copy and "
                "without, MB"
            )
            for method, row, size in zip(methods, rounds[-1], disk, strict=True):
                figures = (adding[method] / count, row.with_copy_ms, row.without_ms, size)
                cells = "".join(f"{one:9.1f}" for one in figures)
                print(f"  {method.name:15}{row.found:4}/{PLANTED}{row.unrelated:5}{cells}", flush=True)
    packed = sqlite3.connect(folder / Ours.name).execute("SELECT sum(length(body)) FROM works").fetchone()[0]
    print(f"{packed / 1e6:.1f} MB of ours are the plays themselves, which the peers do not keep.")
    small, (ours, table, _) = rounds[0][0], rounds[-1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    ratios = {
        "indexing time, to the table's": (adding[methods[0]] / adding[methods[1]], 1),
        "search time with a copy, to the table's": (ours.with_copy_ms / table.with_copy_ms, 1),
        "search time without one, to the table's": (ours.without_ms / table.without_ms, 1),
        "disk, to the table's": (disk[0] / disk[1], MOST_DISK),
        "MB of memory, for all three methods": (peak, MOST_MEGABYTES),
        f"search time, to that at {PLANTED} plays": (
            max(ours.with_copy_ms / small.with_copy_ms, ours.without_ms / small.without_ms),
            MOST_GROWTH,
        ),
    }
    return {
        f"planted passages found: {ours.found} of {PLANTED}": ours.found == PLANTED,
        f"unrelated plays reported: {ours.unrelated}": not ours.unrelated,
    } | {f"{name}: {value:.2f} (at most {most:.2f})": value <= most for name, (value, most) in ratios.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plays", type=int, default=1_000)
    if (plays := parser.parse_args().plays) < PLANTED:
        parser.error(f"--plays must be {PLANTED} or more")
    with tempfile.TemporaryDirectory() as folder:
        checks = measure(Path(folder), plays)
    for name, met in checks.items():
        print("ok  " if met else "MISS", name)
    return int(not all(checks.values()))


if __name__ == "__main__":
    sys.exit(main())
