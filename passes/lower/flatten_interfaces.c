// Leaves each input and output of a vertex or fragment stage a scalar, a vector or a built-in, at
// the location that it had within its block, array or matrix. Built-in members that nothing touches
// go, but for Position.
//
// Where every access names one part, it goes straight to the new variable. Otherwise the old one
// stays as a Private copy.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/shadows.h"

enum { MAX_LOCATIONS = 1024 };

// The old variable, or a member, element or column of it.
typedef struct Part {
    Port port;
    struct Part *parent, *children; // a leaf has no children
    uint32_t child_count;
    bool is_accessed;
    Inst *variable; // of a leaf that is kept
} Part;

typedef struct Flattener {
    Module *module;
    Layouts layouts;
    Retyper retyper;
    InterfaceUsers users;
    Inst *old;
    VECTOR(Part *) leaves;
} Flattener;

static bool is_split(const Inst *type) {
    return type_is_aggregate(type) || type->op == SpvOpTypeMatrix;
}

static bool is_built_in(const Part *part) {
    return part->port.built_in != SpvBuiltInMax;
}

static void grow(Flattener *flattener, Part *part) {
    Arena *scratch = flattener->module->scratch;
    if (is_built_in(part) || !is_split(part->port.type)) {
        PUSH(scratch, &flattener->leaves, part);
        return;
    }
    part->child_count = type_element_count(part->port.type);
    part->children = NEW_ARRAY(scratch, Part, part->child_count);
    for (uint32_t index = 0; index < part->child_count; index++) {
        Part *child = &part->children[index];
        *child = (Part){
            port_part(&flattener->layouts, &part->port, index ? &child[-1].port : NULL, index),
            .parent = part};
        grow(flattener, child);
    }
}

// The part at which a path's constant indices end, and how many those are.
static Part *part_at(Part *part, PointerPath path, uint32_t *depth) {
    uint32_t index = 0;
    for (*depth = 0; *depth < path.count && constant_index(path.indices[*depth], &index) &&
                     index < part->child_count;
         ++*depth)
        part = &part->children[index];
    return part;
}

// Returns whether each access stays within a leaf.
static bool mark_accessed(Part *root, const UseVector *uses) {
    bool all_direct = true;
    FOR_EACH (Operand, use, uses) {
        uint32_t depth = 0;
        Part *part = part_at(root, pointer_path(use->def), &depth);
        part->is_accessed = true;
        all_direct &= !part->children && use_is_direct_access(use);
    }
    return all_direct;
}

static bool is_kept(const Part *leaf) {
    for (const Part *part = leaf; part; part = part->parent)
        if (part->is_accessed)
            return true;
    return !is_built_in(leaf) || leaf->port.built_in == SpvBuiltInPosition;
}

static void inherit(Module *module, Inst *variable, const Inst *from, uint32_t member) {
    FOR_EACH_ANNOTATION_ON (annotation, from, member) {
        SpvDecoration kind = annotation->kind;
        bool passes_down = is_interpolation_decoration(kind) || kind == SpvDecorationBuiltIn ||
                           kind == SpvDecorationComponent || kind == SpvDecorationRelaxedPrecision;
        if (passes_down && !has_decoration(variable, kind))
            annotation_add(module, variable, NO_MEMBER, kind, annotation->words,
                           annotation->word_count);
    }
}

static const char *part_name(Module *module, const char *outer, const Part *part) {
    if (part->parent->port.type->op != SpvOpTypeStruct)
        return outer ? arena_format(module->scratch, "%s_%u", outer, part->port.member) : NULL;
    const char *name = member_name(part->parent->port.type, part->port.member);
    if (!outer || is_built_in(part))
        return name;
    return name ? arena_format(module->scratch, "%s_%s", outer, name) : NULL;
}

// Vulkan asks more of a variable than of a member.
static void settle_interpolation(const Flattener *flattener, Inst *variable) {
    const Inst *entry = interface_users_of(&flattener->users, flattener->old)->items[0];
    bool is_input = is_variable_in(variable, SpvStorageClassInput);
    const Inst *type = type_without_arrays(variable_store_type(variable));
    if (is_input != (entry_point_model(entry) == SpvExecutionModelFragment)) {
        undecorate(variable, SpvDecorationFlat);
        undecorate(variable, SpvDecorationNoPerspective);
        undecorate(variable, SpvDecorationCentroid);
        undecorate(variable, SpvDecorationSample);
    } else if (is_input && (type_is_int(type) || type_width(type) == 64)) {
        decorate(variable, SpvDecorationFlat);
    }
}

static void create_variables(Flattener *flattener, Part *part, const char *name) {
    Module *module = flattener->module;
    for (uint32_t index = 0; index < part->child_count; index++) {
        Part *child = &part->children[index];
        create_variables(flattener, child, part_name(module, name, child));
    }
    if (part->children || !is_kept(part))
        return;
    Inst *variable =
        global_variable_create(module, pointer_storage_class(flattener->old), part->port.type);
    part->variable = variable;
    if (name)
        set_name(variable, name);
    for (const Port *port = &part->port; port; port = port->outer)
        inherit(module, variable, port->holder, port->member);
    settle_interpolation(flattener, variable);
    if (!is_built_in(part))
        decorate_with(variable, SpvDecorationLocation,
                      part->port.location == NO_LOCATION ? 0 : part->port.location);
}

