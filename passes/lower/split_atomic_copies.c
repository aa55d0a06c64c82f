// In WGSL an integer that atomics work on has a type of its own. No vector holds one, and what does
// hold one cannot be loaded or stored whole. This makes such vectors in workgroup memory arrays,
// and splits such loads and stores into their parts. --repack-buffers has seen to vectors in
// buffers.
//
// It goes by types rather than by places, as the readers do.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/retype.h"

// Of one load or store, a loop's body counting once.
enum { MAX_PARTS = 4096 };

typedef struct Splitter {
    Module *module;
    Retyper retyper;
    InstMap holders;    // the types on the way to an atomic
    InstMap vectorless; // each of those, with arrays for the vectors among them
} Splitter;

static bool is_holder(const Splitter *splitter, const Inst *type) {
    return inst_map_get(&splitter->holders, type) != NULL;
}

static bool is_shared_variable(const Inst *inst) {
    return is_variable_in(inst, SpvStorageClassWorkgroup) ||
           (buffer_block_type(inst) && buffer_is_storage(inst));
}

// Returns whether any atomic works on the variable.
static bool note_holders(Splitter *splitter, const Inst *variable) {
    bool has_atomics = false;
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses) {
        if (!inst_has(use->user, TRAIT_ATOMIC))
            continue;
        has_atomics = true;
        PointerPath path = pointer_path(use->def);
        Inst *type = variable_store_type(variable);
        for (uint32_t at = 0; at < path.count; at++) {
            inst_map_set(&splitter->holders, type, type);
            type = type_at_index(type, path.indices[at]);
        }
    }
    return has_atomics;
}

static Inst *without_vectors(Splitter *splitter, Inst *type);

static Inst *make_without_vectors(Splitter *splitter, Inst *type) {
    Module *module = splitter->module;
    if (type->op == SpvOpTypeVector)
        return type_array(module, type_scalar(type), constant_u32(module, type_lane_count(type)));
    uint32_t count = type->op == SpvOpTypeStruct ? type->operand_count : 1;
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    bool differs = false;
    for (uint32_t at = 0; at < count; at++) {
        parts[at] = without_vectors(splitter, type_element(type, at));
        differs |= parts[at] != type_element(type, at);
    }
    if (!differs || (type->op != SpvOpTypeStruct && type->op != SpvOpTypeArray))
        return type;
    return type->op == SpvOpTypeStruct ? type_new_struct(module, parts, count)
                                       : type_array(module, parts[0], array_length(type));
}

static Inst *without_vectors(Splitter *splitter, Inst *type) {
    if (!is_holder(splitter, type))
        return type;
    Inst *made = inst_map_get(&splitter->vectorless, type);
    if (!made) {
        made = make_without_vectors(splitter, type);
        inst_map_set(&splitter->vectorless, type, made);
        inst_map_set(&splitter->holders, made, made);
    }
    return made;
}

static bool replace_vectors(Splitter *splitter, Inst *variable) {
    const SpvStorageClass workgroup = SpvStorageClassWorkgroup;
    Inst *old = variable_store_type(variable);
    if (!is_variable_in(variable, workgroup) || has_decoration(old, SpvDecorationBlock))
        return false;
    Inst *type = without_vectors(splitter, old);
    if (type == old || retype_obstacle(&splitter->retyper, variable, workgroup, type))
        return false;
    variable_retype(&splitter->retyper, variable, workgroup, type);
    return true;
}

static bool spend_parts(const Splitter *splitter, const Inst *type, uint32_t *budget) {
    if (!*budget)
        return false;
    --*budget;
    uint32_t count = array_needs_loop(type) ? 1 : type_element_count(type);
    for (uint32_t at = 0; is_holder(splitter, type) && at < count; at++)
        if (!spend_parts(splitter, type_element(type, at), budget))
            return false;
    return true;
}

// One load or store, on its way down to the parts.
typedef struct Access {
    Inst *pointer;
    Inst *value; // NULL for a load
    MemoryOperands operands;
} Access;

// Returns what it loads, or NULL.
static Inst *build_access(Splitter *splitter, Builder *builder, Access access);

static Inst *build_part(Splitter *splitter, Builder *builder, Access whole, Inst *index,
                        Inst *value) {
    Inst *pointer = build_access_chain(builder, whole.pointer, INSTS(index));
    return build_access(splitter, builder, (Access){pointer, value, whole.operands});
}

