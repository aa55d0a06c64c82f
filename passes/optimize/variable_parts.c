#include "passes/optimize/variable_parts.h"

#include "ir/analysis/effects.h"
#include "ir/core/ir.h"
#include "passes/shared/rewrites.h"

static Arena *scratch_of(const PartPlan *plan) {
    return plan->function->module->scratch;
}

static Part *part_create(PartPlan *plan, Part *parent, Inst *type) {
    Part *part = NEW(scratch_of(plan), Part);
    part->parent = parent;
    part->holder = part;
    part->root = parent ? parent->root : part;
    part->depth = parent ? parent->depth + 1 : 0;
    part->type = part->ssa.type = type;
    part->ssa.phi_decorations = parent ? parent->ssa.phi_decorations : 0;
    part->serial = plan->parts_made++;
    PUSH(scratch_of(plan), &plan->parts, part);
    return part;
}

static Part **child_slot(const PartPlan *plan, const Part *parent, uint32_t number) {
    for (uint32_t at = hash_mix(parent->serial, number);; at++) {
        Part **slot = &plan->children[at & plan->children_mask];
        if (!*slot || ((*slot)->parent == parent && (*slot)->number == number))
            return slot;
    }
}

static void grow_children(PartPlan *plan) {
    Part **old = plan->children;
    uint32_t old_size = old ? plan->children_mask + 1 : 0;
    uint32_t size = old ? 4 * old_size : 64;
    plan->children = NEW_ARRAY(scratch_of(plan), Part *, size);
    plan->children_mask = size - 1;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i])
            *child_slot(plan, old[i]->parent, old[i]->number) = old[i];
}

Part *part_child(PartPlan *plan, Part *parent, uint32_t number) {
    if (2 * plan->children_count >= plan->children_mask)
        grow_children(plan);
    Part **slot = child_slot(plan, parent, number);
    if (!*slot) {
        *slot = part_create(plan, parent, type_element(parent->type, number));
        (*slot)->number = number;
        plan->children_count++;
    }
    return *slot;
}

// The part that a chain leads to. If it leads out of sight, that is the part where it does so,
// which is pinned, and `lost` is set.
static Part *follow_chain(PartPlan *plan, Part *part, const Inst *chain, bool *lost) {
    for (uint32_t i = 0; i < chain_index_count(chain); i++) {
        Inst *index = chain_index(chain, i);
        uint32_t number;
        if (constant_index(index, &number) && number < type_element_count(part->type)) {
            part = part_child(plan, part, number);
        } else if (part->type->op == SpvOpTypeVector) {
            part = part_create(plan, part, type_element(part->type, 0));
            part->has_dynamic_index = true;
        } else {
            *lost = part->is_pinned = true;
            break;
        }
        part->index = index;
    }
    return part;
}

static bool is_only_taken_apart(const Inst *load) {
    FOR_EACH_USE (use, load)
        if (use->user->op != SpvOpCompositeExtract)
            return false;
    return true;
}

static void note_access(Part *part, const Inst *access, bool is_store) {
    part->accesses++;
    part->copies += access->op != SpvOpLoad || part->type->op != SpvOpTypeStruct ||
                    !is_only_taken_apart(access);
    part->stores += is_store;
    if (is_store && access->block->prev)
        part->root->is_stored_outside_entry = true;
}

static void survey_uses(PartPlan *plan, Inst *pointer) {
    Part *part = pointer->scratch;
    FOR_EACH_USE (use, pointer) {
        Inst *user = use->user;
        bool is_first = use_index(use) == 0;
        if (is_first && (user->op == SpvOpLoad || user->op == SpvOpStore)) {
            part->is_pinned |= access_is_volatile(user);
            note_access(part, user, user->op == SpvOpStore);
        } else if (user->op == SpvOpCopyMemory && user->operand_count == 2) {
            part->is_pinned |= pointer_is_volatile(pointer);
            note_access(part, user, is_first);
        } else if (user->op == SpvOpCopyObject) {
            inst_mark(user, plan->mark, part);
            PUSH(scratch_of(plan), &plan->pointers, user);
        } else if (is_first && is_access_chain(user)) {
            bool lost = false;
            inst_mark(user, plan->mark, follow_chain(plan, part, user, &lost));
            PUSH(scratch_of(plan), lost ? &plan->lost_chains : &plan->pointers, user);
        } else {
            // With an element index, a pointer can step to its neighbours.
            bool can_stray = inst_has(user, TRAIT_DERIVES_POINTER) || plan->has_addresses;
            (can_stray ? part->root : part)->is_pinned = true;
        }
    }
}

