"""Tokens of layers 4 and 5 against whole-text judging, on 80,000-character plays with default settings."""

import sys
import tempfile
from pathlib import Path

import bundong

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.loopback import Loopback, completion
from support.plays import blocks, honest, is_digest, play, summary_of, verbatim_by_third, workspace

MOST_SHARE, LEAST_VERBATIM, LEAST_IN_A_THIRD = 1 / 3, 10_000, 2_000
SEEDS, CALLS = range(5), 12


def judged(root: Path, reading: str) -> tuple[dict[int, int], list[str], list[str]]:
    """Tokens in and out by layer, as the server counted them; the scenes digested; the judge's prompts."""
    counts = []

    def reply(body):
        raw = completion(body, honest(body))
        counts.append((is_digest(body), raw.body["usage"]["total_tokens"]))
        return raw

    with Loopback(reply) as server:
        run = bundong.run_judge(root, judge=reading, base_url=server.url, model="m", reading=reading)
    prompts = [one.prompt for one in server.requests if not is_digest(one.body)]
    if len(run.unscored) or len(prompts) != CALLS:
        sys.exit(f"Expected {CALLS} usable scores: {list(run.reasons.example)}")
    tokens = {layer: sum(n for digest, n in counts if digest == (layer == 4)) for layer in (4, 5)}
    return (
        tokens,
        [text for one in server.requests if is_digest(one.body) for text in blocks(one.prompt)],
        prompts,
    )


def meets_targets(root: Path, name: str, text: str) -> bool:
    whole = judged(root, "whole")[0][5]
    tokens, scenes, prompts = judged(root, "digest")
    share = sum(tokens.values()) / whole
    thirds = [verbatim_by_third(text, blocks(prompt)[1]) for prompt in prompts]
    verbatim, in_a_third = min(map(sum, thirds)), min(map(min, thirds))
    digested = {line for scene in scenes for line in scene.splitlines()}
    complete = all(line in digested for line in text.splitlines() if line.endswith(tuple(".?!)"))) and all(
        " ".join(summary_of(scene).split()) in prompt for scene in scenes for prompt in prompts
    )
    print(
        f"{name}: whole {whole:,}, layer 4 {tokens[4]:,}, layer 5 {tokens[5]:,}, share {share:.3f}; "
        f"{len(scenes)} summaries, {'all' if complete else 'NOT all'} shown; "
        f"at least {verbatim:,} verbatim characters, {in_a_third:,} from each third"
    )
    return share <= MOST_SHARE and complete and verbatim >= LEAST_VERBATIM and in_a_third >= LEAST_IN_A_THIRD


def main() -> int:
    met = []
    with tempfile.TemporaryDirectory() as folder:
        rubric = (bundong.init(Path(folder) / "demo", demo=True) / "rubrics/v1.0.yaml").read_text("utf-8")
        for kind, headings in (("25 scenes", True), ("no headings", False)):
            for seed in SEEDS:
                text = play(seed, headings=headings)
                root = workspace(Path(folder) / f"{kind} {seed}", {"P-1": text}, rubric)
                met.append(meets_targets(root, f"{kind}, seed {seed}", text))
    print(
        f"Targets (share at most {MOST_SHARE:.3f}, {LEAST_VERBATIM:,} characters): "
        f"{'met' if all(met) else 'MISSED'}"
    )
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
