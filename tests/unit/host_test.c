// What is folded depends neither on the host's floating-point state nor on its math library.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for feenableexcept

#include "ir/eval/elementary.h"
#include "tests/unit/unit.h"

#include <fenv.h>
#include <math.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

static const char inexact_shader[] =
    "OpCapability Shader %glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint Fragment %main \"main\" %out OpExecutionMode %main OriginUpperLeft\n"
    "OpDecorate %out Location 0 %void = OpTypeVoid %fn = OpTypeFunction %void\n"
    "%float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4 %pointer = OpTypePointer Output %vec4\n"
    "%zero = OpConstant %float 0 %one = OpConstant %float 1 %three = OpConstant %float 3\n"
    "%tiny = OpConstant %float 0x1p-140 %huge = OpConstant %float 0x1p+100\n"
    "%out = OpVariable %pointer Output %main = OpFunction %void None %fn %entry = OpLabel\n"
    "%third = OpFDiv %float %one %three %sine = OpExtInst %float %glsl Sin %three\n"
    "%scaled = OpFMul %float %tiny %huge %pole = OpFDiv %float %one %zero\n"
    "%all = OpCompositeConstruct %vec4 %third %sine %scaled %pole\n"
    "OpStore %out %all OpReturn OpFunctionEnd\n";

static void set_downward(void) {
    fesetround(FE_DOWNWARD);
}

static void set_upward(void) {
    fesetround(FE_UPWARD);
}

static void trap_everything(void) {
#ifdef __GLIBC__
    feenableexcept(FE_ALL_EXCEPT);
#endif
}

static void flush_denormals(void) {
#ifdef __SSE__
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#endif
}

static void (*const states[])(void) = {set_downward, set_upward, trap_everything, flush_denormals};

TEST_EACH(the_state_of_the_host_changes_nothing_and_is_kept, COUNT_OF(states)) {
    hone_result *plain = run_on_text("-O --verify", inexact_shader);
    states[_i]();
    int rounding = fegetround();
    hone_result *other = run_on_text("-O --verify", inexact_shader);
    int rounding_after = fegetround();
    fesetenv(FE_DFL_ENV);
    ck_assert_int_eq(rounding_after, rounding);

    size_t count = 0, other_count = 0;
    const uint32_t *words = hone_result_words(plain, &count);
    const uint32_t *other_words = hone_result_words(other, &other_count);
    ck_assert(words && other_words);
    ck_assert_uint_eq(count, other_count);
    ck_assert_mem_eq(words, other_words, count * sizeof *words);
    hone_result_destroy(plain);
    hone_result_destroy(other);
}

static void assert_close(double own, double exact, double x) {
    ck_assert_msg(fabs(own - exact) <= fabs(exact) * 0x1p-36, "%a for %a at %a", own, exact, x);
}

static const struct {
    double (*own)(double), (*exact)(double);
    double low, high;
} functions[] = {
    {own_exp, exp, -80, 80},       {own_exp2, exp2, -120, 120}, {own_log, log, 1e-30, 1e30},
    {own_log2, log2, 1e-30, 1e30}, {own_sin, sin, -100, 100},   {own_cos, cos, -100, 100},
    {own_sinh, sinh, -80, 80},     {own_cosh, cosh, -80, 80},   {own_tanh, tanh, -1e3, 1e3},
    {own_asinh, asinh, -1e9, 1e9}, {own_acosh, acosh, 1, 1e9},  {own_atanh, atanh, -0.999, 0.999},
};

// Floats of both signs, from about 1e-8 to 1e8.
enum { SAMPLES = 800 };
static double sample(int i) {
    return (float)((i & 1 ? -1e-8 : 1e-8) * pow(1.047, i));
}

TEST_EACH(elementary_functions_are_accurate, COUNT_OF(functions)) {
    for (int i = 0; i < SAMPLES; i++)
        if (sample(i) >= functions[_i].low && sample(i) <= functions[_i].high)
            assert_close(functions[_i].own(sample(i)), functions[_i].exact(sample(i)), sample(i));
}

TEST(powers_and_angles_are_accurate) {
    for (int i = 0; i < SAMPLES; i += 7) {
        for (int j = 0; j < SAMPLES; j += 11) {
            double x = sample(i), y = sample(j);
            assert_close(own_atan2(y, x), atan2(y, x), x);
            if (x > 0 && fabs(y * log2(x)) < 120)
                assert_close(own_pow(x, y), pow(x, y), x);
        }
    }
}
