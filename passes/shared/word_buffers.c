#include "passes/shared/word_buffers.h"

#include "ir/core/ir.h"

BufferLowerer buffer_lowerer_create(Module *module) {
    return (BufferLowerer){.module = module,
                           .layouts = layouts_create(module),
                           .retyper = retyper_create(module),
                           .helpers = inst_map_create(module)};
}

static uint32_t element_bytes(const Inst *variable) {
    return buffer_is_storage(variable) ? WORD_BYTES : WORD_VECTOR_BYTES;
}

bool buffer_is_words(BufferLowerer *lowerer, const Inst *variable) {
    const Inst *block = buffer_block_type(variable);
    if (block->operand_count != 1)
        return false;
    Placed array = placed_member(&lowerer->layouts, block, 0);
    if (array.offset || !type_is_array(array.type) ||
        (buffer_is_storage(variable) && array.type->op != SpvOpTypeRuntimeArray))
        return false;
    const Inst *element = type_element(array.type, 0);
    return placed_stride(array) == element_bytes(variable) && type_is_int(element) &&
           !type_is_signed(element) && type_width(element) == 32 &&
           type_lane_count(element) * WORD_BYTES == element_bytes(variable);
}

// Obstacles

static bool atomic_works_on_words(const Inst *atomic, const Inst *type) {
    return type_is_scalar(type) && type_width(type) == 32 &&
           (type_is_int(type) || atomic->op == SpvOpAtomicLoad || atomic->op == SpvOpAtomicStore ||
            atomic->op == SpvOpAtomicExchange);
}

static const char *access_obstacle(const Inst *variable, const Operand *use) {
    Module *module = inst_module(variable);
    const Inst *user = use->user;
    const Inst *type = pointer_pointee(use->def);
    const char *name = opcode_name(user->op);
    bool moves_value = user->op == SpvOpLoad || user->op == SpvOpStore;
    if (!use_is_direct_access(use))
        return arena_format(module->scratch, "%s takes a pointer into it", name);
    if (!moves_value && user->op != SpvOpArrayLength && !inst_has(user, TRAIT_ATOMIC))
        return arena_format(module->scratch, "%s needs its type", name);
    if (inst_has(user, TRAIT_ATOMIC) && !atomic_works_on_words(user, type))
        return arena_format(module->scratch, "%s on its type has no form for 32-bit words", name);
    if (!moves_value)
        return NULL;
    if (pointer_path(use->def).count < descriptor_depth(variable) ||
        type_contains(type, CONTAINS_RUNTIME_ARRAY))
        return "it is accessed as a whole";
    if (type_contains(type, CONTAINS_POINTER) && !module_can_split_pointers(module))
        return "the module has no way to make a pointer from words";
    if (type_is_storage_only(type) && !type_is_scalar(type) && type->op != SpvOpTypeVector)
        return "its 16-bit matrices are enabled for storage only";
    return NULL;
}

const char *buffer_obstacle(BufferLowerer *lowerer, const Inst *variable, const Inst **where) {
    Placed block = {.type = buffer_block_type(variable)};
    if (!placed_is_complete(&lowerer->layouts, block))
        return "its layout is incomplete or misaligned, or it holds more than numbers";
    if (placed_size(&lowerer->layouts, block) > UINT32_MAX)
        return "it is larger than 4 GiB";
    if (variable_initializer(variable) || has_decoration(variable, SpvDecorationLinkageAttributes))
        return "it has an initializer or other modules link to it";
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses) {
        const char *obstacle = access_obstacle(variable, use);
        if (obstacle) {
            *where = use->user;
            return obstacle;
        }
    }
    return NULL;
}

// The new type

static bool all_members_have(Module *module, const Inst *type, SpvDecoration kind) {
    bool *has = NEW_ARRAY(module->scratch, bool, type->operand_count);
    FOR_EACH_ANNOTATION (annotation, type)
        if (annotation->kind == kind && annotation->member < type->operand_count)
            has[annotation->member] = true;
    return type->operand_count && !memchr(has, false, type->operand_count);
}

static Inst *spec_operation(Module *module, SpvOp op, Inst *a, uint32_t b) {
    Inst *second = constant_scalar(module, a->type, b);
    Inst *result = inst_create_with(module, SpvOpSpecConstantOp, a->type,
                                    WORDS(LITERAL(op), ID(a), ID(second)));
    inst_insert(module_globals(module), NULL, result);
    return result;
}

