#include "passes/shared/retype.h"

#include "ir/core/ir.h"
#include "passes/shared/accesses.h"

// One of the functions that convert from a type.
typedef struct Converter {
    Function *function;
    struct Converter *next;
} Converter;

Retyper retyper_create(Module *module) {
    InstMap empty = inst_map_create(module);
    return (Retyper){module, empty, empty, empty, {empty, .by_identity = true}};
}

// Types and constants

static bool is_bare_annotation(const Annotation *annotation) {
    return annotation->kind == ANNOTATION_NAME || annotation->kind == SpvDecorationRelaxedPrecision;
}

static Inst *make_bare(Retyper *retyper, Inst *type) {
    Module *module = retyper->module;
    bool differs = false;
    FOR_EACH_ANNOTATION (annotation, type)
        differs |= !is_bare_annotation(annotation);
    uint32_t count = type_is_array(type) ? 1 : type->operand_count;
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t index = 0; index < count; index++) {
        parts[index] = type_bare(retyper, type_element(type, index));
        differs |= parts[index] != type_element(type, index);
    }
    if (!differs || type->op == SpvOpTypeRuntimeArray)
        return type;
    if (type->op == SpvOpTypeArray)
        return type_array(module, parts[0], array_length(type));

    Inst *bare = type_new_struct(module, parts, count);
    // Member names such as gl_Position would mean something to a cross-compiler.
    if (!any_member_has_decoration(type, SpvDecorationBuiltIn))
        FOR_EACH_ANNOTATION (annotation, type)
            if (is_bare_annotation(annotation))
                annotation_copy(module, annotation, bare, annotation->member);
    return bare;
}

Inst *type_bare(Retyper *retyper, Inst *type) {
    if (!type_is_aggregate(type))
        return type;
    Inst *bare = inst_map_get(&retyper->bare_types, type);
    if (!bare) {
        bare = make_bare(retyper, type);
        inst_map_set(&retyper->bare_types, type, bare);
    }
    return bare;
}

Inst *constant_convert(Retyper *retyper, Inst *type, Inst *constant) {
    Module *module = retyper->module;
    if (constant->type == type)
        return constant;
    if (constant->op == SpvOpConstantNull)
        return constant_null(module, type);
    if (is_undef(constant))
        return constant_undef(module, type);
    if (constant->op != SpvOpConstantComposite && constant->op != SpvOpSpecConstantComposite)
        return NULL;
    Inst *converted = inst_map_get(&retyper->constants, constant);
    if (converted && converted->type == type)
        return converted;

    Word *parts = NEW_ARRAY(module->scratch, Word, constant->operand_count);
    for (uint32_t index = 0; index < constant->operand_count; index++) {
        parts[index].def =
            constant_convert(retyper, type_element(type, index), operand(constant, index));
        if (!parts[index].def)
            return NULL;
    }
    converted = inst_create_with(module, constant->op, type, parts, constant->operand_count);
    inst_insert(module_globals(module), NULL, converted);
    inst_map_set(&retyper->constants, constant, converted);
    return converted;
}

// Arrays in local variables

bool is_pointer_array(const Inst *type) {
    return type_is_array(type) && type_is_pointer(type_without_arrays(type)) &&
           type_contains(type, CONTAINS_PHYSICAL_POINTER);
}

Inst *array_local_create(Retyper *retyper, Function *function, Inst *array_type) {
    // Before 1.4 any variable may have a layout, and there is no cheap way to shed one.
    bool keeps_layout = retyper->module->version < SPIRV_VERSION(1, 4);
    Inst *local =
        local_variable_create(function, keeps_layout ? array_type : type_bare(retyper, array_type));
    if (is_pointer_array(array_type))
        decorate(local, SpvDecorationAliasedPointer);
    return local;
}

Inst *build_array_spill(Retyper *retyper, Builder *builder, Inst *array) {
    Inst *local = array_local_create(retyper, builder->block->function, array->type);
    build_store(builder, local, build_convert(retyper, builder, variable_store_type(local), array));
    return local;
}

Inst *build_element_load(Retyper *retyper, Builder *builder, Inst *type, Inst *local, Inst *index) {
    Inst *element = build_load(builder, build_access_chain(builder, local, INSTS(index)));
    return build_convert(retyper, builder, type, element);
}

void build_element_store(Retyper *retyper, Builder *builder, Inst *local, Inst *index,
                         Inst *value) {
    Inst *pointer = build_access_chain(builder, local, INSTS(index));
    build_store(builder, pointer, build_convert(retyper, builder, pointer_pointee(pointer), value));
}

// Values

CountedLoop build_element_loop(Builder *builder, const Inst *array_type) {
    Inst *length = build_length_u32(builder, array_length(array_type));
    Inst *zero = constant_u32(builder->module, 0);
    return build_counted_loop(builder, zero, length, constant_u32(builder->module, 1));
}

Builder helper_function_create(Module *module, const char *name, Inst *result_type,
                               Inst *const *parameter_types, uint32_t count) {
    Function *function =
        function_create(module, type_function(module, result_type, parameter_types, count));
    set_name(function->def, name);

    return builder_at_end(block_create(function, NULL));
}

