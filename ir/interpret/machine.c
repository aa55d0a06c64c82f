// Starts and stops runs, and gives invocations their turns.
//
// An invocation runs alone until it ends or meets a barrier or a subgroup operation. When all wait,
// the ones that are least far along in each subgroup do their operation together. That is maximal
// reconvergence: invocations meet wherever they are at the same instruction, in the same calls and
// on the same trip of every loop around it.
#include "ir/interpret/machine.h"

#include "ir/analysis/cfg.h"
#include "ir/host/host_changes.h"
#include "ir/interpret/feed.h"
#include "ir/interpret/steps.h"

enum { SAMPLED_INVOCATIONS = 3, EPOCH_BITS = 20 };

static Outcome attempt(Machine *machine, void (*work)(Machine *machine), uint64_t step_limit) {
    jmp_buf on_stop;
    machine->on_stop = &on_stop;
    machine->outcome = OUTCOME_FINISHED;
    machine->spare_cell_count = 0;
    machine->steps = 0;
    machine->step_limit = step_limit;
    if (!setjmp(on_stop))
        work(machine);
    else
        set_rounding(ROUND_TO_NEAREST); // it may have stopped under another mode
    machine->on_stop = NULL;
    machine->invocation = NULL;
    return machine->outcome;
}

static void push_position(Machine *machine, Invocation *invocation, const Inst *inst) {
    uint32_t first = invocation->position.count;
    const Block *block = inst->block;
    PUSH(machine->arena, &invocation->position, (uint64_t)block->order << 32 | inst->position);
    for (const Block *loop = innermost_loop(block); loop; loop = loop->loop) {
        uint64_t trip = invocation->cells[slot_of(machine, loop->label)->first_cell].bits;
        PUSH(machine->arena, &invocation->position, (uint64_t)loop->order << 32 | (uint32_t)trip);
    }
    uint64_t *items = invocation->position.items;
    for (uint32_t last = invocation->position.count - 1; first < last; first++, last--) {
        uint64_t inner = items[first];
        items[first] = items[last];
        items[last] = inner;
    }
}

// A position lists calls and loops, outermost first, so that positions order as words do.
static void note_position(Machine *machine, Invocation *invocation) {
    invocation->position.count = 0;
    FOR_EACH (const Step, call, &invocation->calls)
        push_position(machine, invocation, call->inst);
    push_position(machine, invocation, invocation->waiting_at->inst);
    machine_spend(machine, invocation->position.count);
}

static int compare_positions(const Invocation *a, const Invocation *b) {
    for (uint32_t i = 0; i < a->position.count && i < b->position.count; i++)
        if (a->position.items[i] != b->position.items[i])
            return a->position.items[i] < b->position.items[i] ? -1 : 1;
    return 0;
}

// Helpers go first, and leave their values for the others.
static void take_derivatives(Machine *machine, const Step *step, const Invocation *quad,
                             Invocation *const *active) {
    Neighbours *neighbours = &machine->neighbours;
    *neighbours = (Neighbours){0};
    bool kills_demote =
        machine->is_changed && machine->host_changes && machine->host_changes->kills_demote;
    for (uint32_t i = 0; i < QUAD_SIZE; i++) {
        neighbours->are_absent |= !active[i];
        neighbours->are_excused |= kills_demote && quad[i].is_discarded;
    }
    for (uint32_t i = 0; i < 2 * QUAD_SIZE; i++) {
        machine->invocation = active[i % QUAD_SIZE];
        neighbours->next = 0;
        if (machine->invocation && machine->invocation->is_helper == (i < QUAD_SIZE))
            run_step(machine, step, (StepCode)step->inner);
    }
}

// The descriptor that a pointer or a handle comes from.
static uint64_t descriptor_of(Machine *machine, const Inst *value) {
    Value picked = value_of(machine, value);
    if (picked.shape->leaf.kind != LEAF_POINTER)
        return hash_with(picked.cells->bits, picked.cells->object);
    return hash_with(picked.cells->object, picked.cells->bits >> ELEMENT_SHIFT);
}

