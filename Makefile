PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
PYTEST := pytest --numprocesses 2 --dist worksteal
BENCH = $(if $(SHAPE),--shape $(SHAPE)) $(if $(REPEATS),--repeats $(REPEATS)) $(GAMES) $(PLAYERS)

.PHONY: setup run demo quick test test-postgres test-oldest constraints lint migrations messages elote bench bench-postgres

setup: .venv/installed

.venv/installed: requirements.txt requirements-dev.txt constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --requirement requirements-dev.txt
	touch $@

run: setup
	$(BIN)/python manage.py serve --port $(PORT)

demo: export RATINGDESK_DATA := $(CURDIR)/demo-data
demo: setup
	$(BIN)/python manage.py demo
	$(BIN)/python manage.py serve --port $(PORT)

quick: setup
	$(BIN)/$(PYTEST) -m "not browser and not server"

test: setup
	$(BIN)/$(PYTEST)

test-postgres: setup
	$(BIN)/python -m tests.servers $(BIN)/$(PYTEST)

# Every lower bound in requirements.txt must work.
test-oldest: setup
	$(PYTHON) -m venv .venv/oldest
	sed -E 's/[~>]=/==/; s/,.*//; s/\[.*\]//' requirements.txt >.venv/oldest/constraints.txt
	.venv/oldest/bin/pip install --quiet --constraint .venv/oldest/constraints.txt --requirement requirements-dev.txt
	.venv/oldest/bin/$(PYTEST) -m "not browser"

# Pins the newest versions that the requirements allow.
constraints:
	$(PYTHON) -m venv --clear .venv/newest
	.venv/newest/bin/pip install --quiet --requirement requirements-dev.txt
	{ echo "# The versions that are tested. Written by: make constraints"; .venv/newest/bin/pip freeze; } >constraints.txt

elote: setup
	$(INSTALL) "elote~=1.5"

bench: elote
	$(BIN)/python -m benchmarks.run $(BENCH)

bench-postgres: elote
	AUTOVACUUM=on $(BIN)/python -m tests.servers $(BIN)/python -m benchmarks.run $(BENCH)

migrations: export DJANGO_SETTINGS_MODULE := tests.settings
migrations: setup
	$(BIN)/python manage.py makemigrations --no-header

# Brings the catalogues in line with the source, and compiles them. This alone needs gettext.
messages: export DJANGO_SETTINGS_MODULE := tests.settings
messages: setup
	$(BIN)/python manage.py makemessages --all --no-location --no-obsolete --no-wrap --ignore tests
	$(BIN)/python manage.py compilemessages --ignore .venv

lint: export DJANGO_SETTINGS_MODULE := tests.settings
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run
