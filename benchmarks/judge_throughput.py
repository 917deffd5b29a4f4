"""3,000 calls to a loopback server that takes 200 ms a call, 32 at once: wall time and peak memory."""

import multiprocessing
import random
import resource
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

import yaml

import bundong

SCRIPTS, CRITERIA, SAMPLES, SPEECHES = 200, 5, 3, 200
CALLS, SECONDS_A_CALL, CONCURRENCY = SCRIPTS * CRITERIA * SAMPLES, 0.2, 32
MOST_RATIO, MOST_MB = 1.2, 500


def serve(pipe: Connection) -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    from support.loopback import Delay, Loopback, fair

    with Loopback(lambda body: Delay(SECONDS_A_CALL, fair(body))) as server:
        pipe.send(server.url)
        pipe.recv()


def make_workspace(root: Path) -> None:
    chance, ids = random.Random(0), [f"S-{number}" for number in range(SCRIPTS)]
    words = ["".join(chr(chance.randrange(0xAC00, 0xD7A4)) for _ in range(3)) for _ in range(2_000)]
    levels = {level: f"Level {level}." for level in range(1, 6)}
    criteria = [
        {"id": f"c{at}", "name": f"C{at}", "scale": [1, 5], "levels": levels} for at in range(CRITERIA)
    ]
    ratings = [f"{script},{one['id']},kim,{chance.randint(1, 5)}" for script in ids for one in criteria]
    files = {
        "rubrics/v1.0.yaml": yaml.safe_dump({"version": "v1.0", "language": "en", "criteria": criteria}),
        "golden/dev/scripts.csv": "\n".join(["script_id", *ids]),
        "golden/dev/ratings.csv": "\n".join(["script_id,criterion,rater,score", *ratings]),
    }
    for script in ids:
        lines = (f"{words[at % 3]}: {' '.join(chance.choices(words, k=5))}.\n" for at in range(SPEECHES))
        files[f"golden/dev/scripts/{script}.txt"] = "".join(lines)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def main() -> int:
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.Process(target=serve, args=[theirs], daemon=True)
    server.start()
    url, run_judge = ours.recv(), bundong.run_judge
    with tempfile.TemporaryDirectory() as folder:
        make_workspace(Path(folder))
        start, cpu = time.perf_counter(), time.process_time()
        judged = run_judge(folder, judge="timed", base_url=url, model="m", concurrency=CONCURRENCY)
        wall, cpu = time.perf_counter() - start, time.process_time() - cpu
    ours.send("stop")
    server.join()
    ratio = wall / (CALLS * SECONDS_A_CALL / CONCURRENCY)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )
    print(
        f"{judged.calls} calls in {wall:.1f} s ({cpu:.1f} s of CPU): "
        f"{ratio:.2f} times the ideal, target {MOST_RATIO}"
    )
    print(f"peak memory {peak:.0f} MB, target {MOST_MB}")
    return int(judged.calls != CALLS or not judged.unscored.empty or ratio > MOST_RATIO or peak >= MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
