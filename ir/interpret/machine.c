// Starts and stops runs, and gives invocations their turns.
//
// An invocation runs alone until it ends or meets a barrier or a subgroup operation. When all wait,
// the ones that are least far along in each subgroup do their operation together. That is maximal
// reconvergence: invocations meet wherever they are at the same instruction, in the same calls and
// on the same trip of every loop around it.
#include "ir/interpret/machine.h"

#include "ir/analysis/cfg.h"

enum { SAMPLED_INVOCATIONS = 3 };

static Outcome attempt(Machine *machine, void (*work)(Machine *machine), uint64_t step_limit) {
    jmp_buf on_stop;
    machine->on_stop = &on_stop;
    machine->outcome = OUTCOME_FINISHED;
    machine->spare_cell_count = 0;
    machine->steps = 0;
    machine->step_limit = step_limit;
    if (!setjmp(on_stop))
        work(machine);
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
    FOR_EACH (const Inst, call, &invocation->calls)
        push_position(machine, invocation, call);
    push_position(machine, invocation, invocation->next);
    machine_spend(machine, invocation->position.count);
}

static int compare_positions(const Invocation *a, const Invocation *b) {
    for (uint32_t i = 0; i < a->position.count && i < b->position.count; i++)
        if (a->position.items[i] != b->position.items[i])
            return a->position.items[i] < b->position.items[i] ? -1 : 1;
    return 0;
}

// Whether a discarded neighbour spoils a derivative depends on the device, so the doubt goes in
// favour of the changed module.
static void take_derivatives(Machine *machine, const Inst *inst, const Invocation *lanes,
                             Invocation *const *active, uint32_t count) {
    uint64_t absent = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!active[i] && !(lanes[i].is_discarded && machine->side == SIDE_CHANGED))
            absent |= (uint64_t)1 << i;
    for (uint32_t i = 0; i < count; i++) {
        if (!active[i])
            continue;
        machine->invocation = active[i];
        machine->invocation->lacks_neighbours =
            absent >> i / QUAD_SIZE * QUAD_SIZE & width_mask(QUAD_SIZE);
        execute(machine, inst);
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
    const Inst *inst = earliest->next;
    Invocation *active[MAX_SUBGROUP_SIZE] = {0};
    for (uint32_t i = 0; i < count; i++)
        if (lanes[i].state == AT_SUBGROUP_OPERATION && lanes[i].next == inst &&
            compare_positions(&lanes[i], earliest) == 0) {
            active[i] = &lanes[i];
            lanes[i].state = RUNNING;
            lanes[i].next = inst->next;
        }
    if (inst_has(inst, TRAIT_DERIVATIVE))
        take_derivatives(machine, inst, lanes, active, count);
    else
        execute_subgroup(machine, inst, active);
    return true;
}

static bool release_waiting(Machine *machine, Invocation *invocations, uint32_t count) {
    bool released = false;
    uint32_t size = machine->launch.subgroup_size;
    for (uint32_t first = 0; first < count; first += size)
        released |= advance_subgroup(machine, &invocations[first],
                                     count - first < size ? count - first : size);
    if (released)
        return true;
    for (uint32_t i = 0; i < count; i++)
        if (invocations[i].state == AT_BARRIER) {
            invocations[i].state = RUNNING;
            released = true;
        }
    return released;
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
        return machine->launch.subgroup_size;
    return machine->launch.in_quads ? QUAD_SIZE : 1;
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
    for (uint32_t i = FIRST_VARIABLE_OBJECT; i < machine->objects.count; i++)
        if (machine->objects.items[i].residence == IN_WORKGROUP)
            object_initialize(machine, &machine->objects.items[i]);
    for (uint32_t axis = 0; axis < 3 && machine->workgroup_size[0]; axis++)
        world_write(machine->launch.world, machine->side,
                    (Address){.space = SPACE_ENDING, .offset = ENDING_WORKGROUP_SIZE + 8 * axis},
                    LEAF_U32, (Cell){.bits = machine->workgroup_size[axis]});
}

static void run_workgroup(Machine *machine) {
    uint64_t size = group_size(machine);
    bool sampled = !machine->launch.whole_workgroup && size > SAMPLED_INVOCATIONS + 1;
    uint64_t count = sampled ? SAMPLED_INVOCATIONS : size;
    if (count > MAX_INVOCATIONS || count * machine->invocation_cell_count > MAX_CELLS)
        machine_stop(machine, OUTCOME_UNSUPPORTED, "its workgroup needs too much memory");
    draw_parameters_fill(machine);
    start_workgroup(machine);
    Invocation *invocations = NEW_ARRAY(machine->arena, Invocation, count);
    for (uint32_t i = 0; i < count; i++) {
        machine->invocation = &invocations[i];
        machine->invocation->index = sampled ? sampled_index(machine, i, size) : i;
        invocation_start(machine);
    }
    take_turns(machine, invocations, (uint32_t)count);
    machine->invocation = invocations;
    interface_record_outputs(machine, IN_WORKGROUP, 0);
}

Outcome machine_load(Machine *machine) {
    return attempt(machine, program_load, UINT64_MAX);
}

Outcome machine_run(Machine *machine, const Launch *launch, Side side, uint64_t step_limit) {
    machine->launch = *launch;
    machine->side = side;
    machine->spoiled_derivative = false;
    machine->mesh_vertex_count = machine->mesh_primitive_count = 0;
    return attempt(machine, run_workgroup, step_limit);
}
