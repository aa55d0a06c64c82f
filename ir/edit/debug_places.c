// A removed instruction keeps its operands, so the walk may pass through any number of them.
#include "ir/edit/debug_places.h"

#include "ir/analysis/effects.h"
#include "ir/core/ir.h"

Inst *inst_last_stand_in(Inst *inst) {
    Inst *end = inst;
    while (inst_is_removed(end) && end->replacement)
        end = end->replacement;
    for (Inst *next; inst != end; inst = next) {
        next = inst->replacement;
        inst->replacement = end;
    }
    return end;
}

static bool rebase(Place *place, Inst *base) {
    place->words[0] = ID(inst_last_stand_in(base));
    return true;
}

// From an extract or a chain, to the whole that it indexes.
static bool step_to_whole(Place *place, const Inst *part) {
    uint32_t count = part->operand_count - 1;
    if (count > MAX_PLACE_DEPTH - place->depth)
        return false;
    Word *path = place->words + 1;
    memmove(path + count, path, place->depth * sizeof *path);
    place->depth += count;
    for (uint32_t i = 0; i < count; i++) {
        path[i] = operand_word(part, 1 + i);
        Inst *index = path[i].def ? inst_last_stand_in(path[i].def) : NULL;
        uint32_t number;
        if (index)
            path[i] = constant_index(index, &number) ? LITERAL(number) : ID(index);
    }
    return rebase(place, operand(part, 0));
}

static bool step_to_part(Place *place, Inst *part, uint32_t levels) {
    place->depth -= levels;
    memmove(place->words + 1, place->words + 1 + levels, place->depth * sizeof(Word));
    return rebase(place, part);
}

// To a lane of the first `count` operands, laid end to end.
static bool step_to_lane(Place *place, const Inst *inst, uint32_t count, uint32_t lane) {
    for (uint32_t i = 0; i < count; i++) {
        Inst *source = operand(inst, i);
        if (lane < type_lane_count(source->type)) {
            place->words[1] = LITERAL(lane);
            return step_to_part(place, source, type_is_scalar(source->type));
        }
        lane -= type_lane_count(source->type);
    }
    return false;
}

static bool step_through_insert(Place *place, const Inst *insert) {
    uint32_t levels = insert->operand_count - INSERT_FIRST_INDEX;
    for (uint32_t i = 0; i < levels; i++) {
        if (i == place->depth)
            return false;
        if (place->words[1 + i].literal != literal(insert, INSERT_FIRST_INDEX + i))
            return rebase(place, operand(insert, INSERT_COMPOSITE));
    }
    return step_to_part(place, operand(insert, INSERT_OBJECT), levels);
}

static bool step_into_element(Place *place, const Inst *whole) {
    uint32_t index = place->words[1].literal;
    if (index >= type_element_count(whole->type))
        return false;
    switch (whole->op) {
    case SpvOpCompositeInsert: return step_through_insert(place, whole);
    case SpvOpVectorShuffle:
        return assembles_lanes(whole) && step_to_lane(place, whole, SHUFFLE_FIRST_LANE,
                                                      literal(whole, SHUFFLE_FIRST_LANE + index));
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
        if (whole->operand_count == type_element_count(whole->type))
            return step_to_part(place, operand(whole, index), 1);
        return whole->type->op == SpvOpTypeVector && assembles_lanes(whole) &&
               step_to_lane(place, whole, whole->operand_count, index);
    default: return false;
    }
}

// The debug type says how to read the bits.
static bool only_changes_sign(const Inst *bitcast) {
    const Inst *from = operand(bitcast, 0)->type;
    return type_is_int(from) && type_is_int(bitcast->type) &&
           type_width(from) == type_width(bitcast->type);
}

bool place_step_back(Place *place) {
    const Inst *base = place_base(place);
    switch (base->op) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical: return rebase(place, operand(base, 0));
    case SpvOpBitcast: return only_changes_sign(base) && rebase(place, operand(base, 0));
    // A pointer that is a value, as in a struct, must not share a place with what it points to.
    case SpvOpCompositeExtract: return !type_is_pointer(base->type) && step_to_whole(place, base);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return step_to_whole(place, base);
    // A removed load cannot be asked. If its memory changes, no other load shares its place.
    case SpvOpLoad:
        return !type_is_pointer(base->type) && (inst_is_removed(base) || is_read_only_load(base)) &&
               rebase(place, access_pointer(base));
    default: return place->depth && type_is_composite(base->type) && step_into_element(place, base);
    }
}

Place place_origin(Inst *whole) {
    enum { MAX_STEPS = 64 };
    Place place = place_of(whole);
    for (int steps = 0; steps < MAX_STEPS && place_step_back(&place);)
        steps++;
    return place;
}
