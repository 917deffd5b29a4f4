"""Editing, trying and adopting a draft."""

import json
import re
import shlex
import shutil
from itertools import count

import pandas as pd
import pytest
import yaml

import bundong
from bundong.files import read_entries
from bundong.revision import drafts
from bundong.study.notebooks import shipped
from bundong.study.opening import open_workspace
from support.bench import COMMENTED, add_ratings, good, set_profile
from support.live import edit
from support.loopback import fair, prompt_of, script_of
from support.places import section
from support.plays import play


def draft_text(root):
    return (root / "rubrics/draft.yaml").read_text(encoding="utf-8")


def test_ten_trials_spend_nothing_and_the_adopted_wording_is_met(bench, server):
    assert bundong.trial(bench).cells.empty and not server.requests
    for turn in range(10):
        bundong.reword("structure", {3: f"Cause number {turn} is seen on stage."}, bench)
        cells = bundong.trial(bench).cells
    assert len(server.requests) == 5 * 11
    assert all("Structure" in one.prompt and "P-" in script_of(one.body) for one in server.requests)
    assert cells.score.tolist() == cells.before.tolist() == cells.reference.tolist() == [1, 2, 3, 4, 5]
    assert not read_entries(bench / "runs/tries.jsonl") and not list(bench.glob("runs/*/*"))
    bundong.adopt("v1.1", "Why", bench)
    assert bundong.calibrate(bench).verdicts == {"dialogue": "met", "structure": "met"}


