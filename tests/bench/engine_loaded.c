// Specializes a module that the process loads once, so every job must name the same one, and the
// first job's time includes the loading. The first flag is a list of numbers with commas between
// them: the 32-bit values of the constants 0, 1 and so on.
#include "tests/bench/engine.h"

#include <stdlib.h>

#include "tools/libhone/hone.h"

enum { MAX_CONSTANTS = 64 };

struct Engine {
    uint32_t data[MAX_CONSTANTS];
    hone_specialization_entry entries[MAX_CONSTANTS];
    hone_specialization values;
    hone_optimizer *optimizer;
    hone_module *module;
    hone_result *result;
};

static bool read_values(Engine *engine, char *list) {
    uint32_t count = 0;
    for (; *list && count < MAX_CONSTANTS; list += *list == ',', count++) {
        engine->data[count] = (uint32_t)strtoul(list, &list, 10);
        engine->entries[count] = (hone_specialization_entry){
            count, count * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    }
    engine->values =
        (hone_specialization){count, engine->entries, sizeof engine->data, engine->data};
    return !*list;
}

Engine *engine_create(char **flags, int flag_count) {
    static Engine engine;
    if (engine.optimizer)
        return &engine;
    engine.optimizer = hone_optimizer_create();
    bool ready = flag_count && read_values(&engine, flags[0]);
    for (int i = 1; ready && i < flag_count; i++)
        ready = hone_optimizer_add_flag(engine.optimizer, flags[i]);
    return ready ? &engine : NULL;
}

const uint32_t *engine_run(Engine *engine, const uint32_t *words, size_t word_count,
                           size_t *result_count) {
    if (!engine->module)
        engine->module = hone_optimizer_load(engine->optimizer, words, word_count);
    engine->result = hone_module_specialize(engine->module, &engine->values);
    return hone_result_words(engine->result, result_count);
}

void engine_destroy(Engine *engine) {
    hone_result_destroy(engine->result);
}
