// Computes with 32-bit floats in place of 16-bit ones, unless the device has the feature f16.
//
// Each result is rounded to 16 bits, so the values stay those of halves. A buffer that holds one
// becomes words over the same bytes. The old types are left for --sweep-globals.

#include "ir/core/intern.h"
#include "passes/lower/passes.h"
#include "passes/shared/word_buffers.h"
#include "passes/target/target_options.h"

typedef struct Widener {
    Module *module;
    InstMap widened; // types and constants
} Widener;

static bool is_half(const Inst *type) {
    return type && type_is_float(type) && type_contains(type, CONTAINS_FLOAT16);
}

static bool holds_half(const Inst *variable) {
    return variable->op == SpvOpVariable && variable_store_type(variable) &&
           type_contains(variable_store_type(variable), CONTAINS_FLOAT16);
}

static bool is_buffer_of_halves(const Inst *inst) {
    return holds_half(inst) && buffer_block_type(inst);
}

// Obstacles

static const char *global_obstacle(const Inst *inst) {
    if (inst->op == SpvOpTypeImage && is_half(operand(inst, IMAGE_SAMPLED_TYPE)))
        return "an image has such texels";
    if (inst_has(inst, TRAIT_TYPE) &&
        type_contains(inst, CONTAINS_COOPERATIVE | CONTAINS_POINTER) &&
        type_contains(inst, CONTAINS_FLOAT16))
        return "a cooperative matrix or a pointer goes with them";
    if (is_spec_constant(inst) && type_contains(inst->type, CONTAINS_FLOAT16))
        return "one is a specialization constant";
    if (!holds_half(inst) || buffer_block_type(inst) ||
        is_variable_in(inst, SpvStorageClassPrivate))
        return NULL;
    return is_variable_in(inst, SpvStorageClassWorkgroup) &&
                   !has_decoration(variable_store_type(inst), SpvDecorationBlock)
               ? NULL
               : "the host or another stage sees them outside a buffer";
}

static const char *operation_obstacle(const Inst *inst) {
    if (decoration_value(inst, SpvDecorationFPRoundingMode, SpvFPRoundingModeRTE) !=
        SpvFPRoundingModeRTE)
        return "one is not rounded to the nearest";
    if (inst_has(inst, TRAIT_ATOMIC) && is_half(pointer_pointee(access_pointer(inst))))
        return "one is atomic";
    if (inst->op != SpvOpBitcast || is_half(inst->type) == is_half(operand(inst, 0)->type))
        return NULL;
    return type_width(is_half(inst->type) ? operand(inst, 0)->type : inst->type) == 32
               ? NULL
               : "their bits are cast to numbers that are not of 32 bits";
}

static const char *find_obstacle(Module *module, const Inst **where) {
    const char *obstacle = NULL;
    if (module_addressing_model(module) != SpvAddressingModelLogical)
        return "the module has addresses";
    FOR_EACH_GLOBAL (inst, module)
        if (!obstacle && (obstacle = global_obstacle(inst)))
            *where = inst;
    FOR_EACH_MODULE_INST (inst, module)
        if (!obstacle && (obstacle = operation_obstacle(inst)))
            *where = inst;
    return obstacle;
}

// Types and constants

static Inst *widen_type(Widener *widener, Inst *type);

// A layout would no longer fit, and no buffer holds such a type any more.
static Inst *build_wide_type(Widener *widener, Inst *type) {
    Module *module = widener->module;
    if (type->op == SpvOpTypeFloat)
        return is_half(type) ? type_float(module, 32) : type;
    Word *words = NEW_ARRAY(module->scratch, Word, type->operand_count);
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, type->operand_count);
    bool differs = false;
    for (uint32_t at = 0; at < type->operand_count; at++) {
        words[at] = operand_word(type, at);
        if (words[at].def && inst_has(words[at].def, TRAIT_TYPE))
            words[at].def = widen_type(widener, words[at].def);
        parts[at] = words[at].def;
        differs |= parts[at] != operand(type, at);
    }
    if (!differs)
        return type;
    if (type->op == SpvOpTypeArray) // a new one, as OpCopyLogical needs two that differ
        return type_new_array(module, parts[0], parts[1], 0);
    if (type->op != SpvOpTypeStruct)
        return type_shared(module, type->op, words, type->operand_count);
    Inst *wide = type_new_struct(module, parts, type->operand_count);
    FOR_EACH_ANNOTATION (annotation, type)
        if (annotation->kind == ANNOTATION_NAME)
            annotation_copy(module, annotation, wide, annotation->member);
    return wide;
}

