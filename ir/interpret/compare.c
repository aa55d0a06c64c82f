// Runs trials on each entry point, and draws a verdict from their results and their coverage.
#include "ir/interpret/compare.h"

#include "ir/core/ir.h"
#include "ir/host/host_changes.h"
#include "ir/interpret/trial.h"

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

static void add_open_constant(Comparer *comparer, const Inst *constant) {
    uint32_t spec_id = decoration_value(constant, SpvDecorationSpecId, 0);
    Numeric shape;
    if (!numeric_shape(constant->type, &shape) || was_frozen_apart(comparer->host_changes, spec_id))
        return;
    OpenConstant open = {spec_id, {shape.kind, shape.width}, spec_scalar_default(constant)};
    for (uint32_t i = 0; i < comparer->pinned.count; i++) {
        if (comparer->pinned.items[i].spec_id != spec_id)
            continue;
        if (i < comparer->fixed_count)
            return;
        open.by_default = comparer->pinned.items[i].bits;
        break;
    }
    PUSH(comparer->arena, &comparer->open, open);
}

// Of those with one id, the largest default comes first: a workgroup's size often has a twin whose
// default is the real one.
static int compare_open_constants(const void *left, const void *right) {
    const OpenConstant *a = left, *b = right;
    if (a->spec_id != b->spec_id)
        return a->spec_id < b->spec_id ? -1 : 1;
    if (a->by_default != b->by_default)
        return a->by_default > b->by_default ? -1 : 1;
    return (b->leaf.width << 8 | b->leaf.kind) - (a->leaf.width << 8 | a->leaf.kind);
}

static void gather_constants(Comparer *comparer) {
    const CompareOptions *options = comparer->options;

    for (uint32_t i = 0; comparer->host_changes && i < comparer->host_changes->frozen.count; i++) {
        FrozenConstant frozen = comparer->host_changes->frozen.items[i];
        if (!was_frozen_apart(comparer->host_changes, frozen.spec_id))
            PUSH(comparer->arena, &comparer->pinned, (PinnedConstant){frozen.spec_id, frozen.bits});
    }
    for (uint32_t i = 0; i < options->pinned_count; i++)
        PUSH(comparer->arena, &comparer->pinned, options->pinned[i]);
    comparer->fixed_count = comparer->pinned.count;
    for (uint32_t i = comparer->host_changes ? comparer->host_changes->defaults.count : 0; i-- > 0;)
        PUSH(comparer->arena, &comparer->pinned, comparer->host_changes->defaults.items[i]);
    FOR_EACH_GLOBAL (inst, comparer->modules[SIDE_ORIGINAL])
        if (is_spec_scalar(inst) && has_decoration(inst, SpvDecorationSpecId))
            add_open_constant(comparer, inst);
    SORT(&comparer->open, compare_open_constants);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < comparer->open.count; i++)
        if (!kept || comparer->open.items[kept - 1].spec_id != comparer->open.items[i].spec_id)
            comparer->open.items[kept++] = comparer->open.items[i];
    comparer->open.count = kept;
}

static bool imports_printing(const Module *module) {
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS])
        if (is_print_import(import))
            return true;
    return false;
}

static const char *describe_entry(const Comparer *comparer, const Inst *entry) {
    return arena_format(comparer->arena, "%s entry point '%s'",
                        enumerant_name(OPERAND_KIND_EXECUTION_MODEL, entry_point_model(entry)),
                        entry_point_name(entry));
}

static const char *describe_obstacle(const Comparer *comparer, const Trial *trial) {
    if (trial->stage == comparer)
        return arena_format(comparer->lasting, "%s", trial->detail);
    return arena_format(comparer->lasting, "at the %s stage, %s",
                        stage_kind_name(entry_point_stage(trial->stage->entries[SIDE_ORIGINAL])),
                        trial->detail);
}

// NULL if enough has run for "no difference" to mean something.
static const char *shortfall(const Comparer *comparer, uint32_t trials, const char *obstacle) {
    const Coverage *coverage = &comparer->search.coverage;
    uint32_t stores = coverage->total[COVER_STORE], run = coverage->covered[COVER_STORE];
    if (!trials && obstacle)
        return obstacle;
    if (comparer->search.observed && 2 * run >= stores)
        return NULL;
    const char *missed = coverage_missed_stores(comparer->lasting, coverage);
    const char *text = arena_format(
        comparer->lasting, "only %u of %u stores left a result to compare; not reached: %s", run,
        stores, missed);
    return obstacle ? arena_format(comparer->lasting, "%s. In some trials, %s", text, obstacle)
                    : text;
}

