"""Which scripts count: each certifies the wording under which it was first compared, and no other."""

import math
from collections.abc import Mapping, Sequence

from bundong.study.measures import Measure, Study
from bundong.study.recorded_ratings import ratings_in_use
from bundong.study.rounds import CONSENSUS
from bundong.study.tries import CORRECTED, Try, first_ratings

COPIED_SHARE = 0.8  # of a script's text, standing in others, that makes it a copy or an excerpt
RERATED = "rerated"


def tuned_scripts(
    study: Study,
    measure: Measure,
    wording: str,
    tries: Sequence[Try],
    first: Mapping[str, Try],
    picked: set[str],
) -> dict[str, str]:
    """The compared scripts that no longer count, each with its cause.

    Args:
        study: On the whole of dev.
        measure: One of its criteria.
        wording: The hash of the one in question.
        tries: Of that wording.
        first: From `first_tries`, under every wording.
        picked: The hashes of the texts that were chosen with a judge's scores in view.
    """
    golden = study.golden
    ended = _ended_sets(study, measure, tries)
    causes = {}
    for script in measure.error.dropna().index:
        firsts = [first[mark] for mark in (script, golden.text_hashes.get(script, "")) if mark in first]
        alike = (first[mark] for mark in golden.text_marks(script) if mark in first)
        firsts += [one for one in alike if script not in one.texts]  # a copy that came first
        if golden.text_hashes.get(script) in picked:
            causes[script] = "picked"
        elif any(one.wording != wording for one in firsts):
            causes[script] = "corrected" if wording.endswith(CORRECTED) else "reworded"
        elif any(one.set in ended for one in firsts):
            causes[script] = RERATED
    return causes


def copies_among(study: Study, scripts: list[str], first: Mapping[str, Try]) -> set[str]:
    """A copy or an excerpt is no further evidence. What was met first stands, so none replaces a miss."""
    golden = study.golden
    samples = {script: golden.likeness[script].sample for script in scripts if script in golden.texts}

    def by_age_then_size(script: str) -> tuple[float, int]:
        return first[script].look if script in first else math.inf, -len(samples[script])

    seen: set[object] = set()
    copies = set()
    for script in sorted(samples, key=by_age_then_size):
        parts: Sequence[object] = samples[script] or [golden.text_hashes[script]]
        if len(seen.intersection(parts)) >= COPIED_SHARE * len(parts):
            copies.add(script)
        seen.update(parts)
    return copies


def _ended_sets(study: Study, measure: Measure, tries: Sequence[Try]) -> set[str]:
    """Those where a rating has since been changed, repeated or agreed, or a script edited or dropped."""
    then, now = first_ratings(tries), ratings_in_use(study, measure)
    present = set(measure.asked.index[measure.asked])

    def is_as_it_was(script: str) -> bool:
        before, after = then.get(script, {}), now.get(script, {})
        is_agreed_since = CONSENSUS in after and CONSENSUS not in before
        return script in present and before.items() <= after.items() and not is_agreed_since

    def is_edited(one: Try) -> bool:
        texts, read = study.golden.text_hashes.items(), study.golden.scored_hashes.items()
        return not (one.texts.items() <= texts and one.read.items() <= read)

    # Two branches may have one wording. Each has its own scripts, unless one was cut out of the other.
    own = [one for one in tries if not present.isdisjoint(one.scripts)]
    return {one.set for one in own if is_edited(one) or not all(map(is_as_it_was, one.scripts))}
