// A trial is one seed: it sets the specialization constants and all inputs, runs the original and
// then the changed module in one world, and compares what they left. A trial in which the original
// does something undefined, or does not finish, counts for nothing.
#include "ir/interpret/compare.h"

#include "ir/core/entry_points.h"
#include "ir/core/features.h"
#include "ir/host/host_changes.h"
#include "ir/interpret/search.h"

#include <inttypes.h>

// The changed module is taken never to end after this many times the original's steps, and then
// some.
enum { SLOWDOWN_LIMIT = 32, SLOWDOWN_ALLOWANCE = 1 << 21 };

typedef struct OpenConstant {
    uint32_t spec_id;
    Leaf leaf;
} OpenConstant;

typedef struct Comparer {
    Arena *arena, *lasting;
    const CompareOptions *options;
    Module *modules[2];
    const HostChanges *host_changes;
    Hints hints;
    VECTOR(PinnedConstant) pinned; // those that never vary, then the new defaults
    uint32_t fixed_count;
    VECTOR(OpenConstant) open;
    bool records_prints;

    // Of the current entry point.
    const Inst *entries[2];
    Machine machines[2]; // with the default constants
    Search search;
} Comparer;

typedef struct Trial {
    Verdict verdict;
    const char *detail;
} Trial;

static uint32_t spec_id_of(const Inst *inst) {
    return inst_has(inst, TRAIT_SPEC_CONSTANT)
               ? decoration_value(inst, SpvDecorationSpecId, UINT32_MAX)
               : UINT32_MAX;
}

// Constants that share an id may have been frozen at different defaults. No one value stands for
// that.
static bool was_frozen_apart(const HostChanges *changes, uint32_t spec_id) {
    const FrozenConstant *first = NULL;
    for (uint32_t i = 0; changes && i < changes->frozen.count; i++) {
        const FrozenConstant *frozen = &changes->frozen.items[i];
        if (frozen->spec_id != spec_id)
            continue;
        if (first && first->bits != frozen->bits)
            return true;
        first = frozen;
    }
    return false;
}

static void gather_constants(Comparer *comparer) {
    const CompareOptions *options = comparer->options;
    for (uint32_t i = 0; i < options->pinned_count; i++)
        PUSH(comparer->arena, &comparer->pinned, options->pinned[i]);
    for (uint32_t i = 0; comparer->host_changes && i < comparer->host_changes->frozen.count; i++) {
        FrozenConstant frozen = comparer->host_changes->frozen.items[i];
        if (!was_frozen_apart(comparer->host_changes, frozen.spec_id))
            PUSH(comparer->arena, &comparer->pinned, (PinnedConstant){frozen.spec_id, frozen.bits});
    }
    comparer->fixed_count = comparer->pinned.count;
    for (uint32_t i = comparer->host_changes ? comparer->host_changes->defaults.count : 0; i-- > 0;)
        PUSH(comparer->arena, &comparer->pinned, comparer->host_changes->defaults.items[i]);
    FOR_EACH_GLOBAL (inst, comparer->modules[SIDE_ORIGINAL]) {
        uint32_t spec_id = spec_id_of(inst);
        Numeric shape;
        if (spec_id == UINT32_MAX || !numeric_shape(inst->type, &shape) ||
            was_frozen_apart(comparer->host_changes, spec_id))
            continue;
        PUSH(comparer->arena, &comparer->open, (OpenConstant){spec_id, {shape.kind, shape.width}});
    }
}

static bool imports_printing(const Module *module) {
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS])
        if (is_print_import(import))
            return true;
    return false;
}

static Outcome load(const Comparer *comparer, Machine *machine, Side side,
                    const PinnedConstant *constants, uint32_t count) {
    *machine = (Machine){.arena = comparer->arena,
                         .entry = comparer->entries[side],
                         .constants = constants,
                         .constant_count = count,
                         .host_changes = comparer->host_changes,
                         .is_changed = side == SIDE_CHANGED};
    return machine_load(machine);
}

// Gives most of the open constants new values. The pinned ones come first, and so prevail.
static void load_specialized(Comparer *comparer, const Inputs *inputs, Machine machines[2]) {
    uint32_t count = 0;
    PinnedConstant *constants =
        NEW_ARRAY(comparer->arena, PinnedConstant, comparer->pinned.count + comparer->open.count);
    for (; count < comparer->fixed_count; count++)
        constants[count] = comparer->pinned.items[count];
    for (uint32_t i = 0; i < comparer->open.count; i++) {
        OpenConstant open = comparer->open.items[i];
        uint64_t place = hash_with(SpvDecorationSpecId, open.spec_id);
        if (inputs_hash(inputs, ~place) % 4)
            constants[count++] =
                (PinnedConstant){open.spec_id, inputs_value(inputs, place, open.leaf)};
    }
    for (uint32_t i = comparer->fixed_count; i < comparer->pinned.count; i++)
        constants[count++] = comparer->pinned.items[i];
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        load(comparer, &machines[side], side, constants, count);
    comparer->search.steps += machines[SIDE_ORIGINAL].steps / 2;
}

