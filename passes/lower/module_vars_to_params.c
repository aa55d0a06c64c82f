// Takes module-scope variables out of helper functions, as Metal has none that are mutable.
//
// Each Private variable becomes a local of the entry functions that reach it. Workgroup variables,
// textures and samplers must stay global in SPIR-V, but only entry functions name them. Just the
// functions that need one of these get a pointer to it as a parameter.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/retype.h"
#include "passes/shared/thread.h"

enum { MAX_STRUCT_MEMBERS = 16383 };       // SPIR-V's limit
enum { MAX_SINGLES = MAX_PARAMETERS - 1 }; // the last parameter is kept for a bundle of the rest

// Each variable may cost a parameter in every function and an argument in every call. Private ones
// get their own until this many were added, and one more for each instruction of the input. The
// others cannot share a parameter, so they may go on to a multiple of that.
enum { BASE_BUDGET = 16384, UNSHARED_BUDGET_FACTOR = 4 };

typedef struct Mover {
    Module *module;
    Threader threader;
    Retyper retyper;
    uint64_t budget;
    InstVector crowded; // Private variables that are to share one parameter
} Mover;

// Whether a decoration says how memory is used, and so must follow a pointer to it.
static bool follows_pointer(SpvDecoration kind) {
    switch ((uint32_t)kind) {
    case SpvDecorationRelaxedPrecision:
    case SpvDecorationRestrict:
    case SpvDecorationAliased:
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer:
    case SpvDecorationVolatile:
    case SpvDecorationCoherent:
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable: return true;
    default: return kind == ANNOTATION_NAME;
    }
}

static void copy_annotations(Module *module, const Inst *variable, Inst *pointer) {
    bool is_handle = is_variable_in(variable, SpvStorageClassUniformConstant);
    FOR_EACH_ANNOTATION (annotation, variable) {
        // A parameter may be NonWritable only if it points to a resource.
        bool fits = is_handle || annotation->kind != SpvDecorationNonWritable;
        if (fits && follows_pointer(annotation->kind) &&
            !annotation_find(pointer, NO_MEMBER, annotation->kind))
            annotation_copy(module, annotation, pointer, NO_MEMBER);
    }
}

static Inst *create_local(Function *entry, Inst *variable, void *locals) {
    Inst *local = local_variable_create(entry, variable_store_type(variable));
    variable_set_initializer(local, variable_initializer(variable));

    copy_annotations(entry->module, variable, local);
    PUSH(entry->module->scratch, (InstVector *)locals, local);
    return local;
}

static Inst *the_variable_itself(Function *entry, Inst *variable, void *unused) {
    (void)entry;
    (void)unused;
    return variable;
}

static bool leave(Module *module, const Inst *variable, const Inst *where, const char *reason) {
    module_warn(module, where, "%s is not passed as a parameter, as %s",
                inst_describe(module, variable), reason);
    return false;
}

static const char *describe_obstacle(RouteObstacle obstacle) {
    return obstacle == ROUTE_FULL ? "a function that needs it has no room for more"
                                  : "more than entry points and their callees can reach it";
}

static bool is_named_by_helper(const Mover *mover, const Inst *variable) {
    FOR_EACH_USE (use, variable)
        if (!inst_is_global(use->user) &&
            !threader_is_entry(&mover->threader, inst_function(use->user)))
            return true;
    return false;
}

static bool is_crowded_out(const Mover *mover, const Inst *variable, RouteObstacle obstacle) {
    if (obstacle == ROUTE_LEAVES_MODULE || mover->crowded.count == MAX_STRUCT_MEMBERS)
        return false;
    return obstacle == ROUTE_FULL ||
           (mover->threader.added_count > mover->budget && is_named_by_helper(mover, variable) &&
            type_is_plain_value(variable_store_type(variable)) &&
            !(variable->decorated & DECORATED_OTHER));
}

static bool move_private(Mover *mover, Inst *variable, bool is_bundle) {
    Module *module = mover->module;
    const Inst *escape = variable_escape(variable);
    if (escape)
        return leave(
            module, variable, escape,
            arena_format(module->scratch, "%s takes its address", opcode_name(escape->op)));
    if (has_decoration(variable, SpvDecorationLinkageAttributes))
        return leave(module, variable, NULL, "other modules link to it");
    RouteObstacle obstacle = thread_obstacle(&mover->threader, variable);
    if (!is_bundle && is_crowded_out(mover, variable, obstacle)) {
        PUSH(module->scratch, &mover->crowded, variable);
        return false;
    }
    if (obstacle)
        return leave(module, variable, NULL, describe_obstacle(obstacle));

    Inst *type = type_pointer(module, SpvStorageClassFunction, variable_store_type(variable));
    InstVector locals = {0};
    InstVector parameters = thread_along(&mover->threader, variable, type, create_local, &locals);
    FOR_EACH (Inst, local, &locals)
        pointer_retype_uses(&mover->retyper, local);
    FOR_EACH (Inst, parameter, &parameters) {
        copy_annotations(module, variable, parameter);
        pointer_retype_uses(&mover->retyper, parameter);
    }
    inst_remove(variable);
    return true;
}

