// Removes lines and extended debug information, and keeps names. naga refuses a line that stands
// outside a block.

#include "passes/shared/pass.h"

#include "ir/core/debug_info.h"

bool strip_lines(Module *module, const PassOptions *options) {
    (void)options;
    return debug_info_strip(module);
}
