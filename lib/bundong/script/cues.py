"""Who speaks where.

One line proves nothing: a way of writing cues counts once the whole text bears it out.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from bundong.script.words import (
    ABBREVIATION,
    COMMON_WORDS,
    CREDITS,
    ENDINGS,
    LABELS,
    STAGE_ACTION,
    is_narration,
)

# A second style must make up this much of the first; a first with no mark of its own, this much of the text.
SECOND_STYLE_SHARE, UNMARKED_SHARE = 0.1, 0.2
MARKED = ("colon", "gap", "bracket")

_WORD = r"[\w'’&/·,+-]{1,24}+"
_NAME = rf"(?:{ABBREVIATION})?+{_WORD}(?: (?:{ABBREVIATION})?+{_WORD}){{0,4}}+"
_PADDED = r"[가-힣一-龥](?: {1,6}+[가-힣一-龥]){1,3}(?!\w)"
_ASIDE = r"((?: ?[(\[（〔][^()\[\]（）〔〕]{1,60}+[)\]）〕]){0,2})"
_MARKED = re.compile(
    rf"(?:> ?)?+(?:({_PADDED}|{_NAME}){_ASIDE}(?:\s*+([:：](?!//|(?<=\d:)\d\d)|>)|(\t| \s))"
    rf"|[\[【〔<〈] ?({_PADDED}|{_NAME}){_ASIDE} ?[\]】〕>〉](?: ?[:：])?)\s*+"
)
_UNMARKED = {
    "line": re.compile(rf"(?:> ?)?({_PADDED}|{_NAME}){_ASIDE}(?:(?<=[A-Z]{{2}})\.)?$"),
    "dot": re.compile(rf"({_NAME}){_ASIDE}\.(?:\s++|$)(?!\.)"),
    "dash": re.compile(rf"({_NAME}){_ASIDE} ?[–—―]\s*+(?=\S)|((?:{_WORD} ){{1,3}}?){_ASIDE}- (?=\S)"),
}
_CAPITALS = re.compile(rf"((?:{ABBREVIATION})?[A-Z]{{2,20}}(?: (?:[A-Z]{{2,20}}|\d))*+) (?![a-z])")
_FIRST_WORDS = re.compile(r"([\w/·]{1,12}+)(?: (\w{1,8}+))?")
_JOINT = re.compile(r" ?[/,·&+] ?| (?:and|AND) ")
_OFF_STAGE = re.compile(r"(?<=[가-힣\d]) ?(?:E|F|N|NA|OFF)$|^E (?=[가-힣])")
_VOICE = re.compile(r"의? ?(?:목소리|소리)$|['’][sS] (?i:voice)$")
_NOT_A_NAME = re.compile(
    r"^\d+$|[가-힣]{2}(?:[는를]|에서|에게)(?: |$)|(?:[는한했었았니된]다|[어아에세네]요|거야|이야)$"
)
_LOWER_CASE_WORD = re.compile(r"(?:^| )(?!(?:of|the|and|in|de|van|von) )[a-z]")
_PARTICLES = "은는이가을를도의와과에"


class Cue(NamedTuple):
    speakers: tuple[str, ...]
    said: str


class _Candidate(NamedTuple):
    at: int
    name: str
    aside: str
    said: str


def name_key(name: str) -> str:
    return name.replace(" ", "").replace(".", "").casefold()


def _people(name: str) -> list[str]:
    """The names in a cue, unpadded and without off-stage marks."""
    parts = [_OFF_STAGE.sub("", part).strip() for part in _JOINT.split(name)]
    return [
        "".join(words) if all(len(w) == 1 and w.isalpha() for w in words) else " ".join(words)
        for part in parts
        if (words := part.split())
    ]


class _Reader:
    """Gathers the evidence for each style, and the speakers that the styles borne out so far agree on."""

    def __init__(self, lines: list[str], gaps: list[bool], cast: set[str]) -> None:
        self.lines, self.gaps, self.cast = lines, gaps, cast
        self.known: dict[str, str] = {}
        self.cues: dict[int, _Candidate] = {}
        self.styles: Counter[str] = Counter()

    def plausible(self, name: str, style: str, count: int) -> bool:
        key = name_key(name)
        if key in self.known or (key in self.cast and (style in MARKED or key not in COMMON_WORDS)):
            return True
        if key in LABELS or _NOT_A_NAME.search(name) or (key in CREDITS and count < 2) or len(key) > 24:
            return False
        if style in MARKED and count > 2:
            return True
        words = name.split()
        is_common = key in COMMON_WORDS and not (style in MARKED and key.isascii() and len(key) == 1)
        starts_a_sentence = (
            len(words) > 1 and not name.isascii() and words[0] in COMMON_WORDS and len(words[0]) > 1
        )
        return not (is_common or starts_a_sentence or _LOWER_CASE_WORD.search(name) or len(words) > 3)

    def weigh(self, style: str, found: list[_Candidate]) -> tuple[int, list[_Candidate], dict[str, int]]:
        """How many lines bear the style out, its candidates, and how often each possible cue's names recur."""
        # Where cues begin paragraphs, a name at the start of a wrapped line is no cue.
        if sum(self.gaps[one.at] for one in found) > 0.8 * len(found):
            found = [
                one for one in found if self.gaps[one.at] or (style in MARKED and self.follows_an_end(one.at))
            ]
        written = Counter(one.name for one in found)
        people, counts = {name: _people(name) for name in written}, Counter[str]()
        for name, count in written.items():
            counts.update(dict.fromkeys(map(name_key, people[name]), count))
        recurrence = {
            name: max(
                2 if key in self.cast or key in self.known else counts[key] for key in map(name_key, names)
            )
            for name, names in people.items()
            if names and all(self.plausible(one, style, counts[name_key(one)]) for one in names)
        }
        return sum(written[name] for name, count in recurrence.items() if count > 1), found, recurrence

    def follows_an_end(self, at: int) -> bool:
        return self.lines[at - 1].endswith(ENDINGS) or len(self.lines[at - 1]) < 30

    def adopt(self, style: str, found: Iterable[_Candidate], accepts: Callable[[str], bool]) -> None:
        taken = {one.at: one for one in found if one.at not in self.cues and accepts(one.name)}
        self.cues |= taken
        self.styles[style] += len(taken)
        for name, _ in Counter(one.name for one in taken.values()).most_common():
            for person in _people(name):
                self.known.setdefault(name_key(person), person)

    def is_known(self, name: str) -> bool:
        return all(name_key(person) in self.known for person in _people(name))

    def marked(self, free: Iterable[int]) -> dict[str, list[_Candidate]]:
        found: dict[str, list[_Candidate]] = {style: [] for style in MARKED}
        for at in free:
            if match := _MARKED.match(line := self.lines[at]):
                name, aside, colon, _, bracketed, inner = match.groups()
                style = "bracket" if bracketed else "colon" if colon else "gap"
                found[style].append(
                    _Candidate(at, name or bracketed, aside or inner or "", line[match.end() :])
                )
        return found

    def unmarked(self, style: str, free: list[int]) -> list[_Candidate]:
        found: list[_Candidate] = []
        open_lines = set(free)
        for at in free:
            if match := _UNMARKED[style].match(line := self.lines[at]):
                said, name = line[match.end() :], (match[1] or match[3]).strip()
                answers_a_cue = found and found[-1].at == at - 1 and not found[-1].said and style == "line"
                speech_follows = at + 1 in open_lines and (
                    name.isupper() or not self.gaps[at + 1] or style == "line"
                )
                if not answers_a_cue and (said or (speech_follows and (style == "line" or name.isascii()))):
                    found.append(_Candidate(at, name, match[2] or "", said))
        return found

    def spaced(self, free: list[int]) -> list[_Candidate]:
        """A name and one space: the first word or two, unless the line tells what that person does."""
        heads = {at: match for at in free if (match := _FIRST_WORDS.match(self.lines[at]))}
        firsts = Counter(match[1] for match in heads.values())
        pairs = Counter(match[0] for match in heads.values() if match[2])
        stems = Counter(word[:-1] for word in firsts if word[-1] in _PARTICLES and len(word) > 2)
        names, found = self.cast | self.known.keys(), []
        for at, match in heads.items():
            first, line = match[1], self.lines[at]
            if first.isascii():
                name = (
                    capitals[1]
                    if (capitals := _CAPITALS.match(line))
                    else first
                    if name_key(first) in names
                    else ""
                )
            elif match[2] and (
                name_key(match[0]) in names
                or (
                    pairs[match[0]] > 1
                    and first not in names
                    and (match[2].isdigit() or len(first) == 1 < 2 * pairs[match[0]] / firsts[first])
                )
            ):
                name = match[0]
            else:
                declined = first[-1] in _PARTICLES and (
                    first[:-1] in firsts or first[:-1] in names or stems[first[:-1]] > 1
                )
                name = "" if declined and first not in names else first
            said = line[len(name) :]
            if name and said[:1] in (" ", "(") and not STAGE_ACTION.match(said) and not said[1:2].islower():
                found.append(_Candidate(at, name, "", said.lstrip()))
        return found


