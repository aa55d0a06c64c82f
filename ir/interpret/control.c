// Steps one invocation through its blocks and calls.
#include "ir/interpret/machine.h"

#include "ir/core/entry_points.h"

// Each new place in the world costs this much, so that the limit on steps bounds memory too.
enum { STEPS_PER_GRANULE = 16 };

void execute(Machine *machine, const Inst *inst) {
    static Handler *const handlers[] = {execute_memory, execute_composite,  execute_arithmetic,
                                        execute_image,  execute_derivative, execute_atomic,
                                        execute_event,  execute_opaque};
    InstSlot *slot = slot_of(machine, inst);
    while (!handlers[slot->handler](machine, inst))
        slot->handler++;
}

static Cell *own_cell(Machine *machine, const Inst *inst) {
    return &machine->invocation->cells[slot_of(machine, inst)->first_cell];
}

static Value phi_next_value(Machine *machine, const Inst *phi) {
    Value value = value_of(machine, phi);
    return (Value){value.cells + value.shape->cell_count, value.shape};
}

static void take_edge(Machine *machine, const Block *from, const Block *to) {
    if (machine->entered)
        machine->entered[to->label->index] = machine->trial;
    if (block_is_loop_header(to)) {
        Cell *trip = own_cell(machine, to->label);
        trip->bits = from->order >= to->order ? trip->bits + 1 : 0;
    }
    const Inst *body = to->first;
    for (; body->op == SpvOpPhi; body = body->next) {
        const Inst *incoming = phi_value_from(body, from);
        if (!incoming)
            machine_refuse(machine, body);
        machine_spend(machine, 1 + phi_count(body) / 16);
        value_copy(machine, phi_next_value(machine, body), value_of(machine, incoming));
    }
    for (const Inst *phi = to->first; phi != body; phi = phi->next)
        value_copy(machine, value_of(machine, phi), phi_next_value(machine, phi));
    machine->invocation->next = body;
}

// The changed module goes on by the bits of an undefined value, and is judged by its results.
static uint64_t branch_selector(Machine *machine, const Inst *branch) {
    Cell selector = operand_scalar(machine, branch, 0);
    if (selector.undefined && machine->side == SIDE_ORIGINAL)
        machine_stop(machine, OUTCOME_UNDEFINED, "it branches on an undefined value");
    return selector.bits;
}

static const Block *branch_target(Machine *machine, const Inst *branch) {
    if (branch->op == SpvOpBranch)
        return operand_block(branch, 0);
    uint64_t selector = branch_selector(machine, branch);
    if (branch->op == SpvOpBranchConditional)
        return operand_block(branch, selector ? BRANCH_IF_TRUE : BRANCH_IF_FALSE);
    uint32_t count = switch_case_count(branch);
    machine_spend(machine, count / 16);
    for (uint32_t i = 0; i < count; i++)
        if (switch_case_value(branch, i) == selector)
            return switch_case_target(branch, i);
    return operand_block(branch, SWITCH_DEFAULT);
}

static void enter_function(Machine *machine, const Function *function) {
    Cell *is_active = own_cell(machine, function->end);
    if (is_active->bits)
        machine_stop(machine, OUTCOME_UNSUPPORTED, "it has a recursive call");
    is_active->bits = true;
    machine->invocation->next = function->first->first;
}

static void call(Machine *machine, const Inst *inst) {
    const Function *callee = call_callee(inst);
    if (!callee->first) {
        execute_opaque(machine, inst);
        return;
    }
    uint32_t index = 1;
    FOR_EACH_PARAMETER (parameter, callee)
        value_copy(machine, value_of(machine, parameter), operand_value(machine, inst, index++));
    PUSH(machine->arena, &machine->invocation->calls, inst);
    enter_function(machine, callee);
}

static void end_invocation(Machine *machine, SpvOp how) {
    record_ending(machine, how);
    machine->invocation->state = ENDED;
    machine->invocation->is_discarded = how == SpvOpKill;
}

static void return_from(Machine *machine, const Inst *inst) {
    Invocation *invocation = machine->invocation;
    own_cell(machine, inst_function(inst)->end)->bits = false;
    if (invocation->calls.count) {
        const Inst *caller = POP(&invocation->calls);
        if (inst->op == SpvOpReturnValue)
            value_copy(machine, value_of(machine, caller), operand_value(machine, inst, 0));
        invocation->next = caller->next;
        return;
    }
    if (inst->op == SpvOpReturnValue && machine->result_object)
        value_copy(machine, object_value(machine, &machine->objects.items[machine->result_object]),
                   operand_value(machine, inst, 0));
    end_invocation(machine, SpvOpReturn);
    if (machine->stage != SpvExecutionModelGeometry)
        interface_record_outputs(machine, IN_INVOCATION, 0);
}

static void wait_at(Machine *machine, const Inst *inst, InvocationState state) {
    machine->invocation->state = state;
    if (state == AT_SUBGROUP_OPERATION)
        machine->invocation->next = inst;
}

static bool needs_company(const Machine *machine, const Inst *inst) {
    return (machine->has_subgroup_operations && is_subgroup_operation(inst)) ||
           (machine->launch.in_quads && inst_has(inst, TRAIT_DERIVATIVE));
}

static void step(Machine *machine, const Inst *inst) {
    switch (inst->op) {
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch: take_edge(machine, inst->block, branch_target(machine, inst)); break;
    case SpvOpFunctionCall: call(machine, inst); break;
    case SpvOpReturn:
    case SpvOpReturnValue: return_from(machine, inst); break;
    case SpvOpUnreachable: machine_stop(machine, OUTCOME_UNDEFINED, "it reaches OpUnreachable");
    // Nothing that a helper invocation goes on to do can be observed here.
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation: end_invocation(machine, SpvOpKill); break;
    case SpvOpIgnoreIntersectionNV:
    case SpvOpTerminateRayNV: end_invocation(machine, (SpvOp)inst->op); break;
    case SpvOpControlBarrier:
        wait_at(machine, inst,
                operand_scalar(machine, inst, 0).bits == SpvScopeSubgroup ? AT_SUBGROUP_OPERATION
                                                                          : AT_BARRIER);
        break;
    default:
        if (inst_has(inst, TRAIT_TERMINATOR)) {
            record_event(machine, inst);
            end_invocation(machine, (SpvOp)inst->op);
        } else if (needs_company(machine, inst)) {
            wait_at(machine, inst, AT_SUBGROUP_OPERATION);
        } else {
            execute(machine, inst);
        }
    }
}

void invocation_resume(Machine *machine) {
    Invocation *invocation = machine->invocation;
    const World *world = machine->launch.world;
    while (invocation->state == RUNNING) {
        const Inst *inst = invocation->next;
        invocation->next = inst->next;
        machine_spend(machine, 1);
        uint32_t granule_count = world->granules.count;
        step(machine, inst);
        machine_spend(machine,
                      (uint64_t)(world->granules.count - granule_count) * STEPS_PER_GRANULE);
    }
}

void invocation_start(Machine *machine) {
    machine->invocation->cells =
        arena_alloc(machine->arena, sizeof(Cell) * machine->invocation_cell_count);
    machine_spend(machine, machine->invocation_cell_count / 32 + machine->objects.count / 8);
    for (uint32_t i = FIRST_VARIABLE_OBJECT; i < machine->objects.count; i++) {
        const Object *object = &machine->objects.items[i];
        if (object->residence == IN_INVOCATION && object->storage_class != SpvStorageClassFunction)
            object_initialize(machine, object);
    }
    interface_fill_inputs(machine);
    enter_function(machine, entry_point_function(machine->entry));
}
