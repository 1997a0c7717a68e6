BIN := .venv/bin
UV := $(BIN)/uv
COMPILE := $(UV) pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate pyproject.toml

.PHONY: demo test chaos mutants lint lint-deployment schema release bench setup lock test-packages demo-packages

demo: demo-packages .venv/installed
	$(BIN)/tgu-sandbox demo

test: setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile

SEED ?= 1
FAULTS ?= 500

chaos: setup
	CHAOS_SEED=$(SEED) CHAOS_FAULTS=$(FAULTS) $(BIN)/pytest -q --show-capture=no tests/py/chaos/test_chaos.py

mutants: setup
	$(BIN)/python tests/py/chaos/mutants.py

lint: setup lint-deployment
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python scripts/check_sql.py

lint-deployment: export PATH := $(CURDIR)/$(BIN):$(PATH)
lint-deployment: .venv/linters
	$(BIN)/hadolint deployment/*.Dockerfile
	$(BIN)/check-jsonschema --builtin-schema vendor.compose-spec deployment/compose.yaml
	$(BIN)/kubernetes-validate --strict --quiet deployment/kubernetes/*.yaml deployment/orbits/kubernetes.yaml
	$(BIN)/npm --prefix scripts/bpmnlint run --silent lint

.venv/linters: requirements/lint.lock scripts/bpmnlint/package-lock.json | .venv/installed
	$(UV) pip install --quiet --python $(BIN)/python -r requirements/lint.lock
	$(BIN)/npm --prefix scripts/bpmnlint ci --loglevel error
	touch $@

schema: setup
	$(BIN)/python scripts/dump_schema.py

release: setup
	$(BIN)/python scripts/release.py tag

bench: setup
	$(UV) pip install --quiet --python $(BIN)/python -r requirements/bench.lock
	$(BIN)/python -m bench

setup: test-packages .venv/installed $(BIN)/promtool

demo-packages:
	@scripts/install-packages.sh demo

test-packages:
	@scripts/install-packages.sh test

$(BIN)/promtool: | $(UV)
	scripts/unpack-promtool.sh $@

$(UV):
	python3 -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements/dev.lock | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python -r requirements/dev.lock
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --editable .
	ln -sf "$$(find "$$PWD/.venv" -path '*/pgmq/sql/pgmq.sql')" .venv/pgmq.sql
	touch $@

lock: | $(UV)
	$(COMPILE) --all-extras --group dev --output-file requirements/dev.lock
	$(COMPILE) --constraint requirements/dev.lock --output-file requirements/bridge.lock
	$(COMPILE) --constraint requirements/dev.lock --group bench --output-file requirements/bench.lock
	$(COMPILE) --constraint requirements/dev.lock --extra orbits --output-file requirements/orbits.lock
	$(COMPILE) --constraint requirements/dev.lock --extra sandbox --output-file requirements/sandbox.lock
	$(COMPILE) --constraint requirements/dev.lock --group lint --output-file requirements/lint.lock
