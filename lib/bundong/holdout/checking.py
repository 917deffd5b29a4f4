"""The one look at the holdout. Only aggregates leave this module."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis.evidence import pooled_look
from bundong.analysis.holdout import rated_again_on_dev
from bundong.analysis.loading import load_study, with_checks
from bundong.analysis.verdicts import count_gross_misses
from bundong.errors import BundongError, CheckFailed, InputError
from bundong.files import locked, read_json, read_text
from bundong.holdout.opening import Key, SealedReplies
from bundong.holdout.results import (
    LEAST_SCRIPTS,
    Aggregates,
    FinalCheck,
    record_result,
    withheld,
    without_small_groups,
    write_result,
)
from bundong.holdout.same_model import require_same_model
from bundong.judge.choosing import recorded_judge
from bundong.judge.client import ServerStopped
from bundong.judge.judge import Judge
from bundong.report.kernel import Kernel, save_notebook
from bundong.report.record import PAGE
from bundong.report.writing import refresh_outdated, refresh_reports
from bundong.shingles.index import near_copies
from bundong.study.anchors import anchor_sources
from bundong.study.freezing import sealed_items
from bundong.study.golden import Golden, joined
from bundong.study.loading import rated_study
from bundong.study.locking import check_recipient
from bundong.study.notebooks import shipped
from bundong.study.opening import Folder, open_workspace
from bundong.study.ratings import COLUMNS
from bundong.study.runs import UNFINISHED, Run, run_rows
from bundong.study.scorings import marks_of
from bundong.study.sealed import Holdout, file_hash, id_hash
from bundong.study.tries import Tries, first_tries, is_no_try, on_record
from bundong.study.workspace import Workspace
from bundong.text import fingerprint, tidy

KEY_VARIABLE = "BUNDONG_HOLDOUT_KEY"
NOTEBOOK = "06_final_check"


class Contaminated(CheckFailed):
    """The holdout is not unseen. The message holds nothing from it."""


def final_check(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    key: str | Path | None = None,
    reason: str = "",
    retry_unscored: bool = False,
) -> dict[str, Any]:
    """Check once on the sealed holdout. It runs the shipped notebook 06, whose kernel alone gets the key.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The run's name. Default: the one in `bundong.yaml`, or the only run.
        key: The key file from `keygen`. Default: the content of `BUNDONG_HOLDOUT_KEY`.
        reason: Needed for any look but the first. Reports print it.
        retry_unscored: Ask again where the sealed replies are unusable.

    Returns:
        The `outcome`, the `advice`, the `gaps` as rows, the `verdicts`, and the path of the `report`.

    Example:
        >>> bundong.final_check(key="golden/holdout/demo-key.txt")["outcome"]
        'undecided'
    """
    space = open_workspace(workspace)
    secret = read_text(Path(key).expanduser()) if key else os.environ.get(KEY_VARIABLE, "")
    _key(space, secret)
    dev = load_study(space.root, rubric, judge)
    version = dev.rubric.version
    secrets = {
        variable: os.environ.get(variable, "") for variable in key_variables(recorded_judge(space, dev))
    }
    parameters = {
        "workspace": str(space.root),
        "rubric": version,
        "judge": dev.judge,
        "reason": reason,
        "retry_unscored": retry_unscored,
    }
    saved_as = space.report_folder(version, dev.judge) / "notebooks" / f"{NOTEBOOK}.ipynb"
    looks = len(space.holdout.ledger("look"))
    try:
        with Kernel(space, secrets | {KEY_VARIABLE: secret}) as kernel:
            save_notebook(saved_as, kernel.run(shipped(NOTEBOOK).content, NOTEBOOK, parameters, saved_as))
    except BaseException:
        if len(space.holdout.ledger("look")) > looks:  # a look counts, whatever came of it
            refresh_outdated(space)
        raise
    folder = space.final_folder(version, dev.judge)
    return {"report": folder / PAGE} | read_json(folder / "result.json")


def check_holdout(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    reason: str = "",
    retry_unscored: bool = False,
) -> FinalCheck:
    """Open the holdout, with the key in `BUNDONG_HOLDOUT_KEY`. Notebook 06 calls this; prefer `final_check`.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The run's name. Default: the one in `bundong.yaml`, or the only run.
        reason: Needed for any look but the first. Reports print it.
        retry_unscored: Ask again where the sealed replies are unusable.

    Returns:
        The page's `path`, the `gaps`, the holdout's `agreement` and `cell_counts`, and the `advice`.

    Example:
        >>> bundong.check_holdout().gaps
    """
    space = open_workspace(workspace)
    key = _key(space, os.environ.get(KEY_VARIABLE, ""))
    dev = load_study(space.root, rubric, judge)
    with locked(space.holdout.folder):
        look = enter_look(space, dev, reason.strip())
        dev = _as_a_try(space, dev)
        aggregates = _in_private(space, dev, key, retry_unscored)
        record_result(space, dev, look, aggregates)
    had_a_page = (space.final_folder(dev.rubric.version, dev.judge) / PAGE).exists()
    check = write_result(space, with_checks(space, dev), look, aggregates)
    if not had_a_page:  # a replay in a fresh clone changes no standing, but the report can now link to it
        refresh_reports(space, dev.rubric.version, dev.judge)
    refresh_outdated(space)
    return check


def _as_a_try(space: Workspace, dev: Study) -> Study:
    sealed = {name: manifest["sha256"] for name, manifest in space.holdout.manifests().items()}
    with on_record(space) as tries:
        for measure in dev.judged:
            if measure.judge.notna().any() and not is_no_try(dev, measure):
                tries.enter_check(dev, measure, dev.evidence[measure.id].subject, sealed)
    return with_checks(space, dev)


def _tried_before(tries: Tries, held: Golden) -> set[str]:
    """The sealed scripts that were once in dev, or are copies of one that did."""
    marks = first_tries(tries.all).keys()
    return {script for script in held.ids if not marks.isdisjoint([script, *held.text_marks(script)])}


def _pooled(
    space: Workspace, dev: Study, held: Study, tries: Tries, tried: set[str]
) -> dict[str, dict[str, Any]]:
    """For each criterion, the sealed scripts that count together with the dev scripts that do."""
    digests = {name: manifest["sha256"] for name, manifest in space.holdout.manifests().items()}
    sets = [(script, name) for script, name in held.golden.sets.items() if script not in tried]
    marks = marks_of(held.golden)
    pooled = {}
    for sealed in (measure for measure in held.judged if measure.id in dev.evidence):
        evidence = dev.evidence[sealed.id]
        new = [script for script, name in sets if digests[name] in evidence.sealed]
        if sealed.only(new).error.count() < LEAST_SCRIPTS:
            continue
        criteria, wording = tries.lineage(sealed.criterion), evidence.subject.wording
        fair = [
            one for one in new if not tries.scorings.could_be_fitted(marks.get(one, ()), criteria, wording)
        ]
        if sealed.only(fair).error.count() < LEAST_SCRIPTS:
            fair = []
        # The others cannot help, and their misses stay.
        parts = [new] if fair == new else [fair, new]
        looks = [pooled_look(evidence.counted, sealed.only(part), dev.bars.qwk) for part in parts]
        worse = min(looks, key=lambda look: look["figures"][1] or -1)
        pooled[sealed.id] = worse | {"sets": sorted(evidence.sealed)}
    return pooled


def _key(space: Workspace, secret: str) -> Key:
    manifests = space.holdout.manifests()
    if not manifests:
        raise InputError(f"{space.holdout.folder}: nothing is sealed yet. See `bundong seal`.")
    if not secret.strip():
        where = "golden/holdout/demo-key.txt" if space.settings.demo else "FILE"
        raise InputError(
            "The holdout is sealed, and no key was given. Looking at it is a deliberate, recorded step: "
            f"run `bundong final-check --key {where}`."
        )
    key = Key(secret)
    check_recipient(key.public, "--key", space.settings.demo)
    if not all(key.public in manifest["recipients"] for manifest in manifests.values()):
        raise InputError(
            "This key does not open the holdout. Give the key from `bundong keygen`, or its backup. "
            "A set whose key is lost can be put aside with `bundong seal --retire SET --reason WHY`."
        )
    return key


def _in_private(space: Workspace, dev: Study, key: Key, retry_unscored: bool) -> Aggregates:
    """With no log and no error's text, since either may quote a script and the notebook would save it."""
    logged = logging.root.manager.disable
    logging.disable()
    try:
        held = _holdout_study(space, dev, key, retry_unscored)
        with on_record(space) as tries:
            tried = _tried_before(tries, held.golden)
        shown = without_small_groups(held)
        overlapping = {script for _, script, _ in near_copies(dev.golden.texts, held.golden.texts)}
        return Aggregates(
            gaps=withheld(analysis.holdout_gaps(dev, shown), dev),
            agreement=withheld(analysis.agreement(shown), dev),
            cell_counts=analysis.cell_counts(held),
            near_copies=len(overlapping | tried),
            rated_again_on_dev=rated_again_on_dev(dev, held),
            pooled=_pooled(space, dev, shown, tries, tried),
            misses={measure.id: count_gross_misses(measure) for measure in shown.judged},
        )
    except Exception as error:
        failure = _without_content(error)
    finally:
        logging.disable(logged)
    raise failure  # out here, so that the first error is not chained to it


