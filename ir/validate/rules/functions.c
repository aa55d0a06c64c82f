// Functions, calls, and the instructions of control flow, each by itself.
#include "ir/base/bits.h"
#include "ir/validate/rules/chapters.h"

static Instruction *next_parameter(const Instruction *inst) {
    const Body *body = inst->block->body;
    for (inst++; inst != body->end && inst->op != SpvOpLabel; inst++)
        if (inst->op == SpvOpFunctionParameter)
            return (Instruction *)inst;
    return NULL;
}

Breach check_function(Checker *checker, const Instruction *inst) {
    const Instruction *type = arg(inst, FUNCTION_TYPE);
    if (type->op != SpvOpTypeFunction || arg(type, 0) != inst->type)
        return "function-type: it needs a function type that returns its result type";
    if (is_imported(inst) != !body_of(inst)->block_count)
        return "function-linkage: a function has either a body or Import linkage";
    uint32_t at = 1;
    for (const Instruction *parameter = inst; (parameter = next_parameter(parameter)); at++)
        if (parameter->type != arg(type, at))
            return breach(checker, "parameter-type: %%%u is not as the function's type has it",
                          parameter->id);
    return at < type->count ? doubt(checker, inst, "it has fewer parameters than its type") : NULL;
}

static bool may_be_passed(const Checker *checker, SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassShaderRecordBufferKHR: return true;
    default: return allows_variable_pointer(checker, storage);
    }
}

static Breach check_argument(Checker *checker, const Instruction *call, const Instruction *argument,
                             const Instruction *type) {
    if (argument->type != type) {
        // A front end for HLSL leaves these to legalization.
        const Instruction *given = pointee_of(argument->type), *taken = pointee_of(type);
        bool is_relaxed = relaxes(checker, RELAX_FOR_HLSL) && is_pointer(type) &&
                          (given == taken || have_same_parts(checker, given, taken));
        if (is_relaxed && given == taken && !decorated(type, UINT64_MAX))
            return NULL;
        return breach_or_doubt(checker, call, !is_relaxed,
                               "argument-type: an argument is not of its parameter's type");
    }
    SpvStorageClass storage = storage_of(type);
    if (!checker->restricts_pointers || !is_logical_pointer(type))
        return NULL;
    if (!may_be_passed(checker, storage))
        return "argument-storage: a pointer of this storage class cannot be passed";
    if (argument->op != SpvOpVariable && argument->op != SpvOpFunctionParameter &&
        storage != SpvStorageClassUniformConstant && !allows_variable_pointer(checker, storage))
        return "argument-object: a pointer that is passed must be a whole variable or a parameter";
    return NULL;
}

// The callee's rules are applied later.
static void pass_pointer_facts(Checker *checker, const Instruction *call) {
    const Instruction *function = arg(call, 0);
    uint32_t at = 1;
    for (Instruction *parameter = next_parameter(function);
         parameter && spend(checker, (uint64_t)(parameter - function) / at);
         parameter = next_parameter(parameter))
        parameter->facts |= arg(call, at++)->facts & (IS_VARIABLE_POINTER | POINTS_INTO_MATRIX);
}

Breach check_call(Checker *checker, const Instruction *inst) {
    const Instruction *function = arg(inst, 0), *type = arg(function, FUNCTION_TYPE);
    if (function->op != SpvOpFunction || function->type != inst->type)
        return "call-function: it must call a function that returns its result type";
    if (type->count != inst->count)
        return "argument-count: it has another number of arguments than the function takes";
    for (uint32_t at = 1; at < inst->count; at++) {
        Breach found = check_argument(checker, inst, arg(inst, at), arg(type, at));
        if (found)
            return found;
    }
    if (ENABLES(checker, VariablePointersStorageBuffer))
        pass_pointer_facts(checker, inst);
    return NULL;
}

static bool lacks_variable_pointers(const Checker *checker, const Instruction *type) {
    return is_pointer(type) && checker->addressing == SpvAddressingModelLogical &&
           !ENABLES(checker, VariablePointersStorageBuffer);
}

Breach check_return(Checker *checker, const Instruction *inst) {
    const Instruction *type = inst->block->body->def->type;
    if (type->op == SpvOpTypeVoid ? inst->op != SpvOpReturn : arg_type(inst, 0) != type)
        return "return-type: it must return what its function's type says";
    return lacks_variable_pointers(checker, type) && checker->restricts_pointers
               ? "pointer-operand: it may not take this logical pointer"
               : NULL;
}

Breach check_phi(Checker *checker, const Instruction *inst) {
    const Instruction *type = inst->type;
    bool is_opaque = type->op == SpvOpTypeSampledImage ||
                     (is_image_or_sampler(type) && ENABLES(checker, Shader));
    if (type->op == SpvOpTypeVoid || lacks_variable_pointers(checker, type) ||
        (is_opaque && !relaxes(checker, RELAX_FOR_HLSL)))
        return "phi-type: a phi cannot have this type";
    static const char wrong_parents[] =
        "phi-parents: it must name each predecessor of its block once";
    const BasicBlock *block = inst->block;
    if (inst->count != 2 * block->predecessor_count)
        return wrong_parents;
    uint32_t mark = new_mark(checker);
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        block->body->blocks[block->predecessors[i]].mark = mark;
    for (uint32_t at = 0; at < inst->count; at += 2) {
        const Instruction *parent = inst->ids[at + 1];
        if (inst->ids[at]->type != type)
            return "phi-value: its values must have its type";
        if (parent->op != SpvOpLabel || parent->block->mark != mark)
            return wrong_parents;
        parent->block->mark = 0;
    }
    return NULL;
}

Breach check_branch_conditional(Checker *checker, const Instruction *inst) {
    if (inst->count != 3 && inst->count != 5)
        return "branch-weights: it takes two weights or none";
    if (arg(inst, 1) == arg(inst, 2) &&
        (is_at_least(checker, 6) || callers_of(inst) & HAS_MAXIMAL_RECONVERGENCE))
        return "branch-targets: its targets must differ, in SPIR-V 1.6 or with maximal "
               "reconvergence";
    return NULL;
}

Breach check_switch(Checker *checker, const Instruction *inst) {
    uint32_t limit = checker->rules->limits[LIMIT_SWITCH_BRANCHES];
    uint32_t words_per_case = width_of(arg_type(inst, 0)) > 32 ? 3 : 2;
    return (inst->count - 2U) / words_per_case > limit
               ? breach(checker, "limit-cases: it has more than %u cases", limit)
               : NULL;
}

Breach check_loop_merge(Checker *checker, const Instruction *inst) {
    enum {
        UNROLLING =
            SpvLoopControlUnrollMask | SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask,
        BEFORE_MULTIPLE = SpvLoopControlDependencyLengthMask | SpvLoopControlMinIterationsMask |
                          SpvLoopControlMaxIterationsMask,
    };
    (void)checker;
    uint32_t control = word(inst, 2);
    if ((control & SpvLoopControlDontUnrollMask && control & UNROLLING) ||
        (control & SpvLoopControlIterationMultipleMask &&
         !word(inst, 3 + count_set_bits(control & BEFORE_MULTIPLE))))
        return "loop-control: its controls contradict each other, or its multiple is zero";
    return NULL;
}
