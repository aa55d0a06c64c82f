// Warnings and errors about a place in a module.
#pragma once

#include "ir/core/module.h"

// `where` may be NULL; its source line, if it has one, goes into the diagnostic. After an error
// the pipeline goes on, so that every obstacle is listed, but the run gives no module.
void module_warn(Module *module, const Inst *where, const char *format, ...) PRINTF_LIKE(3, 4);
void module_error(Module *module, const Inst *where, const char *format, ...) PRINTF_LIKE(3, 4);

// For messages: 'name' in quotes, or %id for an instruction without one.
const char *inst_describe(Module *module, const Inst *inst);
