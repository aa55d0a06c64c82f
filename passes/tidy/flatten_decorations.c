// Gives each target of a decoration group its own decorations. module_begin_editing has done that
// before any pass; a run keeps the input's own words, though, unless a pass reports a change.
#include "passes/tidy/passes.h"

bool flatten_decorations(Module *module, const PassOptions *options) {
    (void)module;
    (void)options;
    return true;
}
