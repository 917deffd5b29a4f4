"""A play in the form that `reader.js` shows. Every page that holds a script uses these two."""

from typing import Any

from bundong.script.model import Script


def reader_data(script: Script) -> dict[str, Any]:
    """Each passage as its kind, its lines as written, the length of its cue, and the number of its place.

    The lines are the script's own, so whatever a reader selects is a true quote.
    """
    places: dict[str, int] = {}
    passages = []
    for passage in script.passages:
        source = "\n".join(script.lines[passage.first_line - 1 : passage.last_line]).strip()
        opening = passage.text.strip().partition("\n")[0][:20]
        cue = max(0, source.find(opening, 1)) if passage.kind == "speech" and opening else 0
        # A browser counts a letter outside the basic plane as two.
        cue = len(source[:cue].encode("utf-16-le", "replace")) // 2
        passages.append([passage.kind, source, cue, places.setdefault(passage.place, len(places))])
    return {"passages": passages, "places": list(places)}
