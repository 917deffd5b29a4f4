"""Whether a file can be processed; never whether it is good."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from bundong.files import Record
from bundong.messages import Language, say
from bundong.script.model import Passage, Script
from bundong.script.parsing import parse_text
from bundong.script.reading import Unreadable, document_in, read_file, require_readable
from bundong.script.signals import Signal, signals
from bundong.script.unseen import Document
from bundong.script.words import CONTROLS, OPENERS, is_narration
from bundong.text import one_line

Status = Literal["accepted", "returned", "rejected"]
INDISPUTABLE = ("too_short", "too_long", "undecodable")
OF_THE_FILE = ("unseen_text", "picture_pages")
LINES_NAMED = 10
# Below this many speeches in 1,000 characters, a few stray colons in prose would pass for a play.
LEAST_SPEECHES_PER_THOUSAND = 0.5
GARBLED = re.compile(
    rf"[\ufffd{CONTROLS}\x80-\x9f]"
    r"|占쏙|[À-ÿ][\xa0-¿ŒœŠšžŸ‚„†‡ˆ‰‹›˜™]{2}|[°-È][¡-þ][°-È][¡-þ]|â€|\(cid:\d"
    r"|[\ue000-\uf8ff]{4}|(?:\?{2,9}[ :.,]{1,2}){2}\?"
)
_DECLARED = re.compile(r"독백극|모노드라마|모노극|[1일]인극|(?i:\bmonologue\b|one-(?:wo)?man (?:show|play))")
_WORDLESS = re.compile(
    r"무언 ?\w{0,3}극|마임|넌버벌|(?i:\b(?:panto)?mime\b|without words|wordless|dumb show)"
)


class Limits(Record):
    min_characters: int = Field(1_000, ge=0)
    max_characters: int = Field(500_000, gt=0, le=5_000_000)


@dataclass(frozen=True)
class Intake:
    script: Script
    reasons: dict[str, dict[str, Any]]
    language: Language
    unseen: tuple[str, ...] = ()  # the file's hidden text, which is not in the script
    picture_pages: tuple[int, ...] = ()

    @property
    def status(self) -> Status:
        if self.reasons.keys() & set(INDISPUTABLE):
            return "rejected"
        return "returned" if self.reasons else "accepted"

    @property
    def notice(self) -> list[str]:
        """For the writer, in their language: each reason with its lines and its fix."""
        return self.notice_in(self.language)

    def notice_in(self, language: Language) -> list[str]:
        return [say(language, f"reason.{code}", **values) for code, values in self.reasons.items()]

    @property
    def signals(self) -> list[Signal]:
        return [*self.of_the_file, *signals(self.script)]

    @property
    def of_the_file(self) -> list[Signal]:
        """What was not read."""
        told = [Signal("unseen_text", {"count": len(self.unseen)})] if self.unseen else []
        if self.picture_pages and "scanned_pages" not in self.reasons:
            told.append(Signal("picture_pages", {"pages": _first_few(self.picture_pages)}))
        return told

    def summary(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "reasons": [f"{code}: {words}" for code, words in zip(self.reasons, self.notice, strict=True)],
            "speakers": self.script.speakers,
            "speeches": len(self.script.speeches),
            "acts": self.script.act_headings,
            "scenes": self.script.scene_headings,
            "cast": list(self.script.cast),
            "signals": [f"{signal.code}: {signal.message(self.language)}" for signal in self.signals],
        }


def language_of(text: str, otherwise: Language) -> Language:
    sample = text[:20_000]
    hangul = len(re.findall("[가-힣]", sample))
    latin = len(re.findall("[A-Za-z]", sample))
    if hangul + latin < len(sample) / 4 + 1:
        return otherwise
    return "ko" if 4 * hangul > latin else "en"


def take_in(
    path: Path, limits: Limits, monologue: bool = False, language: Language = "ko", cast: str = ""
) -> Intake:
    """`language` is for the notice when the file does not show the writer's own."""
    return _take_in(lambda: read_file(path), limits, monologue, language, cast)


