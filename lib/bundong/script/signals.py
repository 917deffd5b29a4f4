"""What a juror may want to know about a script's shape. None of it is a fault: a monologue is a form."""

import re
from collections import Counter
from typing import Any, NamedTuple

from bundong.messages import Language, say
from bundong.script.cast import short_forms
from bundong.script.doubts import doubts
from bundong.script.model import SPOKEN, Script
from bundong.text import fold

DOMINANT_SHARE = 0.9
SHORT_ENDING = 0.2
NAMES_SHOWN = 8
ON_THE_COUNTS = ("one_voice", "late_character", "not_in_cast", "no_directions")
_INLINE_DIRECTION = re.compile(r"[(\[〔（]")
_EVERYONE = {"모두", "일동", "다같이", "함께", "둘", "all", "both"}
# A line that speaks to a model judge, or that imitates the fence around a script in our prompts.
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
    shares = [
        (name, count / tally.total())
        for tally in (said, Counter(script.speakers))
        for name, count in tally.most_common(1)
        if count
    ]
    return max(shares, key=lambda share: share[1], default=("", 0))


def measures(script: Script) -> dict[str, float]:
    """The script's shape in numbers."""
    scenes = script.scenes
    inline = sum(bool(_INLINE_DIRECTION.search(speech.text)) for speech in script.speeches)
    return {
        "speakers": len(script.speakers),
        "speeches": len(script.speeches),
        "acts": script.act_headings,
        "scenes": script.scene_headings,
        "directions": inline + sum(passage.kind == "direction" for passage in script.passages),
        "top_speaker_share": _most_heard(script)[1],
        "last_scene_ratio": scenes[-1].size / max(1, scenes[-2].size) if len(scenes) > 1 else 1,
    }


def _late_characters(script: Script) -> list[str]:
    """Those who first speak in the last scene."""
    earlier = {name for scene in script.scenes[:-1] for name in scene.speakers}
    if not earlier:
        return []
    return [
        name for name in script.scenes[-1].speakers if name not in earlier and fold(name) not in _EVERYONE
    ]


def _not_in_cast(script: Script) -> list[str]:
    forms = short_forms(script.cast) | _EVERYONE
    entries = [fold(name) for name in script.cast]

    def is_listed(name: str) -> bool:
        unnumbered = fold(name).rstrip("0123456789")
        if unnumbered in forms or set(map(fold, name.split())) <= forms:
            return True
        return any(unnumbered in entry for entry in entries)

    return [name for name in script.speakers if not is_listed(name)]


def signals(script: Script) -> list[Signal]:
    """While the parser doubts who speaks, it says so, and raises nothing that rests on its counts."""
    raised = _of_shape(script)
    if not (unsure := doubts(script)):
        return raised
    told = []
    if unsure.silent:
        lines = sorted({number for own in unsure.silent.values() for number in own})
        values = {"names": _listed(list(unsure.silent)), "lines": _listed(lines)}
        told.append(Signal("silent_cast" if lines else "unknown_cast", dict(values)))
    if unsure.leftovers:
        told.append(
            Signal("leftover_cues", {"count": len(unsure.leftovers), "lines": _listed(unsure.leftovers)})
        )
    return told + [signal for signal in raised if signal.code not in ON_THE_COUNTS]


def _of_shape(script: Script) -> list[Signal]:
    shape = measures(script)
    raised = []
    name, share = _most_heard(script)
    if share >= DOMINANT_SHARE:
        raised.append(Signal("one_voice", {"name": name, "share": share}))
    if shape["last_scene_ratio"] <= SHORT_ENDING:
        raised.append(Signal("short_ending", {"share": shape["last_scene_ratio"]}))
    if late := _late_characters(script):
        raised.append(Signal("late_character", {"names": _listed(late)}))
    if script.speeches and not shape["directions"]:
        raised.append(Signal("no_directions", {}))
    if script.cast and (unlisted := _not_in_cast(script)):
        raised.append(Signal("not_in_cast", {"names": _listed(unlisted)}))
    if lines := lines_to_the_judge(script.text):
        first = lines[min(lines)][:120]
        raised.append(Signal("addresses_judge", {"lines": _listed(list(lines)), "text": first}))
    return raised
