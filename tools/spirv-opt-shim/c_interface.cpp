// The spvOptimizer functions, over spvtools::Optimizer. Those for the options are libSPIRV-Tools'.
#include <algorithm>
#include <spirv-tools/optimizer.hpp>

struct spv_optimizer_t : spvtools::Optimizer {
    using Optimizer::Optimizer;
};

// Old headers declare none of this.
extern "C" {

using Consumer = void (*)(spv_message_level_t, const char *, const spv_position_t *, const char *);

spv_optimizer_t *spvOptimizerCreate(spv_target_env env) {
    return new spv_optimizer_t(env);
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer) {
    delete optimizer;
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, Consumer consumer) {
    optimizer->SetMessageConsumer([=](spv_message_level_t level, const char *source,
                                      const spv_position_t &position, const char *message) {
        if (consumer)
            consumer(level, source, &position, message);
    });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer) {
    optimizer->RegisterLegalizationPasses();
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer) {
    optimizer->RegisterPerformancePasses();
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer) {
    optimizer->RegisterSizePasses();
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag) {
    return optimizer->RegisterPassFromFlag(flag);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         size_t flag_count) {
    return optimizer->RegisterPassesFromFlags(std::vector<std::string>(flags, flags + flag_count));
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    size_t flag_count) {
    return optimizer->RegisterPassFromFlag("--preserve-interface") &&
           spvOptimizerRegisterPassesFromFlags(optimizer, flags, flag_count);
}

// The binary is allocated as spvBinaryDestroy frees it.
spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *binary, size_t word_count,
                             spv_binary *optimized_binary, spv_optimizer_options options) {
    *optimized_binary = nullptr;
    std::vector<uint32_t> words;
    if (!optimizer->Run(binary, word_count, &words, options))
        return SPV_ERROR_INTERNAL;
    *optimized_binary = new spv_binary_t{new uint32_t[words.size()], words.size()};
    std::copy(words.begin(), words.end(), (*optimized_binary)->code);
    return SPV_SUCCESS;
}

} // extern "C"
