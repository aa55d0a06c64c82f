#include "passes/stages/rewiring.h"

#include "passes/shared/origins.h"
#include "passes/shared/shadows.h"
#include "passes/stages/redirect.h"

// An access to all vertices at once is rewritten for each.
enum { MAX_COPIED_VERTICES = 32 };

// A node of a union-find forest. The flags of a root hold for its tree.
struct Bundle {
    Bundle *parent;
    bool is_rigid, is_rebuilt;
};

static bool is_output(const InterfaceVariable *variable) {
    return is_variable_in(variable->variable, SpvStorageClassOutput);
}

static Bundle *bundle_of(Rewiring *rewiring, const InterfaceVariable *variable) {
    uint32_t first = is_output(variable) ? 0 : rewiring->link.outputs.variables.count;
    Bundle *bundle = &rewiring->bundles[first + variable->index];
    for (; bundle->parent; bundle = bundle->parent)
        if (bundle->parent->parent)
            bundle->parent = bundle->parent->parent;
    return bundle;
}

bool is_flexible(Rewiring *rewiring, const InterfaceVariable *variable) {
    return !bundle_of(rewiring, variable)->is_rigid;
}

// What may change

static bool carries_clip_distances(const Link *link, const Varying *output) {
    const HostChanges *changes = link->producer->module->host_changes;
    return changes && (uint64_t)(output->port.location - changes->clip_varyings.location) *
                              LOCATION_COMPONENTS <
                          changes->clip_varyings.count;
}

// The rasterizer takes the built-ins of the last stage before it, and the tessellator its levels.
static bool is_for_fixed_function(const Link *link, SpvBuiltIn built_in) {
    if (!link->consumer || link->consumer->kind == STAGE_FRAGMENT)
        return true;
    return built_in != SpvBuiltInPosition && built_in != SpvBuiltInPointSize &&
           built_in != SpvBuiltInClipDistance && built_in != SpvBuiltInCullDistance;
}

bool output_is_pinned(const Link *link, const Varying *output) {
    if (output->owner->is_irregular || port_is_captured(&output->port))
        return true;
    return varying_is_built_in(output) ? is_for_fixed_function(link, output->port.built_in)
                                       : carries_clip_distances(link, output);
}

bool output_can_be_private(const Link *link, const InterfaceVariable *output) {
    Retyper retyper = retyper_create(link->producer->module);
    Inst *type = variable_store_type(output->variable);
    return !stage_shares_outputs(entry_point_model(link->producer->entry)) &&
           !type_is_storage_only(type) && !type_contains(type, CONTAINS_POINTER) &&
           !retype_obstacle(&retyper, output->variable, SpvStorageClassPrivate, type);
}

static bool is_loaded(const InterfaceVariable *variable) {
    for (uint32_t at = 0; at < variable->accesses.count; at++)
        if (variable->accesses.items[at].inst->op == SpvOpLoad)
            return true;
    return false;
}

static bool stays_for_its_loads(const Link *link, const InterfaceVariable *output) {
    return !stage_shares_outputs(entry_point_model(link->producer->entry)) && is_loaded(output);
}

static bool accesses_can_follow(const InterfaceVariable *variable) {
    uint32_t vertices = type_element_count(variable_store_type(variable->variable));
    for (uint32_t at = 0; at < variable->accesses.count; at++)
        if (access_has_all_vertices(&variable->accesses.items[at]) &&
            (!vertices || vertices > MAX_COPIED_VERTICES))
            return false;
    return !variable->is_indexed && !variable->is_irregular;
}

static bool leaf_can_change(Link *link, const Varying *leaf) {
    const Inst *type = leaf->port.type;
    if (varying_is_built_in(leaf) || !type_width(type) || type_is_storage_only(type) ||
        type_contains(type, CONTAINS_ODD_NUMBER))
        return false;
    if (is_output(leaf->owner))
        return !output_is_pinned(link, leaf) &&
               (!variable_initializer(leaf->owner->variable) || initial_value(leaf));
    return !varying_has(leaf, SpvDecorationSample) || link_matching_source(link, leaf);
}

static void find_rigid(Rewiring *rewiring, const Interface *interface) {
    Link *link = &rewiring->link;
    FOR_EACH (InterfaceVariable, variable, &interface->variables) {
        bool can_change = accesses_can_follow(variable);
        FOR_EACH_LEAF (leaf, interface, &variable->whole)
            can_change &= leaf_can_change(link, leaf);
        if (can_change && is_output(variable) && stays_for_its_loads(link, variable))
            can_change = output_can_be_private(link, variable);
        bundle_of(rewiring, variable)->is_rigid |= !can_change;
    }
}

static Wire first_wire(Link *link, const Varying *output) {
    Wire wire = {.reader = link_reader(link, output)};
    if (wire.reader)
        wire.passed = wire.reader->read;
    // Such an input makes the stage run for each sample, read or not.
    if (wire.reader && !wire.passed && varying_has(wire.reader, SpvDecorationSample))
        wire.passed = 1;
    if (stage_shares_outputs(entry_point_model(link->producer->entry)))
        wire.retained = output->read;
    return wire;
}

