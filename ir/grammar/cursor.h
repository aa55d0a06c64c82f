// Follows the grammar through an instruction's operands. It is the only thing that does.
#pragma once

#include "ir/grammar/grammar.h"

// A mask names an enumerant for each bit, and each may bring operands.
enum { MAX_NAMED_ENTRIES = 32, MAX_OPEN_LISTS = 2 * MAX_NAMED_ENTRIES };

typedef struct GrammarCursor {
    uint32_t depth;
    struct {
        const GrammarOperand *next, *end;
    } lists[MAX_OPEN_LISTS];
} GrammarCursor;

// Has the operands of an entry, from `first` on, come before those still expected.
static inline void grammar_cursor_enter(GrammarCursor *cursor, const GrammarEntry *entry,
                                        uint32_t first) {
    if (first >= entry->operand_count || cursor->depth == MAX_OPEN_LISTS)
        return;
    const GrammarOperand *listed = &grammar_operands[entry->first_operand];
    cursor->lists[cursor->depth].next = listed + first;
    cursor->lists[cursor->depth++].end = listed + entry->operand_count;
}

// The next operand, or NULL. Once the words have run out, only those that cannot be left out come.
static inline const GrammarOperand *grammar_cursor_next(GrammarCursor *cursor, bool has_words) {
    for (; cursor->depth; cursor->depth--) {
        const GrammarOperand **next = &cursor->lists[cursor->depth - 1].next;
        if (*next != cursor->lists[cursor->depth - 1].end &&
            (has_words || (*next)->quantifier == QUANTIFIER_ONE))
            return (*next)->quantifier == QUANTIFIER_ANY ? *next : (*next)++;
    }
    return (const GrammarOperand *)0;
}

// Finds the enumerants or the opcode that a word names, the highest bit first, and enters them.
// Returns how many there are. One that the grammar lacks is NULL.
uint32_t grammar_cursor_follow(GrammarCursor *cursor, const GrammarOperand *expected, uint32_t word,
                               const GrammarEntry *named[MAX_NAMED_ENTRIES]);
