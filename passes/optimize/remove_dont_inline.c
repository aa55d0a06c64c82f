// Takes the DontInline mark off every function.

#include "passes/optimize/passes.h"

bool remove_dont_inline(Module *module) {
    const uint32_t mark = SpvFunctionControlDontInlineMask;
    bool changed = false;
    FOR_EACH_FUNCTION (function, module) {
        uint32_t control = literal(function->def, FUNCTION_CONTROL);
        inst_set_literal(function->def, FUNCTION_CONTROL, control & ~mark);
        changed |= (control & mark) != 0;
    }
    return changed;
}
