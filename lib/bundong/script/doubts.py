"""Where the parser may have missed a speaker, since no list of layouts is complete."""

import re
from collections import Counter
from itertools import chain, islice
from typing import NamedTuple

from bundong.script.cast import short_forms
from bundong.script.model import PLAYED, Script
from bundong.script.words import LABEL_WITH_A_TURN, LABELS, SIGN, is_narration
from bundong.text import fold

LEAST_LEFTOVERS = 3
LEFTOVER_SHARE = 0.05  # of the speeches
MOST_NAMES = 300
# A word or two, and then a sign that sentences seldom have there.
_LIKE_A_CUE = re.compile(
    rf"[\W_]{{0,3}}([^\W\d]\w{{0,11}}(?: \w{{1,12}})?) ?(?:[:：](?!//|\d)|\t|(?![;)）]){SIGN} ?\w)"
)
# A word and marks that prose has too, such as "--" or "…". Only its recurrence makes it like a cue.
_MARKED_WORD = re.compile(r"[^\W\d]\w{1,11} ?[-–—~…·/]{1,3}+(?= )")
_BARE_WORD = re.compile(r"[^\W\d]\w{1,11} ")


class Doubts(NamedTuple):
    silent: dict[str, list[int]]  # listed characters with no speech, and the lines that name them
    leftovers: list[int]  # lines that look like cues and were not taken for any

    def __bool__(self) -> bool:
        return bool(self.silent or self.leftovers)

    @property
    def lines(self) -> list[int]:
        return sorted({*self.leftovers, *chain.from_iterable(self.silent.values())})


def doubts(script: Script) -> Doubts:
    if script.is_wordless or not script.speeches:
        return Doubts({}, [])
    uncued = {
        number: script.lines[number - 1].strip()
        for passage in script.passages
        if passage.kind in PLAYED
        for number in range(passage.first_line + (passage.kind == "speech"), passage.last_line + 1)
    }
    leftovers = [] if script.has_given_cast else _leftovers(uncued)
    are_many = len(leftovers) >= max(LEAST_LEFTOVERS, LEFTOVER_SHARE * len(script.speeches))
    silent = {name: _lines_of(name, uncued, script) for name in _never_heard(script)}
    return Doubts(silent, leftovers if are_many else [])


def _leftovers(uncued: dict[int, str]) -> list[int]:
    heads = {number: head[0] for number, line in uncued.items() if (head := _MARKED_WORD.match(line))}
    times = Counter(heads.values())
    recurring = {number for number, head in heads.items() if times[head] >= LEAST_LEFTOVERS}
    recurring |= _begun_by_one_word(uncued)
    return [number for number, line in uncued.items() if number in recurring or _is_like_a_cue(line)]


def _begun_by_one_word(uncued: dict[int, str]) -> set[int]:
    """A cue with no mark shows only in that it begins most of the spoken lines that have no cue."""
    spoken = {
        number: line for number, line in uncued.items() if _BARE_WORD.match(line) and not is_narration(line)
    }
    first_words = Counter(line.split()[0] for line in set(spoken.values()))  # a refrain counts once
    for word, times in first_words.most_common(1):
        if times >= LEAST_LEFTOVERS and 2 * times > first_words.total():
            return {number for number, line in spoken.items() if line.split()[0] == word}
    return set()


def _is_like_a_cue(line: str) -> bool:
    cue = _LIKE_A_CUE.match(line)
    if not cue or is_narration(cue[1]):
        return False
    return fold(cue[1]) not in LABELS and not LABEL_WITH_A_TURN.fullmatch(fold(cue[1]))


def _never_heard(script: Script) -> list[str]:
    heard = short_forms(script.speakers) | {fold(name).rstrip("0123456789") for name in script.speakers}
    heard -= {"the", "of", ""}

    def is_heard(name: str) -> bool:
        if fold(name)[-1:].isdigit():  # 아이 2 is not heard because 아이 1 is
            return fold(name) in heard
        return not heard.isdisjoint({*short_forms([name]), fold(name).removesuffix("들")})

    return [name for name in script.cast[:MOST_NAMES] if not is_heard(name)]


def _lines_of(name: str, uncued: dict[int, str], script: Script) -> list[int]:
    """Failing any in the play, the line of the cast list."""
    begins = re.compile(rf"[\W_]{{0,3}}{re.escape(name)}(?![^\W\d])", re.IGNORECASE)
    stem = name.rstrip("0123456789 ")
    listed = (number for number, line in enumerate(script.lines, 1) if stem in line)
    return [number for number, line in uncued.items() if begins.match(line)] or list(islice(listed, 1))
