#include "ir/analysis/varyings.h"

#include "ir/analysis/effects.h"
#include "ir/analysis/pointers.h"
#include "ir/core/ir.h"

// Devices have 32 locations or so. Lanes are followed through this many operations in a row.
enum { MAX_PARTS = 1 << 12, MAX_LANE_DEPTH = 16 };

typedef struct Survey {
    Module *module;
    Layouts layouts;
    Interface interface;
    uint32_t part_count;
    InstMap demands; // a uint32_t of lanes for each value
} Survey;

// Parts

static void add_leaf(Survey *survey, Varying *leaf) {
    Interface *interface = &survey->interface;
    if (varying_lane_count(leaf) > MAX_VARYING_LANES || leaf->port.component >= MAX_VARYING_LANES)
        interface->obstacle = "a vector does not fit its location";
    else if (!varying_is_built_in(leaf) && leaf->port.location >= MAX_VARYING_LOCATION)
        interface->obstacle = "a variable has no location";
    else if (!varying_is_built_in(leaf) && varying_has(leaf, SpvDecorationPerViewNV))
        interface->obstacle = "a variable is PerViewNV";
    PUSH(survey->module->scratch, &interface->leaves, leaf);
}

static void add_parts(Survey *survey, Varying *whole) {
    const Inst *type = whole->port.type;
    uint64_t count = type_is_array(type) ? array_default_length(&survey->layouts, type)
                                         : type_element_count(type);
    if (count > MAX_PARTS - survey->part_count) {
        survey->interface.obstacle = "it is too large";
        return;
    }
    survey->interface.has_open_length |= count != type_element_count(type);
    survey->part_count += whole->part_count = (uint32_t)count;
    whole->parts = NEW_ARRAY(survey->module->scratch, Varying, count);
    for (uint32_t index = 0; index < count; index++) {
        const Port *previous = index ? &whole->parts[index - 1].port : NULL;
        whole->parts[index].port = port_part(&survey->layouts, &whole->port, previous, index);
        whole->parts[index].owner = whole->owner;
    }
}

static bool is_leaf(const Varying *varying) {
    const Inst *type = varying->port.type;
    return varying_is_built_in(varying) ||
           !(type_is_aggregate(type) || type->op == SpvOpTypeMatrix);
}

static void grow(Survey *survey, Varying *varying) {
    varying->first_leaf = survey->interface.leaves.count;
    if (is_leaf(varying))
        add_leaf(survey, varying);
    else
        add_parts(survey, varying);
    for (uint32_t index = 0; index < varying->part_count; index++)
        grow(survey, &varying->parts[index]);
    varying->leaf_count = survey->interface.leaves.count - varying->first_leaf;
}

// The lanes that are read

static uint32_t demanded_lanes(Survey *survey, const Inst *value, uint32_t depth);

static uint32_t lanes_through_shuffle(const Operand *use, uint32_t demanded) {
    const Inst *shuffle = use->user;
    uint32_t first = use_index(use) ? type_lane_count(operand(shuffle, 0)->type) : 0, lanes = 0;
    for (uint32_t at = 0; at < type_lane_count(shuffle->type); at++) {
        uint32_t lane = literal(shuffle, SHUFFLE_FIRST_LANE + at) - first;
        if (demanded >> at & 1 && lane < type_lane_count(use->def->type))
            lanes |= 1U << lane;
    }
    return lanes;
}

static uint32_t lanes_of_use(Survey *survey, const Operand *use, uint32_t depth) {
    const uint32_t lanewise = TRAIT_COMPONENTWISE | TRAIT_SPECULATABLE;
    const Inst *user = use->user;
    if (user->op == SpvOpCompositeExtract)
        return 1U << literal(user, EXTRACT_FIRST_INDEX);
    if (depth == MAX_LANE_DEPTH || !user->type || user->type->op != SpvOpTypeVector ||
        type_lane_count(user->type) > MAX_VARYING_LANES)
        return ALL_LANES;
    if (user->op == SpvOpVectorShuffle && assembles_lanes(user))
        return lanes_through_shuffle(use, demanded_lanes(survey, user, depth + 1));
    if (user->op == SpvOpCompositeInsert)
        return demanded_lanes(survey, user, depth + 1) & ~(1U << literal(user, INSERT_FIRST_INDEX));
    bool passes_lanes = (user->traits & lanewise) == lanewise &&
                        type_lane_count(user->type) == type_lane_count(use->def->type);
    return passes_lanes ? demanded_lanes(survey, user, depth + 1) : ALL_LANES;
}

static uint32_t demanded_lanes(Survey *survey, const Inst *value, uint32_t depth) {
    if (value->type->op != SpvOpTypeVector)
        return value->uses ? ALL_LANES : 0;
    uint32_t *lanes = inst_map_get(&survey->demands, value);
    if (!lanes) {
        lanes = NEW(survey->module->scratch, uint32_t);
        FOR_EACH_USE (use, value)
            *lanes |= lanes_of_use(survey, use, depth);
        inst_map_set(&survey->demands, value, lanes);
    }
    return *lanes;
}

static void note_lanes(Survey *survey, const Varying *part, uint32_t read, uint32_t written) {
    FOR_EACH_LEAF (leaf, &survey->interface, part) {
        leaf->read |= read & varying_all_lanes(leaf);
        leaf->written |= written & varying_all_lanes(leaf);
    }
}

static uint32_t lane_bit(const Varying *leaf, uint32_t lane) {
    return leaf->port.type->op == SpvOpTypeVector && lane != ALL_LANES ? 1U << lane : ALL_LANES;
}

