// Moves buffers from Uniform with BufferBlock to the StorageBuffer class. In the old form, naga
// refuses a pointer to a runtime array. If the pointer to any buffer escapes, all stay.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/retype.h"

bool upgrade_buffer_blocks(Module *module) {
    InstVector buffers = {0};
    FOR_EACH_GLOBAL (inst, module)
        if (is_variable_in(inst, SpvStorageClassUniform) && buffer_block_type(inst) &&
            buffer_is_storage(inst))
            PUSH(module->scratch, &buffers, inst);
    if (!buffers.count)
        return false;
    bool changed = expose_accesses(module, &buffers);
    Retyper retyper = retyper_create(module);
    FOR_EACH (Inst, buffer, &buffers)
        if (retype_obstacle(&retyper, buffer, SpvStorageClassStorageBuffer,
                            variable_store_type(buffer)))
            return changed;

    FOR_EACH (Inst, buffer, &buffers) {
        variable_retype(&retyper, buffer, SpvStorageClassStorageBuffer,
                        variable_store_type(buffer));
        undecorate(buffer_block_type(buffer), SpvDecorationBufferBlock);
        decorate(buffer_block_type(buffer), SpvDecorationBlock);
    }
    if (module->version < SPIRV_VERSION(1, 3))
        module_add_extension(module, "SPV_KHR_storage_buffer_storage_class");
    return true;
}
