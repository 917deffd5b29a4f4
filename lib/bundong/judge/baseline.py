"""The judge that reads nothing: a ridge regression on surface features, fitted to the dev set."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from bundong.errors import InputError
from bundong.judge.judge import Judge
from bundong.script.parsing import parse_text
from bundong.study.golden import Golden
from bundong.study.loading import dev_study
from bundong.study.measures import Study
from bundong.study.recipe import BASELINE, Recipe
from bundong.study.rubric import Criterion, Rubric
from bundong.study.runs import Run, read_recipe, run_rows

FEATURES = ("length", "cast", "speech_length", "vocabulary")
PENALTY = 3.0
LEAST_SCRIPTS = 4
VOCABULARY_WINDOW = 200
RECIPE = Recipe(kind=BASELINE).with_(features=list(FEATURES), penalty=PENALTY)


def surface_features(text: str) -> list[float]:
    script = parse_text(text)
    lengths = [len(passage.text) for passage in script.speeches or script.passages] or [0]
    words = text.split()
    # Equal windows, since the share of distinct words falls as any text grows.
    starts = range(0, max(len(words) - VOCABULARY_WINDOW, 0) + 1, VOCABULARY_WINDOW)
    windows = [words[start : start + VOCABULARY_WINDOW] for start in starts]
    variety = np.mean([len(set(window)) / max(len(window), 1) for window in windows])
    return [*np.log1p([len(text), len(script.speakers), float(np.mean(lengths))]), float(variety)]


def _features(texts: Mapping[str, str]) -> pd.DataFrame:
    return pd.DataFrame(map(surface_features, texts.values()), list(texts), FEATURES, float)


def references(study: Study) -> list[tuple[Criterion, pd.Series]]:
    """What the baseline learns from: the raters' scores on each criterion that a model would score."""
    return [
        (measure.criterion, measure.reference)
        for measure in study.measures
        if measure.criterion.method == "llm"
    ]


def baseline_run(
    texts: Mapping[str, str],
    references: list[tuple[Criterion, pd.Series]],
    unseen: Mapping[str, str] | None = None,
) -> Run:
    """Predicts each script's reference from the other scripts, never its own; or `unseen` ones from all."""
    seen = _features(texts)
    spread = seen.std()

    def standardised(features: pd.DataFrame) -> pd.DataFrame:
        return ((features - seen.mean()) / spread.where(spread > 1e-9)).fillna(0).assign(intercept=1.0)

    # Kept apart, since an unseen script may have the id of a seen one.
    design, unseen_design = standardised(seen), standardised(_features(unseen or {}))
    rows = []
    for criterion, reference in references:
        target = reference.reindex(seen.index).dropna()
        if len(target) < LEAST_SCRIPTS:
            continue
        known = design.loc[target.index].to_numpy()
        inverse = np.linalg.inv(known.T @ known + np.diag([*[PENALTY] * len(FEATURES), 0]))
        weights = inverse @ (known.T @ target.to_numpy())
        # A linear fit without script i misses it by its residual over 1 − its leverage (Sherman-Morrison).
        residual, leverage = target - known @ weights, ((known @ inverse) * known).sum(axis=1)
        left_out = target - residual / (1 - leverage)
        scores = (unseen_design @ weights if unseen is not None else left_out).clip(*criterion.scale).round(6)
        rows += [
            {"script_id": script, "criterion": criterion.id, "score": score}
            for script, score in scores.items()
        ]
    return Run(BASELINE, run_rows(rows), RECIPE)


class BaselineJudge(Judge):
    @property
    def recipe(self) -> Recipe:
        return RECIPE

    def read(self, scripts: Golden, rubric: Rubric, criteria: Sequence[Criterion]) -> Run:
        if not scripts.texts:
            return Run(self.name, run_rows([]), self.recipe)
        dev = dev_study(self.space, rubric.version)
        return baseline_run(dev.golden.texts, references(dev), scripts.texts)

    def update_run(self, study: Study) -> None:
        if read_recipe(self.space.run_path(study.rubric.version, self.name)).made_elsewhere:
            self.require_own_file(study.rubric)
        super().update_run(study)

    def score_dev(self, study: Study) -> Run:
        if not study.golden.texts:
            raise InputError("golden/dev/scripts: the baseline needs the texts. Add them, or name a --judge.")
        return baseline_run(study.golden.texts, references(study))