def _holdout_study(space: Workspace, dev: Study, key: Key, retry_unscored: bool) -> Study:
    holdout, rubric = space.holdout, dev.rubric
    golden = joined(*(_unpacked(key.open(holdout.sealed_path(name)), name) for name in holdout.manifests()))
    anchors = {anchor.text: anchor.text for criterion in rubric.criteria for anchor in criterion.anchors}
    if anchor_sources(golden, [rubric]) or any(near_copies(golden.texts, anchors)):
        raise Contaminated(
            "An anchor of this rubric comes from a holdout script. Replace it, in a new version."
        )

    def sealed_scores(judge: str) -> Run:
        rows = run_rows(key.open(holdout.run_path(rubric.version, judge))["rows"])
        return Run(judge, rows.assign(script_id=rows.script_id.map(golden.names.adopt)))

    # Replies quote the scripts, so they are for those who can open every set, whoever was added since.
    readers = set.intersection(*(set(manifest["recipients"]) for manifest in holdout.manifests().values()))
    replies = SealedReplies(holdout.folder / "replies", key, sorted(readers))
    judge = recorded_judge(space, dev, retry_unscored, replies, sealed_scores)
    run = judge.score(golden, rubric, dev.scored_criteria)
    return replace(rated_study(space, rubric, golden), run=run, override=dev.override, draws={})


