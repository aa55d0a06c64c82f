#include "tests/bench/engine.h"

#include <stdlib.h>

#include "tools/libhone/hone.h"

struct Engine {
    hone_optimizer *optimizer;
    hone_result *result;
};

Engine *engine_create(char **flags, int flag_count) {
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return NULL;
    engine->optimizer = hone_optimizer_create();
    bool ready = engine->optimizer != NULL;
    for (int i = 0; ready && i < flag_count; i++)
        ready = hone_optimizer_add_flag(engine->optimizer, flags[i]);
    if (ready)
        return engine;
    engine_destroy(engine);
    return NULL;
}

const uint32_t *engine_run(Engine *engine, const uint32_t *words, size_t word_count,
                           size_t *result_count) {
    engine->result = hone_optimizer_run(engine->optimizer, words, word_count);
    return hone_result_words(engine->result, result_count);
}

void engine_destroy(Engine *engine) {
    hone_result_destroy(engine->result);
    hone_optimizer_destroy(engine->optimizer);
    free(engine);
}
