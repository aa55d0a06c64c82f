# The web example, and the tests in Chromium. `make test` leaves these out.

NAGA_PACKAGES := $(BUILD)/tests/browser/node_modules
WEB_SOURCES := $(wildcard docs/examples/web/*)
WEB_EXAMPLE := $(BUILD)/web-example

$(WEB_EXAMPLE)/index.html: $(WEB_SOURCES) $(NAGA_PACKAGES) $(BUILD)/spirv-hone
	rm -rf $(@D) && mkdir -p $(@D)
	cp -R $(NAGA_PACKAGES)/naga-wasm/dist $(@D)/naga-wasm
	cp $(WEB_SOURCES) $(@D)
	cd $(@D) && for shader in sprite.vert sprite.frag; do \
		glslangValidator -V --quiet $$shader -o $$shader.vulkan.spv && \
		$(abspath $(BUILD))/spirv-hone -O --target=webgpu -Werror $$shader.vulkan.spv \
			-o $$shader.spv --reflect=$$shader.json || exit; \
	done

.PHONY: web-example test-browser
web-example: $(WEB_EXAMPLE)/index.html
	@echo 'Run `$(PYTHON) -m http.server -b localhost -d $(WEB_EXAMPLE)`, and open http://localhost:8000.'

test-browser: $(WEB_EXAMPLE)/index.html $(BUILD)/execution/run-on-vulkan \
		$(BUILD)/execution/run-in-interpreter
	PYTHONPATH=tests/execution:tests/webgpu $(EXECUTION_PYTHON) -m unittest discover \
		--start-directory tests/browser $(if $(ONLY),-k $(ONLY))

# Its other consumers need neither Chromium nor npm.
acceptance: $(if $(shell command -v "$${CHROMIUM:-chromium}"),$(WEB_EXAMPLE)/index.html)
acceptance: export PYTHONPATH := tests/browser:tests/execution:tests/webgpu
