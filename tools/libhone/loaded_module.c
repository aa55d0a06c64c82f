// A module that is loaded once and specialized many times. Loading is one run and each
// specialization another, from the words that loading left. Nothing writes to those words, so
// threads need no lock, and they are far smaller than the same module in memory.
#include "tools/libhone/specialization.h"

struct hone_module {
    hone_result *loading; // its arena also holds the steps
    Settings settings;    // for each specialization
    uint32_t words[];     // not in the arena, which would reserve many times as much
};

// A result holds all of its run's memory, which is too much for one that stays.

typedef struct Copy {
    const hone_result *from;
    hone_result *to;
} Copy;

static const char *copy_text(Arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

static void copy_contents(void *argument) {
    const Copy *copy = argument;
    Context *context = &copy->to->context;
    for (const Diagnostic *each = copy->from->context.first_diagnostic; each; each = each->next) {
        Diagnostic *diagnostic = context_report(context, each->severity, "%s", each->message);
        diagnostic->source_file = copy_text(&context->arena, each->source_file);
        diagnostic->source_line = each->source_line;
    }
    if (copy->from->log.count)
        result_log(copy->to, "%s", copy->from->log.items);
    copy->to->status = copy->from->status;
}

// All but the words.
static hone_result *copy_report(const hone_result *result) {
    Copy copy = {result, result ? result_create() : NULL};
    if (copy.to)
        context_try(&copy.to->context, copy_contents, &copy);
    return copy.to;
}

// Loading

// Of the steps that lead, those that can do their work before the constants have values.
static void keep_steps_that_run_ahead(Settings *settings, Step *room) {
    uint32_t count = 0;
    // Each run would count the rewrites from its own start.
    for (uint32_t i = 0; settings->max_rewrites == UNLIMITED && i < settings->steps.count; i++) {
        Step step = settings->steps.items[i];
        if (step.row->properties & RUNS_AHEAD)
            room[count++] = step;
        else if (!(step.row->properties & SETS_CONSTANTS))
            break;
    }
    settings->steps.items = room;
    settings->steps.count = settings->steps.capacity = count;
}

// What describes or limits the output is left to the specializations.
static Settings settings_for_loading(Settings settings, Step *room) {
    if (any_step(&settings, ACCEPTS_ILLEGAL_HLSL)) {
        // Such a module cannot be validated, or safely optimized, until it is legal.
        settings.switches &= ~(uint32_t)SWITCH_VALIDATE_INPUT;
        settings.steps.count = 0;
    }
    keep_steps_that_run_ahead(&settings, room);
    if (!settings_have(&settings, SWITCH_VALIDATE_INPUT)) // a later step may be meant to repair it
        settings.switches &= ~(uint32_t)SWITCH_VALIDATE_OUTPUT;
    settings.switches &= ~(uint32_t)(SWITCH_ASSEMBLY | SWITCH_REFLECT | SWITCH_CHECK);
    if (!settings.steps.count)
        settings.switches &= ~(uint32_t)SWITCH_VERIFY;
    settings.switches |= SWITCH_PRESERVE_SPEC_CONSTANTS; // so that every entry's size is checked
    settings.max_rewrites = settings.max_bytes = settings.max_instructions = UNLIMITED;
    settings.options.count = 0; // none is idle for want of a step that comes later
    return settings;
}

static hone_result *load(const Settings *settings, const uint32_t *words, size_t word_count) {
    Step *room = calloc(settings->steps.count + 1, sizeof *room);
    if (!room)
        return NULL;
    hone_optimizer loader = {.settings = settings_for_loading(*settings, room)};
    hone_result *result = hone_optimizer_run(&loader, words, word_count);
    free(room);
    return result;
}

// A flag that the optimizer gets later may reorder its steps.
static void copy_steps(void *argument) {
    hone_module *module = argument;
    Settings *settings = &module->settings;
    settings->steps.items = arena_copy(&module->loading->context.arena, settings->steps.items,
                                       settings->steps.count * sizeof(Step));
}

static hone_module *module_from(const hone_result *loading, const Settings *settings) {
    size_t word_count = 0;
    const uint32_t *words = hone_result_words(loading, &word_count);
    hone_module *module = malloc(sizeof *module + word_count * sizeof *words);
    if (!module)
        return NULL;
    *module = (hone_module){.loading = copy_report(loading), .settings = *settings};
    if (!module->loading || !context_try(&module->loading->context, copy_steps, module)) {
        hone_module_destroy(module);
        return NULL;
    }
    if (words)
        module->loading->output =
            (Binary){memcpy(module->words, words, word_count * sizeof *words), word_count};
    if (!any_step(settings, ACCEPTS_ILLEGAL_HLSL))
        module->settings.switches |= SWITCH_INPUT_IS_LOADED;
    return module;
}

hone_module *hone_optimizer_load(const hone_optimizer *optimizer, const uint32_t *words,
                                 size_t word_count) {
    if (!optimizer)
        return NULL;
    hone_result *loading = load(&optimizer->settings, words, word_count);
    hone_module *module = module_from(loading, &optimizer->settings);
    hone_result_destroy(loading);
    return module;
}

const hone_result *hone_module_result(const hone_module *module) {
    return module ? module->loading : NULL;
}

hone_result *hone_module_specialize(const hone_module *module, const hone_specialization *values) {
    size_t word_count = 0;
    const uint32_t *words = hone_result_words(hone_module_result(module), &word_count);
    return words ? run_specialized(&module->settings, words, word_count, values)
                 : copy_report(hone_module_result(module));
}

void hone_module_destroy(hone_module *module) {
    if (module)
        hone_result_destroy(module->loading);
    free(module);
}
