// Writes out what Vulkan takes for granted and naga does not: that a vertex shader's integer output
// is Flat, and that a buffer whose members are all NonWritable is so itself.

#include "ir/analysis/resources.h"
#include "passes/lower/passes.h"

static bool add(Inst *variable, SpvDecoration kind) {
    if (has_decoration(variable, kind))
        return false;
    decorate(variable, kind);
    return true;
}

static bool is_integer_output(const Inst *variable) {
    return is_variable_in(variable, SpvStorageClassOutput) &&
           has_decoration(variable, SpvDecorationLocation) &&
           type_is_int(variable_store_type(variable));
}

// An output that a fragment shader shares may not be Flat.
static bool flatten_integer_outputs(Module *module) {
    uint32_t of_other_stage = module_new_mark(module);
    InstVector outputs = {0};
    FOR_EACH_ENTRY_POINT (entry, module) {
        FOR_EACH_ID_OPERAND (listed, entry) {
            Inst *variable = inst_resolve(listed->def);
            if (!variable || !is_integer_output(variable))
                continue;
            if (entry_point_model(entry) == SpvExecutionModelVertex)
                PUSH(module->scratch, &outputs, variable);
            else
                inst_mark_only(variable, of_other_stage);
        }
    }
    bool changed = false;
    FOR_EACH (Inst, output, &outputs)
        changed |= !inst_is_marked(output, of_other_stage) && add(output, SpvDecorationFlat);
    return changed;
}

static bool is_read_only_by_members(const Inst *variable) {
    const Inst *block = buffer_block_type(variable);
    if (!block || !buffer_is_storage(variable))
        return false;
    for (uint32_t member = 0; member < block->operand_count; member++)
        if (!annotation_find(block, member, SpvDecorationNonWritable))
            return false;
    return true;
}

bool state_implied_decorations(Module *module) {
    bool changed = flatten_integer_outputs(module);
    InstVector buffers = globals_where(module, is_read_only_by_members);
    FOR_EACH (Inst, buffer, &buffers)
        changed |= add(buffer, SpvDecorationNonWritable);
    return changed;
}
