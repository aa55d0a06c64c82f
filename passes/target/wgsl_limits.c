// The sizes that WGSL obliges a compiler to take. No device can be asked for more, though a browser
// may allow it.

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/core/ir.h"
#include "passes/target/webgpu_device.h"

#include <inttypes.h>

typedef enum Measure {
    MEMBERS,
    TYPE_DEPTH,
    CONSTRUCTED_ELEMENTS,
    PRIVATE_BYTES,
    FUNCTION_BYTES,
    SELECTORS,
    STATEMENT_DEPTH,
    MEASURE_COUNT,
} Measure;

static const struct {
    uint64_t most;
    const char *what;
} promises[] = {
    [MEMBERS] = {1023, "members in a struct"},
    [TYPE_DEPTH] = {15, "levels of nested types"},
    [CONSTRUCTED_ELEMENTS] = {2047, "elements in the constructor of an array"},
    [PRIVATE_BYTES] = {8192, "bytes of private variables"},
    [FUNCTION_BYTES] = {8192, "bytes of variables in a function"},
    [SELECTORS] = {1023, "cases in a switch"},
    [STATEMENT_DEPTH] = {127, "levels of nested statements"},
};

typedef struct Survey {
    Layouts layouts;
    LimitNeed largest[MEASURE_COUNT];
} Survey;

static void note(Survey *survey, Measure measure, uint64_t amount, const Inst *cause) {
    if (amount > survey->largest[measure].amount)
        survey->largest[measure] = (LimitNeed){amount, cause};
}

static void survey_value(Survey *survey, const Inst *inst, const Inst *cause) {
    if ((inst->op == SpvOpConstantComposite || inst->op == SpvOpCompositeConstruct) &&
        type_is_array(inst->type))
        note(survey, CONSTRUCTED_ELEMENTS, inst->operand_count, cause);
}

static void survey_global(Survey *survey, const Inst *inst) {
    if (inst->op == SpvOpTypeStruct)
        note(survey, MEMBERS, inst->operand_count, inst);
    if (type_is_aggregate(inst))
        note(survey, TYPE_DEPTH, inst->depth - 1, inst); // a scalar is no level
    survey_value(survey, inst, inst);
}

static void survey_entry_point(Survey *survey, const Inst *entry) {
    uint64_t bytes = 0;
    InstVector used = entry_point_used_variables(entry);
    FOR_EACH (Inst, variable, &used)
        if (is_variable_in(variable, SpvStorageClassPrivate))
            bytes += wgsl_variable_size(&survey->layouts, variable);
    note(survey, PRIVATE_BYTES, bytes, entry_point_function(entry)->def);
}

// Chromium counts a statement, its block and a switch's case each as a level.
static uint32_t levels_of(const Block *header) {
    return block_is_switch_header(header) ? 3 : 2;
}

static void survey_nesting(Survey *survey, Function *function) {
    enum { LEVELS_OF_FUNCTION = 2 };
    const Cfg *cfg = function_cfg(function);
    uint32_t *levels = NEW_ARRAY(function->module->scratch, uint32_t, cfg->count);
    for (uint32_t at = 0; at < cfg->count; at++) {
        const Block *header = cfg->blocks[at]->construct;
        levels[at] = header ? levels[header->order] + levels_of(header) : LEVELS_OF_FUNCTION;
        note(survey, STATEMENT_DEPTH, levels[at], function->def);
    }
}

static void survey_function(Survey *survey, Function *function) {
    uint64_t bytes = 0;
    FOR_EACH_FUNCTION_INST (inst, function) {
        if (inst->op == SpvOpVariable)
            bytes += wgsl_variable_size(&survey->layouts, inst);
        if (inst->op == SpvOpSwitch)
            note(survey, SELECTORS, switch_case_count(inst) + 1, function->def);
        survey_value(survey, inst, function->def);
    }
    note(survey, FUNCTION_BYTES, bytes, function->def);
    survey_nesting(survey, function);
}

void warn_of_wgsl_limits(Module *module) {
    Survey survey = {.layouts = layouts_create(module)};
    FOR_EACH_GLOBAL (inst, module)
        survey_global(&survey, inst);
    FOR_EACH_ENTRY_POINT (entry, module)
        survey_entry_point(&survey, entry);
    FOR_EACH_FUNCTION (function, module)
        survey_function(&survey, function);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        LimitNeed largest = survey.largest[measure];
        if (largest.amount > promises[measure].most)
            module_warn(module, NULL, "WGSL promises only %" PRIu64 " %s, and %s has %" PRIu64,
                        promises[measure].most, promises[measure].what,
                        inst_describe(module, largest.cause), largest.amount);
    }
}
