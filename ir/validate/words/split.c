// The header, and the bounds and results of instructions.
#include "ir/validate/words/decode.h"

static Breach check_header(Checker *checker, size_t word_count) {
    const uint32_t *words = checker->words;
    const Environment *environment = &checker->rules->environment;
    if (word_count < HEADER_WORDS || words[HEADER_MAGIC] != SpvMagicNumber)
        return "header: the module does not begin with a SPIR-V header";
    uint32_t version = checker->version = words[HEADER_VERSION];
    if ((version & 0xFFFF00FF) != SPIRV_VERSION(1, 0))
        return breach(checker, "header: 0x%08x is no version of SPIR-V", version);
    if (version > SPIRV_VERSION(1, 6))
        return give_up(checker, NULL, "SPIR-V", breach(checker, "1.%u", version >> 8 & 0xFF));
    if (version > environment->version)
        return breach(checker, "environment-version: %s does not take SPIR-V 1.%u",
                      environment->name, version >> 8 & 0xFF);
    if (words[HEADER_BOUND] > checker->rules->limits[LIMIT_ID_BOUND])
        return breach(checker, "limit-id-bound: the id bound of %u is past the limit of %u",
                      words[HEADER_BOUND], checker->rules->limits[LIMIT_ID_BOUND]);
    if (environment->api != API_ANY && environment->api != API_VULKAN)
        return give_up(checker, NULL, "the environment", environment->name);
    return NULL;
}

static Breach count_instructions(Checker *checker, size_t word_count, uint32_t *count) {
    for (size_t at = HEADER_WORDS; at != word_count; ++*count) {
        uint32_t length = checker->words[at] >> SpvWordCountShift;
        if (!length || length > word_count - at)
            return breach(checker, "length: at byte %zu, %s", at * sizeof(uint32_t),
                          length ? "the module ends within an instruction"
                                 : "an instruction has a length of zero");
        at += length;
    }
    return NULL;
}

static Definitions allocate_definitions(Checker *checker, uint32_t instruction_count) {
    uint32_t bound = checker->words[HEADER_BOUND];
    if (bound && bound / 16 <= instruction_count)
        return (Definitions){NEW_ARRAY(checker->scratch, Instruction *, bound), bound, 0};
    uint32_t size = 2;
    while (size <= 2 * instruction_count)
        size *= 2;
    return (Definitions){NEW_ARRAY(checker->scratch, Instruction *, size), 0, size - 1};
}

static uint16_t facts_of(uint32_t op, uint32_t traits) {
    // Passes treat it as one whose value they cannot know.
    if (op == SpvOpConstantCompositeReplicateEXT)
        return IS_VALUE | IS_CONSTANT;
    return (traits & TRAIT_TYPE && traits & TRAIT_HAS_RESULT ? IS_TYPE : 0) |
           (traits & TRAIT_HAS_TYPE ? IS_VALUE : 0) | (traits & TRAIT_CONSTANT ? IS_CONSTANT : 0) |
           (traits & TRAIT_SPEC_CONSTANT ? IS_CONSTANT | IS_SPEC_CONSTANT : 0) |
           (traits & TRAIT_ANNOTATION ? IS_ANNOTATION : 0);
}

static Breach define(Checker *checker, const Definitions *definitions, Instruction *inst) {
    inst->id = inst->words[-1];
    if (!inst->id || inst->id >= checker->words[HEADER_BOUND])
        return "id-bound: its id is not between 1 and the header's bound";
    Instruction **slot = slot_of(definitions, inst->id);
    if (*slot)
        return "id-unique: its id is defined twice";
    *slot = inst;
    return NULL;
}

static void make_instructions(Checker *checker, const Definitions *definitions, Instruction **ids) {
    const uint32_t *start = checker->words + HEADER_WORDS;
    for (Instruction *inst = checker->first; inst != checker->end; inst++) {
        uint32_t op = *start & SpvOpCodeMask, length = *start >> SpvWordCountShift;
        const GrammarEntry *entry = grammar_opcode(op);
        if (!entry) {
            give_up(checker, NULL, "opcode", breach(checker, "%u", op));
            return;
        }
        uint32_t head = words_before_operands(entry->traits);
        if (length < head) {
            report(checker, NULL,
                   breach(checker, "length: at byte %td, %s has no room for its result",
                          (start - checker->words) * 4, grammar_name(entry)));
            return;
        }
        *inst = (Instruction){.op = (uint16_t)op,
                              .count = (uint16_t)(length - head),
                              .facts = facts_of(op, entry->traits),
                              .shape = SHAPE_OTHER,
                              .words = start + head,
                              .ids = ids,
                              .type = &nothing,
                              .details = &no_details};
        if (entry->traits & TRAIT_HAS_RESULT)
            report(checker, inst, define(checker, definitions, inst));
        checker->body_count += op == SpvOpFunction;
        checker->block_count += op == SpvOpLabel;
        checker->declaration_count += (entry->traits & TRAIT_TYPE) || op == SpvOpEntryPoint ||
                                      op == SpvOpExecutionMode || op == SpvOpExecutionModeId ||
                                      op == SpvOpTypeForwardPointer;
        ids += inst->count;
        start += length;
    }
}

void split_words(Checker *checker, size_t word_count, Definitions *definitions) {
    uint32_t count = 0;
    if (!report(checker, NULL, check_header(checker, word_count)) || checker->is_lost ||
        !report(checker, NULL, count_instructions(checker, word_count, &count)))
        return;
    checker->first = UNINITIALIZED_ARRAY(checker->scratch, Instruction, count);
    checker->end = checker->first + count;
    *definitions = allocate_definitions(checker, count);
    size_t most_operands = word_count - HEADER_WORDS - count;
    make_instructions(checker, definitions,
                      UNINITIALIZED_ARRAY(checker->scratch, Instruction *, most_operands));
}
