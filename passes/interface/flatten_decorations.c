// Gives each target of a decoration group its own decorations. module_begin_editing does that
// before whichever pass comes first, so for this one nothing is left but to be a pass.
#include "passes/pass.h"

bool flatten_decorations(Module *module, const PassOptions *options) {
    (void)module;
    (void)options;
    return false;
}
