// Threads a value through the call graph: functions that name a global get it as a parameter
// instead, from their callers, however deep, up to the entry functions.
//
//     Threader threader = threader_create(module, MAX_PARAMETERS);
//     for each global:
//         if (thread_obstacle(&threader, global) == ROUTE_CLEAR)
//             thread_along(&threader, global, type, source, context);
//     threader_finish(&threader);
#pragma once

#include "ir/core/inst_map.h"

enum { MAX_PARAMETERS = 255 }; // SPIR-V's limit

typedef struct Threader {
    Module *module;
    InstMap carriers; // what is known of each OpFunction
    FunctionVector extended;
    uint32_t max_parameters;
    uint32_t route_count;
    uint64_t added_count; // of parameters and arguments
} Threader;

// A route is the functions that name a global, and all that lead to them. Graver obstacles come
// later.
typedef enum RouteObstacle {
    ROUTE_CLEAR,
    ROUTE_FULL,          // a function has no room for another parameter
    ROUTE_LEAVES_MODULE, // a global names the value, or a function whose signature is not ours
} RouteObstacle;

Threader threader_create(Module *module, uint32_t max_parameters);

// Whether routes end at this function.
bool threader_is_entry(const Threader *threader, const Function *function);

// This costs only the global's uses, however long its route is.
RouteObstacle thread_obstacle(const Threader *threader, const Inst *global);

// What an entry function uses and passes on in place of the global. It may be the global itself.
typedef Inst *ThreadSource(Function *entry, Inst *global, void *context);

// The route must be clear. Returns the new parameters, which have the given type.
InstVector thread_along(Threader *threader, Inst *global, Inst *type, ThreadSource *source,
                        void *context);

// Gives the functions their new types, once for all the parameters that each has gained.
void threader_finish(Threader *threader);