// `value` is all of `part`, or an array of that for each vertex.
static void note_reading(Survey *survey, const Varying *part, const Inst *value, bool is_arrayed) {
    if (is_leaf(part) && !is_arrayed) {
        note_lanes(survey, part, demanded_lanes(survey, value, 0), 0);
        return;
    }
    FOR_EACH_USE (use, value) {
        const Inst *extract = use->user;
        if (extract->op != SpvOpCompositeExtract) {
            note_lanes(survey, part, ALL_LANES, 0);
            return;
        }
        const Varying *inner = part;
        uint32_t at = EXTRACT_FIRST_INDEX + is_arrayed;
        for (; at < extract->operand_count && literal(extract, at) < inner->part_count; at++)
            inner = &inner->parts[literal(extract, at)];
        if (at < extract->operand_count)
            note_lanes(survey, inner, lane_bit(inner, literal(extract, at)), 0);
        else
            note_reading(survey, inner, extract, false);
    }
}

// Accesses

static bool is_regular(const Operand *use) {
    const Inst *user = use->user;
    if (user->op == SpvOpLoad || user->op == SpvOpStore)
        return use_index(use) == 0 && !access_mask(user) && !access_is_volatile(user);
    return is_interpolate_at(user);
}

// Returns whether the access is to exactly its part or its lane.
static bool follow_path(VaryingAccess *access, PointerPath path) {
    uint32_t at = 0, index = 0;
    if (access->part->owner->is_per_vertex && path.count)
        access->vertex = path.indices[at++];
    for (; at < path.count && constant_index(path.indices[at], &index); at++) {
        const Inst *type = access->part->port.type;
        if (index < access->part->part_count)
            access->part = &access->part->parts[index];
        else if (type->op == SpvOpTypeVector && index < type_lane_count(type))
            access->lane = index;
        else
            break;
    }
    return at == path.count;
}

static void add_access(Survey *survey, InterfaceVariable *owner, const Operand *use) {
    VaryingAccess access = {.inst = use->user, .part = &owner->whole, .lane = ALL_LANES};
    bool is_exact = follow_path(&access, pointer_path(use->def));
    uint32_t lanes = lane_bit(access.part, access.lane);
    owner->is_indexed |= !is_exact;
    owner->is_irregular |= !is_regular(use);
    if (access.inst->op == SpvOpStore && use_index(use) == 0)
        note_lanes(survey, access.part, 0, lanes);
    else if (!is_regular(use))
        note_lanes(survey, access.part, lanes, access.inst->op == SpvOpLoad ? 0 : lanes);
    else if (!is_exact || access.lane != ALL_LANES)
        note_lanes(survey, access.part, access.inst->uses ? lanes : 0, 0);
    else
        note_reading(survey, access.part, access.inst, access_has_all_vertices(&access));
    PUSH(survey->module->scratch, &owner->accesses, access);
}

static void add_variable(Survey *survey, Inst *variable, bool is_shared) {
    Interface *interface = &survey->interface;
    InterfaceVariable *owner = NEW(survey->module->scratch, InterfaceVariable);
    *owner = (InterfaceVariable){
        .variable = variable,
        .index = interface->variables.count,
        .is_per_vertex = variable_is_per_vertex(entry_point_model(interface->entry), variable),
        .is_shared = is_shared,
        .is_irregular = is_shared};
    PUSH(survey->module->scratch, &interface->variables, owner);
    Inst *type = variable_store_type(variable);
    owner->whole.port = port_of(variable, owner->is_per_vertex ? type_element(type, 0) : type);
    owner->whole.owner = owner;
    grow(survey, &owner->whole);
    if (interface->obstacle)
        return;
    if (variable_initializer(variable))
        note_lanes(survey, &owner->whole, 0, ALL_LANES);
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        add_access(survey, owner, use);
}

static InstMap listed_by_others(const Inst *entry) {
    InstMap listed = inst_map_create(inst_module(entry));
    FOR_EACH_ENTRY_POINT (other, inst_module(entry)) {
        InstVector variables = other == entry ? (InstVector){0} : entry_point_interface(other);
        FOR_EACH (Inst, variable, &variables)
            inst_map_set(&listed, variable, other);
    }
    return listed;
}

Interface interface_of(Inst *entry, SpvStorageClass storage_class) {
    Module *module = inst_module(entry);
    Survey survey = {module, layouts_create(module), {.entry = entry}, 0, inst_map_create(module)};
    InstMap shared = listed_by_others(entry), seen = inst_map_create(module);
    if (entry_point_stage(entry) == STAGE_GEOMETRY &&
        module_has_capability(module, SpvCapabilityGeometryShaderPassthroughNV))
        survey.interface.obstacle = "the geometry stage passes its inputs through";
    InstVector listed = entry_point_interface(entry);
    FOR_EACH (Inst, variable, &listed) {
        if (pointer_storage_class(variable) != storage_class || inst_map_get(&seen, variable))
            continue;
        inst_map_set(&seen, variable, entry);
        if (variable->op != SpvOpVariable)
            survey.interface.obstacle = "a variable is untyped";
        if (survey.interface.variables.count == MAX_PARTS)
            survey.interface.obstacle = "it is too large";
        if (!survey.interface.obstacle)
            add_variable(&survey, variable, inst_map_get(&shared, variable) != NULL);
    }
    return survey.interface;
}

static const char *port_name(Arena *arena, const Port *port) {
    if (!port->outer)
        return inst_name(port->holder);
    const char *outer = port_name(arena, port->outer);
    if (port->holder->op != SpvOpTypeStruct)
        return outer ? arena_format(arena, "%s[%u]", outer, port->member) : NULL;
    const char *member = member_name(port->holder, port->member);
    return outer && member ? arena_format(arena, "%s.%s", outer, member) : member;
}

const char *varying_name(const Varying *varying) {
    return port_name(inst_module(varying->owner->variable)->scratch, &varying->port);
}
