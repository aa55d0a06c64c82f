// Gives storage images and buffers the access modes that WebGPU has.
//
// Leaves an image write-only or read-only wherever its uses allow. No buffer is left write-only,
// and in a module with a vertex stage, which may bind no other kind, those that nothing writes are
// read-only.

#include "passes/rebind/passes.h"
#include "passes/shared/handles.h"

static bool is_storage_buffer(const Inst *variable) {
    return buffer_block_type(variable) && buffer_is_storage(variable);
}

static bool set_decoration(Inst *variable, SpvDecoration kind, bool wanted) {
    if (has_decoration(variable, kind) == wanted)
        return false;
    if (wanted)
        decorate(variable, kind);
    else
        undecorate(variable, kind);
    return true;
}

static bool infer_for_image(Inst *image) {
    if (descriptor_obstacle(image))
        return false;
    bool reads = false;
    bool writes = false;
    UseVector uses = descriptor_consumers(image);
    FOR_EACH (Operand, use, &uses) {
        SpvOp op = use->user->op;
        bool is_query = op == SpvOpImageQuerySize || op == SpvOpImageQuerySamples;
        reads |= !is_query && op != SpvOpImageWrite;
        writes |= !is_query && op != SpvOpImageRead && op != SpvOpImageSparseRead;
    }
    // With no access at all, what was declared decides.
    bool is_read_only = !writes && (reads || (has_decoration(image, SpvDecorationNonWritable) &&
                                              !has_decoration(image, SpvDecorationNonReadable)));
    bool changed = set_decoration(image, SpvDecorationNonWritable, is_read_only);
    return set_decoration(image, SpvDecorationNonReadable, !reads && !is_read_only) || changed;
}

static bool allow_reading_members(Module *module) {
    bool changed = false;
    FOR_EACH_GLOBAL (type, module) {
        FOR_EACH_ANNOTATION (annotation, type) {
            if (annotation->kind == SpvDecorationNonReadable && annotation->member != NO_MEMBER) {
                annotation_remove(annotation);
                changed = true;
            }
        }
    }
    return changed;
}

bool infer_storage_access(Module *module) {
    InstVector images = globals_where(module, variable_is_storage_image);
    bool changed = expose_descriptors(module, &images);
    FOR_EACH (Inst, image, &images)
        changed |= infer_for_image(image);

    InstVector buffers = globals_where(module, is_storage_buffer);
    bool has_vertex_stage = module_has_stage(module, SpvExecutionModelVertex);
    if (has_vertex_stage)
        changed |= expose_accesses(module, &buffers);
    FOR_EACH (Inst, buffer, &buffers) {
        changed |= undecorate(buffer, SpvDecorationNonReadable);
        if (has_vertex_stage && buffer_is_only_read(buffer))
            changed |= set_decoration(buffer, SpvDecorationNonWritable, true);
    }
    return allow_reading_members(module) || changed;
}
