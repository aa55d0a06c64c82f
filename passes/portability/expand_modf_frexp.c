// Replaces Modf and Frexp, which write through a pointer, by the forms that return a struct and a
// store.

#include "passes/pass.h"

typedef struct Expander {
    Module *module;
    InstVector pair_types;
} Expander;

static Inst *pair_type(Expander *expander, Inst *first, Inst *second) {
    FOR_EACH (Inst, type, &expander->pair_types)
        if (type_element(type, 0) == first && type_element(type, 1) == second)
            return type;
    Inst *type = type_new_struct(expander->module, INSTS(first, second));
    PUSH(expander->module->scratch, &expander->pair_types, type);
    return type;
}

static void expand(Expander *expander, Inst *inst, enum GLSLstd450 op) {
    Builder builder = builder_before(inst);
    Inst *pointer = ext_argument(inst, 1);
    Inst *type = pair_type(expander, inst->type, pointer_pointee(pointer));
    Inst *pair = BUILD_GLSL(&builder, op, type, ext_argument(inst, 0));
    build_store(&builder, pointer, build_extract(&builder, pair, 1));
    inst_replace(inst, build_extract(&builder, pair, 0));
}

bool expand_modf_frexp(Module *module, const PassOptions *options) {
    (void)options;
    Expander expander = {.module = module};
    FOR_EACH_MODULE_INST (inst, module) {
        enum GLSLstd450 op = glsl_op(inst);
        if ((op == GLSLstd450Modf || op == GLSLstd450Frexp) &&
            pointer_pointee(ext_argument(inst, 1)))
            expand(&expander, inst,
                   op == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct);
    }
    return expander.pair_types.count != 0;
}
