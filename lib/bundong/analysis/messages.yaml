raters.certain: ["Yes.", 일치합니다.]
raters.passed: ["Probably, but it is not yet proven.", "일치하는 듯하나 아직 입증되지는 않았습니다."]
raters.rate_more: ["Not enough, so far.", 지금까지는 부족합니다.]
raters.mend: ["No.", 일치하지 않습니다.]
raters.one_rater: ["Unknown: there is one rater.", 평가자가 한 명이어서 알 수 없습니다.]
raters.unrated: [Nobody has rated it., 평가가 없습니다.]
raters.enough: ["Enough to go on, but it is not yet proven.", "모델을 재 볼 만큼은 되지만 아직 입증되지는 않았습니다."]

judge.met: ["Yes.", 일치합니다.]
judge.not_met: ["No. It falls short on {what}.", "아닙니다. 기준 미달: {what}."]
judge.unmeasured: [It cannot be measured from these scores., 이 점수로는 잴 수 없습니다.]
judge.blocked: [No verdict until the raters agree., 평가자가 일치해야 판정할 수 있습니다.]
judge.uncalibrated: [Not measured., 재지 않았습니다.]
judge.overfit: ["No. On unseen scripts it agrees clearly less.", 아닙니다. 처음 보는 대본에서는 일치도가 뚜렷이 떨어집니다.]
judge.overfit_overall: ["Not shown: over all criteria it agrees less on unseen scripts.", 입증되지 않았습니다. 처음 보는 대본에서 항목 전체의 일치도가 떨어집니다.]
judge.due: [The measurement no longer holds., 이 측정은 더 이상 유효하지 않습니다.]
judge.human: [A person scores this., 사람이 채점하는 항목입니다.]

advice.passed: [Go on to the judge., 모델 채점으로 넘어가도 됩니다.]
advice.mend:
  - "Have the raters talk over their widest disputes; split the criterion or shorten its scale where they read it differently; then rate again."
  - "가장 크게 갈린 대본을 놓고 평가자들과 이야기한 뒤, 서로 다르게 읽은 항목은 나누거나 척도를 줄여 다시 평가하십시오."
advice.one_rater: ["Add a rater: the reference's reliability is unknown.", 기준 점수의 신뢰도를 알 수 없으니 평가자를 늘리십시오.]
advice.overfit: [Go back to an earlier version; do not edit further., 더 고치지 말고 이전 버전으로 돌아가십시오.]
advice.overfit_overall: [Go back to an earlier version; do not edit further., 더 고치지 말고 이전 버전으로 돌아가십시오.]
advice.due: ["Score the set again (a model needs a new epoch in its profile), and recalibrate.", "대본을 다시 채점해(모델이라면 설정의 epoch를 바꾸어) 재보정하십시오."]
advice.unrated: [Collect a round of ratings for it., 이 항목의 평가를 새로 받으십시오.]
advice.not_by_rating: ["Rating more scripts will not settle this.", "대본을 더 평가해도 결론이 나지 않습니다."]
advice.mend_levels:
  - "Have the raters talk over their widest disputes; split the criterion or sharpen its levels where they read it differently; then rate again."
  - "가장 크게 갈린 대본을 놓고 평가자들과 이야기한 뒤, 서로 다르게 읽은 항목은 나누거나 단계 설명을 다듬어 다시 평가하십시오."
advice.mend_question:
  - "Have the raters talk over their splits, reword the question so that it asks for one thing that can be seen on the page, and rate again."
  - "의견이 갈린 대본을 놓고 평가자들과 이야기한 뒤, 대본에서 확인할 수 있는 한 가지만 묻도록 질문을 고쳐 다시 평가하십시오."
advice.talk_then_rate:
  - "Have the raters talk over their widest disputes, then rate one batch of {count} new scripts."
  - "가장 크게 갈린 대본을 놓고 평가자들과 이야기한 뒤, 새 대본 {count}편을 한 번에 더 평가하십시오."
advice.no_overlap:
  - "No script has two ratings. Have two or more raters rate the same scripts."
  - "두 사람이 함께 평가한 대본이 없습니다. 같은 대본을 두 명 이상이 평가하게 하십시오."
advice.get_scores:
  - "No script has a score ({cause}). Mend that cause, and run the judge again."
  - "점수가 하나도 없습니다({cause}). 그 원인을 고친 뒤 다시 채점하십시오."
