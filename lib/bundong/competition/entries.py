"""One writer's entry in a competition: who sent it, its versions, and how far it has come."""

from pathlib import Path
from typing import Any, Literal

import pydantic

from bundong.messages import Language
from bundong.script.blinding import Line
from bundong.script.signals import Signal
from bundong.script.writers import masked
from bundong.study.submission_list import Submission
from bundong.text import fingerprint

FINAL = ("select", "decline")
IN_FAVOUR = ("shortlist", "select")
# Any of these says that a person has seen the overlaps and lets the script go on.
LETS_IT_GO_ON = ("release", *IN_FAVOUR)
Decision = dict[str, Any]  # its `via` is `office` or `workbook`
Order = Literal["archive", "earlier", "same", "later"]


class Version(pydantic.BaseModel):
    at: str
    file: str
    mark: str
    exact: str = ""
    batch: int = 0
    blind_mark: str = ""


class Entry(pydantic.BaseModel):
    """`status` is passed, held, returned, rejected, missing, withdrawn or sealed."""

    id: str
    title: str = ""
    genre: str = ""
    consent: str = "none"
    versions: list[Version] = []
    is_missing: bool = False
    is_sealed: bool = False

    # For the office alone.
    known_as: list[str] = []  # ids that it has been given, but does not show
    listed: dict[str, str] = {}  # by the submission lists so far
    contacts: tuple[str, ...] = ()
    file: str = ""
    files: dict[str, str] = {}  # each file that was ever this entry's, with the hash of its bytes
    unread: dict[str, list[str]] = {}  # each correction that did not pass intake, with the reasons
    hidden: list[str] = []
    removed: list[Line] = []
    unseen: list[str] = []  # hidden in its file, and left out
    doubted: list[Line] = []

    # What intake made of the current version.
    intake: str = "passed"
    taken_in_under: str = ""
    language: Language = "ko"
    notice: list[str] = []
    signals: list[Signal] = []

    # What it shares with other scripts.
    searched: str = ""
    overlaps: dict[str, Order] = {}  # when the other script came
    found: dict[str, Any] = {}
    similar_under: str = ""

    # These have tables of their own.
    text: str = pydantic.Field("", exclude=True)  # blind
    history: list[Decision] = pydantic.Field([], exclude=True)

    @property
    def author(self) -> str:
        return self.listed.get("author", "")

    @property
    def version(self) -> Version:
        return self.versions[-1]

    @property
    def mark(self) -> str:
        return self.version.mark

    @property
    def marks(self) -> set[str]:
        return {self.mark, self.version.blind_mark} - {""}

    @property
    def marks_ever(self) -> set[str]:
        return {mark for version in self.versions for mark in (version.mark, version.blind_mark) if mark}

    @property
    def read_as(self) -> str:
        """What its scores rest on. Blinding it further costs no second reading."""
        return fingerprint([self.version.exact, self.genre])[:16]

    def submission(self, path: Path) -> Submission:
        return Submission(path, self.listed, consent=self.consent, contacts=self.contacts)

    def blinded(self, words: str) -> str:
        """For what a person or another tool wrote of it."""
        return masked(words, self.hidden)

    @property
    def is_withdrawn(self) -> bool:
        return bool(self.history) and self.history[-1]["outcome"] == "withdraw"

    @property
    def has_left(self) -> bool:
        return self.is_withdrawn or self.is_sealed

    @property
    def decisions(self) -> list[Decision]:
        """Those on the current text: a decision does not carry over to a changed script."""
        return [decision for decision in self.history if decision["text"] == self.mark]

    @property
    def outcome(self) -> str:
        """The office's word replaces all before it. Workbooks count in any order, and undo nothing final."""
        if self.is_withdrawn:
            return "withdraw"
        office, typed = "none", set[str]()
        for decision in self.decisions:
            is_in_favour = not {office, *typed}.isdisjoint(IN_FAVOUR)
            if decision["via"] == "workbook":
                typed.add(decision["outcome"])
            elif not (is_in_favour and decision["outcome"] == "release"):  # which only lifts a hold
                office, typed = decision["outcome"], set()
        if office not in FINAL and typed.issuperset(FINAL):
            return "conflict"
        given = {office} if office in FINAL else {office, *typed}
        return next((outcome for outcome in (*FINAL, "shortlist", "release") if outcome in given), "none")

    @property
    def jurors(self) -> list[Decision]:
        """Each person's latest."""
        return sorted({one["by"]: one for one in self.decisions}.values(), key=lambda one: one["by"])

    @property
    def is_disputed(self) -> bool:
        """Whether someone's latest word goes against a final decision."""
        against = {"select": ("decline",), "decline": IN_FAVOUR}.get(self.outcome, ())
        return self.outcome == "conflict" or any(one["outcome"] in against for one in self.jurors)

    @property
    def holding(self) -> list[str]:
        """The overlaps that nobody has looked at. A script is not held for what a later one took from it."""
        seen = {key for one in self.decisions if one["outcome"] in LETS_IT_GO_ON for key in one["overlaps"]}
        return [key for key, order in self.overlaps.items() if order != "later" and key not in seen]

    @property
    def status(self) -> str:
        if self.is_withdrawn:
            return "withdrawn"
        if self.is_sealed:
            return "sealed"
        if self.is_missing:
            return "missing"
        return "held" if self.intake == "passed" and self.holding else self.intake
