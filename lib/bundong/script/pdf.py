"""The pages of a PDF as one text, without page numbers and running heads or feet."""

import re
import textwrap
from collections import Counter, defaultdict

from bundong.script.headings import explicit_headings
from bundong.script.parsing import parse_text
from bundong.script.words import CONTROLS
from bundong.text import fold, one_line

EDGE_LINES = 3
FAR_MORE_SPEECHES = 1.5
_UNKNOWN_GLYPH = re.compile(rf"[{CONTROLS}\ufffd]")  # as a browser's PDF has for each space
_NUMBER = r"[-–—(\[<]? ?(?:page |p\. ?|페이지 )?(\d{1,4})(?: ?(?:/|of) ?\d{1,4})? ?(?:쪽|페이지|[-–—)\]>.])?"
# Alone, or set off from a title: the number in "Scene 2" is no page number, even on page 2.
_PAGE_NUMBER = re.compile(rf"(?:^|  | [|·/–—-] ){_NUMBER}$|^{_NUMBER}(?:  | [|·–—-] )", re.IGNORECASE)
_NUMBERED_HEAD = re.compile(r"(\d{1,4}) +([^.?!]{3,60})|([^.?!]{3,60}?) +(\d{1,4})")


def better_reading(in_reading_order: list[str], laid_out: list[str]) -> str:
    """Of two readings of each page, the laid-out one keeps gaps, but mixes columns and garbles fonts.

    It is preferred where both have the same letters in the same order, and the file's own order otherwise.
    Either gives way if it loses the cues: a turned page has no layout, and a file may draw all the names
    of a page before all its speeches. The layout never stands where it alone has glyphs that are no letters.
    """
    in_order, across = join_pages(_without_numbered_heads(in_reading_order)), join_pages(laid_out)
    if in_order.strip() and _UNKNOWN_GLYPH.search(across) and not _UNKNOWN_GLYPH.search(in_order):
        return in_order
    if fold(in_order) in ("", fold(across)) or list(map(fold, in_reading_order)) == list(map(fold, laid_out)):
        return _unless_cues_are_lost(across, in_order)
    return _unless_cues_are_lost(in_order, across)


def _unless_cues_are_lost(preferred: str, other: str) -> str:
    found = len(parse_text(preferred).speeches)
    return other if len(parse_text(other).speeches) > FAR_MORE_SPEECHES * found + 2 else preferred


def _without_numbered_heads(texts: list[str]) -> list[str]:
    """Reading order leaves one space beside a head's number, and with two pages a sheet puts it anywhere.

    So a head is known by its number, which keeps step with the sheets wherever those words occur.
    """
    pages = [text.split("\n") for text in texts]
    places = defaultdict(list)
    for sheet, page in enumerate(pages):
        for at, line in enumerate(page):
            if head := _NUMBERED_HEAD.fullmatch(line.strip()):
                places[head[2] or head[3]].append((sheet, at, int(head[1] or head[4])))
    running = set()
    for found in places.values():
        sheet, at, _ = found[0]
        keeps_step = any(
            len({(number - step * sheet) // step for sheet, _, number in found}) == 1 for step in (1, 2)
        )
        is_often = len({sheet for sheet, _, _ in found}) >= max(2, len(pages) // 3)
        if keeps_step and is_often and not explicit_headings([pages[sheet][at].strip()]):
            running |= {(sheet, at) for sheet, at, _ in found}
    return [
        "\n".join(line for at, line in enumerate(page) if (sheet, at) not in running)
        for sheet, page in enumerate(pages)
    ]


def join_pages(texts: list[str]) -> str:
    pages = [text.strip("\n").split("\n") for text in texts]
    filled = [[line.strip() for line in page if line.strip()] for page in pages]
    body = [line for page in filled for line in page[2:-2]]
    cues = Counter(map(_cue, body))
    first_words = Counter(line.split()[0] for line in body)

    def is_cued(line: str) -> bool:
        return cues[_cue(line)] > 1 or first_words[line.split()[0]] > max(2, len(body) / 8)

    # Peels the top line and the bottom line in turn. `inward` is the line next to it.
    for edge, inward in [(0, 1), (-1, -2)] * EDGE_LINES:
        keys = {at: _key(page[edge], at + 1) for at, page in enumerate(pages) if page and page[edge].strip()}
        counts = Counter(keys.values())
        for at, (words, offset) in keys.items():
            page = pages[at]
            count = counts[words, offset]
            often = count >= max(2, 0.4 * len(pages))  # odd and even pages may differ
            if offset is not None:
                is_bare_number = not words and (count > 1 or offset == 0)
                running = often or is_bare_number
            else:
                nearly_always = count >= max(3, 0.8 * len(pages))
                apart = len(page) > 1 and not page[inward].strip() and not words.endswith(tuple(".?!…)"))
                running = (nearly_always or (often and apart)) and not is_cued(page[edge].strip())
            if running:
                page.pop(edge)
                while page and not page[edge].strip():
                    page.pop(edge)
    return "\n".join(textwrap.dedent("\n".join(page)) for page in pages if any(page))


def _key(line: str, page: int) -> tuple[str, int | None]:
    """What a running line has in common from page to page: its words, and its number less the page's."""
    line = re.sub(r"\s{2,}", "  ", line.strip())
    number = _PAGE_NUMBER.search(line)
    if not number:
        return one_line(line), None
    return one_line(line.replace(number[0], "", 1)), int(number[1] or number[2]) - page


def _cue(line: str) -> str:
    return re.split(r"[:：.(]|\s\s", line, maxsplit=1)[0].strip()
