CARGO_TARGET_DIR ?= target
PATHWAYS := $(CARGO_TARGET_DIR)/release/pathways
# The tests in these folders of tests/it run a second time, with their stores in PostgreSQL.
ON_BOTH_DATABASES := engine messages replay storage api state
FUZZ ?= mllp hl7 paths mirth_script
FUZZ_SECONDS ?= 180

.PHONY: help build run test unit lint bench soak fuzz dist

help:
	@echo "make run     build Pathways and start the example project"
	@echo "make build   build $(PATHWAYS)"
	@echo "make dist    build a tarball and a .deb in dist/"
	@echo "make test    run the tests; TEST=WORD runs those with WORD in their name"
	@echo "make unit    run only the unit tests"
	@echo "make lint    check formatting, lints and TypeScript types (needs npm)"
	@echo "make bench   measure throughput, latency and memory; BENCH=WORD picks rows"
	@echo "make soak    kill the engine 1,000 times under load; SEED=N and KILLS=N vary it"
	@echo "make fuzz    fuzz each parser for $(FUZZ_SECONDS) seconds; FUZZ=NAME picks one of: $(FUZZ)"
	@echo "Each says which system packages are missing, and installs them."

build:
	@scripts/install-missing build
	cargo build --release --locked --package pathways

dist: build
	@packaging/dist "$(PATHWAYS)"

run: build
	@"$(PATHWAYS)" init --refresh > /dev/null
	"$(PATHWAYS)" start

# It needs those folders, so that renaming one cannot leave its tests out unnoticed.
test: $(ON_BOTH_DATABASES:%=tests/it/%)
	@scripts/install-missing test
	@$(MAKE) --no-print-directory .venv/installed node_modules/.package-lock.json
	cargo test --locked -- $(TEST)
	$(if $(TEST),,PATHWAYS_TEST_STORE=postgres cargo test --locked --test it -- $(ON_BOTH_DATABASES:%=%::))

unit:
	@scripts/install-missing build
	cargo test --locked --lib -- $(TEST)

lint: node_modules/.package-lock.json
	@scripts/install-missing build
	cargo fmt --check --all
	cargo clippy --locked --all-targets -- -D warnings
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --no-default-features -- -D warnings
	npm run --silent check

bench:
	@scripts/install-missing test
	cargo bench --locked --bench performance -- $(BENCH)

soak:
	@scripts/install-missing test
	PATHWAYS_FAULT_SEED=$(SEED) PATHWAYS_SOAK_KILLS=$(KILLS) \
		cargo test --release --locked --test it -- --ignored --nocapture --test-threads 1 storm::soak numbering::soak

fuzz:
	@scripts/install-missing fuzz
	@cargo fuzz --version > /dev/null 2>&1 || cargo install --locked cargo-fuzz
	set -e; for target in $(FUZZ); do \
		mkdir -p fuzz/corpus/$$target; \
		cargo fuzz run --sanitizer none --codegen-units 16 --target-dir "$(CARGO_TARGET_DIR)/fuzz" \
			$$target fuzz/corpus/$$target fuzz/seeds/$$target -- \
			-max_total_time=$(FUZZ_SECONDS) -max_len=1024 -timeout=10; \
	done

.venv/installed: tests/requirements.txt
	@echo "Installing the tests' Python packages in .venv"
	python3 -m venv .venv/
	.venv/bin/pip install --quiet --requirement $<
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
