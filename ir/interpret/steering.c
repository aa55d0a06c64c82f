#include "ir/interpret/steering.h"

#include <math.h>

typedef struct Steering {
    const Attempt *from;
    const Hints *hints;
    uint32_t distance;
} Steering;

static uint64_t steered_int(const Steering *steering, uint64_t value, uint64_t hash) {
    uint64_t gap = steering->distance + (uint64_t)draw(&hash, 2);
    const Draws *draws = &steering->from->draws;
    const Draw *other = &draws->items[draw(&hash, draws->count)];
    switch (draw(&hash, 16)) {
    case 0:
    case 1: return value + (gap ? gap : 1);
    case 2:
    case 3: return value - (gap ? gap : 1);
    case 4: return 0;
    case 5:
    case 6: return 1;
    case 7: return (value ? value : 1) << (1 + draw(&hash, 3));
    case 8: return value >> (1 + draw(&hash, 3));
    case 9: return value + (gap + 1) * hinted_size(steering->hints, hash);
    case 10: return hinted_int(steering->hints, hash);
    case 11: return value ^ (uint64_t)1 << draw(&hash, 2U << draw(&hash, 5));
    case 12: return other->leaf.kind == LEAF_INT ? other->bits : 2 + draw(&hash, 7);
    case 13: return 2 + draw(&hash, 7);
    default: return hinted_size(steering->hints, hash);
    }
}

static double steered_float(const Steering *steering, double value, uint64_t hash) {
    const Hints *hints = steering->hints;
    double gap = (steering->distance + 1.0) / FLOAT_DISTANCE_SCALE * (1 + hash_fraction(hash));
    switch (draw(&hash, 10)) {
    case 0: return value + gap;
    case 1: return value - gap;
    case 2: return -value;
    case 3: return 0;
    case 4: return 1;
    case 5:
        return hints->floats.count ? hints->floats.items[draw(&hash, hints->floats.count)] : 0.5;
    case 6: return hash_fraction(hash);
    default: return ldexp(isfinite(value) && value != 0 ? value : 1, (int)draw(&hash, 17) - 8);
    }
}

static uint64_t steered_bits(const Steering *steering, const Draw *drawn, uint64_t hash) {
    uint32_t width = drawn->leaf.width;
    if (drawn->leaf.kind == LEAF_BOOL)
        return !drawn->bits;
    if (drawn->leaf.kind == LEAF_FLOAT)
        return float_to_bits(steered_float(steering, float_from_bits(drawn->bits, width), hash),
                             width);
    return steered_int(steering, drawn->bits, hash) & width_mask(width);
}

// Mostly one draw changes. Sometimes all of one kind change alike, as sizes that must agree need.
Recipe steer(const Attempt *from, uint32_t sources, uint32_t distance, const Hints *hints,
             uint64_t hash) {
    Steering steering = {from, hints, distance};
    Recipe recipe = from->recipe;
    const Draw *candidates[COUNT_OF(from->draws.items)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < from->draws.count; i++)
        if (sources >> from->draws.items[i].source & 1)
            candidates[count++] = &from->draws.items[i];
    if (!count)
        return reseed(from, hash & UINT32_MAX);
    uint32_t changes = draw(&hash, 3) ? 1 : 1 + draw(&hash, count < 8 ? count : 8);
    bool are_alike = draw(&hash, 2);
    for (uint64_t how = hash; changes--; how = are_alike ? how : hash) {
        const Draw *drawn = candidates[draw(&hash, count)];
        uint64_t bits = drawn->bits;
        for (uint32_t tries = 0; tries < 4 && bits == drawn->bits; tries++)
            bits = steered_bits(&steering, drawn, how + tries);
        recipe_pin(&recipe, drawn->place, bits);
    }
    return recipe;
}

Recipe reseed(const Attempt *from, uint64_t seed) {
    Recipe recipe = from->recipe;
    recipe.seed = seed;
    for (uint32_t i = 0; i < from->draws.count && recipe.pin_count < MAX_PINS; i++)
        if (from->draws.items[i].is_parameter)
            recipe_pin(&recipe, from->draws.items[i].place, from->draws.items[i].bits);
    return recipe;
}
