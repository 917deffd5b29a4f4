"""Who speaks where.

One line proves nothing: a way of writing cues counts once the whole text bears it out.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from bundong.script import words

# A second style must make up this much of the first; a first with no mark of its own, this much of the text.
SECOND_STYLE_SHARE, UNMARKED_SHARE = 0.1, 0.2
MARKED = ("colon", "gap", "bracket")
ALONE = ("line", "boxed")  # the name has a line to itself

_TITLE = words.ABBREVIATION
_WORD = r"[\w'’&/·,+-]{1,24}+"
_NAME = rf"(?:{_TITLE})?+{_WORD}(?: (?:{_TITLE})?+{_WORD}){{0,4}}+"
_PADDED = r"[가-힣一-龥](?: {1,6}+[가-힣一-龥]){1,3}(?!\w)"
_ASIDE = r"((?: ?[(\[（〔][^()\[\]（）〔〕]{1,60}+[)\]）〕]){0,2})"
_BOXED = rf"[\[【〔<〈] ?({_PADDED}|{_NAME}){_ASIDE} ?[\]】〕>〉]"
_MARKED = re.compile(
    rf"(?:> ?)?+(?:({_PADDED}|{_NAME}){_ASIDE}(?:\s*+([:：](?!//|(?<=\d:)\d\d)|>)|(\t| \s))"
    rf"|{_BOXED}(?!$)(?: ?[:：])?)\s*+"
)
_UNMARKED = {
    "line": re.compile(rf"(?:> ?)?({_PADDED}|{_NAME}){_ASIDE}(?:(?<=[A-Z]{{2}})\.)?$"),
    "boxed": re.compile(rf"{_BOXED}$"),
    "dot": re.compile(rf"({_NAME}){_ASIDE}\.(?:\s++|$)(?!\.)"),
    "dash": re.compile(
        rf"({_NAME}){_ASIDE} ?[–—―]\s*+(?=\S)|((?:{_TITLE})?(?:{_WORD} ){{1,3}}?){_ASIDE}- (?=\S)"
    ),
}
_CAPITALS = re.compile(rf"((?:{_TITLE})?[A-Z]{{2,20}}(?: (?:[A-Z]{{2,20}}|\d))*+) (?![a-z])")
_FIRST_WORDS = re.compile(r"([\w/·]{1,12}+)(?: (\w{1,8}+))?")
_JOINT = re.compile(r" ?[/,·&+] ?| (?:and|AND) ")
_OFF_STAGE = re.compile(r"(?<=[가-힣\d]) ?(?:E|F|N|NA|OFF)$|^E (?=[가-힣])")
_VOICE = re.compile(r"의? ?(?:목소리|소리)$|['’][sS] (?i:voice)$")
_NOT_A_NAME = re.compile(
    r"^\d+$|[가-힣]{2}(?:[는를]|에서|에게)(?: |$)|(?:[는한했었았니된]다|[어아에세네]요|거야|이야)$"
)
_LOWER_CASE_WORD = re.compile(r"(?:^| )(?!(?:of|the|and|in|de|van|von) )[a-z]")
_PARTICLES = "은는이가을를도의와과에"
_STORY_TENSE = re.compile(r"(?<!니)다\.$")

# Speakers, and what they say. A plain tuple, of which the garbage collector soon loses track.
Cue = tuple[tuple[str, ...], str]
# By line index: the name as written, and the rest of the line.
_Candidates = dict[int, tuple[str, str]]


class _Evidence(NamedTuple):
    found: _Candidates
    recurrence: dict[str, int]  # of each plausible name
    support: int  # lines whose names recur


def name_key(name: str) -> str:
    return name.replace(" ", "").replace(".", "").casefold()


def _people(name: str) -> list[str]:
    """The names in a cue, unpadded and without off-stage marks."""
    parts = filter(None, (_OFF_STAGE.sub("", part).split() for part in _JOINT.split(name)))
    return [("" if all(len(w) == 1 and w.isalpha() for w in part) else " ").join(part) for part in parts]


def _with_aside(aside: str | None, said: str) -> str:
    return f"{aside} {said}".strip() if aside else said


class _Reader:
    """Gathers the evidence for each style, and the speakers that the styles borne out so far agree on."""

    def __init__(self, lines: list[str], gaps: list[bool], cast: set[str]) -> None:
        self.lines, self.gaps, self.cast = lines, [*gaps, True], cast
        self.known: dict[str, str] = {}
        self.cues: _Candidates = {}
        self.styles: Counter[str] = Counter()

    def plausible(self, name: str, style: str, count: int) -> bool:
        key, parts = name_key(name), name.split()
        if key in self.known or (key in self.cast and (style in MARKED or key not in words.COMMON_WORDS)):
            return True
        is_label = key in words.LABELS or (key in words.CREDITS and count < 2)
        if (
            is_label
            or _NOT_A_NAME.search(name)
            or len(key) > 24
            or (style == "boxed" and words.is_narration(name))
        ):
            return False
        if style in MARKED and count > 2:
            return True
        is_letter = style in MARKED and key.isascii() and len(key) == 1
        is_common = key in words.COMMON_WORDS and not is_letter
        starts_a_sentence = not name.isascii() and parts[0] in words.COMMON_WORDS and len(parts[0]) > 1
        return not (is_common or starts_a_sentence or _LOWER_CASE_WORD.search(name) or len(parts) > 3)

    def recurrence(self, style: str, written: Counter[str]) -> dict[str, int]:
        """How often each plausible cue's names occur. One that is listed or known counts as recurring."""
        people, counts = {name: _people(name) for name in written}, Counter[str]()
        for name, count in written.items():
            counts.update(dict.fromkeys(map(name_key, people[name]), count))
        return {
            name: max(
                2 if key in self.cast or key in self.known else counts[key] for key in map(name_key, names)
            )
            for name, names in people.items()
            if names and all(self.plausible(one, style, counts[name_key(one)]) for one in names)
        }

    def weigh(self, style: str, found: _Candidates) -> _Evidence:
        written = Counter(name for name, _ in found.values())
        names = self.recurrence(style, written)
        after_gaps = [self.gaps[at] for at, (name, _) in found.items() if name in names]
        # Where cues begin paragraphs, a name at the start of a wrapped line is no cue.
        if sum(after_gaps) > 0.7 * len(after_gaps):
            begins = self.may_begin if style in MARKED else self.gaps.__getitem__
            found = {at: one for at, one in found.items() if begins(at)}
            written = Counter(name for name, _ in found.values())
            names = self.recurrence(style, written)
        return _Evidence(found, names, sum(written[name] for name, count in names.items() if count > 1))

    def may_begin(self, at: int) -> bool:
        """False for the rest of a wrapped sentence."""
        return self.gaps[at] or len(self.lines[at - 1]) < 30 or self.lines[at - 1].endswith(words.ENDINGS)

    def adopt(self, style: str, found: _Candidates, names: Collection[str]) -> None:
        taken = {at: one for at, one in found.items() if one[0] in names and at not in self.cues}
        self.cues |= taken
        self.styles[style] += len(taken)
        for name, _ in Counter(name for name, _ in taken.values()).most_common():
            for person in _people(name):
                self.known.setdefault(name_key(person), person)

    def known_among(self, names: Iterable[str]) -> set[str]:
        return {name for name in names if all(name_key(person) in self.known for person in _people(name))}

    def marked(self, free: Iterable[int]) -> dict[str, _Candidates]:
        found: dict[str, _Candidates] = {style: {} for style in MARKED}
        for at in free:
            if match := _MARKED.match(line := self.lines[at]):
                name, aside, colon, _, boxed, inner = match.groups()
                style = "bracket" if boxed else "colon" if colon else "gap"
                found[style][at] = name or boxed, _with_aside(aside or inner, line[match.end() :])
        return found

    def unmarked(self, style: str, free: list[int]) -> _Candidates:
        found: _Candidates = {}
        open_lines = set(free)
        for at in free:
            if not (match := _UNMARKED[style].match(line := self.lines[at])):
                continue
            said, name = line[match.end() :], (match[1] or match[3]).strip()
            if style in ALONE:
                is_cue = at + 1 in open_lines and not self.answers(at, found)
            else:
                speech_below = at + 1 in open_lines and (name.isupper() or not self.gaps[at + 1])
                runs_on = len(self.lines[at - 1]) > 55 and not self.may_begin(at)  # verse lines are shorter
                is_wrapped = runs_on and name.isascii() and not name.isupper()
                is_cue = not is_wrapped and (bool(said) or (speech_below and name.isascii()))
            if is_cue:
                found[at] = name, _with_aside(match[2], said)
        return found

    def answers(self, at: int, found: _Candidates) -> bool:
        """Whether a short line is the speech of the name above it, however like a name it looks."""
        heads_a_paragraph = self.gaps[at] and not self.gaps[at + 1]
        return at - 1 in found and not heads_a_paragraph and self.plausible(found[at - 1][0], "line", 2)

    def spaced(self, free: list[int]) -> _Candidates:
        """A name and one space: the first word or two, unless the line tells what that person does."""
        heads = {at: match for at in free if (match := _FIRST_WORDS.match(self.lines[at]))}
        firsts = Counter(match[1] for match in heads.values())
        pairs = Counter(match[0] for match in heads.values() if match[2])
        stems = Counter(word[:-1] for word in firsts if word[-1] in _PARTICLES and len(word) > 2)
        names, found = self.cast | self.known.keys(), {}

        def name_in(head: re.Match[str]) -> str:
            both, first, second = head[0], head[1], head[2]
            if first.isascii():
                capitals = _CAPITALS.match(head.string)
                return capitals[1] if capitals else first if name_key(first) in names else ""
            numbered = second and second.isdigit()  # 순경 1
            padded = len(first) == 1 and 2 * pairs[both] > firsts[first]  # 사 령, 김 씨
            recurs = pairs[both] > 1 and first not in names
            if second and (name_key(both) in names or (recurs and (numbered or padded))):
                return both
            stem = first[:-1]
            declined = first[-1] in _PARTICLES and (
                stem in firsts or stem in names or stems[stem] > 1
            )  # 미자가
            return "" if declined and first not in names else first

        for at, head in heads.items():
            name = name_in(head)
            said = head.string[len(name) :]
            acts = words.STAGE_ACTION.match(said) or said[1:2].islower()
            if name and said.startswith((" ", "(", "[")) and not acts:
                found[at] = name, said.lstrip()
        return found


