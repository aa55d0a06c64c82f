#include "ir/validate/rules/source_lines.h"

struct SourceLines {
    VECTOR(uint32_t) last_columns; // one past each line's last character
    bool is_unfinished;            // its last piece ended within a line
};

void add_source_text(Checker *checker, Instruction *source, const Instruction *previous,
                     const Instruction *text) {
    SourceLines *lines = previous ? previous->details->lines : NEW(checker->scratch, SourceLines);
    details_for(checker, source)->lines = lines;
    if (!spend(checker, text->count))
        return;
    const char *start = text_at(text, 0), *at = start;
    uint32_t columns = lines->is_unfinished ? POP(&lines->last_columns) : 1;
    while (*at) {
        size_t length = strcspn(at, "\r\n");
        PUSH(checker->scratch, &lines->last_columns, columns + (uint32_t)length);
        columns = 1;
        at += length;
        at += (at[0] != '\0') + (at[0] == '\r' && at[1] == '\n');
    }
    lines->is_unfinished = at != start && at[-1] != '\n';
}

bool is_in_source(const Instruction *source, uint32_t line, uint32_t column) {
    const SourceLines *lines = source->details->lines;
    if (!lines || !lines->last_columns.count || !line)
        return true;
    return line <= lines->last_columns.count && column <= lines->last_columns.items[line - 1];
}
