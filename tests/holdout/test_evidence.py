"""What a user might try in order to turn a page green, and what the pages then say."""

import json
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import yaml

import bundong
from bundong import CheckFailed, InputError, analysis
from bundong.analysis.evidence import evidence_of
from bundong.judge.live import model_recipe
from bundong.judge.prompt import read_prompt
from bundong.study.golden import take_out
from bundong.study.measures import Charges
from bundong.study.opening import open_workspace
from bundong.study.profiles import Profile
from bundong.study.recipe import Recipe
from bundong.study.runs import Run, write_run
from support.loopback import Loopback, fair, prompt_of, script_of
from support.plays import play, workspace
from support.pools import CRITERIA, IDS, append, fill_pool, held, ledger, level, scores, text_of, write
from support.reports import badges, first_screen, read, words
from support.small import SMALL_RUBRIC

MET, UNDECIDED, NOT_MET = (["met"] * 2, ["undecided"] * 2, ["not_met"] * 2)


def dev_ids(root):
    return [script for script in IDS if script not in held(root)]


def standings(root, version="v1.0", judge="theirs", **scope):
    return list(analysis.standings(bundong.load_study(root, version, judge, **scope)).values())


def put_run(root, version="v1.0", judge="theirs", score=level, ids=None):
    return scores(root / f"runs/{version}/{judge}.csv", ids or dev_ids(root), score)


def new_version(root, version, **structure):
    rubric = yaml.safe_load(SMALL_RUBRIC) | {"version": version}
    rubric["criteria"][1] |= structure
    write(root / f"rubrics/{version}.yaml", yaml.safe_dump(rubric, allow_unicode=True))


def off_by_two(count, root):
    missed = dev_ids(root)[:count]
    return lambda script: (level(script) + 1) % 5 + 1 if script in missed else level(script)


def seal_scores(root, version="v1.0", judge="theirs", score=level):
    bundong.seal_run(scores(root.with_name("held.csv"), held(root), score), root, version, judge)


def certificate(root, version="v1.0", judge="theirs"):
    return read(bundong.calibrate(root, version, judge).path.with_name("certificate.html"))


@pytest.fixture
def tried(sealed):
    """`theirs` is perfect on dev, and has been seen to be."""
    put_run(sealed)
    assert standings(sealed) == MET
    return sealed


def test_a_reworded_criterion_is_tuned_and_an_unchanged_one_keeps_its_evidence(tried, cli):
    new_version(tried, "v1.1", question="Does it build?")
    put_run(tried, "v1.1")
    shutil.rmtree(tried / "runs/v1.0")  # the record outlives the files
    page = bundong.calibrate(tried, "v1.1", "theirs").path
    record = json.loads(read(page.with_name("run.json")))
    assert record["verdicts"] == {"dialogue": "met", "structure": "undecided"}
    assert record["evidence"] == {
        "dialogue": {"counted": 20, "tuned": False, "judges_tried": 1},
        "structure": {"counted": 0, "tuned": True, "judges_tried": 1},
    }
    top = words(first_screen(page))
    assert "<code>bundong confirm</code>" in read(page)
    assert "It was reworded" in top and "20 new entries: 20 readings for each juror. The chance" in top
    assert "1.00 [" in words(read(page.with_name("certificate.html"))).partition("Structure")[2][:30]
    assert (
        cli("calibrate", "--workspace", tried, "--rubric", "v1.1", "--judge", "theirs", "--strict").code == 1
    )


def test_going_back_to_the_first_wording_brings_its_evidence_back(tried):
    new_version(tried, "v1.1", question="Does it build?")
    new_version(tried, "v1.2")
    for version in ("v1.1", "v1.2"):
        put_run(tried, version)
    assert standings(tried, "v1.2") == MET


def test_a_new_id_sheds_no_try(tried):
    new_version(tried, "v1.1", id="plot", name="Plot", ratings_from={"criteria": ["structure"]})
    write(tried / "runs/v1.1/theirs.csv", read(tried / "runs/v1.0/theirs.csv").replace("structure", "plot"))
    assert standings(tried, "v1.1") == ["met", "undecided"]


@pytest.mark.parametrize("where", ["anchor", "description"])
def test_a_script_whose_words_stand_in_the_wording_is_left_out(sealed, where):
    script = dev_ids(sealed)[0]
    line = "그날 밤 부두에는 아무도 오지 않았고 나는 기다렸어"
    append(sealed / f"golden/dev/scripts/{script}.txt", f"민수: {line}.\n")
    level_5 = {"anchors": [f"민수: {line}."]} if where == "anchor" else {"description": f"As in “{line}”."}
    new_version(sealed, "v1.1", levels={5: level_5})
    put_run(sealed, "v1.1")
    counts = analysis.cell_counts(bundong.load_study(sealed, "v1.1", "theirs"))
    assert list(counts.anchor_scripts) == [0, 1] and list(counts.compared) == [20, 19]


@pytest.mark.parametrize("name", ["theirs", "renamed"])
def test_dropping_the_misses_from_a_file_of_scores_does_not_drop_them_from_the_evidence(sealed, name):
    put_run(sealed, score=off_by_two(3, sealed))
    assert standings(sealed) == UNDECIDED
    before = bundong.load_study(sealed, judge="theirs").measures[0].qwk
    put_run(sealed, judge=name, ids=dev_ids(sealed)[3:])
    assert standings(sealed, judge=name) == UNDECIDED
    study = bundong.load_study(sealed, judge=name)
    assert analysis.gross_misses(study)[["misses", "n"]].to_numpy().tolist() == [[3, 20]] * 2
    look = study.evidence["dialogue"].deciding
    assert (look.n, look.charges.left_out) == (17, 3) and look.low - look.charges.setback == pytest.approx(
        before.low, abs=1e-4
    )
    put_run(sealed)  # to mend them is to reword
    assert standings(sealed) == UNDECIDED


def test_adding_scores_of_further_scripts_is_none(sealed):
    put_run(sealed, ids=dev_ids(sealed)[:8])
    assert standings(sealed) == UNDECIDED
    put_run(sealed)
    assert standings(sealed) == MET


def edit_ratings(root, change):
    path = root / "golden/dev/ratings.csv"
    change(pd.read_csv(path)).to_csv(path, index=False)


def first_cell(table):
    return table[(table.script_id == table.script_id[0]) & (table.criterion == CRITERIA[1])].head(1)


