#include "passes/shared/words.h"

#include "ir/core/ir.h"

static Inst *build_with_constant(Builder *builder, SpvOp op, Inst *value, uint32_t constant) {
    return BUILD(builder, op, value->type, value, constant_u32(builder->module, constant));
}

static Inst *build_scaled(Builder *builder, Inst *value, uint32_t factor) {
    return build_product_u32(builder, value, constant_u32(builder->module, factor));
}

// One value of a list of one; otherwise a vector of them.
static Inst *build_lanes(Builder *builder, Inst *const *lanes, uint32_t count) {
    if (count == 1)
        return lanes[0];
    Inst *type = type_vector(builder->module, lanes[0]->type, count);
    return build_ids(builder, SpvOpCompositeConstruct, type, lanes, count);
}

static Inst *build_lane(Builder *builder, Inst *value, uint32_t lane) {
    return value->type->op == SpvOpTypeVector ? build_extract(builder, value, lane) : value;
}

static Inst *type_words(Module *module, uint32_t count) {
    return type_vector(module, type_u32(module), count);
}

// Addresses

Address build_address_step(Builder *builder, const WordBuffer *buffer, Address address, Inst *index,
                           uint32_t stride) {
    uint32_t known = 0;
    if (constant_index(index, &known))
        return address_plus(address, known * stride);
    uint32_t unit = address.dynamic ? address.unit : buffer->element_bytes;
    while (stride % unit)
        unit /= 2;
    Inst *step = build_scaled(builder, build_index_u32(builder, index), stride / unit);
    if (address.dynamic) {
        Inst *before = build_scaled(builder, address.dynamic, address.unit / unit);
        step = BUILD(builder, SpvOpIAdd, step->type, before, step);
    }
    return (Address){step, unit, address.bytes};
}

Inst *build_address_quotient(Builder *builder, Address address, uint32_t divisor) {
    if (!address.dynamic)
        return constant_u32(builder->module, address.bytes / divisor);
    uint32_t unit = address.unit < divisor ? address.unit : divisor;
    Inst *units = build_scaled(builder, address.dynamic, address.unit / unit);
    if (address.bytes >= unit)
        units = build_with_constant(builder, SpvOpIAdd, units, address.bytes / unit);
    if (unit == divisor)
        return units;
    return build_with_constant(builder, SpvOpShiftRightLogical, units,
                               lowest_set_bit(divisor / unit));
}

static bool remainder_is_known(Address address, uint32_t modulus) {
    return !address.dynamic || address.unit >= modulus;
}

// Which piece of `size` bytes the address is at, within its piece of `modulus` bytes.
static Inst *build_position(Builder *builder, Address address, uint32_t size, uint32_t modulus) {
    if (remainder_is_known(address, modulus))
        return constant_u32(builder->module, address.bytes % modulus / size);
    return build_with_constant(builder, SpvOpBitwiseAnd,
                               build_address_quotient(builder, address, size), modulus / size - 1);
}

static bool is_aligned(Address address, uint32_t alignment) {
    return remainder_is_known(address, alignment) && address.bytes % alignment == 0;
}

Inst *build_buffer_pointer(Builder *builder, const WordBuffer *buffer, Inst *const *indices,
                           uint32_t count) {
    Arena *scratch = builder->module->scratch;
    InstVector path = {0};
    for (uint32_t at = 0; at < buffer->descriptor_count; at++)
        PUSH(scratch, &path, buffer->descriptor[at]);
    for (uint32_t at = 0; at < count; at++)
        PUSH(scratch, &path, indices[at]);
    Inst *pointer = build_access_chain(builder, buffer->variable, path.items, path.count);
    if (buffer->non_uniform && buffer->descriptor_count)
        decorate_with_bits(pointer, DECORATED_NON_UNIFORM);
    return pointer;
}

static Inst *build_pointer_to(Builder *builder, const WordBuffer *buffer, Address address,
                              uint32_t size) {
    Inst *indices[3] = {constant_u32(builder->module, 0)};
    uint32_t count = 1;
    indices[count++] = build_address_quotient(builder, address, buffer->element_bytes);
    if (size < buffer->element_bytes)
        indices[count++] = build_position(builder, address, size, buffer->element_bytes);
    return build_buffer_pointer(builder, buffer, indices, count);
}

Inst *build_word_pointer(Builder *builder, const WordBuffer *buffer, Address address) {
    return build_pointer_to(builder, buffer, address, WORD_BYTES);
}

// Pointers

bool module_can_split_pointers(const Module *module) {
    return module_has_capability(module, SpvCapabilityInt64) ||
           module->version >= SPIRV_VERSION(1, 5) ||
           module_has_extension(module, "SPV_KHR_physical_storage_buffer");
}

