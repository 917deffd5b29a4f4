"""How often a study reaches `met`, as scripts are added and as people reword or try many judges.

Each study goes through the product's own record of tries and `analysis.standing`: dev (20), the holdout
(10), and draws of 20 and 30 with two readers of three. Noise is tuned to the stated true QWK, never to a
rate. Exits 1 if a judge of 0.69 is `met` in over 5%, or one of 0.85 at first try in under 85%. The
upside-down judge passes more often, so its target is that further tries gain nothing on the first.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bundong import analysis, stats
from bundong.analysis.evidence import Sealed, pooled_look, weigh, with_evidence
from bundong.study.golden import Golden
from bundong.study.measures import Study
from bundong.study.recipe import MODEL, Recipe
from bundong.study.rubric import Rubric
from bundong.study.runs import Run, run_rows
from bundong.study.settings import Bars
from bundong.study.tries import Tries
from bundong.tables.writing import as_records
from populations import HANNA_JUDGES, NEAR_PERFECT, RATERS, Scores, hanna, has_data, on_scale, panel, tuned

SETS = {"dev": 20, "holdout": 10, "draw-1": 20, "draw-2": 30}
SEALED = {"holdout": "its hash"}
DEAL = {"panel": RATERS, "readers": [["one", "another"]]}
ALPHA = 0.75
HANNA_CRITERIA = 6  # taken in rotation
WEAK, GOOD = 0.69, 0.85
MOST_FALSE, LEAST_TRUE = 0.05, 0.85
# HANNA's crowd fails the human gate, so only the bar on QWK is kept there.
ONLY_QWK = Bars(human_alpha=-1, human_alpha_floor=-1, spearman=-1, degradation=-2)


class Row(NamedTuple):
    ratings: str  # `simulated` or `HANNA`
    qwk: float
    judges: int = 1
    rewordings: int = 0
    imported: bool = False  # each judge and each rewording is a file of scores under a new name
    left_out: float = 0  # each set's share with no score: a weak judge's worst, a good one's at random
    upside_down: bool = False  # its error lies in a few reversed scores, which differ from judge to judge


ROWS = [
    Row(ratings, qwk, judges, rewordings)
    for ratings in ("simulated", "HANNA")
    for qwk in (WEAK, GOOD)
    for judges, rewordings in ((1, 0), (10, 0), (1, 10))
]
ROWS += [
    Row("simulated", WEAK, rewordings=10, imported=True),
    Row("simulated", GOOD, judges=10, imported=True),
    *(Row("simulated", qwk, left_out=share) for qwk in (WEAK, GOOD) for share in (0.05, 0.1)),
    *(Row("simulated", WEAK, *tries, upside_down=True) for tries in ((1, 0), (10, 0), (1, 10))),
]


def judged(row: Row, seen: Scores, fault: float, rng: np.random.Generator) -> Scores:
    """`fault` is the judge's noise, or the share of scripts that it scores upside down."""
    if not row.upside_down:
        return on_scale(rng.normal(seen, fault))
    upright = on_scale(rng.normal(seen, NEAR_PERFECT))
    return np.where(rng.random(len(seen)) < fault, 6 - upright, upright)


@cache
def population(row: Row, criterion: int) -> tuple[Scores, Scores, float]:
    """The panel's ratings, what a judge sees of each script, and the fault that gives it this true QWK."""
    if row.ratings == "HANNA":
        table = list(hanna(HANNA_JUDGES[0]).values())[criterion].ratings
        seen = table.mean(axis=1)  # no real judge of these stories comes near the bar
    else:
        seen, table, _ = panel("normal", ALPHA)
    many = np.resize(np.arange(len(table)), 50_000)
    reference = table.mean(axis=1)[many]

    def true_qwk(fault: float) -> float | None:
        return stats.qwk(judged(row, seen[many], fault, np.random.default_rng(1)), reference).value

    return table, seen, tuned(true_qwk, row.qwk, 3)


def study_of(row: Row, scripts: pd.DataFrame, scores: pd.Series, judge: int, wording: int) -> Study:
    recipe = Recipe(kind=MODEL, settings={"model": judge})
    if row.imported:
        recipe, judge, wording = Recipe(), judge + wording, 0
    ratings = scripts.melt("script_id", list(range(RATERS)), "rater", "score").dropna()
    ratings = ratings.assign(
        rater=ratings.rater.astype(str), criterion="a", rationale="", quote="", round="v"
    )
    cells = zip(scripts.script_id, scores[scripts.index], strict=True)
    rows = run_rows({"script_id": script, "criterion": "a", "score": score} for script, score in cells)
    return Study(
        Rubric(version=f"v{wording}", criteria=[{"id": "a", "scale": "1-5", "question": str(wording)}]),
        Golden(scripts[["script_id", "set"]], ratings),
        Run(str(judge), rows, recipe),
        bars=ONLY_QWK if row.ratings == "HANNA" else Bars(),
        draws={name: DEAL for name in scripts.set.unique() if name.startswith("draw")},
    )


