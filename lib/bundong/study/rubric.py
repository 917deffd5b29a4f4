"""The rubric: criteria, each with a scale, and a description and anchors for each level."""

import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from bundong.errors import InputError
from bundong.files import FORMAT, Record, check_format, read_yaml
from bundong.messages import Language
from bundong.study.rules import Rule
from bundong.text import fingerprint, fold

Scale = tuple[int, int]
MAX_LEVELS = 101
MAX_CRITERIA = 100
OVERALL = "all"
DRAFT_FILE = "draft.yaml"
DRAFT_MARK = "+draft"  # while it is tried, the draft goes by the newest version's name and this


def parse_scale(value: Any) -> Scale:
    """`[1, 5]`, `1-5`, every level listed, or `yes/no`."""
    written = "~".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    if fold(written) in ("yesno", "noyes", "예아니오"):
        return 0, 1
    ends = [int(number) for number in re.findall(r"(?<!\d)-?\d{1,6}", written)]
    listed = len(ends) == 2 or (len(ends) > 2 and ends == list(range(ends[0], ends[0] + len(ends))))
    if not listed or re.search(r"\d\.\d", written) or not 0 < ends[-1] - ends[0] < MAX_LEVELS:
        raise ValueError(
            f"a scale is its lowest and its highest whole level, such as 1-5, with 2 to {MAX_LEVELS} levels"
        )
    return ends[0], ends[-1]


class Anchor(Record):
    text: str
    script: str = ""


class Level(Record):
    description: str = ""
    anchors: tuple[Anchor, ...] = Field((), max_length=50)

    @field_validator("anchors", mode="before")
    @classmethod
    def _bare_text(cls, anchors: Any) -> Any:
        if not isinstance(anchors, list):
            return anchors or ()
        return [{"text": anchor} if isinstance(anchor, str) else anchor for anchor in anchors]


class Wording(Record):
    question: str = ""
    levels: dict[int, Level] = {}

    @field_validator("levels", mode="before")
    @classmethod
    def _bare_description(cls, levels: Any) -> Any:
        if not isinstance(levels, dict):
            return levels or {}
        by_number = {}
        for written, level in levels.items():
            number = {"yes": 1, "no": 0}.get(str(written).lower(), written)
            by_number[number] = {"description": level} if isinstance(level, str | None) else level
        return by_number


class RatingsFrom(Record):
    """How ratings made under an earlier shape count for this criterion: levels are mapped, then averaged."""

    criteria: tuple[str, ...] | None = None
    levels: dict[int, int] = {}


class Criterion(Wording):
    id: str = Field(min_length=1)
    scale: Scale
    name: str = ""
    method: Literal["llm", "rule", "human"] = "llm"
    stage: Literal["working", "final"] = "final"
    dimension: str = ""
    rules: tuple[Rule, ...] = Field((), max_length=100)
    persona: str = ""
    focus: Literal["", "dialogue", "character", "structure", "staging"] = ""

    branches: dict[str, Wording] = Field({}, max_length=30)
    ratings_from: RatingsFrom | None = None

    _scale = field_validator("scale", mode="before")(parse_scale)

    @model_validator(mode="after")
    def _levels_on_the_scale(self) -> Self:
        named = [*self.levels, *(level for branch in self.branches.values() for level in branch.levels)]
        named += self.ratings_from.levels.values() if self.ratings_from else ()
        if stray := [level for level in named if level not in self.steps]:
            raise ValueError(f"level {stray[0]} is outside the scale {self.scale[0]}-{self.scale[1]}")
        if bool(self.rules) != (self.method == "rule"):
            raise ValueError("`method: rule` and a list of `rules` go together")
        return self

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def steps(self) -> range:
        return range(self.scale[0], self.scale[1] + 1)

    @property
    def anchors(self) -> list[Anchor]:
        wordings: list[Wording] = [self, *self.branches.values()]
        return [
            anchor for wording in wordings for level in wording.levels.values() for anchor in level.anchors
        ]

    @property
    def sources(self) -> tuple[str, ...]:
        """The criteria whose earlier ratings count for this one."""
        named = self.ratings_from.criteria if self.ratings_from else None
        return (self.id,) if named is None else named

    @property
    def wording(self) -> dict[str, str]:
        parts = {"name": self.name, "question": self.question, "persona": self.persona}
        parts["scale"] = f"{self.scale[0]}-{self.scale[1]}"
        parts |= {f"rule {rule.label}": rule.model_dump_json(exclude_defaults=True) for rule in self.rules}
        for number, level in sorted(self.levels.items()):
            parts[str(number)] = level.description
            parts[f"{number} anchors"] = "\n".join(anchor.text for anchor in level.anchors)
        return parts

    def branch_for(self, genre: str) -> str:
        return next((branch for branch in self.branches if genre and fold(branch) == fold(genre)), "")

    def for_genre(self, genre: str) -> "Criterion":
        """With that genre's question and levels in place of the general ones, where it has its own."""
        own = self.branches.get(self.branch_for(genre), Wording())
        question = own.question or self.question
        levels = self.levels | own.levels
        return self.model_copy(update={"question": question, "levels": levels, "branches": {}})

    @property
    def anchor_scripts(self) -> set[str]:
        return {anchor.script for anchor in self.anchors if anchor.script}


