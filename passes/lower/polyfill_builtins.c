// Replaces operations that GLSL lacks or types differently. Each polyfill is a function that looks
// at one instruction, and a row in the table at the end.

#include "ir/edit/lets.h"
#include "passes/lower/passes.h"
#include "passes/shared/retype.h"

// A function that stands for a bitcast.
typedef struct Cast {
    Function *function;
    const Inst *from;
} Cast;

typedef struct Polyfiller {
    Module *module;

    bool is_kernel; // and so has neither signed types nor GLSL's instructions
    bool has_tessellation_control;
    VECTOR(Cast) casts;
} Polyfiller;

static void replace_with(Inst *inst, Inst *value) {
    decorate_with_bits(value, inst->decorated & (DECORATED_RELAXED | DECORATED_NON_UNIFORM));
    inst_replace(inst, value);
}

// Atomics

enum { ATOMIC_VALUE = 3, EXCHANGE_VALUE = 4, EXCHANGE_COMPARATOR };

static bool polyfill_atomic_sub(Polyfiller *polyfiller, Inst *inst) {
    (void)polyfiller;
    if (inst->op != SpvOpAtomicISub)
        return false;
    Builder builder = builder_before(inst);
    inst_set_operand(inst, ATOMIC_VALUE,
                     BUILD(&builder, SpvOpSNegate, inst->type, operand(inst, ATOMIC_VALUE)));
    inst_set_op(inst, SpvOpAtomicIAdd);
    return true;
}

static bool may_be_written(const Inst *pointer) {
    const Inst *root = pointer_root(pointer);
    if (root->op == SpvOpImageTexelPointer)
        root = pointer_root(operand(root, 0));
    if (has_decoration(root, SpvDecorationNonWritable))
        return false;
    for (; is_access_chain(pointer); pointer = chain_base(pointer)) {
        const Inst *type = pointer_pointee(chain_base(pointer));
        for (uint32_t at = 0, member = 0; at < chain_index_count(pointer); at++) {
            if (type->op == SpvOpTypeStruct && constant_index(chain_index(pointer, at), &member) &&
                annotation_find(type, member, SpvDecorationNonWritable))
                return false;
            type = type_at_index(type, chain_index(pointer, at));
        }
    }
    return pointer_storage_class(pointer) != SpvStorageClassUniform ||
           !pointer_is_read_only(pointer);
}

static bool polyfill_atomic_load(Polyfiller *polyfiller, Inst *inst) {
    Module *module = polyfiller->module;
    if (inst->op != SpvOpAtomicLoad)
        return false;
    if (!type_is_int(inst->type) || !may_be_written(access_pointer(inst))) {
        module_warn(module, inst, "the atomic load %s stays, as an atomic or needs %s",
                    inst_describe(module, inst),
                    type_is_int(inst->type) ? "writable memory" : "an integer");
        return false;
    }
    inst_append(module, inst, ID(constant_scalar(module, inst->type, 0)));
    inst_set_op(inst, SpvOpAtomicOr);
    return true;
}

// The validator already holds the operands of both forms to the pointee's type.
static bool polyfill_compare_exchange(Polyfiller *polyfiller, Inst *inst) {
    (void)polyfiller;
    if (inst->op != SpvOpAtomicCompareExchangeWeak)
        return false;
    Builder builder = builder_before(inst);
    for (uint32_t at = EXCHANGE_VALUE; at <= EXCHANGE_COMPARATOR; at++)
        inst_set_operand(inst, at, build_bitcast(&builder, inst->type, operand(inst, at)));
    inst_set_op(inst, SpvOpAtomicCompareExchange);
    return true;
}

// Signed results

static Inst *signed_type_like(Module *module, const Inst *type) {
    return type_vector(module, type_i32(module), type_lane_count(type));
}

static bool is_signed_32(const Inst *type) {
    return type_is_signed(type) && type_width(type) == 32;
}

static Inst *build_integer_cast(Builder *builder, Inst *type, Inst *value) {
    return type_width(type) == type_width(value->type) ? build_bitcast(builder, type, value)
                                                       : BUILD(builder, SpvOpSConvert, type, value);
}

// Has an instruction give a signed 32-bit result, which is then converted to the type that it had.
static void give_signed_result(Module *module, Inst *inst) {
    if (is_signed_32(inst->type))
        return;
    Builder builder = builder_before(inst);
    Inst *result = build_ids(&builder, inst->op, signed_type_like(module, inst->type), NULL, 0);
    FOR_EACH_ID_OPERAND (use, inst)
        inst_append(module, result, ID(use->def));
    replace_with(inst, build_integer_cast(&builder, inst->type, result));
}

static bool polyfill_bit_count(Polyfiller *polyfiller, Inst *inst) {
    if (inst->op != SpvOpBitCount || polyfiller->is_kernel || is_signed_32(inst->type))
        return false;
    give_signed_result(polyfiller->module, inst);
    return true;
}

enum { QUERY_LEVEL = 1 };