static Inst *widen_type(Widener *widener, Inst *type) {
    Inst *wide = inst_map_get(&widener->widened, type);
    if (!wide)
        inst_map_set(&widener->widened, type, wide = build_wide_type(widener, type));
    return wide;
}

static Inst *widen_constant(Widener *widener, Inst *constant);

static Inst *build_wide_constant(Widener *widener, Inst *constant) {
    Module *module = widener->module;
    Inst *type = widen_type(widener, constant->type);
    uint64_t bits = 0;
    if (is_undef(constant))
        return constant_undef(module, type);
    if (constant->op == SpvOpConstantNull)
        return constant_null(module, type);
    if (constant_bits(constant, &bits))
        return constant_scalar(module, type, float_to_bits(float_from_bits(bits, 16), 32));
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, constant->operand_count);
    for (uint32_t at = 0; at < constant->operand_count; at++)
        parts[at] = widen_constant(widener, operand(constant, at));
    return intern_with_ids(module, constant->op, type, NULL, parts, constant->operand_count);
}

// Anything but a constant or an undefined value that holds a half stands for itself.
static Inst *widen_constant(Widener *widener, Inst *constant) {
    if (!(is_constant(constant) || is_undef(constant)) ||
        !type_contains(constant->type, CONTAINS_FLOAT16))
        return constant;
    Inst *wide = inst_map_get(&widener->widened, constant);
    if (!wide)
        inst_map_set(&widener->widened, constant, wide = build_wide_constant(widener, constant));
    return wide;
}

static void widen_inst(Widener *widener, Inst *inst) {
    if (inst->type)
        inst->type = widen_type(widener, inst->type);
    FOR_EACH_ID_OPERAND (use, inst) {
        Inst *wide = inst_has(use->def, TRAIT_TYPE) ? widen_type(widener, use->def)
                                                    : widen_constant(widener, use->def);
        if (wide != use->def)
            inst_set_operand(inst, use_index(use), wide);
    }
}

// Rounding and casts

// The word of two lanes, of which the second may be past the end.
static Inst *build_packed_pair(Builder *builder, Inst *value, uint32_t first) {
    Module *module = builder->module;
    uint32_t count = type_lane_count(value->type);
    Inst *type = type_vector(module, type_scalar(value->type), 2);
    if (count == 1)
        value = build_splat(builder, value, 2);
    else if (count != 2)
        value = build_words(
            builder, SpvOpVectorShuffle, type,
            WORDS(ID(value), ID(value), LITERAL(first), LITERAL(first + (first + 1 < count))));
    return BUILD_GLSL(builder, GLSLstd450PackHalf2x16, type_u32(module), value);
}

static InstVector build_packed(Builder *builder, Inst *value) {
    InstVector words = {0};
    for (uint32_t lane = 0; lane < type_lane_count(value->type); lane += 2)
        PUSH(builder->module->scratch, &words, build_packed_pair(builder, value, lane));
    return words;
}

static Inst *build_joined(Builder *builder, Inst *type, const InstVector *parts) {
    return parts->count == 1
               ? parts->items[0]
               : build_ids(builder, SpvOpCompositeConstruct, type, parts->items, parts->count);
}

static Inst *build_unpacked(Builder *builder, Inst *type, InstVector words) {
    Inst *pair = type_vector(builder->module, type_scalar(type), 2);
    for (uint32_t at = 0; at < words.count; at++)
        words.items[at] = BUILD_GLSL(builder, GLSLstd450UnpackHalf2x16, pair, words.items[at]);
    if (type_lane_count(type) % 2)
        LAST(&words) = build_extract(builder, LAST(&words), 0);
    return build_joined(builder, type, &words);
}

// OpQuantizeToF16 would lose the denormals, which reach up to 0.00006.
static Inst *build_rounded(Builder *builder, Inst *value) {
    if (value->type->op != SpvOpTypeMatrix)
        return build_unpacked(builder, value->type, build_packed(builder, value));
    InstVector columns = {0};
    for (uint32_t at = 0; at < type_element_count(value->type); at++)
        PUSH(builder->module->scratch, &columns,
             build_rounded(builder, build_extract(builder, value, at)));
    return build_joined(builder, value->type, &columns);
}

static void round_result(Inst *inst) {
    Builder builder = builder_after(inst);
    Inst *stand_in = build_words(&builder, SpvOpCopyObject, inst->type, WORDS(LITERAL(0)));
    inst_replace_uses(inst, stand_in);
    builder = builder_before(stand_in);
    inst_replace(stand_in, build_rounded(&builder, inst));
}