def _unpacked(content: dict[str, Any], name: str) -> Golden:
    ratings = pd.DataFrame(content["ratings"], columns=COLUMNS).astype({"score": float})
    return Golden(pd.DataFrame(content["scripts"], dtype=str).assign(set=name), ratings, content["texts"])


def _without_content(error: Exception) -> BundongError:
    if isinstance(error, Contaminated):
        return CheckFailed(str(error))
    cause = f"on {type(error).__name__}. Its message is withheld, as it may quote the holdout"
    if isinstance(error, ServerStopped):
        cause = f"as the judge's server gave no usable reply. {error.fix}"
    if isinstance(error, OSError) and error.errno:
        cause = f"on a file: {os.strerror(error.errno)}. Check the disk"
    return InputError(f"The final check stopped {cause}. Running it again resumes and costs no look.")


def enter_look(space: Workspace, dev: Study, reason: str) -> str:
    """Give the look's id. The same rubric, judge and sealed sets replay an earlier look.

    All that can be checked from outside comes before the line in the ledger, so a slip costs no look.
    """
    holdout = space.holdout
    _require_finished(dev)
    _require_whole(holdout)
    _require_unseen(holdout, dev)
    judge = recorded_judge(space, dev)
    look = _look_id(holdout, dev, judge)
    _require_own_scores(space, dev.rubric.version, judge)
    earlier = holdout.ledger("look")
    if look in [entry["look"] for entry in earlier]:
        return look
    if earlier and not reason:
        raise CheckFailed(
            f"The holdout has been looked at {len(earlier)} time(s), last with {earlier[-1]['rubric']}/"
            f"{earlier[-1]['judge']}. Each further look weakens it. If you must, give --reason."
        )
    for variable, address in key_variables(judge).items():
        if not os.environ.get(variable, "").strip():
            raise InputError(f"{variable} holds no key. Set it to your key for {address}.")
    require_same_model(space, dev, judge)
    holdout.record("look", look=look, rubric=dev.rubric.version, judge=dev.judge, reason=reason)
    return look


