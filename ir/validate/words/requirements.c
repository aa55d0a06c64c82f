#include "ir/validate/words/requirements.h"

#include "ir/validate/words/coverage.h"

static void enable(Checker *checker, uint32_t capability) {
    const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_CAPABILITY, capability);
    if (!entry || capability >= CAPABILITY_LIMIT || enables(checker, capability))
        return;
    checker->capabilities[capability / 64] |= (uint64_t)1 << capability % 64;
    for (uint32_t i = 0; i < entry->capability_count && capability != SpvCapabilityInt64ImageEXT;
         i++)
        enable(checker, grammar_capability(entry, i));
}

static void read_features(Checker *checker) {
    for (const Instruction *inst = checker->first; inst != checker->end; inst++) {
        if (inst->op == SpvOpCapability) {
            enable(checker, word(inst, 0));
            continue;
        }
        if (inst->op != SpvOpExtension || !word_ends_string(word(inst, inst->count - 1U)) ||
            !inst->count)
            return;
        const char *name = text_at(inst, 0);
        if (!extension_is_covered(name)) {
            give_up(checker, inst, "the extension", name);
            return;
        }
        if (!has_extension(checker, name))
            PUSH(checker->scratch, &checker->extensions, name);
    }
}

void declare_features(Checker *checker) {
    read_features(checker);
    // Some releases of the grammar have it imply the one, and some the other.
    if (ENABLES(checker, Int64ImageEXT) && !(ENABLES(checker, Shader) && ENABLES(checker, Int64)))
        give_up(checker, NULL, "Int64ImageEXT", "without Shader or Int64");
}

bool has_extension_for(const Checker *checker, const GrammarEntry *entry) {
    for (uint32_t i = 0; i < entry->extension_count; i++)
        if (has_extension(checker, grammar_extension(entry, i)))
            return true;
    return false;
}

bool enables_16_bit_storage(const Checker *checker) {
    return ENABLES(checker, StorageBuffer16BitAccess) || ENABLES(checker, StoragePushConstant16) ||
           ENABLES(checker, StorageInputOutput16) ||
           ENABLES(checker, WorkgroupMemoryExplicitLayout16BitAccessKHR);
}

static Breach require_capability(Checker *checker, const Instruction *inst,
                                 const GrammarEntry *entry) {
    for (uint32_t i = 0; i < entry->capability_count; i++)
        if (enables(checker, grammar_capability(entry, i)))
            return NULL;
    if (!entry->capability_count)
        return NULL;
    const GrammarEntry *first =
        grammar_enumerant(OPERAND_KIND_CAPABILITY, grammar_capability(entry, 0));
    if (first->version > checker->rules->environment.version && !first->extension_count &&
        !first->capability_count)
        return doubt(checker, inst, "it needs a capability that the environment does not have");
    return breach(checker, "capability: %s needs the capability %s%s", grammar_name(entry),
                  grammar_name(first), entry->capability_count > 1 ? ", or one like it" : "");
}

static Breach require_not_removed(Checker *checker, const GrammarEntry *entry) {
    if (entry->removed_in && is_at_least(checker, entry->removed_in))
        return breach(checker, "removed: %s is not part of SPIR-V from 1.%u on",
                      grammar_name(entry), entry->removed_in);
    return NULL;
}

static Breach require_version(Checker *checker, const GrammarEntry *entry) {
    if (entry->version <= checker->version || has_extension_for(checker, entry))
        return NULL;
    if (entry->extension_count)
        return breach(checker, "extension: %s needs the extension %s", grammar_name(entry),
                      grammar_extension(entry, 0));
    if (entry->version == UINT32_MAX)
        return breach(checker, "version: %s is reserved", grammar_name(entry));
    return breach(checker, "version: %s needs SPIR-V 1.%u", grammar_name(entry),
                  entry->version >> 8 & 0xFF);
}

Breach require_opcode(Checker *checker, const Instruction *inst, const GrammarEntry *entry) {
    Breach found = require_not_removed(checker, entry);
    found = found ? found : require_capability(checker, inst, entry);
    // The capability brings the opcode with it, unless that is Shader.
    if (found || (entry->capability_count && inst->op != SpvOpTerminateInvocation))
        return found;
    return require_version(checker, entry);
}

// Front ends declare the whole block of these, whichever of them a shader uses.
static bool is_always_declarable(uint32_t built_in) {
    return built_in == SpvBuiltInPointSize || built_in == SpvBuiltInClipDistance ||
           built_in == SpvBuiltInCullDistance;
}

Breach require_enumerant(Checker *checker, const Instruction *inst, OperandKind kind,
                         const GrammarEntry *entry) {
    if (kind == OPERAND_KIND_DECORATION && entry->value == SpvDecorationFPRoundingMode &&
        checker->is_vulkan && !enables_16_bit_storage(checker))
        return "capability: in Vulkan, FPRoundingMode needs a capability for 16-bit storage";
    bool is_free = needs_nothing(checker, entry) ||
                   (kind == OPERAND_KIND_BUILT_IN && is_always_declarable(entry->value));
    if (!is_free) {
        Breach found = require_not_removed(checker, entry);
        if (!found && kind != OPERAND_KIND_CAPABILITY)
            found = require_capability(checker, inst, entry);
        // These bring no extension of their own: the capability's is enough.
        bool is_reserved = entry->version == UINT32_MAX && !entry->extension_count;
        if (!found && !is_reserved)
            found = require_version(checker, entry);
        if (found && (kind != OPERAND_KIND_CAPABILITY || enumerant_is_covered(kind, entry)))
            return found;
    }
    if (!enumerant_is_covered(kind, entry))
        return give_up(checker, inst, grammar_kind_name(kind), grammar_name(entry));
    return NULL;
}
