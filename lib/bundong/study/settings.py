"""`bundong.yaml`: defaults, judge profiles, bars and limits."""

import re
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import unquote

from pydantic import Field, NonNegativeFloat, field_validator, model_validator

from bundong.errors import InputError
from bundong.files import FORMAT, Record, check_format, plain_keys, read_yaml, validate
from bundong.script.intake import Limits
from bundong.study.profiles import Embeddings, Profile
from bundong.study.services import PROFILES

FILE_NAME = "bundong.yaml"
ARCHIVE_FILE = "archive.sqlite"
MAX_NOTEBOOKS = 50
MAX_MEMBERS = 25
UPPER_BARS = ("smd", "gap", "spot_bias")


class Bars(Record):
    human_alpha: float = Field(0.667, ge=-1, le=1)
    human_alpha_floor: float = Field(0.5, ge=-1, le=1)  # a lower estimate blocks
    qwk: float = Field(0.70, ge=-1, le=1)
    spearman: float = Field(0.70, ge=-1, le=1)
    smd: float = Field(0.15, gt=0)
    degradation: float = Field(-0.10, ge=-2, le=2)
    gap: float = Field(0.10, ge=0)
    spot_correlation: float = Field(0.70, ge=-1, le=1)
    rouge1: float = Field(0.3, ge=0, le=1)
    spot_bias: float = Field(0.25, ge=0)

    @property
    def are_lowered(self) -> bool:
        """Whether any that a standing rests on is easier to meet than usual."""
        usual = Bars().model_dump(exclude={"rouge1"})
        return any(
            getattr(self, name) > bar if name in UPPER_BARS else getattr(self, name) < bar
            for name, bar in usual.items()
        )


class Derived(Record):
    """A judge that is made from other judges."""

    average: tuple[str, ...] = Field(min_length=1, max_length=MAX_MEMBERS)
    rescale: bool = False

    @field_validator("average", mode="before")
    @classmethod
    def _as_typed(cls, names: Any) -> Any:
        return [name.strip() for name in names.split(",")] if isinstance(names, str) else names

    @field_validator("average")
    @classmethod
    def _each_once(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(names)) < len(names):
            raise ValueError("name each judge once")
        return names


