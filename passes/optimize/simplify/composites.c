// Extracts, inserts and constructs. vectors.c takes those that make a vector.

#include "passes/optimize/simplify/rules.h"

// Bounds the search through a chain of inserts, which keeps a long one linear.
enum { MAX_STEPS = 64, MAX_PATH = 16 };

// A place within a value. The indices are kept last first, so that the first changes cheaply.
typedef struct Place {
    Inst *value;
    uint32_t reversed[MAX_PATH];
    uint32_t count;
} Place;

static uint32_t place_index(const Place *place, uint32_t index) {
    return place->reversed[place->count - 1 - index];
}

// From a place within an extract's result to the same place within its operand.
static bool step_out_of(Place *place, const Inst *extract) {
    if (place->count + extract->operand_count - EXTRACT_FIRST_INDEX > MAX_PATH)
        return false;
    for (uint32_t i = extract->operand_count; i-- > EXTRACT_FIRST_INDEX;)
        place->reversed[place->count++] = literal(extract, i);
    place->value = operand(extract, EXTRACT_COMPOSITE);
    return true;
}

static bool step_into(Place *place, Inst *value, uint32_t indices) {
    place->value = value;
    place->count -= indices;
    return true;
}

static bool step_past_insert(Place *place, const Inst *insert) {
    uint32_t length = insert->operand_count - INSERT_FIRST_INDEX;
    for (uint32_t i = 0; i < length && i < place->count; i++)
        if (literal(insert, INSERT_FIRST_INDEX + i) != place_index(place, i))
            return step_into(place, operand(insert, INSERT_COMPOSITE), 0);
    return length <= place->count && step_into(place, operand(insert, INSERT_OBJECT), length);
}

static bool step_to_lane(Module *module, Place *place) {
    LaneOrigin lane = trace_lane(module, place->value, place_index(place, 0));
    if (lane.scalar)
        return step_into(place, lane.scalar, 1);
    if (!lane.vector)
        return step_into(place, constant_undef(module, type_element(place->value->type, 0)), 1);
    bool moved = lane.vector != place->value;
    place->value = lane.vector;
    place->reversed[0] = lane.index;
    return moved;
}

static bool leads_to_plain_type(const Place *place) {
    const Inst *type = place->value->type;
    for (uint32_t i = 0; i < place->count; i++)
        type = type_element(type, place_index(place, i));
    return !type_is_aggregate(type);
}

// Moves to an earlier value that holds the same data. False if there is none.
static bool step(Module *module, Place *place) {
    Inst *value = place->value;
    if (!type_is_composite(value->type))
        return false;
    if (value->op == SpvOpCompositeExtract)
        return inst_has_one_use(value) && step_out_of(place, value);
    if (value->type->op == SpvOpTypeVector)
        return step_to_lane(module, place);
    uint32_t index = place_index(place, 0);
    switch (value->op) {
    case SpvOpCompositeConstruct:
        return index < value->operand_count && step_into(place, operand(value, index), 1);
    case SpvOpCompositeInsert: return step_past_insert(place, value);
    case SpvOpCopyLogical:
        return leads_to_plain_type(place) && step_into(place, operand(value, 0), 0);
    default: {
        Inst *element = constant_element(module, value, index);
        return element && step_into(place, element, 1);
    }
    }
}

Inst *simplify_extract(Rules *rules, Inst *inst) {
    Place place;
    place.count = 0;
    if (!step_out_of(&place, inst))
        return NULL;
    uint32_t steps = 0;
    while (place.count && steps < MAX_STEPS && step(rules->module, &place))
        steps++;
    if (!place.count)
        return place.value->type == inst->type ? fire(rules, RULE_EXTRACT_KNOWN, place.value)
                                               : NULL;
    if (!steps)
        return NULL;
    Word words[MAX_PATH + 1] = {ID(place.value)};
    for (uint32_t i = 0; i < place.count; i++)
        words[i + 1] = LITERAL(place_index(&place, i));
    inst_rewrite(inst, SpvOpCompositeExtract, words, place.count + 1);
    return fire(rules, RULE_EXTRACT_EARLIER, inst);
}