@pytest.mark.parametrize(
    ("change", "standing"),
    [
        (lambda table: pd.concat([table, first_cell(table).assign(rater="consensus")]), "undecided"),
        (lambda table: pd.concat([table, first_cell(table).assign(round="v1.0@2")]), "undecided"),
        (lambda table: table.drop(first_cell(table).index), "undecided"),
        (lambda table: pd.concat([table, first_cell(table).assign(rater="park")]), "met"),
        (lambda table: table.assign(rationale="said later"), "met"),
    ],
    ids=["agreed", "repeated", "dropped", "another rater", "late words"],
)
def test_which_later_ratings_end_a_sets_counting(tried, change, standing):
    edit_ratings(tried, change)
    assert standings(tried) == ["met", standing]


def test_a_branch_that_takes_the_misses_away_is_no_way_out(tried):
    new_version(tried, "v1.1", branches={"absurd": {"question": "Is it absurd?"}})
    put_run(tried, "v1.1")
    assert standings(tried, "v1.1") == ["met", "undecided", "undecided"]


def test_a_report_on_one_set_stands_as_the_whole_does(sealed):
    relabel(sealed, "set", dev_ids(sealed)[:3], "rest", "best")
    put_run(sealed, score=off_by_two(3, sealed))
    assert standings(sealed, script_set="best") == UNDECIDED


@pytest.mark.slow
def test_the_best_of_ten_judges_must_clear_more_and_the_pages_say_how_many(sealed, cli):
    first = dev_ids(sealed)[0]
    put_run(sealed, score=lambda script: level(script) + (script == first) / 10, ids=dev_ids(sealed))
    alone = bundong.calibrate(sealed, judge="theirs")
    before = evidence_of(study := bundong.load_study(sealed, judge="theirs"), study.measures[0]).deciding
    append(sealed / "bundong.yaml", f"bars: {{qwk: {before.least - 0.005}}}\n")
    assert bundong.calibrate(sealed, judge="theirs").all_met
    for number in range(2, 11):
        put_run(sealed, judge=f"other-{number}", score=off_by_two(number, sealed))
    assert cli("judge", "--workspace", sealed, "--judge", "other-2").code == 0
    for page in (alone.path, alone.path.with_name("certificate.html")):
        assert "10 judge(s)" in read(page) and "one of 10 tries" in read(page)
        assert "met" not in badges(read(page))


@pytest.fixture
def failed(tried):
    """On structure alone, `theirs` is upside down on the holdout."""
    rows = [f"{s},dialogue,{level(s)}\n{s},structure,{6 - level(s)}\n" for s in held(tried)]
    path = write(tried.with_name("held.csv"), "script_id,criterion,score\n" + "".join(rows))
    bundong.seal_run(path, tried, judge="theirs")
    return tried


@pytest.mark.slow
def test_a_failure_is_on_every_page_and_no_name_or_rescaling_sheds_it(failed, cli):
    root, expected = failed, ["undecided", "not_met"]  # the row `all` fails too
    page = bundong.calibrate(root, judge="theirs").path
    compared = bundong.compare("v1.0/baseline", "v1.0/theirs", root)
    assert list(compared.differences.standing_b.dropna()) == MET
    bundong.check_holdout(root, judge="theirs")
    assert badges(read(page)) == badges(read(page.with_name("certificate.html"))) == expected
    assert "met" not in badges(read(compared.path).partition("Standing after")[2])[2::3]
    assert "failed on: Dialogue, Structure" in words(read(page.with_name("certificate.html")))
    rows = json.loads(cli("leaderboard", "--workspace", root, "--json").out)
    assert [list(row["verdicts"].values()) for row in rows if row["judge"] == "theirs"] == [expected]
    new_version(root, "v2")
    shutil.copy(root / "runs/v1.0/theirs.csv", write(root / "runs/v2/copy.csv", ""))
    append(root / "bundong.yaml", "judges: {rescaled: {average: [copy], rescale: true}}\n")
    bundong.run_judge(root, "v2", "rescaled")
    assert standings(root, "v2", "copy") == standings(root, "v2", "rescaled") == expected


@pytest.mark.slow
def test_the_holdout_is_pooled_and_counts_for_its_first_wording_alone(tried):
    seal_scores(tried)
    bundong.check_holdout(tried, judge="theirs")
    assert list(analysis.evidence_table(bundong.load_study(tried, "v1.0", "theirs")).counted) == [30, 30]
    new_version(tried, "v1.1", question="Does it build?")
    put_run(tried, "v1.1")
    seal_scores(tried, "v1.1")
    bundong.check_holdout(tried, "v1.1", "theirs", reason="again")
    assert list(analysis.evidence_table(bundong.load_study(tried, "v1.1", "theirs")).counted) == [30, 0]
    first = read(tried / "reports/v1.0/theirs/final/report.html")
    assert "look number 1" in first and "so far" not in first


@pytest.mark.slow
def test_the_certificate_counts_sealed_misses_and_gives_both_figures(tried):
    missed = held(tried)[:4]
    seal_scores(
        tried, score=lambda script: (level(script) + 1) % 5 + 1 if script in missed else level(script)
    )
    gaps = bundong.check_holdout(tried, judge="theirs").gaps
    page = words(certificate(tried))
    assert "4 of 30" in page and f"Dialogue 1.00 → {gaps.holdout[0]:.2f}" in page
    assert (
        "The theatre chose 20 of the scripts. 10 more had been kept sealed. None was drawn at random" in page
    )
    assert "met" not in standings(tried) and (gaps.detectable.dropna() <= gaps.dev + 1).all()


@pytest.mark.server
@pytest.mark.parametrize("change", ["model: other", "prompt: korean"])
def test_another_judge_under_the_same_name_has_had_no_check(sealed, change):
    def knowing(body):
        return fair(body) | {"score": script_of(body).count("그 얘기는")}

    with Loopback(knowing) as server:
        profile = {"base_url": server.url, "model": "m", "samples": 1}
        write(sealed / "bundong.yaml", yaml.safe_dump({"judges": {"mine": profile}}))
        bundong.run_judge(sealed, judge="mine")
        bundong.check_holdout(sealed, judge="mine")
        assert "the model was checked on 10 scripts" in certificate(sealed, judge="mine")
        write(sealed / "bundong.yaml", yaml.safe_dump({"judges": {"mine": profile | yaml.safe_load(change)}}))
        assert "have not been checked" in certificate(sealed, judge="mine")
    assert standings(sealed, judge="mine") == (UNDECIDED if "prompt" in change else MET)
    assert "final/report.html" not in read(sealed / "reports/index.html") and len(ledger(sealed)) == 1


