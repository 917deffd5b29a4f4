"""Two versions side by side."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bundong import analysis, plots
from bundong.analysis import Comparison, Study
from bundong.errors import InputError
from bundong.files import file_name
from bundong.report.index import holdout_facts, write_index
from bundong.report.pages import write_page
from bundong.report.writing import write_tables
from bundong.workspace.layout import Folder, open_workspace
from bundong.workspace.studies import load_study


@dataclass(frozen=True, eq=False)
class Compared:
    path: Path
    differences: pd.DataFrame
    cautions: list[str]


def _sets(study: Study) -> set[str]:
    scored = set(study.cells.index.get_level_values("script_id"))
    return {name for script, name in study.golden.sets.items() if script in scored}


def load_comparison(
    a: str, b: str, workspace: Folder = None, script_set: str = "", rating_round: str = ""
) -> Comparison:
    """`a` and `b` are VERSION or VERSION/JUDGE."""
    first, second = (
        load_study(workspace, *name.partition("/")[::2], script_set, rating_round) for name in (a, b)
    )
    if _sets(first) != _sets(second):
        sets = [", ".join(sorted(_sets(one))) or "none" for one in (first, second)]
        raise InputError(
            f"{first.name} was run on the set(s) {sets[0]} and {second.name} on {sets[1]}: "
            "different golden sets cannot be compared. "
            "Run both on the same one, or name a shared one with --set."
        )
    comparison = Comparison(first, second)
    if not any(pair.scores.notna().any().any() for pair in comparison.pairs):
        raise InputError(
            f"{first.name} and {second.name} scored no rated script on the same criterion. Run both first."
        )
    return comparison


def compare(
    a: str, b: str, workspace: Folder = None, script_set: str = "", rating_round: str = ""
) -> Compared:
    """B minus A on the scripts that both scored, with a page under `reports/comparisons/`."""
    space = open_workspace(workspace)
    both = load_comparison(a, b, space.root, script_set, rating_round)
    tables = {
        make.__name__: make(both) for make in (analysis.differences, analysis.moved, analysis.wording_changes)
    }
    only = {"set": script_set, "round": rating_round}
    parts = [file_name(f"{kind}-{name}", f"a {kind}") for kind, name in only.items() if name]
    title = "--".join([both.a.name, both.b.name, *parts]).replace("/", "-")
    folder = space.root / "reports" / "comparisons" / title
    cautions = list(analysis.cautions(both))
    page = {"both": both, "labels": both.a.labels | both.b.labels, "cautions": cautions}
    write_tables(folder, tables)
    facts = {"demo": space.settings.demo, "plots": plots, **holdout_facts(space)}
    path = write_page(
        folder / "report.html", "comparison", both.b.rubric.language, True, **page, **facts, **tables
    )
    write_index(space)
    return Compared(path, tables["differences"], cautions)
