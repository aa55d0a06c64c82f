// Stores each matrix in a Workgroup variable as an array of its columns, since Metal's compiler
// mishandles matrices in threadgroup memory. Loads and stores convert.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/retype.h"

typedef struct Lowerer {
    Module *module;
    Layouts layouts;
    Retyper retyper;
    InstMap structs; // to their lowered forms
} Lowerer;

static Inst *lowered_type(Lowerer *lowerer, Placed placed);

static bool is_matrix_decoration(SpvDecoration kind) {
    return kind == SpvDecorationMatrixStride || kind == SpvDecorationColMajor ||
           kind == SpvDecorationRowMajor;
}

static Inst *lowered_struct(Lowerer *lowerer, Inst *type) {
    Module *module = lowerer->module;
    Inst *lowered = inst_map_get(&lowerer->structs, type);
    if (lowered)
        return lowered;
    Inst **members = NEW_ARRAY(module->scratch, Inst *, type->operand_count);
    for (uint32_t at = 0; at < type->operand_count; at++) {
        members[at] = lowered_type(lowerer, placed_member(&lowerer->layouts, type, at));
        if (!members[at])
            return NULL;
    }
    lowered = type_new_struct(module, members, type->operand_count);
    FOR_EACH_ANNOTATION (annotation, type)
        if (!is_matrix_decoration(annotation->kind))
            annotation_copy(module, annotation, lowered, annotation->member);
    inst_map_set(&lowerer->structs, type, lowered);
    return lowered;
}

// NULL if it holds a row-major matrix, whose columns no array can describe.
static Inst *lowered_type(Lowerer *lowerer, Placed placed) {
    Module *module = lowerer->module;
    Inst *type = placed.type;
    if (!type_contains(type, CONTAINS_MATRIX))
        return type;
    if (type->op == SpvOpTypeStruct)
        return lowered_struct(lowerer, type);
    if (placed.row_major)
        return NULL;
    Inst *element = lowered_type(lowerer, placed_part(&lowerer->layouts, placed, 0));
    if (!element)
        return NULL;
    Inst *length = NULL;
    if (type->op == SpvOpTypeMatrix)
        length = constant_u32(module, type_element_count(type));
    else if (type->op == SpvOpTypeArray)
        length = array_length(type);
    uint32_t stride = placed_stride(placed);
    return length && !stride ? type_array(module, element, length)
                             : type_new_array(module, element, length, stride);
}

static bool lower_variable(Lowerer *lowerer, Inst *variable) {
    Module *module = lowerer->module;
    Inst *type = variable_store_type(variable);
    // Only a Block has an explicit layout here. Other types may just be shared with a buffer.
    if (!has_decoration(type, SpvDecorationBlock))
        type = type_bare(&lowerer->retyper, type);
    type = lowered_type(lowerer, (Placed){.type = type});

    const char *reason = NULL;
    const Inst *obstacle = NULL;
    if (!type)
        reason = "its explicit layout is row-major";
    else if (type_is_storage_only(type))
        reason = "its type is enabled for storage only";
    else if (has_decoration(variable, SpvDecorationLinkageAttributes))
        reason = "other modules link to it";
    else
        obstacle = retype_obstacle(&lowerer->retyper, variable, SpvStorageClassWorkgroup, type);
    if (obstacle)
        reason = arena_format(module->scratch, "%s needs its type", opcode_name(obstacle->op));
    if (reason) {
        module_warn(module, obstacle, "%s keeps its matrices, as %s",
                    inst_describe(module, variable), reason);
        return false;
    }
    variable_retype(&lowerer->retyper, variable, SpvStorageClassWorkgroup, type);
    return true;
}

bool lower_workgroup_matrices(Module *module) {
    InstVector variables = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_variable_in(global, SpvStorageClassWorkgroup) &&
            type_contains(variable_store_type(global), CONTAINS_MATRIX))
            PUSH(module->scratch, &variables, global);

    bool changed = expose_accesses(module, &variables);
    Lowerer lowerer = {module, layouts_create(module), retyper_create(module),
                       inst_map_create(module)};
    FOR_EACH (Inst, variable, &variables)
        changed |= lower_variable(&lowerer, variable);
    return changed;
}
