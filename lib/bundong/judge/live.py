"""Layer 5, a model as the judge: one call for each script, criterion and sample."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial

from bundong.judge import digest, prompt
from bundong.judge.client import NEEDLESS, Adaptation, Answer, Asker, Planner, Question, Usage
from bundong.judge.prompt import PromptFile
from bundong.messages import Language
from bundong.study.golden import Golden
from bundong.study.profiles import Profile
from bundong.study.recipe import MODEL, Recipe
from bundong.study.rubric import Criterion, Rubric
from bundong.study.runs import OK, UNFINISHED, Run, run_rows
from bundong.text import fingerprint

RECORDED_SETTINGS = {"base_url", "model", "temperature", "samples", "json_schema", "reading", "epoch"}
# Up to this multiple of the passages' budget, a digest would save next to nothing.
WHOLE_UP_TO = 1.3
# A digest that fails in these ways never came to its gate.
KEPT_STATUSES = {*UNFINISHED, "filtered", "refused", "too_long", "prompt_cut"}
ROUTING = ("provider", "models", "user")  # in `extra_body`, these never reach the model
OnFile = dict[tuple[str, str, str], Answer]  # by script, criterion and sample


@dataclass(frozen=True)
class Askers:
    """The judge and, where it reads digests, the cheap model that makes them."""

    name: str
    prompt: PromptFile
    only_needed_samples: bool
    made: dict[str, digest.Digest]  # by the hash of a text: its digest, where this model has made one
    judge: Asker
    digester: Asker | None = None


def model_recipe(profile: Profile, digester: Profile | None, file: PromptFile) -> Recipe:
    """All that makes this judge the same judge another day."""
    settings = profile.model_dump(include=RECORDED_SETTINGS)
    if profile.reasoning_effort:
        settings["reasoning_effort"] = profile.reasoning_effort
    if profile.extra_body:  # without its values, which may be secret
        settings["extra_body"] = (
            f"{', '.join(sorted(profile.extra_body))} {fingerprint(profile.extra_body)[:12]}"
        )
    if passed_on := _words_sent(digester) if digester else []:  # a digest can repeat them to the judge
        settings["digest_extra_body"] = fingerprint(passed_on)[:12]
    wording = prompt.prompt_fingerprint(file)
    if digester:
        settings |= {"passage_tokens": profile.passage_tokens, "digest_model": digester.model}
        wording = fingerprint([wording, digest.REQUEST, digest.MATERIAL])
    recipe = Recipe(kind=MODEL, prompt=wording, settings=settings)
    if words := [*_words_sent(profile), *passed_on]:
        recipe = recipe.with_(told=fingerprint(words)[:16])
    return recipe.with_(prompt_name=file.name, prompt_text=file.text) if file.name else recipe


def adapted_recipe(file: PromptFile, judge: Adaptation, digester: Adaptation | None = None) -> Recipe:
    """With who answers: the model behind a local address, or the provider that a router is told to use."""
    recipe = model_recipe(judge.profile, digester.profile if digester else None, file)
    each = {"loaded": judge.loaded} | ({"digest_loaded": digester.loaded} if digester else {})
    marks = {key: loaded.mark for key, loaded in each.items()} | {"provider": judge.configured.provider}
    return recipe.with_(
        settings=recipe.settings | {key: mark for key, mark in marks.items() if mark},
        **{key: loaded.name for key, loaded in each.items() if loaded.name},
    )


def _words_sent(profile: Profile) -> list[str]:
    return _words_in({key: value for key, value in profile.extra_body.items() if key not in ROUTING})


def _words_in(value: object) -> list[str]:
    """The texts at any depth, but for the name of a choice, such as `low` or `enabled`."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for item in value for text in _words_in(item)]
    return (
        [value] if isinstance(value, str) and not re.fullmatch(r"[a-z_]{0,30}|\W*|<\S{1,20}>", value) else []
    )


