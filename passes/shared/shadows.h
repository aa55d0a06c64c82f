// Puts new inputs or outputs in the place of an old one, whose accesses need not change: the old
// one becomes a Private variable, which an entry function fills first or copies out last.
#pragma once

#include "passes/shared/retype.h"

typedef struct InterfaceUsers {
    InstMap entries; // an InstVector for each variable that any lists
    InstMap exits;   // an InstVector of returns for each OpFunction
    InstMap visited; // OpFunctions, as entry points may share one
} InterfaceUsers;

InterfaceUsers interface_users_create(Module *module);
// The entry points that list an input or an output, if there are any and all are vertex or fragment
// stages. Otherwise NULL.
const InstVector *interface_users_of(const InterfaceUsers *users, const Inst *variable);
// The instructions before which these entry points copy: the first for inputs, and each return for
// outputs.
InstVector copy_places(InterfaceUsers *users, const InstVector *entries, bool is_output);

// Warns and returns false if the variable cannot become Private.
bool can_shadow(Retyper *retyper, Inst *variable);
void make_shadow(Retyper *retyper, Inst *variable);

// Whether a decoration says how a value passes between stages, but not where.
bool is_interpolation_decoration(SpvDecoration kind);
