# The npm package's tests and its benchmark. `make test` leaves these out.

.PHONY: test-wasm wasm-corpus bench-wasm
test-wasm: $(WASM_ARCHIVE) $(BUILD)/spirv-hone $(BUILD)/tools/lint/node_modules
	HONE_ARCHIVE=$(abspath $<) PYTHONPATH=tests/execution:tests/browser $(EXECUTION_PYTHON) \
		-m unittest discover --start-directory tests/wasm $(if $(ONLY),-k $(ONLY))

wasm-corpus: wasm $(BUILD)/spirv-hone
	tests/corpus/compare-builds --targets $(BUILD) 'node $(WASM_PACKAGE)/cli.mjs' $(CORPUS)

bench-wasm: wasm $(PEER_DIR)/timer-peer
	@$(PYTHON) tests/bench/bench_wasm.py --package $(WASM_PACKAGE) --peer $(PEER)/bin/spirv-opt \
		--work $(BENCH_DIR)/wasm --peer-work $(PEER_DIR) --corpus '$(CORPUS)' --only $(ONLY) \
		$(BENCH_OPTIONS)