advice.only_anchors:
  - "No rated script is left to compare. Take anchors from outside the dev set."
  - "비교할 대본이 남지 않았습니다. 예시(앵커)는 평가에 쓰지 않는 대본에서 뽑으십시오."
advice.after_meeting:
  - "Some of these ratings followed a meeting about the same scripts, which inflates α."
  - "같은 대본을 놓고 회의한 뒤의 평가가 들어 있어 α가 부풀려져 있습니다."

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
finding.rater_severity: ["One rater is harsh or lenient", "한 평가자가 박하거나 후함"]
finding.no_range: ["The set lacks range", "대본들의 수준 차이가 없음"]
finding.judge_constant: ["The judge gives one score", "모델이 한 점수만 줌"]
finding.judge_shifted: ["The judge is lenient, harsh or compressed", "모델 점수가 치우치거나 몰림"]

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
evidence.rater_harsh:
  - "{rater} scores {levels:.2f} levels below the others. α is {alpha}, and {without} without the raters' severity."
  - "{rater}의 점수가 다른 평가자보다 {levels:.2f}점 낮습니다. α {alpha}, 후함·박함을 걷어 내면 {without}."
evidence.rater_lenient:
  - "{rater} scores {levels:.2f} levels above the others. α is {alpha}, and {without} without the raters' severity."
  - "{rater}의 점수가 다른 평가자보다 {levels:.2f}점 높습니다. α {alpha}, 후함·박함을 걷어 내면 {without}."
evidence.no_range:
  - "{share:.0%} of the ratings are {level}, so there is little for α to measure."
  - "평가의 {share:.0%}가 {level}에 몰려 α로 잴 차이가 거의 없습니다."
evidence.judge_constant:
  - "It gave {level} to {count:,} of {scripts:,} scripts."
  - "대본 {scripts:,}편 가운데 {count:,}편의 점수가 {level}입니다."
evidence.judge_lenient: ["It scores {levels:.2f} levels above the raters.", "평가자보다 {levels:.2f}점 높게 줍니다."]
evidence.judge_harsh: ["It scores {levels:.2f} levels below the raters.", "평가자보다 {levels:.2f}점 낮게 줍니다."]
evidence.judge_compressed:
  - "Its scores spread {share:.0%} as widely as the raters'."
  - "점수의 폭이 평가자의 {share:.0%}입니다."
evidence.judge_order: ["Rank correlation: {spearman}.", "순위 상관 {spearman}."]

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
change.perhaps_overfit:
  - "A gap this size is often chance, and is no reason of its own to edit the rubric. A larger holdout would tell."
  - "이 정도 격차는 우연히도 흔히 생기므로, 그것만으로 루브릭을 고칠 이유는 되지 않습니다. 홀드아웃을 늘려야 알 수 있습니다."
change.rater_harsh:
  - "{rater} is harsher than the others. Talk it over, practise together on a few scripts, and rate again. More scripts will not cure this."
  - "{rater} 평가자가 다른 이들보다 박합니다. 함께 이야기하고 몇 편으로 연습한 뒤 다시 평가하십시오. 이 차이는 대본을 늘려도 없어지지 않습니다."
change.rater_lenient:
  - "{rater} is more lenient than the others. Talk it over, practise together on a few scripts, and rate again. More scripts will not cure this."
  - "{rater} 평가자가 다른 이들보다 후합니다. 함께 이야기하고 몇 편으로 연습한 뒤 다시 평가하십시오. 이 차이는 대본을 늘려도 없어지지 않습니다."
change.no_range:
  - "The set lacks range: nearly every script gets {level}. Add about ten that you expect to score otherwise, or drop a criterion on which your submissions never differ."
  - "거의 모든 대본이 {level}에 몰려 수준 차이가 없습니다. 다른 점수가 나올 대본을 열 편쯤 더하거나, 접수작끼리 차이가 나지 않는 항목이라면 빼십시오."
change.judge_constant:
  - "It does not measure this criterion. Give it anchors at the other levels and run it again, or leave the criterion to a person."
  - "모델이 이 항목을 재지 못합니다. 다른 점수대의 예시(앵커)를 주고 다시 채점하거나, 이 항목은 사람에게 맡기십시오."
change.judge_shifted:
  - "Rescale it, which needs no new rating: under judges in bundong.yaml, add “{judge}-rescaled: {{average: [{members}], rescale: true}}”, and calibrate that judge. It cannot mend a poor order."
  - "새 평가 없이 점수를 재조정할 수 있습니다. bundong.yaml의 judges에 “{judge}-rescaled: {{average: [{members}], rescale: true}}”를 적고 그 이름으로 다시 보정하십시오. 순위가 틀린 것은 고쳐지지 않습니다."
