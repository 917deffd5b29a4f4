"""A page's words in PDFium's order, with the breaks between them taken from where they stand."""

import math
import re
from typing import Any, NamedTuple

# In heights of a line.
WORD_GAP = 0.12
CELL_GAP = 1.2
WIDEST_CELL_GAP = 12  # further off is the page's next column

QUARTER_TURN = math.pi / 2
LONGEST_NAME = 24
_NAME = re.compile(r"\w[\w ]*")


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def placed_text(letters: Any) -> str:
    """PDFium gives a table's gap as one space or a line break, and may take a page for vertical writing."""
    pieces: list[str] = []
    line = ""  # only as much of it as shows whether it is a name
    end = 0  # in UTF-16 units, as PDFium counts
    before = None
    for given, word in re.findall(r"(\s*+)(\S+)", letters.get_text_range().rstrip()):
        start = end + len(given)
        end = start + len(word.encode("utf-16-le")) // 2
        after = _box(letters, start)
        is_name = len(line) <= LONGEST_NAME and bool(_NAME.fullmatch(line))
        between = _between(before, after, given, is_name) if before and after else given
        pieces += between, word
        line = (line + between + word).rpartition("\n")[2][: LONGEST_NAME + 1]
        before = _box(letters, end - 1)
    return "".join(pieces)


def _box(letters: Any, at: int) -> _Box | None:
    """Where a letter stands once the page is turned so that it is upright."""
    from pypdfium2.raw import FPDFText_GetCharAngle, FPDFText_GetCharIndexFromTextIndex

    index = FPDFText_GetCharIndexFromTextIndex(letters, at)
    if index < 0:
        return None
    box = _Box(*letters.get_charbox(index, loose=True))
    for _ in range(round(FPDFText_GetCharAngle(letters, index) / QUARTER_TURN)):
        box = _Box(-box.top, box.left, -box.bottom, box.right)
    return box if box.top > box.bottom else None


def _between(before: _Box, after: _Box, given: str, is_name: bool) -> str:
    gap = (after.left - before.right) / (before.top - before.bottom)
    is_lower = after.top < before.middle
    is_higher = after.bottom > before.middle
    is_broken = "\n" in given
    if is_lower:
        return "\n" if after.left < before.left and not is_broken else given
    # A name that is centred in its cell stands below the first line of its speech.
    if is_name and (0 if is_higher else CELL_GAP) < gap < WIDEST_CELL_GAP:
        return "  "
    if is_higher and gap > CELL_GAP and not is_broken:  # the top of the next column
        return "\n"
    if is_broken and not is_higher and -CELL_GAP / 4 < gap < CELL_GAP:
        return " " if gap > WORD_GAP else ""
    return given
