"""A folder of scripts, their metadata and their ratings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from bundong.errors import InputError, refuse
from bundong.files import write_file
from bundong.script.model import Script
from bundong.script.parsing import parse_text
from bundong.shingles.likeness import Likeness, likenesses
from bundong.study.rated_texts import kept_text_path, rated_text, scored_hash
from bundong.study.ratings import ANY_SCALE, COLUMNS, Vocabulary, no_ratings, rating_tables, read_ratings
from bundong.study.revisions import EARLIER
from bundong.study.rounds import with_rounds
from bundong.study.rubric import Rubric
from bundong.study.sealed import text_hash
from bundong.tables.exports import score_tables
from bundong.tables.reading import Table, read_tables, role_of
from bundong.tables.scores import YES_NO, Names, parse_score
from bundong.tables.writing import write_csv
from bundong.text import fingerprint, fold, squeeze, tidy

MAX_SCRIPTS = 50_000
MAIN_SET = "main"
ORIGINAL_RATINGS = "ratings.original.csv"
# The column that `add` fills, for the text before its byline was taken out. The prefix keeps it from looking
# like a number to a spreadsheet.
ORIGINAL_HASH = "original_hash"
HASH_PREFIX = "h"
METADATA = ("title", "genre", "translated", "length", "set", "author", "file", "monologue", "consent")
_TRANSLATED = YES_NO | {"1": 1.0, "0": 0.0, "번역": 1.0, "번역극": 1.0, "창작": 0.0, "창작극": 0.0}


@dataclass(frozen=True, eq=False)
class Golden:
    """`scripts` is all text, sorted by `script_id`. `texts` may be empty when scores come from elsewhere."""

    scripts: pd.DataFrame
    ratings: pd.DataFrame
    texts: dict[str, str] = field(default_factory=dict)
    panel: dict[str, str] = field(default_factory=dict)
    frozen: bool = False

    @property
    def ids(self) -> list[str]:
        return list(self.scripts.script_id)

    @property
    def names(self) -> Names:
        titles = pd.Series(self.column("title"), dtype=str).drop_duplicates(keep=False)
        return Names(self.ids, {title: script for script, title in titles.items() if title})

    @cached_property
    def fingerprint(self) -> str:
        ratings = self.ratings[COLUMNS].astype(str).fillna("").to_numpy().tolist()
        return fingerprint([self.scripts.to_dict("records"), sorted(ratings), self.texts])

    def column(self, name: str) -> dict[str, str]:
        """One piece of metadata for every script; empty where it is not recorded."""
        return dict(zip(self.ids, self.scripts.get(name, [""] * len(self.scripts)), strict=True))

    @property
    def sets(self) -> dict[str, str]:
        return {script: name or MAIN_SET for script, name in self.column("set").items()}

    @cached_property
    def squeezed(self) -> dict[str, str]:
        """The texts, in the form in which a quote is looked up."""
        return {script: squeeze(text) for script, text in self.texts.items()}

    @cached_property
    def text_hashes(self) -> dict[str, str]:
        return {script: text_hash(text) for script, text in self.texts.items()}

    @cached_property
    def scored_hashes(self) -> dict[str, str]:
        return {script: scored_hash(text) for script, text in self.texts.items()}

    @cached_property
    def likeness(self) -> dict[str, Likeness]:
        return likenesses(self.texts)

    def text_marks(self, script: str) -> list[str]:
        """By which its text is known under any id, also when lightly edited."""
        return [self.text_hashes[script], *self.likeness[script].marks] if script in self.texts else []

    @property
    def hashes(self) -> dict[str, set[str]]:
        """By which each script's text is known: as it is read here, and as its writer sent it."""
        hashes = {script: {digest} for script, digest in self.text_hashes.items()}
        for script, original in self.column(ORIGINAL_HASH).items():
            if original:
                hashes.setdefault(script, set()).add(original.removeprefix(HASH_PREFIX))
        return hashes

    def shorter_than(self, characters: int) -> list[str]:
        return [script for script, text in self.texts.items() if len(text.strip()) < characters]

    def parsed(self, script: str) -> Script:
        return parse_text(self.texts.get(script, ""))

    def in_set(self, name: str) -> "Golden":
        if not name:
            return self
        if name not in self.sets.values():
            known = ", ".join(sorted(set(self.sets.values())))
            raise InputError(f"golden/dev/scripts.csv: no set named {name}. The sets are: {known}.")
        return self.only([script for script, script_set in self.sets.items() if script_set == name])

    def only(self, ids: Collection[str]) -> "Golden":
        kept = set(ids)
        return replace(
            self,
            scripts=self.scripts[self.scripts.script_id.isin(kept)].reset_index(drop=True),
            ratings=self.ratings[self.ratings.script_id.isin(kept)].reset_index(drop=True),
            texts={script: text for script, text in self.texts.items() if script in kept},
        )