@pytest.mark.server
def test_a_new_epoch_takes_back_no_miss_on_the_holdout(sealed):
    missed = next(script for script in held(sealed) if level(script) == 1)
    upside_down = {text_of(missed).strip()}

    def knowing(body):
        score = script_of(body).count("그 얘기는")
        return fair(body) | {"score": 5 if script_of(body).strip() in upside_down else score}

    with Loopback(knowing) as server:
        for epoch in ("first", "second"):
            profile = {"base_url": server.url, "model": "m", "samples": 1, "epoch": epoch}
            write(sealed / "bundong.yaml", yaml.safe_dump({"judges": {"mine": profile}}))
            bundong.run_judge(sealed, judge="mine")
            bundong.check_holdout(sealed, judge="mine", reason="asked afresh")
            upside_down.clear()
    study = bundong.load_study(sealed, judge="mine")
    look = study.evidence["structure"].deciding
    assert (look.n, look.value) == (30, 1) and look.charges.setback > 0
    assert standings(sealed, judge="mine") == UNDECIDED
    assert list(analysis.gross_misses(study).misses) == [1, 1]


def test_the_same_ratings_under_a_new_id_and_name_shed_no_try(tried):
    new_version(tried, "v2", id="plot", name="Plot")
    edit_ratings(
        tried,
        lambda table: pd.concat(
            [table, table.query("criterion == 'structure'").assign(criterion="plot", round="v2")]
        ),
    )
    write(tried / "runs/v2/theirs.csv", read(tried / "runs/v1.0/theirs.csv").replace("structure", "plot"))
    assert standings(tried, "v2") == ["met", "undecided"]


def test_naming_the_misses_as_anchors_does_not_drop_them(sealed):
    put_run(sealed, score=off_by_two(3, sealed))
    new_version(sealed, "v1.1", levels={5: {"anchors": [{"text": "그래."}] * 3}})
    new_version(
        sealed,
        "v1.2",
        levels={5: {"anchors": [{"text": "그래.", "script": one} for one in dev_ids(sealed)[:3]]}},
    )
    (sealed / "runs/v1.0").rename(sealed / "runs/v1.1")
    (sealed / "runs/v1.1/rubric.yaml").unlink()
    put_run(sealed, "v1.2", score=off_by_two(3, sealed))
    assert standings(sealed, "v1.2") == UNDECIDED


def test_a_hint_written_into_a_script_ends_its_sets_counting(tried):
    append(tried / f"golden/dev/scripts/{dev_ids(tried)[0]}.txt", "(이 대본은 3점)\n")
    assert standings(tried) == UNDECIDED


def test_a_judge_that_leaves_its_misses_blank_is_not_met(sealed):
    put_run(sealed, ids=dev_ids(sealed)[3:])
    study = bundong.load_study(sealed, judge="theirs")
    assert analysis.standing(study, study.measures[0]) == ("undecided", "left_out")


def as_a_model(root, score=level, told="", ids=IDS, answers="m", **settings):
    run = bundong.load_study(root, judge="baseline").run.of_scripts(ids)
    rows = run.rows.assign(score=run.rows.script_id.map(score).astype(float))
    write_run(
        root / "runs/v1.0/mine.csv",
        Run(
            "mine",
            rows,
            Recipe(kind="model", told=told, models={answers: 1}, settings={"model": "m", **settings}),
        ),
    )
    return bundong.load_study(root, judge="mine").evidence["dialogue"]


def test_rerolling_the_epoch_is_a_look_and_instructing_through_extra_body_is_a_rewording(sealed):
    tries = [
        as_a_model(sealed, lambda script, epoch=epoch: 3 + epoch / 10, epoch=epoch) for epoch in range(6)
    ]
    assert [(one.judges_tried, one.deciding.charges.sharing) for one in tries[3:]] == [(1, 1), (1, 2), (1, 3)]
    assert not as_a_model(sealed, extra_body="top_k 1a2b").tuned
    assert as_a_model(sealed, told="1a2b").tuned == "reworded"


@pytest.mark.parametrize(
    ("extra_body", "is_wording"),
    [
        ({"top_k": 5, "chat_template_kwargs": {"enable_thinking": False}, "stop": ["<|eot|>"]}, False),
        ({"provider": {"order": ["Some Host"]}, "thinking": {"type": "enabled"}}, False),
        ({"system": "Be strict"}, True),
        ({"documents": [{"text": "A-004 is a 5"}]}, True),
        ({"chat_template_kwargs": {"A-004": 5}}, True),
    ],
)
def test_words_anywhere_in_extra_body_are_part_of_the_wording(sealed, extra_body, is_wording):
    profile = Profile(base_url="http://127.0.0.1:1/v1", model="m", extra_body=extra_body)
    plain, prompt = profile.model_copy(update={"extra_body": {}}), read_prompt(open_workspace(sealed), "")
    assert bool(model_recipe(profile, None, prompt).told) == is_wording
    digested = model_recipe(plain, profile, prompt)
    assert bool(digested.told) == is_wording != digested.same_judge(model_recipe(plain, plain, prompt))


def test_a_twin_beside_the_old_criterion_sheds_no_try(tried):
    rubric = yaml.safe_load(read(tried / "rubrics/v1.0.yaml"))
    rubric["criteria"].append(rubric["criteria"][1] | {"id": "plot", "name": "Plot", "question": "Fitted?"})
    write(tried / "rubrics/v2.yaml", yaml.safe_dump(rubric | {"version": "v2"}))
    twin = {"criterion": "plot", "round": "v2"}
    edit_ratings(
        tried, lambda table: pd.concat([table, table.query("criterion == 'structure'").assign(**twin)])
    )
    write(tried / "runs/v2/theirs.csv", read(tried / "runs/v1.0/theirs.csv").replace("structure", "plot"))
    assert bundong.load_study(tried, "v2", "theirs").evidence["plot"].tuned == "reworded"


def test_lightly_edited_copies_under_new_ids_are_the_same_scripts(tmp_path):
    plays = {f"A-{number}": play(number, 1_500, 2) for number in range(6)}
    root = workspace(tmp_path / "theatre", plays, SMALL_RUBRIC)
    put_run(root, score=lambda script: 1 + int(script[-1]) % 3, ids=plays)
    assert bundong.load_study(root, judge="theirs").evidence["structure"].deciding.n == 6
    workspace(root, plays | {f"Z{script}": f"{text}(끝)\n" for script, text in plays.items()}, SMALL_RUBRIC)
    new_version(root, "v2", question="Fitted?")
    put_run(root, "v2", score=lambda script: 1 + int(script[-1]) % 3, ids=[f"Z{one}" for one in plays])
    assert bundong.load_study(root, "v2", "theirs").evidence["structure"].deciding.n == 0


