"""Rule and human criteria, and `verify`."""

import json

import pandas as pd
import pytest

import bundong
from bundong import InputError, analysis
from bundong.answers.cases import Case, paths, rouge1
from bundong.data.rubric import Criterion
from bundong.data.rule_scores import apply_rules, rule_score
from bundong.files import validate
from support.loopback import Loopback, fair
from support.places import EXAMPLES

PLAY = "미자: 왔니?\n(문이 열린다.)\n용구: 네, 왔어요.\n미자: 앉아라.\n용구: 네.\n"


def ruled(*rules, scale="yes/no"):
    return validate(Criterion, {"id": "a", "scale": scale, "method": "rule", "rules": list(rules)}, "rubric")


@pytest.mark.parametrize(
    ("rule", "text", "passed", "matched"),
    [
        ({"check": "keywords", "words": ["14일"]}, "2주 안에 됩니다.", False, "∅ 14일"),
        ({"check": "keywords", "words": ["14일|2주"]}, "2 주 안에 됩니다.", True, "2 주"),
        ({"check": "keywords", "words": ["14일"]}, "114일 안에", False, "∅ 14일"),
        ({"check": "forbidden", "words": ["cat"]}, "A category.", True, ""),
        ({"check": "forbidden", "words": ["todo"]}, "(TODO 결말)", False, "TODO"),
        ({"check": "foreign_words"}, "PC방에서 5kg, 孝道", True, ""),
        ({"check": "foreign_words", "words": ["okay"]}, "okay 됩니다 thank you ね", False, "thank, you, ね"),
        ({"check": "broken_characters"}, "환\ufffd불", False, "\ufffd"),
        ({"check": "pattern", "pattern": r"\d+원"}, "3000원입니다", True, "3000원"),
        ({"check": "no_pattern", "pattern": r"^#"}, "네\n# 제목", False, "#"),
        ({"check": "length", "max": 3}, "네 글자다", False, "5"),
        ({"check": "signal", "signal": "speakers", "min": 2, "max": 4}, PLAY, True, "2"),
    ],
)
def test_each_rule_gives_its_result_and_what_matched(rule, text, passed, matched):
    [result] = apply_rules(ruled(rule), text, "ko")
    assert (result.passed, result.matched) == (passed, matched)


def test_a_rule_applies_when_its_word_is_typed_in_full_width():
    criterion = ruled({"check": "length", "min": 1, "when": "ＶＩＰ"})
    assert apply_rules(criterion, "됩니다.", "ko", question="ＶＩＰ석도 되나요?")


def test_a_runaway_pattern_leaves_the_cell_unscored():
    criterion = ruled({"check": "pattern", "pattern": r"^(a|aa)+$"})
    assert rule_score(criterion, apply_rules(criterion, "a" * 80 + "!", "en"))["status"] == "rule_timeout"


@pytest.mark.parametrize(
    "rule",
    [
        {"check": "eval"},
        {"check": "keywords"},
        {"check": "keywords", "words": ["a|"]},
        {"check": "keywords", "words": ["a｜"]},
        {"check": "keywords", "words": ["a"], "when": "환불|"},
        {"check": "pattern", "pattern": "(a{9999}){9999}"},
    ],
)
def test_an_unusable_rule_is_refused(rule):
    with pytest.raises(InputError, match="rules > #1"):
        ruled(rule)


@pytest.mark.parametrize(("required", "score"), [(False, 3), (True, 1)])
def test_a_failed_required_rule_gives_the_lowest_level(required, score):
    criterion = ruled(
        {"check": "length", "min": 1}, {"check": "length", "max": 1, "required": required}, scale="1-5"
    )
    assert rule_score(criterion, apply_rules(criterion, "두 자", "ko"))["score"] == score


def test_only_llm_criteria_reach_a_model_and_rules_are_calibrated_like_any(small):
    with (small / "rubrics/v1.0.yaml").open("a") as rubric:
        rubric.write(
            "  - "
            "{id: long, scale: 0-1, method: rule, stage: working,"
            " rules: [{check: signal, signal: speeches, min: 6}]}\n"
        )
        rubric.write("  - {id: stageable, scale: 0-1, method: human}\n")
    with (small / "golden/dev/ratings.csv").open("a") as ratings:
        ratings.writelines(
            f"S-{n},long,{rater},{int(n > 3)}\n" for n in range(1, 7) for rater in ("kim", "lee")
        )
    with Loopback() as server:
        options = {"judge": "mine", "base_url": server.url, "model": "m"}
        assert bundong.run_judge(small, stage="working", **options).unscored.empty
        assert not server.requests
        judged = bundong.run_judge(small, **options)
    assert len(server.requests) == 6 * 2 * 3
    assert set(pd.read_csv(judged.path).query("criterion == 'stageable'").status) == {"open"}
    assert judged.unscored.empty
    assert (
        analysis.agreement(judged.study).query("criterion == 'long' and statistic == 'qwk'").estimate.item()
        == 1
    )
    assert "Left to a person" in bundong.write_report(judged.study, small).path.read_text(encoding="utf-8")