// NULL if no variable has one. Members without one get undef.
static Inst *bundle_initializer(Module *module, Inst *type, const InstVector *variables) {
    bool any = false;
    SpvOp op = SpvOpConstantComposite;
    FOR_EACH (Inst, variable, variables) {
        const Inst *initializer = variable_initializer(variable);
        any |= initializer != NULL;
        if (initializer && is_spec_constant(initializer))
            op = SpvOpSpecConstantComposite;
    }
    if (!any)
        return NULL;
    Inst *bundle = inst_create(module, op, type, 0);
    FOR_EACH (Inst, variable, variables) {
        Inst *part = variable_initializer(variable);
        inst_append(module, bundle,
                    ID(part ? part : constant_undef(module, variable_store_type(variable))));
    }
    inst_insert(module_globals(module), NULL, bundle);
    return bundle;
}

// Makes the variables that found no parameter the members of one struct, which needs only one.
static Inst *bundle_variables(Module *module, const InstVector *variables) {
    InstVector types = {0};
    FOR_EACH (Inst, variable, variables)
        PUSH(module->scratch, &types, variable_store_type(variable));
    Inst *type = type_new_struct(module, types.items, types.count);
    Inst *bundle = global_variable_create(module, SpvStorageClassPrivate, type);
    set_name(bundle, "module_variables");
    variable_set_initializer(bundle, bundle_initializer(module, type, variables));

    uint32_t member = 0;
    FOR_EACH (Inst, variable, variables) {
        Inst *index = constant_u32(module, member++);
        FOR_EACH_USE (use, variable) {
            Builder builder = builder_before(use->user);
            use_set(use, build_access_chain(&builder, bundle, INSTS(index)));
        }
        inst_remove(variable);
    }
    return bundle;
}

static bool move_crowded(Mover *mover) {
    Module *module = mover->module;
    InstVector members = {0};
    FOR_EACH (Inst, variable, &mover->crowded) {
        if (type_is_plain_value(variable_store_type(variable)))
            PUSH(module->scratch, &members, variable);
        else
            leave(module, variable, NULL, describe_obstacle(ROUTE_FULL));
    }
    if (!members.count)
        return false;
    threader_finish(&mover->threader);
    mover->threader = threader_create(module, MAX_PARAMETERS);
    move_private(mover, bundle_variables(module, &members), true);
    return true;
}

static bool pass_global(Mover *mover, Inst *variable) {
    Module *module = mover->module;
    if (!is_named_by_helper(mover, variable))
        return false;
    RouteObstacle obstacle = thread_obstacle(&mover->threader, variable);
    if (obstacle)
        return leave(module, variable, NULL, describe_obstacle(obstacle));
    if (mover->threader.added_count > UNSHARED_BUDGET_FACTOR * mover->budget)
        return leave(module, variable, NULL, "the module would grow out of proportion");
    InstVector parameters =
        thread_along(&mover->threader, variable, variable->type, the_variable_itself, NULL);
    FOR_EACH (Inst, parameter, &parameters)
        copy_annotations(module, variable, parameter);
    return true;
}

static bool is_passed_global(const Inst *inst) {
    return is_variable_in(inst, SpvStorageClassWorkgroup) ||
           (is_variable_in(inst, SpvStorageClassUniformConstant) &&
            type_contains(variable_store_type(inst), CONTAINS_HANDLE));
}

bool module_vars_to_params(Module *module) {
    InstVector privates = global_variables_in(module, SpvStorageClassPrivate);
    bool changed = expose_accesses(module, &privates);

    Mover mover = {.module = module,
                   .threader = threader_create(module, MAX_SINGLES),
                   .retyper = retyper_create(module),
                   .budget = BASE_BUDGET};
    FOR_EACH_FUNCTION (function, module)
        mover.budget += function_count_insts(function);
    FOR_EACH_GLOBAL (global, module)
        if (is_passed_global(global))
            changed |= pass_global(&mover, global);
    FOR_EACH (Inst, variable, &privates)
        changed |= move_private(&mover, variable, false);
    changed |= move_crowded(&mover);
    threader_finish(&mover.threader);
    return changed;
}
