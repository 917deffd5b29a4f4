"""`runs/tries.jsonl`: every wording and judge that was compared with a set of scripts.

A try is entered before its figures are shown, and stays when its run is deleted. Names are no part of it:
a wording is known by its hash, and a judge by its recipe or, if it was run elsewhere, by its scores.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from statistics import median
from typing import Any, TypeVar

from bundong.errors import InputError
from bundong.files import append_entries, is_read_only, locked, read_entries
from bundong.study.corrections import is_corrected
from bundong.study.loading import dev_study
from bundong.study.measures import Measure, Study, Subject
from bundong.study.recipe import BASELINE, DERIVED, MODEL, Recipe
from bundong.study.recorded_ratings import (
    LEAST_SHARED,
    Ratings,
    are_of_one_thing,
    first_means,
    first_time,
    ratings_in_use,
    rounds_of,
)
from bundong.study.rubric import Criterion, text_of
from bundong.study.runs import file_time, read_recipe
from bundong.study.scorings import Scoring, Scorings, marks_of, read_scorings
from bundong.study.subjects import judge_of, short_hash, wording_of, wording_told
from bundong.study.workspace import Workspace
from bundong.text import natural_order, tidy

Scores = Mapping[str, float]
Value = TypeVar("Value")
RUN_SEALED = "run_sealed"
CORRECTED = "+"  # ends the hash of a wording whose scores took the place of others


@dataclass(frozen=True)
class Try:
    """One wording and one judge on one set of scripts."""

    criterion: str
    label: str
    sources: list[str]  # the criteria whose ratings it took over
    measure: str  # the criterion, with its branch
    text: str  # the hash of the rubric's part of the wording
    wording: str
    judge: str
    rubric: str
    judge_name: str  # empty where it was no run, but a scoring outside a try
    set: str
    look: int  # the same for all that one command entered
    answered_as: list[str] = field(default_factory=list)  # the models' names in the replies
    scores: dict[str, float] = field(default_factory=dict)
    samples: dict[str, list[float]] = field(default_factory=dict)  # the models' replies behind each score
    unrated: list[str] = field(default_factory=list)  # scripts that it scored before anyone had read them
    texts: dict[str, str] = field(default_factory=dict)  # each script's hash, since an id can be changed
    alike: list[str] = field(default_factory=list)  # and marks that a lightly edited copy shares
    read: dict[str, str] = field(default_factory=dict)  # to the letter, since a comma has a model asked anew
    ratings: Ratings = field(default_factory=dict)  # those not yet on record under this wording
    # Of scripts that were scored before their first try, and so could be chosen or rated to suit the judge.
    shown: dict[str, float] = field(default_factory=dict)  # the mean of the raters' own first scores
    foreseen: dict[str, float] = field(default_factory=dict)  # their scores, where this wording came later
    picked: list[str] = field(default_factory=list)  # the hashes of those chosen by hand after that
    passed_over: list[list[str]] = field(default_factory=list)  # the hashes of others that should be here
    sealed: str = ""  # of a final check: the sealed file's hash, in place of its scripts

    @property
    def subject(self) -> Subject:
        return Subject(self.wording, self.judge)

    @property
    def run(self) -> str:
        return f"{self.rubric}/{self.judge_name}"

    @property
    def scripts(self) -> list[str]:
        return [*self.scores] or [*self.texts]

    @property
    def marks(self) -> list[str]:
        """By which its scripts are known."""
        return [*self.scripts, *self.texts.values(), *self.alike, *filter(None, [self.sealed])]


def compared_scores(measure: Measure) -> dict[str, float]:
    return measure.judge[measure.error.notna()].round(6).to_dict()


def answered(study: Study, measure: Measure) -> set[str]:
    """The scripts with a rating or a "cannot judge"."""
    ratings = study.golden.ratings
    return set(ratings.script_id[ratings.criterion == measure.criterion.id])


def rated_marks(study: Study, measure: Measure) -> set[str]:
    """Of dev's scripts that have a score from a rater, in any branch of this criterion, and are no anchor."""
    marks = _only(marks_of(study.golden), ratings_in_use(study, measure).keys() - measure.anchor_scripts)
    return set().union(*marks.values())