def find_cues(lines: list[str], gaps: list[bool], skipped: Collection[int], cast: set[str]) -> dict[int, Cue]:
    reader = _Reader(lines, gaps, cast)
    free = [at for at in range(len(lines)) if at not in skipped]
    weighed = {style: reader.weigh(style, found) for style, found in reader.marked(free).items()}
    sure = {
        at for found, names, _ in weighed.values() for at, one in found.items() if names.get(one[0], 0) > 1
    }
    rest = [at for at in free if at not in sure]
    weighed |= {style: reader.weigh(style, reader.unmarked(style, rest)) for style in _UNMARKED}
    paragraphs = len(sure) + sum(map(reader.may_begin, rest))
    most = max(evidence.support for evidence in weighed.values())
    for style, (found, names, support) in sorted(weighed.items(), key=lambda item: -item[1].support):
        least = max(min(2, most), SECOND_STYLE_SHARE * most)
        if style not in MARKED:
            share = SECOND_STYLE_SHARE if reader.known else UNMARKED_SHARE
            borne_out = support >= max(1, most if style == "boxed" else least, share * paragraphs)
        elif most:
            borne_out = support >= least
        else:  # an opening too short for any name to recur
            borne_out = len(names) > 1 and 2 * len(names) >= paragraphs
        if borne_out:
            reader.adopt(
                style, found, {one for one in names if names[one] > 1 or _may_speak_once(one, style)}
            )
        elif style in MARKED + ALONE:
            reader.adopt(style, found, reader.known_among(names))
    _adopt_spaced(reader, [at for at in rest if at not in reader.cues], paragraphs)
    return _resolved(reader)


