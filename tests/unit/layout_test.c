#include "ir/analysis/layout.h"

#include "tests/unit/unit.h"

// struct { float a; vec3 b; float c; mat2 d; vec3 e[length]; bool f; }, declared by std430's rules,
// where length = 1 + 1 by specialization.
static const char source[] = "OpCapability Shader\n"
                             "OpCapability Linkage\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpDecorate %array ArrayStride 16\n"
                             "OpMemberDecorate %struct 0 Offset 0\n"
                             "OpMemberDecorate %struct 1 Offset 16\n"
                             "OpMemberDecorate %struct 2 Offset 28\n"
                             "OpMemberDecorate %struct 3 Offset 32\n"
                             "OpMemberDecorate %struct 3 RowMajor\n"
                             "OpMemberDecorate %struct 3 MatrixStride 8\n"
                             "OpMemberDecorate %struct 4 Offset 48\n"
                             "OpMemberDecorate %struct 5 Offset 80\n"
                             "%bool = OpTypeBool\n"
                             "%uint = OpTypeInt 32 0\n"
                             "%float = OpTypeFloat 32\n"
                             "%vec2 = OpTypeVector %float 2\n"
                             "%vec3 = OpTypeVector %float 3\n"
                             "%mat2 = OpTypeMatrix %vec2 2\n"
                             "%one = OpSpecConstant %uint 1\n"
                             "%length = OpSpecConstantOp %uint IAdd %one %one\n"
                             "%array = OpTypeArray %vec3 %length\n"
                             "%struct = OpTypeStruct %float %vec3 %float %mat2 %array %bool\n";

static const struct {
    LayoutRules rules;
    uint64_t offsets[6], size;
    uint32_t align;
} expectations[] = {
    {RULES_STD140, {0, 16, 28, 32, 64, 96}, 112, 16},
    {RULES_STD430, {0, 16, 28, 32, 48, 80}, 96, 16},
    {RULES_SCALAR, {0, 4, 16, 20, 36, 60}, 64, 4},
    {RULES_METAL, {0, 16, 32, 40, 64, 96}, 112, 16},
};

TEST_EACH(each_set_of_rules_packs_a_struct, COUNT_OF(expectations)) {
    Context context;
    context_init(&context);
    Module *module = module_from_text(&context, source);
    Layouts layouts = layouts_create(module);
    Inst *type = module_globals(module)->last;
    LayoutRules rules = expectations[_i].rules;

    Packed packed = packed_layout(&layouts, rules, type, false);
    ck_assert_mem_eq(packed.offsets, expectations[_i].offsets, sizeof expectations[_i].offsets);
    ck_assert_uint_eq(packed.size, expectations[_i].size);
    ck_assert_uint_eq(packed.align, expectations[_i].align);
    ck_assert_int_eq(placed_follows_rules(&layouts, rules, (Placed){.type = type}),
                     rules == RULES_STD430);
    context_destroy(&context);
}

TEST(a_declared_layout_places_each_part) {
    Context context;
    context_init(&context);
    Module *module = module_from_text(&context, source);
    Layouts layouts = layouts_create(module);
    Inst *type = module_globals(module)->last;

    Placed matrix = placed_member(&layouts, type, 3);
    Placed column = placed_part(&layouts, matrix, 1);
    ck_assert_uint_eq(matrix.offset, 32);
    ck_assert_uint_eq(column.offset, 4);
    ck_assert_uint_eq(placed_part(&layouts, column, 1).offset, 8);
    ck_assert_uint_eq(placed_size(&layouts, matrix), 16);
    ck_assert_uint_eq(placed_size(&layouts, placed_member(&layouts, type, 4)), 28);
    ck_assert(placed_is_complete(&layouts, matrix));
    ck_assert(!placed_is_complete(&layouts, (Placed){.type = type})); // a bool has no bytes
    ck_assert_uint_eq(type_location_count(&layouts, type), 8);
    context_destroy(&context);
}
