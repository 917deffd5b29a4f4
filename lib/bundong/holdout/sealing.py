"""From the pool to a dev set and a sealed holdout, and freezing them."""

import base64
import glob
import logging
import os
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bundong import analysis
from bundong.analysis.splits import not_ready
from bundong.erasing import Secret, erase, left_in_the_open
from bundong.errors import InputError, refuse
from bundong.files import locked, now, on_disk, read_entries, read_json, write_file, write_json
from bundong.holdout.results import LEAST_SCRIPTS
from bundong.shingles.index import near_copies
from bundong.study import freezing, rated_texts
from bundong.study.anchors import anchor_sources
from bundong.study.consent import marks_in
from bundong.study.draws import open_draw, scored_as_entries
from bundong.study.golden import MAIN_SET, ORIGINAL_RATINGS, Golden, joined, script_files, write_ratings
from bundong.study.loading import dev_study, part_study
from bundong.study.locking import check_recipient, list_new_key, write_sealed
from bundong.study.opening import Folder, open_workspace
from bundong.study.originals import original_files
from bundong.study.owing import retired_raters, still_owed
from bundong.study.privacy import hide_from_git, is_under_git
from bundong.study.ratings import COLUMNS, Vocabulary
from bundong.study.recipe import MODEL
from bundong.study.rounds import round_order
from bundong.study.runs import read_recipe, read_run
from bundong.study.scorings import marks_of, read_scorings
from bundong.study.sealed import file_hash, id_hash, text_hash
from bundong.study.tries import record_sealed_run
from bundong.study.workspace import Workspace
from bundong.tables.writing import as_records, write_csv
from bundong.text import fingerprint, fold, one_or_many, tidy

HOLDOUT_SHARE = 1 / 3
DELETE = "Delete it, or lock it away."
BEGUN = ".sealing.json"
POOL_TABLES = ("scripts.csv", "ratings.csv", ORIGINAL_RATINGS)
log = logging.getLogger("bundong")


@dataclass(frozen=True)
class Sealed:
    path: Path
    dev: int
    holdout: int
    plain_copies: list[str]
    how_to_remove: dict[str, str]


@dataclass(frozen=True, eq=False)
class Frozen:
    added: dict[str, int]
    coverage: pd.DataFrame


def keygen(workspace: Folder = None, key: str | Path | None = None, backup: Sequence[str] = ()) -> Path:
    """Make the holdout's key.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        key: Where to write it, outside the workspace. Default: under `~/.config/bundong/`.
        backup: Other people's age public keys, which will open the holdout too.

    Returns:
        The key file. Without it, or a backup's, the holdout is lost.

    Example:
        >>> bundong.keygen(key="../theatre.key")
    """
    space = open_workspace(workspace)
    holdout = space.holdout
    backups = [
        check_recipient(recipient, "--backup", space.settings.demo) for recipient in one_or_many(backup)
    ]
    if holdout.recipients_path.exists() and not (holdout.retired and not holdout.manifests()):
        raise InputError(
            f"{holdout.recipients_path} exists. To add a backup before sealing, add its line there. "
            "If the key is lost, first retire each sealed set with `bundong seal --retire SET --reason WHY`."
        )
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "bundong"
    path = Path(key or folder / f"{space.root.name}-{uuid.uuid4().hex[:6]}.key").expanduser().resolve()
    if path.is_relative_to(space.root):
        raise InputError(
            f"{path} is inside the workspace, where it would seal nothing. Give a --key outside it."
        )
    if is_under_git(path):
        hide_from_git(path.parent, "*.key" if path.suffix == ".key" else f"/{glob.escape(path.name)}")
    list_new_key(holdout.recipients_path, path, backups)
    return path


