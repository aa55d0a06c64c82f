// Replaces OpIsNan and OpIsInf, which WGSL lacks, by tests of the bits. A comparison would not do,
// as WGSL lets a compiler assume that floats are finite. Tests of 64-bit floats stay.

#include "passes/pass.h"

enum { MAGNITUDE_BITS = 0x7FFFFFFF, INFINITY_BITS = 0x7F800000 };

static void expand(Module *module, Inst *test) {
    Builder builder = builder_before(test);
    Inst *value = operand(test, 0);
    uint32_t lanes = type_lane_count(value->type);
    if (type_width(value->type) < 32)
        value = BUILD(&builder, SpvOpFConvert, type_vector(module, type_float(module, 32), lanes),
                      value);
    Inst *type = type_vector(module, type_u32(module), lanes);
    Inst *bits = build_bitcast(&builder, type, value);
    Inst *magnitude =
        BUILD(&builder, SpvOpBitwiseAnd, type, bits, constant_splat(module, type, MAGNITUDE_BITS));
    Inst *infinity = constant_splat(module, type, INFINITY_BITS);
    inst_rewrite(test, test->op == SpvOpIsNan ? SpvOpUGreaterThan : SpvOpIEqual,
                 WORDS(ID(magnitude), ID(infinity)));
}

bool expand_float_tests(Module *module, const PassOptions *options) {
    (void)options;
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if ((inst->op == SpvOpIsNan || inst->op == SpvOpIsInf) &&
            type_width(operand(inst, 0)->type) <= 32) {
            expand(module, inst);
            changed = true;
        }
    }
    return changed;
}
