"""`golden/private/scorings.jsonl`: scores that were given outside a try, by the hash of the text.

They can be held against the ratings by hand, so they become tries when their scripts are compared.
The record is private, since most of them are a competition's.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from bundong.errors import InputError
from bundong.files import append_entries, read_entries
from bundong.study.golden import Golden
from bundong.study.measures import Subject
from bundong.study.privacy import keep_private
from bundong.study.recipe import BASELINE, MODEL
from bundong.study.rubric import Criterion, Rubric, text_of
from bundong.study.runs import Run
from bundong.study.subjects import judge_of, wording_of, wording_told
from bundong.study.workspace import Workspace

SCORED, DATED = "scored", "dated"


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

    @property
    def subject(self) -> Subject:
        return Subject(self.wording, self.judge)

    def samples_of(self, hashes: Mapping[str, str]) -> dict[str, list[float]]:
        """By script. An edited copy has met the wording, but its scores are not the script's."""
        return {script: self.samples[digest] for script, digest in hashes.items() if digest in self.samples}


Scored = list[tuple[Scoring, list[str]]]  # each with the scripts that it has met


class Dating(NamedTuple):
    """A text as it came to be rated."""

    marks: list[str]
    wordings: Collection[str]  # those that were written by then
    is_chosen: bool  # for the golden set by hand, and not at random


class Scorings:
    """The record, with each text's dating."""

    def __init__(self, entries: Iterable[Mapping[str, Any]] = ()) -> None:
        self.all: list[Scoring] = []
        self._places: dict[str, list[int]] = {}
        self._datings: list[Dating] = []
        for entry in entries:
            if entry["event"] == DATED:
                wordings = set(entry["wordings"])
                self._datings += [Dating(marks, wordings, entry["is_chosen"]) for marks in entry["texts"]]
                continue
            for mark in entry["marks"]:
                self._places.setdefault(mark, []).append(len(self.all))
            self.all.append(Scoring(**{key: entry[key] for key in Scoring.__annotations__ if key in entry}))
        self._chosen = {mark for one in self._datings if one.is_chosen for mark in one.marks}
        self._first_dated = {
            mark: at for at, one in reversed([*enumerate(self._datings)]) for mark in one.marks
        }

    def _of(self, marks: Collection[str], criteria: Collection[str]) -> list[int]:
        """The places in `all` of those that scored this text on any of these criteria, in order."""
        places = {place for mark in marks for place in self._places.get(mark, ())}
        return [place for place in sorted(places) if self.all[place].criterion in ("", *criteria)]

    def dating_of(self, marks: Collection[str]) -> Dating | None:
        places = [self._first_dated[mark] for mark in marks if mark in self._first_dated]
        return self._datings[min(places)] if places else None

    def is_dated(self, marks: Collection[str], as_chosen: bool) -> bool:
        """A spot check's script is dated again when it is chosen for the golden set."""
        return not (self._chosen if as_chosen else self._first_dated.keys()).isdisjoint(marks)

    def has_scored(self, marks: Collection[str]) -> bool:
        return not self._places.keys().isdisjoint(marks)

    def has_shown(self, marks: Collection[str], criteria: Collection[str]) -> bool:
        return any(self.all[place].is_shown for place in self._of(marks, criteria))

    def chosen_with(self, marks: Collection[str], criteria: Collection[str]) -> list[list[str]]:
        """The marks of each text that was scored together with any of these, and rated for the golden set."""
        scored = {mark for place in self._of(marks, criteria) for mark in self.all[place].marks}
        return [one.marks for one in self._datings if one.is_chosen and not scored.isdisjoint(one.marks)]

    def foreseen_in(self, marks: Collection[str], criteria: Collection[str], wording: str) -> int | None:
        """The place of the scoring whose misses on this text could be read before the wording was written."""
        for place in self._of(marks, criteria):
            if self.all[place].wording == wording:
                break
            if self.all[place].is_shown:
                dating = self.dating_of(marks)
                return None if dating and wording in dating.wordings else place
        return None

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
                if place == foreseen:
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
        _date_what_was_laid_out(space)
        known = read_scorings(space).all
        _append(space, [{"event": SCORED, **asdict(one)} for one in new if one not in known])


def _date_what_was_laid_out(space: Workspace) -> None:
    """No wording is known to be older than ratings that did not come through `collect`."""
    with suppress(InputError):  # a dev set that cannot be read must not stop a review
        record_dating(space, marks_of(space.dev.only(set(space.dev.ratings.script_id))).values(), (), True)


def _subject_of(criterion: Criterion, text: str, run: Run) -> Subject:
    if criterion.method == "llm" and run.made_by.kind == MODEL:
        return Subject(wording_told(text, run.made_by), judge_of(run.made_by))
    return Subject(wording_of(text), "")


def record_dating(
    space: Workspace, texts: Iterable[Collection[str]], wordings: Collection[str], is_chosen: bool
) -> None:
    """Notes that these wordings are older than the ratings of these texts. A text's first dating stands.

    Args:
        space: The workspace.
        texts: The marks of each, from `marks_of`.
        wordings: Their hashes.
        is_chosen: False for a draw or a spot check.
    """
    scorings = read_scorings(space)
    if new := sorted(sorted(marks) for marks in texts if not scorings.is_dated(marks, is_chosen)):
        _append(space, [{"event": DATED, "texts": new, "wordings": sorted(wordings), "is_chosen": is_chosen}])


def _append(space: Workspace, entries: Sequence[Mapping[str, Any]]) -> None:
    if entries:
        keep_private(space.root, "golden/private")
        append_entries(space.scorings_path, entries)
