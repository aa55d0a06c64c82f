// Leaves no Component decoration on the inputs and outputs of vertex and fragment stages. Run it
// after --flatten-interfaces.
//
// The variables that share a location become one vector of four, whichever components are in use,
// so that stages agree on its type. The old variables stay as Private copies.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/shadows.h"

enum { LANES = 4 };

// The variables of an entry point at one location, in order of component.
typedef struct Group {
    Inst *entry;
    Inst **variables;
    uint32_t count;
} Group;

typedef VECTOR(Group) GroupVector;

static uint32_t component_of(const Inst *variable) {
    return variable_port(variable).component;
}

static uint64_t location_key(const Inst *variable) {
    return (uint64_t)is_variable_in(variable, SpvStorageClassOutput) << 33 |
           (uint64_t)(decoration_value(variable, SpvDecorationIndex, 0) != 0) << 32 |
           variable_port(variable).location;
}

static int compare_variables(const void *left, const void *right) {
    const Inst *a = *(Inst *const *)left;
    const Inst *b = *(Inst *const *)right;
    if (location_key(a) != location_key(b))
        return location_key(a) < location_key(b) ? -1 : 1;
    if (component_of(a) != component_of(b))
        return component_of(a) < component_of(b) ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void add_groups(GroupVector *groups, const InterfaceUsers *users, Inst *entry) {
    Arena *scratch = inst_module(entry)->scratch;
    InstVector interface = entry_point_interface(entry);
    InstVector placed = {0};
    FOR_EACH (Inst, variable, &interface)
        if (interface_users_of(users, variable) && has_decoration(variable, SpvDecorationLocation))
            PUSH(scratch, &placed, variable);
    SORT(&placed, compare_variables);
    for (uint32_t at = 0; at < placed.count; at++) {
        if (at && location_key(placed.items[at]) == location_key(placed.items[at - 1]))
            LAST(groups).count++;
        else
            PUSH(scratch, groups, (Group){entry, &placed.items[at], 1});
    }
}

static bool can_merge(Retyper *retyper, const InterfaceUsers *users, Group group) {
    uint32_t first_free = 0;
    for (uint32_t at = 0; at < group.count; at++) {
        Inst *variable = group.variables[at];
        const Inst *type = variable_store_type(variable);
        const Inst *first_type = variable_store_type(group.variables[0]);
        bool is_plain = (type_is_scalar(type) || type->op == SpvOpTypeVector) &&
                        type_width(type) <= 32 && type_width(type) == type_width(first_type) &&
                        !has_decoration(variable, SpvDecorationOffset);
        if (!is_plain || component_of(variable) < first_free ||
            component_of(variable) > LANES - type_lane_count(type) ||
            interface_users_of(users, variable)->count > 1) {
            module_warn(retyper->module, NULL,
                        "%s keeps its components, as it is not a scalar or "
                        "a vector of one entry point that fits beside the others",
                        inst_describe(retyper->module, variable));
            return false;
        }
        first_free = component_of(variable) + type_lane_count(type);
        if (!can_shadow(retyper, variable))
            return false;
    }
    return true;
}

static void build_unpacking(Builder *builder, Group group, Inst *merged) {
    Inst *vector = build_load(builder, merged);
    for (uint32_t at = 0; at < group.count; at++) {
        Inst *variable = group.variables[at];
        Inst *type = variable_store_type(variable);
        Inst *lanes[LANES];
        uint32_t count = type_lane_count(type);
        for (uint32_t lane = 0; lane < count; lane++) {
            lanes[lane] = build_extract(builder, vector, component_of(variable) + lane);
            lanes[lane] = build_bitcast(builder, type_scalar(type), lanes[lane]);
        }
        build_store(builder, variable,
                    count == 1 ? lanes[0]
                               : build_ids(builder, SpvOpCompositeConstruct, type, lanes, count));
    }
}

static void build_packing(Builder *builder, Group group, Inst *merged) {
    Inst *type = variable_store_type(merged);
    Inst *zero = constant_scalar(builder->module, type_scalar(type), 0);
    Inst *lanes[LANES] = {zero, zero, zero, zero};
    for (uint32_t at = 0; at < group.count; at++) {
        Inst *value = build_load(builder, group.variables[at]);
        uint32_t count = type_lane_count(value->type);
        for (uint32_t lane = 0; lane < count; lane++) {
            Inst *scalar = count == 1 ? value : build_extract(builder, value, lane);
            lanes[component_of(group.variables[at]) + lane] =
                build_bitcast(builder, zero->type, scalar);
        }
    }
    build_store(builder, merged, build_ids(builder, SpvOpCompositeConstruct, type, lanes, LANES));
}

static void merge(Retyper *retyper, InterfaceUsers *users, Group group) {
    Module *module = retyper->module;
    const Inst *first = group.variables[0];
    bool is_output = is_variable_in(first, SpvStorageClassOutput);
    Inst *type = type_vector(module, type_scalar(variable_store_type(first)), LANES);
    Inst *merged = global_variable_create(module, pointer_storage_class(first), type);
    decorate_with(merged, SpvDecorationLocation, variable_port(first).location);
    for (uint32_t at = 0; at < group.count; at++)
        FOR_EACH_ANNOTATION (annotation, group.variables[at])
            if (is_interpolation_decoration(annotation->kind) &&
                !has_decoration(merged, annotation->kind))
                annotation_copy(module, annotation, merged, NO_MEMBER);
    entry_point_add_interface(group.entry, merged);

    InstVector places = copy_places(users, &(InstVector){&group.entry, 1, 1}, is_output);
    FOR_EACH (Inst, place, &places) {
        Builder builder = builder_before(place);
        (is_output ? build_packing : build_unpacking)(&builder, group, merged);
    }
    for (uint32_t at = 0; at < group.count; at++)
        make_shadow(retyper, group.variables[at]);
}

bool merge_components(Module *module) {
    InterfaceUsers users = interface_users_create(module);
    GroupVector groups = {0};
    FOR_EACH_ENTRY_POINT (entry, module)
        add_groups(&groups, &users, entry);

    Retyper retyper = retyper_create(module);
    bool changed = false;
    for (uint32_t at = 0; at < groups.count; at++) {
        Group group = groups.items[at];
        if (!component_of(group.variables[group.count - 1])) {
            for (uint32_t member = 0; member < group.count; member++)
                changed |= undecorate(group.variables[member], SpvDecorationComponent);
            continue;
        }
        InstVector variables = {group.variables, group.count, group.count};
        changed |= expose_accesses(module, &variables);
        if (can_merge(&retyper, &users, group)) {
            merge(&retyper, &users, group);
            changed = true;
        }
    }
    return changed;
}
