"""Adding returned ratings to those on file. A rating on file is never replaced."""

import pandas as pd

from bundong.data.golden import Golden
from bundong.data.ratings import CONSENSUS, KEY
from bundong.tabular.scores import Names
from bundong.text import occurs, squeeze


def _beside(incoming: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """The incoming ratings, each with whether one is on file and whether that one differs."""
    both = incoming.merge(stored[[*KEY, "score"]], "left", on=KEY, suffixes=("", "_on_file"), indicator=True)
    same = (both.score == both.score_on_file) | (both.score.isna() & both.score_on_file.isna())
    known = both._merge == "both"
    return both.assign(known=known, differs=known & ~same)


def new_ratings(incoming: pd.DataFrame, stored: pd.DataFrame, agreed: bool) -> tuple[pd.DataFrame, list[str]]:
    """What to add, and every clash. With `agreed`, each score that is not on file is the consensus."""
    incoming = incoming.assign(rater=incoming.rater.map(Names(stored.rater).adopt))
    problems = []
    if agreed:
        both = _beside(incoming, stored)
        incoming = incoming[(~both.known | both.differs).to_numpy()].assign(rater=CONSENSUS)
        incoming = incoming.drop_duplicates([*KEY, "score"])
        problems = [
            f"{row.place}: the files give different agreed scores for {row.script_id} on "
            f"{row.criterion}. Keep one."
            for row in incoming[incoming.duplicated(KEY, keep=False)].itertuples()
        ]
    both = _beside(incoming, stored)
    problems += [
        f"{row.place}: {row.rater} already gave {row.score_on_file:g} to {row.script_id} on {row.criterion}, "
        "which is never overwritten. If the new score was agreed in discussion, collect with --consensus; "
        "if the first was a slip, correct ratings.csv.".replace("gave nan", "gave no score")
        for row in both[both.differs].itertuples()
    ]
    return incoming[~both.known.to_numpy()], problems


def with_late_words(stored: pd.DataFrame, incoming: pd.DataFrame) -> pd.DataFrame:
    """Fills in a rationale or a quote that came after its score."""
    late = stored[[*KEY, "score"]].merge(incoming, "left", on=[*KEY, "score"]).set_axis(stored.index)
    filled = {
        column: stored[column].mask(stored[column] == "", late[column].fillna(""))
        for column in ("rationale", "quote")
    }
    return stored.assign(**filled)


def misquotes(ratings: pd.DataFrame, texts: dict[str, str]) -> list[str]:
    squeezed = {script: squeeze(text) for script, text in texts.items()}
    return [
        f"{row.place}: the quote beside this score is not in {row.script_id}; it is kept as written."
        for row in ratings.itertuples()
        if row.script_id in squeezed
        and not all(occurs(line, squeezed[row.script_id]) for line in row.quote.split("\n") if line.strip())
    ]


def owed(golden: Golden, version: str, assigned: dict[str, list[list[str]]]) -> pd.DataFrame:
    """Per rater: the ratings given in this round, and those of their workbook that are still missing."""
    given = golden.ratings[(golden.ratings["round"] == version) & (golden.ratings.rater != CONSENSUS)]
    every_cell = [
        [script, criterion] for script in sorted(set(given.script_id)) for criterion in set(given.criterion)
    ]
    present = set(golden.ids)
    rows = []
    for rater in sorted({*assigned, *given.rater} - {CONSENSUS}):
        own = given[given.rater == rater]
        done = set(zip(own.script_id, own.criterion, strict=True))
        missing = [
            script
            for script, criterion in assigned.get(rater, every_cell)
            if script in present and (script, criterion) not in done
        ]
        unexplained = ((own.rationale == "") & own.score.notna()).sum()
        scripts = " ".join(sorted(set(missing)))
        rows.append((rater, len(own), len(missing), unexplained, scripts))
    return pd.DataFrame(rows, columns=["rater", "rated", "owed", "without_rationale", "scripts_owed"])
