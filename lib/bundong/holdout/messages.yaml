final.near_copies:
  - "{count} holdout script(s) share a passage with a dev script or were once in dev, which flatters the holdout's figures."
  - "홀드아웃 {count}편이 개발 세트의 대본과 겹치거나 개발 세트에 있던 것입니다. 홀드아웃 수치가 실제보다 좋게 나올 수 있습니다."
final.number:
  - "This was look number {number} at the sealed scripts. The calibration report has every look, and each criterion's standing."
  - "봉인한 대본을 {number}번째로 연 결과입니다. 전체 열람 기록과 항목별 판정은 보정 보고서에 있습니다."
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
final.too_few: ["No figure is given on fewer than {least} scripts.", "대본이 {least}편 미만이면 수치를 내지 않습니다."]
