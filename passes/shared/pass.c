#include "passes/shared/pass.h"

const char *parse_number_argument(FlagText flag, NumberArgument *argument) {
    return is_end(parse_u32(flag.text, &argument->number)) && argument->number
               ? NULL
               : "it takes a number above 0";
}

const char *parse_slot(const char *text, Slot *slot) {
    return parse_u32(parse_word(parse_u32(text, &slot->set), ":"), &slot->binding);
}
