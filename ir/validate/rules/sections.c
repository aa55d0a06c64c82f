// Takes each instruction to its rules.
#include "ir/validate/environments/vulkan/vulkan.h"
#include "ir/validate/rules/operations.h"

static bool is_accessible(const Checker *checker, const Instruction *pointer) {
    uint32_t flags = operation_of(pointer->op)->flags;
    return (flags & GIVES_POINTER && pointer->op != SpvOpUndef) ||
           (flags & GIVES_VARIABLE_POINTER && pointer->op != SpvOpFunction &&
            ENABLES(checker, VariablePointersStorageBuffer));
}

// Notes what later rules need to know of a result.
static inline Breach check_result(Checker *checker, Instruction *inst) {
    const Instruction *type = inst->type;
    if (is_pointer(type)) {
        inst->facts |= is_accessible(checker, inst) ? 0 : IS_INACCESSIBLE;
        if (is_logical_pointer(type))
            return check_pointer_result(checker, inst);
    } else if (type->shape & SHAPE_STORAGE_ONLY) {
        watch_uses(checker, inst);
    }
    return NULL;
}

static inline bool check_instruction(Checker *checker, Instruction *inst) {
    Breach found = check_operation(checker, inst);
    Breach in_result = check_result(checker, inst);
    // A phi's operands may come later.
    Breach in_uses = inst->op == SpvOpPhi ? NULL : check_uses(checker, inst);
    return report(checker, inst, found ? found : in_result ? in_result : in_uses);
}

static void check_global(Checker *checker, Instruction *inst) {
    bool declares_type = is(inst, IS_TYPE) || inst->op == SpvOpTypeForwardPointer;
    if (declares_type)
        sum_up_type(checker, inst);
    else
        FOR_EACH_ARG (def, at, inst)
            def->facts |= def > inst || def->block ? IS_NAMED_EARLY : 0;
    if (checker->is_vulkan && decorated(inst, DECORATION(BuiltIn)) && inst->op != SpvOpVariable)
        declare_built_ins(checker, inst);
    if (!check_instruction(checker, inst) && declares_type)
        checker->is_broken = true;
}

void check_globals(Checker *checker) {
    for (Instruction *inst = checker->globals; inst != checker->end && !checker->is_lost; inst++) {
        if (inst->op == SpvOpFunction)
            inst = body_of(inst)->end;
        else
            check_global(checker, inst);
    }
}

static void check_phi_operands(Checker *checker, const BasicBlock *block) {
    for (Instruction *inst = block->label + 1; inst->op == SpvOpPhi || inst->op == SpvOpLine ||
                                               inst->op == SpvOpNoLine || is(inst, IS_DEBUG_INFO);
         inst++)
        if (inst->op == SpvOpPhi && report(checker, inst, check_uses(checker, inst)) &&
            is_logical_pointer(inst->type))
            report(checker, inst, check_pointer_choice(checker, inst));
}

static void check_body(Checker *checker, Body *body) {
    body->mark = new_mark(checker);
    if (!check_control_flow(checker, body))
        return;
    for (Instruction *inst = body->def; inst != body->end; inst++)
        check_instruction(checker, inst);
    for (uint32_t i = 1; i < body->block_count; i++)
        check_phi_operands(checker, &body->blocks[i]);
}

void check_functions(Checker *checker) {
    for (uint32_t i = 0; i < checker->body_count && !checker->is_lost; i++)
        check_body(checker, checker->call_order[i]);
}

// It comes last, as its rules are about what it names.
void check_preamble(Checker *checker) {
    for (Instruction *inst = checker->first; inst != checker->globals; inst++)
        check_instruction(checker, inst);
}
