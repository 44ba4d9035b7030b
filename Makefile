# Needs only python3, make and the network: uv goes into .tools, and builds .venv from uv.lock.
UV := .tools/bin/uv
BIN := .venv/bin
export RASA_TELEMETRY_ENABLED := false
export SQLALCHEMY_SILENCE_UBER_WARNING := 1

.PHONY: install run shell train test lint test-newest

install: $(UV)
	$(UV) sync --frozen --inexact $(foreach extra,$(EXTRAS),--extra $(extra))

run: install
	$(BIN)/askalike serve

shell: train
	$(BIN)/rasa shell --quiet -i 127.0.0.1

train: install
	$(BIN)/rasa train --quiet

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The engine alone, on current numpy and scikit-learn. Rasa does not run there.
test-newest: $(UV)
	UV_PROJECT_ENVIRONMENT=.venv-newest $(UV) run --frozen --python 3.13 pytest

$(UV):
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
