// An instruction as the validator sees it: its words, and the definition of each id among them.
//
// Rules go on after one has failed, so no accessor can fail. Whatever is absent reads as 0 or as
// `nothing`, an OpNop that is its own type.
#pragma once

#include "ir/grammar/grammar.h"

#include <stddef.h>

typedef struct BasicBlock BasicBlock;
typedef struct Details Details;
typedef struct Instruction Instruction;

enum {
    IS_TYPE = 1 << 0,
    IS_VALUE = 1 << 1,    // has a type, and may be the operand of any operation
    IS_CONSTANT = 1 << 2, // specialization constants included
    IS_SPEC_CONSTANT = 1 << 3,
    IS_NON_SEMANTIC = 1 << 4,
    IS_DEBUG_INFO = 1 << 5,
    IS_ANNOTATION = 1 << 6,
    IS_WATCHED = 1 << 7,           // some rule restricts its uses
    IS_FORWARD_POINTER = 1 << 8,   // named by an OpTypeForwardPointer
    IS_BUFFER_POINTER = 1 << 9,    // the type of a uniform or storage buffer variable
    IS_NAMED_EARLY = 1 << 10,      // by a global whose rules were applied before its own
    LEADS_TO_VARIABLE = 1 << 11,   // a global with a variable among its operands, at any depth
    IS_VARIABLE_POINTER = 1 << 12, // chosen at run time
    POINTS_INTO_UNIFORM_BLOCK = 1 << 13,
    POINTS_INTO_MATRIX = 1 << 14,
    IS_INACCESSIBLE = 1 << 15, // a pointer that logical addressing does not let anything follow
};

struct Instruction {
    uint16_t op;
    uint16_t count; // of operands: the words after the result and its type
    uint16_t facts;
    uint16_t depth; // of a type
    uint32_t shape; // of a type: SHAPE_* bits
    uint32_t holds; // of a type: HOLDS_* bits
    const uint32_t *words;
    Instruction **ids; // for each operand; NULL for a literal
    const Instruction *type;
    BasicBlock *block; // NULL for a global. A function and its parameters have its signature.
    const Details *details;
    uint32_t id;
    uint32_t mark;
};

extern const Instruction nothing;

static inline bool is(const Instruction *inst, unsigned any_of_facts) {
    return (inst->facts & any_of_facts) != 0;
}

static inline uint32_t word(const Instruction *inst, uint32_t index) {
    return index < inst->count ? inst->words[index] : 0;
}

static inline const Instruction *arg(const Instruction *inst, uint32_t index) {
    return index < inst->count && inst->ids[index] ? inst->ids[index] : &nothing;
}

static inline const Instruction *arg_type(const Instruction *inst, uint32_t index) {
    return arg(inst, index)->type;
}

// For an operand that the grammar makes a string.
static inline const char *text_at(const Instruction *inst, uint32_t index) {
    return (const char *)(inst->words + index);
}

// The same instruction without its first operands: the operation within an OpSpecConstantOp, or
// the arguments of an extended instruction.
static inline Instruction without_operands(const Instruction *inst, uint32_t skipped) {
    Instruction rest = *inst;
    rest.count -= skipped;
    rest.words += skipped;
    rest.ids += skipped;
    return rest;
}

#define FOR_EACH_ARG(def, at, inst)                                                                \
    for (uint32_t at = 0; at < (inst)->count; at++)                                                \
        for (Instruction *def = (inst)->ids[at]; def; def = NULL)

// Operands, by the instructions that have them.
enum { NUMBER_WIDTH, NUMBER_SIGNEDNESS, NUMBER_ENCODING = NUMBER_SIGNEDNESS };
enum { COMPOSITE_ELEMENT, COMPOSITE_LENGTH };
enum { POINTER_STORAGE, POINTER_POINTEE };
enum { COOPERATIVE_SCOPE = 1, COOPERATIVE_ROWS, COOPERATIVE_COLUMNS, COOPERATIVE_USE };
enum {
    IMAGE_TEXEL,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT,
    IMAGE_ACCESS,
};
enum { VARIABLE_STORAGE, VARIABLE_INITIALIZER };
enum { FUNCTION_CONTROL, FUNCTION_TYPE };
enum { ENTRY_MODEL, ENTRY_FUNCTION, ENTRY_NAME };
enum { MODE_FUNCTION, MODE_KIND, MODE_VALUE };
enum { EXTENDED_SET, EXTENDED_NUMBER, EXTENDED_ARGUMENTS };

static inline bool is_extended(const Instruction *inst) {
    return inst->op == SpvOpExtInst || inst->op == SpvOpExtInstWithForwardRefsKHR;
}

static inline bool is_access_chain(const Instruction *inst) {
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain ||
           inst->op == SpvOpPtrAccessChain || inst->op == SpvOpInBoundsPtrAccessChain;
}

// Where the indices into the base's pointee begin.
static inline uint32_t first_index(const Instruction *chain) {
    return chain->op == SpvOpPtrAccessChain || chain->op == SpvOpInBoundsPtrAccessChain ? 2 : 1;
}

// Whether it is an integer whose value no specialization can change.
static inline bool integer_value(const Instruction *inst, uint64_t *value) {
    if (inst->type->op != SpvOpTypeInt ||
        (inst->op != SpvOpConstant && inst->op != SpvOpConstantNull))
        return false;
    *value = (uint64_t)word(inst, 1) << 32 | word(inst, 0);
    return true;
}

static inline uint64_t value_or(const Instruction *inst, uint64_t otherwise) {
    integer_value(inst, &otherwise);
    return otherwise;
}

static inline bool is_negative(const Instruction *inst) {
    return inst->op == SpvOpConstant && inst->type->op == SpvOpTypeInt &&
           word(inst->type, NUMBER_SIGNEDNESS) && inst->words[inst->count - 1] >> 31;
}

// False unless both are known.
static inline bool values_differ(const Instruction *a, const Instruction *b) {
    uint64_t first = 0, second = 0;
    return integer_value(a, &first) && integer_value(b, &second) && first != second;
}
