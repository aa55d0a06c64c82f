#include "passes/optimize/vector_access.h"

#include "ir/core/annotations.h"
#include "ir/core/constants.h"

VectorAccess vector_access(Inst *pointer) {
    VectorAccess whole = {pointer, pointer_pointee(pointer), WHOLE, 0};
    if (!is_access_chain(pointer) || !chain_index_count(pointer))
        return whole;
    whole.length = chain_index_count(pointer);
    VectorAccess part = {pointer, pointer_pointee(chain_base(pointer)), 0, whole.length - 1};
    if (!type_is_scalar(whole.type) ||
        !constant_index(chain_index(pointer, part.length), &part.lane))
        return whole;
    for (uint32_t i = 0; i < part.length; i++)
        part.type = type_at_index(part.type, chain_index(pointer, i));
    bool is_lane = part.type->op == SpvOpTypeVector && part.lane < type_lane_count(part.type) &&
                   type_is_plain_value(part.type);
    return is_lane ? part : whole;
}

static Inst *base_of(const VectorAccess *access) {
    return is_access_chain(access->pointer) ? chain_base(access->pointer) : access->pointer;
}

bool same_vector(const VectorAccess *a, const VectorAccess *b) {
    if (base_of(a) != base_of(b) || a->length != b->length)
        return false;
    for (uint32_t i = 0; i < a->length; i++)
        if (chain_index(a->pointer, i) != chain_index(b->pointer, i))
            return false;
    return true;
}

uint32_t vector_access_hash(const VectorAccess *access) {
    uint32_t hash = hash_word(0, ID(base_of(access)));
    for (uint32_t i = 0; i < access->length; i++)
        hash = hash_word(hash, ID(chain_index(access->pointer, i)));
    return hash;
}

Inst *build_vector_pointer(Builder *builder, const VectorAccess *access) {
    if (access->lane == WHOLE)
        return access->pointer;
    Inst **indices = NEW_ARRAY(builder->module->scratch, Inst *, access->length);
    for (uint32_t i = 0; i < access->length; i++)
        indices[i] = chain_index(access->pointer, i);
    Inst *pointer = build_access_chain(builder, base_of(access), indices, access->length);
    pass_on_non_uniform(access->pointer, pointer);
    return pointer;
}
