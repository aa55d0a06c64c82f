#include "ir/validate/rules/operations.h"

#include "ir/validate/environments/vulkan/vulkan.h"

static Breach check_printf(Checker *checker, const Instruction *inst) {
    if (word(inst, EXTENDED_NUMBER) != 1 || inst->type->op != SpvOpTypeVoid)
        return doubt(checker, inst, "it is not a DebugPrintf of the known form");
    return arg(inst, EXTENDED_ARGUMENTS)->op == SpvOpString
               ? NULL
               : "printf-format: its format must be an OpString";
}

static Breach check_extended(Checker *checker, const Instruction *inst) {
    if (inst->op == SpvOpExtInstWithForwardRefsKHR && inst->block)
        doubt(checker, inst, "it names a later id from within a function");
    switch (set_of(inst)) {
    case SET_GLSL: return check_glsl(checker, inst);
    case SET_SHADER_DEBUG:
    case SET_OPENCL_DEBUG: return check_debug_info(checker, inst);
    case SET_CLSPV: return check_clspv_reflection(checker, inst);
    case SET_PRINTF: return check_printf(checker, inst);
    default: return NULL;
    }
}

enum {
    NOT_COVERED,
#define OPERATION(name, ...) ROW_##name,
#include "ir/validate/rules/operations.def"
#undef OPERATION
};

static const uint16_t rows[] = {
#define OPERATION(name, ...) [SpvOp##name] = ROW_##name,
#include "ir/validate/rules/operations.def"
#undef OPERATION
};

static const Operation operations[] = {
#define TYPES(...) .signature = SIGNATURE(__VA_ARGS__)
#define NO_RULES .flags = 0
#define OPERATION(name, ...) [ROW_##name] = {__VA_ARGS__},
#include "ir/validate/rules/operations.def"
#undef OPERATION
};

bool is_covered(uint32_t op) {
    return op < COUNT_OF(rows) && rows[op] != NOT_COVERED;
}

const Operation *operation_of(uint32_t op) {
    return &operations[op < COUNT_OF(rows) ? rows[op] : NOT_COVERED];
}

Breach check_operation(Checker *checker, const Instruction *inst) {
    const Operation *operation = &operations[rows[inst->op]];
    Breach found = NULL;
    if (inst->type->shape & SHAPE_COOPERATIVE && operation->flags & ELEMENTWISE)
        found = check_elementwise(checker, inst, &operation->signature);
    else if (operation->signature.count)
        found = check_signature(checker, inst, &operation->signature);
    if (!found && operation->stages)
        found = limit_to_stages(checker, inst, operation->stages, "it");
    if (found)
        return breach_or_doubt(checker, inst, !(operation->flags & ADVISORY), found);
    if (operation->rule)
        found = operation->rule(checker, inst);
    return !found && operation->in_vulkan && checker->is_vulkan
               ? operation->in_vulkan(checker, inst)
               : found;
}
