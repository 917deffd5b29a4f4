"""From one rubric version to the next: what changed, what that did, and which scripts it used up."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from bundong.analysis.comparison import Comparison, differences, outcomes
from bundong.analysis.evidence import evidence_of
from bundong.analysis.tables import interval_columns
from bundong.analysis.trust import standing
from bundong.study.measures import Study, measure_id
from bundong.study.recipe import BASELINE, MODEL
from bundong.study.rubric import Criterion, Rubric, text_of
from bundong.study.tries import Tries, Try, first_tries
from bundong.tables.writing import as_records
from bundong.text import tidy


def parents(rubrics: Sequence[Rubric]) -> dict[str, str]:
    """The version that each is based on; the one before it, where it names none that is still there."""
    others = {rubric.version for rubric in rubrics}
    previous = {after.version: before.version for before, after in pairwise(rubrics)}
    return previous | {one.version: one.based_on for one in rubrics if one.based_on in others - {one.version}}


def _measured(rubric: Rubric) -> dict[str, Criterion]:
    """Each criterion, and each branch of one."""
    return {
        measure_id(criterion.id, branch): criterion.for_genre(branch)
        for criterion in rubric.criteria
        for branch in ("", *criterion.branches)
    }


def wordings(rubric: Rubric) -> dict[str, dict[str, str]]:
    """By criterion and branch, each part that bears on its scores."""
    return {
        name: criterion.wording
        | {"method": criterion.method, "focus": criterion.focus, "language": rubric.language}
        for name, criterion in _measured(rubric).items()
    }


def figures(studies: Sequence[Study], based_on: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """By run and criterion: QWK, the standing, and the `change` from the same judge's run before it."""
    by_name = {study.name: study for study in studies}
    by_run = {}
    for study in studies:
        names = (f"{version}/{study.judge}" for version in _ancestors(study.rubric.version, based_on))
        before = next((by_name[name] for name in names if name in by_name), None)
        changes = _changes(Comparison(before, study)) if before and study.made_by.kind != BASELINE else {}
        by_run[tidy(study.name)] = {
            measure.id: {
                **interval_columns(measure.qwk),
                "standing": standing(study, measure).verdict,
                "tuned": bool(evidence_of(study, measure).tuned),
                "change": changes.get(measure.id),
            }
            for measure in study.judged
        }
    return by_run


def _ancestors(version: str, based_on: Mapping[str, str]) -> list[str]:
    """Nearest first. Two files may name each other."""
    line = [version]
    while (parent := based_on.get(line[-1])) and parent not in line:
        line.append(parent)
    return line[1:]


def _changes(both: Comparison) -> dict[str, dict[str, Any]]:
    """As `compare` finds them, with what else differs between the two runs."""
    scores = {pair.b.id: pair.scores for pair in both.pairs if pair.scores.notna().any().any()}
    if not scores:
        return {}
    a, b = both.a.made_by, both.b.made_by
    is_other_judge = MODEL in (a.kind, b.kind) and not a.same_judge(b)
    return {
        row["criterion"]: {
            **row,
            "against": both.a.rubric.version,
            "other_judge": is_other_judge,
            "other_ratings": not own.reference_a.equals(own.reference_b),
        }
        for row in as_records(outcomes(differences(both, ["qwk"])))
        if (own := scores.get(row["criterion"])) is not None
    }


def spent_sets(tries: Tries, rubrics: Sequence[Rubric]) -> Iterator[dict[str, Any]]:
    """Each wording on record, also one whose run or version is gone, and the sets that it has met."""
    criteria = {criterion.id: criterion for rubric in rubrics for criterion in rubric.criteria}
    versions = defaultdict(list)
    for rubric in rubrics:
        for name, criterion in _measured(rubric).items():
            versions[name, text_of(criterion, rubric)].append(rubric.version)
    by_wording: dict[str, dict[str, list[Try]]] = {}
    for one in tries.all:
        by_wording.setdefault(one.measure, {}).setdefault(one.wording, []).append(one)
    for name, tried in by_wording.items():
        for wording, own in tried.items():
            current = criteria.get(own[0].criterion)
            earlier = tries.of(current) if current else [one for one in tries.all if one.measure == name]
            first = {mark: one.wording for mark, one in first_tries(earlier).items()}
            used = [one for one in own if any(first[mark] != wording for mark in one.marks)]
            yield {
                "criterion": name,
                "label": own[-1].label + name.removeprefix(own[-1].criterion),
                "versions": versions[name, own[0].text],
                "spent": _sets([one for one in own if wording in map(first.get, one.marks)]),
                "reused": _sets(used),
                "runs": list(dict.fromkeys((one.rubric, one.judge_name) for one in own if one.judge_name)),
            }


def _sets(tries: Sequence[Try]) -> list[tuple[str, bool]]:
    """Each one's name, and whether it is sealed."""
    return list(dict.fromkeys((one.set, bool(one.sealed)) for one in tries))
