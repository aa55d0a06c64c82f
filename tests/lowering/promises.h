// What each lowering pass promises to leave, stated apart from the code that brings it about.
#pragma once

#include "passes/shared/pass.h"

typedef struct Promise {
    const char *flag;
    // Whether this global, parameter or instruction breaks the promise.
    bool (*is_broken_by)(const Inst *inst);
} Promise;

enum { PROMISE_COUNT = 10 };
extern const Promise promises[PROMISE_COUNT];

// The first instruction that breaks it, or NULL.
const Inst *find_breach(Module *module, const Promise *promise);
