"""The samples that a judge's run files already hold. Git carries those, and not the reply store."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bundong.errors import InputError
from bundong.judge import prompt
from bundong.judge.client import Answer
from bundong.judge.live import OnFile
from bundong.judge.model import Model
from bundong.study.golden import Golden
from bundong.study.rubric import Criterion, Rubric
from bundong.study.runs import OK, UNFINISHED, Run, read_recipe

NEVER_ANSWERED = (*UNFINISHED, "too_long", "gate", "open")


def answers_on_file(model: Model, golden: Golden, rubric: Rubric) -> OnFile:
    """From this version's run, and else from another version that put the very same question."""
    answers: OnFile = {}
    others = [other for other in model.space.rubrics if other.version != rubric.version]
    for earlier in [*others, rubric]:
        recipe = read_recipe(model.space.run_path(earlier.version, model.name))
        if recipe.same_judge(model.recipe):
            with suppress(InputError):  # a run that cannot be read spares no call
                run = model.space.stored_run(earlier, model.name)
                answers |= _still_asked(run, earlier, golden, rubric, model.profile.asks)
    return answers


def _questions(rubric: Rubric) -> dict[tuple[str, str], tuple[str, str]]:
    """All that a rubric adds to a call, by criterion and branch. The focus chooses a digest's passages."""

    def question(criterion: Criterion) -> tuple[str, str]:
        return prompt.task(criterion, rubric.language), criterion.focus

    return {
        (criterion.id, branch): question(criterion.for_genre(branch))
        for criterion in rubric.criteria
        for branch in ("", *criterion.branches)
        if criterion.method == "llm"
    }


def _still_asked(
    run: Run, earlier: Rubric, golden: Golden, rubric: Rubric, asks: int
) -> Iterator[tuple[tuple[str, str, str], Answer]]:
    then, now = _questions(earlier), _questions(rubric)
    genres = golden.column("genre")
    unchanged = dict(golden.scored_hashes.items() & run.made_by.texts.items())
    rows = run.of_scripts(unchanged).rows
    made = Answer(asks=asks, received=run.made_by.answered, models_on_file=_shares(run))
    for row in rows[~rows.status.isin(NEVER_ANSWERED)].to_dict("records"):
        script, criterion = row["script_id"], rubric.criterion(row["criterion"])
        question = criterion and now.get((criterion.id, criterion.branch_for(genres[script])))
        if question and question == then.get((row["criterion"], row["branch"])):
            said = {key: row[key] for key in ("score", "rationale", "quote")}
            outcome = {"value": said} if row["status"] == OK else {"reason": row["rationale"]}
            yield (script, row["criterion"], row["sample"]), replace(made, status=row["status"], **outcome)


def _shares(run: Run) -> dict[str, float]:
    """A run file does not say which of its models gave which reply."""
    total = sum(run.made_by.models.values())
    return {model: count / total for model, count in run.made_by.models.items()}
