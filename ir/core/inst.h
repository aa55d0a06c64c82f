// Instructions and their def-use links. Types, constants, labels and functions are instructions
// too. Use lists are always valid, as long as operands change only through these functions.
#pragma once

#include "ir/base/bits.h"
#include "ir/base/vector.h"
#include "ir/grammar/grammar.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Annotation Annotation;
typedef struct Block Block;
typedef struct Function Function;
typedef struct Inst Inst;
typedef struct Location Location;
typedef struct MemberIndex MemberIndex;
typedef struct Module Module;

// One word of an instruction after its result type and id.
//
// A weak operand names its definition without being one of its uses: it keeps nothing alive and
// no pass meets it. Debug instructions and the interface lists of entry points have only such.
// Read one through inst_resolve.
typedef struct Operand {
    Inst *def; // NULL for a literal
    Inst *user;
    struct Operand *next_use;
    union {
        struct Operand **link; // what points at this use; NULL if it is weak
        uint32_t literal;
    };
} Operand;

enum { CACHE_LINE_BYTES = 64 };

// What a walk needs is in the first cache line.
struct Inst {
    uint16_t op;       // a SpvOp
    uint8_t decorated; // DECORATED_* bits, kept by annotations.c
    uint8_t ext_set;   // an ExtSet, for OpExtInst and OpExtInstImport
    uint32_t traits;   // TRAIT_* bits, of the extended instruction where it is one
    uint32_t operand_count;
    uint32_t mark; // see inst_mark
    Inst *type;    // not a use: only a sweep can tell that a type is dead
    Operand *operands;
    Operand *uses;
    Block *block; // NULL before it is inserted and after it is removed
    Inst *next;
    union {
        Inst *prev;
        Inst *replacement; // once removed
    };
    void *scratch;  // the running pass's, valid while it has the instruction marked
    uint32_t id;    // as written; sparse
    uint32_t index; // dense, for InstMap
    uint32_t operand_capacity;
    union {
        uint32_t position; // in its block, after function_number_insts
        struct {
            uint16_t contents; // of a type: CONTAINS_* bits
            uint16_t depth;
        };
    };
    Annotation *annotations;
    const Location *location;
    Inst *notes;               // the debug notes that stand before it
    MemberIndex *member_index; // of a wide struct's annotations
    char padding[8];
};

typedef VECTOR(Inst *) InstVector;

// An operand to be: an id or a literal.
typedef struct Word {
    Inst *def;
    uint32_t literal;
} Word;

#define ID(inst) ((Word){(inst), 0})
#define LITERAL(value) ((Word){NULL, (uint32_t)(value)})

// Each expands to two arguments: an array and its length.
#define WORDS(...) (Word[]){__VA_ARGS__}, (uint32_t)(sizeof((Word[]){__VA_ARGS__}) / sizeof(Word))
#define INSTS(...)                                                                                 \
    (Inst *[]){__VA_ARGS__}, (uint32_t)(sizeof((Inst *[]){__VA_ARGS__}) / sizeof(Inst *))

// Room for instructions that lie side by side.
Inst *inst_array_allocate(Arena *arena, size_t count);

// Starts an instruction in such room. Its operands are left uninitialized.
static inline void inst_init(Inst *inst, uint32_t op, uint32_t traits, Operand *operands,
                             uint32_t operand_count) {
    // Line by line, as gcc clears anything larger with a slow string instruction.
    memset(inst, 0, CACHE_LINE_BYTES);
    memset((char *)inst + CACHE_LINE_BYTES, 0, sizeof *inst - CACHE_LINE_BYTES);
    inst->op = (uint16_t)op;
    inst->traits = traits;
    inst->operands = operands;
    inst->operand_count = operand_count;
    inst->operand_capacity = operand_count;
}

// Makes an instruction that is in no block yet, with literal zeros for operands.
Inst *inst_create(Module *module, SpvOp op, Inst *type, uint32_t operand_count);
Inst *inst_create_with(Module *module, SpvOp op, Inst *type, const Word *words, uint32_t count);

// Makes literal zeros of the operands from `first` on, which hold nothing yet.
static inline void inst_zero_operands(Inst *inst, uint32_t first) {
    for (uint32_t i = first; i < inst->operand_count; i++)
        inst->operands[i] = (Operand){.user = inst};
}

static inline Inst *operand(const Inst *inst, uint32_t index) {
    return inst->operands[index].def;
}

static inline uint32_t literal(const Inst *inst, uint32_t index) {
    return inst->operands[index].literal;
}

static inline Word operand_word(const Inst *inst, uint32_t index) {
    return operand(inst, index) ? ID(operand(inst, index)) : LITERAL(literal(inst, index));
}

static inline uint32_t use_index(const Operand *use) {
    return (uint32_t)(use - use->user->operands);
}

static inline bool inst_has(const Inst *inst, uint32_t any_of_traits) {
    return (inst->traits & any_of_traits) != 0;
}

static inline bool inst_has_one_use(const Inst *inst) {
    return inst->uses && !inst->uses->next_use;
}

static inline bool inst_is_removed(const Inst *inst) {
    return !inst->block;
}

