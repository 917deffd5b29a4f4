"""The statistics against published values, plain loops over krippendorff and scipy, and degenerate input."""

import csv
from collections.abc import Callable
from typing import Any

import krippendorff
import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from statsmodels.stats.proportion import proportion_confint

from bundong import stats
from bundong.stats import Bar, Estimate
from support.places import REPOSITORY, SHARED_DATA

# A ResourceWarning comes whenever the collector runs, from whichever test left the garbage.
pytestmark = pytest.mark.filterwarnings("error", "default::ResourceWarning")

nan = np.nan
VARIED = np.tile([1.0, 2, 3, 4, 5], 4)
NOTES = {"", "no_data", "one_rater", "no_variation", "too_few_scripts", "too_little_spread"}
NOTES |= {"no_true_variance", "one_sample", "perfect_agreement"}


def sample(n: int = 24, seed: int = 0, missing: float = 0.15, top: int = 5) -> tuple[Any, Any]:
    """A fractional judge and four raters, with gaps in both."""
    rng = np.random.default_rng(seed)
    true = rng.uniform(0, top, (n, 1))
    scores = np.clip(np.rint(true + rng.normal(0, top / 5, (n, 7))), 0, top)
    table = np.column_stack([scores[:, :3].mean(axis=1), scores[:, 3:]])
    table[rng.random(table.shape) < missing] = nan
    return table[:, 0], table[:, 1:]


def row_means(table: Any) -> Any:
    return np.array([row[np.isfinite(row)].mean() if np.isfinite(row).any() else nan for row in table])


def limits(estimate: Estimate) -> tuple[float, float]:
    assert estimate.low is not None
    assert estimate.high is not None
    return estimate.low, estimate.high


def width(estimate: Estimate) -> float:
    return float(np.ptp(limits(estimate)))


def plain_alpha(ratings: Any) -> Any:
    return krippendorff.alpha(ratings.T, level_of_measurement="ordinal")


def plain_qwk(x: Any, y: Any) -> Any:
    return 1 - np.mean((x - y) ** 2) / np.mean((x[:, None] - y) ** 2)


def plain_prmse(judge: Any, ratings: Any) -> Any:
    used = np.isfinite(judge + row_means(ratings))
    judge, ratings = judge[used], ratings[used]
    c, h, n = np.isfinite(ratings).sum(axis=1), row_means(ratings), len(judge)
    error = np.nansum((ratings - h[:, None]) ** 2) / (c - 1).sum()
    true = (c @ (h - np.nanmean(ratings)) ** 2 - (n - 1) * error) / (c.sum() - c @ c / c.sum())
    return 1 - (c @ (h - judge) ** 2 - n * error) / c.sum() / true


PAIRED: dict[str, Callable[[Any, Any], Any]] = {
    "qwk": plain_qwk,
    "spearman": lambda x, y: scipy.stats.spearmanr(x, y).statistic,
    "pearson": lambda x, y: scipy.stats.pearsonr(x, y).statistic,
    "judge_alpha": lambda x, y: plain_alpha(np.floor(np.column_stack([x, y]) + 0.5)),
    "bias": lambda x, y: np.mean(x - y),
    "mae": lambda x, y: np.mean(abs(x - y)),
    "smd": lambda x, y: np.mean(x - y) / y.std(ddof=1),
    "exact": lambda x, y: np.mean(np.floor(x + 0.5) == np.floor(y + 0.5)),
    "adjacent": lambda x, y: np.mean(abs(np.floor(x + 0.5) - np.floor(y + 0.5)) <= 1),
}
HUMAN = ["qwk", "spearman", "mae", "exact", "adjacent"]


def plain_pair(name: str, x: Any, y: Any) -> Any:
    return PAIRED[name](x[np.isfinite(x + y)], y[np.isfinite(x + y)])


def against_others(ratings: Any) -> list[tuple[Any, Any]]:
    return [(ratings[:, r], row_means(np.delete(ratings, r, axis=1))) for r in range(ratings.shape[1])]


def plain_degradation(judge: Any, ratings: Any) -> Any:
    return np.mean(
        [
            plain_pair("qwk", judge + 0 * own, others) - plain_pair("qwk", own + 0 * judge, others)
            for own, others in against_others(ratings)
        ]
    )


def every_figure(judge: Any, ratings: Any) -> dict[str, Estimate]:
    of_table = [f"human_{name}" for name in [*HUMAN, "alpha"]] + ["repeat_agreement", "repeat_range"]
    return (
        {name: getattr(stats, name)(judge, row_means(ratings)) for name in PAIRED}
        | {name: getattr(stats, name)(ratings) for name in of_table}
        | {name: getattr(stats, name)(judge, ratings) for name in ["degradation", "prmse"]}
        | {"mean": stats.mean(judge)}
    )


