// Calls the stand-in as compilers call the original.
#include <cstdio>
#include <cstdlib>
#include <spirv-tools/optimizer.hpp>
#include <sstream>

using namespace spvtools;

struct spvtools::opt::DescriptorSetAndBinding {
    uint32_t descriptor_set, binding;
};

// Old headers lack these.
extern "C" {
struct spv_optimizer_t;
#ifndef HAVE_RegisterSizePasses_bool
spv_optimizer_t *spvOptimizerCreate(spv_target_env);
void spvOptimizerDestroy(spv_optimizer_t *);
bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *, const char *);
void spvOptimizerRegisterSizePasses(spv_optimizer_t *);
spv_result_t spvOptimizerRun(spv_optimizer_t *, const uint32_t *, size_t, spv_binary *,
                             spv_optimizer_options);
#endif
}

namespace {

int failures;

#define CHECK(condition)                                                                           \
    ((condition)                                                                                   \
         ? 0                                                                                       \
         : (failures++, std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition)))

const std::string FRAGMENT = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %unread %read %colour
    OpExecutionMode %main OriginUpperLeft
    OpName %unread "unread"
    OpName %uniform "uniform"
    OpName %Block "Block"
    OpDecorate %unread Location 0
    OpDecorate %read Location 1
    OpDecorate %colour Location 0
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpMemberDecorate %Block 1 Offset 16
    OpDecorate %uniform DescriptorSet 0
    OpDecorate %uniform Binding 0
    OpDecorate %scale SpecId 7
    OpDecorate %idle SpecId 8
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %Block = OpTypeStruct %float %vec4
    %scale = OpSpecConstant %float 3
    %idle = OpSpecConstant %float 4
    %to_block = OpTypePointer Uniform %Block
    %to_input = OpTypePointer Input %float
    %to_output = OpTypePointer Output %float
    %uniform = OpVariable %to_block Uniform
    %unread = OpVariable %to_input Input
    %read = OpVariable %to_input Input
    %colour = OpVariable %to_output Output
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %x = OpLoad %float %read
    %dead = OpFAdd %float %x %x
    %y = OpFMul %float %x %scale
    OpStore %colour %y
    OpReturn
    OpFunctionEnd)";

const std::string VERTEX = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %first %second
    OpName %first "first"
    OpName %second "second"
    OpDecorate %first Location 0
    OpDecorate %second Location 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %one = OpConstant %float 1
    %to_output = OpTypePointer Output %float
    %first = OpVariable %to_output Output
    %second = OpVariable %to_output Output
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpStore %first %one
    OpStore %second %one
    OpReturn
    OpFunctionEnd)";

bool has(const std::string &text, const char *part) {
    return text.find(part) != std::string::npos;
}

std::vector<uint32_t> assembled(const std::string &text) {
    std::vector<uint32_t> words;
    CHECK(SpirvTools(SPV_ENV_VULKAN_1_0).Assemble(text, &words));
    return words;
}

struct Trial {
    Optimizer optimizer{SPV_ENV_VULKAN_1_0};
    OptimizerOptions options;
    std::string messages;

    Trial() {
        optimizer.SetMessageConsumer([this](spv_message_level_t, const char *,
                                            const spv_position_t &,
                                            const char *message) { messages += message; });
    }

    Trial &with(Optimizer::PassToken &&pass) {
        optimizer.RegisterPass(std::move(pass));
        return *this;
    }

