// Re-expresses the buffer layouts that a target cannot declare: for WGSL, such as a std140 mat2 or
// float array, a vector at a scalar offset, or a gap that --pad-structs has left.
//
// Leaves such a buffer an array of words over the same bytes, so the host fills it as before. Other
// buffers stay as they are.

#include "passes/lower/passes.h"
#include "passes/shared/word_buffers.h"
#include "passes/target/layouts.h"

typedef bool LayoutTest(TargetLayouts *known, const Inst *variable);

static bool buffer_suits_wgsl(TargetLayouts *known, const Inst *variable) {
    return buffer_is_gapless_in_webgpu(known, variable) && buffer_suits_webgpu(known, variable);
}

// SPIRV-Cross can give any layout to MSL.
static LayoutTest *const type_tests[] = {
    [TARGET_WEBGPU] = buffer_suits_wgsl,
    [TARGET_HLSL] = buffer_suits_hlsl,
    [TARGET_GLSL] = buffer_suits_glsl,
    [TARGET_ESSL] = buffer_suits_essl,
};

const char *parse_repack_argument(FlagText flag, TargetArgument *argument) {
    return !parse_target_argument(flag, argument) && type_tests[argument->target]
               ? NULL
               : "it takes webgpu, hlsl, glsl or essl";
}

bool repack_buffers(Module *module, const TargetArgument *argument) {
    Target target = argument->target;
    BufferLowerer lowerer = buffer_lowerer_create(module);
    TargetLayouts known = target_layouts_create(&lowerer.layouts);
    InstVector buffers = {0};
    FOR_EACH_GLOBAL (global, module)
        if (buffer_block_type(global) && !type_tests[target](&known, global))
            PUSH(module->scratch, &buffers, global);

    bool changed = expose_accesses(module, &buffers);
    FOR_EACH (Inst, buffer, &buffers) {
        if (type_tests[target](&known, buffer) || buffer_is_words(&lowerer, buffer))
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
