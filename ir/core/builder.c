#include "ir/core/builder.h"

#include "ir/core/constants.h"
#include "ir/core/features.h"

Builder builder_before(Inst *inst) {
    return (Builder){inst_module(inst), inst->block, inst, inst->location};
}

static Builder builder_in(Block *block, Inst *before) {
    const Inst *neighbour = before ? before : block->last;
    return (Builder){block->module, block, before, neighbour ? neighbour->location : NULL};
}

Builder builder_at_start(Block *block) {
    return builder_in(block, block_body(block));
}

Builder builder_at_end(Block *block) {
    return builder_in(block,
                      block->last && inst_has(block->last, TRAIT_TERMINATOR) ? block->last : NULL);
}

Builder builder_after(Inst *inst) {
    if (inst->op == SpvOpFunctionParameter)
        return builder_at_start(inst_function(inst)->first);
    if (!inst_is_global(inst) && (inst->op == SpvOpPhi || inst->op == SpvOpVariable))
        return builder_at_start(inst->block);
    return (Builder){inst_module(inst), inst->block, inst->next, inst->location};
}

Inst *builder_insert(Builder *builder, Inst *inst) {
    inst->location = builder->location;
    inst_insert(builder->block, builder->before, inst);
    return inst;
}

Inst *build_words(Builder *builder, SpvOp op, Inst *type, const Word *words, uint32_t count) {
    return builder_insert(builder, inst_create_with(builder->module, op, type, words, count));
}

// `head`, then `ids`.
static Inst *build_with_head(Builder *builder, SpvOp op, Inst *type, const Word *head,
                             uint32_t head_count, Inst *const *ids, uint32_t count) {
    Inst *inst = inst_create(builder->module, op, type, head_count + count);
    for (uint32_t i = 0; i < head_count; i++)
        inst_set_word(inst, i, head[i]);
    for (uint32_t i = 0; i < count; i++)
        operand_link(&inst->operands[head_count + i], ids[i]);
    inst_refresh_traits(inst);
    return builder_insert(builder, inst);
}

Inst *build_ids(Builder *builder, SpvOp op, Inst *type, Inst *const *ids, uint32_t count) {
    return build_with_head(builder, op, type, NULL, 0, ids, count);
}

Inst *build_glsl(Builder *builder, enum GLSLstd450 op, Inst *type, Inst *const *arguments,
                 uint32_t count) {
    Inst *set = module_glsl_import(builder->module);
    return build_with_head(builder, SpvOpExtInst, type, WORDS(ID(set), LITERAL(op)), arguments,
                           count);
}

Inst *build_load(Builder *builder, Inst *pointer) {
    return BUILD(builder, SpvOpLoad, pointer_pointee(pointer), pointer);
}

Inst *build_store(Builder *builder, Inst *pointer, Inst *value) {
    return BUILD(builder, SpvOpStore, NULL, pointer, value);
}

Inst *build_access_chain(Builder *builder, Inst *base, Inst *const *indices, uint32_t count) {
    if (!count)
        return base;
    Inst *pointee = pointer_pointee(base);
    for (uint32_t i = 0; i < count; i++)
        pointee = type_at_index(pointee, indices[i]);
    Inst *type = type_pointer(builder->module, pointer_storage_class(base), pointee);
    return build_with_head(builder, SpvOpAccessChain, type, WORDS(ID(base)), indices, count);
}

Inst *build_extract(Builder *builder, Inst *composite, uint32_t index) {
    return build_words(builder, SpvOpCompositeExtract, type_element(composite->type, index),
                       WORDS(ID(composite), LITERAL(index)));
}

Inst *build_insert(Builder *builder, Inst *object, Inst *composite, uint32_t index) {
    return build_words(builder, SpvOpCompositeInsert, composite->type,
                       WORDS(ID(object), ID(composite), LITERAL(index)));
}

Inst *build_bitcast(Builder *builder, Inst *type, Inst *value) {
    return value->type == type ? value : BUILD(builder, SpvOpBitcast, type, value);
}

Inst *build_splat(Builder *builder, Inst *scalar, uint32_t count) {
    if (count == 1)
        return scalar;
    Inst *type = type_vector(builder->module, scalar->type, count);
    Inst *splat = inst_create(builder->module, SpvOpCompositeConstruct, type, count);
    for (uint32_t i = 0; i < count; i++)
        operand_link(&splat->operands[i], scalar);
    return builder_insert(builder, splat);
}

