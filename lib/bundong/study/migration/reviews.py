"""A review of 0.1 had no register: only lines in the record, a table of scores, and its pages."""

import html
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from bundong.errors import InputError
from bundong.files import on_disk, read_entries, read_json, safe_name
from bundong.script.blinding import blind
from bundong.script.intake import take_in_text
from bundong.script.reading import read_document
from bundong.script.writers import Writer
from bundong.shingles.index import open_store
from bundong.study.competition_file import FILE_NAME
from bundong.study.migration.change import Change, as_journal, as_record
from bundong.study.migration.journals import DECISIONS, REVIEWED
from bundong.study.migration.pdf_layout import laid_out_text
from bundong.study.recipe import MODEL
from bundong.study.runs import OK, read_recipe
from bundong.study.sealed import Holdout, file_hash, text_hash
from bundong.study.settings import Settings, read_settings
from bundong.tables.writing import unguard
from bundong.text import fingerprint, occurs, squeeze

Stored = dict[str, Any]
REGISTER = "register/register.json"
TURNED_AWAY = ("returned", "rejected")
# A sample that is not ok makes the next `review` fetch the script's samples and costs from the reply store.
SAMPLES_NOT_KEPT = "samples_not_kept"
_NOTE = re.compile(
    r'(?:<h3>([^<]*)</h3>)?\s*<p class="words">([^<]*)</p>\s*(?:<blockquote>([^<]*)</blockquote>)?'
)


def complete_the_record(root: Path) -> Iterator[Change]:
    """0.1 counted no versions, and judged each text with its byline."""
    lines = read_entries(root / REVIEWED)
    if all("blind_text" in line for line in lines):
        return
    completed = [line | {"blind_text": line.get("blind_text", line["text"])} for line in lines]
    said = f"{REVIEWED}: an entry's last word on consent now holds for all its versions."
    yield Change(said, {root / REVIEWED: as_journal(completed)})


def write_registers(root: Path) -> Iterator[Change]:
    reviews: dict[str, list[Stored]] = {}
    for line in read_entries(root / REVIEWED):
        reviews.setdefault(line["review"], []).append(line)
    for name, lines in reviews.items():
        folder = on_disk(root / "reviews" / name)
        if (folder / REGISTER).exists() or (folder / FILE_NAME).exists():
            continue
        settings, sealed = read_settings(root), Holdout(root / "golden" / "holdout").marks()
        entries = _entries(folder, lines)
        texts: dict[Path, bytes] = {}
        for entry in entries.values():
            entry["is_sealed"] = entry["intake"] == "passed" and _mark(entry) in sealed
            if not entry["is_sealed"]:  # no plain copy is made of a sealed script
                texts |= _take_in(root, folder, settings, entry)
        state = {"entries": entries, "marks": _marks(root, folder, settings, lines, entries)}
        missing = ", ".join(script for script, entry in entries.items() if entry.get("is_missing"))
        said = f"reviews/{name}: wrote its register, of {len(entries)} entries."
        said += f" These are missing until their files are reviewed again: {missing}." if missing else ""
        yield Change(said, texts | {folder / REGISTER: as_record(state)})


def _mark(entry: Stored) -> str:
    return entry["versions"][-1]["mark"]


def _writers_page(folder: Path, script: str) -> str:
    path = on_disk(folder / "writers" / f"{safe_name(script)}.html")
    return path.read_text(encoding="utf-8") if path.exists() else ""


def text_paths(folder: Path, entry: Stored, version: int = -1) -> tuple[Path, Path]:
    """Of the text as it came, and as the judge read it."""
    own = folder / "register" / "texts" / f"{safe_name(entry['id'])}-{fingerprint(entry['id'])[:4]}"
    exact = entry["versions"][version].get("exact", "")
    return own / f"{exact}.txt", own / f"{exact}.blind.txt"


def _entries(folder: Path, lines: list[Stored]) -> dict[str, Stored]:
    entries: dict[str, Stored] = {}
    for line in lines:
        entry = entries.setdefault(line["script_id"], {"id": line["script_id"], "versions": [], "files": {}})
        if not entry["versions"] or _mark(entry) != line["text"]:
            entry["versions"].append({"at": line["at"], "file": line["file"], "mark": line["text"]})
        entry |= {key: line.get(key, "") for key in ("title", "author", "genre", "consent", "file")}
        entry["files"][line["file"]] = ""
        entry["intake"] = line["status"] if line["status"] in TURNED_AWAY else "passed"
        entry["blind_mark"] = line["blind_text"]
    for script, entry in entries.items():
        entry["language"] = "en" if '<html lang="en">' in _writers_page(folder, script) else "ko"
    return entries


def _text_on_record(file: Path, mark: str) -> str:
    for read in (laid_out_text, read_document):
        with suppress(InputError, OSError):
            if (text := read(file)) and text_hash(text) == mark:
                return text
    return ""


def _take_in(root: Path, folder: Path, settings: Settings, entry: Stored) -> dict[Path, bytes]:
    """Fills the entry in from its writer's file, and gives the texts to store."""
    file = on_disk(root / entry["file"])
    if entry["intake"] != "passed":  # it is read afresh by the next review, and may pass then
        entry["is_missing"] = not file.is_file()
        return {}
    if not (text := _text_on_record(file, _mark(entry))):
        entry["is_missing"] = True
        return {}
    entry["monologue"] = True  # which it may have needed, to pass
    intake = take_in_text(text, settings.limits, True, entry["language"], "")
    entry["signals"], entry["language"] = intake.signals, intake.language
    entry["files"][entry["file"]] = file_hash(file)[:16]
    entry["versions"][-1]["exact"] = fingerprint(text)[:16]
    original, as_read = text_paths(folder, entry)
    texts = {original: text}
    if entry["blind_mark"] != _mark(entry):
        texts[as_read] = blind(text, Writer(entry["author"], file_stem=file.stem)).text
    return {path: content.encode(errors="replace") for path, content in texts.items()}


