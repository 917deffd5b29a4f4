"""Each layout of a script that writers send, and the lines that only look like speech or headings."""

import json
import textwrap

import pytest

from bundong.script.parsing import parse_text

KOREAN = [
    ("미자", "문은 잠그고 왔어?"),
    ("덕수", "열쇠가 없는데 어떻게 잠가."),
    ("미자", "화분 밑에 뒀다고 했잖아."),
    ("덕수", "화분이 열두 개야."),
    ("미자", "그럼 열두 번 들어 봐야지!"),
    ("덕수", "허리가 아파서 못 해."),
]
ENGLISH = [
    ("NORA", "Did you lock the door?"),
    ("MR. PELL", "With what key?"),
    ("NORA", "It was under the pot."),
    ("MR. PELL", "There are twelve pots."),
    ("NORA", "Then lift all twelve!"),
    ("MR. PELL", "Not with my back."),
]
MARKED = ["{}: {}", "{} : {}", "{}:{}", "{}：{}", "{} ： {}", "{}\t{}", "{}    {}", "[{}] {}", "**{}**: {}"]
UNMARKED = ["{} {}", "{}\n{}", "{}. {}", "{} - {}"]


def talk(layout="{}: {}", speeches=KOREAN, between="\n"):
    return between.join(layout.format(*speech) for speech in speeches) + "\n"


def said(text):
    return [("/".join(one.speakers), " ".join(one.text.split())) for one in parse_text(text).speeches]


def summary(text):
    script = parse_text(text)
    return script.speakers, script.act_headings, script.scene_headings


def outline(text):
    return [(one.kind, one.first_line, one.last_line) for one in parse_text(text).passages]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize("speeches", [KOREAN, ENGLISH], ids=["ko", "en"])
@pytest.mark.parametrize("layout", MARKED + UNMARKED)
def test_cue_layouts(layout, speeches, between):
    assert said(talk(layout, speeches, between)) == speeches


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("speeches", [KOREAN, ENGLISH], ids=["ko", "en"])
@pytest.mark.parametrize("layout", MARKED)
def test_an_opening_of_a_few_speeches(layout, speeches, count):
    assert said(talk(layout, speeches[:count])) == speeches[:count]


@pytest.mark.parametrize("layout", UNMARKED)
def test_a_short_opening_with_unmarked_cues_and_a_cast_list(layout):
    assert said("등장인물: 미자, 덕수\n\n제1막\n" + talk(layout, KOREAN[:3])) == KOREAN[:3]


@pytest.mark.parametrize("second", ["{}\t{}", "[{}] {}", "{}\n{}", "{} {}"])
@pytest.mark.parametrize("speeches", [KOREAN, ENGLISH], ids=["ko", "en"])
def test_two_styles_in_one_file(second, speeches):
    assert said(talk(speeches=speeches) + talk(second, speeches)) == speeches * 2


@pytest.mark.parametrize("layout", ["{}: {}", "{}\t{}", "{}    {}", "{}\n{}", "{} {}"])
def test_a_padded_name_is_the_same_person(layout):
    padded = [(" ".join(name), words) for name, words in KOREAN]
    assert said(talk(layout) + talk(layout, padded)) == KOREAN * 2


@pytest.mark.parametrize("layout", ["{}: {}", "{}    {}", "{} {}", "{}\n{}"])
@pytest.mark.parametrize("gloss", [False, True])
def test_hanja_names(layout, gloss):
    hanja = {"미자": "美子", "덕수": "德洙"}
    speeches = [(hanja[name] + f"[{name}]" * gloss, words) for name, words in KOREAN]
    assert summary("第一幕\n" + talk(layout, speeches)) == ({"美子": 3, "德洙": 3}, 1, 0)


@pytest.mark.parametrize(
    "cue",
    [
        "미자(긴장):",
        "미자 (소리) :",
        "미자E:",
        "미자 E:",
        "미자(E):",
        "> 미자:",
        "미자>",
        "미자의 목소리:",
        "E 미자:",
    ],
)
def test_asides_and_off_stage_marks_are_not_part_of_the_name(cue):
    assert summary(f"{talk()}{cue} 거기 누구요?\n") == ({"미자": 4, "덕수": 3}, 0, 0)


@pytest.mark.parametrize("cue", ["미자/덕수", "미자, 덕수", "미자·덕수", "미자와 덕수"])
def test_joint_cues(cue):
    assert parse_text(f"{talk()}{cue}: 찾았다!\n").speeches[-1].speakers == ("미자", "덕수")


