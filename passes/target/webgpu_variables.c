// The types and global variables that WebGPU has.

#include "passes/target/obstacles.h"
#include "passes/target/target_options.h"
#include "passes/target/webgpu_bindings.h"
#include "passes/target/webgpu_limits.h"

void check_webgpu_type(Obstacles *obstacles, const Inst *where, const Inst *type) {
    if (type->op == SpvOpTypePointer && !type_contains(type, CONTAINS_PHYSICAL_POINTER)) {
        // What a pointer leads to is reported at its variable.
        if (where->op != SpvOpVariable)
            return;
        type = type_pointee(type);
    }
    if (type_contains(type, CONTAINS_INT8 | CONTAINS_INT16 | CONTAINS_ODD_NUMBER))
        add_obstacle(obstacles, where, NULL, "8- and 16-bit integers and 8-bit floats");
    if (type_contains(type, CONTAINS_64_BITS))
        add_obstacle(obstacles, where, NULL, "64-bit numbers");
    if (type_contains(type, CONTAINS_FLOAT16))
        require_feature(obstacles, where, FEATURE_F16, "16-bit floats");
    if (type_contains(type, CONTAINS_PHYSICAL_POINTER))
        add_obstacle(obstacles, where, NULL, "buffer addresses");
    if (type_contains(type, CONTAINS_LOGICAL_POINTER))
        add_obstacle(obstacles, where, NULL, "a pointer within a value or a variable");
    if (type_contains(type, CONTAINS_COOPERATIVE))
        add_obstacle(obstacles, where, NULL, "cooperative matrices and vectors");
    if (type->op == SpvOpTypeVector && (type_lane_count(type) < 2 || type_lane_count(type) > 4))
        add_obstacle(obstacles, where, NULL, "vectors of other than 2 to 4 components");
    if (type_contains(type, CONTAINS_SPECIALIZED_ARRAY))
        add_obstacle(obstacles, where, "--freeze-sizing-constants",
                     "an array sized by a specialization constant");
    if (where->op == SpvOpVariable && type_contains(type, CONTAINS_HANDLE) &&
        !is_variable_in(where, SpvStorageClassUniformConstant))
        add_obstacle(obstacles, where, "--legalize-hlsl", "a texture or a sampler in a variable");
}

// Images

static void check_storage_image(Obstacles *obstacles, const Inst *variable, const Inst *image) {
    uint32_t format = literal(image, IMAGE_FORMAT);
    FormatTier tier = webgpu_storage_format(image).one_way;
    const char *what = arena_format(obstacles->module->scratch, "the storage format %s",
                                    enumerant_name(OPERAND_KIND_IMAGE_FORMAT, format));
    if (format == SpvImageFormatUnknown)
        add_obstacle(obstacles, variable, "--storage-format", "a storage image with no format");
    else if (tier == TIER_NONE)
        add_obstacle(obstacles, variable, NULL, "%s", what);
    else if (tier == TIER_1)
        require_feature(obstacles, variable, FEATURE_TEXTURE_FORMATS_TIER1, what);
    if (literal(image, IMAGE_DIM) == SpvDimCube)
        add_obstacle(obstacles, variable, "--lower-storage-cubes", "a storage cube");
    if (literal(image, IMAGE_MULTISAMPLED))
        add_obstacle(obstacles, variable, NULL, "a multisampled storage image");
}

static void check_image(Obstacles *obstacles, const Inst *variable, const Inst *image) {
    uint32_t dim = literal(image, IMAGE_DIM);
    if (dim > SpvDimCube) {
        add_obstacle(obstacles, variable,
                     dim == SpvDimSubpassData ? "--lower-input-attachments" : NULL,
                     "an image of the kind %s", enumerant_name(OPERAND_KIND_DIM, dim));
        return;
    }
    if (literal(image, IMAGE_ARRAYED) && (dim == SpvDim1D || dim == SpvDim3D))
        add_obstacle(obstacles, variable, NULL, "a 1D or 3D image with layers");
    if (literal(image, IMAGE_ARRAYED) && literal(image, IMAGE_MULTISAMPLED))
        add_obstacle(obstacles, variable, NULL, "a multisampled image with layers");
    if (type_width(operand(image, IMAGE_SAMPLED_TYPE)) != 32)
        add_obstacle(obstacles, variable, NULL, "texels that are not of a 32-bit type");
    if (literal(image, IMAGE_SAMPLED) == 2)
        check_storage_image(obstacles, variable, image);
    else if (!literal(image, IMAGE_SAMPLED))
        add_obstacle(obstacles, variable, NULL, "an image that may be sampled or storage");
}

// Resources

static void check_handle(Obstacles *obstacles, const Inst *variable, const Inst *type) {
    if (type->op == SpvOpTypeSampledImage) {
        add_obstacle(obstacles, variable, "--split-samplers", "a combined image sampler");
        type = operand(type, 0);
    }
    if (type->op == SpvOpTypeImage)
        check_image(obstacles, variable, type);
    else if (type->op != SpvOpTypeSampler)
        add_obstacle(obstacles, variable, NULL, "a uniform of the kind %s outside a buffer",
                     opcode_name(type->op));
}

