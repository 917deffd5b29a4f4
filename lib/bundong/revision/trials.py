"""A draft, tried on the practice scripts beside the version that it is based on."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

import pandas as pd
from markupsafe import Markup

from bundong.errors import InputError
from bundong.files import require_writable
from bundong.judge.choosing import judge_name, named_judge
from bundong.judge.judge import Judge
from bundong.judge.model_changes import note_who_answered
from bundong.judge.model_judge import ModelJudge
from bundong.judge.options import ModelOptions, require_known
from bundong.judge.rules import with_rule_rows
from bundong.judge.runs import checked_run
from bundong.report.writing import refresh_outdated
from bundong.revision.drafts import Draft, open_draft
from bundong.revision.linting import draft_faults
from bundong.revision.practice import candidates_for, practice_study
from bundong.revision.trial_page import cells_of, summary_of, write_trial
from bundong.study.loading import NO_DEV, rated_study
from bundong.study.measures import Study
from bundong.study.opening import Folder, open_workspace
from bundong.study.rubric import Criterion, Rubric, texts_of
from bundong.study.runs import Run, read_recipe, run_rows
from bundong.study.scorings import record_scoring
from bundong.study.tries import on_record
from bundong.study.workspace import Workspace

PLAN_COLUMNS = ["layer", "model", "calls", "prompt_tokens", "output_tokens", "cost", "currency"]
log = logging.getLogger("bundong")


@dataclass(frozen=True, eq=False)
class Trial:
    """What a draft did. As the last line of a notebook's cell, it shows itself as its page does.

    Attributes:
        plan: The calls that it needed, with their tokens and cost.
        faults: Of the wording, as from `lint`.
        cells: A row for each script and criterion: the `score` under the draft, the one `before`, the
            raters' `reference`, and the words of each.
        summary: A row for each criterion: how far its scores `moved`, and the `noise` between samples.
        page: None after a dry run.
    """

    plan: pd.DataFrame
    faults: pd.DataFrame
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    summary: pd.DataFrame = field(default_factory=pd.DataFrame)
    page: Path | None = None
    html: Markup = field(default_factory=Markup)

    def __repr__(self) -> str:
        return f"Trial({len(self.cells)} cells)" if self.page else cost_in_words(self.plan)

    def _repr_html_(self) -> str | None:
        from bundong.report.show import FRAME

        return str(FRAME.format(self.html)) if self.page else None


def trial(
    workspace: Folder = None,
    judge: str | None = None,
    criterion: str = "",
    *,
    dev: bool = False,
    dry_run: bool = False,
    **options: Unpack[ModelOptions],
) -> Trial:
    """Score the practice scripts under `rubrics/draft.yaml`, and write `reports/trial.html`.

    With no draft, it makes one from the newest version. It gives no verdict and locks nothing.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        judge: A model's profile. Default: the one in `bundong.yaml`, or that of the only run.
        criterion: Only this one, changed or not. Default: those whose wording changed.
        dev: Score the dev set instead. That is a try: afterwards dev can certify no other wording.
        dry_run: Only count the calls, tokens and money.
        **options: How a model is asked, such as `model` or `budget`. See `help(bundong.ModelOptions)`.

    Returns:
        Its `cells`, a `summary` by criterion, the wording's `faults`, the `plan` of calls, and the `page`.

    Example:
        >>> bundong.trial(judge="mine", criterion="structure").cells
    """
    require_known(options)
    space = open_workspace(workspace)
    draft = open_draft(space)
    changed = [one for one in draft.rubric.criteria if _is_changed(one, draft)]
    chosen = [
        one for one in ([draft.criterion(criterion)] if criterion else changed) if one.method != "human"
    ]
    faults = draft_faults(space, draft.rubric, draft.base)
    now, before = (_study(space, rubric, chosen, dev) for rubric in (draft.rubric, draft.base))
    model = _model_judge(space, draft, chosen, judge, options)
    # Dev is never asked under the older wording: that would be a try of its own.
    is_asked_twice = not dev and any(one in changed for one in chosen)
    asked = [now, before] if is_asked_twice else [now]
    plans = [row for study in asked for row in model.plan(_unnamed(study, draft))] if model else []
    plan = pd.DataFrame(plans, columns=PLAN_COLUMNS)
    if dev and chosen:
        names = ", ".join(one.id for one in chosen)
        log.warning("A trial on dev is a try: afterwards, dev can certify no other wording of %s.", names)
    if dry_run:
        return Trial(plan, faults)
    require_writable(space.tries_path.parent)
    if model:
        log.warning("%s", cost_in_words(plan))
    recorded = _size_of_record(space)
    now = _scored(now, draft, model)
    if dev:
        before = _with_dev_run(space, before, now)
        with on_record(space) as tries:
            tries.enter_runs(space, [(draft.base.version, before.judge)] if before.run else [])
            tries.enter(now)
    else:
        before = _scored(before, draft, model)  # what is unchanged comes from the store
        if model and now.run:
            record_scoring(space, now.rubric, now.golden, now.run)
    if space.index_page.exists() and _size_of_record(space) != recorded:
        refresh_outdated(space)
    cells = cells_of(now, before)
    summary = summary_of(cells, now, before)
    candidates = candidates_for(space, draft, criterion).query("needed")
    page, html = write_trial(space, draft, now, dev, cells, summary, faults, candidates)
    return Trial(plan, faults, cells, summary, page, html)


def _is_changed(criterion: Criterion, draft: Draft) -> bool:
    def told(one: Criterion, rubric: Rubric) -> object:
        return one.method, texts_of(one, rubric)

    old = draft.base.criterion(criterion.id)
    return not old or told(old, draft.base) != told(criterion, draft.rubric)


def _study(space: Workspace, rubric: Rubric, chosen: Sequence[Criterion], dev: bool) -> Study:
    """Of the chosen criteria alone. No verdict follows, so the human gate holds none of them back."""
    study = rated_study(space, rubric, space.dev) if dev else practice_study(space, rubric)
    golden = study.golden if dev else study.golden.only(study.golden.texts)
    if chosen and not golden.ids and dev:
        raise InputError(f"{space.root / 'golden' / 'dev'}: no scripts yet. {NO_DEV}")
    if chosen and not golden.ids:
        raise InputError(
            "golden/practice: no scripts yet, and a trial needs a few that are not in dev. "
            "Bring in about five with `bundong add FOLDER --practice`."
        )
    ids = {one.id for one in chosen}
    criteria = tuple(one for one in rubric.criteria if one.id in ids and one.method != "human")
    return replace(
        study, rubric=rubric.model_copy(update={"criteria": criteria}), golden=golden, override="a trial"
    )


def _model_judge(
    space: Workspace, draft: Draft, chosen: Sequence[Criterion], judge: str | None, options: ModelOptions
) -> Judge | None:
    """None where code scores all that is chosen."""
    for_a_model = [one for one in chosen if one.method == "llm"]
    for one in for_a_model:
        if not any(level.description for level in one.levels.values()):
            raise InputError(f"{draft.where(draft.place(one))}: a model needs descriptions under `levels`.")
    if not for_a_model:
        return None
    name = judge_name(space, draft.base.version, judge)
    if derived := space.settings.derived(name):
        raise InputError(
            f"{name} is made from other judges, and a trial shows what one model says. "
            f"Name one of them with --judge: {', '.join(derived.average)}."
        )
    found = named_judge(space, draft.base, name, options)
    if not isinstance(found, ModelJudge):
        raise InputError(
            f"{name} asks no model here, so it cannot read a new wording. Name a profile from bundong.yaml "
            "with --judge, or give --judge NAME --base-url URL --model M."
        )
    return found


def _unnamed(study: Study, draft: Draft) -> Study:
    """A part of a version is not that version. A level with no description cannot be asked about."""
    criteria = tuple(
        one
        for one in study.rubric.criteria
        if one.method == "rule" or any(level.description for level in one.levels.values())
    )
    rubric = study.rubric.model_copy(update={"version": draft.rubric.version, "criteria": criteria})
    return replace(study, rubric=rubric)


def _scored(study: Study, draft: Draft, model: Judge | None) -> Study:
    if not model:
        return replace(study, run=Run("", with_rule_rows(run_rows([]), study.rubric, study.golden.texts)))
    run = model.score_dev(_unnamed(study, draft))
    note_who_answered(model.space, run.made_by)
    return replace(study, run=run)


def _with_dev_run(space: Workspace, before: Study, now: Study) -> Study:
    """The run of the older version, if this very judge has made one."""
    version = before.rubric.version
    if not now.judge or not read_recipe(space.run_path(version, now.judge)).same_judge(now.made_by):
        return before
    return replace(before, run=checked_run(space, replace(before, rubric=space.rubric(version)), now.judge))


def _size_of_record(space: Workspace) -> int:
    return space.tries_path.stat().st_size if space.tries_path.exists() else 0


def cost_in_words(plan: pd.DataFrame) -> str:
    if not plan.calls.sum():
        return "This trial needs no call."
    tokens = plan.prompt_tokens.sum() + plan.output_tokens.sum()
    words = f"This trial needs {plan.calls.sum()} calls and up to about {tokens:,.0f} tokens"
    if plan.cost.isna().any():
        return f"{words}. The profile has no `prices`."
    return f"{words}: {plan.cost.sum():,.4f} {plan.currency.iloc[0]}."
