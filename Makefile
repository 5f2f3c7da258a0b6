PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
# .ci/run empties this, to check the notebooks that run on request too.
SELECT ?= -m 'not on_request'

.PHONY: study history test lab form benchmark pins

study: $(READY)
	$(BIN)/sixthman run

history: $(READY)
	$(BIN)/sixthman run history measure_fatigue

test: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest --nbval --nbval-current-env --numprocesses 2 --dist loadscope \
		--doctest-modules $(SELECT) helpers tests notebooks

lab: $(READY)
	$(BIN)/jupyter lab

form: $(READY)
	$(BIN)/sixthman form

# Rewrites docs/benchmarks.md. For some sections alone: make benchmark PARTS='solver logs'
benchmark: $(READY)
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[benchmark]'
	$(BIN)/python -m benchmarks $(PARTS)

# Needs uv. Existing pins stay; add --upgrade to move them.
pins:
	uv pip compile pyproject.toml --extra test --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make pins' --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@
