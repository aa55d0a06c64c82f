// Readies an entry point to run: gives each instruction its cells, and evaluates the types,
// constants and variables that it needs.
#include "ir/interpret/machine.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/core/annotations.h"
#include "ir/core/entry_points.h"

static uint64_t scalar_constant(Machine *machine, const Inst *inst) {
    const Annotation *id = annotation_find(inst, NO_MEMBER, SpvDecorationSpecId);
    machine_spend(machine, id ? machine->constant_count / 16 : 0);
    for (uint32_t i = 0; id && id->word_count && i < machine->constant_count; i++)
        if (machine->constants[i].spec_id == id->words[0])
            return inst->operand_count ? machine->constants[i].bits
                                       : machine->constants[i].bits != 0;
    if (!inst->operand_count)
        return inst->op == SpvOpConstantTrue || inst->op == SpvOpSpecConstantTrue;
    return literal(inst, 0) | (inst->operand_count > 1 ? (uint64_t)literal(inst, 1) << 32 : 0);
}

// Runs a constant as the instruction `op`, on its operands from `first` on.
static void evaluate_as(Machine *machine, const Inst *constant, uint32_t op, uint32_t first) {
    Inst inst = *constant;
    inst.op = (uint16_t)op;
    inst.operands += first;
    inst.operand_count -= first;
    if (!execute_composite(machine, &inst) && !execute_arithmetic(machine, &inst))
        machine_refuse(machine, constant);
}

static void evaluate_global(Machine *machine, const Inst *inst) {
    Value value = value_of(machine, inst);
    switch (inst->op) {
    case SpvOpConstant:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        value_fill(machine, value, (Cell){.bits = scalar_constant(machine, inst)});
        break;
    case SpvOpConstantNull: value_fill(machine, value, (Cell){0}); break;
    case SpvOpUndef: value_fill(machine, value, UNDEFINED_CELL); break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: evaluate_as(machine, inst, SpvOpCompositeConstruct, 0); break;
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
        evaluate_as(machine, inst, SpvOpCompositeConstructReplicateEXT, 0);
        break;
    case SpvOpSpecConstantOp: evaluate_as(machine, inst, literal(inst, 0), 1); break;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR: value_fill(machine, value, object_create(machine, inst)); break;
    default: machine_refuse(machine, inst);
    }
}

static const Shape *result_shape(Machine *machine, const Inst *inst) {
    const Shape *shape = slot_of(machine, inst->type)->shape;
    if (!shape)
        machine_refuse(machine, inst);
    if (type_contains(inst->type, CONTAINS_COOPERATIVE))
        machine_stop(machine, OUTCOME_UNSUPPORTED, "it has cooperative matrices or vectors");
    return shape;
}

static void define_constant(Machine *machine, const Inst *inst) {
    InstSlot *slot = slot_of(machine, inst);
    slot->shape = result_shape(machine, inst);
    reserve_cells(machine, &machine->constant_cell_count, slot->shape->cell_count);
    slot->constant = NEW_ARRAY(machine->arena, Cell, slot->shape->cell_count);
    evaluate_global(machine, inst);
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

static uint32_t size_constant(Machine *machine, const Inst *constant, uint32_t lane) {
    load_global(machine, constant);
    Cell size = value_lane(value_of(machine, constant), lane);
    return size.undefined || size.bits > UINT32_MAX ? 0 : (uint32_t)size.bits;
}

static uint32_t mode_parameter(Machine *machine, const Inst *mode, uint32_t index) {
    index += MODE_FIRST_PARAMETER;
    if (!mode || index >= mode->operand_count)
        return 1;
    return operand(mode, index) ? size_constant(machine, operand(mode, index), 0)
                                : literal(mode, index);
}

static const Inst *workgroup_size_constant(Module *module) {
    FOR_EACH_GLOBAL (inst, module)
        if (inst_has(inst, TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT) &&
            decoration_value(inst, SpvDecorationBuiltIn, 0) == SpvBuiltInWorkgroupSize)
            return inst;
    return NULL;
}

static void load_workgroup_size(Machine *machine) {
    const Inst *constant = NULL;
    const Inst *mode = entry_point_mode(machine->entry, SpvExecutionModeLocalSize);
    switch (machine->stage) {
    case SpvExecutionModelTessellationControl:
        mode = entry_point_mode(machine->entry, SpvExecutionModeOutputVertices);
        break;
    case SpvExecutionModelGLCompute:
    case SpvExecutionModelKernel:
    case SpvExecutionModelTaskNV:
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelTaskEXT:
    case SpvExecutionModelMeshEXT:
        constant = workgroup_size_constant(machine->module);
        if (!mode)
            mode = entry_point_mode(machine->entry, SpvExecutionModeLocalSizeId);
        break;
    default: return;
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t size =
            constant ? size_constant(machine, constant, axis) : mode_parameter(machine, mode, axis);
        if (!size || size > MAX_INVOCATIONS)
            machine_stop(machine, OUTCOME_UNDEFINED, "the workgroup's size is out of range");
        machine->workgroup_size[axis] = size;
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
    if (function_return_type(function)->op == SpvOpTypeVoid)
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
    machine->slots = NEW_ARRAY(machine->arena, InstSlot, machine->module->inst_count);
    machine->invocation_cell_count = 1; // so that 0 can mean an instruction without cells
    PUSH(machine->arena, &machine->objects, (Object){0});
    PUSH(machine->arena, &machine->objects,
         (Object){.residence = IN_WORLD_BYTES, .address = {.space = SPACE_PHYSICAL}});
    load_workgroup_size(machine);
    // An output that no instruction names may still have an initializer.
    InstVector interface = entry_point_interface(machine->entry);
    FOR_EACH (Inst, variable, &interface)
        if (is_variable_in(variable, SpvStorageClassOutput))
            load_global(machine, variable);
    machine->functions = function_call_tree(function);
    FOR_EACH (Function, reached, &machine->functions)
        load_function(machine, reached);
    load_signature(machine, function);
    machine->steps += machine->module->inst_count;
}
