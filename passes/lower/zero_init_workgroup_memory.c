// Clears Workgroup variables when an entry point starts, as WebGPU demands.
//
// The invocations share the work by their local index, then meet at a barrier. An entry point that
// begins with exactly this code is left as it is.

#include "passes/lower/passes.h"
#include "passes/shared/built_ins.h"
#include "passes/shared/words.h"

// Nested structs can have exponentially many members. No device has the memory for this many.
enum { MAX_VISITS = 1 << 20 };

// What one store clears: a part of a variable, in every element of the arrays around it.
typedef struct Region {
    Inst *variable;
    InstVector path; // with NULL for each array index
    InstVector lengths;
    bool has_atomics;
} Region;

typedef struct Clearer {
    Module *module;
    Builder builder;
    Inst *index, *invocations;
    Builder first;   // for what is in no array; it has no block until it is needed
    uint32_t visits; // to types
} Clearer;

static bool has_zero(const Inst *type) {
    return !type_contains(type, CONTAINS_RUNTIME_ARRAY | CONTAINS_LOGICAL_POINTER |
                                    CONTAINS_HANDLE | CONTAINS_OTHER | CONTAINS_ODD_NUMBER);
}

static Inst *build_zero(Builder *builder, Inst *type) {
    Module *module = builder->module;
    if (type_has_null(type))
        return constant_null(module, type);
    if (type_is_pointer(type))
        return build_pointer_from_words(
            builder, type, constant_null(module, type_vector(module, type_u32(module), 2)));
    // A narrow number that is enabled for storage only has no constants.
    Inst *wide = type_is_float(type) ? type_float(module, 32) : type_u32(module);
    Inst *zero = constant_null(module, type_vector(module, wide, type_lane_count(type)));
    return BUILD(builder, type_is_float(type) ? SpvOpFConvert : SpvOpSConvert, type, zero);
}

// `element` counts through all the arrays around the region, the innermost fastest.
static void store_zero(Builder *builder, const Region *region, Inst *element) {
    Module *module = builder->module;
    Inst **indices = NEW_ARRAY(module->scratch, Inst *, region->path.count);
    for (uint32_t at = region->path.count, level = region->lengths.count; at-- > 0;) {
        indices[at] = region->path.items[at];
        if (indices[at])
            continue;
        indices[at] = element;
        if (--level) {
            Inst *length = build_length_u32(builder, region->lengths.items[level]);
            indices[at] = BUILD(builder, SpvOpUMod, element->type, element, length);
            element = BUILD(builder, SpvOpUDiv, element->type, element, length);
        }
    }
    Inst *pointer = build_access_chain(builder, region->variable, indices, region->path.count);
    MemoryOperands operands = {0};
    if (module_memory_model(module) == SpvMemoryModelVulkan)
        operands.mask = SpvMemoryAccessNonPrivatePointerMask;
    build_store_with(builder, pointer, build_zero(builder, pointer_pointee(pointer)), operands);
}

static Builder build_if_index_below(Clearer *clearer, Inst *count) {
    Inst *is_below =
        BUILD(&clearer->builder, SpvOpULessThan, type_bool(clearer->module), clearer->index, count);
    return builder_at_end(build_if(&clearer->builder, is_below, false).then_block);
}

static void clear_region(Clearer *clearer, const Region *region) {
    Builder *builder = &clearer->builder;
    Inst *count = constant_u32(clearer->module, 1);
    if (!region->lengths.count) {
        if (!clearer->first.block)
            clearer->first = build_if_index_below(clearer, count);
        store_zero(&clearer->first, region, NULL);
        return;
    }
    FOR_EACH (Inst, length, &region->lengths)
        count = build_product_u32(builder, count, build_length_u32(builder, length));

    uint32_t elements = 0;
    uint32_t invocations = 0;
    if (constant_index(count, &elements) && constant_index(clearer->invocations, &invocations) &&
        elements <= invocations) {
        Builder guarded = elements < invocations ? build_if_index_below(clearer, count) : *builder;
        store_zero(&guarded, region, clearer->index);
        return;
    }
    CountedLoop loop = build_counted_loop(builder, clearer->index, count, clearer->invocations);
    Builder body = builder_at_end(loop.body);
    store_zero(&body, region, loop.counter);
}

