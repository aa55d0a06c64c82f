// Moves resources to the slots that the user names. All move at once, so two may swap, and a slot
// that the module lacks is passed over, so one list can serve every stage.

#include "passes/shared/pass.h"

#include "passes/shared/slots.h"

// Returns the comma or the end that follows; NULL for a bad entry.
static const char *parse_move(const char *text, Slot *from, Slot *to) {
    text = parse_slot(parse_character(parse_slot(text, from), '='), to);
    return text && (*text == ',' || !*text) ? text : NULL;
}

const char *check_remap_bindings(const char *argument) {
    Slot from = {0};
    Slot to = {0};
    do
        argument = parse_move(argument, &from, &to);
    while (argument && *argument++);
    return argument ? NULL : "it takes a list such as 0:1=2:0,0:513=2:1";
}

static Slot destination(const char *argument, Slot slot) {
    Slot from = {0};
    Slot to = {0};
    do {
        argument = parse_move(argument, &from, &to);
        if (slots_equal(from, slot))
            return to;
    } while (*argument++);
    return slot;
}

bool remap_bindings(Module *module, const PassOptions *options) {
    bool changed = false;
    FOR_EACH_GLOBAL (global, module) {
        if (!variable_has_slot(global))
            continue;
        Slot slot = destination(options->argument, variable_slot(global));
        if (!slots_equal(slot, variable_slot(global))) {
            resource_move(global, slot);
            changed = true;
        }
    }
    if (changed)
        report_slot_collisions(module, "--remap-bindings must move the other one too");
    return changed;
}
