// FXC cannot store through a variable index into an array that is a member of a struct. This copies
// the array to a variable of its own and back, where no other invocation can see the difference:
//
//     s.a[i].x = y;    ->    t = s.a; t[i].x = y; s.a = t;

#include "ir/analysis/pointers.h"
#include "passes/lower/passes.h"

// How many indices lead to the first such array; 0 if there is none.
static uint32_t find_member_array(PointerPath path) {
    const Inst *type = pointer_pointee(path.root);
    uint32_t past_member = 0;
    for (uint32_t at = 0; at < path.count; at++) {
        if (type->op == SpvOpTypeStruct)
            past_member = at + 1;
        else if (past_member && type->op == SpvOpTypeArray && !is_constant(path.indices[at]))
            return past_member;
        type = type_at_index(type, path.indices[at]);
    }
    return 0;
}

// An array type cannot hold itself, so the variables of one store are all different.
static Inst *variable_for(InstMap *copies, Function *function, Inst *type) {
    Inst *variable = inst_map_get(copies, type);
    if (!variable || inst_function(variable) != function) {
        variable = local_variable_create(function, type);
        inst_map_set(copies, type, variable);
    }
    return variable;
}

static void build_store_by_copies(InstMap *copies, Builder *builder, PointerPath path,
                                  Inst *value) {
    uint32_t count = find_member_array(path);
    if (!count) {
        build_store(builder, build_access_chain(builder, path.root, path.indices, path.count),
                    value);
        return;
    }
    Inst *array = build_access_chain(builder, path.root, path.indices, count);
    Inst *copy = variable_for(copies, builder->block->function, pointer_pointee(array));
    build_store(builder, copy, build_load(builder, array));
    PointerPath rest = {.root = copy, .indices = path.indices + count, .count = path.count - count};
    build_store_by_copies(copies, builder, rest, value);
    build_store(builder, array, build_load(builder, copy));
}

static bool rewrite_store(InstMap *copies, Inst *store) {
    Inst *chain = access_pointer(store);
    SpvStorageClass class = pointer_storage_class(chain);
    if (!is_access_chain(chain) || access_mask(store) ||
        (class != SpvStorageClassFunction && class != SpvStorageClassPrivate))
        return false;
    PointerPath path = pointer_path(chain);
    const Inst *whole = pointer_pointee(path.root);
    if (!whole || !type_is_plain_value(whole) || !find_member_array(path))
        return false;
    Builder builder = builder_before(store);
    build_store_by_copies(copies, &builder, path, store_value(store));
    inst_remove(store);
    if (!chain->uses)
        inst_remove(chain);
    return true;
}

bool copy_member_arrays(Module *module) {
    InstMap copies = inst_map_create(module); // by the type of each
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module)
        changed |= inst->op == SpvOpStore && rewrite_store(&copies, inst);
    return changed;
}