def assert_same_as_loop(estimate: Estimate, plain: Callable[..., Any], *data: Any) -> None:
    assert estimate.value == pytest.approx(plain(*data), abs=1e-10)
    loop = [plain(*(np.delete(a, i, axis=0) for a in data)) for i in range(len(data[0]))]
    assert estimate.leave_one_out == pytest.approx(np.array(loop), abs=1e-10)


def test_published_values() -> None:
    raters = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]  # Krippendorff 2011
    alpha = stats.human_alpha(np.array([[nan if c == "." else int(c) for c in row] for row in raters]).T)
    assert (alpha.value, alpha.n) == (pytest.approx(0.815388, abs=1e-6), 11)
    assert stats.qwk([8, 4, 6, 3], [9, 4, 5, 12]).value == pytest.approx(-0.0921053, abs=1e-7)  # RSMTool
    assert stats.qwk([1, 2, 4, 5, 5, 1], [2, 2, 5, 4, 5, 1]).value == pytest.approx(0.9091, abs=1e-4)


@pytest.mark.parametrize(("name", "scale"), [("hanna", (1, 5)), ("ttcw", (0, 1))])
@pytest.mark.slow
def test_public_data(name: str, scale: tuple[int, int], monkeypatch: pytest.MonkeyPatch) -> None:
    if not (SHARED_DATA / name).is_dir():
        pytest.skip(f"{name} is not at ../shared/data")
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    populations = pytest.importorskip("populations")
    expected = list(csv.DictReader((SHARED_DATA / name / "expected.csv").read_text("utf-8").splitlines()))
    found = {
        (judge, criterion): every_figure(data.judge, data.ratings)
        for judge in {row["judge"] for row in expected}
        for criterion, data in populations.load(name, judge, scale).items()
    }
    for row in expected:
        estimate = found[row["judge"], row["criterion"]][row["statistic"]]
        value = pytest.approx(float(row["estimate"]), abs=1e-6) if row["estimate"] else None
        assert (estimate.value, estimate.n) == (value, int(row["n"])), row


@pytest.mark.parametrize("top", [1, 5, 100])
def test_jackknife_equals_a_plain_loop(top: int) -> None:
    judge, ratings = sample(top=top)
    found = every_figure(judge, ratings)
    for name in PAIRED:
        assert_same_as_loop(found[name], lambda x, y, k=name: plain_pair(k, x, y), judge, row_means(ratings))
    for name in HUMAN:
        assert_same_as_loop(
            found[f"human_{name}"],
            lambda table, k=name: np.mean([plain_pair(k, *pair) for pair in against_others(table)]),
            ratings,
        )
    assert_same_as_loop(found["human_alpha"], plain_alpha, ratings)
    assert_same_as_loop(found["degradation"], plain_degradation, judge, ratings)
    assert_same_as_loop(found["prmse"], plain_prmse, judge, ratings)


@pytest.mark.slow
def test_many_scripts_on_a_long_scale() -> None:
    judge, ratings = sample(n=20_000, missing=0, top=100)
    judge += np.random.default_rng(0).normal(size=len(judge))
    reference = ratings.mean(axis=1)
    without = stats.spearman(judge, reference).leave_one_out
    assert without is not None
    assert without[0] == pytest.approx(PAIRED["spearman"](judge[1:], reference[1:]), abs=1e-12)
    without = stats.human_alpha(ratings).leave_one_out
    assert without is not None
    for row in (0, 9_999, 19_999):  # ordinal α is interval α on mid-ranks
        ranks = scipy.stats.rankdata(np.delete(ratings, row, axis=0)).reshape(-1, 4)
        assert without[row] == pytest.approx(
            1 - ranks.var(axis=1, ddof=1).mean() / ranks.var(ddof=1), abs=1e-11
        )


def test_intervals_match_textbook_ones() -> None:
    values = np.arange(12.0) ** 1.5
    student = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    assert limits(stats.mean(values)) == pytest.approx(student)
    assert limits(stats.bias(values, 0 * values)) == pytest.approx(student)
    for hits in (0, 7, 20):
        share = stats.exact(np.arange(20) < hits, np.ones(20))
        assert limits(share) == pytest.approx(proportion_confint(hits, 20, method="wilson"), abs=1e-12)