class Rubric(Record):
    version: str = Field(min_length=1)
    criteria: tuple[Criterion, ...] = Field(min_length=1, max_length=MAX_CRITERIA)
    language: Language = "en"
    goal: str = ""
    # These are about the file, so they are no part of the fingerprint.
    format: int = Field(FORMAT, exclude=True)
    based_on: str = Field("", exclude=True)
    note: str = Field("", exclude=True)  # why it differs from that version

    @field_validator("language", mode="before")
    @classmethod
    def _any_case(cls, language: Any) -> Any:
        return str(language).lower()

    @model_validator(mode="after")
    def _distinct_criteria(self) -> Self:
        taken = {OVERALL: "the mean over criteria"}
        for criterion in self.criteria:
            for label in {fold(criterion.id), fold(criterion.label)}:
                if label in taken:
                    raise ValueError(f"{criterion.id} shares its id or name with {taken[label]}; rename it")
                taken[label] = f"the criterion {criterion.id}"
        lone = [criterion.sources[0] for criterion in self.criteria if len(criterion.sources) == 1]
        if split := [source for source in lone if lone.count(source) > 1]:
            raise ValueError(
                f"the ratings of {split[0]} cannot stand for two criteria; rate the parts in a new round"
            )
        return self

    @property
    def fingerprint(self) -> str:
        """Of the content alone: comments, layout and settings left at their default do not count."""
        return fingerprint(self.model_dump(mode="json", exclude_defaults=True))

    @property
    def file(self) -> str:
        return (
            f"rubrics/{DRAFT_FILE}" if self.version.endswith(DRAFT_MARK) else f"rubrics/{self.version}.yaml"
        )

    @property
    def dimensions(self) -> list[str]:
        """A criterion under no dimension is one by itself."""
        return list(dict.fromkeys(criterion.dimension or criterion.label for criterion in self.criteria))

    def at_stage(self, stage: str) -> list[Criterion]:
        """The final stage is full depth, so it holds the working criteria too."""
        if stage not in ("working", "final"):
            raise InputError("--stage is working or final.")
        return [criterion for criterion in self.criteria if stage == "final" or criterion.stage == stage]

    def criterion(self, criterion_id: str) -> Criterion | None:
        return next((criterion for criterion in self.criteria if criterion.id == criterion_id), None)


def text_of(criterion: Criterion, rubric: Rubric) -> str:
    """The hash of all that a rubric tells a model of one criterion, or one branch of it."""
    told = {part: words for part, words in criterion.wording.items() if words}
    return fingerprint([told | {"name": criterion.label, "focus": criterion.focus}, rubric.language])[:16]


def texts_of(criterion: Criterion, rubric: Rubric) -> dict[str, str]:
    """The same for each of its branches, with the general one under an empty name."""
    return {branch: text_of(criterion.for_genre(branch), rubric) for branch in ("", *criterion.branches)}


def read_rubric(path: Path) -> Rubric:
    rubric = read_yaml(path, Rubric)
    check_format(rubric.format, path)
    return rubric


def require_descriptions(rubric: Rubric, criteria: list[Criterion]) -> None:
    for criterion in criteria:
        if not any(level.description for level in criterion.levels.values()):
            raise InputError(
                f"{rubric.file}, criterion {criterion.id}: a model judge needs level "
                "descriptions. Add them under `levels`."
            )