def test_english_joint_and_off_stage_cues():
    text = talk(speeches=ENGLISH) + "NORA and MR. PELL: Found it!\nNORA (O.S.): Come in.\n"
    assert summary(text) == ({"NORA": 5, "MR. PELL": 4}, 0, 0)


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("layout", ["{}: {}", "{}   {}", "{} {}", "{}\n{}"])
def test_hard_wrapped_speeches(layout, between):
    more = [
        " 어제 저녁에도 내가 분명히 말했는데 당신은 신문만 들여다보고 대답도 안 했지, 늘 그런 식이야.",
        " 장에 다녀오는 길에 비까지 쏟아져서 신발이 다 젖고 보따리는 무겁고 정신이 하나도 없었단 말이야.",
    ]
    speeches = [(name, words + more[at % 2]) for at, (name, words) in enumerate(KOREAN)]
    text = between.join(layout.format(name, textwrap.fill(words, 32)) for name, words in speeches)
    assert said(text) == speeches


def test_a_speech_goes_on_after_a_direction():
    text = talk() + "(허리를 두드린다.)\n당신이 좀 해 봐.\n"
    assert outline(text)[-2:] == [("direction", 7, 7), ("continued", 8, 8)]
    assert parse_text(text).passages[-1].speakers == ("덕수",)


def test_a_song_with_no_cue():
    text = talk() + "(멀리서 노래가 들린다.)\n강 건너 불빛 하나\n바람에 흔들리네\n" + talk()
    assert outline(text)[6:9] == [("direction", 7, 7), ("song", 8, 9), ("speech", 10, 10)]


@pytest.mark.parametrize("layout", ["{}: {}", "{}\t{}", "{} {}", "{}\n{}"])
@pytest.mark.parametrize(
    "direction",
    [
        "(미자, 화분을 든다.)",
        "[덕수 퇴장]",
        "〔사이〕",
        "(미자: 혼잣말처럼\n중얼거린다.)",
        "미자, 화분을 하나씩 들춘다.",
        "미자가 화분을 든다.",
        "덕수 천천히 나간다.",
        "3장의 사진을 꺼낸다.",
        "암전.",
        "― 幕 ―",
    ],
)
def test_directions(layout, direction):
    script = parse_text(f"{talk(layout)}{direction}\n{talk(layout)}")
    assert (script.speakers, script.scene_headings) == ({"미자": 6, "덕수": 6}, 0)
    assert [one.text for one in script.passages if one.kind != "speech"] == [direction]
    assert script.passages[6].kind == "direction"


@pytest.mark.parametrize("layout", ["{}: {}", "{}. {}", "{}\n{}"])
@pytest.mark.parametrize(
    "direction", ["[NORA lifts a pot.]", "NORA lifts a pot.", "Enter a POSTMAN.", "BLACKOUT"]
)
def test_english_directions(layout, direction):
    speeches = talk(layout, ENGLISH, "\n\n")
    script = parse_text(f"{speeches}\n{direction}\n\n{speeches}")
    assert [(one.kind, one.text) for one in script.passages if one.kind != "speech"] == [
        ("direction", direction)
    ]


HEADINGS = {
    "제 3 막": ("3막", ""),
    "막 2": ("2막", ""),
    "第三幕": ("3막", ""),
    "제일막": ("1막", ""),
    "〈제4막〉": ("4막", ""),
    "1막 2장": ("1막", "2장"),
    "## 제2장 빈집": ("", "2장"),
    "第 二 場": ("", "2장"),
    "제6과장 양반춤": ("6과장", ""),
    "第五科場 老丈舞": ("5과장", ""),
    "둘째 마당": ("2마당", ""),
    "3. 이시미 마당": ("3마당", ""),
    "첫째, 뱃사공 거리": ("", "1거리"),
    "프롤로그": ("", "프롤로그"),
    "S#1. 대문 앞 (밤)": ("", "S#1"),
    "S#1.대문 앞": ("", "S#1"),
    "#7 골목": ("", "S#7"),
    "12. 부엌. 밤.": ("", "S#12"),
    "ACT I": ("Act 1", ""),
    "FIRST ACT": ("Act 1", ""),
    "THE SECOND ACT": ("Act 2", ""),
    "Act Two, Scene 3": ("Act 2", "Scene 3"),
    "SCENE IV. A heath.": ("", "Scene 4"),
    "INT. PORCH - NIGHT": ("", "INT. PORCH - NIGHT"),
}


