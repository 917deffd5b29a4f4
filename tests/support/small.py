"""The rubric and the scripts of the workspace `small`."""

SMALL_RUBRIC = """\
version: v1.0
language: en
criteria:
  - id: dialogue
    name: Dialogue
    question: Can the people be told apart by their speech?
    scale: [1, 5]
    levels:
      1: {description: Everyone speaks alike., anchors: [I am sad because you left.]}
      2: Voices rarely differ.
      3: Some voices differ.
      4: Most voices differ.
      5: {description: Every line has an owner., anchors: [Your cup is where you left it.]}
  - id: structure
    name: Structure
    question: Does each event follow from the last?
    scale: [1, 5]
    levels:
      1: Nothing happens.
      2: Events are unconnected.
      3: Some events have causes.
      4: Most events have causes.
      5: The ending is inevitable.
"""

# script_id, genre, two speakers, the thing that they talk about, and each criterion's two ratings
SMALL_SCRIPTS = [
    ("S-1", "희극", "민수", "지영", "우산", {"dialogue": (1, 1), "structure": (2, 2)}),
    ("S-2", "사실주의", "순자", "영호", "열쇠", {"dialogue": (2, 2), "structure": (1, 1)}),
    ("S-3", "희극", "태식", "미란", "편지", {"dialogue": (3, 3), "structure": (3, 4)}),
    ("S-4", "사실주의", "은희", "동철", "시계", {"dialogue": (4, 3), "structure": (3, 3)}),
    ("S-5", "희극", "재훈", "소라", "사진", {"dialogue": (4, 4), "structure": (5, 5)}),
    ("S-6", "사실주의", "정임", "병구", "반지", {"dialogue": (5, 5), "structure": (4, 4)}),
]
SMALL_SPEECHES = [
    "그 {} 어디 뒀어?",
    "{} 얘기는 그만해.",
    "어제는 여기 있었잖아.",
    "어제는 어제고.",
    "버렸구나.",
    "밥이나 먹자.",
    "국이 식었네.",
    "데우면 돼.",
]
