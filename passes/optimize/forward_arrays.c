// A local array that is indexed dynamically stays in memory, and front ends fill one afresh before
// each access. If its only store is of a constant, that becomes its initializer, and equal tables
// in a function become one. If it is of memory that does not change before the last read,
// accesses go there instead.

#include "ir/analysis/alias.h"
#include "ir/analysis/convergence.h"
#include "passes/optimize/bodies.h"

typedef struct Copy {
    Inst *variable;
    Inst *store;         // NULL if it has an initializer instead
    InstVector pointers; // the variable, then its chains, each after its base
} Copy;

// What one search for writes leaves unused, the next may have.
enum { STEPS_PER_COPY = 2048 };

typedef struct Forwarder {
    Aliasing aliasing;
    uint64_t steps_left;
    bool is_numbered;
} Forwarder;

static bool survey(Copy *copy) {
    UseVector uses = variable_accesses(copy->variable);
    FOR_EACH (Operand, use, &uses) {
        bool is_whole_store =
            use->user->op == SpvOpStore && use_index(use) == 0 && use->def == copy->variable;
        if ((is_whole_store ? copy->store != NULL : use->user->op != SpvOpLoad) ||
            access_is_volatile(use->user))
            return false;
        copy->store = is_whole_store ? use->user : copy->store;
    }
    copy->pointers = derived_values(copy->variable, is_access_chain);
    return !copy->store != !variable_initializer(copy->variable);
}

// Each table has as its scratch the variable that holds it.
static bool share_table(const Copy *copy, Inst *table, uint32_t mark) {
    Inst *variable = copy->variable;
    Inst *holder = inst_scratch(table, mark);
    if (!holder || holder->type != variable->type || !decorations_equal(holder, variable)) {
        holder = variable;
        inst_mark(table, mark, holder);
    }
    if ((holder == variable && !copy->store) ||
        !may_rewrite(inst_module(variable), "keep a constant table once", variable))
        return false;
    if (copy->store)
        inst_remove(copy->store);
    if (holder == variable)
        variable_set_initializer(variable, table);
    else
        inst_replace(variable, holder);
    return true;
}

// Sees through copies between types that differ only in layout.
static Inst *copied_value(Inst *value) {
    while (value->op == SpvOpCopyLogical)
        value = operand(value, 0);
    if (value->op != SpvOpCompositeConstruct || !type_is_aggregate(value->type))
        return value;
    Inst *source = NULL;
    FOR_EACH_ID_OPERAND (use, value) {
        const Inst *part = copied_value(use->def);
        if (part->op != SpvOpCompositeExtract || part->operand_count != EXTRACT_FIRST_INDEX + 1 ||
            literal(part, EXTRACT_FIRST_INDEX) != use_index(use) ||
            (source && source != operand(part, EXTRACT_COMPOSITE)))
            return value;
        source = operand(part, EXTRACT_COMPOSITE);
    }
    return source && source->type->op == value->type->op &&
                   type_element_count(source->type) == value->operand_count
               ? source
               : value;
}

// Gives each pointer, as its scratch, the type that it would point to within `source`.
static bool fits_source(const Copy *copy, const Inst *source) {
    uint32_t mark = module_new_mark(inst_module(source));
    FOR_EACH (Inst, pointer, &copy->pointers) {
        Inst *type =
            pointer == copy->variable ? pointer_pointee(source) : chain_base(pointer)->scratch;
        for (uint32_t i = 0; pointer != copy->variable && i < chain_index_count(pointer); i++)
            type = type_at_index(type, chain_index(pointer, i));
        inst_mark(pointer, mark, type);
        FOR_EACH_USE (use, pointer)
            if (use->user != copy->store &&
                (!value_is_available(copy->store, use->user) ||
                 (use->user->op == SpvOpLoad && use->user->type != type)))
                return false;
    }
    return true;
}

// The last instruction that can run between the load and a read of its copy. A loop that the load
// is outside of may come round to a read again.
static const Inst *end_of_reads(const Copy *copy, const Inst *load) {
    const Inst *last = copy->store;
    UseVector uses = variable_accesses(copy->variable);
    FOR_EACH (Operand, use, &uses) {
        const Inst *end = use->user;
        for (const Block *loop = innermost_loop(end->block);
             loop && !construct_contains(loop, load->block); loop = loop->loop)
            end = load->block->function->cfg->blocks[block_merge_target(loop)->order - 1]->last;
        if (end->block == last->block ? end->position > last->position
                                      : end->block->order > last->block->order)
            last = end;
    }
    return last;
}

// Every path from the load to a read lies within that stretch of the structured order.
static bool stays_unchanged(Forwarder *forwarder, const Copy *copy, const Inst *load) {
    const Inst *source = access_pointer(load), *end = end_of_reads(copy, load);
    Regions regions = pointer_regions(&forwarder->aliasing, source);
    if (!module_is_structured(inst_module(load)) || !end->block->reachable ||
        pointer_root(source) == copy->variable)
        return false;
    const Cfg *cfg = load->block->function->cfg;
    forwarder->steps_left += STEPS_PER_COPY;
    for (const Inst *inst = load; inst != end;
         inst = inst->next ? inst->next : cfg->blocks[inst->block->order + 1]->first) {
        if (!forwarder->steps_left)
            return false;
        forwarder->steps_left--;
        if (inst != copy->store && inst_has(inst, TRAIT_WRITES) &&
            regions_written(&forwarder->aliasing, inst) & regions &&
            (inst->op != SpvOpStore || pointers_may_overlap(access_pointer(inst), source)))
            return false;
    }
    return true;
}

static bool read_in_place(Forwarder *forwarder, const Copy *copy) {
    Module *module = inst_module(copy->variable);
    const Inst *load = copied_value(store_value(copy->store));
    if (load->op != SpvOpLoad || access_is_volatile(load) ||
        (load->operand_count > 1 && !is_read_only_load(load)))
        return false;
    Inst *source = access_pointer(load);
    if (!pointer_pointee(source) || (source->decorated & DECORATED_NON_UNIFORM) ||
        needs_uniform_index(source))
        return false;
    if (!forwarder->is_numbered)
        function_number_insts(inst_function(copy->variable));
    forwarder->is_numbered = true;
    if (!fits_source(copy, source) ||
        !(is_read_only_load(load) || stays_unchanged(forwarder, copy, load)) ||
        !may_rewrite(module, "read an array in place", copy->variable))
        return false;
    FOR_EACH (Inst, pointer, &copy->pointers)
        pointer->type = type_pointer(module, pointer_storage_class(source), pointer->scratch);
    inst_remove(copy->store);
    inst_replace(copy->variable, source);
    return true;
}

static bool forward_arrays_in(Function *function, const PassOptions *options) {
    (void)options;
    uint32_t table_mark = module_new_mark(function->module);
    Forwarder forwarder = {.aliasing = {inst_map_create(function->module), 0}};
    bool changed = false;
    FOR_EACH_LOCAL_VARIABLE (variable, function) {
        Copy copy = {.variable = variable};
        if (!type_is_composite(variable_store_type(variable)) || !survey(&copy))
            continue;
        Inst *value = copy.store ? store_value(copy.store) : variable_initializer(variable);
        if ((is_constant(value) || is_spec_constant(value)) &&
            value->type == variable_store_type(variable))
            changed |= share_table(&copy, value, table_mark);
        else if (copy.store)
            changed |= read_in_place(&forwarder, &copy);
    }
    return changed;
}

bool forward_arrays(Module *module, const PassOptions *options) {
    return run_on_bodies(module, forward_arrays_in, options);
}
