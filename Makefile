PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: setup run demo test test-postgres lint messages bench bench-postgres

setup: .venv/installed

.venv/installed: requirements.txt requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

run: setup
	$(BIN)/python manage.py serve --port $(PORT)

demo: export RATINGDESK_DATA := $(CURDIR)/demo-data
demo: setup
	$(BIN)/python manage.py demo
	$(BIN)/python manage.py serve --port $(PORT)

test: setup
	$(BIN)/pytest --numprocesses 2

test-postgres: setup
	$(BIN)/python -m tests.servers $(BIN)/pytest --numprocesses 2

bench: setup
	$(BIN)/pip install --quiet "elote~=1.5"
	$(BIN)/python -m benchmarks.run

bench-postgres: setup
	$(BIN)/pip install --quiet "elote~=1.5"
	$(BIN)/python -m tests.servers $(BIN)/python -m benchmarks.run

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
