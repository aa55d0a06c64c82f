#include "tools/libhone/specialization.h"

typedef struct Plan {
    Context *context;
    const hone_specialization *values;
    Settings *settings; // gets one more step, ahead of its own
} Plan;

// The host's structs may be Vulkan's under a cast, so they are copied out, never read in place.
static SpecSettings settings_from(Context *context, const hone_specialization *values) {
    hone_specialization info = {0};
    if (values)
        memcpy(&info, values, sizeof info);
    if (info.entry_count && !info.entries)
        context_fail(context, "the specialization has an entry count of %u, but no entries",
                     info.entry_count);
    if (info.data_size && !info.data)
        context_fail(context, "the specialization has a data size of %zu, but no data",
                     info.data_size);

    SpecSettings settings = {0};
    for (uint32_t i = 0; i < info.entry_count; i++) {
        hone_specialization_entry entry;
        memcpy(&entry, &info.entries[i], sizeof entry);
        if (entry.offset >= info.data_size || entry.size > info.data_size - entry.offset)
            context_fail(context,
                         "specialization constant %u, of size %zu at offset %u, is not within the "
                         "data, whose size is %zu",
                         entry.constant_id, entry.size, entry.offset, info.data_size);
        PUSH(&context->arena, &settings,
             (SpecSetting){.id = entry.constant_id,
                           .bytes = (const char *)info.data + entry.offset,
                           .size = entry.size});
    }
    spec_settings_sort(&settings);
    return settings;
}

static void add_first_step(void *argument) {
    const Plan *plan = argument;
    Arena *arena = &plan->context->arena;
    SpecSettings *values = NEW(arena, SpecSettings);
    *values = settings_from(plan->context, plan->values);

    Settings *settings = plan->settings;
    uint32_t count = settings->steps.count + 1;
    Step *steps = NEW_ARRAY(arena, Step, count);
    steps[0] = (Step){&row_specialize, values};
    for (uint32_t i = 1; i < count; i++)
        steps[i] = settings->steps.items[i - 1];
    settings->steps.items = steps;
    settings->steps.count = settings->steps.capacity = count;
    settings->step_properties |= row_specialize.properties;
}

hone_result *run_specialized(const Settings *settings, const uint32_t *words, size_t word_count,
                             const hone_specialization *values) {
    hone_result *planning = result_create();
    if (!planning)
        return NULL;
    hone_optimizer specializer = {.settings = *settings};
    Plan plan = {&planning->context, values, &specializer.settings};
    if (!context_try(plan.context, add_first_step, &plan))
        return planning;
    hone_result *result = hone_optimizer_run(&specializer, words, word_count);
    hone_result_destroy(planning);
    return result;
}

hone_result *hone_optimizer_specialize(const hone_optimizer *optimizer, const uint32_t *words,
                                       size_t word_count, const hone_specialization *values) {
    return optimizer ? run_specialized(&optimizer->settings, words, word_count, values) : NULL;
}
