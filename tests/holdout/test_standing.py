"""No page shows green for a judge that failed its final check, and none forgets an override."""

import json
import random
import shutil

import pandas as pd
import pytest

import bundong
from bundong import analysis
from bundong.analysis.trust import after_checks, overfitted_criteria
from support.pools import CRITERIA, IDS, append, held, ledger, level, scores, write
from support.reports import badges, first_screen, read, words
from support.small import SMALL_RUBRIC


def dev_ids(root):
    return [script for script in IDS if script not in held(root)]


@pytest.fixture
def overfitted(sealed, tmp_path):
    """`theirs` is perfect on dev and upside down on the holdout."""
    bundong.freeze(sealed)
    bundong.run_judge(sealed, judge=scores(tmp_path / "theirs.csv", dev_ids(sealed)))
    bundong.seal_run(
        scores(tmp_path / "held.csv", held(sealed), lambda s: 6 - level(s)), sealed, judge="theirs"
    )
    return sealed


@pytest.mark.slow
def test_a_failed_check_lowers_every_report_and_the_index(overfitted, tmp_path):
    root = overfitted
    earlier = bundong.load_study(root, judge="theirs")
    whole = bundong.write_report(earlier, root)
    part = bundong.write_report(bundong.load_study(root, None, "theirs", "main"), root, "main")
    assert whole.all_met and part.all_met
    bundong.check_holdout(root, judge="theirs")
    for page in (whole.path, part.path):
        assert badges(first_screen(page)) == ["not_met"] * 2
        assert 'class="alarm">The final check failed' in first_screen(page)
        assert set(json.loads(read(page.parent / "run.json"))["verdicts"].values()) == {"not_met"}
    assert set(badges(read(root / "reports/index.html"))) == {"not_met"}
    assert not bundong.write_report(earlier, root).all_met
    shutil.copy(tmp_path / "theirs.csv", tmp_path / "renamed.csv")
    renamed = bundong.run_judge(root, judge=tmp_path / "renamed.csv").study
    assert list(analysis.summary(renamed).verdict) == ["not_met"] * 2


@pytest.mark.kernel
def test_strict_fails_after_random_scores_of_the_demos_holdout(demo, cli, tmp_path):
    sealed = [f"A-{n:03}" for n in range(1, 31) if f"A-{n:03}" not in bundong.load_ratings(demo).golden.ids]
    draw = random.Random(0)
    rows = [(s, c.id, draw.randint(1, 5)) for s in sealed for c in bundong.load_ratings(demo).rubric.criteria]
    pd.DataFrame(rows, columns=["script_id", "criterion", "score"]).to_csv(tmp_path / "held.csv", index=False)
    shutil.copy(demo / "runs/v1.0/recorded.csv", demo / "runs/v1.0/lucky.csv")
    bundong.seal_run(tmp_path / "held.csv", demo, judge="lucky")
    scope = ["--workspace", demo, "--judge", "lucky"]
    assert (
        cli("final-check", *scope, "--key", demo / "golden/holdout/demo-key.txt", "--reason", "r").code == 1
    )
    result = cli("calibrate", *scope, "--strict", "--json")
    verdicts = json.loads(result.out)["verdicts"].values()
    assert result.code == 1 and "not_met" in verdicts and "met" not in verdicts


@pytest.mark.parametrize(
    ("verdict", "failed", "due", "standing"),
    [
        ("met", [], [], "met"),
        ("met", ["other"], [], "met"),
        ("met", ["all"], [], "undecided"),
        ("met", ["mine", "all"], ["time"], "not_met"),
        ("undecided", [], ["time"], "due"),
        ("blocked", ["mine"], ["time"], "blocked"),
    ],
)
def test_what_comes_after_calibration_only_lowers_a_verdict(verdict, failed, due, standing):
    assert after_checks(verdict, "mine", failed, due).verdict == standing


def test_a_gap_that_was_blocked_at_the_check_counts_once_the_gate_is_overridden():
    gaps = pd.DataFrame({"criterion": ["a", "b"], "verdict": "blocked", "ci_low": [0.4, -0.1]})
    assert overfitted_criteria(gaps, 0.1) == ["a"]


@pytest.mark.parametrize("judge", ["baseline", "theirs"])
@pytest.mark.slow
def test_an_override_stays_with_its_run_until_it_is_lifted(overfitted, judge):
    root = overfitted
    write(root / "bundong.yaml", "bars: {human_alpha: 1}")
    ratings = root / "golden/dev/ratings.csv"
    (root / "golden/frozen.json").unlink()
    table = pd.read_csv(ratings)
    table.loc[:3, "score"] = [1, 5, 1, 5]
    table.to_csv(ratings, index=False)
    report = bundong.write_report(bundong.run_judge(root, judge=judge, override_gate="a pilot").study, root)
    assert "blocked" not in report.verdicts.values()
    bundong.run_judge(root, judge=judge)
    check = bundong.check_holdout(root, judge=judge)
    assert "with this reason: a pilot" in first_screen(report.path)
    assert "gate overridden, for this reason: a pilot" in read(check.path)
    assert json.loads(read(check.path.with_name("result.json")))["override_gate"] == "a pilot"
    assert ledger(root, "result")[-1]["override_gate"] == "a pilot"
    assert bundong.run_judge(root, judge=judge, lift_override=True).study.override == ""


@pytest.mark.slow
def test_a_new_round_on_dev_alone_is_on_the_checks_page_and_record(sealed):
    write(sealed / "rubrics/v1.1.yaml", SMALL_RUBRIC.replace("v1.0", "v1.1"))
    rows = [
        f"{s},{CRITERIA[1]},{rater},{level(s)},,,v1.1\n" for s in dev_ids(sealed) for rater in ("kim", "lee")
    ]
    append(sealed / "golden/dev/ratings.csv", "".join(rows))
    bundong.run_judge(sealed, "v1.1", "baseline")
    check = bundong.check_holdout(sealed, "v1.1", "baseline")
    assert "rated again and the sealed ones were not (Structure)" in words(read(check.path))
    assert ledger(sealed, "result")[-1]["rated_again_on_dev"] == ["structure"]
    assert "(Structure)" in first_screen(bundong.write_report(bundong.load_study(sealed), sealed).path)