def take_in_bytes(data: bytes, name: Path, limits: Limits, language: Language) -> Intake:
    """As `take_in` would a file of this name, with nothing on disk."""

    def read() -> Document:
        require_readable(name, len(data))
        return document_in(data, name)

    return _take_in(read, limits, False, language, "")


def _take_in(
    read: Callable[[], Document], limits: Limits, monologue: bool, language: Language, cast: str
) -> Intake:
    try:
        text, unseen, pictures = read()
    except Unreadable as failure:
        return Intake(parse_text(""), {failure.code: {"most": limits.max_characters}}, language)
    intake = replace(
        take_in_text(text, limits, monologue, language, cast), unseen=unseen, picture_pages=pictures
    )
    # A cover and one more, such as a plan of the stage, may be pictures. What is left may seem too short.
    if len(set(pictures) - {1}) > 1 or (pictures and "too_short" in intake.reasons):
        others = {code: values for code, values in intake.reasons.items() if code != "too_short"}
        return replace(intake, reasons={"scanned_pages": {"pages": _first_few(pictures)}} | others)
    return intake


def _first_few(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers[:LINES_NAMED])) + (" …" if len(numbers) > LINES_NAMED else "")


def take_in_text(text: str, limits: Limits, monologue: bool, language: Language, cast: str) -> Intake:
    language = language_of(text, otherwise=language)
    reasons: dict[str, dict[str, Any]] = {}
    # Spacing never counts against the writer, at either limit.
    most = limits.max_characters
    most_with_spacing = 12 * most
    if len(text) > most and len(one_line(text[:most_with_spacing])) > most:
        reasons["too_long"] = {"most": most}
    script = parse_text(text if len(text) <= most_with_spacing else "", cast)
    if len(text.strip()) < limits.min_characters:
        reasons["too_short"] = {"count": len(text.strip()), "least": limits.min_characters}
    if garbled := [number for number, line in enumerate(script.lines, 1) if GARBLED.search(line)]:
        reasons["garbled"] = {"lines": _first_few(garbled)}
    if not _has_cues(script) and script.passages:
        opening = "\n".join(passage.text[:60] for passage in script.passages[:4])
        if _WORDLESS.search(opening):
            script = replace(script, is_wordless=True)
        elif monologue or _DECLARED.search(opening):
            script = as_monologue(script, say(language, "intake.speaker"))
        elif not garbled:
            played = [passage for passage in script.passages if passage.kind != "heading"] or script.passages
            reasons["no_cues"] = {"first": played[0].first_line, "last": played[-1].last_line}
    elif not script.passages and not reasons:
        reasons["too_long" if text.strip() else "no_cues"] = {"most": most, "first": 1, "last": 1}
    return Intake(script, reasons, language)


def _has_cues(script: Script) -> bool:
    enough = max(2, LEAST_SPEECHES_PER_THOUSAND * len(script.text) / 1000)
    spoken = sum(len(passage.text) for passage in script.passages if passage.speakers)
    one_voice = len(script.speakers) == 1 and (script.cast or len(script.speeches) > 1)
    soliloquy = one_voice and 2 * spoken > len(script.text)
    return bool(len(script.speeches) >= enough or soliloquy)


def as_monologue(script: Script, unnamed: str) -> Script:
    """Everything that is not plainly a direction becomes a speech of the one performer."""
    speaker = script.cast[0] if script.cast else unnamed

    def spoken(passage: Passage) -> Passage:
        is_direction = passage.text[:1] in OPENERS or (len(passage.text) < 60 and is_narration(passage.text))
        if passage.kind in ("heading", "other") or is_direction:
            return passage
        return passage._replace(kind="speech", speakers=(speaker,))

    return replace(script, passages=tuple(map(spoken, script.passages)))
