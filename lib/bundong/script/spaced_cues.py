"""The cue with no mark of its own: a name and one space."""

import re
from collections import Counter
from itertools import pairwise

from bundong.script import words
from bundong.script.evidence import (
    SECOND_STYLE_SHARE,
    UNMARKED_SHARE,
    Candidates,
    Reader,
    name_counts,
    name_key,
)

AFTER_A_STOP_SHARE = 0.8  # of the lead's cues, in a text that closes its sentences
_CAPITALS = re.compile(rf"((?:{words.ABBREVIATION})?[A-Z]{{2,20}}(?:[ '-](?:[A-Z]{{2,20}}|\d))*+) (?![a-z])")
_FIRST_WORDS = re.compile(r"([\w/·]{1,12}+(?:(?<=\d)(?:, ?|[~.])\d(?!\w))*+)(?: (\w{1,8}+))?")
_PARTICLES = "은는이가을를도의와과에"
_STORY_TENSE = re.compile(r"(?<!니)다\.$")
_ASIDE_FIRST = re.compile(r"\(.{1,30}\) ?\w")


def _candidates(reader: Reader, free: list[int]) -> Candidates:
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


def adopt_spaced(reader: Reader, free: list[int], paragraphs: int) -> None:
    waiting = {at + 1 for at, (_, said) in reader.cues.items() if not said}
    waiting |= {at + 1 for at in free if _leaves_a_bracket_open(reader.lines[at]) and not reader.gaps[at + 1]}
    candidates = _candidates(reader, [at for at in free if at not in waiting and reader.may_begin(at)])
    candidates, recurrence, support = reader.weigh("space", _without_wraps(reader, candidates))

    if len(reader.cues) < UNMARKED_SHARE * paragraphs:  # no other style carries the play
        least = max(2, len(candidates) // 100)
        regulars = {
            name for name, count in recurrence.items() if count >= least or name_key(name) in reader.cast
        }
        speeches = [(name, said) for name, said in candidates.values() if name in regulars]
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
