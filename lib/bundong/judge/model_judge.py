"""A language model as the judge: behind the human gate, and with its run file kept up to date."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from bundong.errors import InputError
from bundong.judge.client import Planner
from bundong.judge.judge import Judge
from bundong.judge.live import Askers, model_run
from bundong.judge.model import Model
from bundong.judge.model_changes import note_who_answered
from bundong.judge.on_file import answers_on_file
from bundong.judge.options import GIVEN_FOR_A_RUN
from bundong.judge.rules import with_rule_rows
from bundong.judge.runs import in_their_branches, joined, says_the_same
from bundong.study.gate import may_be_sent
from bundong.study.golden import Golden
from bundong.study.measures import Study
from bundong.study.recipe import Recipe
from bundong.study.rubric import Criterion, Rubric, require_descriptions, texts_of
from bundong.study.runs import Run, is_half_written, run_rows, write_run

log = logging.getLogger("bundong")


class ModelJudge(Judge):
    def __init__(self, model: Model) -> None:
        super().__init__(model.space, model.name)
        self.model = model

    @property
    def recipe(self) -> Recipe:
        return self.model.recipe

    @property
    def models(self) -> list[Model]:
        return [self.model]

    def with_samples(self, least: int) -> "ModelJudge":
        profile = self.model.adaptation.configured
        more = profile.model_copy(update={"samples": max(least, profile.samples)})
        model = Model(self.space, self.name, more, self.model.options, self.model.replies)
        model.last_run = self.model.last_run
        return ModelJudge(model)

    def read(self, scripts: Golden, rubric: Rubric, criteria: Sequence[Criterion]) -> Run:
        require_descriptions(rubric, list(criteria))
        with self.model.askers() as askers:
            run = model_run(scripts, rubric, criteria, askers)
        note_who_answered(self.space, run.made_by)
        return run

    def score_dev(self, study: Study) -> Run:
        with self.model.askers() as askers:
            return self._ask_behind_the_gate(study, askers)

    def update_run(self, study: Study) -> None:
        path = self.space.run_path(study.rubric.version, self.name)
        earlier = self.require_own_file(study.rubric)
        run = self.score_dev(study)
        whole = joined(in_their_branches(study, earlier), run) if earlier else run
        self._tell_of_surprises(replace(run, made_by=whole.made_by))
        if not earlier or is_half_written(path) or not says_the_same(earlier, whole):
            note_who_answered(self.space, whole.made_by)
            write_run(path, whole)

    def plan(self, study: Study) -> list[dict[str, Any]]:
        with self.model.askers(dry=True) as askers:
            self._tell_of_surprises(self._ask_behind_the_gate(study, askers))
        layers = {4: askers.digester, 5: askers.judge}
        return [self._planned(layer, asker) for layer, asker in layers.items() if isinstance(asker, Planner)]

    def _planned(self, layer: int, planner: Planner) -> dict[str, Any]:
        profile = planner.profile
        if profile.objection:
            log.warning("A run would send nothing to %s.", profile.objection)
        is_a_batch = self.model.options.get("batch")
        cost = planner.batch_cost if is_a_batch else planner.planned.cost
        return {
            "layer": layer,
            "model": profile.model,
            "recipient": profile.recipient,
            "caching": planner.caching,
            **vars(planner.planned),
            "cached_tokens": 0 if is_a_batch else planner.planned.cached_tokens,
            "cost": cost if profile.prices else None,
            "direct_cost": planner.planned.cost if profile.prices else None,
            "batch_cost": planner.batch_cost if profile.prices else None,
            "currency": profile.prices.currency if profile.prices else None,
        }

    def _ask_behind_the_gate(self, study: Study, askers: Askers) -> Run:
        """A criterion that the raters do not agree on is not sent."""
        golden, rubric = study.golden, study.rubric
        for_a_model = [measure for measure in study.measures if measure.criterion.method == "llm"]
        sent = [measure for measure in for_a_model if may_be_sent(study, measure)]
        held = [measure for measure in for_a_model if measure not in sent]
        textless = [script for script in golden.ids if not golden.texts.get(script, "").strip()]
        if sent and textless:
            raise InputError(
                f"golden/dev/scripts: no text for {', '.join(textless[:5])}. A model judge needs each one."
            )
        require_descriptions(rubric, [measure.criterion for measure in sent])
        if held:
            log.warning(
                "The human gate failed, so these were not sent: %s. "
                "See `bundong calibrate`, or give --override-gate REASON.",
                ", ".join(measure.id for measure in held),
            )
        gated = dict.fromkeys(
            (script, measure.criterion.id)
            for measure in held
            for script in measure.asked.index[measure.asked]
        )
        criteria = [criterion for criterion in rubric.at_stage(study.stage) if criterion.method == "llm"]
        for_people = [criterion.id for criterion in rubric.criteria if criterion.method == "human"]
        run = model_run(golden, rubric, criteria, askers, gated, answers_on_file(self.model, golden, rubric))
        parts = [
            with_rule_rows(run_rows([]), rubric, golden.texts),
            run.rows,
            _unscored(list(gated), "gate"),
            _unscored([(script, criterion) for script in golden.ids for criterion in for_people], "open"),
        ]
        asked = {one.id: texts_of(one, rubric) for one in rubric.criteria if one.method == "llm"}
        made_by = run.made_by.with_(texts=golden.scored_hashes, asked=asked, override_gate=study.override)
        if overridden := self._overridden_settings():
            made_by = made_by.with_(overridden=overridden)
        return Run(self.name, pd.concat(parts, ignore_index=True), made_by)

    def _overridden_settings(self) -> list[str]:
        configured = self.space.settings.judges.get(self.name, {})
        return [key for key in GIVEN_FOR_A_RUN if key in configured and self.model.options.get(key)]

    def _tell_of_surprises(self, run: Run) -> None:
        if run.made_by.is_mixed:
            names = ascii(sorted(run.made_by.names_answered))
            log.warning("The replies name more than one model: %s. Set a new `epoch` in the profile.", names)
        if self.model.budget.ran_out:
            log.warning("The budget ran out. The same command goes on from here, with that much again.")
        if (run.rows.status == "truncated").any():
            log.warning(
                "Some replies were cut off. Raise `output_tokens`, or `context_tokens` if that left no room."
            )
        for reason in run.rows.rationale[run.rows.status.isin(["too_long", "prompt_cut"])][:1]:
            log.warning("A script was left unscored rather than cut: %s.", reason)


def _unscored(cells: list[tuple[str, str]], status: str) -> pd.DataFrame:
    return run_rows(
        {"script_id": script, "criterion": criterion, "status": status} for script, criterion in cells
    )