Inst *build_select(Builder *builder, Inst *condition, Inst *if_true, Inst *if_false) {
    if (builder->module->version < SPIRV_VERSION(1, 4) && type_is_scalar(condition->type))
        condition = build_splat(builder, condition, type_lane_count(if_true->type));
    return BUILD(builder, SpvOpSelect, if_true->type, condition, if_true, if_false);
}

Inst *build_call(Builder *builder, Function *callee, Inst *const *arguments, uint32_t count) {
    return build_with_head(builder, SpvOpFunctionCall, function_return_type(callee),
                           WORDS(ID(callee->def)), arguments, count);
}

Inst *build_branch(Builder *builder, Block *target) {
    return BUILD(builder, SpvOpBranch, NULL, target->label);
}

Inst *build_conditional(Builder *builder, Inst *condition, Block *if_true, Block *if_false) {
    return BUILD(builder, SpvOpBranchConditional, NULL, condition, if_true->label, if_false->label);
}

Inst *build_return(Builder *builder, Inst *value) {
    return build_ids(builder, value ? SpvOpReturnValue : SpvOpReturn, NULL, &value, value ? 1 : 0);
}

Inst *phi_create(Block *block, Inst *type, uint32_t expected_count) {
    Inst *phi = inst_create(block->module, SpvOpPhi, type, 2 * expected_count);
    phi->operand_count = 0;
    inst_insert(block, block->first, phi);
    return phi;
}

static Inst *variable_create(Module *module, SpvStorageClass storage_class, Inst *store_type) {
    Inst *type = type_pointer(module, storage_class, store_type);
    return inst_create_with(module, SpvOpVariable, type, WORDS(LITERAL(storage_class)));
}

Inst *local_variable_create(Function *function, Inst *store_type) {
    Inst *variable = variable_create(function->module, SpvStorageClassFunction, store_type);
    inst_insert(function->first, function->first->first, variable);
    return variable;
}

Inst *global_variable_create(Module *module, SpvStorageClass storage_class, Inst *store_type) {
    Inst *variable = variable_create(module, storage_class, store_type);
    inst_insert(module_globals(module), NULL, variable);
    return variable;
}

Inst *build_logical_copy(Builder *builder, Inst *type, Inst *value) {
    if (value->type == type)
        return value;
    uint32_t count = type_element_count(type);
    if (builder->module->version >= SPIRV_VERSION(1, 4) || !count)
        return BUILD(builder, SpvOpCopyLogical, type, value);
    Inst **elements = NEW_ARRAY(builder->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] =
            build_logical_copy(builder, type_element(type, i), build_extract(builder, value, i));
    return build_ids(builder, SpvOpCompositeConstruct, type, elements, count);
}

Inst *build_index_u32(Builder *builder, Inst *integer) {
    Inst *u32 = type_u32(builder->module);
    uint32_t value = 0;
    if (constant_index(integer, &value))
        return constant_u32(builder->module, value);
    return type_width(integer->type) == 32 ? build_bitcast(builder, u32, integer)
                                           : BUILD(builder, SpvOpSConvert, u32, integer);
}

Inst *build_length_u32(Builder *builder, Inst *length) {
    if (is_spec_constant(length) && type_width(length->type) < 32)
        return BUILD(builder, SpvOpUConvert, type_u32(builder->module), length);
    return build_index_u32(builder, length);
}

Inst *build_product_u32(Builder *builder, Inst *a, Inst *b) {
    uint32_t a_value = 0;
    uint32_t b_value = 0;
    bool a_is_known = constant_index(a, &a_value);
    bool b_is_known = constant_index(b, &b_value);
    if (a_is_known && b_is_known)
        return constant_u32(builder->module, a_value * b_value);
    if (a_value == 1 || b_value == 1)
        return a_value == 1 ? b : a;
    return BUILD(builder, SpvOpIMul, a->type, a, b);
}

void build_demote(Builder *builder) {
    build_ids(builder, SpvOpDemoteToHelperInvocation, NULL, NULL, 0);
    module_add_capability(builder->module, SpvCapabilityDemoteToHelperInvocation);
    if (builder->module->version < SPIRV_VERSION(1, 6))
        module_add_extension(builder->module, "SPV_EXT_demote_to_helper_invocation");
}
