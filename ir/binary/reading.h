// The state that the parts of the reader share.
#pragma once

#include "ir/core/module.h"

enum { NOT_DEFINED, ALREADY_MADE };

// Where an id is defined.
typedef struct IdSlot {
    uint32_t index; // of its instruction
    uint32_t start; // the place of its first word, or one of the two above
} IdSlot;

typedef struct Reader {
    Context *context;
    Module *module;
    const uint32_t *words, *end;
    uint32_t bound;

    // Indexed by id. Where ids are sparse it is a hash table instead, so that its size follows the
    // module's and not the bound's.
    IdSlot *slots;
    uint32_t dense_bound; // 0 if they are sparse
    uint32_t sparse_mask;
    uint32_t *sparse_ids;

    Inst *insts;       // in the order of the input, each made when it is first named or met
    Operand *operands; // room for those of the instructions still to be made
    const uint32_t *first_annotation, *annotations_end;

    // The instruction being read.
    const uint32_t *start;
    const uint32_t *first_operand, *next_word, *inst_end;
    Inst *inst; // NULL for an annotation, whose words are only checked
    bool saw_id;
    uint32_t first_weak_operand;
} Reader;

#define IF_TOO_NEW                                                                                 \
    "If the module is not damaged, it is too new for this build, which reads " HEADERS_VERSION     \
    ". Run tools/choose-toolchain with the Vulkan SDK or micromamba at hand, and build again; "    \
    "see docs/building.md"

// Adds the place of the instruction being read.
_Noreturn void reader_fail(const Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void reader_fail_too_new(const Reader *reader, const char *what, uint32_t value);

static inline IdSlot *sparse_slot(const Reader *reader, uint32_t id) {
    uint32_t at = hash_mix(0, id) & reader->sparse_mask;
    while (reader->slots[at].start != NOT_DEFINED && reader->sparse_ids[at] != id)
        at = (at + 1) & reader->sparse_mask;
    reader->sparse_ids[at] = id;
    return &reader->slots[at];
}

static inline IdSlot *id_slot(const Reader *reader, uint32_t id) {
    return reader->dense_bound ? &reader->slots[id] : sparse_slot(reader, id);
}

// Its operands are left uninitialized.
static inline void make_inst(Reader *reader, uint32_t index, uint32_t first_word, uint32_t traits,
                             uint32_t id) {
    uint32_t operand_count = (first_word >> SpvWordCountShift) - words_before_operands(traits);
    Inst *inst = &reader->insts[index];
    inst_init(inst, first_word & SpvOpCodeMask, traits, reader->operands, operand_count);
    inst->id = id;
    inst->index = index;
    reader->operands += operand_count;
}

// Makes the instruction, without its type and operands, if this is a forward reference.
Inst *reader_lookup_slowly(Reader *reader, uint32_t id);

static inline Inst *reader_lookup(Reader *reader, uint32_t id) {
    if (id < reader->dense_bound && reader->slots[id].start == ALREADY_MADE)
        return &reader->insts[reader->slots[id].index];
    return reader_lookup_slowly(reader, id);
}

static inline bool at_end(const Reader *reader) {
    return reader->next_word == reader->inst_end;
}

static inline bool rest_is_usual(const Reader *reader, const GrammarEntry *entry) {
    return operands_are_usual(&entry->usual, reader->next_word,
                              (uint32_t)(reader->inst_end - reader->next_word));
}

static inline uint32_t take_word(Reader *reader) {
    if (at_end(reader))
        reader_fail(reader, "the instruction has too few operands");
    return *reader->next_word++;
}

// Fills in the operands from `first` on, for words that are known to be of the usual form.
static inline void read_usual_operands(Reader *reader, Inst *inst, uint32_t first, unsigned ids,
                                       const uint32_t *words) {
    enum { REPEATED_BIT = 0x80 };
    const Operand *end = inst->operands + inst->operand_count;
    for (Operand *use = inst->operands + first; use != end; use++, words++) {
        use->user = inst;
        if (ids & 1) {
            operand_link(use, reader_lookup(reader, *words));
        } else {
            use->def = NULL;
            use->literal = *words;
        }
        ids = ids >> 1 | (ids & REPEATED_BIT);
    }
}

// Fills in operands of any form, from the last words of the instruction being read.
void read_operands(Reader *reader, Inst *inst, const GrammarEntry *entry);

// The same for the words from next_word on, which are those of an annotation.
void read_annotation_parameters(Reader *reader, Annotation *annotation);

// Reads the words from first_annotation to annotations_end, once all ids are made.
void read_annotations(Reader *reader);

// Puts each instruction where it belongs in the module, in the order of the input.
typedef struct Placer {
    Reader *reader;
    uint32_t stage;
    Function *function;
    Block *block;       // the open one
    Block *plain_block; // the same, unless a merge, a marker or a note awaits the next instruction
    Block *between_functions;
    Inst *line, *scope;
    Inst *first_marker, *last_marker;
    const Location *location; // of an instruction with no markers before it
    Inst pending;             // anchors the notes that wait for an instruction
} Placer;

void place_annotation(Placer *placer, uint32_t op);
void place_inst_slowly(Placer *placer, Inst *inst);

static inline void place_inst(Placer *placer, Inst *inst) {
    const uint32_t special = TRAIT_LAYOUT | TRAIT_TYPE | TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT |
                             TRAIT_TERMINATOR | TRAIT_DEBUG;
    Block *block = placer->plain_block;
    if (!block || inst_has(inst, special)) {
        place_inst_slowly(placer, inst);
        return;
    }
    inst->location = placer->location;
    inst->block = block;
    inst->prev = block->last;
    *(block->last ? &block->last->next : &block->first) = inst;
    block->last = inst;
}

void finish_placing(Placer *placer);
