#include "ir/binary/reading.h"

void reader_fail(const Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_format_list(&reader->context->arena, format, arguments);
    va_end(arguments);
    size_t byte = (size_t)(reader->start - reader->words) * sizeof(uint32_t);
    const GrammarEntry *entry =
        reader->start < reader->end ? grammar_opcode(*reader->start & SpvOpCodeMask) : NULL;
    if (entry)
        context_fail(reader->context, "at byte %zu, %s: %s", byte, grammar_name(entry), cause);
    context_fail(reader->context, "at byte %zu: %s", byte, cause);
}

void reader_fail_too_new(const Reader *reader, const char *what, uint32_t value) {
    reader_fail(reader, "unknown %s %u. " IF_TOO_NEW, what, value);
}

Inst *reader_lookup_slowly(Reader *reader, uint32_t id) {
    IdSlot *slot = id < reader->bound ? id_slot(reader, id) : NULL;
    if (!slot || slot->start == NOT_DEFINED)
        reader_fail(reader, "id %%%u is used but never defined", id);
    Inst *inst = &reader->insts[slot->index];
    if (slot->start != ALREADY_MADE) {
        uint32_t word = reader->words[slot->start];
        make_inst(reader, slot->index, word, grammar_opcode(word & SpvOpCodeMask)->traits, id);
        inst_zero_operands(inst, 0);
        slot->start = ALREADY_MADE;
    }
    return inst;
}
