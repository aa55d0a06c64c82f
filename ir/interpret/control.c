// Takes one invocation through its blocks and calls.
#include "ir/analysis/cfg.h"
#include "ir/core/entry_points.h"
#include "ir/interpret/steps.h"

static Cell *own_cell(Machine *machine, const Inst *inst) {
    return &machine->invocation->cells[slot_of(machine, inst)->first_cell];
}

static inline void spend_on_block(Machine *machine, uint32_t cost) {
    machine->invocation->steps += cost;
    if (machine->invocation->steps > machine->invocation_step_limit)
        machine_stop(machine, OUTCOME_TOO_LONG, "it runs for too long");
    machine_spend(machine, cost);
}

static inline const Step *take_edge(Machine *machine, const Edge *edge) {
    Cell *own = machine->invocation->cells;
    spend_on_block(machine, edge->cost);
    machine->trace->ways[edge->label]->taken_in = machine->trace->trial;
    // Only a loop's label has a cell; any other names the spare one.
    Cell *trip = &own[edge->target->first_cell];
    trip->bits = edge->is_back ? trip->bits + 1 : 0;
    for (uint32_t i = 0; i < edge->moves.count; i++) {
        const Move *move = &edge->moves.items[i];
        const Cell *from = ref_cells(&move->from, own);
        for (uint32_t at = 0; at < move->count; at++)
            own[move->to + at] = from[at];
    }
    return edge->target->start;
}

// The changed module goes on by the bits of an undefined value, and is judged by its results.
static inline const Cell *selector_of(Machine *machine, const Step *branch) {
    const Cell *selector = ref_cells(branch->in, machine->invocation->cells);
    if (selector->undefined && !machine->is_changed)
        machine_stop(machine, OUTCOME_UNDEFINED, "it branches on an undefined value");
    if (selector->sources)
        machine->trace->latest_sources = selector->sources;
    return selector;
}

static inline const Step *branch(Machine *machine, const Step *step) {
    const Cell *condition = selector_of(machine, step);
    bool is_false = !(condition->bits & 1);
    note_choice(machine->trace, step->inst, condition);
    return take_edge(machine, step->edges[BRANCH_IF_TRUE + is_false]);
}

static const Step *choose_case(Machine *machine, const Step *step) {
    const Cell *selector = selector_of(machine, step);
    note_miss(machine->trace, machine->trace->ways[step->inst->index], selector);
    uint32_t count = switch_case_count(step->inst);
    uint32_t words = step->in->width > 32 ? 3 : 2;
    machine_spend(machine, count / 16);
    for (uint32_t i = 0; i < count; i++)
        if (switch_case_value(step->inst, i) == (selector->bits & width_mask(step->in->width)))
            return take_edge(machine, step->edges[SWITCH_FIRST_CASE + (i + 1) * words - 1]);
    return take_edge(machine, step->edges[SWITCH_DEFAULT]);
}

static const Step *enter_function(Machine *machine, const Function *function) {
    Cell *is_active = own_cell(machine, function->end);
    if (is_active->bits)
        machine_stop(machine, OUTCOME_UNSUPPORTED, "it has a recursive call");
    is_active->bits = true;
    spend_on_block(machine, block_cost(function->first));
    machine->trace->ways[function->first->label->index]->taken_in = machine->trace->trial;
    return slot_of(machine, function->first->label)->start;
}

static const Step *call(Machine *machine, const Step *step) {
    const Function *callee = call_callee(step->inst);
    uint32_t index = 1;
    FOR_EACH_PARAMETER (parameter, callee) {
        Value value = value_of(machine, parameter);
        value_copy(machine, value, operand_value(machine, step->inst, index++));
        if (parameter->decorated && value.shape->is_leaf &&
            has_decoration(parameter, SpvDecorationVolatile))
            value.cells->is_volatile = true;
    }
    PUSH(machine->arena, &machine->invocation->calls, step);
    return enter_function(machine, callee);
}

static void end_invocation(Machine *machine, SpvOp how) {
    if (!machine->invocation->is_helper)
        record_ending(machine, how);
    machine->invocation->state = ENDED;
    machine->invocation->is_discarded = how == SpvOpKill;
}