def test_the_manuals_steps_lead_to_met(bench, server, cli, monkeypatch):
    manual = section("methodologist", "Revise")
    monkeypatch.chdir(bench)
    results = [cli(*shlex.split(step)) for step in re.findall(r"(?m)^\d\. `bundong ([^`]+)`", manual)]
    assert [result.code for result in results] == [0] * 5, results
    assert "structure: met" in results[-1].out
    assert open_workspace(bench).rubric().criterion("structure").anchor_scripts == {
        f"P-{n}" for n in range(5)
    }
    assert "# too vague?" in (bench / "rubrics/v1.1.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize("then, verdict, calls", [({}, "met", 30), ({4: "Other words."}, "undecided", 60)])
def test_a_trial_on_dev_is_a_try_of_that_wording(bench, server, then, verdict, calls):
    bundong.reword("structure", {3: "A cause is seen on stage."}, bench)
    assert bundong.trial(bench, dev=True).cells.before.isna().all()
    assert [one["criterion"] for one in read_entries(bench / "runs/tries.jsonl")] == ["structure"]
    bundong.reword("structure", then, bench)
    bundong.adopt("v1.1", "Why", bench)
    assert bundong.calibrate(bench).verdicts == {"dialogue": "met", "structure": verdict}
    assert len(server.requests) == 30 + calls


def test_practice_scripts_do_not_count_when_they_join_dev(bench, server):
    bundong.reword("structure", {3: "A cause is seen on stage."}, bench)
    bundong.trial(bench)
    bundong.adopt("v1.1", "Why", bench)
    practice, dev = bench / "golden/practice", bench / "golden/dev"
    shutil.copytree(practice / "scripts", dev / "scripts", dirs_exist_ok=True)
    add_ratings(practice, dev)
    shutil.rmtree(practice)
    study = bundong.run_judge(bench).study
    assert len(study.golden.ids) == 35 and [own.deciding.n for own in study.evidence.values()] == [30, 30]


def test_a_dev_script_that_is_edited_for_practice_is_spent(bench, server):
    for number in range(3):
        for script in (f"dev/scripts/D-{number}", f"practice/scripts/P-{number}"):
            edit(bench / f"golden/{script}.txt", "층이야.\n", f"층이야.\n{play(number, 3_000, 2)}")
    for turn in range(2):
        bundong.reword("structure", {3: f"Cause number {turn} is seen on stage."}, bench)
        bundong.trial(bench)
    bundong.adopt("v1.1", "Why", bench)
    evidence = bundong.run_judge(bench).study.evidence
    assert [own.deciding.n for own in evidence.values()] == [27, 27]


@pytest.mark.parametrize("way", ["copied back", "wording restored"])
def test_a_run_holds_no_scores_for_another_wording(bench, server, way):
    server.reply = lambda body: good(body) | ({} if "A hint" in prompt_of(body) else {"score": 3})
    bundong.run_judge(bench)
    bundong.reword("structure", {3: "A hint."}, bench)
    bundong.adopt("v1.1", "Why", bench)
    assert bundong.run_judge(bench).study.measures[1].qwk.value == 1
    version = "v1.0" if way == "copied back" else "v1.1"
    if way == "copied back":
        for path in bench.glob("runs/v1.1/mine.*"):
            shutil.copy(path, bench / "runs/v1.0")
    else:
        (bench / "runs/v1.1/rubric.yaml").unlink()
        (bench / "rubrics/v1.1.yaml").write_text(COMMENTED.replace("v1.0", "v1.1"))
    assert bundong.analysis.standings(bundong.load_study(bench, version))["structure"] == "uncalibrated"
    (bench / "runs/replies.sqlite").unlink()
    assert set(bundong.run_judge(bench, version).study.measures[1].judge) == {3}


def test_a_script_that_moves_to_a_gated_branch_does_not_block_the_run(bench, server):
    rubric = yaml.safe_load(COMMENTED)
    rubric["criteria"][1]["branches"] = {"drama": {"question": "Is it drama?"}}
    (bench / "rubrics/v1.0.yaml").write_text(yaml.safe_dump(rubric))
    listing = bench / "golden/dev/scripts.csv"
    listing.write_text("script_id,genre\n" + "".join(f"D-{number},drama\n" for number in range(30)))
    bundong.run_judge(bench)
    edit(listing, "D-6,drama", "D-6,farce")
    assert bundong.run_judge(bench).unscored.values.tolist() == [["structure", "D-6", "gate"]]


def test_on_dev_the_scores_before_are_the_older_run(bench, server):
    bundong.run_judge(bench)
    bundong.reword("structure", {3: "A cause is seen on stage."}, bench)
    assert bundong.trial(bench, dev=True).cells.before.count() == 30 and len(server.requests) == 90


def test_the_cost_comes_first_and_noise_needs_samples(bench, server, cli, caplog):
    bundong.reword("structure", {3: "A cause is <i>seen</i>."}, bench)
    assert bundong.trial(bench, dry_run=True, dev=True).plan.calls.sum() == 30
    assert not server.requests and not (bench / "runs").exists()
    server.reply = lambda body: good(body) if "needs 10 calls" in caplog.text else "too early"
    told = json.loads(cli("trial", "--workspace", bench, "--json").out)
    page = (bench / "reports/trial.html").read_text(encoding="utf-8")
    assert told["cells"][0]["score"] == 1 and "no script was scored twice" in page
    assert "&lt;i&gt;seen" in page and "<b>까닭" not in page
    set_profile(bench, server, samples=2)
    server.reply = lambda body: fair(body) | {"score": good(body)["score"] % 5 + 1}
    assert bundong.trial(bench).summary.noise[0] == pytest.approx((1 + 1 + 1 + 1 + 4) / 5)


def test_ratings_may_be_missing_mapped_or_off_the_scale(bench, server):
    bundong.reword(workspace=bench)
    text = draft_text(bench).partition("  - id: structure")[0]
    shorter = (
        "{id: structure, scale: 1-2, levels: {1: a}, ratings_from: {levels: {1: 1, 2: 1, 3: 1, 4: 2, 5: 2}}}"
    )
    (bench / "rubrics/draft.yaml").write_text(f"{text}  - {shorter}\n")
    server.reply = fair
    tried = bundong.trial(bench)
    assert tried.cells.reference.tolist() == [1, 1, 1, 2, 2] and tried.summary.moved.isna().all()
    edit(bench / "golden/practice/ratings.csv", "structure,kim,5", "structure,kim,7")
    assert bundong.trial(bench).cells.reference.isna().all()
    (bench / "golden/practice/ratings.csv").unlink()
    assert "no rating on the draft" in bundong.trial(bench).html


def test_a_branch_that_no_script_takes_costs_nothing_more(bench, server):
    bundong.reword(workspace=bench)
    branched = draft_text(bench) + "    branches: {희극: {question: Funny}}\n"
    (bench / "rubrics/draft.yaml").write_text(branched, encoding="utf-8")
    assert len(bundong.trial(bench).cells) == len(server.requests) == 5


def test_a_rule_needs_no_model_and_the_gate_holds_nothing_back(bench, server):
    ratings = pd.read_csv(bench / "golden/practice/ratings.csv")
    ratings.loc[ratings.rater == "kim", "score"] = 6 - ratings.score
    ratings.to_csv(bench / "golden/practice/ratings.csv", index=False)
    assert bundong.trial(bench, criterion="structure").cells.score.count() == len(server.requests) == 5
    rule = "method: rule, rules: [{check: keywords, words: 3층}], ratings_from: {criteria: []}"
    (bench / "rubrics/draft.yaml").write_text(draft_text(bench) + f"  - {{id: floor, scale: 0-1, {rule}}}\n")
    assert bundong.trial(bench, "baseline").cells.score.tolist() == [0, 0, 1, 0, 0]


def test_no_dev_script_passes_for_practice_or_enters_the_wording_unseen(bench, server):
    quoted = bench / "golden/dev/scripts/D-3.txt"
    quoted.write_text("가: 우산은 두고 가고 열쇠만 챙겨서 나가거라\n나: 4층이야.\n", encoding="utf-8")
    bundong.reword("structure", {3: "우산은 두고 가고 열쇠만 챙겨서 나가거라"}, bench)
    assert "anchor_from_dev" in set(bundong.trial(bench, dry_run=True).faults.check)
    (bench / "golden/practice/scripts/P-0.txt").write_bytes(quoted.read_bytes())
    with pytest.raises(bundong.InputError, match="D-3 is the practice script P-0"):
        bundong.trial(bench)
    assert not server.requests


@pytest.mark.parametrize("judge, words", [("baseline", "asks no model"), ("both", "Name one of them")])
def test_another_kind_of_judge_says_what_is_needed(bench, server, judge, words):
    with pytest.raises(bundong.InputError, match=words):
        bundong.trial(bench, judge, "structure")


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("name: Structure", "name: a: b", "line 17: mapping values"),
        ("name: Structure", 'name: "Open', "begins on line 17"),
        ("name: Structure", "nmae: x", "line 17: unknown key nmae"),
        ("id: structure", "id: strcture", "line 16: unknown criterion strcture"),
        ("last?\n    scale: [1, 5]", "last?\n    scale: [1, 7]", "line 19: structure has another scale"),
        ("last?\n    scale: [1, 5]", "last?\n    scale: [1, 4]", "line 25: level 5 .* of line 19"),
        ("based_on: v1.0", "based_on: v9", "line 3: no version v9"),
    ],
)
def test_a_mistake_names_its_line_and_loses_nothing(bench, old, new, words):
    bundong.reword(workspace=bench)
    edit(bench / "rubrics/draft.yaml", old, new)
    text = draft_text(bench)
    for command in (bundong.trial, lambda root: bundong.adopt("v2", "Why", root)):
        with pytest.raises(bundong.InputError, match=words):
            command(bench)
    assert draft_text(bench) == text and not (bench / "rubrics/v2.yaml").exists()


