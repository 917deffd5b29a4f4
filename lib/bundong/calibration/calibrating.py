"""The main job: run the judge, then the notebooks, the last of which writes the report."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from bundong.calibration.judging import run_judge
from bundong.files import locked, read_json
from bundong.judges.model import Options
from bundong.report.kernel import run_notebook
from bundong.report.writing import Report, report_folder
from bundong.workspace.layout import Folder, open_workspace

# The slowest comes first, so that it runs beside the others.
NOTEBOOKS = (
    "05_calibration_report",
    "04_error_analysis",
    "03_model_run",
    "02_rater_agreement",
    "01_range_finding",
)
KERNELS_AT_ONCE = 2


def calibrate(
    workspace: Folder = None, rubric: str | None = None, judge: str | None = None, **options: Any
) -> Report:
    """Run a judge and write its report. The options are those of `run_judge`."""
    space, chosen = open_workspace(workspace), Options(**options)
    judged = run_judge(space.root, rubric, judge, **options)
    scope = {"script_set": chosen.script_set, "rating_round": chosen.rating_round}
    folder = report_folder(space, judged.study, **scope)
    parameters = scope | {
        "rubric": judged.study.rubric.version,
        "judge": judged.judge,
        "override_gate": chosen.override_gate,
        "run_the_judge": False,
    }
    with locked(folder), ThreadPoolExecutor(KERNELS_AT_ONCE) as kernels:
        list(kernels.map(lambda name: run_notebook(space, name, folder, parameters), NOTEBOOKS))
    return Report(folder / "report.html", read_json(folder / "run.json")["verdicts"])
