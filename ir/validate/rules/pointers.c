// What logical addressing allows of pointers, with and without variable pointers.
#include "ir/validate/rules/operations.h"

Breach check_pointer_operand(const Checker *checker, const Instruction *user,
                             const Instruction *pointer) {
    uint32_t flags = operation_of(user->op)->flags;
    if (flags & TAKES_POINTER || (flags & TAKES_VARIABLE_POINTER &&
                                  allows_variable_pointer(checker, storage_of(pointer->type))))
        return NULL;
    return "pointer-operand: it may not take this logical pointer";
}

static bool passes_matrix(const Instruction *chain) {
    const Instruction *type = pointee_of(arg_type(chain, 0));
    for (uint32_t at = first_index(chain); at < chain->count && type->op != SpvOpTypeMatrix; at++)
        type = part_of(type, value_or(chain->ids[at], 0));
    return type->op == SpvOpTypeMatrix;
}

static void inherit_facts(Checker *checker, Instruction *inst) {
    const Instruction *base = arg(inst, 0);
    if (inst->op == SpvOpVariable && storage_of(inst->type) == SpvStorageClassUniform &&
        decorated(unarrayed(pointee_of(inst->type)), DECORATION(Block)))
        inst->facts |= POINTS_INTO_UNIFORM_BLOCK;
    if (!is_access_chain(inst) && inst->op != SpvOpCopyObject)
        return;
    inst->facts |=
        base->facts & (POINTS_INTO_UNIFORM_BLOCK | POINTS_INTO_MATRIX | IS_VARIABLE_POINTER);
    if (ENABLES(checker, VariablePointersStorageBuffer) && is_access_chain(inst) &&
        passes_matrix(inst)) {
        inst->facts |= POINTS_INTO_MATRIX;
        checker->indexes_matrix = true;
    }
}

static const char into_matrix[] =
    "pointer-matrix: a variable pointer may not point to a matrix, or into one";

// Such a pointer is not followed through memory, or out of a function.
static bool hides_origin(const Instruction *pointer) {
    return pointer->op == SpvOpLoad || pointer->op == SpvOpFunctionCall;
}

static Breach check_variable_pointer(Checker *checker, const Instruction *inst) {
    const Instruction *pointee = pointee_of(inst->type);
    if (is_array(pointee) && is_block(element_of(pointee)))
        return "pointer-block-array: a variable pointer may not point to an array of blocks";
    if (holds(pointee, HOLDS_MATRIX) || is(inst, POINTS_INTO_MATRIX))
        return into_matrix;
    checker->may_point_into_matrix |= hides_origin(inst) && fits(pointee, FLOATS);
    return inst->op == SpvOpSelect ? check_pointer_choice(checker, inst) : NULL;
}

Breach check_pointer_result(Checker *checker, Instruction *inst) {
    inherit_facts(checker, inst);
    if (checker->restricts_pointers || (inst->op == SpvOpVariable && !inst->block))
        watch_uses(checker, inst);
    if (!checker->restricts_pointers)
        return NULL;
    uint32_t flags = operation_of(inst->op)->flags;
    if (!(flags & GIVES_POINTER)) {
        if (!(flags & GIVES_VARIABLE_POINTER) ||
            !allows_variable_pointer(checker, storage_of(inst->type)))
            return "pointer-result: it may not give this logical pointer";
        inst->facts |= inst->op == SpvOpFunction ? 0 : IS_VARIABLE_POINTER;
    }
    Breach found = is(inst, IS_VARIABLE_POINTER) ? check_variable_pointer(checker, inst) : NULL;
    if (checker->may_point_into_matrix && checker->indexes_matrix)
        doubt(checker, inst, "a variable pointer may point into a matrix");
    return found;
}

typedef VECTOR(const Instruction *) Worklist;

static void follow_sources(Checker *checker, const Instruction *pointer, Worklist *pending,
                           uint32_t mark) {
    FOR_EACH_ARG (source, at, pointer)
        if (source->mark != mark && is_pointer(source->type)) {
            source->mark = mark;
            PUSH(checker->scratch, pending, source);
        }
}

static Breach check_single_source(Checker *checker, const Instruction *inst) {
    Worklist pending = {0};
    uint32_t mark = new_mark(checker), variable_count = 0;
    follow_sources(checker, inst, &pending, mark);
    while (pending.count && spend(checker, 1 + (uint64_t)LAST(&pending)->count)) {
        const Instruction *pointer = POP(&pending);
        if (hides_origin(pointer) || pointer->op == SpvOpFunctionParameter)
            doubt(checker, inst, "its pointers may point into different buffers");
        else if (pointer->op != SpvOpVariable)
            follow_sources(checker, pointer, &pending, mark);
        else if (++variable_count > 1)
            return "pointer-sources: without VariablePointers, its pointers must point into one "
                   "buffer";
    }
    return NULL;
}

Breach check_pointer_choice(Checker *checker, const Instruction *inst) {
    if (!checker->restricts_pointers)
        return NULL;
    FOR_EACH_ARG (choice, at, inst)
        if (is(choice, POINTS_INTO_MATRIX))
            return into_matrix;
    return ENABLES(checker, VariablePointers) || checker->selectable_variable_count < 2
               ? NULL
               : check_single_source(checker, inst);
}
