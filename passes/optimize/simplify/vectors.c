// Constructs, inserts and shuffles only move lanes. This traces each lane of one to its origin,
// and makes the vector from there with a single instruction where one will do.

#include "ir/eval/eval.h"
#include "passes/optimize/simplify/rules.h"

enum { MAX_STEPS = 16 };

typedef struct Assembly {
    Module *module;
    Inst *inst;
    uint32_t count;
    LaneOrigin lanes[MAX_LANES];
    uint32_t undefined, constant; // how many lanes are
} Assembly;

static LaneOrigin scalar_lane(Inst *scalar) {
    if (is_undef(scalar))
        return (LaneOrigin){0};
    if (scalar->op == SpvOpCompositeExtract &&
        operand(scalar, EXTRACT_COMPOSITE)->type->op == SpvOpTypeVector)
        return (LaneOrigin){operand(scalar, EXTRACT_COMPOSITE),
                            literal(scalar, EXTRACT_FIRST_INDEX), scalar};
    return (LaneOrigin){NULL, 0, scalar};
}

// The operand of a construct, an insert or a shuffle that a lane comes from, and the lane in it.
static Inst *lane_source(const Inst *vector, uint32_t *index) {
    uint32_t from = 0;
    if (vector->op == SpvOpCompositeInsert)
        return operand(vector, literal(vector, INSERT_FIRST_INDEX) == *index ? INSERT_OBJECT
                                                                             : INSERT_COMPOSITE);
    if (vector->op == SpvOpVectorShuffle)
        *index = literal(vector, SHUFFLE_FIRST_LANE + *index);
    if (*index == UNDEFINED_LANE)
        return NULL;
    while (*index >= type_lane_count(operand(vector, from)->type))
        *index -= type_lane_count(operand(vector, from++)->type);
    return operand(vector, from);
}

LaneOrigin trace_lane(Module *module, Inst *vector, uint32_t index) {
    for (int steps = 0; steps < MAX_STEPS && assembles_lanes(vector); steps++) {
        vector = lane_source(vector, &index);
        if (!vector)
            return (LaneOrigin){0};
        if (vector->type->op != SpvOpTypeVector)
            return scalar_lane(vector);
    }
    if (is_undef(vector))
        return (LaneOrigin){0};
    return is_constant(vector) ? scalar_lane(constant_element(module, vector, index))
                               : (LaneOrigin){vector, index, NULL};
}

static bool is_undefined(LaneOrigin lane) {
    return !lane.vector && !lane.scalar;
}

static bool is_constant_lane(LaneOrigin lane) {
    return lane.scalar && is_constant(lane.scalar);
}

// The constant lanes in their places. Any of them serves for the rest.
static Inst *constant_lanes(const Assembly *assembly) {
    Inst *elements[MAX_LANES];
    Inst *filler = NULL;
    for (uint32_t i = 0; i < assembly->count && !filler; i++)
        filler = is_constant_lane(assembly->lanes[i]) ? assembly->lanes[i].scalar : NULL;
    for (uint32_t i = 0; i < assembly->count; i++)
        elements[i] = is_constant_lane(assembly->lanes[i]) ? assembly->lanes[i].scalar : filler;
    return constant_composite(assembly->module, assembly->inst->type, elements, assembly->count);
}

// How many lanes would have to change to make `vector` the result; `last` gets one of them.
static uint32_t differences_from(const Assembly *assembly, const Inst *vector, uint32_t *last) {
    if (!vector || vector->type != assembly->inst->type)
        return UINT32_MAX;
    uint32_t count = 0;
    for (uint32_t i = 0; i < assembly->count; i++) {
        LaneOrigin lane = assembly->lanes[i];
        if (!is_undefined(lane) && (lane.vector != vector || lane.index != i)) {
            *last = i;
            count++;
        }
    }
    return count;
}

// A new form is worth having only if it no longer needs some move that the old one did.
static Inst *rewrite_if_shorter(Inst *inst, SpvOp op, const Word *words, uint32_t count) {
    FOR_EACH_ID_OPERAND (use, inst) {
        bool is_freed = assembles_lanes(use->def) || use->def->op == SpvOpCompositeExtract;
        for (uint32_t i = 0; i < count; i++)
            is_freed &= words[i].def != use->def;
        if (is_freed) {
            inst_rewrite(inst, op, words, count);
            return inst;
        }
    }
    return NULL;
}

// How many lanes from `first` on are all of one vector, in order; 0 if they are not.
static uint32_t whole_vector_at(const Assembly *assembly, uint32_t first) {
    const Inst *vector = assembly->lanes[first].vector;
    uint32_t size = vector ? type_lane_count(vector->type) : 0;
    for (uint32_t i = 0; i < size; i++)
        if (first + i == assembly->count || assembly->lanes[first + i].vector != vector ||
            assembly->lanes[first + i].index != i)
            return 0;
    return size;
}

// Each of these three fills in operands and returns how many, or 0 if its form cannot do.
static uint32_t as_construct(const Assembly *assembly, bool with_extracts, Word *words) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < assembly->count;) {
        LaneOrigin lane = assembly->lanes[i];
        uint32_t whole = whole_vector_at(assembly, i);
        if (!whole && (!lane.scalar || (lane.vector && !with_extracts)))
            return 0;
        words[count++] = ID(whole ? lane.vector : lane.scalar);
        i += whole ? whole : 1;
    }
    return count;
}

