// Moves inputs and outputs to the locations that the user names. All move at once, and a location
// that the module lacks is passed over. It needs them flat: run it after --flatten-interfaces.

#include "passes/rebind/passes.h"

const char *parse_location_moves(FlagText flag, LocationMoves *moves) {
    const char *text = flag.text;
    do {
        LocationMove move = {.is_output = parse_word(text, "out:") != NULL};
        text = parse_u32(parse_word(text, move.is_output ? "out:" : "in:"), &move.old_location);
        text = parse_u32(parse_word(text, "="), &move.location);
        PUSH(flag.arena, moves, move);
    } while (parse_word(text, ",") && text++);
    return is_end(text) ? NULL : "it takes a list such as in:20=3,out:20=3";
}

static uint32_t destination(const LocationMoves *wanted, bool is_output, uint32_t location) {
    for (uint32_t at = 0; at < wanted->count; at++)
        if (wanted->items[at].is_output == is_output && wanted->items[at].old_location == location)
            return wanted->items[at].location;
    return location;
}

// Lists each location once, whether it moves or not.
static void add_move(Module *module, LocationMoves *moves, LocationMove move) {
    for (uint32_t at = 0; at < moves->count; at++) {
        LocationMove other = moves->items[at];
        if (other.is_output != move.is_output || other.location != move.location)
            continue;
        if (other.old_location != move.old_location)
            module_error(module, NULL, "--remap-locations puts %s %u and %u both at %u",
                         move.is_output ? "outputs" : "inputs", other.old_location,
                         move.old_location, move.location);
        return;
    }
    PUSH(module->scratch, moves, move);
}

static bool remap_class(Module *module, const LocationMoves *argument, bool is_output,
                        LocationMoves *moves) {
    Layouts layouts = layouts_create(module);
    InstVector variables =
        global_variables_in(module, is_output ? SpvStorageClassOutput : SpvStorageClassInput);
    bool changed = false;
    const Inst *not_flat = NULL;
    FOR_EACH (Inst, variable, &variables) {
        const Inst *type = variable_store_type(variable);
        if (any_member_has_decoration(type_without_arrays(type), SpvDecorationLocation))
            not_flat = variable;
        uint32_t from = variable_port(variable).location;
        if (from == NO_LOCATION)
            continue;
        if (type_location_count(&layouts, type) != 1)
            not_flat = variable;
        uint32_t to = destination(argument, is_output, from);
        uint32_t origin = host_changes_old_location(module->host_changes, is_output, from);
        add_move(module, moves, (LocationMove){is_output, origin, to});
        if (to != from) {
            decorate_with(variable, SpvDecorationLocation, to);
            changed = true;
        }
    }
    bool is_named = false;
    for (uint32_t at = 0; at < argument->count; at++)
        is_named |= argument->items[at].is_output == is_output;
    if (not_flat && is_named)
        module_error(module, NULL,
                     "--remap-locations needs one location to a variable, which %s "
                     "is not; --flatten-interfaces must come first",
                     inst_describe(module, not_flat));
    return changed;
}

bool remap_locations(Module *module, const LocationMoves *argument) {
    LocationMoves moves = {0};
    bool changed = remap_class(module, argument, false, &moves);
    changed |= remap_class(module, argument, true, &moves);
    HostChanges *changes = module_host_changes(module);
    changes->locations.count = 0;
    for (uint32_t at = 0; at < moves.count; at++)
        if (moves.items[at].location != moves.items[at].old_location)
            PUSH(module->arena, &changes->locations, moves.items[at]);
    return changed;
}
