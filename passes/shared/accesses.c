#include "passes/shared/accesses.h"

#include "ir/core/ir.h"
#include "ir/edit/lets.h"
#include "passes/shared/pointer_arguments.h"

static bool is_typed_copy(const Inst *inst) {
    return inst->op == SpvOpCopyMemory && pointer_pointee(operand(inst, COPY_TARGET)) &&
           pointer_pointee(operand(inst, COPY_SOURCE));
}

static bool split_copies(const Inst *variable) {
    bool changed = false;
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses) {
        if (!inst_is_removed(use->user) && is_typed_copy(use->user)) {
            split_copy(use->user);
            changed = true;
        }
    }
    return changed;
}

enum { STEP_BASE, STEP_ELEMENT, STEP_FIRST_INDEX };

// Whether OpPtrAccessChain from this pointer moves along the array that its last index is in.
static bool steps_along_array(const Inst *pointer, PointerPath path) {
    const Inst *array = variable_store_type(path.root);
    for (uint32_t at = 0; at + 1 < path.count; at++)
        array = type_at_index(array, path.indices[at]);
    return path.count && type_is_array(array) &&
           decoration_value(array, SpvDecorationArrayStride, 0) ==
               decoration_value(pointer->type, SpvDecorationArrayStride, 0);
}

// Makes an OpPtrAccessChain a plain chain, by adding its step to the index that it steps from.
static bool fold_step(Inst *step) {
    Module *module = inst_module(step);
    PointerPath path = pointer_path(operand(step, STEP_BASE));
    uint32_t element = 0;
    if (!constant_index(operand(step, STEP_ELEMENT), &element) || element) {
        if (!steps_along_array(operand(step, STEP_BASE), path))
            return false;
        Builder builder = builder_before(step);
        Inst *from = build_index_u32(&builder, path.indices[path.count - 1]);
        Inst *by = build_index_u32(&builder, operand(step, STEP_ELEMENT));
        path.indices[path.count - 1] = BUILD(&builder, SpvOpIAdd, from->type, from, by);
    }
    VECTOR(Word) words = {0};
    PUSH(module->scratch, &words, ID(path.root));
    for (uint32_t at = 0; at < path.count; at++)
        PUSH(module->scratch, &words, ID(path.indices[at]));
    for (uint32_t at = STEP_FIRST_INDEX; at < step->operand_count; at++)
        PUSH(module->scratch, &words, ID(operand(step, at)));
    inst_rewrite(step, SpvOpAccessChain, words.items, words.count);
    decorate_with_bits(step, path.non_uniform ? DECORATED_NON_UNIFORM : 0);
    return true;
}

static bool fold_steps(Inst *variable) {
    Arena *scratch = inst_module(variable)->scratch;
    bool changed = false;
    InstVector pointers = {0};
    PUSH(scratch, &pointers, variable);
    FOR_EACH (Inst, pointer, &pointers) {
        InstVector users = inst_users(scratch, pointer);
        FOR_EACH (Inst, user, &users) {
            if (user->op == SpvOpPtrAccessChain)
                changed |= fold_step(user);
            if (is_access_chain(user))
                PUSH(scratch, &pointers, user);
        }
    }
    return changed;
}

static bool any_escapes(const InstVector *variables) {
    FOR_EACH (Inst, variable, variables)
        if (variable_escape(variable))
            return true;
    return false;
}

bool expose_accesses(Module *module, const InstVector *variables) {
    bool changed = false;
    // A specialized callee may have new lets and steps, which may lead to further calls.
    for (bool again = true; again && any_escapes(variables);) {
        again = module_replace_lets(module, POINTER_LETS);
        FOR_EACH (Inst, variable, variables)
            again |= fold_steps(variable);
        again |= specialize_pointer_arguments(module, variables);
        changed |= again;
    }
    FOR_EACH (Inst, variable, variables)
        changed |= split_copies(variable);
    return changed;
}

bool buffer_is_only_read(const Inst *buffer) {
    UseVector uses = variable_accesses(buffer);
    FOR_EACH (Operand, use, &uses)
        if (use->user->op != SpvOpLoad && use->user->op != SpvOpArrayLength)
            return false;
    return true;
}
