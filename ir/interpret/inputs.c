// Uniformly random bits would index out of bounds, loop for ever and overflow. So each trial draws
// its integers in one style and its floats in another, and most styles are tame.
#include "ir/interpret/inputs.h"

#include "ir/core/constants.h"
#include "ir/core/features.h"

#include <math.h>

// The counts share no factor, so consecutive seeds meet every pair of styles.
typedef enum IntStyle {
    INTS_TO_THREE,
    INTS_ONE_SIZE, // parameters that are all the same seldom contradict each other
    INTS_POSITIVE,
    INTS_SIZES,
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

uint64_t hinted_int(const Hints *hints, uint64_t hash) {
    static const int8_t nudges[] = {0, 0, 0, 0, 1, -1};
    if (!hints->ints.count)
        return draw(&hash, 16);
    uint64_t hint = hints->ints.items[draw(&hash, hints->ints.count)];
    return hint + (uint64_t)nudges[draw(&hash, COUNT_OF(nudges))];
}

// The larger units are the ones that small inputs would miss.
uint64_t hinted_size(const Hints *hints, uint64_t hash) {
    if (!hints->sizes.count || !draw(&hash, 8))
        return (uint64_t)4 << draw(&hash, 8);
    uint32_t first = draw(&hash, hints->sizes.count), second = draw(&hash, hints->sizes.count);
    uint64_t size = hints->sizes.items[first > second ? first : second];
    return draw(&hash, 3) ? size : size * (2 + draw(&hash, 3));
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
    case INTS_ONE_SIZE: return hinted_size(inputs->hints, inputs_hash(inputs, style));
    case INTS_SIZES: return draw(&hash, 2) ? hinted_size(inputs->hints, hash) : 1 + draw(&hash, 2);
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
    // In half of these trials every float is hinted, for conditions with several parts.
    if (inputs_hash(inputs, FLOATS_HINTED) % 2 && draw(&hash, 2))
        return fraction;
    double hint = hints->floats.count && draw(&hash, 2)
                      ? hints->floats.items[draw(&hash, hints->floats.count)]
                      : common[draw(&hash, COUNT_OF(common))];
    return inputs->inexact || !draw(&hash, 3) ? hint + (fraction - 0.5) / 8 : hint;
}

static double float_value(const Inputs *inputs, uint64_t hash) {
    static const double extremes[] = {0,    -0.0,  -1,       1e-6,      1e-40, 1e-30,
                                      1e30, -1e30, INFINITY, -INFINITY, NAN};
    double fraction = hash_fraction(hash);
    switch (inputs->recipe->seed % FLOAT_STYLE_COUNT) {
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

// Where parameters are sizes, data are indices, counts or packed bits.
static IntStyle style_for(const Inputs *inputs, Role role) {
    static const IntStyle of_data[] = {INTS_TO_THREE, INTS_MIXED_SIZES, INTS_EXTREME, INTS_ONE_SIZE,
                                       INTS_SIZES};
    IntStyle style = (IntStyle)(inputs->recipe->seed % INT_STYLE_COUNT);
    if (role == ROLE_DATA && (style == INTS_ONE_SIZE || style == INTS_SIZES))
        return of_data[inputs_hash(inputs, ROLE_DATA) % COUNT_OF(of_data)];
    return style;
}

static uint64_t styled_bits(const Inputs *inputs, uint64_t place, Leaf leaf, Role role) {
    uint64_t hash = inputs_hash(inputs, place);
    if (leaf.kind == LEAF_BOOL)
        return hash >> 63;
    if (leaf.kind == LEAF_FLOAT)
        return float_to_bits(float_value(inputs, hash), leaf.width);
    bool may_be_address = leaf.width == 64 && inputs->hints->has_addresses;
    if (leaf.kind == LEAF_ADDRESS || (may_be_address && draw(&hash, 4)))
        return hash & 0xFFFFFFF00000;
    return int_value(inputs, style_for(inputs, role), hash, leaf.width);
}

// Parameters take bits from the bottom and data from the top, so that they seldom share one.
static uint32_t note_draw(Draws *draws, Draw drawn) {
    uint32_t earlier =
        drawn.is_parameter ? draws->parameter_count : draws->count - draws->parameter_count;
    if (earlier == MAX_DRAWS_IN_ROLE || drawn.leaf.kind > LEAF_FLOAT)
        return 0;
    for (uint32_t i = 0; i < draws->count; i++)
        if (draws->items[i].place == drawn.place)
            return 1U << draws->items[i].source;
    drawn.source = (uint8_t)(drawn.is_parameter ? earlier % 32 : 31 - earlier % 32);
    draws->items[draws->count++] = drawn;
    draws->parameter_count += drawn.is_parameter;
    return 1U << drawn.source;
}

Cell inputs_offer(const Inputs *inputs, uint64_t place, Leaf leaf, Role role, uint64_t bits) {
    uint32_t key = (uint32_t)hash_with(0, place);
    for (uint32_t i = 0; i < inputs->recipe->pin_count; i++)
        bits = inputs->recipe->pins[i].place == key ? inputs->recipe->pins[i].bits : bits;
    Cell cell = {.bits = bits & width_mask(leaf.width)};
    if (inputs->draws)
        cell.sources =
            note_draw(inputs->draws, (Draw){cell.bits, key, leaf, 0, role == ROLE_PARAMETER});
    return cell;
}

Cell inputs_value(const Inputs *inputs, uint64_t place, Leaf leaf, Role role) {
    return inputs_offer(inputs, place, leaf, role, styled_bits(inputs, place, leaf, role));
}

// Defaults are made to fit together, so most trials keep all of them or change a few a little.
Cell inputs_constant(const Inputs *inputs, uint32_t spec_id, Leaf leaf, uint64_t by_default) {
    uint64_t place = hash_with(SpvDecorationSpecId, spec_id);
    uint64_t hash = inputs_hash(inputs, ~place);
    uint64_t bits = by_default;
    uint32_t boldness = (uint32_t)(inputs->recipe->seed % 4);
    if (boldness == 3 ? draw(&hash, 4) : boldness == 2 && !draw(&hash, 4)) {
        bits = styled_bits(inputs, place, leaf, ROLE_PARAMETER);
        if (boldness == 2 && leaf.kind == LEAF_INT && by_default > 1)
            bits = draw(&hash, 2) ? by_default * 2 : by_default / 2;
    }
    return inputs_offer(inputs, place, leaf, ROLE_PARAMETER, bits);
}

double inputs_texel(const Inputs *inputs, double unit) {
    switch (inputs->recipe->seed % FLOAT_STYLE_COUNT) {
    case FLOATS_SIGNED: return 2 * unit - 1;
    case FLOATS_MIXED_SIZES:
        return unit * (double)(2U << inputs_hash(inputs, FLOATS_MIXED_SIZES) % 8);
    default: return unit;
    }
}

uint64_t inputs_array_length(const Inputs *inputs, uint64_t place, uint64_t stride) {
    // A shader that never asks cannot loop over the whole array, nor guard its indices.
    if (!inputs->hints->asks_array_lengths)
        return 1 + (1U << 30) / stride;
    uint64_t hash = inputs_hash(inputs, place);
    uint32_t shortest = 1U << 3 * (inputs_hash(inputs, 0) % 4);
    return shortest + draw(&hash, shortest + 4);
}
