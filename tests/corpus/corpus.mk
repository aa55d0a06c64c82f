# `make corpus CORPUS=dir FLAGS=-O` runs the flags on every module under a folder, in one process,
# and lists those that fail.

.PHONY: corpus
corpus: $(BUILD)/spirv-hone
	@test -n '$(CORPUS)' || { echo 'name a folder of modules: make corpus CORPUS=dir' >&2; exit 2; }
	@$< --check $(FLAGS) $(CORPUS)
