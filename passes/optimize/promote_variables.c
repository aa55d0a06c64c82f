// Turns local variables into SSA values. An aggregate is split only as far as its accesses ask,
// and a part that needs memory gets a variable of its own. variable_parts.c makes that plan.

#include "ir/core/debug_info.h"
#include "passes/optimize/bodies.h"
#include "passes/optimize/variable_parts.h"

static Part *part_at(const PartPlan *plan, const Inst *pointer) {
    return inst_scratch(pointer, plan->mark);
}

// If a resource cannot be legalized, the error names the variable that held it.
static void name_if_resource(Inst *inst, const Part *part) {
    const char *name = type_contains(part->type, CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER)
                           ? inst_name(part->root->variable)
                           : NULL;
    if (name)
        set_name(inst, name);
}

// The constants that lead to a part from its root, for debug information.
static Inst **part_indices(Module *module, const Part *part) {
    Inst **indices = NEW_ARRAY(module->scratch, Inst *, part->depth);
    for (; part->parent; part = part->parent)
        indices[part->depth - 1] = part->index ? part->index : constant_u32(module, part->number);
    return indices;
}

static Inst *part_variable(const PartPlan *plan, Part *part) {
    if (!part->variable) {
        part->variable = local_variable_create(plan->function, part->type);
        decorate_with_bits(part->variable, part->ssa.phi_decorations);
        name_if_resource(part->variable, part);
        if (type_is_pointer(type_without_arrays(part->type)) &&
            type_contains(part->type, CONTAINS_PHYSICAL_POINTER))
            decorate(part->variable, SpvDecorationAliasedPointer);
        const Inst *declare = debug_declare_of(&plan->declares, part->root->variable);
        if (declare)
            debug_declare_part(declare, part->variable, part_indices(plan->function->module, part),
                               part->depth);
    }
    return part->variable;
}

static Inst *with_precision(const Part *part, Inst *inst) {
    decorate_with_bits(inst, part->ssa.phi_decorations);
    return inst;
}

