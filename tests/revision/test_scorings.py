"""Scores that were given outside a try: in a review, a spot check, a probe or `stability`."""

import shutil

import pandas as pd
import pytest
import yaml

import bundong
from bundong import analysis
from bundong.files import read_entries
from bundong.study.golden import take_out
from bundong.study.measures import Charges
from bundong.study.opening import open_workspace
from support.bench import add_ratings, good, set_profile, write_scripts
from support.live import edit
from support.loopback import script_of
from support.reports import read, words
from support.season import is_letter
from support.small import SMALL_RUBRIC


@pytest.fixture(autouse=True)
def short_entries(bench, server):
    edit(bench / "bundong.yaml", "format: 2", "format: 2\nlimits: {min_characters: 0}")


def counted(root, version=None):
    return list(analysis.evidence_table(bundong.run_judge(root, version).study).counted)


def in_the_middle(body):
    return good(body) | ({} if is_letter(body) else {"score": 3})


def adopt_a_hint(root):
    bundong.reword("structure", {3: "A cause is seen on stage."}, root)
    bundong.adopt("v1.1", "Why", root)


def reviewed_before_they_are_rated(root):
    """Gives the file of their ratings."""
    ratings = (root / "golden/dev/ratings.csv").rename(root.with_name("ratings.csv"))
    bundong.review(root / "golden/dev/scripts", root)
    return ratings


@pytest.mark.slow
@pytest.mark.parametrize(("is_reworded", "expected"), [(False, [30, 30]), (True, [30, 0])])
def test_a_review_of_dev_is_a_try_of_that_wording(bench, is_reworded, expected):
    bundong.review(bench / "golden/dev/scripts", bench)
    if is_reworded:
        adopt_a_hint(bench)
    assert counted(bench) == expected


@pytest.mark.slow
@pytest.mark.parametrize(("is_reworded", "expected"), [(False, [30, 30]), (True, [30, 0])])
def test_a_review_under_another_id_is_a_review_of_the_criterion(bench, is_reworded, expected):
    renamed = yaml.safe_load(SMALL_RUBRIC) | {"version": "v0.9"}
    renamed["criteria"][1]["id"] = "plot"
    (bench / "rubrics/v0.9.yaml").write_text(yaml.safe_dump(renamed))
    bundong.review(bench / "golden/dev/scripts", bench, rubric="v0.9")
    if is_reworded:
        adopt_a_hint(bench)
    assert counted(bench) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first_reply", "expected"), [("good", ("met", "")), ("in the middle", ("undecided", "setback"))]
)
def test_a_wording_that_is_newer_than_a_review_is_held_to_its_scores(bench, server, first_reply, expected):
    server.reply = good if first_reply == "good" else in_the_middle
    bundong.collect([reviewed_before_they_are_rated(bench)], bench)
    server.reply = good
    adopt_a_hint(bench)
    for _ in ("here", "in a colleague's clone"):
        study = bundong.run_judge(bench).study
        evidence = study.evidence["structure"]
        assert (evidence.deciding.n, evidence.deciding.value, evidence.wordings_tried) == (30, 1, 2)
        assert analysis.standing(study, study.measures[1]) == expected
        shutil.rmtree(bench / "golden/private", ignore_errors=True)


@pytest.mark.slow
def test_a_wording_that_was_tried_before_a_review_is_not_held_to_it(bench, server):
    adopt_a_hint(bench)
    bundong.run_judge(bench)
    write_scripts(later := bench.with_name("later"), "N", 10)
    shutil.copytree(later / "scripts", bench / "golden/dev/scripts", dirs_exist_ok=True)
    server.reply = in_the_middle
    bundong.review(later / "scripts", bench, rubric="v1.0")
    server.reply = good
    add_ratings(later, bench / "golden/dev")
    look = bundong.run_judge(bench, "v1.1").study.evidence["structure"].deciding
    assert (look.n, look.charges.setback) == (40, 0)


def spot_checked(root, count):
    """Gives the folder with their texts and the whole panel's ratings."""
    write_scripts(inbox := root.with_name("inbox"), "N", count)
    bundong.run_judge(root)
    drawn = bundong.draw_spot_check(inbox / "scripts", "kim", root, count=count).with_name("scripts.csv")
    given = pd.read_csv(drawn)[["script_id"]].assign(criterion="structure", rater="kim", score=3)
    given.to_csv(root.with_name("given.csv"), index=False)
    bundong.collect_spot_check(root.with_name("given.csv"), root)
    return inbox


