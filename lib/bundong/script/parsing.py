"""Text to passages: speeches, directions, songs and headings, each with its place."""

import re
from collections import Counter
from collections.abc import Iterator

from bundong.script.cast import find_cast, short_forms
from bundong.script.cues import Cue, find_cues, name_key
from bundong.script.headings import Heading, explicit_headings, numbered_headings, without_contents
from bundong.script.model import SPOKEN, Kind, Passage, Script
from bundong.script.words import (
    AFTER_THE_PLAY,
    AGE,
    CREDITS,
    ENDINGS,
    OPENERS,
    PAGE_NUMBER,
    SONG,
    is_narration,
)

LONGEST_DIRECTION_LINES, LONGEST_VERSE = 30, 40
_MARKDOWN = re.compile(r"^ {0,3}#{1,6} +|\*\*|__|(?<!\S)[*_](?=[(\[])|(?<=[)\]])[*_]|\\$", re.MULTILINE)
_ODD_SPACES = {"\xa0": " ", "\u3000": "  ", "\u2003": "  ", "\u2002": " ", "\u200b": "", "\ufeff": ""}


def parse_text(text: str) -> Script:
    numbers, lines, gaps = _filled_lines(text)
    headings = explicit_headings(lines)
    listing, cast = find_cast(lines, gaps, headings)
    cues = find_cues(lines, gaps, {*headings, *listing}, short_forms(cast))
    no_scenes = not any(heading.scene[:1].isdigit() or " " in heading.scene for heading in headings.values())
    headings |= numbered_headings(lines, {*headings, *listing}, cues, no_scenes)
    cues = _without_front_matter(cues, headings, listing)
    spoken = Counter(cue.speakers for cue in cues.values())
    last = max((at for at, cue in cues.items() if spoken[cue.speakers] > 2), default=max(cues, default=0))
    end = next((at for at in range(last + 1, len(lines)) if AFTER_THE_PLAY.match(lines[at])), len(lines))
    cues = {at: cue for at, cue in cues.items() if at < end}
    first = min(cues, default=len(lines))
    headings = without_contents({at: one for at, one in headings.items() if at < end}, first)
    # With no heading, the play begins after the cast list, or else after the title.
    start = min(
        first, min(headings, default=listing.stop if listing else int(len(lines) > 1 and len(lines[0]) < 50))
    )
    passages, acts, scenes, act, scene, part = [], 0, 0, "", "", 0
    for kind, speakers, said, top, bottom in _blocks(lines, gaps, cues, headings, range(start, end), listing):
        if kind == "heading":
            heading, part = headings[top], part + 1
            acts, scenes = acts + (heading.act not in ("", act)), scenes + bool(heading.scene)
            act, scene = heading.act or act, heading.scene
        passages.append(Passage(kind, speakers, said, numbers[top], numbers[bottom], act, scene, part))
    return Script(text, tuple(passages), tuple(cast), acts, scenes)


def _filled_lines(text: str) -> tuple[list[int], list[str], list[bool]]:
    """Each line with text on it: its number, its text, and whether a blank line stands above it."""
    for odd, plain in _ODD_SPACES.items():
        text = text.replace(odd, plain)
    if any(mark in text for mark in ("# ", "**", "__", "*(", "_(", "_[")):
        text = _MARKDOWN.sub("", text)
    stripped = list(map(str.strip, text.split("\n")))
    numbers = [number for number, line in enumerate(stripped, 1) if line]
    return numbers, list(filter(None, stripped)), [n == 1 or not stripped[n - 2] for n in numbers]


def _without_front_matter(
    cues: dict[int, Cue], headings: dict[int, Heading], listing: range
) -> dict[int, Cue]:
    """Credits, and a cast list with no header, look like a run of speeches in which nobody speaks twice."""
    opening: dict[tuple[str, ...], int] = {}
    heading = min((at for at in headings if at > min(cues, default=0)), default=None)
    for at, cue in cues.items():
        if cue.speakers in opening or (heading is not None and at > heading):
            break
        opening[cue.speakers] = at
    run = list(opening.values())
    ahead = [at for at in cues if heading is not None and at < heading]
    # Everything above a later heading is front matter only if no heading has begun the play yet.
    begun = any(at < run[0] for at in without_contents(headings, run[0])) if run else True
    punctuated = 2 * sum(cue.said.endswith(ENDINGS) for cue in list(cues.values())[-50:]) > min(50, len(cues))
    described = []
    for at in run:
        said = cues[at].said
        is_credit = name_key(cues[at].speakers[0]) in CREDITS and not said.endswith(ENDINGS)
        if (
            (at < listing.start and len(run) == len([one for one in cues if one < listing.start]))
            or is_credit
            or (not begun and said and (AGE.search(said) or (punctuated and not said.endswith(ENDINGS))))
        ):
            described.append(at)
        else:
            break
    if (
        not begun
        and ahead == run
        and len(run) > 2
        and not any(cues[at].said.endswith(("?", "!")) for at in run)
    ):
        described = run
    lone = (
        len(described) == 1
        and described[0] >= listing.start
        and not (ahead == described or AGE.search(cues[described[0]].said))
    )
    dropped = set() if lone and name_key(cues[described[0]].speakers[0]) not in CREDITS else set(described)
    return {at: cue for at, cue in cues.items() if at not in dropped} if dropped else cues


