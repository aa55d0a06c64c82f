// How passes speak to the user, and how they account for their rewrites.
#pragma once

#include "ir/core/module.h"

// `where` may be NULL; its source line, if it has one, goes into the diagnostic. After an error
// the pipeline goes on, so that every obstacle is listed, but the run gives no module.
void module_warn(Module *module, const Inst *where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void module_error(Module *module, const Inst *where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// For messages: 'name' in quotes, or %id for an instruction without one.
const char *inst_describe(Module *module, const Inst *inst);

void module_record_last_rewrite(Module *module, const char *what, const Inst *where);

// Asked just before each self-contained rewrite, so that --max-rewrites can stop after any one.
static inline bool may_rewrite(Module *module, const char *what, const Inst *where) {
    if (!module->rewrites_left)
        return false;
    module->rewrites_done++;
    if (!--module->rewrites_left)
        module_record_last_rewrite(module, what, where);
    return true;
}
