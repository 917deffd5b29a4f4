"""`bundong calibrate` on the demo, against as many papermill notebooks that only import the libraries."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import papermill

import bundong
from bundong.calibration.calibrating import NOTEBOOKS

IMPORTS = "import pandas, scipy.stats, statsmodels.api, krippendorff, seaborn"
TARGET = 2


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        root = bundong.init(Path(folder) / "demo", demo=True)
        empty = Path(folder) / "imports.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(IMPORTS)]), empty)
        ours, peer = [], []
        for _ in range(2):
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "bundong", "calibrate"], cwd=root, check=True, capture_output=True
            )
            middle = time.perf_counter()
            for _ in NOTEBOOKS:
                papermill.execute_notebook(
                    empty, None, kernel_name="python3", language="python", progress_bar=False
                )
            ours.append(middle - start)
            peer.append(time.perf_counter() - middle)
    ratio = min(ours) / min(peer)
    print(
        f"calibrate {min(ours):.1f} s, empty notebooks {min(peer):.1f} s: ratio {ratio:.2f}, target {TARGET}"
    )
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
