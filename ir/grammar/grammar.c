#include "ir/grammar/grammar_tables.h"

#include <string.h>

static const GrammarEntry *search_value(const GrammarRange *range, uint32_t value) {
    const GrammarEntry *entries = &grammar_entries[range->first];
    uint32_t low = 0;
    uint32_t high = range->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entries[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < range->count && entries[low].value == value ? &entries[low] : NULL;
}

static inline const GrammarEntry *find_value(const GrammarRange *range, uint32_t value) {
    if (value >= GRAMMAR_INDEXED_VALUES)
        return search_value(range, value);
    uint32_t place = range->places[value];
    return place ? &grammar_entries[range->first + place - 1] : NULL;
}

const GrammarEntry *grammar_enumerant(OperandKind kind, uint32_t value) {
    return find_value(&grammar_kinds[kind], value);
}

const GrammarEntry *grammar_ext_inst(ExtSet set, uint32_t number) {
    return find_value(&grammar_ext_sets[set], number);
}

bool ext_set_has_grammar(ExtSet set) {
    return grammar_ext_sets[set].count > 0;
}

const char *grammar_name(const GrammarEntry *entry) {
    return &grammar_text[entry->name];
}

const char *grammar_kind_name(OperandKind kind) {
    return &grammar_text[grammar_kinds[kind].name];
}

SpvCapability grammar_capability(const GrammarEntry *entry, uint32_t index) {
    return (SpvCapability)grammar_capabilities[entry->first_capability + index];
}

const char *grammar_extension(const GrammarEntry *entry, uint32_t index) {
    return &grammar_text[grammar_extensions[entry->first_extension + index]];
}

const char *opcode_name(uint32_t opcode) {
    const GrammarEntry *entry = grammar_opcode(opcode);
    return entry ? grammar_name(entry) : "unknown";
}

const char *enumerant_name(OperandKind kind, uint32_t value) {
    const GrammarEntry *entry = grammar_enumerant(kind, value);
    return entry ? grammar_name(entry) : "unknown";
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

ExtSet ext_set_named(const char *name) {
    if (strcmp(name, "GLSL.std.450") == 0)
        return EXT_SET_GLSL;
    if (strcmp(name, "OpenCL.std") == 0)
        return EXT_SET_OPENCL;
    if (strcmp(name, "OpenCL.DebugInfo.100") == 0)
        return EXT_SET_OPENCL_DEBUG;
    if (strcmp(name, "DebugInfo") == 0)
        return EXT_SET_OLD_DEBUG;
    if (strcmp(name, "SPV_AMD_shader_trinary_minmax") == 0)
        return EXT_SET_AMD_MINMAX;
    if (starts_with(name, "NonSemantic.Shader.DebugInfo."))
        return EXT_SET_SHADER_DEBUG;
    return starts_with(name, "NonSemantic.") ? EXT_SET_NON_SEMANTIC : EXT_SET_OTHER;
}

static uint32_t ext_inst_effects(ExtSet set, uint32_t number) {
    switch (set) {
    case EXT_SET_SHADER_DEBUG:
    case EXT_SET_OPENCL_DEBUG:
    case EXT_SET_OLD_DEBUG: return TRAIT_DEBUG;
    case EXT_SET_AMD_MINMAX: return TRAIT_SPECULATABLE | TRAIT_COMPONENTWISE;
    case EXT_SET_NON_SEMANTIC: return TRAIT_READS | TRAIT_OBSERVABLE;
    default: {
        const GrammarEntry *entry = grammar_ext_inst(set, number);
        return entry ? entry->traits : grammar_opcode(SpvOpExtInst)->traits;
    }
    }
}

uint32_t ext_inst_traits(ExtSet set, uint32_t number) {
    return TRAIT_HAS_TYPE | TRAIT_HAS_RESULT | ext_inst_effects(set, number);
}