static bool polyfill_image_size(Polyfiller *polyfiller, Inst *inst) {
    bool has_level = inst->op == SpvOpImageQuerySizeLod;
    if ((!has_level && inst->op != SpvOpImageQuerySize) || polyfiller->is_kernel)
        return false;
    Inst *level = has_level ? operand(inst, QUERY_LEVEL) : NULL;
    bool casts_level = level && type_is_int(level->type) && !is_signed_32(level->type);
    if (!casts_level && is_signed_32(inst->type))
        return false;
    if (casts_level) {
        Builder builder = builder_before(inst);
        inst_set_operand(inst, QUERY_LEVEL,
                         build_integer_cast(&builder, type_i32(polyfiller->module), level));
    }
    give_signed_result(polyfiller->module, inst);
    return true;
}

// Selects

static bool polyfill_vector_select(Polyfiller *polyfiller, Inst *inst) {
    if (inst->op != SpvOpSelect || select_condition(inst)->type->op != SpvOpTypeVector)
        return false;
    Builder builder = builder_before(inst);
    uint32_t count = type_lane_count(inst->type);
    Inst **lanes = NEW_ARRAY(polyfiller->module->scratch, Inst *, count);
    for (uint32_t lane = 0; lane < count; lane++) {
        Inst *condition = build_extract(&builder, select_condition(inst), lane);
        Inst *if_true = build_extract(&builder, select_if_true(inst), lane);
        Inst *if_false = build_extract(&builder, select_if_false(inst), lane);
        lanes[lane] = build_select(&builder, condition, if_true, if_false);
        decorate_with_bits(lanes[lane], inst->decorated & DECORATED_RELAXED);
    }
    replace_with(inst, build_ids(&builder, SpvOpCompositeConstruct, inst->type, lanes, count));
    return true;
}

// Barriers

enum { BARRIER_EXECUTION, BARRIER_SCOPE, BARRIER_SEMANTICS };

enum {
    ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
             SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
    BUFFERS = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsAtomicCounterMemoryMask |
              SpvMemorySemanticsCrossWorkgroupMemoryMask,
    IMAGES = SpvMemorySemanticsImageMemoryMask,
    GROUP_MEMORY = SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsSubgroupMemoryMask |
                   SpvMemorySemanticsOutputMemoryMask,
};

static void build_memory_barriers(Builder builder, Inst *scope, uint32_t semantics) {
    uint32_t how = semantics & ~(uint32_t)(BUFFERS | IMAGES | GROUP_MEMORY);
    if (!(how & ORDERS))
        how |= SpvMemorySemanticsAcquireReleaseMask;
    const uint32_t kinds[] = {semantics & BUFFERS, semantics & IMAGES};
    for (uint32_t at = 0; at < COUNT_OF(kinds); at++)
        if (kinds[at])
            BUILD(&builder, SpvOpMemoryBarrier, NULL, scope,
                  constant_u32(builder.module, how | kinds[at]));
}

static bool polyfill_barriers(Polyfiller *polyfiller, Inst *inst) {
    Module *module = polyfiller->module;
    uint32_t execution = 0;
    uint32_t semantics = 0;
    if (inst->op != SpvOpControlBarrier ||
        !constant_index(operand(inst, BARRIER_EXECUTION), &execution) ||
        !constant_index(operand(inst, BARRIER_SEMANTICS), &semantics) ||
        execution != SpvScopeWorkgroup || !(semantics & (BUFFERS | IMAGES)))
        return false;
    build_memory_barriers(builder_before(inst), operand(inst, BARRIER_SCOPE), semantics);
    // That model is strict about an acquire coming after the invocations have met.
    if (module_memory_model(module) == SpvMemoryModelVulkan)
        build_memory_barriers(builder_after(inst), operand(inst, BARRIER_SCOPE), semantics);

    // What GLSL's barrier() is: in a tessellation-control shader, it names no memory.
    uint32_t plain = semantics & ~(uint32_t)(BUFFERS | IMAGES);
    if (!(plain & GROUP_MEMORY) && polyfiller->has_tessellation_control)
        plain = 0;
    else if (!(plain & GROUP_MEMORY))
        plain = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
    if (!plain || !polyfiller->has_tessellation_control)
        inst_set_operand(inst, BARRIER_SCOPE,
                         constant_u32(module, plain ? SpvScopeWorkgroup : SpvScopeInvocation));
    inst_set_operand(inst, BARRIER_SEMANTICS, constant_u32(module, plain));
    return true;
}

// Bitcasts

static bool is_half_vector(const Inst *type) {
    return type_contains(type, CONTAINS_FLOAT16) && !type_contains(type, CONTAINS_ODD_NUMBER) &&
           (type_lane_count(type) == 2 || type_lane_count(type) == 4);
}

static Inst *build_vector_of(Builder *builder, Inst *type, Inst *const *parts, uint32_t count) {
    return count == 1 ? parts[0] : build_ids(builder, SpvOpCompositeConstruct, type, parts, count);
}

