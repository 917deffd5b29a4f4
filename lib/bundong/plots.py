"""A table in, a Figure out. Labels are in the study's language."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator
from functools import cache, wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ParamSpec

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from bundong.analysis import Study
from bundong.messages import term

RATERS, JUDGE, MUTED, BAR = "#b8651b", "#1f5f99", "#8a8f98", "#333333"
# Inches. A narrow plot is legible on a phone, and two of them fill a page's width.
WIDTH, NARROW, PANEL = 9.5, 4.6, 2.4
PANELS_ACROSS, MOST_ANNOTATED, LONGEST_LABEL = 4, 11, 34
FONTS = ["NanumGothic", "DejaVu Sans"]  # the second supplies the minus sign
NO_METADATA = dict.fromkeys(["Date", "Creator", "Format", "Type"])
Arguments = ParamSpec("Arguments")


@cache
def korean_font() -> Path:
    """NanumGothic, from a package that cannot be imported on Python 3.12."""
    spec = find_spec("koreanize_matplotlib")
    path = Path(str(spec and spec.origin)).parent / "fonts" / "NanumGothic.ttf"
    font_manager.fontManager.addfont(path)
    return path


def use_korean_font() -> None:
    """For a notebook's own plots."""
    korean_font()
    matplotlib.rcParams["font.family"] = FONTS


def with_korean_font(plot: Figure) -> Figure:
    """For a figure drawn after something, such as seaborn's `set_theme`, has reset the font."""
    korean_font()
    for text in plot.findobj(Text):
        text.set_fontfamily(FONTS)
    return plot


def _style() -> Any:
    korean_font()
    # Dollar signs in a name are not mathematics. The salt makes a plot the same bytes each time.
    ours: Any = {"font.family": FONTS, "font.size": 10, "text.parse_math": False, "svg.hashsalt": "bundong"}
    return matplotlib.rc_context({**sns.axes_style("whitegrid"), "grid.color": "#e8e8e8", **ours})


