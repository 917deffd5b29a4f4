format: 1
demo: true       # trusts the demo's public key
simulated: true  # every page says so
verdict_rule: qwk
judge: good      # or lenient, or poor
