"""Loading a Study: the raters alone, or a judge's run with all that has been learnt of it since."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from bundong.analysis.drift import reasons_due
from bundong.analysis.evidence import Sealed, weigh, with_evidence
from bundong.analysis.holdout import GAP_COLUMNS
from bundong.analysis.tables import tabulate
from bundong.errors import InputError
from bundong.judge.baseline import baseline_run, references
from bundong.judge.choosing import judge_name
from bundong.judge.imported import ages
from bundong.judge.runs import checked_run
from bundong.study.golden import lengths
from bundong.study.loading import dev_study, part_study
from bundong.study.measures import Evidence, Study
from bundong.study.opening import Folder, open_workspace
from bundong.study.recipe import BASELINE
from bundong.study.sealed import id_hash
from bundong.study.tries import on_record
from bundong.study.workspace import PARTS, Workspace


def load_study(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    script_set: str = "",
    rating_round: str = "",
    override_gate: str = "",
) -> Study:
    """Load the raters and a judge's finished run. It calls no model, and puts the try on record.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The run's name. Default: the one in `bundong.yaml`, or the only run.
        script_set: Only this named set of the dev scripts.
        rating_round: Only the ratings made under this rubric version.
        override_gate: A reason to give verdicts although the human gate failed, for this Study alone.

    Returns:
        A Study, which the functions of `bundong.analysis` turn into tables.

    Example:
        >>> study = bundong.load_study(rubric="v1.0", judge="recorded")
        >>> bundong.analysis.summary(study)
    """
    space = open_workspace(workspace)
    study = dev_study(space, rubric, script_set, rating_round)
    return with_stored_run(space, study, judge_name(space, study.rubric.version, judge), override_gate)


def with_stored_run(space: Workspace, study: Study, judge: str, override_gate: str = "") -> Study:
    run = checked_run(space, study, judge)
    baseline = None
    if study.golden.texts and run.made_by.kind != BASELINE:
        baseline = baseline_run(study.golden.texts, references(study))
    override = override_gate.strip() or run.made_by.override_gate
    return with_checks(space, replace(study, run=run, baseline=baseline, override=override))


def with_checks(space: Workspace, study: Study) -> Study:
    """With its tries entered, and with the final checks and the reasons to recalibrate as they are now."""
    if not study.run:
        return study
    whole = _on_all_of_dev(space, study)
    with on_record(space) as tries:
        tries.enter_runs(space, [(study.rubric.version, member) for member in study.made_by.members])
        tries.enter(whole)
    retired = space.holdout.retired
    sealed = [
        Sealed(
            manifest["sha256"],
            manifest["scripts"],
            manifest.get("seen", 0),
            name in retired,
            manifest["marks"],
            manifest.get("picked", 0),
        )
        for name, manifest in space.holdout.manifests(retired_too=True).items()
    ]
    evidence = weigh(whole, tries, space.holdout.ledger("result"), sealed)
    reasons = dict(reasons_due(space, study))
    if not ages(space, study.made_by.kind):
        reasons.pop("time", None)
    return with_evidence(study, evidence, holdout_gaps=_checked_gaps(evidence), due=tuple(reasons.values()))


def _on_all_of_dev(space: Workspace, study: Study) -> Study:
    """A report on one set or round could be the best of several, so its standing is that of the whole."""
    whole = dev_study(space, study.rubric.version)
    is_whole = whole.golden.ids == study.golden.ids and whole.golden.ratings.equals(study.golden.ratings)
    return study if is_whole and study.stage == whole.stage else replace(whole, run=study.run)


def _checked_gaps(evidence: Mapping[str, Evidence]) -> pd.DataFrame:
    """Each criterion's own last check, and their mean if one look gave them all."""
    checks = {name: own.check for name, own in evidence.items() if own.check and own.check["gap"]}
    rows = [check["gap"] | {"criterion": name} for name, check in checks.items()]
    if len({check["look"] for check in checks.values()}) == 1:
        check = next(iter(checks.values()))
        rows += [check["gap_of_all"]] if len(check["gaps"]) == len(rows) + 1 else []
    return tabulate(rows, GAP_COLUMNS)


def load_ratings(
    workspace: Folder = None,
    rubric: str | None = None,
    script_set: str = "",
    rating_round: str = "",
    *,
    part: str = "",
) -> Study:
    """Load the raters alone.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        script_set: Only this named set of the dev scripts.
        rating_round: Only the ratings made under this rubric version.
        part: `dev`, `practice` or `pool`. Default: dev, or while that is empty, the rated pool. The pool
            comes in aggregates only, with no id, title, text, quote or rationale.

    Returns:
        A Study with no run.

    Example:
        >>> bundong.analysis.gate(bundong.load_ratings())
    """
    space = open_workspace(workspace)
    chosen = next((name for name in PARTS if name == part.strip().lower()), None)
    if part and not chosen:
        raise InputError(f"part {part!r}: give one of {', '.join(PARTS)}.")
    chosen = chosen or ("pool" if not space.dev.ids and len(space.pool.ratings) else "dev")
    if chosen == "dev":
        return dev_study(space, rubric, script_set, rating_round)
    if space.part(chosen).ratings.empty:
        raise InputError(f"golden/{chosen}: no ratings yet. Read them in with `bundong collect`.")
    study = part_study(space, chosen, space.rubric(rubric), rating_round)
    return _in_aggregates(study) if chosen == "pool" else study


def _in_aggregates(study: Study) -> Study:
    """Without anything that tells one script from another, since some of them will be sealed."""
    golden = study.golden
    numbers = {script: str(number) for number, script in enumerate(sorted(golden.ids, key=id_hash), 1)}
    scripts = golden.scripts.filter(["script_id", "genre", "translated", "set"])
    characters = scripts.script_id.map(lengths(golden).map("{:.0f}".format, "ignore")).fillna("")
    scripts = scripts.assign(script_id=scripts.script_id.map(numbers), length=characters)
    ratings = golden.ratings.assign(
        script_id=golden.ratings.script_id.map(numbers), rationale="", quote="", earlier=""
    )
    nameless = replace(
        golden,
        scripts=scripts.sort_values("script_id", ignore_index=True),
        ratings=ratings.sort_values("script_id", ignore_index=True),
        texts={},
    )
    return replace(study, golden=nameless, aggregates_only=True)
