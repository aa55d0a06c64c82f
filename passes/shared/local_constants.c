#include "passes/shared/local_constants.h"

#include "ir/core/ir.h"
#include "passes/shared/retype.h"

// Copies may have this many operands in all: a fixed part, and a multiple of what the constants
// have and of how often a function needs one.
enum { BASE_BUDGET = 8192, BUDGET_FACTOR = 4 };
// WGSL allows a struct only 1,023 members, so shared values are returned in groups.
enum { GROUP_SIZE = 512 };

// What one function takes from the moving constants.
typedef struct Needs {
    Function *function;
    VECTOR(Operand *) uses;
    InstVector variables; // whose initializers it must store
} Needs;

typedef VECTOR(Needs *) NeedsVector;

// One function that computes constants for all others. Unlike a Private variable, what it returns
// is still uniform in WGSL's eyes.
typedef struct Provider {
    Function *function;
    InstMap places; // each constant's number among the results
    Inst *call;     // in the current function
} Provider;

typedef struct Mover {
    Module *module;
    ConstantRule rule;
    InstMap moving;
    InstVector constants; // those that move
    InstMap locals;       // what stands for each in the current function
    Provider provider;
    Builder builder;
    bool changed;
} Mover;

static bool is_fixed_image_operand(const Operand *use) {
    ImageOperands operands = image_operands(use->user);
    if (use_index(use) <= IMAGE_OP_COORDINATE)
        return false;
    bool picks_component =
        use->user->op == SpvOpImageGather || use->user->op == SpvOpImageSparseGather;
    return use->def == operands.const_offset || use->def == operands.const_offsets ||
           use->def == operands.available_scope || use->def == operands.visible_scope ||
           (picks_component && use_index(use) == IMAGE_OP_THIRD);
}

bool use_needs_constant(const Operand *use) {
    const Inst *user = use->user;
    uint32_t at = use_index(use);
    if (inst_has(user, TRAIT_TYPE))
        return true;
    if (inst_has(user, TRAIT_ATOMIC))
        return at >= ATOMIC_SCOPE && at <= atomic_last_semantics(user);
    switch (user->op) {
    case SpvOpExecutionModeId:
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
    case SpvOpEmitStreamVertex:
    case SpvOpEndStreamPrimitive: return true;
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap: return at != 1;
    case SpvOpCooperativeMatrixLoadNV:
    case SpvOpCooperativeMatrixStoreNV: return type_is_bool(use->def->type);
    default:
        if (user->op >= SpvOpGroupNonUniformElect && user->op <= SpvOpGroupNonUniformLogicalXor)
            return at == 0 || at == 3; // the scope, and the size of a cluster
        return takes_image_operands(user) && is_fixed_image_operand(use);
    }
}

static bool is_moving(const Mover *mover, const Inst *inst) {
    return inst && inst_map_get(&mover->moving, inst);
}

static void add_moving(Mover *mover, Inst *constant) {
    if (is_moving(mover, constant))
        return;
    inst_map_set(&mover->moving, constant, constant);
    PUSH(mover->module->scratch, &mover->constants, constant);
}

static bool is_composite_constant(const Inst *inst) {
    return inst->op == SpvOpConstantComposite || inst->op == SpvOpSpecConstantComposite;
}

static void find_moving(Mover *mover) {
    FOR_EACH_GLOBAL (inst, mover->module)
        if (mover->rule.applies(inst))
            add_moving(mover, inst);
    FOR_EACH (Inst, constant, &mover->constants)
        FOR_EACH_USE (use, constant)
            if (is_composite_constant(use->user))
                add_moving(mover, use->user);
}

static Inst *build_local(Mover *mover, const Inst *constant) {
    Inst *local = NULL;
    if (is_composite_constant(constant)) {
        local = build_ids(&mover->builder, SpvOpCompositeConstruct, constant->type, NULL, 0);
        FOR_EACH_ID_OPERAND (use, constant)
            inst_append(mover->module, local, ID(use->def));
    } else {
        local = mover->rule.build(&mover->builder, constant, mover->rule.context);
    }
    FOR_EACH_ID_OPERAND (use, local)
        if (is_moving(mover, use->def))
            use_set(use, inst_map_get(&mover->locals, use->def));
    return local;
}

