"""What two scripts share. It is evidence for a person, never a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bundong.shingles.letters import SHORTEST_PASSAGE, Letters, View, shingle_hashes

CONTAINMENT_SHINGLE, WORDS_A_GRAM = 12, 5
# Runs of SEED letters that are at most GAP apart in both scripts are one passage with small edits.
SEED, GAP, PLACES_TRIED = 16, 15, 8


class Span(NamedTuple):
    """Among the plain letters of both scripts."""

    a_start: int
    a_end: int
    b_start: int
    b_end: int
    letters: int


@dataclass(frozen=True)
class Match:
    a_lines: tuple[int, int]
    b_lines: tuple[int, int]
    a_place: str
    b_place: str
    text: str
    b_text: str
    letters: int


@dataclass(frozen=True)
class Overlap:
    """Where a text is too short to compare, the figures are None."""

    jaccard: float | None
    containment: dict[str, float | None]
    passages: list[Match]

    def summary(self) -> dict[str, Any]:
        note = f"Too short to compare: under {SHORTEST_PASSAGE} letters." if self.jaccard is None else ""
        return vars(self) | {"passages": list(map(vars, self.passages)), "note": note}


def _common_length(a: str, i: int, b: str, j: int) -> int:
    length, step = 0, 64
    while step:
        piece = a[i + length : i + length + step]
        if len(piece) == step and b.startswith(piece, j + length):
            length += step
        else:
            step //= 2
    return length


def _runs(a: View, b: View, size: int) -> Iterator[Span]:
    """Shared runs that together cover each letter of `a` that lies in any shared run of `size` letters."""
    ours, theirs = shingle_hashes(a.text, size), shingle_hashes(b.text, size)
    # A table of bits passes over nearly every position before anything is sorted.
    bits = np.uint64(64 - max(16, len(theirs).bit_length() + 5))
    seen = np.zeros(1 << (64 - int(bits)), np.uint8)
    our_slots, their_slots = (ours >> bits).view(np.int64), (theirs >> bits).view(np.int64)
    seen[their_slots] = 1
    starts = np.flatnonzero(seen[our_slots])
    seen[our_slots[starts]] = 2
    order = np.flatnonzero(seen[their_slots] == 2)
    order = order[np.argsort(theirs[order], kind="stable")]
    first, last = (np.searchsorted(theirs[order], ours[starts], side) for side in ("left", "right"))
    starts, first, last = (one[last > first] for one in (starts, first, last))
    at = 0
    while at < len(starts):
        i, places = int(starts[at]), order[first[at] : min(last[at], first[at] + PLACES_TRIED)].tolist()
        length, j = max((_common_length(a.text, i, b.text, j), -j) for j in places)
        if length >= size:
            ends = [int(end) for end in (*a.origin[[i, i + length]], *b.origin[[-j, length - j]])]
            yield Span(ends[0], ends[1], ends[2], ends[3], max(ends[1] - ends[0], ends[3] - ends[2]))
        at = max(at + 1, int(np.searchsorted(starts, i + length - size + 1)))


def _chained(spans: list[Span]) -> list[Span]:
    chains: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.a_start, -span.a_end)):
        last = chains[-1] if chains else None
        if last and span.a_end <= last.a_end:
            continue
        if (
            last
            and span.a_start <= last.a_end + GAP
            and abs((span.b_start - last.b_end) - (span.a_start - last.a_end)) <= GAP
        ):
            added = span.letters - max(0, last.a_end - span.a_start)
            in_b = min(span.b_start, last.b_start), max(span.b_end, last.b_end)
            chains[-1] = Span(last.a_start, span.a_end, *in_b, last.letters + added)
        else:
            chains.append(span)
    return chains


def shared_spans(a: Letters, b: Letters) -> list[Span]:
    """The first pass carries the guarantee; the second finds passages with new names or small edits."""
    edited = [
        span for span in _chained([*_runs(a.masked, b.masked, SEED)]) if span.letters >= SHORTEST_PASSAGE
    ]
    return _chained([*_runs(a.plain, b.plain, SHORTEST_PASSAGE), *edited])


def _side(letters: Letters, start: int, end: int) -> tuple[tuple[int, int], str, str]:
    (passage, first), (_, last) = letters.line_at(start), letters.line_at(end - 1)
    return (first, last), passage.place, "\n".join(filter(str.strip, letters.script.lines[first - 1 : last]))


def _distinct(hashes: np.ndarray) -> np.ndarray:
    ordered = np.sort(hashes)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]


def _shared_and_sizes(a: np.ndarray, b: np.ndarray) -> tuple[int, int, int]:
    a, b = _distinct(a), _distinct(b)
    both = np.sort(np.concatenate([a, b]), kind="stable")  # merges the two sorted halves
    return int((both[1:] == both[:-1]).sum()), len(a), len(b)


def overlap(a: Letters, b: Letters, spans: list[Span] | None = None) -> Overlap:
    if a.too_short or b.too_short:
        return Overlap(None, {"a_in_b": None, "b_in_a": None}, [])
    grams = (shingle_hashes(one.word_hashes, WORDS_A_GRAM) for one in (a, b))
    shared, in_a, in_b = _shared_and_sizes(*grams)
    views = {(a.plain, b.plain), (a.masked, b.masked)}
    counts = [
        _shared_and_sizes(*(shingle_hashes(one.text, CONTAINMENT_SHINGLE) for one in pair)) for pair in views
    ]
    matches = []
    for span in shared_spans(a, b) if spans is None else spans:
        ours, theirs = _side(a, span.a_start, span.a_end), _side(b, span.b_start, span.b_end)
        matches.append(Match(ours[0], theirs[0], ours[1], theirs[1], ours[2], theirs[2], span.letters))
    return Overlap(
        shared / max(1, in_a + in_b - shared),
        {
            name: max(count[0] / max(1, count[side]) for count in counts)
            for side, name in ((1, "a_in_b"), (2, "b_in_a"))
        },
        matches,
    )
