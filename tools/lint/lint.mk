# `make lint` checks every source file; `make lint FILES='a.c b.py'` checks those.

include tools/npm.mk

FILES ?= $(sort $(shell find docs ir passes tools tests -name '*.[ch]' -o -name '*.py' \
	-o -name '*.[ch]pp' \
	-o -name '*.js' -o -name '*.mjs' -o -name '*.mts'))
C_FILES = $(filter %.c %.h %.cpp %.hpp,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
JAVASCRIPT_FILES = $(filter %.js %.mjs,$(FILES))
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))

# A folder's fragment adds the flags that its files need, or the files that cannot be compiled here.
TIDY_FLAGS += $(SOURCE_FLAGS) $(WARNINGS)
TIDY_FILES = $(filter-out $(TIDY_SKIPPED),$(filter %.c,$(FILES)))
TIDY_CXX_FILES = $(filter-out $(TIDY_SKIPPED),$(filter tools/%.cpp tests/shim/%.cpp,$(FILES)))

.PHONY: docs lint lint-docs lint-layers lint-portability lint-format lint-python lint-javascript lint-shell lint-tidy format
lint: lint-docs lint-layers lint-portability lint-format lint-python lint-javascript lint-shell lint-tidy

lint-layers: $(filter-out $(GENERATED)/%,$(LIBRARY_OBJECTS)) $(PROGRAM_OBJECTS)
	@$(PYTHON) tools/lint/check_layers.py tools/lint/layers.txt $(BUILD) $^

lint-portability:
	@$(PYTHON) tools/lint/check_portability.py

lint-format:
	@$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))

lint-python:
	@$(if $(PYTHON_FILES),flake8 $(PYTHON_FILES))
	@$(if $(TYPED_FILES),mypy --strict $(TYPED_FILES))

# The configuration is copied to where its imports resolve.
ESLINT_DIR := $(BUILD)/tools/lint
lint-javascript: $(if $(JAVASCRIPT_FILES),$(ESLINT_DIR)/node_modules)
	@$(if $(JAVASCRIPT_FILES),cp tools/lint/eslint.config.mjs $(ESLINT_DIR) && \
		$(ESLINT_DIR)/node_modules/.bin/eslint --config $(ESLINT_DIR)/eslint.config.mjs \
		--max-warnings 0 $(JAVASCRIPT_FILES))

.PHONY: lint-typescript
lint: lint-typescript
lint-typescript: $(if $(filter %.mts,$(FILES)),$(ESLINT_DIR)/node_modules)
	@$(if $(filter %.mts,$(FILES)),$(ESLINT_DIR)/node_modules/.bin/tsc --noEmit --strict --lib es2022 \
		--module nodenext $(filter %.mts,$(FILES)))

lint-shell:
	@shellcheck .ci/run tools/choose-toolchain tools/install-dependencies tests/install/try-* \
		tests/corpus/compare-builds tests/windows/with-wine

lint-tidy: $(GENERATED)/grammar_names.h
	@printf '%s\n' $(TIDY_FILES) | xargs -r -P "$$(nproc)" -I{} \
		clang-tidy --quiet {} -- -fno-caret-diagnostics $(TIDY_FLAGS)
	@printf '%s\n' $(TIDY_CXX_FILES) | xargs -r -P "$$(nproc)" -I{} \
		clang-tidy --quiet {} -- -fno-caret-diagnostics $(CXX_SOURCE_FLAGS)

format:
	clang-format -i $(C_FILES)

FLAG_REFERENCE = $(BUILD)/spirv-hone --help | $(PYTHON) tools/packaging/generate_from_help.py md

docs: $(BUILD)/spirv-hone
	$(FLAG_REFERENCE) > docs/flags.md

lint-docs: $(BUILD)/spirv-hone
	@$(FLAG_REFERENCE) | cmp -s - docs/flags.md || { echo 'docs/flags.md is stale: run make docs' >&2; exit 1; }
