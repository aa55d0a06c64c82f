#include "passes/stages/link.h"

static uint32_t component_count(const Varying *leaf) {
    bool is_wide = type_width(leaf->port.type) == 64 || type_is_pointer(leaf->port.type);
    return varying_lane_count(leaf) * (is_wide ? 2 : 1);
}

static void **slot(Link *link, WordMap *map, const Varying *leaf, bool is_patch, uint32_t offset) {
    Module *module = link->producer->module;
    if (varying_is_built_in(leaf))
        return word_map_at(module, map, WORDS(LITERAL(leaf->port.built_in)));
    uint32_t component = leaf->port.location * LOCATION_COMPONENTS + leaf->port.component + offset;
    return word_map_at(module, map, WORDS(LITERAL(component), LITERAL(is_patch)));
}

static void enter_leaves(Link *link, WordMap *map, const Interface *interface) {
    FOR_EACH (Varying, leaf, &interface->leaves)
        for (uint32_t offset = 0; offset < component_count(leaf); offset++)
            *slot(link, map, leaf, varying_has(leaf, SpvDecorationPatch), offset) = leaf;
}

Link link_after(const Pipeline *pipeline, const Stage *producer) {
    Link link = {.producer = producer,
                 .consumer = pipeline_next_stage(pipeline, producer),
                 .outputs = interface_of(producer->entry, SpvStorageClassOutput)};
    if (link.consumer)
        link.inputs = interface_of(link.consumer->entry, SpvStorageClassInput);
    link.obstacle = link.outputs.obstacle ? link.outputs.obstacle : link.inputs.obstacle;
    if (!link.obstacle) {
        enter_leaves(&link, &link.outputs_by_component, &link.outputs);
        enter_leaves(&link, &link.inputs_by_component, &link.inputs);
    }
    return link;
}

// Some front ends number the variables of a patch apart from those of its vertices.
static Varying *counterpart(Link *link, WordMap *map, const Varying *leaf) {
    bool is_patch = varying_has(leaf, SpvDecorationPatch);
    Varying *found = *slot(link, map, leaf, is_patch, 0);
    return found ? found : *slot(link, map, leaf, !is_patch, 0);
}

Varying *link_source(Link *link, const Varying *input) {
    return counterpart(link, &link->outputs_by_component, input);
}

Varying *link_matching_source(Link *link, const Varying *input) {
    Varying *output = link_source(link, input);
    return output && (varying_is_built_in(input) || !varying_mismatch(output, input)) ? output
                                                                                      : NULL;
}

Varying *link_reader(Link *link, const Varying *output) {
    Varying *input = counterpart(link, &link->inputs_by_component, output);
    return input && link_matching_source(link, input) == output ? input : NULL;
}

static bool scalars_match(const Inst *a, const Inst *b) {
    return a->op == b->op && type_width(a) == type_width(b) &&
           type_is_signed(a) == type_is_signed(b);
}

const char *varying_mismatch(const Varying *output, const Varying *input) {
    Arena *scratch = inst_module(input->owner->variable)->scratch;
    bool is_patch = varying_has(output, SpvDecorationPatch);
    if (is_patch != varying_has(input, SpvDecorationPatch))
        return is_patch ? "is per patch, and the input is not"
                        : "is not per patch, as the input is";
    bool is_per_primitive = varying_has(output, SpvDecorationPerPrimitiveEXT);
    if (is_per_primitive != varying_has(input, SpvDecorationPerPrimitiveEXT))
        return is_per_primitive ? "is per primitive, and the input is not"
                                : "is not per primitive, as the input is";
    if (output->port.location != input->port.location ||
        output->port.component != input->port.component)
        return "starts at another component";
    if (!scalars_match(type_scalar(output->port.type), type_scalar(input->port.type)) ||
        varying_lane_count(output) < varying_lane_count(input))
        return arena_format(scratch, "is %s, and the input is %s",
                            describe_leaf_type(output->port.type),
                            describe_leaf_type(input->port.type));
    return NULL;
}

const char *describe_varying(const Varying *leaf) {
    Arena *scratch = inst_module(leaf->owner->variable)->scratch;
    if (varying_is_built_in(leaf))
        return enumerant_name(OPERAND_KIND_BUILT_IN, leaf->port.built_in);
    const char *name = varying_name(leaf);
    const char *text = name
                           ? arena_format(scratch, "'%s' at location %u", name, leaf->port.location)
                           : arena_format(scratch, "at location %u", leaf->port.location);
    return leaf->port.component
               ? arena_format(scratch, "%s, component %u", text, leaf->port.component)
               : text;
}

const char *describe_leaf_type(const Inst *type) {
    Arena *scratch = inst_module(type)->scratch;
    if (!type_width(type))
        return opcode_name(type->op);
    int letter = type_is_float(type) ? 'f' : type_is_signed(type) ? 'i' : 'u';
    const char *scalar = arena_format(scratch, "%c%u", letter, type_width(type));
    if (type->op == SpvOpTypeMatrix)
        return arena_format(scratch, "mat%ux%u<%s>", type_element_count(type),
                            type_lane_count(type_element(type, 0)), scalar);
    return type_is_scalar(type) ? scalar
                                : arena_format(scratch, "vec%u<%s>", type_lane_count(type), scalar);
}

const Inst *varying_place(const Varying *leaf) {
    const InterfaceVariable *owner = leaf->owner;
    for (uint32_t at = owner->accesses.count; at-- > 0;) {
        const Varying *part = owner->accesses.items[at].part;
        if (leaf->first_leaf - part->first_leaf < part->leaf_count)
            return owner->accesses.items[at].inst;
    }
    return owner->variable;
}
