# Needs only Python 3.11 to 3.14 and make. Everything else is installed into .tools/ and .venv/.
PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
PYTEST_OPTIONS ?=

UV := .tools/uv/bin/uv
BIN := $(CURDIR)/.venv/bin
NPM := PATH="$(BIN):$$PATH" npm --prefix frontend
PYTEST := "$(BIN)/pytest" -n auto --dist loadfile --no-loadscope-reorder $(PYTEST_OPTIONS)
PAGE := backend/edgewise/static/index.html
PAGE_SOURCES := $(shell find frontend -name node_modules -prune -o -type f ! -name schema.d.ts ! -name openapi.json -print)
PACKAGES := frontend/node_modules/.package-lock.json
BENCHMARKS ?= $(filter-out postgres,$(basename $(notdir $(shell grep -l '^if __name__' backend/benchmarks/*.py))))
COMPILE := $(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: run page test test-postgres test-install lint bench wheel requirements browser
.DELETE_ON_ERROR:

run: .venv/runtime $(PAGE)
	@$(UV) run --no-project $(if $(wildcard .env),--env-file .env) "$(BIN)/edgewise" serve --host $(HOST) --port $(PORT)

page: $(PAGE)

test: .venv/dev $(PAGE) browser
	$(NPM) test
	$(PYTEST)

test-postgres: .venv/dev $(PAGE)
	"$(BIN)/python" -m benchmarks.postgres $(PYTEST) -m database

test-install: .venv/dev
	PATH="$(CURDIR)/$(dir $(UV)):$$PATH" "$(BIN)/pytest" $(PYTEST_OPTIONS) tests/deployment/installing.py

lint: .venv/dev $(PACKAGES)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	$(NPM) run api
	$(NPM) run types
	$(NPM) run lint

bench: .venv/bench $(PAGE)
	@set -e; for name in $(BENCHMARKS); do printf '\n## %s\n\n' $$name; "$(BIN)/python" -m benchmarks.$$name; done

wheel: $(UV)
	$(UV) build --wheel

# Pins pyproject.toml's dependencies. `make requirements UPGRADE=--upgrade` moves them to the newest.
requirements: $(UV)
	$(COMPILE) $(UPGRADE) pyproject.toml --extra oidc -o requirements/runtime.txt
	$(COMPILE) $(UPGRADE) -c requirements/runtime.txt --group page -o requirements/page.txt
	$(COMPILE) $(UPGRADE) -c requirements/runtime.txt --group dev -o requirements/dev.txt
	$(COMPILE) $(UPGRADE) -c requirements/runtime.txt -c requirements/dev.txt --group bench -o requirements/bench.txt
	$(COMPILE) $(UPGRADE) --group dowhy -o requirements/dowhy.txt

browser: .venv/dev
	@command -v chromium chromium-browser google-chrome | grep -q . || "$(BIN)/playwright" install chromium \
		|| echo "No browser was found or could be installed, so the browser tests will be skipped."

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Edgewise needs Python 3.11 to 3.14: make PYTHON=python3.11")'
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv==0.14.0

.venv/runtime: pyproject.toml requirements/runtime.txt requirements/page.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python .tools/uv/bin/python .venv
	$(UV) pip install --compile-bytecode --python .venv -r requirements/runtime.txt -r requirements/page.txt -e .
	@echo "Compiling the sampler and the statistics, once."
	@"$(BIN)/python" -m edgewise.causal.posterior.inference
	@touch $@

.venv/dev: requirements/dev.txt .venv/runtime
	$(UV) pip install --compile-bytecode --python .venv -r $<
	@touch $@

.venv/bench: requirements/bench.txt .venv/dev
	$(UV) pip install --compile-bytecode --python .venv -r $<
	@# Only its tables are read. It caps pandas, so it comes without its dependencies.
	$(UV) pip install --no-deps --python .venv causallib==0.10.0
	@touch $@

.tools/dowhy/installed: requirements/dowhy.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python .tools/uv/bin/python $(@D)
	$(UV) pip install --quiet --python $(@D) -r $<
	@touch $@

$(PACKAGES): frontend/package-lock.json | .venv/runtime
	$(NPM) ci --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund

$(PAGE): $(PACKAGES) $(PAGE_SOURCES)
	$(NPM) run bundle
