"""The evidence for a wording and judge: the scripts that count, the tries, and the final checks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from bundong import stats
from bundong.analysis.chances import (
    cost_among_twins,
    cost_in_earlier_tries,
    cost_of_rare_misses,
    count_further_looks,
    seen_by,
)
from bundong.analysis.counting import RERATED, copies_among, tuned_scripts
from bundong.analysis.left_out import (
    as_first_seen,
    count_left_out,
    is_unscored,
    passed_over,
    setback,
    with_foreseen,
    worst_errors,
)
from bundong.analysis.tables import tabulate
from bundong.study.measures import Charges, Evidence, Look, Measure, Study, Subject
from bundong.study.rubric import OVERALL
from bundong.study.tries import Tries, Try, first_tries, is_no_try
from bundong.text import fingerprint

Result = Mapping[str, Any]  # a line of the holdout's ledger
# A final check's scores are not kept, so its lower limit is, for these counts of judges.
KEPT_FOR_JUDGES = (*range(1, 13), 16, 24, 32, 64, 128, 1024, 65536)


class Sealed(NamedTuple):
    """What is known of a sealed set without opening it."""

    digest: str
    scripts: int
    seen: int = 0  # how many a judge had scored before the split, which may have put its misses here
    is_retired: bool = False
    marks: Sequence[str] = ()
    picked: int = 0  # how many were chosen with a judge's scores in view, and will not count


class _Absent(NamedTuple):
    """What a look owes until it includes the sealed sets."""

    sealed: Mapping[str, int]  # scripts, by their set's hash
    passed_over: Sequence[Sequence[str]]  # the hashes of each text, which may be sealed
    marks: Mapping[str, Sequence[str]]  # of each set, by its hash

    def charged(self, charges: Charges, included: Collection[str]) -> Charges:
        kept = set().union(*(own for digest, own in self.marks.items() if digest in included))
        count = sum(map(kept.isdisjoint, self.passed_over))
        owed = sum(scripts for digest, scripts in self.sealed.items() if digest not in included)
        return charges.leaving_out(owed + count)._replace(passed_over=count)


class _Check(NamedTuple):
    """One criterion's part of a final check."""

    result: Result
    name: str
    subject: Subject

    @property
    def pooled(self) -> Mapping[str, Any]:
        return dict(self.result.get("pooled", {}).get(self.name, {}))

    @property
    def sealed_qwk(self) -> float | None:
        return next((row["holdout"] for row in self.result["gaps"] if row["criterion"] == self.name), None)

    @property
    def misses(self) -> list[int]:
        """How many were gross, and of how many scripts."""
        return list(self.result.get("misses", {}).get(self.name, [0, 0]))


def weigh(
    study: Study, tries: Tries, results: Sequence[Result] = (), sealed: Sequence[Sealed] = ()
) -> dict[str, Evidence]:
    """The evidence for each criterion.

    Args:
        study: On the whole of dev, with its run entered in `tries`.
        tries: The record.
        results: Of every final check, oldest first.
        sealed: Every sealed set.
    """
    checks = [
        _Check(result, name, Subject(*subject))
        for result in results
        for name, subject in result.get("subjects", {}).items()
    ]
    return {measure.id: _weigh(study, measure, tries, checks, sealed) for measure in study.judged}