def find_cues(lines: list[str], gaps: list[bool], skipped: Collection[int], cast: set[str]) -> dict[int, Cue]:
    reader = _Reader(lines, gaps, cast)
    free = [at for at in range(len(lines)) if at not in skipped]
    weighed = {style: reader.weigh(style, found) for style, found in reader.marked(free).items()}
    sure = {one.at for _, found, names in weighed.values() for one in found if names.get(one.name, 0) > 1}
    rest = [at for at in free if at not in sure]
    weighed |= {style: reader.weigh(style, reader.unmarked(style, rest)) for style in _UNMARKED}
    paragraphs = sum(gaps[at] or reader.follows_an_end(at) for at in free)
    most = max(support for support, _, _ in weighed.values())
    for style, (support, found, names) in sorted(weighed.items(), key=lambda item: -item[1][0]):
        borne_out = support >= SECOND_STYLE_SHARE * most and (support > 1 or support == most)
        if style not in MARKED:
            borne_out = (
                borne_out and support >= (SECOND_STYLE_SHARE if reader.known else UNMARKED_SHARE) * paragraphs
            )
        elif not most:  # an opening too short for any name to recur
            borne_out = len(names) > 1 and 2 * len(names) >= paragraphs
        if borne_out and (support or not most):
            reader.adopt(
                style,
                found,
                {n for n, count in names.items() if count > 1 or _may_speak_once(n, style)}.__contains__,
            )
        elif style in (*MARKED, "line"):
            reader.adopt(style, found, {name for name in names if reader.is_known(name)}.__contains__)
    _adopt_spaced(reader, [at for at in rest if at not in reader.cues], paragraphs)
    return _resolved(reader)