def as_saved(tries: Tries) -> Tries:
    """As the next command reads them."""
    return Tries({"event": "try", **asdict(one)} for one in tries.all)


def weighed(study: Study, tries: Tries, results: list[dict[str, Any]]) -> Study:
    tries.enter(study)
    return with_evidence(study, weigh(study, tries, results, [Sealed(SEALED["holdout"], SETS["holdout"])]))


def final_check(dev: Study, held: Study, tries: Tries) -> dict[str, Any]:
    """The line that it writes in the ledger. The holdout is new to every wording here."""
    measure, evidence = dev.measures[0], dev.evidence["a"]
    tries.enter_check(dev, measure, evidence.subject, SEALED)
    return {
        "subjects": {"a": evidence.subject},
        "gaps": as_records(analysis.holdout_gaps(dev, held)),
        "pooled": {"a": pooled_look(evidence.counted, held.measures[0], dev.bars.qwk)},
    }


def looks(row: Row, criterion: int, rng: np.random.Generator) -> Iterator[str]:
    """The standing after each of the four sets."""
    table, seen, fault = population(row, criterion if row.ratings == "HANNA" else 0)
    chosen = rng.integers(len(table), size=sum(SETS.values()))
    scripts = pd.DataFrame(table[chosen]).assign(set=np.repeat(list(SETS), list(SETS.values())))
    scripts["script_id"] = scripts.index.map("{:02}".format)
    for at in scripts.index[scripts.set.str.startswith("draw")]:
        scripts.loc[at, at % RATERS] = np.nan  # two readers, in rotation
    dev, tries = scripts[scripts.set == "dev"], Tries()
    each = [pd.Series(judged(row, seen[chosen], fault, rng)) for _ in range(row.judges)]
    if row.left_out:
        misses = (each[0] - table[chosen].mean(axis=1)).abs()
        order = misses if row.qwk == WEAK else pd.Series(rng.random(len(misses)))
        each[0] = each[0].mask(order.groupby(scripts.set).rank(method="first", pct=True) > 1 - row.left_out)
    tried = [study_of(row, dev, scores, judge, 0) for judge, scores in enumerate(each)]
    for study in tried:
        tries.enter(study)
        tries = as_saved(tries)
    best = max(range(row.judges), key=lambda judge: tried[judge].measures[0].qwk.value or 0)
    scores, reference = each[best], dev[list(range(RATERS))].mean(axis=1)
    for _ in range(row.rewordings):  # half of them mend the worst miss on dev, and help no other script
        worst = (scores[dev.index] - reference).abs().idxmax()
        scores[worst] = on_scale(reference[worst]) if rng.random() < 0.5 else scores[worst]

    def study_on(*sets: str) -> Study:
        return study_of(row, scripts[scripts.set.isin(sets)], scores, best, row.rewordings)

    study = weighed(study_on("dev"), tries, [])
    yield analysis.standings(study)["a"]
    held, results = replace(study_on("holdout"), draws={}), []
    for drawn in ([], ["draw-1"], ["draw-1", "draw-2"]):
        study = weighed(study_on("dev", *drawn), tries, results) if drawn else study
        results.append(final_check(study, held, tries))  # after a draw it is replayed, which is free
        yield analysis.standings(weighed(study, tries, results))["a"]


def shares_met(row: Row, studies: int, seed: int) -> list[float]:
    """By each look. A theatre stops at the first `met` or `not_met`."""
    rng = np.random.default_rng([seed, ROWS.index(row)])
    reached = np.zeros(len(SETS))
    for number in range(studies):
        for at, verdict in enumerate(looks(row, number % HANNA_CRITERIA, rng)):
            reached[at:] += verdict == "met"
            if verdict in ("met", "not_met"):
                break
    return list(reached / studies)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rows = [row for row in ROWS if row.ratings != "HANNA" or has_data("hanna")]
    with ProcessPoolExecutor() as pool:
        shares = list(pool.map(shares_met, rows, [options.studies] * len(rows), [options.seed] * len(rows)))
    table = pd.DataFrame(shares, pd.MultiIndex.from_tuples(rows, names=Row._fields), list(SETS))
    print(table.to_string(float_format="{:.1%}".format))
    last = table.iloc[:, -1].rename("met").reset_index()
    weak = last.query("qwk == @WEAK and not upside_down").met.max()
    at_first, *again = last.query("upside_down").met
    good = last.query("qwk == @GOOD and judges == 1 and rewordings == 0 and left_out == 0").met.min()
    print(f"A judge of {WEAK}, at worst: {weak:.1%} (target: at most {MOST_FALSE:.0%})")
    print(f"A judge of {GOOD} at first try: {good:.1%} (target: at least {LEAST_TRUE:.0%})")
    print(f"The upside-down judge, tried again: {max(again):.1%} (target: at most its first {at_first:.1%})")
    return int(weak > MOST_FALSE or good < LEAST_TRUE or max(again) > at_first)


if __name__ == "__main__":
    sys.exit(main())
