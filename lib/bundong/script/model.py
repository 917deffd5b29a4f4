"""A parsed script. Every line with text on it belongs to exactly one passage."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from bundong.text import squeeze

# `continued` is more of the last speech, after a direction or in a new paragraph.
Kind = Literal["speech", "continued", "direction", "song", "heading", "other"]
SPOKEN = ("speech", "continued")
PLAYED = ("speech", "continued", "direction", "song")


class Passage(NamedTuple):
    kind: Kind
    speakers: tuple[str, ...]
    text: str  # without its cue
    first_line: int
    last_line: int
    act: str
    scene: str
    part: int  # goes up by one at each heading

    @property
    def heading(self) -> str:
        return f"{self.act} {self.scene}".strip()

    @property
    def place(self) -> str:
        """Such as `2막 3장, 미자`."""
        return ", ".join(filter(None, [self.heading, "/".join(self.speakers)]))


@dataclass(frozen=True)
class Scene:
    """What is played between two headings."""

    label: str
    passages: tuple[Passage, ...]

    @property
    def size(self) -> int:
        return sum(len(passage.text) for passage in self.passages)

    @cached_property
    def speakers(self) -> Counter[str]:
        return Counter(
            name for passage in self.passages if passage.kind == "speech" for name in passage.speakers
        )


@dataclass(frozen=True)
class Script:
    text: str
    passages: tuple[Passage, ...]
    cast: tuple[str, ...]  # as the cast list gives them
    act_headings: int
    scene_headings: int
    has_given_cast: bool = False  # a person gave it, and has so settled who speaks
    is_wordless: bool = False

    @cached_property
    def speakers(self) -> dict[str, int]:
        """Speeches by each speaker, in order of appearance. A joint cue counts for each of its names."""
        return dict(Scene("", self.passages).speakers)

    @cached_property
    def speeches(self) -> list[Passage]:
        return [passage for passage in self.passages if passage.kind == "speech"]

    @cached_property
    def scenes(self) -> list[Scene]:
        played = (passage for passage in self.passages if passage.kind in PLAYED)
        parts = [tuple(passages) for _, passages in groupby(played, lambda passage: passage.part)]
        return [Scene(passages[0].heading, passages) for passages in parts]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _squeezed(self) -> tuple[str, list[int]]:
        lines = list(map(squeeze, self.lines))
        return "".join(lines), list(accumulate(map(len, lines)))

    def at_line(self, line: int) -> Passage:
        begun = bisect_right(self.passages, line, key=lambda passage: passage.first_line)
        return self.passages[max(0, begun - 1)]

    def locate(self, quote: str) -> Passage | None:
        """The passage in which a quote begins."""
        text, ends = self._squeezed
        offset = text.find(squeeze(quote)) if squeeze(quote) else -1
        return None if offset < 0 else self.at_line(bisect_right(ends, offset) + 1)

    def placed(self, quotes: str) -> str:
        """Quotes, one a line, each followed by where it stands."""
        lines = []
        for quote in dict.fromkeys(quotes.split("\n")):
            if quote.strip():
                passage = self.locate(quote)
                lines.append(f"{quote} — {passage.place}" if passage and passage.place else quote)
        return "\n".join(lines)
