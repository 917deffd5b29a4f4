"""Tables, badges and pictures as HTML, for a page and a notebook alike. All that they hold is escaped."""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import pandas as pd
from markupsafe import Markup, escape

from bundong.messages import Language, catalogue, say, term
from bundong.study.rubric import OVERALL

MOST_ROWS = 200
LONGEST_LABEL = 24  # longer text is prose, and wraps
MOST_COLUMNS_ON_A_PHONE = 3  # a wider table becomes a card for each row
WIDEST_ON_A_PHONE_INCHES = 5  # a wider plot scrolls, since its text would shrink too far
PIXELS_AN_INCH = 96
BADGE_COLUMNS = ("verdict", "gate", "certainty", "mark", "standing_a", "standing_b")
SIDE_COLUMNS = ("beats_baseline", "beats_zero", "verdict_with_rater", "gap_verdict")
ADVICE_COLUMNS = ("open", "change", "advice")
TERM_COLUMNS = {"status", "slice", "group", "source", "item", "finding", "statistic"}
TERM_COLUMNS |= {"probe", "should", "moves", "fault", "layer"}
Row = Mapping[str, Any]


def is_given(value: Any) -> bool:
    return not (pd.api.types.is_scalar(value) and pd.isna(value))


def number(value: Any, form: str = ".2f") -> str:
    """Never a negative zero, and a real minus sign."""
    if not is_given(value):
        return "–"
    sign, digits = ("+", form[1:]) if form.startswith("+") else ("", form)
    return format(value, f"{sign}z{digits}").replace("-", "−")


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def estimate(row: Row, form: str = ".2f") -> Markup:
    """An estimate, with its interval beside it."""
    shown = Markup('<span class="figure">{}</span>').format(number(row["estimate"], form))
    if not is_given(row.get("ci_low")):
        return shown
    limits = number(row["ci_low"], form), number(row["ci_high"], form)
    return shown + Markup(' <span class="range">[{}, {}]</span>').format(*limits)


def grid(heads: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], kind: str = "") -> Markup:
    """Each row is its class and its cells. A cell carries its heading, which a phone shows beside it."""
    kind += " cards" if len(heads) > MOST_COLUMNS_ON_A_PHONE else ""
    labels = [Markup(escape(head).replace(Markup("<br>"), " ")) for head in heads]
    lines = [Markup('<div class="scroll"><table class="{}"><thead><tr>').format(kind.strip())]
    lines += [Markup("<th>{}</th>").format(head) for head in heads]
    lines.append(Markup("</tr></thead><tbody>"))
    for row_kind, cells in rows:
        lines.append(Markup('\n<tr class="{}">').format(row_kind) if row_kind else Markup("\n<tr>"))
        lines += [
            Markup('<td data-label="{}">{}</td>').format(*pair) for pair in zip(labels, cells, strict=True)
        ]
        lines.append(Markup("</tr>"))
    return Markup("").join([*lines, Markup("</tbody></table></div>")])


def picture(plots: Any, caption: str) -> Markup:
    """One figure, or several that stand side by side as far as the screen allows."""
    from bundong.plots import svg

    images = []
    for plot in plots if isinstance(plots, list) else [plots]:
        if not plot.axes:
            continue
        image = Markup('<img src="{}" width="{:.0f}" alt="{}">').format(
            data_address("image/svg+xml", svg(plot)), plot.get_figwidth() * PIXELS_AN_INCH, caption
        )
        is_wide = plot.get_figwidth() > WIDEST_ON_A_PHONE_INCHES
        images.append(Markup('<div class="scroll wide">{}</div>').format(image) if is_wide else image)
    if not images:
        return Markup()
    frame = Markup('<figure><div class="panels">{}</div><figcaption>{}</figcaption></figure>')
    return frame.format(Markup("").join(images), caption)


