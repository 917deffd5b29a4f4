"""Everything that one calibration looks at, lined up by script."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bundong import stats
from bundong.messages import say
from bundong.study.anchors import shown_scripts
from bundong.study.golden import Golden, lengths
from bundong.study.recipe import Recipe
from bundong.study.rounds import CONSENSUS
from bundong.study.rubric import OVERALL, Criterion, Rubric
from bundong.study.runs import RAW, Run, no_run, run_rows
from bundong.study.settings import Bars

OF_RATERS = ("human_alpha", "human_qwk", "human_spearman", "human_mae", "human_exact", "human_adjacent")
OF_PAIRS = ("qwk", "spearman", "judge_alpha", "bias", "mae", "smd", "exact", "adjacent")
OF_JUDGE_AND_RATERS = ("degradation", "prmse")
BY_SCRIPT = ("ratings", "reference", "samples", "baseline", "asked", "shortfall", "raw")
OF_SAMPLES = ("repeat_agreement", "repeat_range")
GROSS = 2  # levels that make a miss a gross one
GROSS_COST = 4  # what QWK loses for each share of them: three levels, squared, over twice a variance of 1.1
SAME_THING = stats.Bar(low=0.9)  # the correlation at which the raters take two criteria for one


@dataclass(frozen=True, eq=False)
class Measure:
    """One criterion's scores. Every table and series has a row for each script of the study."""

    id: str
    label: str
    criterion: Criterion
    ratings: pd.DataFrame
    reference: pd.Series
    samples: pd.DataFrame
    baseline: pd.Series | None
    asked: pd.Series
    anchor_scripts: frozenset[str] = frozenset()  # the judge has seen these with their answer attached
    shortfall: pd.Series | None = None  # 1/k − 1/K, where a drawn script has k of the panel's K ratings
    raw: pd.Series | None = None  # a rescaled judge's scores before rescaling
    line: stats.Line | None = None  # and its map, as fitted to all of dev

    @cached_property
    def judge(self) -> pd.Series:
        return self.samples.median(axis=1)

    @property
    def unrescaled(self) -> pd.Series:
        """For what rests on ties: mapping each script by the fit to the others breaks them."""
        return self.judge if self.raw is None else self.raw.where(self.judge.notna())

    @property
    def qwk_under_full_fit(self) -> stats.Estimate:
        """What compares with new scripts, which get the fit to all of dev."""
        if self.line is None:
            return self.qwk
        return self._qwk_of(self.line.applied(self.unrescaled, self.criterion.scale))

    def _as_doubtful_as_raw(self, estimate: stats.Estimate) -> stats.Estimate:
        if self.raw is None or estimate.low is None:
            return estimate
        ranks = stats.spearman(self.unrescaled.to_numpy(), self.reference.to_numpy())
        return replace(estimate, low=None, high=None, note=ranks.note) if ranks.low is None else estimate

    @cached_property
    def qwk(self) -> stats.Estimate:
        return self._qwk_of(self.judge)

    def _qwk_of(self, scores: Any) -> stats.Estimate:
        if self.shortfall is None:
            return self._as_doubtful_as_raw(stats.qwk(scores, self.reference))
        return self._as_doubtful_as_raw(stats.panel_qwk(scores, self.reference, self.ratings, self.shortfall))

    def only(self, scripts: Sequence[str]) -> "Measure":
        """On these scripts alone."""
        parts = {name: getattr(self, name) for name in BY_SCRIPT}
        return replace(
            self, **{name: part.loc[list(scripts)] for name, part in parts.items() if part is not None}
        )

    def joined(self, other: "Measure") -> "Measure":
        """On the scripts of both, for their QWK."""
        both = self, other
        shortfall = [0 * one.asked if one.shortfall is None else one.shortfall for one in both]
        return replace(
            self,
            ratings=pd.concat([one.ratings for one in both]),
            reference=pd.concat([one.reference for one in both]),
            samples=pd.concat([one.samples for one in both]),
            baseline=None,
            asked=pd.concat([one.asked for one in both]),
            shortfall=pd.concat(shortfall).astype(float),
            raw=None if self.raw is None else pd.concat([one.unrescaled for one in both]),
        )

    @property
    def error(self) -> pd.Series:
        return self.judge - self.reference

    @property
    def excess_spread(self) -> float:
        """The share by which the compared references' variance exceeds that of an even spread of levels."""
        compared = self.reference[self.error.notna()]
        if compared.empty:
            return 0.0
        return max(0.0, float(compared.var(ddof=0) / np.var(self.criterion.steps)) - 1)

    @cached_property
    def of_raters(self) -> dict[str, stats.Estimate]:
        return {name: getattr(stats, name)(self.ratings.to_numpy()) for name in OF_RATERS}

    @cached_property
    def alpha_without_severity(self) -> stats.Estimate:
        return stats.alpha_without_severity(self.ratings.to_numpy())

    @property
    def raters_a_script(self) -> float:
        counts = self.ratings.count(axis=1)
        return float(counts[counts > 0].mean())

    @cached_property
    def of_judge(self) -> dict[str, stats.Estimate]:
        judge, reference, ratings = self.judge.to_numpy(), self.reference.to_numpy(), self.ratings.to_numpy()
        figures = {
            "qwk": self.qwk,
            "spearman": stats.spearman(self.unrescaled.to_numpy(), reference),
            "judge_alpha": self._as_doubtful_as_raw(stats.judge_alpha(judge, reference)),
        }
        figures |= {name: getattr(stats, name)(judge, reference) for name in OF_PAIRS if name not in figures}
        figures |= {name: getattr(stats, name)(judge, ratings) for name in OF_JUDGE_AND_RATERS}
        figures |= {name: getattr(stats, name)(self.samples.to_numpy()) for name in OF_SAMPLES}
        if self.baseline is not None:
            baseline = self.baseline.to_numpy()
            both = np.where(np.isnan(judge + baseline), np.nan, reference)
            figures["baseline_qwk"] = stats.qwk(baseline, both)
            figures["qwk_over_baseline"] = stats.difference(stats.qwk(judge, both), figures["baseline_qwk"])
        return figures


