"""Knowing a text again when it is lightly edited, or cut to an excerpt."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bundong.shingles.letters import SHINGLE, shingle_hashes
from bundong.text import fingerprint, fold

BANDS = BAND_SIZE = 4
ONE_IN = 16  # shingles, in a sample of a text
LEAST_SHINGLES = 300  # shorter texts may be alike through a form that they all fill in
COMMON_SHARE = 0.9  # of the texts, holding a passage, that makes it the task which they all answer
LEAST_TEXTS, ENOUGH_TEXTS = 3, 40  # to tell such a task by
Shingles = NDArray[np.uint64]


class Likeness(NamedTuple):
    """What a copy of a text shares with it. Both are empty for a short text."""

    # Bands of a MinHash: texts that share nine tenths nearly always share one, and others seldom.
    marks: list[str]
    sample: list[int]  # shingles chosen by their hashes, so that a passage gives the same ones in any text


def likenesses(texts: Mapping[str, str]) -> dict[str, Likeness]:
    """Of each text, apart from a task that nearly all of them repeat."""
    some = {text: _shingles(text) for text in sorted(set(texts.values()), key=fingerprint)[:ENOUGH_TEXTS]}
    task = _task_in(some.values())
    each = (some[text] if text in some else _shingles(text) for text in texts.values())
    return {
        name: _likeness(np.setdiff1d(own, task, assume_unique=True))
        for name, own in zip(texts, each, strict=True)
    }


def _shingles(text: str) -> Shingles:
    return np.unique(shingle_hashes(fold(text), SHINGLE))


def _task_in(texts: Collection[Shingles]) -> Shingles:
    if len(texts) < LEAST_TEXTS:
        return np.array([], np.uint64)
    shingles, holders = np.unique(np.concatenate(list(texts)), return_counts=True)
    return shingles[holders >= COMMON_SHARE * len(texts)]


def _likeness(own: Shingles) -> Likeness:
    if len(own) < LEAST_SHINGLES:
        return Likeness([], [])
    bands = (own[own % np.uint64(BANDS) == band][:BAND_SIZE].tolist() for band in range(BANDS))
    sample = own[own % np.uint64(ONE_IN) == 0].tolist()
    return Likeness([fingerprint(band)[:12] for band in bands], sample)
