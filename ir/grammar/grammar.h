// SPIR-V's grammar, and what each operation does, in tables that generate_grammar.py makes from
// the installed headers and from ir/grammar/effects.txt.
#pragma once

// Generated: spirv.h, the OPERAND_KIND_* names, and stand-ins for the opcodes, capabilities and
// so on in newer_names.txt that the headers lack. No module can hold a stand-in's value.
#include "grammar_names.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    TRAIT_HAS_TYPE = 1 << 0,
    TRAIT_HAS_RESULT = 1 << 1,
    TRAIT_TYPE = 1 << 2,
    TRAIT_CONSTANT = 1 << 3,
    TRAIT_SPEC_CONSTANT = 1 << 4,
    TRAIT_TERMINATOR = 1 << 5,
    TRAIT_DEBUG = 1 << 6, // a line, or of a debug instruction set

    TRAIT_READS = 1 << 7,         // the result depends on memory or other changing state
    TRAIT_WRITES = 1 << 8,        // through its pointer operands, or to an image
    TRAIT_OBSERVABLE = 1 << 9,    // must stay though nothing uses it
    TRAIT_CLOBBERS = 1 << 10,     // after it, memory that others can reach may have changed
    TRAIT_CONVERGENT = 1 << 11,   // depends on which invocations run it together
    TRAIT_DERIVATIVE = 1 << 12,   // convergent, because it needs the neighbouring fragments
    TRAIT_SPECULATABLE = 1 << 13, // harmless to run where the program would not have
    TRAIT_BLOCK_BOUND = 1 << 14,  // its result must be consumed in its own block

    TRAIT_COMMUTATIVE = 1 << 16,
    TRAIT_COMPONENTWISE = 1 << 17, // each lane of the result needs only that lane of each vector
    TRAIT_ATOMIC = 1 << 18,
    TRAIT_ENDS_INVOCATION = 1 << 19,
    TRAIT_DERIVES_POINTER = 1 << 20, // points into the same object as its first pointer operand

    TRAIT_ANNOTATION = 1 << 21, // a name or a decoration
    TRAIT_LAYOUT = 1 << 22,     // belongs ahead of the globals, or frames a function or a block
};

enum { HEADER_MAGIC, HEADER_VERSION, HEADER_GENERATOR, HEADER_BOUND, HEADER_SCHEMA, HEADER_WORDS };

static inline uint32_t words_before_operands(uint32_t traits) {
    return 1 + !!(traits & TRAIT_HAS_TYPE) + !!(traits & TRAIT_HAS_RESULT);
}

static inline bool word_ends_string(uint32_t word) {
    return ((word - 0x01010101U) & ~word & 0x80808080U) != 0;
}

typedef enum ExtSet {
    EXT_SET_NONE,
    EXT_SET_GLSL,
    EXT_SET_OPENCL,
    EXT_SET_SHADER_DEBUG, // NonSemantic.Shader.DebugInfo
    EXT_SET_OPENCL_DEBUG, // OpenCL.DebugInfo.100
    EXT_SET_OLD_DEBUG,    // DebugInfo
    EXT_SET_AMD_MINMAX,
    EXT_SET_NON_SEMANTIC, // any other NonSemantic set, DebugPrintf included
    EXT_SET_OTHER,
} ExtSet;

typedef enum OperandForm {
    FORM_ID,
    FORM_WORD,
    FORM_STRING,
    FORM_NUMBER, // as wide as the result type
    FORM_VALUE_ENUM,
    FORM_BIT_ENUM,
    FORM_EXT_NUMBER,
    FORM_EMBEDDED_OPCODE,
    FORM_ID_ID_PAIR,
    FORM_ID_WORD_PAIR,
    FORM_CASE_PAIR,
} OperandForm;

typedef enum Quantifier { QUANTIFIER_ONE, QUANTIFIER_OPTIONAL, QUANTIFIER_ANY } Quantifier;

typedef struct GrammarOperand {
    uint8_t form;
    uint8_t quantifier;
    uint16_t kind; // an OperandKind, for enumerations
} GrammarOperand;

// The form that an entry's operands nearly always have: single words, each an id or a literal by
// its place alone. Words that fit it need no walk through the grammar.
typedef struct UsualOperands {
    uint16_t max_count;
    uint8_t min_count;
    uint8_t ids;                    // a bit for each place; the last is for all later ones too
    uint8_t enum_index, enum_limit; // unless the limit is 0, that word must be below it
    bool in_pairs;                  // those past min_count are
} UsualOperands;

static inline bool operands_are_usual(const UsualOperands *usual, const uint32_t *words,
                                      uint32_t count) {
    return count >= usual->min_count && count <= usual->max_count &&
           !((count - usual->min_count) & usual->in_pairs) &&
           (!usual->enum_limit || words[usual->enum_index] < usual->enum_limit);
}

// An opcode, an extended instruction or an enumerant. It holds offsets rather than pointers, so
// that the tables need no relocation when a process starts.
typedef struct GrammarEntry {
    uint32_t value;
    uint32_t traits;
    uint32_t name;
    uint32_t version; // the first with it in core; UINT32_MAX if only an extension has it
    uint16_t first_operand, first_capability, first_extension;
    uint8_t operand_count;    // without the result and its type; for an enumerant, its parameters
    uint8_t capability_count; // any one of them enables it; for a capability, those it implies
    uint8_t extension_count;
    uint8_t removed_in; // the minor version that no longer has it; 0 if there is none
    UsualOperands usual;
} GrammarEntry;

extern const GrammarEntry grammar_entries[];
extern const GrammarOperand grammar_operands[];
extern const uint16_t grammar_opcode_entries[GRAMMAR_OPCODE_LIMIT];

// Each lookup gives NULL for what the installed grammar lacks.
static inline const GrammarEntry *grammar_opcode(uint32_t opcode) {
    uint16_t entry = opcode < GRAMMAR_OPCODE_LIMIT ? grammar_opcode_entries[opcode] : 0;
    return entry ? &grammar_entries[entry] : (const GrammarEntry *)0;
}

// The operand at which an operation may have a SpvImageOperandsMask; 0 if it has none.
static inline uint32_t image_mask_index(uint32_t opcode) {
    const GrammarEntry *entry = grammar_opcode(opcode);
    if (!entry->operand_count)
        return 0;
    uint32_t last = entry->operand_count - 1U;
    GrammarOperand expected = grammar_operands[entry->first_operand + last];
    return expected.form == FORM_BIT_ENUM && expected.kind == OPERAND_KIND_IMAGE_OPERANDS ? last
                                                                                          : 0;
}

const GrammarEntry *grammar_enumerant(OperandKind kind, uint32_t value);
const GrammarEntry *grammar_ext_inst(ExtSet set, uint32_t number);

const char *grammar_name(const GrammarEntry *entry);
const char *grammar_kind_name(OperandKind kind);
SpvCapability grammar_capability(const GrammarEntry *entry, uint32_t index);
const char *grammar_extension(const GrammarEntry *entry, uint32_t index);

// "OpIAdd" and "Fragment"; "unknown" for what the grammar lacks.
const char *opcode_name(uint32_t opcode);
const char *enumerant_name(OperandKind kind, uint32_t value);

// Sets without one take ids alone.
bool ext_set_has_grammar(ExtSet set);
ExtSet ext_set_named(const char *name);
uint32_t ext_inst_traits(ExtSet set, uint32_t number);
