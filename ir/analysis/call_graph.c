#include "ir/analysis/call_graph.h"

#include "ir/core/annotations.h"
#include "ir/core/entry_points.h"
#include "ir/core/operands.h"

typedef struct Visit {
    Function *function;
    bool callees_done;
} Visit;

typedef VECTOR(Visit) VisitStack;

// Not only calls name a function: so do kernel enqueues and per-element matrix operations.
static void push_callees(Module *module, VisitStack *stack, const Function *function) {
    FOR_EACH_FUNCTION_INST (inst, function) {
        if (!inst_has(inst, TRAIT_CLOBBERS))
            continue;
        FOR_EACH_ID_OPERAND (use, inst)
            if (use->def->op == SpvOpFunction)
                PUSH(module->scratch, stack, (Visit){inst_function(use->def), false});
    }
}

static void append_bottom_up(Function *root, uint32_t visit_mark, FunctionVector *order) {
    Module *module = root->module;
    VisitStack stack = {0};
    if (root->visit_mark != visit_mark)
        PUSH(module->scratch, &stack, (Visit){root, false});
    while (stack.count) {
        Visit visit = POP(&stack);
        if (visit.callees_done) {
            PUSH(module->scratch, order, visit.function);
        } else if (visit.function->visit_mark != visit_mark) {
            visit.function->visit_mark = visit_mark;
            PUSH(module->scratch, &stack, (Visit){visit.function, true});
            if (module->first_function != module->last_function)
                push_callees(module, &stack, visit.function);
        }
    }
}

FunctionVector functions_bottom_up(Module *module) {
    FunctionVector order = {0};
    uint32_t visit_mark = module_new_mark(module);
    FOR_EACH_FUNCTION (function, module)
        append_bottom_up(function, visit_mark, &order);
    return order;
}

FunctionVector function_call_tree(Function *root) {
    FunctionVector order = {0};
    append_bottom_up(root, module_new_mark(root->module), &order);
    for (uint32_t low = 0, high = order.count - 1; low < high; low++, high--) {
        Function *swapped = order.items[low];
        order.items[low] = order.items[high];
        order.items[high] = swapped;
    }
    return order;
}

static bool is_call_to(const Operand *use) {
    return use->user->op == SpvOpFunctionCall && use_index(use) == 0;
}

InstVector function_calls_to(const Function *function) {
    InstVector calls = {0};
    FOR_EACH_USE (use, function->def)
        if (is_call_to(use))
            PUSH(function->module->scratch, &calls, use->user);
    return calls;
}

bool function_is_internal(const Function *function) {
    FOR_EACH_USE (use, function->def)
        if (!is_call_to(use))
            return false;
    return function->first && !has_decoration(function->def, SpvDecorationLinkageAttributes);
}

static void add_named_variables(InstMap *seen, InstVector *variables, const Inst *user) {
    FOR_EACH_ID_OPERAND (use, user) {
        if (is_global_variable(use->def) && !inst_map_get(seen, use->def)) {
            inst_map_set(seen, use->def, use->def);
            PUSH(seen->module->scratch, variables, use->def);
        }
    }
}

InstVector entry_point_unseen_variables(const Inst *entry, InstMap *seen) {
    InstVector variables = {0};
    FunctionVector tree = function_call_tree(entry_point_function(entry));
    FOR_EACH (Function, function, &tree)
        FOR_EACH_FUNCTION_INST (inst, function)
            add_named_variables(seen, &variables, inst);
    // A pointer variable may start out pointing at another.
    FOR_EACH (Inst, variable, &variables)
        add_named_variables(seen, &variables, variable);
    return variables;
}

InstVector entry_point_used_variables(const Inst *entry) {
    InstMap seen = inst_map_create(inst_module(entry));
    return entry_point_unseen_variables(entry, &seen);
}
