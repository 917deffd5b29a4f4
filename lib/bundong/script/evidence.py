"""The lines that fit each way of writing cues, and how often their names recur."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bundong.script import words

SECOND_STYLE_SHARE = 0.1  # of the first style, that a second must make up
UNMARKED_SHARE = 0.2  # of the text, that a first style with no punctuation of its own must make up
MARKED = ("colon", "gap", "bracket", "actor")
ALONE = ("line", "boxed")  # the name has a line to itself

_TITLE = words.ABBREVIATION
_WORD = r"[\w'’&/·,+#-]{1,24}+(?:(?<=\d)[~.]\d)*+"  # also 아이1~3
_NAME = rf"(?:{_TITLE})?+{_WORD}(?: (?:{_TITLE})?+{_WORD}){{0,7}}+"
_PADDED = r"[가-힣一-龥](?: {1,6}+[가-힣一-龥]){1,3}(?!\w)"
_ASIDE = r"((?: ?[(\[（〔][^()\[\]（）〔〕]{1,60}+[)\]）〕]){0,2})"
_BOXED = rf"[\[【〔<〈] ?({_PADDED}|{_NAME}){_ASIDE} ?[\]】〕>〉]"
_MARKED = re.compile(
    rf"(?:> ?)?+(?:({_PADDED}|{_NAME}){_ASIDE}(?:\s*+([:：](?!//|(?<=\d:)\d\d)|>)|(\t| \s))"
    rf"|{_BOXED}(?!$)(?: ?[:：])?)\s*+"
)
# As in (배우)역할:
_ACTOR_FIRST = re.compile(rf"[(（\[][^()（）\]]{{1,20}}+[)）\]] ?({_NAME}){_ASIDE} ?[:：\t]\s*+")
UNMARKED = {
    "line": re.compile(rf"(?:> ?|@)?({_PADDED}|{_NAME}){_ASIDE}(?:(?<=[A-Z]{{2}})\.| ?\^)?$"),
    "boxed": re.compile(rf"{_BOXED}$"),
    "dot": re.compile(rf"({_NAME}){_ASIDE}\.(?:\s++|$)(?!\.)"),
    "sign": re.compile(
        rf"(\w{{1,12}}+(?: \w{{1,12}}+)?+){_ASIDE} ?{words.SIGN}\s*+(?=[^\d\s])"
    ),  # 차장 ▶ 대사
    "dash": re.compile(
        rf"({_NAME}){_ASIDE} ?[–—―]\s*+(?=\S)|((?:{_TITLE})?(?:{_WORD} ){{1,3}}?){_ASIDE}- (?=\S)"
    ),
}
_JOINT = re.compile(r",? (?:and|AND) | ?[/,·&+] ?|(?<=\d)\.(?=\d)")
_RANGE = re.compile(r"(\d)~(\d)")
_OFF_STAGE = re.compile(r"(?<=[가-힣\d]) ?(?:E|F|N|NA|OFF)$|^E (?=[가-힣])")
_NOT_A_NAME = re.compile(
    r"^\d+$|[가-힣]{2}(?:[는를]|에서|에게)(?: |$)|(?:[는한했었았니된]다|[어아에세네해예]요|거야|이야)$"
)
_LOWER_CASE_WORD = re.compile(r"(?:^| )(?!(?:of|the|and|in|de|van|von) )[a-z]")

# By line index: the name as written, and the rest of the line.
Candidates = dict[int, tuple[str, str]]


class Evidence(NamedTuple):
    candidates: Candidates
    recurrence: dict[str, int]  # of each plausible name
    support: int  # lines whose names recur


def name_key(name: str) -> str:
    return name.replace(" ", "").replace(".", "").casefold()


def people_in(name: str) -> list[str]:
    """The names in a cue, unpadded and without off-stage signs."""
    people: list[str] = []
    name = _RANGE.sub(lambda ends: ",".join(map(str, range(int(ends[1]), int(ends[2]) + 1))), name)
    for person in _JOINT.split(name):
        if person.isdigit() and people and people[-1][-1].isdigit():  # 아이1,2
            person = people[-1].rstrip("0123456789") + person
        if parts := _OFF_STAGE.sub("", person).split():
            is_padded = all(len(part) == 1 and part.isalpha() for part in parts)  # 사 령
            people.append(("" if is_padded else " ").join(parts))
    return people


def name_counts(candidates: Candidates) -> Counter[str]:
    return Counter(name for name, _ in candidates.values())


def _with_aside(aside: str | None, said: str) -> str:
    return f"{aside} {said}".strip() if aside else said


class Reader:
    """Gathers the evidence for each style, and the speakers that the styles borne out so far agree on."""

    def __init__(self, lines: list[str], gaps: list[bool], cast: set[str]) -> None:
        self.lines = lines
        self.gaps = [*gaps, True]  # the end of the text closes a paragraph
        self.cast = cast
        self.known: dict[str, str] = {}  # each speaker's spelling, by `name_key`
        self.cues: Candidates = {}
        self.styles: Counter[str] = Counter()

    def plausible(self, name: str, style: str, count: int) -> bool:
        key = name_key(name)
        if key in self.known or (key in self.cast and (style in MARKED or key not in words.COMMON_WORDS)):
            return True
        is_label_unless_it_recurs = key in words.CREDITS or words.MUSICAL_NUMBER.fullmatch(key)
        is_label = (
            key in words.LABELS
            or (is_label_unless_it_recurs and count < 2)
            or words.LABEL_WITH_A_TURN.fullmatch(key)
            or words.SHOT.match(name)
        )
        is_direction = style == "boxed" and words.is_narration(name)
        if is_label or is_direction or len(key) > 24 or _NOT_A_NAME.search(name):
            return False
        if style in MARKED and count > 2:
            return True
        parts = name.split()
        is_letter = style in MARKED and key.isascii() and len(key) == 1
        is_common = key in words.COMMON_WORDS and not is_letter
        starts_a_sentence = not name.isascii() and parts[0] in words.COMMON_WORDS and len(parts[0]) > 1
        is_phrase = style != "space" and not {"OF", "IN", "WITH", "AT"}.isdisjoint(parts)  # WOMAN IN RED HAT
        is_long = len(parts) > (5 if is_phrase else 3)
        return not (is_common or starts_a_sentence or _LOWER_CASE_WORD.search(name) or is_long)

    def recurrence(self, style: str, written: Counter[str]) -> dict[str, int]:
        """How often each plausible cue's names occur. One that is listed or known counts as recurring."""
        people = {name: people_in(name) for name in written}
        counts = Counter[str]()
        for name, count in written.items():
            counts.update(dict.fromkeys(map(name_key, people[name]), count))

        def is_plausible(person: str) -> bool:
            return self.plausible(person, style, counts[name_key(person)])

        def occurrences(person: str) -> int:
            key = name_key(person)
            return 2 if key in self.cast or key in self.known else counts[key]

        return {
            name: max(map(occurrences, persons))
            for name, persons in people.items()
            if persons and all(map(is_plausible, persons))
        }

    def weigh(self, style: str, candidates: Candidates) -> Evidence:
        written = name_counts(candidates)
        recurrence = self.recurrence(style, written)
        after_gaps = [self.gaps[at] for at, (name, _) in candidates.items() if name in recurrence]
        # Where cues begin paragraphs, a name at the start of a wrapped line is no cue.
        if sum(after_gaps) > 0.7 * len(after_gaps):
            begins = self.may_begin if style in MARKED else self.gaps.__getitem__
            candidates = {at: cue for at, cue in candidates.items() if begins(at)}
            written = name_counts(candidates)
            recurrence = self.recurrence(style, written)
        support = sum(written[name] for name, count in recurrence.items() if count > 1)
        return Evidence(candidates, recurrence, support)

    def may_begin(self, at: int) -> bool:
        """False for the rest of a wrapped sentence."""
        return self.gaps[at] or len(self.lines[at - 1]) < 30 or self.lines[at - 1].endswith(words.ENDINGS)

    def adopt(self, style: str, candidates: Candidates, names: Collection[str]) -> None:
        taken = {at: cue for at, cue in candidates.items() if cue[0] in names and at not in self.cues}
        self.cues |= taken
        self.styles[style] += len(taken)
        for name, _ in name_counts(taken).most_common():
            for person in people_in(name):
                self.known.setdefault(name_key(person), person)

    def unawaited(self, candidates: Candidates) -> Candidates:
        """Without the lines that are the speech of a cue above them."""
        waiting = {at + 1 for at, (_, said) in self.cues.items() if not said}
        return {at: cue for at, cue in candidates.items() if at not in waiting}

    def known_among(self, names: Iterable[str]) -> set[str]:
        return {name for name in names if all(name_key(person) in self.known for person in people_in(name))}

    def unheard_among(self, names: Iterable[str]) -> set[str]:
        """Those in the cast list who have had no cue so far."""
        return {name for name in names if name_key(name) in self.cast and name_key(name) not in self.known}

    def marked(self, free: Iterable[int]) -> dict[str, Candidates]:
        candidates: dict[str, Candidates] = {style: {} for style in MARKED}
        for at in free:
            line = self.lines[at]
            actor = line[0] in "(（[" and _ACTOR_FIRST.match(line)
            if actor and (line[0] != "[" or name_key(actor[1]) in self.cast):
                candidates["actor"][at] = actor[1], _with_aside(actor[2], line[actor.end() :])
            elif match := _MARKED.match(line):
                name, aside, colon, _, boxed_name, boxed_aside = match.groups()
                style = "bracket" if boxed_name else "colon" if colon else "gap"
                said = _with_aside(aside or boxed_aside, line[match.end() :])
                candidates[style][at] = name or boxed_name, said
        return candidates

    def unmarked(self, style: str, free: list[int]) -> Candidates:
        candidates: Candidates = {}
        open_lines = set(free)
        matches = {at: match for at in free if (match := UNMARKED[style].match(self.lines[at]))}
        bare = Counter(match[1] for match in matches.values() if match.end() == len(match.string))
        names_stand_alone = 2 * bare.total() > len(matches)
        for at, match in matches.items():
            line = self.lines[at]
            name = (match[1] or match[3]).strip()
            said = line[match.end() :]
            if style in ALONE:
                is_cue = at + 1 in open_lines and not self.answers(at, candidates)
            else:
                is_sure = name.isupper() or not self.gaps[at + 1]
                is_awaited = self.is_awaited(at, candidates, bare)
                speech_below = at + 1 in open_lines and (is_sure or not is_awaited)
                speech_beside = bool(said) and not (is_awaited and names_stand_alone)
                runs_on = len(self.lines[at - 1]) > 55 and not self.may_begin(at)  # verse lines are shorter
                is_wrapped = runs_on and name.isascii() and not name.isupper()
                may_stand_alone = name.isascii() or name_key(name) in self.cast
                is_cue = not is_wrapped and (speech_beside or (speech_below and may_stand_alone))
            if is_cue:
                candidates[at] = name, _with_aside(match[2], said)
        return candidates

    def is_awaited(self, at: int, candidates: Candidates, bare: Counter[str]) -> bool:
        """Whether a name above, alone on its line as the `bare` ones are, still waits for its speech."""
        name_above, said = candidates.get(at - 1, ("", "."))
        if said or not self.plausible(name_above, style="dot", count=2):
            return False
        is_a_regular = bare[self.lines[at].removesuffix(".")] > 1
        return bare[name_above] > 1 or name_key(name_above) in self.cast or not is_a_regular

    def answers(self, at: int, candidates: Candidates) -> bool:
        """Whether a short line is the speech of the name above it, however like a name it looks."""
        heads_a_paragraph = self.gaps[at] and not self.gaps[at + 1]
        if at - 1 not in candidates or heads_a_paragraph:
            return False
        name_above, _ = candidates[at - 1]
        return self.plausible(name_above, style="line", count=2)
