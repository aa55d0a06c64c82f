// After a port to WebGPU, leaves no binding that stands for two things, or that two stages need in
// different forms. The later stage's variable moves to the highest binding that is free, and the
// host changes say what goes there.

#include "passes/shared/accesses.h"
#include "passes/shared/slots.h"
#include "passes/stages/passes.h"
#include "passes/stages/webgpu_entries.h"

// The port makes a vertex stage's buffers read-only, and leaves the others as declared.
static bool make_read_only_like(Inst *variable, const Inst *other) {
    if (webgpu_binding_kind(variable) != BINDING_STORAGE_BUFFER ||
        webgpu_binding_kind(other) != BINDING_STORAGE_BUFFER ||
        declared_storage_access(other) != STORAGE_READ || !buffer_is_only_read(variable))
        return false;
    decorate(variable, SpvDecorationNonWritable);
    return true;
}

typedef struct Separator {
    SlotSet taken; // before this pass
    Slot latest;   // that it has given out
} Separator;

// The slots come in order, so each set is searched once.
static void move_away(Separator *separator, StageResource resource) {
    Slot slot = variable_slot(resource.variable);
    if (separator->latest.set != slot.set)
        separator->latest = (Slot){slot.set, DRAW_PARAMETERS_BINDING};
    while (separator->latest.binding) {
        separator->latest.binding--;
        if (!slot_set_has(&separator->taken, separator->latest)) {
            resource_move(resource.variable, separator->latest);
            return;
        }
    }
    module_error(resource.stage->module, NULL, "set %u has no binding left for %s", slot.set,
                 inst_describe(resource.stage->module, resource.variable));
}

static bool settle(Separator *separator, StageResource first, StageResource later) {
    bool is_same = were_together(resource_origin(first.variable), resource_origin(later.variable));
    if (is_same && webgpu_entries_agree(first.variable, later.variable))
        return false;
    if (is_same && make_read_only_like(later.variable, first.variable))
        return true;
    if (is_same && binding_is_writable(first.variable) != binding_is_writable(later.variable))
        module_warn(later.stage->module, NULL,
                    "%s is written in one stage and only read in another, which WebGPU does not "
                    "allow within a pass; it gets a second binding, for a copy",
                    inst_describe(later.stage->module, later.variable));
    move_away(separator, later);
    return true;
}

bool separate_bindings(const Pipeline *pipeline) {
    Separator separator = {.latest = {0, DRAW_PARAMETERS_BINDING}};
    for (uint32_t index = 0; index < pipeline->module_count; index++)
        FOR_EACH_GLOBAL (global, pipeline->modules[index])
            if (variable_has_slot(global))
                PUSH(pipeline->modules[0]->scratch, &separator.taken, variable_slot(global));
    SORT(&separator.taken, compare_slots);
    StageResources resources = pipeline_resources(pipeline);
    bool changed = false;
    for (uint32_t at = 0, count = 0; at < resources.count; at += count) {
        count = resources_at_one_slot(&resources, at);
        const StageResource *users = &resources.items[at];
        for (uint32_t later = 1; later < count && variable_has_slot(users->variable); later++)
            if (users[later].stage != users->stage)
                changed |= settle(&separator, *users, users[later]);
    }
    return changed;
}
