// All that a trial's inputs follow from: a seed, and the places that a search has set otherwise.
#pragma once

#include "ir/base/arena.h"

#include <stdint.h>

enum { MAX_PINS = 48 };

typedef struct Pin {
    uint32_t place;
    uint64_t bits;
} Pin;

typedef struct Recipe {
    uint64_t seed;
    uint32_t pin_count;
    Pin pins[MAX_PINS];
} Recipe;

// The oldest pin gives way if there is no room.
void recipe_pin(Recipe *recipe, uint32_t place, uint64_t bits);

// "7", or "7,1a2b3c:100" with a place and its bits in hexadecimal for each pin.
const char *recipe_text(Arena *arena, const Recipe *recipe);
// In the manner of ir/base/parse.h.
const char *parse_recipe(const char *text, Recipe *recipe);
