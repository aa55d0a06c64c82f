#include "ir/host/host_changes.h"

#include "ir/analysis/layout.h"
#include "ir/core/ir.h"

HostChanges *module_host_changes(Module *module) {
    if (!module->host_changes)
        module->host_changes = NEW(module->arena, HostChanges);
    return module->host_changes;
}

static const char *lasting_copy(Module *module, const char *name) {
    return name ? arena_copy(module->arena, name, strlen(name) + 1) : NULL;
}

// Resources

ResourceOrigin *resource_origin_find(const Inst *variable) {
    const HostChanges *changes = inst_module(variable)->host_changes;
    return changes && variable->index < changes->by_variable.count
               ? changes->by_variable.items[variable->index]
               : NULL;
}

static ResourceOrigin *start_record(Inst *variable, ResourceOrigin origin) {
    Module *module = inst_module(variable);
    HostChanges *changes = module_host_changes(module);
    origin.variable = variable;
    ResourceOrigin *record = arena_copy(module->arena, &origin, sizeof origin);
    PUSH(module->arena, &changes->resources, record);
    while (changes->by_variable.count <= variable->index)
        PUSH(module->arena, &changes->by_variable, NULL);
    changes->by_variable.items[variable->index] = record;
    return record;
}

ResourceOrigin resource_origin(const Inst *variable) {
    const ResourceOrigin *found = resource_origin_find(variable);
    return found ? *found
                 : (ResourceOrigin){.slot = variable_slot(variable), .element = NOT_AN_ELEMENT};
}

ResourceOrigin *resource_origin_of(Inst *variable) {
    ResourceOrigin *found = resource_origin_find(variable);
    return found ? found : start_record(variable, resource_origin(variable));
}

ResourceOrigin *resource_origin_inherit(Inst *part, Inst *whole) {
    return start_record(part, resource_origin(whole));
}

void resource_move(Inst *variable, Slot slot) {
    resource_origin_of(variable);
    decorate_with(variable, SpvDecorationDescriptorSet, slot.set);
    decorate_with(variable, SpvDecorationBinding, slot.binding);
}

void resource_note_added(Inst *variable, ResourceSource source) {
    Module *module = inst_module(variable);
    ResourceOrigin *origin = resource_origin_of(variable);
    origin->source = source;
    Layouts layouts = layouts_create(module);
    const Inst *block = variable_store_type(variable);
    for (uint32_t index = 0; index < block->operand_count; index++) {
        Placed placed = placed_member(&layouts, block, index);
        PUSH(module->arena, &origin->members,
             (AddedMember){.name = lasting_copy(module, member_name(block, index)),
                           .offset = placed.offset,
                           .size = (uint32_t)placed_size(&layouts, placed),
                           .array_stride = type_is_array(placed.type) ? placed_stride(placed) : 0,
                           .matrix_stride = placed.matrix_stride,
                           .row_major = placed.row_major});
    }
}

const ResourceOrigin *host_changes_at(const HostChanges *changes, Slot slot, bool is_sampler) {
    if (!changes)
        return NULL;
    FOR_EACH (ResourceOrigin, origin, &changes->resources) {
        if (inst_is_removed(origin->variable))
            continue;
        Slot now = variable_slot(origin->variable);
        if (now.set == slot.set && now.binding == slot.binding &&
            variable_is_sampler(origin->variable) == is_sampler)
            return origin;
    }
    return NULL;
}

// Locations, constants and draw parameters

uint32_t host_changes_old_location(const HostChanges *changes, bool is_output, uint32_t location) {
    for (uint32_t i = 0; changes && i < changes->locations.count; i++) {
        LocationMove move = changes->locations.items[i];
        if (move.is_output == is_output && move.location == location)
            return move.old_location;
    }
    return location;
}

void host_changes_note_default(const Inst *constant) {
    Module *module = inst_module(constant);
    HostChanges *changes = module_host_changes(module);
    PUSH(module->arena, &changes->defaults,
         (PinnedConstant){decoration_value(constant, SpvDecorationSpecId, 0),
                          spec_scalar_default(constant)});
}

void host_changes_note_frozen(const Inst *constant) {
    if (!has_decoration(constant, SpvDecorationSpecId))
        return;
    Module *module = inst_module(constant);
    FrozenConstant frozen = {.spec_id = decoration_value(constant, SpvDecorationSpecId, 0),
                             .name = lasting_copy(module, inst_name(constant)),
                             .type = constant->type,
                             .bits = spec_scalar_default(constant)};
    HostChanges *changes = module_host_changes(module);
    PUSH(module->arena, &changes->frozen, frozen);
}

static const struct {
    SpvBuiltIn built_in;
    const char *name;
} draw_parameters[DRAW_PARAMETER_COUNT] = {
    [DRAW_BASE_VERTEX] = {SpvBuiltInBaseVertex, "base_vertex"},
    [DRAW_BASE_INSTANCE] = {SpvBuiltInBaseInstance, "base_instance"},
    [DRAW_INDEX] = {SpvBuiltInDrawIndex, "draw_index"},
    [DRAW_VIEW_INDEX] = {SpvBuiltInViewIndex, "view_index"},
};

SpvBuiltIn draw_parameter_built_in(DrawParameter parameter) {
    return draw_parameters[parameter].built_in;
}

const char *draw_parameter_name(DrawParameter parameter) {
    return draw_parameters[parameter].name;
}

DrawParameter draw_parameter_of(SpvBuiltIn built_in) {
    DrawParameter parameter = 0;
    while (parameter < DRAW_PARAMETER_COUNT && draw_parameters[parameter].built_in != built_in)
        parameter++;
    return parameter;
}

const char *host_changes_old_name(const HostChanges *changes, const Inst *entry) {
    for (uint32_t at = 0; changes && at < changes->entry_points.count; at++) {
        RenamedEntry renamed = changes->entry_points.items[at];
        if (renamed.model == entry_point_model(entry) &&
            inst_string_equals(entry, ENTRY_POINT_NAME, renamed.name))
            return renamed.old_name;
    }
    return entry_point_name(entry);
}
