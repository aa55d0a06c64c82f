// Threads a value through the call graph: functions that name a global get it as a parameter
// instead, from their callers, however deep, up to the entry functions.
//
//     Threader threader = threader_create(module);
//     for each global:
//         Route route = thread_route(&threader, global, MAX_PARAMETERS);
//         if (route.obstacle == ROUTE_CLEAR)
//             thread_along(&threader, &route, type, source, context);
//     threader_finish(&threader);
#pragma once

#include "ir/core/inst_map.h"

enum { MAX_PARAMETERS = 255 }; // SPIR-V's limit

typedef struct Threader {
    Module *module;
    InstMap carriers; // what is known of each OpFunction
    FunctionVector extended;
    uint32_t route_count;
} Threader;

typedef enum RouteObstacle {
    ROUTE_CLEAR,
    ROUTE_LEAVES_MODULE, // a global names the value, or a function whose signature is not ours
    ROUTE_FULL,          // a function has no room for another parameter
} RouteObstacle;

// The functions that name a global, and all that lead to them.
typedef struct Route {
    Inst *global;
    FunctionVector entries, helpers;
    RouteObstacle obstacle;
} Route;

Threader threader_create(Module *module);

// Whether routes end at this function.
bool threader_is_entry(const Threader *threader, const Function *function);

Route thread_route(Threader *threader, Inst *global, uint32_t max_parameters);

// What an entry function uses and passes on in place of the global. It may be the global itself.
typedef Inst *ThreadSource(Function *entry, Inst *global, void *context);

// Follows the latest route. Returns the new parameters, which have the given type.
InstVector thread_along(Threader *threader, const Route *route, Inst *type, ThreadSource *source,
                        void *context);

// Gives the functions their new types, once for all the parameters that each has gained.
void threader_finish(Threader *threader);
