"""`bundong calibrate` on the demo and on HANNA, against the first release in the same environment."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
HANNA = REPOSITORY.parent / "shared" / "data" / "hanna"
RELEASE = "106b5bc"
TRIES = 3
TARGET = 1


def run(source: Path, *arguments: object) -> float:
    """Seconds for one command, with `source` in place of the installed package."""
    command = [sys.executable, "-m", "bundong", *map(str, arguments)]
    start = time.perf_counter()
    subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(source / "lib")}, check=True, capture_output=True
    )
    return time.perf_counter() - start


def calibrate(source: Path, study: str, root: Path) -> float:
    if study == "demo":
        run(source, "init", root, "--demo")
        return run(source, "calibrate", "--workspace", root)
    shutil.copytree(HANNA, root, copy_function=shutil.copyfile)
    for folder in [root, *root.rglob("*/")]:
        folder.chmod(0o755)
    return run(source, "calibrate", "--workspace", root, "--judge", "chatgpt-prompt1")


def main() -> int:
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        released = Path(scratch) / "released"
        packed = subprocess.run(["git", "archive", RELEASE], cwd=REPOSITORY, check=True, capture_output=True)
        with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
            archive.extractall(released, filter="data")
        for study in ["demo", "HANNA"] if HANNA.is_dir() else ["demo"]:
            ours, theirs = [], []
            for attempt in range(TRIES):
                ours.append(calibrate(REPOSITORY, study, Path(scratch) / f"{study}-ours-{attempt}"))
                theirs.append(calibrate(released, study, Path(scratch) / f"{study}-released-{attempt}"))
            ratios.append(min(ours) / min(theirs))
            print(f"{study}: {min(ours):.1f} s, released {min(theirs):.1f} s: {ratios[-1]:.2f}x")
    print(f"Target: {TARGET}x")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
