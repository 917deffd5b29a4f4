"""A workspace whose scripts say their own level, and a model that reads it."""

import re

import yaml

from support.loopback import fair, script_of
from support.season import is_letter, letter_for
from support.small import SMALL_RUBRIC

COMMENTED = "# Ours\n" + SMALL_RUBRIC.replace("have causes.\n", "have causes.  # too vague?\n", 1)


def write_scripts(folder, prefix, size):
    """Each says its own level, and both raters give it that."""
    ratings = ["script_id,criterion,rater,score,rationale,quote"]
    (folder / "scripts").mkdir(parents=True)
    for number in range(size):
        script, level = f"{prefix}-{number}", number % 5 + 1
        quote = f"{script}번 문을 두드린다"
        (folder / f"scripts/{script}.txt").write_text(f"가: {quote}.\n나: {level}층이야.\n", encoding="utf-8")
        ratings += [
            f"{script},{criterion},{rater},{level},<b>까닭</b>,{quote}"
            for criterion in ("dialogue", "structure")
            for rater in ("kim", "lee")
        ]
    (folder / "ratings.csv").write_text("\n".join(ratings), encoding="utf-8")


def add_ratings(source, target):
    with (target / "ratings.csv").open("a", encoding="utf-8") as ratings:
        ratings.write("\n" + (source / "ratings.csv").read_text(encoding="utf-8").partition("\n")[2])


def good(body):
    if is_letter(body):
        return letter_for(body)
    return fair(body) | {"score": int(re.search(r"(\d)층", script_of(body))[1])}


def set_profile(root, server, samples=1):
    judges = {"mine": {"base_url": server.url, "model": "m", "samples": samples}, "both": {"average": "mine"}}
    (root / "bundong.yaml").write_text(yaml.safe_dump({"format": 2, "judge": "mine", "judges": judges}))
