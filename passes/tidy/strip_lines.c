// Removes lines and extended debug information, and keeps names. naga refuses a line that stands
// outside a block.

#include "ir/core/debug_info.h"
#include "passes/tidy/passes.h"

bool strip_lines(Module *module) {
    return debug_info_strip(module);
}
