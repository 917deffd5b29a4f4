"""Tables of what intake found."""

from collections.abc import Mapping

import pandas as pd

from bundong.script.intake import Intake
from bundong.script.model import Script


def intake_table(intakes: Mapping[str, Intake]) -> pd.DataFrame:
    """A row a file: its status, and what the parser counted."""
    rows = [
        {"file": name, "characters": len(intake.script.text), **intake.summary()}
        | {"reasons": " ".join(intake.reasons), "speakers": len(intake.script.speakers)}
        for name, intake in intakes.items()
    ]
    columns = ["file", "status", "reasons", "characters", "speakers", "speeches", "acts", "scenes"]
    return pd.DataFrame(rows, columns=columns)


def notices(intakes: Mapping[str, Intake]) -> pd.DataFrame:
    """What each writer is asked to mend."""
    rows = [(name, words) for name, intake in intakes.items() for words in intake.notice]
    return pd.DataFrame(rows, columns=["file", "notice"])


def signal_table(intakes: Mapping[str, Intake]) -> pd.DataFrame:
    """What a juror might want to know of each script."""
    rows = [
        (name, signal.code, signal.message(intake.language))
        for name, intake in intakes.items()
        for signal in intake.signals
    ]
    return pd.DataFrame(rows, columns=["file", "signal", "message"])


def scene_table(script: Script) -> pd.DataFrame:
    """Each scene with its lines, size and speakers."""
    rows = [
        (
            scene.label or "–",
            scene.passages[0].first_line,
            scene.passages[-1].last_line,
            scene.size,
            ", ".join(scene.speakers),
        )
        for scene in script.scenes
    ]
    return pd.DataFrame(rows, columns=["scene", "first_line", "last_line", "characters", "speakers"])


def presence(script: Script) -> pd.DataFrame:
    """Speeches by each speaker (rows) in each scene (columns)."""
    scenes = [scene for scene in script.scenes if scene.speakers]
    counts = [[scene.speakers[name] for scene in scenes] for name in script.speakers]
    return pd.DataFrame(counts, list(script.speakers), [scene.label or "–" for scene in scenes])
