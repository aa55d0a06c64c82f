// SPIRV-Cross writes a value out in the expression that uses it. This passes through a variable
// each value for which that goes wrong:
//
// - a load that would be repeated in a loop which changes the memory;
// - the result of a function that ESSL makes lowp or mediump, along with the expression around it;
// - the constant base of a bit field, for which Mesa picks mediump;
// - a struct or an array that is built in one block and used in another, as HLSL has braces only
//   in a declaration;
// - an index into a row-major matrix, which for MSL must hold no brackets.

#include "ir/analysis/pointers.h"
#include "passes/lower/passes.h"
#include "passes/shared/spills.h"

// Loads

// Both are found by walking backwards.
typedef struct Lookahead {
    InstMap horizons;    // by a value: the end of the last loop that it, or a user, is carried into
    InstMap next_writes; // by a local variable, or by the function for all other memory
} Lookahead;

static const Inst *memory_key(const Inst *pointer, const Function *function) {
    const Inst *root = pointer_root(pointer);
    return is_variable_in(root, SpvStorageClassFunction) ? root : function->def;
}

static void note_writes(Lookahead *ahead, const Inst *inst) {
    Block *block = inst->block;
    bool is_call = inst->op == SpvOpFunctionCall;
    if (!is_call && !inst_has(inst, TRAIT_WRITES | TRAIT_CLOBBERS))
        return;
    if (inst->op != SpvOpStore)
        inst_map_set(&ahead->next_writes, block->function->def, block);
    FOR_EACH_ID_OPERAND (use, inst)
        if (has_value(use->def) && type_is_pointer(use->def->type))
            inst_map_set(&ahead->next_writes, memory_key(use->def, block->function), block);
}

static Block *later_of(Block *a, Block *b) {
    return !a || (b && b->order > a->order) ? b : a;
}

static void pass_horizon_on(Lookahead *ahead, const Inst *user) {
    FOR_EACH_ID_OPERAND (use, user) {
        const Inst *value = use->def;
        if (!has_value(value) || !value->block->label || value->op == SpvOpVariable)
            continue;
        Block *horizon =
            later_of(inst_map_get(&ahead->horizons, value), inst_map_get(&ahead->horizons, user));
        for (const Block *loop = innermost_loop(user->block);
             loop && loop->order > value->block->order; loop = loop->loop)
            horizon = later_of(horizon, block_merge_target(loop));
        if (horizon)
            inst_map_set(&ahead->horizons, value, horizon);
    }
}

static bool goes_stale(const Lookahead *ahead, const Inst *inst) {
    const Block *horizon = inst_map_get(&ahead->horizons, inst);
    if (!horizon || (inst->op != SpvOpLoad && inst->op != SpvOpImageRead) ||
        (inst->op == SpvOpLoad && pointer_is_read_only(access_pointer(inst))))
        return false;
    const Block *write =
        inst_map_get(&ahead->next_writes, memory_key(operand(inst, 0), inst_function(inst)));
    return write && write->order < horizon->order;
}

// The others

static bool has_low_precision(const Inst *inst) {
    if (inst->decorated & DECORATED_RELAXED)
        return false;
    switch (glsl_op(inst)) {
    case GLSLstd450FindILsb:
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb:
    case GLSLstd450UnpackHalf2x16:
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8: return true;
    default: return inst->op == SpvOpBitCount;
    }
}

static bool is_built_for_another_block(const Inst *inst) {
    if (inst->op != SpvOpCompositeConstruct || !type_is_aggregate(inst->type))
        return false;
    FOR_EACH_USE (use, inst)
        if (use->user->block != inst->block)
            return true;
    return false;
}

// The index by which a chain picks a component's column in a row-major matrix, or NULL.
static Inst *row_major_column(Inst *chain) {
    if (!is_access_chain(chain) || !type_is_scalar(pointer_pointee(chain)))
        return NULL;
    PointerPath path = pointer_path(chain);
    const Inst *type = pointer_pointee(path.root);
    bool is_row_major = false;
    for (uint32_t at = 0, member = 0; type && at < path.count; at++) {
        if (type->op == SpvOpTypeMatrix)
            return is_row_major ? path.indices[at] : NULL;
        if (type->op == SpvOpTypeStruct && constant_index(path.indices[at], &member))
            is_row_major = annotation_find(type, member, SpvDecorationRowMajor);
        type = type_at_index(type, path.indices[at]);
    }
    return NULL;
}

static void find_values(Lookahead *ahead, Function *function, InstVector *values) {
    Module *module = function->module;
    const Cfg *cfg = function_cfg(function);
    uint32_t is_column = module_new_mark(module);
    for (uint32_t at = cfg->count; at-- > 0;) {
        FOR_EACH_INST_REVERSE (inst, cfg->blocks[at]) {
            if ((goes_stale(ahead, inst) || has_low_precision(inst) ||
                 is_built_for_another_block(inst) || inst_is_marked(inst, is_column)) &&
                inst->op != SpvOpPhi && inst->uses && can_spill(inst))
                PUSH(module->scratch, values, inst);
            note_writes(ahead, inst);
            pass_horizon_on(ahead, inst);
            Inst *column = row_major_column(inst);
            if (column)
                inst_mark_only(column, is_column);
        }
    }
}

static void pin(Spiller *spiller, Inst *value) {
    UseVector uses = {0};
    FOR_EACH_USE (use, value)
        PUSH(inst_module(value)->scratch, &uses, use);
    Builder builder = builder_after(value);
    Inst *pinned = build_reload(spiller, &builder, value);
    FOR_EACH (Operand, use, &uses)
        use_set(use, pinned);
}

static bool pin_constant_base(Spiller *spiller, Inst *inst) {
    if ((inst->op != SpvOpBitFieldInsert && inst->op != SpvOpBitFieldSExtract &&
         inst->op != SpvOpBitFieldUExtract) ||
        !is_constant(operand(inst, 0)) || !can_spill(operand(inst, 0)))
        return false;
    Builder builder = builder_before(inst);
    inst_set_operand(inst, 0, build_reload(spiller, &builder, operand(inst, 0)));
    return true;
}

bool pin_values(Module *module) {
    Spiller spiller = spiller_create(module);
    Lookahead ahead = {inst_map_create(module), inst_map_create(module)};
    InstVector values = {0};
    FOR_EACH_FUNCTION (function, module)
        if (function->first)
            find_values(&ahead, function, &values);
    FOR_EACH (Inst, value, &values)
        pin(&spiller, value);
    bool changed = values.count != 0;
    FOR_EACH_MODULE_INST (inst, module)
        changed |= pin_constant_base(&spiller, inst);
    return changed;
}
