"""What two scripts share. It is evidence for a person, never a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bundong.shingles.letters import SHORTEST_PASSAGE, Letters, View, shingle_hashes

CONTAINMENT_SHINGLE = 12
WORDS_A_GRAM = 5
# Runs of SEED letters that are at most GAP apart in both scripts are one passage with small edits.
SEED = 16
GAP = 15
PLACES_TRIED = 8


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


class _Excerpt(NamedTuple):
    """One script's side of a match."""

    lines: tuple[int, int]
    place: str
    text: str


class _Counts(NamedTuple):
    """Of distinct hashes."""

    shared: int
    in_a: int
    in_b: int


def _common_length(a: str, a_start: int, b: str, b_start: int) -> int:
    """How far two texts agree from these places, compared in steps that halve at each miss."""
    length = 0
    step = 64
    while step:
        piece = a[a_start + length : a_start + length + step]
        if len(piece) == step and b.startswith(piece, b_start + length):
            length += step
        else:
            step //= 2
    return length


def _maybe_shared(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """On each side, the places of the hashes whose top bits the other side has too.

    This table passes over nearly every position before anything is sorted.
    """
    in_theirs, in_both = 1, 2
    bits = max(16, len(theirs).bit_length() + 5)
    our_slots = (ours >> np.uint64(64 - bits)).view(np.int64)
    their_slots = (theirs >> np.uint64(64 - bits)).view(np.int64)
    seen = np.zeros(1 << bits, np.uint8)
    seen[their_slots] = in_theirs
    our_places = np.flatnonzero(seen[our_slots])
    seen[our_slots[our_places]] = in_both
    return our_places, np.flatnonzero(seen[their_slots] == in_both)


def _runs(a: View, b: View, size: int) -> Iterator[Span]:
    """Shared runs that together cover each letter of `a` that lies in any shared run of `size` letters."""
    ours = shingle_hashes(a.text, size)
    theirs = shingle_hashes(b.text, size)
    our_places, their_places = _maybe_shared(ours, theirs)
    # Sorted by hash, the places in `b` of the shingle at our_places[k] are their_places[first[k]:last[k]].
    their_places = their_places[np.argsort(theirs[their_places], kind="stable")]
    first = np.searchsorted(theirs[their_places], ours[our_places], "left")
    last = np.searchsorted(theirs[their_places], ours[our_places], "right")
    is_shared = last > first
    our_places, first, last = our_places[is_shared], first[is_shared], last[is_shared]

    at = 0
    while at < len(our_places):
        ours_at = int(our_places[at])
        tried = their_places[first[at] : min(last[at], first[at] + PLACES_TRIED)].tolist()
        lengths = [_common_length(a.text, ours_at, b.text, place) for place in tried]
        length = max(lengths)
        if length >= size:
            theirs_at = tried[lengths.index(length)]
            a_start, a_end = a.origin[[ours_at, ours_at + length]].tolist()
            b_start, b_end = b.origin[[theirs_at, theirs_at + length]].tolist()
            yield Span(a_start, a_end, b_start, b_end, letters=max(a_end - a_start, b_end - b_start))
        first_uncovered = ours_at + length - size + 1
        at = max(at + 1, int(np.searchsorted(our_places, first_uncovered)))


def _continues(chain: Span, span: Span) -> bool:
    gap_in_a = span.a_start - chain.a_end
    gap_in_b = span.b_start - chain.b_end
    return gap_in_a <= GAP and abs(gap_in_b - gap_in_a) <= GAP


def _extended(chain: Span, span: Span) -> Span:
    counted_twice = max(0, chain.a_end - span.a_start)
    return Span(
        a_start=chain.a_start,
        a_end=span.a_end,
        b_start=min(span.b_start, chain.b_start),
        b_end=max(span.b_end, chain.b_end),
        letters=chain.letters + span.letters - counted_twice,
    )


def _chained(spans: list[Span]) -> list[Span]:
    chains: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.a_start, -span.a_end)):
        if chains and span.a_end <= chains[-1].a_end:
            continue
        if chains and _continues(chains[-1], span):
            chains[-1] = _extended(chains[-1], span)
        else:
            chains.append(span)
    return chains


def shared_spans(a: Letters, b: Letters) -> list[Span]:
    """The plain letters carry the guarantee; the masked ones show passages with new names or small edits."""
    verbatim = _runs(a.plain, b.plain, SHORTEST_PASSAGE)
    chains = _chained(list(_runs(a.masked, b.masked, SEED)))
    edited = [chain for chain in chains if chain.letters >= SHORTEST_PASSAGE]
    return _chained([*verbatim, *edited])


def _excerpt(letters: Letters, start: int, end: int) -> _Excerpt:
    passage, first = letters.line_at(start)
    _, last = letters.line_at(end - 1)
    text = "\n".join(filter(str.strip, letters.script.lines[first - 1 : last]))
    return _Excerpt(lines=(first, last), place=passage.place, text=text)


def _match(a: Letters, b: Letters, span: Span) -> Match:
    ours = _excerpt(a, span.a_start, span.a_end)
    theirs = _excerpt(b, span.b_start, span.b_end)
    return Match(
        a_lines=ours.lines,
        b_lines=theirs.lines,
        a_place=ours.place,
        b_place=theirs.place,
        text=ours.text,
        b_text=theirs.text,
        letters=span.letters,
    )


def _distinct(hashes: np.ndarray) -> np.ndarray:
    ordered = np.sort(hashes)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]


def _count_shingles(a: str | np.ndarray, b: str | np.ndarray, size: int) -> _Counts:
    ours = _distinct(shingle_hashes(a, size))
    theirs = _distinct(shingle_hashes(b, size))
    both = np.sort(np.concatenate([ours, theirs]), kind="stable")  # merges the two sorted halves
    return _Counts(shared=int((both[1:] == both[:-1]).sum()), in_a=len(ours), in_b=len(theirs))


def overlap(a: Letters, b: Letters, spans: list[Span] | None = None) -> Overlap:
    if a.too_short or b.too_short:
        return Overlap(jaccard=None, containment={"a_in_b": None, "b_in_a": None}, passages=[])
    if spans is None:
        spans = shared_spans(a, b)
    grams = _count_shingles(a.word_hashes, b.word_hashes, WORDS_A_GRAM)
    views = {(a.plain, b.plain), (a.masked, b.masked)}  # one pair where no name is masked
    by_view = [_count_shingles(ours.text, theirs.text, CONTAINMENT_SHINGLE) for ours, theirs in views]
    return Overlap(
        jaccard=grams.shared / max(1, grams.in_a + grams.in_b - grams.shared),
        containment={
            "a_in_b": max(counts.shared / max(1, counts.in_a) for counts in by_view),
            "b_in_a": max(counts.shared / max(1, counts.in_b) for counts in by_view),
        },
        passages=[_match(a, b, span) for span in spans],
    )