static void count_visit(Clearer *clearer) {
    if (++clearer->visits > MAX_VISITS)
        context_fail(clearer->module->context,
                     "Workgroup variables have too many members to clear");
}

static bool holds_array(Clearer *clearer, const Inst *type) {
    count_visit(clearer);
    for (uint32_t at = 0; type->op == SpvOpTypeStruct && at < type->operand_count; at++)
        if (holds_array(clearer, type_element(type, at)))
            return true;
    return type_is_array(type);
}

static bool is_stored_whole(Clearer *clearer, const Region *region, const Inst *type) {
    count_visit(clearer);
    if (!type_is_composite(type) || type->op == SpvOpTypeVector)
        return true;
    // WGSL gives atomics a type of their own, and cannot store a struct that holds one.
    return type_has_null(type) && !(region->has_atomics && type->op == SpvOpTypeStruct) &&
           !holds_array(clearer, type);
}

static bool may_have_atomics(const Inst *variable) {
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (inst_has(use->user, TRAIT_ATOMIC) || !use_is_direct_access(use))
            return true;
    return false;
}

static void clear_parts(Clearer *clearer, Region *region, Inst *type) {
    Module *module = clearer->module;
    if (is_stored_whole(clearer, region, type)) {
        clear_region(clearer, region);
    } else if (type_is_array(type)) {
        PUSH(module->scratch, &region->path, NULL);
        PUSH(module->scratch, &region->lengths, array_length(type));
        clear_parts(clearer, region, type_element(type, 0));
        region->lengths.count--;
        region->path.count--;
    } else {
        for (uint32_t at = 0; at < type_element_count(type); at++) {
            PUSH(module->scratch, &region->path, constant_u32(module, at));
            clear_parts(clearer, region, type_element(type, at));
            region->path.count--;
        }
    }
}

static void build_clearing(Builder builder, Inst *entry, const InstVector *variables) {
    Clearer clearer = {.module = builder.module, .builder = builder};
    clearer.index = build_built_in_u32(&clearer.builder, entry, SpvBuiltInLocalInvocationIndex);
    clearer.invocations = build_workgroup_invocation_count(&clearer.builder, entry);
    FOR_EACH (Inst, variable, variables) {
        Region region = {.variable = variable, .has_atomics = may_have_atomics(variable)};
        clear_parts(&clearer, &region, variable_store_type(variable));
    }
    build_workgroup_barrier(&clearer.builder, SpvMemorySemanticsWorkgroupMemoryMask);
}

// Recognizing an entry point that is cleared already

typedef struct Matcher {
    InstMap actual; // for each local instruction of the model
    BlockVector blocks;
} Matcher;

static bool same_value(Matcher *matcher, Inst *model, Inst *actual) {
    if (inst_is_global(model))
        return model == actual || (is_constant(model) && inst_equal(model, actual));
    if (!inst_map_get(&matcher->actual, model) && model->op == actual->op) {
        inst_map_set(&matcher->actual, model, actual);
        if (model->op == SpvOpLabel)
            PUSH(matcher->actual.module->scratch, &matcher->blocks, model->block);
    }
    return inst_map_get(&matcher->actual, model) == actual;
}

static bool same_inst(Matcher *matcher, Inst *model, Inst *actual) {
    if (!actual || model->operand_count != actual->operand_count ||
        !same_value(matcher, model, actual))
        return false;
    for (uint32_t at = 0; at < model->operand_count; at++) {
        bool is_id = operand(model, at) && operand(actual, at);
        if (is_id ? !same_value(matcher, operand(model, at), operand(actual, at))
                  : operand(model, at) != operand(actual, at) ||
                        literal(model, at) != literal(actual, at))
            return false;
    }
    return true;
}

