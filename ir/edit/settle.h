// Edits may leave a module out of order, and may leave names of things that are gone. These put
// that right, so that neither each edit nor the writer has to.
#pragma once

#include "ir/core/module.h"

// Comes before the first edit: flattens decoration groups and gives up the exact encoding.
void module_begin_editing(Module *module);

// Puts the blocks of changed functions back in a valid order.
void module_order_blocks(Module *module);

// Makes an edited module ready for the writer. It uses marks, so it cannot run within a pass.
void module_settle(Module *module);

// Numbers the ids from 1 in the order written, and returns whether any changed.
bool module_compact_ids(Module *module);

// Makes each entry point list exactly the variables that the version asks for, and those that it
// listed before.
void module_complete_interfaces(Module *module);

// The parts of module_settle.

// Drops from each interface list what is gone or is there twice.
void module_prune_interfaces(Module *module);
// Resolves weak operands, and drops or blanks those whose target is gone.
void debug_info_settle(Module *module);
// Moves each global ahead of the first that needs it.
void module_order_globals(Module *module);
