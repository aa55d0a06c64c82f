#include "passes/optimize/simplify/rules.h"

#include "ir/eval/fold.h"

static bool has_invariant_output(const Module *module) {
    FOR_EACH_DECORATION (each, module)
        if (each->kind == SpvDecorationInvariant)
            return true;
    return false;
}

Rules rules_for(Module *module, const PassOptions *options) {
    bool default_floats = module_has_default_floats(module);
    Rules rules = {module, default_floats,
                   options->fast_math && default_floats && !has_invariant_output(module),
                   RULE_UNNAMED};
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES]) {
        switch (literal(mode, MODE_KIND)) {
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

const char *rule_claim(RuleName name) {
    switch (name) {
#define RULE(name, claim)                                                                          \
    case RULE_##name:                                                                              \
        return claim;
#include "passes/optimize/simplify/rules.def"
#undef RULE
    default: return "a rule with no name";
    }
}
