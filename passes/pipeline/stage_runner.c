// A pipeline is checked as late as it can be, since a pass may be what makes its stages match: the
// links before the first rewrite across them, and the layout before a target renumbers it.

#include "passes/pipeline/stage_runner.h"

#include "ir/core/intern.h"
#include "ir/edit/settle.h"
#include "passes/stages/link.h"
#include "passes/stages/passes.h"

// A constant needs a round for each link that it crosses, and what it folds away one more.
enum { MAX_LINK_ROUNDS = 2 * STAGE_KIND_COUNT };

#define FOR_EACH_MODULE_INDEX(index, runner)                                                       \
    for (uint32_t index = 0; index < (runner)->pipeline.module_count; index++)

static bool is_sound(const StageRunner *runner) {
    FOR_EACH_MODULE_INDEX (index, runner)
        if (runner->pipeline.modules[index]->context->error_count)
            return false;
    return true;
}

static const PassOptions *options_of(const StageRunner *runner) {
    return &runner->runners->options;
}

// A pass may have replaced an entry point.
static bool find_stages(StageRunner *runner) {
    return is_sound(runner) && pipeline_find_stages(&runner->pipeline);
}

static void run_in_module(StageRunner *runner, uint32_t index, const PassRow *row,
                          const void *argument) {
    runner->changed[index] |= run_row(&runner->runners[index], row, argument);
}

static bool run_in_each(StageRunner *runner, const PassRow *row, const void *argument) {
    FOR_EACH_MODULE_INDEX (index, runner)
        run_in_module(runner, index, row, argument);
    return find_stages(runner);
}

// Passes across stages

typedef struct StagePass {
    const char *name;
    bool (*on_link)(const Pipeline *pipeline, const Stage *producer, const PassOptions *options);
    bool (*on_all)(const Pipeline *pipeline);
} StagePass;

#define LINK_PASS(function) (&(const StagePass){#function, .on_link = (function)})
#define LAYOUT_PASS(function) (&(const StagePass){#function, .on_all = (function)})

// The modules that a pass may change, each once. With no producer, all of them.
static uint32_t find_involved(StageRunner *runner, const Stage *producer, Runner **involved) {
    uint32_t count = 0;
    FOR_EACH_STAGE (stage, &runner->pipeline) {
        bool is_new = !producer || stage == producer || stage == producer + 1;
        for (uint32_t at = 0; at < count; at++)
            is_new &= involved[at]->module != stage->module;
        if (is_new)
            involved[count++] = &runner->runners[stage->module_index];
    }
    return count;
}

// The observers see the modules only once all of them are settled.
static bool run_stage_pass(StageRunner *runner, const StagePass *pass, const Stage *producer) {
    Runner *involved[STAGE_KIND_COUNT];
    ArenaMark marks[STAGE_KIND_COUNT];
    uint32_t count = find_involved(runner, producer, involved);
    for (uint32_t at = 0; at < count; at++) {
        marks[at] = arena_mark(involved[at]->module->scratch);
        if (involved[at]->before_pass)
            involved[at]->before_pass(involved[at], pass->name);
    }
    bool changed = count && may_rewrite(involved[0]->module, pass->name, NULL) &&
                   (producer ? pass->on_link(&runner->pipeline, producer, options_of(runner))
                             : pass->on_all(&runner->pipeline));
    for (uint32_t at = 0; at < count && changed; at++) {
        intern_forget_all(involved[at]->module);
        module_complete_interfaces(involved[at]->module);
        runner->changed[involved[at] - runner->runners] = true;
    }
    for (uint32_t at = 0; at < count; at++) {
        if (involved[at]->after_pass)
            involved[at]->after_pass(involved[at], pass->name, changed);
        arena_release(involved[at]->module->scratch, marks[at]);
    }
    return changed;
}

// From the last link to the first, the way that being unread spreads.
static void run_on_links(StageRunner *runner, const StagePass *pass) {
    for (uint32_t at = runner->pipeline.stage_count; at-- > 0;)
        if (stage_has_link(&runner->pipeline.stages[at]))
            run_stage_pass(runner, pass, &runner->pipeline.stages[at]);
}

// Checks

static bool check_links_once(StageRunner *runner) {
    if (!runner->has_checked_links) {
        check_primitives(&runner->pipeline);
        check_links(&runner->pipeline, options_of(runner), true);
    }
    runner->has_checked_links = true;
    return is_sound(runner);
}

static void check_layout_once(StageRunner *runner) {
    if (!runner->has_checked_layout)
        check_layout(&runner->pipeline, options_of(runner));
    runner->has_checked_layout = true;
}

