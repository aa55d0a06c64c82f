// Whether two types are the same but for the identity and decorations of arrays and structs.
#pragma once

#include "ir/core/inst_map.h"

typedef struct LogicalTypes {
    InstMap shapes;
    bool by_identity; // array lengths must be one instruction, as OpCopyLogical wants
} LogicalTypes;

bool types_match_logically(LogicalTypes *known, const Inst *a, const Inst *b);