// Under a tolerance, rounding may be to blame for a difference that is small or follows a close
// call. Such differences count only if more than a quarter of the trials show one.
static Comparison compare_entry_points(Comparer *comparer) {
    const char *entry = describe_entry(comparer, comparer->entries[SIDE_ORIGINAL]);
    Search *search = &comparer->search;
    Coverage coverage = coverage_create(comparer->arena, comparer->entries[SIDE_ORIGINAL],
                                        comparer->pinned.items, comparer->fixed_count);
    *search = search_start(comparer->lasting, comparer->options, &comparer->hints, coverage,
                           comparer->modules[SIDE_ORIGINAL]);
    trials_prepare(comparer);

    Comparison result = {.verdict = VERDICT_SAME};
    const char *obstacle = NULL;
    uint32_t different = 0;
    while (result.verdict == VERDICT_SAME && search_next(search)) {
        ArenaMark mark = arena_mark(comparer->arena);
        Trial trial = trial_run(comparer);
        result.trials += trial.verdict != VERDICT_INCONCLUSIVE && trial.detail;
        if (trial.verdict == VERDICT_INCONCLUSIVE && !obstacle)
            obstacle = describe_obstacle(comparer, &trial);
        if (trial.verdict == VERDICT_DIFFERENT && (!different++ || trial.is_beyond_doubt)) {
            result.seed = search->recipe;
            result.message =
                arena_format(comparer->lasting, "%s, seed %s: %s",
                             describe_entry(comparer, trial.stage->entries[SIDE_ORIGINAL]),
                             recipe_text(comparer->arena, &search->recipe), trial.detail);
            result.verdict = trial.is_beyond_doubt ? VERDICT_DIFFERENT : VERDICT_SAME;
        }
        arena_release(comparer->arena, mark);
    }
    result.blocks = search->coverage.total[COVER_BLOCK];
    result.blocks_run = search->coverage.covered[COVER_BLOCK];
    result.stores = search->coverage.total[COVER_STORE];
    result.stores_run = search->coverage.covered[COVER_STORE];
    if (result.verdict == VERDICT_DIFFERENT || 4 * different > result.trials) {
        result.verdict = VERDICT_DIFFERENT;
        return result;
    }
    const char *lack = shortfall(comparer, result.trials, obstacle);
    result.verdict = lack ? VERDICT_INCONCLUSIVE : VERDICT_SAME;
    result.message = lack ? arena_format(comparer->lasting, "%s: %s", entry, lack) : NULL;
    return result;
}

static const Inst *matching_entry_point(const Comparer *comparer, Side side, const Inst *other) {
    const char *name = host_changes_old_name(comparer->host_changes, other);
    FOR_EACH_ENTRY_POINT (entry, comparer->modules[side])
        if (entry_point_model(entry) == entry_point_model(other) &&
            !strcmp(host_changes_old_name(comparer->host_changes, entry), name))
            return entry;
    return NULL;
}

static const char *unmatched_entry_point(const Comparer *comparer) {
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        FOR_EACH_ENTRY_POINT (entry, comparer->modules[side])
            if (!matching_entry_point(comparer, !side, entry))
                return arena_format(comparer->lasting, "%s is %s", describe_entry(comparer, entry),
                                    side == SIDE_ORIGINAL ? "gone" : "new");
    return NULL;
}

static void add_up(Comparison *total, const Comparison *part) {
    total->trials += part->trials;
    total->blocks += part->blocks;
    total->blocks_run += part->blocks_run;
    total->stores += part->stores;
    total->stores_run += part->stores_run;
    if (total->verdict == VERDICT_SAME || part->verdict == VERDICT_DIFFERENT) {
        total->verdict = part->verdict;
        total->message = part->message;
        total->seed = part->seed;
    }
}

static void choose_entry_point(Comparer *comparer, const Inst *entry) {
    comparer->entries[SIDE_ORIGINAL] = entry;
    comparer->entries[SIDE_CHANGED] = matching_entry_point(comparer, SIDE_CHANGED, entry);
}

static void add_comparison(Comparison *total, Comparer *comparer) {
    if (total->verdict == VERDICT_DIFFERENT)
        return;
    ArenaMark mark = arena_mark(comparer->arena);
    Comparison part = compare_entry_points(comparer);
    arena_release(comparer->arena, mark);
    add_up(total, &part);
}

