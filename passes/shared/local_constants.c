#include "passes/shared/local_constants.h"

#include "ir/core/ir.h"

typedef struct Mover {
    Module *module;
    ConstantRule rule;
    InstMap moving;
    InstVector constants; // those that move
    InstMap locals;       // what stands for each in the current function
    Builder builder;
    bool changed;
} Mover;

static bool is_fixed_image_operand(const Operand *use) {
    ImageOperands operands = image_operands(use->user);
    if (use_index(use) <= IMAGE_OP_COORDINATE)
        return false;
    bool is_gather = use->user->op == SpvOpImageGather || use->user->op == SpvOpImageSparseGather;
    return use->def == operands.const_offset || use->def == operands.const_offsets ||
           use->def == operands.available_scope || use->def == operands.visible_scope ||
           (is_gather && use_index(use) == IMAGE_OP_THIRD);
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

// Operations on specialization constants can be chained to any depth.
static Inst *local_for(Mover *mover, Inst *constant) {
    InstVector stack = {0};
    PUSH(mover->module->scratch, &stack, constant);
    while (stack.count) {
        Inst *top = LAST(&stack);
        uint32_t height = stack.count;
        if (!inst_map_get(&mover->locals, top))
            FOR_EACH_ID_OPERAND (use, top)
                if (is_moving(mover, use->def) && !inst_map_get(&mover->locals, use->def))
                    PUSH(mover->module->scratch, &stack, use->def);
        if (stack.count > height)
            continue;
        if (!inst_map_get(&mover->locals, top))
            inst_map_set(&mover->locals, top, build_local(mover, top));
        stack.count--;
    }
    mover->changed = true;
    return inst_map_get(&mover->locals, constant);
}

static void store_initializer(Mover *mover, Inst *variable) {
    build_store(&mover->builder, variable, local_for(mover, variable_initializer(variable)));
}

static void localize_in(Mover *mover, Function *function, const InstVector *initialized) {
    inst_map_clear(&mover->locals);
    mover->builder = builder_at_start(function->first);
    FOR_EACH_FUNCTION_INST (inst, function) {
        FOR_EACH_ID_OPERAND (use, inst)
            if (is_moving(mover, use->def) && inst->op != SpvOpVariable && !use_needs_constant(use))
                use_set(use, local_for(mover, use->def));
    }
    FOR_EACH_LOCAL_VARIABLE (variable, function) {
        if (is_moving(mover, variable_initializer(variable))) {
            store_initializer(mover, variable);
            variable_set_initializer(variable, NULL);
        }
    }
    if (initialized->count && function_is_entry_point(function))
        FOR_EACH (Inst, variable, initialized)
            store_initializer(mover, variable);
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
    Mover mover = {.module = module, .rule = rule, .moving = empty, .locals = empty};
    find_moving(&mover);
    if (!mover.constants.count)
        return false;
    InstVector initialized = initialized_private_variables(&mover);
    FOR_EACH_FUNCTION (function, module)
        if (function->first)
            localize_in(&mover, function, &initialized);
    FOR_EACH (Inst, variable, &initialized)
        variable_set_initializer(variable, NULL);
    remove_unused(&mover);
    return mover.changed || initialized.count;
}
