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
judge.overfit: ["No. On unseen scripts it agrees clearly less.", 아닙니다. 처음 보는 대본에서는 일치도가 뚜렷이 떨어집니다.]
judge.overfit_overall: ["Not shown: over all criteria it agrees less on unseen scripts.", 입증되지 않았습니다. 처음 보는 대본에서 항목 전체의 일치도가 떨어집니다.]
judge.due: [The measurement no longer holds., 이 측정은 더 이상 유효하지 않습니다.]
judge.human: [A person scores this., 사람이 채점하는 항목입니다.]

advice.passed: [Go on to the judge., 모델 채점으로 넘어가도 됩니다.]
advice.rate_more: [Rate more scripts before changing the criterion., 항목을 고치기 전에 대본을 더 평가하십시오.]
advice.mend: ["Mend the criterion: split it or shorten the scale.", 항목을 나누거나 척도를 줄여 고치십시오.]
advice.one_rater: ["Add a rater: the reference's reliability is unknown.", 기준 점수의 신뢰도를 알 수 없으니 평가자를 늘리십시오.]
advice.overfit: [Go back to an earlier version; do not edit further., 더 고치지 말고 이전 버전으로 돌아가십시오.]
advice.overfit_overall: [Go back to an earlier version; do not edit further., 더 고치지 말고 이전 버전으로 돌아가십시오.]
advice.due: ["Score the set again (a model needs a new epoch in its profile), and recalibrate.", "대본을 다시 채점해(모델이라면 설정의 epoch를 바꾸어) 재보정하십시오."]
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
finding.overfit: [Holdout well below dev, 홀드아웃에서 크게 떨어짐]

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
evidence.overfit: ["QWK is {dev:.2f} on dev and {holdout:.2f} on the holdout.", "QWK가 개발 세트에서 {dev:.2f}, 홀드아웃에서 {holdout:.2f}."]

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
change.overfit: [Go back to an earlier version; do not edit further., 더 고치지 말고 이전 버전으로 돌아가십시오.]
change.perhaps_overfit: [A gap this size is often chance. Do not edit on it; enlarge the holdout., 이 정도 격차는 우연히도 흔히 생깁니다. 루브릭을 고치지 말고 홀드아웃을 늘리십시오.]

note.unchanged: [The scores are the same., 점수가 그대로입니다.]
note.no_data: [No script has the scores that this needs., 계산에 필요한 점수가 없습니다.]
note.one_rater: [No script has two ratings., 두 명 이상이 평가한 대본이 없습니다.]
note.no_variation: [The scores do not vary., 점수에 변화가 없습니다.]
note.too_few_scripts: [Too few scripts., 대본이 너무 적습니다.]
note.too_little_spread: ["No interval: fewer than three scripts differ from the commonest score.", 최빈 점수와 다른 대본이 세 편 미만이어서 구간을 내지 않습니다.]
note.no_true_variance: [The raters' noise hides any difference between scripts., 평가자 간 오차가 대본 간 차이보다 큽니다.]
note.one_sample: [One sample a cell., 칸마다 한 번만 채점했습니다.]
note.perfect_agreement: [Every script agreed; the interval allows for those not seen., 모든 대본에서 일치했습니다. 구간은 보지 못한 대본을 감안한 것입니다.]
note.mean_of: ["Mean of {count} criteria.", "{count}개 항목의 평균."]
note.advisory: ["Advisory: counts only when not met.", "참고 기준: 미충족일 때만 반영."]
note.leans_met: [The estimate is on the passing side., 추정치는 충족 쪽입니다.]
note.leans_not_met: [The estimate is on the failing side., 추정치는 미충족 쪽입니다.]
note.settle: ["About {n} scripts in all would settle it.", "대본이 모두 {n}편쯤이면 가려집니다."]
note.never: [It lies too near the bar for any likely number of scripts., 기준에 너무 가까워 대본을 늘려도 가리기 어렵습니다.]

plain.human_alpha: [agreement among raters, 평가자 간 일치]
plain.qwk: [closeness of scores, 점수 일치]
plain.spearman: [order of scripts, 순위 일치]
plain.smd: [leniency, 점수의 후함·박함]
plain.degradation: [being as good as a rater, 평가자 대비 수준]
plain.qwk_over_baseline: [beating surface features, 기준선 대비 우위]

plot.raters_agree: ["Do the raters agree? (α)", "평가자끼리 일치하는가? (α)"]
plot.judge_agrees: ["Does the judge agree with them? (QWK)", "모델이 평가자와 일치하는가? (QWK)"]
plot.judge: [Judge, 채점 모델]
plot.one_rater: [One rater against the others, 평가자 한 명 대 나머지]
plot.baseline: [Surface features alone, 겉모양만 본 기준선]
plot.bar: [Bar, 통과 기준]
slices.tested:
  - "{found} of {tests} permutation tests show a difference between groups, after correcting for their number. Small groups differ by chance, and a test that shows nothing does not show that they are alike."
  - "순열 검정 {tests}건 가운데 검정 횟수를 보정하고도 집단 간 차이가 확인된 것은 {found}건입니다. 작은 집단은 우연만으로도 달라 보이며, 확인되지 않았다고 해서 차이가 없는 것은 아닙니다."
slices.none: [The script list has no column to divide the scripts by., 대본 목록에 대본을 나눌 만한 열이 없습니다.]
cost.tokens:
  - "A script took {tokens:,.0f} prompt tokens on average, {cached:,.0f} of them cached, and {output:,.0f} output tokens."
  - "대본 한 편에 평균 입력 {tokens:,.0f}토큰(그중 캐시 {cached:,.0f}토큰), 출력 {output:,.0f}토큰이 들었습니다."
cost.money: ["That is {cost:,.4f} {currency} a script.", "한 편당 {cost:,.4f} {currency}입니다."]
cost.unknown: [No model was called from here; its cost is not on record., 여기서 모델을 호출하지 않아 비용 기록이 없습니다.]