static bool literals_equal(const Inst *a, uint32_t first_a, const Inst *b, uint32_t first_b,
                           uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (literal(a, first_a + i) != literal(b, first_b + i))
            return false;
    return true;
}

static bool inserts_element(const Inst *inst) {
    return inst->op == SpvOpCompositeInsert && inst->operand_count == INSERT_FIRST_INDEX + 1;
}

// At the last of a run of inserts. An array that is copied so then becomes the original.
static Inst *inserts_as_construct(Rules *rules, Inst *inst) {
    uint32_t count = type_element_count(inst->type), inserted = 0, filled = 0;
    if (count > MAX_STEPS || type_contains(inst->type, CONTAINS_HANDLE | CONTAINS_POINTER) ||
        (inst_has_one_use(inst) && inserts_element(inst->uses->user) &&
         use_index(inst->uses) == INSERT_COMPOSITE))
        return NULL;
    Word words[MAX_STEPS] = {0};
    const Inst *rest = inst;
    for (;
         inserts_element(rest) && (rest == inst || inst_has_one_use(rest)) && inserted < MAX_STEPS;
         rest = operand(rest, INSERT_COMPOSITE), inserted++) {
        uint32_t index = literal(rest, INSERT_FIRST_INDEX);
        if (index >= count)
            return NULL;
        filled += !words[index].def;
        words[index] = words[index].def ? words[index] : ID(operand(rest, INSERT_OBJECT));
    }
    // A construct of mostly constants is longer than the inserts.
    if (filled < count &&
        (4 * inserted < count || inserted < 2 || !(is_constant(rest) || is_undef(rest))))
        return NULL;
    for (uint32_t index = 0; index < count; index++)
        if (!words[index].def && !(words[index].def = constant_element(rules->module, rest, index)))
            return NULL;
    inst_rewrite(inst, SpvOpCompositeConstruct, words, count);
    return fire(rules, RULE_INSERTS_AS_CONSTRUCT, inst);
}

Inst *simplify_insert(Rules *rules, Inst *inst) {
    if (inst->type->op == SpvOpTypeVector)
        return simplify_vector(rules, inst);
    Inst *object = operand(inst, INSERT_OBJECT);
    Inst *composite = operand(inst, INSERT_COMPOSITE);
    uint32_t length = inst->operand_count - INSERT_FIRST_INDEX;
    if (object->op == SpvOpCompositeExtract && operand(object, EXTRACT_COMPOSITE) == composite &&
        object->operand_count - EXTRACT_FIRST_INDEX == length &&
        literals_equal(object, EXTRACT_FIRST_INDEX, inst, INSERT_FIRST_INDEX, length))
        return fire(rules, RULE_INSERT_BACK, composite);
    if (composite->op == SpvOpCompositeInsert && composite->operand_count == inst->operand_count &&
        literals_equal(composite, INSERT_FIRST_INDEX, inst, INSERT_FIRST_INDEX, length)) {
        inst_set_operand(inst, INSERT_COMPOSITE, operand(composite, INSERT_COMPOSITE));
        return fire(rules, RULE_INSERT_OVER, inst);
    }
    if (composite->op != SpvOpCompositeConstruct || !inst_has_one_use(composite) || length != 1 ||
        composite->operand_count > MAX_PATH)
        return length == 1 ? inserts_as_construct(rules, inst) : NULL;
    Word words[MAX_PATH];
    for (uint32_t i = 0; i < composite->operand_count; i++)
        words[i] = ID(i == literal(inst, INSERT_FIRST_INDEX) ? object : operand(composite, i));
    inst_rewrite(inst, SpvOpCompositeConstruct, words, composite->operand_count);
    return fire(rules, RULE_INSERT_INTO_CONSTRUCT, inst);
}

static Inst *construct_constant(Module *module, const Inst *construct) {
    bool all_undefined = construct->operand_count > 0;
    FOR_EACH_ID_OPERAND (use, construct) {
        if (!is_constant(use->def) && !is_undef(use->def))
            return NULL;
        all_undefined &= is_undef(use->def);
    }
    if (!type_is_plain_value(construct->type) ||
        type_contains(construct->type, CONTAINS_SPECIALIZED_ARRAY))
        return NULL;
    if (all_undefined)
        return constant_undef(module, construct->type);
    Inst **elements = NEW_ARRAY(module->scratch, Inst *, construct->operand_count);
    FOR_EACH_ID_OPERAND (use, construct)
        elements[use_index(use)] =
            is_undef(use->def) ? constant_null(module, use->def->type) : use->def;
    return constant_composite(module, construct->type, elements, construct->operand_count);
}