def test_a_cell_replaces_its_own_words_but_not_those_edited_in_the_file(bench):
    bundong.reword("structure", {3: "First."}, bench)
    bundong.reword("structure", {3: "Second."}, bench)
    assert '3: "Second."  # too vague?' in draft_text(bench)
    edit(bench / "rubrics/draft.yaml", "Second.", "By hand.")
    with pytest.raises(bundong.InputError, match=r'line 23 was edited in the file, and says "By hand\."'):
        bundong.reword("structure", {3: "Second."}, bench)
    assert "Third." in bundong.reword("structure", {3: "Third."}, bench, overwrite=True).words.tolist()


@pytest.mark.parametrize(
    "levels",
    [
        "  # c",
        " {1: a}  # c",
        "\n    1:  # c\n    0: b",
        "\n    yes: |  # c\n      a\n\n    no: b",
        "\n    1:\n      anchors:\n      - text: a-b  # c\n      description: >\n        a\n",
        "\n    1:\n      description: a\n      anchors: []  # c",
        "\n    1:\n      description: a\n      # c\n    0: b",
    ],
)
def test_words_and_anchors_go_into_any_layout(tmp_path, levels):
    (tmp_path / "rubrics").mkdir()
    (tmp_path / "rubrics/v1.yaml").write_text(
        f"version: v1\ncriteria:\n- id: a\n  scale: 0-1\n  levels:{levels}"
    )
    words = 'x: "y" # z\n\u2028{w}'
    anchors = pd.DataFrame({"criterion": "a", "level": 1, "text": [words, "two", "two"]})
    assert bundong.take_anchors(anchors, tmp_path) == 2
    bundong.reword("a", {1: words, "question": words}, tmp_path)
    made = drafts.open_draft(open_workspace(tmp_path)).criterion("a")
    assert made.question == made.levels[1].description == made.anchors[-2].text == words
    assert "# c" in draft_text(tmp_path)


