// Has images, samplers and buffers come straight from their descriptors, where promotion alone
// leaves them elsewhere: in a local array that mirrors a descriptor array, in an aggregate value,
// behind a phi whose inputs are all one resource, or in a local that an atomic points into.

#include "ir/edit/clone.h"
#include "passes/legalize/legality.h"
#include "passes/legalize/passes.h"
#include "passes/shared/origins.h"

enum { MAX_SPLIT_CHOICES = 1 << 16 };

static const PointerPath nowhere = {0};

// The descriptor, or the array of them, that a value is. No root if that is not known.
static PointerPath descriptor_of(Inst *value) {
    if (value->op == SpvOpCompositeConstruct && type_is_array(value->type)) {
        PointerPath array = nowhere;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            PointerPath element = descriptor_of(operand(value, i));
            uint32_t last = 0;
            if (!element.count || !constant_index(element.indices[--element.count], &last) ||
                last != i || (i && !paths_equal(array, element)))
                return nowhere;
            array = element;
        }
        return array;
    }
    PointerPath path = type_is_pointer(value->type) ? pointer_path(value) : value_origin(value);
    if (!path.root || path.root->op != SpvOpVariable || pointer_is_local(path.root))
        return nowhere;
    bool is_handle = is_variable_in(path.root, SpvStorageClassUniformConstant);
    return is_handle || type_is_pointer(value->type) ? path : nowhere;
}

static bool is_constant_path(PointerPath path) {
    for (uint32_t i = 0; i < path.count; i++)
        if (!inst_is_global(path.indices[i]))
            return false;
    return true;
}

static void replace_by_descriptor(Inst *value, PointerPath path) {
    Builder builder = value->op == SpvOpPhi ? builder_after(value) : builder_before(value);
    Inst *resource = build_path(&builder, path);
    if (!type_is_pointer(value->type))
        resource = build_load(&builder, resource);
    if (path.non_uniform && !inst_is_global(resource))
        decorate_with_bits(resource, DECORATED_NON_UNIFORM);
    inst_replace(value, resource);
}

// Mirrors

// What the whole variable must be a copy of, for a store to put there what is there already.
static PointerPath mirrored_by_store(const Inst *store) {
    PointerPath source = descriptor_of(store_value(store));
    PointerPath target = pointer_path(access_pointer(store));
    if (!source.root || source.count < target.count)
        return nowhere;
    source.count -= target.count;
    for (uint32_t i = 0; i < target.count; i++)
        if (!indices_equal(source.indices[source.count + i], target.indices[i]))
            return nowhere;
    return source;
}

// NULL if the indices do not fit the descriptor's type.
static const Inst *type_at_end(PointerPath path) {
    const Inst *type = variable_store_type(path.root);
    for (uint32_t i = 0; i < path.count; i++) {
        uint32_t member = 0;
        if (!type_is_array(type) &&
            (type->op != SpvOpTypeStruct || !constant_index(path.indices[i], &member) ||
             member >= type_element_count(type)))
            return NULL;
        type = type_element(type, member);
    }
    return type;
}

static bool comes_before(const Inst *store, const Inst *reader) {
    if (store->block == reader->block)
        return store->position < reader->position;
    return inst_function(store) == inst_function(reader) &&
           block_dominates(store->block, reader->block);
}

// What a variable only ever holds a copy of. Reading it unwritten is undefined, so the order of
// its accesses matters only where the copied place has variable indices.
static PointerPath mirrored_by(const UseVector *uses) {
    PointerPath source = nowhere;
    const Inst *store = NULL;
    FOR_EACH (Operand, use, uses) {
        if (use->user->op != SpvOpStore || use_index(use) != 0)
            continue;
        PointerPath stored = mirrored_by_store(use->user);
        if (!stored.root || (store && !(paths_equal(source, stored) && is_constant_path(stored))))
            return nowhere;
        source = stored;
        store = use->user;
    }
    FOR_EACH (Operand, use, uses) {
        const Inst *user = use->user;
        if (!store || (user->op == SpvOpStore && use_index(use) == 0))
            continue;
        if ((user->op != SpvOpLoad && user->op != SpvOpImageTexelPointer) ||
            type_at_end(path_append(source, pointer_path(use->def))) != pointer_pointee(use->def) ||
            !(is_constant_path(source) || comes_before(store, user)))
            return nowhere;
    }
    return source;
}

static bool bypass_mirror(Inst *variable) {
    UseVector uses = variable_accesses(variable);
    PointerPath source = mirrored_by(&uses);
    if (!source.root || variable_initializer(variable))
        return false;
    FOR_EACH (Operand, use, &uses) {
        if (use->user->op == SpvOpStore) {
            inst_remove(use->user);
            continue;
        }
        Builder builder = builder_before(use->user);
        Inst *pointer = build_path(&builder, path_append(source, pointer_path(use->def)));
        pass_on_non_uniform(pointer, use->user);
        use_set(use, pointer);
    }
    remove_unused_chains(variable);
    inst_remove(variable);
    return true;
}

static bool is_ever_written(const Inst *variable) {
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (inst_has(use->user, TRAIT_WRITES))
            return true;
    return false;
}

// An atomic pins the image's variable in memory. Given a copy of its own, the variable can be
// promoted, and the copy then turns out to be a mirror.
static bool isolate_texel_pointer(Inst *texel) {
    Inst *image = operand(texel, 0);
    const Inst *before = texel->prev;
    if (!pointer_is_local(image) || !is_ever_written(pointer_root(image)) ||
        (image->op == SpvOpVariable && before && before->op == SpvOpStore &&
         access_pointer(before) == image && variable_accesses(image).count == 2))
        return false;
    Builder builder = builder_before(texel);
    Inst *copy = local_variable_create(inst_function(texel), pointer_pointee(image));
    if (inst_name(pointer_root(image)))
        set_name(copy, inst_name(pointer_root(image)));
    build_store(&builder, copy, build_load(&builder, image));
    inst_set_operand(texel, 0, copy);
    return true;
}