def test_the_readiness_list_tells_the_demos_versions_apart(demo):
    lacking = {one: set(bundong.readiness(demo, one).query("not ready").item) for one in ("v1.0", "v1.2")}
    assert lacking == {
        "v1.0": {"goal", "methods", "a_rule", "both_stages", "human_gate", "stability"},
        "v1.2": {"stability", "agreement"},
    }


def test_rouge_counts_korean_words():
    assert rouge1("환불은 14일 안에 됩니다.", "환불은 14일 안에 됩니다") == 1
    assert rouge1("환불은 안 됩니다", "환불은 14일 안에 됩니다") == pytest.approx(4 / 7)
    assert rouge1("네", "") is None


@pytest.mark.parametrize(
    ("made", "passes"), [("ab", "eioc"), ("axb", "ioc"), ("ba", "oc"), ("Ab", "c"), ("a", "")]
)
def test_each_way_of_matching_a_path(made, passes):
    calls = [[{"name": one.lower(), "args": {"q": one}} for one in names] for names in (made, "ab")]
    found = paths(Case(id=1, answer="", tools=calls[0], expected_tools=calls[1]), ignore_args=False)
    assert "".join(letter for letter, passed in zip("eioc", found.values(), strict=True) if passed) == passes


def verified(cli, *options):
    result = cli(
        "verify", EXAMPLES / "answers.jsonl", "--rubric", EXAMPLES / "answers.yaml", "--json", *options
    )
    return result.code, {row["id"]: row for row in json.loads(result.out)}


def test_destination_and_path_are_kept_apart(cli):
    code, rows = verified(cli)
    failed = {
        name: (row["destination"], row["path"])
        for name, row in rows.items()
        if not (row["destination"] and row["path"])
    }
    assert (code, failed) == (
        1,
        {
            "refund-stray-english": (False, True),
            "start-no-tool": (True, False),
            "length-other-arguments": (True, False),
            "deadline-wrong": (False, True),
        },
    )
    assert [one["criterion"] for one in rows["refund-stray-english"]["rules"] if not one["passed"]] == [
        "format"
    ]
    assert verified(cli, "--ignore-args")[1]["length-other-arguments"]["path"] is True
    assert (
        "wrong path: start-no-tool, length-other-arguments" in cli("verify", EXAMPLES / "answers.jsonl").out
    )


def test_a_model_outvotes_a_narrow_rule_but_never_a_required_one(small, tmp_path):
    narrow = tmp_path / "narrow.yaml"
    narrow.write_text(
        (EXAMPLES / "answers.yaml").read_text(encoding="utf-8").replace("14일|2주", "14일"), encoding="utf-8"
    )
    alone = bundong.verify(EXAMPLES / "answers.jsonl", small, narrow).rows.set_index("id").destination
    with Loopback(lambda body: fair(body) | {"score": 1}) as server:
        helped = bundong.verify(EXAMPLES / "answers.jsonl", small, narrow, base_url=server.url, model="m")
    found = helped.rows.set_index("id").destination
    assert (alone["refund-other-words"], found["refund-other-words"], found["deadline-wrong"]) == (
        False,
        True,
        False,
    )


def test_a_verdict_that_the_model_did_not_give_fails_the_gate(small, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"id": 1, "answer": "Yes it is", "reference": "Yes it is", "model": "M"}'
    )
    assert bundong.verify(tmp_path / "a.jsonl", small).passed
    with Loopback(lambda body: "{}") as server:
        done = bundong.verify(tmp_path / "a.jsonl", small, base_url=server.url, model="m")
    assert (done.passed, done.rows.destination[0]) == (False, None)
    assert ["also wrote" in done.warnings[0], "without any tool" in done.warnings[1]] == [True, True]


@pytest.mark.parametrize("command", ["verify", "probe"])
def test_answers_are_not_sent_with_a_criterion_that_has_no_levels(small, tmp_path, command):
    bare, answers = tmp_path / "bare.yaml", EXAMPLES / "answers.jsonl"
    bare.write_text("version: bare\ncriteria: [{id: tone, scale: 1-5}]\n")
    file = {"file" if command == "verify" else "answers": answers}
    with Loopback() as server, pytest.raises(InputError, match="needs level descriptions"):
        getattr(bundong, command)(workspace=small, rubric=bare, base_url=server.url, model="m", **file)
    assert not server.requests


def test_bad_lines_are_all_named(tmp_path, cli):
    (tmp_path / "a.jsonl").write_text(
        '{"id": "a", "answer": "x"}\n\n{"id": "a", "answer": "y"}\n{"id": "b"}\n{oops\n'
    )
    result = cli("verify", tmp_path / "a.jsonl")
    assert result.code == 2
    assert all(part in result.err for part in ("line 3: the id a", "line 4, at answer", "line 5: not JSON"))


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ('{"id": 1, "answer": "a", "refrence": "b"}', 2, "is it reference?"),
        ('{"id": 1, "answer": "a", "latency": 3}', 2, "nothing to check"),
        ('{"id": 1, "answer": null, "expected_tools": []}', 1, ""),
        ("[]", 2, "one object a line"),
    ],
)
def test_verify_never_passes_what_it_did_not_check(tmp_path, cli, line, code, message):
    (tmp_path / "a.jsonl").write_text(line)
    result = cli("verify", tmp_path / "a.jsonl")
    assert (result.code, message in result.err) == (code, True)
