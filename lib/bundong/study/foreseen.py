"""Golden scripts whose misses could be read before their first try, in a review or in a spot check."""

from bundong.files import read_text
from bundong.study.draws import scored_as_entries
from bundong.study.golden import Golden
from bundong.study.rounds import round_order, split_round
from bundong.study.rubric import Criterion, Rubric, text_of
from bundong.study.sealed import text_hash
from bundong.study.workspace import Workspace


def foreseen_under(space: Workspace, rubric: Rubric, golden: Golden) -> dict[str, dict[str, str]]:
    """By criterion and script, the hash of the text that it had then, where this rubric has another.

    That is the version of the spot check; or, after a review, the one that the script was rated under.

    Args:
        space: The workspace.
        rubric: The version that is measured.
        golden: With the ratings that apply to it.
    """
    reviewed = scored_as_entries(space)
    spot_checked = {
        text_hash(read_text(path)): scores.relative_to(space.root).parts[1]
        for scores in sorted(space.root.glob("spotchecks/*/*/*/scores.csv"), reverse=True)
        for path in scores.parent.glob("scripts/*.txt")
    }
    if not (reviewed or spot_checked):
        return {}
    versions = {known.version: known for known in space.rubrics}
    hashes, genres = golden.hashes, golden.column("genre")
    foreseen: dict[str, dict[str, str]] = {}
    for criterion in rubric.criteria:
        ratings = golden.ratings[golden.ratings.criterion == criterion.id]
        for script, rounds in ratings.groupby("script_id")["round"]:
            own, genre = hashes.get(str(script), set()), genres[str(script)]
            seen_under = [spot_checked[digest] for digest in own.intersection(spot_checked)]
            if not reviewed.isdisjoint(own):
                seen_under.append(split_round(min(rounds, key=round_order), versions)[0])
            then = {_text_in(versions.get(version), criterion, genre) for version in seen_under}
            if others := then - {"", text_of(criterion.for_genre(genre), rubric)}:
                foreseen.setdefault(criterion.id, {})[str(script)] = min(others)
    return foreseen


def _text_in(rubric: Rubric | None, criterion: Criterion, genre: str) -> str:
    """Its own, or that of one which it was made from. Empty where that version has neither."""
    if rubric is None:
        return ""
    found = filter(None, map(rubric.criterion, [criterion.id, *criterion.sources]))
    return next((text_of(one.for_genre(genre), rubric) for one in found), "")
