PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test chaos lint setup pins encoder train

demo: $(READY)
	@$(BIN)/pulse demo

# The tests start hundreds of processes, and each would compile the source afresh if bytecode were switched off.
test: $(READY)
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

chaos: $(READY)
	PULSE_TEST_FAULTS=200 $(BIN)/pytest -s tests/supervisor/test_chaos.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: $(READY)

$(READY): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Pulse needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@$(BIN)/python -m skills.extract.encoder || echo "Calls are read without the sentence encoder until it can be had: see docs/extractor.md."
	@touch $@

# Downloads the sentence encoder unless it is in the cache, and fails if it cannot.
encoder: $(READY)
	$(BIN)/python -m skills.extract.encoder

# Rewrites skills/extract/weights.npz. With one thread, sums come out the same on every run.
train: $(READY)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m training.train

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --extra cluster --extra dev --no-header --no-annotate pyproject.toml -o requirements.txt
