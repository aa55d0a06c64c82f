// Makes each storage cube or cube array a 2D array over the same texels. A cube's third coordinate
// is already six times the layer plus the face, so only size queries change.

#include "passes/rebind/passes.h"
#include "passes/shared/gradients.h"
#include "passes/shared/handles.h"

enum { FACE_COUNT = 6, LAYER_LANE = 2 };

static bool is_storage_cube(const Inst *variable) {
    return variable_is_storage_image(variable) &&
           literal(variable_image_type(variable), IMAGE_DIM) == SpvDimCube;
}

static void query_as_cube(Inst *query) {
    Builder builder = builder_before(query);
    Inst *scalar = type_scalar(query->type);
    Inst *type = type_vector(builder.module, scalar, 3);
    Inst *size = BUILD(&builder, SpvOpImageQuerySize, type, operand(query, 0));
    if (query->type == type) {
        Inst *faces = build_extract(&builder, size, LAYER_LANE);
        Inst *cubes = BUILD(&builder, type_is_signed(scalar) ? SpvOpSDiv : SpvOpUDiv, scalar, faces,
                            constant_scalar(builder.module, scalar, FACE_COUNT));
        size = build_insert(&builder, cubes, size, LAYER_LANE);
    } else {
        size = build_first_lanes(&builder, size, 2);
    }
    inst_replace(query, size);
}

bool lower_storage_cubes(Module *module) {
    InstVector cubes = globals_where(module, is_storage_cube);
    bool changed = expose_descriptors(module, &cubes);
    FOR_EACH (Inst, cube, &cubes) {
        if (!descriptor_can_be_rewritten(cube))
            continue;
        resource_origin_of(cube)->views |= VIEW_OF_CUBE;
        ImageForm form = image_form(variable_image_type(cube));
        form.dim = SpvDim2D;
        form.arrayed = true;
        descriptor_retype(cube, type_image(form));
        UseVector uses = descriptor_consumers(cube);
        FOR_EACH (Operand, use, &uses)
            if (use->user->op == SpvOpImageQuerySize)
                query_as_cube(use->user);
        changed = true;
    }
    return changed;
}