def joined(*parts: Golden) -> Golden:
    scripts = (
        pd.concat([part.scripts for part in parts]).fillna("").sort_values("script_id", ignore_index=True)
    )
    texts = {script: text for part in parts for script, text in part.texts.items()}
    return Golden(scripts, pd.concat([part.ratings for part in parts], ignore_index=True), texts)


def is_document(path: Path) -> bool:
    """Not what editors and systems drop beside one."""
    return path.is_file() and not path.name.lower().startswith((".", "~$", "thumbs.db", "desktop.ini"))


def script_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.glob("*")):
        if is_document(path):
            twin = files.setdefault(tidy(path.stem), path)
            if twin != path:
                raise InputError(f"{path}: {twin.name} has the same script id. Keep one of them.")
    return files


def read_script_list(path: Path) -> pd.DataFrame:
    table = read_tables(path)[0]
    names = [role_of(name) if role_of(name) in METADATA else name for name in table.header]
    return script_rows(table, names, ids={tidy(file.stem) for file in path.parent.glob("scripts/*")})


def script_rows(table: Table, names: list[str], fix: str = "", ids: Collection[str] = ()) -> pd.DataFrame:
    """Under these column names, with the key column as `script_id`.

    `fix` is for a key that is repeated. A row that holds only one of the `ids` is no remark.
    """
    path = table.path
    names = [*names[: table.key], "script_id", *names[table.key + 1 :]]
    problems = [
        f"{table.place(table.header_row, at)}: a second column named {name}. Rename or remove it."
        for at, name in enumerate(names)
        if name and names.index(name) != at
    ]
    rows: dict[str, dict[str, str]] = {}
    spellings = {name: Names() for name in names}
    for number, cells in table.rows:
        is_lone_phrase = sum(map(bool, cells)) == 1 and " " in "".join(cells) and len(names) > 1
        if is_lone_phrase and cells[table.key] not in ids:
            continue  # a remark between or under the rows
        row = {name: cell for name, cell in zip(names, cells, strict=True) if name}
        row |= {name: _tidied(name, cell, spellings[name]) for name, cell in row.items() if name != "title"}
        if not row["script_id"] or row["script_id"] in rows:
            problems.append(f"{table.place(number, table.key)}: each row needs a script id of its own.{fix}")
        width = max(map(names.index, row)) + 1
        if not table.sheet and any(cells[width:]):
            problems.append(
                f"{path}, row {number}: more cells than headers. Quote a value that holds a comma."
            )
        rows[row["script_id"]] = row
    if len(rows) > MAX_SCRIPTS:
        problems.append(f"{path}: over the limit of {MAX_SCRIPTS:,} scripts. Split the set.")
    refuse(problems)
    return pd.DataFrame(rows.values(), columns=list(filter(None, names)), dtype=str)


def _tidied(column: str, cell: str, spellings: Names) -> str:
    if column in ("translated", "monologue") and fold(cell) in _TRANSLATED:
        return "yes" if _TRANSLATED[fold(cell)] else "no"
    if column == "length" and (number := parse_score(cell.replace(",", "").replace(" ", "").rstrip("자"))):
        return f"{number:.10g}".replace("nan", "")
    return spellings.adopt(cell)


