PYTHON ?= python3
BIN := .venv/bin
# Notebook 06 replays the look that is in the demo's ledger, and so adds nothing to it.
DEMO_KEY = BUNDONG_HOLDOUT_KEY="$$(cat golden/holdout/demo-key.txt)"

.PHONY: report test setup notebooks

report: setup
	$(BIN)/bundong calibrate

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n 2
	$(DEMO_KEY) $(BIN)/pytest -q --nbval --nbval-current-env notebooks

# Refreshes the outputs that nbval compares against.
notebooks: setup
	$(DEMO_KEY) $(BIN)/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False notebooks/*.ipynb

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bundong needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
