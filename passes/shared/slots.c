#include "passes/shared/slots.h"

#include "ir/core/ir.h"

SlotSet slot_set_of(Module *module, bool (*is_wanted)(const Inst *global)) {
    SlotSet set = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_wanted(global))
            PUSH(module->scratch, &set, variable_slot(global));
    SORT(&set, compare_slots);
    return set;
}

bool slot_set_has(const SlotSet *set, Slot slot) {
    return set->count && bsearch(&slot, set->items, set->count, sizeof(Slot), compare_slots);
}

void resource_move_by(Inst *variable, uint64_t offset) {
    Module *module = inst_module(variable);
    Slot slot = variable_slot(variable);
    if (slot.binding + offset > UINT32_MAX)
        module_error(module, NULL,
                     "the binding of %s is too high to move; --remap-bindings can "
                     "lower it first",
                     inst_describe(module, variable));
    resource_move(variable, (Slot){slot.set, (uint32_t)(slot.binding + offset)});
}

bool were_together(ResourceOrigin a, ResourceOrigin b) {
    uint32_t a_element = a.element == NOT_AN_ELEMENT ? 0 : a.element;
    uint32_t b_element = b.element == NOT_AN_ELEMENT ? 0 : b.element;
    return a.source == b.source && a_element == b_element &&
           (a.source != SOURCE_DESCRIPTOR || slots_equal(a.slot, b.slot));
}

static bool is_used_resource(const Inst *global) {
    return variable_has_slot(global) && global->uses;
}

void report_slot_collisions(Module *module, const char *advice) {
    InstVector tenants = globals_where(module, is_used_resource);
    sort_variables_by_slot(&tenants);
    for (uint32_t at = 1; at < tenants.count; at++) {
        const Inst *a = tenants.items[at - 1];
        const Inst *b = tenants.items[at];
        Slot slot = variable_slot(a);
        if (!slots_equal(slot, variable_slot(b)) ||
            were_together(resource_origin(a), resource_origin(b)))
            continue;
        const char *first = inst_describe(module, a);
        module_error(module, NULL, "%s and %s would share set %u, binding %u; %s", first,
                     inst_describe(module, b), slot.set, slot.binding, advice);
        return;
    }
}