def test_qwk_interval_allows_for_lins_error_and_an_unseen_script() -> None:
    x, y = VARIED, VARIED + np.repeat([0, 2], 10)
    rho, r = plain_qwk(x, y), np.corrcoef(x, y)[0, 1]
    u2, rest = (x.mean() - y.mean()) ** 2 / (x.std() * y.std()), 1 - rho**2
    variance = (1 - r**2) * rho**2 / (rest * r**2) + 2 * rho**3 * (1 - rho) * u2 / (r * rest**2)
    variance -= rho**4 * u2**2 / (2 * r**2 * rest**2)
    half = scipy.stats.t.ppf(0.975, 19) * np.sqrt(variance / 18)
    rise = max(np.arctanh(plain_qwk(np.append(x, end), np.append(y, end))) for end in (1, 7)) - np.arctanh(
        rho
    )
    arms = np.array([-half, max(half, scipy.stats.t.ppf(0.975, 19) * rise)])
    assert limits(stats.qwk(x, y)) == pytest.approx(np.tanh(np.arctanh(rho) + arms))


def test_a_harsh_judge_may_have_unseen_high_scores() -> None:
    judge, reference = 1 + (np.arange(20) % 7 == 0) / 3, np.tile([2.0, 3, 3, 4], 5)
    assert limits(stats.qwk(judge, reference))[1] > plain_qwk(np.append(judge, 4), np.append(reference, 4))


def test_perfect_agreement_is_not_certainty() -> None:
    found = every_figure(VARIED, np.column_stack([VARIED] * 3))
    assert all(width(estimate) > 0.02 for estimate in found.values())
    assert found["qwk"].note == "perfect_agreement"
    for name, bar in [("qwk", 0.7), ("spearman", 0.7), ("human_alpha", 0.667), ("degradation", -0.1)]:
        assert stats.verdict(found[name], Bar(bar)) == "met"
    assert stats.verdict(stats.qwk(VARIED[:10], VARIED[:10]), Bar(0.7)) == "undecided"
    nearly = stats.qwk(VARIED + (np.arange(20) == 0), VARIED)
    assert 0.7 < limits(nearly)[0] <= limits(found["qwk"])[0]
    assert width(stats.difference(nearly, nearly)) > 0.02


def test_undefined_figures_say_why() -> None:
    same = np.full(20, 10 / 3)
    for estimate, note in [
        (stats.qwk([nan, 1], [1, nan]), "no_data"),
        (stats.qwk([2], [1]), "too_few_scripts"),
        (stats.qwk(same, same), "no_variation"),
        (stats.spearman(same, VARIED), "no_variation"),
        (stats.smd(VARIED, same), "no_variation"),
        (stats.human_alpha(np.ones((9, 3))), "no_variation"),
        (stats.human_alpha([[1, nan], [nan, 2]]), "one_rater"),
        (stats.prmse([1, 2, 1], [[1, 5], [5, 1], [2, 4]]), "no_true_variance"),
        (stats.repeat_range([[1], [2]]), "one_sample"),
        (stats.average([]), "no_data"),
    ]:
        assert (estimate.value, estimate.low, estimate.note) == (None, None, note)
    assert stats.qwk(same, VARIED) == Estimate(0, None, None, 20, "too_little_spread")
    assert stats.qwk(np.arange(20) < 2, VARIED).note == "too_little_spread"
    assert stats.qwk(np.arange(20) < 3, VARIED).note == ""


def test_mismatched_input_is_refused() -> None:
    with pytest.raises(ValueError, match="2 judge scores for 1"):
        stats.qwk([1, 2], [1])
    with pytest.raises(ValueError, match="dimension"):
        stats.human_alpha([1, 2])
    with pytest.raises(ValueError, match="same input rows"):
        stats.difference(stats.mean(VARIED), stats.mean(VARIED[1:]))


@pytest.mark.usefixtures("same_examples")
@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    arrays(
        float,
        st.tuples(st.integers(0, 8), st.integers(1, 5)),
        elements=st.sampled_from([nan, 0, 1, 1, 2, 10 / 3, 100]),
    )
)
def test_any_input_gives_a_sound_estimate(table: Any) -> None:
    found = every_figure(table[:, 0], table[:, 1:])
    pair = found["qwk"], found["spearman"]
    found |= {"all": stats.average(pair), "difference": stats.difference(*pair), "gap": stats.gap(*pair)}
    for name, e in found.items():
        assert e.note in NOTES
        stats.scripts_to_settle(e, Bar(0.7))
        if e.value is None or e.low is None or e.high is None:
            assert e.note not in {"", "perfect_agreement"}, name
            continue
        assert -np.inf < e.low <= e.value <= e.high < np.inf, name
        assert e.high - e.low > 1e-9, name
        if name.endswith(("qwk", "spearman", "alpha", "pearson", "all")):
            assert -1 <= e.low <= e.high <= 1, name
        if name.endswith(("exact", "adjacent", "agreement")):
            assert 0 <= e.low <= e.high <= 1, name