    // Empty if the run fails. It works in place, as every compiler has it do.
    std::string run(const std::string &text = FRAGMENT) {
        std::vector<uint32_t> words = assembled(text);
        std::string listing;
        if (optimizer.Run(words.data(), words.size(), &words, options))
            SpirvTools(SPV_ENV_VULKAN_1_0)
                .Disassemble(words, &listing, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
        return listing;
    }
};

void test_recipes_and_options() {
    Trial trial;
    CHECK(has(trial.run(), "OpFAdd"));
    trial.optimizer.RegisterLegalizationPasses().RegisterPerformancePasses().RegisterSizePasses();
    std::string text = trial.run();
    CHECK(has(text, "OpFMul") && !has(text, "OpFAdd") && !has(text, "%uniform") &&
          !has(text, "SpecId 8"));
    trial.options.set_preserve_bindings(true);
    CHECK(has(trial.run(), "%uniform") && !has(trial.run(), "SpecId 8"));
    trial.options.set_preserve_spec_constants(true);
    CHECK(has(trial.run(), "SpecId 8"));
    CHECK(trial.messages.empty());
    trial.options.set_max_id_bound(5);
    CHECK(trial.run().empty() && !trial.messages.empty());
    CHECK(has(Trial().with(CreateAggressiveDCEPass(true)).run(), "%unread"));
    CHECK(!has(Trial().with(CreateAggressiveDCEPass(false)).run(), "%unread"));
}

void test_validation() {
    std::string packed = FRAGMENT;
    packed.replace(packed.find("Offset 16"), 9, "Offset 4");
    Trial trial;
    CHECK(trial.run(packed).empty() && has(trial.messages, "Block"));
    ValidatorOptions validator;
    validator.SetScalarBlockLayout(true);
    trial.options.set_validator_options(validator);
    CHECK(!trial.run(packed).empty());
    validator.SetUniversalLimit(spv_validator_limit_max_struct_members, 1);
    trial.options.set_validator_options(validator);
    CHECK(trial.run(packed).empty());
    trial.messages.clear();
    trial.options.set_run_validator(false);
    CHECK(!trial.run(packed).empty() && trial.messages.empty());
}

void test_flags() {
    Trial trial;
    CHECK(trial.optimizer.RegisterPassesFromFlags({"--strip-debug", "-O"}));
    CHECK(!has(trial.run(), "OpName"));
    CHECK(!trial.optimizer.RegisterPassFromFlag("--loop-peeling") &&
          has(trial.messages, "--loop-peeling"));
    CHECK(!trial.optimizer.RegisterPassFromFlag("bare") && has(trial.messages, "'bare'"));
    CHECK(trial.optimizer.GetPassNames().size() == 2);
    std::ostringstream printed;
    trial.optimizer.SetPrintAll(&printed);
    CHECK(!trial.run().empty() && has(printed.str(), "OpFAdd"));

    setenv("SPIRV_HONE_FLAGS", " --verify  --specialize 7:5 ", 1);
    CHECK(has(Trial().run(), "OpConstant %float 5"));
    setenv("SPIRV_HONE_FLAGS", "--nonsense", 1);
    CHECK(trial.run().empty() && has(trial.messages, "SPIRV_HONE_FLAGS"));
    unsetenv("SPIRV_HONE_FLAGS");
}

void test_factories_with_arguments() {
    using Texts = std::unordered_map<uint32_t, std::string>;
    using Words = std::unordered_map<uint32_t, std::vector<uint32_t>>;
    std::string text =
        Trial().with(CreateSetSpecConstantDefaultValuePass(Texts{{7, "2.5"}, {8, "6"}})).run();
    CHECK(has(text, "%float 2.5") && has(text, "%float 6"));
    CHECK(has(Trial().with(CreateSetSpecConstantDefaultValuePass(Words{{7, {0x3F000000}}})).run(),
              "%float 0.5"));
    Trial trial;
    trial.with(CreateSetSpecConstantDefaultValuePass(Texts{})).with(CreateNullPass());
    trial.with(CreateReduceLoadSizePass(1.1)).with(CreateScalarReplacementPass(100));
    trial.with(CreateLoopUnrollPass(true)).with(CreateLoopUnrollPass(false, 2));
    trial.with(CreateConvertToSampledImagePass({{3, 4}, {3, 5}}));
    CHECK(!trial.run().empty());
    CHECK(trial.with(CreateLoopPeelingPass()).run().empty() &&
          has(trial.messages, "CreateLoopPeelingPass"));
}

void test_dead_outputs() {
    std::unordered_set<uint32_t> locations, built_ins;
    // The sets are filled only after this pass is made.
    Trial producer, consumer;
    producer.with(CreateEliminateDeadOutputStoresPass(&locations, &built_ins));
    CHECK(!consumer.with(CreateAnalyzeLiveInputPass(&locations, &built_ins)).run().empty());
    CHECK(locations == std::unordered_set<uint32_t>{1} && built_ins.size() == 3 &&
          consumer.messages.empty());
    std::string text = producer.run(VERTEX);
    CHECK(has(text, "OpStore %second") && !has(text, "OpStore %first") && has(text, "%first"));
    producer.with(CreateAggressiveDCEPass(false, true))
        .with(CreateEliminateDeadOutputComponentsPass());
    text = producer.run(VERTEX);
    CHECK(has(text, "OpStore %second") && !has(text, "%first"));
    CHECK(consumer.run(VERTEX).empty());
}

void test_c_functions() {
    std::vector<uint32_t> words = assembled(FRAGMENT);
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
    spvOptimizerRegisterSizePasses(optimizer);
    CHECK(!spvOptimizerRegisterPassFromFlag(optimizer, "--nonsense"));
    spv_binary binary = nullptr;
    CHECK(spvOptimizerRun(optimizer, words.data(), words.size(), &binary, OptimizerOptions()) ==
          SPV_SUCCESS);
    CHECK(binary && binary->wordCount < words.size() && binary->code[0] == words[0]);
    spvBinaryDestroy(binary);
    CHECK(spvOptimizerRun(optimizer, words.data(), 3, &binary, OptimizerOptions()) != SPV_SUCCESS &&
          !binary);
    spvOptimizerDestroy(optimizer);
}

} // namespace

int main() {
    test_recipes_and_options();
    test_validation();
    test_flags();
    test_factories_with_arguments();
    test_dead_outputs();
    test_c_functions();
    return failures != 0;
}
