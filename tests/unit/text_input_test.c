// The forms in which a module can come: each gives the same words, or says what is wrong.
#include "tests/unit/unit.h"

#define ASSEMBLY(line_end)                                                                         \
    "; Version: 1.0" line_end "OpCapability Shader" line_end "OpCapability Linkage" line_end       \
    "OpMemoryModel Logical GLSL450" line_end

static const uint32_t body[] = {0x00020011, 1, 0x00020011, 5, 0x0003000e, 0, 1};

static const char *const same_module[] = {
    ASSEMBLY("\n"),
    ASSEMBLY("\r\n"),
    "\xEF\xBB\xBF\n\n" ASSEMBLY("\r\n\r\n"),
    "\t// 1115.1.0\n\t0x07230203,0x00010000,0x00000000,0x00000001,0x00000000,0x00020011,\r\n"
    "\t0x00000001,0x00020011,0x00000005,0x0003000e,0x00000000,0x00000001",
    "\xEF\xBB\xBF{0x7230203, 0x10000, 0x0, 0x1, 0x0, 0x20011, 0x1, 0x20011, 0x5, 0X3000E, 0x0, "
    "0x1}\n",
    "07230203 00010000 00000000 00000001 00000000 00020011 00000001 00020011 00000005 0003000e "
    "00000000 00000001",
    "030223070000010000000000010000000000000011000200010000001100\n"
    "0200050000000e0003000000000001000000\n",
    "x03 x02 x23 x07 x0 x0 x1 x0 x0 x0 x0 x0 x1 x0 x0 x0 x0 x0 x0 x0 x11 x0 x2 x0 x1 x0 x0 x0 "
    "x11 x0 x2 x0 x5 x0 x0 x0 xe x0 x3 x0 x0 x0 x0 x0 x1 x0 x0 x0",
};

TEST_EACH(every_form_gives_the_same_words, COUNT_OF(same_module)) {
    hone_result *result = run_on_text("", same_module[_i]);
    ck_assert_pstr_eq(first_message(result, HONE_SEVERITY_ERROR), NULL);
    size_t count = 0;
    const uint32_t *words = hone_result_words(result, &count);
    ck_assert_uint_eq(count, 5 + COUNT_OF(body));
    ck_assert_uint_eq(words[1], SPIRV_VERSION(1, 0));
    ck_assert_mem_eq(words + 5, body, sizeof body);
    hone_result_destroy(result);
}

static const struct {
    const char *text, *cause;
} refused[] = {
    {"", "empty"},
    {"\n\n", "neither"},
    {"#version 450\nvoid main() {}\n", "line 1: this is shader source"},
    {"OpCapability Shader\nOpNonsense\n", "line 2"},
    {"0x07230203,\n0x0001zz00", "line 2: expected a hexadecimal word"},
    {"0x07230203 0x000100000", "expected a hexadecimal word"},
    {"03 02 23 07 00", "truncated"},
    {"\x03\x02\x23\x07\x01", "byte 5: truncated"},
};

TEST_EACH(other_input_is_refused_with_its_cause, COUNT_OF(refused)) {
    hone_result *result = run_on_text("", refused[_i].text);
    ck_assert_ptr_null(hone_result_words(result, NULL));
    const char *message = first_message(result, HONE_SEVERITY_ERROR);
    ASSERT_CONTAINS(message, refused[_i].cause);
    hone_result_destroy(result);
}

TEST(assembly_output_keeps_its_version_when_read_back) {
    hone_result *first = run_on_text("-S", ASSEMBLY("\n"));
    hone_result *second = run_on_text("", hone_result_text(first, HONE_TEXT_ASSEMBLY));
    ck_assert_uint_eq(hone_result_words(second, NULL)[1], SPIRV_VERSION(1, 0));
    hone_result_destroy(first);
    hone_result_destroy(second);
}
