// Gives every entry point the MaximallyReconvergesKHR mode, or takes it from all.
#include "passes/alter/passes.h"

#define EXTENSION "SPV_KHR_maximal_reconvergence"
#define MODE SpvExecutionModeMaximallyReconvergesKHR

const char *parse_mode_argument(FlagText flag, ModeArgument *argument) {
    argument->adds = !strcmp(flag.text, "add");
    return argument->adds || !strcmp(flag.text, "remove") ? NULL : "it takes 'add' or 'remove'";
}

static bool add_mode(Module *module) {
    if (!grammar_enumerant(OPERAND_KIND_EXECUTION_MODE, MODE))
        context_fail(module->context,
                     EXTENSION " is newer than the SPIRV-Headers of this build; "
                               "point PKG_CONFIG_PATH at newer ones and build again");
    bool changed = false;
    FOR_EACH_ENTRY_POINT (entry, module) {
        if (entry_point_mode(entry, MODE))
            continue;
        entry_point_add_mode(entry, MODE, NULL, 0);
        module_add_extension(module, EXTENSION);
        module_add_capability(module, SpvCapabilityShader);
        changed = true;
    }
    return changed;
}

static bool remove_mode(Module *module) {
    bool changed = module_remove_extension(module, EXTENSION);
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES]) {
        if (mode->op == SpvOpExecutionMode && literal(mode, MODE_KIND) == MODE) {
            inst_remove(mode);
            changed = true;
        }
    }
    return changed;
}

bool modify_maximal_reconvergence(Module *module, const ModeArgument *argument) {
    return argument->adds ? add_mode(module) : remove_mode(module);
}