static void check_descriptors(Machine *machine, const Inst *inst, Invocation *const *active,
                              uint32_t count) {
    const Inst *picked = machine->picks_descriptors ? descriptor_picked_by(inst) : NULL;
    uint64_t first = 0;
    for (uint32_t i = 0; picked && i < count; i++) {
        machine->invocation = active[i];
        if (!active[i] || !value_of(machine, picked).shape->is_leaf)
            continue;
        first = first ? first : descriptor_of(machine, picked);
        machine->conduct.has_divergent_descriptor |= first != descriptor_of(machine, picked);
    }
}

// `active` has an entry for each of `lanes`, and up to a subgroup more: NULL for those that are
// elsewhere.
static void run_together(Machine *machine, const Step *step, Invocation *lanes,
                         Invocation *const *active, uint32_t count) {
    const Inst *inst = step->inst;
    if (inst->op == SpvOpControlBarrier) {
        machine->epoch++;
    } else if (is_collective(inst)) {
        execute_collective(machine, inst, active, count);
    } else if (is_subgroup_operation(inst)) {
        execute_subgroup(machine, inst, active);
    } else if (inst_has(inst, TRAIT_DERIVATIVE) && machine->launch.in_quads) {
        check_descriptors(machine, inst, active, count);
        for (uint32_t first = 0; first < count; first += QUAD_SIZE)
            take_derivatives(machine, step, &lanes[first], &active[first]);
    } else {
        check_descriptors(machine, inst, active, count);
        for (uint32_t i = 0; i < count; i++)
            if ((machine->invocation = active[machine->launch.in_reverse ? count - 1 - i : i]) !=
                NULL)
                run_step(machine, step, (StepCode)step->inner);
    }
}

static bool advance_subgroup(Machine *machine, Invocation *lanes, uint32_t count) {
    const Invocation *earliest = NULL;
    for (uint32_t i = 0; i < count; i++)
        if (lanes[i].state == AT_SUBGROUP_OPERATION &&
            (!earliest || compare_positions(&lanes[i], earliest) < 0))
            earliest = &lanes[i];
    if (!earliest)
        return false;
    const Step *step = earliest->waiting_at;
    Invocation *active[MAX_SUBGROUP_SIZE] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (lanes[i].state == AT_SUBGROUP_OPERATION && lanes[i].waiting_at == step &&
            compare_positions(&lanes[i], earliest) == 0) {
            machine->invocation = active[i] = &lanes[i];
            lanes[i].state = RUNNING;
        }
    }
    run_together(machine, step, lanes, active, count);
    return true;
}

static bool advance_workgroup(Machine *machine, Invocation *invocations, uint32_t count) {
    const Step *step = NULL;
    for (uint32_t i = 0; i < count; i++) {
        Invocation *invocation = &invocations[i];
        bool is_waiting = invocation->state == AT_BARRIER;
        step = step || !is_waiting ? step : invocation->waiting_at;
        // Barriers at different places still release each other.
        is_waiting = is_waiting &&
                     (invocation->waiting_at == step ||
                      (step->code == STEP_BARRIER && invocation->waiting_at->code == STEP_BARRIER));
        machine->released[i] = is_waiting ? invocation : NULL;
        if (is_waiting) {
            invocation->state = RUNNING;
            machine->invocation = invocation;
        }
    }
    if (step)
        run_together(machine, step, invocations, machine->released, count);
    return step != NULL;
}

static bool release_waiting(Machine *machine, Invocation *invocations, uint32_t count) {
    bool released = false;
    uint32_t size = subgroup_size(machine);
    for (uint32_t first = 0; first < count; first += size)
        released |= advance_subgroup(machine, &invocations[first],
                                     count - first < size ? count - first : size);
    return released || advance_workgroup(machine, invocations, count);
}

static void take_turns(Machine *machine, Invocation *invocations, uint32_t count) {
    do {
        machine_spend(machine, count / 8);
        for (uint32_t i = 0; i < count; i++) {
            machine->invocation = &invocations[machine->launch.in_reverse ? count - 1 - i : i];
            if (machine->invocation->state != RUNNING)
                continue;
            invocation_resume(machine);
            if (machine->invocation->state == AT_SUBGROUP_OPERATION)
                note_position(machine, machine->invocation);
        }
    } while (release_waiting(machine, invocations, count));
}