def _weigh(
    study: Study, measure: Measure, tries: Tries, checks: Sequence[_Check], sealed: Sequence[Sealed]
) -> Evidence:
    subject = tries.subject(study, measure)
    earlier = [] if is_no_try(study, measure) else tries.of(measure.criterion)
    same_wording = [one for one in earlier if one.wording == subject.wording]
    same_judge = [one for one in same_wording if one.judge == subject.judge]
    given_up = tries.given_up_for(measure.criterion.id, earlier, {one.criterion.id for one in study.judged})
    wordings = {one.wording for one in [*earlier, *given_up] if _is_of_branch(one, measure)}
    of_branch = [one for one in [*earlier, *given_up] if one.wording in wordings]

    # Which scripts count.
    first = first_tries(earlier)
    spent = {mark: one.wording for mark, one in first.items() if one.wording != subject.wording}
    compared = list(measure.error.dropna().index)
    picked = {digest for one in earlier for digest in one.picked}
    tuned = tuned_scripts(study, measure, subject.wording, same_wording, first, picked)
    copies = copies_among(study, compared, first)
    counted = [script for script in compared if script not in tuned and script not in copies]
    on_dev = measure.only(counted)
    unspent = [one for one in sealed if one.digest not in spent]

    # What the other tries take off their limit, and the scripts that do not count.
    judges_tried = max(1, len({one.judge for one in same_wording if one.judge}))
    fresh_starts = len(wordings.intersection(spent.values())) + len({one.criterion for one in given_up})
    sets = study.golden.sets
    pooled = [(check.subject, check.pooled) for check in checks]
    seen = as_first_seen(measure, seen_by(subject, same_wording)).drop(list(copies), errors="ignore")
    miss_cost = cost_in_earlier_tries(subject, seen_by(subject, of_branch), pooled, study.bars.qwk)
    charges = Charges(
        sharing=judges_tried + count_further_looks(same_judge) + max(0, fresh_starts - 1),
        miss_cost=miss_cost or cost_among_twins(study, measure, seen_by(subject, tries.all)),
        left_out=count_left_out(study, measure, counted, same_wording),
        setback=max(setback(measure, counted, scores) for scores in with_foreseen(seen, same_wording)),
        excess_spread=0 if all(sets[one] in study.draws for one in counted) else on_dev.excess_spread,
    )
    checked_before = {mark for one in sealed if one.digest in spent for mark in one.marks}
    absent = _Absent(
        sealed=_owed_from_sealed(study, counted, unspent, first) if same_judge else {},
        passed_over=list(
            filter(checked_before.isdisjoint, passed_over(study, measure, counted, same_wording))
        ),
        marks={one.digest: one.marks for one in unspent},
    )

    of_wording = [check for check in checks if check.subject.wording == subject.wording]
    own = [check for check in of_wording if check.subject == subject]
    return Evidence(
        subject=subject,
        counted=on_dev,
        on_dev=_look_at(on_dev.qwk, absent.charged(charges, included=())),
        qwk=on_dev.qwk if counted else measure.qwk,
        with_holdout=_largest_check(own, on_dev, charges, absent),
        tuned=min(tuned.values(), key=lambda cause: cause == RERATED, default=""),
        copies=len(copies),
        shown={script for one in earlier for script in one.shown},
        worst_errors=worst_errors(measure, same_wording, subject.judge).to_dict(),
        judges_tried=judges_tried,
        wordings_tried=max(1, len(wordings)),
        sealed={one.digest: one.scripts - one.picked for one in unspent if not one.is_retired},
        check=_of_one_criterion(own) if own else {},
        failed=_failure(own or of_wording, study.bars.gap),
    )


def _owed_from_sealed(
    study: Study, counted: list[str], sealed: Sequence[Sealed], tried: Collection[str]
) -> dict[str, int]:
    """By its hash, how many of a sealed set's scripts are left out of a look that does not include it."""
    sets = study.golden.sets
    is_split = any(sets[script] not in study.draws for script in counted)  # no split shapes a draw
    owed = {one.digest: one.seen for one in sealed if is_split}
    return owed | {one.digest: one.scripts for one in sealed if one.is_retired and one.digest in tried}


def _is_of_branch(one: Try, measure: Measure) -> bool:
    """A try stays on record when its scripts have left dev. A final check goes with its wording's others."""
    asked = measure.asked[measure.asked.index.isin(one.scripts)]
    return not one.sealed and (asked.empty or bool(asked.any()))


def _look_at(qwk: stats.Estimate, charges: Charges) -> Look:
    return Look(qwk.n, qwk.value, qwk.low, qwk.high, stats.lower_limit(qwk, charges.sharing), charges)


def pooled_look(dev: Measure, holdout: Measure, bar: float) -> dict[str, Any]:
    """What the ledger keeps of the scripts that count, dev and sealed together."""
    both = dev.joined(holdout)
    qwk = both.qwk
    return {
        "n": qwk.n,
        "sealed": int(holdout.error.count()),
        "left_out": int(is_unscored(holdout).sum()),
        "figures": [qwk.value, qwk.low, qwk.high],
        "least": [stats.lower_limit(qwk, judges) for judges in KEPT_FOR_JUDGES],
        "miss_cost": cost_of_rare_misses(both.judge, both.reference, bar),
        "excess_spread": both.excess_spread,
        "dev": _basis(dev),
    }