// The constants that `root` needs and `known` lacks, operands first. They join `known`. Operations
// on specialization constants can be chained to any depth.
static InstVector take_unknown(const Mover *mover, InstMap *known, Inst *root) {
    Arena *scratch = mover->module->scratch;
    InstVector order = {0};
    InstVector stack = {0};
    if (!inst_map_get(known, root))
        PUSH(scratch, &stack, root);
    while (stack.count) {
        Inst *top = LAST(&stack);
        uint32_t height = stack.count;
        if (!inst_map_get(known, top))
            FOR_EACH_ID_OPERAND (use, top)
                if (is_moving(mover, use->def) && !inst_map_get(known, use->def))
                    PUSH(scratch, &stack, use->def);
        if (stack.count > height)
            continue;
        if (!inst_map_get(known, top))
            PUSH(scratch, &order, top);
        inst_map_set(known, top, top);
        stack.count--;
    }
    return order;
}

static Inst *build_provided(Mover *mover, Inst *type, uint32_t place) {
    Provider *provider = &mover->provider;
    if (!provider->call)
        provider->call = build_call(&mover->builder, provider->function, NULL, 0);
    return build_words(
        &mover->builder, SpvOpCompositeExtract, type,
        WORDS(ID(provider->call), LITERAL(place / GROUP_SIZE), LITERAL(place % GROUP_SIZE)));
}

static Inst *local_for(Mover *mover, Inst *constant) {
    const uint32_t *place = inst_map_get(&mover->provider.places, constant);
    if (place && !inst_map_get(&mover->locals, constant))
        inst_map_set(&mover->locals, constant, build_provided(mover, constant->type, *place));
    InstVector missing = take_unknown(mover, &mover->locals, constant);
    FOR_EACH (Inst, each, &missing)
        inst_map_set(&mover->locals, each, build_local(mover, each));
    mover->changed = true;
    return inst_map_get(&mover->locals, constant);
}

static void meet_needs(Mover *mover, const Needs *needs) {
    inst_map_clear(&mover->locals);
    mover->provider.call = NULL;
    mover->builder = builder_at_start(needs->function->first);
    FOR_EACH (Operand, use, &needs->uses)
        use_set(use, local_for(mover, use->def));
    FOR_EACH (Inst, variable, &needs->variables) {
        build_store(&mover->builder, variable, local_for(mover, variable_initializer(variable)));
        if (!inst_is_global(variable))
            variable_set_initializer(variable, NULL);
    }
}

static Needs find_needs(const Mover *mover, Function *function, const InstVector *initialized) {
    Arena *scratch = mover->module->scratch;
    Needs needs = {.function = function};
    FOR_EACH_FUNCTION_INST (inst, function) {
        FOR_EACH_ID_OPERAND (use, inst)
            if (is_moving(mover, use->def) && inst->op != SpvOpVariable && !use_needs_constant(use))
                PUSH(scratch, &needs.uses, use);
    }
    FOR_EACH_LOCAL_VARIABLE (variable, function)
        if (is_moving(mover, variable_initializer(variable)))
            PUSH(scratch, &needs.variables, variable);
    if (initialized->count && function_is_entry_point(function))
        FOR_EACH (Inst, variable, initialized)
            PUSH(scratch, &needs.variables, variable);
    return needs;
}

static InstVector needed_constants(Arena *scratch, const Needs *needs) {
    InstVector constants = {0};
    FOR_EACH (Operand, use, &needs->uses)
        PUSH(scratch, &constants, use->def);
    FOR_EACH (Inst, variable, &needs->variables)
        PUSH(scratch, &constants, variable_initializer(variable));
    return constants;
}

static uint64_t count_operands(const InstVector *constants) {
    uint64_t count = 0;
    FOR_EACH (Inst, constant, constants)
        count += constant->operand_count;
    return count;
}

// It gives up as soon as it knows, so it costs no more than the budget itself.
static bool copies_fit_budget(const Mover *mover, const NeedsVector *all_needs) {
    uint64_t budget = BASE_BUDGET + BUDGET_FACTOR * count_operands(&mover->constants);
    FOR_EACH (Needs, needs, all_needs)
        budget += BUDGET_FACTOR * ((uint64_t)needs->uses.count + needs->variables.count);
    uint64_t spent = 0;
    InstMap known = inst_map_create(mover->module);
    FOR_EACH (Needs, needs, all_needs) {
        inst_map_clear(&known);
        InstVector roots = needed_constants(mover->module->scratch, needs);
        FOR_EACH (Inst, root, &roots) {
            InstVector copied = take_unknown(mover, &known, root);
            spent += count_operands(&copied);
        }
        if (spent > budget)
            return false;
    }
    return true;
}

