"""Findings: a Study in, a tidy table out. Nothing here reads a file or calls a model."""

from bundong.analysis.costs import costs, flagged_lines
from bundong.analysis.diagnosis import diagnosis
from bundong.analysis.errors import (
    cell_counts,
    confusion,
    criterion_correlations,
    distributions,
    score_pairs,
    unscored_cells,
    unscored_reasons,
    worst_misses,
)
from bundong.analysis.holdout import holdout_gaps
from bundong.analysis.raters import (
    anchor_candidates,
    disagreements,
    levels_without_example,
    pairwise,
    panel,
    severity,
)
from bundong.analysis.scripts import intake_table, notices, presence, scene_table, signal_table
from bundong.analysis.slices import coverage, slice_errors, slice_tests
from bundong.analysis.study import Study
from bundong.analysis.verdicts import against_baseline, agreement, gate, summary

__all__ = [
    "Study",
    "against_baseline",
    "agreement",
    "anchor_candidates",
    "cell_counts",
    "confusion",
    "costs",
    "coverage",
    "criterion_correlations",
    "diagnosis",
    "disagreements",
    "distributions",
    "flagged_lines",
    "gate",
    "holdout_gaps",
    "intake_table",
    "levels_without_example",
    "notices",
    "pairwise",
    "panel",
    "presence",
    "scene_table",
    "score_pairs",
    "severity",
    "signal_table",
    "slice_errors",
    "slice_tests",
    "summary",
    "unscored_cells",
    "unscored_reasons",
    "worst_misses",
]
