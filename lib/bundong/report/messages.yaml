limit.near_copies:
  - "These scripts share passages, so they are not independent evidence: {pairs}."
  - "겹치는 대목이 있어 서로 독립된 근거가 못 되는 대본: {pairs}."
limit.agreement:
  - These figures are agreement with this panel, its biases included. Another panel may score differently.
  - 수치는 이 평가단과의 일치도이며 그 편향까지 담고 있습니다. 다른 평가단은 다르게 매길 수 있습니다.
limit.sample:
  - "They rest on {scripts:,} scripts and apply to scripts of the same genres and lengths."
  - "대본 {scripts:,}편에서 얻은 결과이며, 장르와 길이가 비슷한 대본에만 적용됩니다."
limit.model:
  - They hold for this rubric, prompt and model. Measure again when one changes, and each quarter.
  - 이 루브릭, 프롬프트, 모델에만 해당합니다. 하나라도 바뀌면, 그리고 분기마다 다시 재야 합니다.
limit.decision:
  - The criteria are never added into a total, and a person decides what is staged.
  - 항목 점수를 합산하지 않으며, 무엇을 무대에 올릴지는 사람이 정합니다.

report.own_writing:
  - "The judge is the model that wrote some of these scripts ({models}). It shares their blind spots."
  - "채점 모델이 일부 대본을 쓴 모델({models})과 같습니다. 같은 맹점을 지니고 있습니다."
report.probes: [Probes of the judge, 채점 모델 탐침 검사]
report.probes_text:
  - Code changed each script, and the judge scored it again. The judge reads one text at a time, so this says nothing of position bias.
  - 프로그램으로 대본을 바꾸어 다시 채점했습니다. 대본을 한 편씩 채점하므로 제시 순서에 따른 편향은 여기서 다루지 않습니다.
report.frozen:
  - "The set is frozen: its scripts and ratings are on record, and cannot change unnoticed."
  - "대본과 평가는 기록해 두어 몰래 바꿀 수 없습니다."
report.unfrozen:
  - "The set is not frozen: its scripts and ratings are not on record, so they may have changed between reports. The command bundong freeze records them."
  - "대본과 평가를 기록해 두지 않아 보고서마다 내용이 달라졌을 수 있습니다. bundong freeze 명령으로 기록합니다."
report.title: ["Calibration report: rubric {rubric}, judge {judge}", "보정 보고서: 루브릭 {rubric}, 채점 모델 {judge}"]
report.raters_title: ["The raters' agreement: rubric {rubric}", "평가자 일치도 보고서: 루브릭 {rubric}"]
report.contents: [Contents, 차례]
report.round: ["Ratings of round {name}.", "{name} 회차의 평가."]
report.overfit:
  - "The final check failed: on sealed scripts the judge agrees clearly less with the raters ({criteria}). This is overfitting."
  - "최종 점검을 통과하지 못했습니다. 봉인해 둔 대본에서는 평가자와의 일치도가 뚜렷이 낮습니다({criteria}). 과적합입니다."
report.due: ["Recalibration is due. {reasons}", "재보정이 필요합니다. {reasons}"]
report.edited:
  - "Sections below come from this workspace's own or edited notebooks: {notebooks}. The verdicts and warnings here do not."
  - "아래 내용 가운데 일부는 담당자가 고치거나 더한 노트북에서 나왔습니다: {notebooks}. 이 화면의 판정과 경고는 그와 무관합니다."
report.stale:
  - "The sections from {notebooks} rest on earlier ratings, scores or settings. Run bundong calibrate to renew them."
  - "{notebooks}에서 나온 부분은 예전의 평가, 점수 또는 설정에 따른 것입니다. bundong calibrate를 다시 실행하십시오."
report.flagged_scripts:
  - "Some scripts have lines that may address the judge, so read their scores with care: {scripts}."
  - "채점 모델에게 하는 말일 수 있는 줄이 든 대본이 있으니 점수를 주의해서 보십시오: {scripts}."
report.scope: ["Scripts: {scripts:,}. Raters: {raters}. Written {date}.", "대본 {scripts:,}편, 평가자 {raters}명, {date} 작성."]
report.set: ["Set: {name}.", "세트: {name}."]
report.not_truth:
  - This measures agreement with these raters, their biases included.
  - 이 평가자들과 얼마나 일치하는지를 잰 것이며, 그들의 편향도 함께 들어 있습니다.
report.gate_failed:
  - "The human gate failed on {count} of {total} criteria: the raters do not agree enough with one another."
  - "{total}개 항목 가운데 {count}개에서 평가자끼리 충분히 일치하지 않습니다(평가자 관문 미통과)."
