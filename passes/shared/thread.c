#include "passes/shared/thread.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"

typedef struct Carrier {
    InstVector calls; // to it
    Inst *value;      // what stands for the global in it
    uint32_t parameter_count;
    uint32_t route; // the latest that it is on
    bool is_entry, is_internal, is_extended;
} Carrier;

static Carrier *carrier_of(const Threader *threader, const Function *function) {
    return inst_map_get(&threader->carriers, function->def);
}

Threader threader_create(Module *module) {
    Threader threader = {.module = module, .carriers = inst_map_create(module)};
    FOR_EACH_FUNCTION (function, module) {
        Carrier *carrier = NEW(module->scratch, Carrier);
        carrier->calls = function_calls_to(function);
        carrier->is_internal = function_is_internal(function);
        FOR_EACH_PARAMETER (parameter, function)
            carrier->parameter_count++;
        inst_map_set(&threader.carriers, function->def, carrier);
    }
    // Only a kernel can be both an entry point and a callee.
    FOR_EACH_ENTRY_POINT (entry, module) {
        Carrier *carrier = carrier_of(&threader, entry_point_function(entry));
        carrier->is_entry = !carrier->calls.count;
    }
    return threader;
}

bool threader_is_entry(const Threader *threader, const Function *function) {
    return carrier_of(threader, function)->is_entry;
}

static void route_add(Threader *threader, Route *route, const Inst *user, uint32_t max_parameters) {
    Function *function = inst_function(user);
    Carrier *carrier = function ? carrier_of(threader, function) : NULL;
    if (!carrier || (!carrier->is_entry && !carrier->is_internal)) {
        route->obstacle = ROUTE_LEAVES_MODULE;
        return;
    }
    if (carrier->route == threader->route_count)
        return;
    carrier->route = threader->route_count;
    if (!carrier->is_entry && carrier->parameter_count >= max_parameters && !route->obstacle)
        route->obstacle = ROUTE_FULL;
    FunctionVector *functions = carrier->is_entry ? &route->entries : &route->helpers;
    PUSH(threader->module->scratch, functions, function);
}

Route thread_route(Threader *threader, Inst *global, uint32_t max_parameters) {
    Route route = {.global = global};
    threader->route_count++;
    FOR_EACH_USE (use, global)
        route_add(threader, &route, use->user, max_parameters);
    FOR_EACH (Function, helper, &route.helpers) {
        if (route.obstacle)
            break;
        FOR_EACH (Inst, call, &carrier_of(threader, helper)->calls)
            route_add(threader, &route, call, max_parameters);
    }
    return route;
}

static Inst *extend(Threader *threader, Function *helper, Inst *type) {
    Carrier *carrier = carrier_of(threader, helper);
    if (!carrier->is_extended)
        PUSH(threader->module->scratch, &threader->extended, helper);
    carrier->is_extended = true;
    carrier->parameter_count++;
    carrier->value = parameter_append(helper, type);
    return carrier->value;
}

InstVector thread_along(Threader *threader, const Route *route, Inst *type, ThreadSource *source,
                        void *context) {
    Module *module = threader->module;
    // The source may itself come to use the global, and those uses must stay.
    VECTOR(Operand *) uses = {0};
    FOR_EACH_USE (use, route->global)
        PUSH(module->scratch, &uses, use);

    InstVector parameters = {0};
    FOR_EACH (Function, entry, &route->entries)
        carrier_of(threader, entry)->value = source(entry, route->global, context);
    FOR_EACH (Function, helper, &route->helpers)
        PUSH(module->scratch, &parameters, extend(threader, helper, type));

    FOR_EACH (Operand, use, &uses)
        use_set(use, carrier_of(threader, inst_function(use->user))->value);
    FOR_EACH (Function, helper, &route->helpers)
        FOR_EACH (Inst, call, &carrier_of(threader, helper)->calls)
            inst_append(module, call, ID(carrier_of(threader, inst_function(call))->value));
    return parameters;
}

void threader_finish(Threader *threader) {
    FOR_EACH (Function, function, &threader->extended)
        function_update_type(function, function_return_type(function));
}