def _unrated(study: Study, measure: Measure) -> set[str]:
    return set(measure.judge.dropna().index) - answered(study, measure)


def first_tries(tries: Sequence[Try]) -> dict[str, Try]:
    """For each mark of a script or a sealed set, the earliest of these that has it."""
    return {mark: one for one in reversed(tries) for mark in one.marks}


def first_ratings(tries: Iterable[Try]) -> Ratings:
    ratings: Ratings = {}
    for one in tries:
        for script, by_rater in one.ratings.items():
            ratings[script] = by_rater | ratings.get(script, {})
    return ratings


def is_no_try(study: Study, measure: Measure) -> bool:
    """The baseline has no wording to tune."""
    return study.made_by.kind == BASELINE and measure.criterion.method == "llm"


class Tries:
    """The record so far. What is entered is `new` until it is saved."""

    def __init__(self, entries: Iterable[Mapping[str, Any]] = (), space: Workspace | None = None) -> None:
        self.all: list[Try] = []
        self._space = space
        self._sealed_after: dict[str, int] = {}  # how many tries preceded a run's scores of the holdout
        for entry in entries:
            if entry.get("event") == "try":
                self.all.append(Try(**{key: entry[key] for key in Try.__annotations__ if key in entry}))
            elif entry.get("event") == RUN_SEALED:
                self._sealed_after[entry["run"]] = len(self.all)
        self._saved = len(self.all)

    @cached_property
    def scorings(self) -> Scorings:
        return read_scorings(self._space) if self._space else Scorings()

    @property
    def new(self) -> list[dict[str, Any]]:
        return [{"event": "try", **asdict(one)} for one in self.all[self._saved :]]

    def of(self, criterion: Criterion) -> list[Try]:
        """Its own, under any earlier id, and those of the criteria that it was made from."""
        ids = {criterion.id, *criterion.sources, *self._renamed_to(criterion.id)}
        ids |= {one.criterion for one in self.all if one.label == criterion.label}
        while further := {source for one in self.all if one.criterion in ids for source in one.sources} - ids:
            ids |= further
        return [one for one in self.all if one.criterion in ids]

    def _renamed_to(self, criterion: str) -> Iterator[str]:
        """Those that were tried before it under other versions, and whose ratings tell what its own are."""
        own = [one for one in self.all if one.criterion == criterion]
        if not own:
            return
        before = {one.criterion for one in self.all if one.look < own[0].look and one.rubric != own[0].rubric}
        beside = {one.criterion for one in self.all if one.rubric == own[0].rubric}
        ratings = first_ratings(own)
        for other in sorted(before):
            theirs = self._ratings_of(other)
            if other in beside and rounds_of(ratings) <= rounds_of(theirs):
                continue  # the two were rated side by side
            if are_of_one_thing(ratings, theirs):
                yield other

    def given_up_for(self, criterion: str, own: Sequence[Try], judged: Collection[str]) -> list[Try]:
        """Of the criteria that may have been this one under another id, before it or beside it.

        Args:
            criterion: Its id.
            own: Its tries, with those that it inherits.
            judged: The ids of the criteria that have not been given up.
        """
        first_look = min((one.look for one in own), default=-1)
        came_first = {one.criterion for one in self.all if one.look <= first_look}
        others = came_first.difference(judged, (one.criterion for one in own))
        ratings = self._ratings_of(criterion) if others else {}
        alike = {other for other in others if are_of_one_thing(ratings, self._ratings_of(other)) is not False}
        return [one for one in self.all if one.criterion in alike]

    def _ratings_of(self, criterion: str) -> Ratings:
        return first_ratings(one for one in self.all if one.criterion == criterion)

    def subject(self, study: Study, measure: Measure) -> Subject:
        """Which wording and which judge this is."""
        recipe, text = study.made_by, text_of(measure.criterion, study.rubric)
        if measure.criterion.method == "rule":
            return Subject(wording_of(text), "rules")
        if recipe.kind == BASELINE:
            return Subject(short_hash(text, BASELINE), BASELINE)
        if recipe.kind == DERIVED:
            return self._derived(study, measure, text)
        if recipe.made_elsewhere:
            return self._made_elsewhere(study, measure, text)
        return Subject(wording_told(text, recipe), judge_of(recipe))

    def _under_name(self, version: str, judge: str, measure: Measure) -> list[Try]:
        named = version, tidy(judge), measure.id
        return [one for one in self.all if (one.rubric, one.judge_name, one.measure) == named]

    def _derived(self, study: Study, measure: Measure, text: str) -> Subject:
        scores = compared_scores(measure).items()
        own = self._under_name(study.rubric.version, study.judge, measure)
        if own and scores <= {
            item for one in own if one.subject == own[-1].subject for item in one.scores.items()
        }:
            return own[-1].subject  # though a member may have changed since
        each = (self._under_name(study.rubric.version, name, measure) for name in study.made_by.members)
        members = [tries[-1].subject for tries in each if tries]
        wordings = sorted({member.wording for member in members}) or [wording_of(text)]
        judges = sorted(member.judge for member in members)
        judge = short_hash(judges, len(study.made_by.members), study.made_by.settings.get("rescale"))
        return Subject(short_hash(wordings) if wordings[1:] else wordings[0], judge)

    def _made_elsewhere(self, study: Study, measure: Measure, text: str) -> Subject:
        """Scores that repeat an earlier judge's are that judge's. To replace or correct any is to reword."""
        scores, earlier = compared_scores(measure), self.of(measure.criterion)
        by_subject: dict[tuple[str, Subject], dict[str, float]] = {}
        for one in earlier:
            by_subject.setdefault((one.text, one.subject), {}).update(one.scores)
        repeated = [key for key, theirs in by_subject.items() if _agree(scores, theirs)]
        for its_text, subject in repeated:
            if its_text == text:
                return subject
        named = {one.judge_name for one in earlier if one.text == text and one.scores}
        is_replaced = study.judge in named or (named and repeated)
        if is_replaced or (named and is_corrected(study, measure, self._cells_tried_with(text))):
            return Subject(short_hash(text, scores) + CORRECTED, short_hash(scores))
        return Subject(wording_of(text), short_hash(scores))

    def _cells_tried_with(self, text: str) -> Iterator[tuple[str, str, str, float]]:
        """Every score, on any criterion, of the runs that had this text and may have been seen."""
        earlier = self.all[: self._saved]
        runs = {one.run for one in earlier if one.text == text}
        for one in earlier:
            if one.run in runs:
                yield from ((one.run, one.measure, *scored) for scored in one.scores.items())

    def lineage(self, criterion: Criterion) -> set[str]:
        """The ids under which it may have been scored."""
        return {criterion.id, *criterion.sources, *(one.criterion for one in self.of(criterion))}

    def enter(self, study: Study) -> None:
        """A run on the whole of dev, as far as it is not on record."""
        look = len(self.all)
        for measure in study.judged:
            if is_no_try(study, measure) or not compared_scores(measure):
                continue
            subject = self.subject(study, measure)
            start, earlier = len(self.all), self.of(measure.criterion)
            self._enter_run(study, measure, subject, look)
            self._enter_scorings(study, measure, subject, earlier, start)

    def _enter_run(self, study: Study, measure: Measure, subject: Subject, look: int) -> None:
        scores = compared_scores(measure)
        named = self._under_name(study.rubric.version, study.judge, measure)
        known = dict(scored for one in named if one.subject == subject for scored in one.scores.items())
        is_latest = bool(named) and named[-1].subject == subject
        new_ratings = self._new_ratings(study, measure, subject.wording)
        samples = self._samples_behind(study, measure)
        unrated = sorted(_unrated(study, measure))
        is_known = set(unrated) <= {script for one in named for script in one.unrated}
        for name, scripts in _by_set(study, scores).items():
            own, ratings = _only(scores, scripts), _only(new_ratings, scripts)
            if ratings or not is_latest or not is_known or not own.items() <= known.items():
                entered = replace(_try(study, measure, subject, name, look, own), unrated=unrated)
                self.all.append(replace(entered, scores=own, samples=_only(samples, own), ratings=ratings))

    def _new_ratings(self, study: Study, measure: Measure, wording: str) -> Ratings:
        before = first_ratings(one for one in self.all if one.wording == wording)
        in_use = ratings_in_use(study, measure).items()
        return {script: new for script, own in in_use if (new := first_time(own, before.get(script)))}

    def _enter_scorings(
        self, study: Study, measure: Measure, subject: Subject, earlier: Sequence[Try], start: int
    ) -> None:
        """What else has scored the scripts that a run, entered from `start` on, is the first to compare."""
        met = {
            script for one in earlier if one.subject == subject and one.judge_name for script in one.scores
        }
        new = compared_scores(measure).keys() - met
        if not new or not self.scorings.all:
            return
        marks, look = _only(marks_of(study.golden), sorted(new)), self.all[start].look
        criteria, tried = self.lineage(measure.criterion), first_tries(earlier)
        self.all[start:] = self._with_foresight(self.all[start:], study, measure, criteria, tried)
        before, after = self.scorings.around(marks, criteria, subject.wording, tried)
        for scoring, scripts in reversed(before):
            self.all[start:start] = self._as_tries(study, measure, scoring, scripts, look)
        branched_off = dict(self._branched_off(study, measure, criteria))
        their_scorings, _ = self.scorings.around(branched_off, criteria, subject.wording, branched_off)
        for scoring, scripts in [*after, *their_scorings]:
            self.all += self._as_tries(study, measure, scoring, scripts, look)

    def _branched_off(
        self, study: Study, measure: Measure, criteria: set[str]
    ) -> Iterator[tuple[str, set[str]]]:
        """With their marks, the scripts of a branch that is newer than their misses, which stay here."""
        marks = marks_of(study.golden)
        for other in study.judged:
            if other.criterion.id == measure.criterion.id and other.id != measure.id:
                wording = self.subject(study, other).wording
                for script, own in _only(marks, other.reference.dropna().index).items():
                    if self.scorings.foreseen_in(own, criteria, wording) is not None:
                        yield script, own

    def _with_foresight(
        self,
        entered: Sequence[Try],
        study: Study,
        measure: Measure,
        criteria: set[str],
        tried: Collection[str],
    ) -> Iterator[Try]:
        """With what could be known, before their first try, of the judge's scores of its scripts."""
        marks, hashes = marks_of(study.golden), study.golden.text_hashes
        references = first_means(study, measure)
        accounted_for = self._accounted_for(study, measure, criteria)
        for one in entered:
            untried = _only(marks, (script for script in one.scores if script not in tried))
            shown = [script for script, own in untried.items() if self.scorings.has_shown(own, criteria)]
            foreseen = {
                script: score
                for script in shown
                if (score := self.scorings.foreseen_score(hashes.get(script, ""), criteria, one.wording))
                is not None
            }
            picked: list[str] = []
            if one.set in study.draws:
                came_up = study.draws[one.set].get("passed_over", [])
                others = [own for own in came_up if self.scorings.has_shown(own, criteria)]
            else:
                picked = [script for script, own in untried.items() if self.scorings.is_picked(own, criteria)]
                others = self._chosen_with(untried.values(), criteria, tried)
            yield replace(
                one,
                shown=_only(references, shown),
                foreseen=foreseen,
                picked=sorted(_only(hashes, picked).values()),
                passed_over=list(filter(accounted_for.isdisjoint, others)),
            )

    def _accounted_for(self, study: Study, measure: Measure, criteria: set[str]) -> set[str]:
        """The marks of what is rated in dev or was drawn. To make an anchor of a miss is to pass it over."""
        marks = rated_marks(study, measure).union(*(draw["marks"] for draw in study.draws.values()))
        for script, digest in _only(study.golden.text_hashes, measure.anchor_scripts).items():
            errors = (
                score - measure.reference[script] for score in self.scorings.scores_of(digest, criteria)
            )
            if not any(abs(error) > 1 for error in errors):
                marks.add(digest)
        return marks

    def _chosen_with(
        self, untried: Iterable[set[str]], criteria: set[str], tried: Collection[str]
    ) -> list[list[str]]:
        """If any of these was scored in the pool or in dev, then all that were, but for the sealed."""
        if not any(self.scorings.has_scored(own, criteria) for own in untried):
            return []
        elsewhere = set(tried).union(self._space.holdout.marks() if self._space else ())
        return [
            [digest]
            for digest, own in (self.scorings.placed["pool"] | self.scorings.placed["dev"]).items()
            if digest not in elsewhere
            and self.scorings.has_scored(own, criteria)
            and not self.scorings.is_picked(own, criteria)
        ]

    def _as_tries(
        self, study: Study, measure: Measure, scoring: Scoring, scripts: list[str], look: int
    ) -> list[Try]:
        """One for each set, without what a try has said already."""
        samples = scoring.samples_of(_only(study.golden.text_hashes, scripts))
        scores = {script: median(own) for script, own in samples.items()}
        known = [one for one in self.all if one.subject == scoring.subject]
        new = [script for script in scripts if not any(_has(one, script, scores) for one in known)]
        ratings = self._new_ratings(study, measure, scoring.wording)
        return [
            replace(
                _try(study, measure, scoring.subject, name, look, own),
                text=scoring.text,
                rubric=scoring.rubric,
                judge_name="",
                answered_as=scoring.answered_as,
                scores=_only(scores, own),
                samples=_only(samples, own),
                ratings=_only(ratings, own),
            )
            for name, own in _by_set(study, new).items()
        ]

    def _samples_behind(self, study: Study, measure: Measure) -> dict[str, list[float]]:
        """By script: a model's own, or those of a derived judge's members."""
        if study.made_by.kind == MODEL:
            return {str(script): own.dropna().tolist() for script, own in measure.samples.iterrows()}
        samples: dict[str, list[float]] = {}
        for member in study.made_by.members:
            tries = self._under_name(study.rubric.version, member, measure)
            for script, latest in dict(item for one in tries for item in one.samples.items()).items():
                samples.setdefault(script, []).extend(latest)
        return samples

    def enter_check(
        self, study: Study, measure: Measure, subject: Subject, sealed: Mapping[str, str]
    ) -> None:
        """A final check. `sealed` gives each sealed set's hash."""
        known = {one.sealed for one in self.all if one.subject == subject}
        look = len(self.all)
        self.all += [
            replace(_try(study, measure, subject, name, look), sealed=digest)
            for name, digest in sealed.items()
            if digest not in known
        ]

    def is_replaced_since_sealing(self, run: str) -> bool:
        """Whether its dev scores are no longer of the judge whose scores of the holdout were sealed."""
        then, now = dict[str, Subject](), dict[str, Subject]()
        for at, one in enumerate(self.all):
            if one.run == run and one.scores:
                now[one.measure] = one.subject
                if at < self._sealed_after.get(run, 0) or one.measure not in then:
                    then[one.measure] = one.subject
        return then != now

    def enter_runs(self, space: Workspace, runs: Iterable[tuple[str, str]]) -> None:
        """By version and judge. One that cannot be read has shown no figure."""
        for version, judge in runs:
            with suppress(InputError):
                study = dev_study(space, version)
                self.enter(replace(study, run=space.stored_run(study.rubric, judge)))

    def catch_up(self, space: Workspace) -> None:
        """Each run that came onto the disk unseen, in order of time and then of version."""
        known = {(one.rubric, one.judge_name) for one in self.all}
        order = {}
        for run in {
            (one.version, judge) for one in space.rubrics for judge in space.judges(one.version)
        } - known:
            with suppress(InputError):
                recipe = read_recipe(space.run_path(*run))
                # Files that were copied together differ by seconds, in no order that means anything.
                made = recipe.answered or file_time(space.run_path(*run))[:16]
                if recipe.kind != BASELINE:
                    order[run] = recipe.kind == DERIVED, made, natural_order(run[0]), run[1]
        for version, judge in sorted(order, key=order.__getitem__):
            # A member's scores may have been replaced, and must not pass for its old ones.
            members = read_recipe(space.run_path(version, judge)).members
            self.enter_runs(space, [(version, name) for name in (*members, judge)])


