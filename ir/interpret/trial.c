// A trial in which the original does something undefined, or does not finish, counts for nothing.
#include "ir/interpret/trial.h"

#include "ir/interpret/feed.h"

#include <math.h>

enum {
    STEP_LIMIT = 1 << 26, // of the original, in all its invocations
    // The changed module is taken never to end after this many times the original's steps, and
    // then some.
    SLOWDOWN_LIMIT = 32,
    SLOWDOWN_ALLOWANCE = 1 << 22,
    NOISY_RUNS = 12,
    SMALLEST_SUBGROUP = 4,
    // The search is patient only with the stage that it follows, so the others get this much more.
    OTHER_STAGE_ALLOWANCE = 64,
};

typedef struct Setup {
    const PinnedConstant *constants;
    const uint32_t *sources;
    uint32_t count;
    Cell subgroup_size;
} Setup;

static void load(Comparer *comparer, Machine *machine, Side side, const Setup *setup,
                 Trace *trace) {
    *machine = (Machine){.arena = comparer->arena,
                         .entry = comparer->entries[side],
                         .constants = setup->constants,
                         .constant_sources = setup->sources,
                         .constant_count = setup->count,
                         .subgroup_size = setup->subgroup_size,
                         .tolerance = comparer->options->tolerance,
                         .host_changes = comparer->host_changes,
                         .is_changed = side == SIDE_CHANGED,
                         .links_inputs = comparer->previous && comparer->previous->handover,
                         .links_outputs = comparer->handover,
                         .trace = trace};
    machine->load_outcome = machine_load(machine);
    machine->load_steps = machine->steps;
}

static void prepare_stage(Comparer *comparer) {
    Setup setup = {
        comparer->pinned.items, NULL, comparer->pinned.count, {.bits = DEFAULT_SUBGROUP_SIZE}};
    comparer->loads_each_time = comparer->open.count;
    comparer->unread_trace = trace_create(comparer->arena, comparer->modules[SIDE_CHANGED]);
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++) {
        Machine *machine = &comparer->machines[side];
        load(comparer, machine, side, &setup,
             side == SIDE_ORIGINAL ? &comparer->search.trace : &comparer->unread_trace);
        comparer->loads_each_time |= machine->has_matrices;
        machine->load_steps = 0;
    }
}

static Comparer *first_stage(Comparer *comparer) {
    while (comparer->previous)
        comparer = comparer->previous;
    return comparer;
}

void trials_prepare(Comparer *comparer) {
    for (Comparer *stage = first_stage(comparer); stage; stage = stage->next) {
        if (stage != comparer)
            stage->search.trace = trace_create(stage->arena, stage->modules[SIDE_ORIGINAL]);
        prepare_stage(stage);
    }
}

// Most devices have 32 lanes, and many shaders count on that by default.
static Cell choose_subgroup_size(const Inputs *inputs) {
    static const uint8_t sizes[] = {32, 32, 32, 64, 64, 16, 8, 4};
    uint64_t drawn = sizes[inputs_hash(inputs, SpvBuiltInSubgroupSize) % COUNT_OF(sizes)];
    Cell size = inputs_offer(inputs, SpvBuiltInSubgroupSize, LEAF_U32, ROLE_PARAMETER, drawn);
    uint64_t wanted = size.bits;
    for (size.bits = SMALLEST_SUBGROUP; size.bits < wanted && size.bits < MAX_SUBGROUP_SIZE;)
        size.bits *= 2;
    return size;
}

// The fixed constants come first, and so prevail. One trial in twelve leaves the rest alone, as
// those that share an id may have different defaults.
static Setup choose_setup(const Comparer *comparer, const Inputs *inputs) {
    uint32_t room = comparer->pinned.count + comparer->open.count, count = 0;
    PinnedConstant *constants = NEW_ARRAY(comparer->arena, PinnedConstant, room);
    uint32_t *sources = NEW_ARRAY(comparer->arena, uint32_t, room);
    for (; count < comparer->fixed_count; count++)
        constants[count] = comparer->pinned.items[count];
    bool keeps_defaults = inputs->recipe->seed % 12 == 4 && !inputs->recipe->pin_count;
    for (uint32_t i = 0; i < comparer->open.count; i++) {
        OpenConstant open = comparer->open.items[i];
        Cell value = inputs_constant(inputs, open.spec_id, open.leaf, open.by_default);
        sources[count] = value.sources;
        if (!keeps_defaults)
            constants[count++] = (PinnedConstant){open.spec_id, value.bits};
    }
    for (uint32_t i = comparer->fixed_count; i < comparer->pinned.count; i++)
        constants[count++] = comparer->pinned.items[i];
    return (Setup){constants, sources, count, choose_subgroup_size(inputs)};
}

