"""The verdict rule, what a `met` may hide, and the one next step."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from bundong import analysis, stats
from bundong.study.rubric import Rubric
from support.studies import made_study, noisy, truth


def panel(size, noise, seed=0, raters=3):
    return [noisy(truth(size, seed), noise, 10 * seed + rater) for rater in range(raters)]


def row(study):
    return analysis.summary(study).iloc[0]


def alpha(study):
    return study.measures[0].of_raters["human_alpha"]


def findings(study):
    return analysis.diagnosis(study).set_index("finding")


def test_an_unproven_alpha_holds_nothing_back():
    study = made_study(panel(30, 0.9), truth(30))
    assert alpha(study).value > 0.667 and alpha(study).low < 0.667
    assert row(study).verdict == "met"
    assert "not yet proven" in row(study).raters


@pytest.mark.parametrize("seed", range(40))
def test_the_gate(seed):
    study = made_study(panel(20, 0.8 + seed / 40, seed), truth(20, seed))
    value, high = alpha(study).value, alpha(study).high
    assert (row(study).verdict == "blocked") == (value < 0.5 or high < 0.667)
    assert (row(study).open == "–") == (row(study).verdict == "met")


def test_a_narrow_interval_under_the_bar_blocks_although_alpha_is_over_a_half():
    study = made_study(panel(600, 1.15), truth(600))
    assert alpha(study).value > 0.5 and row(study).verdict == "blocked"


def test_another_bar_can_veto_a_proven_qwk():
    study = made_study([truth(200)] * 2, np.clip(truth(200) + 0.6, 1, 5))
    assert study.measures[0].of_judge["qwk"].low > 0.7
    assert row(study).verdict == "not_met" and "leniency" in row(study).judge


def test_a_met_says_how_many_gross_misses_it_could_hide():
    study = made_study([truth(20)] * 2, truth(20))
    assert "none in 20 scripts. Up to 1 in 7 new scripts may still have one" in row(study).judge
    judge = truth(100)
    judge[np.flatnonzero(judge == 1)[:2]] = [3, 2.9]
    misses = analysis.gross_misses(made_study([truth(100)] * 2, judge)).iloc[0]
    assert (misses.misses, misses.n) == (1, 100)
    assert misses.most_share == pytest.approx(0.04656, abs=1e-5)  # solves P(X ≤ 1) = 0.05


def test_alphas_upper_limit_allows_for_a_unanimous_script_at_an_end():
    ratings = np.array(
        [[3, 3, 4], [3, 4, 3], [4, 3, 3], [3, 2, 3], [2, 3, 3], [3, 3, 2], [3, 4, 2], [4, 3, 2.0]]
    )
    estimate = stats.human_alpha(ratings)
    plain = stats.projected(replace(estimate, recipe=replace(estimate.recipe, rise=0)), estimate.n)
    assert estimate.low == plain.low and estimate.high > plain.high
    assert estimate.high > stats.human_alpha([*ratings, [2, 2, 2]]).value


def test_rater_effects_are_those_of_the_rater_model():
    rng = np.random.default_rng(0)
    ratings = rng.normal(size=(30, 1)) + np.array([0, 0.5, -1, 0.2]) + rng.normal(0, 0.3, (30, 4))
    ratings[np.arange(30), rng.integers(0, 4, 30)] = np.nan
    long = pd.DataFrame(ratings).stack().dropna().rename_axis(["script", "rater"]).reset_index(name="score")
    fitted = smf.ols("score ~ C(script) + C(rater)", long).fit().params.filter(like="rater")
    effects = stats.rater_effects(ratings)
    assert effects[1:] - effects[0] == pytest.approx(fitted.to_numpy())


def harsh_panel(size=30):
    rng = np.random.default_rng(0)
    true = rng.normal(3.2, 0.9, size)
    return [np.clip(np.rint(true + shift + rng.normal(0, 0.45, size)), 1, 5) for shift in (0, 0, -0.9)], true


def test_a_harsh_rater_is_named_and_more_scripts_are_not_advised():
    raters, true = harsh_panel()
    study = made_study(raters, np.clip(true - 0.3, 1, 5))
    assert row(study).verdict == "blocked"
    assert row(study).open.startswith("r2 is harsher")
    assert list(findings(study).index) == ["rater_severity"]
    figures = analysis.reliability(study).set_index("statistic").estimate
    assert figures.alpha_without_severity > figures.human_alpha + 0.1
    assert figures.reliability_of_mean == pytest.approx(
        3 * figures.human_alpha / (1 + 2 * figures.human_alpha)
    )
    others = analysis.panel(study).set_index("rater").alpha_of_the_others
    assert others.r2 == pytest.approx(stats.human_alpha(np.array(raters[:2]).T).value) == others.max()


def test_taking_out_severity_changes_next_to_nothing_where_there_is_none():
    ratings = np.array(panel(200, 0.7)).T
    assert 0 <= stats.alpha_without_severity(ratings).value - stats.human_alpha(ratings).value < 0.005


def test_a_set_without_range_is_not_blamed_on_the_raters():
    raters = np.full((3, 30), 3.0)
    raters[[0, 1, 2, 0, 1, 2, 0, 1, 2, 0], range(10)] = [2, 4, 2, 4, 2, 4, 2, 4, 2, 4]
    study = made_study(list(raters), [3] * 30)
    assert row(study).verdict == "blocked" and "lacks range" in row(study).open
    assert {"raters_disagree", "judge_constant"}.isdisjoint(findings(study).index)
    assert set(findings(study).change) == {row(study).open}


@pytest.mark.parametrize(
    ("judge", "finding", "evidence"),
    [
        (np.full(20, 4.0), "judge_constant", "It gave 4 to 20 of 20"),
        (np.clip(truth(20) - 1, 1, 5), "judge_shifted", "levels below"),
        (3 + 0.4 * (truth(20) - 3), "judge_shifted", "40% as widely"),
    ],
)
def test_a_constant_or_shifted_judge_is_named_once(judge, finding, evidence):
    study = made_study([truth(20)] * 2, judge)
    named = findings(study).drop("middle_pile", errors="ignore")
    assert list(named.index) == [finding] and evidence in named.evidence[finding]
    assert row(study).open.startswith(named.change[finding])


def test_a_yes_no_criterion_is_not_told_to_shorten_its_scale_or_planned_for():
    answers = np.random.default_rng(0).integers(0, 2, (4, 60))
    study = made_study(list(answers[:3]), answers[3])
    study = replace(study, rubric=Rubric(version="v1", criteria=[{"id": "a", "scale": "yes/no"}]))
    assert "reword the question" in row(study).open and "scale" not in row(study).open
    assert analysis.plan(study).empty


def test_an_undecided_criterion_is_told_the_price_and_the_chance_and_is_promised_nothing():
    chances = set()
    for seed in range(12):
        study = made_study(panel(20, 0.5, seed), noisy(truth(20, seed), 1.05, 999 - seed))
        if row(study).verdict == "undecided":
            told = re.search(
                r"draws 20 new entries: 14 readings for each juror.* about (\d+)%", row(study).open
            )
            chances.add(int(told[1]))
            assert "will not settle" not in row(study).open + " ".join(analysis.agreement(study).note)
    assert len(chances) > 2 and all(0 < chance < 100 for chance in chances)


def test_a_clear_finding_is_named_before_a_possible_one():
    true = np.array([3.0] * 16 + [1, 2, 4, 2])
    other = np.array([3.0] * 14 + [2, 4, 2, 2, 3, 3])
    study = made_study(
        [true, true, other], np.clip(true + 1 + np.resize([0, 0.2, -0.2], 20), 1, 5), override="-"
    )
    found = findings(study)
    assert (found.certainty["no_range"], found.certainty["judge_shifted"]) == ("possible", "clear")
    assert row(study).open.startswith(found.change["judge_shifted"])


@pytest.mark.parametrize(
    ("levels", "excess", "expected"),
    [((1, 2, 3, 4, 5), 0, ("met", "")), ((1, 5, 1, 5, 3), 0.6, ("undecided", "extremes"))],
)
def test_scripts_from_the_ends_of_the_scale_earn_no_more_than_an_even_spread(levels, excess, expected):
    scores = np.tile(levels, 8).astype(float)
    judge = noisy(scores, 1.1 if excess else 0.6, 1)
    study = made_study([scores, scores], judge)
    assert study.measures[0].qwk.low > 0.7 and study.measures[0].excess_spread == pytest.approx(excess)
    assert analysis.standing(study, study.measures[0]) == expected