def _may_speak_once(name: str, style: str) -> bool:
    if style in MARKED:
        return True
    return (
        name.isupper()
        if name.isascii()
        else style == "line" and len(name_key(name)) <= 5 and not is_narration(name)
    )


def _adopt_spaced(reader: _Reader, free: list[int], paragraphs: int) -> None:
    waiting = {at + 1 for at, cue in reader.cues.items() if not cue.said}
    found = reader.spaced(
        [at for at in free if at not in waiting and (reader.gaps[at] or reader.follows_an_end(at))]
    )
    support, found, names = reader.weigh("space", found)
    if len(reader.cues) < UNMARKED_SHARE * paragraphs:
        least = max(2, len(found) // 100)
        kept = [one for one in found if names.get(one.name, 0) >= least or name_key(one.name) in reader.cast]
        turns = sum(a.name != b.name for a, b in pairwise(kept))
        if len(kept) >= 2 * UNMARKED_SHARE * paragraphs and (2 * turns >= len(kept) or len(reader.cast) == 1):
            reader.adopt("space", kept, names.__contains__)
            return
    found = [
        one for one in found if one.name in names and reader.is_known(one.name) and not is_narration(one.said)
    ]
    # Among cues set off by a run of spaces, a long name leaves room for only one.
    if support and (reader.styles["gap"] or len(found) >= max(2, SECOND_STYLE_SHARE * len(reader.cues))):
        reader.adopt("space", found, names.__contains__)


def _resolved(reader: _Reader) -> dict[int, Cue]:
    known, speakers = reader.known, {}
    for name in {cue.name for cue in reader.cues.values()}:
        people = []
        for person in _people(name):
            pair = re.fullmatch(r"(.+)[와과] (.+)", person)
            parts = list(pair.groups()) if pair else [_VOICE.sub("", person)]
            people += parts if all(name_key(part) in known for part in parts) else [person]
        speakers[name] = tuple(dict.fromkeys(known[name_key(person)] for person in people))
    if not known.keys() & {"a", "b", "c", "d"}:  # E alone is a sound effect, unless letters are the names
        speakers.pop("E", None)
    return {
        at: Cue(speakers[cue.name], f"{cue.aside} {cue.said}".strip() if cue.aside else cue.said)
        for at, cue in sorted(reader.cues.items())
        if cue.name in speakers
    }