static void redirect(Part *root, Operand *use) {
    PointerPath path = pointer_path(use->def);
    uint32_t depth = 0;
    const Part *leaf = part_at(root, path, &depth);
    Builder builder = builder_before(use->user);
    use_set(use,
            build_access_chain(&builder, leaf->variable, path.indices + depth, path.count - depth));
}

static Inst *build_shadow_pointer(Builder *builder, Inst *shadow, const Part *leaf) {
    uint32_t depth = 0;
    for (const Part *part = leaf; part->parent; part = part->parent)
        depth++;
    Inst **indices = NEW_ARRAY(builder->module->scratch, Inst *, depth);
    uint32_t at = depth;
    for (const Part *part = leaf; part->parent; part = part->parent)
        indices[--at] = constant_u32(builder->module, part->port.member);
    return build_access_chain(builder, shadow, indices, depth);
}

static void copy_leaves(Flattener *flattener, Inst *place, bool is_output) {
    Builder builder = builder_before(place);
    FOR_EACH (Part, leaf, &flattener->leaves) {
        if (!leaf->variable)
            continue;
        Inst *inside = build_shadow_pointer(&builder, flattener->old, leaf);
        Inst *target = is_output ? leaf->variable : inside;
        Inst *value = build_load(&builder, is_output ? inside : leaf->variable);
        build_store(&builder, target,
                    build_convert(&flattener->retyper, &builder, pointer_pointee(target), value));
    }
}

static void copy_through_shadow(Flattener *flattener, const InstVector *entries) {
    bool is_output = is_variable_in(flattener->old, SpvStorageClassOutput);
    make_shadow(&flattener->retyper, flattener->old);
    InstVector places = copy_places(&flattener->users, entries, is_output);
    FOR_EACH (Inst, place, &places)
        copy_leaves(flattener, place, is_output);
}

static bool flatten(Flattener *flattener, Inst *variable) {
    Part root = {.port = variable_port(variable)};
    flattener->old = variable;
    flattener->leaves.count = 0;
    grow(flattener, &root);
    UseVector uses = variable_accesses(variable);
    root.is_accessed = variable_initializer(variable) != NULL;
    bool is_direct = mark_accessed(&root, &uses) && !variable_initializer(variable);
    if (!is_direct && !can_shadow(&flattener->retyper, variable))
        return false;

    create_variables(flattener, &root, inst_name(variable));
    const InstVector *entries = interface_users_of(&flattener->users, variable);
    FOR_EACH (Inst, entry, entries)
        FOR_EACH (Part, leaf, &flattener->leaves)
            if (leaf->variable)
                entry_point_add_interface(entry, leaf->variable);
    if (!is_direct) {
        copy_through_shadow(flattener, entries);
        return true;
    }
    FOR_EACH (Operand, use, &uses)
        redirect(&root, use);
    remove_unused_chains(variable);
    inst_remove(variable);
    return true;
}

// Transform feedback and per-vertex inputs give the grouping a meaning of its own.
static bool needs_flattening(Flattener *flattener, const Inst *variable) {
    if (!interface_users_of(&flattener->users, variable))
        return false;
    const Inst *type = variable_store_type(variable);
    const Inst *element = type_without_arrays(type);
    if (!is_split(type) || has_decoration(variable, SpvDecorationBuiltIn) ||
        variable_or_member_has(variable, SpvDecorationPerVertexKHR) ||
        has_decoration(variable, SpvDecorationOffset) ||
        (has_decoration(variable, SpvDecorationXfbBuffer) &&
         any_member_has_decoration(element, SpvDecorationOffset)))
        return false;
    bool is_placed = has_decoration(variable, SpvDecorationLocation) ||
                     any_member_has_decoration(type, SpvDecorationLocation);
    uint64_t locations = type_location_count(&flattener->layouts, type);
    if (!locations || locations > MAX_LOCATIONS)
        return false;
    return any_member_has_decoration(type, SpvDecorationBuiltIn) ||
           (is_placed && !type_contains(type, CONTAINS_SPECIALIZED_ARRAY | CONTAINS_RUNTIME_ARRAY));
}

bool flatten_interfaces(Module *module) {
    Flattener flattener = {.module = module,
                           .layouts = layouts_create(module),
                           .retyper = retyper_create(module),
                           .users = interface_users_create(module)};
    InstVector variables = {0};
    FOR_EACH_GLOBAL (global, module)
        if (needs_flattening(&flattener, global))
            PUSH(module->scratch, &variables, global);
    bool changed = expose_accesses(module, &variables);
    FOR_EACH (Inst, variable, &variables)
        changed |= flatten(&flattener, variable);
    return changed;
}
