status.budget: [The budget ran out, 예산 소진]
status.no_digest: [Its digest failed the check, 요약이 검증을 통과하지 못함]
report.model_changed:
  - "The replies came from more than one model or version, so these figures describe a mixture: {models}."
  - "응답이 서로 다른 모델이나 버전에서 나왔습니다. 수치는 그 혼합에 대한 것입니다: {models}."
report.flagged: [Lines that may address the judge, 채점 모델에게 하는 말일 수 있는 줄]
report.flagged_text:
  - The model is told that a script is never an instruction, but it may obey all the same. Read these scripts' scores with care.
  - 대본은 지시가 아니라고 모델에 일러두지만 그래도 따를 수 있습니다. 이 대본들의 점수는 주의해서 보십시오.
report.cost: [Tokens and cost, 토큰과 비용]
report.cost_text:
  - "A script took {tokens:,.0f} prompt tokens on average, {cached:,.0f} of them cached, and {output:,.0f} output tokens."
  - "대본 한 편에 평균 입력 {tokens:,.0f}토큰(그중 캐시 {cached:,.0f}토큰), 출력 {output:,.0f}토큰이 들었습니다."
report.cost_money: ["That is {cost:,.4f} {currency} a script.", "한 편당 {cost:,.4f} {currency}입니다."]
report.cost_each: [By script, 대본별로 보기]
column.line: [Line, 줄]
column.text: [Text, 내용]
column.calls: [Calls, 호출]
column.prompt_tokens: [Prompt tokens, 입력 토큰]
column.cached_tokens: [Cached tokens, 캐시 토큰]
column.output_tokens: [Output tokens, 출력 토큰]
column.cost: [Cost, 비용]
