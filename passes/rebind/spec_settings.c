// The values that specialization constants are given: text, bits or bytes.
#include "passes/rebind/passes.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

#define SEPARATORS ", \t\r\n"

static int compare_ids(const void *a, const void *b) {
    uint32_t left = ((const SpecSetting *)a)->id;
    uint32_t right = ((const SpecSetting *)b)->id;
    return (left > right) - (left < right);
}

void spec_settings_sort(SpecSettings *settings) {
    SORT(settings, compare_ids);
}

const char *parse_spec_settings(FlagText flag, SpecSettings *settings) {
    for (const char *text = flag.text; *(text += strspn(text, SEPARATORS));) {
        SpecSetting setting = {0};
        text = parse_word(parse_u32(text, &setting.id), ":");
        int length = text ? (int)strcspn(text, SEPARATORS) : 0;
        if (!length)
            return "it takes ID:VALUE pairs, with commas or spaces between them";
        setting.value = arena_format(flag.arena, "%.*s", length, text);
        PUSH(flag.arena, settings, setting);
        text += length;
    }
    spec_settings_sort(settings);
    return NULL;
}

// A host holds a boolean as a VkBool32.
static uint32_t host_width(const Inst *type) {
    return type_is_bool(type) ? 32 : type_width(type);
}

static uint32_t host_size(const Inst *type) {
    return (host_width(type) + CHAR_BIT - 1) / CHAR_BIT;
}

static bool parse_bool(const char *text, uint64_t *bits) {
    *bits = !strcmp(text, "true") || !strcmp(text, "1");
    return *bits || !strcmp(text, "false") || !strcmp(text, "0");
}

// Hexadecimal may spell a negative number's bits.
static bool parse_int(const char *text, const Inst *type, uint64_t *bits) {
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    bool is_hex = parse_word(digits, "0x") || parse_word(digits, "0X");
    uint64_t magnitude = 0;
    if (!is_end(*digits == '0' && !is_hex ? parse_digits(digits, 8, &magnitude)
                                          : parse_u64(digits, &magnitude)) ||
        (is_negative && !type_is_signed(type)))
        return false;
    uint64_t sign = (uint64_t)1 << (type_width(type) - 1);
    uint64_t largest = sign - 1 + sign;
    if (is_negative)
        largest = sign;
    else if (type_is_signed(type) && !is_hex)
        largest = sign - 1;
    *bits = is_negative ? 0 - magnitude : magnitude;
    return magnitude <= largest;
}

static bool parse_float_bits(const char *text, const Inst *type, uint64_t *bits) {
    uint32_t width = type_width(type);
    double value = 0;
    if (type_contains(type, CONTAINS_ODD_NUMBER) || !parse_float(text, width == 32, &value))
        return false;
    *bits = float_to_bits(value, width);
    return isfinite(float_from_bits(*bits, width));
}

static bool parse_value(const char *text, const Inst *type, uint64_t *bits) {
    const char *raw = parse_word(text, "bits=");
    if (raw)
        return is_end(parse_u64(raw, bits)) && *bits <= width_mask(host_width(type));
    if (type_is_bool(type))
        return parse_bool(text, bits);
    return type_is_int(type) ? parse_int(text, type, bits) : parse_float_bits(text, type, bits);
}

static bool read_bytes(const SpecSetting *setting, const Inst *type, uint64_t *bits) {
    if (setting->size != host_size(type) || setting->size > sizeof *bits)
        return false;
    memcpy(bits, setting->bytes,
           setting->size); // the reader asserts that the host is little-endian
    return true;
}

static void set_default(Inst *constant, uint64_t bits) {
    const Inst *type = constant->type;
    if (type_is_bool(type)) {
        inst_set_op(constant, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        return;
    }
    bits &= width_mask(type_width(type));
    if (type_is_signed(type))
        bits = (uint64_t)int_from_bits(bits, type_width(type));
    inst_set_literal(constant, 0, (uint32_t)bits);
    if (constant->operand_count > 1)
        inst_set_literal(constant, 1, (uint32_t)(bits >> 32));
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

// Reports why, and returns false, if the setting does not suit the constant.
static bool apply_setting(Module *module, Inst *constant, const SpecSetting *setting) {
    const Inst *type = constant->type;
    uint64_t bits = 0;
    if (setting->value && !parse_value(setting->value, type, &bits)) {
        module_error(module, NULL, "specialization constant %u is %s, which cannot be '%s'",
                     setting->id, describe_type(module, type), setting->value);
        return false;
    }
    if (!setting->value && !read_bytes(setting, type, &bits)) {
        module_error(module, NULL,
                     "specialization constant %u is %s, so its size must be %u, not %zu",
                     setting->id, describe_type(module, type), host_size(type), setting->size);
        return false;
    }
    set_default(constant, bits);
    if (is_too_short_a_length(constant))
        context_fail(module->context,
                     "specialization constant %u is an array's length, which cannot be '%s'",
                     setting->id,
                     setting->value ? setting->value
                                    : arena_format(module->scratch, "%" PRId64,
                                                   int_from_bits(bits, type_width(type))));
    return true;
}

InstVector spec_settings_apply(Module *module, const SpecSettings *settings,
                               bool warn_of_unknown_ids) {
    InstVector named = {0};
    if (!settings->count)
        return named;
    bool *is_used = NEW_ARRAY(module->scratch, bool, settings->count);
    for (uint32_t i = 1; i < settings->count; i++)
        if (settings->items[i].id == settings->items[i - 1].id)
            context_fail(module->context, "specialization constant %u is given two values",
                         settings->items[i].id);

    FOR_EACH_GLOBAL (constant, module) {
        if (!is_spec_scalar(constant) || !has_decoration(constant, SpvDecorationSpecId))
            continue;
        SpecSetting key = {.id = decoration_value(constant, SpvDecorationSpecId, 0)};
        SpecSetting *setting =
            bsearch(&key, settings->items, settings->count, sizeof key, compare_ids);
        if (!setting)
            continue;
        is_used[setting - settings->items] = true;
        if (apply_setting(module, constant, setting))
            PUSH(module->scratch, &named, constant);
    }
    for (uint32_t i = 0; i < settings->count; i++)
        if (warn_of_unknown_ids && !is_used[i] && settings->items[i].value)
            module_warn(module, NULL, "the module has no specialization constant %u",
                        settings->items[i].id);
    return named;
}
