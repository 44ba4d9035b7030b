# Needs only python3, make and the network: uv goes into .tools, and builds .venv from uv.lock.
UV := .tools/bin/uv
BIN := .venv/bin
PORT := 5005
export RASA_TELEMETRY_ENABLED := false
export SQLALCHEMY_SILENCE_UBER_WARNING := 1

.PHONY: install run shell train test lint test-newest benchmarks

install: $(UV)
	$(UV) sync --frozen --inexact $(foreach extra,$(EXTRAS),--extra $(extra))

run: install
	$(BIN)/askalike serve --port $(PORT)

shell: train
	$(BIN)/rasa shell --quiet -i 127.0.0.1 -p $(PORT)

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

# The peers need PyTorch, and so an environment of their own.
benchmarks: install
	$(if $(DATA),,$(error Give the folder of the data sets: make benchmarks DATA=folder))
	test -d .venv-peers || $$($(UV) python find --no-project 3.11) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet torch==2.13.0
	.venv-peers/bin/pip install --quiet -e . bertopic semantic-router sentence-transformers
	$(BIN)/python benchmarks/all.py $(DATA) --peers-python .venv-peers/bin/python $(if $(ONLY),--only $(ONLY))

$(UV):
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
