#include "ir/analysis/pointers.h"

#include "ir/core/annotations.h"
#include "ir/core/constants.h"

InstVector derived_values(const Inst *root, DerivesFrom *derives) {
    Arena *scratch = inst_module(root)->scratch;
    InstVector values = {0};
    PUSH(scratch, &values, (Inst *)root);
    FOR_EACH (Inst, value, &values)
        FOR_EACH_USE (use, value)
            if (derives(use->user))
                PUSH(scratch, &values, use->user);
    return values;
}

UseVector final_uses(const Inst *root, DerivesFrom *derives) {
    InstVector values = derived_values(root, derives);
    UseVector uses = {0};
    FOR_EACH (Inst, value, &values)
        FOR_EACH_USE (use, value)
            if (!derives(use->user))
                PUSH(inst_module(root)->scratch, &uses, use);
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

bool indices_equal(const Inst *a, const Inst *b) {
    uint32_t first = 0;
    uint32_t second = 0;
    return a == b || (constant_index(a, &first) && constant_index(b, &second) && first == second);
}

bool paths_equal(PointerPath a, PointerPath b) {
    if (a.root != b.root || a.count != b.count)
        return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (!indices_equal(a.indices[i], b.indices[i]))
            return false;
    return true;
}