def seal(
    space: Workspace,
    holdout: int | None,
    seed: int,
    script_set: str,
    anyway: bool,
    once_sealed: Callable[[set[str]], None],
) -> Sealed:
    """`once_sealed` is given the sealed texts' hashes, before the pool is cleared."""
    folder = space.root / "golden" / "pool"
    with locked(space.root / "golden"):
        for draft in (space.root / "golden").rglob(".*.part"):  # what a command that was killed left
            draft.unlink()
        # A half-cleared pool cannot be read again, so what is left to do is written down first.
        if not (journal := folder / ".clearing.json").exists():
            write_json(journal, _divide(space, folder, holdout, seed, script_set, anyway))
        done = read_json(journal)
        once_sealed(space.holdout.marks())
        for name, digest in done["used"].items():
            if (folder / name).exists() and file_hash(folder / name) == digest:
                (folder / name).unlink()
        journal.unlink()
    left = [str(file) for file in folder.rglob("[!.]*") if file.is_file()]
    path = space.holdout.sealed_path(done["set"])
    copies = dict.fromkeys([*done["copies"], *left], DELETE)
    return Sealed(path, done["dev"], done["holdout"], sorted(copies), copies)


def _divide(
    space: Workspace, folder: Path, count: int | None, seed: int, script_set: str, anyway: bool
) -> dict[str, Any]:
    """Writes the holdout and dev, and says which of the pool's files they make needless."""
    pool, recipients = space.pool, space.holdout.recipients()
    # A seal that was interrupted is finished, never drawn again.
    begun = [
        name for name, manifest in space.holdout.manifests().items() if manifest["pool"] == pool.fingerprint
    ]
    name = begun[0] if begun else script_set or _set_name(pool)
    named = (
        pool if {name} == set(pool.sets.values()) else replace(pool, scripts=pool.scripts.assign(set=name))
    )
    path = space.holdout.sealed_path(name)
    files = _pool_files(space)
    if not begun:
        _validate(space, pool, name)
        if not anyway and (owed := still_owed(space, "pool", _rated_under(space))):
            raise InputError(
                f"Nothing was sealed. Ratings are still owed ({owed}), and a sealed script takes no more. "
                "Collect them, retire the rater with `bundong sheets --retire RATER`, or give --anyway."
            )
        _warn_if_not_ready(space)
        count = round(len(pool.ids) * HOLDOUT_SHARE) if count is None else count
        stay = anchor_sources(pool, space.rubrics) | _spot_checked(space, pool)
        held = named.only(_without_twins(space, holdout_ids(pool, count, seed, stay), stay, seed))
        if count < LEAST_SCRIPTS:
            note = "With %d sealed, a final check gives no figure until the sealed sets hold %d scripts."
            log.warning(note, count, LEAST_SCRIPTS)
        in_dev = space.dev.texts | pool.only(set(pool.ids) - set(held.ids)).texts
        for own, twin, letters in near_copies(in_dev, held.texts):
            note = "%s in dev shares %d letters with %s in the holdout, which will flatter the final check."
            log.warning(note, own, letters, twin)
        originals = [files[script] for script in held.texts] + [folder / table for table in POOL_TABLES]
        # One without its manifest may be the only copy of an earlier holdout, unless we were writing it.
        if path.exists() and read_json(folder / BEGUN).get("set") != name:
            path.replace(path.with_suffix(f".{file_hash(path)[:8]}.old"))
        write_json(folder / BEGUN, {"set": name})
        write_sealed(path, _packed(held, originals), recipients)
        marks = sorted(set(map(id_hash, held.ids)).union(*held.hashes.values()))
        facts = {"sealed": now(), "scripts": count, "seed": seed, "recipients": recipients, "marks": marks}
        facts |= _count_scored(space, held)
        write_json(path.with_suffix(".json"), facts | {"sha256": file_hash(path), "pool": pool.fingerprint})
    if not path.exists() or file_hash(path) != space.holdout.manifests()[name]["sha256"]:
        raise InputError(
            f"{path} was not written whole. The pool is intact: delete {name}.json and seal again."
        )
    sealed = space.holdout.marks()
    rest = named.only([script for script in pool.ids if id_hash(script) not in sealed])
    grown = _dev_with(space, rest)
    if set(rest.ids) - set(space.dev.ratings.script_id):  # else this was done, and dev may have grown since
        add_to_dev(space, rest)
    held_ids = set(pool.ids) - set(rest.ids)
    copies = _remove_plain_copies(space, pool.only(held_ids), grown)
    used = [*(folder / table for table in (*POOL_TABLES, "sources.json", BEGUN)), *files.values()]
    used += (folder / "scripts" / rated_texts.FOLDER).glob("*")
    return {
        "set": name,
        "dev": len(rest.ids),
        "holdout": len(held_ids),
        "copies": copies,
        "used": {file.relative_to(folder).as_posix(): file_hash(file) for file in used if file.exists()},
    }