def test_float_noise_breaks_no_tie() -> None:
    assert stats.spearman([0.1 + 0.2, 0.3, 1, 2], [1, 1, 2, 3]).value == 1
    assert stats.round_half_up([0.5, 2.5, 2.5 - 1e-15, 2.49, -0.5]).tolist() == [1, 3, 3, 2, 0]


def test_a_rater_of_two_scripts_serves_only_as_an_other() -> None:
    _, ratings = sample(missing=0)
    ratings[2:, 3] = nan
    expected = np.mean([plain_pair("qwk", *pair) for pair in against_others(ratings)[:3]])
    assert stats.human_qwk(ratings).value == pytest.approx(expected)


def test_repeats() -> None:
    samples = [[3, 3, 3], [3, 5, nan], [4, nan, nan], [1, 2, 1]]
    assert (stats.repeat_agreement(samples).value, stats.repeat_range(samples).value) == (1 / 3, 1)


def test_average_respects_correlation() -> None:
    parts = [
        stats.spearman(judge, row_means(ratings)) for judge, ratings in (sample(seed=s) for s in range(4))
    ]
    joint = stats.average([*parts, stats.spearman(np.ones(24), np.ones(24))])
    assert joint.value == pytest.approx(np.mean([part.value or nan for part in parts]))
    assert joint.n == 24
    assert width(joint) < 0.75 * np.mean([width(part) for part in parts])
    assert limits(stats.average([parts[0]] * 4)) == pytest.approx(limits(parts[0]))


def test_difference_is_paired_and_gap_is_not() -> None:
    judge, ratings = sample(missing=0)
    b, a = stats.bias(ratings[:, 0], judge), stats.bias(ratings[:, 1], judge)
    paired = scipy.stats.ttest_rel(ratings[:, 0], ratings[:, 1]).confidence_interval()
    assert limits(stats.difference(b, a)) == pytest.approx(paired)
    assert limits(stats.average([stats.difference(b, a)] * 2)) == pytest.approx(paired)
    assert width(stats.gap(b, a)) == pytest.approx(np.hypot(width(a), width(b)))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(-0.1, 0.15, "met"), (0.2, 0.3, "not_met"), (-0.3, -0.2, "not_met"), (-1, 1, "undecided")],
)
def test_verdict(low: float, high: float, expected: str) -> None:
    assert stats.verdict(Estimate((low + high) / 2, low, high, 20), Bar(-0.15, 0.15)) == expected
    assert stats.verdict(Estimate(low, None, None, 20), Bar(-0.15, 0.15)) == "undecided"


def test_scripts_to_settle() -> None:
    estimate, bar = stats.qwk(VARIED, VARIED + np.repeat([-1, 1], 10)), Bar(0.7)
    assert stats.projected(estimate, 20) == estimate
    for given_estimate in (estimate, Estimate(0.8, 0.6, 0.9, 20)):
        n = stats.scripts_to_settle(given_estimate, bar)
        assert n is not None
        verdicts = [stats.verdict(stats.projected(given_estimate, size), bar) for size in (n - 1, n)]
        assert verdicts == ["undecided", "met"]
    assert stats.scripts_to_settle(estimate, Bar(estimate.value)) is None
    assert stats.scripts_to_settle(Estimate(0.9, None, None, 20), bar) is None


def test_group_test() -> None:
    assert stats.group_test([1, 2, 3, 7, 8, 9], "aaabbb") == pytest.approx(0.1, abs=0.02)  # 2 of 20 splits
    assert stats.group_test(np.arange(40), np.arange(40) // 10) == 1 / 5000
    assert stats.group_test(np.ones(6), "aaabbb") == 1
    assert stats.group_test([1, 2, nan, 4], ["a", "a", "b", None]) is None
    rng = np.random.default_rng(0)
    p = [stats.group_test(rng.integers(-2, 3, 16), "aaabbbbccccddddd") or 0 for _ in range(300)]
    assert np.mean(np.array(p) <= 0.05) <= 0.08


def test_holm() -> None:
    assert stats.holm([0.01, None, 0.04, 0.03]) == pytest.approx([0.03, None, 0.06, 0.06])
    assert stats.holm([None]) == [None]


def test_holm_agrees_with_statsmodels() -> None:
    from statsmodels.stats.multitest import multipletests

    p_values = (np.random.default_rng(0).random(40) ** 4).round(3).tolist()  # with ties, and some capped at 1
    assert stats.holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1].tolist())