def test_a_spot_checked_script_that_is_moved_to_dev_does_not_count(bench):
    inbox = spot_checked(bench, 5)
    shutil.copytree(inbox / "scripts", bench / "golden/dev/scripts", dirs_exist_ok=True)
    add_ratings(inbox, bench / "golden/dev")
    assert counted(bench) == [30, 30]


@pytest.mark.slow
def test_scripts_that_are_picked_after_their_review_do_not_count_even_in_a_clone(bench):
    later = (bench / "golden/dev").rename(bench.with_name("later"))
    bundong.review(later / "scripts", bench)
    shutil.copytree(later, bench / "golden/dev", dirs_exist_ok=True)
    study = bundong.run_judge(bench).study
    assert analysis.standing(study, study.measures[1]) == ("undecided", "picked")
    shutil.rmtree(bench / "golden/private")
    assert counted(bench) == [0, 0]


def test_a_script_that_is_edited_after_it_was_scored_is_passed_over(bench):
    bundong.stability(bench)
    with (bench / "golden/dev/scripts/D-0.txt").open("a", encoding="utf-8") as script:
        script.write("가: 한 줄 더.\n")
    assert bundong.run_judge(bench).study.evidence["structure"].deciding.charges.passed_over == 1


def test_a_spot_checked_script_is_never_sealed_and_a_model_needs_no_sealed_scores(bench, tmp_path):
    write_scripts(pool := bench / "golden/pool", "Q", 6)
    inbox = spot_checked(bench, 10)
    shutil.copytree(inbox / "scripts", pool / "scripts", dirs_exist_ok=True)
    add_ratings(inbox, pool)
    bundong.keygen(bench, tmp_path / "keys/theatre.key")
    with pytest.raises(bundong.InputError, match="cannot be drawn from 6 scripts"):
        bundong.seal_pool(bench, holdout=7)
    bundong.seal_pool(bench, holdout=5)
    assert sum(script.startswith("N-") for script in open_workspace(bench).dev.ids) == 10
    with pytest.raises(bundong.InputError, match="scores the holdout itself"):
        bundong.seal_run(bench / "runs/v1.0/mine.csv", bench, judge="mine")


MISSED = ["D-0", "D-5", "D-10", "D-15", "D-20", "D-25"]  # all of level 1


def with_misses(body):
    is_missed = any(f"{script}번" in script_of(body) for script in MISSED)
    return good(body) | ({"score": 4} if is_missed and not is_letter(body) else {})


def name_as_anchors(root, scripts, version="v1.1"):
    """The anchors' words are the same whichever scripts they name."""
    rubric = yaml.safe_load(SMALL_RUBRIC) | {"version": version}
    anchors = [{"text": f"Example {at}"} | ({"script": one} if one else {}) for at, one in enumerate(scripts)]
    rubric["criteria"][1]["levels"][1] = {"description": "Nothing happens.", "anchors": anchors}
    (root / f"rubrics/{version}.yaml").write_text(yaml.safe_dump(rubric))


def branch_off(root, scripts):
    rubric = yaml.safe_load(SMALL_RUBRIC) | {"version": "v1.1"}
    rubric["criteria"][1]["branches"] = {"farce": {"question": "Is it funny?"}}
    (root / "rubrics/v1.1.yaml").write_text(yaml.safe_dump(rubric))
    rows = [f"{one},{'farce' if one in scripts else 'drama'}\n" for one in open_workspace(root).dev.ids]
    (root / "golden/dev/scripts.csv").write_text("script_id,genre\n" + "".join(rows))


def collect_for_the_missed(root, raters, score):
    rows = [f"{script},structure,{rater},{score}\n" for script in MISSED for rater in raters]
    root.with_name("again.csv").write_text("script_id,criterion,rater,score\n" + "".join(rows))
    bundong.collect([root.with_name("again.csv")], root, replace=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("way", "charge"),
    [
        ("taken out", "left_out"),
        ("cannot judge", "left_out"),
        ("replaced", "setback"),
        ("agreed", "setback"),
        ("named", "left_out"),
        ("branched off", "setback"),
    ],
)
def test_the_misses_of_a_review_cannot_be_shed_before_the_first_try(bench, server, way, charge):
    server.reply = with_misses
    if way == "named":
        name_as_anchors(bench, [None] * len(MISSED), "v1.0")
    bundong.collect([reviewed_before_they_are_rated(bench)], bench)
    if way == "taken out":
        take_out(bench / "golden/dev", open_workspace(bench).rubrics, MISSED)
    elif way == "branched off":
        branch_off(bench, MISSED)
    elif way == "named":
        name_as_anchors(bench, MISSED)
    else:
        raters = ["consensus"] if way == "agreed" else ["kim", "lee"]
        collect_for_the_missed(bench, raters, "cannot judge" if way == "cannot judge" else 4)
    study = bundong.run_judge(bench).study
    look = study.evidence["structure"].deciding
    assert look.value == 1 and getattr(look.charges, charge) and look.low > 0.7 > look.least
    shutil.rmtree(bench / "golden/private")  # as in a colleague's clone
    another = bundong.run_judge(bench, model="another").study.evidence["structure"].deciding
    assert getattr(another.charges, charge) == getattr(look.charges, charge)