def _bracketed_until(lines: list[str], gaps: list[bool], at: int, cues: dict[int, Cue]) -> int | None:
    """The last line of a direction in brackets that begins here and has no words after it."""
    opener, closer, depth = lines[at][0], OPENERS[lines[at][0]], 0
    for last in range(at, min(len(lines), at + LONGEST_DIRECTION_LINES)):
        if last > at and last in cues:
            break
        depth += lines[last].count(opener) - lines[last].count(closer)
        if depth <= 0:
            after = lines[last].partition(closer)[2].lstrip(". ")
            speaks = after and after[0] not in OPENERS and after.count(opener) >= after.count(closer)
            return None if speaks else last
    return at if at + 1 == len(lines) or gaps[at + 1] or at + 1 in cues else None


def _blocks(
    lines: list[str],
    gaps: list[bool],
    cues: dict[int, Cue],
    headings: dict[int, Heading],
    play: range,
    listing: range,
) -> Iterator[tuple[Kind, tuple[str, ...], str, int, int]]:
    """Kind, speakers, text, and first and last index. Wrapped lines join the block above them."""
    spaced = 2 * sum(gaps[at] for at in cues) > len(cues)
    names = tuple({name for cue in cues.values() for name in cue.speakers})[:200]
    speakers: tuple[str, ...] = ()
    waiting = singing = False
    at, count = 0, len(lines)
    while at < count:
        top, line, closed = at, lines[at], False
        kind: Kind
        if at in cues:
            (speakers, line), kind, singing = cues[at], "speech", False
            waiting = not line or (
                line[0] in OPENERS
                and line.find(OPENERS[line[0]]) == len(line) - 1
                and not lines[at].endswith(" " + line)
            )
        elif at in headings:
            kind, speakers, closed, waiting, singing = "heading", (), True, False, False
        elif at not in play or at in listing or PAGE_NUMBER.fullmatch(line):
            kind, closed = "other", True
        elif line[0] in OPENERS and (last := _bracketed_until(lines, gaps, at, cues)) is not None:
            kind, line, at, closed = "direction", "\n".join(lines[at : last + 1]), last, True
            singing = bool(SONG.search(line))
        elif line[0] in "♪♬" or (_is_verse(lines, gaps, at, cues) and (singing or not speakers)):
            kind, singing = "song", True
        elif not speakers or is_narration(line) or (line.startswith(names) and "?" not in line and gaps[at]):
            kind, singing = "direction", bool(SONG.search(line))
        else:
            kind = "continued"
        parts = [line] if line else []
        while not closed and (below := at + 1) < play.stop and below not in cues and below not in headings:
            line = lines[below]
            bracketed = line[0] in OPENERS and _bracketed_until(lines, gaps, below, cues) is not None
            if not waiting:
                stands_alone = (
                    not spaced and lines[at].endswith(ENDINGS) and is_narration(line) != (kind == "direction")
                )
                if (
                    gaps[below]
                    or below in listing
                    or stands_alone
                    or (bracketed and not (spaced and len(lines[at]) > 50))
                ):
                    break
            parts.append(line)
            at, waiting = below, waiting and bracketed and not (below + 1 < count and gaps[below + 1])
        yield kind, speakers if kind in SPOKEN else (), "\n".join(parts), top, at
        at, waiting = at + 1, False


def _is_verse(lines: list[str], gaps: list[bool], at: int, cues: dict[int, Cue]) -> bool:
    """Two short lines together that are not sentences."""
    pair = lines[at : at + 2]
    if len(pair) < 2 or gaps[at + 1] or at + 1 in cues or lines[at].endswith("."):
        return False
    return all(4 < len(line) <= LONGEST_VERSE and ":" not in line and not is_narration(line) for line in pair)
