#include "passes/stages/redirect.h"

#include "ir/base/bits.h"

static uint32_t kept_lanes(const Wire *wire) {
    return wire->passed | wire->retained;
}

static uint32_t lane_count(uint32_t lanes) {
    return count_set_bits(lanes);
}

static uint32_t new_lane(const Wire *wire, uint32_t lane) {
    return lane_count(kept_lanes(wire) & ((1U << lane) - 1));
}

// Variables

static Inst *initial_part(Module *module, const Port *port) {
    if (port->outer) {
        Inst *whole = initial_part(module, port->outer);
        return whole ? constant_element(module, whole, port->member) : NULL;
    }
    Inst *initializer = variable_initializer(port->holder);
    if (initializer->type == port->type)
        return initializer;
    return initializer->op == SpvOpConstantNull ? constant_null(module, port->type) : NULL;
}

Inst *initial_value(const Varying *leaf) {
    Inst *value = initial_part(inst_module(leaf->owner->variable), &leaf->port);
    bool is_plain = value && (value->op == SpvOpConstant || value->op == SpvOpConstantNull ||
                              value->op == SpvOpConstantComposite);
    return is_plain ? value : NULL;
}

static Inst *narrowed_initializer(const Varying *leaf, uint32_t lanes, Inst *type) {
    Module *module = inst_module(type);
    Inst *value = initial_value(leaf), *kept[MAX_VARYING_LANES];
    if (value->op == SpvOpConstantNull)
        return constant_null(module, type);
    if (value->type == type)
        return value;
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < varying_lane_count(leaf); lane++)
        if (lanes >> lane & 1)
            kept[count++] = constant_element(module, value, lane);
    return count == 1 ? kept[0] : constant_composite(module, type, kept, count);
}

static bool passes_to_leaf(const Annotation *annotation) {
    switch (annotation->kind) {
    case SpvDecorationLocation:
    case SpvDecorationComponent:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationMatrixStride:
    case SpvDecorationOffset:
    case SpvDecorationXfbBuffer:
    case SpvDecorationXfbStride: return false;
    default: return annotation->kind != ANNOTATION_NAME && !annotation->ids;
    }
}

static void inherit_decorations(Inst *variable, const Varying *leaf) {
    Module *module = inst_module(variable);
    for (const Port *port = &leaf->port; port; port = port->outer) {
        FOR_EACH_ANNOTATION_ON (annotation, port->holder, port->member) {
            // A semantic names one variable.
            bool is_split = annotation->kind == SpvDecorationUserSemantic && port != &leaf->port;
            if (!passes_to_leaf(annotation) || is_split ||
                has_decoration(variable, annotation->kind))
                continue;
            if (annotation->member == NO_MEMBER)
                annotation_copy(module, annotation, variable, NO_MEMBER);
            else
                annotation_add(module, variable, NO_MEMBER, annotation->kind, annotation->words,
                               annotation->word_count);
        }
    }
    decorate_with(variable, SpvDecorationLocation, leaf->port.location);
    if (leaf->port.component)
        decorate_with(variable, SpvDecorationComponent, leaf->port.component);
}

// "lights[1].colour" becomes "lights_1_colour".
static void inherit_name(Inst *variable, const Varying *leaf) {
    const char *name = varying_name(leaf);
    if (!name)
        return;
    char *plain = arena_alloc(inst_module(variable)->scratch, strlen(name) + 1), *end = plain;
    for (; *name; name++) {
        if (leaf->port.outer && (*name == '[' || *name == '.'))
            *end++ = '_';
        else if (!leaf->port.outer || *name != ']')
            *end++ = *name;
    }
    set_name(variable, plain);
}

static Inst *create_variable(const Stage *stage, const Varying *leaf, uint32_t lanes) {
    Module *module = stage->module;
    Inst *old = leaf->owner->variable;
    Inst *type = type_vector(module, type_scalar(leaf->port.type), lane_count(lanes));
    if (leaf->owner->is_per_vertex)
        type = type_array(module, type, array_length(variable_store_type(old)));
    Inst *variable = global_variable_create(module, pointer_storage_class(old), type);
    inherit_decorations(variable, leaf);
    inherit_name(variable, leaf);
    if (variable_initializer(old))
        variable_set_initializer(variable, narrowed_initializer(leaf, lanes, type));
    entry_point_add_interface(stage->entry, variable);
    return variable;
}

