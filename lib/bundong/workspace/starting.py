"""Making a new workspace."""

import json
import shutil
from pathlib import Path

from bundong.data.settings import FILE_NAME
from bundong.errors import InputError
from bundong.files import write_file
from bundong.workspace.layout import SHIPPED, USED_RUBRIC

STARTER = Path(__file__).parent / "starter"


def init(folder: str | Path, demo: bool = False) -> Path:
    """Make a workspace, with a rubric to start from and the notebooks. Nothing is overwritten.

    Args:
        folder: A new or empty folder.
        demo: Fill it with model-written plays, model-labelled ratings and a recorded run.

    Returns:
        The folder.

    Example:
        >>> bundong.calibrate(bundong.init("demo", demo=True))
    """
    root = Path(folder)
    source = SHIPPED if demo else STARTER
    wanted = [FILE_NAME, "rubrics/*.yaml", "golden/*.*", "golden/dev/**/*.*", "golden/holdout/**/*.*"]
    wanted += ["examples/**/*.*", "runs/*/recorded.*", f"runs/*/{USED_RUBRIC}"]
    copies = {path.relative_to(source): path for pattern in wanted for path in source.glob(pattern)}
    copies = {name: path for name, path in copies.items() if path.is_file() and not name.name.startswith(".")}
    copies.setdefault(Path("rubrics/v1.0.yaml"), SHIPPED / "rubrics" / "v1.0.yaml")
    notebooks = {path.relative_to(SHIPPED): path for path in SHIPPED.glob("notebooks/*.ipynb")}
    if taken := [name for name in [*copies, *notebooks] if (root / name).exists()]:
        raise InputError(f"{root / taken[0]} exists already. Choose a new or empty folder.")
    for part in ("rubrics", "golden/dev/scripts", "golden/holdout", "golden/pool/scripts", "runs", "reports"):
        (root / part).mkdir(parents=True, exist_ok=True)
    for name, path in copies.items():
        write_file(root / name, path.read_bytes())
    for name, path in notebooks.items():
        write_file(root / name, _without_outputs(path))
    for part in ("gitignore", "gitattributes"):
        if not (root / f".{part}").exists():
            shutil.copyfile(STARTER / part, root / f".{part}")
    return root


def _without_outputs(notebook: Path) -> str:
    content = json.loads(notebook.read_bytes())
    for cell in content["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(content, ensure_ascii=False, indent=1)
