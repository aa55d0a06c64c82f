# `make lint` checks every source file; `make lint FILES='a.c b.py'` checks those.

FILES ?= $(sort $(shell find docs ir passes tools tests -name '*.[ch]' -o -name '*.py'))
C_FILES = $(filter %.c %.h,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))

# A folder's fragment adds the flags that its files need, or the files that cannot be compiled here.
TIDY_FLAGS += $(SOURCE_FLAGS) $(WARNINGS)
TIDY_FILES = $(filter-out $(TIDY_SKIPPED),$(filter %.c,$(FILES)))

.PHONY: lint lint-format lint-python lint-tidy format
lint: lint-format lint-python lint-tidy

lint-format:
	@$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))

lint-python:
	@$(if $(PYTHON_FILES),flake8 $(PYTHON_FILES))
	@$(if $(TYPED_FILES),mypy --strict $(TYPED_FILES))

lint-tidy: $(GENERATED)/grammar_names.h
	@printf '%s\n' $(TIDY_FILES) | xargs -r -P "$$(nproc)" -I{} \
		clang-tidy --quiet {} -- -fno-caret-diagnostics $(TIDY_FLAGS)

format:
	clang-format -i $(C_FILES)
