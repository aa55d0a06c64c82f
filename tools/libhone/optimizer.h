// What an optimizer's flags add up to.
#pragma once

#include "ir/interpret/compare.h"
#include "ir/validate/rules.h"
#include "passes/pipeline/catalog.h"
#include "passes/target/webgpu_device.h"
#include "tools/libhone/hone.h"

enum {
    SWITCH_VALIDATE_INPUT = 1 << 0,
    SWITCH_VALIDATE_OUTPUT = 1 << 1,
    SWITCH_VALIDATE_EACH_PASS = 1 << 2,
    SWITCH_VERIFY = 1 << 3,
    SWITCH_SINGLE_THREAD = 1 << 4,
    SWITCH_PRINT_ALL = 1 << 5,
    SWITCH_PRINT_CHANGED = 1 << 6,
    SWITCH_TIME_REPORT = 1 << 7,
    SWITCH_STATS = 1 << 8,
    SWITCH_ASSEMBLY = 1 << 9,
    SWITCH_PRESERVE_BINDINGS = 1 << 10,
    SWITCH_PRESERVE_INTERFACE = 1 << 11,
    SWITCH_PRESERVE_SPEC_CONSTANTS = 1 << 12,
    SWITCH_FAST_MATH = 1 << 13,
    SWITCH_REFLECT = 1 << 14,
    SWITCH_COMPARE_EACH_PASS = 1 << 15, // only to find the pass at fault
    SWITCH_COMPARE = 1 << 16,
    SWITCH_WARNINGS_FAIL = 1 << 17,
    SWITCH_CHECK = 1 << 18,
    SWITCH_INPUT_IS_LOADED = 1 << 24, // an earlier run has checked it, as far as the flags ask
    SWITCH_OBEY_UNROLL_HINTS = 1 << 25,
    SWITCH_COMPACT_LOCATIONS = 1 << 26,
};

typedef enum ValidatorChoice {
    VALIDATOR_AUTO, // our own "valid" is final, and SPIRV-Tools decides the rest
    VALIDATOR_SPIRV_TOOLS,
    VALIDATOR_BOTH,
    VALIDATOR_NATIVE,
} ValidatorChoice;

#define UNLIMITED UINT64_MAX

typedef struct Step {
    const PassRow *row;
    const void *argument;
} Step;

typedef struct Settings {
    VECTOR(Step) steps;
    uint32_t step_properties;              // of any of them
    VECTOR(const struct Option *) options; // that were given
    uint32_t switches;
    uint32_t features, assumptions;
    WebgpuLimits webgpu_limits;
    WebgpuReader webgpu_reader;
    ValidatorChoice validator;
    ValidatorRules rules;
    uint64_t max_rewrites, max_bytes, max_instructions;
    const Recipe *verify_seed; // NULL unless it was given
    SpecSettings verify_constants;
    VECTOR(PushedWord) verify_push_constants;
    uint32_t verify_trials;
    double verify_tolerance; // negative unless it was given
} Settings;

struct hone_optimizer {
    Context context; // holds the steps and the errors
    Settings settings;
    const char *error;
};

static inline bool settings_have(const Settings *settings, uint32_t any_of_switches) {
    return (settings->switches & any_of_switches) != 0;
}

// In any other run, a module that no validator can judge passes with a warning.
static inline bool may_be_undecided(const Settings *settings) {
    return settings_have(settings, SWITCH_CHECK) && settings->validator == VALIDATOR_NATIVE;
}

static inline bool any_step(const Settings *settings, uint32_t property) {
    return (settings->step_properties & property) != 0;
}
