#include "passes/shared/shadows.h"

#include "ir/core/ir.h"
#include "passes/shared/accesses.h"

InterfaceUsers interface_users_create(Module *module) {
    InstMap empty = inst_map_create(module);
    InterfaceUsers users = {empty, empty, empty};
    FOR_EACH_ENTRY_POINT (entry, module) {
        InstVector interface = entry_point_interface(entry);
        FOR_EACH (Inst, variable, &interface) {
            InstVector *entries = inst_map_get(&users.entries, variable);
            if (!entries) {
                entries = NEW(module->scratch, InstVector);
                inst_map_set(&users.entries, variable, entries);
            }
            if (!entries->count || LAST(entries) != entry)
                PUSH(module->scratch, entries, entry);
        }
    }
    return users;
}

const InstVector *interface_users_of(const InterfaceUsers *users, const Inst *variable) {
    const InstVector *entries = inst_map_get(&users->entries, variable);
    if (!entries || (!is_variable_in(variable, SpvStorageClassInput) &&
                     !is_variable_in(variable, SpvStorageClassOutput)))
        return NULL;
    FOR_EACH (Inst, entry, entries) {
        SpvExecutionModel model = entry_point_model(entry);
        if ((model != SpvExecutionModelVertex && model != SpvExecutionModelFragment) ||
            !entry_point_function(entry)->first)
            return NULL;
    }
    return entries;
}

static const InstVector *exits_of(InterfaceUsers *users, const Function *function) {
    Arena *scratch = function->module->scratch;
    InstVector *exits = inst_map_get(&users->exits, function->def);
    if (!exits) {
        exits = NEW(scratch, InstVector);
        FOR_EACH_BLOCK (block, function)
            if (is_return(block->last))
                PUSH(scratch, exits, block->last);
        inst_map_set(&users->exits, function->def, exits);
    }
    return exits;
}

InstVector copy_places(InterfaceUsers *users, const InstVector *entries, bool is_output) {
    InstVector places = {0};
    inst_map_clear(&users->visited);
    FOR_EACH (Inst, entry, entries) {
        Function *function = entry_point_function(entry);
        if (inst_map_get(&users->visited, function->def))
            continue;
        inst_map_set(&users->visited, function->def, function);
        if (!is_output) {
            PUSH(function->module->scratch, &places, block_body(function->first));
            continue;
        }
        const InstVector *exits = exits_of(users, function);
        FOR_EACH (Inst, exit, exits)
            PUSH(function->module->scratch, &places, exit);
    }
    return places;
}

static const Inst *first_interpolation(const Inst *variable) {
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses) {
        const Inst *user = use->user;
        if (user->op == SpvOpExtInst && glsl_op(user) != GLSLstd450Modf &&
            glsl_op(user) != GLSLstd450Frexp)
            return user;
    }
    return NULL;
}

bool can_shadow(Retyper *retyper, Inst *variable) {
    Module *module = retyper->module;
    Inst *type = type_bare(retyper, variable_store_type(variable));
    const Inst *where = first_interpolation(variable);
    const char *reason = where ? "it is interpolated explicitly" : NULL;
    if (!where) {
        where = retype_obstacle(retyper, variable, SpvStorageClassPrivate, type);
        reason = where ? "a pointer into it is passed on" : NULL;
    }
    if (type_is_storage_only(type))
        reason = "its type is enabled for storage only";
    if (reason)
        module_warn(module, where, "%s is left as it is, as %s", inst_describe(module, variable),
                    reason);
    return !reason;
}

void make_shadow(Retyper *retyper, Inst *variable) {
    FOR_EACH_ANNOTATION (annotation, variable)
        if (annotation->kind != SpvDecorationRelaxedPrecision)
            annotation_remove(annotation);
    Inst *type = type_bare(retyper, variable_store_type(variable));
    variable_retype(retyper, variable, SpvStorageClassPrivate, type);
}

bool is_interpolation_decoration(SpvDecoration kind) {
    switch (kind) {
    case SpvDecorationFlat:
    case SpvDecorationNoPerspective:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
    case SpvDecorationInvariant:
    case SpvDecorationIndex: return true;
    default: return false;
    }
}