static Launch plan_launch(const Comparer *comparer, World *world, const Machine machines[2]) {
    Launch launch = {.world = world,
                     .subgroup_size = DEFAULT_SUBGROUP_SIZE,
                     .records_prints = comparer->records_prints};
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        launch.whole_workgroup |=
            machines[side].has_barriers || machines[side].has_subgroup_operations;
    launch.in_quads = machines->stage == SpvExecutionModelFragment && machines->has_derivatives &&
                      seed_base(world->inputs.seed) % 4 == 1;
    bool is_first = inputs_hash(&world->inputs, SpvBuiltInWorkgroupId) % 3 != 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint64_t hash = inputs_hash(&world->inputs, hash_with(SpvBuiltInNumWorkgroups, axis));
        launch.workgroup_count[axis] = 1 + (uint32_t)(hash % 4);
        launch.workgroup[axis] =
            is_first ? 0 : (uint32_t)(hash >> 32) % launch.workgroup_count[axis];
    }
    return launch;
}

// Invocations take turns at subgroup operations and derivatives, and a pass may move memory
// accesses across those. That shows only in a shader that races, which is one that disagrees with
// itself when its invocations go in the other order.
static bool original_races(const Comparer *comparer, Machine *original, Launch launch) {
    if (!original->has_subgroup_operations && !launch.in_quads)
        return false;
    launch.in_reverse = true;
    world_forget_writes(launch.world, SIDE_CHANGED);
    return machine_run(original, &launch, SIDE_CHANGED, comparer->search.step_limit) !=
               OUTCOME_FINISHED ||
           world_difference(launch.world, comparer->options->tolerance);
}

static Trial no_verdict(const Comparer *comparer, const Machine *machines, Side side) {
    return (Trial){VERDICT_INCONCLUSIVE,
                   arena_format(comparer->arena, "in the %s module, %s",
                                side == SIDE_ORIGINAL ? "original" : "changed",
                                machines[side].reason)};
}

static Trial run_both(Comparer *comparer, Machine machines[2], World *world) {
    Machine *original = &machines[SIDE_ORIGINAL];
    Machine *changed = &machines[SIDE_CHANGED];
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        if (machines[side].outcome != OUTCOME_FINISHED)
            return no_verdict(comparer, machines, side);
    original->entered = comparer->search.entered;
    original->trial = comparer->search.trial;
    Launch launch = plan_launch(comparer, world, machines);
    machine_run(original, &launch, SIDE_ORIGINAL, comparer->search.step_limit);

    if (original->outcome != OUTCOME_FINISHED)
        return no_verdict(comparer, machines, SIDE_ORIGINAL);
    machine_run(changed, &launch, SIDE_CHANGED,
                SLOWDOWN_LIMIT * original->steps + SLOWDOWN_ALLOWANCE);
    if (changed->outcome == OUTCOME_UNSUPPORTED)
        return no_verdict(comparer, machines, SIDE_CHANGED);
    const char *difference = changed->outcome == OUTCOME_FINISHED
                                 ? world_difference(world, comparer->options->tolerance)
                                 : arena_format(comparer->arena, "now %s", changed->reason);
    if (difference && original_races(comparer, original, launch))
        return (Trial){VERDICT_INCONCLUSIVE, "in the original module, invocations race"};
    if (difference && changed->spoiled_derivative)
        difference =
            arena_format(comparer->arena,
                         "%s, as a derivative has moved into divergent control flow", difference);
    return (Trial){difference ? VERDICT_DIFFERENT : VERDICT_SAME, difference};
}

static Trial run_trial(Comparer *comparer, uint64_t seed) {
    World world = {.arena = comparer->arena,
                   .inputs = {&comparer->hints, seed, comparer->options->tolerance > 0}};
    Machine machines[2] = {comparer->machines[0], comparer->machines[1]};
    if (comparer->open.count && seed_base(seed) % 3 != 0)
        load_specialized(comparer, &world.inputs, machines);
    Trial trial = run_both(comparer, machines, &world);
    Reach reach = world_has_results(&world) ? REACH_OBSERVED : REACH_SILENT;
    search_learn(&comparer->search, seed, &machines[SIDE_ORIGINAL],
                 trial.verdict == VERDICT_INCONCLUSIVE ? REACH_NONE : reach);
    return trial;
}

