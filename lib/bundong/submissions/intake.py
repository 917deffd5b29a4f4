"""Layer 1 for a file or a folder, under the workspace's limits where there is a workspace."""

from collections.abc import Iterable
from pathlib import Path

from bundong.data.golden import is_document
from bundong.errors import InputError
from bundong.script.intake import Intake, Limits, take_in
from bundong.text import tidy
from bundong.workspace.layout import Folder, Workspace, find_workspace, open_workspace


def intake_of(space: Workspace | None, path: Path, monologue: bool = False) -> Intake:
    if space is None:
        return take_in(path, Limits(), monologue)
    return take_in(path, space.settings.limits, monologue, space.language)


def parse(file: str | Path, workspace: Folder = None, monologue: bool = False) -> Intake:
    """Read one script. With `monologue`, a text with no cues passes as one person's speech."""
    return intake_of(find_workspace(workspace), Path(file), monologue)


def documents(paths: str | Path | Iterable[str | Path]) -> list[Path]:
    """The files named, and those in the folders named."""
    found: list[Path] = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder. Check the path.")
        inside = [
            one
            for one in sorted(path.rglob("*"))
            if not any(p.startswith(".") for p in one.relative_to(path).parts)
        ]
        found += filter(is_document, inside) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def parse_folder(folder: str | Path, workspace: Folder = None) -> dict[str, Intake]:
    """Every script in a folder, which may be given from the workspace's root."""
    space = open_workspace(workspace)
    root = space.root / folder
    return {tidy(path.relative_to(root).as_posix()): intake_of(space, path) for path in documents(root)}
