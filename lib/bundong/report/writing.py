"""The calibration report: the library's first screen, the notebooks' sections, and the record."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import pandas as pd

from bundong import analysis
from bundong.analysis import Study
from bundong.analysis.loading import load_study, with_checks
from bundong.errors import InputError
from bundong.files import locked, read_json, write_json
from bundong.messages import Language
from bundong.report.certificate import CERTIFICATE, write_certificate
from bundong.report.comparison import refresh_comparisons
from bundong.report.facts import Facts, Notice
from bundong.report.index import write_index
from bundong.report.kept import keep_calibration
from bundong.report.kernel import INSIDE, Kernel, save_notebook
from bundong.report.leaderboard import ranked_runs, run_states
from bundong.report.notebooks import NOTEBOOKS, OF_RATERS
from bundong.report.pages import write_page
from bundong.report.record import (
    PAGE,
    Report,
    Scope,
    basis_of,
    provenance_table,
    reported_scopes,
    reported_subjects,
    state_of,
    write_tables,
)
from bundong.report.sections import Section, execute, render, stored_section
from bundong.study.notebooks import Notebook, shipped
from bundong.study.opening import Folder, open_workspace
from bundong.study.rubric import OVERALL
from bundong.study.workspace import Workspace
from bundong.tables.writing import as_records, csv_text
from bundong.text import fingerprint

OF_EVIDENCE = ["counted", "tuned", "judges_tried"]
# The kernel imports while the figures are computed. Frozen, those modules slow no notebook's reset.
WARM_UP = "import gc, seaborn, statsmodels.formula.api, bundong.report.show; gc.freeze()"


def write_from_notebooks(
    space: Workspace, study: Study, scope: Scope, notebooks: Sequence[Notebook | Section]
) -> Report:
    """The one way to a report. A Section has run already. If a notebook fails, the earlier report stays."""
    facts = Facts(space, study)
    report = _write(facts, scope, run_notebooks(facts, scope, notebooks))
    if study.run and scope == Scope():
        keep_calibration(space, study)
    return report


def run_notebooks(facts: Facts, scope: Scope, notebooks: Sequence[Notebook | Section]) -> list[Section]:
    space, study = facts.space, facts.study
    sections = {one.name: one for one in notebooks if isinstance(one, Section)}
    if waiting := [one for one in notebooks if isinstance(one, Notebook)]:
        subject = {"workspace": str(space.root), "rubric": study.rubric.version, "judge": study.judge}
        only_analyse = {"part": "", "override_gate": "", "run_the_judge": False, "write_the_page": False}
        parameters = subject | asdict(scope) | only_analyse
        folder = scope.folder(space, study.rubric.version, study.judge)
        with Kernel(space, {INSIDE: "1"}, prelude=WARM_UP) as kernel, ThreadPoolExecutor(1) as meanwhile:
            for slow_table in (analysis.agreement, analysis.slice_tests):  # the notebooks are handed these
                slow_table(study)
            kernel.hand_over(study)
            import_module("papermill")  # two threads must not import nbformat at once
            meanwhile.submit(_draw_ahead, facts)
            for notebook in waiting:
                basis = _basis(facts, notebook.is_own)
                sections[notebook.name] = execute(notebook, kernel, parameters, folder, basis)
    return [sections[one.name] for one in notebooks]


def _draw_ahead(facts: Facts) -> object:
    """What the page and the index will need, and keep. A failure shows again when they ask for it."""
    return facts.overview, facts.notices, ranked_runs(facts.space), import_module("nbconvert")


def _basis(facts: Facts, is_own: bool) -> str:
    """A hash of what a section rests on. The shipped ones also tell of final checks and of tuning."""
    study = facts.study
    tuned = [name for name, evidence in study.evidence.items() if evidence.tuned]
    checks = [] if is_own else [as_records(study.holdout_gaps), tuned]
    return fingerprint([basis_of(facts.record), checks])


def write_report(
    study: Study, workspace: Folder = None, script_set: str = "", rating_round: str = ""
) -> Report:
    """Write the report of a Study from the shipped notebooks, which papermill runs on that very Study.

    The workspace's own notebooks are not run; `calibrate` runs them.

    Args:
        study: From `load_study`; or from `load_ratings`, for a report on the raters alone.
        workspace: Its folder. Default: the one that the current folder is in.
        script_set: The set that the study was loaded with, which names the report's folder.
        rating_round: Likewise, its round.

    Returns:
        The `path` of `report.html`, and the `verdicts`. Beside the page lie `tables/` and `run.json`.

    Example:
        >>> bundong.write_report(bundong.load_study(judge="recorded")).path
    """
    space = open_workspace(workspace)
    notebooks = [shipped(name) for name in (NOTEBOOKS if study.run else OF_RATERS)]
    return write_from_notebooks(space, with_checks(space, study), Scope(script_set, rating_round), notebooks)


def refresh_reports(space: Workspace, version: str, judge: str) -> None:
    """After a probe or a check: every report of this rubric and judge, and the index."""
    for scope in list(reported_scopes(space, version, judge)):
        try:
            study = load_study(space.root, version, judge, scope.script_set, scope.rating_round)
        except InputError as error:
            folder = scope.folder(space, version, judge)
            logging.getLogger("bundong").warning("%s is out of date: %s", folder / PAGE, error)
        else:
            refresh_report(space, study, scope)
    write_index(space)


def refresh_outdated(space: Workspace) -> None:
    """Draw again each page whose standing has changed since it was written, and then the index."""
    states = run_states(space)
    for version, judge in reported_subjects(space):
        folders = (scope.folder(space, version, judge) for scope in reported_scopes(space, version, judge))
        written = {read_json(folder / "run.json").get("state") for folder in folders}
        if (current := states.get(f"{version}/{judge}")) and written != {current["state"]}:
            refresh_reports(space, version, judge)
    refresh_comparisons(space, {name: run["state"] for name, run in states.items()})
    write_index(space)


def refresh_report(space: Workspace, study: Study, scope: Scope) -> Report:
    """The first screen is made anew, and so is a shipped section that is out of date.

    No code of the workspace runs: its own sections are drawn from their stored output.
    """
    folder = scope.folder(space, study.rubric.version, study.judge)
    facts = Facts(space, study)
    basis = _basis(facts, is_own=False)
    notebooks: list[Notebook | Section] = []
    for name in dict.fromkeys([*NOTEBOOKS, *read_json(folder / "run.json").get("notebooks", {})]):
        stored = stored_section(folder, name)
        if stored and (stored.ran["edited"] or stored.ran["basis"] == basis):
            notebooks.append(stored)
        elif name in NOTEBOOKS:
            notebooks.append(shipped(name).with_values(stored.ran["values"] if stored else {}))
    return _write(facts, scope, run_notebooks(facts, scope, notebooks))


def _of_notebooks(facts: Facts, sections: Sequence[Section]) -> Iterator[Notice]:
    own = {f"{section.name}.ipynb": section.ran for section in sections if section.ran["edited"]}
    if own:
        yield Notice("edited", "notice", facts.study.say("report.edited", notebooks=", ".join(own)))
    if stale := [name for name, ran in own.items() if ran["basis"] != _basis(facts, is_own=True)]:
        yield Notice("stale", "alarm", facts.study.say("report.stale", notebooks=", ".join(stale)))


def _with_shown_tables(
    ours: Mapping[str, pd.DataFrame], sections: Sequence[Section], language: Language
) -> dict[str, str]:
    tables = {name: csv_text(table) for name, table in ours.items()}
    for section in sections:
        for name, csv in section.tables(language):
            if tables.setdefault(name, csv) != csv:
                raise InputError(f"{section.name}.ipynb: the report has another table {name}. Rename yours.")
    return tables


def _write(facts: Facts, scope: Scope, sections: Sequence[Section]) -> Report:
    space, study = facts.space, facts.study
    folder = scope.folder(space, study.rubric.version, study.judge)
    record, language = facts.record, study.rubric.language
    tables = facts.tables | {"provenance": provenance_table(record)}
    saved = _with_shown_tables(tables, sections, language)
    body, contents = render(sections, language)
    links = {study.say("link.index"): space.index_page}
    if facts.last_check and (check := space.final_folder(study.rubric.version, study.judge) / PAGE).exists():
        links[study.say("link.final")] = check
    # A certificate on one set or round could be the best of several.
    is_certified = study.run is not None and scope == Scope()
    if is_certified:
        links[study.say("link.certificate")] = folder / CERTIFICATE
    notices = [*facts.notices, *_of_notebooks(facts, sections)]
    content = {
        "study": study,
        "facts": facts,
        "scope": scope,
        "record": record,
        "notices": notices,
        "body": body,
        "contents": contents,
        "tables": tables,
    }
    with locked(folder):
        for section in sections:
            save_notebook(folder / "notebooks" / f"{section.name}.ipynb", section.executed)
        for name in set(read_json(folder / "run.json").get("tables", [])) - set(saved):
            (folder / "tables" / f"{Path(name).name}.csv").unlink(missing_ok=True)
        write_tables(folder, saved)
        write_page(
            folder / PAGE,
            "report",
            language,
            content,
            labels=study.labels,
            links=links,
            settings=space.settings,
            embed_font=True,
        )
        if is_certified:
            write_certificate(folder, facts, notices, record)
        write_json(folder / "run.json", record | _outcome(facts, sections) | {"tables": list(saved)})
    write_index(space)
    if study.bars.are_lowered:
        logging.getLogger("bundong").warning(
            "These verdicts are against bars that are easier than the default."
        )
    return Report(folder / PAGE, facts.verdicts, facts.nothing_scored)


def _outcome(facts: Facts, sections: Sequence[Section]) -> dict[str, object]:
    study = facts.study
    mean_qwk = analysis.agreement(study).query(f"criterion == '{OVERALL}' and statistic == 'qwk'")
    return {
        "verdicts": facts.verdicts,
        "evidence": facts.tables["evidence"].set_index("criterion")[OF_EVIDENCE].to_dict("index"),
        "state": state_of(facts.space, study),
        "qwk": as_records(mean_qwk[["estimate", "ci_low", "ci_high", "n"]]),
        "scripts_hash": fingerprint([study.golden.ids, study.golden.texts]),
        "frozen": study.golden.frozen,
        "looks": len(facts.holdout.looks),
        "due": list(study.due),
        "notebooks": {
            section.name: {"hash": section.ran["hash"], "edited": section.ran["edited"]}
            for section in sections
        },
    }
