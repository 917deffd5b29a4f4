"""A play without its byline and contact lines, so that it can be judged blind.

`작가: …` is a credit on the cover and a speech in the play, so where a line stands decides how it is read.
Inside the play only the author's name and page headers go. A doubtful line stays.
"""

import re
import unicodedata
from collections import Counter
from functools import cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from bundong.script import looks
from bundong.script.words import AGE, CAST_HEADER

# No pattern sees more of a line than this, which keeps the time linear.
LONGEST_LINE = 160
LONGEST_TITLE = 50
LONGEST_COVER_LINES = 80
LEAST_HEADER_REPEATS = 3
MOST_PASSES = 5

_MARKS = re.compile(r"^[\s#>|*_•·■□●○◆▶※-]+|[\s|*_\\-]+$|\*\*|__|[\ufeff\u200b]")
_PAGE_NUMBER = re.compile(r"^\d{1,3}[\s|/–—-]+|[\s|/–—-]+\d{1,3}$")
_DIVIDER = re.compile(r"\s*[/|(\[,_–—―]\s*|\s+-\s+|\s+")


class Removed(NamedTuple):
    line: int  # of the original, counted from 1
    text: str


class Blinded(NamedTuple):
    text: str
    removed: list[Removed]
    title: str
    author_lines: list[int]  # of the cleaned text


class _Line(NamedTuple):
    number: int
    raw: str
    plain: str  # without Markdown and bullets
    after_gap: bool


def without_byline(text: str, author: str = "", file_stem: str = "") -> Blinded:
    """Take the byline and contact lines out of a play, and leave every other byte as it is.

    `author` is the name on the submission list, and `file_stem` may hold it too. The result lists what
    was removed, the title if the first line is one, and the lines that still name the author.

    >>> without_byline("사인용 식탁 / 김서연 작").text
    '사인용 식탁'
    """
    rows = dict(enumerate(re.findall(r"[^\n]*\n|[^\n]+", text), 1))
    lines = _filled_lines(rows)
    names = _given_names(author) | _names_in_stem(file_stem, lines)
    removed = []
    # A removal can bring another line up under the title.
    for _ in range(MOST_PASSES):
        manuscript = _Manuscript(lines, names)
        cuts = manuscript.cuts()
        names = manuscript.names
        if not cuts:
            break
        for line, part in cuts.items():
            removed.append(Removed(line.number, part.strip()))
            if part == line.raw:
                del rows[line.number]
            else:
                before, _, after = line.raw.rpartition(part)
                rows[line.number] = before + after
        lines = _filled_lines(rows)
    author_lines = [number for number, row in enumerate(rows.values(), 1) if _mentions(row, names)]
    return Blinded("".join(rows.values()), sorted(removed), _title(lines), author_lines)


def _filled_lines(rows: dict[int, str]) -> list[_Line]:
    lines = []
    after_gap = True
    for number, row in rows.items():
        plain = _plain(row)
        if plain:
            lines.append(_Line(number, row, plain, after_gap))
        after_gap = not plain
    return lines


def _plain(row: str) -> str:
    plain = row.strip()
    if len(plain) > LONGEST_LINE:
        plain = re.sub(r"\s{3,}", "  ", plain)
    if len(plain) > LONGEST_LINE:
        return plain[:LONGEST_LINE] + "…"  # reads as a sentence, so never as a credit
    if plain[:1].isalnum() and plain[-1] not in "|*_\\-" and "**" not in plain:
        return plain
    return _MARKS.sub("", plain.lstrip("\ufeff"))


def _key(name: str) -> str:
    return "".join(name.split()).casefold()


def _mentions(text: str, names: set[str]) -> bool:
    return any(name in _key(text) for name in names)


def _given_names(author: str) -> set[str]:
    """A list may give co-authors, or a pen name in brackets."""
    parts = re.split(r"[,/·&()]", unicodedata.normalize("NFC", author))
    return {_key(part) for part in parts if len(_key(part)) > 1}


def _names_in_stem(file_stem: str, lines: list[_Line]) -> set[str]:
    stem = unicodedata.normalize("NFC", file_stem)  # macOS stores Hangul as separate letters
    parts = [part.strip() for part in re.split(r"[_\-\[\](),]", stem) if part.strip()]
    names = {_key(part) for part in parts if looks.is_name(part)}
    other_parts = {_key(part) for part in parts} - names
    # A title may look like a name, so the first line counts only when the title stands below it.
    if len(lines) > 1 and _key(looks.unmarked(lines[1].plain)) in other_parts:
        return names
    title = _key(_title(lines))
    return {name for name in names if not title.startswith(name) or title[len(name) :].startswith("-")}


