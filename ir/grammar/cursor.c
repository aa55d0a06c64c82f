#include "ir/grammar/cursor.h"

#include "ir/base/platform.h"

uint32_t grammar_cursor_follow(GrammarCursor *cursor, const GrammarOperand *expected, uint32_t word,
                               const GrammarEntry *named[MAX_NAMED_ENTRIES]) {
    uint32_t count = 0;
    if (expected->form == FORM_VALUE_ENUM)
        named[count++] = grammar_enumerant(expected->kind, word);
    if (expected->form == FORM_EMBEDDED_OPCODE)
        named[count++] = grammar_opcode(word);
    for (uint32_t bit; expected->form == FORM_BIT_ENUM && word; word ^= bit) {
        bit = 1U << highest_set_bit(word);
        named[count++] = grammar_enumerant(expected->kind, bit);
    }
    for (uint32_t i = 0; i < count; i++)
        if (named[i])
            grammar_cursor_enter(cursor, named[i], 0);
    return count;
}
