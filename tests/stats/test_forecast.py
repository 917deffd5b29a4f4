"""The chance that a draw decides."""

import math

import numpy as np
import pytest
import scipy.stats

from bundong import stats
from bundong.stats.forecast import PRIOR_SD

pytestmark = pytest.mark.filterwarnings("error", "default::ResourceWarning")

LEVELS = np.tile([1.0, 2, 3, 4, 5], 4)
SE = 0.25


def today(value, n=20):
    arm = scipy.stats.t.isf(0.025, n - 1) * SE
    return stats.Estimate(value, math.tanh(math.atanh(value) - arm), math.tanh(math.atanh(value) + arm), n)


@pytest.mark.parametrize(("value", "counted", "judges"), [(0.85, 20, 1), (0.85, 0, 10), (0.55, 20, 10)])
def test_the_chances_match_draws_from_their_model(value, counted, judges):
    rng = np.random.default_rng(0)
    more, total = 30, counted + 30
    precisions = [1 / SE**2, 1 / PRIOR_SD**2]
    posterior_mean = np.average(np.arctanh([value, 0.7]), weights=precisions)
    doubt = np.sqrt(19 / rng.chisquare(19, 40_000))
    true = rng.normal(posterior_mean, doubt / math.sqrt(sum(precisions)))
    new = rng.normal(true, doubt * SE * math.sqrt(20 / more))
    lead = (counted * math.atanh(value) + more * new) / total - math.atanh(0.7)
    tails = scipy.stats.t.sf(lead / (SE * math.sqrt(20 / total)), total - 1)
    met, failed = np.mean(tails < 0.025 / judges), np.mean(tails > 0.975)
    draw = today(value), 0.7, counted, more, judges
    assert stats.chance_to_meet(*draw) == pytest.approx(met, abs=0.01)
    assert stats.chance_to_settle(*draw) == pytest.approx(met + failed, abs=0.01)


def test_an_estimate_on_the_bar_may_still_be_settled():
    assert stats.scripts_to_settle(today(0.7), stats.Bar(low=0.7)) is None
    assert stats.chance_to_settle(today(0.7), 0.7, counted=20, more=100) > 0.3


def test_perfect_agreement_promises_much_but_not_all():
    perfect = stats.qwk(LEVELS, LEVELS)
    assert 0.5 < stats.chance_to_meet(perfect, 0.7, counted=0, more=20) < 1
    assert stats.chance_to_meet(perfect, 0.7, counted=0, more=5) == 0  # five cannot clear it, even if perfect


def test_a_judge_that_scores_upside_down_is_settled_against():
    draw = stats.qwk(6 - LEVELS, LEVELS), 0.7, 0, 20
    assert stats.chance_to_meet(*draw) == 0
    assert stats.chance_to_settle(*draw) > 0.99


def test_no_interval_gives_no_chance():
    assert stats.chance_to_settle(stats.qwk(np.full(20, 3), LEVELS), 0.7, counted=20, more=20) is None
    assert stats.chance_to_settle(today(0.8), 0.7, counted=0, more=2) is None
    assert stats.chance_to_meet(today(0.8), 0.7, counted=20, more=0) is None


def test_scripts_left_out_make_met_less_likely_and_not_met_no_more_likely():
    good, weak = (today(0.85), 0.7, 20, 30), (today(0.6), 0.7, 20, 30)
    assert stats.chance_to_settle(*good, left_out=5) < stats.chance_to_settle(*good) - 0.2
    fails = stats.chance_to_settle(*weak) - stats.chance_to_meet(*weak)
    assert stats.chance_to_settle(*weak, left_out=20) == pytest.approx(fails)


def test_rare_misses_are_ruled_out_only_by_a_large_draw():
    chances = [stats.chance_to_settle(today(0.93), 0.7, 0, more, miss_cost=3) for more in (20, 100)]
    assert chances[0] < 0.05 < 0.5 < chances[1] < stats.chance_to_settle(today(0.93), 0.7, 0, 100)