// The stages of a pipeline are left out if it `is_of_pipeline`.
static Comparison compare_apart(Comparer *comparer, bool is_of_pipeline) {
    const char *unmatched = unmatched_entry_point(comparer);
    if (unmatched)
        return (Comparison){
            .verdict = VERDICT_DIFFERENT, .message = unmatched, .seed = comparer->options->seed};
    if (!comparer->modules[SIDE_ORIGINAL]->sections[SECTION_ENTRY_POINTS].first)
        return (Comparison){.verdict = VERDICT_INCONCLUSIVE, .message = "there is no entry point"};
    Comparison total = {.verdict = VERDICT_SAME};
    FOR_EACH_ENTRY_POINT (entry, comparer->modules[SIDE_ORIGINAL]) {
        if (is_of_pipeline && entry_point_stage(entry) != STAGE_KIND_COUNT)
            continue;
        choose_entry_point(comparer, entry);
        add_comparison(&total, comparer);
    }
    return total;
}

static void comparer_init(Comparer *comparer, Module *original, Module *changed,
                          const CompareOptions *options) {
    *comparer = (Comparer){
        .arena = original->scratch,
        .lasting = original->arena,
        .options = options,
        .modules = {original, changed},
        .host_changes = options->host_changes ? options->host_changes : changed->host_changes,
        .records_prints = imports_printing(original) && imports_printing(changed),
    };
    for (Side side = SIDE_ORIGINAL; side <= SIDE_CHANGED; side++)
        if (comparer->modules[side]->has_decoration_groups)
            flatten_decoration_groups(comparer->modules[side]);
    comparer->hints = hints_gather(comparer->arena, original);
    gather_constants(comparer);
}

Comparison compare_modules(Module *original, Module *changed, const CompareOptions *options) {
    ArenaMark mark = arena_mark(original->scratch);
    Comparer comparer;
    comparer_init(&comparer, original, changed, options);
    Comparison result = compare_apart(&comparer, false);
    arena_release(original->scratch, mark);
    return result;
}

// Pipelines

static Handover handover_of(const Inst *entry, const Comparer *next) {
    StageKind kind = entry_point_stage(entry);
    if (entry_point_model(entry) == SpvExecutionModelTaskEXT && next)
        return HANDOVER_PAYLOAD;
    if (kind == STAGE_TASK || kind == STAGE_FRAGMENT)
        return HANDOVER_NONE;
    return next && entry_point_stage(next->entries[SIDE_ORIGINAL]) != STAGE_FRAGMENT
               ? HANDOVER_TO_STAGE
               : HANDOVER_TO_RASTERIZER;
}

// Returns the first. A kind that the pipeline lacks has no modules.
static Comparer *chain_stages(Comparer *by_kind) {
    Comparer *next = NULL;
    for (StageKind kind = STAGE_KIND_COUNT; kind-- > 0;) {
        Comparer *stage = &by_kind[kind];
        if (!stage->modules[SIDE_ORIGINAL])
            continue;
        stage->handover = handover_of(stage->entries[SIDE_ORIGINAL], next);
        stage->next = next;
        if (next)
            next->previous = stage;
        next = stage;
    }
    return next;
}

Comparison compare_pipelines(const ModulePair *pairs, uint32_t count) {
    Arena *scratch = pairs->original->scratch;
    ArenaMark mark = arena_mark(scratch);
    Comparer *by_kind = NEW_ARRAY(scratch, Comparer, STAGE_KIND_COUNT);
    Comparison total = {.verdict = VERDICT_SAME};
    for (const ModulePair *pair = pairs; pair != pairs + count; pair++) {
        Comparer comparer;
        comparer_init(&comparer, pair->original, pair->changed, &pair->options);
        Comparison others = compare_apart(&comparer, true);
        add_up(&total, &others);
        FOR_EACH_ENTRY_POINT (entry, pair->original) {
            choose_entry_point(&comparer, entry);
            if (entry_point_stage(entry) != STAGE_KIND_COUNT)
                by_kind[entry_point_stage(entry)] = comparer;
        }
    }
    for (Comparer *stage = chain_stages(by_kind); stage; stage = stage->next)
        add_comparison(&total, stage);
    arena_release(scratch, mark);
    return total;
}
