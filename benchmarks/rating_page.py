"""How soon a rating page of 30 long plays is ready and changes play, beside a bare page that holds one play.

Needs Chromium.
"""

import html
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import bundong

PLAYS = 30
CHARACTERS = 80_000
REPEATS = 9
MOST_RATIO = 3
DEMO_PLAYS = Path(__file__).parents[1] / "golden/dev/scripts"
# A timer set in a frame's callback fires once that frame is painted.
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
CHANGE_PLAY = f"""async () => {{
  const start = performance.now();
  document.getElementById("next").click();
  return await {PAINTED} - start;
}}"""


def long_play(seed: int) -> str:
    plays = [path.read_text("utf-8") for path in sorted(DEMO_PLAYS.glob("*.txt"))]
    random.Random(seed).shuffle(plays)
    return "\n".join(plays * 3)[:CHARACTERS]


def timed(browser: Browser, path: Path) -> tuple[float, float]:
    """Milliseconds until the first paint after loading, and for a change of play where there is one."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(f"addEventListener('load', () => {{ window.ready = {PAINTED}; }})")
    page.goto(path.as_uri())
    ready = page.evaluate("window.ready")
    change = page.evaluate(CHANGE_PLAY) if page.locator("#next").count() else 0
    page.close()
    return ready, change


def main(folder: Path) -> bool:
    root = bundong.init(folder / "theatre")
    for number in range(PLAYS):
        (root / f"golden/pool/scripts/S-{number}.txt").write_text(long_play(number), encoding="utf-8")
    rating = bundong.sheets("r1", root)[0].with_suffix(".html")
    bare = folder / "bare.html"
    paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in long_play(0).splitlines() if line)
    bare.write_text(f'<!doctype html><meta charset="utf-8">{paragraphs}', encoding="utf-8")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [(timed(browser, bare)[0], *timed(browser, rating)) for _ in range(REPEATS)]
    peer, ready, change = map(statistics.median, zip(*runs, strict=True))
    print(f"A bare page of one play: {peer:.0f} ms. The rating page is {rating.stat().st_size / 1e6:.1f} MB.")
    for name, took in (("Ready", ready), ("A change of play", change)):
        print(f"{name}: {took:.0f} ms, {took / peer:.2f} times the bare page (target: at most {MOST_RATIO})")
    return max(ready, change) <= MOST_RATIO * peer


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
