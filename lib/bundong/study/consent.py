"""Whether an author lets their script be used beyond its own review."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from bundong.errors import InputError, refuse
from bundong.study.golden import Golden
from bundong.tables.scores import YES_NO
from bundong.text import fold

FOR_CALIBRATION = ("calibration", "both")
_ANSWERS = dict.fromkeys(
    ["both", "1", "동의", "동의함", "동의합니다", "모두", "calibrationtraining", "보정학습"], "both"
)
_ANSWERS |= dict.fromkeys(["네동의합니다", "예동의합니다", "허락합니다", "허용", "agree", "iagree"], "both")
_ANSWERS |= {word: "both" for word, yes in YES_NO.items() if yes}
_ANSWERS |= {"calibration": "calibration", "보정": "calibration", "training": "training", "학습": "training"}
_TICKS = set("○◯〇⭕●◎✓✔☑✅")
_ASKS = re.compile(r"(?i)동의|허락|허용|승낙|거부|consent|agree|permi[ts]|allow|opt.?(?:in|out)")
_OF_MODELS = re.compile(r"(?i)학습|보정|인공지능|(?<![a-z])(?:ai|llm)(?![a-z])|training|calibrat")
_OF_USE = re.compile(r"(?i)활용|이용|사용|\buse")
_OF_SOMETHING_ELSE = re.compile(r"(?i)개인 ?정보|약관|규정|요강|수신|privacy|personal|terms|rules|newsletter")
_NEGATED = re.compile(r"(?i)[미비부]동의|거부|않|반대|제외|\bnot?\b|opt.?out|disagree")


def consent_of(*answers: str) -> str:
    """`both`, `calibration`, `training` or `none`. Only a clear yes to every question is consent."""
    given = {
        "both" if written.strip().rstrip("\ufe0f") in _TICKS else _ANSWERS.get(fold(written), "none")
        for written in answers
    }
    narrower = given - {"both"}
    return "none" if len(narrower) > 1 else next(iter(narrower), "both")


def asks_for_consent(header: str, place: str) -> bool:
    """Whether a list's column is about the use of the script. One that may be, and is unclear, is refused."""
    if not (_ASKS.search(header) or _OF_MODELS.search(header)):
        return False
    if _OF_SOMETHING_ELSE.search(header) and not _OF_MODELS.search(header):
        return False
    is_bare = fold(header.partition("(")[0]) in ("동의", "동의여부", "consent")
    is_of_use = _OF_USE.search(header) or _OF_MODELS.search(header)
    if _NEGATED.search(header.partition("(")[0]) or not (is_bare or (is_of_use and _ASKS.search(header))):
        raise InputError(
            f"{place}: {header!r} may be about consent, and is not understood. If a yes there lets the "
            "script be used for calibration and training, head it `consent`. Otherwise reword it."
        )
    return True


def marks_in(record: Mapping[str, Any]) -> set[str]:
    """The hashes of an entry's texts, in a line of the record."""
    return {record["text"], record["blind_text"], *record.get("texts", ())}


def last_of_each_entry(records: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    return list({(record["review"], record["script_id"]): record for record in records}.values())


def withdrawn_texts(records: Iterable[Mapping[str, Any]]) -> set[str]:
    last = last_of_each_entry(records)
    return {mark for record in last if record["status"] == "withdrawn" for mark in marks_in(record)}


def texts_without_consent(records: Iterable[Mapping[str, Any]]) -> set[str]:
    """The hashes of every version of each entry that has not, or no longer, consented to calibration.

    One entry's consent never covers another's text, even where the two are the same.
    """
    answers: dict[tuple[str, str], dict[str, str]] = {}  # for each entry, by text
    for record in records:
        own = answers.setdefault((record["review"], record["script_id"]), {})
        own.update(dict.fromkeys([*own, *marks_in(record)], record["consent"]))
    return {
        text for own in answers.values() for text, consent in own.items() if consent not in FOR_CALIBRATION
    }


def check_consent(pool: Golden, records: Iterable[Mapping[str, Any]]) -> None:
    """By its text, so that copying a submission in under another name changes nothing."""
    withheld = texts_without_consent(records)
    listed = {script: consent_of(said) for script, said in pool.column("consent").items() if said}
    hashes = pool.hashes if withheld else {}
    problems = []
    for script in pool.ids:
        if listed.get(script, "both") not in FOR_CALIBRATION or withheld & hashes.get(script, set()):
            problems.append(
                f"golden/pool: the author of {script} has not consented to its use for calibration. "
                "Take its file and row out; or, with their consent, correct the submission list "
                "and review it again."
            )
    refuse(problems)
