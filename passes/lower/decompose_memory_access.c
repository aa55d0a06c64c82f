// Gives buffers the form of HLSL's ByteAddressBuffer and cbuffer.
//
// Leaves each storage buffer an array of 32-bit words and each uniform buffer an array of four-word
// vectors, over the same bytes, with every access at a computed offset. A buffer that cannot be
// lowered is left whole, with a warning.

#include "passes/pass.h"

#include "ir/accesses.h"
#include "ir/word_buffers.h"

bool decompose_memory_access(Module *module, const PassOptions *options) {
    (void)options;
    BufferLowerer lowerer = buffer_lowerer_create(module);
    InstVector buffers = {0};
    FOR_EACH_GLOBAL (global, module)
        if (buffer_block_type(global))
            PUSH(module->scratch, &buffers, global);

    bool changed = expose_accesses(module, &buffers);
    FOR_EACH (Inst, buffer, &buffers) {
        if (buffer_is_words(&lowerer, buffer))
            continue;
        const Inst *where = NULL;
        const char *obstacle = buffer_obstacle(&lowerer, buffer, &where);
        if (obstacle) {
            module_warn(module, where, "buffer %s is left whole, as %s",
                        inst_describe(module, buffer), obstacle);
        } else {
            buffer_lower_to_words(&lowerer, buffer);
            changed = true;
        }
    }
    return changed;
}
