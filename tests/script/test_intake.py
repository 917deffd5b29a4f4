"""Accepted, returned or rejected; the signals; and where a quote stands."""

import json
import unicodedata

import pytest

import bundong
from bundong import analysis
from bundong.script.parsing import parse_text
from bundong.script.signals import signals

TALK = "미자: 그 우산은 두고 가라니까 자꾸 그러네.\n용구: (웃으며) 비가 저렇게 오는데 어떻게 그냥 가요?\n"
PLAY = (
    "우산\n\n등장인물\n미자\n용구\n\n1막 1장\n"
    + TALK * 12
    + "2막 3장\n"
    + TALK * 12
    + "미자: 그치면 가든가.\n"
)
PROSE = "그날 아침에도 나는 가게 문을 열었지. 손님이 올 리 없다는 걸 알면서도 말이야.\n\n" * 30


def parsed(tmp_path, content, **options):
    path = tmp_path / "play.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return bundong.parse(path, **options)


@pytest.mark.parametrize(
    "saved", [PLAY.encode("cp949"), PLAY.encode("utf-16"), unicodedata.normalize("NFD", PLAY)], ids=range(3)
)
def test_any_saved_form_is_accepted_with_the_same_counts(tmp_path, saved):
    assert parsed(tmp_path, saved).summary() == parsed(tmp_path, PLAY).summary()
    assert parsed(tmp_path, saved).status == "accepted"


def test_a_fragment_is_rejected_with_its_counts_all_the_same(tmp_path, cli):
    (tmp_path / "short.txt").write_text(TALK * 2, encoding="utf-8")
    result = cli("parse", tmp_path / "short.txt", "--json")
    found = json.loads(result.out)
    assert (result.code, found["status"], found["speakers"]) == (1, "rejected", {"미자": 2, "용구": 2})
    assert "1,000자" in found["reasons"][0]


def test_the_limits_are_the_workspaces(tmp_path, small):
    (small / "bundong.yaml").write_text("limits: {min_characters: 10, max_characters: 200}")
    assert parsed(tmp_path, TALK * 2, workspace=small).status == "accepted"
    assert list(parsed(tmp_path, PLAY, workspace=small).reasons) == ["too_long"]


def test_no_cues_is_returned_until_declared_a_monologue(tmp_path):
    returned = parsed(tmp_path, PROSE)
    assert returned.status == "returned"
    assert "59번째 줄" in returned.notice[0]
    for declared in (parsed(tmp_path, PROSE, monologue=True), parsed(tmp_path, "가게\n독백극\n\n" + PROSE)):
        assert (declared.status, list(declared.script.speakers)) == ("accepted", ["화자"])


def test_the_notice_is_in_the_writers_language(tmp_path):
    assert "who speaks" in parsed(tmp_path, "That morning I opened the shop as always.\n\n" * 30).notice[0]


@pytest.mark.parametrize(
    "garbage", ["\ufffd\ufffd", "占쏙옙", "우산".encode("cp949").decode("cp1252"), "??? ??? ???"]
)
def test_garbled_lines_are_returned_by_number(tmp_path, garbage):
    found = parsed(tmp_path, PLAY.replace("그치면", garbage))
    assert (found.status, found.reasons) == ("returned", {"garbled": {"lines": "57"}})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PLAY, []),
        (PLAY.replace("(웃으며) ", ""), ["no_directions"]),
        (PLAY + "3막\n" + TALK, ["short_ending"]),
        (PLAY + "순경: 계십니까?\n순경: 아무도 없어요?\n", ["late_character", "not_in_cast"]),
        (TALK + "미자: 내 말 좀 들어 봐라, 응?\n" * 30, ["one_voice"]),
    ],
    ids=range(5),
)
def test_each_signal_fires_alone(text, expected):
    assert [signal.code for signal in signals(parse_text(text))] == expected


def test_a_signal_is_no_ground_for_return(tmp_path):
    found = parsed(tmp_path, PLAY.replace("(웃으며) ", ""))
    assert (found.status, len(found.signals)) == ("accepted", 1)


def test_a_quote_is_placed_by_act_scene_and_speaker(demo):
    assert parse_text(PLAY).placed("“그치면  가든가”\n없는 말") == "“그치면  가든가” — 2막 3장, 미자\n없는 말"
    assert analysis.worst_misses(bundong.load_study(demo)).quote.str.contains(" — ").all()


def test_the_golden_set_takes_documents(small):
    import docx

    document = docx.Document()
    document.add_paragraph("미자\t그치면 가든가.")
    (small / "golden/dev/scripts/S-1.txt").unlink()
    document.save(small / "golden/dev/scripts/S-1.docx")
    assert bundong.load_ratings(small).golden.texts["S-1"].strip() == "미자\t그치면 가든가."
