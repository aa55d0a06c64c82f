// Numbers the ids from 1, without gaps, in the order that they are written.
#include "ir/binary/writer.h"
#include "passes/shared/pass.h"

bool compact_ids(Module *module, const PassOptions *options) {
    (void)options;
    return module_compact_ids(module);
}