// It is mostly the first, which the fewest sizes leave without work.
static void place_workgroup(Launch *launch, const Inputs *inputs) {
    enum { MAX_WORKGROUP_ID = 65534 };
    uint64_t hash = inputs_hash(inputs, SpvBuiltInWorkgroupId);
    uint32_t style = draw(&hash, 8), far_axis = draw(&hash, 6);
    for (uint32_t axis = 0; axis < 3; axis++) {
        bool is_far = style == 7 && axis == (far_axis < 3 ? far_axis : 0);
        uint64_t id = is_far       ? draw(&hash, MAX_WORKGROUP_ID >> draw(&hash, 12))
                      : style >= 5 ? draw(&hash, 4)
                                   : 0;
        Cell *own = &launch->workgroup[axis], *count = &launch->workgroup_count[axis];
        *own = inputs_offer(inputs, hash_with(SpvBuiltInWorkgroupId, axis), LEAF_U32,
                            ROLE_PARAMETER, id);
        own->bits = own->bits <= MAX_WORKGROUP_ID ? own->bits : 0;
        *count =
            (Cell){.bits = own->bits + 1 + draw(&hash, own->bits + 4 > MAX_WORKGROUP_ID ? 1 : 4),
                   .sources = own->sources};
    }
}

// The next stage needs several vertices, or all that a workgroup makes.
static Launch plan_launch(const Comparer *comparer, World *world, const Feed *feed) {
    const Machine *original = &comparer->machines[SIDE_ORIGINAL];
    Launch launch = {.world = world,
                     .feed = feed,
                     .whole_workgroup = comparer->handover && original->workgroup_size[0],
                     .records_prints = comparer->records_prints,
                     .in_company =
                         original->picks_descriptors ||
                         (comparer->handover && original->stage != SpvExecutionModelGeometry)};
    for (const Machine *machine = original; machine != original + 2; machine++)
        launch.whole_workgroup |=
            machine->has_barriers || machine->has_subgroup_operations || machine->has_matrices;
    const Inputs *inputs = &world->inputs;
    launch.in_quads = original->stage == SpvExecutionModelFragment && original->has_derivatives &&
                      inputs->recipe->seed % 4 == 1;
    if (launch.in_quads && !launch.whole_workgroup && inputs->recipe->seed % 8 == 5)
        launch.helpers =
            (uint32_t)(inputs_hash(inputs, SpvBuiltInHelperInvocation) % ((1U << QUAD_SIZE) - 1));
    if (original->workgroup_size[0] || original->load_outcome != OUTCOME_FINISHED)
        place_workgroup(&launch, inputs);
    return launch;
}

static void preset_push_constants(World *world, const CompareOptions *options) {
    for (uint32_t i = 0; i < options->pushed_count; i++)
        world_preset(world,
                     (Address){.space = SPACE_PUSH_CONSTANTS, .offset = options->pushed[i].offset},
                     LEAF_U32, options->pushed[i].bits);
}

static Trial no_verdict(const Comparer *comparer, const Machine *machine) {
    return (Trial){.verdict = VERDICT_INCONCLUSIVE,
                   .detail =
                       arena_format(comparer->arena, "in the %s module, %s",
                                    machine->is_changed ? "changed" : "original", machine->reason)};
}

// Runs the original again in another way. What then comes out otherwise is no result to hold the
// changed module to. False if the run does not finish.
static bool doubt(Comparer *comparer, const Machine *original, const Launch *launch,
                  double tolerance) {
    Machine again = *original;
    Trace trace = trace_create(comparer->arena, original->module);
    again.trace = &trace;
    world_forget_writes(launch->world, SIDE_CHANGED);
    if (machine_run(&again, launch, SIDE_CHANGED, STEP_LIMIT) != OUTCOME_FINISHED)
        return false;
    world_doubt_differences(launch->world, tolerance);
    return true;
}

