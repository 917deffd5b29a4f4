"""How a run's scores were made, and the one way to tell whether two runs are by the same judge."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import pydantic

from bundong.errors import InputError

MODEL = "model"
BASELINE = "baseline"
DERIVED = "derived"
RECORDED = "recorded"  # the demo's run: made elsewhere, and described
Setting = bool | int | float | str | None
UsageByScript = dict[str, dict[str, int | float]]


def name_in(answered_as: str) -> str:
    """The last of several words is the fingerprint."""
    return answered_as.rpartition(" ")[0] or answered_as


class Member(pydantic.BaseModel):
    """One of the judges that a derived judge was made from, as it was then."""

    scores: str  # the hash of its dev run
    made_elsewhere: bool = False
    model: str = ""
    answered_as: list[str] = []


class Derivation(pydantic.BaseModel):
    members: dict[str, Member]
    maps: dict[str, tuple[float, float]] = {}  # slope and intercept, by criterion or branch


class Recipe(pydantic.BaseModel):
    """The content of `runs/<rubric>/<judge>.json`. A file of scores made elsewhere has next to none."""

    # A person may describe an imported run in keys of their own.
    model_config = pydantic.ConfigDict(frozen=True, extra="allow")

    # Which judge it is.
    kind: str = ""
    settings: dict[str, Setting] = {}
    prompt: str = ""  # a hash
    prompt_name: str = ""
    prompt_text: str = ""
    told: str = ""  # a hash of the words in `extra_body`, which a model may read
    derivation: Derivation | None = None

    # What happened in this run.
    answered: str = ""
    loaded: str = ""  # what a local server said that it had loaded
    digest_loaded: str = ""
    made: str = ""
    override_gate: str = ""
    overridden: list[str] = []  # settings that the command line gave in place of the profile's
    adapted: dict[str, Setting] = {}  # settings that were changed to suit the server
    digest_adapted: dict[str, Setting] = {}
    models: dict[str, int] = {}
    texts: dict[str, str] = {}
    asked: dict[str, dict[str, str]] = {}  # the hash of each criterion's text, by branch
    digest_usage: UsageByScript = {}
    score_usage: UsageByScript = {}
    currency: str = ""

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], source: Path) -> Self:
        try:
            return cls.model_validate({key: value for key, value in stored.items() if value is not None})
        except pydantic.ValidationError:
            raise InputError(f"{source}: this record is damaged. Restore it from a backup.") from None

    def stored(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)

    def with_(self, **changes: Any) -> Self:
        return self.model_validate(self.stored() | changes)

    @property
    def made_elsewhere(self) -> bool:
        return self.kind in ("", RECORDED)

    @property
    def partly_elsewhere(self) -> bool:
        return self.made_elsewhere or any(member.made_elsewhere for member in self.members.values())

    @property
    def members(self) -> dict[str, Member]:
        return self.derivation.members if self.derivation else {}

    @property
    def maps(self) -> dict[str, tuple[float, float]]:
        return self.derivation.maps if self.derivation else {}

    @property
    def model_names(self) -> list[str]:
        """The models that it asks for, its members' too."""
        names = [str(self.settings.get("model", "")), *(member.model for member in self.members.values())]
        return list(dict.fromkeys(filter(None, names)))

    @property
    def answered_as(self) -> set[str]:
        """The names and fingerprints in the servers' replies, its members' too."""
        return set(self.models).union(*(member.answered_as for member in self.members.values()))

    @property
    def names_answered(self) -> set[str]:
        """Without the fingerprints, which a service changes at will under one model."""
        return set(map(name_in, self.answered_as))

    @property
    def is_mixed(self) -> bool:
        """Whether one server answered as several models in this very run."""
        return len(set(map(name_in, self.models))) > 1

    @property
    def identity(self) -> dict[str, Any]:
        """The holdout's ledger holds hashes of this, so its form is fixed."""
        return {"kind": self.kind or None, "settings": self.settings or None, "prompt": self.prompt or None}

    @property
    def but_for_epoch(self) -> "Recipe":
        """A new epoch asks afresh, and is the same judge."""
        return self.with_(settings={name: value for name, value in self.settings.items() if name != "epoch"})

    def difference(self, other: "Recipe") -> str:
        """The first thing that makes `other` another judge. Nothing can tell two imported ones apart."""
        if self.made_elsewhere and other.made_elsewhere:
            return ""
        if self.kind != other.kind:
            return "kind"
        for name in self.settings | other.settings:
            if self.settings.get(name) != other.settings.get(name):
                return name
        return "prompt" if self.prompt != other.prompt else ""

    def same_judge(self, other: "Recipe") -> bool:
        return not self.difference(other)
