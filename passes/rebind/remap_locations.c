// Moves inputs and outputs to the locations that the user names. All move at once, and a location
// that the module lacks is passed over. It needs them flat: run it after --flatten-interfaces.

#include "passes/shared/pass.h"

#include "ir/analysis/layout.h"
#include "passes/shared/accesses.h"
#include "passes/shared/slots.h"

// Returns the comma or the end that follows; NULL for a bad entry.
static const char *parse_move(const char *text, LocationMove *move) {
    move->is_output = !strncmp(text, "out:", strlen("out:"));
    if (!move->is_output && strncmp(text, "in:", strlen("in:")) != 0)
        return NULL;
    text = parse_number(strchr(text, ':') + 1, &move->old_location);
    text = parse_number(parse_character(text, '='), &move->location);
    return text && (*text == ',' || !*text) ? text : NULL;
}

const char *check_remap_locations(const char *argument) {
    LocationMove move = {0};
    do
        argument = parse_move(argument, &move);
    while (argument && *argument++);
    return argument ? NULL : "it takes a list such as in:20=3,out:20=3";
}

static uint32_t destination(const char *argument, bool is_output, uint32_t location) {
    LocationMove move = {0};
    do {
        argument = parse_move(argument, &move);
        if (move.is_output == is_output && move.old_location == location)
            return move.location;
    } while (*argument++);
    return location;
}

typedef VECTOR(LocationMove) MoveVector;

// Lists each location once, whether it moves or not.
static void add_move(Module *module, MoveVector *moves, LocationMove move) {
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

static bool remap_class(Module *module, const char *argument, bool is_output, MoveVector *moves) {
    Layouts layouts = layouts_create(module);
    InstVector variables =
        global_variables_in(module, is_output ? SpvStorageClassOutput : SpvStorageClassInput);
    bool changed = false;
    const Inst *not_flat = NULL;
    FOR_EACH (Inst, variable, &variables) {
        const Inst *type = variable_store_type(variable);
        if (any_member_has_decoration(type_without_arrays(type), SpvDecorationLocation))
            not_flat = variable;
        if (!has_decoration(variable, SpvDecorationLocation))
            continue;
        if (type_location_count(&layouts, type) != 1)
            not_flat = variable;
        uint32_t from = decoration_value(variable, SpvDecorationLocation, 0);
        uint32_t to = destination(argument, is_output, from);
        uint32_t origin = host_changes_old_location(module->host_changes, is_output, from);
        add_move(module, moves, (LocationMove){is_output, origin, to});
        if (to != from) {
            decorate_with(variable, SpvDecorationLocation, to);
            changed = true;
        }
    }
    if (not_flat && strstr(argument, is_output ? "out:" : "in:"))
        module_error(module, NULL,
                     "--remap-locations needs one location to a variable, which %s "
                     "is not; --flatten-interfaces must come first",
                     inst_describe(module, not_flat));
    return changed;
}

bool remap_locations(Module *module, const PassOptions *options) {
    MoveVector moves = {0};
    bool changed = remap_class(module, options->argument, false, &moves);
    changed |= remap_class(module, options->argument, true, &moves);
    HostChanges *changes = module_host_changes(module);
    changes->locations.count = 0;
    for (uint32_t at = 0; at < moves.count; at++)
        if (moves.items[at].location != moves.items[at].old_location)
            PUSH(module->arena, &changes->locations, moves.items[at]);
    return changed;
}
