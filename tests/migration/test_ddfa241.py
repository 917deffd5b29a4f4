"""A workspace that 0.2 left in mid-season goes on where it stood. `make_ddfa241.py` tells what it holds."""

import shutil

import pytest
from stored_workspaces import (
    HERE,
    KEY,
    assert_same_rows,
    command,
    read_json,
    read_rows,
    records,
    text_of,
    two_column_lines,
    two_column_pdf,
    unpack,
)

import bundong
from bundong import analysis
from bundong.report.writing import refresh_reports
from bundong.study.draws import scored_as_entries
from bundong.study.opening import open_workspace
from bundong.study.scorings import read_scorings

RELEASED = read_json(HERE / "ddfa241_figures.json")


@pytest.fixture
def workspace(converted, tmp_path):
    return shutil.copytree(converted("ddfa241"), tmp_path / "workspace")


@pytest.fixture
def another_pdf_library(monkeypatch, tmp_path):
    """Today's reader gives another text for every PDF."""
    other = two_column_pdf(tmp_path / "other.pdf", "another play")
    monkeypatch.setattr(
        "bundong.script.reading.read_bytes",
        lambda path: (other if path.suffix == ".pdf" else path).read_bytes(),
    )


def test_the_settings_lose_the_rule_and_keep_every_comment(workspace, tmp_path):
    before = text_of(unpack("ddfa241", tmp_path / "before") / "bundong.yaml").splitlines()
    after = text_of(workspace / "bundong.yaml").splitlines()
    assert before[0] == "format: 1" and before[1].startswith("verdict_rule: qwk")
    assert after == ["format: 2", before[1][before[1].index("#") :], *before[2:]]


def test_the_figures_and_the_hashes_of_its_report_still_hold(workspace):
    study = bundong.load_study(workspace)
    assert_same_rows(records(analysis.agreement(study)), RELEASED["agreement"])
    reported = read_json(workspace / "reports/v1.0/live/run.json")
    assert (study.rubric.fingerprint, study.run.fingerprint) == (
        reported["rubric_hash"],
        reported["scores_hash"],
    )
    assert not any(command(workspace, "freeze")["added"].values())


def test_the_golden_pdf_keeps_its_text(workspace, another_pdf_library):
    assert bundong.load_study(workspace).golden.texts["A-001"].split("\n") == two_column_lines("A-001")


def test_judging_again_makes_no_call_and_gives_the_same_scores(workspace, server):
    path = workspace / "runs/v1.0/live.csv"
    released = read_rows(path)
    path.unlink()  # so that the scores can come only from the stored replies
    bundong.run_judge(workspace)
    assert_same_rows(read_rows(path), released)
    assert server.calls == 0


@pytest.mark.kernel
def test_the_final_check_replays_and_is_no_new_look(workspace, server):
    ledger = workspace / "golden/holdout/ledger.jsonl"
    released = ledger.read_bytes()
    result = command(workspace, "final-check", "--key", KEY)
    assert result["outcome"] == RELEASED["final_check"]["outcome"]
    assert_same_rows(result["gaps"], RELEASED["final_check"]["gaps"])
    assert ledger.read_bytes().startswith(released)
    assert (ledger.read_bytes().count(b'"event": "look"'), server.calls) == (1, 0)


def test_the_half_filled_workbook_and_the_saved_page_are_collected(workspace):
    collected = bundong.collect([workspace / "returned/r1.xlsx", workspace / "returned/r2.json"], workspace)
    assert collected.added == 5 + 4


def test_the_competition_goes_on_without_a_call(workspace, server, another_pdf_library):
    """Other limits make every file pass intake again, which must not make B-005, a PDF, a new version."""
    with (workspace / "bundong.yaml").open("a", encoding="utf-8") as settings:
        settings.write("limits: {max_characters: 400000}\n")
    reviewed = bundong.review(workspace / "inbox", workspace)
    assert_same_rows(records(reviewed.record), RELEASED["review_record"])
    assert_same_rows(records(reviewed.scores), RELEASED["review_scores"])
    bundong.decide_from(workspace / "returned/overview.xlsx", workspace)
    decided = {row["script_id"]: row["decision"] for row in read_rows(reviewed.folder / "record.csv")}
    assert list(decided.values()) == ["select", "shortlist", "none", "none", "shortlist"]
    assert server.calls == 0


def test_the_entries_that_it_reviewed_are_on_record_as_shown(workspace):
    space = open_workspace(workspace)
    scorings = read_scorings(space)
    foreseen = [scorings.foreseen_in([mark], ["structure"], "newer") for mark in scored_as_entries(space)]
    assert foreseen and None not in foreseen
    assert scorings.foreseen_in(space.dev.text_hashes.values(), ["structure"], "newer") is None


def test_a_pdf_without_consent_is_still_refused_if_it_is_now_read_otherwise(tmp_path, another_pdf_library):
    workspace = unpack("ddfa241", tmp_path)
    copy = shutil.copy(workspace / "inbox/B-005.pdf", tmp_path / "renamed.pdf")
    assert "without its author's consent" in bundong.add(copy, workspace).note[0]


@pytest.mark.kernel
def test_its_own_cell_stays_on_the_report_through_a_refresh_and_a_new_run(workspace):
    assert "our own cell" in text_of(workspace / "notebooks/format-1/04_error_analysis.ipynb")
    assert [path.name for path in workspace.glob("notebooks/format-1/*")] == ["04_error_analysis.ipynb"]
    page, own = workspace / "reports/v1.0/live/report.html", "Scripts in our own cell: "
    refresh_reports(open_workspace(workspace), "v1.0", "live")
    assert own in text_of(page)
    bundong.calibrate(workspace, run_the_judge=False)
    assert own in text_of(page) and "slices_caption" not in text_of(page)
    ran = read_json(page.with_name("run.json"))["notebooks"]
    assert [name for name in ran if ran[name]["edited"]] == ["04_error_analysis"]
