// Counts rewrites, so that --max-rewrites can stop after any one.
#pragma once

#include "ir/core/module.h"

static inline bool has_rewrites_left(const Module *module) {
    return module->context->effort.rewrites_left != 0;
}

void record_last_rewrite(Module *module, const char *what, const Inst *where);

// Asked just before each self-contained rewrite.
static inline bool may_rewrite(Module *module, const char *what, const Inst *where) {
    Effort *effort = &module->context->effort;
    if (!effort->rewrites_left)
        return false;
    effort->rewrites_done++;
    if (!--effort->rewrites_left)
        record_last_rewrite(module, what, where);
    return true;
}