// Optimizing

static bool trim_link(StageRunner *runner, const Stage *producer) {
    if (producer->kind == STAGE_TASK)
        return run_stage_pass(runner, LINK_PASS(remove_unread_payload), producer);
    if (!stage_has_link(producer))
        return false;
    bool changed = run_stage_pass(runner, LINK_PASS(remove_unread_varyings), producer);
    return run_stage_pass(runner, LINK_PASS(forward_varyings), producer) || changed;
}

static bool optimize_link(StageRunner *runner, const Stage *producer, const PassRow *row) {
    bool changed = trim_link(runner, producer);
    Runner *involved[STAGE_KIND_COUNT];
    uint32_t count = changed ? find_involved(runner, producer, involved) : 0;
    for (uint32_t at = 0; at < count; at++)
        run_in_module(runner, (uint32_t)(involved[at] - runner->runners), row, NULL);
    return changed;
}

static bool optimize_stages(StageRunner *runner, const PassRow *row) {
    if (!run_in_each(runner, row, NULL) || !check_links_once(runner))
        return false;
    bool changed = true;
    for (int round = 0; round < MAX_LINK_ROUNDS && changed; round++) {
        changed = false;
        for (uint32_t at = runner->pipeline.stage_count; at-- > 0;)
            changed |= optimize_link(runner, &runner->pipeline.stages[at], row);
    }
    return is_sound(runner);
}

static void compact_once(StageRunner *runner) {
    if (runner->compacts_locations && !runner->has_compacted)
        run_on_links(runner, LINK_PASS(compact_locations));
    runner->has_compacted = true;
}

// Porting

static bool clips_natively(const PassOptions *options) {
    return options->features & FEATURE_CLIP_DISTANCES || options->assumptions & ASSUME_NO_CLIPPING;
}

// The port would do the first of these itself, but with no view of the other stage.
static bool prepare_for_webgpu(StageRunner *runner) {
    if (!run_in_each(runner, &row_freeze_sizing_constants, NULL) ||
        !run_in_each(runner, &row_flatten_interfaces, NULL))
        return false;
    run_on_links(runner, LINK_PASS(remove_unread_varyings));
    compact_once(runner);
    ClipVaryings clip = plan_clip_varyings(&runner->pipeline);
    if (clip.count && !clips_natively(options_of(runner)) &&
        !run_in_each(runner, &row_move_clip_distances, &clip))
        return false;
    run_stage_pass(runner, LAYOUT_PASS(equalize_buffer_sizes), NULL);
    return run_in_each(runner, &row_merge_components, NULL);
}

// Direct3D links by position, so there the stages must have the same varyings.
static bool prepare_for_cross_compiler(StageRunner *runner) {
    run_on_links(runner, LINK_PASS(remove_unread_varyings));
    compact_once(runner);
    return is_sound(runner);
}

static bool port_stages(StageRunner *runner, const PassRow *row, const TargetArgument *argument) {
    bool is_for_webgpu = argument->target == TARGET_WEBGPU;
    if (!run_in_each(runner, &row_prune, NULL))
        return false;
    check_layout_once(runner);
    if (!check_links_once(runner) ||
        !(is_for_webgpu ? prepare_for_webgpu : prepare_for_cross_compiler)(runner))
        return false;
    run_on_links(runner, LINK_PASS(match_varyings));
    if (!run_in_each(runner, row, argument))
        return false;
    if (is_for_webgpu)
        run_stage_pass(runner, LAYOUT_PASS(separate_bindings), NULL);
    return is_sound(runner);
}

bool stage_runner_start(StageRunner *runner) {
    FOR_EACH_MODULE_INDEX (index, runner)
        module_begin_editing(runner->pipeline.modules[index]);
    return find_stages(runner);
}

bool stage_runner_run_row(StageRunner *runner, const PassRow *row, const void *argument) {
    if (row->properties & NAMES_TARGET)
        runner->target = argument;
    if (row->properties & OPTIMIZES_STAGES)
        return optimize_stages(runner, row);
    if (row->properties & RUNS_LAST)
        return port_stages(runner, row, argument);
    return run_in_each(runner, row, argument);
}

bool stage_runner_finish(StageRunner *runner) {
    if (runner->has_checked_links)
        check_links(&runner->pipeline, options_of(runner), false);
    check_layout_once(runner);
    if (!check_links_once(runner))
        return false;
    compact_once(runner);
    if (runner->target)
        check_stages_for_target(&runner->pipeline, runner->target->target);
    return is_sound(runner);
}
