"""Who speaks where.

One line proves nothing: a way of writing cues counts once the whole text bears it out.
"""

import re
from collections.abc import Collection

from bundong.script import words
from bundong.script.evidence import (
    ALONE,
    MARKED,
    SECOND_STYLE_SHARE,
    UNMARKED,
    UNMARKED_SHARE,
    Evidence,
    Reader,
    name_key,
    people_in,
)
from bundong.script.spaced_cues import adopt_spaced

_VOICE = re.compile(r"의? ?(?:목소리|소리)$|['’][sS] (?i:voice)$")
_TWICE = re.compile(r"(.+?) ?\1")
# Speakers, and what they say. A plain tuple, of which the garbage collector soon loses track.
Cue = tuple[tuple[str, ...], str]


def find_cues(lines: list[str], gaps: list[bool], skipped: Collection[int], cast: set[str]) -> dict[int, Cue]:
    """The cues by line index. Styles are adopted best supported first, and a name with one space last."""
    reader = Reader(lines, gaps, cast)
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
        if _is_borne_out(style, evidence, best_support, paragraphs, is_first=not reader.known):
            names = {name for name, count in recurrence.items() if count > 1 or _may_speak_once(name, style)}
            reader.adopt(style, candidates, names)
        elif style in MARKED + ALONE and style != "actor":
            reader.adopt(style, candidates, reader.known_among(recurrence))
    # A listed name may be cued another way.
    for style in ("colon", "bracket", "dash", "sign") if reader.known else ():
        candidates, recurrence, _ = weighed[style]
        reader.adopt(style, candidates, reader.unheard_among(recurrence))
    adopt_spaced(reader, [at for at in rest if at not in reader.cues], paragraphs)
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
    return style in ALONE and len(name_key(name)) <= 5 and not words.is_narration(name)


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