change.middle_pair:
  - "Require evidence for the middle levels, and describe the ends so that they can be reached."
  - "가운데 점수에도 근거를 요구하고, 양 끝 점수를 실제로 줄 수 있게 설명하십시오."
change.severity_can_wait:
  - "The ratings can stay for now. Show this rater the difference before the next batch."
  - "지금의 평가는 그대로 두어도 됩니다. 다음 묶음을 평가하기 전에 이 평가자에게 차이를 알려 주십시오."
change.severity_is_minor:
  - "This is not why the raters disagree: without it they still would. Mend the criterion first."
  - "평가가 갈리는 주된 이유는 이것이 아닙니다. 이 차이를 빼도 여전히 갈립니다. 항목부터 고치십시오."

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
note.advisory: ["It counts only when not met.", "미충족일 때만 판정에 반영합니다."]
note.leans_met: [The estimate is on the passing side., 추정치는 충족 쪽입니다.]
note.leans_not_met: [The estimate is on the failing side., 추정치는 미충족 쪽입니다.]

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

misses.two_levels: ["Misses of two levels or more", "2점 이상 어긋난 대본"]
misses.opposite: ["Opposite answers", "정반대로 답한 대본"]
misses.none:
  - "{what}: none in {scripts:,} scripts. Up to {most} new scripts may still have one."
  - "{what}은 {scripts:,}편 중 없었지만, 새 대본에서는 최대 {most}까지 나올 수 있습니다."
misses.some:
  - "{what}: {count:,} in {scripts:,} scripts. Up to {most} new scripts may have one."
  - "{what}은 {scripts:,}편 중 {count:,}편이며, 새 대본에서는 최대 {most}까지 나올 수 있습니다."
misses.one_in: ["1 in {count:,}", "{count:,}편에 1편"]
misses.percent: ["{percent} in 100", "100편에 {percent}편"]

unscored.count:
  - "{count:,} of {cells:,} cells are unscored: {causes}."
  - "{cells:,}칸 가운데 {count:,}칸은 채점되지 않았습니다: {causes}."

level.yes: ["“yes”", "‘예’"]
level.no: ["“no”", "‘아니요’"]
level.number: ["{level:g}", "{level:g}점"]

ready.thin:
  - "{criterion}: {count:,} script(s) have fewer than two ratings. Collect the rest."
  - "{criterion}: 평가가 둘 미만인 대본이 {count:,}편입니다. 나머지 평가를 받으십시오."
ready.disputes:
  - "{count:,} dispute(s) have no agreed score. Fill in the consensus workbook of `bundong meeting`, and collect it."
  - "합의 점수가 없는 이견이 {count:,}건입니다. `bundong meeting`이 만든 합의표를 채워 `collect`로 읽어 들이십시오."
ready.rationales:
  - "{count:,} rationale(s) are still wanted. Ask for them with `bundong sheets --follow-up`."
  - "필요한 근거 {count:,}개가 아직 없습니다. `bundong sheets --follow-up`으로 요청하십시오."

ranking.none: [No run has a QWK with an interval yet., 구간까지 구한 QWK가 있는 채점 결과가 아직 없습니다.]
ranking.best: ["The highest QWK is that of {run}.", "QWK가 가장 높은 것: {run}."]
ranking.tied: ["These scripts cannot tell it from {runs}.", "이 대본들로는 그것과 우열을 가릴 수 없는 것: {runs}."]
ranking.cheapest: ["Of those whose cost is known, the cheapest is {run}.", "비용을 아는 것 가운데 가장 싼 것: {run}."]
ranking.unmetered: ["No cost is on record for {runs}.", "비용 기록이 없는 것: {runs}."]
ranking.inflated:
  - "Tries on these scripts: {count}. The best of many tries is inflated, since some of its lead is luck. Only the holdout measures it fairly."
  - "같은 대본으로 {count}가지를 시험했습니다. 여럿 가운데 가장 좋은 결과에는 운이 섞여 있어 실제보다 높습니다. 공정한 수치는 홀드아웃으로만 얻을 수 있습니다."