static bool may_depend_on_order(const Machine *original) {
    return original->conduct.race || original->conduct.has_atomics;
}

// A pass may change whose turn it is, which shows only in a shader that races, and one under a
// tolerance may round otherwise, which a tipped branch or a cancellation can magnify.
static bool doubt_fragile_results(Comparer *comparer, const Machine *original, Launch launch) {
    double tolerance = comparer->options->tolerance;
    launch.in_reverse = true;
    if (may_depend_on_order(original) && !doubt(comparer, original, &launch, tolerance))
        return false;
    launch.in_reverse = false;
    for (launch.noise = 1; tolerance > 0 && launch.noise <= NOISY_RUNS; launch.noise++)
        if (!doubt(comparer, original, &launch, tolerance / 4))
            return false;
    return true;
}

static const char *conduct_difference(const Machine *original, const Machine *changed) {
    const Conduct *before = &original->conduct, *after = &changed->conduct;
    if (after->race && !before->race)
        return arena_format(original->arena, "invocations now race for %s", after->race);
    if (after->has_divergent_descriptor && !before->has_divergent_descriptor)
        return "invocations that run together now pick different descriptors, without NonUniform";
    if (after->confuses_images)
        return "an image is now used as one of another kind";
    return before->race ? NULL : volatile_difference(original, changed);
}

static const char *run_changed(Comparer *comparer, Machine machines[2], const Launch *launch) {
    Machine *original = &machines[SIDE_ORIGINAL], *changed = &machines[SIDE_CHANGED];
    world_forget_writes(launch->world, SIDE_CHANGED);
    changed->invocation_step_limit = UINT64_MAX;
    if (machine_run(changed, launch, SIDE_CHANGED,
                    SLOWDOWN_LIMIT * original->steps + SLOWDOWN_ALLOWANCE) != OUTCOME_FINISHED)
        return arena_format(comparer->arena, "now %s", changed->reason);
    const char *difference = world_difference(launch->world, comparer->options->tolerance);
    if (difference && changed->conduct.spoiled_derivative)
        return arena_format(comparer->arena, "%s, as a derivative has lost its neighbours",
                            difference);
    return difference ? difference : conduct_difference(original, changed);
}

// One reversed order does not show all that a race can give. A switch over descriptors gives
// others.
static bool is_race_to_blame(const Machine *original, const Machine *changed) {
    return original->conduct.race &&
           (changed->outcome != OUTCOME_FINISHED || original->conduct.has_divergent_descriptor);
}

static Trial too_fragile(const Comparer *comparer) {
    return (Trial){.verdict = VERDICT_INCONCLUSIVE,
                   .detail = comparer->options->tolerance > 0
                                 ? "the original module is too sensitive to rounding"
                                 : "in the original module, invocations race"};
}

static Trial judge(Comparer *comparer, Machine machines[2], const Launch *launch) {
    const Machine *original = &machines[SIDE_ORIGINAL], *changed = &machines[SIDE_CHANGED];
    double tolerance = comparer->options->tolerance;
    bool is_fragile = tolerance > 0 || may_depend_on_order(original);
    // What is handed over shows a difference only in a later stage, too late to doubt it.
    if (is_fragile && comparer->handover && !doubt_fragile_results(comparer, original, *launch))
        return too_fragile(comparer);
    const char *difference = run_changed(comparer, machines, launch);
    if (changed->outcome == OUTCOME_UNSUPPORTED)
        return no_verdict(comparer, changed);
    if (difference && is_fragile) {
        if (!doubt_fragile_results(comparer, original, *launch) ||
            is_race_to_blame(original, changed))
            return too_fragile(comparer);
        difference = run_changed(comparer, machines, launch);
    }
    if (!difference)
        return (Trial){.verdict = VERDICT_SAME, .detail = ""};
    bool is_certain = tolerance == 0 ||
                      (!original->trace->has_close_call && !launch->feed &&
                       changed->outcome == OUTCOME_FINISHED &&
                       world_difference(launch->world, fmax(fmin(20 * tolerance, 0.5), tolerance)));
    return (Trial){
        .verdict = VERDICT_DIFFERENT, .detail = difference, .is_beyond_doubt = is_certain};
}

