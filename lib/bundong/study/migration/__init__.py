"""From a workspace of format 1 to format 2. No file outside this package knows the older format.

A step takes the workspace's root and yields the changes that are still due, so it yields nothing once
they are made. That is how a killed conversion resumes. The format in `bundong.yaml` is raised last.
"""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from bundong.errors import InputError
from bundong.files import FORMAT, check_format, is_read_only, locked
from bundong.study.migration import (
    blinding,
    calibrations,
    competitions,
    drafts,
    journals,
    notebooks,
    pdfs,
    reviews,
    settings,
    tries,
)
from bundong.study.migration.change import Change
from bundong.study.privacy import keep_private
from bundong.study.settings import FILE_NAME

# Each may rely on those before it.
STEPS: tuple[Callable[[Path], Iterator[Change]], ...] = (
    settings.drop_verdict_rule,
    drafts.keep_version_named_draft,
    journals.mend_torn_lines,
    journals.list_batches,
    pdfs.pin_golden_texts,
    reviews.complete_the_record,
    reviews.write_registers,
    reviews.keep_letters,
    reviews.list_what_decisions_saw,
    calibrations.keep_calibrations,
    calibrations.cite_what_is_kept,
    pdfs.know_every_reading,
    blinding.give_neutral_ids,
    blinding.blind_the_archive,
    competitions.move_into_one_file,
    tries.record_tries,
    tries.record_reviews,
    notebooks.renew_copies,
    notebooks.keep_own_sections,
)
# Git ignores these, so they may be older than settings that a colleague has converted. So may a backup's.
PRIVATE_RECORDS = (journals.REVIEWED, journals.DECISIONS, "sheets/**/assigned.json")
# Where the settings name no format, these tell a used workspace from a folder that was laid out by hand.
RECORDS = (
    *PRIVATE_RECORDS,
    "golden/*.json",
    "golden/holdout/*.json*",
    "runs/*/*.json",
    "reports/*/*/run.json",
)
UNDER_WAY = ".converting.lock"  # it outlives a kill, which may come after the last sign of format 1 has gone
_FIRST_FORMAT = re.compile(rb'(?m)^(\{\s*"format": )1,')


def migrate(root: Path) -> None:
    """Convert the workspace at `root` if it is of format 1, and say what was done. It calls no model."""
    if not _is_due(root):
        return
    if is_read_only(root):
        _require_nothing_to_convert(root)
        return
    log = logging.getLogger("bundong")
    with locked(root / FILE_NAME):
        if not _is_due(root):  # another command did it while this one waited
            return
        log.warning("%s: converting this workspace to format %d. No model is called.", root, FORMAT)
        (root / UNDER_WAY).touch()
        for step in (*STEPS, _mark_private_records, settings.raise_format):
            for change in step(root):
                change.carry_out()
                log.warning("  %s", change.said)
        if (root / "golden").is_dir():
            keep_private(root)
        (root / UNDER_WAY).unlink()


def _is_due(root: Path) -> bool:
    keys = settings.stored_keys(root)
    stated = str(keys.get("format", ""))
    if stated.isdecimal():
        check_format(int(stated), root / FILE_NAME)
        is_old = int(stated) < FORMAT or any(_of_format_1(root, PRIVATE_RECORDS))
    else:
        is_old = any(_of_format_1(root, RECORDS))
    return is_old or settings.DROPPED in keys or (root / UNDER_WAY).exists()


def _of_format_1(root: Path, patterns: Sequence[str]) -> Iterator[Path]:
    for path in (path for pattern in patterns for path in sorted(root.glob(pattern))):
        with path.open("rb") as file:
            opening = file.read(32)
        if _FIRST_FORMAT.match(opening):
            yield path


def _mark_private_records(root: Path) -> Iterator[Change]:
    for path in _of_format_1(root, PRIVATE_RECORDS):
        marked = _FIRST_FORMAT.sub(rb"\g<1>%d," % FORMAT, path.read_bytes())
        yield Change(f"{path.relative_to(root).as_posix()}: marked as format {FORMAT}.", {path: marked})


def _require_nothing_to_convert(root: Path) -> None:
    if any(change for step in STEPS for change in step(root)):
        raise InputError(
            f"{root}: this workspace must be converted to format {FORMAT}, but the folder is read-only. "
            "Copy it to a folder that you can write to, and use the copy."
        )
