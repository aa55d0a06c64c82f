BUILD ?= build
CFLAGS ?= -O2 -g

HEADERS_DIR := $(shell pkg-config --variable=includedir SPIRV-Headers)
GENERATED := $(BUILD)/generated
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-dangling-else
ALL_CFLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -ffp-contract=off $(WARNINGS) -I. -I$(GENERATED) \
	$(shell pkg-config --cflags SPIRV-Headers) $(CFLAGS)

CORE_SOURCES := $(sort $(shell find ir passes -name '*.c'))
CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o) $(GENERATED)/grammar_tables.o

$(BUILD)/libcore.a: $(CORE_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(GENERATED)/grammar_names.h $(GENERATED)/grammar_tables.c &: ir/binary/generate_grammar.py \
		ir/binary/newer_names.txt ir/analysis/effects.txt
	python3 $^ $(HEADERS_DIR)/spirv/unified1 $(GENERATED)

$(GENERATED)/%.o: $(GENERATED)/%.c
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.c | $(GENERATED)/grammar_names.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

-include $(CORE_OBJECTS:.o=.d)
