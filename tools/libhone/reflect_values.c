// How a reflection spells names, types and numbers.
#include "ir/base/ascii.h"
#include "ir/base/exact.h"
#include "tools/libhone/reflect_parts.h"

#include <inttypes.h>
#include <math.h>

static size_t length_without_vendor(const char *name) {
    static const char *const vendors[] = {"KHR",  "EXT", "NV",    "AMD",
                                          "AMDX", "ARM", "INTEL", "QCOM"};
    size_t length = strlen(name);
    for (size_t at = 0; at < COUNT_OF(vendors); at++) {
        size_t suffix = strlen(vendors[at]);
        if (length > suffix && !strcmp(name + length - suffix, vendors[at]))
            return length - suffix;
    }
    return length;
}

void reflect_enumerant(Reflector *reflector, const char *key, OperandKind kind, uint32_t value) {
    const char *name = enumerant_name(kind, value);
    size_t length = length_without_vendor(name);
    char *text = NEW_ARRAY(reflector->module->scratch, char, 2 * length + 1);
    for (size_t at = 0, end = 0; at < length; at++) {
        if (at && is_capital(name[at]) && !is_capital(name[at - 1]))
            text[end++] = '_';
        text[end++] = lower_case(name[at]);
    }
    json_string(&reflector->json, key, text);
}

const char *reflected_type_name(Reflector *reflector, const Inst *type) {
    Arena *scratch = reflector->module->scratch;
    switch (type->op) {
    case SpvOpTypeBool: return "bool";
    case SpvOpTypeInt:
        return arena_format(scratch, "%c%u", type_is_signed(type) ? 'i' : 'u', type_width(type));
    case SpvOpTypeFloat: return arena_format(scratch, "f%u", type_width(type));
    case SpvOpTypeVector:
        return arena_format(scratch, "vec%u<%s>", type_lane_count(type),
                            reflected_type_name(reflector, type_scalar(type)));
    case SpvOpTypeMatrix:
        return arena_format(scratch, "mat%ux%u<%s>", type_element_count(type),
                            type_lane_count(type_element(type, 0)),
                            reflected_type_name(reflector, type_scalar(type)));
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: {
        const char *element = reflected_type_name(reflector, type_element(type, 0));
        uint64_t length = array_default_length(&reflector->layouts, type);
        return length ? arena_format(scratch, "array<%s, %" PRIu64 ">", element, length)
                      : arena_format(scratch, "array<%s>", element);
    }
    case SpvOpTypeStruct: return "struct";
    default: return "other";
    }
}

static const char *float_token(Arena *scratch, uint64_t bits, uint32_t width) {
    double value = float_from_bits(bits, width);
    if (!isfinite(value))
        return "null";
    return float_to_text(NEW_ARRAY(scratch, char, FLOAT_TEXT_BYTES), value, width == 64 ? 17 : 9);
}

static const char *value_token(Arena *scratch, const Inst *type, uint64_t bits) {
    if (type_is_bool(type))
        return bits ? "true" : "false";
    if (type_contains(type, CONTAINS_ODD_NUMBER))
        return "null";
    if (type_is_float(type))
        return float_token(scratch, bits, type_width(type));
    return type_is_signed(type)
               ? arena_format(scratch, "%" PRId64, int_from_bits(bits, type_width(type)))
               : arena_format(scratch, "%" PRIu64, bits);
}

void reflect_constant(Reflector *reflector, FrozenConstant constant, const char *value_key) {
    Json *json = &reflector->json;
    json_open(json, NULL, '{');
    json_number(json, "id", constant.spec_id);
    json_string(json, "name", constant.name);
    json_string(json, "type", reflected_type_name(reflector, constant.type));
    json_token(json, value_key,
               value_token(reflector->module->scratch, constant.type, constant.bits));
    json_close(json, '}');
}

void reflector_enter(Reflector *reflector, Module *module) {
    reflector->module = module;
    reflector->layouts = layouts_create(module);
    reflector->target_layouts = target_layouts_create(&reflector->layouts);
}

void reflect_stage(Reflector *reflector, const char *key, const Inst *entry) {
    if (entry_point_model(entry) == SpvExecutionModelGLCompute)
        json_string(&reflector->json, key, "compute");
    else
        reflect_enumerant(reflector, key, OPERAND_KIND_EXECUTION_MODEL, entry_point_model(entry));
}