def _agree(scores: Scores, theirs: Scores) -> bool:
    shared = scores.keys() & theirs.keys()
    is_enough = len(shared) >= max(1, min(LEAST_SHARED, len(scores), len(theirs)))
    return is_enough and all(scores[script] == theirs[script] for script in shared)


def _answered_as(recipe: Recipe) -> list[str]:
    return sorted({*recipe.models, *(name for one in recipe.members.values() for name in one.answered_as)})


def _try(
    study: Study, measure: Measure, subject: Subject, script_set: str, look: int, scripts: Iterable[str] = ()
) -> Try:
    criterion, hashes = measure.criterion, study.golden.text_hashes
    texts = {script: hashes[script] for script in scripts if script in hashes}
    return Try(
        criterion=criterion.id,
        label=criterion.label,
        sources=list(criterion.sources),
        measure=measure.id,
        text=text_of(criterion, study.rubric),
        wording=subject.wording,
        judge=subject.judge,
        rubric=study.rubric.version,
        judge_name=tidy(study.judge),
        set=script_set,
        look=look,
        answered_as=_answered_as(study.made_by),
        texts=texts,
        alike=[mark for script in texts for mark in study.golden.likeness[script].marks],
        read={script: study.golden.scored_hashes[script] for script in texts if study.made_by.kind == MODEL},
    )


