// The only file of the project that uses SPIRV-Tools' optimizer.

extern "C" {
#include "tests/bench/engine.h"
}

#include <spirv-tools/optimizer.hpp>

struct Engine {
    spvtools::Optimizer optimizer{SPV_ENV_UNIVERSAL_1_6};
    spvtools::OptimizerOptions options;
    std::vector<uint32_t> result;
};

Engine *engine_create(char **flags, int flag_count) {
    auto *engine = new Engine;
    std::vector<std::string> passes;
    for (int i = 0; i < flag_count; i++) {
        if (std::string(flags[i]) == "--skip-validation")
            engine->options.set_run_validator(false);
        else
            passes.push_back(flags[i]);
    }
    engine->optimizer.SetMessageConsumer([](auto...) {});
    if (engine->optimizer.RegisterPassesFromFlags(passes))
        return engine;
    delete engine;
    return nullptr;
}

const uint32_t *engine_run(Engine *engine, const uint32_t *words, size_t word_count,
                           size_t *result_count) {
    if (!engine->optimizer.Run(words, word_count, &engine->result, engine->options))
        return nullptr;
    *result_count = engine->result.size();
    return engine->result.data();
}

void engine_destroy(Engine *engine) {
    delete engine;
}
