"""Any judge, as far as its run file."""

import logging
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.analysis import Study, unscored_cells
from bundong.analysis.verdicts import gate_of
from bundong.errors import InputError
from bundong.files import locked, read_json
from bundong.jobs.studies import baseline_of, dev_study, judge_name, stored_run, text_fingerprints, with_run
from bundong.jobs.workspace import Folder, Workspace, open_workspace
from bundong.judge import baseline
from bundong.judge.live import model_run
from bundong.llm import PROFILES, Asker, Profile, Replies, ReplyStore
from bundong.ratings import Vocabulary
from bundong.rubric import require_descriptions
from bundong.runs import CELL, Run, read_run, run_rows, write_run
from bundong.text import tidy


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `run_judge` and `calibrate`."""

    base_url: str | None = None
    model: str | None = None
    concurrency: int | None = None
    retry_unscored: bool = False
    override_gate: str = ""
    script_set: str = ""
    rating_round: str = ""


@dataclass(frozen=True, eq=False)
class Judged:
    judge: str
    path: Path
    study: Study
    calls: int = 0

    @property
    def unscored(self) -> pd.DataFrame:
        return unscored_cells(self.study)

    @property
    def reasons(self) -> pd.DataFrame:
        """The unscored cells by status, each with one of its explanations."""
        cells = self.unscored.join(self.study.cells.rationale, on=CELL)
        return (
            cells.groupby("status")
            .agg(cells=("criterion", "size"), example=("rationale", "first"))
            .reset_index()
        )

    def __repr__(self) -> str:
        return f"Judged(judge {self.judge}, {self.calls} calls, {len(self.unscored)} cells unscored)"


def profile_of(space: Workspace, name: str, path: Path, options: Options) -> Profile | None:
    """The model to ask, or None where the name stands for scores that exist."""
    made_with, shipped = read_json(path.with_suffix(".json")).get("settings", {}), PROFILES.get(name, {})
    its_own_run = all(made_with.get(key) == shipped.get(key, "") for key in ("base_url", "model"))
    named = name in space.settings.judges or options.base_url or options.model
    if named or (shipped and (its_own_run or not path.exists())):
        given = {"base_url": options.base_url, "model": options.model, "concurrency": options.concurrency}
        return space.settings.profile(name, **given)
    if options.retry_unscored:
        raise InputError(f"--retry-unscored: {name} has no profile to ask. Give --base-url and --model too.")
    return None


def run_judge(
    workspace: Folder = None, rubric: str | None = None, judge: str | None = None, **options: Any
) -> Judged:
    """Make `runs/<rubric>/<judge>.csv`. The judge is a profile, `baseline`, a run's name or a file's path."""
    space, chosen = open_workspace(workspace), Options(**options)
    study = dev_study(space, rubric, chosen.script_set, chosen.rating_round)
    name = judge_name(space, study.rubric.version, judge)
    if Path(name).suffix.lower() in (".csv", ".tsv", ".xlsx"):
        name = _import_run(space, study, Path(name))
    path, calls = space.run_path(study.rubric.version, name), 0
    if name == baseline.NAME:
        if not (run := baseline_of(study)):
            raise InputError("golden/dev/scripts: the baseline needs the texts. Add them, or name a --judge.")
        write_run(path, run)
    elif profile := profile_of(space, name, path, chosen):
        # A second run of the same judge waits here, and then finds every reply in the store.
        with locked(path), closing(ReplyStore(space.store_path)) as store:
            old = _earlier_run(space, study, name, path)
            run, calls = ask_model(name, study, profile, store, chosen)
            write_run(path, _joined(old, run) if old else run)
    study = with_run(study, stored_run(space, study.rubric, name), chosen.override_gate)
    space.mark_used(study.rubric)
    return Judged(name, path, study, calls)


def ask_model(name: str, study: Study, profile: Profile, store: Replies, options: Options) -> tuple[Run, int]:
    """The human gate stands here: a criterion that the raters do not agree on is not sent."""
    golden, override = study.golden, options.override_gate.strip()
    wanted = [one.criterion for one in study.measures if one.criterion.method == "llm"]
    stopped = {
        one.criterion.id for one in study.measures if gate_of(one, study.bars) not in ("passed", "one_rater")
    }
    sent = [one for one in wanted if override or one.id not in stopped]
    if sent and (textless := [script for script in golden.ids if not golden.texts.get(script, "").strip()]):
        raise InputError(
            f"golden/dev/scripts: no text for {', '.join(textless[:5])}. A model judge needs each one."
        )
    require_descriptions(study.rubric, sent)
    if held := [one.id for one in wanted if one not in sent]:
        logging.getLogger("bundong").warning(
            "The human gate failed, so these were not sent: %s. "
            "See `bundong calibrate`, or give --override-gate REASON.",
            ", ".join(held),
        )
    asker = Asker(profile, store, options.retry_unscored)
    run = model_run(name, golden, study.rubric, sent, asker)
    gated = run_rows(
        {"script_id": script, "criterion": one, "status": "gate"} for script in golden.ids for one in held
    )
    recipe = run.recipe | {"texts": text_fingerprints(golden), "override_gate": override}
    return Run(name, pd.concat([run.rows, gated], ignore_index=True), recipe), asker.calls


def _earlier_run(space: Workspace, study: Study, name: str, path: Path) -> Run | None:
    """Only a model's run may be replaced."""
    if not path.exists():
        return None
    if (run := stored_run(space, study.rubric, name)).recipe.get("kind") != "model":
        raise InputError(f"{path} was made elsewhere and would be lost. Give this judge another name.")
    return run


def _joined(old: Run, new: Run) -> Run:
    """Keeps what the same judge scored before and was not asked now: another set, or a gated criterion."""
    before, current = old.recipe.get("texts", {}), new.recipe["texts"]
    if any(old.recipe.get(key) != new.recipe.get(key) for key in ("settings", "prompt")):
        return new
    unchanged = [script for script, mark in before.items() if current.get(script, mark) == mark]
    asked = new.rows.status != "gate"
    parts = [new.rows[asked], old.rows[old.rows.script_id.isin(unchanged)], new.rows[~asked]]
    rows = (
        pd.concat(parts, keys=range(3), names=["part", None]).reset_index(level="part").reset_index(drop=True)
    )
    rows = rows[rows.part == rows.groupby(CELL).part.transform("min")].drop(columns="part")
    recipe = new.recipe if asked.any() else old.recipe | {"override_gate": new.recipe["override_gate"]}
    return replace(new, rows=rows, recipe=recipe | {"texts": before | current})


def _import_run(space: Workspace, study: Study, source: Path) -> str:
    name = tidy(source.stem)
    target = space.run_path(study.rubric.version, name)
    if source.resolve() != target:
        run = read_run(source, Vocabulary([study.rubric], space.dev.names))
        if not target.exists():
            write_run(target, run)
        elif stored_run(space, study.rubric, name).fingerprint != run.fingerprint:
            raise InputError(f"{target} holds other scores than {source}. Rename one of the two files.")
    return name