static void check_resource(Obstacles *obstacles, const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    if (type->op == SpvOpTypeRuntimeArray)
        add_obstacle(obstacles, variable, "--split-descriptor-arrays=length=N",
                     "an unsized array of descriptors");
    else if (type_is_array(type))
        add_obstacle(obstacles, variable, NULL, "an array of descriptors");
    if (!has_decoration(variable, SpvDecorationBinding) ||
        !has_decoration(variable, SpvDecorationDescriptorSet))
        add_obstacle(obstacles, variable, NULL, "a resource without a set and a binding");
    if (variable_slot(variable).set >= webgpu_limits[WEBGPU_BIND_GROUPS].by_default)
        require_feature(obstacles, variable, FEATURE_MORE_BIND_GROUPS, "a set above 3");
    if (is_variable_in(variable, SpvStorageClassUniformConstant))
        check_handle(obstacles, variable, type_without_arrays(type));
}

// The interface

static const char *help_for_built_in(SpvBuiltIn built_in) {
    switch (built_in) {
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInViewIndex: return "--move-draw-parameters";
    case SpvBuiltInClipDistance: return "--move-clip-distances";
    case SpvBuiltInPointSize: return "--assume=unit-point-size";
    case SpvBuiltInShadingRateKHR: return "--assume=full-shading-rate";
    default: return NULL;
    }
}

static void check_built_in(Obstacles *obstacles, const Inst *variable, SpvBuiltIn built_in) {
    const char *what = arena_format(obstacles->module->scratch, "the built-in %s",
                                    enumerant_name(OPERAND_KIND_BUILT_IN, built_in));
    bool is_input = is_variable_in(variable, SpvStorageClassInput);
    uint32_t feature = 0;
    switch (built_in) {
    case SpvBuiltInPosition:
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInFragCoord:
    case SpvBuiltInFrontFacing:
    case SpvBuiltInSampleId:
    case SpvBuiltInSampleMask:
    case SpvBuiltInFragDepth:
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInLocalInvocationIndex: return;
    case SpvBuiltInClipDistance: feature = is_input ? 0 : FEATURE_CLIP_DISTANCES; break;
    case SpvBuiltInPrimitiveId: feature = is_input ? FEATURE_PRIMITIVE_INDEX : 0; break;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupId:
    case SpvBuiltInSubgroupLocalInvocationId:
        if (module_has_capability(obstacles->module, SpvCapabilityGroupNonUniform))
            feature = FEATURE_SUBGROUPS;
        break;
    default: break;
    }
    if (feature & FEATURE_CLIP_DISTANCES & ~obstacles->features)
        add_obstacle(obstacles, variable,
                     "--webgpu-features=clip-distances or --move-clip-distances", "%s", what);
    else if (feature)
        require_feature(obstacles, variable, feature, what);
    else
        add_obstacle(obstacles, variable, help_for_built_in(built_in), "%s", what);
}

static void check_interface(Obstacles *obstacles, const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    if (has_decoration(variable, SpvDecorationBuiltIn))
        return;
    if (!type_is_scalar(type) && type->op != SpvOpTypeVector)
        add_obstacle(obstacles, variable, NULL, "an input or output that is no scalar or vector");
    else if (!has_decoration(variable, SpvDecorationLocation))
        add_obstacle(obstacles, variable, NULL, "an input or output without a location");
    else if (has_decoration(variable, SpvDecorationFlat) &&
             has_decoration(variable, SpvDecorationSample))
        add_obstacle(obstacles, variable, NULL, "a value that is both flat and per sample");
    else if (type_is_bool(type))
        add_obstacle(obstacles, variable, NULL, "a boolean input or output");
}

// Decorations

static const uint32_t decorations[] = {
    ANNOTATION_NAME,          SpvDecorationRelaxedPrecision,
    SpvDecorationBlock,       SpvDecorationBufferBlock,
    SpvDecorationRowMajor,    SpvDecorationColMajor,
    SpvDecorationArrayStride, SpvDecorationMatrixStride,
    SpvDecorationFlat,        SpvDecorationNoPerspective,
    SpvDecorationCentroid,    SpvDecorationSample,
    SpvDecorationInvariant,   SpvDecorationRestrict,
    SpvDecorationCoherent,    SpvDecorationNonWritable,
    SpvDecorationNonReadable, SpvDecorationLocation,
    SpvDecorationBinding,     SpvDecorationDescriptorSet,
};

static void check_decorations(Obstacles *obstacles, const Inst *variable, const Inst *target) {
    FOR_EACH_ANNOTATION (decoration, target) {
        if (decoration->kind == SpvDecorationBuiltIn)
            check_built_in(obstacles, variable, decoration->words[0]);
        else if (decoration->kind == SpvDecorationIndex)
            require_feature(obstacles, variable, FEATURE_DUAL_SOURCE_BLENDING, "a blend source");
        else if (!IS_AMONG(decoration->kind, decorations) &&
                 (decoration->kind != SpvDecorationOffset || target == variable))
            add_obstacle(obstacles, variable, NULL, "the decoration %s",
                         enumerant_name(OPERAND_KIND_DECORATION, decoration->kind));
    }
}

void check_webgpu_variable(Obstacles *obstacles, const Inst *variable) {
    SpvStorageClass storage_class = pointer_storage_class(variable);
    if (!variable_store_type(variable))
        return;
    switch (storage_class) {
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup: break;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer: check_resource(obstacles, variable); break;
    case SpvStorageClassInput:
    case SpvStorageClassOutput: check_interface(obstacles, variable); break;
    default:
        add_obstacle(obstacles, variable,
                     storage_class == SpvStorageClassPushConstant ? "--move-push-constants" : NULL,
                     "the storage class %s",
                     enumerant_name(OPERAND_KIND_STORAGE_CLASS, storage_class));
    }
    check_webgpu_type(obstacles, variable, variable->type);
    check_decorations(obstacles, variable, variable);
    check_decorations(obstacles, variable, type_without_arrays(variable_store_type(variable)));
}
