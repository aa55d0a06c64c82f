// Uniformly random bits would index out of bounds, loop for ever and overflow. So each trial draws
// its integers in one style and its floats in another, and most styles are tame.
#include "ir/interpret/inputs.h"

#include "ir/core/constants.h"
#include "ir/core/features.h"

#include <math.h>

// The counts share no factor, so consecutive seeds meet every pair of styles.
typedef enum IntStyle {
    INTS_TO_THREE,
    INTS_POSITIVE,
    INTS_HINTED,
    INTS_ZERO_OR_ONE,
    INTS_MIXED_SIZES,
    INTS_MOSTLY_HINTED,
    INTS_EXTREME,
    INT_STYLE_COUNT,
} IntStyle;

typedef enum FloatStyle {
    FLOATS_UNIT,
    FLOATS_SIGNED,
    FLOATS_HINTED,
    FLOATS_MIXED_SIZES,
    FLOATS_EXTREME,
    FLOAT_STYLE_COUNT,
} FloatStyle;

static void hint_constant(Arena *arena, Hints *hints, const Inst *value) {
    uint64_t bits;
    if (!constant_splat_bits(value, &bits) || type_contains(value->type, CONTAINS_ODD_NUMBER))
        return;
    if (type_is_int(value->type))
        PUSH(arena, &hints->ints, (uint64_t)int_from_bits(bits, type_width(value->type)));
    else if (type_is_float(value->type))
        PUSH(arena, &hints->floats, float_from_bits(bits, type_width(value->type)));
}

Hints hints_gather(Arena *arena, Module *module) {
    Hints hints = {.has_addresses = module_addressing_model(module) != SpvAddressingModelLogical};
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->op == SpvOpArrayLength)
            hints.asks_array_lengths = true;
        if (inst->op == SpvOpSwitch)
            for (uint32_t i = 0; i < switch_case_count(inst); i++)
                PUSH(arena, &hints.ints, switch_case_value(inst, i));
        if (inst->op >= SpvOpIEqual && inst->op <= SpvOpFUnordGreaterThanEqual)
            FOR_EACH_ID_OPERAND (use, inst)
                hint_constant(arena, &hints, use->def);
    }
    return hints;
}

uint64_t seed_variant(uint64_t parent, uint32_t choice) {
    uint32_t shift = BASE_BITS;
    for (uint32_t generation = 1; generation < GENERATION_COUNT && parent >> shift; generation++)
        shift += GENERATION_BITS;
    return (parent & width_mask(shift)) | (1 + choice % width_mask(GENERATION_BITS)) << shift;
}

// The seed, without the generations after the last that gave a place a new value.
static uint64_t seed_at(const Inputs *inputs, uint64_t place) {
    uint64_t seed = inputs->seed;
    for (uint32_t shift = 64; seed >> BASE_BITS; seed &= width_mask(shift)) {
        shift -= GENERATION_BITS;
        // One place in 4, 8 or 16.
        if (seed >> shift && !(hash_with(seed, place) & width_mask(2 + (seed >> shift) % 3)))
            break;
    }
    return seed;
}

uint64_t inputs_hash(const Inputs *inputs, uint64_t place) {
    return hash_with(hash_with(0, seed_at(inputs, place)), place);
}

// Takes a choice among `count` out of a hash.
static uint32_t draw(uint64_t *hash, uint32_t count) {
    *hash = hash_with(*hash, count);
    return (uint32_t)((*hash >> 32) * count >> 32);
}

static uint64_t hinted_int(const Hints *hints, uint64_t hash) {
    static const int8_t nudges[] = {0, 0, 0, 0, 1, -1};
    if (!hints->ints.count)
        return draw(&hash, 16);
    uint64_t hint = hints->ints.items[draw(&hash, hints->ints.count)];
    return hint + (uint64_t)nudges[draw(&hash, COUNT_OF(nudges))];
}

