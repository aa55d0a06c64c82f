// Re-expresses the buffer layouts that WGSL cannot declare, such as a std140 mat2 or float array,
// or a vector at a scalar offset.
//
// Leaves such a buffer an array of words over the same bytes, so the host fills it as before. Other
// buffers stay as they are.

#include "passes/pass.h"

#include "ir/accesses.h"
#include "ir/analysis/webgpu_layout.h"

bool repack_buffers(Module *module, const PassOptions *options) {
    (void)options;
    BufferLowerer lowerer = buffer_lowerer_create(module);
    InstVector buffers = {0};
    FOR_EACH_GLOBAL (global, module)
        if (buffer_block_type(global) && !buffer_type_suits_webgpu(&lowerer.layouts, global))
            PUSH(module->scratch, &buffers, global);

    bool changed = expose_accesses(module, &buffers);
    FOR_EACH (Inst, buffer, &buffers) {
        if (buffer_suits_webgpu(&lowerer.layouts, buffer) || buffer_is_words(&lowerer, buffer))
            continue;
        const Inst *where = NULL;
        const char *obstacle = buffer_obstacle(&lowerer, buffer, &where);
        if (obstacle) {
            module_warn(module, where, "buffer %s keeps its layout, as %s",
                        inst_describe(module, buffer), obstacle);
        } else {
            buffer_lower_to_words(&lowerer, buffer);
            changed = true;
        }
    }
    return changed;
}
