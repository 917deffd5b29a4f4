"""The page that lists every report."""

from pathlib import Path
from typing import Any

import pandas as pd

from bundong import plots
from bundong.analysis.verdicts import tabulate
from bundong.files import read_json
from bundong.report.pages import write_page
from bundong.workspace.layout import Workspace


def holdout_facts(space: Workspace) -> dict[str, Any]:
    """What every report says of the holdout."""
    return {
        "looks": pd.DataFrame(space.holdout.ledger("look"), columns=["at", "rubric", "judge", "reason"]),
        "sealed_scripts": sum(manifest["scripts"] for manifest in space.holdout.manifests().values()),
        "key_is_public": space.holdout.key_is_public,
    }


def write_index(space: Workspace) -> Path:
    """Every rubric version and judge that has a run, so that no try is forgotten."""
    rows = []
    for rubric in space.rubrics:
        for judge in space.judges(rubric.version):
            record = read_json(space.report_folder(rubric.version, judge) / "run.json")
            row = {"rubric": rubric.version, "judge": judge, "verdicts": record.get("verdicts", {})}
            row["scripts"] = record.get("scripts_hash", "")
            rows.append(row | next(iter(record.get("qwk", [])), {}))
    tries = tabulate(rows, ["rubric", "judge", "estimate", "ci_low", "ci_high", "n", "verdicts", "scripts"])
    tries["trend"] = tries.groupby(["judge", "scripts"]).estimate.diff()
    reports = space.root / "reports"
    page = {"tries": tries, "plots": plots, "bar": space.settings.bars.qwk, "demo": space.settings.demo}
    comparisons = sorted(path.parent.name for path in reports.glob("comparisons/*/report.html"))
    return write_page(
        reports / "index.html",
        "index",
        space.language,
        comparisons=comparisons,
        **page,
        **holdout_facts(space),
    )
