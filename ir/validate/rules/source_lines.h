// The lines of the source text that debug information carries, to hold positions to.
#pragma once

#include "ir/validate/words/checker.h"

// `previous` is the instruction that `source` continues, or NULL.
void add_source_text(Checker *checker, Instruction *source, const Instruction *previous,
                     const Instruction *text);

// Any position is in a source whose text is not there. Line 0 is no position.
bool is_in_source(const Instruction *source, uint32_t line, uint32_t column);