Inst *build_pointer_from_words(Builder *builder, Inst *type, Inst *words) {
    if (!module_has_capability(builder->module, SpvCapabilityInt64))
        return build_bitcast(builder, type, words);
    Inst *number = build_bitcast(builder, type_int(builder->module, 64, false), words);
    return BUILD(builder, SpvOpConvertUToPtr, type, number);
}

static Inst *build_words_from_wide(Builder *builder, Inst *value) {
    Module *module = builder->module;
    if (type_is_pointer(value->type) && module_has_capability(module, SpvCapabilityInt64))
        value = BUILD(builder, SpvOpConvertPtrToU, type_int(module, 64, false), value);
    return build_bitcast(builder, type_words(module, 2), value);
}

// Loads

static Inst *build_piece_load(Builder *builder, const WordBuffer *buffer, Address address,
                              uint32_t size) {
    return build_load_with(builder, build_pointer_to(builder, buffer, address, size),
                           buffer->operands);
}

static Inst *build_bit_offset(Builder *builder, Address address) {
    return build_scaled(builder, build_position(builder, address, 1, WORD_BYTES), 8);
}

static Inst *build_shift(Builder *builder, SpvOp op, Inst *word, Inst *amount) {
    uint32_t known = 0;
    if (constant_index(amount, &known) && !known)
        return word;
    return BUILD(builder, op, word->type, word, amount);
}

static Inst *build_wide_load(Builder *builder, const WordBuffer *buffer, Address address,
                             Inst *type) {
    Inst *low = build_piece_load(builder, buffer, address, WORD_BYTES);
    Inst *high = build_piece_load(builder, buffer, address_plus(address, WORD_BYTES), WORD_BYTES);
    Inst *words = build_lanes(builder, INSTS(low, high));
    return type_is_pointer(type) ? build_pointer_from_words(builder, type, words)
                                 : build_bitcast(builder, type, words);
}

// A half from the low bits of a word. Where halves are for storage only, it stays a float for now.
static Inst *build_half_from_word(Builder *builder, Inst *half, Inst *word) {
    Module *module = builder->module;
    if (!type_is_storage_only(half))
        return build_extract(builder, build_bitcast(builder, type_vector(module, half, 2), word),
                             0);
    Inst *pair = type_vector(module, type_float(module, 32), 2);
    return build_extract(builder, BUILD_GLSL(builder, GLSLstd450UnpackHalf2x16, pair, word), 0);
}

// Narrow numbers may allow nothing but conversion, so a vector is put together at 32 bits.
static Inst *build_narrow_load(Builder *builder, const WordBuffer *buffer, Address address,
                               Inst *type, uint32_t stride) {
    Inst **lanes = NEW_ARRAY(builder->module->scratch, Inst *, type_lane_count(type));
    Inst *word = NULL;
    uint32_t count = type_lane_count(type);
    for (uint32_t lane = 0; lane < count; lane++) {
        Address at = address_plus(address, lane * stride);
        if (!word || !remainder_is_known(at, WORD_BYTES) || at.bytes % WORD_BYTES < stride)
            word = build_piece_load(builder, buffer, at, WORD_BYTES);
        lanes[lane] =
            build_shift(builder, SpvOpShiftRightLogical, word, build_bit_offset(builder, at));
        if (type_is_float(type))
            lanes[lane] = build_half_from_word(builder, type_scalar(type), lanes[lane]);
    }
    Inst *value = build_lanes(builder, lanes, count);
    if (type_is_float(type))
        return value->type == type ? value : BUILD(builder, SpvOpFConvert, type, value);
    return BUILD(builder, type_is_signed(type) ? SpvOpSConvert : SpvOpUConvert, type, value);
}

Inst *build_words_load(Builder *builder, const WordBuffer *buffer, Address address, Inst *type,
                       uint32_t stride) {
    uint32_t width = type_is_pointer(type) ? 64 : type_width(type);
    uint32_t count = type_lane_count(type);
    if (width < 32)
        return build_narrow_load(builder, buffer, address, type, stride);
    if (width == 32 && stride == WORD_BYTES && count * stride == buffer->element_bytes &&
        is_aligned(address, buffer->element_bytes))
        return build_bitcast(builder, type,
                             build_piece_load(builder, buffer, address, buffer->element_bytes));

    Inst **lanes = NEW_ARRAY(builder->module->scratch, Inst *, type_lane_count(type));
    for (uint32_t lane = 0; lane < count; lane++) {
        Address at = address_plus(address, lane * stride);
        lanes[lane] = width == 64 ? build_wide_load(builder, buffer, at, type_scalar(type))
                                  : build_piece_load(builder, buffer, at, WORD_BYTES);
    }
    return build_bitcast(builder, type, build_lanes(builder, lanes, count));
}

