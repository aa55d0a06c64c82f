// Moves resources to the slots that the user names. All move at once, so two may swap, and a slot
// that the module lacks is passed over, so one list can serve every stage.

#include "passes/rebind/passes.h"
#include "passes/shared/slots.h"

const char *parse_slot_moves(FlagText flag, SlotMoves *moves) {
    const char *text = flag.text;
    do {
        SlotMove move = {0};
        text = parse_slot(parse_word(parse_slot(text, &move.from), "="), &move.to);
        PUSH(flag.arena, moves, move);
    } while (parse_word(text, ",") && text++);
    return is_end(text) ? NULL : "it takes a list such as 0:1=2:0,0:513=2:1";
}

static Slot destination(const SlotMoves *moves, Slot slot) {
    for (uint32_t at = 0; at < moves->count; at++)
        if (slots_equal(moves->items[at].from, slot))
            return moves->items[at].to;
    return slot;
}

bool remap_bindings(Module *module, const SlotMoves *argument) {
    bool changed = false;
    FOR_EACH_GLOBAL (global, module) {
        if (!variable_has_slot(global))
            continue;
        Slot slot = destination(argument, variable_slot(global));
        if (!slots_equal(slot, variable_slot(global))) {
            resource_move(global, slot);
            changed = true;
        }
    }
    if (changed)
        report_slot_collisions(module, "--remap-bindings must move the other one too");
    return changed;
}
