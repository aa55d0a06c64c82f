// The table of opcodes: what each takes and gives, and where its further rules are.
#pragma once

#include "ir/validate/rules/chapters.h"

// In a signature, a Pattern may be joined with how the operand relates to the result...
enum {
    SAME = 1 << 19,
    AS_MANY = 1 << 20,    // components
    AS_WIDE = 1 << 21,    // in bits
    COMPONENT = 1 << 22,  // the type of the result's components
    OF_RESULTS = 1 << 23, // its components have the result's type
    CONSTANT = 1 << 24,
    LIKE_PREVIOUS = 1 << 25,
    WIDE_AS_PREVIOUS = 1 << 26,

    INTS_ALIKE = INTS | AS_MANY | AS_WIDE, // as the result, but for their signedness
    INTS_TO_COMPARE = INTS | AS_MANY | WIDE_AS_PREVIOUS,
};

// ...or an operand has one of these roles.
enum {
    EXECUTION_SCOPE = 1 << 27,
    MEMORY_SCOPE = 2 << 27,
    SEMANTICS = 3 << 27,
    RAY_QUERY = 4 << 27,
    ACCELERATION_STRUCTURE = 5 << 27,
    ROLES = 7 << 27,
};

enum { MAX_SIGNATURE = 13 };

// The result, and then the operands. Those that it does not reach may be anything.
typedef struct Signature {
    uint32_t count;
    Pattern types[MAX_SIGNATURE];
} Signature;

#define SIGNATURE(...)                                                                             \
    {                                                                                              \
        COUNT_OF(((Pattern[]){__VA_ARGS__})), {                                                    \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

enum {
    // Under logical addressing.
    TAKES_POINTER = 1 << 0,
    TAKES_VARIABLE_POINTER = 1 << 1,
    GIVES_POINTER = 1 << 2,
    GIVES_VARIABLE_POINTER = 1 << 3,

    SPECIALIZABLE = 1 << 4, // in any OpSpecConstantOp
    ELEMENTWISE = 1 << 5,   // takes cooperative matrices too
    ADVISORY = 1 << 6,      // spirv-val does not hold it to its signature and its stages
};

typedef struct Operation {
    Signature signature;
    uint32_t flags;
    Stages stages; // 0 for all
    Rule *rule, *in_vulkan;
} Operation;

bool is_covered(uint32_t op);
// One that is not covered has an empty row.
const Operation *operation_of(uint32_t op);

Breach check_operation(Checker *checker, const Instruction *inst);
Breach check_signature(Checker *checker, const Instruction *inst, const Signature *signature);
// The signature's rules for the components of cooperative matrices.
Breach check_elementwise(Checker *checker, const Instruction *inst, const Signature *signature);

// Whether an instruction of a debug set belongs in a function.
bool is_local_debug_info(const Instruction *inst);

#define SMALL_TYPE_BREACH                                                                          \
    "small-type: without Int8, Int16 or Float16, it may not work with such numbers"
