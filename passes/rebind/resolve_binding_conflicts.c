// Renumbers bindings so that no entry point uses two resources at one. Resources keep their order,
// a sampler going after what it shared a binding with, and each moves up as little as it can.
#include "passes/rebind/passes.h"

// How far one entry point has come in the set that is being renumbered.
typedef struct Cursor {
    uint32_t set;
    uint32_t first_free;
} Cursor;

typedef struct Resource {
    Inst *variable;
    Slot slot;
    bool is_sampler;
    VECTOR(Cursor *) users;
} Resource;

typedef VECTOR(Resource *) ResourceVector;

static ResourceVector find_resources(Module *module) {
    ResourceVector resources = {0};
    uint32_t is_found = module_new_mark(module);
    FOR_EACH_ENTRY_POINT (entry, module) {
        Cursor *cursor = NEW(module->scratch, Cursor);
        InstVector used = entry_point_used_variables(entry);
        FOR_EACH (Inst, variable, &used) {
            if (!variable_has_slot(variable))
                continue;
            Resource *resource = inst_scratch(variable, is_found);
            if (!resource) {
                resource = NEW(module->scratch, Resource);
                resource->variable = variable;
                resource->slot = variable_slot(variable);
                resource->is_sampler = variable_is_sampler(variable);
                inst_mark(variable, is_found, resource);
                PUSH(module->scratch, &resources, resource);
            }
            PUSH(module->scratch, &resource->users, cursor);
        }
    }
    return resources;
}

static int compare_resources(const void *left, const void *right) {
    const Resource *a = *(Resource *const *)left;
    const Resource *b = *(Resource *const *)right;
    if (a->slot.set != b->slot.set)
        return a->slot.set < b->slot.set ? -1 : 1;
    if (a->slot.binding != b->slot.binding)
        return a->slot.binding < b->slot.binding ? -1 : 1;
    if (a->is_sampler != b->is_sampler)
        return a->is_sampler ? 1 : -1;
    return (a->variable->id > b->variable->id) - (a->variable->id < b->variable->id);
}

bool resolve_binding_conflicts(Module *module) {
    ResourceVector resources = find_resources(module);
    if (!resources.count)
        return false;
    stable_sort(resources.items, resources.count, sizeof(Resource *), compare_resources);
    bool changed = false;
    FOR_EACH (Resource, resource, &resources) {
        uint32_t binding = resource->slot.binding;
        FOR_EACH (Cursor, cursor, &resource->users)
            if (cursor->set == resource->slot.set && cursor->first_free > binding)
                binding = cursor->first_free;
        FOR_EACH (Cursor, cursor, &resource->users)
            *cursor = (Cursor){resource->slot.set, binding + 1};
        if (binding != resource->slot.binding) {
            resource_move(resource->variable, (Slot){resource->slot.set, binding});
            changed = true;
        }
    }
    return changed;
}
