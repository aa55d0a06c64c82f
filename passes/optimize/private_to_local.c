// Makes a Private variable local, where promotion can reach it. It keeps its value between calls,
// so the function must run at most once. Entry functions that share one each get their own.

#include "ir/edit/clone.h"
#include "ir/edit/debug_locals.h"
#include "passes/optimize/passes.h"

enum { MAX_CALL_DEPTH = 64 };

typedef struct Localizer {
    Module *module;
    uint32_t mark;       // on the definition of each function that uses the current variable
    InstVector pointers; // the variable, and those derived from it
    InstMap descriptions;
} Localizer;

static bool is_called(const Function *function) {
    FOR_EACH_USE (use, function->def)
        if (!inst_is_global(use->user))
            return true;
    return has_decoration(function->def, SpvDecorationLinkageAttributes);
}

static bool runs_at_most_once(Function *function) {
    for (int depth = 0; depth < MAX_CALL_DEPTH && is_called(function); depth++) {
        const Operand *use = function->def->uses;
        if (!inst_has_one_use(function->def) || use->user->op != SpvOpFunctionCall ||
            has_decoration(function->def, SpvDecorationLinkageAttributes))
            return false;
        const Block *site = use->user->block;
        function = site->function;
        function_cfg(function);
        if (innermost_loop(site))
            return false;
    }
    return !is_called(function);
}

// Any other use would see the change of storage class.
static bool accepts_any_class(const Operand *use) {
    const Inst *user = use->user;
    return user->op == SpvOpLoad || (user->op == SpvOpStore && use_index(use) == 0) ||
           user->op == SpvOpCopyMemory || glsl_op(user) == GLSLstd450Modf ||
           glsl_op(user) == GLSLstd450Frexp;
}

// Lists the pointers. False if one escapes.
static bool collect_pointers(Localizer *localizer, Inst *variable, bool *is_written) {
    UseVector uses = final_uses(variable, is_chain_or_copy);
    FOR_EACH (Operand, use, &uses) {
        if (!accepts_any_class(use))
            return false;
        *is_written |= use->user->op != SpvOpLoad;
    }
    localizer->pointers = derived_values(variable, is_chain_or_copy);
    return true;
}

static bool can_localize(Localizer *localizer, Inst *variable) {
    bool is_written = false;
    if (!variable->uses || has_decoration(variable, SpvDecorationLinkageAttributes) ||
        !collect_pointers(localizer, variable, &is_written))
        return false;
    Function *first = inst_function(variable->uses->user);
    bool has_one_user = true;
    bool has_called_user = false;
    localizer->mark = module_new_mark(localizer->module);
    FOR_EACH_USE (use, variable) {
        Function *function = inst_function(use->user);
        if (inst_is_marked(function->def, localizer->mark))
            continue;
        inst_mark(function->def, localizer->mark, NULL);
        has_one_user &= function == first;
        has_called_user |= is_called(function);
    }
    return !has_called_user || (has_one_user && (!is_written || runs_at_most_once(first)));
}

static Inst *local_copy(const Localizer *localizer, const Inst *variable, Function *function) {
    if (!function->def->scratch) {
        Inst *local = inst_clone(localizer->module, variable);
        inst_set_literal(local, 0, SpvStorageClassFunction);
        local->location = NULL;
        inst_insert(function->first, function->first->first, local);
        function->def->scratch = local;
        const Inst *description = inst_map_get(&localizer->descriptions, variable);
        if (description)
            debug_declare_as_local(description, local);
    }
    return function->def->scratch;
}

static void localize(const Localizer *localizer, Inst *variable) {
    FOR_EACH (Inst, pointer, &localizer->pointers)
        pointer->type =
            type_pointer(localizer->module, SpvStorageClassFunction, pointer_pointee(pointer));
    FOR_EACH_USE (use, variable)
        use_set(use, local_copy(localizer, variable, inst_function(use->user)));
    inst_remove(variable);
}

bool private_to_local(Module *module) {
    Localizer localizer = {.module = module, .descriptions = debug_global_descriptions(module)};
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module) {
        if (is_variable_in(variable, SpvStorageClassPrivate) &&
            can_localize(&localizer, variable) &&
            may_rewrite(module, "make a Private variable local", variable)) {
            localize(&localizer, variable);
            changed = true;
        }
    }
    return changed;
}
