# `make test-unit SUITE=flags_test.c` runs one file's tests.

CHECK_LIBS = $(shell $(PKG_CONFIG) --libs check)

$(BUILD)/unit-tests: $(call objects_of,$(wildcard tests/unit/*.c)) $(BUILD)/libcore.a
	$(LINK) $(CHECK_LIBS) $(LIBS)

.PHONY: test-unit
test-unit: $(BUILD)/unit-tests
	$(if $(SUITE),CK_RUN_SUITE=$(SUITE)) $<

TEST_TARGETS += test-unit