void create_wire_variables(Rewiring *rewiring, const Varying *output) {
    const Link *link = &rewiring->link;
    Wire *wire = wire_of(rewiring, output);
    if (kept_lanes(wire))
        wire->new_output = create_variable(link->producer, output, kept_lanes(wire));
    if (!wire->passed)
        return;
    wire->new_input = create_variable(link->consumer, wire->reader, kept_lanes(wire));
    // Vulkan asks this of a variable, but not of a member.
    const Inst *type = wire->reader->port.type;
    if (link->consumer->kind == STAGE_FRAGMENT && !wire->reader->owner->is_per_vertex &&
        (type_is_int(type) || type_width(type) == 64))
        decorate(wire->new_input, SpvDecorationFlat);
}

// Accesses

typedef struct Redirection {
    Rewiring *rewiring;
    Builder builder;
    const Inst *old;
    Inst *vertex; // NULL where the variable is not per vertex
} Redirection;

static Inst *build_pointer(Redirection *to, Inst *variable, const Wire *wire, uint32_t lane) {
    Inst *indices[2];
    uint32_t count = 0;
    if (to->vertex)
        indices[count++] = to->vertex;
    if (lane != ALL_LANES && lane_count(kept_lanes(wire)) > 1)
        indices[count++] = constant_u32(to->builder.module, new_lane(wire, lane));
    return build_access_chain(&to->builder, variable, indices, count);
}

static Inst *build_vector(Builder *builder, Inst *const *lanes, uint32_t count) {
    Inst *type = type_vector(builder->module, lanes[0]->type, count);
    return count == 1 ? lanes[0] : build_ids(builder, SpvOpCompositeConstruct, type, lanes, count);
}

static Inst *build_kept_lanes(Builder *builder, Inst *value, uint32_t kept) {
    uint32_t count = 0;
    if (lane_count(kept) == type_lane_count(value->type))
        return value;
    if (lane_count(kept) == 1)
        return build_extract(builder, value, lowest_set_bit(kept));
    Word words[SHUFFLE_FIRST_LANE + MAX_VARYING_LANES] = {ID(value), ID(value)};
    for (uint32_t lane = 0; lane < MAX_VARYING_LANES; lane++)
        if (kept >> lane & 1)
            words[SHUFFLE_FIRST_LANE + count++] = LITERAL(lane);
    Inst *type = type_vector(builder->module, type_scalar(value->type), count);
    return build_words(builder, SpvOpVectorShuffle, type, words, SHUFFLE_FIRST_LANE + count);
}

static void store_part(Redirection *to, const Varying *part, uint32_t lane, Inst *value) {
    for (uint32_t index = 0; index < part->part_count; index++)
        store_part(to, &part->parts[index], lane, build_extract(&to->builder, value, index));
    const Wire *wire = part->leaf_count && !part->part_count ? wire_of(to->rewiring, part) : NULL;
    if (!wire || !wire->new_output || (lane != ALL_LANES && !(kept_lanes(wire) >> lane & 1)))
        return;
    if (lane == ALL_LANES)
        value = build_kept_lanes(&to->builder, value, kept_lanes(wire));
    build_store(&to->builder, build_pointer(to, wire->new_output, wire, lane), value);
}

void repeat_store(Rewiring *rewiring, const VaryingAccess *access) {
    Redirection to = {rewiring, builder_before(access->inst), access->inst, access->vertex};
    Inst *value = store_value(access->inst);
    if (!access_has_all_vertices(access)) {
        store_part(&to, access->part, access->lane, value);
        return;
    }
    for (uint32_t vertex = 0; vertex < type_element_count(value->type); vertex++) {
        to.vertex = constant_u32(to.builder.module, vertex);
        store_part(&to, access->part, ALL_LANES, build_extract(&to.builder, value, vertex));
    }
}

// One lane or all of a wire, read in the way that the old access did.
static Inst *read_wire(Redirection *from, const Varying *leaf, const Wire *wire, uint32_t lane) {
    bool is_input = is_variable_in(leaf->owner->variable, SpvStorageClassInput);
    Inst *pointer = build_pointer(from, is_input ? wire->new_input : wire->new_output, wire, lane);
    Inst *value = NULL;
    if (from->old->op == SpvOpLoad) {
        value = build_load(&from->builder, pointer);
    } else {
        uint32_t count = from->old->operand_count - EXT_FIRST_ARGUMENT;
        Inst *arguments[] = {pointer, count > 1 ? ext_argument(from->old, 1) : NULL};
        value = build_glsl(&from->builder, glsl_op(from->old), pointer_pointee(pointer), arguments,
                           count > 1 ? 2 : 1);
    }
    decorate_with_bits(value, from->old->decorated & (DECORATED_RELAXED | DECORATED_NON_UNIFORM));
    return value;
}

