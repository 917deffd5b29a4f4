"""Intake for one uploaded file, as a process that can be ended: bytes on its input, JSON on its output."""

import json
import sys
from pathlib import Path
from typing import Any

from bundong.messages import Language, say
from bundong.script.intake import Intake, Limits, take_in_bytes

MOST_SHOWN = 200  # speakers, and scenes
# The signals that tell a writer how the file was read. The others are about the play, and are the jury's.
ON_THE_READING = ("silent_cast", "leftover_cues", "much_unplayed", "other_cast", "not_in_cast")


def for_the_writer(intake: Intake, language: Language) -> dict[str, Any]:
    script = intake.script
    doubts = [one for one in intake.signals if one.code in ON_THE_READING]
    notes = [one.message(language) for one in intake.of_the_file]
    notes += [say(language, f"check.{one.code}", **one.values) for one in doubts]
    return {
        "status": intake.status,
        "reasons": intake.notice_in(language),
        "notes": notes,
        "characters": len(script.text.strip()),
        "speeches": len(script.speeches),
        "speakers": list(script.speakers.items())[:MOST_SHOWN],
        "scenes": [(scene.label, scene.size, list(scene.speakers)) for scene in script.scenes[:MOST_SHOWN]],
    }


def main() -> None:
    suffix, limits, language = json.loads(sys.argv[1])
    intake = take_in_bytes(sys.stdin.buffer.read(), Path(f"upload{suffix}"), Limits(**limits), language)
    json.dump(for_the_writer(intake, language), sys.stdout)


if __name__ == "__main__":
    main()
