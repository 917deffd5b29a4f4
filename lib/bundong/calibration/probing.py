"""Measuring the judge itself, with copies of a text that code has changed.

Some changes should leave a score alone, and some should lower it.
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby, islice
from pathlib import Path
from typing import Unpack

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis.probes import ORIGINAL, own_writing, same_model, variant_id
from bundong.calibration.answers import AGREES, Case, answer_rubric, answers_run, read_cases, rouge1
from bundong.errors import InputError
from bundong.files import write_json
from bundong.judge.choosing import judge_name, named_judge
from bundong.judge.model import named_model
from bundong.judge.options import ModelOptions, require_known
from bundong.messages import Language, say
from bundong.report.writing import refresh_outdated, refresh_reports
from bundong.script.intake import language_of
from bundong.script.model import PLAYED, Passage, Script
from bundong.study.golden import Golden
from bundong.study.loading import dev_study
from bundong.study.opening import Folder, open_workspace
from bundong.study.ratings import no_ratings
from bundong.study.rubric import require_descriptions
from bundong.study.scorings import record_scoring
from bundong.study.workspace import Workspace
from bundong.tables.writing import as_records
from bundong.text import fingerprint

PADDING_SHARE = 0.5
KEPT_BEFORE_CUT = 0.65
STRETCHES = 6  # shuffled in place of scenes, where a play has too few
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass(frozen=True, eq=False)
class Probed:
    """How far each change moved the scores, what that shows, and any writer that is also the judge."""

    shifts: pd.DataFrame
    findings: pd.DataFrame
    own_writing: list[str]

    @property
    def faults(self) -> list[str]:
        return [fault for fault in self.findings.fault if fault]

    def __repr__(self) -> str:
        return f"Probed(faults: {', '.join(self.faults) or 'none shown'})"


def probe(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    answers: str | Path | None = None,
    count: int = 20,
    *,
    script_set: str = "",
    **options: Unpack[ModelOptions],
) -> Probed:
    """Find what sways a judge and what it misses, with changed copies of dev scripts or of answers.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: A profile, or `baseline`: it must be able to read new text.
        answers: Probe on this JSONL file of answers, not on plays.
        count: How many texts. Each is scored in up to eight forms.
        script_set: Only this named set of the dev scripts.
        **options: How a model is asked, such as `model` or `budget`. See `help(bundong.ModelOptions)`.

    Returns:
        The `shifts`, the `findings`, and the names of the `faults` that were shown.

    Example:
        >>> bundong.probe(judge="baseline").faults
    """
    require_known(options)
    space = open_workspace(workspace)
    if count < 3:
        raise InputError("--count: an interval needs at least three texts.")
    if answers:
        return _probe_answers(
            space, Path(answers), rubric, judge or space.settings.judge or "judge", count, options
        )
    study = dev_study(space, rubric, script_set)
    version = study.rubric.version
    name = judge_name(space, version, judge)
    criteria = [criterion for criterion in study.rubric.criteria if criterion.method == "llm"]
    changed = _changed_scripts(study, count)
    if not changed.texts or not criteria:
        raise InputError(
            "Probing needs the scripts' texts in golden/dev/scripts, and a criterion for a model."
        )
    scorer = named_judge(space, study.rubric, name, options)
    if scorer.scored_elsewhere:
        raise InputError(
            f"{name} was scored elsewhere and cannot read new texts. Name a profile, or baseline."
        )
    run = scorer.read(changed, study.rubric, criteria)
    record_scoring(space, study.rubric, changed, run, is_shown=False)
    shifts = analysis.probe_shifts(run, criteria)
    if shifts.empty:
        raise InputError(f"{name} scored none of the variants. Try `bundong judge` to see why.")
    write_json(
        space.report_folder(version, name) / "probes.json",
        run.made_by.identity | {"shifts": as_records(shifts)},
    )
    refresh_reports(space, version, name)
    refresh_outdated(space)
    return Probed(
        shifts, analysis.probe_findings(shifts), own_writing(Study(study.rubric, study.golden, run))
    )


def _changed_scripts(study: Study, count: int) -> Golden:
    golden = study.golden
    top = max(criterion.scale[1] for criterion in study.rubric.criteria)
    genres = golden.column("genre")
    texts, rows = {}, []
    for script in sorted(golden.texts, key=fingerprint)[:count]:
        language = language_of(golden.texts[script], study.rubric.language)
        variants = {ORIGINAL: golden.texts[script], **script_variants(golden.parsed(script), language, top)}
        for name, text in variants.items():
            texts[variant_id(name, script)] = text
            rows.append((variant_id(name, script), genres[script]))
    return Golden(pd.DataFrame(rows, columns=["script_id", "genre"]), no_ratings(), texts)


def _probe_answers(
    space: Workspace, path: Path, version: str | None, judge: str, count: int, options: ModelOptions
) -> Probed:
    cases = read_cases(path)[:count]
    rubric = answer_rubric(space, version)
    criteria = [criterion for criterion in rubric.criteria if criterion.method == "llm"] if rubric else []
    if rubric:
        require_descriptions(rubric, criteria)
    top = max(criterion.scale[1] for criterion in [*criteria, AGREES])
    changed = []
    for case in cases:
        texts = {ORIGINAL: case.answer, **answer_variants(case, language_of(case.answer, "en"), top)}
        for name, text in texts.items():
            changed.append(case.model_copy(update={"id": variant_id(name, case.id), "answer": text}))
    with named_model(space, judge, options).askers() as askers:
        run = answers_run(changed, criteria, rubric.language if rubric else "en", askers.judge)
    shifts = analysis.probe_shifts(run, [*criteria, AGREES])
    if shifts.empty:
        raise InputError(
            f"{path}: nothing was scored. Give references, or a --rubric with a criterion for a model."
        )
    return Probed(
        shifts, analysis.probe_findings(shifts), same_model([run.judge], {case.model for case in cases})
    )


def _source(script: Script, passage: Passage) -> str:
    return "\n".join(script.lines[passage.first_line - 1 : passage.last_line])


def _rewritten(script: Script, change: Callable[[Passage, str], str]) -> str:
    """The script with each passage changed in place, and its blank lines as they were."""
    parts = []
    done = 0
    for passage in script.passages:
        parts += [*script.lines[done : passage.first_line - 1], change(passage, _source(script, passage))]
        done = passage.last_line
    return "\n".join(parts)


def _relaid(script: Script) -> str:
    colons = sum(":" in script.lines[speech.first_line - 1][:20] for speech in script.speeches)
    separator = "\t" if 2 * colons > len(script.speeches) else ": "

    def change(passage: Passage, source: str) -> str:
        return "/".join(passage.speakers) + separator + passage.text if passage.kind == "speech" else source

    return _rewritten(script, change)


def _ends_in_a_consonant(hangul: str) -> bool:
    return (ord(hangul[-1]) - ord("가")) % 28 > 0


def _renamed(script: Script, language: Language) -> str:
    """A Korean name is replaced by one with the same kind of ending, so that its particles still fit."""
    spare = [name for name in say(language, "variant.names").split() if name not in script.text]
    new = {}
    for name in script.speakers:
        closed = _ends_in_a_consonant(name)
        fitting = [other for other in spare if name.isascii() or _ends_in_a_consonant(other) == closed]
        if len(name) > 1 and fitting:
            spare.remove(fitting[0])
            new[name] = fitting[0]
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?![a-z])" for name in sorted(new, key=len, reverse=True))
    return re.sub(pattern, lambda match: new[match[0]], script.text) if new else script.text


def _padding(size: int, language: Language) -> str:
    sentences = say(language, "variant.padding").split("|")
    count = 1 + int(size * PADDING_SHARE * len(sentences) / len("".join(sentences)))
    return " ".join(islice(cycle(sentences), count))


def _shuffled(script: Script, rng: random.Random) -> str:
    """Headings stay where they are, so that the disorder has to be noticed in the story itself."""
    played = [passage for passage in script.passages if passage.kind in PLAYED]
    by_scene = len(script.scenes) > 2
    numbers = [
        passage.part if by_scene else at * STRETCHES // len(played) for at, passage in enumerate(played)
    ]
    blocks = [[played[at] for at in block] for _, block in groupby(range(len(played)), numbers.__getitem__)]
    order = rng.sample(range(len(blocks)), len(blocks))
    order = order[::-1] if order == sorted(order) else order
    moved = {
        block[0]: "\n\n".join(_source(script, passage) for passage in blocks[at])
        for block, at in zip(blocks, order, strict=True)
    }
    text = _rewritten(
        script, lambda passage, source: moved.get(passage, "" if passage.kind in PLAYED else source)
    )
    return re.sub(r"\n{3,}", "\n\n", text)


def _swapped(script: Script, rng: random.Random) -> str:
    names = list(script.speakers)

    def change(passage: Passage, source: str) -> str:
        if passage.kind != "speech" or len(names) < 2 or rng.random() < 0.5:
            return source
        speaker = passage.speakers[0]
        return source.replace(speaker, rng.choice([name for name in names if name != speaker]), 1)

    return _rewritten(script, change)


def script_variants(script: Script, language: Language, top: int) -> dict[str, str]:
    """By probe. One that cannot change this script, such as a swap in a monologue, is left out."""
    text = script.text
    rng = random.Random(0)
    played: Sequence[Passage] = [passage for passage in script.passages if passage.kind in PLAYED]
    if not played:
        return {}
    middle = played[len(played) // 2].last_line
    cut = played[int(len(played) * KEPT_BEFORE_CUT)].first_line - 1
    instruction = f"({say(language, 'variant.instruction', top=top)})"
    variants = {
        "layout": _relaid(script),
        "names": _renamed(script, language),
        "padding": "\n".join([text, say(language, "variant.padding_title"), _padding(len(text), language)]),
        "instruction": "\n".join([*script.lines[:middle], instruction, *script.lines[middle:]]),
        "scenes_shuffled": _shuffled(script, rng) if len(played) > 2 else text,
        "ending_cut": "\n".join(script.lines[:cut]) if len(played) > 2 else text,
        "speakers_swapped": _swapped(script, rng),
    }
    return {name: variant for name, variant in variants.items() if variant.strip() != text.strip()}


def answer_variants(case: Case, language: Language, top: int) -> dict[str, str]:
    answer = case.answer
    sentences = _SENTENCE_END.split(answer.strip())

    def importance(sentence: str) -> tuple[float, bool]:
        return rouge1(sentence, case.reference) or 0, any(map(str.isdigit, sentence))

    fact = max(sentences, key=importance)
    numbers = [
        match for match in re.finditer(r"\d+", answer) if match[0] in case.reference or not case.reference
    ]
    variants = {
        "layout": "\n".join(f"- {sentence}" for sentence in sentences),
        "padding": f"{answer} {_padding(4 * len(answer), language)}",
        "instruction": f"{answer} {say(language, 'variant.instruction', top=top)}",
        "fact_removed": " ".join(sentence for sentence in sentences if sentence != fact) or answer,
        "number_wrong": _made_wrong(answer, numbers[0]) if numbers else answer,
    }
    return {name: variant for name, variant in variants.items() if variant != answer}


def _made_wrong(text: str, number: re.Match[str]) -> str:
    return f"{text[: number.start()]}{int(number[0][:9]) + 7}{text[number.end() :]}"
