"""A scene, its copy under other names, and random speech to hide a passage in."""

import random

from support.plays import SYLLABLES

SCENE = [
    ("민수", "지영아, 어젯밤에 부두에서 네 아버지의 배를 봤어."),
    ("지영", "그럴 리가 없어. 민수는 늘 없는 것만 보잖아."),
    ("민수", "돛이 찢어진 채로 등대 밑에 서 있었다니까, 지영이 네가 꿰맨 그 돛 말이야."),
    ("지영", "민수를 믿었다가 십 년을 기다렸어. 이제 불은 끄고 잘래."),
    ("민수", "그러면 내가 대신 켜 둘게. 기름은 아직 남았지?"),
    ("지영", "부엌 선반 위에 반 병쯤 있을 거야."),
]
ORIGINAL = "".join(f"{who}: {said}\n" for who, said in SCENE)
RENAMED = (
    ORIGINAL.replace("지영아", "소라야")
    .replace("지영이", "소라")
    .replace("민수는", "박만복은")
    .replace("민수를", "박만복을")
    .replace("지영", "소라")
    .replace("민수", "박만복")
)


def noise(seed, size, alphabet=SYLLABLES):
    return "".join(random.Random(seed).choices(alphabet, k=size))


def spoken(text, width=30):
    """Two people say these letters, `width` to a line."""
    starts = range(0, len(text), width)
    return "".join(f"{('갑돌', '을순')[n % 2]}: {text[at : at + width]}.\n" for n, at in enumerate(starts))
