"""The cast list: where it is, and whom it names."""

import re
from collections.abc import Collection, Iterable

from bundong.script.words import ABBREVIATION, CAST_HEADER, ENDINGS, LABELS, OPENERS, is_narration
from bundong.text import fold

HEADER_WITHIN, LONGEST_LIST, LONGEST_BARE_ENTRY = 200, 120, 30
_BULLET = re.compile(r"^(?:[-*•·○●▶■]|\d{1,2}[.)]) *")
_NAME = re.compile(
    rf"(?:{ABBREVIATION}|[가-힣] {{2,6}}(?=[가-힣](?!\w))|[^:：\t(（,.…–—\s-]|-(?=\w)| (?! )){{1,40}}"
)
_ASIDE = re.compile(r"[(（][^()（）]{0,200}[)）]")
_AGE_AFTER_NAME = re.compile(r" \d+ ?(?:세|살|대).*")


def _names(entry: str, inline: bool) -> list[str]:
    entry = _BULLET.sub("", entry[:600])
    bare = _ASIDE.sub(",", entry) if entry.endswith((")", "）")) else _ASIDE.sub("", entry)
    parts = [part.strip(" .") for part in re.split("[,/、·]", bare) if part.strip(" .")]
    all_names = all(len(part.split()) <= 2 and not re.search(r"[:：\t]|  |^[a-z\d]", part) for part in parts)
    if inline and len(parts) == 1 and all(len(word) > 1 and not word.isascii() for word in bare.split()):
        return bare.replace(",", " ").split()
    if inline or (all_names and (len(parts) > 2 or len(_ASIDE.findall(entry)) > 1)):
        return parts
    name = _NAME.match(_ASIDE.sub("", entry) if entry.isascii() else entry)
    return [_AGE_AFTER_NAME.sub("", name[0]).strip()] if name else []


def short_forms(names: Iterable[str]) -> set[str]:
    """What a cue may call these people: the whole name, one word of it, or a Korean given name."""
    words = {fold(part) for name in names for part in [name, *name.split()]}
    return (words | {word[1:] for word in words if len(word) == 3 and not word.isascii()}) - {""}


def find_cast(lines: list[str], gaps: list[bool], headings: Collection[int]) -> tuple[range, list[str]]:
    """The indexes of the cast list's lines, and its names."""
    headers = (
        (at, match) for at, line in enumerate(lines[:HEADER_WITHIN]) if (match := CAST_HEADER.match(line))
    )
    start, header = next(headers, (0, None))
    if not header:
        return range(0), []
    names = _names(header["names"], True) if header["names"] else []
    end, unspaced = start + 1, bool(names)
    limit = min(len(lines), start + LONGEST_LIST)
    while end < limit and end not in headings and not (unspaced and gaps[end]):
        line, wrapped = lines[end], lines[end][0].islower() and len(lines[end - 1]) > 60 and not gaps[end]
        found = [] if wrapped else _names(line, False)
        if not wrapped and not _is_entry(line, found, names, lines[end - 1]):
            break
        unspaced = unspaced or (bool(names) and not gaps[end] and not wrapped)
        names, end = names + found, end + 1
    return range(start, end), [name for name in names if name]


def _is_entry(line: str, found: list[str], names: list[str], above: str) -> bool:
    if not found or line[0] in OPENERS or fold(found[0]) in LABELS or "?" in line or "!" in line:
        return False
    name, listed = fold(found[0]), {fold(one) for one in names}
    listed |= {one[1:] for one in listed if len(one) == 3}
    if name in listed or (name in short_forms(names) and line.endswith(ENDINGS[:4])):
        return False  # someone speaks
    if len(found) > 1 or re.match(r"[^.]{1,30}?(?:[:：\t(（–—]|  | - )", line):
        return not names or not line.endswith(".") or above.endswith(".") or ")" in line
    is_prose = (
        is_narration(line) or (line.endswith(".") and not line.isascii()) or line.startswith("The scene")
    )
    is_speech = line.endswith(".") and fold(line.split()[0]) in listed
    return not is_prose and not is_speech and len(found[0]) < LONGEST_BARE_ENTRY
