// A non-semantic debug instruction that names a later one must be an OpExtInstWithForwardRefsKHR.
// This gives that opcode, and the module its extension, exactly where they are needed.

#include "ir/core/debug_info.h"
#include "passes/legalize/passes.h"

static const char extension[] = "SPV_KHR_relaxed_extended_instruction";

// The writer moves DebugInfoNone ahead of its users.
static bool refers_forward(const Inst *inst, uint32_t seen) {
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *def = inst_resolve(use->def);
        if (def && inst_has(def, TRAIT_DEBUG) && !is_debug(def, DEBUG_INFO_NONE) &&
            !inst_is_marked(def, seen))
            return true;
    }
    return false;
}

bool fix_opextinst_opcodes(Module *module) {
    if (!grammar_opcode(SpvOpExtInstWithForwardRefsKHR))
        return false;
    uint32_t seen = module_new_mark(module);
    bool changed = false;
    bool needs_extension = false;
    FOR_EACH_GLOBAL (inst, module) {
        if (inst->ext_set == EXT_SET_SHADER_DEBUG) {
            SpvOp op = refers_forward(inst, seen) ? SpvOpExtInstWithForwardRefsKHR : SpvOpExtInst;
            changed |= inst->op != op;
            inst->op = (uint16_t)op;
        }
        inst_mark(inst, seen, NULL);
        needs_extension |= inst->op == SpvOpExtInstWithForwardRefsKHR;
    }
    FOR_EACH_MODULE_INST (inst, module)
        needs_extension |= inst->op == SpvOpExtInstWithForwardRefsKHR;
    changed |= needs_extension ? module_add_extension(module, extension)
                               : module_remove_extension(module, extension);
    return changed;
}
