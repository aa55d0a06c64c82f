#include "passes/shared/accesses.h"

#include "ir/core/ir.h"
#include "ir/edit/lets.h"
#include "passes/shared/pointer_arguments.h"
#include "passes/shared/retype.h"

InstVector global_variables_in(Module *module, SpvStorageClass storage_class) {
    InstVector variables = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_variable_in(global, storage_class))
            PUSH(module->scratch, &variables, global);
    return variables;
}

// A pointer and the chains from it, each after its base.
static InstVector derived_pointers(const Inst *root) {
    Arena *scratch = inst_module(root)->scratch;
    InstVector pointers = {0};
    PUSH(scratch, &pointers, (Inst *)root);
    FOR_EACH (Inst, pointer, &pointers)
        FOR_EACH_USE (use, pointer)
            if (is_access_chain(use->user))
                PUSH(scratch, &pointers, use->user);
    return pointers;
}

UseVector variable_accesses(const Inst *variable) {
    InstVector pointers = derived_pointers(variable);
    UseVector uses = {0};
    FOR_EACH (Inst, pointer, &pointers)
        FOR_EACH_USE (use, pointer)
            if (!is_access_chain(use->user))
                PUSH(inst_module(variable)->scratch, &uses, use);
    return uses;
}

bool use_is_direct_access(const Operand *use) {
    const Inst *user = use->user;
    if (inst_is_global(user))
        return false;
    switch (user->op) {
    case SpvOpStore: return use_index(use) == 0;
    case SpvOpLoad:
    case SpvOpImageTexelPointer: return true;
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
    case SpvOpConvertPtrToU:
    case SpvOpBitcast:
    case SpvOpCopyMemorySized: return false;
    default: return !user->type || !type_contains(user->type, CONTAINS_POINTER);
    }
}

Inst *variable_escape(const Inst *variable) {
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (!use_is_direct_access(use))
            return use->user;
    return NULL;
}

PointerPath pointer_path(Inst *pointer) {
    PointerPath path = {.root = pointer};
    for (; is_access_chain(path.root); path.root = chain_base(path.root))
        path.count += chain_index_count(path.root);
    path.indices = NEW_ARRAY(inst_module(pointer)->scratch, Inst *, path.count);

    uint32_t at = path.count;
    unsigned decorated = 0;
    for (const Inst *chain = pointer; chain != path.root; chain = chain_base(chain)) {
        decorated |= chain->decorated;
        for (uint32_t index = chain_index_count(chain); index-- > 0;) {
            path.indices[--at] = chain_index(chain, index);
            decorated |= path.indices[at]->decorated;
        }
    }
    path.non_uniform = decorated & DECORATED_NON_UNIFORM;
    return path;
}

void remove_unused_chains(Inst *variable) {
    InstVector pointers = derived_pointers(variable);
    while (pointers.count > 1) {
        Inst *chain = POP(&pointers);
        if (!chain->uses)
            inst_remove(chain);
    }
}

// Memory operands

enum {
    SCOPED_ACCESS = SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask,
    // Any other bit is a vendor's hint about aliasing.
    KNOWN_ACCESS = SCOPED_ACCESS | SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask |
                   SpvMemoryAccessNontemporalMask | SpvMemoryAccessNonPrivatePointerMask,
};

// Reads one set of operands as it applies to a load or to a store, and steps past it.
static MemoryOperands read_operands(const Inst *inst, uint32_t *at, bool for_store) {
    MemoryOperands operands = {0};
    if (*at >= inst->operand_count)
        return operands;
    uint32_t mask = literal(inst, (*at)++);
    operands.mask = mask & KNOWN_ACCESS;
    if (mask & SpvMemoryAccessAlignedMask)
        operands.alignment = literal(inst, (*at)++);
    Inst *available =
        mask & SpvMemoryAccessMakePointerAvailableMask ? operand(inst, (*at)++) : NULL;
    Inst *visible = mask & SpvMemoryAccessMakePointerVisibleMask ? operand(inst, (*at)++) : NULL;
    operands.scope = for_store ? available : visible;
    while (*at < inst->operand_count && operand(inst, *at))
        (*at)++;
    return operands;
}

MemoryOperands memory_operands(const Inst *access) {
    bool is_store = access->op == SpvOpStore;
    uint32_t at = is_store ? 2 : 1;
    return read_operands(access, &at, is_store);
}

static Inst *append_operands(Inst *access, MemoryOperands operands, uint32_t scope_bit) {
    Module *module = inst_module(access);
    uint32_t mask = (operands.mask & ~(uint32_t)SCOPED_ACCESS) | (operands.scope ? scope_bit : 0);
    if (mask)
        inst_append(module, access, LITERAL(mask));
    if (mask & SpvMemoryAccessAlignedMask)
        inst_append(module, access, LITERAL(operands.alignment));
    if (operands.scope)
        inst_append(module, access, ID(operands.scope));
    return access;
}

Inst *build_load_with(Builder *builder, Inst *pointer, MemoryOperands operands) {
    return append_operands(build_load(builder, pointer), operands,
                           SpvMemoryAccessMakePointerVisibleMask);
}

Inst *build_store_with(Builder *builder, Inst *pointer, Inst *value, MemoryOperands operands) {
    return append_operands(build_store(builder, pointer, value), operands,
                           SpvMemoryAccessMakePointerAvailableMask);
}

// Exposing

enum { COPY_TARGET, COPY_SOURCE, COPY_FIRST_OPERANDS };

static bool is_typed_copy(const Inst *inst) {
    return inst->op == SpvOpCopyMemory && pointer_pointee(operand(inst, COPY_TARGET)) &&
           pointer_pointee(operand(inst, COPY_SOURCE));
}

static void split_copy(Inst *copy) {
    uint32_t at = COPY_FIRST_OPERANDS;
    MemoryOperands for_target = read_operands(copy, &at, true);
    if (at >= copy->operand_count) // one set serves both
        at = COPY_FIRST_OPERANDS;
    MemoryOperands for_source = read_operands(copy, &at, false);

    Builder builder = builder_before(copy);
    Inst *value = build_load_with(&builder, operand(copy, COPY_SOURCE), for_source);
    build_store_with(&builder, operand(copy, COPY_TARGET), value, for_target);
    inst_remove(copy);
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
