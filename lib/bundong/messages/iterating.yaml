verdict.better: [Better, 나아짐]
verdict.worse: [Worse, 나빠짐]
note.unchanged: [The scores are the same., 점수가 그대로입니다.]
compare.title: ["From {a} to {b}", "{a} → {b} 비교"]
compare.better: [Over all criteria the second agrees better with the raters., 항목 전체로 보아 뒤의 것이 평가자와 더 잘 일치합니다.]
compare.worse: [Over all criteria the second agrees less well with the raters., 항목 전체로 보아 뒤의 것이 평가자와 덜 일치합니다.]
compare.undecided: [These scripts cannot tell which is better over all criteria., 이 대본들만으로는 항목 전체에서 어느 쪽이 나은지 가릴 수 없습니다.]
compare.caption:
  - The change in QWK with its 95% interval. A verdict needs both an interval clear of zero and a swap test under 0.05, corrected for the number of criteria that changed.
  - QWK의 변화와 95% 구간입니다. 구간이 0을 벗어나고, 바뀐 항목 수를 보정한 맞바꿈 검정의 p가 0.05 미만일 때만 판정합니다.
compare.wording: [What changed in the rubric, 루브릭에서 바뀐 곳]
compare.same_wording: [The wording is the same., 문구는 같습니다.]
compare.moved: [The scripts that moved, 점수가 달라진 대본]
compare.none_moved: [No score changed., 달라진 점수가 없습니다.]
compare.others: ["The other figures, second minus first", 다른 지표의 변화 (뒤 − 앞)]
compare.gate:
  - "The human gate failed on {criteria}. The comparison stands, but neither judge is validated there."
  - "평가자 관문을 통과하지 못한 항목: {criteria}. 비교는 할 수 있지만 어느 쪽도 검증된 것은 아닙니다."
compare.other_ratings:
  - "Each version is measured against its own ratings on {criteria}, so the difference includes the change in those."
  - "버전마다 다른 평가와 비교한 항목: {criteria}. 차이에는 평가가 달라진 몫도 들어 있습니다."
compare.unmatched: ["In only one version, and so not compared: {criteria}.", "한쪽 버전에만 있어 비교하지 않은 항목: {criteria}."]
column.qwk_change: [Change in QWK, QWK 변화]
column.part: [Part, 부분]
column.words_a: [Before, 이전]
column.words_b: [After, 이후]
column.reference: [Raters, 평가자]
column.judge_a: [Before, 이전 점수]
column.judge_b: [After, 이후 점수]
column.closer: [Closer to the raters by, 평가자에 가까워진 정도]

index.title: [Every version tried, 지금까지 시험한 버전]
index.inflated:
  - "Tries on these scripts: {count}. The best of many tries is inflated, since some of its lead is luck. Only the holdout measures it fairly."
  - "같은 대본으로 {count}가지를 시험했습니다. 여럿 가운데 가장 좋은 결과에는 운이 섞여 있어 실제보다 높습니다. 공정한 수치는 홀드아웃으로만 얻을 수 있습니다."
index.no_report: [No report yet, 보고서 없음]
index.caption: [Mean QWK with its 95% interval. The dashed line is the bar., 평균 QWK와 95% 구간입니다. 점선이 기준입니다.]
index.trend:
  - The trend is the change from the same judge's previous version on the same scripts. Whether it is more than chance, only a comparison can say.
  - 추이는 같은 모델, 같은 대본에서 바로 앞 버전과의 차이입니다. 우연 이상의 차이인지는 비교를 해 보아야 압니다.
index.comparisons: [Comparisons, 비교]
column.mean_qwk: [Mean QWK, 평균 QWK]
column.trend: [Trend, 추이]

report.quotes: ["Does the judge look where the raters look?", 모델도 평가자와 같은 대목을 보는가]
report.quotes_text:
  - The right score from a different scene may be luck, and may not carry over to new scripts. A play with one scene is taken in quarters.
  - 다른 장면을 보고 같은 점수를 냈다면 우연일 수 있고 새 대본에서는 통하지 않을 수 있습니다. 장면 구분이 없는 대본은 넷으로 나누어 봅니다.
column.same_scene: [Quoted a rater's scene, 평가자와 같은 장면 인용]
column.right_from_elsewhere: [Right score from another scene, 다른 장면을 보고 점수만 같은 대본]
report.plan: [What more rating would do, 평가를 더 하면]
report.plan_text:
  - For each undecided bar, if its estimate holds. It will move, so this is a rough guide. A dash means that no likely number of scripts would settle it.
  - 미결인 기준마다 추정치가 그대로라고 가정한 어림입니다. 줄표(–)는 대본을 웬만큼 늘려서는 가릴 수 없다는 뜻입니다.
report.plan_none: [No bar that a verdict waits on is undecided., 항목의 판정을 좌우하는 기준 가운데 미결인 것은 없습니다.]
report.next_batch: [These unrated scripts would widen the set most. Brackets hold how many of that kind it has by then., 아직 평가하지 않은 대본 가운데 범위를 가장 넓혀 줄 것들입니다. 괄호 안은 그때까지의 같은 종류 대본 수입니다.]
column.width: [Interval's width, 현재 구간 폭]
column.more_scripts: [More scripts to settle it, 더 필요한 대본]
column.their_rationales: [Rationales for those, 그때 쓸 근거 수]
column.width_with_rater: [Width with one more rater, 평가자 1명 추가 시 폭]
column.verdict_with_rater: [Verdict then, 그때의 판정]
column.rater_rationales: [Rationales for that rater, 그 평가자가 쓸 근거 수]
column.adds_to: [Adds to, 보태는 집단]

due.time: ["The judge was measured on {date}, {days} days ago.", "채점 모델을 잰 날({date})로부터 {days}일이 지났습니다."]
due.settings: [The judge's profile has changed since it was measured., 보정한 뒤에 모델 설정이 바뀌었습니다.]
due.model: ["The server has answered as more than one model or version: {models}.", "서버가 서로 다른 모델이나 버전으로 응답했습니다: {models}."]
due.spot_check: ["The spot checks fall short on: {criteria}.", "표본 점검에서 기준에 못 미친 항목: {criteria}."]
due.coverage: ["{count} submission(s) lie outside the golden set's genres or lengths.", "접수작 {count}편이 골든셋의 장르나 길이 범위를 벗어납니다."]
due.uncalibrated: [No criterion is met or even undecided; there is no calibration to keep., 충족이나 미결인 항목이 없어 유지할 보정 결과가 없습니다.]
