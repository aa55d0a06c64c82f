// Replaces the built-ins BaseVertex, BaseInstance, DrawIndex and ViewIndex, which only Vulkan has.
//
// Those that the user says are zero become constants. The others are read from one uniform buffer,
// whose layout is the same whichever of them a stage uses.

#include "passes/rebind/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/slots.h"

static const uint32_t zero_assumptions[DRAW_PARAMETER_COUNT] = {
    [DRAW_BASE_VERTEX] = ASSUME_ZERO_BASE_VERTEX,
    [DRAW_BASE_INSTANCE] = ASSUME_ZERO_BASE_INSTANCE,
    [DRAW_INDEX] = ASSUME_ZERO_DRAW_INDEX,
    [DRAW_VIEW_INDEX] = ASSUME_ZERO_VIEW_INDEX,
};

// DRAW_PARAMETER_COUNT for any other variable.
static DrawParameter parameter_of(const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    bool is_word = type->op == SpvOpTypeInt && type_width(type) == 32;
    return is_word ? draw_parameter_of(built_in_of(variable)) : DRAW_PARAMETER_COUNT;
}

static Inst *buffer_create(Module *module, Slot slot) {
    Inst *word = type_u32(module);
    Inst *block = type_new_struct(module, INSTS(word, word, word, word));
    set_name(block, "DrawParameters");
    decorate(block, SpvDecorationBlock);
    for (DrawParameter parameter = 0; parameter < DRAW_PARAMETER_COUNT; parameter++) {
        set_member_name(block, parameter, draw_parameter_name(parameter));
        decorate_member_with(block, parameter, SpvDecorationOffset, parameter * sizeof(uint32_t));
    }
    Inst *buffer = global_variable_create(module, SpvStorageClassUniform, block);
    set_name(buffer, "draw_parameters");
    resource_note_added(buffer, SOURCE_DRAW_PARAMETERS);
    resource_move(buffer, slot);
    return buffer;
}

static const Inst *first_that_is_no_load(const UseVector *uses) {
    FOR_EACH (Operand, use, uses)
        if (use->user->op != SpvOpLoad)
            return use->user;
    return NULL;
}

static void read_from_buffer(Inst *load, Inst *buffer, DrawParameter parameter) {
    Builder builder = builder_before(load);
    Inst *member = constant_u32(builder.module, parameter);
    Inst *word = build_load(&builder, build_access_chain(&builder, buffer, INSTS(member)));
    inst_replace(load, build_bitcast(&builder, load->type, word));
}

bool move_draw_parameters(Module *module, const PassOptions *options,
                          const SlotArgument *argument) {
    InstVector variables = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_variable_in(global, SpvStorageClassInput) &&
            parameter_of(global) != DRAW_PARAMETER_COUNT)
            PUSH(module->scratch, &variables, global);
    bool changed = expose_accesses(module, &variables);

    Slot slot = argument->is_given ? argument->slot : (Slot){0, DRAW_PARAMETERS_BINDING};
    Inst *buffer = NULL;
    FOR_EACH (Inst, variable, &variables) {
        UseVector uses = variable_accesses(variable);
        const Inst *obstacle = first_that_is_no_load(&uses);
        if (obstacle) {
            module_warn(module, obstacle, "%s stays a built-in, as %s takes a pointer to it",
                        inst_describe(module, variable), opcode_name(obstacle->op));
            continue;
        }
        DrawParameter parameter = parameter_of(variable);
        FOR_EACH (Operand, use, &uses) {
            if (options->assumptions & zero_assumptions[parameter]) {
                module_host_changes(module)->assumed_zero |= 1U << parameter;
                inst_replace(use->user, constant_scalar(module, use->user->type, 0));
            } else {
                buffer = buffer ? buffer : buffer_create(module, slot);
                read_from_buffer(use->user, buffer, parameter);
            }
        }
        remove_unused_chains(variable);
        inst_remove(variable);
        changed = true;
    }
    if (buffer)
        report_slot_collisions(module, "--move-draw-parameters=SET:BINDING names another slot");
    return changed;
}