ranking.mark.best: [Highest, 가장 높음]
ranking.mark.tied: [Cannot be told from the highest, 최고와 우열을 가릴 수 없음]
ranking.mark.cheapest: [Cheapest of the best, 상위 가운데 가장 쌈]
ranking.note.gate: [The human gate failed, 평가자 관문 미통과]
ranking.note.overfit: [Failed its final check, 최종 점검 실패]
ranking.note.changed: [The judge has changed since, 그 뒤에 모델이 바뀜]
ranking.note.partial: [Too incomplete to rank, 채점이 많이 빠져 순위에서 뺌]
ranking.note.unreadable: [Cannot be read; bundong leaderboard says why, 읽을 수 없음(bundong leaderboard로 원인 확인)]
ranking.tokens: ["{tokens:,.0f} tokens", "{tokens:,.0f} 토큰"]
note.full_fit:
  - For this comparison, dev is rescaled by the fit to all of it, as the holdout is. Its QWK is therefore a little higher than in the report.
  - 이 비교에서는 개발 세트도 홀드아웃처럼 전체에 맞춘 식으로 재조정했으므로 보고서의 QWK보다 조금 높습니다.

judge.leans_met:
  - "Perhaps: the estimate clears the bar, but {counted:,} scripts are too few to be sure."
  - "추정치는 기준을 넘지만 대본 {counted:,}편으로는 확신할 수 없습니다."
judge.leans_not_met:
  - "Perhaps not: the estimate is under the bar, but {counted:,} scripts are too few to be sure."
  - "기준에 못 미치는 듯하나 대본 {counted:,}편으로는 확신할 수 없습니다."
judge.reworded:
  - "Not shown. It was reworded after scripts had been compared, so those flatter it and no longer count. That leaves {counted:,}, too few to be sure."
  - "입증되지 않았습니다. 결과를 본 뒤에 문구를 고쳤으므로 이미 본 대본은 유리하게 나와 근거에서 뺍니다. 근거가 되는 대본은 {counted:,}편이어서 아직 확신할 수 없습니다."
judge.corrected:
  - "Not shown. These scores replace or correct some that had been compared, so those scripts flatter them and no longer count. That leaves {counted:,}, too few to be sure."
  - "입증되지 않았습니다. 이미 비교한 점수를 바꾸거나 고친 것이므로 그 대본은 유리하게 나와 근거에서 뺍니다. 근거가 되는 대본은 {counted:,}편이어서 아직 확신할 수 없습니다."
judge.picked:
  - "Not shown. Scripts that were picked by hand after a model's scores of them had been seen do not count. That leaves {counted:,}, too few to be sure."
  - "입증되지 않았습니다. 모델 점수를 본 뒤에 사람이 고른 대본은 근거에서 뺍니다. 근거가 되는 대본은 {counted:,}편이어서 아직 확신할 수 없습니다."
judge.rerated:
  - "Not shown. Ratings or scripts were changed after the judge's scores were seen, so that set no longer counts. That leaves {counted:,} scripts, too few to be sure."
  - "입증되지 않았습니다. 모델 점수를 본 뒤에 평가나 대본이 바뀐 세트는 근거에서 뺍니다. 근거가 되는 대본은 {counted:,}편이어서 아직 확신할 수 없습니다."
judge.many_tries:
  - "Probably, but this is one of {sharing} tries, and the best of several can look this good by luck."
  - "일치하는 듯하나 {sharing}번 시험한 가운데 하나입니다. 여럿 중 가장 나은 것은 운만으로도 이만큼 나올 수 있습니다."
judge.rare_misses:
  - "Not shown. Another wording or model for the same thing agreed well too, but now and then was two levels or more off. {counted:,} scripts are too few to show that this one is not like that."
  - "입증되지 않았습니다. 같은 것을 채점한 다른 문구나 모델도 대체로 잘 맞았지만 가끔 두 단계 이상 어긋났습니다. 이번 것은 다르다고 말하기에 {counted:,}편은 너무 적습니다."
judge.with_holdout:
  - "Not shown. With the sealed scripts, {counted:,} in all, the agreement is no longer clearly above the bar."
  - "입증되지 않았습니다. 봉인한 대본까지 {counted:,}편을 합치면 일치도가 기준을 뚜렷이 넘지 못합니다."
judge.check_outdated:
  - "Not shown. The scripts or scores have changed since the final check that proved it."
  - "입증되지 않았습니다. 이를 입증한 최종 점검 뒤에 대본이나 점수가 달라졌습니다."
judge.extremes:
  - "Not shown. The {counted:,} scripts were chosen more from the ends of the scale than from its middle, where agreeing is harder."
  - "입증되지 않았습니다. 고른 대본 {counted:,}편이 척도의 양 끝에 몰려 있습니다. 중간 수준의 대본에서는 일치하기가 더 어렵습니다."
