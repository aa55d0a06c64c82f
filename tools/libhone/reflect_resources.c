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

static void reflect_access(Json *json, StorageAccess access) {
    static const char *const names[] = {"read", "write", "read_write"};
    json_string(json, "access", names[access]);
}

static void reflect_buffer(Reflector *reflector, const Inst *variable, const Inst *block,
                           SharedUse use) {
    Json *json = &reflector->json;
    json_number(json, "min_binding_size", webgpu_binding_size(&reflector->target_layouts, block));
    const Inst *last = block->operand_count ? type_element(block, block->operand_count - 1) : block;
    if (last->op == SpvOpTypeRuntimeArray)
        json_number(json, "array_stride", decoration_value(last, SpvDecorationArrayStride, 0));
    if (buffer_block_type(variable) && buffer_is_storage(variable))
        reflect_access(json, use.access);
}

static void reflect_image(Reflector *reflector, const Inst *variable, const Inst *image,
                          SharedUse use) {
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
        reflect_access(json, use.access);
    }
}

static bool sampler_compares(const Inst *variable) {
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses)
        if (compares_depth(use->user))
            return true;
    return false;
}

SharedUse own_use(const Inst *variable) {
    DescriptorKind kind = descriptor_kind(variable);
    const Inst *type = element_type(variable);
    bool samples = type && (type->op == SpvOpTypeSampler || type->op == SpvOpTypeSampledImage);
    return (SharedUse){kind, type ? declared_storage_access(variable) : STORAGE_READ_WRITE,
                       samples && sampler_compares(variable)};
}

uint64_t descriptor_count(Reflector *reflector, const Inst *variable) {
    uint64_t count = 1;
    const Inst *type = variable_store_type(variable);
    for (; type && type_is_array(type); type = type_element(type, 0))
        count *= array_default_length(&reflector->layouts, type);
    return count;
}

uint64_t descriptor_size(Reflector *reflector, const Inst *variable) {
    const Inst *type = element_type(variable);
    return type && type->op == SpvOpTypeStruct
               ? placed_size(&reflector->layouts, (Placed){.type = (Inst *)type})
               : 0;
}

static void reflect_identity(Json *json, const Inst *variable, DescriptorKind kind) {
    const Inst *type = element_type(variable);
    // GLSL's blocks need no instance name.
    json_string(json, "name",
                inst_name(variable) || !type || type->op != SpvOpTypeStruct ? inst_name(variable)
                                                                            : inst_name(type));
    json_string(json, "kind", descriptor_kind_name(kind));
    if (variable_has_slot(variable)) {
        json_number(json, "set", variable_slot(variable).set);
        json_number(json, "binding", variable_slot(variable).binding);
    } else {
        json_token(json, "set", "null");
        json_token(json, "binding", "null");
    }
}