def _rated_under(space: Workspace) -> str:
    """The version of the pool's newest ratings."""
    return Vocabulary(space.rubrics).version_of(max(space.pool.ratings["round"], key=round_order))


def _spot_checked(space: Workspace, pool: Golden) -> set[str]:
    """They have been compared already, and sealing them would erase them from their spot check."""
    hashes = set(map(text_hash, space.spot_checked_texts()))
    return {script for script, own in pool.hashes.items() if not hashes.isdisjoint(own)}


def _count_scored(space: Workspace, held: Golden) -> dict[str, int]:
    reviewed, scorings, marks = scored_as_entries(space), read_scorings(space), marks_of(held).values()
    return {
        "seen": sum(scorings.has_scored(own) or not reviewed.isdisjoint(own) for own in marks),
        "picked": sum(map(scorings.is_picked, marks)),
    }


def _without_twins(space: Workspace, drawn: list[str], stay: Collection[str], seed: int) -> list[str]:
    """A drawn script that shares a passage with one left in the open gives way to one that shares none."""
    pool, genres = space.pool, space.pool.column("genre")
    pairs = [{one, other} for one, other, _ in near_copies(space.dev.texts | pool.texts)]
    free = sorted(set(pool.ids).difference(drawn, stay, *pairs), key=lambda one: fingerprint([seed, one]))
    held = set(drawn)
    while free and (parted := sorted(one for pair in pairs if not pair <= held for one in pair & held)):
        stand_in = max(free, key=lambda one: genres[one] == genres[parted[0]])
        free.remove(stand_in)
        held ^= {parted[0], stand_in}
    return sorted(held)


def _remove_plain_copies(space: Workspace, held: Golden, rest: Golden) -> list[str]:
    """Gives those that are left: the files that writers and raters sent."""
    marks = set().union(*held.hashes.values())
    staying = [*rest.texts.values(), *rest.ratings.rationale, *space.practice.texts.values()]
    secret = Secret.of([*held.texts.values(), *held.ratings.rationale], staying, marks, held.ids)
    erase(space, secret)
    sent = [*map(Path, read_json(space.root / "golden/pool/sources.json").get("files", []))]
    sent += original_files(space.originals_path, held.ids)
    sent += [space.root / line["file"] for line in read_entries(space.record_path) if marks & marks_in(line)]
    left = [
        path for path in left_in_the_open(space, secret) if not path.is_relative_to(space.root / "reviews")
    ]
    return sorted({str(on_disk(path)) for path in [*sent, *left] if on_disk(path).is_file()})


def _warn_if_not_ready(space: Workspace) -> None:
    study = part_study(space, "pool", space.rubric(None))
    in_english = replace(study, rubric=study.rubric.model_copy(update={"language": "en"}))
    if reasons := not_ready(in_english, space.settings.rationales == "all", retired_raters(space)):
        lines = ["The pool was not ready, and its sealed part now stays as it is:", *reasons]
        log.warning("%s", "\n  ".join(lines))


def _set_name(pool: Golden) -> str:
    names = sorted(set(pool.sets.values())) or [MAIN_SET]
    if len(names) > 1:
        raise InputError(
            f"The pool holds several sets ({', '.join(names)}). Seal one at a time, or give --set."
        )
    return names[0]


