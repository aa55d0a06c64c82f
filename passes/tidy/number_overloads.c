// Renames the functions that share a name. SPIRV-Cross makes them overloads if their parameters'
// types differ, but FXC cannot tell types of one shape apart, nor GLSL a texture from its twin.

#include "passes/tidy/passes.h"

#include <stdlib.h>

typedef struct Named {
    const char *stem; // without the signature that glslang appends
    Inst *def;
} Named;

static int compare_names(const void *left, const void *right) {
    const Named *a = left;
    const Named *b = right;
    int order = strcmp(a->stem, b->stem);
    return order ? order : (a->def->index > b->def->index) - (a->def->index < b->def->index);
}

bool number_overloads(Module *module) {
    VECTOR(Named) functions = {0};
    FOR_EACH_FUNCTION (function, module) {
        const char *name = inst_name(function->def);
        if (name)
            PUSH(module->scratch, &functions,
                 (Named){arena_format(module->scratch, "%.*s", (int)strcspn(name, "("), name),
                         function->def});
    }
    SORT(&functions, compare_names);
    bool changed = false;
    for (uint32_t at = 1, number = 1; at < functions.count; at++) {
        Named named = functions.items[at];
        number = strcmp(named.stem, functions.items[at - 1].stem) ? 1 : number + 1;
        if (number > 1)
            set_name(named.def, arena_format(module->scratch, "%s_%u", named.stem, number));
        changed |= number > 1;
    }
    return changed;
}
