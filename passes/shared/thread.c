#include "passes/shared/thread.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"

typedef struct Carrier {
    InstVector calls; // to it
    FunctionVector callees;
    Inst *value; // what stands for the global in it
    uint32_t parameter_count;
    uint32_t route;         // the latest that it is on
    RouteObstacle obstacle; // the gravest in it, or in any function that leads to it
    bool is_entry, is_extended;
} Carrier;

typedef struct Route {
    FunctionVector entries, helpers;
} Route;

static Carrier *carrier_of(const Threader *threader, const Function *function) {
    return inst_map_get(&threader->carriers, function->def);
}

// Obstacles only grow graver, so each function is passed at most once for each kind.
static void obstruct(const Threader *threader, Function *function, RouteObstacle obstacle) {
    FunctionVector pending = {0};
    PUSH(threader->module->scratch, &pending, function);
    while (pending.count) {
        Carrier *carrier = carrier_of(threader, POP(&pending));
        if (carrier->obstacle >= obstacle)
            continue;
        carrier->obstacle = obstacle;
        FOR_EACH (Function, callee, &carrier->callees)
            PUSH(threader->module->scratch, &pending, callee);
    }
}

static void find_obstacles(const Threader *threader) {
    Module *module = threader->module;
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH (Inst, call, &carrier_of(threader, function)->calls)
            PUSH(module->scratch, &carrier_of(threader, inst_function(call))->callees, function);
    FOR_EACH_FUNCTION (function, module) {
        const Carrier *carrier = carrier_of(threader, function);
        if (carrier->is_entry)
            continue;
        if (!function_is_internal(function))
            obstruct(threader, function, ROUTE_LEAVES_MODULE);
        else if (carrier->parameter_count >= threader->max_parameters)
            obstruct(threader, function, ROUTE_FULL);
    }
}

Threader threader_create(Module *module, uint32_t max_parameters) {
    Threader threader = {
        .module = module, .max_parameters = max_parameters, .carriers = inst_map_create(module)};
    FOR_EACH_FUNCTION (function, module) {
        Carrier *carrier = NEW(module->scratch, Carrier);
        carrier->calls = function_calls_to(function);
        FOR_EACH_PARAMETER (parameter, function)
            carrier->parameter_count++;
        inst_map_set(&threader.carriers, function->def, carrier);
    }
    // Only a kernel can be both an entry point and a callee.
    FOR_EACH_ENTRY_POINT (entry, module) {
        Carrier *carrier = carrier_of(&threader, entry_point_function(entry));
        carrier->is_entry = !carrier->calls.count;
    }
    find_obstacles(&threader);
    return threader;
}

bool threader_is_entry(const Threader *threader, const Function *function) {
    return carrier_of(threader, function)->is_entry;
}

RouteObstacle thread_obstacle(const Threader *threader, const Inst *global) {
    RouteObstacle gravest = ROUTE_CLEAR;
    FOR_EACH_USE (use, global) {
        RouteObstacle obstacle = inst_is_global(use->user)
                                     ? ROUTE_LEAVES_MODULE
                                     : carrier_of(threader, inst_function(use->user))->obstacle;
        gravest = obstacle > gravest ? obstacle : gravest;
    }
    return gravest;
}

static void route_add(const Threader *threader, Route *route, Function *function) {
    Carrier *carrier = carrier_of(threader, function);
    if (carrier->route == threader->route_count)
        return;
    carrier->route = threader->route_count;
    FunctionVector *functions = carrier->is_entry ? &route->entries : &route->helpers;
    PUSH(threader->module->scratch, functions, function);
}

static Route find_route(Threader *threader, const Inst *global) {
    Route route = {0};
    threader->route_count++;
    FOR_EACH_USE (use, global)
        route_add(threader, &route, inst_function(use->user));
    FOR_EACH (Function, helper, &route.helpers)
        FOR_EACH (Inst, call, &carrier_of(threader, helper)->calls)
            route_add(threader, &route, inst_function(call));
    return route;
}

static Inst *extend(Threader *threader, Function *helper, Inst *type) {
    Carrier *carrier = carrier_of(threader, helper);
    if (!carrier->is_extended)
        PUSH(threader->module->scratch, &threader->extended, helper);
    carrier->is_extended = true;
    threader->added_count += 1 + carrier->calls.count;
    if (++carrier->parameter_count >= threader->max_parameters)
        obstruct(threader, helper, ROUTE_FULL);
    carrier->value = parameter_append(helper, type);
    return carrier->value;
}

InstVector thread_along(Threader *threader, Inst *global, Inst *type, ThreadSource *source,
                        void *context) {
    Module *module = threader->module;
    Route route = find_route(threader, global);
    // The source may itself come to use the global, and those uses must stay.
    VECTOR(Operand *) uses = {0};
    FOR_EACH_USE (use, global)
        PUSH(module->scratch, &uses, use);

    InstVector parameters = {0};
    FOR_EACH (Function, entry, &route.entries)
        carrier_of(threader, entry)->value = source(entry, global, context);
    FOR_EACH (Function, helper, &route.helpers)
        PUSH(module->scratch, &parameters, extend(threader, helper, type));

    FOR_EACH (Operand, use, &uses)
        use_set(use, carrier_of(threader, inst_function(use->user))->value);
    FOR_EACH (Function, helper, &route.helpers)
        FOR_EACH (Inst, call, &carrier_of(threader, helper)->calls)
            inst_append(module, call, ID(carrier_of(threader, inst_function(call))->value));
    return parameters;
}

void threader_finish(Threader *threader) {
    FOR_EACH (Function, function, &threader->extended)
        function_update_type(function, function_return_type(function));
}
