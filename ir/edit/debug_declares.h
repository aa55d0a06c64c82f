// Which source variables a function's local memory stands for, for a pass that does away with that
// memory. An inlined call that took a pointer gives it, or a part of it, one more name.
#pragma once

#include "ir/core/inst_map.h"

typedef struct Declares {
    InstMap first;   // by variable
    InstMap aliases; // the other declares, by the DebugInlinedAt of their calls
} Declares;

Declares debug_declares_find(Function *function);

// The first that names the whole variable, or NULL.
static inline const Inst *debug_declare_of(const Declares *declares, const Inst *variable) {
    return inst_map_get(&declares->first, variable);
}

// For a load or a store that is about to go: notes the value that it moves, under the names that
// its own inlined call has for the memory.
void debug_note_aliases(const Declares *declares, Inst *access, Inst *value);

// Declares that the part at `indices` of another declare's variable now lives in `variable`.
void debug_declare_part(const Inst *declare, Inst *variable, Inst *const *indices,
                        uint32_t index_count);