// A stage that has no workgroup gets one subgroup or one quad, if its invocations can tell.
static uint64_t group_size(const Machine *machine) {
    const uint32_t *size = machine->workgroup_size;
    if (size[0])
        return (uint64_t)size[0] * size[1] * size[2];
    if (machine->launch.whole_workgroup)
        return subgroup_size(machine);
    return machine->launch.in_quads || machine->launch.in_company ? QUAD_SIZE : 1;
}

// The first invocation, which often has a job of its own, one near it, and one from anywhere.
static uint32_t sampled_index(const Machine *machine, uint32_t sample, uint64_t size) {
    uint64_t hash = inputs_hash(&machine->launch.world->inputs, sample);
    if (sample < 2)
        return sample ? 1 + (uint32_t)(hash % 2) : 0;
    return (uint32_t)(3 + hash % (size - 3));
}

static void start_workgroup(Machine *machine) {
    machine->workgroup_cells =
        arena_alloc_uninitialized(machine->arena, sizeof(Cell) * machine->workgroup_cell_count);
    machine->workgroup_touches = NEW_ARRAY(machine->arena, Touch, machine->workgroup_cell_count);
    if (machine->runs_per_sample)
        world_write(machine->launch.world, machine->side,
                    (Address){.space = SPACE_ENDING, .offset = ENDING_PER_SAMPLE}, LEAF_U32,
                    (Cell){.bits = true});
    for (uint32_t i = FIRST_VARIABLE_OBJECT; i < machine->objects.count; i++)
        if (machine->objects.items[i].residence == IN_WORKGROUP)
            object_initialize(machine, &machine->objects.items[i]);
    if (machine->launch.feed)
        feed_payload(machine);
    for (uint32_t axis = 0; axis < 3 && machine->workgroup_size[0]; axis++)
        world_write(machine->launch.world, machine->side,
                    (Address){.space = SPACE_ENDING, .offset = ENDING_WORKGROUP_SIZE + 8 * axis},
                    LEAF_U32, (Cell){.bits = machine->workgroup_size[axis]});
}

static void run_workgroup(Machine *machine) {
    uint64_t size = group_size(machine);
    bool sampled = !machine->launch.whole_workgroup && size > SAMPLED_INVOCATIONS + 1;
    uint64_t count = sampled ? SAMPLED_INVOCATIONS : size;
    if (count > MAX_INVOCATIONS || count * machine->invocation_cell_count > MAX_CELLS_IN_ALL) {
        note_trouble(machine, machine->workgroup_size_sources);
        machine_stop(machine, OUTCOME_UNSUPPORTED, "its workgroup needs too much memory");
    }
    machine->released = NEW_ARRAY(machine->arena, Invocation *, count);
    draw_parameters_fill(machine);
    start_workgroup(machine);
    Invocation *invocations = NEW_ARRAY(machine->arena, Invocation, count);
    for (uint32_t i = 0; i < count; i++) {
        machine->invocation = &invocations[i];
        machine->invocation->index = sampled ? sampled_index(machine, i, size) : i;
        machine->invocation->is_helper =
            machine->launch.in_quads && machine->launch.helpers >> i % QUAD_SIZE & 1;
        invocation_start(machine);
    }
    take_turns(machine, invocations, (uint32_t)count);
    machine->invocation = invocations;
    interface_record_outputs(machine, IN_WORKGROUP, 0);
}

Outcome machine_load(Machine *machine) {
    machine->call_back = invocation_call;
    return attempt(machine, program_load, UINT64_MAX);
}

Outcome machine_run(Machine *machine, const Launch *launch, Side side, uint64_t step_limit) {
    machine->launch = *launch;
    machine->side = side;
    machine->conduct = (Conduct){0};
    machine->runs++;
    machine->epoch = ++launch->world->runs << EPOCH_BITS;
    machine->mesh_vertex_count = machine->mesh_primitive_count = 0;
    return attempt(machine, run_workgroup, step_limit);
}
