"""A script as the letters that are spoken and directed, and their hashes, the same on every machine."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bundong.script.cast import short_forms
from bundong.script.model import PLAYED, Passage, Script
from bundong.script.words import CAST_HEADER
from bundong.text import fold

SHORTEST_PASSAGE = 50
# Winnowing keeps a shingle of every shared run of SHINGLE + WINDOW - 1 letters, which is SHORTEST_PASSAGE.
# Masking shortens a passage, so the window is narrower around a name.
SHINGLE = 20
WINDOW = 31
WINDOW_AT_NAMES = 21
KEPT_BITS = 40
RECIPE = {
    "letters": 1,
    "shingle": SHINGLE,
    "window": WINDOW,
    "window_at_names": WINDOW_AT_NAMES,
    "bits": KEPT_BITS,
    "hash": "polynomial-splitmix",
}
MASK = "\x01"  # stands for a character's name
MOST_NAMES = 300
LONGEST_TITLE = 30
_LICENCE = re.compile(r"(?i)gutenberg|licen[cs]e|copyright|public domain|저작권|라이선스|[©ⓒ]")
_PUNCTUATION = re.compile(r"[^\w\s]+|_")
_BASE = 0x9E3779B97F4A7C15
_MIXER = 0xBF58476D1CE4E5B9
_UNSEEN, _LETTER, _SPACE, _SIGN = range(4)
_KINDS = np.zeros(0x110000, np.uint8)  # by code point, filled in as characters are met
# A particle's form follows the name's last sound, so it changes when the name does.
_PARTICLE = "(?:이(?=[가는를랑]))?[은는이가을를아야와과]?"


def words(text: str) -> list[str]:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold()).split()


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def _kind(character: str) -> int:
    if character.isalnum():
        return _LETTER
    return _SPACE if character.isspace() else _SIGN


def _kinds(codes: np.ndarray) -> np.ndarray:
    """What `words` takes each character for. Each distinct one is looked at once."""
    kinds = _KINDS[codes]
    if unseen := set(codes[kinds == _UNSEEN].tolist()):
        for code in unseen:
            _KINDS[code] = _kind(chr(code))
        kinds = _KINDS[codes]
    return kinds


def _mixed(hashes: np.ndarray) -> np.ndarray:
    hashes = (hashes ^ (hashes >> np.uint64(29))) * np.uint64(_MIXER)
    return hashes ^ (hashes >> np.uint64(32))


def shingle_hashes(letters: str | np.ndarray, size: int) -> np.ndarray:
    """A hash of the `size` letters at each position: a polynomial modulo 2⁶⁴, built up by doubling.

    Two texts joined have the hash h(left)·BASE^len(right) + h(right). `block` hashes the `width` letters
    at each position, for widths 1, 2, 4 and so on, and a shingle joins one block for each bit of `size`.
    """
    block = (_codes(letters) if isinstance(letters, str) else letters).astype(np.uint64)
    count = len(block) - size + 1
    hashes = np.zeros(max(count, 0), np.uint64)
    width = 1
    hashed = 0  # letters of each shingle
    while count > 0 and width <= size:
        power = np.uint64(pow(_BASE, width, 2**64))
        if size & width:
            hashes = hashes * power + block[hashed : hashed + count]
            hashed += width
        block = block[:-width] * power + block[width:]
        width *= 2
    return _mixed(hashes)


def least_places(hashes: np.ndarray, window: int) -> np.ndarray:
    """Where the first of each window's least hashes stands. Doubling beats `argmin` on every window."""
    places = np.arange(len(hashes), dtype=np.int32)
    width = 1
    while width < window:
        # Two windows that are `step` apart make a wider one, whose least hash is the lesser of theirs.
        step = min(width, window - width)
        left, right = hashes[:-step], hashes[step:]
        places = places[:-step] + (right < left) * (places[step:] - places[:-step])
        hashes = np.minimum(left, right)
        width += step
    return places


