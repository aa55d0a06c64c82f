// Numbers the locations between two stages from 0, in their old order and without gaps. Vertex
// attributes and attachments stay where the host expects them.

#include "passes/stages/link.h"
#include "passes/stages/passes.h"

typedef VECTOR(uint32_t) Locations;

static int compare_locations(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void add_locations(Module *module, Locations *used, const Interface *interface) {
    Layouts layouts = layouts_create(module);
    FOR_EACH (Varying, leaf, &interface->leaves)
        if (!varying_is_built_in(leaf))
            for (uint32_t at = 0; at < type_location_count(&layouts, leaf->port.type); at++)
                PUSH(module->scratch, used, leaf->port.location + at);
}

static Locations used_locations(const Link *link) {
    Locations used = {0};
    add_locations(link->producer->module, &used, &link->outputs);
    if (link->consumer)
        add_locations(link->consumer->module, &used, &link->inputs);
    SORT(&used, compare_locations);
    uint32_t kept = 0;
    for (uint32_t at = 0; at < used.count; at++)
        if (!kept || used.items[at] != used.items[kept - 1])
            used.items[kept++] = used.items[at];
    used.count = kept;
    return used;
}

static uint32_t new_location(const Locations *used, uint32_t old) {
    const uint32_t *found = bsearch(&old, used->items, used->count, sizeof old, compare_locations);
    return found ? (uint32_t)(found - used->items) : old;
}

// A block's members may have the locations, and would take them to every variable of its type.
static bool can_move(const Link *link, const Interface *side) {
    if (!side->entry)
        return true;
    Module *module = inst_module(side->entry);
    InstMap on_link = inst_map_create(module), blocks = inst_map_create(module);
    const Interface *const sides[] = {&link->outputs, &link->inputs};
    for (size_t at = 0; at < COUNT_OF(sides); at++)
        FOR_EACH (InterfaceVariable, each, &sides[at]->variables)
            if (inst_module(each->variable) == module)
                inst_map_set(&on_link, each->variable, each);
    FOR_EACH (InterfaceVariable, each, &side->variables) {
        const Inst *type = type_without_arrays(each->whole.port.type);
        bool has_located_members = any_member_has_decoration(type, SpvDecorationLocation);
        if (each->is_shared && (has_located_members || each->whole.port.location != NO_LOCATION))
            return false;
        if (has_located_members)
            inst_map_set(&blocks, type, each);
    }
    FOR_EACH_GLOBAL (other, module)
        if ((is_variable_in(other, SpvStorageClassInput) ||
             is_variable_in(other, SpvStorageClassOutput)) &&
            !inst_map_get(&on_link, other) &&
            inst_map_get(&blocks, type_without_arrays(variable_store_type(other))))
            return false;
    return true;
}

// The survey has the old location, so a block that both sides have moves only once.
static void move_part(const Locations *used, const Varying *part) {
    const Port *port = &part->port;
    if (!varying_is_built_in(part) &&
        annotation_find(port->holder, port->member, SpvDecorationLocation))
        decorate_member_with((Inst *)port->holder, port->member, SpvDecorationLocation,
                             new_location(used, port->location));
    for (uint32_t index = 0; index < part->part_count; index++)
        move_part(used, &part->parts[index]);
}

static void move_side(const Locations *used, const Interface *side) {
    FOR_EACH (InterfaceVariable, each, &side->variables)
        move_part(used, &each->whole);
}

static void move_clip_varyings(const Locations *used, const Module *module) {
    ClipVaryings *clip = module->host_changes ? &module->host_changes->clip_varyings : NULL;
    if (clip && clip->count)
        clip->location = new_location(used, clip->location);
}

bool compact_locations(const Pipeline *pipeline, const Stage *producer,
                       const PassOptions *options) {
    (void)options;
    Link link = link_after(pipeline, producer);
    Locations used = link.obstacle ? (Locations){0} : used_locations(&link);
    if (!used.count || LAST(&used) == used.count - 1)
        return false;
    const char *obstacle = NULL;
    if (link.outputs.has_open_length || link.inputs.has_open_length)
        obstacle = "a specialization constant sizes an array there";
    else if (!can_move(&link, &link.outputs) || !can_move(&link, &link.inputs))
        obstacle = "a variable or a block there serves elsewhere too";
    if (obstacle) {
        module_warn(producer->module, NULL, "the locations after the %s stage stay, as %s",
                    stage_kind_name(producer->kind), obstacle);
        return false;
    }
    move_side(&used, &link.outputs);
    move_side(&used, &link.inputs);
    move_clip_varyings(&used, producer->module);
    if (link.consumer && link.consumer->module != producer->module)
        move_clip_varyings(&used, link.consumer->module);
    return true;
}
