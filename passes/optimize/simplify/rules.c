#include "passes/optimize/simplify/rules.h"

static bool has_invariant_output(const Module *module) {
    FOR_EACH_DECORATION (each, module)
        if (each->kind == SpvDecorationInvariant)
            return true;
    return false;
}

Rules rules_for(Module *module, const PassOptions *options) {
    Rules rules = {module, true, options->fast_math && !has_invariant_output(module)};
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES]) {
        switch (literal(mode, MODE_KIND)) {
        case SpvExecutionModeDenormFlushToZero:
        case SpvExecutionModeRoundingModeRTZ:
        case SpvExecutionModeRoundingModeRTPINTEL:
        case SpvExecutionModeRoundingModeRTNINTEL:
        case SpvExecutionModeFloatingPointModeALTINTEL:
            rules.default_floats = rules.fast_math = false;
            break;
        case SpvExecutionModeDenormPreserve:
        case SpvExecutionModeSignedZeroInfNanPreserve:
        case SpvExecutionModeRoundingModeRTE:
        case SpvExecutionModeContractionOff:
        case SpvExecutionModeFPFastMathDefault: rules.fast_math = false; break;
        default: break;
        }
    }
    return rules;
}
