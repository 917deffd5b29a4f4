"""Whether an author lets their script be used beyond its own review."""

from collections.abc import Iterable, Mapping
from typing import Any

from bundong.data.golden import Golden
from bundong.errors import refuse
from bundong.tabular.scores import YES_NO
from bundong.text import fold

FOR_CALIBRATION = ("calibration", "both")
_ANSWERS = dict.fromkeys(
    ["both", "1", "동의", "동의함", "동의합니다", "모두", "calibrationtraining", "보정학습"], "both"
)
_ANSWERS |= {word: "both" for word, yes in YES_NO.items() if yes}
_ANSWERS |= {"calibration": "calibration", "보정": "calibration", "training": "training", "학습": "training"}


def consent_of(written: str) -> str:
    """`both`, `calibration`, `training` or `none`. Only a clear yes is consent."""
    return _ANSWERS.get(fold(written), "none")


def check_consent(pool: Golden, records: Iterable[Mapping[str, Any]]) -> None:
    """By its text, so that copying a submission in under another name changes nothing."""
    latest = {record["text"]: record["consent"] for record in records}
    listed = {script: consent_of(said) for script, said in pool.column("consent").items() if said}
    hashes = pool.hashes if latest else {}
    problems = []
    for script in pool.ids:
        in_the_list = listed.get(script)
        in_the_records = [latest.get(digest) for digest in hashes.get(script, ())]
        if any(answer not in (None, *FOR_CALIBRATION) for answer in (in_the_list, *in_the_records)):
            problems.append(
                f"golden/pool: the author of {script} has not consented to its use for calibration. "
                "Take it out; or, with their consent, correct the submission list and review it again."
            )
    refuse(problems)
