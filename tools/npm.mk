# A folder with a package.json gets its locked packages in the build folder, as
# $(BUILD)/FOLDER/node_modules.

$(BUILD)/%/node_modules: %/package.json %/package-lock.json
	@mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && touch node_modules