def test_an_edit_that_an_alias_would_spread_is_refused(bench):
    edit(bench / "rubrics/v1.0.yaml", "2: Voices rarely differ.", "2: &same Words.")
    edit(bench / "rubrics/v1.0.yaml", "2: Events are unconnected.", "2: *same")
    with pytest.raises(bundong.InputError, match="nothing was changed"):
        bundong.reword("structure", {2: "Other."}, bench)


def test_adopt_keeps_the_text_and_goes_on_after_a_kill(bench, monkeypatch, caplog):
    (bench / "bundong.yaml").write_text("rubric: v1.0\n")
    bundong.reword(workspace=bench)
    with pytest.raises(bundong.InputError, match=r"says the same as v1\.0"):
        bundong.adopt("v1.1", "Why", bench)
    edit(bench / "rubrics/draft.yaml", "Nothing happens.", "Nothing at all.")
    with pytest.raises(bundong.InputError, match="exists already"):
        bundong.adopt("V1.0", "Why", bench)
    note, writes, write = 'a: "b"\n# c', count(), drafts.write_file
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(drafts, "write_file", lambda *given: exit() if next(writes) else write(*given))
        bundong.adopt("v1.1", note, bench)
    lines = bundong.adopt("v1.1", note, bench).read_text().splitlines()
    assert lines[:3] == ["# Ours", "version: v1.1", "based_on: v1.0"]
    assert lines[4:] == COMMENTED.replace("Nothing happens.", "Nothing at all.").splitlines()[2:]
    assert open_workspace(bench).rubric("v1.1").note == note
    assert "based_on: v1.1" in draft_text(bench) and "pins `rubric: v1.0`" in caplog.text


def test_the_notebook_goes_from_a_cell_of_wording_to_the_table(bench, server, monkeypatch):
    monkeypatch.chdir(bench)
    code = "\n".join(cell["source"] for cell in shipped("13_drafts").cells if cell["cell_type"] == "code")
    found = {}
    exec(code.replace('# 3: "…"', '3: "Two voices clash."'), found)
    assert "<ins>clash.</ins>" in found["tried"]._repr_html_()
    assert sum("Two voices clash." in prompt_of(one.body) for one in server.requests) == 5
