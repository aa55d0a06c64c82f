// The options belong to libSPIRV-Tools, which has setters for them but no getters, and whose
// structs change between releases. So the place of each is found once, by watching which byte its
// setter changes.
#include "tools/spirv-opt-shim/options.hpp"

#include <cstring>
#include <functional>
#include <spirv-tools/libspirv.hpp>

namespace hone {
namespace {

constexpr size_t MAX_OPTIONS_BYTES = 1024, NOWHERE = SIZE_MAX;

struct Option {
    const char *flag;
    bool is_number;
    size_t offset;
    uint32_t default_value;
};

// Clears every bit of an option, or sets it.
using Setter = std::function<void(spv_optimizer_options, bool)>;
using ValidatorSetter = std::function<void(spv_validator_options, bool)>;

const unsigned char *bytes_of(const spv_optimizer_options_t *options) {
    return reinterpret_cast<const unsigned char *>(options);
}

// The search ends at the option, and so never leaves the struct.
size_t find_offset(const Setter &set) {
    spvtools::OptimizerOptions options;
    for (size_t offset = 0; offset < MAX_OPTIONS_BYTES; offset++) {
        set(options, false);
        unsigned char cleared = bytes_of(options)[offset];
        set(options, true);
        if (bytes_of(options)[offset] != cleared)
            return offset;
    }
    return NOWHERE;
}

uint32_t value_of(const Option &option, const spv_optimizer_options_t *options) {
    uint32_t value = bytes_of(options)[option.offset];
    if (option.is_number)
        std::memcpy(&value, bytes_of(options) + option.offset, sizeof value);
    return value;
}

Option find_option(const char *flag, const Setter &set, bool is_number = false) {
    Option option = {flag, is_number, find_offset(set), 0};
    if (option.offset != NOWHERE)
        option.default_value = value_of(option, spvtools::OptimizerOptions());
    return option;
}

Option find_validator_option(const char *flag, const ValidatorSetter &set, bool is_number = false) {
    spvtools::ValidatorOptions validator;
    auto set_within = [&](spv_optimizer_options options, bool is_on) {
        set(validator, is_on);
        spvOptimizerOptionsSetValidatorOptions(options, validator);
    };
    return find_option(flag, set_within, is_number);
}

Option find_limit(const char *flag, spv_validator_limit limit) {
    auto set = [=](spv_validator_options options, bool is_on) {
        spvValidatorOptionsSetUniversalLimit(options, limit, is_on ? UINT32_MAX : 0);
    };
    return find_validator_option(flag, set, true);
}

void set_id_bound(spv_optimizer_options options, bool is_on) {
    spvOptimizerOptionsSetMaxIdBound(options, is_on ? UINT32_MAX : 0);
}

// Its setter moves a second option with it.
void set_before_legalization(spv_validator_options options, bool is_on) {
    spvValidatorOptionsSetBeforeHlslLegalization(options, is_on);
    spvValidatorOptionsSetRelaxLogicalPointer(options, false);
}

std::vector<Option> find_optimizer_options() {
    return {
        find_option("--skip-validation", spvOptimizerOptionsSetRunValidator),
        find_option("--preserve-bindings", spvOptimizerOptionsSetPreserveBindings),
        find_option("--preserve-spec-constants", spvOptimizerOptionsSetPreserveSpecConstants),
        find_option("--max-id-bound", set_id_bound, true),
    };
}

std::vector<Option> find_validator_options() {
    return {
        find_validator_option("--before-hlsl-legalization", set_before_legalization),
        find_validator_option("--relax-struct-store", spvValidatorOptionsSetRelaxStoreStruct),
        find_validator_option("--relax-logical-pointer", spvValidatorOptionsSetRelaxLogicalPointer),
        find_validator_option("--relax-block-layout", spvValidatorOptionsSetRelaxBlockLayout),
        find_validator_option("--uniform-buffer-standard-layout",
                              spvValidatorOptionsSetUniformBufferStandardLayout),
        find_validator_option("--scalar-block-layout", spvValidatorOptionsSetScalarBlockLayout),
        find_validator_option("--workgroup-scalar-block-layout",
                              spvValidatorOptionsSetWorkgroupScalarBlockLayout),
        find_validator_option("--skip-block-layout", spvValidatorOptionsSetSkipBlockLayout),
        find_validator_option("--allow-localsizeid", spvValidatorOptionsSetAllowLocalSizeId),
#ifndef TOOLS_LACK_AllowOffsetTextureOperand
        find_validator_option("--allow-offset-texture-operand",
                              spvValidatorOptionsSetAllowOffsetTextureOperand),
#endif
#ifndef TOOLS_LACK_AllowVulkan32BitBitwise
        find_validator_option("--allow-vulkan-32-bit-bitwise",
                              spvValidatorOptionsSetAllowVulkan32BitBitwise),
#endif
        find_limit("--max-struct-members", spv_validator_limit_max_struct_members),
        find_limit("--max-struct-depth", spv_validator_limit_max_struct_depth),
        find_limit("--max-local-variables", spv_validator_limit_max_local_variables),
        find_limit("--max-global-variables", spv_validator_limit_max_global_variables),
        find_limit("--max-switch-branches", spv_validator_limit_max_switch_branches),
        find_limit("--max-function-args", spv_validator_limit_max_function_args),
        find_limit("--max-control-flow-nesting-depth",
                   spv_validator_limit_max_control_flow_nesting_depth),
        find_limit("--max-access-chain-indexes", spv_validator_limit_max_access_chain_indexes),
        find_limit("--max-id-bound", spv_validator_limit_max_id_bound),
    };
}

// A flag for each option that does not have its default.
bool append_flags(const std::vector<Option> &known, const spv_optimizer_options_t *options,
                  std::vector<std::string> &flags) {
    for (const Option &option : known) {
        if (option.offset == NOWHERE)
            return false;
        uint32_t value = value_of(option, options);
        if (value != option.default_value)
            flags.push_back(option.flag + (option.is_number ? "=" + std::to_string(value) : ""));
    }
    return true;
}

const char *environment_name(spv_target_env environment) {
    switch (environment) {
    case SPV_ENV_UNIVERSAL_1_0: return "spv1.0";
    case SPV_ENV_UNIVERSAL_1_1: return "spv1.1";
    case SPV_ENV_UNIVERSAL_1_2: return "spv1.2";
    case SPV_ENV_UNIVERSAL_1_3: return "spv1.3";
    case SPV_ENV_UNIVERSAL_1_4: return "spv1.4";
    case SPV_ENV_UNIVERSAL_1_5: return "spv1.5";
    case SPV_ENV_UNIVERSAL_1_6: return "spv1.6";
    case SPV_ENV_VULKAN_1_0: return "vulkan1.0";
    case SPV_ENV_VULKAN_1_1: return "vulkan1.1";
    case SPV_ENV_VULKAN_1_1_SPIRV_1_4: return "vulkan1.1spv1.4";
    case SPV_ENV_VULKAN_1_2: return "vulkan1.2";
    case SPV_ENV_VULKAN_1_3: return "vulkan1.3";
#ifndef TOOLS_LACK_SPV_ENV_VULKAN_1_4
    case SPV_ENV_VULKAN_1_4: return "vulkan1.4";
#endif
    case SPV_ENV_OPENGL_4_0: return "opengl4.0";
    case SPV_ENV_OPENGL_4_1: return "opengl4.1";
    case SPV_ENV_OPENGL_4_2: return "opengl4.2";
    case SPV_ENV_OPENGL_4_3: return "opengl4.3";
    case SPV_ENV_OPENGL_4_5: return "opengl4.5";
    case SPV_ENV_OPENCL_1_2: return "opencl1.2";
    case SPV_ENV_OPENCL_2_0: return "opencl2.0";
    case SPV_ENV_OPENCL_2_1: return "opencl2.1";
    case SPV_ENV_OPENCL_2_2: return "opencl2.2";
    case SPV_ENV_OPENCL_EMBEDDED_1_2: return "opencl1.2embedded";
    case SPV_ENV_OPENCL_EMBEDDED_2_0: return "opencl2.0embedded";
    case SPV_ENV_OPENCL_EMBEDDED_2_1: return "opencl2.1embedded";
    case SPV_ENV_OPENCL_EMBEDDED_2_2: return "opencl2.2embedded";
    default: return nullptr;
    }
}

} // namespace

std::string environment_flag(spv_target_env environment) {
    const char *name = environment_name(environment);
    return name ? std::string("--target-env=") + name : "";
}

bool append_option_flags(const spv_optimizer_options_t *options, bool validates_anyway,
                         std::vector<std::string> &flags) {
    static const std::vector<Option> of_optimizer = find_optimizer_options();
    static const std::vector<Option> of_validator = find_validator_options();
    if (!append_flags(of_optimizer, options, flags))
        return false;
    const Option &runs_validator = of_optimizer.front();
    return !(validates_anyway || value_of(runs_validator, options)) ||
           append_flags(of_validator, options, flags);
}

} // namespace hone
