#include "ir/eval/constant_values.h"

#include "ir/base/limits.h"
#include "ir/core/annotations.h"
#include "ir/core/constants.h"
#include "ir/eval/eval.h"
#include "ir/eval/fold.h"

enum { MAX_SPEC_OPERANDS = 3, MAX_CONSTITUENTS = MAX_INSTRUCTION_WORDS - 3 };

static const ConstantValue open = {.is_open = true}, zero = {0}, undefined = {.is_undefined = true};

uint64_t spec_scalar_default(const Inst *constant) {
    if (constant->op != SpvOpSpecConstant)
        return constant->op == SpvOpSpecConstantTrue;
    uint64_t high = constant->operand_count > 1 ? literal(constant, 1) : 0;
    return (high << 32 | literal(constant, 0)) & width_mask(type_width(constant->type));
}

const ConstantValue *constant_value_part(const ConstantValue *composite, uint32_t index) {
    if (!composite->parts)
        return composite->is_open ? &open : composite->is_undefined ? &undefined : &zero;
    index = composite->is_replicated ? 0 : index;
    return index < composite->part_count ? composite->parts[index] : &open;
}

static const ConstantValue *lane_of(const ConstantValue *value, const Inst *type, uint32_t lane) {
    return type_is_scalar(type) ? value : constant_value_part(value, lane);
}

static ConstantValue *value_create(Arena *arena, uint32_t part_count) {
    ConstantValue *value = NEW(arena, ConstantValue);
    value->parts = part_count ? NEW_ARRAY(arena, const ConstantValue *, part_count) : NULL;
    value->part_count = part_count;
    return value;
}

// An OpSpecConstantOp, with the values of its operands.
typedef struct Operation {
    Arena *arena;
    const Inst *inst;
    const ConstantValue *values[MAX_SPEC_OPERANDS];
    const Inst *types[MAX_SPEC_OPERANDS];
    uint32_t count;
    bool is_folding; // so what depends on the device stays open
} Operation;

static const ConstantValue *insert(const Operation *operation, const ConstantValue *into,
                                   const Inst *type, uint32_t at) {
    if (at == operation->inst->operand_count)
        return operation->values[INSERT_OBJECT];
    uint32_t index = literal(operation->inst, at);
    uint32_t count =
        into->parts && !into->is_replicated ? into->part_count : type_element_count(type);
    if (index >= count || count > MAX_CONSTITUENTS)
        return &open;
    ConstantValue *value = value_create(operation->arena, count);
    for (uint32_t i = 0; i < count; i++)
        value->parts[i] = constant_value_part(into, i);
    value->parts[index] = insert(operation, value->parts[index], type_element(type, index), at + 1);
    return value;
}

static const ConstantValue *shuffled_lane(const Operation *operation, uint32_t lane) {
    uint32_t first_count = type_lane_count(operation->types[0]);
    lane = literal(operation->inst, SPEC_FIRST_OPERAND + SHUFFLE_FIRST_LANE + lane);
    if (lane == UNDEFINED_LANE)
        return &undefined;
    bool is_second = lane >= first_count;
    return constant_value_part(operation->values[is_second], is_second ? lane - first_count : lane);
}

// What SPIR-V leaves undefined, such as a division by zero, has zero for its bits.
static const ConstantValue *computed_lane(const Operation *operation, SpvOp op, uint32_t lane) {
    const ConstantValue *inputs[MAX_SPEC_OPERANDS] = {&open, &open, &open};
    for (uint32_t i = 0; i < operation->count; i++)
        inputs[i] = lane_of(operation->values[i], operation->types[i], lane);
    if (op == SpvOpSelect)
        return inputs[0]->is_open ? &open : inputs[inputs[0]->bits ? 1 : 2];
    Numeric operands[MAX_SPEC_OPERANDS] = {0}, result;
    bool is_undefined = false;
    for (uint32_t i = 0; i < operation->count; i++) {
        if (inputs[i]->is_open || !numeric_shape(type_scalar(operation->types[i]), &operands[i]))
            return &open;
        operands[i].lanes[0] = inputs[i]->bits;
        is_undefined |= inputs[i]->is_undefined;
    }
    if (!numeric_shape(type_scalar(operation->inst->type), &result) ||
        !eval_op(op, operands, operation->count, &result))
        return &open;
    bool has_floats = result.kind == NUMBER_FLOAT || operands->kind == NUMBER_FLOAT;
    if (operation->is_folding && has_floats && op != SpvOpBitcast && op != SpvOpQuantizeToF16 &&
        !(module_has_default_floats(inst_module(operation->inst)) &&
          numeric_is_portable(operands) && numeric_is_portable(&result)))
        return &open;
    ConstantValue *value = value_create(operation->arena, 0);
    value->bits = result.undefined ? 0 : result.lanes[0];
    value->is_undefined = is_undefined || result.undefined;
    return value;
}

