"""The calibration report: its tables, its page and its record."""

import logging
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from bundong import analysis, plots
from bundong.analysis import Study
from bundong.analysis.probes import SHIFT_COLUMNS, own_writing
from bundong.analysis.verdicts import bars_of, tabulate
from bundong.data.rubric import OVERALL
from bundong.errors import InputError
from bundong.files import file_name, now, read_json, write_json
from bundong.report.index import holdout_facts, write_index
from bundong.report.pages import write_page
from bundong.shingles.index import near_copies
from bundong.tabular.writing import as_records, write_csv
from bundong.text import fingerprint
from bundong.workspace.layout import Folder, Workspace, open_workspace
from bundong.workspace.studies import next_batch

TABLES = (
    analysis.summary,
    analysis.gate,
    analysis.agreement,
    analysis.against_baseline,
    analysis.panel,
    analysis.coverage,
    analysis.pairwise,
    analysis.distributions,
    analysis.score_pairs,
    analysis.confusion,
    analysis.worst_misses,
    analysis.cell_counts,
    analysis.unscored_reasons,
    analysis.unscored_cells,
    analysis.slice_errors,
    analysis.slice_tests,
    analysis.criterion_correlations,
    analysis.diagnosis,
    analysis.quote_agreement,
    analysis.plan,
    analysis.costs,
    analysis.flagged_lines,
)


@dataclass(frozen=True)
class Report:
    path: Path
    verdicts: dict[str, str]

    @property
    def all_met(self) -> bool:
        return set(self.verdicts.values()) - {"human"} == {"met"}

    def __repr__(self) -> str:
        return f"Report({self.verdicts})"


def report_folder(space: Workspace, study: Study, script_set: str = "", rating_round: str = "") -> Path:
    """A report on one set or round lies inside the folder of the report on everything."""
    folder = space.report_folder(study.rubric.version, study.judge or "raters")
    for kind, name in (("set", script_set), ("round", rating_round)):
        folder = folder / file_name(f"{kind}-{name}", f"a {kind}") if name else folder
    return folder


def provenance(study: Study) -> dict[str, Any]:
    recipe = study.recipe
    return {
        "rubric": study.rubric.version,
        "rubric_hash": study.rubric.fingerprint,
        "golden_hash": study.golden.fingerprint,
        "rounds": sorted(set(study.golden.ratings["round"])),
        "judge": study.judge,
        "scores_hash": study.run.fingerprint if study.run else "",
        "prompt_hash": recipe.get("prompt", ""),
        **{key: recipe[key] for key in ("models", "settings", "answered", "made") if recipe.get(key)},
        "override_gate": study.override,
        "bars": study.bars.model_dump(),
        "created": now(),
        "bundong": version("bundong"),
    }


def write_tables(folder: Path, tables: dict[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        write_csv(folder / "tables" / f"{name}.csv", table)


def _readable(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {part}" for key, part in value.items())
    return ", ".join(value) if isinstance(value, list) else str(value)


def write_report(
    study: Study, workspace: Folder = None, script_set: str = "", rating_round: str = ""
) -> Report:
    """Write `report.html`, every table as a CSV file, and `run.json`."""
    space = open_workspace(workspace)
    folder, record = report_folder(space, study, script_set, rating_round), provenance(study)
    tables = {make.__name__: make(study) for make in TABLES}
    items = [(key, _readable(value)) for key, value in record.items() if value]
    tables["provenance"] = pd.DataFrame(items, columns=["item", "value"])
    tables["near_copies"] = pd.DataFrame(
        near_copies(study.golden.texts), columns=["script_id", "other", "letters"]
    )
    probed = read_json(space.report_folder(study.rubric.version, study.judge) / "probes.json")
    same_judge = probed.get("settings") == study.recipe.get("settings")
    tables["probe_shifts"] = tabulate(probed.get("shifts", []) if same_judge else [], SHIFT_COLUMNS)
    tables["probe_findings"] = analysis.probe_findings(tables["probe_shifts"])
    tables["next_batch"], facts = _next_batch(space), holdout_facts(space)
    write_tables(folder, tables | {"looks": facts["looks"], "holdout_gaps": study.holdout_gaps})
    verdicts = dict(zip(tables["summary"].criterion, tables["summary"].verdict, strict=True))
    path = write_page(
        folder / "report.html",
        "report",
        study.rubric.language,
        embed_font=True,
        demo=space.settings.demo,
        study=study,
        labels=study.labels,
        **facts,
        bars=bars_of(study.bars),
        figures={(row["criterion"], row["statistic"]): row for row in tables["agreement"].to_dict("records")},
        plots=plots,
        own_writing=own_writing(study),
        record=record,
        script_set=script_set,
        **tables,
    )
    mean = tables["agreement"].query(f"criterion == '{OVERALL}' and statistic == 'qwk'")
    outcome: dict[str, Any] = {
        "verdicts": verdicts,
        "qwk": as_records(mean[["estimate", "ci_low", "ci_high", "n"]]),
    }
    outcome["scripts_hash"] = fingerprint([study.golden.ids, study.golden.texts])
    write_json(
        folder / "run.json", record | outcome | {"frozen": study.golden.frozen, "looks": len(facts["looks"])}
    )
    write_index(space)
    return Report(path, verdicts)


def _next_batch(space: Workspace) -> pd.DataFrame:
    try:
        return next_batch(space.root)
    except InputError as error:  # a pool in the making is no reason to withhold a report
        logging.getLogger("bundong").warning("%s", error)
        return pd.DataFrame(columns=["script_id", "adds_to"])
