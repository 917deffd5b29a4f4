"""Where a report lies, and what `run.json` says of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.analysis import Study
from bundong.files import file_name, now, read_json, write_file
from bundong.messages import Language, say
from bundong.study.workspace import Workspace
from bundong.tables.writing import csv_text
from bundong.text import fingerprint

PAGE = "report.html"
RATERS_ALONE = "raters"  # the folder of the report with no judge
# What a report's figures rest on.
BASIS = ("rubric_hash", "golden_hash", "scores_hash", "bars", "override_gate")


@dataclass(frozen=True)
class Report:
    """The `path` of the page, each criterion's standing by its id, and whether every reply was unusable."""

    path: Path
    verdicts: dict[str, str]
    nothing_scored: bool = False

    @property
    def all_met(self) -> bool:
        """Criteria that are left to a person do not count."""
        return set(self.verdicts.values()) - {"human"} == {"met"}

    def __repr__(self) -> str:
        return f"Report({self.verdicts})"


@dataclass(frozen=True)
class Scope:
    """One named set of scripts, one round of ratings, or with neither, everything."""

    script_set: str = ""
    rating_round: str = ""

    @property
    def parts(self) -> list[str]:
        named = {"set": self.script_set, "round": self.rating_round}
        return [file_name(f"{kind}-{name}", f"a {kind}") for kind, name in named.items() if name]

    def in_words(self, language: Language) -> str:
        named = {"report.set": self.script_set, "report.round": self.rating_round}
        return " ".join(say(language, key, name=name) for key, name in named.items() if name)

    def folder(self, space: Workspace, version: str, judge: str) -> Path:
        """A report on one set or round lies inside the folder of the report on everything."""
        return space.report_folder(version, judge or RATERS_ALONE).joinpath(*self.parts)


def reported_subjects(space: Workspace) -> list[tuple[str, str]]:
    """Each rubric version and judge that has a report."""
    records = [read_json(path) for path in space.root.glob("reports/*/*/**/run.json")]
    return sorted({(record["rubric"], record["judge"]) for record in records if record.get("judge")})


def reported_scopes(space: Workspace, version: str, judge: str) -> Iterator[Scope]:
    """Each scope on which this rubric and judge have a report."""
    top = space.report_folder(version, judge)
    for pattern in (".", "set-*", "round-*", "set-*/round-*"):
        for record in sorted(top.glob(f"{pattern}/run.json")):
            named = dict(part.split("-", 1) for part in record.parent.relative_to(top).parts)
            yield Scope(named.get("set", ""), named.get("round", ""))


def links_to(space: Workspace, studies: Sequence[Study], scope: Scope | None = None) -> dict[str, Path]:
    """The index, and the reports that these studies have."""
    links = {studies[-1].say("link.index"): space.index_page}
    for study in studies:
        page = (scope or Scope()).folder(space, study.rubric.version, study.judge) / PAGE
        if page.exists():
            links[studies[-1].say("link.report", name=study.name)] = page
    return links


def provenance(study: Study) -> dict[str, Any]:
    recipe = study.made_by.stored()
    return {
        "rubric": study.rubric.version,
        "rubric_hash": study.rubric.fingerprint,
        "golden_hash": study.golden.fingerprint,
        "rounds": sorted(set(study.golden.ratings["round"])),
        "judge": study.judge,
        "scores_hash": study.run.fingerprint if study.run else "",
        "prompt_hash": study.made_by.prompt,
        **{
            key: recipe[key]
            for key in ("prompt_name", "models", "loaded", "settings", "adapted", "answered", "made")
            if recipe.get(key)
        },
        "override_gate": study.override,
        "bars": study.bars.model_dump(),
        "created": now(),
        "bundong": version("bundong"),
    }


def basis_of(record: Mapping[str, Any]) -> str:
    return fingerprint([record.get(key) for key in BASIS])


def provenance_table(record: Mapping[str, Any]) -> pd.DataFrame:
    items = [(key, _readable(value)) for key, value in record.items() if value]
    return pd.DataFrame(items, columns=["item", "value"])


def _readable(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {part}" for key, part in value.items())
    return ", ".join(value) if isinstance(value, list) else str(value)


def write_tables(folder: Path, tables: Mapping[str, pd.DataFrame | str]) -> None:
    for name, table in tables.items():
        write_file(folder / "tables" / f"{name}.csv", table if isinstance(table, str) else csv_text(table))


def state_of(space: Workspace, study: Study) -> str:
    """A hash of all that a page says of a run's standing. It is the same for a report on one set or round."""
    evidence = {
        name: [own.deciding.n, own.tuned, own.wordings_tried, own.failed, own.check.get("at")]
        for name, own in study.evidence.items()
    }
    charges = [[round(part, 3) for part in own.deciding.charges] for own in study.evidence.values()]
    scores = study.run.fingerprint if study.run else ""
    records = space.dev.fingerprint, scores, study.bars.model_dump(), len(space.holdout.ledger("look"))
    return fingerprint([evidence, charges, len(study.due), study.made_by.override_gate, *records])[:16]
