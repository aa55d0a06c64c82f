// Replaces OpIsNan and OpIsInf, which WGSL lacks, by tests of the bits. A comparison would not do,
// as WGSL lets a compiler assume that floats are finite. Tests of 64-bit floats stay.

#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"

static bool expand(Inst *test) {
    if ((test->op != SpvOpIsNan && test->op != SpvOpIsInf) ||
        type_width(operand(test, 0)->type) > 32 || type_contains(test->type, CONTAINS_COOPERATIVE))
        return false;
    Builder builder = builder_before(test);
    Inst *bits = build_float_bits(&builder, operand(test, 0));
    Inst *magnitude = build_with_constant(&builder, SpvOpBitwiseAnd, bits, ~FLOAT_SIGN_BIT);
    Inst *infinity = constant_splat(builder.module, bits->type, FLOAT_EXPONENT_BITS);
    inst_rewrite(test, test->op == SpvOpIsNan ? SpvOpUGreaterThan : SpvOpIEqual,
                 WORDS(ID(magnitude), ID(infinity)));
    return true;
}

bool expand_float_tests(Module *module) {
    return rewrite_each_inst(module, expand);
}
