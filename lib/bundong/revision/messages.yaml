compare.title: ["From {a} to {b}", "{a} → {b} 비교"]
compare.better: [Over all criteria the second agrees better with the raters., 항목 전체로 보아 뒤의 것이 평가자와 더 잘 일치합니다.]
compare.worse: [Over all criteria the second agrees less well with the raters., 항목 전체로 보아 뒤의 것이 평가자와 덜 일치합니다.]
compare.better_on: ["Better on {criteria}.", "나아진 항목: {criteria}."]
compare.worse_on: ["Worse on {criteria}.", "나빠진 항목: {criteria}."]
compare.unchanged: [No score changed., 점수가 하나도 달라지지 않았습니다.]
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
compare.other_fit:
  - The two were fitted to different scripts, which by itself moves their scores. Run the older one again.
  - 두 결과는 서로 다른 대본에 맞춘 것이어서 그것만으로도 점수가 달라집니다. 오래된 쪽을 다시 채점하십시오.
compare.prompts: [The prompts, 프롬프트]
compare.same_prompt: [The prompt is the same., 프롬프트는 같습니다.]
