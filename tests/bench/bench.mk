# `make bench`. docs/performance.md describes the variables.

# The prefix of the SPIRV-Tools installation to compare with.
PEER ?= $(shell $(PKG_CONFIG) --variable=prefix SPIRV-Tools)

BENCH_DIR := $(BUILD)/bench
PEER_DIR := $(BENCH_DIR)/peer$(subst /,-,$(PEER))

OUR_TIMERS := $(BENCH_DIR)/timer-hone $(BENCH_DIR)/timer-loaded

$(OUR_TIMERS): $(BENCH_DIR)/timer-%: $(call objects_of,tests/bench/timer.c tests/bench/engine_%.c) \
		$(BUILD)/libhone.a
	@mkdir -p $(@D)
	$(LINK) $(LIBS)

$(PEER_DIR)/timer-peer: tests/bench/timer.c tests/bench/engine_peer.cpp tests/bench/engine.h \
		$(PEER)/bin/spirv-opt
	@mkdir -p $(@D)
	$(CXX) -O2 -I. -I$(PEER)/include -o $@ -x c $< -x c++ $(filter %.cpp,$^) -L$(PEER)/lib \
		-Wl,-rpath,$(PEER)/lib -Wl,--allow-shlib-undefined -lSPIRV-Tools-opt -lSPIRV-Tools

.PHONY: bench
bench: $(BUILD)/spirv-hone $(OUR_TIMERS) $(PEER_DIR)/timer-peer $(SHIM_LIBRARY)
	@$(PYTHON) tests/bench/bench.py --hone $(BUILD)/spirv-hone --peer $(PEER)/bin/spirv-opt \
		--work $(BENCH_DIR) --peer-work $(PEER_DIR) $(if $(CORPUS),--corpus '$(CORPUS)') \
		$(addprefix --stand-in ,$(SHIM_LIBRARY)) $(addprefix --glslc ,$(GLSLC)) \
		--parts $(PARTS) --only $(ONLY) $(if $(FLAGS),--flags='$(FLAGS)') $(BENCH_OPTIONS)
