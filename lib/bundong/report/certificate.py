"""The one page for outsiders. It is given no script's text, title or id, no rater and no typed reason."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from bundong import analysis
from bundong.analysis.advice import judge_in_words
from bundong.analysis.evidence import evidence_of
from bundong.analysis.holdout import check_outcome
from bundong.analysis.verdicts import gross_misses
from bundong.report.facts import Facts, Notice
from bundong.report.pages import write_page
from bundong.study.golden import lengths
from bundong.study.measures import Study

CERTIFICATE = "certificate.html"
MOST_GENRES = 8
MOST_CHANGES = 9
LONGEST_NAME = 60
HASHES = ("rubric_hash", "golden_hash", "scores_hash", "prompt_hash")
# Heights in pixels, with room for wider fonts. A certificate that would pass one A4 page is printed smaller.
PAGE_HEIGHT = 1000
FIXED_HEIGHT = 930
LINE_HEIGHT = 28
WARNING_HEIGHT = 34
LETTERS_A_LINE = 24  # of a criterion's name


def write_certificate(
    folder: Path, facts: Facts, notices: Sequence[Notice], record: Mapping[str, Any]
) -> Path:
    study = facts.study
    rows = _criteria(facts)
    warnings = [notice._replace(words=study.say(f"certificate.warning.{notice.code}")) for notice in notices]
    scored = date.fromisoformat((study.made_by.answered or record["created"])[:10])
    lines = sum(1 + 0.7 * (len(row["name"]) // LETTERS_A_LINE) + 1.4 * bool(row["why"]) for row in rows)
    height = FIXED_HEIGHT + LINE_HEIGHT * lines + WARNING_HEIGHT * len(warnings)
    content = {
        "subject": {"rubric": study.rubric.version, "judge": study.judge},
        "model": ", ".join(study.made_by.model_names),
        "measured": _measured(facts),
        "headline": facts.headline,
        "warnings": warnings,
        "rows": rows,
        "bar": study.bars.qwk,
        "check": _check(facts),
        "issuer": facts.space.settings.issuer,
        "imported": study.made_by.partly_elsewhere,
        "sources": _sources(facts),
        "issued": record["created"][:10],
        "scored": scored,
        "expires": scored
        + timedelta(days=min(facts.space.settings.recalibrate_days, (date.max - scored).days)),
        "hashes": {key: record[key] for key in HASHES if record[key]},
        "zoom": min(1, PAGE_HEIGHT / height),
    }
    return write_page(
        folder / CERTIFICATE,
        "certificate",
        study.rubric.language,
        content,
        settings=facts.space.settings,
        embed_font=True,
    )


def _measured(facts: Facts) -> str:
    study = facts.study
    golden = study.golden.only(set(study.ratings.script_id))
    sentences = [study.say("certificate.measured", scripts=len(golden.ids), raters=facts.raters)]
    if any(listed := golden.column("genre").values()):
        genres = Counter(genre or study.say("certificate.no_genre") for genre in listed)
        named = [f"{genre[:LONGEST_NAME]} {count}" for genre, count in genres.most_common(MOST_GENRES)]
        sentences.append(
            study.say("certificate.genres", genres=", ".join(named + ["…"] * (len(genres) > MOST_GENRES)))
        )
    if translated := list(golden.column("translated").values()).count("yes"):
        sentences.append(study.say("certificate.translated", count=translated))
    if (length := lengths(golden)).count():
        in_unknown_unit = any(golden.column("length").values())
        key = "certificate.listed_lengths" if in_unknown_unit else "certificate.lengths"
        sentences.append(study.say(key, shortest=length.min(), longest=length.max()))
    return " ".join(sentences)


def _criteria(facts: Facts) -> list[dict[str, Any]]:
    study = facts.study
    figures = analysis.agreement(study).set_index(["criterion", "statistic"]).to_dict("index")
    misses = {
        row.criterion: study.say(
            "certificate.misses", count=row.misses, scripts=row.n, most=math.ceil(row.most_share * 100)
        )
        for row in gross_misses(study).itertuples()
        if row.n
    }
    rows = []
    for measure in study.measures:
        evidence = evidence_of(study, measure) if measure in study.judged else None
        look = evidence.deciding if evidence else None
        counted = look and {"estimate": look.value, "ci_low": look.low, "ci_high": look.high}
        is_explained = facts.verdicts[measure.id] in ("undecided", "not_met")
        rows.append(
            {
                "name": measure.label[:LONGEST_NAME],
                "verdict": facts.verdicts[measure.id],
                "why": judge_in_words(study, measure) if is_explained else "",
                "counted": look.n if look else 0,
                "judge": counted if look and look.n else figures.get((measure.id, "qwk")),
                "is_tuned": bool(evidence and evidence.tuned and not evidence.deciding.n),
                "juror": figures[measure.id, "human_qwk"],
                "misses": misses.get(measure.id, "–"),
            }
        )
    return rows


def _sources(facts: Facts) -> str:
    """Where the scripts came from, and how much was tried."""
    study = facts.study
    sets = Counter(study.golden.sets.values())
    draws = [draw for name, draw in study.draws.items() if name in sets or "withdrawn" in draw]  # closed
    chosen = sum(count for name, count in sets.items() if name not in study.draws)
    sentences = [study.say("certificate.chosen", count=chosen)] if chosen else []
    shown = {script for evidence in study.evidence.values() for script in evidence.shown}
    if count := sum(script in shown for script, name in study.golden.sets.items() if name not in study.draws):
        sentences.append(study.say("certificate.shown", count=count))
    sentences += [
        sentence
        for draw in draws
        if draw["set"] in sets
        for sentence in _drawn(study, draw, sets[draw["set"]])
    ]
    drawn = [script for script, name in study.golden.sets.items() if name in study.draws]
    if drawn:
        alone = int(study.ratings.groupby("script_id").rater.nunique().reindex(drawn).eq(1).sum())
        sentences.append(study.say(f"certificate.{'one_reader' if alone else 'two_readers'}", count=alone))
    if left_out := sum(draw["count"] - sets[draw["set"]] for draw in draws):
        sentences.append(study.say("certificate.left_out", count=left_out))
    if seen := sum(draw.get("seen", 0) for draw in draws):
        sentences.append(study.say("certificate.seen", count=seen))
    checked = (
        max(own.deciding.sealed, own.check.get("misses", (0, 0))[1]) for own in study.evidence.values()
    )
    if sealed := max(checked, default=0):
        sentences.append(study.say("certificate.sealed", count=sealed))
        if seen := sum(manifest.get("seen", 0) for manifest in facts.space.holdout.manifests().values()):
            sentences.append(study.say("certificate.shown", count=min(seen, sealed)))
    if not drawn:
        sentences.append(study.say("certificate.no_draw"))
    if len(draws) < len(study.draws):
        sentences.append(study.say("certificate.open_draw"))
    return " ".join([*sentences, facts.tries])


def _drawn(study: Study, draw: Mapping[str, Any], count: int) -> Iterator[str]:
    yield study.say("certificate.drawn", count=count, of=draw["eligible"])
    if (others := draw.get("entries", 0) - draw["eligible"]) > 0:
        yield study.say("certificate.not_eligible", count=others)


def _check(facts: Facts) -> str:
    study = facts.study
    gaps = study.holdout_gaps.dropna(subset=["dev", "holdout"])
    looks = study.say("holdout.looks", count=len(facts.holdout.looks))
    if retired := len(facts.holdout.retired):
        looks += " " + study.say("certificate.check.retired", count=retired)
    if not (facts.last_check or facts.holdout.sealed_scripts or retired):
        return study.say("certificate.check.unsealed")
    if study.holdout_gaps.empty:
        return f"{study.say('certificate.check.none')} {looks}"
    when = {"date": facts.last_check["at"][:10], "scripts": study.holdout_gaps.n.max()}
    changes = [
        f"{study.labels[row.criterion][:LONGEST_NAME]} {row.dev:.2f} → {row.holdout:.2f}"
        for row in gaps.tail(MOST_CHANGES).itertuples()
    ]
    changes[:0] = ["…"] * (len(gaps) > MOST_CHANGES)
    sentences = [study.say("certificate.check.made", **when)]
    sentences += [study.say("certificate.check.figures", changes=", ".join(changes))] if changes else []
    sentences += [study.say("note.full_fit")] if changes and study.made_by.maps else []
    if names := facts.names(lambda evidence: evidence.failed):
        sentences.append(study.say("certificate.check.not_met", criteria=names))
    elif (outcome := check_outcome(study.holdout_gaps.verdict)) == "undecided":
        has_fallen = (gaps.estimate > study.bars.gap).any()
        sentences.append(study.say("certificate.check.fell" if has_fallen else "certificate.check.undecided"))
    else:
        sentences.append(study.say(f"certificate.check.{outcome}"))
    return " ".join([*sentences, looks])