@dataclass(frozen=True, eq=False)
class View:
    """Letters, and where each one, and the end, stands among the plain letters."""

    text: str
    origin: np.ndarray

    @cached_property
    def fingerprints(self) -> tuple[np.ndarray, np.ndarray]:
        """The least hash in each window, with its place among the plain letters."""
        hashes = (shingle_hashes(self.text, SHINGLE) >> np.uint64(64 - KEPT_BITS)).astype(np.int64)
        kept = np.zeros(len(hashes), bool)
        kept[least_places(hashes, WINDOW)] = True
        if len(hashes) >= WINDOW_AT_NAMES and MASK in self.text:
            names_before = np.append(0, np.cumsum(_codes(self.text) == ord(MASK)))
            reach = SHINGLE + WINDOW_AT_NAMES - 1
            holds_a_name = names_before[reach:] > names_before[:-reach]
            kept[least_places(hashes, WINDOW_AT_NAMES)[holds_a_name]] = True
        return hashes[kept], self.origin[np.flatnonzero(kept)]


@dataclass(frozen=True, eq=False)
class Letters:
    """No cues, spacing, punctuation or letter case. `masked` also hides the characters' names."""

    script: Script

    @cached_property
    def passages(self) -> list[Passage]:
        """Text around the play counts too, or a passage could hide above the first heading."""
        passages = self.script.passages
        cast = tuple(filter(None, map(fold, self.script.cast)))
        played = [at for at, passage in enumerate(passages) if passage.kind in PLAYED] or [len(passages)]
        licence = [
            at
            for at, passage in enumerate(passages)
            if passage.kind == "other" and _LICENCE.search(passage.text)
        ]
        start = max((at + 1 for at in licence if at < played[0]), default=0)
        end = min((at for at in licence if at > played[-1]), default=len(passages))

        def is_title_or_cast(at: int, text: str) -> bool:
            is_cast = at < played[0] and (CAST_HEADER.match(text) or fold(text).startswith(cast))
            return bool(is_cast) or (at == 0 and len(text) < LONGEST_TITLE)

        return [
            passage
            for at, passage in enumerate(passages[start:end], start)
            if passage.kind in PLAYED or (passage.kind == "other" and not is_title_or_cast(at, passage.text))
        ]

    @cached_property
    def _characters(self) -> tuple[np.ndarray, np.ndarray]:
        """Codes and kinds. A newline ends each passage, and stands nowhere else."""
        text = "".join(
            unicodedata.normalize("NFKC", passage.text).replace("\n", " ") + "\n" for passage in self.passages
        )
        codes = _codes(text.casefold())
        return codes, _kinds(codes)

    @cached_property
    def word_hashes(self) -> np.ndarray:
        """One for each of the passages' `words`, without making them."""
        codes, kinds = self._characters
        is_letter = kinds == _LETTER
        word_of_letter = np.cumsum(kinds == _SPACE)[is_letter]
        starts = np.flatnonzero(np.diff(word_of_letter, prepend=-1))
        letters = codes[is_letter].astype(np.uint64)
        lengths = np.diff(starts, append=len(letters))
        place_in_word = np.arange(len(letters)) - np.repeat(starts, lengths)
        # A code point has 21 bits. With its place above them, a sum tells one order of letters from another.
        signs = (letters | (place_in_word.astype(np.uint64) << np.uint64(21))) * np.uint64(_BASE)
        return np.add.reduceat(_mixed(signs), starts)

    @cached_property
    def ends(self) -> np.ndarray:
        """Where each passage ends among the plain letters."""
        codes, kinds = self._characters
        return np.cumsum(kinds == _LETTER)[codes == ord("\n")]

    @cached_property
    def plain(self) -> View:
        codes, kinds = self._characters
        text = codes[kinds == _LETTER].tobytes().decode("utf-32-le")
        return View(text, np.arange(len(text) + 1))

    @cached_property
    def masked(self) -> View:
        forms = short_forms([*self.script.cast, *self.script.speakers][:MOST_NAMES])
        names = [name for name in forms if len(name) > (2 if name.isascii() else 1)]
        names.sort(key=lambda name: (-len(name), name))  # the longest name that fits wins
        pattern = re.compile(f"(?:{'|'.join(map(re.escape, names))}){_PARTICLE}" if names else "(?!)")
        text = self.plain.text
        kept = np.ones(len(self.plain.origin), bool)

        def hide(match: re.Match[str]) -> str:
            kept[match.start() + 1 : match.end()] = False
            return MASK

        hidden = pattern.sub(hide, text)
        return self.plain if hidden == text else View(hidden, self.plain.origin[kept])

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
        passage = self.passages[at]
        letters_after = self.ends[at] - position
        # From the end, since the first line also holds the cue.
        for line in range(passage.last_line, passage.first_line, -1):
            letters_after -= len(fold(self.script.lines[line - 1]))
            if letters_after <= 0:
                return passage, line
        return passage, passage.first_line
