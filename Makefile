PYTHON ?= python3
BIN := .venv/bin
PINS := requirements-dev.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(PINS)
UV ?= .tools/uv/bin/uv
# LangGraph's store needs a Python whose SQLite can load extensions.
PEERS_PYTHON ?= /usr/bin/python3
PEERS := .tools/bench/peers
TRAINING := .tools/training
OUT ?= build/reader

.PHONY: typescript demo test test-programs lint check-wheel bench reader sensitivity names lock

ifneq ($(filter bench,$(MAKECMDGOALS)),)
ifeq ($(strip $(DATA)),)
$(error Name the folder of the data to measure on: make bench DATA=path/to/data)
endif
endif

demo: .venv/.installed
	$(BIN)/python examples/demo.py

# Three workers keep two cores busy, since many tests wait for a daemon, a watcher or the disk.
test:
	$(MAKE) -j 3 check-wheel lint typescript test-programs
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist worksteal

test-programs:
	scripts/test-programs.sh

lint: .venv/.installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# If the types have drifted from the daemon's routes, this rewrites them and fails.
typescript: .venv/.installed-dev
	cd clients/typescript && npm install --silent --no-audit --no-fund && \
		before=$$(cksum <src/schema.ts) && npm run --silent generate && \
		[ "$$before" = "$$(cksum <src/schema.ts)" ] && npm run --silent lint && npm run --silent build

check-wheel: .venv/.installed-dev
	$(BIN)/python scripts/check_install.py

bench: .venv/.installed-dev $(PEERS)/.installed
	scripts/test-programs.sh
	$(BIN)/python -m benchmarks.compare "$(DATA)"

# Torch gets an environment of its own, since nothing else needs it.
reader: $(TRAINING)/.installed
	$(TRAINING)/bin/python -m training "$(DATA)" "$(OUT)" $(OPTIONS)

sensitivity: $(TRAINING)/.installed
	$(TRAINING)/bin/python -m training.sensitivity "$(DATA)" $(OPTIONS)

names: $(TRAINING)/.installed
	$(TRAINING)/bin/python -m training.names "$(DATA)"

# Run after changing the dependencies. It keeps the pins that still fit.
lock: $(filter .tools/%,$(UV))
	$(UV) pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--custom-compile-command "make lock" --output-file $(PINS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("ownmem needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml $(PINS) | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml $(PINS) | $(BIN)/pip
	$(INSTALL) --requirement $(PINS) --editable .
	@touch $@ .venv/.installed

$(PEERS)/.installed: benchmarks/compare/peers.txt
	$(PEERS_PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

$(TRAINING)/.installed: training/requirements.txt
	$(PYTHON) -m venv $(TRAINING)
	$(TRAINING)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $< --editable .
	@touch $@

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet --disable-pip-version-check uv
