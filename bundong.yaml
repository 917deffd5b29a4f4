format: 1
demo: true  # every page says that the plays are model-written and the ratings model-labelled
verdict_rule: qwk
rubric: v1.0
judge: recorded
