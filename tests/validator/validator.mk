# docs/testing.md describes these targets.

$(BUILD)/differential: $(call objects_of,tests/validator/differential.c tests/validator/mutator.c \
		tests/fuzz/samples.c tests/fuzz/mutate.c tests/fuzz/subject.c) $(COMMON_OBJECTS) \
		$(BUILD)/libcore.a
	$(LINK) $(LIBS)