def test_scripts_that_leave_dev_after_stability_are_left_out_until_they_are_back(bench):
    whole = shutil.copytree(bench / "golden/dev", bench.with_name("whole"))
    bundong.stability(bench)
    take_out(bench / "golden/dev", open_workspace(bench).rubrics, MISSED[:2])
    study = bundong.run_judge(bench).study
    look = study.evidence["structure"].deciding
    assert look.charges.left_out == 2 and look.least == pytest.approx(look.low - 4 * 2 / 30)
    assert "2 script(s) that were scored with these" in analysis.summary(study).open[0]
    shutil.copytree(whole, bench / "golden/dev", dirs_exist_ok=True)
    (bench / "golden/dev/scripts.csv").unlink()
    assert bundong.run_judge(bench).study.evidence["structure"].deciding.charges == Charges()


@pytest.mark.kernel
def test_reviewed_scripts_that_are_all_kept_are_met_and_the_certificate_tells_of_the_review(bench):
    bundong.collect([reviewed_before_they_are_rated(bench)], bench)
    collect_for_the_missed(bench, ["consensus"], 1)
    report = bundong.calibrate(bench)
    assert set(report.verdicts.values()) == {"met"}
    assert "A model had already scored 30 of those" in words(read(report.path.with_name("certificate.html")))


SCOUTS = {
    "stability": bundong.stability,
    "probe": lambda root, **options: bundong.probe(root, count=30, **options),
    "review": lambda root, **options: bundong.review(root / "golden/dev/scripts", root, **options),
}


@pytest.mark.parametrize(
    "scout", ["stability", *(pytest.param(name, marks=pytest.mark.slow) for name in ("probe", "review"))]
)
def test_a_judge_that_was_only_scouted_was_tried_and_its_rare_misses_weigh(bench, server, scout):
    def upside_down_once(body):
        is_missed = body["model"] == "other" and "D-0번" in script_of(body)
        return good(body) | ({"score": 5} if is_missed else {})

    server.reply = upside_down_once
    SCOUTS[scout](bench, model="other")
    study = bundong.run_judge(bench).study
    assert (study.evidence["structure"].judges_tried, study.evidence["structure"].deciding.n) == (2, 30)
    assert analysis.standing(study, study.measures[1]) == ("undecided", "rare_misses")
    record = (bench / "runs/tries.jsonl").read_bytes()
    bundong.run_judge(bench)
    assert (bench / "runs/tries.jsonl").read_bytes() == record


@pytest.mark.parametrize("is_reworded", [False, True])
def test_stability_spends_no_script_and_is_no_further_judge(bench, server, is_reworded):
    set_profile(bench, server, samples=3)
    bundong.stability(bench)
    if is_reworded:
        adopt_a_hint(bench)
    study = bundong.run_judge(bench).study
    assert [(own.deciding.n, own.deciding.charges) for own in study.evidence.values()] == [
        (30, Charges())
    ] * 2
    assert len(read_entries(bench / "runs/tries.jsonl")) == 2 + is_reworded


def test_a_scouting_that_comes_after_a_try_takes_nothing_from_it(bench):
    bundong.run_judge(bench)
    bundong.stability(bench, model="other")
    assert bundong.load_study(bench).evidence["structure"].judges_tried == 1


def test_an_epoch_that_was_only_scouted_gave_the_first_scores(bench, server):
    server.reply = lambda body: good(body) | {"score": 3}
    bundong.stability(bench)
    server.reply = good
    edit(bench / "bundong.yaml", "model: m", "model: m\n    epoch: 2")
    study = bundong.run_judge(bench).study
    assert study.evidence["structure"].deciding.value == 1
    assert analysis.standing(study, study.measures[1]) == ("undecided", "setback")


def test_git_never_sees_the_scores(bench):
    bundong.stability(bench)
    assert (bench / "golden/private/scorings.jsonl").exists()
    assert (bench / "golden/private/.gitignore").read_text() == "*\n"
