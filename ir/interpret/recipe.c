#include "ir/interpret/recipe.h"

#include "ir/base/parse.h"

#include <inttypes.h>

void recipe_pin(Recipe *recipe, uint32_t place, uint64_t bits) {
    uint32_t at = 0;
    while (at < recipe->pin_count && recipe->pins[at].place != place)
        at++;
    if (at == MAX_PINS)
        memmove(recipe->pins, recipe->pins + 1, --at * sizeof(Pin));
    recipe->pins[at] = (Pin){place, bits};
    recipe->pin_count += at == recipe->pin_count;
}

const char *recipe_text(Arena *arena, const Recipe *recipe) {
    const char *text = arena_format(arena, "%" PRIu64, recipe->seed);
    for (const Pin *pin = recipe->pins; pin != recipe->pins + recipe->pin_count; pin++)
        text = arena_format(arena, "%s,%" PRIx32 ":%" PRIx64, text, pin->place, pin->bits);
    return text;
}

const char *parse_recipe(const char *text, Recipe *recipe) {
    recipe->pin_count = 0;
    text = parse_u64(text, &recipe->seed);
    while (parse_word(text, ",") && recipe->pin_count < MAX_PINS) {
        uint64_t place = 0, bits = 0;
        text = parse_digits(parse_word(parse_digits(text + 1, 16, &place), ":"), 16, &bits);
        recipe_pin(recipe, (uint32_t)place, bits);
    }
    return text;
}