// Under a tolerance, a rounding error can tip a branch or be magnified by a cancellation. So a
// difference counts only if it shows in a good share of the trials.
static bool is_convincing(const Comparer *comparer, uint32_t different, uint32_t counted) {
    return different && (comparer->options->tolerance == 0 || 4 * different > counted);
}

static const char *describe_entry(const Comparer *comparer, const Inst *entry) {
    return arena_format(comparer->arena, "%s entry point '%s'",
                        enumerant_name(OPERAND_KIND_EXECUTION_MODEL, entry_point_model(entry)),
                        entry_point_name(entry));
}

static Comparison compare_entry_points(Comparer *comparer) {
    const char *entry = describe_entry(comparer, comparer->entries[SIDE_ORIGINAL]);
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        load(comparer, &comparer->machines[side], side, comparer->pinned.items,
             comparer->pinned.count);

    comparer->search =
        search_start(comparer->arena, comparer->options, comparer->entries[SIDE_ORIGINAL]);
    Comparison result = {.verdict = VERDICT_DIFFERENT};
    const char *obstacle = NULL;
    uint32_t different = 0;
    for (uint64_t seed; search_next(&comparer->search, &seed);) {
        ArenaMark mark = arena_mark(comparer->arena);

        Trial trial = run_trial(comparer, seed);
        result.trials += trial.verdict != VERDICT_INCONCLUSIVE;
        if (trial.verdict == VERDICT_INCONCLUSIVE && !obstacle)
            obstacle = arena_format(comparer->lasting, "%s: %s", entry, trial.detail);
        if (trial.verdict == VERDICT_DIFFERENT && !different++) {
            result.seed = seed;
            result.message = arena_format(comparer->lasting, "%s, seed %" PRIu64 ": %s", entry,
                                          seed, trial.detail);
        }
        arena_release(comparer->arena, mark);
        if (different && comparer->options->tolerance == 0)
            break;
    }
    if (is_convincing(comparer, different, result.trials))
        return result;
    if (!result.trials)
        return (Comparison){.verdict = VERDICT_INCONCLUSIVE, .message = obstacle};
    return (Comparison){.verdict = VERDICT_SAME, .trials = result.trials};
}

static const Inst *matching_entry_point(Module *module, const Inst *other) {
    const char *name = entry_point_name(other);
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) == entry_point_model(other) &&
            inst_string_equals(entry, ENTRY_POINT_NAME, name))
            return entry;
    return NULL;
}

static const char *unmatched_entry_point(const Comparer *comparer) {
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        FOR_EACH_ENTRY_POINT (entry, comparer->modules[side])
            if (!matching_entry_point(comparer->modules[!side], entry))
                return arena_format(comparer->lasting, "%s is %s", describe_entry(comparer, entry),
                                    side == SIDE_ORIGINAL ? "gone" : "new");
    return NULL;
}

static Comparison compare_all(Comparer *comparer) {
    const char *unmatched = unmatched_entry_point(comparer);
    if (unmatched)
        return (Comparison){VERDICT_DIFFERENT, unmatched, comparer->options->seed, 0};
    if (!comparer->modules[SIDE_ORIGINAL]->sections[SECTION_ENTRY_POINTS].first)
        return (Comparison){.verdict = VERDICT_INCONCLUSIVE, .message = "there is no entry point"};
    Comparison total = {.verdict = VERDICT_SAME};
    FOR_EACH_ENTRY_POINT (entry, comparer->modules[SIDE_ORIGINAL]) {
        ArenaMark mark = arena_mark(comparer->arena);
        comparer->entries[SIDE_ORIGINAL] = entry;
        comparer->entries[SIDE_CHANGED] =
            matching_entry_point(comparer->modules[SIDE_CHANGED], entry);
        Comparison result = compare_entry_points(comparer);
        arena_release(comparer->arena, mark);
        result.trials += total.trials;
        if (result.verdict == VERDICT_DIFFERENT)
            return result;
        if (total.verdict == VERDICT_SAME)
            total = result;
        total.trials = result.trials;
    }
    return total;
}

Comparison compare_modules(Module *original, Module *changed, const CompareOptions *options) {
    Comparer comparer = {
        .arena = original->scratch,
        .lasting = original->arena,
        .options = options,
        .modules = {original, changed},
        .host_changes = options->host_changes ? options->host_changes : changed->host_changes,
        .records_prints = imports_printing(original) && imports_printing(changed),
    };
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        if (comparer.modules[side]->has_decoration_groups)
            flatten_decoration_groups(comparer.modules[side]);
    ArenaMark mark = arena_mark(comparer.arena);
    comparer.hints = hints_gather(comparer.arena, original);
    gather_constants(&comparer);
    Comparison result = compare_all(&comparer);
    arena_release(comparer.arena, mark);
    return result;
}
