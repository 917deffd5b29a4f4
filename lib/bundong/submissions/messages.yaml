outcome.none: [None yet, 결정 전]
outcome.release: [Released from hold, 확인 완료]
outcome.shortlist: [Shortlisted, 본심 후보]
outcome.select: [Selected, 선정]
outcome.decline: [Declined, 미선정]

stageable.yes: [Stageable, 공연 가능]
stageable.with-changes: [Stageable with changes, 수정하면 공연 가능]
stageable.no: [Not stageable, 공연 어려움]

layer.1: [1. Intake, 1. 접수]
layer.2: [2. Shared passages, 2. 겹치는 대목]
layer.3: [3. Similar works, 3. 비슷한 작품]
layer.4: [4. Digest, 4. 요약]
layer.5: [5. Scores and feedback, 5. 채점과 의견]
layer.6: [6. A person's decision, 6. 사람의 결정]

review.title: ["Review: {name}", "심사 자료: {name}"]
review.basis: ["Rubric {rubric}, judge {judge}.", "루브릭 {rubric}, 채점 모델 {judge}."]
review.report_link: [Calibration report, 보정 보고서]
review.no_total: [There is no total; a person decides., 총점은 없으며 결정은 사람이 합니다.]
review.never_calibrated:
  - This judge was never calibrated under this rubric. None of its scores is validated.
  - 이 루브릭으로 보정한 적이 없는 모델입니다. 어느 점수도 검증되지 않았습니다.
review.marks:
  - "Validated: the judge met the bars for this criterion. Provisional: the calibration is undecided. Not validated: do not rely on it. Click a heading to sort."
  - "검증됨: 그 항목의 기준을 충족. 잠정: 보정 결과가 미결. 미검증: 믿고 쓸 수 없음. 열 제목을 누르면 정렬됩니다."
review.standing_of: ["{name}: standing", "{name} 검증 상태"]
review.rank_for: ["Rank for {purpose}", "{purpose} 순위"]
review.weights: ["The rank for {purpose} is no surer than its scores. Its weights:", "{purpose} 순위는 바탕이 된 점수보다 확실할 수 없습니다. 가중치:"]
review.funnel: [Through the layers, 단계별 현황]
review.funnel_text: [Costs include replies stored by earlier runs; embeddings are not priced., 비용에는 앞선 실행에서 받아 둔 응답도 들어 있습니다. 임베딩 비용은 집계하지 않습니다.]
review.flagged: [A required rule failed; please look., 필수 규칙을 통과하지 못했습니다. 확인해 주십시오.]
review.addressed: [Addresses the judge, 모델에 지시]
review.back: [← All scripts, ← 전체 목록]
review.passed: ["", ""]
review.held: [It shares passages with another script. It is scored once a person has looked., 다른 대본과 겹치는 대목이 있습니다. 사람이 확인한 뒤에 채점합니다.]
review.returned: [The writer is asked to mend the file., 작가에게 파일 보완을 요청합니다.]
review.rejected: [It cannot be taken in as it is., 지금 상태로는 접수할 수 없습니다.]
review.scatter: ["Its samples ran from {low:.3g} to {high:.3g}.", "반복 채점 범위는 {low:.3g}~{high:.3g}점입니다."]
review.no_scatter: [Its samples did not differ., 반복 채점에서 점수가 갈리지 않았습니다.]
review.typical_error: ["This judge is typically {error:.2f} levels from the raters.", "이 모델은 평가자와 평균 {error:.2f}점 어긋납니다."]
review.no_signals: [None., 없습니다.]
review.overlaps: [Shared passages, 겹치는 대목]
review.not_final: [Nothing is final until a person has decided., 사람이 결정하기 전에는 아무것도 확정되지 않습니다.]

writer.title: ["To the author of “{name}”", "「{name}」 작가님께"]
writer.returned: [Thank you for your script. We could not read the file yet; this says nothing of the play itself., 원고를 보내 주셔서 감사합니다. 파일을 아직 읽지 못했습니다. 작품에 대한 평가가 아닙니다.]
writer.rejected: [Thank you for your script. We cannot take it in as it is; this says nothing of the play itself., 원고를 보내 주셔서 감사합니다. 지금 상태로는 접수할 수 없습니다. 작품에 대한 평가가 아닙니다.]
writer.again: [You may send it again as often as you like., 횟수에 제한 없이 다시 보내실 수 있습니다.]
writer.opening: [Thank you for your script. Here are some notes that may help with the next draft., 원고를 보내 주셔서 감사합니다. 다음 원고에 도움이 될 만한 의견을 전합니다.]
writer.closing: [A language model wrote these notes. People make the decision., 이 의견은 언어 모델이 작성했습니다. 결정은 사람이 합니다.]
writer.received: [Thank you. Your script has arrived and is waiting to be read., 감사합니다. 원고가 잘 도착했으며 검토를 기다리고 있습니다.]