report.no_verdict:
  - No model can agree with raters who disagree, so the judge gets no verdict there.
  - 서로 어긋나는 평가자와 일치할 수 있는 모델은 없으므로, 해당 항목은 판정을 보류합니다.
report.override: ["A person overrode the gate, with this reason: {reason}", "담당자가 다음 사유로 관문을 건너뛰었습니다: {reason}"]
report.one_rater:
  - With one rater there is no gate to pass, and the reliability of the reference is unknown.
  - 평가자가 한 명뿐이어서 평가자 관문을 적용할 수 없고, 기준 점수의 신뢰도도 알 수 없습니다.
report.overview_caption:
  - A dot is the estimate and its line the 95% interval. 1 is perfect agreement and 0 is chance.
  - 점은 추정치, 선은 95% 구간입니다. 1이면 완전히 일치하고 0이면 우연 수준입니다.
report.verdict_key:
  - "Met: on the scripts that count, the whole 95% interval is above the bar, with room to spare for each further judge tried. Not met: it is all below. Undecided: it spans the bar, which is normal with few scripts and is no sign that there is no difference. Blocked: the raters do not agree enough for the judge to be measured against them."
  - "충족: 근거가 되는 대본에서 95% 구간 전체가 기준 위에 있습니다. 시험한 모델이 많을수록 여유가 더 있어야 합니다. 미충족: 구간 전체가 기준 아래입니다. 미결: 구간이 기준에 걸쳐 있습니다. 대본이 적을 때 흔하며 차이가 없다는 뜻이 아닙니다. 판정 보류: 평가자끼리 일치하지 않아 모델을 견줄 수 없습니다."
report.limits: [Limits of what was measured, 이 측정의 한계]
report.provenance: [Provenance, 출처 기록]
report.made_elsewhere: [These scores were made elsewhere; their prompt and model are not on record., 다른 곳에서 만든 점수여서 프롬프트와 모델은 기록에 없습니다.]
report.tables: [Every table is also a CSV file in the tables folder beside this page., 모든 표는 이 문서 옆 tables 폴더에 CSV 파일로도 있습니다.]
report.model_changed:
  - "The replies came from more than one model or version, so these figures describe a mixture: {models}."
  - "응답이 서로 다른 모델이나 버전에서 나왔습니다. 수치는 그 혼합에 대한 것입니다: {models}."
report.other_bars: ["This theatre has changed the usual bars: {bars}.", "이 극장은 기본 판정 기준을 바꾸었습니다: {bars}."]
report.after_meeting:
  - "Round {rounds} followed a meeting about the same scripts. Those ratings are not independent, and inflate the raters' agreement."
  - "{rounds} 회차는 같은 대본을 놓고 회의한 뒤의 평가입니다. 독립된 평가가 아니어서 평가자 간 일치도가 부풀려집니다."
report.fragments:
  - "Under {least:,} characters, so perhaps a fragment and not a whole play: {scripts}."
  - "{least:,}자가 안 되어 온전한 희곡이 아닐 수 있는 대본: {scripts}."

holdout.heading: ["The final check, on sealed scripts", "봉인한 대본으로 하는 최종 점검"]
holdout.none: ["No scripts were set aside for a final check.", "최종 점검용으로 떼어 둔 대본이 없습니다."]
holdout.sealed:
  - "{scripts} scripts were set aside and sealed, to test the judge on scripts that nobody tuned it to: the holdout."
  - "루브릭을 고칠 때 보지 않은 대본으로 모델을 시험하려고 {scripts}편을 봉인해 두었습니다(홀드아웃)."
holdout.looks:
  - "Looks at the scripts sealed for the final check, so far: {count}."
  - "최종 점검용으로 봉인한 대본은 지금까지 {count}번 열었습니다."
holdout.under_override:
  - "The final check was made with the human gate overridden, for this reason: {reason}"
  - "최종 점검은 다음 사유로 평가자 관문을 건너뛴 상태에서 했습니다: {reason}"
holdout.other_round:
  - "The dev scripts were rated again and the sealed ones were not ({criteria}), so the final check's gap includes the change in the ratings."
  - "개발 세트만 다시 평가하고 봉인한 대본은 다시 평가하지 않았습니다({criteria}). 최종 점검의 격차에는 평가가 달라진 몫도 들어 있습니다."
holdout.public_key:
  - The demo's key is public by design, so anyone can open this holdout.
  - 시연용 열쇠는 일부러 공개해 두었으므로 누구나 이 홀드아웃을 열 수 있습니다.