// Stores

static void build_word_store(Builder *builder, const WordBuffer *buffer, Address address,
                             Inst *word) {
    build_store_with(builder, build_word_pointer(builder, buffer, address), word, buffer->operands);
}

// Other invocations may be storing the word's other bytes, so only atomics are safe.
static void build_partial_store(Builder *builder, const WordBuffer *buffer, Address address,
                                Inst *bits, uint32_t size) {
    Module *module = builder->module;
    Inst *shift = build_bit_offset(builder, address);
    uint32_t mask = (1U << 8 * size) - 1;
    uint32_t known = 0;
    Inst *keep = NULL;
    if (constant_index(shift, &known)) {
        keep = constant_u32(module, ~(mask << known));
    } else {
        keep = build_shift(builder, SpvOpShiftLeftLogical, constant_u32(module, mask), shift);
        keep = BUILD(builder, SpvOpNot, keep->type, keep);
    }
    bits = build_shift(builder, SpvOpShiftLeftLogical, bits, shift);

    // Vulkan's memory model has Device scope only with a further capability.
    bool is_vulkan = module_memory_model(module) == SpvMemoryModelVulkan;
    Inst *scope = constant_u32(module, is_vulkan ? SpvScopeQueueFamily : SpvScopeDevice);
    bool is_volatile = is_vulkan && buffer->operands.mask & SpvMemoryAccessVolatileMask;
    Inst *relaxed = constant_u32(module, is_volatile ? SpvMemorySemanticsVolatileMask : 0);
    Inst *pointer = build_word_pointer(builder, buffer, address);
    BUILD(builder, SpvOpAtomicAnd, bits->type, pointer, scope, relaxed, keep);
    BUILD(builder, SpvOpAtomicOr, bits->type, pointer, scope, relaxed, bits);
}

// A half, or a float that holds one, in the low bits of a word whose other bits are zero.
static Inst *build_word_from_half(Builder *builder, Inst *value) {
    Module *module = builder->module;
    Inst *pair = build_lanes(builder, INSTS(value, constant_scalar(module, value->type, 0)));
    return type_width(value->type) == 16
               ? build_bitcast(builder, type_u32(module), pair)
               : BUILD_GLSL(builder, GLSLstd450PackHalf2x16, type_u32(module), pair);
}

static void build_narrow_store(Builder *builder, const WordBuffer *buffer, Address address,
                               Inst *value, uint32_t stride) {
    Module *module = builder->module;
    uint32_t count = type_lane_count(value->type);
    uint32_t size = type_width(value->type) / 8;
    bool is_float = type_is_float(value->type);
    if (!is_float)
        value = BUILD(builder, SpvOpUConvert, type_words(module, count), value);
    else if (type_is_storage_only(value->type))
        value = BUILD(builder, SpvOpFConvert, type_vector(module, type_float(module, 32), count),
                      value);

    // Neighbours that are known to share a word are stored together.
    Inst *bits = NULL;
    uint32_t gathered = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        Inst *next = build_lane(builder, value, lane);
        next = is_float ? build_word_from_half(builder, next) : next;
        next =
            build_shift(builder, SpvOpShiftLeftLogical, next, constant_u32(module, 8 * gathered));
        bits = gathered ? BUILD(builder, SpvOpBitwiseOr, next->type, bits, next) : next;
        gathered += size;
        Address end = address_plus(address, lane * stride + size);
        if (lane + 1 < count && stride == size && remainder_is_known(end, WORD_BYTES) &&
            !is_aligned(end, WORD_BYTES))
            continue;
        Address start = address_plus(address, lane * stride + size - gathered);
        if (gathered == WORD_BYTES)
            build_word_store(builder, buffer, start, bits);
        else
            build_partial_store(builder, buffer, start, bits, gathered);
        gathered = 0;
    }
}

void build_words_store(Builder *builder, const WordBuffer *buffer, Address address, Inst *value,
                       uint32_t stride) {
    uint32_t width = type_is_pointer(value->type) ? 64 : type_width(value->type);
    uint32_t count = type_lane_count(value->type);
    if (width < 32) {
        build_narrow_store(builder, buffer, address, value, stride);
        return;
    }
    if (width == 32)
        value = build_bitcast(builder, type_words(builder->module, count), value);
    for (uint32_t lane = 0; lane < count; lane++) {
        Inst *words = build_lane(builder, value, lane);
        if (width == 64)
            words = build_words_from_wide(builder, words);
        for (uint32_t word = 0; word < width / 32; word++)
            build_word_store(builder, buffer,
                             address_plus(address, lane * stride + word * WORD_BYTES),
                             build_lane(builder, words, word));
    }
}