def _validate(space: Workspace, pool: Golden, name: str) -> None:
    if draw := open_draw(space):
        raise InputError(
            f"Nothing is sealed while {draw.set} is out. Finish it with `bundong confirm` first."
        )
    problems = [] if pool.ids else ["golden/pool is empty. Add scripts, and collect their ratings."]
    if fold(name) in map(
        fold, [*freezing.frozen_sets(space.frozen), *space.holdout.manifests(retired_too=True)]
    ):
        problems.append(f"The set {name} is sealed or frozen already. Name the new one with --set.")
    seen = dict.fromkeys(space.holdout.marks(), "sealed already")
    seen |= {id_hash(script): "in dev already" for script in space.dev.ids}
    for script, hashes in space.dev.hashes.items():
        seen |= dict.fromkeys(hashes, f"in dev already, as {script}")
    hashes_of = pool.hashes
    rated = set(pool.ratings.dropna(subset="score").script_id)
    for script in pool.ids:
        marks = [id_hash(script), *hashes_of.get(script, ())]
        if twins := [seen[digest] for digest in marks if digest in seen]:
            problems.append(f"{script} is {twins[-1]}. Take it out of the pool.")
        seen |= dict.fromkeys(marks, f"the same text as {script}")
        if script not in rated:
            problems.append(f"{script} has no rating. Collect its ratings, or take it out of the pool.")
        if pool.texts and not pool.texts.get(script, "").strip():
            problems.append(f"{script} has no text in golden/pool/scripts. Add its file.")
    refuse(problems, "Nothing was sealed:")


def _packed(held: Golden, originals: list[Path]) -> dict[str, Any]:
    return {
        "scripts": as_records(held.scripts),
        "ratings": as_records(held.ratings[COLUMNS]),
        "texts": held.texts,
        "files": {
            file.name: base64.b64encode(file.read_bytes()).decode() for file in originals if file.exists()
        },
    }


def _dev_with(space: Workspace, rest: Golden) -> Golden:
    return joined(space.dev.only(set(space.dev.ids) - set(rest.ids)), rest)


def _pool_files(space: Workspace) -> dict[str, Path]:
    files = script_files(space.root / "golden" / "pool" / "scripts")
    return {space.pool.names.adopt(script): file for script, file in files.items()}


def add_to_dev(space: Workspace, rest: Golden) -> None:
    """Copies these scripts of the pool, with their ratings."""
    folder, grown, files = space.root / "golden" / "dev", _dev_with(space, rest), _pool_files(space)
    # New rows go last: the first spelling of a genre stands for all, and it may be frozen.
    rows = grown.scripts.sort_values("script_id", key=lambda ids: ids.isin(rest.ids), kind="stable")
    write_csv(folder / "scripts.csv", rows)
    for script in rest.texts:
        write_file(folder / "scripts" / files[script].name, files[script].read_bytes())
        rated_texts.keep_text(folder / "scripts" / files[script].name, rest.texts[script])
    write_ratings(folder, grown.ratings)


def retire(script_set: str, reason: str, workspace: Folder = None) -> dict[str, Any]:
    """Put a sealed set aside for good, as when its key is lost. The ledger and every later report say so.

    Args:
        script_set: Its name. The first set is `main`.
        reason: Why.
        workspace: Its folder. Default: the one that the current folder is in.

    Returns:
        The line in the ledger.

    Example:
        >>> bundong.retire("main", "The key was lost.")
    """
    holdout = open_workspace(workspace).holdout
    with locked(holdout.folder):
        manifests = holdout.manifests()
        if tidy(script_set) not in manifests:
            raise InputError(f"No sealed set {script_set}. In use: {', '.join(manifests) or 'none'}.")
        if not reason.strip():
            raise InputError("Retiring a sealed set needs a --reason, which reports print.")
        keys = set(manifests.pop(tidy(script_set))["recipients"])
        if all(keys.isdisjoint(manifest["recipients"]) for manifest in manifests.values()):
            # No key that is still in use opens these.
            for part in filter(Path.exists, (holdout.folder / "runs", holdout.folder / "replies")):
                part.replace(part.with_name(f"retired-{part.name}-{uuid.uuid4().hex[:6]}"))
        return holdout.record("retire", set=tidy(script_set), reason=reason.strip())


