// The text that gives specialization constants their values.
#include "ir/core/constants.h"
#include "ir/core/ir.h"
#include "ir/eval/eval.h"
#include "ir/host/host_changes.h"
#include "passes/shared/spec_constants.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define SEPARATORS ", \t\r\n"

typedef struct Setting {
    uint32_t id;
    const char *value; // not terminated
    size_t length;
    bool is_used;
} Setting;

// Moves the cursor past one setting; false, with the cursor on it, if there is no good one.
static bool read_setting(const char **cursor, Setting *setting) {
    *cursor += strspn(*cursor, SEPARATORS);
    if (!isdigit((unsigned char)**cursor))
        return false;
    char *colon = NULL;
    bool is_hex = (*cursor)[1] == 'x' || (*cursor)[1] == 'X';
    unsigned long long id = strtoull(*cursor, &colon, is_hex ? 16 : 10);
    if (*colon != ':' || id > UINT32_MAX)
        return false;
    *setting = (Setting){(uint32_t)id, colon + 1, strcspn(colon + 1, SEPARATORS), false};
    if (!setting->length)
        return false;
    *cursor = setting->value + setting->length;
    return true;
}

bool spec_settings_are_well_formed(const char *settings) {
    Setting setting;
    while (read_setting(&settings, &setting))
        continue;
    return !*settings;
}

static bool parse_bool(const char *text, uint64_t *bits) {
    *bits = !strcmp(text, "true") || !strcmp(text, "1");
    return *bits || !strcmp(text, "false") || !strcmp(text, "0");
}

// Gives the bits as a literal holds them. Hexadecimal may spell a negative number's bits.
static bool parse_int(const char *text, const Inst *type, uint64_t *bits) {
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    if (!isdigit((unsigned char)*digits) || (is_negative && !type_is_signed(type)))
        return false;
    bool is_hex = digits[1] == 'x' || digits[1] == 'X';
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, 0);
    uint64_t sign = (uint64_t)1 << (type_width(type) - 1);
    uint64_t largest = sign - 1 + sign;
    if (is_negative)
        largest = sign;
    else if (type_is_signed(type) && !is_hex)
        largest = sign - 1;
    *bits = is_negative ? 0 - magnitude : magnitude;
    if (type_is_signed(type) && (*bits & sign))
        *bits |= 0 - sign;
    return !*end && !errno && magnitude <= largest;
}

static bool parse_float(const char *text, const Inst *type, uint64_t *bits) {
    if (type_contains(type, CONTAINS_ODD_NUMBER))
        return false;
    uint32_t width = type_width(type);
    char *end = NULL;
    double value = width == 32 ? strtof(text, &end) : strtod(text, &end);
    *bits = float_to_bits(value, width);
    return !*end && isfinite(float_from_bits(*bits, width));
}

static bool set_default(Inst *constant, const char *text) {
    const Inst *type = constant->type;
    uint64_t bits = 0;
    if (type_is_bool(type)) {
        if (!parse_bool(text, &bits))
            return false;
        inst_set_op(constant, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        return true;
    }
    if (!(type_is_int(type) ? parse_int(text, type, &bits) : parse_float(text, type, &bits)))
        return false;
    inst_set_literal(constant, 0, (uint32_t)bits);
    if (constant->operand_count > 1)
        inst_set_literal(constant, 1, (uint32_t)(bits >> 32));
    return true;
}

static bool is_too_short_a_length(const Inst *constant) {
    bool is_length = false;
    FOR_EACH_USE (use, constant)
        is_length |= use->user->op == SpvOpTypeArray;
    uint64_t bits = spec_scalar_default(constant);
    return is_length && (!bits || (type_is_signed(constant->type) &&
                                   int_from_bits(bits, type_width(constant->type)) < 0));
}

static const char *describe_type(Module *module, const Inst *type) {
    if (type_is_bool(type))
        return "a boolean";
    const char *kind = type_is_signed(type) ? "signed integer" : "unsigned integer";
    return arena_format(module->scratch, "a %u-bit %s", type_width(type),
                        type_is_float(type) ? "float" : kind);
}

static int compare_ids(const void *a, const void *b) {
    uint32_t left = ((const Setting *)a)->id;
    uint32_t right = ((const Setting *)b)->id;
    return (left > right) - (left < right);
}

InstVector spec_settings_apply(Module *module, const char *settings, bool warn_of_unknown_ids) {
    InstVector named = {0};
    VECTOR(Setting) sorted = {0};
    for (Setting setting; read_setting(&settings, &setting);)
        PUSH(module->scratch, &sorted, setting);
    if (!sorted.count)
        return named;
    qsort(sorted.items, sorted.count, sizeof(Setting), compare_ids);
    for (uint32_t i = 1; i < sorted.count; i++)
        if (sorted.items[i].id == sorted.items[i - 1].id)
            context_fail(module->context, "specialization constant %u is given two values",
                         sorted.items[i].id);

    FOR_EACH_GLOBAL (constant, module) {
        if (!is_spec_scalar(constant) || !has_decoration(constant, SpvDecorationSpecId))
            continue;
        Setting key = {.id = decoration_value(constant, SpvDecorationSpecId, 0)};
        Setting *setting = bsearch(&key, sorted.items, sorted.count, sizeof key, compare_ids);
        if (!setting)
            continue;
        setting->is_used = true;
        char *text = arena_format(module->scratch, "%.*s", (int)setting->length, setting->value);
        if (!set_default(constant, text))
            module_error(module, NULL, "specialization constant %u is %s, which cannot be '%s'",
                         key.id, describe_type(module, constant->type), text);
        else if (is_too_short_a_length(constant))
            context_fail(module->context,
                         "specialization constant %u is an array's length, which cannot be '%s'",
                         key.id, text);
        else
            PUSH(module->scratch, &named, constant);
    }
    for (uint32_t i = 0; i < sorted.count; i++)
        if (warn_of_unknown_ids && !sorted.items[i].is_used)
            module_warn(module, NULL, "the module has no specialization constant %u",
                        sorted.items[i].id);
    return named;
}