void reflect_resource_fields(Reflector *reflector, const Inst *variable, SharedUse use) {
    Json *json = &reflector->json;
    reflect_identity(json, variable, use.kind);
    if (descriptor_count(reflector, variable))
        json_number(json, "count", descriptor_count(reflector, variable));
    else
        json_token(json, "count", "null");
    const Inst *type = element_type(variable);
    SpvOp op = type ? type->op : SpvOpNop;
    if (op == SpvOpTypeStruct) {
        json_number(json, "size", descriptor_size(reflector, variable));
        reflect_buffer(reflector, variable, type, use);
    } else {
        json_token(json, "size", "null");
    }
    if (descriptor_image_type(variable))
        reflect_image(reflector, variable, descriptor_image_type(variable), use);
    if (op == SpvOpTypeSampler || op == SpvOpTypeSampledImage ||
        use.kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER)
        json_bool(json, "comparison", use.compares);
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
    FOR_EACH (Inst, variable, &resources) {
        json_open(&reflector->json, NULL, '{');
        reflect_resource_fields(reflector, variable, own_use(variable));
        json_close(&reflector->json, '}');
    }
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
    reflect_identity(json, origin->variable, descriptor_kind(origin->variable));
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

static void reflect_added_member(Json *json, AddedMember member) {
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

static bool has_member(Inst *const *variables, uint32_t count, AddedMember member) {
    for (uint32_t index = 0; index < count; index++) {
        const ResourceOrigin *origin = resource_origin_find(variables[index]);
        for (uint32_t at = 0; at < origin->members.count; at++)
            if (origin->members.items[at].offset == member.offset &&
                origin->members.items[at].size == member.size)
                return true;
    }
    return false;
}

// One buffer, as each of several modules has it.
static void reflect_added(Reflector *reflector, Inst *const *variables, uint32_t count) {
    Json *json = &reflector->json;
    uint64_t size = 0;
    for (uint32_t index = 0; index < count; index++) {
        reflector_enter(reflector, inst_module(variables[index]));
        uint64_t own =
            webgpu_binding_size(&reflector->target_layouts, element_type(variables[index]));
        size = own > size ? own : size;
    }
    json_open(json, NULL, '{');
    reflect_identity(json, *variables, descriptor_kind(*variables));
    bool holds_push_constants = resource_origin_find(*variables)->source == SOURCE_PUSH_CONSTANTS;
    json_string(json, "holds", holds_push_constants ? "push_constants" : "draw_parameters");
    json_number(json, "min_binding_size", size);
    json_open(json, "members", '[');
    for (uint32_t index = 0; index < count; index++) {
        const ResourceOrigin *origin = resource_origin_find(variables[index]);
        for (uint32_t at = 0; at < origin->members.count; at++)
            if (!has_member(variables, index, origin->members.items[at]))
                reflect_added_member(json, origin->members.items[at]);
    }
    json_close(json, ']');
    json_close(json, '}');
}

// How many variables from `first` on are one resource, each in another module.
static uint32_t count_twins(const InstVector *variables, uint32_t first) {
    Inst *const *twins = &variables->items[first];
    uint32_t count = 1;
    while (first + count < variables->count && sort_key(twins[count]) == sort_key(*twins) &&
           inst_module(twins[count]) != inst_module(twins[count - 1]) &&
           descriptor_kind(twins[count]) == descriptor_kind(*twins))
        count++;
    return count;
}

// By slot, and then by module.
static InstVector changed_resources(Module *const *modules, uint32_t count, bool were_added) {
    InstVector all = {0};
    for (uint32_t index = 0; index < count; index++) {
        InstVector own = {0}, merged = {0};
        FOR_EACH (ResourceOrigin, origin, &module_host_changes(modules[index])->resources)
            if (!inst_is_removed(origin->variable) &&
                (were_added ? origin->source != SOURCE_DESCRIPTOR : descriptor_has_changed(origin)))
                PUSH(modules[index]->scratch, &own, origin->variable);
        own = sorted_resources(modules[index], &own);
        for (uint32_t a = 0, b = 0; a < all.count || b < own.count;) {
            bool is_earlier = b == own.count ||
                              (a < all.count && sort_key(all.items[a]) <= sort_key(own.items[b]));
            PUSH(modules[index]->scratch, &merged, is_earlier ? all.items[a++] : own.items[b++]);
        }
        all = merged;
    }
    return all;
}

static void reflect_changed_resources(Reflector *reflector, Module *const *modules,
                                      uint32_t count) {
    Json *json = &reflector->json;
    InstVector moved = changed_resources(modules, count, false);
    json_open(json, "bindings", '[');
    for (uint32_t at = 0; at < moved.count; at += count_twins(&moved, at))
        reflect_moved(json, resource_origin_find(moved.items[at]));
    json_close(json, ']');
    InstVector added = changed_resources(modules, count, true);
    json_open(json, "added_buffers", '[');
    for (uint32_t at = 0; at < added.count; at += count_twins(&added, at))
        reflect_added(reflector, &added.items[at], count_twins(&added, at));
    json_close(json, ']');
}

// Between the stages of a pipeline, a location is no concern of the host.
static void reflect_locations(Json *json, Module *module, bool is_alone) {
    const HostChanges *changes = module_host_changes(module);
    for (uint32_t at = 0; at < changes->locations.count; at++) {
        LocationMove move = changes->locations.items[at];
        if (!is_alone && !module_has_stage(module, move.is_output ? SpvExecutionModelFragment
                                                                  : SpvExecutionModelVertex))
            continue;
        json_open(json, NULL, '{');
        json_string(json, "direction", move.is_output ? "output" : "input");
        json_number(json, "location", move.location);
        json_number(json, "old_location", move.old_location);
        json_close(json, '}');
    }
}

static bool any_froze(Module *const *modules, uint32_t count, FrozenConstant constant) {
    for (uint32_t index = 0; index < count; index++) {
        const HostChanges *changes = module_host_changes(modules[index]);
        for (uint32_t at = 0; at < changes->frozen.count; at++)
            if (changes->frozen.items[at].spec_id == constant.spec_id &&
                changes->frozen.items[at].bits == constant.bits)
                return true;
    }
    return false;
}

static void reflect_renamed(Json *json, const HostChanges *changes) {
    for (uint32_t at = 0; at < changes->entry_points.count; at++) {
        json_open(json, NULL, '{');
        json_string(json, "name", changes->entry_points.items[at].name);
        json_string(json, "old_name", changes->entry_points.items[at].old_name);
        json_close(json, '}');
    }
}

void reflect_host_changes(Reflector *reflector, Module *const *modules, uint32_t count) {
    Json *json = &reflector->json;
    json_open(json, "host_changes", '{');
    reflect_changed_resources(reflector, modules, count);
    json_open(json, "locations", '[');
    for (uint32_t index = 0; index < count; index++)
        reflect_locations(json, modules[index], count == 1);
    json_close(json, ']');
    json_open(json, "entry_points", '[');
    for (uint32_t index = 0; index < count; index++)
        reflect_renamed(json, module_host_changes(modules[index]));
    json_close(json, ']');
    json_open(json, "frozen_constants", '[');
    unsigned assumed_zero = 0;
    for (uint32_t index = 0; index < count; index++) {
        const HostChanges *changes = module_host_changes(modules[index]);
        reflector_enter(reflector, modules[index]);
        for (uint32_t at = 0; at < changes->frozen.count; at++)
            if (!any_froze(modules, index, changes->frozen.items[at]))
                reflect_constant(reflector, changes->frozen.items[at], "value");
        assumed_zero |= changes->assumed_zero;
    }
    json_close(json, ']');
    json_open(json, "assumed_zero", '[');
    for (DrawParameter parameter = 0; parameter < DRAW_PARAMETER_COUNT; parameter++)
        if (assumed_zero >> parameter & 1)
            json_string(json, NULL, draw_parameter_name(parameter));
    json_close(json, ']');
    json_close(json, '}');
}
