// Vulkan has only one-dimensional arrays of descriptors. This flattens the others, row by row.

#include "passes/legalize/passes.h"
#include "passes/shared/descriptors.h"

// The descriptors in a type; 0 if that is not fixed, or is too many to number.
static uint32_t count_descriptors(const Inst *type) {
    uint64_t count = 1;
    for (; type_is_array(type) && count <= INT32_MAX; type = type_element(type, 0))
        count *= type_element_count(type);
    return count <= INT32_MAX ? (uint32_t)count : 0;
}

// Rows that are loaded whole can only be taken apart again, so each piece is loaded instead.
static void load_extracted_pieces(Inst *variable) {
    uint32_t dimensions = descriptor_depth(variable);
    InstVector rows = {0};
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (use->user->op == SpvOpLoad && pointer_path(use->def).count < dimensions)
            PUSH(inst_module(variable)->scratch, &rows, use->user);
    FOR_EACH (Inst, row, &rows)
        load_split_by_extracts(row);
}

static const Inst *partial_access(const Inst *variable) {
    uint32_t dimensions = descriptor_depth(variable);
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses)
        if (pointer_path(use->def).count < dimensions)
            return use->user;
    return NULL;
}

static Inst *build_next_index(Builder *builder, Inst *row, uint32_t row_length, Inst *column) {
    Module *module = builder->module;
    uint32_t known_row = 0;
    uint32_t known_column = 0;
    if (constant_index(row, &known_row) && constant_index(column, &known_column))
        return constant_u32(module, known_row * row_length + known_column);
    Inst *type = type_u32(module);
    Inst *length = constant_u32(module, row_length);
    Inst *start = BUILD(builder, SpvOpIMul, type, build_index_u32(builder, row), length);
    return BUILD(builder, SpvOpIAdd, type, start, build_index_u32(builder, column));
}

static PointerPath flat_path(Builder *builder, PointerPath path, const Inst *type) {
    for (type = type_element(type, 0); type_is_array(type); type = type_element(type, 0)) {
        path.indices[1] =
            build_next_index(builder, path.indices[0], type_element_count(type), path.indices[1]);
        path.indices++;
        path.count--;
    }
    if (path.non_uniform && !inst_is_global(path.indices[0]))
        decorate_with_bits(path.indices[0], DECORATED_NON_UNIFORM);
    return path;
}

static void flatten(Inst *variable) {
    Module *module = inst_module(variable);
    const Inst *type = variable_store_type(variable);
    Inst *element = type_without_arrays(type);
    Inst *flat = type->op == SpvOpTypeRuntimeArray
                     ? type_new_array(module, element, NULL, 0)
                     : type_array(module, element, constant_u32(module, count_descriptors(type)));
    UseVector uses = variable_accesses(variable);
    variable->type = type_pointer(module, pointer_storage_class(variable), flat);
    // Each chain is rebuilt beside itself, where it is as available as it was.
    uint32_t rebuilt = module_new_mark(module);
    FOR_EACH (Operand, use, &uses) {
        Inst *chain = use->def;
        if (!inst_is_marked(chain, rebuilt)) {
            Builder builder = builder_before(chain);
            Inst *pointer = build_path(&builder, flat_path(&builder, pointer_path(chain), type));
            pointer->type = chain->type;
            inst_mark(chain, rebuilt, pointer);
        }
        use_set(use, chain->scratch);
    }
    remove_unused_chains(variable);
}

static void legalize(Module *module, Inst *variable) {
    const Inst *type = variable_store_type(variable);
    load_extracted_pieces(variable);
    const Inst *obstacle = partial_access(variable);
    if (!count_descriptors(type->op == SpvOpTypeRuntimeArray ? type_element(type, 0) : type))
        module_error(module, NULL, "cannot flatten %s: its size is not a fixed number below 2^31",
                     inst_describe(module, variable));
    else if (obstacle)
        module_error(module, obstacle, "cannot flatten %s: a whole row of it is used at once",
                     inst_describe(module, variable));
    else
        flatten(variable);
}

bool legalize_multidim_array(Module *module) {
    InstVector variables = {0};
    FOR_EACH_GLOBAL (inst, module)
        if (inst->op == SpvOpVariable && variable_has_slot(inst) && descriptor_depth(inst) > 1)
            PUSH(module->scratch, &variables, inst);
    expose_accesses(module, &variables);
    FOR_EACH (Inst, variable, &variables)
        legalize(module, variable);
    return variables.count != 0;
}