// Whether a function starts with the code of the model, which ends in a return.
static bool starts_with(Matcher *matcher, const Function *model, const Function *function) {
    inst_map_clear(&matcher->actual);
    matcher->blocks.count = 0;
    same_value(matcher, model->first->label, function->first->label);
    FOR_EACH (Block, block, &matcher->blocks) {
        const Inst *label = inst_map_get(&matcher->actual, block->label);
        Inst *actual = block == model->first ? block_body(label->block) : label->block->first;
        // What --decompose-initialized-variables puts first has no bearing on the clearing.
        while (block == model->first && actual->op == SpvOpStore &&
               pointer_storage_class(access_pointer(actual)) != SpvStorageClassWorkgroup)
            actual = actual->next;
        FOR_EACH_INST_WHILE (inst, block, inst->op != SpvOpReturn) {
            if (!same_inst(matcher, inst, actual))
                return false;
            actual = actual->next;
        }
    }
    return true;
}

// Returns whether the entry point needed it.
static bool clear_entry(Matcher *matcher, Inst *entry, const InstVector *variables) {
    Module *module = inst_module(entry);
    Function *function = entry_point_function(entry);
    uint32_t next_id = module->next_id;
    const Inst *last_global = module_globals(module)->last;

    Function *model = function_create(module, operand(function->def, FUNCTION_TYPE));
    Builder builder = builder_at_end(block_create(model, NULL));
    build_clearing(builder_before(build_return(&builder, NULL)), entry, variables);
    bool is_cleared = starts_with(matcher, model, function);
    function_remove(model);
    bool adds_globals = module_globals(module)->last != last_global;
    if (!adds_globals)
        module->next_id = next_id;
    if (is_cleared)
        return adds_globals;

    // With the old code in a block of its own, each new construct has little to move.
    builder = builder_at_start(function->first);
    Block *rest = builder_split_block(&builder);
    Inst *branch = build_branch(&builder, rest);
    build_clearing(builder_before(branch), entry, variables);
    blocks_join(branch->block, rest);
    return true;
}

static int compare_ids(const void *a, const void *b) {
    uint32_t first = (*(Inst *const *)a)->id;
    uint32_t second = (*(Inst *const *)b)->id;
    return (first > second) - (first < second);
}

// In an order that the clearing itself does not change.
static InstVector variables_to_clear(Module *module, const Inst *entry) {
    InstVector used = entry_point_used_variables(entry);
    InstVector variables = {0};
    FOR_EACH (Inst, variable, &used) {
        if (pointer_storage_class(variable) != SpvStorageClassWorkgroup)
            continue;
        const Inst *initializer = variable_initializer(variable);
        if (variable->op != SpvOpVariable || !has_zero(variable_store_type(variable)))
            module_warn(module, NULL, "%s is not cleared, as its type has no zero",
                        inst_describe(module, variable));
        else if (!initializer || initializer->op == SpvOpConstantNull)
            PUSH(module->scratch, &variables, variable);
    }
    SORT(&variables, compare_ids);
    return variables;
}

bool zero_init_workgroup_memory(Module *module) {
    InstVector all = global_variables_in(module, SpvStorageClassWorkgroup);
    if (!all.count && !module_has_capability(module, SpvCapabilityUntypedPointersKHR))
        return false;
    bool changed = false;
    bool all_cleared = !module_has_capability(module, SpvCapabilityLinkage);
    Matcher matcher = {.actual = inst_map_create(module)};
    EntryGroups groups = entry_points_by_function(module);
    FOR_EACH (InstVector, group, &groups) {
        Inst *entry = group->items[0];
        InstVector variables = variables_to_clear(module, entry);
        if (!variables.count)
            continue;
        if (entry_point_model(entry) == SpvExecutionModelKernel || !has_workgroup_size(entry)) {
            module_warn(module, NULL,
                        "entry point '%s' does not clear its workgroup memory, as it is no shader "
                        "with a workgroup size",
                        entry_point_name(entry));
            all_cleared = false;
        } else {
            changed |= clear_entry(&matcher, entry, &variables);
        }
    }

    // A null initializer asks for the same, but needs an extension.
    FOR_EACH (Inst, variable, &all) {
        const Inst *initializer = variable_initializer(variable);
        if (all_cleared && initializer && initializer->op == SpvOpConstantNull) {
            variable_set_initializer(variable, NULL);
            changed = true;
        }
    }
    return changed;
}