static uint64_t extreme_int(uint64_t hash, uint32_t width) {
    switch (draw(&hash, 8)) {
    case 0: return (width_mask(width) >> 1) + draw(&hash, 2);
    case 1: return 0 - (uint64_t)draw(&hash, 4);
    case 2: return float_to_bits(hash_fraction(hash), 32);
    case 3:
    case 4: return hash;
    default: return draw(&hash, 4);
    }
}

static uint64_t int_value(const Inputs *inputs, IntStyle style, uint64_t hash, uint32_t width) {
    switch (style) {
    case INTS_TO_THREE: return draw(&hash, 4);
    case INTS_POSITIVE: return 1 + draw(&hash, 8);
    case INTS_HINTED: return draw(&hash, 2) ? hinted_int(inputs->hints, hash) : draw(&hash, 3);
    case INTS_ZERO_OR_ONE: return draw(&hash, 2);
    case INTS_MIXED_SIZES: {
        uint32_t end = 2U << draw(&hash, 8);
        return draw(&hash, end);
    }
    case INTS_MOSTLY_HINTED: return draw(&hash, 8) ? hinted_int(inputs->hints, hash) : 1;
    default: return extreme_int(hash, width);
    }
}

static double hinted_float(const Inputs *inputs, uint64_t hash) {
    static const double common[] = {0, 1, 0.5, 2};
    const Hints *hints = inputs->hints;
    double fraction = hash_fraction(hash);
    if (draw(&hash, 2))
        return fraction;
    double hint = hints->floats.count && draw(&hash, 2)
                      ? hints->floats.items[draw(&hash, hints->floats.count)]
                      : common[draw(&hash, COUNT_OF(common))];
    return inputs->inexact || !draw(&hash, 3) ? hint + (fraction - 0.5) / 8 : hint;
}

static double float_value(const Inputs *inputs, uint64_t hash) {
    static const double extremes[] = {0, -0.0, -1, 1e-30, 1e30, -1e30, INFINITY, -INFINITY, NAN};
    double fraction = hash_fraction(hash);
    switch (seed_base(inputs->seed) % FLOAT_STYLE_COUNT) {
    case FLOATS_UNIT: return 0.02 + 0.96 * fraction;
    case FLOATS_SIGNED: return 2 * fraction - 1;
    case FLOATS_HINTED: return hinted_float(inputs, hash);
    case FLOATS_MIXED_SIZES: return ldexp(fraction, (int)draw(&hash, 9) - 3);
    default:
        if (inputs->inexact || draw(&hash, 16))
            return 6 * fraction - 2;
        return extremes[draw(&hash, COUNT_OF(extremes))];
    }
}

uint64_t inputs_value(const Inputs *inputs, uint64_t place, Leaf leaf) {
    uint64_t hash = inputs_hash(inputs, place);
    if (leaf.kind == LEAF_BOOL)
        return hash >> 63;
    if (leaf.kind == LEAF_FLOAT)
        return float_to_bits(float_value(inputs, hash), leaf.width);
    bool may_be_address = leaf.width == 64 && inputs->hints->has_addresses;
    if (leaf.kind == LEAF_ADDRESS || (may_be_address && draw(&hash, 4)))
        return (hash & 0xFFFFFFF00000) & width_mask(leaf.width);
    // A variant may try another style of integer, but floats of mixed styles only go out of range.
    IntStyle style = (IntStyle)(seed_at(inputs, place) % INT_STYLE_COUNT);
    return int_value(inputs, style, hash, leaf.width) & width_mask(leaf.width);
}

uint64_t inputs_array_length(const Inputs *inputs, uint64_t place) {
    // A shader that never asks cannot loop over the whole array, nor guard its indices.
    if (!inputs->hints->asks_array_lengths)
        return 1 << 24;
    uint64_t hash = inputs_hash(inputs, place);
    uint32_t shortest = 1U << 3 * (inputs_hash(inputs, 0) % 4);
    return shortest + draw(&hash, shortest + 4);
}
