"""Workspaces to test in, and the command line run in this process."""

import importlib
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

import bundong
from bundong.cli import main

SMALL_RUBRIC = """\
version: v1.0
language: en
criteria:
  - id: dialogue
    name: Dialogue
    question: Can the people be told apart by their speech?
    scale: [1, 5]
    levels:
      1: {description: Everyone speaks alike., anchors: [I am sad because you left.]}
      2: Voices rarely differ.
      3: Some voices differ.
      4: Most voices differ.
      5: {description: Every line has an owner., anchors: [Your cup is where you left it.]}
  - id: structure
    name: Structure
    question: Does each event follow from the last?
    scale: [1, 5]
    levels:
      1: Nothing happens.
      2: Events are unconnected.
      3: Some events have causes.
      4: Most events have causes.
      5: The ending is inevitable.
"""

# script_id, genre, two speakers, the thing that they talk about, and each criterion's two ratings
SMALL_SCRIPTS = [
    ("S-1", "희극", "민수", "지영", "우산", {"dialogue": (1, 1), "structure": (2, 2)}),
    ("S-2", "사실주의", "순자", "영호", "열쇠", {"dialogue": (2, 2), "structure": (1, 1)}),
    ("S-3", "희극", "태식", "미란", "편지", {"dialogue": (3, 3), "structure": (3, 4)}),
    ("S-4", "사실주의", "은희", "동철", "시계", {"dialogue": (4, 3), "structure": (3, 3)}),
    ("S-5", "희극", "재훈", "소라", "사진", {"dialogue": (4, 4), "structure": (5, 5)}),
    ("S-6", "사실주의", "정임", "병구", "반지", {"dialogue": (5, 5), "structure": (4, 4)}),
]
SMALL_SPEECHES = [
    "그 {} 어디 뒀어?",
    "{} 얘기는 그만해.",
    "어제는 여기 있었잖아.",
    "어제는 어제고.",
    "버렸구나.",
    "밥이나 먹자.",
    "국이 식었네.",
    "데우면 돼.",
]


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def demo(tmp_path: Path) -> Path:
    return bundong.init(tmp_path / "demo", demo=True)


@pytest.fixture
def small(tmp_path: Path) -> Path:
    """Scripts S-1 to S-6, rated on dialogue and structure by kim and lee, who pass the gate. No run yet."""
    root = tmp_path / "small"
    files = {"rubrics/v1.0.yaml": SMALL_RUBRIC}
    scripts, ratings = ["script_id,genre"], ["script_id,criterion,rater,score"]
    for length, (script, genre, *cast, thing, scores) in enumerate(SMALL_SCRIPTS, start=3):
        lines = [f"{cast[at % 2]}: {said.format(thing)}\n" for at, said in enumerate(SMALL_SPEECHES[:length])]
        files[f"golden/dev/scripts/{script}.txt"] = "".join(lines)
        scripts.append(f"{script},{genre}")
        for criterion, (kim, lee) in scores.items():
            ratings += [f"{script},{criterion},kim,{kim}", f"{script},{criterion},lee,{lee}"]
    files["golden/dev/scripts.csv"] = "\n".join(scripts) + "\n"
    files["golden/dev/ratings.csv"] = "\n".join(ratings) + "\n"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


@pytest.fixture
def cli(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> Callable[..., Result]:
    """`cli("judge", "--workspace", small)`. Logged warnings go to pytest's `caplog`, not to `err`."""

    def run(*arguments: object) -> Result:
        monkeypatch.setattr(sys, "argv", ["bundong", *map(str, arguments)])
        capsys.readouterr()
        code = 0
        try:
            main()
        except SystemExit as stop:
            code = int(stop.code or 0)
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def shared_data() -> Path:
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture(scope="module")
def same_examples():
    """Hypothesis draws on the constants of imported modules, so earlier tests would change its draws."""
    for module in pkgutil.walk_packages(bundong.__path__, "bundong."):
        if module.name != "bundong.__main__":
            importlib.import_module(module.name)
