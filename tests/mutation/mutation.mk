# `make mutation-test CORPUS=dir` measures how many seeded faults in our source the tests catch.

.PHONY: mutation-test
mutation-test:
	@test -n '$(CORPUS)' || { echo 'Name a folder of modules with CORPUS=dir.' >&2; exit 2; }
	$(PYTHON) tests/mutation/campaign.py --work $(BUILD)/mutation --corpus $(CORPUS) \
		$(MUTATION_OPTIONS)
