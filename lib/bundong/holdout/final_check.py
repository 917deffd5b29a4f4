"""The one look at the holdout. Only aggregates leave this module."""

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bundong import analysis, plots
from bundong.analysis import Study
from bundong.analysis import surface as baseline
from bundong.data.freezing import sealed_items
from bundong.data.golden import Golden, joined
from bundong.data.locking import check_recipient
from bundong.data.ratings import COLUMNS
from bundong.data.rule_scores import with_rule_rows
from bundong.data.runs import UNFINISHED, Run, run_rows
from bundong.data.sealed import file_hash, id_hash, text_hash
from bundong.errors import BundongError, CheckFailed, InputError
from bundong.files import locked, read_json, read_text, write_json
from bundong.holdout.opening import Key, SealedReplies
from bundong.holdout.splitting import anchor_sources
from bundong.judges.live import model_run
from bundong.judges.model import Options, digest_profile, models_for, recorded_profile
from bundong.llm import ServerStopped
from bundong.report.index import holdout_facts
from bundong.report.kernel import run_notebook
from bundong.report.pages import write_page
from bundong.report.writing import write_report, write_tables
from bundong.shingles.index import near_copies
from bundong.tabular.writing import as_records
from bundong.text import fingerprint
from bundong.workspace.layout import Folder, Workspace, open_workspace
from bundong.workspace.studies import load_study, rated_study, references

KEY_VARIABLE = "BUNDONG_HOLDOUT_KEY"


class Contaminated(CheckFailed):
    """The holdout is not unseen. The message holds nothing from it."""


@dataclass(frozen=True, eq=False)
class FinalCheck:
    path: Path
    gaps: pd.DataFrame
    agreement: pd.DataFrame
    cell_counts: pd.DataFrame
    advice: str

    def __repr__(self) -> str:
        return self.advice


def final_check(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    key: str | Path | None = None,
    reason: str = "",
    retry_unscored: bool = False,
) -> dict[str, Any]:
    """Run notebook 06, handing the key file's content to its kernel alone."""
    space = open_workspace(workspace)
    secret = read_text(Path(key).expanduser()) if key else os.environ.get(KEY_VARIABLE, "")
    _key(space, secret)
    dev = load_study(space.root, rubric, judge)
    secrets, version, name = {KEY_VARIABLE: secret}, dev.rubric.version, dev.judge
    secrets |= {variable: os.environ.get(variable, "") for variable in _key_variables(space, dev)}
    folder = space.report_folder(version, name)
    parameters = {"rubric": version, "judge": name, "reason": reason, "retry_unscored": retry_unscored}
    try:
        run_notebook(space, "06_final_check", folder, parameters, secrets)
    finally:
        if (folder / "report.html").exists():  # its count of looks may be out of date now
            write_report(load_study(space.root, version, name), space.root)
    return {"report": folder / "final" / "report.html"} | read_json(folder / "final" / "result.json")


def check_holdout(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    reason: str = "",
    retry_unscored: bool = False,
) -> FinalCheck:
    """The only function that opens the holdout. Notebook 06 calls it, with the key in its environment."""
    space = open_workspace(workspace)
    key, dev = _key(space, os.environ.get(KEY_VARIABLE, "")), load_study(space.root, rubric, judge)
    with locked(space.holdout.folder):
        look = _enter_look(space, dev, reason.strip())
        failure, logged = None, logging.root.manager.disable
        logging.disable()  # a client's debug log may hold a prompt, and the notebook would save it
        try:
            held = _holdout_study(space, dev, key, retry_unscored)
            tables = {"gaps": analysis.holdout_gaps(dev, held), "agreement": analysis.agreement(held)}
            tables["cell_counts"] = analysis.cell_counts(held)
            copies = len({script for _, script, _ in near_copies(dev.golden.texts, held.golden.texts)})
        except Exception as error:
            failure = _without_content(error)
        finally:
            logging.disable(logged)
        # Raised out here, so that the first error, which may quote a script, is not chained to it.
        if failure:
            raise failure
        _record_result(space, dev, look, tables)
    return _write(space, dev, tables, copies)


def _key_variables(space: Workspace, dev: Study) -> dict[str, str]:
    profiles = [judge, digest_profile(space, judge)] if (judge := recorded_profile(space, dev)) else []
    return {one.api_key_env: one.base_url for one in profiles if one and one.api_key_env}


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
            "This key does not open the holdout. Give the key from `bundong keygen`, or its backup."
        )
    return key


