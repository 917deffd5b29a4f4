"""Any judge, as far as its run file."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.analysis import Study, unscored_cells
from bundong.analysis import surface as baseline
from bundong.analysis.verdicts import gate_of
from bundong.data.ratings import Vocabulary
from bundong.data.rubric import require_descriptions
from bundong.data.rule_scores import with_rule_rows
from bundong.data.runs import CELL, Run, read_run, run_rows, write_run
from bundong.errors import InputError
from bundong.files import locked, read_json
from bundong.judges.live import Models, model_run
from bundong.judges.model import Options, named_profile, open_models
from bundong.llm import PROFILES, Planner, Profile
from bundong.text import tidy
from bundong.workspace.layout import Folder, Workspace, open_workspace
from bundong.workspace.studies import (
    baseline_of,
    dev_study,
    judge_name,
    stored_run,
    text_fingerprints,
    with_run,
)


@dataclass(frozen=True, eq=False)
class Judged:
    judge: str
    path: Path
    study: Study
    calls: int = 0
    out_of_budget: bool = False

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
        return named_profile(space, name, options)
    if options.retry_unscored or options.batch or options.reading:
        raise InputError(
            f"--retry-unscored, --batch and --reading need a model: {name} has no profile to ask. "
            "Give --base-url and --model too."
        )
    return None


def run_judge(
    workspace: Folder = None, rubric: str | None = None, judge: str | None = None, **options: Any
) -> Judged:
    """Make `runs/<rubric>/<judge>.csv`. The judge is a profile, `baseline`, a run's name or a file's path."""
    space, chosen = open_workspace(workspace), Options(**options)
    study = replace(dev_study(space, rubric, chosen.script_set, chosen.rating_round), stage=chosen.stage)
    name = judge_name(space, study.rubric.version, judge)
    if Path(name).suffix.lower() in (".csv", ".tsv", ".xlsx"):
        name = _import_run(space, study, Path(name))
    path, calls, ran_out = space.run_path(study.rubric.version, name), 0, False
    if name == baseline.NAME:
        if not (run := baseline_of(study)):
            raise InputError("golden/dev/scripts: the baseline needs the texts. Add them, or name a --judge.")
        write_run(path, run)
    elif profile := profile_of(space, name, path, chosen):
        # A second run of the same judge waits here, and then finds every reply in the store.
        with locked(path), open_models(space, profile, chosen) as models:
            old = _earlier_run(space, study, name, path)
            run = ask_model(name, study, models, chosen)
            calls, ran_out = models.calls, models.judge.budget.ran_out
            _tell_of_surprises(run, old, ran_out)
            write_run(path, _joined(old, run) if old else run)
    study = with_run(study, stored_run(space, study.rubric, name), chosen.override_gate)
    space.mark_used(study.rubric)
    return Judged(name, path, study, calls, ran_out)


def _tell_of_surprises(run: Run, old: Run | None, ran_out: bool) -> None:
    log = logging.getLogger("bundong")
    models = {*run.recipe["models"], *(old.recipe["models"] if old else ())}
    if len(models) > 1:
        log.warning("The replies name more than one model or fingerprint: %s.", ascii(sorted(models)))
    if ran_out:
        log.warning("The budget ran out. The same command goes on from here, with that much again.")
    for reason in run.rows.rationale[run.rows.status.isin(["too_long", "prompt_cut"])][:1]:
        log.warning("A script was left unscored rather than cut: %s.", reason)


def dry_run(
    workspace: Folder = None, rubric: str | None = None, judge: str | None = None, **options: Any
) -> pd.DataFrame:
    """The calls, tokens and money that `run_judge` would still need. Output is counted at its limit."""
    space, chosen = open_workspace(workspace), Options(**options)
    study = replace(dev_study(space, rubric, chosen.script_set, chosen.rating_round), stage=chosen.stage)
    name, rows = judge_name(space, study.rubric.version, judge), []
    if name != baseline.NAME and (
        profile := profile_of(space, name, space.run_path(study.rubric.version, name), chosen)
    ):
        with open_models(space, profile, chosen, dry=True) as models:
            _tell_of_surprises(ask_model(name, study, models, chosen), None, False)
        for layer, asker in ((4, models.digester), (5, models.judge)):
            if isinstance(asker, Planner):
                prices = asker.profile.prices
                cost = asker.planned.cost * (asker.profile.batch_price_share if chosen.batch else 1)
                money = {"cost": cost if prices else None, "currency": prices.currency if prices else None}
                rows.append({"layer": layer, "model": asker.profile.model} | vars(asker.planned) | money)
    return pd.DataFrame(
        rows, columns=["layer", "model", "calls", "prompt_tokens", "output_tokens", "cost", "currency"]
    )


def ask_model(name: str, study: Study, models: Models, options: Options) -> Run:
    """The human gate stands here: a criterion that the raters do not agree on is not sent."""
    golden, override = study.golden, options.override_gate.strip()
    wanted = [one for one in study.measures if one.criterion.method == "llm"]
    sent = [one for one in wanted if override or gate_of(one, study.bars) in ("passed", "one_rater")]
    if sent and (textless := [script for script in golden.ids if not golden.texts.get(script, "").strip()]):
        raise InputError(
            f"golden/dev/scripts: no text for {', '.join(textless[:5])}. A model judge needs each one."
        )
    require_descriptions(study.rubric, [one.criterion for one in sent])
    if held := [one for one in wanted if one not in sent]:
        logging.getLogger("bundong").warning(
            "The human gate failed, so these were not sent: %s. "
            "See `bundong calibrate`, or give --override-gate REASON.",
            ", ".join(one.id for one in held),
        )
    cells = dict.fromkeys((script, one.criterion.id) for one in held for script in one.asked.index[one.asked])
    criteria = [one for one in study.rubric.at_stage(study.stage) if one.method == "llm"]
    by_code = with_rule_rows(run_rows([]), study.rubric, golden.texts)
    run = model_run(name, golden, study.rubric, criteria, models, cells)
    gated = run_rows({"script_id": script, "criterion": one, "status": "gate"} for script, one in cells)
    for_people = [one.id for one in study.rubric.criteria if one.method == "human"]
    left_open = run_rows(
        {"script_id": s, "criterion": one, "status": "open"} for s in golden.ids for one in for_people
    )
    recipe = run.recipe | {"texts": text_fingerprints(golden), "override_gate": override}
    return Run(name, pd.concat([by_code, run.rows, gated, left_open], ignore_index=True), recipe)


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
    by_script = {key: old.recipe[key] | new.recipe[key] for key in ("texts", "digest_usage", "score_usage")}
    if len(rows) > len(new.rows):  # some of the older replies remain
        by_script["models"] = old.recipe["models"] | new.recipe["models"]
        by_script["answered"] = max(old.recipe["answered"], new.recipe["answered"])
    return replace(new, rows=rows, recipe=recipe | by_script)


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
