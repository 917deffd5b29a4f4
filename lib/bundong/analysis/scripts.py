"""Tables of what intake found."""

from collections.abc import Mapping

import pandas as pd

from bundong.script.intake import Intake
from bundong.script.model import Script


def intake_table(intakes: Mapping[str, Intake]) -> pd.DataFrame:
    rows = [
        {"file": name, "characters": len(one.script.text), **one.summary()}
        | {"reasons": " ".join(one.reasons), "speakers": len(one.script.speakers)}
        for name, one in intakes.items()
    ]
    columns = ["file", "status", "reasons", "characters", "speakers", "speeches", "acts", "scenes"]
    return pd.DataFrame(rows, columns=columns)


def notices(intakes: Mapping[str, Intake]) -> pd.DataFrame:
    rows = [(name, words) for name, one in intakes.items() for words in one.notice]
    return pd.DataFrame(rows, columns=["file", "notice"])


def signal_table(intakes: Mapping[str, Intake]) -> pd.DataFrame:
    rows = [
        (name, signal.code, signal.message(one.language))
        for name, one in intakes.items()
        for signal in one.signals
    ]
    return pd.DataFrame(rows, columns=["file", "signal", "message"])


def scene_table(script: Script) -> pd.DataFrame:
    rows = [
        (
            one.label or "–",
            one.passages[0].first_line,
            one.passages[-1].last_line,
            one.size,
            ", ".join(one.speakers),
        )
        for one in script.scenes
    ]
    return pd.DataFrame(rows, columns=["scene", "first_line", "last_line", "characters", "speakers"])


def presence(script: Script) -> pd.DataFrame:
    """Speeches by each speaker (rows) in each scene (columns)."""
    scenes = [scene for scene in script.scenes if scene.speakers]
    counts = [[scene.speakers[name] for scene in scenes] for name in script.speakers]
    return pd.DataFrame(counts, list(script.speakers), [scene.label or "–" for scene in scenes])