static Inst *build_each_part(Splitter *splitter, Builder *builder, Access access) {
    Inst *type = pointer_pointee(access.pointer);
    uint32_t count = type_element_count(type);
    Inst **parts = NEW_ARRAY(splitter->module->scratch, Inst *, count);
    for (uint32_t at = 0; at < count; at++) {
        Inst *value = access.value ? build_extract(builder, access.value, at) : NULL;
        parts[at] =
            build_part(splitter, builder, access, constant_u32(splitter->module, at), value);
    }
    return access.value ? NULL : build_ids(builder, SpvOpCompositeConstruct, type, parts, count);
}

static Inst *build_each_element(Splitter *splitter, Builder *builder, Access access) {
    Retyper *retyper = &splitter->retyper;
    Inst *type = pointer_pointee(access.pointer);
    Inst *local = access.value ? build_array_spill(retyper, builder, access.value)
                               : array_local_create(retyper, builder->block->function, type);
    CountedLoop loop = build_element_loop(builder, type);
    Builder body = builder_at_end(loop.body);
    Inst *stored = access.value ? build_element_load(retyper, &body, type_element(type, 0), local,
                                                     loop.counter)
                                : NULL;
    Inst *loaded = build_part(splitter, &body, access, loop.counter, stored);
    if (!loaded)
        return NULL;
    build_element_store(retyper, &body, local, loop.counter, loaded);
    return build_convert(retyper, builder, type, build_load(builder, local));
}

static Inst *build_access(Splitter *splitter, Builder *builder, Access access) {
    const Inst *type = pointer_pointee(access.pointer);
    if (is_holder(splitter, type))
        return array_needs_loop(type) ? build_each_element(splitter, builder, access)
                                      : build_each_part(splitter, builder, access);
    if (!access.value)
        return build_load_with(builder, access.pointer, access.operands);
    build_store_with(builder, access.pointer, access.value, access.operands);
    return NULL;
}

static bool split(Splitter *splitter, Inst *inst) {
    Access access = {access_pointer(inst), inst->op == SpvOpStore ? store_value(inst) : NULL,
                     memory_operands(inst)};
    uint32_t budget = MAX_PARTS;
    if (!spend_parts(splitter, pointer_pointee(access.pointer), &budget)) {
        module_warn(splitter->module, inst,
                    "WGSL cannot copy what holds an atomic, and this has too many parts to split");
        return false;
    }
    access.operands.mask &= ~(uint32_t)SpvMemoryAccessAlignedMask;
    Builder builder = builder_before(inst);
    Inst *loaded = build_access(splitter, &builder, access);
    if (loaded)
        inst_replace(inst, loaded);
    else
        inst_remove(inst);
    return true;
}

static bool copies_holder(const Splitter *splitter, const Inst *inst, uint32_t has_atomics) {
    if (inst->op != SpvOpLoad && inst->op != SpvOpStore)
        return false;
    const Inst *type = pointer_pointee(access_pointer(inst));
    return type && is_holder(splitter, type) && type_is_plain_value(type) &&
           inst_is_marked(pointer_root(access_pointer(inst)), has_atomics);
}

static bool has_any_atomic(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (inst_has(inst, TRAIT_ATOMIC))
            return true;
    return false;
}

bool split_atomic_copies(Module *module) {
    if (!has_any_atomic(module))
        return false;
    InstVector variables = globals_where(module, is_shared_variable);
    bool changed = expose_accesses(module, &variables);
    InstMap empty = inst_map_create(module);
    Splitter splitter = {module, retyper_create(module), empty, empty};
    uint32_t has_atomics = module_new_mark(module);
    FOR_EACH (Inst, variable, &variables)
        if (note_holders(&splitter, variable))
            inst_mark_only(variable, has_atomics);
    FOR_EACH (Inst, variable, &variables)
        changed |= inst_is_marked(variable, has_atomics) && replace_vectors(&splitter, variable);

    InstVector copies = {0};
    FOR_EACH_MODULE_INST (inst, module)
        if (copies_holder(&splitter, inst, has_atomics))
            PUSH(module->scratch, &copies, inst);
    while (copies.count) // backwards, as a loop splits its block
        changed |= split(&splitter, POP(&copies));
    return changed;
}