def _image(plot: Figure, kind: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    with _style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        plot.savefig(buffer, format=kind, dpi=dpi, metadata=NO_METADATA if kind == "svg" else None)
    return buffer.getvalue()


def svg(plot: Figure) -> bytes:
    """Any figure as SVG, with its letters as outlines so that it needs no font."""
    return _image(plot, "svg", 150)


class Plot(Figure):
    """A Figure that shows itself in a notebook, with no global state."""

    def image(self, kind: str, dpi: int = 150) -> bytes:
        """The content of a file of this `kind`, such as `png` or `svg`."""
        return _image(self, kind, dpi)

    def _repr_png_(self) -> bytes:
        return self.image("png", 90)

    def __repr__(self) -> str:
        return f"<Plot with {len(self.axes)} panels>"


def styled(draw: Callable[Arguments, Plot]) -> Callable[Arguments, Plot]:
    @wraps(draw)
    def inside_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Plot:
        with _style():
            return draw(*args, **kwargs)

    return inside_style


def _plot(height: float, width: float = WIDTH) -> Plot:
    return Plot(figsize=(width, height), layout="constrained")


def _short(label: object, most: int = LONGEST_LABEL) -> str:
    return str(label) if len(str(label)) <= most else f"{str(label)[: most - 1]}…"


def _label(study: Study | None, criterion: str) -> str:
    return _short(study.labels.get(criterion, criterion) if study else criterion)


def _panels(
    table: pd.DataFrame, study: Study, height: float
) -> tuple[Plot, Iterator[tuple[Axes, Any, range]]]:
    """A panel for each criterion, with its rows and its levels."""
    groups = list(table.groupby("criterion", sort=False))
    across = max(1, min(len(groups), PANELS_ACROSS) if len(groups) not in (5, 6) else 3)
    down = max(1, math.ceil(len(groups) / across))
    plot = _plot(height * down, PANEL * across)
    steps = {measure.id: measure.criterion.steps for measure in study.measures}
    panels = []
    for at, (criterion, rows) in enumerate(groups, 1):
        axes = plot.add_subplot(down, across, at)
        axes.set_title(textwrap.fill(study.labels[str(criterion)], 20, max_lines=2), fontsize=10)
        panels.append((axes, rows, steps[str(criterion)]))
    return plot, iter(panels)


def _whiskers(axes: Axes, rows: pd.DataFrame, color: str, shift: float = 0, **marks: Any) -> None:
    heights = np.arange(len(rows)) + shift
    axes.hlines(heights, rows.ci_low, rows.ci_high, color=color, linewidth=2.5, alpha=0.55)
    axes.plot(rows.estimate, heights, **{"marker": "o", "linestyle": "", "color": color, **marks})


def _name_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    axes.grid(False, axis="y")


def _statistic(agreement: pd.DataFrame, study: Study, name: str) -> pd.DataFrame:
    criteria = [measure.id for measure in study.measures]
    return agreement[agreement.statistic == name].set_index("criterion").reindex(criteria)


def _against_a_bar(axes: Axes, study: Study, bar: float, title: str) -> None:
    axes.axvline(bar, color=BAR, linestyle="--", linewidth=1, label=study.say("plot.bar"))
    axes.axvspan(bar, 1, color="#2e7d4f", alpha=0.07, linewidth=0)
    axes.set_title(study.say(title), fontsize=10.5, loc="right")
    axes.set_xlim(min(axes.get_xlim()[0], 0), 1.02)
    _name_rows(axes, [_short(measure.label, 22) for measure in study.measures])


def _draw_raters(axes: Axes, agreement: pd.DataFrame, study: Study) -> None:
    _whiskers(axes, _statistic(agreement, study, "human_alpha"), RATERS)
    _against_a_bar(axes, study, study.bars.human_alpha, "plot.raters_agree")


def _draw_judge(axes: Axes, agreement: pd.DataFrame, study: Study) -> None:
    _whiskers(axes, _statistic(agreement, study, "qwk"), JUDGE, -0.12, label=study.say("plot.judge"))
    typical = {"label": study.say("plot.one_rater"), "marker": "D", "markersize": 4}
    _whiskers(axes, _statistic(agreement, study, "human_qwk"), RATERS, 0.2, **typical)
    baseline = _statistic(agreement, study, "baseline_qwk").estimate
    if baseline.notna().any():
        axes.plot(baseline, range(len(baseline)), "x", color=MUTED, label=study.say("plot.baseline"))
    _against_a_bar(axes, study, study.bars.qwk, "plot.judge_agrees")


@styled
def raters_agree(agreement: pd.DataFrame, study: Study) -> Plot:
    """The raters' α on each criterion, from `analysis.agreement`."""
    plot = _plot(0.65 + 0.32 * len(study.measures), NARROW)
    _draw_raters(plot.subplots(), agreement, study)
    return plot


@styled
def judge_agrees(agreement: pd.DataFrame, study: Study) -> Plot:
    """The judge's QWK on each criterion, beside the raters' and the baseline's, from `analysis.agreement`."""
    plot = _plot(1.15 + 0.32 * len(study.measures), NARROW)
    _draw_judge(plot.subplots(), agreement, study)
    plot.legend(loc="outside lower right", ncols=2, frameon=False, borderpad=0)
    return plot


@styled
def overview(agreement: pd.DataFrame, study: Study) -> Plot:
    """`raters_agree` on the left, and `judge_agrees` on the right."""
    plot = _plot(1.05 + 0.32 * len(study.measures))
    left, right = plot.subplots(1, 2, sharey=True)
    _draw_raters(left, agreement, study)
    _draw_judge(right, agreement, study)
    for axes in (left, right):
        axes.set_xlim(left=min(left.get_xlim()[0], right.get_xlim()[0]))
    plot.legend(*right.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return plot


@styled
def intervals(table: pd.DataFrame, study: Study | None, by: str | list[str], line: float = 0) -> Plot:
    """Any table of estimates with their intervals.

    Args:
        table: With the columns `estimate`, `ci_low` and `ci_high`.
        study: For the criteria's names.
        by: The column or columns that name a row.
        line: Where to draw a dashed line, such as a bar.
    """
    named = table[[by] if isinstance(by, str) else by]
    if "criterion" in named:
        named = named.assign(criterion=[_label(study, criterion) for criterion in named.criterion])
    labels = [" · ".join(map(_short, row)) for row in named.itertuples(index=False)]
    is_wide = max(map(len, labels), default=0) > LONGEST_LABEL * 0.7
    plot = _plot(0.6 + 0.26 * max(len(table), 1), 7.5 if is_wide else NARROW)
    axes = plot.subplots()
    _whiskers(axes, table, JUDGE)
    axes.axvline(line, color=BAR, linestyle="--", linewidth=1)
    _name_rows(axes, labels)
    return plot


def leaderboard(table: pd.DataFrame, bar: float = 0.7) -> Plot:
    """Every run's mean QWK, in colour where it cannot be told from the best.

    Args:
        table: From `bundong.leaderboard`.
        bar: Where to draw the dashed line.
    """
    runs = table.dropna(subset="qwk").rename(columns={"qwk": "estimate"})
    figures = runs[["estimate", "ci_low", "ci_high"]]
    tied, behind = (figures.where(rows, axis=0) for rows in (runs.tied, ~runs.tied))
    plot = intervals(runs.assign(**tied), None, ["rubric", "judge"], bar)
    _whiskers(plot.axes[0], behind, MUTED)
    return plot


@styled
def severity(table: pd.DataFrame, study: Study) -> Plot:
    """Each rater's distance from the others, from `analysis.severity` or `analysis.panel`."""
    return intervals(table, study, "rater")


@styled
def distributions(table: pd.DataFrame, study: Study) -> Plot:
    """The share of scores at each level, from `analysis.distributions`."""
    plot, panels = _panels(table, study, 2.1)
    for axes, rows, _ in panels:
        for source, color, shift in (("raters", RATERS, -0.2), ("judge", JUDGE, 0.2)):
            if len(part := rows[rows.source == source]):
                axes.bar(
                    part.level + shift, part.share, 0.4, color=color, label=study.say(f"source.{source}")
                )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.grid(False, axis="x")
    if plot.axes:
        plot.legend(
            *plot.axes[0].get_legend_handles_labels(),
            loc="outside lower center",
            ncols=2,
            frameon=False,
            handlelength=1,
            columnspacing=1,
            borderpad=0,
        )
    return plot


@styled
def score_pairs(table: pd.DataFrame, study: Study) -> Plot:
    """A dot for each pair of scores, larger where scripts coincide. Above the diagonal is lenient."""
    plot, panels = _panels(table, study, 2.5)
    for axes, rows, steps in panels:
        counts = rows.round(2).groupby(["reference", "judge"]).size().reset_index(name="scripts")
        ends = steps[0] - 0.05 * len(steps), steps[-1] + 0.05 * len(steps)
        axes.plot(ends, ends, color=MUTED, linewidth=1)
        sizes = counts.scripts * min(28, 260 / counts.scripts.max())
        axes.scatter(counts.reference, counts.judge, sizes, JUDGE, alpha=0.6, linewidths=0)
        axes.set(xlim=ends, ylim=ends, xlabel=study.say("source.raters"), ylabel=study.say("source.judge"))
        axes.locator_params(integer=True, nbins=6)
    return plot


@styled
def confusion(table: pd.DataFrame, study: Study) -> Plot:
    """Scripts at each pair of rounded scores, from `analysis.confusion`."""
    plot, panels = _panels(table, study, 2.5)
    for axes, rows, steps in panels:
        counts = rows.pivot(index="judge", columns="reference", values="count")[::-1]
        axes.imshow(counts, cmap="Blues", aspect="auto", extent=(steps[0] - 0.5, steps[-1] + 0.5) * 2)
        for row in rows.itertuples(index=False) if len(steps) <= MOST_ANNOTATED else ():
            if count := row[-1]:
                color = "white" if count > counts.max().max() * 0.6 else BAR
                axes.text(row.reference, row.judge, count, ha="center", va="center", color=color)
        axes.set(xlabel=study.say("source.raters"), ylabel=study.say("source.judge"))
        axes.locator_params(integer=True, nbins=6)
        axes.grid(False)
    return plot


@styled
def slices(table: pd.DataFrame, study: Study) -> Plot:
    """Mean error of each group on each criterion: red is lenient and blue is harsh."""
    language = study.rubric.language
    groups = [
        f"{_short(term(language, 'slice', row.slice))}: {_short(term(language, 'group', row.group))}"
        for row in table.itertuples()
    ]
    grid = (
        table.assign(group=groups)
        .groupby(["group", "criterion"], sort=False)
        .estimate.first()
        .unstack(sort=False)
    )
    return _heat(
        grid.rename(columns=lambda criterion: _label(study, criterion)),
        max(1, grid.abs().max().max()),
        "+z.1f",
    )


@styled
def correlations(table: pd.DataFrame, study: Study) -> Plot:
    """Under the diagonal, among the raters; above it, in the judge."""
    criteria = [measure.id for measure in study.measures]
    grid = pd.DataFrame(np.nan, criteria, criteria)
    for row in table.itertuples():
        grid.loc[(row.other, row.criterion) if row.source == "raters" else (row.criterion, row.other)] = (
            row.estimate
        )
    labels = [_label(study, criterion) for criterion in criteria]
    return _heat(grid.set_axis(labels).set_axis(labels, axis=1), 1, ".2f")


@styled
def presence(table: pd.DataFrame) -> Plot:
    """Who speaks in which scene; a larger dot is more speeches."""
    plot = _plot(1.1 + 0.3 * len(table), min(WIDTH, 2.5 + 0.7 * table.shape[1]))
    axes, (rows, columns) = plot.subplots(), table.to_numpy().nonzero()
    counts = table.to_numpy()[rows, columns]
    axes.scatter(columns, rows, 15 + 260 * counts / counts.max(initial=1), JUDGE)
    axes.set_xticks(range(table.shape[1]), map(_short, table), rotation=90 if table.shape[1] > 10 else 0)
    axes.set_xlim(-0.5, max(table.shape[1], 1) - 0.5)
    _name_rows(axes, list(map(_short, table.index)))
    return plot


def _heat(grid: pd.DataFrame, extent: float, form: str) -> Plot:
    # Measured in bytes, since a Korean letter takes three and is wider.
    slanted = max((len(str(name).encode()) for name in grid), default=0) > 12
    longest = max((len(str(name)) for name in grid), default=0)
    height = 0.6 + 0.3 * len(grid) + slanted * (0.3 + 0.05 * longest)
    plot = _plot(height, min(WIDTH, 2.2 + 0.6 * grid.shape[1] + slanted * 0.05 * longest))
    if grid.notna().any().any():
        axes = plot.subplots()
        ticks = {"xticklabels": True, "yticklabels": True, "annot_kws": {"size": 8 if slanted else 10}}
        with warnings.catch_warnings(action="ignore"):
            sns.heatmap(
                grid,
                ax=axes,
                cmap="vlag",
                vmin=-extent,
                vmax=extent,
                annot=True,
                fmt=form,
                cbar=False,
                linewidths=1,
                **ticks,
            )
        axes.set(xlabel="", ylabel="")
        axes.tick_params(axis="y", rotation=0)
        axes.tick_params(
            axis="x", rotation=40 if slanted else 0, labelrotation_mode="xtick" if slanted else "default"
        )
        axes.grid(False)
    return plot
