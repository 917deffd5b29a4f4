"""reports/history.html, on versions whose effect is known."""

import re
import shutil

import pytest
import yaml

import bundong
from bundong.report.index import write_index
from bundong.report.leaderboard import run_history
from bundong.study.opening import open_workspace
from support.judging import set_profile
from support.loopback import Loopback
from support.small import SMALL_RUBRIC

TRUE = {f"S-{number}": 1 + number % 5 for number in range(30)}
REWORDED = SMALL_RUBRIC.replace("Some events have causes.", "Some events have <b>stated</b> causes.")


def put(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text, encoding="utf-8")


def add_run(root, version, judge, is_right):
    """Right on dialogue; on structure, right or the wrong way round."""
    rows = [f"{script},{score},{score if is_right else 6 - score}\n" for script, score in TRUE.items()]
    put(root, f"runs/{version}/{judge}.csv", "script_id,dialogue,structure\n" + "".join(rows))


def page_of(root):
    return write_index(open_workspace(root)).with_name("history.html").read_text(encoding="utf-8")


def section(page, heading):
    return next(part for part in page.split("<h2") if part.partition(">")[2].startswith(heading))


@pytest.fixture(scope="module")
def revised(tmp_path_factory):
    """v1.1 mends structure for the judge `one` alone. v1.2 goes back to v1.0, and only `one` ran."""
    root = tmp_path_factory.mktemp("revised")
    put(root, "rubrics/v1.0.yaml", SMALL_RUBRIC)
    put(root, "rubrics/v1.1.yaml", REWORDED.replace("v1.0", "v1.1") + "note: Causes <i>were</i> guessed.\n")
    put(root, "rubrics/v1.2.yaml", SMALL_RUBRIC.replace("v1.0", "v1.2") + "based_on: v1.0\n")
    put(root, "golden/dev/scripts.csv", "script_id\n" + "\n".join(TRUE))
    rows = [f"{script},{rater},{score},{score}\n" for script, score in TRUE.items() for rater in "ab"]
    put(root, "golden/dev/ratings.csv", "script_id,rater,dialogue,structure\n" + "".join(rows))
    for version, judge in [("v1.0", "one"), ("v1.0", "two"), ("v1.1", "two"), ("v1.2", "one")]:
        add_run(root, version, judge, is_right=False)
    add_run(root, "v1.1", "one", is_right=True)
    page_of(root)
    return root


def test_a_version_shows_what_changed_why_and_whether_it_helped(revised):
    words = section(page_of(revised), "v1.1, from v1.0")
    assert "Causes &lt;i&gt;were&lt;/i&gt; guessed." in words
    assert "<ins> &lt;b&gt;stated&lt;/b&gt;</ins>" in words
    assert re.search(r"<b>one</b>\s*<span[^>]*>Better", words)
    assert re.search(r"<b>two</b>\s*<span[^>]*>No score changed", words)
    assert "Wording unchanged:</b> Dialogue" in words
    assert 'href="history.html"' in (revised / "reports/index.html").read_text(encoding="utf-8")


def test_a_version_is_held_against_the_one_it_is_based_on(revised):
    assert "Wording unchanged:</b> Dialogue, Structure" in section(page_of(revised), "v1.2, from v1.0")
    change = run_history(open_workspace(revised))["figures"]["v1.2/one"]["structure"]["change"]
    assert (change["against"], change["verdict"]) == ("v1.0", "unchanged")


def test_the_figures_are_those_of_compare_and_of_the_standing(revised):
    both = bundong.load_comparison("v1.0/one", "v1.1/one", revised)
    compared = bundong.analysis.outcomes(bundong.analysis.differences(both)).set_index("criterion")
    figures = run_history(open_workspace(revised))["figures"]["v1.1/one"]
    assert {name: own["standing"] for name, own in figures.items()} == bundong.analysis.standings(both.b)
    assert figures["structure"]["tuned"] and figures["structure"]["standing"] == "undecided"
    for key in ("estimate", "ci_low", "ci_high", "p", "verdict"):
        assert figures["structure"]["change"][key] == compared.loc["structure", key]


def test_a_deleted_version_stays_among_the_spent_sets(revised, tmp_path):
    root = shutil.copytree(revised, tmp_path / "copy")
    shutil.rmtree(root / "runs/v1.1")
    (root / "rubrics/v1.1.yaml").unlink()
    assert "v1.1/one (no run on file)" in section(page_of(root), "Which sets")
    spent = [row for row in run_history(open_workspace(root))["spent"] if row["criterion"] == "structure"]
    assert (spent[0]["versions"], bool(spent[0]["spent"]), spent[0]["reused"]) == (["v1.0", "v1.2"], True, [])
    assert (spent[1]["versions"], spent[1]["spent"], bool(spent[1]["reused"])) == ([], [], True)


def test_versions_that_name_each_other_or_a_missing_one_still_get_a_page(revised, tmp_path):
    root = shutil.copytree(revised, tmp_path / "copy")
    for version, parent in (("v1.0", "v1.2"), ("v1.1", "gone")):
        path = root / f"rubrics/{version}.yaml"
        path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | {"based_on": parent}))
    assert "v1.1, from v1.0" in page_of(root)


@pytest.mark.server
def test_a_model_that_had_no_anchors_is_told_of_on_the_first_screen_and_the_certificate(small):
    with Loopback() as server:
        set_profile(small, server)
        report = bundong.calibrate(small, judge="mine").path
    assert "tie the levels down: Structure." in report.read_text(encoding="utf-8")
    assert "no example of their levels" in report.with_name("certificate.html").read_text(encoding="utf-8")
    assert "tie the levels" not in bundong.calibrate(small, judge="baseline").path.read_text(encoding="utf-8")


def test_a_long_history_opens_on_the_newest_version_beside_the_criteria(revised, tmp_path, browser):
    root = shutil.copytree(revised, tmp_path / "copy")
    for version in (f"v{number}.0" for number in range(2, 16)):
        put(root, f"rubrics/{version}.yaml", SMALL_RUBRIC.replace("v1.0", version))
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    page.set_content(page_of(root))
    frame, grid = page.locator(".scroll").first.bounding_box(), page.locator(".grid").first
    assert grid.bounding_box()["width"] > frame["width"]
    for heading in ("Criterion", "v15.0"):
        box = grid.get_by_text(heading, exact=True).bounding_box()
        assert frame["x"] - 1 <= box["x"] <= frame["x"] + frame["width"] - box["width"] + 1
