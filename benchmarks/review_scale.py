"""`bundong review` of 300 full-length plays against 30, then of 10 more: time and peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bundong

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.loopback import Body, Loopback, prompt_of, script_of
from support.plays import honest, play

MOST_RATIO, MOST_MB, MOST_FOR_TEN_MORE = 12, 1000, 0.25


def reply(body: Body) -> Body:
    if prompt_of(body).startswith("You are writing to the author"):
        return {"quotes": [script_of(body).split("\n")[2]], "feedback": "결말에 자리를 더 주십시오."}
    return honest(body)


def review(root: Path, url: str, count: int, characters: int, reading: str) -> tuple[float, float]:
    """Fills the inbox up to `count` and reviews all of it. Gives the command's seconds and peak megabytes."""
    (root / "inbox").mkdir(exist_ok=True)
    for seed in range(len(list(root.glob("inbox/*"))), count):
        (root / "inbox" / f"P-{seed}.txt").write_text(play(seed, characters), encoding="utf-8")
    options = ["--base-url", url, "--model", "m", "--reading", reading]
    start = time.perf_counter()
    command = [sys.executable, "-m", "bundong", "review", "inbox", *options]
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    letters = sum("결말에" in page.read_text(encoding="utf-8") for page in root.glob("reviews/*/writers/*"))
    if status or letters != count:
        raise SystemExit(f"The review of {count} plays failed, with {letters} letters written.")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=80_000)
    parser.add_argument("--reading", default="digest")
    given = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder, Loopback(reply, keep_requests=False) as server:
        few, _ = review(bundong.init(Path(folder) / "few"), server.url, 30, **given)
        root = bundong.init(Path(folder) / "many")
        many, peak = review(root, server.url, 300, **given)
        more, later_peak = review(root, server.url, 310, **given)
    print(f"30 plays {few:.1f} s, 300 plays {many:.1f} s: ratio {many / few:.1f}, target {MOST_RATIO}")
    print(f"10 more {more:.1f} s: {more / many:.2f} of the first run, target {MOST_FOR_TEN_MORE}")
    print(f"peak memory {peak:.0f} MB, then {later_peak:.0f} MB, target {MOST_MB}")
    is_slow = many / few > MOST_RATIO or more / many > MOST_FOR_TEN_MORE
    return int(is_slow or max(peak, later_peak) >= MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
