// What few instructions have: decorations, and what rules note about them.
#pragma once

#include "ir/validate/words/shapes.h"
#include "ir/validate/words/stages.h"

// The bit of a decoration, or 0 if it is not covered.
static inline uint64_t decoration_bit(uint32_t kind) {
    enum { UNUSED_IN_CORE = 12, FIRST = SpvDecorationMaxByteOffsetId + 1 };
    unsigned bit = kind;
    switch (kind) {
    case SpvDecorationNonUniform: bit = UNUSED_IN_CORE; break;
    case SpvDecorationNoSignedWrap: bit = FIRST; break;
    case SpvDecorationNoUnsignedWrap: bit = FIRST + 1; break;
    case SpvDecorationExplicitInterpAMD: bit = FIRST + 2; break;
    case SpvDecorationOverrideCoverageNV: bit = FIRST + 3; break;
    case SpvDecorationPassthroughNV: bit = FIRST + 4; break;
    case SpvDecorationViewportRelativeNV: bit = FIRST + 5; break;
    case SpvDecorationSecondaryViewportRelativeNV: bit = FIRST + 6; break;
    case SpvDecorationPerPrimitiveEXT: bit = FIRST + 7; break;
    case SpvDecorationPerViewNV: bit = FIRST + 8; break;
    case SpvDecorationPerTaskNV: bit = FIRST + 9; break;
    case SpvDecorationPerVertexKHR: bit = FIRST + 10; break;
    case SpvDecorationRestrictPointer: bit = FIRST + 11; break;
    case SpvDecorationAliasedPointer: bit = FIRST + 12; break;
    case SpvDecorationCounterBuffer: bit = FIRST + 13; break;
    case SpvDecorationUserSemantic: bit = FIRST + 14; break;
    case SpvDecorationUserTypeGOOGLE: bit = FIRST + 15; break;
    default:
        if (kind >= FIRST || kind == UNUSED_IN_CORE)
            return 0;
    }
    return (uint64_t)1 << bit;
}

#define DECORATION(name) decoration_bit(SpvDecoration##name)

// Of an id, or of one member of a struct. A value is 0 unless its decoration is there.
typedef struct Decorations {
    uint64_t kinds;
    uint32_t built_in, location, component, index, stream;
    uint32_t offset;
    uint32_t stride; // an array's or a pointer's; for a member, its matrices'
    uint32_t linkage;
} Decorations;

typedef struct BlockLayout BlockLayout;
typedef struct SourceLines SourceLines;

struct Details {
    Decorations own;
    Decorations *members; // NULL if no member has any
    uint64_t kinds;       // its own and those of its members

    // For a global that leads to built-ins: what is decorated, and where it is stored.
    Instruction *built_ins;
    SpvStorageClass built_in_storage;
    Stages last_users; // the callers of the last function that named it, and IS_USED
    Stages all_users;  // of the built-ins that it is decorated with

    union {
        uint32_t struct_depth;
        uint32_t set; // an import's InstructionSet
    };
    uint32_t set_version;
    union {
        BlockLayout *layouts; // a struct's
        SourceLines *lines;   // a DebugSource's, shared with its continuations
    };
};

extern const Details no_details;

// For a struct, its members' decorations count too.
static inline bool decorated(const Instruction *inst, uint64_t any_of_kinds) {
    return (inst->details->kinds & any_of_kinds) != 0;
}

static inline const Decorations *member_decorations(const Instruction *type, uint32_t member) {
    return type->details->members ? &type->details->members[member] : &no_details.own;
}

static inline bool is_block(const Instruction *type) {
    return decorated(type, DECORATION(Block) | DECORATION(BufferBlock));
}

static inline uint64_t layout_decorations(void) {
    return DECORATION(Block) | DECORATION(BufferBlock) | DECORATION(Offset) |
           DECORATION(ArrayStride) | DECORATION(MatrixStride) | DECORATION(RowMajor) |
           DECORATION(ColMajor);
}

static inline bool is_imported(const Instruction *inst) {
    return inst->details->own.linkage == SpvLinkageTypeImport;
}

// An OpDecorate or one of its kin.
typedef struct Decorating {
    const Instruction *target;
    bool is_on_member;
    uint32_t member;
    SpvDecoration kind;
    uint32_t value_index;
} Decorating;

static inline Decorating decorating(const Instruction *inst) {
    bool is_on_member = inst->op == SpvOpMemberDecorate || inst->op == SpvOpMemberDecorateString;
    return (Decorating){arg(inst, 0), is_on_member, word(inst, 1),
                        (SpvDecoration)word(inst, 1 + is_on_member), 2U + is_on_member};
}