judge.left_out:
  - "Probably, on the {counted:,} scripts compared. But {left_out:,} more should have been compared and were not, and it may miss just those."
  - "비교한 {counted:,}편에서는 일치하는 듯합니다. 그러나 함께 비교했어야 할 {left_out:,}편이 빠져 있고, 바로 그 대본들에서 틀렸을 수 있습니다."
judge.setback:
  - "Not shown. It agrees on the {counted:,} scripts that count, but scores or ratings that were seen before, of these or of other scripts, went worse, and with them it falls short."
  - "입증되지 않았습니다. 근거가 되는 {counted:,}편에서는 일치하지만, 앞서 본 점수(다시 채점하거나 평가를 고치기 전의 점수, 근거에서 빠진 대본의 점수)는 더 어긋났고 그것까지 합치면 기준을 뚜렷이 넘지 못합니다."
judge.copies:
  - "Not shown. Some scripts mostly repeat others, and those count once. {counted:,} count."
  - "입증되지 않았습니다. 내용이 대부분 겹치는 대본은 한 편으로 셉니다. 근거가 되는 대본은 {counted:,}편입니다."
advice.unscored: ["Get the missing scores.", "빠진 점수를 채우십시오."]
advice.retry_unscored: ["Get the missing scores: see `--retry-unscored`.", "빠진 점수를 채우십시오(`--retry-unscored` 참고)."]
judge.counted:
  - "No. On the {counted:,} scripts that count, it is clearly under the bar."
  - "아닙니다. 근거가 되는 대본 {counted:,}편에서 기준에 뚜렷이 못 미칩니다."
advice.check_outdated: ["Run `bundong final-check` again.", "`bundong final-check`를 다시 실행하십시오."]
advice.final_check:
  - "Once the wording is final, `bundong final-check` adds {count} sealed scripts at no cost to the jurors."
  - "문구를 확정했다면 `bundong final-check`로 심사위원의 수고 없이 봉인한 {count}편을 더할 수 있습니다."
advice.check_again:
  - "Run `bundong final-check` again, to count its {count} sealed scripts with these."
  - "`bundong final-check`를 다시 실행하면 봉인한 {count}편도 함께 셉니다."
advice.passed_over:
  - "{count:,} script(s) that were scored with these were set aside, and count against the judge. Have them rated and put in dev; if they are sealed, run `bundong final-check` now."
  - "이 대본들과 함께 채점한 {count:,}편이 빠져 있어 모델에 불리하게 셉니다. 평가해 개발 세트에 넣으십시오. 봉인한 대본이라면 지금 `bundong final-check`를 실행하십시오."
advice.rare_misses:
  - "Another try was good but for a few gross misses, and it takes more scripts to rule those out."
  - "다른 시험은 대체로 잘 맞았지만 큰 오차가 몇 건 있었으므로, 그런 오차가 없음을 보이려면 대본이 더 많이 필요합니다."
advice.draw:
  - "`{command}` draws {count} new entries: {readings} readings for each juror."
  - "`{command}` 명령으로 새 응모작 {count}편을 뽑으면 심사위원마다 {readings}편을 읽습니다."
advice.chance: ["The chance that this settles it is about {percent}%.", "그것으로 결론이 날 확률은 약 {percent}%입니다."]
advice.chance_at_most:
  - "The chance that this settles it is at most about {percent}%, and much less if the tuned figure flatters it."
  - "그것으로 결론이 날 확률은 많아야 약 {percent}%이고, 지금 수치가 부풀려졌다면 훨씬 낮습니다."
advice.leans_below:
  - "The estimate is under the bar, so a better judge may be worth more than further scripts."
  - "추정치가 기준 아래이므로 대본을 늘리기보다 모델을 개선하는 편이 나을 수 있습니다."
advice.improve_judge:
  - "Try another model, which spends no script. Or read the widest misses and reword, after which only new scripts can certify it."
  - "다른 모델을 써 보십시오. 대본은 그대로 근거가 됩니다. 가장 크게 어긋난 사례를 읽고 문구를 고칠 수도 있지만, 그 뒤에는 새 대본으로만 입증할 수 있습니다."
note.past_reach: ["If the estimate holds, it would take over {count} more scripts.", "추정치가 그대로라면 대본이 {count}편 넘게 더 필요합니다."]
ranking.note.tuned: [Tuned on these scripts, 이 대본들을 보고 고친 결과]