// One stage's part of a trial.
typedef struct Leg {
    Comparer *stage;
    World world;
    Hints hints;
    Machine own[2], *machines;
    Feed output;
} Leg;

// All stages take their values from the hints of the one that the search follows.
static void start_leg(Leg *leg, Comparer *stage, const Comparer *followed, Draws *draws) {
    leg->stage = stage;
    leg->hints = followed->hints;
    leg->hints.asks_array_lengths = stage->hints.asks_array_lengths;
    leg->hints.has_addresses = stage->hints.has_addresses;
    leg->world = (World){
        .arena = stage->arena,
        .inputs = {&leg->hints, &followed->search.recipe, draws, stage->options->tolerance > 0},
        .handover = stage->handover};
    leg->machines = stage->loads_each_time ? leg->own : stage->machines;
    preset_push_constants(&leg->world, stage->options);
}

static Trial run_leg(Leg *leg, const Comparer *followed, const Feed *feed) {
    Comparer *comparer = leg->stage;
    Machine *original = &leg->machines[SIDE_ORIGINAL], *changed = &leg->machines[SIDE_CHANGED];
    Setup setup = choose_setup(comparer, &leg->world.inputs);
    if (comparer->loads_each_time)
        load(comparer, original, SIDE_ORIGINAL, &setup, &comparer->search.trace);
    if (original->load_outcome != OUTCOME_FINISHED)
        return no_verdict(comparer, original);
    Launch launch = plan_launch(comparer, &leg->world, feed);
    original->subgroup_size = setup.subgroup_size;
    original->invocation_step_limit =
        followed->search.step_limit * (comparer == followed ? 1 : OTHER_STAGE_ALLOWANCE);
    if (machine_run(original, &launch, SIDE_ORIGINAL, STEP_LIMIT) != OUTCOME_FINISHED)
        return no_verdict(comparer, original);
    if (comparer == followed && !search_wants_comparison(&comparer->search, original))
        return (Trial){.verdict = VERDICT_SAME};
    if (comparer->loads_each_time)
        load(comparer, changed, SIDE_CHANGED, &setup, &comparer->unread_trace);
    changed->subgroup_size = setup.subgroup_size;
    return changed->load_outcome == OUTCOME_FINISHED ? judge(comparer, leg->machines, &launch)
                                                     : no_verdict(comparer, changed);
}

static Reach reach_of(const Leg *followed, Trial trial) {
    if (!followed || trial.verdict == VERDICT_INCONCLUSIVE)
        return REACH_NONE;
    bool has_results =
        world_has_results(&followed->world) || !followed->stage->search.coverage.total[COVER_STORE];
    return has_results && trial.detail ? REACH_OBSERVED : REACH_SILENT;
}

Trial trial_run(Comparer *comparer) {
    Draws draws;
    draws.count = draws.parameter_count = 0;
    Leg legs[STAGE_KIND_COUNT], *leg = legs, *followed = NULL;
    const Feed *feed = NULL;
    Trial trial = {0};
    uint64_t other_steps = 0;
    for (Comparer *stage = first_stage(comparer); stage; stage = stage->next, leg++) {
        start_leg(leg, stage, comparer, stage == comparer ? &draws : NULL);
        trial = run_leg(leg, comparer, feed);
        trial.stage = stage;
        const Machine *original = &leg->machines[SIDE_ORIGINAL];
        if (stage == comparer)
            followed = leg;
        else
            other_steps += original->steps + original->load_steps;
        feed = stage->handover ? &leg->output : NULL;
        if (trial.verdict != VERDICT_SAME || !trial.detail ||
            (feed && !feed_start(&leg->output, leg->machines)))
            break;
    }
    Machine *original = followed ? followed->machines : comparer->machines;
    original->steps = other_steps + (followed ? original->steps : 0);
    search_learn(&comparer->search, &draws, original, reach_of(followed, trial));
    return trial;
}
