// Removes DebugPrintf, which only Vulkan's validation layer runs. Other debug information stays.

#include "passes/tidy/passes.h"

bool strip_debug_printf(Module *module) {
    bool changed = false;
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS]) {
        if (!is_print_import(import))
            continue;
        import_remove(import);
        changed = true;
    }
    return changed;
}
