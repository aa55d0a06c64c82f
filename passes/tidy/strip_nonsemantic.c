// Removes the NonSemantic instruction sets, DebugPrintf among them, the decorations that carry
// HLSL's reflection data, and the extensions that those need.
#include "ir/core/debug_info.h"
#include "passes/tidy/passes.h"

static bool is_reflection(const Annotation *decoration) {
    return decoration->kind == SpvDecorationUserSemantic ||
           decoration->kind == SpvDecorationUserTypeGOOGLE ||
           decoration->kind == SpvDecorationCounterBuffer;
}

static bool strip_reflection(Module *module) {
    bool changed = false;
    bool has_other_strings = false;
    FOR_EACH_DECORATION (decoration, module) {
        if (is_reflection(decoration)) {
            annotation_remove(decoration);
            changed = true;
        } else {
            has_other_strings |= decoration->op == SpvOpDecorateString ||
                                 decoration->op == SpvOpMemberDecorateString;
        }
    }
    changed |= module_remove_extension(module, "SPV_GOOGLE_hlsl_functionality1");
    changed |= module_remove_extension(module, "SPV_GOOGLE_user_type");
    if (!has_other_strings)
        changed |= module_remove_extension(module, "SPV_GOOGLE_decorate_string");
    return changed;
}

bool strip_nonsemantic(Module *module) {
    bool changed = strip_reflection(module);
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS]) {
        if (import->ext_set == EXT_SET_SHADER_DEBUG)
            debug_info_strip(module);
        else if (import->ext_set != EXT_SET_NON_SEMANTIC)
            continue;
        import_remove(import);
        changed = true;
    }

    changed |= module_remove_extension(module, "SPV_KHR_non_semantic_info");
    changed |= module_remove_extension(module, "SPV_KHR_relaxed_extended_instruction");
    return changed;
}
