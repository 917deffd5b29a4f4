"""A script that a model scores as an entry or for practice has met that wording all the same."""

from contextlib import suppress
from dataclasses import replace

from bundong.errors import InputError
from bundong.files import append_entries
from bundong.study.golden import Golden
from bundong.study.loading import rated_study
from bundong.study.rubric import Rubric
from bundong.study.runs import Run
from bundong.study.tries import PRACTISED, first_tries, on_record
from bundong.study.workspace import Workspace


def record_side_look(space: Workspace, rubric: Rubric, scripts: Golden, run: Run) -> None:
    """Enters a try for those of dev's scripts that are among these and not yet on record.

    Args:
        space: The workspace.
        rubric: The wording that was used.
        scripts: What the model read, under any ids.
        run: Its scores of them.
    """
    scored = set(run.rows.dropna(subset="score").criterion)
    with suppress(InputError):  # a dev set that cannot be read must not stop a review
        if not scored or not space.dev.texts:
            return
        study = replace(rated_study(space, rubric, space.dev), run=run)
        with on_record(space) as tries:
            for measure in (measure for measure in study.judged if measure.criterion.id in scored):
                tried = first_tries(tries.of(measure.criterion)).keys()
                new = set(measure.reference.dropna().index) - tried
                if met := _among(scripts, space.dev, new):
                    tries.enter_side_look(study, measure, met)


def record_practice(space: Workspace, scripts: Golden) -> None:
    """So that none of them counts if it is moved to the golden set. Dev's own are a side look."""
    hashes = set(scripts.text_hashes.values())
    with suppress(InputError):
        hashes -= set(space.dev.text_hashes.values())
    with on_record(space) as tries:
        if new := sorted(hashes - tries.practised):
            append_entries(space.practised_path, [{"event": PRACTISED, "texts": new}])


def _among(scripts: Golden, dev: Golden, candidates: set[str]) -> list[str]:
    """With no candidate, as after a calibration, no entry is hashed."""
    read = {mark for script in scripts.texts for mark in scripts.text_marks(script)} if candidates else set()
    return sorted(script for script in candidates if not read.isdisjoint(dev.text_marks(script)))
