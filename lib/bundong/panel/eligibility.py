"""Which entries a draw is made from."""

from collections.abc import Sequence
from typing import NamedTuple

from bundong.errors import InputError
from bundong.shingles.index import near_copies
from bundong.study.draws import drawn_marks, read_draws
from bundong.study.manuscripts import Manuscript, without_consent
from bundong.study.pooling import homes_of_texts
from bundong.study.scorings import read_scorings
from bundong.study.tries import on_record
from bundong.study.workspace import PARTS, Workspace


class Population(NamedTuple):
    """Each entry is known by the hash of its blind text.

    Attributes:
        eligible: Those that can be drawn.
        overlapping: The pairs of them that share a passage.
        set_aside: Those that lost their place after their scores were shown: they may be the judge's misses.
            Each has the hashes under which it may be rated in the golden set.
    """

    eligible: dict[str, Manuscript]
    overlapping: list[set[str]]
    set_aside: dict[str, list[str]]


def with_consent(space: Workspace, manuscripts: Sequence[Manuscript]) -> list[Manuscript]:
    """One entry's consent never covers another's same text."""
    if not any(one.submission.consent for one in manuscripts):
        raise InputError(
            "No list shows these writers' consent, so none can be drawn. Put submissions.csv among the "
            "files, or name it with --list, with the columns `file` and `consent` (yes or no)."
        )
    withheld = without_consent(space, manuscripts)
    return [one for one in manuscripts if one.submission.consent and withheld.isdisjoint(one.marks)]


def population_of(space: Workspace, entries: Sequence[Manuscript]) -> Population:
    scorings, drawn = read_scorings(space), drawn_marks(*read_draws(space))
    with on_record(space) as tries:  # a script may have left dev since
        tried = {digest for one in tries.all for digest in one.texts.values()}
    used = tried.union(homes_of_texts(space))
    entries = [one for one in entries if not scorings.was_placed_first(one.marks)]  # wherever they are now
    unused = (one for one in entries if one.status == "passed" and used.isdisjoint(one.marks))
    new = {one.blind_mark: one for one in unused if not scorings.is_practice(one.marks)}
    parts = [space.part(part) for part in PARTS]
    known = {part.text_hashes[script]: text for part in parts for script, text in part.texts.items()}
    # All in one index, so that what many entries have, such as an entry form's words, is no overlap.
    texts = known | {mark: one.text for mark, one in new.items()}
    pairs = [{one, other} for one, other, _ in near_copies(texts)]
    with_known = [pair for pair in pairs if not pair.isdisjoint(known)]
    twins = set().union(*with_known)
    eligible = {mark: one for mark, one in new.items() if mark not in twins}

    set_aside = {}
    for one in entries:
        own = one.marks.union(*(pair & known.keys() for pair in with_known if one.blind_mark in pair))
        if one.blind_mark not in eligible and scorings.has_shown(one.marks) and drawn.isdisjoint(own):
            set_aside[one.blind_mark] = sorted(own)
    return Population(eligible, pairs, set_aside)
