// Readies an entry point to run: gives each instruction its cells, and evaluates the types,
// constants and variables that it needs.
#include "ir/interpret/machine.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/core/entry_points.h"
#include "ir/interpret/steps.h"

enum { STEPS_TO_LOAD = 16 }; // for each instruction

static Cell undefined_constant(Machine *machine, const Inst *inst) {
    note_trouble(machine, slot_of(machine, inst)->sources);
    return UNDEFINED_CELL;
}

// Those of its operands are known.
static uint32_t constant_sources(const Machine *machine, const Inst *constant) {
    uint32_t sources = 0;
    FOR_EACH_ID_OPERAND (use, constant)
        sources |= slot_of(machine, use->def)->sources;
    uint32_t spec_id = decoration_value(constant, SpvDecorationSpecId, UINT32_MAX);
    for (uint32_t i = 0;
         machine->constant_sources && spec_id != UINT32_MAX && i < machine->constant_count; i++)
        if (machine->constants[i].spec_id == spec_id)
            return machine->constant_sources[i];
    return sources;
}

static bool fill_matrix_length(Machine *machine, const Inst *inst) {
    bool is_length = inst->op == SpvOpSpecConstantOp &&
                     (literal(inst, SPEC_OPCODE) == SpvOpCooperativeMatrixLengthKHR ||
                      literal(inst, SPEC_OPCODE) == SpvOpCooperativeMatrixLengthNV);
    const Shape *shape =
        is_length ? slot_of(machine, operand(inst, SPEC_FIRST_OPERAND))->shape : NULL;
    if (shape)
        value_fill(machine, value_of(machine, inst), (Cell){.bits = shape->length});
    return shape != NULL;
}

static void fill_constant(Machine *machine, const Inst *inst, Value to, const ConstantValue *from) {
    if (from->is_open)
        machine_refuse(machine, inst);
    if (!from->parts)
        value_fill(machine, to,
                   from->is_undefined
                       ? undefined_constant(machine, inst)
                       : (Cell){.bits = from->bits, .sources = slot_of(machine, inst)->sources});
    for (uint32_t i = 0; from->parts && i < to.shape->length && to.shape->cell_count; i++)
        fill_constant(machine, inst, value_part(to, i), constant_value_part(from, i));
}

static const Shape *result_shape(Machine *machine, const Inst *inst) {
    const Shape *shape = slot_of(machine, inst->type)->shape;
    if (!shape)
        machine_refuse(machine, inst);
    return shape;
}

static void define_constant(Machine *machine, const Inst *inst) {
    InstSlot *slot = slot_of(machine, inst);
    slot->shape = result_shape(machine, inst);
    reserve_cells(machine, &machine->constant_cell_count, slot->shape->cell_count);
    slot->constant = NEW_ARRAY(machine->arena, Cell, slot->shape->cell_count);
    slot->sources = constant_sources(machine, inst);
    if (is_any_variable(inst))
        value_fill(machine, value_of(machine, inst), object_create(machine, inst));
    else if (!fill_matrix_length(machine, inst))
        fill_constant(machine, inst, value_of(machine, inst),
                      constant_value(&machine->layouts.constants, inst));
}

typedef struct Pending {
    const Inst *inst;
    bool is_ready; // all that it needs is defined
} Pending;

typedef VECTOR(Pending) PendingVector;

static void want(Machine *machine, PendingVector *pending, const Inst *inst) {
    if (inst && inst->block && inst_is_global(inst) && !slot_of(machine, inst)->visited &&
        !inst_has(inst, TRAIT_DEBUG) && inst->op != SpvOpExtInst)
        PUSH(machine->arena, pending, (Pending){inst, false});
}

// Defines a global after all that it needs. A pointer type needs nothing, which cuts every cycle.
static void load_global(Machine *machine, const Inst *root) {
    PendingVector pending = {0};
    want(machine, &pending, root);
    while (pending.count) {
        Pending next = POP(&pending);
        const Inst *inst = next.inst;
        InstSlot *slot = slot_of(machine, inst);
        if (next.is_ready && inst_has(inst, TRAIT_TYPE)) {
            slot->shape = shape_create(machine, inst);
        } else if (next.is_ready && inst->type) {
            define_constant(machine, inst);
        } else if (!slot->visited) {
            slot->visited = true;
            PUSH(machine->arena, &pending, (Pending){inst, true});
            want(machine, &pending, inst->type);
            if (inst->type && type_is_pointer(inst->type))
                want(machine, &pending, type_pointee(inst->type));
            if (!type_is_pointer(inst))
                FOR_EACH_ID_OPERAND (use, inst)
                    want(machine, &pending, use->def);
        }
    }
}

static uint32_t reserve_registers(Machine *machine, uint32_t count) {
    return reserve_cells(machine, &machine->invocation_cell_count, count);
}