history.title: [The rubric's history, 루브릭의 변경 이력]
history.key:
  - "Each figure is the judge's agreement with the raters (QWK) on the dev scripts, with its 95% interval and its standing. A change is better or worse only where the test of bundong compare tells it from noise. The versions below say what changed, and why."
  - "수치는 개발용 대본에서 모델이 평가자와 일치하는 정도(QWK)이며, 95% 구간과 판정을 함께 적었습니다. bundong compare의 검정으로 우연과 구별될 때만 나아졌다거나 나빠졌다고 합니다. 무엇을 왜 바꾸었는지는 아래에 버전별로 있습니다."
history.judge: ["Judge: {judge}", "채점 모델: {judge}"]
history.no_run: [No judge has run yet, 아직 채점한 모델이 없습니다]
history.first: [First wording, 처음 문구]
history.changed: [Wording changed, 문구 바뀜]
history.unchanged: [Wording unchanged, 문구 그대로]
history.new: [New criterion, 새 항목]
history.removed: [Removed, 뺀 항목]
history.absent: ["–", "–"]
history.not_run: [not scored, 채점 안 함]
history.based_on: ["{version}, from {parent}", "{version} ({parent}에서 고침)"]
history.why: ["Why:", "이유:"]
history.first_version: [The first version., 처음 버전입니다.]
history.no_note: ["No reason was recorded. It goes under note in the rubric's file.", 이유가 적혀 있지 않습니다. 루브릭 파일의 note에 적습니다.]
history.level: ["Level {level}", "{level}점 설명"]
history.anchors: ["Anchors of {level}", "{level}점 예시"]
history.part.name: [Name, 이름]
history.part.question: [Question, 질문]
history.part.persona: [Persona, 읽는 관점]
history.part.scale: [Scale, 척도]
history.part.method: [Method, 채점 방식]
history.part.focus: [Focus, 초점]
history.part.language: [Language, 언어]
history.outcome.better: [Better, 나아짐]
history.outcome.worse: [Worse, 나빠짐]
history.outcome.undecided: [Could be noise, 우연일 수 있음]
history.outcome.unchanged: [No score changed, 점수 그대로]
history.against: ["Against {version} on {count:,} scripts, QWK moved by", "대본 {count:,}편에서 {version} 대비 QWK 변화"]
history.now: [QWK is now, 지금 QWK]
history.not_compared: [There is no earlier run to compare with., 비교할 이전 채점이 없습니다.]
history.unmeasured: [No judge has scored this wording., 이 문구로 채점한 모델이 없습니다.]
history.other_judge: ["The model, its settings or its prompt changed too.", 모델이나 설정·프롬프트도 함께 바뀌었습니다.]
history.other_ratings: [The ratings changed too., 평가도 함께 바뀌었습니다.]
history.sets: [Which sets has each wording spent?, 문구마다 어떤 세트를 썼는가?]
history.sets_key:
  - A script can certify only the first wording that it was compared under. The record keeps deleted runs, trials on dev, and scores that a review gave. Another prompt, or a replaced file of scores, is another wording.
  - 대본은 처음 비교했을 때의 문구만 입증합니다. 지운 채점, 개발용 대본으로 한 초안 시험, 접수작 심사에서 한 채점도 기록에 남습니다. 프롬프트가 다르거나 점수 파일을 바꾸면 다른 문구로 칩니다.
history.wording_of: [The wording of, 문구가 쓰인 버전]
history.spent: [Spent first, 처음 쓴 세트]
history.reused: ["Seen before: no proof", "다시 쓴 세트 (입증 못 함)"]
history.tried_as: [Tried as, 채점 기록]
history.no_version: ["A draft, or a deleted version", 초안 또는 지운 버전]
history.no_file: [no run on file, 채점 파일 없음]
history.sealed: ["{set} (sealed)", "{set} (봉인)"]
report.no_anchors:
  - "No anchors, the example passages that tie the levels down: {criteria}. The model has only the descriptions to go by. Have a few practice scripts rated; bundong meeting --practice then lists passages to put under each level's anchors."
  - "점수의 뜻을 붙잡아 주는 예시(앵커)가 없는 항목: {criteria}. 모델은 설명만 보고 채점했습니다. 연습 대본 몇 편을 평가받은 뒤 bundong meeting --practice가 추려 주는 대목을 점수별 anchors에 넣으십시오."
certificate.warning.no_anchors:
  - "Some criteria gave the model no example of their levels. They can be taken from a practice round."
  - "점수별 예시 없이 모델이 채점한 항목이 있습니다. 예시는 심사위원의 연습 평가에서 얻을 수 있습니다."
index.title: [Every version tried, 지금까지 시험한 버전]
index.leaderboard: [All runs, 모든 채점 결과]
index.reports: [Reports, 보고서]
index.leaderboard_key:
  - QWK and bias are means over the criteria. A bias above zero is lenient. Runs are held against the highest script by script, so a lower one may tie where a higher one does not. A high place is no verdict; the reports below give those.
  - QWK와 편향은 항목 평균이며, 편향이 양수이면 후하다는 뜻입니다. 우열은 대본별로 짝지어 따지므로, QWK가 더 낮아도 우열을 못 가리는 경우가 있습니다. 순위는 판정이 아닙니다. 판정은 아래 보고서에 있습니다.
page.raw: ["(raw {raw:.1f})", "(재조정 전 {raw:.1f})"]
report.derived: [How this judge was made, 이 채점 모델을 만든 방법]
report.derived_average: ["Its score comes from {members}: their mean, where each gave one.", "다음 모델이 모두 채점한 곳에서 그 평균을 점수로 삼았습니다: {members}."]
report.derived_rescaled:
  - The score is then multiplied by the slope and added to the intercept, to give it the raters' mean and spread. In this report, each script is mapped by a fit to the other scripts, so its own rating never helps it. The holdout and new scripts get the map below. Spearman is taken before rescaling.
  - 그 점수에 기울기를 곱하고 절편을 더해 평가자의 평균과 퍼짐에 맞췄습니다(재조정). 이 보고서에서는 대본마다 그 대본을 뺀 나머지로 맞춘 식을 썼으므로 자기 평가의 덕을 보지 않습니다. 홀드아웃과 새 대본에는 아래 식을 씁니다. 순위 상관은 재조정 전 점수로 쟀습니다.
index.no_report: ["No report yet: run bundong calibrate", "보고서 없음: bundong calibrate로 만듭니다"]
index.caption: [Mean QWK with its 95% interval. The dashed line is the bar. Blue runs cannot be told from the highest., 평균 QWK와 95% 구간입니다. 점선이 기준이고 파란색은 최고와 우열을 가릴 수 없는 것입니다.]
index.trend:
  - The trend is the change from the same judge's previous version on the same scripts. Whether it is more than chance, only a comparison can say.
  - 추이는 같은 모델, 같은 대본에서 바로 앞 버전과의 차이입니다. 우연 이상의 차이인지는 비교를 해 보아야 압니다.
index.raters: [The raters alone, 평가자 일치도]
index.gate_held: [No criterion fails the human gate., 평가자 관문에 걸린 항목이 없습니다.]
index.gate_failed: ["The human gate failed on {criteria}.", "평가자 관문을 통과하지 못한 항목: {criteria}."]
index.reviews: [Reviews, 심사 자료]
index.comparisons: [Comparisons, 비교]

headline.met: [The judge meets the bars on every criterion., 모든 항목에서 채점 모델이 기준을 충족합니다.]
headline.some:
  - "The judge meets the bars on {count} of {total} criteria. Do not rely on it yet for the others."
  - "{total}개 항목 가운데 {count}개에서 기준을 충족합니다. 나머지 항목의 점수는 아직 믿고 쓸 수 없습니다."
headline.undecided: [It is not yet shown that this judge can be trusted on any criterion., 이 채점 모델을 믿어도 되는지는 아직 어느 항목에서도 입증되지 않았습니다.]
headline.due: [This measurement no longer holds. Do not rely on the judge until it is measured again., 이 측정은 더 이상 유효하지 않습니다. 다시 재기 전에는 점수를 믿고 쓸 수 없습니다.]
headline.no_judge: [This report is on the raters alone. No judge was measured., 평가자만 살펴본 보고서입니다. 채점 모델은 재지 않았습니다.]
headline.not_met: [This judge does not meet the bars., 이 채점 모델은 기준에 미치지 못합니다.]
headline.blocked: [These ratings cannot show whether the judge can be trusted., 지금의 평가로는 채점 모델을 믿어도 되는지 판정할 수 없습니다.]
headline.nothing_scored:
  - "The judge gave no usable score, so nothing was measured."
  - "모델이 쓸 수 있는 점수를 하나도 내지 않아 아무것도 재지 못했습니다."

item.rubric: [Rubric, 루브릭]
item.rubric_hash: [Rubric's hash, 루브릭 해시]
item.golden_hash: ["Hash of the scripts and ratings", "대본과 평가의 해시"]
item.rounds: [Rated under, 평가에 쓴 루브릭]
item.judge: [Judge, 채점 모델]
item.scores_hash: [Scores' hash, 점수 해시]
item.loaded: [Loaded on the server, 서버에 올라 있던 모델]
item.adapted: [Changed to suit the server, 서버에 맞춰 바꾼 설정]
item.prompt_name: [Prompt, 프롬프트]
item.prompt_hash: [Prompt's hash, 프롬프트 해시]
item.models: [Replies by model, 모델별 응답 수]
item.settings: [Settings, 설정]
item.answered: [Scored, 채점 시각]
item.usage: [Usage, 사용량]
item.made: [How the run was made, 채점 방법]
item.override_gate: [Reason for overriding the gate, 관문을 건너뛴 사유]
item.bars: [Bars, 기준값]
item.created: [Written, 작성 시각]
item.bundong: [bundong's version, bundong 버전]

page.demo:
  - This is a demo. The plays are model-written and the ratings model-labelled, so its figures illustrate and prove nothing.
  - 시연용 자료입니다. 희곡은 모델이 썼고 평가도 사람이 아닌 모델이 매겼으므로, 수치는 예시일 뿐 아무것도 입증하지 않습니다.
page.lowered: [lowered bars, 낮춘 기준]
page.show_table: [Show the table, 표로 보기]
page.nothing: [There is nothing to show., 해당하는 내용이 없습니다.]
page.more_rows: ["The first {shown} of {rows} rows. The CSV file has all.", "{rows}행 가운데 처음 {shown}행입니다. 전체는 CSV 파일에 있습니다."]
page.bar_from: ["bar: {bar:g} or more", "기준: {bar:g} 이상"]
page.bar_within: ["bar: within ±{bar:g}", "기준: ±{bar:g} 이내"]
page.bar_vetoes: [", counted only when not met", ", 미충족일 때만 반영"]
page.simulated:
  - "This study is simulated. The plays are model-written, and the jurors and judges are random numbers, so it shows what to expect and proves nothing."
  - "모의 실험 자료입니다. 희곡은 모델이 썼고 심사위원과 채점 모델의 점수는 난수로 만들었습니다. 어떤 결과가 나오는지 보여 줄 뿐 아무것도 입증하지 않습니다."
page.as_above: ["As above.", "위와 같습니다."]

link.index: [← All reports, ← 전체 보고서]
link.report: ["Report: {name}", "보정 보고서: {name}"]
link.final: [Final check, 최종 점검]
link.certificate: ["Certificate", "교정 성적서"]

page.rule:
  - "A criterion is met when the closeness of scores (QWK) is proven, and no other bar is clearly missed."
  - "점수 일치도(QWK)가 입증되고 다른 기준에 뚜렷이 못 미치는 것이 없으면 충족입니다."

certificate.title: ["Calibration certificate", "교정 성적서"]
certificate.subject: ["Rubric {rubric}, judge {judge}", "루브릭 {rubric}, 채점 모델 {judge}"]
certificate.issued: ["Issued {date}", "{date} 발행"]
certificate.measured:
  - "This says how closely a model that scores scripts agrees with a panel of jurors. A panel of {raters} rated {scripts:,} scripts, and the model was given the same ones."
  - "대본을 채점하는 모델이 심사위원들과 얼마나 일치하는지 잰 결과입니다. 심사위원 {raters}명이 대본 {scripts:,}편을 평가했고, 모델에게도 같은 대본을 맡겼습니다."
certificate.genres: ["Genres: {genres}.", "장르별 편수: {genres}."]
certificate.no_genre: [not given, 미기재]
certificate.translated: ["{count:,} are translations.", "번역극은 {count:,}편입니다."]
certificate.lengths:
  - "They run from {shortest:,.0f} to {longest:,.0f} characters."
  - "길이는 {shortest:,.0f}~{longest:,.0f}자입니다."
certificate.judge: ["The model with the jurors", "모델과 심사위원단"]
certificate.juror: ["A typical juror with the others", "심사위원끼리"]
certificate.gross: ["Gross misses", "크게 어긋난 대본"]
certificate.misses:
  - "{count:,} of {scripts:,} (at most {most}%)"
  - "{scripts:,}편 중 {count:,}편 (최대 {most}%)"
certificate.key:
  - "Agreement (QWK) is 1 when scores are the same and 0 by chance; brackets hold its likely range (95%). Met: that whole range is above {bar:g}, by more if several models were tried or scripts left out. Undecided: these scripts cannot tell. Not met: a bar is clearly missed. Blocked: the jurors do not agree enough among themselves. A juror is compared with fewer colleagues than the model is, which is a little harder. A gross miss is two levels or more, or the opposite answer; “at most” is how often new scripts may have one, going by the scripts that count."
  - "일치도(QWK)는 점수가 같으면 1, 우연 수준이면 0이며 대괄호 안은 95% 범위입니다. 충족: 그 범위 전체가 {bar:g} 이상(여러 모델을 시험했거나 빠진 대본이 있으면 그만큼 더 높아야 함). 미결: 이 대본들로는 알 수 없음. 미충족: 기준에 뚜렷이 못 미침. 판정 보류: 심사위원끼리 일치하지 않음. 심사위원은 본인을 뺀 나머지와 비교하므로 모델보다 조금 불리합니다. 크게 어긋난 대본은 2점 이상 차이가 나거나 정반대로 답한 경우이고, ‘최대’는 근거 대본으로 미루어 새 대본에서 나올 수 있는 비율입니다."
certificate.check.made:
  - "On {date} the model was checked on {scripts:,} scripts that had been sealed while the rubric was revised."
  - "루브릭을 고치는 동안 봉인해 둔 대본 {scripts:,}편으로 {date}에 점검했습니다."
certificate.check.met: ["The agreement held up.", "일치도가 유지되었습니다."]
certificate.check.blocked:
  - "It gave no verdict, as the jurors do not agree enough."
  - "심사위원끼리 일치하지 않아 판정하지 못했습니다."
certificate.limits: ["What this does not show", "이 성적서가 말하지 않는 것"]
certificate.limit.truth:
  - "That the scores are right. It measures agreement with these jurors, their biases included."
  - "점수가 옳다는 것. 이 심사위원들과의 일치를 잰 것이며 그들의 편향도 들어 있습니다."
certificate.limit.kinds:
  - "How the model does on other genres, lengths or languages."
  - "다른 장르, 길이, 언어의 대본에서도 그렇다는 것."
certificate.limit.single:
  - "That any one script's score is sound. Even a good model can miss badly now and then."
  - "어느 한 편의 점수가 맞는다는 것. 좋은 모델도 가끔 크게 틀립니다."
certificate.limit.decision:
  - "Which play should be staged. The scores are never added up, and people decide."
  - "어떤 작품을 올려야 하는지. 점수는 합산하지 않으며 결정은 사람이 합니다."
certificate.validity: ["When it expires", "유효 기간"]
certificate.expires:
  - "The model was measured on {scored}. This certificate expires on {expires}, or as soon as the rubric, the prompt, the model or the kind of submissions changes."
  - "{scored}에 잰 결과이며 {expires}에 만료됩니다. 그 전이라도 루브릭, 프롬프트, 모델, 접수작의 종류가 바뀌면 효력을 잃습니다."
certificate.hashes: ["What exactly was measured (SHA-256)", "측정 대상의 지문 (SHA-256)"]
certificate.warning.due: ["This measurement has lapsed, and must be made again.", "이 측정은 효력을 잃었으며 다시 재야 합니다."]
certificate.warning.check_override:
  - "The final check was made although the jurors did not agree enough."
  - "심사위원끼리 충분히 일치하지 않는 상태에서 최종 점검을 했습니다."
certificate.warning.check_other_round:
  - "The sealed scripts were rated in an earlier round than the others."
  - "봉인한 대본은 나머지 대본보다 앞선 회차에 평가했습니다."
certificate.warning.override:
  - "The person in charge had the model judged whatever the jurors' agreement."
  - "담당자가 심사위원 간 일치 기준과 상관없이 판정을 진행했습니다."
certificate.warning.one_rater:
  - "Some criteria have one juror, whose reliability is unknown."
  - "심사위원이 한 명뿐이어서 신뢰도를 알 수 없는 항목이 있습니다."
certificate.warning.unfrozen:
  - "The scripts and ratings were not put on record, and may have been changed."
  - "대본과 평가를 기록해 두지 않아 도중에 바뀌었을 수 있습니다."
certificate.warning.unscored:
  - "The model gave no usable score in some cases, which are left out."
  - "모델이 점수를 내지 못한 경우가 있으며, 계산에서 뺐습니다."
certificate.warning.model_changed: ["The scores came from more than one model or version.", "점수가 둘 이상의 모델이나 버전에서 나왔습니다."]
certificate.warning.own_writing: ["The model wrote some of the scripts that it scored.", "채점한 대본 가운데 그 모델이 쓴 것이 있습니다."]
certificate.warning.probe_faults:
  - "Tests with altered scripts showed faults in the model."
  - "대본을 바꾸어 본 시험에서 모델의 결함이 드러났습니다."
certificate.warning.near_copies:
  - "Some scripts share passages, so they are not independent evidence."
  - "겹치는 대목이 있어 독립된 근거가 못 되는 대본이 있습니다."
certificate.warning.flagged:
  - "Some scripts have lines that may be addressed to the model."
  - "모델에게 하는 말일 수 있는 줄이 든 대본이 있습니다."
certificate.warning.edited:
  - "The full report has sections that the theatre wrote or changed. This page has none."
  - "전체 보고서에는 극장이 더하거나 고친 부분이 있습니다. 이 성적서에는 없습니다."
certificate.warning.stale:
  - "Parts of the full report rest on earlier data. This page does not."
  - "전체 보고서의 일부는 예전 자료에 따른 것입니다. 이 성적서는 그렇지 않습니다."
certificate.listed_lengths:
  - "Their listed lengths run from {shortest:,.0f} to {longest:,.0f}."
  - "목록에 적힌 길이는 {shortest:,.0f}~{longest:,.0f}입니다."
certificate.expires_imported:
  - "The scores were made elsewhere, on or before {scored}. This certificate expires on {expires} at the latest, or as soon as the rubric, the prompt, the model or the kind of submissions changes."
  - "{scored} 또는 그 전에 다른 곳에서 매긴 점수입니다. 늦어도 {expires}에 만료되며, 그 전이라도 루브릭, 프롬프트, 모델, 접수작의 종류가 바뀌면 효력을 잃습니다."
certificate.warning.after_meeting:
  - "The jurors rated some scripts again after talking about them, which inflates their agreement."
  - "심사위원들이 토론한 뒤 다시 평가한 대본이 있어 그들끼리의 일치도가 부풀려져 있습니다."
certificate.warning.fragments: ["Some scripts are too short to be whole plays.", "온전한 희곡이라기에는 너무 짧은 대본이 있습니다."]
holdout.retired: ["The sealed set {set} was retired on {date}: {reason}", "봉인한 세트 {set}은(는) {date}에 폐기했습니다: {reason}"]

limit.dev:
  - A wording that was revised on some scripts looks better on them than on new ones, so only scripts that were new to it count.
  - 어떤 대본을 보며 고친 문구는 그 대본에서 실제보다 좋아 보입니다. 그래서 그 문구가 처음 만난 대본만 근거로 셉니다.
holdout.unchecked: [This wording and judge have not been checked on it., 이 문구와 모델은 아직 홀드아웃으로 점검하지 않았습니다.]
page.tuned: [tuned on these scripts, 이 대본들을 보고 고침]
report.tuned:
  - "Tuned: {criteria}. Its wording, ratings or choice of scripts changed after the judge's scores had been seen. Those scripts are in the plot and the figures, and can fail it, but cannot certify it."
  - "결과를 보고 고친 항목: {criteria}. 모델 점수를 본 뒤에 문구나 평가를 바꾸었거나 대본을 골랐습니다. 그 대본도 그림과 수치에는 들어 있으며, 미충족의 근거는 되어도 충족의 근거는 되지 못합니다."
report.overfit_overall:
  - "The final check failed over all criteria together, so none counts as met."
  - "항목 전체로 보아 최종 점검을 통과하지 못했으므로 어느 항목도 충족으로 보지 않습니다."
report.tries:
  - "Tried so far: up to {wordings} wording(s) of a criterion, and {judges} judge(s) under the present wording."
  - "지금까지 시험한 문구는 항목마다 최대 {wordings}가지, 지금 문구로 시험한 모델은 {judges}개입니다."
report.tuned_elsewhere:
  - "These scores were made elsewhere, and tuning done there cannot be seen."
  - "다른 곳에서 매긴 점수여서 그곳에서 고친 내용은 알 수 없습니다."
report.evidence: ["Which scripts count?", "어떤 대본이 근거가 되는가?"]
report.evidence_text:
  - "A script certifies the wording under which it was first compared with its ratings, and no other. The final check adds the sealed scripts. The lower limit is moved down for each further judge tried, after an earlier try with rare gross misses, and for scripts that were left out or dropped. It must still reach {bar:g}."
  - "대본은 처음 비교했을 때의 문구만 입증합니다. 최종 점검을 하면 봉인한 대본도 더해집니다. 시험한 모델이 많거나, 앞선 시험에 드물게 큰 오차가 있었거나, 빠진 대본이 많거나 크게 어긋났으면 하한을 낮춰 잡으며, 그래도 {bar:g} 이상이어야 충족입니다."
side.met: [clears the bar, 기준 넘음]
side.not_met: [misses the bar, 기준 미달]
side.undecided: [spans the bar, 기준에 걸침]
side.blocked: [blocked, 판정 보류]
certificate.chosen: ["The theatre chose {count:,} of the scripts.", "{count:,}편은 극장이 고른 대본입니다."]
certificate.shown:
  - "A model had already scored {count:,} of those, so the theatre and the jurors may have seen its scores."
  - "그중 {count:,}편은 모델이 먼저 채점해, 극장과 심사위원이 그 점수를 보았을 수 있습니다."
certificate.no_draw:
  - "None was drawn at random, so the model may agree less on real entries."
  - "무작위로 뽑은 대본은 없으므로 실제 응모작에서는 덜 일치할 수 있습니다."
certificate.drawn:
  - "{count:,} were drawn at random from {of:,} entries."
  - "{count:,}편은 응모작 {of:,}편에서 무작위로 뽑았습니다."
certificate.not_eligible:
  - "{count:,} other entries could not be drawn, for instance as they lacked consent or had been used."
  - "동의가 없거나 이미 쓰였다는 등의 이유로 뽑을 수 없던 응모작이 {count:,}편 더 있습니다."
certificate.left_out: ["{count:,} more were drawn, but were withdrawn or could not be judged.", "뽑힌 뒤 철회되었거나 판단할 수 없어 뺀 것이 {count:,}편 있습니다."]
certificate.two_readers: [Two jurors read each of those., 뽑은 대본은 두 명씩 읽었습니다.]
certificate.one_reader: ["{count:,} of them had only one reader.", "그중 {count:,}편은 한 명만 읽었습니다."]
certificate.seen:
  - "The model had scored {count:,} of them before the draw, so jurors may have seen those scores."
  - "그중 {count:,}편은 뽑기 전에 모델이 채점해, 심사위원이 그 점수를 보았을 수 있습니다."
certificate.sealed: ["{count:,} more had been kept sealed.", "이 밖에 봉인해 두었던 대본이 {count:,}편 있습니다."]
certificate.open_draw:
  - "A further draw was made, and its ratings are not in yet."
  - "응모작을 더 뽑았으나 그 평가는 아직 반영되지 않았습니다."
certificate.check.none:
  - "This model and wording have not been checked on the sealed scripts."
  - "이 모델과 문구는 봉인한 대본으로 아직 점검하지 않았습니다."
certificate.check.unsealed: ["No scripts were set aside for a final check.", "최종 점검용으로 따로 봉인한 대본이 없습니다."]
certificate.check.figures:
  - "Agreement on the open scripts → on the sealed ones: {changes}."
  - "일치도(열어 둔 대본 → 봉인한 대본): {changes}."
certificate.check.not_met:
  - "The fall is too large to be chance, so the model failed on: {criteria}. Its figures in the table overstate how it does on new scripts."
  - "우연으로 보기에는 너무 크게 떨어져 다음 항목이 통과하지 못했습니다: {criteria}. 표의 수치는 새 대본에서의 실력보다 높습니다."
certificate.check.fell:
  - "It fell. With so few scripts, that could be chance or a real drop."
  - "일치도가 떨어졌습니다. 편수가 적어 우연인지 실제로 떨어진 것인지는 알 수 없습니다."
certificate.check.undecided:
  - "The figures fell little or not at all, but so few scripts could reveal only a large drop."
  - "수치가 크게 떨어지지는 않았지만, 이 편수로는 크게 떨어진 경우만 찾아낼 수 있습니다."
certificate.check.retired: ["Sealed sets that were put aside: {count}.", "폐기한 봉인 세트는 {count}개입니다."]
certificate.warning.overfit:
  - "This wording failed a final check on sealed scripts."
  - "이 문구는 봉인한 대본으로 한 최종 점검을 통과하지 못했습니다."
certificate.warning.overfit_overall:
  - "Over all criteria together, this wording failed a final check on sealed scripts."
  - "항목 전체로 보아, 이 문구는 봉인한 대본으로 한 최종 점검을 통과하지 못했습니다."
certificate.warning.gate_failed:
  - "On some criteria the jurors do not agree enough with one another."
  - "심사위원끼리 충분히 일치하지 않는 항목이 있습니다."
certificate.warning.tuned:
  - "Scripts whose scores were seen before they were picked by hand, or before a wording or a rating was changed, do not count."
  - "모델 점수를 본 뒤에 사람이 고른 대본과, 문구나 평가를 고치기 전에 이미 본 대본은 근거에서 뺐습니다."
certificate.warning.other_bars:
  - "The theatre changed the usual bars, so these verdicts cannot be compared with others. The usual one for agreement (QWK) is 0.7."
  - "극장이 기본 판정 기준을 바꾸었으므로 다른 성적서의 판정과 견줄 수 없습니다. 일치도(QWK)의 기본 기준은 0.7입니다."
