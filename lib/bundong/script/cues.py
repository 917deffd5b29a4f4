"""Who speaks where.

One line proves nothing: a way of writing cues counts once the whole text bears it out. `Reader` gathers
the lines that fit each style, and `find_cues` adopts the styles whose names recur.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from bundong.script import words

SECOND_STYLE_SHARE = 0.1  # of the first style, that a second must make up
UNMARKED_SHARE = 0.2  # of the text, that a first style with no punctuation of its own must make up
LEAST_FOR_A_SPAN = 30  # cues
MARKED = ("colon", "gap", "bracket", "actor")
ALONE = ("line", "boxed")  # the name has a line to itself

_TITLE = words.ABBREVIATION
_WORD = r"[\w'’&/·,+#-]{1,24}+(?>(?:(?<=\d)[~.]\d)*)"  # also 아이1~3
_NAME = rf"(?>{_TITLE}|){_WORD}(?>(?: (?>{_TITLE}|){_WORD}){{0,7}})"
_PADDED = r"[가-힣一-龥](?: {1,6}+[가-힣一-龥]){1,3}(?!\w)"
_ASIDE = r"((?: ?[(\[（〔][^()\[\]（）〔〕]{1,60}+[)\]）〕]){0,2})"
_BOXED = rf"[\[【〔<〈] ?({_PADDED}|{_NAME}){_ASIDE} ?[\]】〕>〉]"
_MARKED = re.compile(
    rf"(?>> ?|)(?:({_PADDED}|{_NAME}){_ASIDE}(?:\s*+([:：](?!//|(?<=\d:)\d\d)|>)|(\t| \s))"
    rf"|{_BOXED}(?!$)(?: ?[:：])?)\s*+"
)
# An aside between dashes, or in English after a comma: `재필 - 낮은 소리로 - :` and `NORA, softly:`
_LOOSE_ASIDE = re.compile(
    r"(\w{1,24}+(?: \w{1,24}+){0,2}?)"
    r"(?:(?: -| ?[–—―]| ?--) ?([^:：()–—―-]{1,60}?) ?[–—―-]{0,2}|, ([a-z][^:.?!]{1,60}))"
    r" ?[:：](?!\d|//)\s*+"
)
_MAY_BE_LOOSE = re.compile(r"[\w ]{1,75}+[,–—―-]")  # a quick first look
# As in (배우)역할:
_ACTOR_FIRST = re.compile(rf"[(（\[][^()（）\]]{{1,20}}+[)）\]] ?({_NAME}){_ASIDE} ?[:：\t]\s*+")
UNMARKED = {
    "line": re.compile(rf"(?:> ?|@)?({_PADDED}|{_NAME}){_ASIDE}(?:(?<=[A-Z]{{2}})\.| ?\^)?$"),
    "boxed": re.compile(rf"{_BOXED}$"),
    "dot": re.compile(rf"((?:[A-Z]\.(?=[A-Z][a-z]))?{_NAME}){_ASIDE}\.(?:\s++|$)(?!\.)"),
    "sign": re.compile(
        rf"(\w{{1,12}}+(?> \w{{1,12}}+|)){_ASIDE} ?{words.SIGN}\s*+(?=[^\d\s])"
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
AFTER_A_STOP_SHARE = 0.8  # of the lead's cues, in a text that closes its sentences
_CAPITALS = re.compile(
    rf"((?:{words.ABBREVIATION})?[A-Z]{{2,20}}(?>(?:[ '-](?:[A-Z]{{2,20}}|\d))*)) (?![a-z])"
)
_FIRST_WORDS = re.compile(r"([\w/·]{1,12}+(?>(?:(?<=\d)(?:, ?|[~.])\d(?!\w))*))(?: (\w{1,8}+))?")
_PARTICLES = "은는이가을를도의와과에"
_STORY_TENSE = re.compile(r"(?<!니)다\.$")
_ASIDE_FIRST = re.compile(r"\(.{1,30}\) ?\w")
_VOICE = re.compile(r"의? ?(?:목소리|소리)$|['’][sS] (?i:voice)$")
_TWICE = re.compile(r"(.+?) ?\1")
# Speakers, and what they say. A plain tuple, of which the garbage collector soon loses track.
Cue = tuple[tuple[str, ...], str]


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
        is_direction = (style == "boxed" and words.is_narration(name)) or words.ENTRANCE.match(name)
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

    def paragraphs_among(self, cues: list[int], otherwise: int) -> int:
        """Where these cues stand, so that a long preface or licence does not thin them out."""
        if len(cues) < LEAST_FOR_A_SPAN:
            return otherwise
        tenth = len(cues) // 10
        inner = sum(map(self.may_begin, range(cues[tenth], cues[-tenth])))
        return min(otherwise, round(inner / 0.8))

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
        asides: Candidates = {}
        for at in free:
            line = self.lines[at]
            actor = line[0] in "(（[" and _ACTOR_FIRST.match(line)
            if actor and (line[0] != "[" or name_key(actor[1]) in self.cast):
                candidates["actor"][at] = actor[1], _with_aside(actor[2], line[actor.end() :])
            elif _MAY_BE_LOOSE.match(line) and (loose := _LOOSE_ASIDE.match(line)):
                asides[at] = loose[1], _with_aside(f"({loose[2] or loose[3]})", line[loose.end() :])
            if at not in candidates["actor"] and (match := _MARKED.match(line)):
                name, aside, colon, _, boxed_name, boxed_aside = match.groups()
                style = "bracket" if boxed_name else "colon" if colon else "gap"
                said = _with_aside(aside or boxed_aside, line[match.end() :])
                candidates[style][at] = name or boxed_name, said
        # Only after a name that is listed, or that is a cue elsewhere.
        names = self.cast | {name_key(name) for name, _ in candidates["colon"].values()}
        candidates["colon"] |= {at: cue for at, cue in asides.items() if name_key(cue[0]) in names}
        candidates["colon"] = dict(sorted(candidates["colon"].items()))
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


def _spaced_candidates(reader: Reader, free: list[int]) -> Candidates:
    """A name and one space: the first word or two, unless the line tells what that person does."""
    heads = {at: match for at in free if (match := _FIRST_WORDS.match(reader.lines[at]))}
    firsts = Counter(match[1] for match in heads.values())
    pairs = Counter(match[0] for match in heads.values() if match[2])
    stems = Counter(word[:-1] for word in firsts if word[-1] in _PARTICLES and len(word) > 2)
    names = reader.cast | reader.known.keys()

    def name_in(head: re.Match[str]) -> str:
        both, first, second = head.group(0, 1, 2)
        if first.isascii():
            if capitals := _CAPITALS.match(head.string):
                return capitals[1]
            return first if name_key(first) in names else ""
        numbered = second and second.isdigit()  # 순경 1
        padded = len(first) == 1 and 2 * pairs[both] > firsts[first]  # 사 령, 김 씨
        recurs = pairs[both] > 1 and first not in names
        is_named = name_key(both) in names or (first not in names and words.GROUP.fullmatch(both))
        if second and (is_named or (recurs and (numbered or padded))):
            return both
        if first in names or first[-1] not in _PARTICLES:
            return first
        stem = first[:-1]
        is_declined = stem in firsts or stem in names or stems[stem] > 1  # 미자가
        return "" if is_declined else first

    candidates: Candidates = {}
    for at, head in heads.items():
        name = name_in(head)
        said = head.string[len(name) :]
        acts = words.STAGE_ACTION.match(said) or said[1:2].islower()
        if name and said.startswith((" ", "(", "[")) and not acts:
            candidates[at] = name, said.lstrip()
    return candidates


def _leaves_a_bracket_open(line: str) -> bool:
    return line[0] in words.OPENERS and words.OPENERS[line[0]] not in line


def _adopt_spaced(reader: Reader, free: list[int], paragraphs: int) -> None:
    """The cue with no mark of its own: a name and one space."""
    waiting = {at + 1 for at, (_, said) in reader.cues.items() if not said}
    waiting |= {at + 1 for at in free if _leaves_a_bracket_open(reader.lines[at]) and not reader.gaps[at + 1]}
    candidates = _spaced_candidates(reader, [at for at in free if at not in waiting and reader.may_begin(at)])
    candidates, recurrence, support = reader.weigh("space", _without_wraps(reader, candidates))

    if len(reader.cues) < UNMARKED_SHARE * paragraphs:  # no other style carries the play
        least = max(2, len(candidates) // 100)
        regulars = {
            name for name, count in recurrence.items() if count >= least or name_key(name) in reader.cast
        }
        speeches = [(name, said) for name, said in candidates.values() if name in regulars]
        paragraphs = reader.paragraphs_among(
            [at for at, cue in candidates.items() if cue[0] in regulars], paragraphs
        )
        if len(speeches) >= 2 * UNMARKED_SHARE * paragraphs and _is_dialogue(speeches, reader.cast):
            # Any first word might be a name that speaks once; an aside or a walk-on's name makes it likely.
            guests = {
                name for name, said in candidates.values() if name in recurrence and _is_a_guest(name, said)
            }
            reader.adopt("space", candidates, regulars | guests)
            return

    # Names padded to a column: one that fills it never has more than one space after it.
    widest = max(map(len, reader.known.values()), default=0)
    if reader.styles["gap"]:
        regulars = {name for name, count in recurrence.items() if count > 2} | reader.unheard_among(
            recurrence
        )
        reader.adopt("space", candidates, {name for name in regulars if len(name) > widest})

    spoken = {at: cue for at, cue in candidates.items() if words.sounds_spoken(cue[1])}
    if reader.known:  # a listed name, cued in no other way
        reader.adopt("space", spoken, reader.unheard_among(recurrence))

    known = reader.known_among(recurrence)
    candidates = {
        at: (name, said)
        for at, (name, said) in candidates.items()
        if name in known and not words.is_narration(said)
    }
    are_many = len(candidates) >= max(2, SECOND_STYLE_SHARE * len(reader.cues))
    # Among cues set off by a run of spaces, a long name leaves room for only one.
    if support and (reader.styles["gap"] or are_many):
        reader.adopt("space", candidates, known)


def _without_wraps(reader: Reader, candidates: Candidates) -> Candidates:
    """In a narrow column every line is short. Where speeches end in a stop, a name follows one."""
    after_a_stop = {
        at for at in candidates if reader.gaps[at] or reader.lines[at - 1].endswith(words.ENDINGS)
    }
    begun = Counter(candidates[at][0] for at in after_a_stop)
    written = name_counts(candidates)
    if not any(count >= AFTER_A_STOP_SHARE * written[lead] for lead, count in begun.most_common(1)):
        return candidates
    names = reader.cast | reader.known.keys()
    return {
        at: (name, said)
        for at, (name, said) in candidates.items()
        if at in after_a_stop or begun[name] or name_key(name) in names
    }


def _is_a_guest(name: str, said: str) -> bool:
    has_no_name = words.WALK_ON.fullmatch(name) or words.GROUP.fullmatch(name)
    return bool(_ASIDE_FIRST.match(said) or (has_no_name and words.sounds_spoken(said)))


def _is_dialogue(speeches: list[tuple[str, str]], cast: set[str]) -> bool:
    """Whether the names take turns, and what follows them is not told as a story is."""
    turns = sum(name != next_name for (name, _), (next_name, _) in pairwise(speeches))
    take_turns = 2 * turns >= len(speeches) or len(cast) == 1
    told = sum(bool(_STORY_TENSE.search(said[-3:])) for _, said in speeches)
    return take_turns and told <= 0.7 * len(speeches)


def find_cues(lines: list[str], gaps: list[bool], skipped: Collection[int], cast: set[str]) -> dict[int, Cue]:
    """The cues by line index. Styles are adopted best supported first, and a name with one space last."""
    reader = Reader(lines, [gap or at - 1 in skipped for at, gap in enumerate(gaps)], cast)
    free = [at for at in range(len(lines)) if at not in skipped]
    weighed = {style: reader.weigh(style, candidates) for style, candidates in reader.marked(free).items()}
    sure = {
        at
        for candidates, recurrence, _ in weighed.values()
        for at, (name, _) in candidates.items()
        if recurrence.get(name, 0) > 1
    }
    rest = [at for at in free if at not in sure]
    weighed |= {style: reader.weigh(style, reader.unmarked(style, rest)) for style in UNMARKED}

    paragraphs = len(sure) + sum(map(reader.may_begin, rest))
    best_support = max(evidence.support for evidence in weighed.values())
    for style, evidence in sorted(weighed.items(), key=lambda item: -item[1].support):
        if style == "dot" and reader.known:
            evidence = reader.weigh(style, reader.unawaited(evidence.candidates))
        candidates, recurrence, _ = evidence
        recurring = [at for at, (name, _) in candidates.items() if recurrence.get(name, 0) > 1]
        around = paragraphs if reader.known else reader.paragraphs_among(recurring, paragraphs)
        if _is_borne_out(style, evidence, best_support, around, is_first=not reader.known):
            names = {name for name, count in recurrence.items() if count > 1 or _may_speak_once(name, style)}
            reader.adopt(style, candidates, names)
        elif style in MARKED + ALONE and style != "actor":
            reader.adopt(style, candidates, reader.known_among(recurrence))
    # A listed name may be cued another way.
    for style in ("colon", "bracket", "dash", "sign") if reader.known else ():
        candidates, recurrence, _ = weighed[style]
        reader.adopt(style, candidates, reader.unheard_among(recurrence))
    _adopt_spaced(reader, [at for at in rest if at not in reader.cues], paragraphs)
    return _resolved(reader)


def _is_borne_out(style: str, evidence: Evidence, best_support: int, paragraphs: int, is_first: bool) -> bool:
    least = max(min(2, best_support), SECOND_STYLE_SHARE * best_support)
    if style not in MARKED:
        share = UNMARKED_SHARE if is_first else SECOND_STYLE_SHARE
        return evidence.support >= max(1, best_support if style == "boxed" else least, share * paragraphs)
    if best_support:
        return evidence.support >= least
    # An opening too short for any name to recur.
    names = len(evidence.recurrence)
    return names > 1 and 2 * names >= paragraphs


def _may_speak_once(name: str, style: str) -> bool:
    if style in MARKED:
        return True
    if name.isascii():
        return name.removeprefix("Mc").removeprefix("Mac").isupper() or bool(words.GROUP.fullmatch(name))
    return style in (*ALONE, "dash") and len(name_key(name)) <= 5 and not words.is_narration(name)


def _speakers(name: str, known: dict[str, str]) -> tuple[str, ...]:
    """`미자와 철수` is two speakers and `미자의 목소리` is 미자, if they speak elsewhere too."""
    people: list[str] = []
    for person in people_in(name):
        pair = re.fullmatch(r"(.+)[와과] (.+)", person)
        parts = list(pair.groups()) if pair else [_VOICE.sub("", person)]
        people += parts if all(name_key(part) in known for part in parts) else [person]
    return tuple(dict.fromkeys(known[name_key(person)] for person in people))


def _undoubled(known: dict[str, str]) -> dict[str, str]:
    """A PDF may make every name bold by drawing it twice: 순덕순덕."""
    halves = {key: _TWICE.fullmatch(name) for key, name in known.items()}
    if len(known) < 2 or not all(halves.values()):
        return known
    return {key: half[1] for key, half in halves.items() if half}


def _resolved(reader: Reader) -> dict[int, Cue]:
    names = {name for name, _ in reader.cues.values()}
    named_by_letter = reader.known.keys() & {"a", "b", "c", "d", "w", "f"}
    if not named_by_letter:
        names.difference_update(words.SOUND_CUES)
    known = _undoubled(reader.known)
    speakers = {name: _speakers(name, known) for name in names}
    cues = {}
    for at in sorted(reader.cues):
        name, said = reader.cues[at]
        if name in speakers:
            cues[at] = speakers[name], said
    return cues