// How many 4-vectors cover a uniform buffer; NULL if it has no fixed size.
static Inst *uniform_length(BufferLowerer *lowerer, Inst *block) {
    Module *module = lowerer->module;
    if (type_contains(block, CONTAINS_RUNTIME_ARRAY))
        return NULL;
    // Offsets are fixed, so only an array at the very end can grow by specialization.
    Placed last = {.type = block};
    uint32_t offset = 0;
    while (last.type->op == SpvOpTypeStruct && last.type->operand_count) {
        const Inst *type = last.type;
        last = placed_member(&lowerer->layouts, type, 0);
        for (uint32_t member = 1; member < type->operand_count; member++)
            if (placed_member(&lowerer->layouts, type, member).offset >= last.offset)
                last = placed_member(&lowerer->layouts, type, member);
        offset += last.offset;
    }
    if (type_is_array(last.type) && is_spec_constant(array_length(last.type))) {
        Inst *bytes =
            spec_operation(module, SpvOpIMul, array_length(last.type), placed_stride(last));
        bytes = spec_operation(module, SpvOpIAdd, bytes, offset + WORD_VECTOR_BYTES - 1);
        return spec_operation(module, SpvOpSDiv, bytes, WORD_VECTOR_BYTES);
    }
    uint64_t size = placed_size(&lowerer->layouts, (Placed){.type = block});
    uint64_t length = round_up(size, WORD_VECTOR_BYTES) / WORD_VECTOR_BYTES;
    return constant_u32(module, length ? (uint32_t)length : 1);
}

static Inst *words_array(BufferLowerer *lowerer, const Inst *variable) {
    Module *module = lowerer->module;
    if (!buffer_is_storage(variable)) {
        Inst *length = uniform_length(lowerer, buffer_block_type(variable));
        Inst *vector = type_vector(module, type_u32(module), 4);
        return type_new_array(module, vector, length, WORD_VECTOR_BYTES);
    }
    if (!lowerer->words)
        lowerer->words = type_new_array(module, type_u32(module), NULL, WORD_BYTES);
    return lowerer->words;
}

static Inst *words_block(BufferLowerer *lowerer, const Inst *variable) {
    Module *module = lowerer->module;
    const Inst *old = buffer_block_type(variable);
    Inst *block = type_new_struct(module, INSTS(words_array(lowerer, variable)));
    FOR_EACH_ANNOTATION (annotation, old)
        if (annotation->member == NO_MEMBER)
            annotation_copy(module, annotation, block, NO_MEMBER);
    // A block with no instance name puts its members in GLSL's global scope, where they must
    // differ.
    if (inst_name(variable))
        set_member_name(block, 0, "words");
    decorate_member_with(block, 0, SpvDecorationOffset, 0);

    if (type_contains(old, CONTAINS_COHERENT))
        decorate_member(block, 0, SpvDecorationCoherent);
    if (type_contains(old, CONTAINS_VOLATILE))
        decorate_member(block, 0, SpvDecorationVolatile);
    const SpvDecoration promises[] = {SpvDecorationNonWritable, SpvDecorationNonReadable,
                                      SpvDecorationRestrict};
    for (uint32_t at = 0; at < COUNT_OF(promises); at++)
        if (all_members_have(module, old, promises[at]))
            decorate_member(block, 0, promises[at]);
    return block;
}

static Inst *with_block(Module *module, const Inst *type, Inst *block) {
    if (!type_is_array(type))
        return block;
    Inst *element = with_block(module, type_element(type, 0), block);
    return type_new_array(module, element, type->op == SpvOpTypeArray ? array_length(type) : NULL,
                          0);
}

// Accesses

static void lower_atomic(Builder *builder, Inst *atomic, Inst *pointer) {
    Module *module = builder->module;
    bool compares =
        atomic->op == SpvOpAtomicCompareExchange || atomic->op == SpvOpAtomicCompareExchangeWeak;
    uint32_t first_value = compares ? 4 : 3; // after the pointer, the scope and the semantics
    Word words[6] = {ID(pointer)};
    uint32_t count = 1;
    for (; count < atomic->operand_count && count < COUNT_OF(words); count++) {
        Inst *value = operand(atomic, count);
        words[count] =
            ID(count < first_value ? value : build_bitcast(builder, type_u32(module), value));
    }
    Inst *result =
        build_words(builder, atomic->op, atomic->type ? type_u32(module) : NULL, words, count);
    if (atomic->type)
        inst_replace(atomic, build_bitcast(builder, atomic->type, result));
    else
        inst_remove(atomic);
}

