PYTHON ?= python3
BIN := .venv/bin
# Notebook 06 replays the look that is in the demo's ledger, and so adds nothing to it.
DEMO_KEY = BUNDONG_HOLDOUT_KEY="$$(cat golden/holdout/demo-key.txt)"

.PHONY: report test setup notebooks wheel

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

# The wheel alone, in a new environment outside the checkout, must run the demo.
wheel: setup
	set -e; new=$$(mktemp -d); trap 'rm -rf "$$new"' EXIT; \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$new" .; \
	$(PYTHON) -m venv "$$new/venv"; \
	"$$new/venv/bin/pip" install --quiet --constraint constraints.txt "$$new"/*.whl; \
	cd "$$new"; venv/bin/bundong init demo --demo; venv/bin/bundong calibrate --workspace demo; \
	test -s demo/reports/v1.0/recorded/report.html

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bundong needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
