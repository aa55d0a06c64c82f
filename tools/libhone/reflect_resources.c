// The resources of an entry point, and what the passes have changed for the host.
#include "tools/libhone/reflect_parts.h"

#include "ir/core/ir.h"
#include "passes/target/webgpu_bindings.h"

#include <stdlib.h>

// What an array of descriptors holds; NULL for an untyped variable.
static const Inst *element_type(const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    return type ? type_without_arrays(type) : NULL;
}

static const char *image_kind(const Inst *image) {
    bool is_storage = literal(image, IMAGE_SAMPLED) == 2;
    switch (literal(image, IMAGE_DIM)) {
    case SpvDimSubpassData: return "input_attachment";
    case SpvDimBuffer: return is_storage ? "storage_texel_buffer" : "uniform_texel_buffer";
    default: return is_storage ? "storage_texture" : "texture";
    }
}

static const char *resource_kind(const Inst *variable) {
    const Inst *type = element_type(variable);
    if (pointer_storage_class(variable) == SpvStorageClassPushConstant)
        return "push_constants";
    if (pointer_storage_class(variable) == SpvStorageClassStorageBuffer)
        return "storage_buffer";
    if (pointer_storage_class(variable) == SpvStorageClassUniform)
        return type && has_decoration(type, SpvDecorationBufferBlock) ? "storage_buffer"
                                                                      : "uniform_buffer";
    switch (type ? type->op : SpvOpNop) {
    case SpvOpTypeImage: return image_kind(type);
    case SpvOpTypeSampler: return "sampler";
    case SpvOpTypeSampledImage:
        return literal(operand(type, 0), IMAGE_DIM) == SpvDimBuffer ? "uniform_texel_buffer"
                                                                    : "combined_image_sampler";
    case SpvOpTypeAccelerationStructureKHR: return "acceleration_structure";
    default: return "other";
    }
}

static void reflect_access(Json *json, const Inst *variable) {
    static const char *const names[] = {"read", "write", "read_write"};
    json_string(json, "access", names[declared_storage_access(variable)]);
}

static void reflect_buffer(Reflector *reflector, const Inst *variable, const Inst *block) {
    Json *json = &reflector->json;
    json_number(json, "min_binding_size", webgpu_binding_size(&reflector->target_layouts, block));
    const Inst *last = block->operand_count ? type_element(block, block->operand_count - 1) : block;
    if (last->op == SpvOpTypeRuntimeArray)
        json_number(json, "array_stride", decoration_value(last, SpvDecorationArrayStride, 0));
    if (buffer_block_type(variable) && buffer_is_storage(variable))
        reflect_access(json, variable);
}

static void reflect_image(Reflector *reflector, const Inst *variable, const Inst *image) {
    static const char *const dimensions[] = {"1d", "2d", "3d", "cube", "rect", "buffer", "2d"};
    Json *json = &reflector->json;
    uint32_t dim = literal(image, IMAGE_DIM);
    json_string(json, "dimension", dim < COUNT_OF(dimensions) ? dimensions[dim] : "other");
    json_bool(json, "arrayed", literal(image, IMAGE_ARRAYED));
    json_bool(json, "multisampled", literal(image, IMAGE_MULTISAMPLED));
    json_bool(json, "depth", literal(image, IMAGE_DEPTH) == 1);
    json_string(json, "sampled_type",
                reflected_type_name(reflector, operand(image, IMAGE_SAMPLED_TYPE)));
    if (dim == SpvDimSubpassData) {
        json_number(json, "input_attachment_index",
                    decoration_value(variable, SpvDecorationInputAttachmentIndex, 0));
    } else if (literal(image, IMAGE_SAMPLED) == 2) {
        reflect_enumerant(reflector, "format", OPERAND_KIND_IMAGE_FORMAT,
                          literal(image, IMAGE_FORMAT));
        reflect_access(json, variable);
    }
}

static bool sampler_compares(const Inst *variable) {
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses)
        if (compares_depth(use->user))
            return true;
    return false;
}

static void reflect_count(Reflector *reflector, const Inst *variable) {
    uint64_t count = 1;
    const Inst *type = variable_store_type(variable);
    for (; type && type_is_array(type); type = type_element(type, 0))
        count *= array_default_length(&reflector->layouts, type);
    if (count)
        json_number(&reflector->json, "count", count);
    else
        json_token(&reflector->json, "count", "null");
}

static void reflect_identity(Json *json, const Inst *variable) {
    const Inst *type = element_type(variable);
    // GLSL's blocks need no instance name.
    json_string(json, "name",
                inst_name(variable) || !type || type->op != SpvOpTypeStruct ? inst_name(variable)
                                                                            : inst_name(type));
    json_string(json, "kind", resource_kind(variable));
    if (variable_has_slot(variable)) {
        json_number(json, "set", variable_slot(variable).set);
        json_number(json, "binding", variable_slot(variable).binding);
    } else {
        json_token(json, "set", "null");
        json_token(json, "binding", "null");
    }
}

static void reflect_resource(Reflector *reflector, const Inst *variable) {
    Json *json = &reflector->json;
    json_open(json, NULL, '{');
    reflect_identity(json, variable);
    reflect_count(reflector, variable);
    const Inst *type = element_type(variable);
    SpvOp op = type ? type->op : SpvOpNop;
    if (op == SpvOpTypeStruct) {
        json_number(json, "size", placed_size(&reflector->layouts, (Placed){.type = (Inst *)type}));
        reflect_buffer(reflector, variable, type);
    } else {
        json_token(json, "size", "null");
    }
    if (op == SpvOpTypeImage || op == SpvOpTypeSampledImage)
        reflect_image(reflector, variable, op == SpvOpTypeImage ? type : operand(type, 0));
    if (op == SpvOpTypeSampler || op == SpvOpTypeSampledImage)
        json_bool(json, "comparison", sampler_compares(variable));
    json_close(json, '}');
}