// Each element taken from the same place in one value.
static Inst *construct_source(Rules *rules, Inst *construct) {
    const Inst *first = construct->operand_count ? operand(construct, 0) : NULL;
    if (!first || first->op != SpvOpCompositeExtract || first->operand_count > MAX_PATH)
        return NULL;
    uint32_t prefix = first->operand_count - EXTRACT_FIRST_INDEX - 1;
    FOR_EACH_ID_OPERAND (use, construct) {
        const Inst *part = use->def;
        if (part->op != SpvOpCompositeExtract || part->operand_count != first->operand_count ||
            operand(part, EXTRACT_COMPOSITE) != operand(first, EXTRACT_COMPOSITE) ||
            literal(part, EXTRACT_FIRST_INDEX + prefix) != use_index(use) ||
            !literals_equal(part, EXTRACT_FIRST_INDEX, first, EXTRACT_FIRST_INDEX, prefix))
            return NULL;
    }
    Word words[MAX_PATH] = {ID(operand(first, EXTRACT_COMPOSITE))};
    const Inst *type = words[0].def->type;
    for (uint32_t i = 0; i < prefix; i++) {
        words[i + 1] = operand_word(first, EXTRACT_FIRST_INDEX + i);
        type = type_element(type, words[i + 1].literal);
    }
    if (type != construct->type)
        return NULL;
    if (!prefix)
        return fire(rules, RULE_CONSTRUCT_WHOLE, words[0].def);
    inst_rewrite(construct, SpvOpCompositeExtract, words, prefix + 1);
    return fire(rules, RULE_CONSTRUCT_PART, construct);
}

Inst *simplify_construct(Rules *rules, Inst *inst) {
    if (inst->type->op == SpvOpTypeVector) {
        Inst *result = simplify_vector(rules, inst);
        return result ? result : vectorize(rules, inst);
    }
    if (!type_is_composite(inst->type))
        return NULL;
    Inst *constant = construct_constant(rules->module, inst);
    return constant ? fire(rules, RULE_CONSTRUCT_CONSTANT, constant)
                    : construct_source(rules, inst);
}

Inst *simplify_relayout(Rules *rules, Inst *inst) {
    const Inst *source = operand(inst, 0);
    if (source->op != SpvOpCopyLogical)
        return NULL;
    Inst *original = operand(source, 0);
    return fire(rules, RULE_RELAYOUT_TWICE,
                original->type == inst->type ? original
                                             : rewrite_unary(inst, SpvOpCopyLogical, original));
}

// An index out of range is valid here, but not as a literal.
Inst *simplify_any_lane(Rules *rules, Inst *inst) {
    Inst *vector = operand(inst, 0);
    uint32_t index;
    if (!constant_index(operand(inst, inst->operand_count - 1), &index) ||
        index >= type_element_count(vector->type))
        return NULL;
    if (inst->op == SpvOpVectorExtractDynamic)
        inst_rewrite(inst, SpvOpCompositeExtract, WORDS(ID(vector), LITERAL(index)));
    else
        inst_rewrite(inst, SpvOpCompositeInsert,
                     WORDS(ID(operand(inst, 1)), ID(vector), LITERAL(index)));
    return fire(rules, RULE_LANE_BY_CONSTANT, inst);
}

Inst *simplify_copy(Rules *rules, Inst *inst) {
    // A variable cannot carry NonUniform for one use alone.
    Inst *source = operand(inst, 0);
    bool is_carrier = (inst->decorated & DECORATED_NON_UNIFORM) && source->op == SpvOpVariable;
    return source->type == inst->type && !is_carrier ? fire(rules, RULE_COPY, source) : NULL;
}

Inst *simplify_undef(Rules *rules, Inst *inst) {
    return fire(rules, RULE_UNDEFINED, constant_undef(rules->module, inst->type));
}