def _may_speak_once(name: str, style: str) -> bool:
    if style in MARKED:
        return True
    if name.isascii():
        return name.isupper()
    return style in ALONE and len(name_key(name)) <= 5 and not words.is_narration(name)


def _leaves_a_bracket_open(line: str) -> bool:
    return line[0] in words.OPENERS and words.OPENERS[line[0]] not in line


def _adopt_spaced(reader: _Reader, free: list[int], paragraphs: int) -> None:
    waiting = {at + 1 for at, (_, said) in reader.cues.items() if not said}
    waiting |= {at + 1 for at in free if _leaves_a_bracket_open(reader.lines[at]) and not reader.gaps[at + 1]}
    candidates = reader.spaced([at for at in free if at not in waiting and reader.may_begin(at)])
    found, names, support = reader.weigh("space", candidates)
    if len(reader.cues) < UNMARKED_SHARE * paragraphs:
        least = max(2, len(found) // 100)
        regulars = {name for name in names if names[name] >= least or name_key(name) in reader.cast}
        kept = [one for one in found.values() if one[0] in regulars]
        take_turns = 2 * sum(a[0] != b[0] for a, b in pairwise(kept)) >= len(kept) or len(reader.cast) == 1
        is_story = sum(bool(_STORY_TENSE.search(said[-3:])) for _, said in kept) > 0.7 * len(kept)
        if len(kept) >= 2 * UNMARKED_SHARE * paragraphs and take_turns and not is_story:
            # Any first word might be a name that speaks once; an aside after it makes that likely.
            guests = {
                name for name, said in found.values() if name in names and re.match(r"\(.{1,30}\) ?\w", said)
            }
            reader.adopt("space", found, regulars | guests)
            return
    known = reader.known_among(names)
    found = {at: one for at, one in found.items() if one[0] in known and not words.is_narration(one[1])}
    # Among cues set off by a run of spaces, a long name leaves room for only one.
    if support and (reader.styles["gap"] or len(found) >= max(2, SECOND_STYLE_SHARE * len(reader.cues))):
        reader.adopt("space", found, known)


def _resolved(reader: _Reader) -> dict[int, Cue]:
    known, speakers = reader.known, {}
    for name in {name for name, _ in reader.cues.values()}:
        people: list[str] = []
        for person in _people(name):
            pair = re.fullmatch(r"(.+)[와과] (.+)", person)
            parts = list(pair.groups()) if pair else [_VOICE.sub("", person)]
            people += parts if all(name_key(part) in known for part in parts) else [person]
        speakers[name] = tuple(dict.fromkeys(known[name_key(person)] for person in people))
    if not known.keys() & {"a", "b", "c", "d", "w", "f"}:  # unless letters are the names
        speakers = {name: people for name, people in speakers.items() if name not in words.SOUND_CUES}
    return {
        at: (speakers[cue[0]], cue[1])
        for at in sorted(reader.cues)
        if (cue := reader.cues[at])[0] in speakers
    }
