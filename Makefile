PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt
COMPILED := .venv/compiled
USE_COMPILED := PYTHONPATH="$(CURDIR)/$(COMPILED)"
LINTER := src/refdesk/godoc/linter
GO_SOURCES := src/refdesk/godoc/indexer $(LINTER)

ifneq ($(filter bench bench-extraction train,$(MAKECMDGOALS)),)
ifndef WCXB
$(error Pass WCXB=FOLDER, the dev folder of a clone of WCXB. See "Retraining" in docs/extraction.md)
endif
endif

.PHONY: run test lint check test-compiled test-stack test-clients test-sites docs constraints go-modules model
.PHONY: bench bench-extraction bench-manuals bench-reading bench-go bench-python train

# Without a C compiler, or if compiling fails, the source runs as it is.
run: .venv/installed
	@{ command -v "$(firstword $(CC))" >/dev/null && $(MAKE) --silent $(COMPILED); } \
		|| { rm -rf $(COMPILED); echo "Conversion is not compiled, and so is a little slower."; }
	$(USE_COMPILED) $(BIN)/refdesk serve

# Many tests start a process, which is quicker from bytecode, and then wait for it.
test: .venv/installed go-modules model
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses 3 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry src
	unformatted=$$(gofmt -l $(GO_SOURCES)) && printf %s "$$unformatted" && test -z "$$unformatted"
	for source in $(GO_SOURCES); do go -C $$source vet ./... || exit; done

check: lint test

test-compiled: $(COMPILED)
	$(USE_COMPILED) $(BIN)/pytest --numprocesses 2 tests/compiled tests/extractor/convert

# RUN_IN is a command to run the tests under, for an engine that is reached only that way.
test-stack: .venv/installed-stack
	tests/stack/build-images.sh
	$(RUN_IN) $(BIN)/pytest tests/stack

test-clients: .venv/installed go-modules
	npm install --silent --ignore-scripts --no-package-lock --prefix tests/clients
	$(BIN)/pytest tests/clients

test-sites: .venv/installed
	npm install --silent --ignore-scripts --no-package-lock --prefix tests/sites
	$(BIN)/pytest tests/sites

docs: .venv/installed
	$(BIN)/python scripts/tool_reference.py

bench: .venv/installed-bench .venv/peers $(COMPILED) model
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks.extraction speed "$(WCXB)"
	$(USE_COMPILED) $(BIN)/python -m benchmarks.extraction speed "$(WCXB)"
	$(BIN)/python -m benchmarks.speed "$(WCXB)" .venv/peers --chart docs/images/speed.svg

bench-extraction: .venv/installed-bench
	$(BIN)/python -m benchmarks.extraction all "$(WCXB)"
	$(BIN)/python -m benchmarks.threads "$(WCXB)"
	$(BIN)/python -m benchmarks.obstacles "$(WCXB)"

bench-manuals: .venv/installed-bench
	$(BIN)/python -m benchmarks.manuals --held-out
	$(BIN)/python -m benchmarks.manuals --held-out --peers
	$(BIN)/python -m benchmarks.documents --peers

bench-reading: .venv/installed-bench .venv/peers model
	$(BIN)/python -m benchmarks.reading

bench-go: .venv/installed-bench
	$(BIN)/python -m benchmarks.golang

bench-python: .venv/installed-bench
	$(BIN)/python -m benchmarks.python

train: .venv/installed-bench
	$(BIN)/python -m benchmarks.extraction train "$(WCXB)"

# The tests build the linter, and download nothing. Without Go, they skip what needs it.
go-modules:
	if command -v go >/dev/null; then go -C $(LINTER) mod download; fi

# Likewise the embedding model. The two URLs only keep Go and Python from being prepared too.
model: .venv/installed
	-REFDESK_MODEL_DIR=.venv/model GODOC_URL=http://localhost PYDOC_URL=http://localhost \
		$(BIN)/refdesk prepare

constraints: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra python --extra semantic \
		--group dev --group stack --group bench -o constraints.txt

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt uv

.venv/installed: pyproject.toml constraints.txt | $(UV)
	$(INSTALL) -e '.[python,semantic]' --group dev
	touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) --group $*
	touch $@

# A copy beside the editable install, so that its binaries never hide an edit to their sources.
$(COMPILED): .venv/installed scripts/compile_hook.py $(shell find src -type f -not -name '*.pyc')
	@echo "Compiling conversion, which takes a minute or two."
	rm -rf $@ $@.new
	HATCH_BUILD_HOOK_ENABLE_MYPYC=1 $(INSTALL) -b constraints.txt --no-deps --reinstall \
		--target $@.new .
	mv $@.new $@

.venv/peers: benchmarks/speed/install-peers.sh | $(UV)
	$< $@
	touch $@
