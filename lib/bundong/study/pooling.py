"""Putting blind copies in the pool, or among the practice scripts."""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from bundong.files import on_disk, read_text, write_file
from bundong.study.draws import drawn_marks, read_draws
from bundong.study.golden import HASH_PREFIX, ORIGINAL_HASH, listed_scripts, read_script_list
from bundong.study.manuscripts import Manuscript
from bundong.study.originals import add_originals, read_originals
from bundong.study.privacy import keep_private
from bundong.study.scorings import read_scorings
from bundong.study.sealed import text_hash
from bundong.study.workspace import PARTS, Part, Workspace
from bundong.tables.writing import write_csv


def homes_of_texts(space: Workspace) -> dict[str, tuple[str, str]]:
    """Where each known text is, and under which id, by the hash of its original or its blind copy."""
    homes = dict.fromkeys(space.holdout.marks(), ("the sealed holdout", ""))
    homes |= dict.fromkeys(drawn_marks(*read_draws(space)), ("a draw of `confirm`", ""))
    for part in PARTS:
        homes |= {
            digest: (part, script) for script, hashes in space.part(part).hashes.items() for digest in hashes
        }
    return homes


def store(space: Workspace, part: Part, manuscripts: Mapping[str, Manuscript], genre: str = "") -> None:
    """The map first and the list last, so that an interrupted run can be told and undone."""
    folder = space.root / "golden" / part
    earlier = listed_scripts(folder)
    keep_private(space.root, "golden/pool")
    add_originals(space.originals_path, [one.original(script, part) for script, one in manuscripts.items()])
    for script, one in manuscripts.items():
        write_file(folder / "scripts" / f"{script}.txt", one.text)
    listed = pd.DataFrame(
        {
            "script_id": script,
            "title": one.blinded.title,
            "genre": one.genre or genre,
            "translated": one.submission["translated"],
            ORIGINAL_HASH: HASH_PREFIX + one.mark,
        }
        for script, one in manuscripts.items()
    )
    write_csv(folder / "scripts.csv", pd.concat([earlier, listed]).drop_duplicates("script_id", keep="last"))


def warn_of_picked(space: Workspace, manuscripts: Mapping[str, Manuscript]) -> None:
    """Before any juror's time goes into them."""
    scorings = read_scorings(space)
    if shown := [script for script, one in manuscripts.items() if scorings.has_shown(one.marks)]:
        logging.getLogger("bundong").warning(
            "A judge's scores of %s have been shown, so as a pick by hand they can fail it, but not certify "
            "it. `bundong confirm` draws from such entries at random, and those count.",
            ", ".join(shown),
        )


def undo_an_interrupted_store(space: Workspace, part: Part) -> None:
    """Removes our own copies that never reached the list. Their files are simply brought in again."""
    folder = space.root / "golden" / part
    listing = folder / "scripts.csv"
    listed = set(read_script_list(listing).script_id) if listing.exists() else set()
    for script in read_originals(space.originals_path).query("part == @part").itertuples():
        copy = folder / "scripts" / f"{script.script_id}.txt"
        if (
            script.script_id not in listed
            and copy.exists()
            and on_disk(Path(script.file)).exists()
            and text_hash(read_text(copy)) == script.cleaned_hash
        ):
            copy.unlink()
