"""The draws of `confirm`, as `runs/tries.jsonl` has them. They hold hashes, and no name or title."""

from collections.abc import Collection

import pydantic

from bundong.files import append_entry, read_entries
from bundong.study.consent import texts_without_consent
from bundong.study.workspace import Workspace


class Draw(pydantic.BaseModel):
    """Entries drawn at random, which become the dev set `set`. The last three lists have an item for each."""

    set: str
    rubric: str
    judge: str = ""
    panel: int
    count: int
    eligible: int
    entries: int = 0  # how many were given
    seen: int = 0  # how many a review had shown with the judge's scores
    passed_over: list[list[str]] = []  # the hashes of reviewed entries that came up, and could not be drawn
    marks: list[str]  # the hash of its text without the byline
    originals: list[str]  # and as its writer sent it
    readers: list[list[str]]  # the hashes of their names

    @property
    def ids(self) -> list[str]:
        return [f"{self.set}-{number:02}" for number in range(1, self.count + 1)]

    def with_text_in(self, hashes: Collection[str]) -> list[str]:
        scripts = zip(self.ids, self.marks, self.originals, strict=True)
        return [script for script, mark, original in scripts if mark in hashes or original in hashes]


def read_draws(space: Workspace) -> list[Draw]:
    lines = read_entries(space.tries_path)
    dealt_again = {
        line["set"]: {"readers": line["readers"]} for line in lines if line.get("event") == "readers"
    }
    drawn = (line for line in lines if line.get("event") == "draw")
    return [Draw.model_validate(line | dealt_again.get(line["set"], {})) for line in drawn]


def open_draw(space: Workspace) -> Draw | None:
    """The one that is still with its readers."""
    closed = {line["set"] for line in read_entries(space.tries_path) if line.get("event") == "draw_closed"}
    return next((draw for draw in read_draws(space) if draw.set not in closed), None)


def record_draw(space: Workspace, draw: Draw) -> None:
    append_entry(space.tries_path, {"event": "draw", **draw.model_dump()})


def record_readers(space: Workspace, draw: Draw, readers: list[list[str]]) -> None:
    """After one of them has left. The scripts stay as they were drawn."""
    if readers != draw.readers:
        append_entry(space.tries_path, {"event": "readers", "set": draw.set, "readers": readers})


def record_closing(space: Workspace, draw: Draw, withdrawn: int, unjudged: int) -> None:
    """With the only two ways in which a script may be missing from its set."""
    counts = {"withdrawn": withdrawn, "unjudged": unjudged}
    append_entry(space.tries_path, {"event": "draw_closed", "set": draw.set, **counts})


def drawn_marks(*draws: Draw) -> set[str]:
    return {mark for draw in draws for mark in [*draw.marks, *draw.originals]}


def scored_as_entries(space: Workspace) -> set[str]:
    """The hashes of the texts whose scores a review has shown."""
    scored = [line for line in read_entries(space.record_path) if line.get("judge")]
    return {mark for line in scored for mark in (line["text"], line["blind_text"])}


def withdrawn_from(space: Workspace, draw: Draw) -> list[str]:
    return draw.with_text_in(texts_without_consent(read_entries(space.record_path)))


def no_longer_read(space: Workspace) -> set[str]:
    """The ids of the closed draws, and those of the open one whose writers have withdrawn."""
    scripts = {script for draw in read_draws(space) for script in draw.ids}
    if draw := open_draw(space):
        return scripts.difference(draw.ids).union(withdrawn_from(space, draw))
    return scripts
