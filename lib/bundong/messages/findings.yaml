raters.certain: ["Yes.", 일치합니다.]
raters.passed: ["Probably, but not yet for certain.", 일치하는 듯하나 아직 확실하지 않습니다.]
raters.rate_more: ["Not enough, so far.", 지금까지는 부족합니다.]
raters.mend: ["No.", 일치하지 않습니다.]
raters.one_rater: ["Unknown: there is one rater.", 평가자가 한 명이어서 알 수 없습니다.]
raters.unrated: [Nobody has rated it., 평가가 없습니다.]

judge.met: ["Yes.", 일치합니다.]
judge.not_met: ["No. It falls short on {what}.", "아닙니다. 기준 미달: {what}."]
judge.leans_met: ["Probably, but not yet for certain.", 일치하는 듯하나 아직 확실하지 않습니다.]
judge.leans_not_met: ["Perhaps not: an estimate is under its bar.", 기준에 못 미치는 듯하나 확실하지 않습니다.]
judge.unmeasured: [It cannot be measured from these scores., 이 점수로는 잴 수 없습니다.]
judge.blocked: [No verdict until the raters agree., 평가자가 일치해야 판정할 수 있습니다.]
judge.uncalibrated: [Not measured., 재지 않았습니다.]
judge.human: [A person scores this., 사람이 채점하는 항목입니다.]

advice.passed: [Go on to the judge., 모델 채점으로 넘어가도 됩니다.]
advice.rate_more: [Rate more scripts before changing the criterion., 항목을 고치기 전에 대본을 더 평가하십시오.]
advice.mend: ["Mend the criterion: split it or shorten the scale.", 항목을 나누거나 척도를 줄여 고치십시오.]
advice.one_rater: ["Add a rater: the reference's reliability is unknown.", 기준 점수의 신뢰도를 알 수 없으니 평가자를 늘리십시오.]
advice.unrated: [Collect a round of ratings for it., 이 항목의 평가를 새로 받으십시오.]

finding.raters_disagree: [Raters disagree, 평가자 간 불일치]
finding.criteria_overlap: [Two criteria measure one thing, 두 항목이 겹침]
finding.halo: [Halo in the judge, 모델의 후광 효과]
finding.middle_pile: [Scores pile up in the middle, 가운데 점수로 쏠림]
finding.judge_disagrees: ["Raters agree, the judge does not", 모델만 어긋남]
finding.slices_differ: [Errors differ by kind of script, 대본 종류에 따라 오차가 다름]
finding.scatter: [Samples scatter, 반복 채점이 흩어짐]
finding.differs: [Differs, 차이 있음]
finding.not_shown: [Not shown, 확인되지 않음]

evidence.raters_disagree: ["α is {alpha}; the bar is {bar:g}.", "α {alpha}, 기준 {bar:g}."]
evidence.criteria_overlap: ["Correlation with {other} among the raters: {raters}.", "평가자 점수에서 ‘{other}’ 항목과의 상관 {raters}."]
evidence.halo:
  - "Correlation with {other}: {judge} in the judge, {raters} among the raters."
  - "‘{other}’ 항목과의 상관이 모델에서는 {judge}, 평가자에서는 {raters}."
evidence.middle_pile: ["{who}: {share:.0%} of scores are at {levels}.", "{who} 점수의 {share:.0%}가 {levels}점."]
evidence.judge_disagrees:
  - "QWK is {qwk}. It errs most at these levels (mean error): {levels}."
  - "QWK {qwk}. 오차가 큰 점수대(평균 오차): {levels}."
evidence.slices_differ: ["{slice}: mean error {groups} (corrected p {p:.3f}).", "{slice}별 평균 오차: {groups} (보정한 p {p:.3f})."]
evidence.scatter: ["Share of scripts whose samples all agree: {share}.", "반복 채점이 모두 같은 대본의 비율 {share}."]

change.criteria_overlap: [Merge the two criteria., 두 항목을 합치십시오.]
change.halo:
  - Say in each level's description what belongs to this criterion alone.
  - 이 항목만의 관찰 대상을 단계 설명에 분명히 적으십시오.
change.middle_pile: ["Use an even scale, or require evidence for the middle level.", 짝수 척도를 쓰거나 가운데 점수에도 근거를 요구하십시오.]
change.judge_disagrees: [Add anchors at the levels where it errs., 오차가 큰 점수대에 앵커를 더하십시오.]
change.slices_differ: [Branch the criterion by genre., 이 항목을 장르별로 나누십시오.]
change.other_slice:
  - Add anchors from both ends of this slice; if it follows genre, branch the criterion by genre.
  - 양쪽 집단에서 앵커를 더하십시오. 장르와 맞물린 차이라면 항목을 장르별로 나누십시오.
change.scatter: [Break the criterion down further., 항목을 더 잘게 나누십시오.]