static uint32_t as_shuffle(const Assembly *assembly, Word *words) {
    Inst *sources[2] = {NULL, NULL};
    for (uint32_t i = 0; i < assembly->count; i++) {
        LaneOrigin lane = assembly->lanes[i];
        if (is_undefined(lane) || is_constant_lane(lane))
            continue;
        uint32_t side = sources[0] && sources[0] != lane.vector;
        if (!lane.vector ||
            (side && (assembly->constant || (sources[1] && sources[1] != lane.vector))))
            return 0;
        sources[side] = lane.vector;
    }
    if (!sources[0])
        return 0;
    if (!sources[1])
        sources[1] = assembly->constant ? constant_lanes(assembly) : sources[0];
    words[0] = ID(sources[0]);
    words[1] = ID(sources[1]);
    // An undefined lane takes lane 0, since not every consumer accepts the literal for undefined.
    for (uint32_t i = 0; i < assembly->count; i++) {
        LaneOrigin lane = assembly->lanes[i];
        uint32_t offset =
            is_undefined(lane) || lane.vector == sources[0] ? 0 : type_lane_count(sources[0]->type);
        words[SHUFFLE_FIRST_LANE + i] = LITERAL(offset + (is_constant_lane(lane) ? i : lane.index));
    }
    return SHUFFLE_FIRST_LANE + assembly->count;
}

static uint32_t as_insert(const Assembly *assembly, Word *words) {
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t changed = 0;
        if (differences_from(assembly, assembly->lanes[i].vector, &changed) == 1 &&
            !assembly->lanes[changed].vector) {
            words[INSERT_OBJECT] = ID(assembly->lanes[changed].scalar);
            words[INSERT_COMPOSITE] = ID(assembly->lanes[i].vector);
            words[INSERT_FIRST_INDEX] = LITERAL(changed);
            return INSERT_FIRST_INDEX + 1;
        }
    }
    return 0;
}

static bool is_private_extract(Inst *part, const Inst *vector) {
    return inst_has_one_use(part) && scalar_lane(part).vector == vector;
}

// In a construct, a run of extracts from one vector becomes one shuffle.
static Inst *gather_extracts(Module *module, Inst *construct) {
    for (uint32_t first = 0; first + 1 < construct->operand_count; first++) {
        Inst *vector = scalar_lane(operand(construct, first)).vector;
        Word words[SHUFFLE_FIRST_LANE + MAX_LANES] = {ID(vector), ID(vector)};
        uint32_t run = 0;
        for (; vector && run < 4 && first + run < construct->operand_count &&
               is_private_extract(operand(construct, first + run), vector);
             run++)
            words[SHUFFLE_FIRST_LANE + run] =
                operand_word(operand(construct, first + run), EXTRACT_FIRST_INDEX);
        if (run < 2)
            continue;
        Builder builder = builder_before(construct);
        Inst *type = type_vector(module, type_scalar(construct->type), run);
        Inst *shuffle =
            build_words(&builder, SpvOpVectorShuffle, type, words, SHUFFLE_FIRST_LANE + run);
        decorate_with_bits(shuffle, construct->decorated & DECORATED_RELAXED);
        inst_set_operand(construct, first, shuffle);
        inst_erase_operands(construct, first + 1, run - 1);
        return construct;
    }
    return NULL;
}

static Inst *reassemble(Rules *rules, const Assembly *assembly) {
    Inst *inst = assembly->inst;
    Word words[SHUFFLE_FIRST_LANE + MAX_LANES];
    uint32_t count = as_construct(assembly, false, words);
    if (count)
        return fire(rules, RULE_LANES_AS_CONSTRUCT,
                    rewrite_if_shorter(inst, SpvOpCompositeConstruct, words, count));
    count = as_insert(assembly, words);
    if (count)
        return fire(rules, RULE_LANES_AS_INSERT,
                    rewrite_if_shorter(inst, SpvOpCompositeInsert, words, count));
    count = as_shuffle(assembly, words);
    if (count)
        return fire(rules, RULE_LANES_AS_SHUFFLE,
                    rewrite_if_shorter(inst, SpvOpVectorShuffle, words, count));
    if (inst->op == SpvOpCompositeConstruct && gather_extracts(assembly->module, inst))
        return fire(rules, RULE_LANES_GATHERED, inst);
    count = as_construct(assembly, true, words);
    return count ? fire(rules, RULE_LANES_AS_EXTRACTS,
                        rewrite_if_shorter(inst, SpvOpCompositeConstruct, words, count))
                 : NULL;
}

Inst *simplify_vector(Rules *rules, Inst *inst) {
    if (inst->type->op != SpvOpTypeVector || type_lane_count(inst->type) > MAX_LANES ||
        type_lane_count(inst->type) < 2 || !assembles_lanes(inst))
        return NULL;
    Assembly assembly;
    assembly.module = rules->module;
    assembly.inst = inst;
    assembly.count = type_lane_count(inst->type);
    assembly.undefined = assembly.constant = 0;
    Inst *some_vector = NULL;
    for (uint32_t i = 0; i < assembly.count; i++) {
        LaneOrigin lane = assembly.lanes[i] = trace_lane(rules->module, inst, i);
        assembly.undefined += is_undefined(lane);
        assembly.constant += is_constant_lane(lane);
        some_vector = lane.vector ? lane.vector : some_vector;
    }
    if (assembly.undefined + assembly.constant == assembly.count)
        return fire(rules, RULE_LANES_CONSTANT,
                    assembly.constant ? constant_lanes(&assembly)
                                      : constant_undef(rules->module, inst->type));
    uint32_t unused;
    if (differences_from(&assembly, some_vector, &unused) == 0)
        return fire(rules, RULE_LANES_UNMOVED, some_vector);
    return reassemble(rules, &assembly);
}