static void sum_up(Part *part) {
    Part *parent = part->parent;
    parent->inner_accesses += part->accesses + part->inner_accesses;
    parent->has_inner_stores |= part->stores || part->has_inner_stores;
    parent->holds_pinned |= part->is_pinned || part->holds_pinned;
}

// An access to a split part as a whole costs an instruction for each element.
static bool is_cheap_to_split(const Part *part) {
    enum { FREE_ELEMENTS = 256, ELEMENTS_PER_ACCESS = 16, MAX_CONSTITUENTS = 0xFFF0 };
    uint64_t wholes = part->accesses + part->outer_accesses;
    uint32_t count = type_element_count(part->type);
    return !wholes || (count <= MAX_CONSTITUENTS &&
                       wholes * count <=
                           FREE_ELEMENTS + ELEMENTS_PER_ACCESS * (wholes + part->inner_accesses));
}

static Home choose_home(const PartPlan *plan, const Part *part) {
    bool is_too_large = plan->element_limit && type_is_aggregate(part->type) &&
                        type_element_count(part->type) > plan->element_limit;
    if (part->is_pinned || is_too_large)
        return HOME_MEMORY;
    if (part->type->op == SpvOpTypeVector)
        return part->holds_pinned ? HOME_MEMORY : HOME_VALUE;
    // Handles must come out of aggregates wherever they can.
    bool has_handles = type_contains(part->type, CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER);
    if (!part->holds_pinned && !part->has_inner_stores && !(has_handles && part->inner_accesses))
        return HOME_VALUE;
    // Copying a whole to and from pieces that stay in memory only adds code.
    if (part->holds_pinned && part->copies && !has_handles)
        return HOME_MEMORY;
    if (is_cheap_to_split(part))
        return HOME_SPLIT;
    // A handle is illegal in memory, but can be traced through a struct that is one value.
    bool is_traceable = has_handles && plan->allow_handle_phis && part->type->op == SpvOpTypeStruct;
    return is_traceable && !part->holds_pinned ? HOME_VALUE : HOME_MEMORY;
}

static void settle(const PartPlan *plan, Part *part) {
    Part *parent = part->parent;
    if (parent && parent->home != HOME_SPLIT) {
        part->home = HOME_WITHIN;
        part->holder = parent->holder;
        return;
    }
    part->outer_accesses = parent ? parent->outer_accesses + parent->accesses : 0;
    part->copies += parent ? parent->copies : 0;
    part->home = choose_home(plan, part);
    part->holder = part->home == HOME_SPLIT ? NULL : part;
}

// What cannot pass through a phi may leave memory only if no phi can come of it.
static bool can_leave_memory(const PartPlan *plan, const Part *root) {
    if (type_contains(root->type, CONTAINS_OTHER | CONTAINS_RUNTIME_ARRAY))
        return false;
    if (type_allows_phi(root->type))
        return true;
    return type_contains(root->type, CONTAINS_HANDLE | CONTAINS_POINTER) &&
           (plan->allow_handle_phis || !root->is_stored_outside_entry);
}

static void unmark_from(InstVector *pointers, uint32_t first) {
    while (pointers->count > first)
        inst_mark(POP(pointers), 0, NULL);
}

bool plan_variable(PartPlan *plan, Inst *variable) {
    uint32_t first_part = plan->parts.count;
    uint32_t first_pointer = plan->pointers.count;
    uint32_t first_lost = plan->lost_chains.count;
    Part *root = part_create(plan, NULL, variable_store_type(variable));
    root->variable = variable;
    root->ssa.phi_decorations = variable->decorated & DECORATED_RELAXED;
    if (variable_initializer(variable))
        note_access(root, variable, true);

    inst_mark(variable, plan->mark, root);
    survey_uses(plan, variable);
    for (uint32_t i = first_pointer; i < plan->pointers.count && !root->is_pinned; i++)
        survey_uses(plan, plan->pointers.items[i]);
    // In a kernel, what follows a dynamic index may step anywhere in the variable.
    root->is_pinned |= !can_leave_memory(plan, root) ||
                       (plan->has_addresses && plan->lost_chains.count > first_lost);
    for (uint32_t i = plan->parts.count - 1; i > first_part; i--)
        sum_up(plan->parts.items[i]);
    for (uint32_t i = first_part; i < plan->parts.count; i++)
        settle(plan, plan->parts.items[i]);

    if (root->home != HOME_MEMORY &&
        may_rewrite(plan->function->module, "promote a variable", variable))
        return true;
    inst_mark(variable, 0, NULL);
    unmark_from(&plan->pointers, first_pointer);
    unmark_from(&plan->lost_chains, first_lost);
    plan->parts.count = first_part;
    return false;
}
