PYTHON ?= python3
BIN := .venv/bin
# The checkout may have any name; this link gives it the one that Python and mypy need.
export PYTHONPATH := $(CURDIR)/.venv/pack
RUN := $(BIN)/python -m motion_guidance.harness
# The models are tiny, so two processes beat two threads. A file's tests share their fixtures.
# Reordering would put the files with few tests last, and those are the slow ones.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

OLD_HOST := COMFYUI_VERSION=0.3.75
# What `make test` repeats on the older host: methods, families, neighbours, formats, workflows.
CORE := nodes/test_on_host nodes/test_motion_token_extract nodes/test_help \
	host/methods/test_motion_cfg host/attention/test_bias host/gradient/test_weight_formats \
	host/sampling/test_context_windows host/sampling/test_beside_host_nodes \
	host/families/test_attention host/families/test_tokens

# What `make test` repeats on the newest editor: the tests with that mark, in its Vue renderer.
EDITOR_VERSION := 1.62.4
EDITOR_FOLDER := .venv/editor-$(EDITOR_VERSION)
NEW_EDITOR := COMFYUI_EDITOR=$(CURDIR)/$(EDITOR_FOLDER)/comfyui_frontend_package/static
# Node comes from requirements-dev.txt.
NODE := PATH="$(CURDIR)/$(BIN):$$PATH"

.PHONY: demo test test-old test-host test-gpu lint run setup browser

demo: setup
	$(RUN) miniature.demo

test: lint browser $(EDITOR_FOLDER)
	$(PYTEST)
	$(OLD_HOST) $(PYTEST) $(CORE:%=tests/%.py)
	$(NEW_EDITOR) $(BIN)/pytest tests/web -m newest_editor -k "not classic"

test-old: browser
	$(OLD_HOST) $(PYTEST) -rs

# The suite alone, on the checkout that COMFYUI_PATH names.
test-host: browser
	$(PYTEST) -rs

# The one that is given, or else ours if `make setup` has run.
GPU_PYTHON := $(or $(filter-out python3,$(PYTHON)),$(wildcard $(BIN)/python),python3)

# Checks and times every method on the GPU, with no download. With your ComfyUI and its Python:
#   make test-gpu PYTHON=~/ComfyUI/venv/bin/python COMFYUI_PATH=~/ComfyUI
# With no GPU: make test-gpu ARGS="--simulated --small"
test-gpu:
	$(GPU_PYTHON) harness/check_device.py $(ARGS)

lint: setup node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(NODE) npx eslint web
	cd .venv/pack && ../bin/mypy --config-file $(CURDIR)/pyproject.toml -p motion_guidance

# Runs one module with the host importable: make run M="benchmarks.effects planned"
run: setup
	$(RUN) $(M)

# The editor's tests need Chromium: Debian's where we may install it, or else Playwright's.
browser: setup
	command -v chromium || (apt-get update -qq && apt-get install -y -qq chromium) \
		|| $(BIN)/playwright install chromium

$(EDITOR_FOLDER): | setup
	$(BIN)/pip install --quiet --no-deps --target $@ comfyui-frontend-package==$(EDITOR_VERSION)

node_modules/.package-lock.json: package-lock.json | setup
	$(NODE) npm ci --silent --no-audit --no-fund

setup: .venv/installed

.venv/installed: requirements.txt requirements-dev.txt harness/pinned_host.py
	$(PYTHON) -m venv .venv
	mkdir -p .venv/pack && ln -sfn ../.. .venv/pack/motion_guidance
	$(BIN)/python harness/pinned_host.py > .venv/host-requirements.txt
	$(BIN)/pip install --quiet -r .venv/host-requirements.txt -r requirements-dev.txt
	touch $@
