"""Agreement statistics: arrays in, estimates with 95% intervals out.

A row is a script, and NaN is a missing score. A statistic that the data cannot support raises nothing: its
`Estimate` holds None, and its `note` says why. Arrays of the wrong shape raise ValueError.
"""

from bundong.stats.agreement import Line as Line
from bundong.stats.agreement import adjacent as adjacent
from bundong.stats.agreement import bias as bias
from bundong.stats.agreement import degradation as degradation
from bundong.stats.agreement import exact as exact
from bundong.stats.agreement import human_adjacent as human_adjacent
from bundong.stats.agreement import human_alpha as human_alpha
from bundong.stats.agreement import human_exact as human_exact
from bundong.stats.agreement import human_mae as human_mae
from bundong.stats.agreement import human_qwk as human_qwk
from bundong.stats.agreement import human_spearman as human_spearman
from bundong.stats.agreement import judge_alpha as judge_alpha
from bundong.stats.agreement import mae as mae
from bundong.stats.agreement import mean as mean
from bundong.stats.agreement import panel_qwk as panel_qwk
from bundong.stats.agreement import pearson as pearson
from bundong.stats.agreement import prmse as prmse
from bundong.stats.agreement import qwk as qwk
from bundong.stats.agreement import repeat_agreement as repeat_agreement
from bundong.stats.agreement import repeat_range as repeat_range
from bundong.stats.agreement import rescale as rescale
from bundong.stats.agreement import round_half_up as round_half_up
from bundong.stats.agreement import smd as smd
from bundong.stats.agreement import spearman as spearman
from bundong.stats.decide import Bar as Bar
from bundong.stats.decide import Verdict as Verdict
from bundong.stats.decide import group_test as group_test
from bundong.stats.decide import holm as holm
from bundong.stats.decide import most_share as most_share
from bundong.stats.decide import scripts_to_settle as scripts_to_settle
from bundong.stats.decide import shift_test as shift_test
from bundong.stats.decide import swap_test as swap_test
from bundong.stats.decide import verdict as verdict
from bundong.stats.estimate import Estimate as Estimate
from bundong.stats.estimate import average as average
from bundong.stats.estimate import difference as difference
from bundong.stats.estimate import gap as gap
from bundong.stats.estimate import lower_limit as lower_limit
from bundong.stats.estimate import projected as projected
from bundong.stats.estimate import with_unseen_misses as with_unseen_misses
from bundong.stats.forecast import chance_to_meet as chance_to_meet
from bundong.stats.forecast import chance_to_settle as chance_to_settle
from bundong.stats.raters import alpha_with_another_rater as alpha_with_another_rater
from bundong.stats.raters import alpha_without_severity as alpha_without_severity
from bundong.stats.raters import coefficient_with_another_rater as coefficient_with_another_rater
from bundong.stats.raters import rater_effects as rater_effects
from bundong.stats.raters import reliability_of_mean as reliability_of_mean
