// Gives the instructions of an inlined call scopes that say where they were inlined.
#pragma once

#include "ir/core/inst_map.h"

typedef struct InlinedScopes {
    const Location *call_site;
    InstMap *rewritten; // scopes and DebugInlinedAt instructions to their new forms
    Inst *inlined_at;   // of the call; made when first needed
    const Location *last_seen, *last_made;
} InlinedScopes;

// Clears `map`, and keeps it until the last inlined_scopes_apply for this call.
InlinedScopes inlined_scopes_begin(const Inst *call, InstMap *map);
void inlined_scopes_apply(InlinedScopes *scopes, Block *block);
