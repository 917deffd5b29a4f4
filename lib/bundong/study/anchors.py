"""The scripts that a rubric shows to the judge with their answer attached."""

import re
from collections.abc import Sequence

from bundong.study.golden import Golden
from bundong.study.rubric import Criterion, Rubric
from bundong.text import squeeze

# A shorter anchor, such as "그래.", stands in many scripts by chance.
LEAST_TELLING_LETTERS = 12
LEAST_TELLING_BYTES = 36  # of one sentence: twelve Korean letters, or three times as many Latin ones
_BETWEEN_SENTENCES = re.compile(r"[\n/:.?!…\"“”‘’「」『』()]")


def shown_scripts(golden: Golden, criterion: Criterion, prompt: str = "") -> set[str]:
    """Those that an anchor names, and those whose words stand anywhere in this wording."""
    names = golden.names if criterion.anchor_scripts else None
    named = {script for name in criterion.anchor_scripts if names and (script := names.find(name))}
    return named | repeated_scripts(golden, criterion, prompt)


def repeated_scripts(golden: Golden, criterion: Criterion, prompt: str = "") -> set[str]:
    anchors = [anchor.text for anchor in criterion.anchors]
    passages = {squeeze(part) for text in anchors for part in [text, *text.split(" / ")]}
    passages = {passage for passage in passages if len(passage) >= LEAST_TELLING_LETTERS}
    wording = "\n".join([*criterion.wording.values(), *anchors, prompt]) if criterion.method == "llm" else ""
    sentences = map(squeeze, _BETWEEN_SENTENCES.split(wording))
    passages |= {sentence for sentence in sentences if len(sentence.encode()) >= LEAST_TELLING_BYTES}
    return {script for script, text in golden.squeezed.items() if any(one in text for one in passages)}


def anchor_sources(golden: Golden, rubrics: Sequence[Rubric]) -> set[str]:
    """The scripts that any criterion of these rubrics shows."""
    criteria = (criterion for rubric in rubrics for criterion in rubric.criteria)
    return {script for criterion in criteria for script in shown_scripts(golden, criterion)}