// `load` may become the result.
static Inst *read_part(PartPlan *plan, Builder *builder, Part *part, Inst *load) {
    switch (part->home) {
    case HOME_VALUE: return ssa_read(&part->ssa, builder, load);
    case HOME_MEMORY: return with_precision(part, build_load(builder, part_variable(plan, part)));
    case HOME_WITHIN: {
        Inst *whole = read_part(plan, builder, part->parent, NULL);
        return with_precision(part, part->has_dynamic_index
                                        ? BUILD(builder, SpvOpVectorExtractDynamic, part->type,
                                                whole, inst_resolve(part->index))
                                        : build_extract(builder, whole, part->number));
    }
    case HOME_SPLIT: break;
    }
    uint32_t count = type_element_count(part->type);
    Inst **elements = NEW_ARRAY(builder->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = read_part(plan, builder, part_child(plan, part, i), NULL);
    return with_precision(part,
                          build_ids(builder, SpvOpCompositeConstruct, part->type, elements, count));
}

static Inst *element_of(Builder *builder, Inst *value, uint32_t index) {
    if (value->op == SpvOpCompositeConstruct &&
        value->operand_count == type_element_count(value->type))
        return operand(value, index);
    // An OpUndef in the function may be a stand-in from ssa_read.
    Inst *element = inst_is_global(value) ? constant_element(builder->module, value, index) : NULL;
    return element ? element : build_extract(builder, value, index);
}

// Returns the value of the parent if it had to be made anew, and otherwise NULL.
static Inst *write_part(PartPlan *plan, Builder *builder, Part *part, Inst *value) {
    switch (part->home) {
    case HOME_VALUE: ssa_write(&part->ssa, builder->block, value); break;
    case HOME_MEMORY: build_store(builder, part_variable(plan, part), value); break;
    case HOME_WITHIN: {
        Inst *whole = read_part(plan, builder, part->parent, NULL);
        whole = part->has_dynamic_index ? BUILD(builder, SpvOpVectorInsertDynamic, whole->type,
                                                whole, value, inst_resolve(part->index))
                                        : build_insert(builder, value, whole, part->number);
        write_part(plan, builder, part->parent, with_precision(part, whole));
        return whole;
    }
    case HOME_SPLIT:
        for (uint32_t i = 0; i < type_element_count(part->type); i++)
            write_part(plan, builder, part_child(plan, part, i), element_of(builder, value, i));
        break;
    }
    return NULL;
}

static void note_value(const PartPlan *plan, Inst *anchor, const Part *part, Inst *value) {
    const Inst *declare = debug_declare_of(&plan->declares, part->root->variable);
    if (declare)
        debug_note_value(anchor, declare, value, part_indices(inst_module(anchor), part),
                         part->depth);
}

static bool leaves_memory(const Part *part) {
    return part && (!part->holder || part->holder->home == HOME_VALUE);
}

static void rewrite_load(PartPlan *plan, Inst *load, Part *part) {
    Builder builder = builder_before(load);
    Inst *value = read_part(plan, &builder, part, load);
    debug_note_aliases(&plan->declares, load, value);
    if (value != load) {
        pass_on_non_uniform(load, value);
        inst_replace(load, value);
    }
}

static void rewrite_store(PartPlan *plan, Inst *store, Part *part, Inst *value) {
    Builder builder = builder_before(store);
    // Before legalization, a stored struct may match its variable in members alone.
    if (value->type != part->type)
        value = build_logical_copy(&builder, part->type, value);
    Inst *stored = write_part(plan, &builder, part, value);
    // A lane that is picked at run time cannot be named, but the vector that it went into can.
    if (part->has_dynamic_index)
        note_value(plan, store, part->parent, stored);
    else
        note_value(plan, store, part, value);
}

static void rewrite_access(PartPlan *plan, Inst *inst) {
    Part *part = part_at(plan, access_pointer(inst));
    if (!leaves_memory(part))
        return;
    if (inst->op == SpvOpLoad) {
        rewrite_load(plan, inst, part);
    } else {
        rewrite_store(plan, inst, part, store_value(inst));
        debug_note_aliases(&plan->declares, inst, store_value(inst));
        inst_remove(inst);
    }
}

static void rewrite_copy(PartPlan *plan, Inst *copy) {
    if (!leaves_memory(part_at(plan, operand(copy, 0))) &&
        !leaves_memory(part_at(plan, operand(copy, 1))))
        return;
    Inst *store = split_copy(copy);
    rewrite_access(plan, store_value(store));
    rewrite_access(plan, store);
}

// A chain that enters a part in memory starts from that part's variable instead.
static void rebase_chain(const PartPlan *plan, Inst *chain) {
    Part *holder = part_at(plan, chain)->holder;
    const Part *base = part_at(plan, chain_base(chain));
    if (!base || base->holder)
        return;
    inst_erase_operands(chain, 1, holder->depth - base->depth);
    inst_set_operand(chain, 0, part_variable(plan, holder));
}

static void remove_pointers(PartPlan *plan) {
    FOR_EACH (Inst, chain, &plan->lost_chains)
        rebase_chain(plan, chain);
    while (plan->pointers.count) {
        Inst *pointer = POP(&plan->pointers);
        if (leaves_memory(part_at(plan, pointer)))
            inst_remove(pointer);
        else if (is_access_chain(pointer))
            rebase_chain(plan, pointer);
    }
}

static void rewrite_accesses(PartPlan *plan, const InstVector *variables) {
    Inst *start = block_body(plan->function->first);
    FOR_EACH (Inst, variable, variables)
        if (variable_initializer(variable))
            rewrite_store(plan, start, part_at(plan, variable), variable_initializer(variable));
    FOR_EACH_FUNCTION_INST (inst, plan->function) {
        if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
            rewrite_access(plan, inst);
        else if (inst->op == SpvOpCopyMemory)
            rewrite_copy(plan, inst);
    }
}

static bool promote(Function *function, const PassOptions *options, bool allow_handle_phis) {
    Module *module = function->module;
    PartPlan plan = {
        .function = function,
        .allow_handle_phis = allow_handle_phis,
        .element_limit = options->element_limit,
        .has_addresses = module_has_addresses(module),
        .mark = module_new_mark(module),
    };
    InstVector variables = {0};
    FOR_EACH_LOCAL_VARIABLE (variable, function)
        if (plan_variable(&plan, variable))
            PUSH(module->scratch, &variables, variable);
    if (!variables.count)
        return false;

    function_cfg(function);
    plan.declares = debug_declares_find(function);
    rewrite_accesses(&plan, &variables);
    SsaBuilder ssa = {.function = function};
    FOR_EACH (Part, part, &plan.parts) {
        ssa_resolve(&ssa, &part->ssa);
        FOR_EACH (Inst, phi, &ssa.phis) {
            note_value(&plan, phi, part, phi);
            name_if_resource(phi, part);
        }
    }
    remove_pointers(&plan);
    FOR_EACH (Inst, variable, &variables)
        inst_remove(variable);
    return true;
}

bool promote_variables_in(Function *function, const PassOptions *options) {
    return promote(function, options, false);
}

bool promote_all_variables_in(Function *function, const PassOptions *options) {
    return promote(function, options, true);
}

bool promote_variables(Module *module, const PassOptions *options, const AllArgument *argument) {
    return run_on_bodies(module, argument->all ? promote_all_variables_in : promote_variables_in,
                         options);
}
