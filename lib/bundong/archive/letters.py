"""A script as the letters that are spoken and directed, and their hashes, the same on every machine."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bundong.script.cast import short_forms
from bundong.script.model import PLAYED, Passage, Script
from bundong.text import fold

SHORTEST_PASSAGE = 50
# Winnowing keeps a shingle of every shared run of SHINGLE + WINDOW - 1 letters. That is ten under
# SHORTEST_PASSAGE, to leave room for masked names.
SHINGLE, WINDOW, KEPT_BITS = 25, 16, 40
RECIPE = {
    "letters": 1,
    "shingle": SHINGLE,
    "window": WINDOW,
    "bits": KEPT_BITS,
    "hash": "polynomial-splitmix",
}
MASK, MOST_NAMES = "\x01", 300
_PUNCTUATION = re.compile(r"[^\w\s]+|_")
_BASE, _MIXER = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9
# A particle's form follows the name's last sound, so it changes when the name does.
_PARTICLE = "(?:이(?=[가는를랑]))?[은는이가을를아야와과]?"


def words(text: str) -> list[str]:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold()).split()


def shingle_hashes(letters: str, size: int) -> np.ndarray:
    """A hash of the `size` letters at each position: a polynomial modulo 2⁶⁴, built up by doubling."""
    block = np.frombuffer(letters.encode("utf-32-le", "replace"), "<u4").astype(np.uint64)
    count, width, done = len(block) - size + 1, 1, 0
    hashes = np.zeros(max(count, 0), np.uint64)
    while count > 0 and width <= size:
        power = np.uint64(pow(_BASE, width, 2**64))
        if size & width:
            hashes, done = hashes * power + block[done : done + count], done + width
        block, width = block[:-width] * power + block[width:], 2 * width
    hashes = (hashes ^ (hashes >> np.uint64(29))) * np.uint64(_MIXER)
    return hashes ^ (hashes >> np.uint64(32))


@dataclass(frozen=True, eq=False)
class View:
    """Letters, and where each one, and the end, stands among the plain letters."""

    text: str
    origin: np.ndarray

    @cached_property
    def fingerprints(self) -> tuple[np.ndarray, np.ndarray]:
        """The least hash in each window, with its place among the plain letters."""
        hashes = (shingle_hashes(self.text, SHINGLE) >> np.uint64(64 - KEPT_BITS)).astype(np.int64)
        if len(hashes) < WINDOW:
            return hashes[:0], hashes[:0]
        least = sliding_window_view(hashes, WINDOW).argmin(axis=1) + np.arange(len(hashes) - WINDOW + 1)
        kept = least[np.diff(least, prepend=-1) != 0]
        return hashes[kept], self.origin[kept]


@dataclass(frozen=True, eq=False)
class Letters:
    """No cues, spacing, punctuation or letter case. `masked` also hides the characters' names."""

    script: Script

    @cached_property
    def passages(self) -> list[Passage]:
        return [passage for passage in self.script.passages if passage.kind in PLAYED]

    @cached_property
    def _by_passage(self) -> list[list[str]]:
        return [words(passage.text) for passage in self.passages]

    @cached_property
    def words(self) -> list[str]:
        return [word for passage in self._by_passage for word in passage]

    @cached_property
    def ends(self) -> np.ndarray:
        return np.cumsum([sum(map(len, passage)) for passage in self._by_passage], dtype=int)

    @cached_property
    def plain(self) -> View:
        text = "".join(self.words)
        return View(text, np.arange(len(text) + 1))

    @cached_property
    def masked(self) -> View:
        forms = short_forms([*self.script.cast, *self.script.speakers][:MOST_NAMES])
        names = sorted(
            (name for name in forms if len(name) > 1 + name.isascii()), key=lambda name: (-len(name), name)
        )
        pattern = re.compile(f"(?:{'|'.join(map(re.escape, names))}){_PARTICLE}" if names else "(?!)")
        kept = np.ones(len(self.plain.origin), bool)
        for match in pattern.finditer(self.plain.text):
            kept[match.start() + 1 : match.end()] = False
        return (
            View(pattern.sub(MASK, self.plain.text), self.plain.origin[kept])
            if not kept.all()
            else self.plain
        )

    @property
    def too_short(self) -> bool:
        return len(self.plain.text) < SHORTEST_PASSAGE

    @cached_property
    def fingerprints(self) -> tuple[np.ndarray, np.ndarray]:
        """Of both views: a name may be a character's in one script and a mere word in the other."""
        hashes, places = zip(self.plain.fingerprints, self.masked.fingerprints, strict=True)
        return np.concatenate(hashes), np.concatenate(places)

    def line_at(self, position: int) -> tuple[Passage, int]:
        """The passage and the source line that hold a plain letter."""
        at = int(np.searchsorted(self.ends, position, "right"))
        passage, after = self.passages[at], self.ends[at] - position
        # From the end, since the first line also holds the cue.
        for line in range(passage.last_line, passage.first_line, -1):
            if (after := after - len(fold(self.script.lines[line - 1]))) <= 0:
                return passage, line
        return passage, passage.first_line