static Inst *build_unpacking(Builder *builder, Inst *type, Inst *value) {
    Module *module = builder->module;
    uint32_t count = type_lane_count(value->type);
    Inst *f32 = type_float(module, 32);
    Inst *words = build_bitcast(builder, type_vector(module, type_u32(module), count), value);
    Inst *pairs[2] = {0};
    for (uint32_t at = 0; at < count; at++) {
        Inst *word = count == 1 ? words : build_extract(builder, words, at);
        pairs[at] =
            BUILD_GLSL(builder, GLSLstd450UnpackHalf2x16, type_vector(module, f32, 2), word);
    }
    Inst *floats = build_vector_of(builder, type_vector(module, f32, 2 * count), pairs, count);
    return BUILD(builder, SpvOpFConvert, type, floats);
}

static Inst *build_packing(Builder *builder, Inst *type, Inst *value) {
    Module *module = builder->module;
    uint32_t count = type_lane_count(type);
    Inst *f32 = type_float(module, 32);
    Inst *floats = BUILD(builder, SpvOpFConvert, type_vector(module, f32, 2 * count), value);
    Inst *words[2] = {0};
    for (uint32_t at = 0; at < count; at++) {
        Inst *pair = floats;
        if (count > 1)
            pair = build_words(builder, SpvOpVectorShuffle, type_vector(module, f32, 2),
                               WORDS(ID(floats), ID(floats), LITERAL(2 * at), LITERAL(2 * at + 1)));
        words[at] = BUILD_GLSL(builder, GLSLstd450PackHalf2x16, type_u32(module), pair);
    }
    Inst *words_type = type_vector(module, type_u32(module), count);
    return build_bitcast(builder, type, build_vector_of(builder, words_type, words, count));
}

static Function *cast_function(Polyfiller *polyfiller, Inst *type, Inst *from) {
    for (uint32_t at = 0; at < polyfiller->casts.count; at++) {
        Cast cast = polyfiller->casts.items[at];
        if (cast.from == from && function_return_type(cast.function) == type)
            return cast.function;
    }
    bool unpacks = is_half_vector(type);
    Builder builder = helper_function_create(
        polyfiller->module, unpacks ? "bitcast_to_f16" : "bitcast_from_f16", type, INSTS(from));
    Function *function = builder.block->function;
    Inst *value = function->signature.first;
    build_return(&builder, unpacks ? build_unpacking(&builder, type, value)
                                   : build_packing(&builder, type, value));
    PUSH(polyfiller->module->scratch, &polyfiller->casts, (Cast){function, from});
    return function;
}

static bool polyfill_bitcast(Polyfiller *polyfiller, Inst *inst) {
    if (inst->op != SpvOpBitcast)
        return false;
    Inst *value = operand(inst, 0);
    if (value->type == inst->type) {
        if (!let_is_replaceable(inst, value))
            return false;
        let_replace(inst, value);
        return true;
    }
    bool is_packing = (is_half_vector(inst->type) && type_width(value->type) == 32) ||
                      (is_half_vector(value->type) && type_width(inst->type) == 32);
    if (!is_packing || polyfiller->is_kernel)
        return false;
    Function *cast = cast_function(polyfiller, inst->type, value->type);
    Builder builder = builder_before(inst);
    replace_with(inst, build_call(&builder, cast, INSTS(value)));
    return true;
}

// The table

// In the order of the POLYFILL_* bits.
#define POLYFILL_NAMES                                                                             \
    "atomic-sub, atomic-load, atomic-compare-exchange, bit-count, vector-select, barriers, "       \
    "image-size, bitcast"

static bool (*const polyfills[])(Polyfiller *polyfiller, Inst *inst) = {
    polyfill_atomic_sub,    polyfill_atomic_load, polyfill_compare_exchange, polyfill_bit_count,
    polyfill_vector_select, polyfill_barriers,    polyfill_image_size,       polyfill_bitcast,
};

const char *parse_polyfill_argument(FlagText flag, PolyfillArgument *argument) {
    argument->chosen = names_to_bits(POLYFILL_NAMES, flag.text);
    return argument->chosen ? NULL : "the names are " POLYFILL_NAMES;
}

bool polyfill_builtins(Module *module, const PolyfillArgument *argument) {
    uint32_t chosen = argument->chosen ? argument->chosen : UINT32_MAX;
    Polyfiller polyfiller = {
        .module = module,
        .is_kernel = module_has_capability(module, SpvCapabilityKernel),
        .has_tessellation_control = module_has_stage(module, SpvExecutionModelTessellationControl),
    };
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->type && type_contains(inst->type, CONTAINS_COOPERATIVE))
            continue;
        for (uint32_t row = 0; row < COUNT_OF(polyfills); row++) {
            if (chosen >> row & 1 && polyfills[row](&polyfiller, inst)) {
                changed = true;
                break;
            }
        }
    }
    return changed;
}
