// Removes names, source text, lines and the debug instruction sets. A string stays if something
// else needs it, as DebugPrintf does.
#include "ir/core/debug_info.h"
#include "passes/tidy/passes.h"

static bool remove_names(Module *module) {
    bool changed = false;
    for (Annotation *name = module->names.first; name; name = name->next_written) {
        if (name->target) {
            annotation_remove(name);
            changed = true;
        }
    }
    return changed;
}

// Backwards, so that an OpSource goes before the string that it names.
static bool remove_unused(Block *section) {
    bool changed = false;
    FOR_EACH_INST_REVERSE (inst, section) {
        if (!inst->uses) {
            inst_remove(inst);
            changed = true;
        }
    }
    return changed;
}

bool strip_debug(Module *module) {
    bool changed = debug_info_strip(module);
    changed |= remove_names(module);
    changed |= remove_unused(&module->sections[SECTION_SOURCES]);
    changed |= remove_unused(&module->sections[SECTION_PROCESSED]);
    return changed;
}
