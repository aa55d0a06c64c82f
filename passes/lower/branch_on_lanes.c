// Has each store pick the component of a vector, and the column of a matrix, by constants. FXC can
// write through a variable index only to an array or a buffer.
//
//     v[i] = x;    ->    if (i == 0) v[0] = x; if (i == 1) v[1] = x;
//
// Branches, unlike a load and a select, leave the other components of shared memory alone.
// OpVectorInsertDynamic, which SPIRV-Cross writes as such a store, becomes a select.

#include "ir/edit/repair.h"
#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/expansion.h"

enum { MAX_LANES = 4 };

static bool has_lanes(const Inst *type) {
    return (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix) &&
           type_element_count(type) <= MAX_LANES;
}

// The first index that picks a lane and is not constant; `path.count` if none does.
static uint32_t find_variable_lane(PointerPath path, uint32_t *lane_count) {
    const Inst *type = pointer_pointee(path.root);
    uint32_t at = 0;
    for (; at < path.count && (!has_lanes(type) || is_constant(path.indices[at])); at++)
        type = type_at_index(type, path.indices[at]);
    *lane_count = type_element_count(type);
    return at;
}

// It recurses twice at most: for a column, and then for a component.
static void build_stores(Builder *builder, PointerPath path, Inst *value) {
    uint32_t lane_count = 0;
    uint32_t at = find_variable_lane(path, &lane_count);
    if (at == path.count) {
        build_store(builder, build_access_chain(builder, path.root, path.indices, path.count),
                    value);
        return;
    }
    Inst *index = path.indices[at];
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        path.indices[at] = constant_scalar(builder->module, index->type, lane);
        Inst *is_picked = build_comparison(builder, SpvOpIEqual, index, path.indices[at]);
        Builder arm = builder_at_end(build_if(builder, is_picked, false).then_block);
        arm.location = builder->location;
        build_stores(&arm, path, value);
    }
    path.indices[at] = index;
}

static bool stores_to_variable_lane(const Inst *inst) {
    if (inst->op != SpvOpStore || !is_access_chain(access_pointer(inst)) || access_mask(inst))
        return false;
    SpvStorageClass class = pointer_storage_class(access_pointer(inst));
    if (class != SpvStorageClassFunction && class != SpvStorageClassPrivate &&
        class != SpvStorageClassWorkgroup && class != SpvStorageClassOutput)
        return false;
    PointerPath path = pointer_path(access_pointer(inst));
    uint32_t lane_count = 0;
    return pointer_pointee(path.root) && find_variable_lane(path, &lane_count) < path.count;
}

static bool expand_insert(Inst *inst) {
    enum { VECTOR_OPERAND, COMPONENT_OPERAND, INDEX_OPERAND };
    if (inst->op != SpvOpVectorInsertDynamic || !has_lanes(inst->type))
        return false;
    Builder builder = builder_before(inst);
    uint32_t count = type_lane_count(inst->type);
    Inst *indices = build_splat(&builder, operand(inst, INDEX_OPERAND), count);
    Inst *lanes[MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < count; lane++)
        lanes[lane] = constant_scalar(builder.module, type_scalar(indices->type), lane);
    Inst *is_picked =
        build_comparison(&builder, SpvOpIEqual, indices,
                         constant_composite(builder.module, indices->type, lanes, count));
    Inst *components = build_splat(&builder, operand(inst, COMPONENT_OPERAND), count);
    inst_replace(inst,
                 build_select(&builder, is_picked, components, operand(inst, VECTOR_OPERAND)));
    return true;
}

static bool branch_in(Function *function) {
    InstVector stores = {0};
    FOR_EACH_FUNCTION_INST (inst, function)
        if (stores_to_variable_lane(inst))
            PUSH(function->module->scratch, &stores, inst);
    bool changed = stores.count != 0;
    while (stores.count) { // backwards, so that each split moves few instructions
        Inst *store = POP(&stores);
        Builder builder = builder_before(store);
        build_stores(&builder, pointer_path(access_pointer(store)), store_value(store));
        Inst *chain = access_pointer(store);
        inst_remove(store);
        if (!chain->uses)
            inst_remove(chain);
    }
    if (changed)
        function_rebind_handles(function);
    return changed;
}

bool branch_on_lanes(Module *module) {
    bool changed = rewrite_each_inst(module, expand_insert);
    FOR_EACH_FUNCTION (function, module)
        changed |= branch_in(function);
    return changed;
}
