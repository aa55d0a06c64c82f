#include "passes/pipeline/table.h"

#define DEFINE_CALL(function, call, Type)                                                          \
    static bool call_##function(Module *module, const PassOptions *options, const void *given) {   \
        static const Type absent;                                                                  \
        const Type *argument = given ? given : &absent;                                            \
        (void)options, (void)argument;                                                             \
        return function call;                                                                      \
    }

#define HEADING(title)
#define PASS(function, call, flag, properties, help)                                               \
    DEFINE_CALL(function, call, char)                                                              \
    const PassRow row_##function = {flag, properties, .pass = call_##function};
#define PASS_WITH(function, call, flag, properties, Type, parser, use, argument_help, help)        \
    DEFINE_CALL(function, call, Type)                                                              \
    DEFINE_PARSER(function, Type, parser)                                                          \
    const PassRow row_##function = {flag, properties, .pass = call_##function,                     \
                                    ROW_ARGUMENT(function, use, argument_help)};
#include "ir/edit/settle.h"
#include "passes/pipeline/passes.def"