@pytest.mark.parametrize("heading", HEADINGS)
def test_headings(heading):
    script, (act, scene) = parse_text(f"{heading}\n{talk()}"), HEADINGS[heading]
    assert (script.act_headings, script.scene_headings) == (bool(act), bool(scene))
    assert [(one.act, one.scene) for one in script.speeches] == [(act, scene)] * 6


def test_every_speech_knows_its_place():
    script = parse_text(f"제1막\n제1장\n{talk()}\n2막 3장\n\n{talk()}")
    assert (script.speeches[6].place, script.speeches[6].first_line) == ("2막 3장, 미자", 12)


@pytest.mark.parametrize(
    "line",
    [
        "오후 3:30에 만나",
        "3장 남았어.",
        "제1막 끝",
        "때 : 현대",
        "https://example.org/play",
        "Meet me at 3:30 sharp.",
        "Act one more time like that and I leave.",
        "END OF ACT I",
        "Note: the door stays open.",
    ],
)
def test_neither_speech_nor_heading(line):
    assert summary(f"{talk()}{line}\n{talk()}") == ({"미자": 6, "덕수": 6}, 0, 0)


@pytest.mark.parametrize("heading", ["", "제1막\n"])
@pytest.mark.parametrize(
    "front",
    [
        "열쇠\n\n때 : 현대\n곳 : 변두리 주택\n\n",
        "열쇠\n작가: 한보람\n출연: 김하나, 이두리\n\n",
        "등장인물\n미자: 쉰 살, 반찬 가게 주인\n덕수: 그의 남편\n순경: 신참\n\n",
        "나오는 사람들\n미자    반찬 가게 주인\n덕수    그의 남편\n",
        "열쇠\n\n미자: 50세, 가게 주인\n덕수: 55세, 남편\n\n",
        "머리말\n\n이 작품은 어느 겨울에 썼다. 읽는 분께 한 가지만 부탁한다: 천천히 읽어 주기를.\n\n",
    ],
)
def test_front_matter(front, heading):
    assert said(front + heading + talk()) == KOREAN


def test_contents_cast_and_licence_around_an_english_play():
    front = "Title: The Key\nAuthor: A. Writer\n\nCONTENTS\nACT I\nACT II\n\n"
    front += "CHARACTERS\nNORA, a grocer\nMR. PELL, her lodger\n\n"
    speeches = talk("{}. {}", ENGLISH, "\n\n")
    text = f"{front}ACT I\n\n{speeches}\nACT II\n\n{speeches}\n"
    text += "THE END\n\nLicence: free to perform.\nSection 1. Terms\n"
    assert summary(text) == ({"NORA": 6, "MR. PELL": 6}, 2, 0)
    assert parse_text(text).cast == ("NORA", "MR. PELL")
    assert [kind for kind, _, _ in outline(text)[-3:]] == ["other"] * 3


def test_a_name_that_ends_a_wrapped_sentence_is_no_cue():
    wrapped = "\nNora.  I have said it before and I shall say it again, that I could only love an\n"
    wrapped += "Edwin.  It is a fine name.\n"
    speeches = talk("{}.  {}", [(name.title(), words) for name, words in ENGLISH], "\n\n")
    assert summary(speeches + wrapped * 2) == ({"Nora": 5, "Mr. Pell": 3}, 0, 0)


