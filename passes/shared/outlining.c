#include "passes/shared/outlining.h"

#include "ir/core/ir.h"
#include "ir/edit/clone.h"
#include "passes/shared/handles.h"
#include "passes/shared/retype.h"
#include "passes/shared/thread.h"

// Bounds the recursion, as access chains can be stacked to any height.
enum { MAX_STEP_DEPTH = 16 };

static bool indexes_data_array(const Operand *index) {
    const Inst *chain = index->user;
    const Inst *type = pointer_pointee(chain_base(chain));
    for (uint32_t at = 1; at < use_index(index); at++)
        type = type_at_index(type, operand(chain, at));
    const Inst *element = type_without_arrays(type);
    return type_is_array(type) && !type_contains(element, CONTAINS_HANDLE) &&
           !has_decoration(element, SpvDecorationBlock) &&
           !has_decoration(element, SpvDecorationBufferBlock);
}

// A constant stays in the shape wherever SPIR-V or a target may need one.
static bool is_argument(const Operand *use) {
    const Inst *user = use->user;
    uint32_t at = use_index(use);
    if (!inst_is_global(use->def))
        return true;
    if (is_global_variable(use->def))
        return false;
    if (is_access_chain(user))
        return at > 0 && indexes_data_array(use);
    if (inst_has(user, TRAIT_ATOMIC))
        return at > atomic_last_semantics(user);
    return user->op == SpvOpStore ? at == 1
                                  : takes_image_operands(user) && at == IMAGE_OP_COORDINATE;
}

// Their count if the value is none of them.
static uint32_t argument_number(const ConsumerShape *shape, const Inst *value) {
    uint32_t number = 0;
    while (number < shape->arguments.count && shape->arguments.items[number] != value)
        number++;
    return number;
}

typedef enum Role { ROLE_FIXED, ROLE_STEP, ROLE_ARGUMENT } Role;

static Role role_of(const Operand *use) {
    if (!use->def)
        return ROLE_FIXED;
    if (is_descriptor_step(use->def))
        return ROLE_STEP;
    return is_argument(use) ? ROLE_ARGUMENT : ROLE_FIXED;
}

static bool describe_argument(Arena *scratch, ConsumerShape *shape, Inst *value) {
    uint32_t number = argument_number(shape, value);
    if (!value->type || !type_is_plain_value(value->type) || number == MAX_PARAMETERS)
        return false;
    if (number == shape->arguments.count)
        PUSH(scratch, &shape->arguments, value);
    PUSH(scratch, &shape->key, LITERAL(number));
    PUSH(scratch, &shape->key, ID(value->type));
    PUSH(scratch, &shape->key, LITERAL(value->decorated & DECORATED_NON_UNIFORM));
    return true;
}

static bool describe(Arena *scratch, ConsumerShape *shape, const Inst *inst, uint32_t depth) {
    if (depth > MAX_STEP_DEPTH || (inst->decorated & DECORATED_OTHER))
        return false;
    PUSH(scratch, &shape->key, LITERAL(inst->op));
    PUSH(scratch, &shape->key, ID(inst->type));
    PUSH(scratch, &shape->key, LITERAL(inst->decorated));
    PUSH(scratch, &shape->key, LITERAL(inst->operand_count));
    for (uint32_t at = 0; at < inst->operand_count; at++) {
        Role role = role_of(&inst->operands[at]);
        PUSH(scratch, &shape->key, LITERAL(role));
        if (role == ROLE_FIXED)
            PUSH(scratch, &shape->key, operand_word(inst, at));
        else if (role == ROLE_STEP ? !describe(scratch, shape, operand(inst, at), depth + 1)
                                   : !describe_argument(scratch, shape, operand(inst, at)))
            return false;
    }
    return true;
}

bool consumer_shape(const Inst *consumer, ConsumerShape *shape) {
    *shape = (ConsumerShape){0};
    return describe(inst_module(consumer)->scratch, shape, consumer, 0);
}

static Inst *build_outlined(Builder *builder, const Inst *inst, const ConsumerShape *shape,
                            Inst *const *parameters) {
    Inst *copy = inst_clone(builder->module, inst);
    FOR_EACH_ID_OPERAND (use, inst) {
        Role role = role_of(use);
        if (role == ROLE_STEP)
            inst_set_operand(copy, use_index(use),
                             build_outlined(builder, use->def, shape, parameters));
        else if (role == ROLE_ARGUMENT)
            inst_set_operand(copy, use_index(use), parameters[argument_number(shape, use->def)]);
    }
    return builder_insert(builder, copy);
}

Inst *consumer_outline(const Inst *consumer, const ConsumerShape *shape) {
    Module *module = inst_module(consumer);
    Builder builder = helper_function_create(module, "access_element", type_void(module), NULL, 0);
    Function *function = builder.block->function;
    InstVector parameters = {0};
    FOR_EACH (Inst, argument, &shape->arguments) {
        PUSH(module->scratch, &parameters, parameter_append(function, argument->type));
        decorate_with_bits(LAST(&parameters), argument->decorated & DECORATED_NON_UNIFORM);
    }
    function_update_type(function, has_value(consumer) ? consumer->type : type_void(module));
    Inst *copy = build_outlined(&builder, consumer, shape, parameters.items);
    build_return(&builder, has_value(copy) ? copy : NULL);
    return copy;
}

void consumer_replace_by_call(Inst *consumer, const ConsumerShape *shape, Function *outlined) {
    Builder builder = builder_before(consumer);
    Inst *call = build_call(&builder, outlined, shape->arguments.items, shape->arguments.count);
    decorate_with_bits(call, consumer->decorated & (DECORATED_RELAXED | DECORATED_NON_UNIFORM));
    inst_replace_uses(consumer, call);
    consumer_remove(consumer);
}