// Choices: phis and selects

static Inst *choice_of_element(Inst *choice, uint32_t index) {
    if (choice->op == SpvOpSelect) {
        Builder builder = builder_before(choice);
        Inst *if_true = build_extract(&builder, select_if_true(choice), index);
        Inst *if_false = build_extract(&builder, select_if_false(choice), index);
        return build_select(&builder, select_condition(choice), if_true, if_false);
    }
    Inst *phi = phi_create(choice->block, type_element(choice->type, index), phi_count(choice));
    for (uint32_t i = 0; i < phi_count(choice); i++) {
        Builder builder = builder_at_end(phi_block(choice, i));
        phi_add(phi, build_extract(&builder, phi_value(choice, i), index), phi_block(choice, i));
    }
    return phi;
}

// The resources in an aggregate may be the same on every path, though the rest is not.
static bool split_choices(Module *module, InstVector *choices) {
    bool changed = false;
    FOR_EACH (Inst, choice, choices) {
        uint32_t count = type_element_count(choice->type);
        if (!count || count + (uint64_t)choices->count > MAX_SPLIT_CHOICES)
            continue;
        Inst **elements = NEW_ARRAY(module->scratch, Inst *, count);
        for (uint32_t i = 0; i < count; i++) {
            elements[i] = choice_of_element(choice, i);
            if (!is_illegal_choice(elements[i]))
                continue;
            if (inst_name(choice))
                set_name(elements[i], inst_name(choice));
            PUSH(module->scratch, choices, elements[i]);
        }
        Builder builder = builder_after(choice);
        inst_replace(choice,
                     build_ids(&builder, SpvOpCompositeConstruct, choice->type, elements, count));
        changed = true;
    }
    return changed;
}

// An index need not dominate the choices, so it is carried to each by twins of them. `twins` maps
// each choice to its own.
static void carry_index(const ChoiceWeb *web, Inst *index, InstMap *twins) {
    FOR_EACH (Inst, choice, &web->choices) {
        Inst *twin = inst_clone(twins->module, choice);
        twin->type = index->type;
        inst_insert(choice->block, choice, twin);
        inst_map_set(twins, choice, twin);
    }
    FOR_EACH (Inst, choice, &web->choices) {
        FOR_EACH_ID_OPERAND (use, (Inst *)inst_map_get(twins, choice)) {
            if (use->def->type != choice->type)
                continue;
            Inst *twin = inst_map_get(twins, use->def);
            if (is_undef(use->def))
                twin = constant_undef(twins->module, index->type);
            use_set(use, twin ? twin : index);
        }
    }
}

// Choices that feed each other are looked at together, and once.
static bool resolve_choices(Inst *first, uint32_t seen, InstMap *twins) {
    ChoiceWeb web = choice_web(first, seen);
    PointerPath common = nowhere;
    FOR_EACH (Inst, input, &web.inputs) {
        PointerPath path = descriptor_of(input);
        if (!path.root || (common.root && !paths_equal(common, path)))
            return false;
        path.non_uniform |= common.non_uniform;
        common = path;
    }
    if (!common.root || type_is_aggregate(first->type))
        return false;

    PointerPath *paths = NEW_ARRAY(twins->module->scratch, PointerPath, web.choices.count);
    for (uint32_t i = 0; i < web.choices.count; i++)
        paths[i] = path_append(common, nowhere);
    for (uint32_t at = 0; at < common.count; at++) {
        if (inst_is_global(common.indices[at]))
            continue;
        inst_map_clear(twins);
        carry_index(&web, common.indices[at], twins);
        for (uint32_t i = 0; i < web.choices.count; i++)
            paths[i].indices[at] = inst_map_get(twins, web.choices.items[i]);
    }
    for (uint32_t i = 0; i < web.choices.count; i++)
        replace_by_descriptor(web.choices.items[i], paths[i]);
    return true;
}

static bool trace_choices(Module *module) {
    InstVector choices = {0};
    FOR_EACH_MODULE_INST (inst, module)
        if (is_illegal_choice(inst))
            PUSH(module->scratch, &choices, inst);
    bool changed = split_choices(module, &choices);
    uint32_t seen = module_new_mark(module);
    InstMap twins = inst_map_create(module);
    FOR_EACH (Inst, choice, &choices)
        if (!inst_is_removed(choice) && !inst_is_marked(choice, seen))
            changed |= resolve_choices(choice, seen, &twins);
    return changed;
}

static bool trace_extract(Inst *extract) {
    if (!type_contains(extract->type, CONTAINS_HANDLE))
        return false;
    PointerPath path = descriptor_of(extract);
    if (path.root)
        replace_by_descriptor(extract, path);
    return path.root != NULL;
}

bool trace_resources(Module *module) {
    FOR_EACH_FUNCTION (function, module) {
        if (function->first) {
            function_cfg(function);
            function_number_insts(function);
        }
    }
    bool changed = false;
    FOR_EACH_VARIABLE (variable, module)
        if (pointer_is_local(variable) &&
            type_contains(variable_store_type(variable), CONTAINS_HANDLE))
            changed |= bypass_mirror(variable);
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->op == SpvOpImageTexelPointer)
            changed |= isolate_texel_pointer(inst);
        else if (inst->op == SpvOpCompositeExtract)
            changed |= trace_extract(inst);
    }
    return trace_choices(module) || changed;
}
