PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt

# The install skips compiling, so Python must be free to cache what it compiles later.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all lint translations

run: .venv/has-humanlab
	$(BIN)/humanlab serve --demo --host $(HOST) --port $(PORT)

# Three workers suit two cores, because many tests wait on a clock or a server.
test: .venv/has-test
	$(BIN)/python -m pytest -n 3 --dist worksteal -m "not slow"

test-all: test
	$(BIN)/python -m pytest -n 3 --dist worksteal -m slow
	TEST_DATABASE=sqlite $(BIN)/python -m pytest -n 2 -m "both_databases and not postgresql"

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	HUMANLAB_DATA_DIR=.venv/lint-data $(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. A new language: make translations LANGUAGE_CODE=nl
translations: .venv/has-humanlab
	$(BIN)/humanlab makemessages $(if $(LANGUAGE_CODE),-l $(LANGUAGE_CODE),--all) -e html,jinja,py --no-location --no-obsolete -i tests
	$(BIN)/humanlab compilemessages -i .venv

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "humanlab needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-humanlab: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[$*]'
	@touch $@
