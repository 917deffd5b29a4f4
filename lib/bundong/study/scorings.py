"""`golden/private/scorings.jsonl`: scores that were given outside a try, by the hash of the text.

They can be held against the ratings by hand, so they become tries when their scripts are compared.
The record is private, since most of them are a competition's.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from statistics import median
from typing import Any

from bundong.errors import InputError
from bundong.files import append_entries, read_entries
from bundong.study.golden import Golden
from bundong.study.measures import Subject
from bundong.study.privacy import keep_private
from bundong.study.recipe import BASELINE, MODEL
from bundong.study.rubric import Criterion, Rubric, text_of
from bundong.study.runs import Run
from bundong.study.subjects import judge_of, wording_of, wording_told
from bundong.study.workspace import PARTS, Workspace

SCORED, PLACED = "scored", "placed"


@dataclass(frozen=True)
class Scoring:
    """One wording and one judge on some texts. With no `criterion`, it stands for any."""

    marks: list[str]  # by which the texts are known, also when lightly edited
    criterion: str = ""
    rubric: str = ""
    text: str = ""
    wording: str = ""
    judge: str = ""  # only a model's scores tell who gave them
    is_shown: bool = True  # script by script, so that its misses can be read
    answered_as: list[str] = field(default_factory=list)
    samples: dict[str, list[float]] = field(default_factory=dict)
    # How things stood when it was first made.
    rated: list[str] = field(default_factory=list, compare=False)  # those of its marks that had ratings
    older: list[str] = field(default_factory=list, compare=False)  # the wordings that had been tried
    # Where its criterion had no ratings of its own, and so may be any other's copy: those scored with it.
    beside: list[str] = field(default_factory=list, compare=False)

    @property
    def subject(self) -> Subject:
        return Subject(self.wording, self.judge)

    def samples_of(self, hashes: Mapping[str, str]) -> dict[str, list[float]]:
        """By script. An edited copy has met the wording, but its scores are not the script's."""
        return {script: self.samples[digest] for script, digest in hashes.items() if digest in self.samples}

    def is_of(self, criteria: Collection[str]) -> bool:
        return self.criterion in ("", *criteria) or (
            bool(self.beside) and set(self.beside).isdisjoint(criteria)
        )

    def spends(self, marks: Collection[str]) -> bool:
        """If it was compared with ratings, or has no score of this very text to hold a newer wording to."""
        is_edited = bool(self.judge) and self.samples.keys().isdisjoint(marks)
        return is_edited or not set(self.rated).isdisjoint(marks)


Scored = list[tuple[Scoring, list[str]]]  # each with the scripts that it has met


class Scorings:
    """The record, with where each text lay when it was scored."""

    def __init__(self, entries: Iterable[Mapping[str, Any]] = ()) -> None:
        self.all: list[Scoring] = []
        # By each part of `golden/`, and by their hashes, the marks of the texts that have been there.
        self.placed: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._places: dict[str, list[int]] = {}  # in `all`, by mark
        self._placed_at: dict[str, int] = {}  # by mark: how many scorings came first
        for entry in entries:
            if entry["event"] == PLACED:
                self.placed[entry["part"]].update(entry["texts"])
                for mark in chain.from_iterable(entry["texts"].values()):
                    self._placed_at.setdefault(mark, len(self.all))
            elif entry["event"] == SCORED:
                for mark in entry["marks"]:
                    self._places.setdefault(mark, []).append(len(self.all))
                fields = {key: entry[key] for key in Scoring.__annotations__ if key in entry}
                self.all.append(Scoring(**fields))

    def _of(self, marks: Collection[str], criteria: Collection[str] | None = None) -> list[int]:
        """The places in `all` of those that scored this text, on these criteria or on any, in order."""
        places = sorted({place for mark in marks for place in self._places.get(mark, ())})
        return [place for place in places if criteria is None or self.all[place].is_of(criteria)]

    def _first_shown(self, marks: Collection[str], criteria: Collection[str] | None) -> float:
        return next((place for place in self._of(marks, criteria) if self.all[place].is_shown), math.inf)

    def has_scored(self, marks: Collection[str], criteria: Collection[str] | None = None) -> bool:
        return bool(self._of(marks, criteria))

    def has_shown(self, marks: Collection[str], criteria: Collection[str] | None = None) -> bool:
        return self._first_shown(marks, criteria) < math.inf

    def _first_placed(self, marks: Collection[str]) -> float:
        return min((self._placed_at.get(mark, math.inf) for mark in marks), default=math.inf)

    def was_placed_first(self, marks: Collection[str]) -> bool:
        """Anywhere under `golden/`, before any score of it was shown. So no score had a part in that."""
        placed = self._first_placed(marks)
        return placed < math.inf and placed <= self._first_shown(marks, None)

    def is_practice(self, marks: Collection[str]) -> bool:
        return any(not set(own).isdisjoint(marks) for own in self.placed["practice"].values())

    def is_picked(self, marks: Collection[str], criteria: Collection[str] | None = None) -> bool:
        """Whether it could be chosen for the golden set with the judge's score in view."""
        return self._first_shown(marks, criteria) < self._first_placed(marks) or self.is_practice(marks)

    def scores_of(self, digest: str, criteria: Collection[str]) -> list[float]:
        each = (self.all[place].samples.get(digest) for place in self._of([digest], criteria))
        return [median(samples) for samples in each if samples]

    def foreseen_in(self, marks: Collection[str], criteria: Collection[str], wording: str) -> int | None:
        """The place of the scoring whose score of this text could be read before the wording was written."""
        for place in self._of(marks, criteria):
            if wording in (self.all[place].wording, *self.all[place].older):
                break
            if self.all[place].is_shown:
                return place
        return None

    def foreseen_score(self, digest: str, criteria: Collection[str], wording: str) -> float | None:
        place = self.foreseen_in([digest], criteria, wording)
        samples = None if place is None else self.all[place].samples.get(digest)
        return median(samples) if samples else None

    def could_be_fitted(self, marks: Collection[str], criteria: Collection[str], wording: str) -> bool:
        """The choice of this text to the judge's scores, or this wording to its misses."""
        return self.is_picked(marks, criteria) or self.foreseen_in(marks, criteria, wording) is not None

    def around(
        self, marks: Mapping[str, set[str]], criteria: Collection[str], wording: str, tried: Collection[str]
    ) -> tuple[Scored, Scored]:
        """Those that go on record before a try, and after it. One that goes after it spends no script.

        Args:
            marks: Of the try's scripts, by their ids.
            criteria: The ids that its criterion has had.
            wording: Its hash.
            tried: The scripts that have had a try before.
        """
        before: dict[int, list[str]] = {}
        after: dict[int, list[str]] = {}
        for script, own in marks.items():
            foreseen = None if script in tried else self.foreseen_in(own, criteria, wording)
            for place in self._of(own, criteria):
                if place == foreseen and self.all[place].spends(own):
                    before.setdefault(place, []).append(script)
                elif self.all[place].judge:
                    side = before if self.all[place].wording == wording else after
                    side.setdefault(place, []).append(script)
        return self._in_order(before), self._in_order(after)

    def _in_order(self, scripts: Mapping[int, list[str]]) -> Scored:
        return [(self.all[place], scripts[place]) for place in sorted(scripts)]


