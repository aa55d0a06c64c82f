// Removes fallthrough between the cases of a switch, without copying any code. Cases that fall into
// one another become one case, which is a row of ifs on the selector:
//
//     case 1: A; case 2: B;    ->    case 1: case 2: if (selector == 1) A; B;

#include "passes/lower/passes.h"

typedef struct Case {
    Block *block;
    Block *gate; // stands before the block, and takes all that entered it but back edges
    struct Case *falls_to;
    struct Case *head; // of its chain; NULL if it neither falls nor is fallen into
    bool is_fallen_into;
    VECTOR(uint64_t) values;
    BlockVector entries;
} Case;

typedef struct Switch {
    Block *header;
    VECTOR(Case *) cases;
} Switch;

typedef struct Remover {
    Module *module;
    InstMap cases; // by the label of their first block
} Remover;

static Case *case_at(Remover *remover, Switch *owner, Block *target) {
    Arena *scratch = remover->module->scratch;
    if (!construct_contains(owner->header, target) || target == owner->header)
        return NULL;
    Case *found = inst_map_get(&remover->cases, target->label);
    if (!found) {
        found = NEW(scratch, Case);
        found->block = target;
        inst_map_set(&remover->cases, target->label, found);
        PUSH(scratch, &owner->cases, found);
    }
    return found;
}

static void find_entries(Remover *remover, const Block *header, Case *target) {
    for (uint32_t at = 0; at < target->block->predecessor_count; at++) {
        Block *from = target->block->predecessors[at];
        if (from->order >= target->block->order)
            continue;
        PUSH(remover->module->scratch, &target->entries, from);
        if (from == header || !from->reachable || target->is_fallen_into)
            continue;
        while (from->dominator && from->dominator != header)
            from = from->dominator;
        Case *source = inst_map_get(&remover->cases, from->label);
        if (source) {
            source->falls_to = target;
            target->is_fallen_into = true;
        }
    }
}

// NULL for a switch without fallthrough.
static Switch *survey(Remover *remover, Block *header) {
    Arena *scratch = remover->module->scratch;
    Switch *owner = NEW(scratch, Switch);
    owner->header = header;
    case_at(remover, owner, operand_block(header->last, SWITCH_DEFAULT));
    for (uint32_t at = 0; at < switch_case_count(header->last); at++) {
        Case *target = case_at(remover, owner, switch_case_target(header->last, at));
        if (target)
            PUSH(scratch, &target->values, switch_case_value(header->last, at));
    }
    bool falls = false;
    FOR_EACH (Case, target, &owner->cases) {
        find_entries(remover, header, target);
        falls |= target->is_fallen_into;
    }
    return falls ? owner : NULL;
}

// `so_far` may be NULL.
static Inst *build_or_selects(Builder *builder, Inst *so_far, Inst *selector, const Case *target) {
    Inst *boolean = type_bool(builder->module);
    for (uint32_t at = 0; at < target->values.count; at++) {
        Inst *value = constant_scalar(builder->module, selector->type, target->values.items[at]);
        Inst *test = BUILD(builder, SpvOpIEqual, boolean, selector, value);
        so_far = so_far ? BUILD(builder, SpvOpLogicalOr, boolean, so_far, test) : test;
    }
    return so_far;
}

// Within a chain, the selector leads to the default if it leads to none of the other cases.
static Inst *build_or_default(Builder *builder, Inst *so_far, Inst *selector, const Case *target) {
    Inst *boolean = type_bool(builder->module);
    Inst *is_later = NULL;
    for (const Case *later = target->falls_to; later; later = later->falls_to)
        is_later = build_or_selects(builder, is_later, selector, later);
    Inst *test = BUILD(builder, SpvOpLogicalNot, boolean, is_later);
    return so_far ? BUILD(builder, SpvOpLogicalOr, boolean, so_far, test) : test;
}

static void join_chain(const Inst *branch, Case *head) {
    Inst *selector = operand(branch, SWITCH_SELECTOR);
    const Block *default_block = operand_block(branch, SWITCH_DEFAULT);
    for (Case *link = head; link; link = link->falls_to) {
        link->head = head;
        link->gate =
            block_gather_predecessors(link->block, link->entries.items, link->entries.count);
    }
    Inst *has_begun = NULL;
    for (Case *link = head; link->falls_to; link = link->falls_to) {
        Block *next = link->falls_to->gate;
        inst_remove(link->gate->last);
        Builder builder = builder_at_end(link->gate);
        has_begun = link->block == default_block
                        ? build_or_default(&builder, has_begun, selector, link)
                        : build_or_selects(&builder, has_begun, selector, link);
        build_conditional(&builder, has_begun, link->block, next);
        block_set_selection_merge(link->gate, next);
        // Unlike phis_rename_edge, this does not visit the phis of every other case.
        FOR_EACH_PHI (phi, next)
            FOR_EACH_ID_OPERAND (use, phi)
                if (use->def == branch->block->label)
                    use_set(use, link->gate->label);
    }
}

static void rewrite(Remover *remover, const Switch *owner) {
    Inst *branch = owner->header->last;
    // A stand-in for a terminator keeps each gate from searching the whole switch for its edges.
    Builder builder = {.module = remover->module, .block = owner->header};
    Inst *stand_in = build_ids(&builder, SpvOpUnreachable, NULL, NULL, 0);
    FOR_EACH (Case, head, &owner->cases)
        if (head->falls_to && !head->is_fallen_into)
            join_chain(branch, head);
    inst_remove(stand_in);
    FOR_EACH_SUCCESSOR (target, owner->header) {
        const Case *link = inst_map_get(&remover->cases, target->label);
        if (link && link->head)
            use_set(target_edge, link->head->gate->label);
    }
}

static bool remove_in(Remover *remover, Function *function) {
    bool has_switch = false;
    FOR_EACH_BLOCK (block, function)
        has_switch |= block_is_switch_header(block);
    if (!has_switch)
        return false;
    bool changed = function_prune_blocks(function);
    function_cfg(function);
    VECTOR(Switch *) switches = {0};
    FOR_EACH_BLOCK (block, function) {
        Switch *owner = block_is_switch_header(block) ? survey(remover, block) : NULL;
        if (owner)
            PUSH(remover->module->scratch, &switches, owner);
    }
    FOR_EACH (Switch, owner, &switches)
        rewrite(remover, owner);
    return changed || switches.count;
}

bool remove_fallthrough(Module *module) {
    Remover remover = {module, inst_map_create(module)};
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= remove_in(&remover, function);
    return changed;
}
