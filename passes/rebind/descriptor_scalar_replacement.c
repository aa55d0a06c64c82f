// Replaces a sized array or a struct of descriptors by a variable for each element that is used.
// Elements take the bindings that follow the whole's, which the shader must have left free.

#include "passes/rebind/passes.h"
#include "passes/shared/descriptors.h"
#include "passes/shared/slots.h"

enum { SPLIT_ARRAYS = 1, SPLIT_STRUCTS = 2 };

#define TOO_MANY_BINDINGS ((uint64_t)1 << 32)

typedef struct Splitter {
    Module *module;
    unsigned kinds;
    InstVector pending;
    InstMap first_bindings; // of each struct: where each member starts, then where it ends
    SlotSet taken;          // in the input
} Splitter;

static bool is_descriptor_struct(const Inst *type) {
    return type->op == SpvOpTypeStruct && type_contains(type, CONTAINS_HANDLE) &&
           !any_member_has_decoration(type, SpvDecorationOffset);
}

static bool is_wanted(const Splitter *splitter, const Inst *inst) {
    if (inst->op != SpvOpVariable || !variable_has_slot(inst))
        return false;
    const Inst *type = variable_store_type(inst);
    unsigned kinds = (type_is_array(type) ? SPLIT_ARRAYS : 0) |
                     (is_descriptor_struct(type_without_arrays(type)) ? SPLIT_STRUCTS : 0);
    return (kinds & splitter->kinds) && type_element_count(type);
}

static uint64_t count_bindings(Splitter *splitter, const Inst *type);

static uint64_t bindings_before(Splitter *splitter, const Inst *type, uint32_t element) {
    if (type_is_array(type))
        return element * count_bindings(splitter, type_element(type, 0));
    uint64_t *first = inst_map_get(&splitter->first_bindings, type);
    if (!first) {
        first = NEW_ARRAY(splitter->module->scratch, uint64_t, type->operand_count + 1);
        for (uint32_t member = 0; member < type->operand_count; member++)
            first[member + 1] =
                first[member] + count_bindings(splitter, type_element(type, member));
        inst_map_set(&splitter->first_bindings, type, first);
    }
    return first[element];
}

static uint64_t count_bindings(Splitter *splitter, const Inst *type) {
    if (!type_element_count(type) || !(type_is_array(type) || is_descriptor_struct(type)))
        return 1;
    uint64_t count = bindings_before(splitter, type, type_element_count(type));
    return count < TOO_MANY_BINDINGS ? count : TOO_MANY_BINDINGS;
}

static const char *element_name(Arena *arena, const char *whole, const Inst *type, uint32_t index) {
    if (type_is_array(type))
        return arena_format(arena, "%s[%u]", whole, index);
    const char *member = member_name(type, index);
    return member ? arena_format(arena, "%s.%s", whole, member)
                  : arena_format(arena, "%s.%u", whole, index);
}

static Inst *create_element(Splitter *splitter, Inst *whole, uint32_t index) {
    Module *module = splitter->module;
    const Inst *type = variable_store_type(whole);
    Inst *element =
        global_variable_create(module, pointer_storage_class(whole), type_element(type, index));
    annotations_copy_all(module, whole, element);
    FOR_EACH_ANNOTATION_ON (annotation, type, index)
        if (annotation->kind != ANNOTATION_NAME)
            annotation_copy(module, annotation, element, NO_MEMBER);
    if (inst_name(whole))
        set_name(element, element_name(module->scratch, inst_name(whole), type, index));

    uint32_t offset = (uint32_t)bindings_before(splitter, type, index);
    ResourceOrigin *origin = resource_origin_inherit(element, whole);
    origin->element = (origin->element == NOT_AN_ELEMENT ? 0 : origin->element) + offset;
    Slot slot = variable_slot(whole);
    slot.binding += offset;
    resource_move(element, slot);
    if (offset && slot_set_has(&splitter->taken, slot))
        module_warn(module, NULL, "%s goes to set %u, binding %u, which is taken already",
                    inst_describe(module, element), slot.set, slot.binding);
    if (is_wanted(splitter, element))
        PUSH(module->scratch, &splitter->pending, element);
    return element;
}

// Has each access name one element, by a constant, as far as that is possible.
static void isolate_elements(Module *module, const InstVector *variables) {
    InstVector arrays = {0};
    FOR_EACH (Inst, variable, variables) {
        InstVector users = inst_users(module->scratch, variable);
        FOR_EACH (Inst, user, &users)
            if (user->op == SpvOpLoad)
                load_split_by_extracts(user);
        if (variable_is_descriptor_array(variable) && !descriptor_obstacle(variable) &&
            !descriptor_switch_obstacle(variable, 0))
            PUSH(module->scratch, &arrays, variable);
    }
    descriptor_arrays_switch(module, &arrays, 0);
    FOR_EACH (Inst, variable, variables)
        remove_unused_steps(variable);
}

static const char *split_obstacle(Splitter *splitter, const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    if (variable_slot(variable).binding + count_bindings(splitter, type) > UINT32_MAX)
        return "its elements would need bindings past 2^32";
    FOR_EACH_USE (use, variable) {
        uint32_t index = 0;
        if (!is_access_chain(use->user) || !chain_index_count(use->user))
            return "it is used as a whole";
        if (!constant_index(chain_index(use->user, 0), &index))
            return "an index into it is not constant";
        if (index >= type_element_count(type))
            return "an index into it is out of range";
    }
    return NULL;
}

static void split(Splitter *splitter, Inst *variable) {
    Module *module = splitter->module;
    const char *obstacle = split_obstacle(splitter, variable);
    if (obstacle) {
        module_error(module, NULL, "cannot split %s, as %s", inst_describe(module, variable),
                     obstacle);
        return;
    }
    // The constant for each index has its element as its scratch.
    uint32_t created = module_new_mark(module);
    FOR_EACH_USE (use, variable) {
        Inst *chain = use->user;
        uint32_t index = 0;
        constant_index(chain_index(chain, 0), &index);
        Inst *key = constant_u32(module, index);
        if (!inst_is_marked(key, created))
            inst_mark(key, created, create_element(splitter, variable, index));
        use_set(use, key->scratch);
        inst_erase_operands(chain, 1, 1);
        if (!chain_index_count(chain)) {
            chain_base(chain)->type = chain->type; // a call may need this very type
            inst_replace(chain, chain_base(chain));
        }
    }
    inst_remove(variable);
}

static bool split_all(Module *module, unsigned kinds) {
    Splitter splitter = {
        .module = module, .kinds = kinds, .first_bindings = inst_map_create(module)};
    splitter.taken = slot_set_of(module, variable_has_slot);
    FOR_EACH_GLOBAL (inst, module)
        if (is_wanted(&splitter, inst))
            PUSH(module->scratch, &splitter.pending, inst);
    expose_descriptors(module, &splitter.pending);
    bool changed = splitter.pending.count != 0;
    // A round splits one level of nesting.
    while (splitter.pending.count) {
        InstVector variables = splitter.pending;
        splitter.pending = (InstVector){0};
        isolate_elements(module, &variables);
        FOR_EACH (Inst, variable, &variables)
            split(&splitter, variable);
    }
    return changed;
}

bool descriptor_scalar_replacement(Module *module) {
    return split_all(module, SPLIT_ARRAYS | SPLIT_STRUCTS);
}

bool descriptor_array_scalar_replacement(Module *module) {
    return split_all(module, SPLIT_ARRAYS);
}

bool descriptor_composite_scalar_replacement(Module *module) {
    return split_all(module, SPLIT_STRUCTS);
}
