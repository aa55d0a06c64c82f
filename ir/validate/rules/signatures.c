// Holds an instruction's types to a signature.
#include "ir/validate/rules/operations.h"

// The parts of `wanted` that the type does not meet.
static inline Pattern unmet(Pattern wanted, const Instruction *type, const Instruction *result,
                            const Instruction *previous) {
    uint32_t differences = type->shape ^ result->shape;
    Pattern wrong = type->shape | (type != result ? SAME : 0) |
                    (differences & SHAPE_FORM ? AS_MANY : 0) |
                    (differences & SHAPE_WIDTH ? AS_WIDE : 0);
    if (wanted >= COMPONENT)
        wrong |= (type != component_of(result) ? COMPONENT : 0) |
                 (component_of(type) != result ? OF_RESULTS : 0) |
                 (type != previous ? LIKE_PREVIOUS : 0) |
                 ((type->shape ^ previous->shape) & SHAPE_WIDTH ? WIDE_AS_PREVIOUS : 0);
    return wanted & wrong;
}

static const char *describe(Checker *checker, Pattern wanted, Pattern wrong) {
    if (wrong & SHAPE_ALL)
        return breach(checker, "be %s", describe_pattern(checker, wanted));
    switch (wrong & -wrong) {
    case SAME: return "have the result's type";
    case AS_MANY: return "have as many components as the result";
    case AS_WIDE: return "be as wide as the result";
    case COMPONENT: return "have the type of the result's components";
    case OF_RESULTS: return "have components of the result's type";
    case CONSTANT: return "be a constant";
    case LIKE_PREVIOUS: return "have the type of the operand before it";
    default: return "be as wide as the operand before it";
    }
}

// `operand` is NULL for the result.
static COLD Breach explain(Checker *checker, const Instruction *operand, Pattern wanted,
                           Pattern wrong) {
    if (wrong == SHAPE_STORAGE_ONLY)
        return SMALL_TYPE_BREACH;
    const char *must = describe(checker, wanted, wrong);
    return operand ? breach(checker, "operand-type: %%%u must %s", operand->id, must)
                   : breach(checker, "result-kind: its result must %s", must);
}

static Breach check_role(Checker *checker, const Instruction *inst, uint32_t at, uint32_t role) {
    const Instruction *operand = arg(inst, at);
    switch (role) {
    case EXECUTION_SCOPE: return check_execution_scope(checker, inst, operand);
    case MEMORY_SCOPE: return check_memory_scope(checker, inst, operand);
    case SEMANTICS: return check_semantics(checker, inst, at);
    case RAY_QUERY:
        return pointee_of(operand->type)->op == SpvOpTypeRayQueryKHR &&
                       (operand->op == SpvOpVariable || operand->op == SpvOpFunctionParameter ||
                        (is_access_chain(operand) && first_index(operand) == 1))
                   ? NULL
                   : "ray-query: it needs a variable that is a ray query, or an element of one";
    default:
        return operand->type->op == SpvOpTypeAccelerationStructureKHR
                   ? NULL
                   : breach(checker, "operand-type: %%%u must be an acceleration structure",
                            operand->id);
    }
}

Breach check_signature(Checker *checker, const Instruction *inst, const Signature *signature) {
    const Instruction *result = inst->type, *previous = result;
    if (result->shape & signature->types[0])
        return explain(checker, NULL, signature->types[0], result->shape & signature->types[0]);
    uint32_t count = inst->count < signature->count ? inst->count : signature->count - 1;
    for (uint32_t at = 0; at < count; at++) {
        Pattern wanted = signature->types[at + 1];
        const Instruction *operand = arg(inst, at);
        if (wanted & ROLES) {
            Breach found = check_role(checker, inst, at, wanted & ROLES);
            if (found)
                return found;
            continue;
        }
        Pattern wrong = unmet(wanted, operand->type, result, previous) |
                        (is(operand, IS_CONSTANT) ? 0 : wanted & CONSTANT);
        if (wrong)
            return explain(checker, operand, wanted, wrong);
        previous = operand->type;
    }
    return NULL;
}

Breach check_elementwise(Checker *checker, const Instruction *inst, const Signature *signature) {
    const Instruction *result = component_of(inst->type);
    if (result->shape & signature->types[0])
        return explain(checker, NULL, signature->types[0], result->shape & signature->types[0]);
    bool converts = inst->op >= SpvOpConvertFToU && inst->op <= SpvOpFConvert;
    for (uint32_t at = 0; at < inst->count; at++) {
        const Instruction *operand = arg(inst, at);
        Pattern wanted = signature->types[at + 1];
        Breach found = check_cooperative_shapes(checker, inst, operand->type, converts);
        if (found)
            return breach_or_doubt(checker, inst, inst->op != SpvOpIMul, found);
        Pattern wrong = unmet(wanted, component_of(operand->type), result, result) |
                        (operand->type != inst->type ? wanted & SAME : 0);
        if (wrong)
            return breach_or_doubt(checker, inst, wrong != SAME && inst->op != SpvOpIMul,
                                   explain(checker, operand, wanted, wrong));
    }
    return NULL;
}
