#include "ir/interpret/run.h"

#include "ir/core/entry_points.h"
#include "ir/interpret/machine.h"

enum { STEP_LIMIT = 1 << 28 }; // for each workgroup

static const Inst *find_entry_point(Module *module, const char *name) {
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) == SpvExecutionModelGLCompute &&
            (!name || inst_string_equals(entry, ENTRY_POINT_NAME, name)))
            return entry;
    return NULL;
}

static const char *write_back(World *world) {
    const char *problem = NULL;
    FOR_EACH (Granule, granule, &world->granules) {
        const HostBuffer *buffer = world_host_buffer(world, granule->address);
        for (uint32_t i = 0; buffer && i < sizeof(uint64_t); i++) {
            if (!(granule->written[SIDE_ORIGINAL] >> 8 * i & 1))
                continue;
            if (granule->address.offset + i >= buffer->size)
                return "it stores out of bounds";
            if (granule->undefined[SIDE_ORIGINAL] >> 8 * i & 1)
                problem = "it stores an undefined value";
            ((uint8_t *)buffer->data)[granule->address.offset + i] =
                (uint8_t)(granule->data[SIDE_ORIGINAL] >> 8 * i);
        }
    }
    return problem;
}

static void forget_workgroup_memory(World *world) {
    FOR_EACH (Granule, granule, &world->granules)
        if (granule->address.space == SPACE_WORKGROUP)
            granule->written[SIDE_ORIGINAL] = 0;
}

static const char *run_workgroups(Machine *machine, Launch *launch) {
    const Cell *count = launch->workgroup_count;
    for (uint64_t i = 0; i < count[0].bits * count[1].bits * count[2].bits; i++) {
        launch->workgroup[0].bits = i % count[0].bits;
        launch->workgroup[1].bits = i / count[0].bits % count[1].bits;
        launch->workgroup[2].bits = i / count[0].bits / count[1].bits;
        if (machine_run(machine, launch, SIDE_ORIGINAL, STEP_LIMIT) != OUTCOME_FINISHED)
            return machine->reason;
        forget_workgroup_memory(launch->world);
    }
    return write_back(launch->world);
}

const char *run_compute(Module *module, const Dispatch *dispatch) {
    if (module->has_decoration_groups)
        flatten_decoration_groups(module);
    Trace trace = trace_create(module->scratch, module);
    Machine machine = {.trace = &trace,
                       .invocation_step_limit = STEP_LIMIT,
                       .subgroup_size = {.bits = dispatch->subgroup_size ? dispatch->subgroup_size
                                                                         : DEFAULT_SUBGROUP_SIZE},
                       .arena = module->scratch,
                       .entry = find_entry_point(module, dispatch->entry_point),
                       .constants = dispatch->constants,
                       .constant_count = dispatch->constant_count};
    if (!machine.entry)
        return "there is no such compute entry point";
    if (dispatch->subgroup_size > MAX_SUBGROUP_SIZE)
        return "the subgroup size is too large";
    if (machine_load(&machine) != OUTCOME_FINISHED)
        return machine.reason;
    Hints hints = {0};
    World world = {.arena = module->scratch,
                   .inputs = {.hints = &hints, .recipe = &(Recipe){0}},
                   .buffers = dispatch->buffers,
                   .buffer_count = dispatch->buffer_count};
    Launch launch = {.world = &world, .whole_workgroup = true};
    for (uint32_t axis = 0; axis < 3; axis++)
        launch.workgroup_count[axis].bits =
            dispatch->workgroups[axis] ? dispatch->workgroups[axis] : 1;
    return run_workgroups(&machine, &launch);
}