def key_variables(judge: Judge) -> dict[str, str]:
    """The variables that hold this judge's keys, each with the address that it is for."""
    profiles = [profile for model in judge.models for profile in model.profiles]
    return {profile.api_key_env: profile.base_url for profile in profiles if profile.api_key_env}


def _require_finished(dev: Study) -> None:
    unfinished = analysis.unscored_cells(dev).status.isin(UNFINISHED).any()
    if unfinished or all(measure.judge.isna().all() for measure in dev.judged):
        raise CheckFailed(
            f"The dev run of {dev.judge} under {dev.rubric.version} is not finished. "
            "Run `bundong judge` first. If the raters' gate keeps it from scoring, mend that."
        )


def _require_whole(holdout: Holdout) -> None:
    manifests = holdout.manifests()
    for name, manifest in manifests.items():
        path = holdout.sealed_path(name)
        if not path.exists() or file_hash(path) != manifest["sha256"]:
            raise InputError(f"{path} is missing or changed since it was sealed. Restore it from a backup.")
    for _, name in sealed_items(holdout):
        if name not in manifests and name not in holdout.retired:
            raise InputError(
                f"{holdout.folder}: {name}.json is missing. Restore it, or finish `bundong seal`."
            )


def _require_unseen(holdout: Holdout, dev: Study) -> None:
    anchored = {anchor.script for criterion in dev.rubric.criteria for anchor in criterion.anchors}
    seen = set(map(id_hash, {*anchored, *dev.golden.ids})).union(*dev.golden.hashes.values())
    if holdout.marks() & seen:
        raise Contaminated("A holdout script is in dev, or is named by an anchor. Take it out first.")


def _require_own_scores(space: Workspace, version: str, judge: Judge) -> None:
    with on_record(space) as tries:
        for name in judge.scored_elsewhere:
            if tries.is_replaced_since_sealing(f"{version}/{tidy(name)}"):
                raise CheckFailed(
                    f"The dev scores of {name} were replaced after its scores of the holdout were sealed, so "
                    "those are another judge's. Restore the run, or give the new scores another name and "
                    "seal their own with `bundong seal --run FILE --judge NAME`."
                )


def _look_id(holdout: Holdout, dev: Study, judge: Judge) -> str:
    version = dev.rubric.version
    identity = dev.made_by.identity
    for name in judge.scored_elsewhere:
        if not (scores := holdout.run_path(version, name)).exists():
            raise InputError(
                f"{name} was scored elsewhere, so the final check cannot call it. Seal its scores "
                f"of the holdout with `bundong seal --run FILE --rubric {version} --judge {name}`."
            )
        identity["scores"] = identity.get("scores", "") + file_hash(scores)
    sealed = sorted(manifest["sha256"] for manifest in holdout.manifests().values())
    return fingerprint([dev.rubric.fingerprint, dev.judge, identity, sealed])[:16]
