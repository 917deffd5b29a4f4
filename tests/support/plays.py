"""Invented Korean plays of any length, a workspace for them, and a model that digests them honestly."""

import random
import re
from collections.abc import Mapping
from itertools import accumulate, cycle, islice
from pathlib import Path

from support.loopback import Body, fair, prompt_of

SYLLABLES = (
    "가강거고구그기나너노누눈달더도돌두들라로루리마머모무물미바발버"
    "보부비사산서소손수시아어오우이자저조주지차초치타파포하해호"
)
PARTICLES = ["", "", "은", "는", "이", "을", "를", "에", "도", "에서"]
ENDINGS = ["했어.", "이야.", "하니?", "잖아.", "할까?", "해요.", "구나!", "거든."]
NAMES = [
    "민수",
    "지영",
    "순자",
    "영호",
    "태식",
    "미란",
    "은희",
    "동철",
    "재훈",
    "소라",
    "정임",
    "병구",
    "만복",
    "옥분",
    "상우",
    "혜진",
]
SUMMARY_CHARACTERS, EXCERPT_CHARACTERS = 100, 50
_LABEL = re.compile(r"^\[\d+\] .*\((?:whole|its \w+ only)\)$", re.M)
_FENCED = re.compile(r"^=== BEGIN (\w+) ===\n(.*?)\n=== END \1 ===$", re.S | re.M)


def play(seed: int, characters: int = 80_000, scenes: int = 25, headings: bool = True) -> str:
    """About `characters` long. Scenes differ in length, cast, pace and share of directions."""
    rng = random.Random(seed)
    stems = ["".join(rng.choices(SYLLABLES, k=rng.choice([1, 2, 2, 3]))) for _ in range(1_500)]
    frequency = list(accumulate(1 / (rank + 10) for rank in range(len(stems))))
    cast = rng.sample(NAMES, 7)

    def sentence(ending: str) -> str:
        *words, verb = rng.choices(stems, cum_weights=frequency, k=rng.randint(2, 6))
        return " ".join([*(word + rng.choice(PARTICLES) for word in words), verb + ending])

    lines, size = [f"{stems[0]}의 {stems[1]}", ""], 0
    ends = list(accumulate(rng.uniform(0.6, 1.4) for _ in range(scenes)))
    for at, end in enumerate(ends):
        act, scene = divmod(at, 5)
        new = [*([] if scene else ["", f"제{act + 1}막"]), "", f"제{scene + 1}장", ""] if headings else []
        new.append(f"({sentence('한다.')})")
        on_stage, pace, directions = rng.sample(cast, rng.randint(2, 6)), rng.randint(1, 5), rng.random() / 4
        while new or size < characters * end / ends[-1]:
            on_stage.append(on_stage.pop(rng.randrange(len(on_stage) - 1)))
            said = " ".join(sentence(rng.choice(ENDINGS)) for _ in range(rng.randint(1, pace)))
            new.append(f"{on_stage[-1]}: {said}")
            if rng.random() < directions:
                new.append(f"({on_stage[-1]}, {sentence('한다.')})")
            lines += new
            size, new = size + sum(len(line) + 1 for line in new), []
    return "\n".join(lines).strip() + "\n"


def blocks(prompt: str) -> list[str]:
    """The fenced texts: a digest prompt's scenes, a judge's digest and passages, or one whole script."""
    return [text for _, text in _FENCED.findall(prompt)]


def is_digest(body: Body) -> bool:
    return prompt_of(body).startswith("You are making a digest")


def summary_of(scene: str) -> str:
    """Two sentences' worth of the scene's words, backwards, so that it is no quote."""
    words = " ".join(islice(cycle(reversed(re.findall(r"\w+", scene) or ["침묵"])), SUMMARY_CHARACTERS))
    return words[: SUMMARY_CHARACTERS - 1] + "."


def honest(body: Body) -> Body:
    """A usable reply to either layer, made from the prompt's own text."""
    texts = blocks(prompt_of(body))
    lines = [max(_LABEL.sub("", text).splitlines(), key=len)[:EXCERPT_CHARACTERS] for text in texts]
    if not is_digest(body):
        return fair(body) | {"quotes": lines[-1:], "reasoning": summary_of(texts[-1])}
    return {
        "cast": list(dict.fromkeys(re.findall(r"^(\w+): ", "\n".join(texts), re.M))),
        "scenes": [
            {"excerpt": line, "summary": summary_of(text)} for line, text in zip(lines, texts, strict=True)
        ],
    }


def verbatim_by_third(text: str, passages: str) -> list[int]:
    """Characters of the play's lines that the passages hold, in its beginning, middle and end."""
    counts, at = [0, 0, 0], 0
    for line in passages.splitlines():
        if (found := text.find(line, at)) >= 0:
            counts[found * 3 // len(text)] += len(line)
            at = found + len(line)
    return counts


def workspace(root: Path, texts: Mapping[str, str], rubric: str) -> Path:
    """These scripts under this rubric (YAML, version v1.0), with one rater, so that no gate stops a run."""
    criteria = re.findall(r"- id: (\w+)", rubric)
    ratings = [f"{script},{one},kim,{1 + at % 3}\n" for at, script in enumerate(texts) for one in criteria]
    files = {f"golden/dev/scripts/{script}.txt": text for script, text in texts.items()} | {
        "golden/dev/ratings.csv": "script_id,criterion,rater,score\n" + "".join(ratings),
        "rubrics/v1.0.yaml": rubric,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root