@dataclass(frozen=True)
class Parts:
    """The parts that need words: a language, and the criteria's names by id."""

    language: Language = "en"
    labels: Mapping[str, str] = field(default_factory=dict)

    def badge(self, word: Any, kind: str = "verdict") -> Markup:
        if not is_given(word) or word == "":
            return Markup()
        return Markup('<span class="badge {}">{}</span>').format(word, term(self.language, kind, word))

    def side(self, verdict: Any) -> Markup:
        """Where one figure lies against its bar. It is no badge, since a criterion has one standing."""
        if not is_given(verdict):
            return Markup()
        return Markup('<span class="side {}-bar">{}</span>').format(
            verdict, term(self.language, "side", verdict)
        )

    def name(self, criterion: Any) -> Markup:
        return Markup("<b>{}</b>").format(self.labels.get(criterion, criterion))

    def before_rescaling(self, raw: Any) -> str:
        return say(self.language, "page.raw", raw=raw) if is_given(raw) else ""

    def table(
        self,
        frame: pd.DataFrame,
        heads: Mapping[str, str] | None = None,
        empty: str | None = None,
        most: int = MOST_ROWS,
        as_coded: bool = False,
        kind: str = "",
    ) -> Markup:
        """Any table. `heads` renames columns; `as_coded` keeps the names and words that a program needs."""
        if frame.empty:
            words = say(self.language, "page.nothing") if empty is None else empty
            return Markup('<p class="quiet">{}</p>').format(words) if words else Markup()
        visible = flat(frame.head(most))
        has_interval = {"estimate", "ci_low", "ci_high"} <= set(visible) and not as_coded
        columns = [name for name in visible if not (has_interval and name in ("ci_low", "ci_high"))]
        titles = [self._title(name, heads or {}, as_coded) for name in columns]
        rows = []
        for row in self._without_repeats(visible).to_dict("records"):
            cells = [self._cell(name, row, has_interval, as_coded) for name in columns]
            is_mean = isinstance(row.get("criterion"), str) and row["criterion"] == OVERALL
            rows.append(("overall" if is_mean else "", cells))
        shown = grid(titles, rows, kind)
        if len(frame) > most:
            cut = say(self.language, "page.more_rows", shown=most, rows=len(frame))
            shown += Markup('<p class="quiet">{}</p>').format(cut)
        return shown

    def _without_repeats(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The same advice, row after row, would bury the rest."""
        for name in set(ADVICE_COLUMNS) & set(frame):
            advice = frame[name].astype(object)
            repeated = (advice == advice.shift()) & (advice.map(str).str.len() > LONGEST_LABEL)
            frame = frame.assign(**{name: advice.mask(repeated, say(self.language, "page.as_above"))})
        return frame

    def _title(self, name: str, heads: Mapping[str, str], as_coded: bool) -> str:
        if name in self.labels and name != OVERALL:
            return self.labels[name]
        return name if as_coded else term(self.language, "column", heads.get(name, name))

    def _cell(self, name: str, row: Row, has_interval: bool, as_coded: bool) -> str:
        value = row[name]
        if name == "estimate" and has_interval:
            return estimate(row)
        if not is_given(value) or (isinstance(value, str) and not value):
            return "–"
        if isinstance(value, str) and (name == "criterion" or (name == "other" and "source" in row)):
            return self.name(value)
        if isinstance(value, str) and name in BADGE_COLUMNS and not as_coded:
            return self.badge(value, "gate" if name == "gate" else "verdict")
        if name in SIDE_COLUMNS and not as_coded:
            return self.side(value)
        if isinstance(value, bool) and not as_coded:
            return say(self.language, "group.yes" if value else "group.no")
        if name in TERM_COLUMNS and not as_coded:
            return term(self.language, name, value)
        if isinstance(value, Real) and not isinstance(value, bool):
            return _formatted(name, value, ".3f" if as_coded else ".2f")
        words = _with_commands(str(value)) if name in ADVICE_COLUMNS else str(value)
        return Markup('<div class="words">{}</div>').format(words) if len(words) > LONGEST_LABEL else words

    def side_by_side(self, cells: pd.DataFrame, empty: str | None = None) -> Markup:
        """The raters' words beside the judge's, for each row of `worst_misses` or `rationales`."""
        if cells.empty:
            return self.table(cells, empty=empty)
        raters, judge = (say(self.language, f"source.{source}") for source in ("raters", "judge"))
        shown = []
        for cell in cells.itertuples():
            subject = f"{cell.script_id} · {self.labels.get(cell.criterion, cell.criterion)}"
            raw = self.before_rescaling(getattr(cell, "raw", None))
            heads = (
                f"{subject} · {raters} {number(cell.reference, '.1f')}",
                f"{judge} {number(cell.judge, '.1f')} {raw}".strip(),
            )
            words = Markup('<div class="words">{}</div>')
            quote = Markup("<blockquote>{}</blockquote>").format(cell.quote) if cell.quote else Markup()
            sides = words.format(cell.raters_said), words.format(cell.judge_said) + quote
            shown.append(grid(heads, [("", sides)], "halves"))
        return Markup("\n").join(shown)


def _with_commands(advice: str) -> Markup:
    """The same advice is printed in a terminal, where a command stands in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(advice))))


def _formatted(column: str, value: Any, form: str) -> str:
    if isinstance(value, Integral):
        is_a_count = f"column.{column}" in catalogue()  # another's column may hold years
        return number(float(value), ",.0f" if is_a_count else ".0f")
    if column in ("p", "p_holm"):
        return "< 0.001" if value < 0.001 else number(value, ".3f")
    return number(value, ",.4f" if column == "cost" else form)


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """With an index that means something as columns, and each column under one name of its own."""
    numbered = pd.api.types.is_integer_dtype(frame.index) and frame.index.name is None
    if not numbered:
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    names: list[str] = []
    for column in frame.columns:
        name = " ".join(map(str, column)).strip() if isinstance(column, tuple) else str(column)
        while name in names:
            name += " "
        names.append(name)
    return frame.set_axis(names, axis=1)
