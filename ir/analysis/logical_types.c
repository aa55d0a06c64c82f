#include "ir/analysis/logical_types.h"

#include "ir/core/types.h"

// A hash that is kept, since comparing types that share parts member by member is exponential.
static uint64_t logical_shape(LogicalTypes *known, const Inst *type) {
    if (!type_is_aggregate(type))
        return hash_with(0, type->index);
    uint64_t *shape = inst_map_get(&known->shapes, type);
    if (shape)
        return *shape;
    shape = NEW(known->shapes.module->scratch, uint64_t);
    *shape = hash_with(UINT64_MAX, type->op);
    if (type->op == SpvOpTypeArray)
        *shape = hash_with(*shape, known->by_identity ? array_length(type)->index
                                                      : type_element_count(type));
    for (uint32_t i = 0; i < (type_is_array(type) ? 1 : type->operand_count); i++)
        *shape = hash_with(*shape, logical_shape(known, type_element(type, i)));
    inst_map_set(&known->shapes, type, shape);
    return *shape;
}

bool types_match_logically(LogicalTypes *known, const Inst *a, const Inst *b) {
    return a == b || logical_shape(known, a) == logical_shape(known, b);
}
