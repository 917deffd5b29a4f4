"""Agreement statistics: arrays in, estimates with 95% intervals out.

A row is a script, and NaN is a missing score. A statistic that the data cannot support raises nothing: its
`Estimate` holds None, and its `note` says why. Arrays of the wrong shape raise ValueError.
"""

from .agreement import (
    adjacent,
    bias,
    degradation,
    exact,
    human_adjacent,
    human_alpha,
    human_exact,
    human_mae,
    human_qwk,
    human_spearman,
    judge_alpha,
    mae,
    mean,
    pearson,
    prmse,
    qwk,
    repeat_agreement,
    repeat_range,
    round_half_up,
    smd,
    spearman,
)
from .decide import Bar, Verdict, group_test, holm, most_share, scripts_to_settle, shift_test, verdict
from .estimate import Estimate, average, difference, gap, projected
from .panel import alpha_with_another_rater, coefficient_with_another_rater
from .rescaling import Line, rescale
from .severity import alpha_without_severity, rater_effects, reliability_of_mean
from .swap import swap_test

__all__ = [
    "Bar",
    "Estimate",
    "Line",
    "Verdict",
    "adjacent",
    "alpha_with_another_rater",
    "alpha_without_severity",
    "average",
    "bias",
    "coefficient_with_another_rater",
    "degradation",
    "difference",
    "exact",
    "gap",
    "group_test",
    "holm",
    "human_adjacent",
    "human_alpha",
    "human_exact",
    "human_mae",
    "human_qwk",
    "human_spearman",
    "judge_alpha",
    "mae",
    "mean",
    "most_share",
    "pearson",
    "prmse",
    "projected",
    "qwk",
    "rater_effects",
    "reliability_of_mean",
    "repeat_agreement",
    "repeat_range",
    "rescale",
    "round_half_up",
    "scripts_to_settle",
    "shift_test",
    "smd",
    "spearman",
    "swap_test",
    "verdict",
]
