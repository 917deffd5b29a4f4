"""`bundong review` of 300 full-length plays against 30, with a loopback judge: time and peak memory."""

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

MOST_RATIO, MOST_MB = 12, 1000


def reply(body: Body) -> Body:
    if prompt_of(body).startswith("You are writing to the author"):
        return {"quotes": [script_of(body).split("\n")[2]], "feedback": "결말에 자리를 더 주십시오."}
    return honest(body)


def review(count: int, characters: int) -> tuple[float, float]:
    """Seconds and peak megabytes of the command's own process."""
    with tempfile.TemporaryDirectory() as folder, Loopback(reply, keep_requests=False) as server:
        root = bundong.init(folder)
        (root / "inbox").mkdir()
        for seed in range(count):
            (root / "inbox" / f"P-{seed}.txt").write_text(play(seed, characters), encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "bundong",
            "review",
            "inbox",
            "--base-url",
            server.url,
            "--model",
            "m",
        ]
        start = time.perf_counter()
        process = subprocess.Popen([*command, "--reading", "digest"], cwd=root, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        letters = sum(
            "결말에" in page.read_text(encoding="utf-8") for page in root.glob("reviews/*/writers/*")
        )
    if status or letters != count:
        raise SystemExit(f"The review of {count} plays failed, with {letters} letters written.")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=80_000)
    characters = parser.parse_args().characters
    (few, _), (many, peak) = review(30, characters), review(300, characters)
    print(f"30 plays {few:.1f} s, 300 plays {many:.1f} s: ratio {many / few:.1f}, target {MOST_RATIO}")
    print(f"peak memory {peak:.0f} MB, target {MOST_MB}")
    return int(many / few > MOST_RATIO or peak >= MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
