"""What a single line of a manuscript looks like: a name, a contact, a labelled field, a speech."""

import re

from bundong.script.words import AGE, is_narration, sounds_spoken

SURNAME = (
    "(?:남궁|황보|제갈|선우|독고|[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽"
    "성차주우구민진지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국은편용나라])"
)
_GIVEN_SYLLABLE = (
    "[가강건경관광교구국권규균근금기길나남다단담대덕도동두라란람래려련렬령례록롱루리린림만명모무문미민"
    "범별병보복봄봉비빈빛상새서석선설섭성세소솔송수숙순슬승시식신아안애양언엽여연열영예오옥온완요용우욱"
    "운웅원유윤율은을의이익인일임자재정제조종주준중지진찬창채천철초춘충태택하학한해향헌혁현형혜호홍화환"
    "효후훈휘흠희]"
)
_KOREAN_NAME = re.compile(rf"{SURNAME} ?{_GIVEN_SYLLABLE} ?{_GIVEN_SYLLABLE}")
_NAMELIKE_WORD = re.compile(
    "이야기|주인공|소설가|연출가|정치인|노동자|유리창|이상해|미안해|조용해|조심해|한심해"
    "|강의실|도서관|장례식|지하철|진혼가|한세상|정신병|조선인|한국인|고양이|이미지|기다림"
)
_ENGLISH_NAME = re.compile(r"[A-Z][\w.'’-]*(?: (?:(?:de|van|von) )?[A-Z][\w.'’-]*){1,3}")
_TITLE_WORD = re.compile(
    r"(?i)\b(?:a(?!\.)|an|the|of|in|and|one|two|three|acts?|scene|part|play|comedy|tragedy|drama|farce"
    r"|musical|monologue|draft|man|woman)\b"
)
# `Jane Doe` and `Winter Light` have one shape: only a given name or an initial tells them apart.
_ENGLISH_GIVEN_NAME = re.compile(
    r"(?:Alex|Alice|Amy|Andrew|Anna|Anne|Ben|Charles|Chris|Claire|Daniel|David|Edward|Elizabeth|Emily|Emma"
    r"|George|Hannah|Helen|Henry|Jack|James|Jane|Jennifer|Jessica|John|Joseph|Julia|Kate|Laura|Lucy|Maria"
    r"|Mark|Mary|Matthew|Michael|Paul|Peter|Rachel|Richard|Robert|Sam|Sarah|Susan|Thomas|Tom|William) "
    r"|.*\b[A-Z]\. "
)
GENRE = re.compile(r".{0,20}(?:극|희곡|부문|뮤지컬|드라마|[막장])\W*$")

CONTACT = re.compile(
    r"(?:\+\d{1,3}[ .-]?\(?\d{1,3}|\(?0\d{1,2}|\(?\d{3})\)?[ .)-]{1,3}\d{3,4}[ .-]{1,3}\d{4}|01\d{8,9}"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:https?://|www\.)[^\s)]+"
)
_ADDRESS = re.compile(
    r"\W?(?:우\W{0,2})?(?:\d{5}\W{0,2})?"
    r"(?:서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|충[청남북]|전[라남북]|경[상남북]|제주"
    r"|\w{2,3}시)\w* "
    r"(?:\w+[시군구읍면] ){1,3}\w+[로길동리가] ?\d"
    r"|\d{1,5} (?:[A-Z]\w*\.? ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive|Blvd)\b"
    r"|(?:[A-Z]\w+,? ){1,3}[A-Z]{2} \d{5}$"
)
COPYRIGHT = re.compile(r"(?i)[©ⓒ]|\(c\) ?\d{4}|copyright\W{1,4}(?:c\W+)?(?:\d{4}|by )")
INSTITUTION = re.compile(r"대학|학과|학교|극단|협회")


def _label(words: str) -> str:
    """A pattern for any of the words, each of which may be spaced out as `성 명` is."""
    longest_first = sorted(words.split(), key=len, reverse=True)
    return "|".join(r"\s*".join(word) for word in longest_first)