static const ConstantValue *operate(const ConstantEvaluator *evaluator, const Inst *inst) {
    Operation operation = {.arena = evaluator->values.module->scratch,
                           .inst = inst,
                           .is_folding = evaluator->leaves_open};
    FOR_EACH_ID_OPERAND (use, inst) {
        if (operation.count == MAX_SPEC_OPERANDS || !use->def->type)
            return &open;
        operation.types[operation.count] = use->def->type;
        operation.values[operation.count++] = inst_map_get(&evaluator->values, use->def);
    }
    SpvOp op = (SpvOp)literal(inst, SPEC_OPCODE);
    const ConstantValue *first = operation.values[0];
    if (op == SpvOpCompositeExtract) {
        for (uint32_t at = SPEC_FIRST_OPERAND + EXTRACT_FIRST_INDEX; at < inst->operand_count; at++)
            first = constant_value_part(first, literal(inst, at));
        return first;
    }
    if (op == SpvOpCompositeInsert)
        return insert(&operation, operation.values[INSERT_COMPOSITE], inst->type,
                      SPEC_FIRST_OPERAND + INSERT_FIRST_INDEX);
    if (op == SpvOpSelect && type_is_scalar(operation.types[0]))
        return first->is_open ? &open : operation.values[first->bits ? 1 : 2];
    if (op != SpvOpVectorShuffle && op != SpvOpBitcast &&
        !(grammar_opcode(op)->traits & TRAIT_COMPONENTWISE))
        return &open;
    if (type_is_scalar(inst->type))
        return computed_lane(&operation, op, 0);
    if (inst->type->op != SpvOpTypeVector || type_lane_count(inst->type) > MAX_CONSTITUENTS)
        return &open;
    ConstantValue *value = value_create(operation.arena, type_lane_count(inst->type));
    for (uint32_t lane = 0; lane < value->part_count; lane++)
        value->parts[lane] = op == SpvOpVectorShuffle ? shuffled_lane(&operation, lane)
                                                      : computed_lane(&operation, op, lane);
    return value;
}

static bool spec_scalar_bits(const ConstantEvaluator *evaluator, const Inst *inst, uint64_t *bits) {
    const Annotation *id = annotation_find(inst, NO_MEMBER, SpvDecorationSpecId);
    for (uint32_t i = 0; id && i < evaluator->pinned_count; i++) {
        if (evaluator->pinned[i].spec_id == id->words[0]) {
            *bits = evaluator->pinned[i].bits;
            *bits =
                type_is_bool(inst->type) ? *bits != 0 : *bits & width_mask(type_width(inst->type));
            return true;
        }
    }
    *bits = spec_scalar_default(inst);
    return !evaluator->leaves_open;
}

static bool is_replicated(const Inst *inst) {
    return inst->op == SpvOpConstantCompositeReplicateEXT ||
           inst->op == SpvOpSpecConstantCompositeReplicateEXT;
}

static bool has_parts(const Inst *inst) {
    return inst->op == SpvOpConstantComposite || inst->op == SpvOpSpecConstantComposite ||
           is_replicated(inst);
}

// Its operands have their values.
static const ConstantValue *evaluate(const ConstantEvaluator *evaluator, const Inst *inst) {
    const ConstantValue *result =
        inst->op == SpvOpSpecConstantOp ? operate(evaluator, inst) : &open;
    if (result != &open)
        return result;
    ConstantValue *value =
        value_create(evaluator->values.module->scratch, has_parts(inst) ? inst->operand_count : 0);
    value->constant = (Inst *)inst;
    value->is_replicated = is_replicated(inst) || (value->part_count == 1 &&
                                                   type_contains(inst->type, CONTAINS_COOPERATIVE));
    value->is_undefined = is_undef(inst);
    for (uint32_t i = 0; i < value->part_count; i++)
        value->parts[i] = inst_map_get(&evaluator->values, operand(inst, i));
    if (is_spec_scalar(inst))
        value->is_open = !spec_scalar_bits(evaluator, inst, &value->bits);
    else if (!has_parts(inst) && !is_undef(inst) && inst->op != SpvOpConstantNull)
        value->is_open = !constant_bits(inst, &value->bits);
    return value;
}

// Operations can be chained to any depth.
const ConstantValue *constant_value(ConstantEvaluator *evaluator, const Inst *constant) {
    InstMap *values = &evaluator->values;
    VECTOR(const Inst *) stack = {0};
    for (const Inst *top = constant; !inst_map_get(values, constant);) {
        uint32_t height = stack.count;
        bool is_done = inst_map_get(values, top) != NULL;
        if (!is_done && (has_parts(top) || top->op == SpvOpSpecConstantOp))
            FOR_EACH_ID_OPERAND (use, top)
                if (!inst_map_get(values, use->def))
                    PUSH(values->module->scratch, &stack, use->def);
        if (stack.count == height && !is_done)
            inst_map_set(values, top, (void *)evaluate(evaluator, top));
        stack.count -= stack.count == height && height;
        top = stack.count ? LAST(&stack) : constant;
    }
    return inst_map_get(values, constant);
}

bool constant_lane_bits(ConstantEvaluator *evaluator, const Inst *constant, uint32_t lane,
                        uint64_t *bits) {
    if (constant_bits(constant, bits))
        return true;
    const ConstantValue *value = lane_of(constant_value(evaluator, constant), constant->type, lane);
    bool is_known = !value->is_open && !value->is_undefined;
    *bits = is_known ? value->bits : 0;
    return is_known;
}
