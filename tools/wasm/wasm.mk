# `make wasm` builds the npm package. docs/webassembly.md describes it.

EMCC ?= emcc
# What -O does not run is built for size, unless the flags are given.
WASM_COLD_CFLAGS := $(if $(WASM_CFLAGS),,-Os)
WASM_CFLAGS ?= -O2

WASM_PACKAGE := $(BUILD)/wasm
WASM_WORK := $(BUILD)/wasm-work
WASM_ARCHIVE := $(WASM_WORK)/spirv-hone-$(VERSION).tgz

# Objects

WASM_SOURCES := $(patsubst $(BUILD)/%.o,%.c,$(filter-out $(GENERATED)/%,$(CORE_OBJECTS)) $(STUB_OBJECT) \
	$(COMMON_OBJECTS) $(CLI_OBJECTS))
WASM_HEADERS := $(shell find $(LIBRARY_FOLDERS) tools/common tools/spirv-hone -name '*.h' -o -name '*.def')
WASM_COLD_FOLDERS := ir/interpret tools/spirv-hone tools/common \
	$(addprefix passes/,alter legalize lower rebind stages target tidy)
WASM_FLAGS := $(filter-out $(TOOLS_FLAGS) $(SPIRV_CFLAGS),$(SOURCE_FLAGS)) -isystem $(WASM_WORK)/include \
	-DTOOLS_RELEASE='"none"' -DTOOLS_TESTED_RELEASE='"$(TESTED_RELEASE)"' -ffp-contract=off \
	$(WARNINGS) $(WASM_CFLAGS)

WASM_SETTINGS := $(subst ',,$(EMCC) $(WASM_FLAGS) $(WASM_COLD_CFLAGS) $(HEADERS_DIR) $(WASM_SOURCES))
$(WASM_WORK)/settings: dependencies
	@command -v $(EMCC) >/dev/null || \
		{ echo 'there is no $(EMCC): run tools/install-dependencies --wasm' >&2; exit 1; }
	@mkdir -p $(@D)
	@echo '$(WASM_SETTINGS)' | cmp -s - $@ || echo '$(WASM_SETTINGS)' > $@

# Of the headers' folder only spirv/ is shown, as it may also hold the host's C library.
$(WASM_WORK)/include: $(WASM_WORK)/settings
	@rm -rf $@ && mkdir $@ && ln -s $(abspath $(HEADERS_DIR))/spirv $@

# emcc takes longer to start than to compile a file, so each call makes one object of a folder.
wasm_object = $(WASM_WORK)/$(subst /,-,$(1)).o
WASM_FOLDERS := $(sort $(patsubst %/,%,$(dir $(WASM_SOURCES))))
WASM_OBJECTS := $(foreach folder,$(WASM_FOLDERS) grammar_tables,$(call wasm_object,$(folder)))

$(foreach folder,$(WASM_FOLDERS),\
	$(eval $(call wasm_object,$(folder)): $(filter $(wildcard $(folder)/*.c),$(WASM_SOURCES))))
$(call wasm_object,grammar_tables): $(GENERATED)/grammar_tables.c
$(foreach folder,$(WASM_COLD_FOLDERS),$(call wasm_object,$(folder))): \
	private OBJECT_FLAGS := $(WASM_COLD_CFLAGS)

$(WASM_OBJECTS): $(WASM_HEADERS) $(GENERATED)/grammar_names.h $(WASM_WORK)/include
	$(EMCC) $(WASM_FLAGS) $(OBJECT_FLAGS) -r $(filter %.c,$^) -o $@

# Linking

WASM_EXPORTS := $(sort _main $(shell grep -Eo '\b_(hone_[a-z_]+|malloc|free)\b' tools/wasm/index.mjs))
# Debian's emcc needs Debian's modules, which a Node.js from elsewhere does not look for.
# The stack is as large as a native thread's.
WASM_LINK = NODE_PATH=$${NODE_PATH:-/usr/share/nodejs} $(EMCC) $(WASM_CFLAGS) $(WASM_OBJECTS) -o $@ \
	-sMODULARIZE -sINVOKE_RUN=0 -sASSERTIONS=0 -sWASM_BIGINT \
	-sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH \
	-sEXPORTED_FUNCTIONS=$(subst $() ,$(comma),$(WASM_EXPORTS))

# The library's runtime names nothing of Node.js, so that bundlers take it.
$(WASM_WORK)/library.mjs: $(WASM_OBJECTS) tools/wasm/index.mjs
	$(WASM_LINK) -sENVIRONMENT=web -sFILESYSTEM=0 -sUSE_ES6_IMPORT_META=0

$(WASM_WORK)/command.js: $(WASM_OBJECTS) tools/wasm/index.mjs
	$(WASM_LINK) -sENVIRONMENT=node -sNODERAWFS -sEXPORTED_RUNTIME_METHODS=callMain,FS

# The package

WASM_COPIED := $(addprefix tools/wasm/,index.mjs index.d.mts cli.mjs)

# The two links differ only in their JavaScript, so one .wasm file serves both.
$(WASM_PACKAGE)/package.json: tools/wasm/package.json.in $(WASM_COPIED) docs/webassembly.md \
		$(WASM_WORK)/library.mjs $(WASM_WORK)/command.js
	cmp $(WASM_WORK)/library.wasm $(WASM_WORK)/command.wasm
	rm -rf $(@D) && mkdir $(@D) && cp $(WASM_COPIED) $(wildcard LICENSE*) $(@D)
	cp docs/webassembly.md $(@D)/README.md
	install -m 644 $(WASM_WORK)/library.wasm $(@D)/hone.wasm
	cp $(WASM_WORK)/library.mjs $(@D)/runtime.mjs
	cp $(WASM_WORK)/command.js $(@D)/command-runtime.cjs
	sed 's/@VERSION@/$(VERSION)/' $< > $@

$(WASM_ARCHIVE): $(WASM_PACKAGE)/package.json
	cd $(<D) && npm pack --offline --loglevel=error --pack-destination $(abspath $(@D)) >/dev/null

.PHONY: wasm
wasm: $(WASM_PACKAGE)/package.json
