// A lane's history numbers the sequence of its stores. Each store is known by its stretch of
// straight code, its vertex, and the instruction that first made the scalar.

#include "passes/stages/output_values.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"
#include "ir/core/word_map.h"
#include "passes/stages/redirect.h"

enum { MAX_PATH = 16, MAX_TRACED_STEPS = 64 };

// A scalar, as indices into a value. The outermost index comes last.
typedef struct Scalar {
    Inst *value;
    uint32_t path[MAX_PATH];
    uint32_t depth;
} Scalar;

static void step_into_construct(Scalar *scalar) {
    const Inst *construct = scalar->value;
    uint32_t index = scalar->path[--scalar->depth], at = index;
    if (construct->type->op == SpvOpTypeVector)
        for (at = 0; index >= type_lane_count(operand(construct, at)->type); at++)
            index -= type_lane_count(operand(construct, at)->type);
    scalar->value = operand(construct, at);
    if (construct->type->op == SpvOpTypeVector && !type_is_scalar(scalar->value->type))
        scalar->path[scalar->depth++] = index;
}

static void step_into_insert(Scalar *scalar) {
    const Inst *insert = scalar->value;
    uint32_t count = insert->operand_count - INSERT_FIRST_INDEX;
    bool is_inserted = count <= scalar->depth;
    for (uint32_t at = 0; at < count && is_inserted; at++)
        is_inserted =
            literal(insert, INSERT_FIRST_INDEX + at) == scalar->path[scalar->depth - 1 - at];
    scalar->depth -= is_inserted ? count : 0;
    scalar->value = operand(insert, is_inserted ? INSERT_OBJECT : INSERT_COMPOSITE);
}

static bool step_into_shuffle(Scalar *scalar) {
    const Inst *shuffle = scalar->value;
    uint32_t lane = literal(shuffle, SHUFFLE_FIRST_LANE + scalar->path[0]);
    uint32_t first_count = type_lane_count(operand(shuffle, 0)->type);
    if (lane == UNDEFINED_LANE)
        return false;
    scalar->value = operand(shuffle, lane >= first_count);
    scalar->path[0] = lane >= first_count ? lane - first_count : lane;
    return true;
}

static bool step_into_extract(Scalar *scalar) {
    const Inst *extract = scalar->value;
    if (extract->operand_count - EXTRACT_FIRST_INDEX > MAX_PATH - scalar->depth)
        return false;
    for (uint32_t at = extract->operand_count; at-- > EXTRACT_FIRST_INDEX;)
        scalar->path[scalar->depth++] = literal(extract, at);
    scalar->value = operand(extract, EXTRACT_COMPOSITE);
    return true;
}

static bool step_back(Module *module, Scalar *scalar) {
    const Inst *value = scalar->value;
    if (value->op == SpvOpCompositeExtract)
        return step_into_extract(scalar);
    if (!scalar->depth || type_contains(value->type, CONTAINS_COOPERATIVE))
        return false;
    Inst *element = constant_element(module, value, scalar->path[scalar->depth - 1]);
    if (element) {
        scalar->value = element;
        scalar->depth--;
    } else if (!assembles_lanes(value)) {
        return false;
    } else if (value->op == SpvOpVectorShuffle) {
        return step_into_shuffle(scalar);
    } else {
        (value->op == SpvOpCompositeInsert ? step_into_insert : step_into_construct)(scalar);
    }
    return true;
}

typedef struct Historian {
    Module *module;
    const Interface *outputs;
    LeafValue *values;
    WordMap histories;
    uint32_t history_count, stretch;
    bool overwrites; // the current store always runs, and nothing can have seen the earlier ones
} Historian;

static uint32_t history_with(Historian *historian, const Word *key, uint32_t length) {
    void **known = word_map_at(historian->module, &historian->histories, key, length);
    if (!*known) {
        historian->history_count++;
        *known =
            arena_copy(historian->module->scratch, &historian->history_count, sizeof(uint32_t));
    }
    return *(const uint32_t *)*known;
}