// A list is a chain of dependent loads, but most of it lies in the order made. `ahead` counts
// instructions, and is negative for a backward walk.
static inline void prefetch_beside(const void *address, intptr_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the result may be outside any object
    PREFETCH((const void *)((uintptr_t)address + (uintptr_t)offset));
}

static inline void inst_prefetch(const Inst *inst, int ahead) {
    prefetch_beside(inst, ahead * (intptr_t)sizeof(Inst));
}

static inline void operands_prefetch(const Inst *inst, int ahead) {
    prefetch_beside(inst->operands, ahead * (intptr_t)(2 * sizeof(Operand)));
}

enum { PREFETCH_DISTANCE = 16 };

// Links an operand that holds nothing yet.
static inline void operand_link(Operand *use, Inst *def) {
    Operand *next = def->uses;
    (next ? next : use)->link = &use->next_use; // a branch here would often be mispredicted
    use->def = def;
    use->next_use = next;
    use->link = &def->uses;
    def->uses = use;
}

void use_set(Operand *use, Inst *def);
void inst_set_operand(Inst *inst, uint32_t index, Inst *def);
void inst_set_weak_operand(Inst *inst, uint32_t index, Inst *def);
void inst_set_literal(Inst *inst, uint32_t index, uint32_t value);
void inst_set_word(Inst *inst, uint32_t index, Word word);
void inst_set_weak_word(Inst *inst, uint32_t index, Word word);

// These may move the operands, so pointers to them go stale.
void inst_resize(Module *module, Inst *inst, uint32_t operand_count);
void inst_append(Module *module, Inst *inst, Word word);
void inst_append_string(Module *module, Inst *inst, const char *text);
void inst_erase_operands(Inst *inst, uint32_t first, uint32_t count);

// The string that starts at an operand. `end`, unless NULL, gets the index just past it.
const char *inst_string(Arena *arena, const Inst *inst, uint32_t first, uint32_t *end);
bool inst_string_equals(const Inst *inst, uint32_t first, const char *text);
uint32_t inst_string_end(const Inst *inst, uint32_t first);

// Changes what an instruction does, keeping its id, type, uses and annotations.
void inst_set_op(Inst *inst, SpvOp op);
void inst_rewrite(Inst *inst, SpvOp op, const Word *words, uint32_t count);
// Looks the traits up again, after an extended instruction's number or image operands were written.
void inst_refresh_traits(Inst *inst);

// Puts an instruction before `before`, or last if that is NULL.
void inst_insert(Block *block, Inst *before, Inst *inst);
void inst_move(Block *block, Inst *before, Inst *inst);

// Puts the debug notes of `from` ahead of those that `to` has.
void notes_move(Inst *from, Inst *to);

// Takes an instruction out for good, with its annotations. Any uses left must go as well.
void inst_remove(Inst *inst);
// The same for one that is in no list: a label, a merge, or one that was never inserted.
void inst_discard(Inst *inst);
void inst_replace_uses(Inst *inst, Inst *replacement);
// Replaces every use, weak ones too, and removes the instruction.
void inst_replace(Inst *inst, Inst *replacement);
// What an instruction has been replaced by, if anything; NULL if it was simply removed.
Inst *inst_resolve(Inst *inst);

// Resolves each weak operand in place. False if any is gone.
bool inst_resolve_operands(Inst *inst);

// Same operation, type and operands. Decorations are not compared.
bool inst_equal(const Inst *a, const Inst *b);
uint32_t inst_hash(const Inst *inst);

// The steps of inst_hash.
static inline uint32_t hash_word(uint32_t hash, Word word) {
    return hash_mix(hash, word.def ? word.def->index : word.literal);
}

static inline uint32_t hash_operation(uint32_t op, const Inst *type) {
    return hash_mix(op, type ? type->index : 0);
}

// Marks and `scratch` belong to the running pass: nothing in ir/ touches them. A new mark from
// module_new_mark is on no instruction, which clears a whole set at no cost.
static inline bool inst_is_marked(const Inst *inst, uint32_t mark) {
    return inst->mark == mark;
}

static inline void inst_mark(Inst *inst, uint32_t mark, void *scratch) {
    inst->mark = mark;
    inst->scratch = scratch;
}

// For a mark whose scratch is never read. It leaves the second cache line alone.
static inline void inst_mark_only(Inst *inst, uint32_t mark) {
    inst->mark = mark;
}

static inline void *inst_scratch(const Inst *inst, uint32_t mark) {
    return inst->mark == mark ? inst->scratch : NULL;
}

// The body may change or remove the current use, but no other use of the same definition.
#define FOR_EACH_USE(use, inst)                                                                    \
    for (Operand *use = (inst)->uses, *use##_next = NULL;                                          \
         use && (use##_next = use->next_use, true); use = use##_next)

#define FOR_EACH_ID_OPERAND(use, inst)                                                             \
    for (Operand *use = (inst)->operands, *use##_end = use + (inst)->operand_count;                \
         use != use##_end; use++)                                                                  \
        if (use->def)

// The users of an instruction, once per use, for loops that edit more than FOR_EACH_USE allows.
InstVector inst_users(Arena *arena, const Inst *inst);
