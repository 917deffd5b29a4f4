"""Billed input under the breakpoint rule, and the calls that `review` saves. Exits 1 on a miss.

Eight plays of 80,000 characters, four criteria and three samples, with the profile `openai` as shipped.
"""

import sys
import tempfile
from pathlib import Path

import bundong

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.loopback import Body, Loopback, prompt_of, script_of
from support.plays import honest, play, workspace
from support.services import Breakpoints

PLAYS = 8
MOST_SHARE = 0.25


def billed(root: Path, reading: str, profile: str = "openai") -> Breakpoints:
    bill = Breakpoints(honest, seconds=0.05)
    with Loopback(bill, keep_requests=False) as server:
        run = bundong.run_judge(root, judge=profile, base_url=server.url, model="m", reading=reading)
    if len(run.unscored):
        sys.exit(f"Unscored cells: {list(run.reasons.example)}")
    return bill


def is_scoring(body: Body) -> bool:
    return "a whole number from" in prompt_of(body)


def review_against_calibration(root: Path) -> tuple[float, bool]:
    """The share of the scoring calls, and whether the scores are the same."""

    def steady(body: Body) -> Body:
        if is_scoring(body):
            return honest(body)
        return {"quotes": [script_of(body).splitlines()[-1]], "feedback": "좋습니다."}

    with Loopback(steady) as first, Loopback(steady) as second:
        judged = bundong.run_judge(root, judge="full", base_url=first.url, model="m")
        done = bundong.review(
            root / "golden/dev/scripts", root, judge="spare", base_url=second.url, model="m"
        )
    scores = done.scores.set_index(["script_id", "criterion"]).score
    same = scores.sort_index().equals(judged.study.cells.score.sort_index())
    return sum(is_scoring(request.body) for request in second.requests) / judged.calls, same


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        rubric = (bundong.init(Path(folder) / "new") / "rubrics/v1.0.yaml").read_text("utf-8")
        root = workspace(Path(folder) / "plays", {f"P-{seed}": play(seed) for seed in range(PLAYS)}, rubric)
        unmarked, whole, digests = (
            billed(root, "whole", "plain"),
            billed(root, "whole"),
            billed(root, "digest"),
        )
        share, same = review_against_calibration(root)
    print("Billed input, as a share of reading whole with no cache:")
    print(f"  whole, with no breakpoint of ours: {unmarked.billed / whole.uncached:.3f}")
    print(f"  whole: {whole.billed / whole.uncached:.3f}, target {MOST_SHARE}")
    print(f"  digests, their own calls included: {digests.billed / whole.uncached:.3f}")
    print(f"review makes {share:.3f} of the scoring calls, for {'the same' if same else 'OTHER'} scores")
    return int(whole.billed / whole.uncached > MOST_SHARE or share > 0.667 or not same)


if __name__ == "__main__":
    sys.exit(main())