static const Step *return_from(Machine *machine, const Inst *inst) {
    Invocation *invocation = machine->invocation;
    own_cell(machine, inst_function(inst)->end)->bits = false;
    if (invocation->calls.count) {
        const Step *caller = POP(&invocation->calls);
        if (!caller) {
            machine->callback_result = operand_scalar(machine, inst, 0);
            invocation->state = BACK_FROM_CALLBACK;
            return NULL;
        }
        if (inst->op == SpvOpReturnValue)
            value_copy(machine, value_of(machine, caller->inst), operand_value(machine, inst, 0));
        return caller + 1;
    }
    if (inst->op == SpvOpReturnValue && machine->result_object)
        value_copy(machine, object_value(machine, &machine->objects.items[machine->result_object]),
                   operand_value(machine, inst, 0));
    end_invocation(machine, SpvOpReturn);
    if (machine->stage != SpvExecutionModelGeometry && !invocation->is_helper)
        interface_record_outputs(machine, IN_INVOCATION, 0);
    return NULL;
}

static void stop_early(Machine *machine, const Inst *inst) {
    Invocation *invocation = machine->invocation;
    switch (inst->op) {
    case SpvOpUnreachable: machine_stop(machine, OUTCOME_UNDEFINED, "it reaches OpUnreachable");
    case SpvOpKill:
    case SpvOpTerminateInvocation: end_invocation(machine, SpvOpKill); break;
    case SpvOpDemoteToHelperInvocation:
        end_invocation(machine, SpvOpKill);
        // Only a neighbour can tell what a helper goes on to do.
        if (machine->launch.in_quads) {
            invocation->state = RUNNING;
            invocation->is_helper = true;
            invocation->is_discarded = false;
        }
        break;
    default:
        if (inst_has(inst, TRAIT_TERMINATOR))
            record_event(machine, inst);
        end_invocation(machine, (SpvOp)inst->op);
    }
}

static void meet(Machine *machine, const Step *step) {
    const Inst *inst = step->inst;
    bool is_for_workgroup = inst->op == SpvOpControlBarrier
                                ? operand_scalar(machine, inst, 0).bits != SpvScopeSubgroup
                                : is_collective(inst) && has_workgroup_scope(machine, inst);
    if (inst_has(inst, TRAIT_DERIVATIVE) && !machine->launch.in_quads &&
        !machine->picks_descriptors) {
        run_step(machine, step, (StepCode)step->inner);
        return;
    }
    machine->invocation->state = is_for_workgroup ? AT_BARRIER : AT_SUBGROUP_OPERATION;
    machine->invocation->waiting_at = step;
}

void invocation_resume(Machine *machine) {
    Invocation *invocation = machine->invocation;
    const Step *step = invocation->next;
    while (invocation->state == RUNNING) {
        step = run_straight(machine, step);
        switch (step->code) {
        case STEP_JUMP: step = take_edge(machine, step->edges[0]); break;
        case STEP_BRANCH: step = branch(machine, step); break;
        case STEP_SWITCH: step = choose_case(machine, step); break;
        case STEP_CALL: step = call(machine, step); break;
        case STEP_RETURN: step = return_from(machine, step->inst); break;
        case STEP_END: stop_early(machine, step++->inst); break;
        default: meet(machine, step++);
        }
    }
    invocation->next = step;
}

Cell invocation_call(Machine *machine, const Inst *function, const Value *arguments,
                     uint32_t count) {
    Invocation *invocation = machine->invocation;
    if (function->op != SpvOpFunction || !inst_function(function)->first ||
        !slot_of(machine, inst_function(function)->first->label)->start)
        machine_refuse(machine, function);
    FOR_EACH_PARAMETER (parameter, inst_function(function)) {
        if (!count--)
            machine_refuse(machine, function);
        value_copy(machine, value_of(machine, parameter), *arguments++);
    }
    const Step *next = invocation->next;
    const Inst *inst = machine->inst;
    PUSH(machine->arena, &invocation->calls, NULL);
    invocation->next = enter_function(machine, inst_function(function));
    invocation_resume(machine);
    if (invocation->state != BACK_FROM_CALLBACK)
        machine_refuse(machine, function);
    invocation->state = RUNNING;
    invocation->next = next;
    machine->inst = inst;
    return machine->callback_result;
}

void invocation_start(Machine *machine) {
    machine->invocation->cells =
        arena_alloc(machine->arena, sizeof(Cell) * machine->invocation_cell_count);
    machine_spend(machine, machine->invocation_cell_count / 4 + machine->objects.count / 8);
    for (uint32_t i = FIRST_VARIABLE_OBJECT; i < machine->objects.count; i++) {
        const Object *object = &machine->objects.items[i];
        if (object->residence == IN_INVOCATION && object->storage_class != SpvStorageClassFunction)
            object_initialize(machine, object);
    }
    interface_fill_inputs(machine);
    machine->invocation->next = enter_function(machine, entry_point_function(machine->entry));
}