def listed_scripts(folder: Path) -> pd.DataFrame:
    """Its list, or without one, a row for each file."""
    if (folder / "scripts.csv").exists():
        return read_script_list(folder / "scripts.csv")
    return pd.DataFrame({"script_id": list(script_files(folder / "scripts"))}, dtype=str)


def read_golden(folder: Path, rubrics: Sequence[Rubric]) -> Golden:
    """With no rubrics, the ratings may be of any criterion and scale."""
    files = script_files(folder / "scripts")
    listing = folder / "scripts.csv"
    golden = Golden(listed_scripts(folder).sort_values("script_id", ignore_index=True), no_ratings())
    names = Names(golden.ids)
    refuse(
        [
            f"{path}: not listed in {listing.name}. Add a row for it.{names.hint(name)}"
            for name, path in files.items()
            if not names.find(name)
        ]
    )
    golden = replace(golden, texts={names.adopt(name): rated_text(path) for name, path in files.items()})
    if not (folder / "ratings.csv").exists():
        return golden
    if not golden.ids:
        raise InputError(f"{listing}: missing or empty. Write it with a script_id column and a row a script.")
    ratings, problems = read_ratings(
        rating_tables([folder / "ratings.csv"]),
        Vocabulary(rubrics, golden.names, None if rubrics else ANY_SCALE),
    )
    refuse(problems)
    return replace(golden, ratings=with_rounds(ratings, rubrics) if rubrics else ratings)


def write_ratings(folder: Path, ratings: pd.DataFrame) -> None:
    """In the long form. A file with other columns than ours is kept beside it, so that nothing is lost."""
    path = folder / "ratings.csv"
    header = score_tables(path)[0].header if path.exists() else []
    if any(role_of(name) not in (*COLUMNS, EARLIER) for name in header):
        kept = folder / ORIGINAL_RATINGS
        if kept.exists():
            kept.replace(kept.with_suffix(f".{fingerprint(kept.read_bytes().hex())[:8]}.csv"))
        write_file(kept, path.read_bytes())
    written = ratings[COLUMNS].assign(score=ratings.score.astype(object).fillna("NA"))
    if EARLIER in ratings and ratings[EARLIER].fillna("").any():
        written[EARLIER] = ratings[EARLIER].to_numpy()
    write_csv(path, written.sort_values(["round", "script_id"], kind="stable"))


def take_out(folder: Path, rubrics: Sequence[Rubric], scripts: Collection[str]) -> None:
    """Their ratings, their files and last their rows, so that an interrupted run can be repeated."""
    golden = read_golden(folder, rubrics)
    rest = golden.only(set(golden.ids) - set(scripts))
    if rest.ratings.empty:
        (folder / "ratings.csv").unlink(missing_ok=True)
    elif len(rest.ratings) < len(golden.ratings):
        write_ratings(folder, rest.ratings)
    for script, file in script_files(folder / "scripts").items():
        if golden.names.find(script) in scripts:
            kept_text_path(file).unlink(missing_ok=True)
            file.unlink()
    write_csv(folder / "scripts.csv", rest.scripts)


def read_panel(path: Path) -> dict[str, str]:
    """Each rater's line of background."""
    if not path.exists():
        return {}
    table = read_tables(path, ["rater"])[0]
    at = table.column("background")
    return {cells[table.key]: "" if at is None else cells[at] for _, cells in table.rows if cells[table.key]}


def write_panel(path: Path, panel: dict[str, str]) -> None:
    if panel != read_panel(path):
        write_csv(path, pd.DataFrame(sorted(panel.items()), columns=["rater", "background"]))


def lengths(golden: Golden) -> pd.Series:
    """The listed length, or else the text's count of characters."""
    listed = pd.to_numeric(pd.Series(golden.column("length"), dtype=str), errors="coerce")
    return listed.fillna(pd.Series({script: len(text) for script, text in golden.texts.items()}, dtype=float))