@pytest.mark.parametrize("space", [" ", "\t"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_korean_screenplay(space, between):
    lines = """1. 편의점. 밤.
        형광등이 깜빡인다. 계산대에 엎드린 수진.
        수진|어서 오세요.
        박형사|(사진을 내밀며) 이 사람 본 적 있어요?
        수진, 사진을 한참 들여다본다.
        수진|글쎄요.
        박형사 수첩을 꺼낸다.
        박형사|잘 생각해 봐요.
        2. 거리. 새벽.
        텅 빈 도로. 멀리 청소차.
        수진이 뛰어온다.
        수진|형사님!
        박형사(E)|여기예요.
        수진/박형사|저기요.
        박형사|먼저 말해요."""
    text = between.join(line.strip() for line in lines.replace("|", space).split("\n"))
    assert summary(text) == ({"수진": 4, "박형사": 5}, 0, 2)
    assert [kind for kind, _, _ in outline(text)].count("continued") == 0


def test_with_single_spaces_an_aside_marks_someone_who_speaks_once():
    text = talk("{} {}") + "순경 (문을 두드리며) 계십니까?\n멀리 개 짖는 소리.\n"
    assert summary(text) == ({"미자": 3, "덕수": 3, "순경": 1}, 0, 0)


def test_verse_needs_no_full_stop_before_the_next_cue():
    text = "Hugh. Who goes there?\nPiers. A friend, and cold,\n  Who seeks a fire.\n"
    text += "Hugh. Come in and sit thee down beside the blaze\nPiers. I thank thee.\n"
    assert summary(text) == ({"Hugh": 2, "Piers": 2}, 0, 0)


def test_a_radio_drama():
    text = "S#1. 역 대합실\nE\t기적 소리\nM\t잔잔한 음악\n해설\t막차가 떠난 뒤였다.\n" + talk("{}\t{}")
    text += "E\t발소리\nM\t브리지\nS#2. 골목\n덕수(F)\t여보세요?\n"
    assert summary(text) == ({"해설": 1, "미자": 3, "덕수": 4}, 0, 2)


def test_a_mask_dance():
    text = """제2과장 먹중춤
        먹중 1 : (뛰어나오며) 쉬이, 길 비켜라.
        먹중 2 : 아나야.
        먹중 1 : 한바탕 놀아 보자.
        (타령 장단에 춤을 춘다.)
        첫째 양반 : 이놈, 거기 섰거라.
        양반들 : (일제히) 섰거라!
        제3과장 사자춤
        먹중 2 : 짐승 났소."""
    assert summary(text) == ({"먹중 1": 2, "먹중 2": 2, "첫째 양반": 1, "양반들": 1}, 2, 0)


def test_an_english_screenplay():
    text = """FADE IN:

INT. PORCH - NIGHT

Rain. NORA, fifty, tips over a pot.

                NORA
        (whispering)
    It has to be here. I put it here
    myself.

                PELL (O.S.)
    Try the fern.

She tries the fern.

                NORA (CONT'D)
    Nothing.

                            CUT TO:

EXT. STREET - DAY

A van pulls up beside the gate.

                LOCKSMITH
    Somebody call?

                PELL
    Hours ago.

The van door slams.

FADE OUT.
"""
    assert summary(text) == ({"NORA": 2, "PELL": 2, "LOCKSMITH": 1}, 0, 2)
    assert ("speech", 7, 10) in outline(text)
    assert "continued" not in [kind for kind, _, _ in outline(text)]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_korean_prose_has_no_speakers(between):
    story = [
        "민수는 새벽에 집을 나섰다.",
        "어머니가 부엌에서 내다보았다.",
        '"어디 가니?"',
        "민수는 대답하지 않았다.",
        "어머니는 한숨을 쉬었다.",
        "그날 밤 눈이 내렸다.",
        "마을 사람들은 일찍 문을 닫았다.",
        "그날 일을 기억하는 이는 없다.",
        "마을 어귀에는 이런 글이 남았다: 돌아오라.",
    ]
    assert parse_text(between.join(story)).speakers == {}


@pytest.mark.parametrize("width", [None, 70])
def test_published_stories_have_no_speakers(shared_data, width):
    stories = sorted((shared_data / "ttcw" / "golden").rglob("*.txt"))
    assert stories
    for path in stories:
        lines = path.read_text(encoding="utf-8").split("\n")
        text = "\n".join(textwrap.fill(line, width) if width else line for line in lines)
        assert parse_text(text).speakers == {}, path.name


def test_published_plays(shared_data):
    everyone = {
        "earnest.txt": "Algernon,Lane,Jack,Lady Bracknell,Gwendolen,Miss Prism,Cecily,Chasuble,Merriman",
        "uncle_vanya.txt": "MARINA,ASTROFF,VOITSKI,SEREBRAKOFF,TELEGIN,SONIA,HELENA,MME. VOITSKAYA,WORKMAN,"
        "VOICE OF THE WATCHMAN",
    }
    folder = shared_data / "plays"
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        script = parse_text((folder / name).read_text(encoding="utf-8"))
        assert script.act_headings == expected["acts"], name
        if name in everyone:
            assert set(script.speakers) == set(everyone[name].split(","))
            for speaker, count in expected["speeches_within_3_percent"].items():
                assert script.speakers[speaker] == pytest.approx(count, rel=0.03)
        else:
            assert set(script.speakers) == set(expected["speakers"]), name
            assert (script.scene_headings, len(script.speeches)) == (expected["scenes"], expected["speeches"])
