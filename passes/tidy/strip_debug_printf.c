// Removes DebugPrintf, which only Vulkan's validation layer runs. Other debug information stays.

#include "passes/shared/pass.h"

bool strip_debug_printf(Module *module, const PassOptions *options) {
    (void)options;
    bool changed = false;
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS]) {
        if (!inst_string_equals(import, 0, "NonSemantic.DebugPrintf"))
            continue;
        while (import->uses)
            inst_remove(import->uses->user);
        inst_remove(import);
        changed = true;
    }
    return changed;
}
