// Moves constants that a consumer cannot declare into the functions that use them.
#pragma once

#include "ir/core/builder.h"

typedef struct ConstantRule {
    // Whether a global must move for its own sake. The composites that hold it then move too.
    bool (*applies)(const Inst *constant);
    // Computes such a one. Its operands are then put right by the caller.
    Inst *(*build)(Builder *builder, const Inst *constant, void *context);
    void *context;
} ConstantRule;

// Each function computes what it needs at its start, and an initializer becomes a store. A use that
// only a constant may fill keeps the global. Where many functions would repeat long computations,
// they call one that returns the results. Returns whether anything changed.
bool localize_constants(Module *module, ConstantRule rule);

// Whether SPIR-V or a reader of it wants a constant here, as for an array's length or a scope.
bool use_needs_constant(const Operand *use);