def seal_run(
    file: str | Path, workspace: Folder = None, rubric: str | None = None, judge: str | None = None
) -> Path:
    """Seal another tool's scores of the holdout, for a judge that the final check cannot call.

    Args:
        file: Its scores of every sealed script.
        workspace: Its folder. Default: the one that the current folder is in.
        rubric: A version. Default: the one in `bundong.yaml`, or the newest.
        judge: The name of its dev run. Default: the file's.

    Returns:
        The sealed file. Delete the plain one.

    Example:
        >>> bundong.seal_run("scores.csv", judge="theirs")
    """
    space = open_workspace(workspace)
    chosen, recipients = space.rubric(rubric), space.holdout.recipients()
    run, sealed = read_run(Path(file), Vocabulary([chosen])), space.holdout.marks()
    rows = run.rows.loc[[id_hash(script) in sealed for script in run.rows.script_id]]
    name = judge or tidy(Path(file).stem)
    path = space.holdout.run_path(chosen.version, name)
    if read_recipe(space.run_path(chosen.version, name)).kind == MODEL:
        raise InputError(f"{name} scores the holdout itself, in `bundong final-check`. Give another --judge.")
    if rows.empty:
        raise InputError(f"{file}: it scores no sealed script. Check its ids, and seal the pool first.")
    total = sum(manifest["scripts"] for manifest in space.holdout.manifests().values())
    if (scored := len(set(map(id_hash, rows.script_id)))) < total:
        raise InputError(
            f"{file}: it has {scored} of the {total} sealed scripts. "
            "Add the rest, with an empty score if need be."
        )
    if path.exists():
        raise InputError(f"{path} exists and is never replaced. Give these scores another --judge.")
    record_sealed_run(space, chosen.version, name)
    return write_sealed(path, {"rows": as_records(rows)}, recipients)


def freeze(workspace: Folder = None, script_set: str = "") -> Frozen:
    """Put on record whatever is not yet: scripts, metadata, rounds of ratings and sealed sets.

    Args:
        workspace: Its folder. Default: the one that the current folder is in.
        script_set: Only this named set of the dev scripts.

    Returns:
        How many items of each kind were `added`, and the set's `coverage`.

    Example:
        >>> bundong.freeze().coverage
    """
    space = open_workspace(workspace)
    with locked(space.root / "golden"):
        study, golden = dev_study(space, None, script_set), space.dev.in_set(script_set)
        current = freezing.items(golden) | freezing.sealed_items(space.holdout)
        # What differs here has only gained a late rationale, or dev would not have loaded.
        if new := {key: digest for key, digest in current.items() if space.frozen.get(key) != digest}:
            freezing.add_frozen(space.frozen_path, new)
        versions = set(map(Vocabulary(space.rubrics).version_of, golden.ratings["round"].unique()))
        for rubric in space.rubrics:
            if rubric.version in versions:
                space.mark_used(rubric)
    if fragments := golden.shorter_than(space.settings.limits.min_characters):
        log.warning("%s", space.fragments_in_words(fragments))
    return Frozen(dict(Counter(key[0] for key in new)), analysis.coverage(study))


def holdout_ids(pool: Golden, count: int, seed: int, kept_in_dev: Collection[str] = ()) -> list[str]:
    """Evenly spaced picks from the scripts shuffled within genre, so that each genre keeps its share."""
    genres = pool.column("genre")
    free = [script for script in pool.ids if script not in kept_in_dev]
    if not 0 < count <= len(free):
        raise InputError(
            f"A holdout of {count} cannot be drawn from {len(free)} scripts (those of anchors and spot "
            "checks stay in dev). Add scripts to the pool, or give another --holdout."
        )
    free.sort(key=lambda script: (fingerprint([seed, genres[script]]), fingerprint([seed, script])))
    return sorted(free[(2 * pick + 1) * len(free) // (2 * count)] for pick in range(count))