def _by_set(study: Study, scripts: Iterable[str]) -> dict[str, list[str]]:
    by_set: dict[str, list[str]] = {}
    sets = study.golden.sets
    for script in scripts:
        by_set.setdefault(sets[script], []).append(script)
    return by_set


def _only(by_script: Mapping[str, Value], scripts: Iterable[str]) -> dict[str, Value]:
    return {script: by_script[script] for script in scripts if script in by_script}


def _has(one: Try, script: str, scores: Scores) -> bool:
    return one.scores.get(script) == scores[script] if script in scores else script in one.texts


def record_sealed_run(space: Workspace, version: str, judge: str) -> None:
    """After the dev scores that it has now, which tell whose the sealed ones are."""
    with on_record(space) as tries:
        tries.enter_runs(space, [(version, judge)])
    append_entries(space.tries_path, [{"event": RUN_SEALED, "run": f"{version}/{tidy(judge)}"}])


@contextmanager
def on_record(space: Workspace) -> Iterator[Tries]:
    """The tries, caught up. What is entered is saved, unless the workspace is read-only."""
    path = space.tries_path
    is_writable = not is_read_only(path.parent)
    with locked(path.with_suffix(".entering")) if is_writable else nullcontext():
        tries = Tries(read_entries(path), space)
        tries.catch_up(space)
        yield tries
        if is_writable:
            append_entries(path, tries.new)
