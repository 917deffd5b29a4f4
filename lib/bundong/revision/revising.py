"""Help with the next rubric version. Nothing here writes under `rubrics/`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis.errors import levels_of
from bundong.analysis.raters import raters_words, ratings_of
from bundong.analysis.study import Measure
from bundong.analysis.verdicts import bar_verdicts, is_blocked
from bundong.calibration.judging import ask_model, profile_of
from bundong.data.golden import joined
from bundong.errors import InputError
from bundong.files import write_file
from bundong.judges.model import Options, named_profile, open_models
from bundong.revision import faults as linting
from bundong.revision.checklist import rubric_readiness
from bundong.revision.drafting import draft_question
from bundong.tabular.writing import write_csv
from bundong.text import occurs, squeeze
from bundong.workspace.layout import Folder, open_workspace
from bundong.workspace.studies import dev_study, judge_name, load_study

STABILITY_SAMPLES, CASES_SHOWN, CANDIDATES_A_LEVEL = 5, 6, 2
PROPOSAL_HEADER = """\
# A proposal, not a rubric. Copy what you accept into a new version under rubrics/, then measure again.
# An anchor from a dev script takes that script out of the criterion's figures: better to write one like it.
"""


def lint(workspace: Folder = None, rubric: str | None = None) -> pd.DataFrame:
    """A row for each fault in a rubric version."""
    space = open_workspace(workspace)
    at = space.rubrics.index(space.rubric(rubric))
    faults = linting.lint(
        space.rubrics[at], space.rubrics[at - 1] if at else None, joined(space.dev, space.pool)
    )
    return pd.DataFrame(
        [*faults, *linting.copies(space.rubrics[at], space.dev)], columns=list(linting.Remark._fields)
    )


def readiness(workspace: Folder = None, rubric: str | None = None, judge: str | None = None) -> pd.DataFrame:
    """What a rubric still lacks before real use, from its wording and from a judge's runs."""
    space = open_workspace(workspace)
    chosen = space.rubric(rubric)
    named = judge or space.settings.judge
    judges = [name for name in space.judges(chosen.version) if name == named or not named]
    tables = [space.report_folder(chosen.version, name) / "tables" / "stability.csv" for name in judges]
    tested = any(path.exists() and pd.read_csv(path).samples.min() >= STABILITY_SAMPLES for path in tables)
    studies = (load_study(space.root, chosen.version, name) for name in judges)
    agrees = any(one.judged and all(_agrees(one, measure) for measure in one.judged) for one in studies)
    rows = [
        *rubric_readiness(chosen),
        ("stability", tested, "Run `bundong stability` with a model, for five samples a cell."),
        ("agreement", agrees, f"Calibrate until each criterion's QWK has met {space.settings.bars.qwk:g}."),
    ]
    return pd.DataFrame(
        [(item, ready, "" if ready else todo) for item, ready, todo in rows],
        columns=["item", "ready", "to_do"],
    )


def _agrees(study: Study, measure: Measure) -> bool:
    return not is_blocked(study, measure) and bar_verdicts(study, measure)["qwk"] == "met"


def stability(
    workspace: Folder = None, rubric: str | None = None, judge: str | None = None, **options: Any
) -> pd.DataFrame:
    """Rank the criteria by the scatter of five samples a cell.

    A run made elsewhere is ranked on those it has.
    """
    space, chosen = open_workspace(workspace), Options(**options)
    study = dev_study(space, rubric, chosen.script_set)
    version, name = study.rubric.version, judge_name(space, study.rubric.version, judge)
    if profile := profile_of(space, name, space.run_path(version, name), chosen):
        five = profile.model_copy(update={"samples": max(STABILITY_SAMPLES, profile.samples)})
        with open_models(space, five, chosen) as models:
            study = replace(study, run=ask_model(name, study, models, chosen))
    else:
        study = load_study(space.root, version, name, chosen.script_set)
    if (table := analysis.stability(study)).empty:
        raise InputError(
            f"{name} has no cell with two usable samples, so there is no scatter. Name a model with --judge."
        )
    write_csv(space.report_folder(version, name) / "tables" / "stability.csv", table)
    return table


def suggest(
    workspace: Folder = None,
    rubric: str | None = None,
    judge: str | None = None,
    drafter: str = "",
    **options: Any,
) -> Path:
    """Write a proposal from the dev errors.

    `drafter` is a profile; without one there are anchor candidates only.
    """
    space, chosen = open_workspace(workspace), Options(**options)
    study = load_study(space.root, rubric, judge)
    proposal = {one.id: {"anchor_candidates": _candidates(study, one)} for one in study.judged}
    if drafter or chosen.base_url or chosen.model:
        cases = {one: text for one in study.judged if (text := _cases(study, one))}
        questions = [
            draft_question(one.criterion, text, study.golden.texts, study.rubric.language)
            for one, text in cases.items()
        ]
        with open_models(space, named_profile(space, drafter or "drafter", chosen), chosen) as models:
            answers = models.judge.ask_all(lambda: questions, len(questions), "Drafting")
        for one, answer in zip(cases, answers, strict=True):
            proposal[one.id] |= answer.value or {"no_draft": f"{answer.status}: {answer.reason}"}
    content = yaml.safe_dump(proposal, allow_unicode=True, sort_keys=False, width=110)
    return write_file(
        space.report_folder(study.rubric.version, study.judge) / "proposal.yaml", PROPOSAL_HEADER + content
    )


def _misses(measure: Measure) -> list[str]:
    sizes = measure.error.abs()
    return list(sizes[sizes >= 0.5].nlargest(CASES_SHOWN).index)


def _candidates(study: Study, measure: Measure) -> list[dict[str, Any]]:
    """The raters' own quotes, at the levels where the judge errs or the rubric has too few anchors."""
    levels, known, found = levels_of(measure.reference), measure.criterion.levels, []
    thin = [
        n for n in measure.criterion.steps if n not in known or len(known[n].anchors) < linting.FEWEST_ANCHORS
    ]
    for level in sorted({*levels[_misses(measure)], *thin}):
        # Those that the raters agree on most come first.
        scripts = (
            measure.ratings[levels.reindex(measure.ratings.index) == level]
            .std(axis=1)
            .sort_values(kind="stable")
        )
        quotes = [
            {"level": int(level), "script": script, "text": row.quote}
            for script in scripts.index[:CASES_SHOWN]
            for row in ratings_of(study, measure, script).itertuples()
            if row.score == level and occurs(row.quote, squeeze(study.golden.texts.get(script, "")))
        ]
        found += list({one["script"]: one for one in quotes}.values())[:CANDIDATES_A_LEVEL]
    return found


def _cases(study: Study, measure: Measure) -> str:
    cases = []
    for script in _misses(measure):
        said = study.cells.loc[script, measure.criterion.id]
        quotes = dict.fromkeys(filter(None, [*ratings_of(study, measure, script).quote, said.quote]))
        parts = [
            f"Script {script}",
            raters_words(study, measure, script),
            f"judge ({said.score:g}) {said.rationale}",
        ]
        cases.append("\n".join([*parts, "Quotes:", *quotes]))
    return "\n\n".join(cases)