// Where a lane of a leaf now is. SUBSTITUTE_NONE for one that nothing reads.
static Substitute find_lane(Rewiring *rewiring, const Varying *leaf, uint32_t lane) {
    bool is_input = is_variable_in(leaf->owner->variable, SpvStorageClassInput);
    const Varying *output = is_input ? rewiring->sources[leaf->first_leaf] : leaf;
    if (!output)
        return (Substitute){0};
    const Wire *wire = wire_of(rewiring, output);
    if ((is_input ? wire->passed : kept_lanes(wire)) >> lane & 1)
        return (Substitute){.kind = SUBSTITUTE_LANE, .output = output, .lane = lane};
    return is_input ? wire->substitutes[lane] : (Substitute){0};
}

static Inst *known_lane(Module *module, const Varying *leaf, Substitute place) {
    Inst *type = type_scalar(leaf->port.type);
    return place.kind == SUBSTITUTE_CONSTANT ? constant_scalar(module, type, place.bits)
                                             : constant_undef(module, type);
}

static Inst *read_lane(Redirection *from, const Varying *leaf, uint32_t lane) {
    Substitute place = find_lane(from->rewiring, leaf, lane);
    return place.kind == SUBSTITUTE_LANE
               ? read_wire(from, leaf, wire_of(from->rewiring, place.output), place.lane)
               : known_lane(from->builder.module, leaf, place);
}

static Inst *read_leaf(Redirection *from, const Varying *leaf) {
    Inst *lanes[MAX_VARYING_LANES] = {0}, *vector = NULL;
    const Wire *loaded = NULL;
    uint32_t count = varying_lane_count(leaf), lanes_in_place = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        Substitute place = find_lane(from->rewiring, leaf, lane);
        if (place.kind != SUBSTITUTE_LANE) {
            lanes[lane] = known_lane(from->builder.module, leaf, place);
            continue;
        }
        const Wire *wire = wire_of(from->rewiring, place.output);
        if (wire != loaded) {
            vector = read_wire(from, leaf, loaded = wire, ALL_LANES);
            lanes_in_place = 0;
        }
        uint32_t at = new_lane(wire, place.lane);
        lanes_in_place += at == lane;
        if (lanes_in_place == count && vector->type == leaf->port.type)
            return vector;
        lanes[lane] =
            type_is_scalar(vector->type) ? vector : build_extract(&from->builder, vector, at);
    }
    return build_vector(&from->builder, lanes, count);
}

static Inst *read_part(Redirection *from, const Varying *part) {
    if (!part->part_count && part->leaf_count)
        return read_leaf(from, part);
    Inst **parts = NEW_ARRAY(from->builder.module->scratch, Inst *, part->part_count);
    for (uint32_t index = 0; index < part->part_count; index++)
        parts[index] = read_part(from, &part->parts[index]);
    return build_ids(&from->builder, SpvOpCompositeConstruct, part->port.type, parts,
                     part->part_count);
}

static Inst *read_all_vertices(Redirection *from, const Varying *whole) {
    Module *module = from->builder.module;
    uint32_t count = type_element_count(from->old->type);
    Inst **vertices = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        from->vertex = constant_u32(module, vertex);
        vertices[vertex] = read_part(from, whole);
    }
    return build_ids(&from->builder, SpvOpCompositeConstruct, from->old->type, vertices, count);
}

void redirect_read(Rewiring *rewiring, const VaryingAccess *access) {
    Redirection from = {rewiring, builder_before(access->inst), access->inst, access->vertex};
    Inst *value = NULL;
    if (access_has_all_vertices(access))
        value = read_all_vertices(&from, access->part);
    else if (access->lane != ALL_LANES)
        value = read_lane(&from, access->part, access->lane);
    else
        value = read_part(&from, access->part);
    pass_on_non_uniform(access->inst, value);
    inst_replace(access->inst, value);
}
