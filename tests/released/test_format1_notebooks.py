"""The notebooks that the first release copied into a workspace are the user's, so they must go on running."""

import matplotlib
import pandas as pd
import pytest
from released_server import serving
from released_workspace import KEY, read_json, unpack

pytestmark = pytest.mark.server

# Each notebook's parameters beyond the workspace, and something that it must have worked out.
NOTEBOOKS = {
    "01_range_finding": ({}, "shares"),
    "02_rater_agreement": ({}, "severity"),
    "03_model_run": ({}, "shares"),
    "04_error_analysis": ({}, "correlations"),
    "05_calibration_report": ({}, "agreement"),
    "06_final_check": ({}, "check.gaps"),
    "07_intake": ({}, "speeches"),
    "08_compare": ({}, "qwk"),
    "09_drift": ({}, "drift.spot_check"),
    "10_overlap": ({"archived": "earlier", "file": "inbox/B-002.txt"}, "found.search.hits"),
    "11_probes": ({"judge": "live", "count": 3}, "probed.shifts"),
    "12_review": ({"archived": "earlier", "submissions": "inbox", "judge": "live"}, "review.scores"),
}


@pytest.fixture(autouse=True)
def display_options_restored():
    """`notebook_display` sets them for the whole process."""
    names = ["max_rows", "max_columns", "width", "float_format", "html.use_mathjax"]
    with pd.option_context({f"display.{name}": pd.get_option(f"display.{name}") for name in names}):
        yield


def execute(path, parameters):
    namespace = {"__name__": "__main__"}
    for number, cell in enumerate(read_json(path)["cells"], 1):
        if cell["cell_type"] == "code":
            exec(compile("".join(cell["source"]), f"{path.name}, cell {number}", "exec"), namespace)
        if "parameters" in cell["metadata"].get("tags", []):
            namespace |= parameters
    return namespace


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_copied_notebook_runs_without_a_call(name, tmp_path, monkeypatch):
    workspace, (parameters, outcome) = unpack(tmp_path), NOTEBOOKS[name]
    matplotlib.use("Agg")
    monkeypatch.setenv("BUNDONG_HOLDOUT_KEY", KEY.read_text(encoding="utf-8"))
    with serving() as server:
        namespace = execute(
            workspace / f"notebooks/{name}.ipynb", {"workspace": str(workspace), **parameters}
        )
    assert len(eval(outcome, namespace)) > 0
    assert server.calls == 0
