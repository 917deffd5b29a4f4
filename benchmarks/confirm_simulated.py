"""How often the manual's path ends in `met`: python benchmarks/confirm_simulated.py [STUDIES]

Each draw is dealt as `confirm` deals it and written straight into dev, and `analysis.standing` decides.
"""

import random
import runpy
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd

import bundong
from bundong.panel.drawing import FIRST_COUNT, LATER_COUNT, deal
from bundong.study.draws import Draw, record_draw
from bundong.study.opening import open_workspace

PANEL = ["juror-a", "juror-b", "juror-c"]


def append(path: Path, rows: pd.DataFrame) -> None:
    pd.concat([pd.read_csv(path), rows]).to_csv(path, index=False)


def standing_after(root: Path, name: str, titles: list[str]) -> str:
    stand_ins = runpy.run_path(str(root / "stand-ins/rate.py"))
    drawn = pd.DataFrame(
        {"script_id": [f"{name}-{at:02}" for at in range(1, len(titles) + 1)], "title": titles}
    )
    criteria = pd.DataFrame({"criterion": [one.id for one in open_workspace(root).rubric("v1.1").criteria]})
    asked = (
        drawn.assign(rater=deal(PANEL, len(drawn)), round="v1.1").explode("rater").merge(criteria, "cross")
    )
    append(root / "golden/dev/scripts.csv", drawn.assign(set=name))
    append(root / "golden/dev/ratings.csv", stand_ins["ratings"](asked))
    append(root / "runs/v1.1/good.csv", stand_ins["judges_scores"](asked))
    sizes = {"panel": len(PANEL), "count": len(drawn), "eligible": len(drawn)}
    draw = Draw(set=name, rubric="v1.1", **sizes, marks=[], originals=[], readers=deal(PANEL, len(drawn)))
    record_draw(open_workspace(root), draw)
    return bundong.analysis.standings(bundong.load_study(root, "v1.1"))["structure"]


def main(studies: int) -> None:
    outcomes: Counter[tuple[str, int]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        start = bundong.init(Path(scratch) / "start", simulated=True)
        bundong.load_study(start, "v1.1")
        listed = pd.read_csv(start / "entries/submissions.csv").query("consent == 'yes'")
        for seed in range(studies):
            root = shutil.copytree(start, Path(scratch) / str(seed))
            order = random.Random(seed).sample(list(listed.title), FIRST_COUNT + LATER_COUNT)
            verdict, draws = standing_after(root, "draw1", order[:FIRST_COUNT]), 1
            if verdict == "undecided":
                verdict, draws = standing_after(root, "draw2", order[FIRST_COUNT:]), 2
            outcomes[verdict, draws] += 1
            shutil.rmtree(root)
    for (verdict, draws), count in sorted(outcomes.items()):
        print(f"{verdict} after {draws} draw(s): {count} of {studies}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
