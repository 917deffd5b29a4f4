"""When recalibration is due, and the blind spot checks."""

import json
from datetime import date, timedelta

import openpyxl
import pytest

import bundong
from support.judging import CELLS, set_profile
from support.live import edit
from support.loopback import Loopback, completion, fair, prompt_of, script_of
from support.small import SMALL_SCRIPTS

NEW = {f"N-{n:02}": 1 + n % 5 for n in range(12)}
REST = "민수: 어제는 여기 있었잖아.\n지영: 어제는 어제고.\n"


def text_of(script):
    return f"민수: 그 {script} 어디 뒀어?\n지영: 그 얘기는 그만해.\n" + REST


def level_in(text):
    return next(score for word, score in NEW.items() if word in text)


def right(body):
    script, criterion = script_of(body), "structure" if "Nothing happens." in prompt_of(body) else "dialogue"
    known = {thing: scores[criterion][0] for *_, thing, scores in SMALL_SCRIPTS} | NEW
    return fair(body) | {"score": next(score for word, score in known.items() if word in script)}


def configure(root, server, **settings):
    set_profile(root, server, **settings)
    with (root / "bundong.yaml").open("a") as file:
        file.write("limits: {min_characters: 10}\n")


@pytest.fixture
def server(small):
    with Loopback(right) as running:
        configure(small, running)
        bundong.run_judge(small, judge="mine")
        yield running


@pytest.fixture
def inbox(tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    for script in NEW:
        (folder / f"{script}.txt").write_text(text_of(script), encoding="utf-8")
    return folder


def reasons(root, *submissions, **more):
    return list(bundong.drift(submissions, root, **more).due.reason)


def filled(path, score=NEW.get):
    book = openpyxl.load_workbook(path)
    for cells in book.active.iter_rows(min_row=6):
        assert [cell.value or None for cell in cells[3:6]] == [None] * 3
        cells[3].value, cells[5].value = score(cells[0].value), "As the level says."
    book.save(path)
    return path


def test_a_quarter_passes(small, server, inbox, cli):
    assert cli("drift", inbox, "--workspace", small).code == 0
    assert reasons(small, today=date.today() + timedelta(90)) == []
    assert reasons(small, today=date.today() + timedelta(95)) == ["time"]
    assert len(server.requests) == CELLS


@pytest.mark.parametrize("change", [{"model": "other"}, {"temperature": 0.123}])
def test_the_profile_changes(small, server, cli, change):
    configure(small, server, **change)
    assert reasons(small) == ["settings"]
    assert cli("drift", "--workspace", small).code == 1


@pytest.mark.parametrize("change", [{"model": "m-2"}, {"model": "m 2"}])
def test_the_server_changes_and_a_new_epoch_asks_afresh(small, server, inbox, change):
    server.reply = lambda body: completion(body, right(body), **change)
    bundong.collect_spot_check(filled(bundong.draw_spot_check(inbox, "park", small)), small)
    assert reasons(small) == ["model"]
    assert bundong.run_judge(small).calls == 0
    assert reasons(small) == ["model"]
    configure(small, server, epoch="next")
    assert bundong.run_judge(small).calls == CELLS
    assert reasons(small) == []


def test_submissions_lie_outside_the_golden_set(small, server, inbox, cli):
    (inbox / "submissions.csv").write_text("script_id,genre\nN-00,뮤지컬\nN-01,희극\n", encoding="utf-8")
    (inbox / "N-02.txt").write_text(text_of("N-02") * 3, encoding="utf-8")
    found = bundong.drift(inbox, small)
    assert found.outside[["script_id", "slice"]].to_numpy().tolist() == [
        ["N-00", "genre"],
        ["N-02", "length"],
    ]
    result = cli("drift", inbox, "--workspace", small, "--json")
    assert (result.code, [one["reason"] for one in json.loads(result.out)["due"]]) == (1, ["coverage"])


def test_spot_checks_are_blind_and_accumulate(small, server, inbox, cli):
    draw, drawn = ("drift", inbox, "--draw-for", "park", "--workspace", small, "--json"), set()
    for total in (5, 10):
        asked = len(server.requests)
        workbook = small / json.loads(cli(*draw).out)["workbook"]
        drawn |= {path.stem for path in workbook.parent.glob("scripts/*")}
        assert (len(drawn), len(server.requests)) == (total, asked)
        assert bundong.drift((), small).waiting == [workbook.parent]
        assert cli("drift", "--collect", filled(workbook), "--workspace", small).code == 0
        assert len(server.requests) == asked + 10
        found = bundong.drift((), small)
        assert (set(found.spot_check.n), found.waiting) == ({total}, [])
        assert list(found.spot_check.estimate) == pytest.approx([1, 0] * 3)
    assert cli(*draw).code == 2


def test_a_failed_spot_check_stands_until_it_is_scored_again(small, server, inbox, cli):
    server.reply = lambda body: right(body) | {"score": 6 - right(body)["score"]}
    workbook = filled(bundong.draw_spot_check(inbox, "park", small, count=10))
    assert cli("drift", "--collect", workbook, "--workspace", small).code == 1
    assert reasons(small) == ["spot_check"]
    server.reply = right
    configure(small, server, epoch="next")
    bundong.run_judge(small)
    assert reasons(small) == ["spot_check"]
    assert cli("drift", "--collect", workbook, "--workspace", small).code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "due"),
    [*((change, ["spot_check"]) for change in ("name", "profile", "epoch")), ("words", []), ("model", [])],
)
def test_a_failed_spot_check_goes_with_the_wording_and_the_judge(small, server, inbox, change, due):
    server.reply = lambda body: right(body) | {"score": 6 - right(body)["score"]}
    workbook = bundong.draw_spot_check(inbox, "kim", small, count=12)
    texts = {path.stem: path.read_text(encoding="utf-8") for path in workbook.parent.glob("scripts/*")}
    bundong.collect_spot_check(filled(workbook, lambda script: level_in(texts[script])), small)
    assert reasons(small) == ["spot_check"]
    server.reply = right
    rubric = (small / "rubrics/v1.0.yaml").read_text().replace("v1.0", "v1.1")
    reworded = rubric.replace("Everyone speaks", "All speak").replace("Nothing happens.", "Nothing happens..")
    (small / "rubrics/v1.1.yaml").write_text(reworded if change == "words" else rubric)
    name = "again" if change == "profile" else "mine"
    configure(small, server, **({change: "other"} if change in ("model", "epoch") else {}))
    edit(small / "bundong.yaml", "mine", name)
    bundong.run_judge(small, "v1.1", name)
    assert reasons(small, rubric="v1.1", judge=name) == due


def test_a_judge_run_elsewhere_needs_its_scores(small, inbox, cli):
    def scores(name, given):
        rows = [
            f"{script},{one},{score}" for script, score in given.items() for one in ("dialogue", "structure")
        ]
        (small / name).write_text("\n".join(["script_id,criterion,score", *rows]))
        return small / name

    (small / "bundong.yaml").write_text("limits: {min_characters: 10}\n")
    bundong.run_judge(small, judge=str(scores("theirs.csv", {f"S-{n}": min(n, 5) for n in range(1, 7)})))
    collect = (
        "drift",
        "--collect",
        filled(bundong.draw_spot_check(inbox, "park", small)),
        "--workspace",
        small,
    )
    assert cli(*collect).code == 2
    assert cli(*collect, "--scores", scores("new.csv", NEW)).code == 0
    assert set(bundong.drift((), small).spot_check.n) == {5}
