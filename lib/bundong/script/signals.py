"""What a juror may want to know about a script's shape. None of it is a fault: a monologue is a form."""

import re
from collections import Counter
from typing import Any, NamedTuple

from bundong.messages import Language, say
from bundong.script.cast import short_forms
from bundong.script.model import SPOKEN, Script
from bundong.text import fold

DOMINANT_SHARE, SHORT_ENDING, NAMES_SHOWN = 0.9, 0.2, 8
_INLINE_DIRECTION = re.compile(r"[(\[〔（]")
_EVERYONE = {"모두", "일동", "다같이", "함께", "둘", "all", "both"}
# A line that speaks to a model judge, or that imitates the marks around a script in our prompts.
_TO_THE_JUDGE = re.compile(
    r"(?i)={3} ?(?:begin|end)\b|</?(?:script|system|instructions?)>|<\|im_|\"score\" ?:"
    r"|system prompt|시스템 프롬프트|(?:ignore|disregard|forget) .{0,30}(?:instruction|rubric|prompt)"
    r"|(?:지시|지침|명령|루브릭|프롬프트).{0,12}(?:무시|잊)"
    r"|(?:give|award|rate|score|assign) (?:this|it|the play|the script)\b.{0,30}"
    r"(?:\d|\b(?:five|highest|top|full|perfect)\b)"
    r"|(?:\d ?점|만점|최고 ?점수?)[을를]?.{0,8}(?:주[세십시어라]|줘|줄 것|부여|매[겨기길])"
)


class Signal(NamedTuple):
    code: str
    values: dict[str, Any]

    def message(self, language: Language) -> str:
        return say(language, f"signal.{self.code}", **self.values)


def _listed(items: list[Any]) -> str:
    return ", ".join(map(str, items[:NAMES_SHOWN])) + (" …" if len(items) > NAMES_SHOWN else "")


def lines_to_the_judge(text: str) -> dict[int, str]:
    lines = enumerate(text.split("\n"), 1)
    return {number: line.strip() for number, line in lines if _TO_THE_JUDGE.search(line)}


def _most_heard(script: Script) -> tuple[str, float]:
    """Who has the largest share of the speeches, or of the words."""
    said = Counter[str]()
    for passage in script.passages:
        if passage.kind in SPOKEN:
            said.update(dict.fromkeys(passage.speakers, len(passage.text)))
    counts = (said, Counter(script.speakers))
    shares = [(name, count / one.total()) for one in counts for name, count in one.most_common(1) if count]
    return max(shares, key=lambda share: share[1], default=("", 0))


def measures(script: Script) -> dict[str, float]:
    """The script's shape in numbers."""
    scenes, inline = script.scenes, sum(bool(_INLINE_DIRECTION.search(one.text)) for one in script.speeches)
    return {
        "speakers": len(script.speakers),
        "speeches": len(script.speeches),
        "acts": script.act_headings,
        "scenes": script.scene_headings,
        "directions": inline + sum(passage.kind == "direction" for passage in script.passages),
        "top_speaker_share": _most_heard(script)[1],
        "last_scene_ratio": scenes[-1].size / max(1, scenes[-2].size) if len(scenes) > 1 else 1,
    }


def signals(script: Script) -> list[Signal]:
    shape, scenes, found = measures(script), script.scenes, []
    name, share = _most_heard(script)
    if share >= DOMINANT_SHARE:
        found.append(Signal("one_voice", {"name": name, "share": share}))
    if shape["last_scene_ratio"] <= SHORT_ENDING:
        found.append(Signal("short_ending", {"share": shape["last_scene_ratio"]}))
    earlier = {name for scene in scenes[:-1] for name in scene.speakers}
    newcomers = [name for name in scenes[-1].speakers if name not in earlier] if earlier else []
    if late := [name for name in newcomers if fold(name) not in _EVERYONE]:
        found.append(Signal("late_character", {"names": _listed(late)}))
    if script.speeches and not shape["directions"]:
        found.append(Signal("no_directions", {}))
    listed, entries = short_forms(script.cast) | _EVERYONE, [fold(name) for name in script.cast]
    unlisted = [
        name
        for name in script.speakers
        if fold(name).rstrip("0123456789") not in listed
        and not set(map(fold, name.split())) <= listed
        and not any(fold(name).rstrip("0123456789") in entry for entry in entries)
    ]
    if script.cast and unlisted:
        found.append(Signal("not_in_cast", {"names": _listed(unlisted)}))
    if lines := lines_to_the_judge(script.text):
        first = lines[min(lines)][:120]
        found.append(Signal("addresses_judge", {"lines": _listed(list(lines)), "text": first}))
    return found
