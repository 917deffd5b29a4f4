"""A rubric applied to any model's answers. Destination and path are never merged."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast, get_args

import pandas as pd

from bundong.analysis.probes import same_model
from bundong.answers import cases as answers
from bundong.answers.judging import AGREES, answers_run
from bundong.data.rubric import Criterion, Rubric, read_rubric, require_descriptions
from bundong.data.rule_scores import Result, apply_rules, vetoed
from bundong.data.settings import Settings
from bundong.errors import InputError
from bundong.judges.model import Options, named_profile, open_models
from bundong.workspace.layout import Folder, Workspace, find_workspace, open_workspace


@dataclass(frozen=True, eq=False)
class Verified:
    rows: pd.DataFrame
    warnings: list[str]

    @property
    def right_by_another_path(self) -> list[str]:
        return list(self.rows.id[self.rows.destination.eq(True) & self.rows.path.eq(False)])

    @property
    def passed(self) -> bool:
        """A verdict that a model was asked for and did not give is a failure too."""
        unjudged = any(None in verdicts.values() for verdicts in self.rows.model)
        return not (unjudged or self.rows.destination.eq(False).any() or self.rows.path.eq(False).any())


def answer_rubric(space: Workspace | None, rubric: str | Path | None) -> Rubric | None:
    """A file, or a version in the workspace. None unless named: the default rubric is for plays."""
    if rubric and Path(rubric).suffix.lower() in (".yaml", ".yml"):
        return read_rubric(Path(rubric))
    return (space or open_workspace()).rubric(str(rubric)) if rubric else None


def verify(
    file: str | Path,
    workspace: Folder = None,
    rubric: str | Path | None = None,
    judge: str = "",
    order: str = "exact",
    ignore_args: bool = False,
    **options: Any,
) -> Verified:
    """A row for each answer. `judge` is a profile; without one no model is called."""
    if order not in get_args(answers.Order):
        raise InputError(f"--order is one of: {', '.join(get_args(answers.Order))}.")
    space, chosen, cases = find_workspace(workspace), Options(**options), answers.read_cases(Path(file))
    used, warnings = answer_rubric(space, rubric), []
    criteria, language = (used.at_stage(chosen.stage), used.language) if used else ([], "en")
    results = {
        case.id: [one for c in criteria for one in apply_rules(c, case.answer, language, case.question)]
        for case in cases
    }
    asked, verdicts = [one for one in criteria if one.method == "llm"], dict[str, dict[str, bool | None]]()
    if judge or chosen.base_url or chosen.model:
        if used:
            require_descriptions(used, asked)
        home = space or Workspace(Path.cwd(), Settings())
        # An answer that a required rule has failed is not worth a call.
        open_cases = [case for case in cases if not vetoed(results[case.id])]
        with open_models(home, named_profile(home, judge or "judge", chosen), chosen) as models:
            verdicts = _model_verdicts(answers_run(open_cases, asked, language, models.judge).cells, asked)
        if own := same_model([models.judge.profile.model], {case.model for case in cases}):
            warnings.append(f"The judge also wrote these answers ({own[0]}), so it shares their blind spots.")
    elif asked:
        warnings.append(f"Not applied, as no --judge was given: {', '.join(one.id for one in asked)}.")
    if not any(map(answers.needs_evidence, cases)):
        warnings.append(
            "No reference holds a figure or a recent fact, so an answer can be right without any tool."
        )
    bar, rows = (space.settings if space else Settings()).bars.rouge1, []
    for case in cases:
        rouge, paths = answers.rouge1(case.answer, case.reference), answers.paths(case, ignore_args)
        model = verdicts.get(case.id, {})
        rows.append(
            {
                "id": case.id,
                "rouge1": rouge,
                "destination": bool(case.answer.strip())
                and _destination(results[case.id], model, rouge, bar),
                "path": paths[cast(answers.Order, order)] if paths else None,
                "paths": paths,
                "model": model,
                "rules": [one._asdict() for one in results[case.id]],
                "open": [c.id for c in criteria if c.method == "human"],
            }
        )
    if not verdicts and all(row["destination"] is None and row["path"] is None for row in rows):
        raise InputError(f"{file}: nothing to check. Give a `reference` or `expected_tools`, or a --rubric.")
    return Verified(pd.DataFrame(rows), warnings)


def _model_verdicts(cells: pd.DataFrame, criteria: list[Criterion]) -> dict[str, dict[str, bool | None]]:
    """A criterion passes above the middle of its scale."""
    middles = {one.id: sum(one.scale) / 2 for one in [*criteria, AGREES]}
    found: dict[str, dict[str, bool | None]] = {}
    for cell in cells.itertuples():
        passed = None if pd.isna(cell.score) else cell.score > middles[cell.criterion]
        found.setdefault(cell.script_id, {})[cell.criterion] = passed
    return found


def _destination(
    results: list[Result], model: dict[str, bool | None], rouge: float | None, bar: float
) -> bool | None:
    if vetoed(results) or False in model.values():
        return False
    if None in model.values():
        return None
    if model.get(AGREES.id):  # outvotes a rule that is not required
        return True
    if results or model:
        return all(one.passed for one in results)
    return None if rouge is None else rouge >= bar
