// Removes the outputs, and the lanes of outputs, that the next stage does not read, and the inputs
// that stood for them. What computed them is left for the optimizer.
//
// A bundle that cannot be taken apart loses only whole variables, and the stores to unread leaves.

#include "passes/stages/passes.h"
#include "passes/stages/rewiring.h"

static bool is_unread_input(const Link *link, const InterfaceVariable *input) {
    FOR_EACH_LEAF (leaf, &link->inputs, &input->whole)
        if (leaf->read || varying_is_built_in(leaf))
            return false;
    // A narrow number has no undefined value to stand in for what passes through unread.
    for (uint32_t at = 0; at < input->accesses.count; at++)
        if (input->accesses.items[at].inst->uses &&
            !type_is_plain_value(input->accesses.items[at].inst->type))
            return false;
    return !input->is_irregular && !variable_asks_for_samples(input->variable);
}

static bool is_needed_beyond(Rewiring *rewiring, const Varying *part) {
    FOR_EACH_LEAF (leaf, &rewiring->link.outputs, part)
        if (wire_of(rewiring, leaf)->passed || output_is_pinned(&rewiring->link, leaf))
            return true;
    return false;
}

static bool is_read_back(const Link *link, const Varying *part) {
    FOR_EACH_LEAF (leaf, &link->outputs, part)
        if (leaf->read)
            return true;
    return false;
}

static bool remove_unread_stores_to(Rewiring *rewiring, const InterfaceVariable *output) {
    bool changed = false;
    for (uint32_t at = 0; at < output->accesses.count; at++) {
        const VaryingAccess *access = &output->accesses.items[at];
        if (access->inst->op == SpvOpStore && !is_needed_beyond(rewiring, access->part) &&
            !is_read_back(&rewiring->link, access->part)) {
            inst_remove(access->inst);
            changed = true;
        }
    }
    return changed;
}

static bool has_built_in(const Link *link, const InterfaceVariable *output) {
    FOR_EACH_LEAF (leaf, &link->outputs, &output->whole)
        if (varying_is_built_in(leaf))
            return true;
    return false;
}

// Built-ins stay declared, as blocks of them must match.
static bool trim_rigid_output(Rewiring *rewiring, const InterfaceVariable *output,
                              bool is_matched) {
    const Link *link = &rewiring->link;
    bool may_go = !is_matched && !output->is_irregular && !has_built_in(link, output) &&
                  !is_needed_beyond(rewiring, &output->whole);
    if (may_go && !is_read_back(link, &output->whole))
        remove_interface_variable(output);
    else if (may_go && output_can_be_private(link, output))
        make_output_private(output);
    else
        return remove_unread_stores_to(rewiring, output);
    return true;
}

static bool trim_rigid_bundles(Rewiring *rewiring) {
    Link *link = &rewiring->link;
    bool *is_matched =
        NEW_ARRAY(link->producer->module->scratch, bool, link->outputs.variables.count);
    VECTOR(InterfaceVariable *) unread = {0};
    FOR_EACH (InterfaceVariable, input, &link->inputs.variables) {
        if (is_flexible(rewiring, input))
            continue;
        if (is_unread_input(link, input)) {
            PUSH(link->producer->module->scratch, &unread, input);
            continue;
        }
        FOR_EACH_LEAF (leaf, &link->inputs, &input->whole)
            if (link_source(link, leaf))
                is_matched[link_source(link, leaf)->owner->index] = true;
    }
    bool changed = unread.count != 0;
    FOR_EACH (InterfaceVariable, output, &link->outputs.variables)
        if (!is_flexible(rewiring, output))
            changed |= trim_rigid_output(rewiring, output, is_matched[output->index]);
    FOR_EACH (InterfaceVariable, input, &unread)
        remove_interface_variable(input);
    return changed;
}

bool remove_unread_varyings(const Pipeline *pipeline, const Stage *producer,
                            const PassOptions *options) {
    Rewiring rewiring;
    if (options->preserve_interface || !rewiring_start(&rewiring, pipeline, producer))
        return false;
    // What this removes is gone from the survey's variables, so the rest waits for a new one.
    bool changed = trim_rigid_bundles(&rewiring);
    if (changed && !rewiring_start(&rewiring, pipeline, producer))
        return true;
    return rewiring_apply(&rewiring) || changed;
}
