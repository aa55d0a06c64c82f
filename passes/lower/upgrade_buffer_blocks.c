// Moves buffers from Uniform with BufferBlock to the StorageBuffer class. In the old form, naga
// refuses a pointer to a runtime array. If the pointer to any buffer escapes, all stay.

#include "passes/shared/pass.h"

#include "passes/shared/accesses.h"
#include "passes/shared/retype.h"

static Inst *block_of(const Inst *variable) {
    return type_without_arrays(variable_store_type(variable));
}

bool upgrade_buffer_blocks(Module *module, const PassOptions *options) {
    (void)options;
    InstVector buffers = {0};
    FOR_EACH_GLOBAL (inst, module)
        if (is_variable_in(inst, SpvStorageClassUniform) &&
            has_decoration(block_of(inst), SpvDecorationBufferBlock))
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
        undecorate(block_of(buffer), SpvDecorationBufferBlock);
        decorate(block_of(buffer), SpvDecorationBlock);
    }
    if (module->version < SPIRV_VERSION(1, 3))
        module_add_extension(module, "SPV_KHR_storage_buffer_storage_class");
    return true;
}