static void lower_array_length(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                               Inst *query, Address address, const Inst *block) {
    Module *module = lowerer->module;
    Placed array = placed_member(&lowerer->layouts, block, literal(query, 1));
    Inst *u32 = type_u32(module);
    Inst *pointer = build_buffer_pointer(builder, buffer, NULL, 0);
    Inst *length = build_words(builder, SpvOpArrayLength, u32, WORDS(ID(pointer), LITERAL(0)));

    uint32_t offset = address.bytes + array.offset;
    uint32_t unit = buffer->element_bytes;
    while (offset % unit || placed_stride(array) % unit)
        unit /= 2;
    length = build_product_u32(builder, length, constant_u32(module, buffer->element_bytes / unit));
    if (offset) {
        // A binding that ends before the array gives it no elements.
        Inst *start = constant_u32(module, offset / unit);
        Inst *end = BUILD_GLSL(builder, GLSLstd450UMax, u32, length, start);
        length = BUILD(builder, SpvOpISub, u32, end, start);
    }
    if (placed_stride(array) != unit)
        length = BUILD(builder, SpvOpUDiv, u32, length,
                       constant_u32(module, placed_stride(array) / unit));
    if (query->type != u32)
        length = BUILD(builder, SpvOpUConvert, query->type, length);
    inst_replace(query, length);
}

static void lower_access(BufferLowerer *lowerer, WordBuffer buffer, Inst *block, Inst *access) {
    Builder builder = builder_before(access);
    PointerPath path = pointer_path(access_pointer(access));
    buffer.descriptor = path.indices;
    buffer.non_uniform = path.non_uniform;

    Placed placed = {.type = block};
    Address address = {0};
    for (uint32_t at = buffer.descriptor_count; at < path.count; at++) {
        uint32_t member = 0;
        if (placed.type->op == SpvOpTypeStruct)
            constant_index(path.indices[at], &member);
        else
            address = build_address_step(&builder, &buffer, address, path.indices[at],
                                         placed_stride(placed));
        placed = placed_part(&lowerer->layouts, placed, member);
        address = address_plus(address, placed.offset);
    }

    if (access->op == SpvOpArrayLength) {
        lower_array_length(lowerer, &builder, &buffer, access, address, placed.type);
        return;
    }
    if (inst_has(access, TRAIT_ATOMIC)) {
        lower_atomic(&builder, access, build_word_pointer(&builder, &buffer, address));
        return;
    }
    buffer.operands = memory_operands(access);
    buffer.operands.mask &= ~(uint32_t)SpvMemoryAccessAlignedMask;
    if (access->op == SpvOpStore) {
        build_value_store(lowerer, &builder, &buffer, address, placed, store_value(access));
        inst_remove(access);
        return;
    }
    placed.type = access->type; // which may be integers of the same shape
    Inst *value = build_value_load(lowerer, &builder, &buffer, address, placed);
    decorate_with_bits(value, access->decorated & DECORATED_NON_UNIFORM);
    inst_replace(access, value);
}

void buffer_lower_to_words(BufferLowerer *lowerer, Inst *variable) {
    Module *module = lowerer->module;
    Inst *old_block = buffer_block_type(variable);
    Inst *block = words_block(lowerer, variable);
    WordBuffer buffer = {.variable = variable,
                         .descriptor_count = descriptor_depth(variable),
                         .element_bytes = element_bytes(variable)};
    UseVector uses = variable_accesses(variable);
    variable->type = type_pointer(module, pointer_storage_class(variable),
                                  with_block(module, variable_store_type(variable), block));
    undecorate(variable, SpvDecorationRelaxedPrecision);

    inst_map_clear(&lowerer->helpers);
    bool stores_narrow = false;
    FOR_EACH (Operand, use, &uses) {
        Inst *access = use->user;
        stores_narrow |= access->op == SpvOpStore &&
                         type_contains(store_value(access)->type,
                                       CONTAINS_INT8 | CONTAINS_INT16 | CONTAINS_FLOAT16);
        lower_access(lowerer, buffer, old_block, access);
    }
    remove_unused_chains(variable);
    if (stores_narrow) { // by atomics, which read
        undecorate(variable, SpvDecorationNonReadable);
        undecorate_member(block, 0, SpvDecorationNonReadable);
    }
}
