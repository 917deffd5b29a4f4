sheet.ratings: [Ratings, 평가]
sheet.guide: [Guide, 안내]
sheet.rater: [Rater, 평가자]
sheet.rubric: [Rubric, 루브릭]
sheet.background: [Background, 배경]
sheet.how:
  - Fill in the yellow cells, with one line on your background above. Rate alone, in this order. The Guide sheet has examples of each level.
  - 노란 칸을 채워 주십시오. 배경은 한 줄이면 됩니다. 상의하지 말고 이 순서대로 평가해 주십시오. 점수별 예시는 ‘안내’ 시트에 있습니다.
sheet.script: [Script, 대본]
sheet.title: [Title, 제목]
sheet.criterion: [Criterion, 항목]
sheet.score: [Score, 점수]
sheet.quote: [Quote, 인용]
sheet.rationale: [Rationale, 근거]
sheet.levels: [What each level means, 점수별 설명]
sheet.anchors: [Examples, 예시]
sheet.cannot_judge: [cannot judge, 판단 불가]
