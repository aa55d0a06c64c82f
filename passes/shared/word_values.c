#include "passes/shared/word_values.h"

#include "ir/core/ir.h"

// A function that loads or stores an aggregate. Its parameters are the descriptor indices, the
// address in units, and any value.
typedef struct Helper {
    Function *function;
    Placed placed;
    Inst *value_type; // NULL for a load
    uint32_t unit;
    WordBuffer buffer;
    struct Helper *next;
} Helper;

// Loads where `value` is NULL, and otherwise stores and returns NULL.
static Inst *build_access(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                          Address address, Placed placed, Inst *value);

static Inst *build_parts(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                         Address address, Placed placed, Inst *value) {
    uint32_t count = type_element_count(placed.type);
    Inst **parts = NEW_ARRAY(lowerer->module->scratch, Inst *, count);
    for (uint32_t index = 0; index < count; index++) {
        Placed part = placed_part(&lowerer->layouts, placed, index);
        parts[index] = build_access(lowerer, builder, buffer, address_plus(address, part.offset),
                                    part, value ? build_extract(builder, value, index) : NULL);
    }
    return value ? NULL : build_ids(builder, SpvOpCompositeConstruct, placed.type, parts, count);
}

static Inst *build_loop(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                        Address address, Placed placed, Inst *value) {
    Retyper *retyper = &lowerer->retyper;
    Placed element = placed_part(&lowerer->layouts, placed, 0);
    Inst *local = value ? build_array_spill(retyper, builder, value)
                        : array_local_create(retyper, builder->block->function, placed.type);
    CountedLoop loop = build_element_loop(builder, placed.type);
    Builder body = builder_at_end(loop.body);
    address = build_address_step(&body, buffer, address, loop.counter, placed_stride(placed));
    if (value) {
        Inst *stored = build_load(&body, build_access_chain(&body, local, INSTS(loop.counter)));
        return build_access(lowerer, &body, buffer, address, element, stored);
    }
    Inst *loaded = build_access(lowerer, &body, buffer, address, element, NULL);
    build_element_store(retyper, &body, local, loop.counter, loaded);
    return build_convert(retyper, builder, placed.type, build_load(builder, local));
}

static Inst *build_composite(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                             Address address, Placed placed, Inst *value) {
    return array_needs_loop(placed.type)
               ? build_loop(lowerer, builder, buffer, address, placed, value)
               : build_parts(lowerer, builder, buffer, address, placed, value);
}

static Function *create_helper(BufferLowerer *lowerer, const Helper *helper) {
    Module *module = lowerer->module;
    WordBuffer buffer = helper->buffer;
    InstVector types = {0};
    for (uint32_t at = 0; at <= buffer.descriptor_count; at++)
        PUSH(module->scratch, &types, type_u32(module));
    if (helper->value_type)
        PUSH(module->scratch, &types, helper->value_type);
    Inst *result = helper->value_type ? type_void(module) : helper->placed.type;
    Builder builder =
        helper_function_create(module, helper->value_type ? "store_words" : "load_words", result,
                               types.items, types.count);

    Function *function = builder.block->function;
    InstVector parameters = {0};
    FOR_EACH_PARAMETER (parameter, function)
        PUSH(module->scratch, &parameters, parameter);
    buffer.descriptor = parameters.items;
    Address address = {parameters.items[buffer.descriptor_count], helper->unit, 0};
    Inst *value = helper->value_type ? LAST(&parameters) : NULL;
    build_return(&builder,
                 build_composite(lowerer, &builder, &buffer, address, helper->placed, value));
    return function;
}

static bool helpers_equal(const Helper *a, const Helper *b) {
    return a->value_type == b->value_type && a->unit == b->unit &&
           a->placed.matrix_stride == b->placed.matrix_stride &&
           a->placed.row_major == b->placed.row_major &&
           a->buffer.non_uniform == b->buffer.non_uniform &&
           a->buffer.operands.mask == b->buffer.operands.mask &&
           a->buffer.operands.scope == b->buffer.operands.scope;
}

static Function *helper_for(BufferLowerer *lowerer, Helper wanted) {
    wanted.next = inst_map_get(&lowerer->helpers, wanted.placed.type);
    for (const Helper *helper = wanted.next; helper; helper = helper->next)
        if (helpers_equal(helper, &wanted))
            return helper->function;
    wanted.function = create_helper(lowerer, &wanted);
    inst_map_set(&lowerer->helpers, wanted.placed.type,
                 arena_copy(lowerer->module->scratch, &wanted, sizeof wanted));
    return wanted.function;
}

static Inst *build_helper_call(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                               Address address, Placed placed, Inst *value) {
    Arena *scratch = lowerer->module->scratch;
    uint32_t unit = address.dynamic ? address.unit : buffer->element_bytes;
    while (address.bytes % unit)
        unit /= 2;
    Function *function = helper_for(lowerer, (Helper){.placed = placed,
                                                      .value_type = value ? value->type : NULL,
                                                      .unit = unit,
                                                      .buffer = *buffer});
    InstVector arguments = {0};
    for (uint32_t at = 0; at < buffer->descriptor_count; at++)
        PUSH(scratch, &arguments, build_index_u32(builder, buffer->descriptor[at]));
    PUSH(scratch, &arguments, build_address_quotient(builder, address, unit));
    if (value)
        PUSH(scratch, &arguments, value);
    Inst *call = build_call(builder, function, arguments.items, arguments.count);
    return value ? NULL : call;
}

static Inst *build_access(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                          Address address, Placed placed, Inst *value) {
    if (type_is_aggregate(placed.type) && !(value && is_pointer_array(placed.type)))
        return build_helper_call(lowerer, builder, buffer, address, placed, value);
    if (type_is_composite(placed.type) && placed.type->op != SpvOpTypeVector)
        return build_composite(lowerer, builder, buffer, address, placed, value);
    if (!value)
        return build_words_load(builder, buffer, address, placed.type, placed_stride(placed));
    build_words_store(builder, buffer, address, value, placed_stride(placed));
    return NULL;
}

Inst *build_value_load(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                       Address address, Placed placed) {
    return build_access(lowerer, builder, buffer, address, placed, NULL);
}

void build_value_store(BufferLowerer *lowerer, Builder *builder, const WordBuffer *buffer,
                       Address address, Placed placed, Inst *value) {
    build_access(lowerer, builder, buffer, address, placed, value);
}
