// The state that the parts of the reader share.
#pragma once

#include "ir/module.h"

typedef struct IdSlot {
    uint32_t id;
    Inst *inst;
} IdSlot;

typedef struct Reader {
    Context *context;
    Module *module;
    const uint32_t *words, *end;
    uint32_t bound;

    // Indexed by id. Where ids are sparse it is a hash table instead, so that its size follows the
    // module's and not the bound's.
    Inst **by_id;
    IdSlot *sparse;
    uint32_t sparse_mask;

    // The instruction being read.
    const uint32_t *start;
    const uint32_t *first_operand, *next_word, *inst_end;
    Inst *inst; // NULL for an annotation, whose words are only checked
    bool saw_id;
    uint32_t first_weak_operand;
} Reader;

// Adds the place of the instruction being read.
_Noreturn void reader_fail(const Reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void reader_fail_too_new(const Reader *reader, const char *what, uint32_t value);

Inst **reader_sparse_slot(const Reader *reader, uint32_t id);

static inline Inst *reader_lookup(const Reader *reader, uint32_t id) {
    Inst *inst = NULL;
    if (id < reader->bound)
        inst = reader->by_id ? reader->by_id[id] : *reader_sparse_slot(reader, id);
    if (!inst)
        reader_fail(reader, "id %%%u is used but never defined", id);
    return inst;
}

// Tells ids from literals in the words from first_operand to inst_end, and links the ids.
void read_operands(Reader *reader, Inst *inst, const GrammarEntry *entry);

static inline bool annotation_op_has_member(uint32_t op) {
    return op == SpvOpMemberName || op == SpvOpMemberDecorate || op == SpvOpMemberDecorateString ||
           op == SpvOpMemberDecorateIdEXT;
}

// OpDecorationGroup has an id, so it is read as an instruction first.
static inline bool is_annotation(uint32_t op) {
    return op == SpvOpName || op == SpvOpDecorate || annotation_op_has_member(op) ||
           op == SpvOpDecorateString || op == SpvOpDecorateId || op == SpvOpGroupDecorate ||
           op == SpvOpGroupMemberDecorate;
}

// `group` is the instruction of an OpDecorationGroup, and NULL for any other.
void read_annotation(Reader *reader, Inst *group);

// Puts each instruction where it belongs in the module, in the order of the input.
typedef struct Placer {
    Reader *reader;
    uint32_t stage;
    Function *function;
    Block *block; // the open one
    Block *between_functions;
    Inst *line, *scope;
    Inst *first_marker, *last_marker;
    const Location *location; // of an instruction with no markers before it
    Inst pending;             // anchors the notes that wait for an instruction
} Placer;

void place_annotation(Placer *placer, uint32_t op);
void place_inst(Placer *placer, Inst *inst);
void finish_placing(Placer *placer);