def marks_of(scripts: Golden) -> dict[str, set[str]]:
    return {script: own.union(scripts.text_marks(script)) for script, own in scripts.hashes.items()}


def read_scorings(space: Workspace) -> Scorings:
    return Scorings(read_entries(space.scorings_path))


def record_scoring(
    space: Workspace, rubric: Rubric, scripts: Golden, run: Run, is_shown: bool = True
) -> None:
    """Puts on record what is not there yet. The baseline has no wording to tune.

    Args:
        space: The workspace.
        rubric: The wording that was used.
        scripts: What the judge read, under any ids.
        run: Its scores of them.
        is_shown: False where no page or table gives a single script's score.
    """
    scored = run.of_scripts(scripts.texts).rows.dropna(subset="score")
    marks, genres = marks_of(scripts), scripts.column("genre")
    new = []
    for criterion in rubric.criteria:
        if criterion.method == "llm" and run.made_by.kind == BASELINE:
            continue
        own = scored[scored.criterion == criterion.id]
        for branch, rows in own.groupby(own.script_id.map(genres).map(criterion.branch_for)):
            samples = rows.groupby("script_id").score.agg(list).to_dict()
            text = text_of(criterion.for_genre(str(branch)), rubric)
            wording, judge = _subject_of(criterion, text, run)
            scoring = Scoring(
                marks=sorted(set().union(*map(marks.__getitem__, samples))),
                criterion=criterion.id,
                rubric=rubric.version,
                text=text,
                wording=wording,
                judge=judge,
                is_shown=is_shown,
                answered_as=sorted(run.made_by.models),
                samples={scripts.text_hashes[script]: given for script, given in samples.items() if judge},
            )
            new.append(scoring)
    if new:
        dated, known = _dated(space, new), read_scorings(space).all
        _append(space, [{"event": SCORED, **asdict(one)} for one in dated if one not in known])


def _dated(space: Workspace, scorings: Sequence[Scoring]) -> list[Scoring]:
    """With how things stand now."""
    rated_marks, rated_criteria = _record_what_is_laid_out(space)
    older = sorted({entry["wording"] for entry in read_entries(space.tries_path) if "wording" in entry})
    together = sorted({one.criterion for one in scorings})
    return [
        replace(
            one,
            rated=sorted(rated_marks.intersection(one.marks)),
            older=older,
            beside=[] if one.criterion in rated_criteria else together,
        )
        for one in scorings
    ]


def _record_what_is_laid_out(space: Workspace) -> tuple[set[str], set[str]]:
    """Where each text lies. Gives the marks of those that have ratings, and the rated criteria."""
    placed, rated, criteria = read_scorings(space).placed, set[str](), set[str]()
    for part in PARTS:
        with suppress(InputError):  # a set that cannot be read must not stop a review
            scripts, known = space.part(part), placed[part]
            if new := {script: own for script, own in scripts.text_hashes.items() if own not in known}:
                marks = marks_of(scripts)
                texts = {digest: sorted(marks[script]) for script, digest in new.items()}
                _append(space, [{"event": PLACED, "part": part, "texts": texts}])
                known |= texts
            for script in scripts.text_hashes.keys() & set(scripts.ratings.script_id):
                rated.update(known[scripts.text_hashes[script]])
            criteria.update(scripts.ratings.criterion)
    if sealed := {mark: [mark] for mark in sorted(space.holdout.marks() - placed["holdout"].keys())}:
        _append(space, [{"event": PLACED, "part": "holdout", "texts": sealed}])
    return rated, criteria


def _subject_of(criterion: Criterion, text: str, run: Run) -> Subject:
    if criterion.method == "llm" and run.made_by.kind == MODEL:
        return Subject(wording_told(text, run.made_by), judge_of(run.made_by))
    return Subject(wording_of(text), "")


def _append(space: Workspace, entries: Sequence[Mapping[str, Any]]) -> None:
    if entries:
        keep_private(space.root, "golden/private")
        append_entries(space.scorings_path, entries)