static uint64_t sort_key(const Inst *variable) {
    Slot slot = variable_slot(variable);
    return variable_has_slot(variable) ? (uint64_t)slot.set << 32 | slot.binding : UINT64_MAX;
}

static int compare_resources(const void *left, const void *right) {
    const Inst *a = *(Inst *const *)left;
    const Inst *b = *(Inst *const *)right;
    if (sort_key(a) != sort_key(b))
        return sort_key(a) < sort_key(b) ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static InstVector sorted_resources(Module *module, const InstVector *variables) {
    InstVector resources = {0};
    FOR_EACH (Inst, variable, variables)
        if (variable_has_slot(variable) ||
            pointer_storage_class(variable) == SpvStorageClassPushConstant)
            PUSH(module->scratch, &resources, variable);
    SORT(&resources, compare_resources);
    return resources;
}

void reflect_resources(Reflector *reflector, const InstVector *variables) {
    InstVector resources = sorted_resources(reflector->module, variables);
    json_open(&reflector->json, "resources", '[');
    FOR_EACH (Inst, variable, &resources)
        reflect_resource(reflector, variable);
    json_close(&reflector->json, ']');
}

// Host changes

static bool descriptor_has_changed(const ResourceOrigin *origin) {
    return origin->source == SOURCE_DESCRIPTOR &&
           (origin->views || origin->element != NOT_AN_ELEMENT ||
            !slots_equal(origin->slot, variable_slot(origin->variable)));
}

static void reflect_moved(Json *json, const ResourceOrigin *origin) {
    static const char *const views[] = {
        "split_from_combined", "for_comparisons",    "not_for_comparisons", "input_attachment",
        "cube_as_2d_array",    "storage_as_texture", "wider_format"};
    json_open(json, NULL, '{');
    reflect_identity(json, origin->variable);
    json_number(json, "old_set", origin->slot.set);
    json_number(json, "old_binding", origin->slot.binding);
    if (origin->element != NOT_AN_ELEMENT)
        json_number(json, "old_element", origin->element);
    if (origin->views & VIEW_OF_ATTACHMENT)
        json_number(json, "input_attachment_index", origin->attachment_index);
    json_open(json, "notes", '[');
    for (uint32_t bit = 0; bit < COUNT_OF(views); bit++)
        if (origin->views >> bit & 1)
            json_string(json, NULL, views[bit]);
    json_close(json, ']');
    json_close(json, '}');
}

static void reflect_added(Reflector *reflector, const ResourceOrigin *origin) {
    Json *json = &reflector->json;
    json_open(json, NULL, '{');
    reflect_identity(json, origin->variable);
    json_string(json, "holds",
                origin->source == SOURCE_PUSH_CONSTANTS ? "push_constants" : "draw_parameters");
    json_number(json, "min_binding_size",
                webgpu_binding_size(&reflector->target_layouts, element_type(origin->variable)));
    json_open(json, "members", '[');
    for (uint32_t at = 0; at < origin->members.count; at++) {
        AddedMember member = origin->members.items[at];
        json_open(json, NULL, '{');
        json_string(json, "name", member.name);
        json_number(json, "offset", member.offset);
        json_number(json, "size", member.size);
        if (member.array_stride)
            json_number(json, "array_stride", member.array_stride);
        if (member.matrix_stride) {
            json_number(json, "matrix_stride", member.matrix_stride);
            json_bool(json, "row_major", member.row_major);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void reflect_changed_resources(Reflector *reflector, const HostChanges *changes) {
    Json *json = &reflector->json;
    InstVector alive = {0};
    FOR_EACH (ResourceOrigin, origin, &changes->resources)
        if (!inst_is_removed(origin->variable))
            PUSH(reflector->module->scratch, &alive, origin->variable);
    InstVector variables = sorted_resources(reflector->module, &alive);
    json_open(json, "bindings", '[');
    FOR_EACH (Inst, variable, &variables)
        if (descriptor_has_changed(resource_origin_find(variable)))
            reflect_moved(json, resource_origin_find(variable));
    json_close(json, ']');
    json_open(json, "added_buffers", '[');
    FOR_EACH (Inst, variable, &variables)
        if (resource_origin_find(variable)->source != SOURCE_DESCRIPTOR)
            reflect_added(reflector, resource_origin_find(variable));
    json_close(json, ']');
}

void reflect_host_changes(Reflector *reflector) {
    Json *json = &reflector->json;
    const HostChanges *changes = module_host_changes(reflector->module);
    json_open(json, "host_changes", '{');
    reflect_changed_resources(reflector, changes);
    json_open(json, "locations", '[');
    for (uint32_t at = 0; at < changes->locations.count; at++) {
        LocationMove move = changes->locations.items[at];
        json_open(json, NULL, '{');
        json_string(json, "direction", move.is_output ? "output" : "input");
        json_number(json, "location", move.location);
        json_number(json, "old_location", move.old_location);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "frozen_constants", '[');
    for (uint32_t at = 0; at < changes->frozen.count; at++)
        reflect_constant(reflector, changes->frozen.items[at], "value");
    json_close(json, ']');
    json_open(json, "assumed_zero", '[');
    for (DrawParameter parameter = 0; parameter < DRAW_PARAMETER_COUNT; parameter++)
        if (changes->assumed_zero >> parameter & 1)
            json_string(json, NULL, draw_parameter_name(parameter));
    json_close(json, ']');
    json_close(json, '}');
}