def _marks(root: Path, folder: Path, settings: Settings, lines: list[Stored], entries: Stored) -> Stored:
    scored = [line for line in lines if line["rubric"]]
    if not scored:
        return {"entries": {}}
    rubric, judge = scored[-1]["rubric"], scored[-1]["judge"]
    marks: Stored = {"rubric": rubric, "judge": judge, "entries": {}}
    if scored[-1]["calibration_report"]:  # so it was the judge of that dev run
        made_by = read_recipe(on_disk(root / "runs" / rubric / f"{judge}.csv"))
        marks["made_by"] = made_by.model_dump(include={"kind", "settings", "prompt", "currency"})
        if made_by.kind == MODEL and judge not in settings.judges:
            marks["options"] = {key: str(made_by.settings[key]) for key in ("base_url", "model", "reading")}
    cells = []
    with suppress(OSError, ValueError):  # the replies are stored too, and the next review finds them
        table = pd.read_csv(folder / "scores.csv", dtype=str, keep_default_na=False).map(unguard)
        cells = table[table.score != ""].to_dict("records")
    models = {line["script_id"]: filter(None, line["models"].split("; ")) for line in scored}
    for cell in cells:
        script = cell["script_id"]
        if script not in entries or entries[script]["is_sealed"]:
            continue
        if script not in marks["entries"]:
            answered_as = dict.fromkeys(models.get(script, ()), 1)
            marks["entries"][script] = {"rows": [], "models": answered_as, "is_upgraded": True}
        said = {key: cell[key] for key in ("script_id", "criterion", "rationale", "quote")}
        marks["entries"][script]["rows"] += [
            said | {"score": float(cell[key]), "status": OK} for key in ("low", "score", "high")
        ]
    return marks


def keep_letters(root: Path) -> Iterator[Change]:
    """A writer's page was the only home of their letter or notice, also in a register that 0.2 rebuilt."""
    for path in sorted(root.glob(f"reviews/*/{REGISTER}")):
        folder, state = path.parents[1], read_json(path)
        as_stored = as_record(state)
        for script, entry in state["entries"].items():
            if entry["intake"] != "passed" and not entry.get("notice"):
                reasons = re.findall("<li>([^<]*)</li>", _writers_page(folder, script))
                entry["notice"] = list(map(html.unescape, reasons))
            marked = state["marks"]["entries"].get(script, {})
            if marked.get("is_upgraded"):
                _complete(folder, entry, marked)
        if as_record(state) != as_stored:
            said = f"reviews/{folder.name}: took the writers' letters from their pages into its register."
            yield Change(said, {path: as_record(state)})


def _complete(folder: Path, entry: Stored, marked: Stored) -> None:
    del marked["is_upgraded"]
    if marked.get("of", _mark(entry)) != _mark(entry):  # of a version that has been replaced
        return
    texts = [path.read_bytes().decode() for path in text_paths(folder, entry) if path.exists()]
    text = texts[-1] if texts else ""
    marked["of"] = fingerprint([text, entry["genre"]])[:16]
    cell = {key: marked["rows"][0][key] for key in ("script_id", "criterion")}
    marked["rows"].append(cell | {"status": SAMPLES_NOT_KEPT})
    notes = [map(html.unescape, note) for note in _NOTE.findall(_writers_page(folder, entry["id"]))]
    marked["letter"] = [[heading, prose, _unplaced(quotes, text)] for heading, prose, quotes in notes]


def _unplaced(quotes: str, text: str) -> str:
    """A page shows where each quote stands, after a dash."""
    squeezed, lines = squeeze(text), []
    for line in quotes.split("\n"):
        bare = line.rpartition(" — ")[0]
        lines.append(bare if occurs(bare, squeezed) and not occurs(line, squeezed) else line)
    return "\n".join(lines)


def list_what_decisions_saw(root: Path) -> Iterator[Change]:
    """A decision of 0.1 lists no overlaps. It saw those with whatever was there by its time."""
    decisions = read_entries(root / DECISIONS)
    unlisted = [decision for decision in decisions if "overlaps" not in decision]
    if not unlisted:
        return
    archived = _archived(root)
    arrived = {name: _arrived(root, name) for name in {decision["review"] for decision in unlisted}}
    for decision in unlisted:
        since = archived | arrived[decision["review"]]
        decision["overlaps"] = sorted(key for key, time in since.items() if time <= decision["at"])
    said = f"{DECISIONS}: {len(unlisted)} decision(s) now list the works that were there at their time."
    yield Change(said, {root / DECISIONS: as_journal(decisions)})


def _archived(root: Path) -> dict[str, str]:
    with closing(open_store(read_settings(root).existing_archive(root))) as store:
        return {f"archive:{work.id}": work.added for work in store.works()}


def _arrived(root: Path, review: str) -> dict[str, str]:
    entries = read_json(on_disk(root / "reviews" / review) / REGISTER).get("entries", {})
    return {f"entry:{script}": entry["versions"][-1]["at"] for script, entry in entries.items()}
