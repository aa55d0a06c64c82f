#include "passes/shared/slots.h"

#include "ir/core/ir.h"

#include <ctype.h>
#include <stdlib.h>

const char *parse_number(const char *text, uint32_t *number) {
    if (!text || !isdigit((unsigned char)*text))
        return NULL;
    char *rest = NULL;
    unsigned long long value = strtoull(text, &rest, 10);
    *number = (uint32_t)value;
    return value <= UINT32_MAX ? rest : NULL;
}

const char *parse_character(const char *text, char expected) {
    return text && *text == expected ? text + 1 : NULL;
}

const char *parse_slot(const char *text, Slot *slot) {
    return parse_number(parse_character(parse_number(text, &slot->set), ':'), &slot->binding);
}

const char *check_positive_number(const char *argument) {
    uint32_t number = 0;
    bool is_good = parse_character(parse_number(argument, &number), '\0') && number;
    return is_good ? NULL : "it takes a number above 0";
}

const char *check_slot(const char *argument) {
    Slot slot = {0};
    return parse_character(parse_slot(argument, &slot), '\0') ? NULL : "it takes SET:BINDING";
}

uint32_t number_argument(const char *argument, uint32_t absent) {
    parse_number(argument, &absent);
    return absent;
}

Slot slot_argument(const char *argument, Slot absent) {
    parse_slot(argument, &absent);
    return absent;
}

static int compare_slots(const void *left, const void *right) {
    const Slot *a = left;
    const Slot *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

SlotSet slot_set_of(Module *module, bool (*is_wanted)(const Inst *global)) {
    SlotSet set = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_wanted(global))
            PUSH(module->scratch, &set, variable_slot(global));
    if (set.count)
        qsort(set.items, set.count, sizeof(Slot), compare_slots);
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

typedef struct Tenant {
    Inst *variable;
    Slot slot;
    ResourceOrigin origin;
} Tenant;

static int compare_tenants(const void *left, const void *right) {
    const Tenant *a = left;
    const Tenant *b = right;
    int order = compare_slots(&a->slot, &b->slot);
    return order ? order : a->variable->index < b->variable->index ? -1 : 1;
}

// Variables that shared a descriptor in the input may go on doing so.
static bool were_together(const ResourceOrigin *a, const ResourceOrigin *b) {
    uint32_t a_element = a->element == NOT_AN_ELEMENT ? 0 : a->element;
    uint32_t b_element = b->element == NOT_AN_ELEMENT ? 0 : b->element;
    return a->source == b->source && a_element == b_element &&
           (a->source != SOURCE_DESCRIPTOR || slots_equal(a->slot, b->slot));
}

void report_slot_collisions(Module *module, const char *advice) {
    VECTOR(Tenant) tenants = {0};
    FOR_EACH_GLOBAL (global, module)
        if (variable_has_slot(global) && global->uses)
            PUSH(module->scratch, &tenants,
                 (Tenant){global, variable_slot(global), resource_origin(global)});
    if (tenants.count)
        qsort(tenants.items, tenants.count, sizeof(Tenant), compare_tenants);
    for (uint32_t at = 1; at < tenants.count; at++) {
        const Tenant *a = &tenants.items[at - 1];
        const Tenant *b = &tenants.items[at];
        if (!slots_equal(a->slot, b->slot) || were_together(&a->origin, &b->origin))
            continue;
        const char *first = inst_describe(module, a->variable);
        module_error(module, NULL, "%s and %s would share set %u, binding %u; %s", first,
                     inst_describe(module, b->variable), a->slot.set, a->slot.binding, advice);
        return;
    }
}