static void record(Historian *historian, LaneValue *lane, Inst *vertex, Scalar scalar) {
    for (uint32_t steps = 0; steps < MAX_TRACED_STEPS && step_back(historian->module, &scalar);)
        steps++;
    if (historian->overwrites)
        *lane = (LaneValue){0};
    uint64_t bits = 0;
    bool is_known = !scalar.depth && constant_bits(scalar.value, &bits);
    lane->varies |= !is_known || (lane->history && bits != lane->bits);
    lane->bits = bits;
    enum { FIRST_INDEX = 4 };
    Word key[FIRST_INDEX + MAX_PATH] = {LITERAL(lane->history), LITERAL(historian->stretch),
                                        ID(vertex), ID(scalar.value)};
    for (uint32_t at = 0; at < scalar.depth; at++)
        key[FIRST_INDEX + at] = LITERAL(scalar.path[at]);
    lane->history = history_with(historian, key, FIRST_INDEX + scalar.depth);
}

static void record_unknown(Historian *historian, const Varying *leaf) {
    for (uint32_t lane = 0; lane < varying_lane_count(leaf); lane++)
        historian->values[leaf->first_leaf].lanes[lane] =
            (LaneValue){.history = ++historian->history_count, .varies = true};
}

// `value` is what `access` puts in its part or its lane.
static void record_leaf(Historian *historian, const VaryingAccess *access, const Varying *leaf,
                        Inst *value) {
    LaneValue *lanes = historian->values[leaf->first_leaf].lanes;
    if (access->lane != ALL_LANES) {
        record(historian, &lanes[access->lane], access->vertex, (Scalar){.value = value});
        return;
    }
    Scalar scalar = {.value = value, .depth = !type_is_scalar(leaf->port.type)};
    const Port *port = &leaf->port;
    for (; port != &access->part->port && scalar.depth < MAX_PATH; port = port->outer)
        scalar.path[scalar.depth++] = port->member;
    if (port != &access->part->port) {
        record_unknown(historian, leaf);
        return;
    }
    for (uint32_t lane = 0; lane < varying_lane_count(leaf); lane++) {
        if (!type_is_scalar(leaf->port.type))
            scalar.path[0] = lane;
        record(historian, &lanes[lane], access->vertex, scalar);
    }
}

static bool is_followed(const Varying *leaf) {
    return !varying_is_built_in(leaf) && type_width(leaf->port.type) && !leaf->owner->is_indexed &&
           !leaf->owner->is_irregular;
}

static void record_store(Historian *historian, const VaryingAccess *access) {
    FOR_EACH_LEAF (leaf, historian->outputs, access->part) {
        if (!is_followed(leaf) || access_has_all_vertices(access))
            record_unknown(historian, leaf);
        else
            record_leaf(historian, access, leaf, store_value(access->inst));
    }
}

static void record_initializers(Historian *historian) {
    FOR_EACH (Varying, leaf, &historian->outputs->leaves) {
        if (!variable_initializer(leaf->owner->variable))
            continue;
        Inst *value = is_followed(leaf) ? initial_value(leaf) : NULL;
        if (value)
            record_leaf(historian, &(VaryingAccess){.part = leaf, .lane = ALL_LANES}, leaf, value);
        else
            record_unknown(historian, leaf);
    }
}

static void record_block(Historian *historian, const InstMap *stores, const Block *block) {
    const Inst *entry = historian->outputs->entry;
    historian->overwrites = block == entry_point_function(entry)->first &&
                            entry_point_stage(entry) != STAGE_GEOMETRY &&
                            !stage_shares_outputs(entry_point_model(entry));
    historian->stretch++;
    FOR_EACH_INST (inst, block) {
        if (inst_map_get(stores, inst))
            record_store(historian, inst_map_get(stores, inst));
        else if (inst->op == SpvOpFunctionCall || inst_has(inst, TRAIT_OBSERVABLE | TRAIT_CLOBBERS))
            historian->stretch++;
    }
}

LeafValue *output_values(const Interface *outputs) {
    Module *module = inst_module(outputs->entry);
    Historian historian = {.module = module,
                           .outputs = outputs,
                           .values = NEW_ARRAY(module->scratch, LeafValue, outputs->leaves.count)};
    InstMap stores = inst_map_create(module);
    FOR_EACH (InterfaceVariable, output, &outputs->variables)
        for (uint32_t at = 0; at < output->accesses.count; at++)
            if (output->accesses.items[at].inst->op == SpvOpStore)
                inst_map_set(&stores, output->accesses.items[at].inst, &output->accesses.items[at]);
    record_initializers(&historian);
    FunctionVector functions = function_call_tree(entry_point_function(outputs->entry));
    FOR_EACH (Function, function, &functions)
        FOR_EACH_BLOCK (block, function)
            record_block(&historian, &stores, block);
    return historian.values;
}