class Subject(NamedTuple):
    """What is being measured, as two hashes. No name is part of either."""

    wording: str
    judge: str


class Charges(NamedTuple):
    """What stands between an interval's lower end and the limit that `met` rests on.

    Attributes:
        sharing: How many tries share the error rate: the judges under this wording, each look past the
            fourth, and each fresh start past the first, under another wording or id.
        miss_cost: That of the rare gross misses that were an earlier try's only fault; 0 if there was none.
        left_out: Scripts that should be among those that count, but were not compared.
        setback: What the limit would lose with scores that were seen, and no longer count.
        passed_over: Those of the scripts left out that could be picked by the judge's scores.
        excess_spread: That of `Measure`, where any of the scripts was chosen by hand.
    """

    sharing: int = 1
    miss_cost: float = 0.0
    left_out: int = 0
    setback: float = 0.0
    passed_over: int = 0
    excess_spread: float = 0.0

    @property
    def weight_left_out(self) -> int:
        """What could be picked may be a gross miss, and any other is taken for an ordinary one."""
        return self.left_out + (GROSS_COST - 1) * self.passed_over

    def leaving_out(self, further: int) -> "Charges":
        return self._replace(left_out=self.left_out + further)


class Look(NamedTuple):
    """QWK on some scripts that count."""

    n: int
    value: float | None
    low: float | None
    high: float | None
    low_of_tries: float | None  # its lower limit, allowing for the number of tries
    charges: Charges
    sealed: int = 0  # how many of the scripts are the holdout's
    is_outdated: bool = False  # the dev scripts that count, or their scores, have changed since

    @property
    def low_at_even_spread(self) -> float | None:
        """1 − QWK is the errors over the spread, so scripts from the scale's ends flatter any judge."""
        low = self.low_of_tries
        return None if low is None else low - (1 - low) * self.charges.excess_spread

    @property
    def low_of_misses(self) -> float | None:
        """Its value, if it has rare misses as earlier tries had, and this sample lacks them by luck."""
        return stats.with_unseen_misses(self.value, self.n, self.charges.miss_cost, self.charges.sharing)

    @property
    def least(self) -> float | None:
        """What `met` rests on. Those left out may be the worst misses, so their share comes off."""
        if self.low_at_even_spread is None or self.low_of_misses is None:
            return None
        share_left_out = self.charges.weight_left_out / (self.n + self.charges.left_out)
        return min(self.low_at_even_spread, self.low_of_misses) - self.charges.setback - share_left_out


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the record says of one criterion's wording and judge.

    Attributes:
        subject: That wording and judge.
        counted: The scores of the dev scripts that count.
        on_dev: QWK on those.
        qwk: The same as an estimate to plan from; where none counts, on the tuned scripts.
        with_holdout: QWK on those and the sealed ones that count, as of the final check.
        tuned: Why some dev script no longer counts: `reworded`, `corrected`, `picked` or `rerated`.
        copies: How many dev scripts do not count because they repeat others.
        shown: The scripts whose scores a review or a spot check had shown before their first try.
        worst_errors: This judge's widest miss on each script, also in scores since replaced or dropped.
        judges_tried: Under this wording.
        wordings_tried: Of this criterion.
        sealed: The sizes of the sealed sets that count for this wording, by their hashes.
        check: Its last final check.
        failed: `overfit` or `overfit_overall`, by its own checks or, with none, another judge's.
    """

    subject: Subject
    counted: Measure
    on_dev: Look
    qwk: stats.Estimate
    with_holdout: Look | None = None
    tuned: str = ""
    copies: int = 0
    shown: Collection[str] = ()
    worst_errors: Mapping[str, float] = field(default_factory=dict)
    judges_tried: int = 1
    wordings_tried: int = 1
    sealed: Mapping[str, int] = field(default_factory=dict)
    check: Mapping[str, Any] = field(default_factory=dict)
    failed: str = ""

    @property
    def deciding(self) -> Look:
        """The look with the most scripts."""
        pooled = self.with_holdout
        is_up_to_date = pooled and not pooled.is_outdated
        return pooled if pooled and (is_up_to_date or pooled.n > self.on_dev.n) else self.on_dev


@dataclass(frozen=True, eq=False)
class Study:
    """A rubric, the ratings that apply to it, and perhaps a judge's run and the baseline's.

    Attributes:
        rubric: The version that is measured.
        golden: The scripts, their metadata and their ratings.
        run: The judge's scores. None in a study of the raters alone.
        baseline: What surface features predict, to compare the judge with.
        bars: What the figures are held against.
        override: A person's reason for judging although the human gate failed.
        stage: `working` leaves out all but the quick criteria.
        holdout_gaps: The last final check of these wordings and this judge.
        evidence: Which scripts count for each criterion, by its id. With none, all do.
        draws: The sets that were drawn from a competition's entries, each with the size of its `panel`.
        due: The reasons why recalibration is due, in words.
        after_meeting: The rounds that followed a meeting about the same scripts, and so are not independent.
        aggregates_only: No table may have a row for one script. The pool is loaded so.
    """

    rubric: Rubric
    golden: Golden
    run: Run | None = None
    baseline: Run | None = None
    bars: Bars = field(default_factory=Bars)
    override: str = ""
    stage: str = "final"
    holdout_gaps: pd.DataFrame = field(default_factory=pd.DataFrame)
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    draws: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    due: tuple[str, ...] = ()
    after_meeting: tuple[str, ...] = ()
    aggregates_only: bool = False

    @property
    def judge(self) -> str:
        return self.run.judge if self.run else ""

    @property
    def made_by(self) -> Recipe:
        return self.run.made_by if self.run else Recipe()

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Those made so far, by name."""
        return {}

    def __repr__(self) -> str:
        judge = f", judge {self.run.judge}" if self.run else ""
        sizes = f"{len(self.golden.ids)} scripts, {len(self.golden.ratings)} ratings"
        return f"Study(rubric {self.rubric.version}, {sizes}{judge}, golden {self.golden.fingerprint[:12]})"

    def say(self, key: str, /, **values: object) -> str:
        return say(self.rubric.language, key, **values)

    @cached_property
    def measures(self) -> list[Measure]:
        """One for each criterion; and one for each genre's branch of it, on that genre's scripts alone."""
        genres = pd.Series(self.golden.column("genre"), dtype=str).rename_axis("script_id")
        measures = []
        for criterion in self.rubric.at_stage(self.stage):
            branches = genres.map(criterion.branch_for)
            general = [""] if (branches == "").any() or not criterion.branches else []
            measures += [
                self._measure(criterion.for_genre(name), name, branches == name)
                for name in [*general, *criterion.branches]
            ]
        return measures

    @cached_property
    def twins(self) -> dict[str, list[str]]:
        """For each measure's id, those of the others that the raters take for the same thing."""
        alike = pd.DataFrame({measure.id: measure.reference for measure in self.measures}).corr().fillna(0)
        return {
            name: [other for other in alike if other != name and SAME_THING.holds(alike[name][other])]
            for name in alike
        }

    @property
    def measures_in_detail(self) -> list[Measure]:
        """For a table that has a row for one script."""
        return [] if self.aggregates_only else self.measures

    @property
    def name(self) -> str:
        return f"{self.rubric.version}/{self.judge}"

    @property
    def scored_criteria(self) -> list[Criterion]:
        """Those that the model was asked about."""
        scored = {measure.criterion.id for measure in self.judged if measure.judge.notna().any()}
        return [
            criterion
            for criterion in self.rubric.criteria
            if criterion.id in scored and criterion.method == "llm"
        ]

    @cached_property
    def labels(self) -> dict[str, str]:
        """The name of each criterion and branch, by id."""
        return labels_of(self.rubric)

    @property
    def judged(self) -> list[Measure]:
        """The measures that a judge is expected to score."""
        return [measure for measure in self.measures if self.run and measure.criterion.method != "human"]

    @cached_property
    def replies(self) -> pd.DataFrame:
        """The judge's median score, status and words, by script and criterion."""
        return (self.run or no_run()).cells.set_index(["script_id", "criterion"])

    @property
    def cells(self) -> pd.DataFrame:
        """A row for each script and criterion, yours to change.

        It has the raters' `reference`, the `judge`'s score and its `error`, then the columns of the script
        list, with `length` as a number. A script that supplied an anchor has no judge's score there.
        """
        scores = {
            measure.id: pd.DataFrame(
                {"reference": measure.reference, "judge": measure.judge, "error": measure.error}
            )[measure.asked]
            for measure in self.measures
        }
        scripts = self.golden.scripts.set_index("script_id").assign(length=lengths(self.golden))
        cells = pd.concat(scores, names=["criterion", "script_id"]).reset_index()
        return cells.merge(scripts, on="script_id", suffixes=("", "_listed"))

    @property
    def ratings(self) -> pd.DataFrame:
        """A row for each rater's own score, with its rationale and quote. Agreed scores are left out."""
        given = self.golden.ratings.dropna(subset="score")
        given = given[given.rater != CONSENSUS].sort_values(["rater", "script_id"])
        parts = []
        for measure in self.measures:
            is_asked = given.script_id.isin(measure.asked.index[measure.asked])
            parts.append(
                given[is_asked & (given.criterion == measure.criterion.id)].assign(criterion=measure.id)
            )
        columns = ["criterion", "script_id", "rater", "score", "rationale", "quote"]
        return pd.concat(parts, ignore_index=True)[columns]

    def _measure(self, criterion: Criterion, branch: str, asked: pd.Series) -> Measure:
        ids = pd.Index(self.golden.ids, name="script_id")
        shown = frozenset(shown_scripts(self.golden, criterion, self.made_by.prompt_text))

        def spread(rows: pd.DataFrame, across: str) -> pd.DataFrame:
            rows = rows[(rows.criterion == criterion.id) & rows.script_id.isin(ids[asked])].dropna(
                subset="score"
            )
            return rows.pivot(index="script_id", columns=across, values="score").reindex(ids).astype(float)

        def samples(run: Run | None) -> pd.DataFrame:
            rows = run.rows if run else run_rows([])
            rows = rows.assign(sample=rows.groupby(["script_id", "criterion"]).cumcount())
            return spread(rows[~rows.script_id.isin(shown)], "sample")

        everyone = spread(self.golden.ratings, "rater")
        ratings = everyone.drop(columns=CONSENSUS, errors="ignore")
        consensus = everyone.reindex(columns=[CONSENSUS])[CONSENSUS]
        name = measure_id(criterion.id, branch)
        raw, line = None, None
        if self.run and name in self.made_by.maps and RAW in self.run.rows:
            before = self.run.rows.assign(score=self.run.rows[RAW])
            raw = samples(replace(self.run, rows=before)).median(axis=1)
            line = stats.Line(*self.made_by.maps[name])
        return Measure(
            id=name,
            label=self.labels[name],
            criterion=criterion,
            ratings=ratings,
            reference=consensus.fillna(ratings.mean(axis=1)),
            samples=samples(self.run),
            baseline=samples(self.baseline).median(axis=1) if self.baseline else None,
            asked=asked,
            anchor_scripts=shown,
            shortfall=self._shortfall(ratings, consensus),
            raw=raw,
            line=line,
        )

    def _shortfall(self, ratings: pd.DataFrame, consensus: pd.Series) -> pd.Series | None:
        """Only a draw is dealt to part of the panel. An agreed score stands for all of it."""
        if not self.draws:
            return None
        panel = pd.Series(self.golden.sets).map({name: draw["panel"] for name, draw in self.draws.items()})
        readers = ratings.count(axis=1)
        shortfall = 1 / readers.where(readers > 0) - 1 / panel.astype(float)
        return shortfall.reindex(ratings.index).where(consensus.isna()).clip(lower=0).fillna(0)


def measure_id(criterion: str, branch: str) -> str:
    return f"{criterion}[{branch}]" if branch else criterion


def labels_of(rubric: Rubric) -> dict[str, str]:
    labels = {OVERALL: say(rubric.language, "criterion.all")}
    for criterion in rubric.criteria:
        labels[criterion.id] = criterion.label
        labels |= {
            measure_id(criterion.id, branch): f"{criterion.label} ({branch})" for branch in criterion.branches
        }
    return labels