def model_run(
    golden: Golden,
    rubric: Rubric,
    criteria: Sequence[Criterion],
    askers: Askers,
    gated: Collection[tuple[str, str]] = (),
    on_file: OnFile | None = None,
) -> Run:
    """`gated` are the cells, as script and criterion, that are not to be sent. `on_file` need no call."""
    on_file = on_file or {}
    genres = golden.column("genre")
    wanted = {
        script: [criterion for criterion in criteria if (script, criterion.id) not in gated]
        for script in golden.texts
    }
    profile = askers.judge.profile
    samples = range(1, profile.samples + 1)
    majority = profile.samples // 2 + 1
    cells = [
        (script, criterion, sample)
        for script in golden.texts
        for criterion in wanted[script]
        for sample in samples
    ]
    filed = {
        (script, criterion.id, sample): on_file.get((script, criterion.id, str(sample)))
        for script, criterion, sample in cells
    }
    lacking = {cell[0] for cell, answer in filed.items() if not answer or askers.judge.is_open(answer)}
    read = {script: text for script, text in golden.texts.items() if wanted[script]}
    digests = _digests(read, lacking, rubric.language, askers)
    askers.made.update({fingerprint(read[script]): own for script, own in digests.items() if not own.failure})
    failed = {script: made.failure for script, made in digests.items() if made.failure}

    def questions() -> Iterator[Question]:
        for script, text in golden.texts.items():
            whole = prompt.fenced(text)
            any_scale = prompt.reply_schema(*(one.for_genre(genres[script]) for one in wanted[script]))
            for general in () if script in failed else wanted[script]:
                criterion = general.for_genre(genres[script])
                shared = digests[script].material(criterion, profile) if script in digests else [whole]
                asked, breaks = prompt.judging_prompt(askers.prompt, shared, criterion, rubric.language)
                check = partial(prompt.check_reply, criterion=criterion, script=text)
                schema = prompt.reply_schema(criterion)
                for sample in samples:
                    is_spare = askers.only_needed_samples and sample > majority
                    needless_after = partial(_agree, majority) if is_spare else None
                    known = filed[script, general.id, sample]
                    yield Question(
                        asked, schema, check, sample, script, breaks, needless_after, known, any_scale
                    )

    asked = iter(askers.judge.ask_all(questions, sum(cell[0] not in failed for cell in cells), "Judging"))
    rows = []
    score_answers: dict[str, list[Answer]] = {}
    for script, criterion, sample in cells:
        if script in failed:
            answer = filed[script, criterion.id, sample] or _without_digest(failed[script])
        else:
            answer = next(asked)
        score_answers.setdefault(script, []).append(answer)
        branch = criterion.branch_for(genres[script])
        if answer.status != NEEDLESS:
            rows.append(prompt.run_row(script, criterion, sample, answer) | {"branch": branch})
    return Run(askers.name, run_rows(rows), _recipe(askers, digests, score_answers))


def as_the_judge_reads(
    texts: dict[str, str], criteria: dict[str, Criterion], rubric: Rubric, askers: Askers
) -> dict[str, str]:
    """Of each script that is not read whole: its digest, and the passages for its criterion."""
    known = {script: own for script, text in texts.items() if (own := askers.made.get(fingerprint(text)))}
    others = {script: text for script, text in texts.items() if script not in known}
    digests = (known | _digests(others, set(others), rubric.language, askers)).items()
    profile = askers.judge.profile
    return {
        script: "\n\n".join(made.material(criteria[script], profile))
        for script, made in digests
        if not made.failure
    }


def _agree(majority: int, answers: Sequence[Answer]) -> bool:
    """Once more than half of a cell's samples give one score, that is its median."""
    scores = Counter(answer.value["score"] for answer in answers if answer.status == OK)
    return max(scores.values(), default=0) >= majority


def _digests(
    texts: dict[str, str], lacking: set[str], language: Language, askers: Askers
) -> dict[str, digest.Digest]:
    """Of the scripts that the judge is not to read whole. Only those `lacking` a score are paid for."""
    if not askers.digester:
        return {}
    profile = askers.judge.profile
    most = WHOLE_UP_TO * profile.passage_tokens
    long = {script: text for script, text in texts.items() if profile.tokens(text) > most}
    needed = {script: text for script, text in long.items() if script in lacking}
    made = dict(digest.digests(needed, language, askers.digester))
    if scored := {script: text for script, text in long.items() if script not in lacking}:
        made |= digest.digests(scored, language, Planner(askers.digester.adaptation, askers.digester.store))
    return made


def _recipe(
    askers: Askers, digests: dict[str, digest.Digest], score_answers: dict[str, list[Answer]]
) -> Recipe:
    profile = askers.judge.profile
    each = {"adapted": askers.judge, "digest_adapted": askers.digester}
    everything = [answer for answers in score_answers.values() for answer in answers]
    digester = askers.digester.adaptation if askers.digester else None
    return adapted_recipe(askers.prompt, askers.judge.adaptation, digester).with_(
        **{
            name: asker.adaptation.changes
            for name, asker in each.items()
            if asker and asker.adaptation.changes
        },
        models=_replies_by_model(everything),
        answered=max((answer.received for answer in everything), default=""),
        digest_usage=_usage({script: made.answers for script, made in digests.items()}),
        score_usage=_usage(score_answers),
        currency=profile.prices.currency if profile.prices else "",
    )


def _replies_by_model(answers: Sequence[Answer]) -> dict[str, int]:
    counts: dict[str, float] = {}
    for answer in answers:
        for model, share in ({answer.model: 1} if answer.model else answer.models_on_file).items():
            counts[model] = counts.get(model, 0) + share
    return {model: max(1, round(count)) for model, count in counts.items()}


def _without_digest(failure: Answer) -> Answer:
    status = failure.status if failure.status in KEPT_STATUSES else "no_digest"
    return Answer(status, reason=f"its digest failed: {failure.reason}")


def _usage(answers: dict[str, list[Answer]]) -> dict[str, dict[str, float]]:
    return {script: asdict(sum((answer.usage for answer in own), Usage())) for script, own in answers.items()}