static void load_inst(Machine *machine, const Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst)
        load_global(machine, use->def);
    machine->has_barriers |= inst->op == SpvOpControlBarrier;
    machine->has_derivatives |= inst_has(inst, TRAIT_DERIVATIVE);
    machine->has_subgroup_operations |= is_subgroup_operation(inst);
    machine->picks_descriptors |= descriptor_picked_by(inst) != NULL;
    if (!inst->type)
        return;
    load_global(machine, inst->type);
    if (type_is_pointer(inst->type))
        load_global(machine, type_pointee(inst->type));
    if (inst->op == SpvOpVariable) {
        define_constant(machine, inst);
        return;
    }
    InstSlot *slot = slot_of(machine, inst);
    slot->shape = result_shape(machine, inst);
    // A phi has room to hold its next value while the others still read this one.
    slot->first_cell =
        reserve_registers(machine, slot->shape->cell_count * (inst->op == SpvOpPhi ? 2 : 1));
}

static void load_function(Machine *machine, Function *function) {
    if (!function->first)
        return;
    slot_of(machine, function->end)->first_cell = reserve_registers(machine, 1);
    function_cfg(function);
    function_number_insts(function);
    FOR_EACH_PARAMETER (parameter, function)
        load_inst(machine, parameter);
    FOR_EACH_BLOCK (block, function) {
        if (block_is_loop_header(block))
            slot_of(machine, block->label)->first_cell = reserve_registers(machine, 1);
        FOR_EACH_INST (inst, block)
            load_inst(machine, inst);
    }
}

static void load_workgroup_size(Machine *machine) {
    if (!stage_has_workgroups(machine->stage) && !stage_shares_outputs(machine->stage))
        return;
    uint32_t *size = machine->workgroup_size;
    size[0] = size[1] = size[2] = 1;
    const Inst *vertices = entry_point_mode(machine->entry, SpvExecutionModeOutputVertices);
    if (stage_has_workgroups(machine->stage))
        workgroup_size(&machine->layouts.constants, machine->entry, size);
    else if (vertices)
        size[0] = literal(vertices, MODE_FIRST_PARAMETER);
    const Inst *origin = workgroup_size_constant(machine->module);
    origin = origin ? origin : workgroup_size_mode(machine->entry);
    if (origin) {
        FOR_EACH_ID_OPERAND (use, origin)
            load_global(machine, use->def);
        machine->workgroup_size_sources = constant_sources(machine, origin);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!size[axis] || size[axis] > MAX_INVOCATIONS) {
            note_trouble(machine, machine->workgroup_size_sources);
            machine_stop(machine, OUTCOME_UNDEFINED, "the workgroup's size is out of range");
        }
    }
}

// Kernels have parameters, and so do entry points whose inputs and outputs are yet to be hoisted.
static void load_signature(Machine *machine, const Function *function) {
    FOR_EACH_PARAMETER (parameter, function) {
        const InstSlot *slot = slot_of(machine, parameter);
        interface_add(
            machine, object_create_in_invocation(machine, parameter, slot->shape, slot->first_cell),
            false);
    }
    if (!function_has_result(function))
        return;
    load_global(machine, function_return_type(function));
    const Shape *shape = result_shape(machine, function->def);
    machine->result_object = object_create_in_invocation(
        machine, function->def, shape, reserve_registers(machine, shape->cell_count));
    interface_add(machine, machine->result_object, true);
}

void program_load(Machine *machine) {
    Function *function = entry_point_function(machine->entry);
    if (!function->first)
        machine_refuse(machine, machine->entry);
    machine->module = function->module;
    machine->stage = entry_point_model(machine->entry);
    machine->layouts = layouts_create(machine->module);
    machine->layouts.constants.pinned = machine->constants;
    machine->layouts.constants.pinned_count = machine->constant_count;
    machine->slots = NEW_ARRAY(machine->arena, InstSlot, machine->module->inst_count);
    machine->invocation_cell_count = 1; // so that 0 can mean an instruction without cells
    PUSH(machine->arena, &machine->objects, (Object){0});
    PUSH(machine->arena, &machine->objects,
         (Object){.residence = IN_WORLD_BYTES, .address = {.space = SPACE_PHYSICAL}});
    load_workgroup_size(machine);
    load_float_modes(machine);
    machine->runs_in_lockstep =
        entry_point_mode(machine->entry, SpvExecutionModeMaximallyReconvergesKHR) != NULL;
    // An output that no instruction names may still have an initializer.
    InstVector interface = entry_point_interface(machine->entry);
    FOR_EACH (Inst, variable, &interface) {
        machine->runs_per_sample |= variable_asks_for_samples(variable);
        if (is_variable_in(variable, SpvStorageClassOutput))
            load_global(machine, variable);
    }
    machine->functions = function_call_tree(function);
    FOR_EACH (Function, reached, &machine->functions)
        load_function(machine, reached);
    load_signature(machine, function);
    FOR_EACH (Function, reached, &machine->functions)
        function_decode(machine, reached);
    machine->steps += (uint64_t)STEPS_TO_LOAD * machine->module->inst_count;
}
