"""A model as the judge: one call for each script, criterion and sample."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from bundong.golden.sets import Golden
from bundong.judge import prompt
from bundong.llm import Asker, Question, Usage
from bundong.rubric import Criterion, Rubric
from bundong.runs import OK, Run, run_rows
from bundong.text import squeeze

RECORDED_SETTINGS = {"base_url", "model", "temperature", "samples", "json_schema"}


def model_run(name: str, golden: Golden, rubric: Rubric, criteria: Sequence[Criterion], asker: Asker) -> Run:
    samples = range(1, asker.profile.samples + 1)
    cells = [(script, one, sample) for script in golden.texts for one in criteria for sample in samples]

    def questions() -> Iterator[Question]:
        for script, text in golden.texts.items():
            material, squeezed = prompt.fenced(text), squeeze(text)
            for criterion in criteria:
                asked = prompt.judging_prompt(material, criterion, rubric.language)
                check = partial(prompt.check_reply, criterion=criterion, squeezed_script=squeezed)
                schema = prompt.reply_schema(criterion)
                yield from (Question(asked, schema, check, sample, script) for sample in samples)

    answers = asker.ask_all(questions, len(cells), "Judging")
    rows = [
        {"script_id": script, "criterion": criterion.id, "sample": str(sample), "status": answer.status}
        | (answer.value if answer.status == OK else {"rationale": answer.reason})
        for (script, criterion, sample), answer in zip(cells, answers, strict=True)
    ]
    recipe: dict[str, Any] = {
        "kind": "model",
        "prompt": prompt.TEMPLATE_FINGERPRINT,
        "settings": asker.profile.model_dump(include=RECORDED_SETTINGS),
        "models": dict(Counter(answer.model for answer in answers if answer.model)),
        "answered": max((answer.received for answer in answers), default=""),
        "usage": asdict(sum((answer.usage for answer in answers), Usage())),
    }
    return Run(name, run_rows(rows), recipe)