static bool is_worth_providing(const Mover *mover, const Inst *constant) {
    if (!type_is_plain_value(constant->type))
        return false;
    FOR_EACH_ID_OPERAND (use, constant)
        if (is_moving(mover, use->def))
            return true;
    return constant->operand_count > BUDGET_FACTOR;
}

static Inst *build_struct_of(Builder *builder, Inst *const *values, uint32_t count) {
    Inst **types = NEW_ARRAY(builder->module->scratch, Inst *, count);
    for (uint32_t at = 0; at < count; at++)
        types[at] = values[at]->type;
    Inst *type = type_new_struct(builder->module, types, count);
    return build_ids(builder, SpvOpCompositeConstruct, type, values, count);
}

static Function *create_provider(Mover *mover, const InstVector *constants) {
    Module *module = mover->module;
    mover->builder = helper_function_create(module, "constants", type_void(module), NULL, 0);
    InstVector values = {0};
    FOR_EACH (Inst, constant, constants)
        PUSH(module->scratch, &values, local_for(mover, constant));
    InstVector groups = {0};
    for (uint32_t first = 0; first < values.count; first += GROUP_SIZE) {
        uint32_t count = values.count - first < GROUP_SIZE ? values.count - first : GROUP_SIZE;
        PUSH(module->scratch, &groups,
             build_struct_of(&mover->builder, values.items + first, count));
    }
    Inst *result = build_struct_of(&mover->builder, groups.items, groups.count);
    build_return(&mover->builder, result);
    function_update_type(mover->builder.block->function, result->type);
    return mover->builder.block->function;
}

static void provide_constants(Mover *mover, const NeedsVector *all_needs) {
    Arena *scratch = mover->module->scratch;
    InstMap places = inst_map_create(mover->module);
    InstVector provided = {0};
    FOR_EACH (Needs, needs, all_needs) {
        InstVector roots = needed_constants(scratch, needs);
        FOR_EACH (Inst, root, &roots) {
            if (inst_map_get(&places, root) || !is_worth_providing(mover, root))
                continue;
            inst_map_set(&places, root, arena_copy(scratch, &provided.count, sizeof(uint32_t)));
            PUSH(scratch, &provided, root);
        }
    }
    if (provided.count)
        mover->provider = (Provider){create_provider(mover, &provided), places, NULL};
}

// Other classes belong to one entry point, or are shared between invocations.
static InstVector initialized_private_variables(const Mover *mover) {
    InstVector variables = {0};
    if (module_has_capability(mover->module, SpvCapabilityLinkage))
        return variables;
    FOR_EACH_GLOBAL (inst, mover->module)
        if (is_variable_in(inst, SpvStorageClassPrivate) &&
            is_moving(mover, variable_initializer(inst)))
            PUSH(mover->module->scratch, &variables, inst);
    return variables;
}

static void remove_unused(Mover *mover) {
    InstVector pending = mover->constants;
    FOR_EACH (Inst, constant, &pending) {
        if (inst_is_removed(constant) || constant->uses ||
            has_decoration(constant, SpvDecorationBuiltIn))
            continue;
        FOR_EACH_ID_OPERAND (use, constant)
            if (is_moving(mover, use->def))
                PUSH(mover->module->scratch, &pending, use->def);
        inst_remove(constant);
        mover->changed = true;
    }
}

bool localize_constants(Module *module, ConstantRule rule) {
    InstMap empty = inst_map_create(module);
    Mover mover = {
        .module = module, .rule = rule, .moving = empty, .locals = empty, .provider.places = empty};
    find_moving(&mover);
    if (!mover.constants.count)
        return false;
    InstVector initialized = initialized_private_variables(&mover);
    NeedsVector all_needs = {0};
    FOR_EACH_FUNCTION (function, module) {
        Needs needs = find_needs(&mover, function, &initialized);
        if (function->first && (needs.uses.count || needs.variables.count))
            PUSH(module->scratch, &all_needs, arena_copy(module->scratch, &needs, sizeof needs));
    }
    if (!copies_fit_budget(&mover, &all_needs))
        provide_constants(&mover, &all_needs);
    FOR_EACH (Needs, needs, &all_needs)
        meet_needs(&mover, needs);
    FOR_EACH (Inst, variable, &initialized)
        variable_set_initializer(variable, NULL);
    remove_unused(&mover);
    return mover.changed || initialized.count;
}
