"""The judge that reads nothing: surface features, fitted to the dev set."""

from collections.abc import Sequence

from bundong.analysis import Study, surface
from bundong.data.golden import Golden
from bundong.data.recipe import Recipe
from bundong.data.rubric import Criterion, Rubric
from bundong.data.runs import Run, run_rows
from bundong.errors import InputError
from bundong.judges.judge import Judge
from bundong.workspace.studies import dev_study


class BaselineJudge(Judge):
    @property
    def recipe(self) -> Recipe:
        return surface.RECIPE

    def read(self, scripts: Golden, rubric: Rubric, criteria: Sequence[Criterion]) -> Run:
        if not scripts.texts:
            return Run(self.name, run_rows([]), self.recipe)
        dev = dev_study(self.space, rubric.version)
        return surface.baseline_run(dev.golden.texts, surface.references(dev), scripts.texts)

    def score_dev(self, study: Study) -> Run:
        if not study.golden.texts:
            raise InputError("golden/dev/scripts: the baseline needs the texts. Add them, or name a --judge.")
        return surface.baseline_run(study.golden.texts, surface.references(study))
