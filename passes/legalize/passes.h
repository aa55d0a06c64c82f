// A front end's invalid output made valid.
#pragma once

#include "passes/shared/pass.h"

bool choose_by_index(Module *module);
bool constant_offsets(Module *module);
bool dedupe_interlock_invocation(Module *module);
bool fix_func_call_param(Module *module);
bool fix_opextinst_opcodes(Module *module);
bool fix_storage_class(Module *module);
bool interpolate_fixup(Module *module);
bool legalize_multidim_array(Module *module);
bool replace_invalid_opcode(Module *module);
bool spill_resource_phis(Module *module);
bool spread_volatile_semantics(Module *module);
bool trace_resources(Module *module);
