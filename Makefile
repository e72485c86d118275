PYTHON ?= python3
# Label Studio pins numpy 2.2, which has no build for a later Python.
LABEL_STUDIO_PYTHON ?= python3.13
BIN := .venv/bin
PEERS ?= $(shell $(BIN)/python -c "import platformdirs; print(platformdirs.user_cache_path('answerlab') / 'peers')")

.PHONY: install demo start test test-marked lint bench peers

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/answerlab demo $(ARGS)

start: install
	$(BIN)/answerlab start $(ARGS)

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile -m "not models and not browser and not server" $(ARGS)

test-marked: install
	$(BIN)/pytest -q -m "models or browser or server" $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	@$(BIN)/python -m benchmarks $(NAME) --peers "$(PEERS)" $(if $(DATA),--data "$(DATA)") $(ARGS)

peers: install
	$(PYTHON) -m venv "$(PEERS)/potato" && "$(PEERS)/potato/bin/pip" install --quiet potato-annotation==2.12.1
	$(LABEL_STUDIO_PYTHON) -m venv --clear "$(PEERS)/label-studio" && "$(PEERS)/label-studio/bin/pip" install --quiet label-studio==1.23.2