static void cast_from_halves(Inst *cast) {
    Builder builder = builder_before(cast);
    InstVector words = build_packed(&builder, operand(cast, 0));
    Inst *type = type_vector(builder.module, type_u32(builder.module), words.count);
    inst_replace(cast, build_bitcast(&builder, cast->type, build_joined(&builder, type, &words)));
}

static void cast_to_halves(Inst *cast) {
    Builder builder = builder_before(cast);
    Module *module = builder.module;
    uint32_t count = type_lane_count(operand(cast, 0)->type);
    Inst *bits =
        build_bitcast(&builder, type_vector(module, type_u32(module), count), operand(cast, 0));
    InstVector words = {0};
    for (uint32_t at = 0; at < count; at++)
        PUSH(module->scratch, &words, count == 1 ? bits : build_extract(&builder, bits, at));
    inst_replace(cast, build_unpacked(&builder, cast->type, words));
}

static bool may_need_rounding(const Inst *inst) {
    return (inst->op >= SpvOpConvertSToF && inst->op <= SpvOpFConvert) ||
           (inst->op >= SpvOpFAdd && inst->op <= SpvOpDot) || inst->op == SpvOpExtInst ||
           inst_has(inst, TRAIT_DERIVATIVE) || inst->op == SpvOpGroupNonUniformFAdd ||
           inst->op == SpvOpGroupNonUniformFMul || inst->op == SpvOpFmaKHR;
}

// These are now rounded only at their end.
static bool has_several_steps(const Inst *inst) {
    return inst->op == SpvOpExtInst ||
           (inst->op >= SpvOpVectorTimesMatrix && inst->op != SpvOpOuterProduct);
}

typedef struct Repairs {
    InstVector results, conversions, casts_from_halves, casts_to_halves;
} Repairs;

// While the types still tell the halves from the rest.
static Repairs list_repairs(Module *module) {
    Repairs repairs = {0};
    FOR_EACH_MODULE_INST (inst, module) {
        if (is_half(inst->type) && may_need_rounding(inst))
            PUSH(module->scratch, &repairs.results, inst);
        if (inst->op == SpvOpFConvert)
            PUSH(module->scratch, &repairs.conversions, inst);
        if (inst->op == SpvOpBitcast && is_half(inst->type) != is_half(operand(inst, 0)->type))
            PUSH(module->scratch,
                 is_half(inst->type) ? &repairs.casts_to_halves : &repairs.casts_from_halves, inst);
    }
    return repairs;
}

static void widen_code(Module *module) {
    Repairs repairs = list_repairs(module);
    Widener widener = {module, inst_map_create(module)};
    InstVector variables = globals_where(module, holds_half);
    FOR_EACH (Inst, variable, &variables)
        widen_inst(&widener, variable);
    FOR_EACH_FUNCTION (function, module) {
        widen_inst(&widener, function->def);
        FOR_EACH_PARAMETER (parameter, function)
            widen_inst(&widener, parameter);
        FOR_EACH_FUNCTION_INST (inst, function)
            widen_inst(&widener, inst);
    }
    FOR_EACH (Inst, inst, &repairs.results) {
        if (has_several_steps(inst))
            module_host_changes(module)->lowers_precision = true;
        round_result(inst);
    }
    FOR_EACH (Inst, cast, &repairs.casts_from_halves)
        cast_from_halves(cast);
    FOR_EACH (Inst, cast, &repairs.casts_to_halves)
        cast_to_halves(cast);
    FOR_EACH (Inst, conversion, &repairs.conversions)
        if (conversion->type == operand(conversion, 0)->type)
            inst_replace(conversion, operand(conversion, 0));
}

static bool is_half_type(const Inst *inst) {
    return inst->op == SpvOpTypeFloat && is_half(inst);
}

bool widen_halves(Module *module, const PassOptions *options) {
    if (options->features & FEATURE_F16 || !globals_where(module, is_half_type).count)
        return false;
    InstVector buffers = globals_where(module, is_buffer_of_halves);
    const Inst *where = NULL;
    const char *obstacle = find_obstacle(module, &where);
    bool changed = !obstacle && expose_accesses(module, &buffers);
    BufferLowerer lowerer = buffer_lowerer_create(module);
    FOR_EACH (Inst, buffer, &buffers)
        obstacle = obstacle ? obstacle : buffer_obstacle(&lowerer, buffer, &where);
    if (obstacle) {
        module_warn(module, where, "16-bit floats are left as they are, as %s", obstacle);
        return changed;
    }
    FOR_EACH (Inst, buffer, &buffers)
        buffer_lower_to_words(&lowerer, buffer);
    widen_code(module);
    return true;
}
