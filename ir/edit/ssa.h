// Builds pruned SSA form for one variable at a time, at a cost that follows the variable's own
// reads and writes rather than the size of the function.
#pragma once

#include "ir/core/builder.h"

typedef struct SsaDef SsaDef;
typedef struct SsaRead SsaRead;

// Zero it and set `type`, then report accesses in structured order, each block's together.
typedef struct SsaVariable {
    Inst *type;
    unsigned phi_decorations;        // DECORATED_* bits
    Block *block;                    // of the last access
    Inst *current;                   // the value there
    SsaDef *writes;                  // the last in each block, latest block first
    SsaRead *first_read, *last_read; // those that come before any write in their block
    uint32_t write_count;
} SsaVariable;

// The value of the variable at the cursor. If that is not known yet, it is a stand-in that
// ssa_resolve replaces: `load`, or a new instruction if that is NULL.
Inst *ssa_read(SsaVariable *variable, Builder *at, Inst *load);
void ssa_write(SsaVariable *variable, Block *block, Inst *value);

typedef struct SsaBlock SsaBlock;

// Shared by a function's variables. Zero it and set `function`, whose Cfg must stay current.
typedef struct SsaBuilder {
    Function *function;
    SsaBlock *blocks;
    uint32_t stamp;
    VECTOR(SsaDef *) defs;
    InstVector phis; // made by the last ssa_resolve
} SsaBuilder;

void ssa_resolve(SsaBuilder *builder, SsaVariable *variable);