class Settings(Record):
    """The content of `bundong.yaml`.

    Attributes:
        rubric, judge: What commands use unless told otherwise. Default: the newest; the only run.
        judges: Profiles and derived judges, by name.
        bars: What verdicts are measured against.
        limits: The length of an acceptable script.
        rationales: `all` asks raters for every rationale.
        issuer, recalibrate_days: The certificate's name and contact, and when it expires.
        archive: `postgresql://USER@HOST/DATABASE` in place of SQLite, with the password in `PGPASSWORD`.
        embeddings: For similar works: a `model`, run here with `pip install '.[local]'`, or at a `base_url`
            with `api_key_env`, `key_kind`, `batch_size` (32) and `piece_characters` (400). Default, in a
            review: that of the judge's service, where it has one. `off` sends nothing.
        notebooks, purposes: Up to 50 further notebooks for the report; weights for a reading order.
        material: `texts` makes prompts and pages speak of texts.
        demo, simulated: They mark every page so. The first also trusts the demo's public key.
        format: Of the stored data.
    """

    format: int = FORMAT
    material: Literal["plays", "texts"] = "plays"
    rubric: str = ""
    judge: str = ""
    demo: bool = False
    simulated: bool = False
    rationales: Literal["wanted", "all"] = "wanted"
    issuer: str = Field("", max_length=200)  # who stands behind a certificate
    judges: dict[str, dict[str, Any]] = {}
    bars: Bars = Bars()
    recalibrate_days: int = Field(92, gt=0)
    limits: Limits = Limits()
    purposes: dict[str, dict[str, NonNegativeFloat]] = {}
    archive: str = ""
    embeddings: Embeddings | Literal["off"] | None = None
    notebooks: tuple[str, ...] = Field((), max_length=MAX_NOTEBOOKS)

    @model_validator(mode="after")
    def _no_text_is_a_fragment(self) -> Self:
        if self.material == "texts" and "min_characters" not in self.limits.model_fields_set:
            vars(self)["limits"] = self.limits.model_copy(update={"min_characters": 0})
        return self

    @field_validator("notebooks", mode="before")
    @classmethod
    def _one_or_many(cls, files: Any) -> Any:
        return [files] if isinstance(files, str) else files or ()

    @field_validator("rationales", mode="before")
    @classmethod
    def _any_case(cls, which: Any) -> str:
        return str(which or "wanted").strip().lower()

    @field_validator("archive")
    @classmethod
    def _url_without_secret(cls, url: str) -> str:
        # Errors print the URL. A password that holds #, ? or / gets past a URL parser.
        has_secret = re.search("://.*:.*@|password", unquote(url), re.DOTALL)
        if url and (has_secret or not url.startswith(("postgresql://", "postgres://"))):
            raise ValueError("write postgresql://USER@HOST/DATABASE, and put the password in PGPASSWORD")
        return url

    @field_validator("judges")
    @classmethod
    def _profile_keys(cls, judges: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """Spelt as a record reads them, so that `base-url` overlays `base_url`."""
        return {name: plain_keys(own) for name, own in judges.items()}

    def existing_archive(self, root: Path) -> Path | str | None:
        """Its URL, or its file in this workspace. None until that file is made."""
        path = root / ARCHIVE_FILE
        return self.archive or (path if path.exists() else None)

    def derived(self, name: str) -> Derived | None:
        """How this judge is made from others, if it is."""
        own = self.judges.get(name, {})
        if own.keys().isdisjoint(Derived.model_fields):
            return None
        return validate(Derived, own, f"The derived judge {name} ({FILE_NAME})")

    def profile(self, name: str, **given: Any) -> Profile:
        """A shipped profile, overlaid by the workspace's, overlaid by what was given for this run."""
        if name == "baseline":
            raise InputError(
                "The baseline is no model, and this needs one. Name a profile from bundong.yaml."
            )
        if self.derived(name):
            raise InputError(f"{name} is made from other judges, and this needs one model. Name a profile.")
        fields: dict[str, Any] = {}
        for layer in (*self._layers(name), {key: value for key, value in given.items() if value is not None}):
            if len({str(one["base_url"]).rstrip("/") for one in (fields, layer) if "base_url" in one}) > 1:
                fields.pop("api_key_env", None)  # a key never follows a change of address unasked
            fields |= layer
        profile = validate(Profile, fields, f"The profile {name} ({FILE_NAME} and the options)")
        if not profile.model:
            raise InputError(f"The profile {name} names no model. Give --model, or set it in {FILE_NAME}.")
        return profile

    def _layers(self, name: str, *users: str) -> list[dict[str, Any]]:
        """The profiles that this one is like, and then its own settings."""
        own = dict(self.judges.get(name, {}))
        like = str(own.pop("like", name))
        if like == name or like in PROFILES:
            return [PROFILES.get(like, {}), own]
        if like not in self.judges or like in users:
            known = ", ".join([*PROFILES, *(other for other in self.judges if other not in (name, *users))])
            raise InputError(f"{FILE_NAME}, at judges > {name}: `like` is one of {known}.")
        return [*self._layers(like, name, *users), own]

    def digest_profile(self, profile: Profile) -> Profile | None:
        """The model that makes this judge's digests, where it reads any."""
        if profile.reading == "whole":
            return None
        return self.profile(profile.digest_profile) if profile.digest_profile else profile


def read_settings(folder: Path) -> Settings:
    path = folder / FILE_NAME
    settings = read_yaml(path, Settings) if path.exists() else Settings()
    check_format(settings.format, path)
    return settings