static Inst *build_convert_parts(Retyper *retyper, Builder *builder, Inst *type, Inst *value) {
    uint32_t count = type_element_count(type);
    Inst **parts = NEW_ARRAY(retyper->module->scratch, Inst *, count);
    for (uint32_t index = 0; index < count; index++)
        parts[index] = build_convert(retyper, builder, type_element(type, index),
                                     build_extract(builder, value, index));
    return build_ids(builder, SpvOpCompositeConstruct, type, parts, count);
}

static Inst *build_convert_loop(Retyper *retyper, Builder *builder, Inst *type, Inst *value) {
    Inst *source = build_array_spill(retyper, builder, value);
    Inst *target = array_local_create(retyper, builder->block->function, type);
    CountedLoop loop = build_element_loop(builder, type);
    Builder body = builder_at_end(loop.body);
    Inst *element = build_load(&body, build_access_chain(&body, source, INSTS(loop.counter)));
    build_element_store(retyper, &body, target, loop.counter, element);
    return build_convert(retyper, builder, type, build_load(builder, target));
}

static Function *converter_for(Retyper *retyper, Inst *type, Inst *from) {
    Converter *first = inst_map_get(&retyper->converters, from);
    for (const Converter *converter = first; converter; converter = converter->next)
        if (function_return_type(converter->function) == type)
            return converter->function;

    Builder builder = helper_function_create(retyper->module, "convert", type, INSTS(from));
    Converter *converter = NEW(retyper->module->scratch, Converter);
    *converter = (Converter){builder.block->function, first};
    inst_map_set(&retyper->converters, from, converter);
    Inst *value = converter->function->signature.first;
    build_return(&builder, array_needs_loop(type)
                               ? build_convert_loop(retyper, &builder, type, value)
                               : build_convert_parts(retyper, &builder, type, value));
    return converter->function;
}

Inst *build_convert(Retyper *retyper, Builder *builder, Inst *type, Inst *value) {
    if (value->type == type)
        return value;
    if (!type_is_aggregate(type) || !type_is_aggregate(value->type))
        return build_convert_parts(retyper, builder, type, value);
    if (retyper->module->version >= SPIRV_VERSION(1, 4) &&
        types_match_logically(&retyper->logical_types, type, value->type))
        return BUILD(builder, SpvOpCopyLogical, type, value);
    if (is_pointer_array(type) && type_element_count(type))
        return build_convert_parts(retyper, builder, type, value);
    return build_call(builder, converter_for(retyper, type, value->type), INSTS(value));
}

// Variables

static Inst *type_at_path(Inst *type, PointerPath path) {
    for (uint32_t at = 0; at < path.count; at++)
        type = type_at_index(type, path.indices[at]);
    return type;
}

static bool use_can_follow(const Operand *use, SpvStorageClass storage_class, Inst *type) {
    bool same_pointee = type_at_path(type, pointer_path(use->def)) == pointer_pointee(use->def);
    if (!use_is_direct_access(use))
        return same_pointee && storage_class == pointer_storage_class(use->def);
    SpvOp op = use->user->op;
    return same_pointee || op == SpvOpLoad || op == SpvOpStore || op == SpvOpArrayLength;
}

Inst *retype_obstacle(Retyper *retyper, Inst *variable, SpvStorageClass storage_class, Inst *type) {
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (!use_can_follow(use, storage_class, type))
            return use->user;
    Inst *initializer = variable_initializer(variable);
    return initializer && !constant_convert(retyper, type, initializer) ? initializer : NULL;
}

static bool retype_chain(Inst *chain) {
    SpvStorageClass storage_class = pointer_storage_class(chain_base(chain));
    Inst *pointee = pointer_pointee(chain_base(chain));
    for (uint32_t index = 0; index < chain_index_count(chain); index++)
        pointee = type_at_index(pointee, chain_index(chain, index));
    if (pointee == pointer_pointee(chain) && storage_class == pointer_storage_class(chain))
        return false;
    chain->type = type_pointer(inst_module(chain), storage_class, pointee);
    return true;
}

static void retype_access(Retyper *retyper, Inst *access, Inst *pointee) {
    Builder builder = builder_before(access);
    if (access->op == SpvOpStore) {
        inst_set_operand(access, 1, build_convert(retyper, &builder, pointee, store_value(access)));
    } else if (access->op == SpvOpLoad && access->type != pointee) {
        Inst *stored = build_load_with(&builder, access_pointer(access), memory_operands(access));
        inst_replace(access, build_convert(retyper, &builder, access->type, stored));
    }
}

void pointer_retype_uses(Retyper *retyper, Inst *pointer) {
    Arena *scratch = retyper->module->scratch;
    InstVector retyped = {0};
    PUSH(scratch, &retyped, pointer);
    FOR_EACH (Inst, base, &retyped) {
        InstVector users = inst_users(scratch, base);
        FOR_EACH (Inst, user, &users) {
            if (is_access_chain(user) && retype_chain(user))
                PUSH(scratch, &retyped, user);
            else if (user->op == SpvOpLoad || user->op == SpvOpStore)
                retype_access(retyper, user, pointer_pointee(access_pointer(user)));
        }
    }
}

void variable_retype(Retyper *retyper, Inst *variable, SpvStorageClass storage_class, Inst *type) {
    variable->type = type_pointer(retyper->module, storage_class, type);
    inst_set_literal(variable, 0, storage_class);
    Inst *initializer = variable_initializer(variable);
    if (initializer)
        variable_set_initializer(variable, constant_convert(retyper, type, initializer));
    pointer_retype_uses(retyper, variable);
}
