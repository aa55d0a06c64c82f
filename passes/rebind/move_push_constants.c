// Makes each push-constant block a uniform buffer that holds the same bytes at the same offsets.
// Where its layout is not one that a uniform buffer may have, it becomes an array of words.

#include "passes/rebind/passes.h"
#include "passes/shared/slots.h"
#include "passes/shared/word_buffers.h"
#include "passes/target/layouts.h"

static bool move_block(BufferLowerer *lowerer, Inst *variable, Slot slot) {
    Module *module = lowerer->module;
    Inst *block = variable_store_type(variable);
    const Inst *where = variable_escape(variable);
    const char *obstacle = NULL;
    if (where || block->op != SpvOpTypeStruct) {
        obstacle = where ? "a pointer into it is passed on" : "it is not a struct";
    } else {
        variable_retype(&lowerer->retyper, variable, SpvStorageClassUniform, block);
        TargetLayouts known = target_layouts_create(&lowerer->layouts);
        bool suits = buffer_suits_webgpu(&known, variable);
        obstacle = suits ? NULL : buffer_obstacle(lowerer, variable, &where);
        if (!obstacle) {
            resource_note_added(variable, SOURCE_PUSH_CONSTANTS);
            resource_move(variable, slot);
            if (!suits)
                buffer_lower_to_words(lowerer, variable);
            return true;
        }
        variable_retype(&lowerer->retyper, variable, SpvStorageClassPushConstant, block);
    }
    module_warn(module, where, "%s stays a push-constant block, as %s",
                inst_describe(module, variable), obstacle);
    return false;
}

static void allow_narrow_numbers(Module *module, const Inst *block) {
    if (type_contains(block, CONTAINS_INT16 | CONTAINS_FLOAT16) &&
        module_has_capability(module, SpvCapabilityStoragePushConstant16))
        module_add_capability(module, SpvCapabilityUniformAndStorageBuffer16BitAccess);
    if (type_contains(block, CONTAINS_INT8) &&
        module_has_capability(module, SpvCapabilityStoragePushConstant8))
        module_add_capability(module, SpvCapabilityUniformAndStorageBuffer8BitAccess);
}

const char *parse_slot_argument(FlagText flag, SlotArgument *argument) {
    argument->is_given = is_end(parse_slot(flag.text, &argument->slot));
    return argument->is_given ? NULL : "it takes SET:BINDING";
}

bool move_push_constants(Module *module, const SlotArgument *argument) {
    InstVector variables = global_variables_in(module, SpvStorageClassPushConstant);
    bool changed = expose_accesses(module, &variables);
    Slot slot = argument->is_given ? argument->slot : (Slot){0, PUSH_CONSTANTS_BINDING};
    BufferLowerer lowerer = buffer_lowerer_create(module);
    FOR_EACH (Inst, variable, &variables) {
        if (move_block(&lowerer, variable, slot)) {
            allow_narrow_numbers(module, variable_store_type(variable));
            changed = true;
        }
    }
    if (changed)
        report_slot_collisions(module, "--move-push-constants=SET:BINDING names another slot");
    return changed;
}