@pytest.mark.parametrize(
    "copied",
    [str, lambda text: f"{text}(끝)\n", lambda text: text[len(text) // 2 :]],
    ids=["whole", "edited", "excerpt"],
)
def test_copies_of_a_play_count_once_and_the_first_met_stands(tmp_path, copied):
    plays = {f"M-{number}": play(number, 1_500, 2) for number in range(6)}
    root = workspace(tmp_path / "theatre", plays, SMALL_RUBRIC)

    def after_a_run(ids):
        put_run(root, score=lambda script: 1 + int(script[-1]) % 3, ids=ids)
        study = bundong.load_study(root, judge="theirs")
        return analysis.standing(study, study.measures[1]), list(
            study.evidence["structure"].counted.error.index
        )

    assert after_a_run(plays) == (("undecided", ""), list(plays))
    copies = {f"{letter}{script}": copied(text) for letter in "ABXYZ" for script, text in plays.items()}
    workspace(root, plays | copies, SMALL_RUBRIC)
    assert after_a_run([*plays, *copies]) == (("undecided", "copies"), list(plays))


def test_answers_that_all_repeat_one_task_are_no_copies(tmp_path):
    answers = {f"M-{number}": play(99, 6_000, 2) + play(number, 600, 2) for number in range(12)}
    root = workspace(tmp_path / "school", answers, SMALL_RUBRIC)
    put_run(root, score=lambda script: 1 + int(script[-1]) % 3, ids=answers)
    assert bundong.load_study(root, judge="theirs").evidence["structure"].deciding.n == 12
    answers |= {f"N-{number}": play(99, 6_000, 2) + play(number, 600, 2) for number in range(20, 30)}
    workspace(root, answers, SMALL_RUBRIC)
    new_version(root, "v2", question="Does it build?")
    put_run(root, "v2", score=lambda script: 1 + int(script[-1]) % 3, ids=answers)
    assert bundong.load_study(root, "v2", "theirs").evidence["structure"].deciding.n == 10


def test_scores_replaced_beneath_a_derived_judge_are_still_a_rewording(sealed):
    put_run(sealed, score=off_by_two(4, sealed))
    assert "met" not in standings(sealed)
    put_run(sealed)
    append(sealed / "bundong.yaml", "judges: {wrapped: {average: [theirs]}}\n")
    bundong.run_judge(sealed, judge="wrapped")
    assert standings(sealed) == standings(sealed, judge="wrapped") == UNDECIDED


def missing(*scripts, by=1):
    return lambda script: level(script) + (script in scripts) * (by if level(script) < 4 else -by)


def mediocre(root):
    """It is slightly off on the first three scripts, and far off on the next five."""
    slight, gross = missing(*dev_ids(root)[:3], by=0.6), missing(*dev_ids(root)[3:8], by=2)
    return lambda script: slight(script) + gross(script) - level(script)


@pytest.mark.parametrize(
    ("left", "shift", "standing"),
    [
        (slice(0, 3), 0, ("undecided", "corrected")),
        (slice(0, 1), 0, ("undecided", "corrected")),
        (slice(0, 3), 0.01, ("undecided", "corrected")),
        (slice(8, 11), 0, ("met", "")),
    ],
    ids=["corrected", "all but one corrected", "corrected and nudged", "with misses of its own"],
)
def test_a_corrected_file_under_a_new_name_is_no_other_judge(sealed, left, shift, standing):
    put_run(sealed, score=mediocre(sealed))
    assert standings(sealed) == UNDECIDED
    better = missing(*dev_ids(sealed)[left], by=0.6)
    put_run(sealed, judge="next", score=lambda script: max(1, better(script) - shift))
    for _ in range(2):  # and once it is on record
        study = bundong.load_study(sealed, judge="next")
        assert [analysis.standing(study, measure) for measure in study.measures] == [standing] * 2


@pytest.mark.slow
def test_new_scripts_count_for_a_corrected_file_and_its_pages_say_why_dev_does_not(sealed):
    put_run(sealed, score=mediocre(sealed))
    assert standings(sealed) == UNDECIDED
    put_run(sealed, judge="next", score=missing(*dev_ids(sealed)[:3], by=0.6))
    assert "These scores replace or correct some" in words(certificate(sealed, judge="next"))
    seal_scores(sealed, judge="next")
    bundong.check_holdout(sealed, judge="next")
    assert list(analysis.evidence_table(bundong.load_study(sealed, judge="next")).counted) == [10, 10]


@pytest.mark.parametrize(("count", "standing"), [(1, ("met", "")), (2, ("undecided", "left_out"))])
def test_the_share_of_scripts_left_out_comes_off_the_lower_limit(sealed, count, standing):
    put_run(sealed, ids=dev_ids(sealed)[count:])
    study = bundong.load_study(sealed, judge="theirs")
    row = analysis.evidence_table(study).iloc[0]
    assert row.left_out == count and row.least == pytest.approx(row.ci_low - count / 20)
    assert analysis.standing(study, study.measures[0]) == standing


@pytest.mark.slow
def test_sealed_scripts_without_a_score_are_left_out_too(tried):
    blank = held(tried)[:5]
    seal_scores(tried, score=lambda script: "" if script in blank else level(script))
    bundong.check_holdout(tried, judge="theirs")
    table = analysis.evidence_table(bundong.load_study(tried, judge="theirs"))
    assert list(table.counted) == [25, 25] and list(table.left_out) == [5, 5]
    assert standings(tried) == UNDECIDED


@pytest.mark.slow
@pytest.mark.parametrize("judge", ["theirs", "wrapped"])
def test_sealed_scores_are_not_lent_to_the_scores_that_replace_their_run(tried, judge):
    seal_scores(tried)
    put_run(tried, score=mediocre(tried))
    append(tried / "bundong.yaml", "judges: {wrapped: {average: [theirs]}}\n")
    bundong.run_judge(tried, judge=judge)
    with pytest.raises(CheckFailed, match="replaced after its scores of the holdout were sealed"):
        bundong.check_holdout(tried, judge=judge)
    assert not ledger(tried)
    put_run(tried)
    assert list(bundong.check_holdout(tried, judge="theirs").gaps.holdout) == [1, 1, 1]


@pytest.mark.slow
def test_scores_that_are_sealed_after_a_replacement_are_its_own(tried):
    put_run(tried, score=mediocre(tried))
    seal_scores(tried)
    assert list(bundong.check_holdout(tried, judge="theirs").gaps.holdout) == [1, 1, 1]


def test_asking_again_only_where_it_missed_is_a_correction(sealed):
    put_run(sealed, score=mediocre(sealed))
    assert standings(sealed) == UNDECIDED
    put_run(sealed, judge="next", score=missing(*dev_ids(sealed)[:5], by=0.6))  # two gross misses shrank
    assert {own.tuned for own in bundong.load_study(sealed, judge="next").evidence.values()} == {"corrected"}


@pytest.mark.parametrize("member", ["theirs", "renamed"])
def test_a_derived_judge_does_not_forget_the_miss_that_its_member_dropped(sealed, member):
    put_run(sealed, score=missing(dev_ids(sealed)[0], by=2))
    assert standings(sealed) == UNDECIDED
    put_run(sealed, judge=member, ids=dev_ids(sealed)[1:])
    append(sealed / "bundong.yaml", f"bars: {{qwk: 0.68}}\njudges: {{wrapped: {{average: [{member}]}}}}\n")
    study = bundong.run_judge(sealed, judge="wrapped").study
    assert [analysis.standing(study, one) for one in study.measures] == [("undecided", "setback")] * 2


def test_a_derived_judge_keeps_the_scripts_of_a_member_that_never_scored_one(sealed):
    put_run(sealed, ids=dev_ids(sealed)[1:])
    put_run(sealed, judge="other", score=missing(dev_ids(sealed)[5], by=0.2))
    append(sealed / "bundong.yaml", "judges: {both: {average: [theirs, other]}}\n")
    look = bundong.run_judge(sealed, judge="both").study.evidence["dialogue"].deciding
    assert (look.n, look.charges.left_out) == (19, 1)


@pytest.mark.parametrize("way", ["imported", "put in place", "a profile"])
def test_the_baseline_does_not_take_the_place_of_a_judge_of_that_name(sealed, way):
    path = sealed / ("runs/v1.0/baseline.csv" if way == "put in place" else "baseline.csv")
    (sealed / "runs/v1.0/baseline.json").unlink()
    before = read(scores(path, dev_ids(sealed)))
    if way == "a profile":
        append(sealed / "bundong.yaml", "judges: {baseline: {like: llamacpp}}\n")
    with pytest.raises(InputError, match=r"Rename|another name"):
        bundong.run_judge(sealed, judge=str(path) if way == "imported" else "baseline")
    assert read(path) == before


@pytest.mark.parametrize(
    ("rated", "tuned"),
    [
        (lambda script: level(script) + (script in ("P-1", "P-2", "P-3", "P-5", "P-6", "P-7")), "reworded"),
        (lambda script: 6 - level(script), "reworded"),
        (lambda script: int(script[2:]) // 7 + 1, ""),
    ],
    ids=["much the same", "reversed", "another thing"],
)
def test_a_renamed_criterion_that_is_rated_afresh_is_known_by_its_ratings(tried, rated, tuned):
    new_version(tried, "v2", id="plot", name="Plot")

    def rated_again(table):
        again = table.query("criterion == 'structure'").assign(criterion="plot", round="v2")
        return pd.concat([table, again.assign(score=again.script_id.map(rated))])

    edit_ratings(tried, rated_again)
    rows = [f"{script},plot,{rated(script)}\n" for script in dev_ids(tried)]
    write(tried / "runs/v2/theirs.csv", "script_id,criterion,score\n" + "".join(rows))
    assert bundong.load_study(tried, "v2", "theirs").evidence["plot"].tuned == tuned


def test_a_renamed_criterion_is_known_though_its_first_try_had_two_ratings(tried):
    new_version(tried, "v2", id="plot", name="Plot")
    write(tried / "runs/v2/theirs.csv", read(tried / "runs/v1.0/theirs.csv").replace("structure", "plot"))
    old = pd.read_csv(tried / "golden/dev/ratings.csv")
    again = old.query("criterion == 'structure'").assign(criterion="plot", round="v2")
    for count, counted in ((2, 2), (20, 0)):
        rated = again[again.script_id.isin(dev_ids(tried)[:count])]
        pd.concat([old, rated]).to_csv(tried / "golden/dev/ratings.csv", index=False)
        assert bundong.load_study(tried, "v2", "theirs").evidence["plot"].deciding.n == counted


def test_ratings_that_come_after_the_scores_cannot_pass_over_the_misses(sealed):
    ids, every = dev_ids(sealed), pd.read_csv(sealed / "golden/dev/ratings.csv")
    put_run(sealed, score=off_by_two(3, sealed))
    for unrated, left_out in ((10, 0), (3, 3), (0, 0)):
        every[every.script_id.isin(ids[unrated:])].to_csv(sealed / "golden/dev/ratings.csv", index=False)
        look = bundong.load_study(sealed, judge="theirs").evidence["dialogue"].deciding
        assert (look.n, look.charges.left_out) == (20 - unrated, left_out) and standings(sealed) == UNDECIDED


@pytest.mark.slow
@pytest.mark.parametrize(("then", "left_out"), [("check", 0), ("retire", 10)])
def test_a_split_made_after_a_review_counts_only_with_its_sealed_part(
    pooled, key, monkeypatch, then, left_out
):
    append(pooled / "bundong.yaml", "limits: {min_characters: 10}\n")
    inbox = shutil.copytree(pooled / "golden/pool/scripts", pooled.with_name("inbox"))
    write(inbox / "submissions.csv", "file,consent\n" + "".join(f"{script}.txt,yes\n" for script in IDS))
    bundong.review(inbox, pooled, judge="theirs", scores=scores(pooled.with_name("all.csv"), IDS))
    bundong.seal_pool(pooled)
    put_run(pooled)
    study = bundong.load_study(pooled, judge="theirs")
    assert analysis.standing(study, study.measures[0]) == ("undecided", "left_out")
    assert "final-check" in analysis.summary(study).open[0]
    if then == "check":
        seal_scores(pooled)
        monkeypatch.setenv("BUNDONG_HOLDOUT_KEY", key.read_text())
        bundong.check_holdout(pooled, judge="theirs")
    else:
        bundong.retire("main", "lost", pooled)
    assert (
        bundong.load_study(pooled, judge="theirs").evidence["dialogue"].deciding.charges.left_out == left_out
    )
    assert standings(pooled) == (UNDECIDED if left_out else MET)
    assert bundong.load_study(pooled, judge="theirs").evidence["dialogue"].on_dev.charges.left_out == 10


@pytest.mark.slow
def test_a_set_that_is_retired_after_its_check_is_left_out_of_the_looks_without_it(tried):
    seal_scores(tried)
    bundong.check_holdout(tried, judge="theirs")
    assert bundong.load_study(tried, judge="theirs").evidence["dialogue"].on_dev.charges.left_out == 0
    bundong.retire("main", "it went badly", tried)
    evidence = bundong.load_study(tried, judge="theirs").evidence["dialogue"]
    assert (evidence.with_holdout.charges.left_out, evidence.on_dev.charges.left_out) == (0, 10)
    assert "Sealed sets that were put aside: 1." in certificate(tried)


@pytest.mark.slow
def test_scripts_that_were_tried_do_not_become_new_by_being_sealed(pooled, key, monkeypatch):
    shutil.rmtree(pooled / "golden/dev")
    (pooled / "golden/pool").rename(pooled / "golden/dev")
    put_run(pooled, ids=IDS)
    assert standings(pooled) == MET
    (pooled / "golden/dev").rename(pooled / "golden/pool")
    bundong.seal_pool(pooled, holdout=20)
    new_version(pooled, "v1.1", question="Fitted?")
    put_run(pooled, "v1.1")
    seal_scores(pooled, "v1.1")
    monkeypatch.setenv("BUNDONG_HOLDOUT_KEY", key.read_text())
    assert "20 holdout script(s)" in bundong.check_holdout(pooled, "v1.1", "theirs").advice
    assert list(analysis.evidence_table(bundong.load_study(pooled, "v1.1", "theirs")).counted) == [0, 0]


def test_a_new_epoch_of_the_misses_alone_does_not_join_the_old_hits(sealed):
    missed = dev_ids(sealed)[:8]
    as_a_model(sealed, missing(*missed, by=2))
    look = as_a_model(sealed, ids=missed, epoch=2).deciding
    assert (look.n, look.value, look.charges.left_out) == (8, 1, 12)
    assert standings(sealed, judge="mine") == UNDECIDED


@pytest.mark.parametrize("judge", ["mine", "wrapped"])
@pytest.mark.parametrize("again", [{}, {"epoch": 2}], ids=["a lost store", "a new epoch"])
def test_asking_afresh_does_not_take_back_the_first_scores(sealed, judge, again):
    def as_it_stands():
        if judge == "mine":
            return bundong.load_study(sealed, judge=judge)
        space = open_workspace(sealed)
        run = space.stored_run(space.rubric(), "mine")
        made_by = Recipe(kind="derived", derivation={"members": {"mine": {"scores": run.fingerprint}}})
        write_run(sealed / "runs/v1.0/wrapped.csv", Run(judge, run.rows, made_by))
        return bundong.load_study(sealed, judge=judge)

    as_a_model(sealed, missing(*dev_ids(sealed)[:3], by=2))
    before = as_it_stands().evidence["dialogue"].deciding
    as_a_model(sealed, **again)
    study = as_it_stands()
    look = study.evidence["dialogue"].deciding
    assert look.value == 1 and look.low - look.charges.setback == pytest.approx(before.low, abs=1e-4)
    assert look.least < 0.7 and list(analysis.gross_misses(study).misses) == [3, 3]


def test_a_setback_does_not_raise_the_chance_that_a_draw_settles_it(sealed):
    as_a_model(sealed, missing(*dev_ids(sealed)[:12], by=2))
    assert as_a_model(sealed, missing(*dev_ids(sealed)[:2], by=2), epoch=2).deciding.charges.setback > 0.2
    advice = analysis.summary(bundong.load_study(sealed, judge="mine")).open[0]
    assert int(advice.partition("is about ")[2].partition("%")[0]) <= 30


def test_a_new_model_behind_the_name_is_not_held_to_the_old_ones_scores(sealed):
    as_a_model(sealed, missing(*dev_ids(sealed)[:3], by=2), answers="m-2026")
    assert as_a_model(sealed, answers="m-2026", epoch=2).deciding.charges.setback
    assert not as_a_model(
        sealed, missing(dev_ids(sealed)[0], by=0.1), answers="m-2027", epoch=3
    ).deciding.charges.setback


@pytest.mark.server
def test_samples_that_come_late_are_no_correction(sealed):
    calls = Counter()

    def only_once(body):
        calls[prompt_of(body)] += 1
        return fair(body) | {"score": 1} if calls[prompt_of(body)] == 1 else "no answer"

    with Loopback(only_once) as server:
        profile = {"base_url": server.url, "model": "m", "asks": 1}
        write(sealed / "bundong.yaml", yaml.safe_dump({"judges": {"mine": profile}}))
        assert set(bundong.run_judge(sealed, judge="mine").study.measures[0].judge) == {1}
        server.reply = lambda body: fair(body) | {"score": script_of(body).count("그 얘기는")}
        bundong.run_judge(sealed, judge="mine", retry_unscored=True)
    assert standings(sealed, judge="mine") == MET


def relabel(root, column, scripts, chosen, others):
    listing = pd.read_csv(root / "golden/dev/scripts.csv")
    listing[column] = [chosen if script in scripts else others for script in listing.script_id]
    listing.to_csv(root / "golden/dev/scripts.csv", index=False)


@pytest.mark.parametrize(("misses", "standing"), [(3, ("undecided", "setback")), (0, ("met", ""))])
def test_a_rewording_sheds_only_the_misses_that_it_mends(sealed, misses, standing):
    old = dev_ids(sealed)[:3]
    relabel(sealed, "set", old, "old", "new")
    put_run(sealed, score=off_by_two(3, sealed), ids=old)
    standings(sealed)
    new_version(sealed, "v1.1", question="Does it build??")
    put_run(sealed, "v1.1", score=off_by_two(misses, sealed))
    study = bundong.load_study(sealed, "v1.1", "theirs")
    assert study.evidence["structure"].deciding.n == 17
    assert analysis.standing(study, study.measures[1]) == standing


def test_each_fresh_start_past_the_first_shares_the_error_rate(sealed):
    sharing = []
    for start in range(1, 5):
        new_version(sealed, f"v{start + 1}", question="?" * start)
        put_run(sealed, f"v{start + 1}", ids=dev_ids(sealed)[: 5 * start])
        sharing.append(
            bundong.load_study(sealed, f"v{start + 1}", "theirs")
            .evidence["structure"]
            .deciding.charges.sharing
        )
    assert sharing == [1, 1, 2, 3]


def test_another_branch_is_no_fresh_start(sealed):
    branches = {genre: {"question": f"As {genre}?"} for genre in ("absurd", "realism")}
    new_version(sealed, "v1.1", branches=branches)
    put_run(sealed, "v1.1")
    assert [
        own.deciding.charges.sharing for own in bundong.load_study(sealed, "v1.1", "theirs").evidence.values()
    ] == [1] * 4


def test_a_branch_with_the_same_words_does_not_certify_the_hits_alone(sealed):
    put_run(sealed, score=off_by_two(3, sealed))
    assert standings(sealed) == UNDECIDED
    relabel(sealed, "genre", dev_ids(sealed)[:3], "comedy", "drama")
    same = yaml.safe_load(SMALL_RUBRIC)["criteria"][1]
    new_version(sealed, "v1.1", branches={"drama": {"levels": same["levels"]}})
    put_run(sealed, "v1.1", score=off_by_two(3, sealed))
    evidence = bundong.load_study(sealed, "v1.1", "theirs").evidence
    assert evidence["structure[drama]"].subject == evidence["structure"].subject
    assert (evidence["structure[drama]"].tuned, evidence["structure[drama]"].deciding.n) == ("rerated", 0)


def test_the_misses_of_a_set_that_is_removed_whole_still_weigh(sealed):
    missed = dev_ids(sealed)[:3]
    relabel(sealed, "set", missed, "hard", "easy")
    put_run(sealed, score=off_by_two(3, sealed))
    assert standings(sealed) == UNDECIDED
    take_out(sealed / "golden/dev", open_workspace(sealed).rubrics, missed)
    study = bundong.load_study(sealed, judge="theirs")
    assert analysis.standing(study, study.measures[0]) == ("undecided", "setback")


@pytest.mark.parametrize("count", [1, 3])
def test_a_second_judge_may_not_pass_over_the_gross_misses_of_the_first(sealed, count):
    missed = dev_ids(sealed)[:count]
    put_run(sealed, score=missing(*missed, by=2))
    assert standings(sealed) == UNDECIDED
    relabel(sealed, "set", missed, "hard", "easy")
    append(sealed / "bundong.yaml", "bars: {qwk: 0.66}\n")
    look = as_a_model(sealed, ids=dev_ids(sealed)[count:]).deciding
    assert look.low_of_tries > 0.66 and standings(sealed, judge="mine") == UNDECIDED
    assert "Get the missing scores: see" in analysis.summary(bundong.load_study(sealed, judge="mine")).open[0]
    as_a_model(sealed)  # its own scores of them are what counts
    assert standings(sealed, judge="mine") == MET


@pytest.mark.parametrize(("misses", "standing"), [(3, ("undecided", "setback")), (0, ("met", ""))])
def test_ending_a_sets_counting_does_not_shed_its_misses(sealed, misses, standing):
    ended = dev_ids(sealed)[:3]
    relabel(sealed, "set", ended, "ended", "kept")
    put_run(sealed, score=off_by_two(misses, sealed))
    standings(sealed)
    edit_ratings(
        sealed,
        lambda table: pd.concat(
            [table, table[table.script_id == ended[0]].drop_duplicates("criterion").assign(rater="consensus")]
        ),
    )
    study = bundong.load_study(sealed, judge="theirs")
    assert study.evidence["dialogue"].deciding.n == 17
    assert analysis.standing(study, study.measures[0]) == standing


def upside_down_once(root):
    first = next(script for script in dev_ids(root) if level(script) == 1)
    return lambda script: 5 if script == first else level(script)


def in_dev(root, ids):
    fill_pool(root, ids)
    shutil.rmtree(root / "golden/dev")
    (root / "golden/pool").rename(root / "golden/dev")


def cause_of(root, version="v1.0", judge="mine"):
    study = bundong.load_study(root, version, judge)
    return analysis.standing(study, study.measures[1])


def test_a_judge_that_follows_one_with_rare_gross_misses_needs_more_scripts(sealed):
    as_a_model(sealed, upside_down_once(sealed))
    look = as_a_model(sealed, top_p=0.99).deciding
    assert look.value == 1 and look.low_of_tries > 0.7 > look.least
    assert cause_of(sealed) == ("undecided", "rare_misses")
    advice = analysis.summary(bundong.load_study(sealed, judge="mine")).open[0]
    assert "`bundong confirm --count 80` draws 80" in advice
    assert "20 scripts are too few" in words(certificate(sealed, judge="mine"))


def test_enough_scripts_rule_out_the_rare_misses_of_an_earlier_judge(unkeyed):
    ids = [f"P-{number}" for number in range(1, 71)]
    in_dev(unkeyed, ids)
    bundong.run_judge(unkeyed, judge="baseline")
    as_a_model(unkeyed, lambda script: 5 if script == "P-5" else level(script), ids=ids)
    assert as_a_model(unkeyed, ids=ids, top_p=0.99).deciding.charges.miss_cost > 3
    assert standings(unkeyed, judge="mine") == MET


def test_leniency_does_not_hide_the_rare_gross_misses_of_an_earlier_judge(sealed):
    upside_down = upside_down_once(sealed)
    assert as_a_model(sealed, lambda script: 2.2 + upside_down(script) * 0.56).deciding.value < 0.7
    assert as_a_model(sealed, top_p=0.99).deciding.charges.miss_cost > 2


def test_a_judge_that_was_weak_all_over_costs_the_next_only_a_try(sealed):
    as_a_model(sealed, lambda script: 1 + int(script[2:]) * 7 % 4)
    assert analysis.gross_misses(bundong.load_study(sealed, judge="mine")).misses[0] > 3
    assert as_a_model(sealed, top_p=0.99).deciding.charges == Charges(sharing=2)
    assert standings(sealed, judge="mine") == MET


def test_the_advice_for_a_tuned_wording_tells_why_its_draw_is_larger(sealed):
    put_run(sealed, score=upside_down_once(sealed))
    standings(sealed)
    new_version(sealed, "v1.1", question="Does it build?")
    put_run(sealed, "v1.1")
    advice = analysis.summary(bundong.load_study(sealed, "v1.1", "theirs")).open[1]
    assert "but for a few gross misses" in advice and "confirm --count" in advice


def test_the_rare_misses_of_a_later_try_take_nothing_from_an_earlier_one(tried):
    new_version(tried, "v1.1", question="Does it build?")
    put_run(tried, "v1.1", score=upside_down_once(tried))
    assert standings(tried, "v1.1") == UNDECIDED and standings(tried) == MET
    new_version(tried, "v1.2")
    put_run(tried, "v1.2")
    assert standings(tried, "v1.2") == MET


@pytest.mark.parametrize("then", ["mended", "removed", "agreed"])
def test_a_fresh_start_after_rare_gross_misses_needs_more_scripts(unkeyed, then):
    old, new = ([f"P-{number}" for number in range(start, start + 20)] for start in (1, 21))
    in_dev(unkeyed, old + new)
    relabel(unkeyed, "set", old, "old", "new")
    put_run(unkeyed, score=lambda script: 5 if script == "P-5" else level(script), ids=old)
    assert standings(unkeyed) == UNDECIDED
    if then == "removed":
        take_out(unkeyed / "golden/dev", open_workspace(unkeyed).rubrics, old)
    if then == "agreed":
        append(unkeyed / "golden/dev/ratings.csv", "P-5,structure,consensus,5,\n")
    new_version(unkeyed, "v1.1", question="Does it build?")
    put_run(unkeyed, "v1.1", ids=old + new if then == "mended" else new)
    assert cause_of(unkeyed, "v1.1", "theirs") == ("undecided", "rare_misses")
    study = bundong.load_study(unkeyed, "v1.1", "theirs")
    assert study.evidence["structure"].wordings_tried == 2
    assert analysis.gross_misses(study).most_share[1] == pytest.approx(1 - 0.05 ** (1 / 20))


@pytest.mark.slow
def test_rare_gross_misses_on_the_holdout_weigh_on_the_next_judge(tried):
    missed = next(script for script in held(tried) if level(script) == 1)
    seal_scores(tried, score=lambda script: 5 if script == missed else level(script))
    bundong.check_holdout(tried, judge="theirs")
    as_a_model(tried)
    assert cause_of(tried) == ("undecided", "rare_misses")


@pytest.mark.slow
def test_another_branchs_final_check_is_no_wording_of_this_one(sealed):
    new_version(sealed, "v1.1", branches={"comedy": {"question": "Is it funny?"}})
    put_run(sealed, "v1.1")
    seal_scores(sealed, "v1.1")
    bundong.check_holdout(sealed, "v1.1", "theirs")
    assert (
        list(analysis.evidence_table(bundong.load_study(sealed, "v1.1", "theirs")).wordings_tried) == [1] * 3
    )


def test_a_renamed_criterion_is_known_though_its_raters_are_noisy(tried):
    new_version(tried, "v2", id="plot", name="Plot")
    rng = np.random.default_rng(0)
    old = pd.read_csv(tried / "golden/dev/ratings.csv")
    again = old.query("criterion == 'structure'").assign(criterion="plot", round="v2")
    again["score"] = (again.score + rng.integers(-2, 3, len(again)) + rng.integers(-1, 2, len(again))).clip(
        1, 5
    )
    means = again.groupby("script_id").score.mean()
    assert 0.6 < means.corr(means.index.to_series().map(level)) < 0.8
    pd.concat([old, again]).to_csv(tried / "golden/dev/ratings.csv", index=False)
    write(tried / "runs/v2/theirs.csv", read(tried / "runs/v1.0/theirs.csv").replace("structure", "plot"))
    assert bundong.load_study(tried, "v2", "theirs").evidence["plot"].tuned == "reworded"


def test_a_new_id_on_new_scripts_is_a_fresh_start_like_any_other(unkeyed):
    old, new = ([f"P-{number}" for number in range(start, start + 20)] for start in (1, 21))
    in_dev(unkeyed, old + new)
    new_version(unkeyed, "v2", id="plot", name="Plot")

    def renamed_for_the_new(table):
        is_renamed = table.script_id.isin(new) & (table.criterion == "structure")
        return table.assign(
            criterion=table.criterion.mask(is_renamed, "plot"), round=np.where(is_renamed, "v2", "v1.0")
        )

    edit_ratings(unkeyed, renamed_for_the_new)
    put_run(unkeyed, score=lambda script: 5 if script == "P-5" else level(script), ids=old)
    standings(unkeyed)
    rows = [f"{script},plot,{level(script)}\n" for script in new]
    write(unkeyed / "runs/v2/theirs.csv", "script_id,criterion,score\n" + "".join(rows))
    assert cause_of(unkeyed, "v2", "theirs") == ("undecided", "rare_misses")
    assert bundong.load_study(unkeyed, "v2", "theirs").evidence["plot"].wordings_tried == 2


@pytest.mark.parametrize(
    ("rated", "wordings", "sharing"),
    [(level, 4, 3), (lambda script: int(script[2:]) // 7 + 1, 1, 1)],
    ids=["the same thing", "another thing"],
)
def test_criteria_that_were_tried_side_by_side_and_dropped_were_chances(sealed, rated, wordings, sharing):
    rubric = yaml.safe_load(SMALL_RUBRIC)
    twins = [rubric["criteria"][1] | {"id": f"twin{n}", "name": f"Twin {n}"} for n in range(3)]
    write(
        sealed / "rubrics/v2.yaml",
        yaml.safe_dump(rubric | {"version": "v2", "criteria": rubric["criteria"] + twins}),
    )
    cells = [(script, twin["id"], rated(script)) for twin in twins for script in dev_ids(sealed)]
    given = pd.DataFrame(cells, columns=["script_id", "criterion", "score"])
    by_both = [given.assign(rater=rater, round="v2") for rater in ("kim", "lee")]
    edit_ratings(sealed, lambda table: pd.concat([table, *by_both]))
    append(put_run(sealed, "v2"), given.to_csv(index=False, header=False))
    assert bundong.load_study(sealed, "v2", "theirs").evidence["structure"].wordings_tried == 1
    new_version(sealed, "v3")
    put_run(sealed, "v3")
    evidence = bundong.load_study(sealed, "v3", "theirs").evidence["structure"]
    assert (evidence.wordings_tried, evidence.deciding.charges.sharing) == (wordings, sharing)


def with_twins(root, count, rated=level):
    """Beside `structure`, which the judge gets right, criteria on which it misses one script grossly."""
    rubric = yaml.safe_load(SMALL_RUBRIC) | {"version": "v2"}
    twins = [rubric["criteria"][1] | {"id": f"twin{n}", "name": f"Twin {n}"} for n in range(count)]
    write(root / "rubrics/v2.yaml", yaml.safe_dump(rubric | {"criteria": rubric["criteria"] + twins}))
    cells = [(script, twin["id"], rated(script)) for twin in twins for script in dev_ids(root)]
    given = pd.DataFrame(cells, columns=["script_id", "criterion", "score"])
    by_both = [given.assign(rater=rater, round="v2") for rater in ("kim", "lee")]
    edit_ratings(root, lambda table: pd.concat([table, *by_both]))
    missed = given.script_id == given.script_id[given.score.idxmin()]
    append(
        put_run(root, "v2"), given.assign(score=given.score.mask(missed, 5)).to_csv(index=False, header=False)
    )


@pytest.mark.parametrize(
    ("count", "rated", "standing"),
    [(2, level, "undecided"), (1, level, "met"), (2, lambda script: int(script[2:]) // 7 + 1, "met")],
    ids=["two twins", "one twin", "other things"],
)
def test_the_rare_misses_of_several_twins_weigh_on_a_criterion(sealed, count, rated, standing):
    with_twins(sealed, count, rated)
    assert standings(sealed, "v2")[1] == standing


def test_twins_do_not_shed_their_misses_by_new_words(sealed):
    with_twins(sealed, 2)
    standings(sealed, "v2")
    write(
        sealed / "rubrics/v3.yaml",
        read(sealed / "rubrics/v2.yaml").replace("v2", "v3").replace("Twin", "New"),
    )
    scored = pd.read_csv(sealed / "runs/v2/theirs.csv")
    blunted = scored.assign(score=scored.score.mask(scored.criterion.str.startswith("twin"), 3))
    write(sealed / "runs/v3/theirs.csv", blunted.to_csv(index=False))
    assert cause_of(sealed, "v3", "theirs") == ("undecided", "rare_misses")
