"""Where things are in a workspace."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from bundong.errors import InputError
from bundong.files import file_name, on_disk, read_entries, read_text, write_file
from bundong.messages import Language, say
from bundong.messages.texts import AboutTexts
from bundong.script.intake import Intake, take_in
from bundong.study import freezing
from bundong.study.consent import check_consent
from bundong.study.golden import Golden, read_golden, read_panel
from bundong.study.meetings import Meetings
from bundong.study.ratings import Vocabulary
from bundong.study.recipe import BASELINE
from bundong.study.rubric import DRAFT_FILE, Rubric, read_rubric, texts_of
from bundong.study.runs import Run, read_run
from bundong.study.sealed import Holdout
from bundong.study.settings import Settings
from bundong.text import natural_order, tidy

Part = Literal["practice", "pool", "dev"]
PARTS: tuple[Part, ...] = get_args(Part)
STARTER = Path(__file__).parent / "starter"
USED_RUBRIC = "rubric.yaml"


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Settings

    @cached_property
    def rubrics(self) -> list[Rubric]:
        """Every version, oldest first."""
        rubrics = [self._read_rubric(path) for path in self._rubric_files()]
        if not rubrics:
            raise InputError(
                f"{self.root / 'rubrics'}: no rubric here. Write one, such as v1.0.yaml. "
                f"A {DRAFT_FILE} is no version."
            )
        return sorted(rubrics, key=lambda rubric: natural_order(rubric.version))

    def _read_rubric(self, path: Path) -> Rubric:
        rubric = read_rubric(path)
        if rubric.version != tidy(path.stem):
            raise InputError(f"{path}: its `version` is {rubric.version}. Make the two names the same.")
        used = self.runs_folder(rubric.version) / USED_RUBRIC
        is_edited = used.exists() and used.read_bytes() != path.read_bytes()
        if is_edited and read_rubric(used).fingerprint != rubric.fingerprint:
            raise InputError(
                f"{path}: {rubric.version} changed after it was used. Save your edit as a new version, "
                f"and restore this file from {used}."
            )
        if self.settings.material == "texts":
            return rubric.model_copy(update={"language": AboutTexts(rubric.language)})
        return rubric

    def rubric(self, version: str | None = None) -> Rubric:
        """The version asked for, else the one in the settings, else the newest."""
        version = version or self.settings.rubric or self.rubrics[-1].version
        versions = {rubric.version: rubric for rubric in self.rubrics}
        if version not in versions:
            raise InputError(
                f"{self.root / 'rubrics'}: no version {version}. Use one of: {', '.join(versions)}."
            )
        return versions[version]

    @property
    def language(self) -> Language:
        return self.rubric().language if self._rubric_files() else "ko"

    @cached_property
    def dev(self) -> Golden:
        golden = read_golden(self.root / "golden" / "dev", self.rubrics)
        if self.frozen:
            current = freezing.without_late_words(golden, freezing.items(golden), self.frozen)
            freezing.check_frozen(self.frozen, current | freezing.sealed_items(self.holdout))
        self._require_no_practice(golden, "dev")
        return replace(golden, panel=self.panel)

    @cached_property
    def pool(self) -> Golden:
        pool = read_golden(self.root / "golden" / "pool", self.rubrics)
        check_consent(pool, read_entries(self.record_path))
        self._require_no_practice(pool, "pool")
        return replace(pool, panel=self.panel)

    @cached_property
    def practice(self) -> Golden:
        """Its ratings are read whatever the rubric now says, since that is still free to change."""
        return replace(read_golden(self.root / "golden" / "practice", ()), panel=self.panel)

    def _require_no_practice(self, golden: Golden, part: Part) -> None:
        practised = {digest: script for script, hashes in self.practice.hashes.items() for digest in hashes}
        for script, hashes in golden.hashes.items() if practised else ():
            if twins := hashes & practised.keys():
                raise InputError(
                    f"golden/{part}: {script} is the practice script {practised[twins.pop()]}, "
                    "which the raters have talked over. Take it out: practice scripts never count."
                )

    def part(self, name: Part) -> Golden:
        return getattr(self, name)

    def choose_part(self, practice: bool, dev: bool, rated: bool = False) -> Part:
        """The one asked for; else the pool where that has scripts, or with `rated`, ratings; else dev."""
        if practice and dev:
            raise InputError("Give --practice, or --dev or --set, not both.")
        if practice or dev:
            return "practice" if practice else "dev"
        return "pool" if len(self.pool.ratings if rated else self.pool.ids) else "dev"

    def sheets_folder(self, part: Part, version: str) -> Path:
        top = self.root / "sheets" / "practice" if part == "practice" else self.root / "sheets"
        return top / file_name(version, "a rubric version")

    def fragments_in_words(self, scripts: list[str]) -> str:
        least = self.settings.limits.min_characters
        return say("en", "report.fragments", scripts=", ".join(scripts[:10]), least=least)

    @property
    def meetings(self) -> Meetings:
        return Meetings(self.root / "golden" / "meetings.json")

    @property
    def originals_path(self) -> Path:
        return self.root / "golden" / "private" / "originals.csv"

    @property
    def record_path(self) -> Path:
        return self.root / "reviews" / "record.jsonl"

    @property
    def decisions_path(self) -> Path:
        return self.root / "reviews" / "decisions.jsonl"

    @property
    def holdout(self) -> Holdout:
        return Holdout(self.root / "golden" / "holdout", self.settings.demo)

    @property
    def frozen_path(self) -> Path:
        return self.root / "golden" / "frozen.json"

    @cached_property
    def frozen(self) -> dict[freezing.Item, str]:
        return freezing.read_frozen(self.frozen_path)

    @property
    def panel_path(self) -> Path:
        return self.root / "golden" / "raters.csv"

    @cached_property
    def panel(self) -> dict[str, str]:
        return read_panel(self.panel_path)

    def mark_used(self, rubric: Rubric) -> None:
        """Keep a copy of a version that ratings or scores now rest on. From here on it may not change."""
        if not (used := self.runs_folder(rubric.version) / USED_RUBRIC).exists():
            write_file(used, self.rubric_path(rubric.version).read_bytes())

    def rubric_path(self, version: str) -> Path:
        return next(path for path in self._rubric_files() if tidy(path.stem) == version)

    def _rubric_files(self) -> list[Path]:
        """The draft is no version, so only its own commands read it."""
        files = (path for path in (self.root / "rubrics").glob("[!.]*") if path.name.lower() != DRAFT_FILE)
        return [path for path in files if path.suffix.lower() in (".yaml", ".yml")]

    @property
    def draft_path(self) -> Path:
        return self.root / "rubrics" / DRAFT_FILE

    @property
    def store_path(self) -> Path:
        return self.root / "runs" / "replies.sqlite"

    @property
    def tries_path(self) -> Path:
        return self.root / "runs" / "tries.jsonl"

    @property
    def scorings_path(self) -> Path:
        return self.originals_path.with_name("scorings.jsonl")

    @cached_property
    def draws(self) -> dict[str, dict[str, Any]]:
        """Each random draw from a competition's entries, by the dev set that it becomes."""
        draws: dict[str, dict[str, Any]] = {}
        for entry in read_entries(self.tries_path):
            if entry.get("event") in ("draw", "draw_closed"):
                draws[entry["set"]] = entry | draws.get(entry["set"], {})
        return draws

    @property
    def adaptations_path(self) -> Path:
        return self.root / "runs" / "adaptations.json"

    def runs_folder(self, version: str) -> Path:
        return on_disk(self.root / "runs" / file_name(version, "a rubric version"))

    def run_path(self, version: str, judge: str) -> Path:
        return on_disk(self.runs_folder(version) / f"{file_name(judge, 'a judge')}.csv")

    def judges(self, version: str) -> list[str]:
        return sorted(tidy(path.stem) for path in self.runs_folder(version).glob("[!.]*.csv"))

    def stored_run(self, rubric: Rubric, judge: str) -> Run:
        path = self.run_path(rubric.version, judge)
        if path.exists():
            return _under(rubric, read_run(path, Vocabulary([rubric], self.dev.names)))
        if judge == BASELINE:
            raise InputError(f"{path}: no such run. Make it with `bundong judge --judge {judge}`.")
        known = dict.fromkeys([*self.judges(rubric.version), *self.settings.judges, BASELINE])
        raise InputError(
            f"{path}: no such run. Make it with `bundong judge --judge {judge} --base-url URL --model M`, "
            f"or use one of: {', '.join(known)}."
        )

    def take_in(self, path: Path, monologue: bool = False, cast: str = "") -> Intake:
        """Layer 1, under this workspace's limits."""
        return take_in(path, self.settings.limits, monologue, self.language, cast)

    def spot_checked_texts(self) -> list[str]:
        """Of every spot check, under any version and judge."""
        return [read_text(path) for path in self.root.glob("spotchecks/*/*/*/scripts/*.txt")]

    def spot_check_folder(self, version: str, judge: str) -> Path:
        return on_disk(self.root / "spotchecks" / version / judge)

    @property
    def index_page(self) -> Path:
        return self.root / "reports" / "index.html"

    def final_folder(self, version: str, judge: str) -> Path:
        return self.report_folder(version, judge) / "final"

    def report_folder(self, version: str, judge: str) -> Path:
        return on_disk(
            self.root / "reports" / file_name(version, "a rubric version") / file_name(judge, "a judge")
        )


def _under(rubric: Rubric, run: Run) -> Run:
    """What a model said to another wording is no score under this one, wherever the file has been put."""
    asked = run.made_by.asked
    other = [one.id for one in rubric.criteria if one.id in asked and asked[one.id] != texts_of(one, rubric)]
    return replace(run, rows=run.rows[~run.rows.criterion.isin(other)]) if other else run
