"""Making a new workspace."""

import json
import shutil
from pathlib import Path

from bundong.data.settings import FILE_NAME
from bundong.errors import InputError
from bundong.files import now, read_json, write_file, write_json
from bundong.workspace.layout import SHIPPED, STARTER, USED_RUBRIC

FIRST_RUBRIC = "rubrics/v1.0.yaml"
OF_THE_PLAYS = (FIRST_RUBRIC, "golden/dev/scripts/*", "golden/holdout/demo-key.txt", "examples/**/*.*")
OF_A_STUDY = ("golden/*.*", "golden/dev/*.*", "golden/holdout/**/*.*", f"runs/*/{USED_RUBRIC}")


def init(folder: str | Path, demo: bool = False, simulated: bool = False) -> Path:
    """Make a workspace, with a rubric and prompts to start from, and the notebooks. Nothing is overwritten.

    Args:
        folder: A new or empty folder.
        demo: Fill it with model-written plays, model-labelled ratings and a recorded run.
        simulated: Fill it with those plays, and simulated jurors and judges who agree as real ones do.

    Returns:
        The folder.

    Example:
        >>> bundong.calibrate(bundong.init("demo", demo=True))
    """
    root = Path(folder)
    if demo and simulated:
        raise InputError("Give --demo or --simulated, not both.")
    if simulated:
        copies = _files(SHIPPED, *OF_THE_PLAYS) | _files(
            SHIPPED / "simulated", FILE_NAME, "runs/*/*", *OF_A_STUDY
        )
    elif demo:
        copies = _files(SHIPPED, FILE_NAME, "rubrics/*.yaml", "runs/*/recorded.*", *OF_THE_PLAYS, *OF_A_STUDY)
    else:
        copies = _files(STARTER, FILE_NAME) | _files(SHIPPED, FIRST_RUBRIC)
    copies |= _files(STARTER, "prompts/*.md")
    notebooks = {path.relative_to(SHIPPED): path for path in SHIPPED.glob("notebooks/*.ipynb")}
    if taken := [name for name in [*copies, *notebooks] if (root / name).exists()]:
        raise InputError(f"{root / taken[0]} exists already. Choose a new or empty folder.")
    for part in ("rubrics", "golden/dev/scripts", "golden/holdout", "golden/pool/scripts", "runs", "reports"):
        (root / part).mkdir(parents=True, exist_ok=True)
    for name, path in copies.items():
        write_file(root / name, path.read_bytes())
    for recipe in root.glob("runs/*/*.json") if simulated else ():  # a simulation is as old as its workspace
        write_json(recipe, read_json(recipe) | {"answered": now()})
    for name, path in notebooks.items():
        write_file(root / name, _without_outputs(path))
    for part in ("gitignore", "gitattributes"):
        if not (root / f".{part}").exists():
            shutil.copyfile(STARTER / part, root / f".{part}")
    return root


def _files(source: Path, *patterns: str) -> dict[Path, Path]:
    """By their path within the source."""
    paths = [path for pattern in patterns for path in source.glob(pattern) if path.is_file()]
    return {path.relative_to(source): path for path in paths if not path.name.startswith(".")}


def _without_outputs(notebook: Path) -> str:
    content = json.loads(notebook.read_bytes())
    for cell in content["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(content, ensure_ascii=False, indent=1)