bool rewiring_start(Rewiring *rewiring, const Pipeline *pipeline, const Stage *producer) {
    Link *link = &rewiring->link;
    *link = link_after(pipeline, producer);
    if (link->obstacle || link->outputs.has_open_length || link->inputs.has_open_length)
        return false;
    Arena *scratch = producer->module->scratch;
    rewiring->wires = NEW_ARRAY(scratch, Wire, link->outputs.leaves.count);
    rewiring->sources = NEW_ARRAY(scratch, const Varying *, link->inputs.leaves.count);
    rewiring->bundles =
        NEW_ARRAY(scratch, Bundle, link->outputs.variables.count + link->inputs.variables.count);
    FOR_EACH (Varying, output, &link->outputs.leaves)
        *wire_of(rewiring, output) = first_wire(link, output);
    FOR_EACH (Varying, input, &link->inputs.leaves) {
        rewiring->sources[input->first_leaf] = link_matching_source(link, input);
        const Varying *output = link_source(link, input);
        Bundle *own = bundle_of(rewiring, input->owner);
        if (output && bundle_of(rewiring, output->owner) != own)
            own->parent = bundle_of(rewiring, output->owner);
    }
    find_rigid(rewiring, &link->outputs);
    find_rigid(rewiring, &link->inputs);
    return true;
}

// Removing variables

void make_output_private(const InterfaceVariable *output) {
    Inst *variable = output->variable;
    Retyper retyper = retyper_create(inst_module(variable));
    const char *name = inst_name(variable);
    make_shadow(&retyper, variable);
    if (name)
        set_name(variable, name);
}

void remove_interface_variable(const InterfaceVariable *variable) {
    Module *module = inst_module(variable->variable);
    for (uint32_t at = 0; at < variable->accesses.count; at++) {
        Inst *access = variable->accesses.items[at].inst;
        if (inst_is_removed(access))
            continue;
        if (access->uses)
            inst_replace(access, constant_undef(module, access->type));
        else
            inst_remove(access);
    }
    remove_unused_chains(variable->variable);
    inst_remove(variable->variable);
}

// Applying the wires

static bool has_every_lane(const Varying *leaf, uint32_t lanes) {
    return lanes == varying_all_lanes(leaf);
}

static void find_rebuilt(Rewiring *rewiring) {
    Link *link = &rewiring->link;
    FOR_EACH (Varying, output, &link->outputs.leaves) {
        const Wire *wire = wire_of(rewiring, output);
        uint32_t kept = wire->passed | wire->retained;
        bool stays = has_every_lane(output, kept) &&
                     (!wire->reader || (wire->passed && has_every_lane(wire->reader, kept)));
        for (uint32_t lane = 0; lane < MAX_VARYING_LANES; lane++) {
            Substitute substitute = wire->substitutes[lane];
            stays &= substitute.kind == SUBSTITUTE_NONE;
            if (substitute.kind == SUBSTITUTE_LANE)
                bundle_of(rewiring, substitute.output->owner)->is_rebuilt = true;
        }
        bundle_of(rewiring, output->owner)->is_rebuilt |= !stays;
    }
    FOR_EACH (Varying, input, &link->inputs.leaves)
        bundle_of(rewiring, input->owner)->is_rebuilt |= !rewiring->sources[input->first_leaf];
}

static bool is_rebuilt(Rewiring *rewiring, const InterfaceVariable *variable) {
    return is_flexible(rewiring, variable) && bundle_of(rewiring, variable)->is_rebuilt;
}

static bool rebuild_side(Rewiring *rewiring, const Interface *interface) {
    bool changed = false;
    FOR_EACH (InterfaceVariable, variable, &interface->variables) {
        if (!is_rebuilt(rewiring, variable))
            continue;
        bool stays = is_output(variable) && stays_for_its_loads(&rewiring->link, variable);
        for (uint32_t at = 0; at < variable->accesses.count; at++) {
            const VaryingAccess *access = &variable->accesses.items[at];
            if (access->inst->op == SpvOpStore)
                repeat_store(rewiring, access);
            else if (!stays && access->inst->uses)
                redirect_read(rewiring, access);
        }
        if (stays)
            make_output_private(variable);
        else
            remove_interface_variable(variable);
        changed = true;
    }
    return changed;
}

bool rewiring_apply(Rewiring *rewiring) {
    Link *link = &rewiring->link;
    find_rebuilt(rewiring);
    FOR_EACH (Varying, output, &link->outputs.leaves)
        if (is_rebuilt(rewiring, output->owner))
            create_wire_variables(rewiring, output);
    bool changed = rebuild_side(rewiring, &link->outputs);
    return rebuild_side(rewiring, &link->inputs) || changed;
}