_LABELS = {
    # These are also characters, so what follows has to be a name.
    "role": "작가 극작가 지은이 글쓴이 글 저자 이름 author playwright writer name",
    "name": "작 극작 극본 작·연출 작/연출 성명 본명 필명 작가명 응모자 응모자명 writtenby",
    "by": "by aplayby",
    "contact": "연락처 전화 전화번호 휴대폰 휴대전화 핸드폰 이메일 메일 전자우편 홈페이지 "
    "contact phone tel mobile email e-mail website",
    "detail": "주소 소속 생년월일 address",
    "biography": "약력 작가약력 작가소개 주요경력 biography abouttheauthor",
}
LABELLED = re.compile(
    "(?i)(?:{})".format("|".join(f"(?P<{kind}>{_label(words)})" for kind, words in _LABELS.items()))
    + r"(?P<separator>[\]】>)]?\s*[:：/|]\s*|[\]】>).]?\s+|[\]】>)]?$)(?:[-–—] )?(?P<value>.*)"
)
BIOGRAPHY = re.compile(rf"(?i)(?:{_label(_LABELS['biography'])})(?:\W*$|\W?\s*[:：/|\t]|\W\s| \d)")
SIGNED = re.compile(r"(?P<name>.{2,30}?)[ /]+\(?(?:작|作|지음|씀|글|극작|극본|작 ?[·/,] ?연출)\)?")
TITLE_LABEL = re.compile(rf"(?i)(?:{_label('제목 작품명 작품제목 title')})\s*(?:[:：|/\t]| {{2}})\s*")
FORM_FIELD = re.compile(
    r"(?i)(?:제\s*목|작\s*품|부\s*제|장\s*르|(?:응모 ?)?(?:부문|분야)|줄거리|시놉시스|기획|작의|원작|각색"
    r"|번역|작가의 ?말|작가 ?노트|title|genre|synopsis)"
)
OPENING = re.compile(
    r"(?i)\W{0,3}(?:[제第]? ?[\d一二三四五]+ ?[막장경幕場](?!\w)(?!.*(?:극|희곡)\W*$)|S# ?\d|프롤로그|서막"
    r"|(?:act|scene) (?:\d+|[ivx]+|one)\b|prologue"
    rf"|(?:{_label('때 곳 시간 장소 무대 배경 time place setting')})(?:\W*$|\s*[:：\t]| {{2}}))"
)
END = re.compile(r"(?i)\W*(?:끝|막|幕|막이 ?내린다|(?:the )?end(?: of (?:the )?play)?|curtain|fin)\W*")
CUE = re.compile(r"(?P<speaker>[^\W\d][\w .]{0,15}?)(?: ?[:：]\s*|\t\s*| {2,}| ?(?=\())(?P<said>\S.*)")


def is_name(text: str) -> bool:
    if _KOREAN_NAME.fullmatch(text):
        return not _NAMELIKE_WORD.fullmatch(text)
    return is_capitalised(text) and bool(_ENGLISH_GIVEN_NAME.match(text.title()))


def is_capitalised(text: str) -> bool:
    return bool(_ENGLISH_NAME.fullmatch(text)) and not _TITLE_WORD.search(text) and not is_sentence(text)


def is_sentence(text: str) -> bool:
    return text.rstrip(")]\"'”’").endswith((".", "?", "!", "…", "~"))


def is_contact(text: str) -> bool:
    """Whether there is nothing but numbers and addresses to reach someone by."""
    if _ADDRESS.match(text):
        return not is_sentence(text) and not is_narration(text.rstrip(")")) and not text.endswith("요")
    rest, count = CONTACT.subn("", text)
    return count > 0 and not rest.strip(" \t/|,·()<>[]☎✉")


def is_speech(text: str) -> bool:
    cue = CUE.match(text)
    if not cue or FORM_FIELD.match(text) or BIOGRAPHY.match(text):
        return False
    return is_sentence(cue["said"]) or (sounds_spoken(cue["said"]) and not is_name(cue["said"]))


def is_pen_name(text: str) -> bool:
    """Whether a line such as `작가: 달빛고래` could be a credit, though it holds no usual name."""
    labelled = LABELLED.match(text)
    if not labelled or not labelled["role"] or labelled["separator"] == " ":
        return False
    value = labelled["value"]
    return len(value.split()) in (1, 2) and not is_sentence(value) and not AGE.search(value)


def is_direction(text: str) -> bool:
    return text[0] in "([〔（" and (is_sentence(text) or is_narration(text.strip("()[]〔〕（）")))


def unmarked(title: str) -> str:
    title = TITLE_LABEL.sub("", title, count=1) if TITLE_LABEL.match(title) else title
    marked = re.fullmatch(r"(?:\w{0,3}(?:희곡|극) ?)?[「『<〈《\[“\"‘'](.+?)[」』>〉》\]”\"’']", title)
    return marked[1].strip() if marked else title
