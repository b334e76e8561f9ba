PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint speed screenshots install clean

run: install
	@$(BIN)/benchdesk $(FILE)

test: install
	$(BIN)/pytest $(or $(ARGS),-n 2 --dist loadfile)

lint: install
	$(BIN)/python -m pip install --quiet -e '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

ALL_SPEED := peers terminal window answers results generators competition matching cluster width
SPEED := $(or $(ONLY),$(if $(ROWS),peers,$(ALL_SPEED)))

speed: install
	$(BIN)/python -m pip install --quiet -e '.[speed]'
	for each in $(SPEED); do QT_QPA_PLATFORM=offscreen $(BIN)/python -m tests.speed.$$each $(ROWS) || exit; done

screenshots: install
	QT_QPA_PLATFORM=offscreen $(BIN)/python -m tests.tools.screenshots

install: .venv/installed
	@$(BIN)/python -m benchdesk.process.libraries

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "benchdesk needs Python 3.11 or later. Name one: make run PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
	  as_root="$$([ "$$(id -u)" = 0 ] || echo sudo -n)"; \
	  $$as_root apt-get update && $$as_root apt-get install -y python3-venv || { \
	    echo "Python's venv module is missing. Install it with: sudo apt-get install python3-venv"; exit 2; }; }
	$(PYTHON) -m venv .venv
	@echo "Installing benchdesk and its engines into .venv. This takes a minute, once."
	$(BIN)/python -m pip install --quiet -e '.[test]'
	@touch $@

clean:
	rm -rf .venv
