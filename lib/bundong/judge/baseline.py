"""What can be scored without reading: a ridge regression on surface features."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from bundong.rubric import Criterion
from bundong.runs import Run, run_rows

NAME = "baseline"
FEATURES = ("length", "cast", "speech_length", "vocabulary")
PENALTY = 3.0
LEAST_SCRIPTS = 4
VOCABULARY_WINDOW = 200


def surface_features(text: str) -> list[float]:
    speeches = re.findall(r"^\[?([^\s:\]]{1,12})(?: ?:|\]|\t|  )\s*(.+)$", text, re.MULTILINE)
    lengths = [len(said) for _, said in speeches] or [len(line) for line in text.split("\n") if line] or [0]
    words = text.split()
    # Equal windows, since the share of distinct words falls as any text grows.
    starts = range(0, max(len(words) - VOCABULARY_WINDOW, 0) + 1, VOCABULARY_WINDOW)
    windows = [words[start : start + VOCABULARY_WINDOW] for start in starts]
    variety = np.mean([len(set(window)) / max(len(window), 1) for window in windows])
    return [
        *np.log1p([len(text), len({name for name, _ in speeches}), float(np.mean(lengths))]),
        float(variety),
    ]


def baseline_run(texts: Mapping[str, str], references: list[tuple[Criterion, "pd.Series[float]"]]) -> Run:
    """Predicts each script's reference from the other scripts, never from its own."""
    features = pd.DataFrame({script: surface_features(text) for script, text in texts.items()}, FEATURES).T
    features = (features - features.mean()) / features.std().where(lambda spread: spread > 1e-9)
    rows = []
    for criterion, reference in references:
        known = reference.reindex(features.index).dropna()
        if len(known) >= LEAST_SCRIPTS:
            predicted = _left_out(features.loc[known.index].fillna(0).to_numpy(), known.to_numpy())
            scores = zip(known.index, predicted.clip(*criterion.scale).round(6), strict=True)
            rows += [{"script_id": one, "criterion": criterion.id, "score": score} for one, score in scores]
    return Run(NAME, run_rows(rows), {"kind": NAME, "features": list(FEATURES), "penalty": PENALTY})


def _left_out(features: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Leave-one-out predictions in closed form: y − residual / (1 − leverage)."""
    design = np.column_stack([np.ones(len(features)), features])
    inverse = np.linalg.inv(design.T @ design + np.diag([0, *[PENALTY] * features.shape[1]]))
    leverage = ((design @ inverse) * design).sum(axis=1)
    return target - (target - design @ (inverse @ (design.T @ target))) / (1 - leverage)