def _title(lines: list[_Line]) -> str:
    if not lines:
        return ""
    first = lines[0].plain
    if looks.TITLE_LABEL.match(first):
        return looks.unmarked(first)
    is_play = (
        looks.OPENING.match(first)
        or CAST_HEADER.match(first)
        or looks.is_speech(first)
        or looks.is_direction(first)
    )
    is_form = re.search(r"[:：]|신춘문예|공모|응모|^(?:단막극|장막극|희곡)$", first)
    if is_play or is_form or len(first) > LONGEST_TITLE or first.endswith("."):
        return ""
    return looks.unmarked(first)


class _Manuscript:
    """Divides the lines into cover, play and back matter, and finds what to cut from each."""

    def __init__(self, lines: list[_Line], names: set[str]) -> None:
        self.lines = lines
        self.names = set(names)
        self.has_cast_list = False
        self.is_character = cache(self.has_a_part)
        self.start = self.start_of_play()
        self.end = self.end_of_play()

    def cuts(self) -> dict[_Line, str]:
        """Each line to cut, with the part of it that goes."""
        cuts = self.outer_cuts(range(self.start)) | self.outer_cuts(range(self.end, len(self.lines)))
        return cuts | self.header_cuts({line.plain for line in cuts})

    def start_of_play(self) -> int:
        opening = self.lines[:LONGEST_COVER_LINES]
        first_prose = len(opening)
        in_biography = False
        for at, line in enumerate(opening):
            text = line.plain
            if CAST_HEADER.match(text) or looks.OPENING.match(text):
                self.has_cast_list = bool(CAST_HEADER.match(text))
                return at  # any prose above was a synopsis
            in_biography = bool(looks.BIOGRAPHY.match(text.lstrip("[【<("))) or (
                in_biography and not line.after_gap
            )
            if self.is_credit(text):
                continue
            if looks.is_pen_name(text):  # or a first speech: only a heading below can tell
                first_prose = min(at, first_prose)
            elif looks.is_speech(text) or looks.is_direction(text):
                return min(at, first_prose)
            elif at and looks.is_sentence(text) and not in_biography:
                first_prose = min(at, first_prose)
        return first_prose

    def end_of_play(self) -> int:
        """Below a closing word that no speech follows, or else above the credits at the very bottom."""
        end = len(self.lines)
        only_credits = True
        for at in reversed(range(max(self.start, end - LONGEST_COVER_LINES), end)):
            line = self.lines[at]
            if looks.END.fullmatch(line.plain):
                return at + 1
            if looks.BIOGRAPHY.match(line.plain.lstrip("[【<(")):
                end = at
                only_credits = True
            elif self.is_credit(line.plain):
                # A bare number there may be the last thing the play shows.
                if only_credits and line.after_gap and not looks.is_contact(line.plain):
                    end = at
            elif looks.is_speech(line.plain) or looks.is_direction(line.plain):
                break
            else:
                only_credits = False
        return end

    def is_person(self, text: str) -> bool:
        """Whether this is one or more names, perhaps with a pen name or contact details."""
        if AGE.search(text) and not _mentions(text, self.names):
            return False  # an entry in a cast list
        person = re.split(r"\s*[(/|,·\t]| {2}", looks.CONTACT.sub("", text))[0].strip()
        is_named = _key(person) in self.names or looks.is_name(person) or _key(text) in self.names
        return is_named and not looks.is_sentence(text)

    def is_credit(self, text: str) -> bool:
        """Whether a line outside the play is wholly a byline or contact details."""
        if looks.COPYRIGHT.match(text) or looks.is_contact(text):
            return True
        text = text[1:-1] if text[:1] + text[-1:] in ("()", "[]", "<>") else text.lstrip("[【")
        if (labelled := looks.LABELLED.match(text)) and self.fits_label(labelled):
            return True
        if signed := looks.SIGNED.fullmatch(text):
            name = signed["name"]
            is_rare_name = re.fullmatch(f"{looks.SURNAME}[가-힣]{{1,2}}(?<![의한은는된운막작])", name)
            return self.is_person(name) or bool(is_rare_name)
        rest, contacts = looks.CONTACT.subn("", text)
        rest = rest.strip(" \t/|,·()<>")
        is_cue = "\t" in text or "  " in text
        return contacts > 0 and not is_cue and (_key(rest) in self.names or looks.is_name(rest))

    def fits_label(self, labelled: re.Match[str]) -> bool:
        """Whether the value is what the label promises: `이름 없는 여자` is not a name."""
        value = labelled["value"]
        is_field = labelled["separator"] not in (" ", "")
        is_filled_field = is_field and bool(value) and not looks.is_sentence(value)
        if labelled["role"]:
            return self.is_person(value)
        if labelled["name"]:
            return self.is_person(value) or is_filled_field or looks.is_capitalised(value)
        if labelled["by"]:
            return self.is_person(value) or looks.is_capitalised(value)
        if labelled["contact"]:
            return self.is_person(value) or (
                bool(looks.CONTACT.search(value)) and not looks.is_speech(labelled[0])
            )
        if labelled["detail"]:
            is_date = re.fullmatch(r"\d[\d년월일생 ./-]{5,}", value)
            is_institution = looks.INSTITUTION.search(value) and not looks.is_sentence(value)
            return bool(is_filled_field or is_date or is_institution or looks.is_contact(value))
        return False

    def outer_cuts(self, zone: range) -> dict[_Line, str]:
        cuts: dict[_Line, str] = {}
        lines = self.lines[zone.start : zone.stop]
        for at, line in zip(zone, lines, strict=True):
            if line in cuts:
                continue
            below = self.lines[at + 1 : zone.stop]
            if block := self.labelled_block(line, below):
                cuts |= {member: member.raw for member in block}
            elif self.is_credit(line.plain) or self.is_bare_name(at) or self.is_pen_name(at):
                cuts[line] = line.raw
            elif self.could_be_title(at) and (part := self.byline_beside_title(line)):
                cuts[line] = part
        for line, part in cuts.items():
            self.learn_name(_plain(part) if part != line.raw else line.plain)
        return cuts

    def learn_name(self, credit: str) -> None:
        """The name in a byline is the one that page headers repeat."""
        credit = credit.strip(" /|()[],–—―")
        labelled = looks.LABELLED.match(credit)
        signed = looks.SIGNED.fullmatch(credit)
        name = labelled["value"] if labelled else signed["name"] if signed else credit
        name = name.partition("(")[0].strip()
        if looks.is_name(name):
            self.names.add(_key(name))

    def labelled_block(self, line: _Line, below: list[_Line]) -> list[_Line]:
        """A biography with its paragraph, or a label whose value stands on the next line."""
        text = line.plain.lstrip("[【<(")
        labelled = looks.LABELLED.match(text)
        stands_alone = bool(labelled and not labelled["value"])
        if looks.BIOGRAPHY.match(text):
            first = below[:1] if stands_alone else []
            paragraph = takewhile(_continues_paragraph, below[len(first) :])
            return [line, *first, *paragraph]
        if not stands_alone or not below:
            return []
        # The first line may be a title such as `주소`, with a byline below it.
        if line is self.lines[0] and line.after_gap == below[0].after_gap and not text.endswith(":"):
            return []
        return [line, below[0]] if self.is_credit(f"{text.rstrip(':：')} {below[0].plain}") else []

    def is_pen_name(self, at: int) -> bool:
        """`작가: 달빛고래` on the cover, unless a character of that name speaks in the play."""
        text = self.lines[at].plain
        if at >= self.start or not looks.is_pen_name(text):
            return False
        cue = looks.CUE.match(text)
        later_cues = (looks.CUE.match(line.plain) for line in self.lines[self.start : self.end])
        speaks = cue and any(later and later["speaker"] == cue["speaker"] for later in later_cues)
        return self.has_cast_list or not speaks

    def is_bare_name(self, at: int) -> bool:
        name = self.lines[at].plain.strip("()")
        if _key(name) in self.names:
            is_under_title = at < self.start and (self.has_cast_list or self.lines[at].after_gap)
            return is_under_title or not self.is_character(_key(name))
        if at == 0 or not looks.is_name(name) or self.is_character(_key(name)):
            return False
        above = self.lines[at - 1].plain
        below = self.lines[at + 1].plain if at + 1 < len(self.lines) else ""
        if looks.is_name(below) or (at > 1 and looks.is_name(above)):
            return False  # a cast list with no header
        if self.is_credit(below):
            return looks.is_contact(below) or at > 1
        is_under_title = at < 4 or bool(looks.GENRE.match(above))
        return is_under_title and at < self.start and _key(name) != _key(_title(self.lines))

    def has_a_part(self, name: str) -> bool:
        """Whether the name is in the cast list or has speeches, as in a play about its own author."""
        play = self.lines[max(1, self.start - 1) : self.end]
        bare_lines = cues = 0
        in_cast_list = False
        for line, below in pairwise(play):
            if CAST_HEADER.match(line.plain):
                in_cast_list = True
            elif in_cast_list and looks.OPENING.match(line.plain):
                in_cast_list = False
            if _key(line.plain) != name:
                continue
            if in_cast_list and not line.after_gap:
                return True
            bare_lines += 1
            cues += (
                looks.is_sentence(below.plain) and not below.after_gap and not looks.CUE.match(below.plain)
            )
        return 2 * cues > bare_lines

    def could_be_title(self, at: int) -> bool:
        """The first line, or one marked as a title. Others may be cast entries: `아버지 (김철수)`."""
        text = self.lines[at].plain
        is_marked = bool(looks.TITLE_LABEL.match(text)) or any(mark in text for mark in "「『<〈《")
        return at < self.start and (at == 0 or is_marked or bool(looks.GENRE.match(self.lines[at - 1].plain)))

    def byline_beside_title(self, line: _Line) -> str:
        """The part of the line that is a byline, with what divides it from the title."""
        text = line.plain
        if looks.FORM_FIELD.match(text) and not looks.TITLE_LABEL.match(text):
            return ""
        label = looks.TITLE_LABEL.match(text)
        for divider in _DIVIDER.finditer(text, label.end() if label else 0):
            head = text[: divider.start()]
            tail = text[divider.end() :].rstrip(")]") if divider[0].strip() in "([" else text[divider.end() :]
            if not head or not tail:
                continue
            is_set_off = divider[0] != " " or head[-1] in "」』>〉》"
            is_english = divider[0] == " " and tail.isascii()  # `Death by Black Hole`
            is_byline = self.is_credit(tail) and (not is_english or self.is_person(tail.partition(" ")[2]))
            is_name = _key(tail) in self.names or (looks.is_name(tail) and "," not in divider[0])
            signed = looks.SIGNED.fullmatch(head)
            if is_byline or (is_set_off and is_name):
                return _as_written(text[divider.start() :], line)
            if (is_set_off and _key(head) in self.names) or (signed and self.is_person(signed["name"])):
                return _as_written(text[: divider.end()].rstrip("(["), line)
        return ""

    def header_cuts(self, credits: set[str]) -> dict[_Line, str]:
        """Inside the play: lines that only name the author, and credits repeated page after page."""
        suspects = [
            line
            for line in self.lines[self.start : self.end]
            if line.plain in credits or not looks.is_sentence(line.plain) or looks.COPYRIGHT.match(line.plain)
        ]
        repeats = Counter(_PAGE_NUMBER.sub("", line.plain) for line in suspects)
        characters = {name for name in self.names if self.is_character(name)}
        title = _key(_title(self.lines))
        cuts = {}
        for line in suspects:
            text = _PAGE_NUMBER.sub("", line.plain)
            is_named = _mentions(text, self.names)
            is_repeated = repeats[text] >= LEAST_HEADER_REPEATS or line.plain in credits
            if not (is_named or is_repeated) or _key(text) in characters:
                continue
            labelled = looks.LABELLED.match(text)
            has_role_label = bool(labelled and labelled["role"])
            is_personal = is_named or line.plain in credits or bool(looks.CONTACT.search(text))
            if not is_personal and not looks.COPYRIGHT.match(text) and not looks.SIGNED.fullmatch(text):
                continue  # a refrain
            could_be_spoken = has_role_label or looks.is_contact(text)
            if _key(text) in self.names:
                cuts[line] = line.raw
            elif self.is_credit(text):
                is_page_edge = repeats[text] >= LEAST_HEADER_REPEATS and line.after_gap
                if not could_be_spoken or is_page_edge or (is_repeated and is_named):
                    cuts[line] = line.raw
            elif title and title in _key(text):
                part = self.byline_beside_title(line._replace(plain=text))
                if part and _key(looks.unmarked(text.replace(part, "").strip())) == title:
                    cuts[line] = part
        return cuts


def _continues_paragraph(line: _Line) -> bool:
    return not line.after_gap and not looks.FORM_FIELD.match(line.plain)


def _as_written(part: str, line: _Line) -> str:
    """The part as the line has it, where Markdown or spacing may stand between its words."""
    written = re.search(r"[\s*_]*".join(map(re.escape, part.split())), line.raw)
    if part in line.raw or not written:
        return part if part in line.raw else ""
    return written[0]