def _enter_look(space: Workspace, dev: Study, reason: str) -> str:
    """Checks all that can be checked from outside, so that a slip costs no look; then writes the ledger."""
    holdout, version = space.holdout, dev.rubric.version
    unfinished = analysis.unscored_cells(dev).status.isin(UNFINISHED).sum()
    if unfinished or all(one.judge.isna().all() for one in dev.judged):
        raise CheckFailed(
            f"The dev run of {dev.judge} under {version} is not finished. Run `bundong judge` first."
        )
    for name, manifest in holdout.manifests().items():
        path = holdout.sealed_path(name)
        if not path.exists() or file_hash(path) != manifest["sha256"]:
            raise InputError(f"{path} is missing or changed since it was sealed. Restore it from a backup.")
    if unlisted := [name for _, name in sealed_items(holdout) if name not in holdout.manifests()]:
        raise InputError(
            f"{holdout.folder}: {unlisted[0]}.json is missing. Restore it, or finish `bundong seal`."
        )
    anchored = {anchor.script for criterion in dev.rubric.criteria for anchor in criterion.anchors}
    seen = {*map(id_hash, {*anchored, *dev.golden.ids}), *map(text_hash, dev.golden.texts.values())}
    if holdout.marks() & seen:
        raise Contaminated("A holdout script is in dev, or is named by an anchor. Take it out first.")
    judge = {part: dev.recipe.get(part) for part in ("kind", "settings", "prompt")}
    profile = recorded_profile(space, dev)
    if not profile and judge["kind"] != baseline.NAME:
        if not (scores := holdout.run_path(version, dev.judge)).exists():
            raise InputError(
                f"{dev.judge} was scored elsewhere, so the final check cannot call it. Seal its scores "
                f"of the holdout with `bundong seal --run FILE --rubric {version} --judge {dev.judge}`."
            )
        judge["scores"] = file_hash(scores)
    sealed = sorted(manifest["sha256"] for manifest in holdout.manifests().values())
    look = fingerprint([dev.rubric.fingerprint, dev.judge, judge, sealed])[:16]
    earlier = holdout.ledger("look")
    if look not in [one["look"] for one in earlier]:
        if earlier and not reason:
            raise CheckFailed(
                f"The holdout has been looked at {len(earlier)} time(s), last with {earlier[-1]['rubric']}/"
                f"{earlier[-1]['judge']}. Each further look weakens it. If you must, give --reason."
            )
        for variable, address in _key_variables(space, dev).items():
            if not os.environ.get(variable, "").strip():
                raise InputError(f"{variable} holds no key. Set it to your key for {address}.")
        holdout.record("look", look=look, rubric=version, judge=dev.judge, reason=reason)
    return look


def _record_result(space: Workspace, dev: Study, look: str, tables: dict[str, pd.DataFrame]) -> None:
    """Reports show the last result, so a replay adds one only where dev or the bar has moved it."""

    def gist(gaps: list[dict[str, Any]]) -> list[tuple[Any, ...]]:
        return [(row["criterion"], row["dev"], row["holdout"], row["verdict"]) for row in gaps]

    made_by = {"rubric_hash": dev.rubric.fingerprint, "judge": dev.judge}
    result = {"look": look, "compared": int(tables["cell_counts"].compared.sum())} | made_by
    gaps = as_records(tables["gaps"].round(6))
    earlier = [one for one in space.holdout.ledger("result") if made_by.items() <= one.items()]
    if not (earlier and result.items() <= earlier[-1].items() and gist(earlier[-1]["gaps"]) == gist(gaps)):
        space.holdout.record("result", **result, gaps=gaps)


def _holdout_study(space: Workspace, dev: Study, key: Key, retry_unscored: bool) -> Study:
    parts = [key.open(space.holdout.sealed_path(name)) for name in space.holdout.manifests()]
    golden = joined(*map(_unpacked, parts))
    anchors = {anchor.text: anchor.text for criterion in dev.rubric.criteria for anchor in criterion.anchors}
    if anchor_sources(golden, [dev.rubric]) or any(near_copies(golden.texts, anchors)):
        raise Contaminated(
            "An anchor of this rubric comes from a holdout script. Replace it, in a new version."
        )
    held = rated_study(space, dev.rubric, golden)
    if profile := recorded_profile(space, dev):
        # Replies quote the scripts, so they are for those who can open every set, whoever was added since.
        readers = set.intersection(*(set(one["recipients"]) for one in space.holdout.manifests().values()))
        replies = SealedReplies(space.holdout.folder / "replies", key, sorted(readers))
        models = models_for(space, profile, replies, Options(retry_unscored=retry_unscored))
        run = model_run(dev.judge, golden, dev.rubric, dev.scored_criteria, models)
    elif dev.recipe.get("kind") == baseline.NAME:
        run = baseline.baseline_run(dev.golden.texts, references(dev), golden.texts)
    else:
        rows = run_rows(key.open(space.holdout.run_path(dev.rubric.version, dev.judge))["rows"])
        run = Run(dev.judge, rows.assign(script_id=rows.script_id.map(golden.names.adopt)))
    run = replace(run, rows=with_rule_rows(run.rows, dev.rubric, golden.texts))
    return replace(held, run=run, override=dev.override)


def _unpacked(content: dict[str, Any]) -> Golden:
    ratings = pd.DataFrame(content["ratings"], columns=COLUMNS).astype({"score": float})
    return Golden(pd.DataFrame(content["scripts"], dtype=str), ratings, content["texts"])


def _without_content(error: Exception) -> BundongError:
    if isinstance(error, Contaminated):
        return CheckFailed(str(error))
    cause = (
        error.fix
        if isinstance(error, ServerStopped)
        else "Its message is withheld, as it may quote the holdout"
    )
    return InputError(
        f"The final check stopped on {type(error).__name__}. {cause}. "
        "Running it again resumes and costs no look."
    )


def _write(space: Workspace, dev: Study, tables: dict[str, pd.DataFrame], copies: int) -> FinalCheck:
    folder, verdicts = space.report_folder(dev.rubric.version, dev.judge) / "final", tables["gaps"].verdict
    outcome = next(one for one in ("not_met", "undecided", "blocked", "met") if one in set(verdicts))
    advice, facts = dev.say(f"final.{outcome}"), holdout_facts(space)
    if copies:
        advice += " " + dev.say("final.near_copies", count=copies)
    write_tables(folder, tables | {"looks": facts["looks"]})
    write_json(
        folder / "result.json", {"outcome": outcome, "advice": advice, "gaps": as_records(tables["gaps"])}
    )
    page = {"study": dev, "labels": dev.labels, "demo": space.settings.demo, "advice": advice, "plots": plots}
    path = write_page(folder / "report.html", "final", dev.rubric.language, True, **page, **facts, **tables)
    return FinalCheck(path, tables["gaps"], tables["agreement"], tables["cell_counts"], advice)
