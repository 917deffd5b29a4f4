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

report.frozen: [The golden set is frozen., 골든셋은 동결되어 있습니다.]
report.unfrozen:
  - The golden set is not frozen, so its scripts and ratings may have changed between reports.
  - 골든셋이 동결되지 않았습니다. 보고서마다 대본이나 평가가 달라졌을 수 있습니다.
report.panel: [The panel, 평가단]
report.panel_text:
  - Like-minded raters agree well and pass their bias on to the judge. In the third column, below zero is harsher than the others.
  - 배경이 비슷한 평가자는 서로 잘 일치하는 대신 그 편향을 모델에 그대로 물려줍니다. 셋째 열이 0보다 작으면 다른 평가자보다 박합니다.
report.coverage: [What the golden set covers, 골든셋이 담은 범위]
report.coverage_text: [Outside this range the rubric is untested. Brackets hold the number of scripts., 이 범위 밖에서는 루브릭이 검증되지 않았습니다. 괄호 안은 대본 수입니다.]
column.background: [Background, 배경]
column.groups: [Scripts in each group, 집단별 대본 수]
column.dev: [QWK on dev, 개발 세트 QWK]
column.holdout: [QWK on the holdout, 홀드아웃 QWK]
column.gap: [Dev minus holdout, 개발 − 홀드아웃]
column.detectable: [Smallest gap it could find, 찾아낼 수 있는 최소 격차]
column.note: [Note, 비고]
column.statistic: [Figure, 지표]
column.at: [When, 시각]
column.rubric: [Rubric, 루브릭]
column.judge: [Judge, 채점 모델]
column.reason: [Reason, 사유]

holdout.heading: [The holdout, 홀드아웃]
holdout.none: [No holdout is sealed., 봉인한 홀드아웃이 없습니다.]
holdout.sealed: ["{scripts} scripts are sealed.", "대본 {scripts}편이 봉인되어 있습니다."]
holdout.looks: ["Looks at the holdout so far: {count}.", "홀드아웃 열람은 지금까지 {count}회입니다."]
holdout.unchecked: [This rubric and judge have not been checked on it., 이 루브릭과 모델은 아직 홀드아웃으로 점검하지 않았습니다.]
holdout.public_key:
  - The demo's key is public by design, so anyone can open this holdout.
  - 시연용 열쇠는 일부러 공개해 두었으므로 누구나 이 홀드아웃을 열 수 있습니다.
final.title: ["Final check: rubric {rubric}, judge {judge}", "최종 점검: 루브릭 {rubric}, 채점 모델 {judge}"]
final.met: [Agreement holds up on scripts that the rubric was not revised on., 루브릭을 고칠 때 보지 않은 대본에서도 일치도가 유지됩니다.]
final.not_met:
  - The holdout is well below dev, which is overfitting. Go back to an earlier version; do not edit further.
  - 홀드아웃이 개발 세트보다 뚜렷이 낮습니다. 과적합이므로 더 고치지 말고 이전 버전으로 돌아가십시오.
final.undecided:
  - Overfitting is neither shown nor ruled out. So few scripts can reveal only a large gap.
  - 과적합은 확인되지도, 배제되지도 않았습니다. 이 정도 대본 수로는 큰 격차만 찾아낼 수 있습니다.
final.blocked: [No verdict where the raters do not agree., 평가자끼리 일치하지 않는 항목은 판정을 보류합니다.]
final.text:
  - "Met: the whole interval of the gap is under {bar:g}. Not met: it is all above, which is overfitting. The smallest gap it could find is the one that a check of this size would catch four times in five."
  - "격차의 구간 전체가 {bar:g} 아래이면 충족, 전체가 그 위이면 미충족(과적합)입니다. ‘찾아낼 수 있는 최소 격차’는 이 규모의 점검이 다섯 번에 네 번 잡아낼 수 있는 크기입니다."
final.caption: [The gap with its 95% interval. The dashed line is the bar., 격차와 95% 구간입니다. 점선이 기준입니다.]
final.figures: [Figures on the holdout, 홀드아웃의 수치]
finding.overfit: [Holdout well below dev, 홀드아웃에서 크게 떨어짐]
evidence.overfit: ["QWK is {dev:.2f} on dev and {holdout:.2f} on the holdout.", "QWK가 개발 세트에서 {dev:.2f}, 홀드아웃에서 {holdout:.2f}."]
change.overfit: [Go back to an earlier version; do not edit further., 더 고치지 말고 이전 버전으로 돌아가십시오.]
change.perhaps_overfit: [A gap this size is often chance. Do not edit on it; enlarge the holdout., 이 정도 격차는 우연히도 흔히 생깁니다. 루브릭을 고치지 말고 홀드아웃을 늘리십시오.]
