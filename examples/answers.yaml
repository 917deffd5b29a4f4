# For answers.jsonl: model-written answers of an invented theatre's help desk, some wrong on purpose.
version: answers-1
language: ko
goal: 관객이 답변만 읽고 다음에 할 일을 정할 수 있다.
criteria:
  - id: facts
    name: 핵심 사실
    method: rule
    stage: working
    scale: yes/no
    rules:
      - {check: keywords, name: 환불 기한, when: 환불, words: ["14일|2주"]}
      - {check: keywords, name: 발표일, when: 결과, words: ["5월 20일"], required: true}
  - id: format
    name: 형식
    method: rule
    stage: working
    scale: yes/no
    rules:
      - {check: foreign_words, name: 외국어 혼입, required: true}
      - {check: broken_characters, name: 깨진 글자, required: true}
      - {check: length, name: 길이, min: 10, max: 300}
  - id: actionable
    name: 쓸모
    method: llm
    persona: 처음 극장에 오는 관객
    question: 되묻지 않고 다음에 할 일을 정할 수 있는가?
    scale: yes/no
    levels:
      no: 물은 것에 대한 답이 빠져 있거나 모호해서 다시 물어야 한다.
      yes: 물은 것에 구체적으로 답해서 바로 행동할 수 있다.