def _basis(counted: Measure) -> str:
    scores = counted.unrescaled.round(6).tolist(), counted.reference.round(6).tolist()
    return fingerprint([list(counted.reference.index), *scores])[:16]


def _largest_check(
    checks: Sequence[_Check], counted: Measure, charges: Charges, absent: _Absent
) -> Look | None:
    """The look that the ledger keeps of it, with what is charged today."""
    pooled = [check for check in reversed(checks) if check.pooled]
    if not (largest := max(pooled, key=lambda check: check.pooled["n"], default=None)):
        return None
    kept, charges = largest.pooled, _with_worse_checks(charges, largest, pooled)
    limits = zip(KEPT_FOR_JUDGES, kept["least"], strict=True)
    limit = next((limit for judges, limit in limits if judges >= charges.sharing), None)
    value, low, high = kept["figures"]
    charges = absent.charged(charges, kept.get("sets", absent.marks)).leaving_out(kept.get("left_out", 0))
    charges = charges._replace(excess_spread=kept.get("excess_spread", 0))
    return Look(kept["n"], value, low, high, limit, charges, kept["sealed"], kept["dev"] != _basis(counted))


def _with_worse_checks(charges: Charges, deciding: _Check, checks: Sequence[_Check]) -> Charges:
    """Asking afresh takes back no miss on the holdout either, though only its aggregates are kept."""
    kept, now = deciding.pooled, deciding.sealed_qwk or 0
    same_sets = (check for check in checks if check.pooled.get("sets") == kept.get("sets"))
    worst = min(same_sets, key=lambda check: check.sealed_qwk or 0)
    if (fall := now - (worst.sealed_qwk or 0)) <= 0:
        return charges
    return charges._replace(
        setback=charges.setback + fall * kept["sealed"] / kept["n"],
        miss_cost=max(charges.miss_cost, worst.pooled.get("miss_cost", 0)),
    )


def _of_one_criterion(checks: Sequence[_Check]) -> dict[str, Any]:
    """The last of them, with the most gross misses that any has had."""
    result, name, _ = checks[-1]
    gaps = {row["criterion"]: row for row in result["gaps"]}
    misses = max(check.misses for check in checks)
    return {**result, "gap": gaps.get(name), "gap_of_all": gaps.get(OVERALL), "misses": misses}


def _failure(checks: Sequence[_Check], bar: float) -> str:
    """No later check sheds one. A row that was blocked then counts once the gate is passed."""
    failed = {
        "overfit" if row["criterion"] == name else "overfit_overall"
        for result, name, _ in checks
        for row in result["gaps"]
        if row["criterion"] in (name, OVERALL)
        and (row["verdict"] == "not_met" or (row["verdict"] == "blocked" and (row["ci_low"] or 0) > bar))
    }
    return min(failed, default="")


def evidence_of(study: Study, measure: Measure) -> Evidence:
    """Of a study that no workspace keeps a record of, as in `agree`, every script counts."""
    if measure.id in study.evidence:
        return study.evidence[measure.id]
    charges = Charges(left_out=int(is_unscored(measure).sum()), excess_spread=measure.excess_spread)
    look = _look_at(measure.qwk, charges)
    return Evidence(Subject("", ""), measure, look, measure.qwk)


def with_evidence(study: Study, evidence: Mapping[str, Evidence], **further: Any) -> Study:
    """It keeps the figures that have been computed, since they do not depend on the record."""
    weighed = replace(study, evidence=evidence, **further)
    vars(weighed)["measures"] = study.measures
    return weighed


def evidence_table(study: Study) -> pd.DataFrame:
    """Per criterion: the scripts that count, those left out, and QWK with the lower limit that `met` needs.

    Args:
        study: From `load_study`.
    """
    rows = []
    for measure in study.judged:
        evidence = evidence_of(study, measure)
        look = evidence.deciding
        figures = {"estimate": look.value, "ci_low": look.low, "ci_high": look.high, "least": look.least}
        tried = {"wordings_tried": evidence.wordings_tried, "judges_tried": evidence.judges_tried}
        counts = {"counted": look.n, "left_out": look.charges.left_out}
        rows.append({"criterion": measure.id, **counts, **figures, "tuned": bool(evidence.tuned), **tried})
    of_qwk = ["counted", "left_out", "estimate", "ci_low", "ci_high", "least"]
    return tabulate(rows, ["criterion", *of_qwk, "tuned", "wordings_tried", "judges_tried"])
