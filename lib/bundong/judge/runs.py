"""A stored run, held against the scripts as they are now, and joined with a newer one."""

from dataclasses import replace

import pandas as pd

from bundong.errors import InputError
from bundong.judge.rules import with_rule_rows
from bundong.study.measures import Study
from bundong.study.recipe import Recipe, UsageByScript
from bundong.study.runs import CELL, OK, UNFINISHED, Run, file_time
from bundong.study.workspace import Workspace


def checked_run(space: Workspace, study: Study, judge: str) -> Run:
    """With its date, and with the rule criteria scored by code."""
    run = space.stored_run(study.rubric, judge)
    check_scripts(study, run)
    answered = run.made_by.answered or file_time(space.run_path(study.rubric.version, judge))
    return Run(
        judge=run.judge,
        rows=with_rule_rows(run.rows, study.rubric, study.golden.texts),
        made_by=run.made_by.with_(answered=answered),
    )


def check_scripts(study: Study, run: Run) -> None:
    """A model's run knows which texts it read, and under which genre's wording."""
    if not (scored := run.made_by.texts):
        return
    for script, text in study.golden.scored_hashes.items():
        if scored.get(script, text) != text:
            raise InputError(f"The script {script} changed after {run.judge} scored it. Run the judge again.")
    if moved := list(run.rows.script_id[_is_of_another_branch(study, run)]):
        raise InputError(f"The genre of {moved[0]} changed after it was scored. Run the judge again.")


def _is_of_another_branch(study: Study, run: Run) -> pd.Series:
    rows, genres = run.rows, study.golden.column("genre")
    branch = rows.branch.copy()
    for criterion in (criterion for criterion in study.rubric.criteria if criterion.branches):
        own = (rows.criterion == criterion.id) & (rows.status == OK) & rows.script_id.isin(list(genres))
        branch[own] = [criterion.branch_for(genres[script]) for script in rows.script_id[own]]
    return branch != rows.branch


def in_their_branches(study: Study, run: Run) -> Run:
    """Without the scores of a script whose genre has since put it under another wording."""
    return replace(run, rows=run.rows[~_is_of_another_branch(study, run)])


def _would_lose_a_score(new: pd.DataFrame, earlier: pd.DataFrame) -> pd.Series:
    """The rows of each cell that this run could not finish, and that had more usable samples before."""
    had = earlier.groupby(CELL).score.count().reindex(pd.MultiIndex.from_frame(new[CELL]), fill_value=0)
    by_cell = new.assign(is_open=new.status.isin([*UNFINISHED, "too_long"])).groupby(CELL)
    return by_cell.is_open.transform("any") & (by_cell.score.transform("count") < had.to_numpy())


def _joined_usage(before: UsageByScript, now: UsageByScript) -> UsageByScript:
    """Where the store lacks replies that the earlier run had, its count is the fuller one."""
    fuller = {
        script: usage for script, usage in before.items() if usage["calls"] > now.get(script, usage)["calls"]
    }
    return before | now | fuller


def joined(earlier: Run, new: Run) -> Run:
    """Keeps what the same judge scored before and was not asked now: another set, or a gated criterion."""
    before, now = earlier.made_by, new.made_by
    if not before.same_judge(now):
        return new
    unchanged = [script for script, text in before.texts.items() if now.texts.get(script, text) == text]
    asked = (new.rows.status != "gate") & ~_would_lose_a_score(new.rows, earlier.of_scripts(unchanged).rows)
    preferred = [new.rows[asked], earlier.of_scripts(unchanged).rows, new.rows[~asked]]
    rows = pd.concat([part.assign(rank=rank) for rank, part in enumerate(preferred)], ignore_index=True)
    rows = rows[rows["rank"] == rows.groupby(CELL)["rank"].transform("min")].drop(columns="rank")
    made_by = (now if asked.any() else before).with_(
        override_gate=now.override_gate,
        texts=before.texts | now.texts,
        digest_usage=_joined_usage(before.digest_usage, now.digest_usage),
        score_usage=_joined_usage(before.score_usage, now.score_usage),
    )
    if len(rows) > len(new.rows) or not asked.all():  # some of the older replies remain
        made_by = made_by.with_(
            models=before.models | now.models, answered=max(before.answered, now.answered)
        )
    return replace(new, rows=rows, made_by=made_by)


def says_the_same(earlier: Run, new: Run) -> bool:
    """Whether writing the new run would tell nothing that the file does not."""

    def told(run: Run) -> object:
        outcomes = run.rows[[*CELL, "sample", "status", "branch"]].itertuples(index=False)
        recipe = run.made_by.model_dump(include=Recipe.model_fields.keys() - {"models", "asked"})
        return run.fingerprint, set(outcomes), recipe, set(run.made_by.models)

    return told(earlier) == told(new)
