#include "tests/validator/mutator.h"

#include "tests/fuzz/subject.h"

typedef bool Filter(const uint32_t *inst);

// Sets `at` to one of the instructions that pass, each as likely. NULL if none does.
static uint32_t *choose(Subject *subject, Filter *passes) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < subject->instruction_count; i++)
        if (passes(instruction(subject, i)) && !below(subject, ++count))
            subject->at = i;
    return count ? instruction(subject, subject->at) : NULL;
}

static uint32_t *choose_by_opcode(Subject *subject) {
    static uint16_t counts[GRAMMAR_OPCODE_LIMIT];
    uint32_t kinds = 0, opcode = 0;
    for (uint32_t i = 0; i < subject->instruction_count; i++)
        if (!counts[opcode_of(instruction(subject, i))]++ && !below(subject, ++kinds))
            opcode = opcode_of(instruction(subject, i));
    uint32_t skipped = below(subject, counts[opcode]);
    for (uint32_t i = 0; i < subject->instruction_count; i++) {
        counts[opcode_of(instruction(subject, i))] = 0;
        if (opcode_of(instruction(subject, i)) == opcode && !skipped--)
            subject->at = i;
    }
    return instruction(subject, subject->at);
}

static const GrammarEntry *some_enumerant(const Subject *subject, OperandKind kind) {
    for (;;) {
        uint32_t value = below(subject, 2) ? below(subject, 72) : 4096 + below(subject, 2600);
        for (uint32_t tries = value < 72 ? 1 : 40; tries--; value++)
            if (grammar_enumerant(kind, value))
                return grammar_enumerant(kind, value);
    }
}

static void insert(Subject *subject, size_t at, uint32_t opcode, uint32_t *words, uint32_t length) {
    words[0] = first_word(opcode, length);
    splice(subject, at, 0, words, length);
}

static size_t start_of_first(const Subject *subject, Filter *passes) {
    for (uint32_t i = 0; i < subject->instruction_count; i++)
        if (passes(instruction(subject, i)))
            return subject->starts[i];
    return subject->count;
}

static bool is_past_capabilities(const uint32_t *inst) {
    return opcode_of(inst) != SpvOpCapability;
}

// Declares what the grammar asks for, so that the rules behind that are reached.
static void enable(Subject *subject, const GrammarEntry *entry, bool is_capability) {
    uint32_t words[16] = {0};
    if (entry->extension_count && below(subject, 8)) {
        const char *name = grammar_extension(entry, below(subject, entry->extension_count));
        memcpy(words + 1, name, strlen(name));
        insert(subject, start_of_first(subject, is_past_capabilities), SpvOpExtension, words,
               2 + (uint32_t)strlen(name) / 4);
    }
    if (is_capability) {
        words[1] = entry->value;
        insert(subject, HEADER_WORDS, SpvOpCapability, words, 2);
    } else if (entry->capability_count) {
        subject->instruction_count = 0;
        find_instructions(subject);
        enable(
            subject,
            grammar_enumerant(OPERAND_KIND_CAPABILITY,
                              grammar_capability(entry, below(subject, entry->capability_count))),
            true);
    }
}

static void add_capability(Subject *subject) {
    enable(subject, some_enumerant(subject, OPERAND_KIND_CAPABILITY), true);
}

static bool is_constant(const uint32_t *inst) {
    return traits_of(inst) & (TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT);
}

static uint32_t some_constant(Subject *subject) {
    const uint32_t *constant = choose(subject, is_constant);
    return constant ? result_of(constant) : 1;
}

// Appends an enumerant and its parameters. Returns whether those are ids.
static bool append_enumerant(Subject *subject, const GrammarEntry *entry, uint32_t *words,
                             uint32_t *length) {
    bool has_ids = false;
    words[(*length)++] = entry->value;
    for (uint32_t i = 0; i < entry->operand_count && i < 4; i++) {
        GrammarOperand operand = grammar_operands[entry->first_operand + i];
        has_ids |= operand.form == FORM_ID;
        words[(*length)++] = operand.form == FORM_ID ? some_constant(subject)
                             : operand.form == FORM_VALUE_ENUM
                                 ? some_enumerant(subject, operand.kind)->value
                             : operand.form == FORM_STRING ? 'a'
                                                           : value_for(subject, operand);
    }
    return has_ids;
}

static bool is_entry_point(const uint32_t *inst) {
    return opcode_of(inst) == SpvOpEntryPoint;
}

static void add_mode(Subject *subject) {
    const uint32_t *entry = choose(subject, is_entry_point);
    if (!entry)
        return;
    uint32_t last = subject->at;
    while (last + 1 < subject->instruction_count && is_entry_point(instruction(subject, last)))
        last++;
    const GrammarEntry *mode = some_enumerant(subject, OPERAND_KIND_EXECUTION_MODE);
    uint32_t words[8] = {0, entry[2]}, length = 2;
    bool has_ids = append_enumerant(subject, mode, words, &length);
    insert(subject, subject->starts[last], has_ids ? SpvOpExecutionModeId : SpvOpExecutionMode,
           words, length);
    enable(subject, mode, false);
}

static bool is_mode(const uint32_t *inst) {
    return opcode_of(inst) == SpvOpExecutionMode || opcode_of(inst) == SpvOpExecutionModeId;
}

// Gives an entry point another stage, or adds one that shares its function.
static void change_stage(Subject *subject) {
    uint32_t *entry = choose(subject, is_entry_point);
    if (!entry)
        return;
    const GrammarEntry *model = some_enumerant(subject, OPERAND_KIND_EXECUTION_MODEL);
    if (!below(subject, 4))
        splice(subject, subject->starts[subject->at] + length_of(entry), 0, entry,
               length_of(entry));
    entry[1] = model->value;
    subject->instruction_count = 0;
    find_instructions(subject);
    for (uint32_t i = subject->instruction_count; i--;)
        if (is_mode(instruction(subject, i)) && below(subject, 8))
            splice(subject, subject->starts[i], length_of(instruction(subject, i)), NULL, 0);
    enable(subject, model, false);
}

static bool is_type(const uint32_t *inst) {
    return traits_of(inst) & TRAIT_TYPE || opcode_of(inst) == SpvOpTypeForwardPointer;
}

static bool is_often_decorated(const uint32_t *inst) {
    return opcode_of(inst) == SpvOpVariable || opcode_of(inst) == SpvOpTypeStruct;
}

static void add_decoration(Subject *subject) {
    const uint32_t *target =
        below(subject, 3) ? choose(subject, is_often_decorated) : choose_by_opcode(subject);
    if (!target || !result_of(target))
        return;
    const GrammarEntry *decoration = some_enumerant(subject, OPERAND_KIND_DECORATION);
    bool is_on_member = opcode_of(target) == SpvOpTypeStruct && below(subject, 4);
    uint32_t words[8] = {0, result_of(target), below(subject, length_of(target) - 2)},
             length = 2 + is_on_member;
    bool has_ids = append_enumerant(subject, decoration, words, &length);
    insert(subject, start_of_first(subject, is_type),
           is_on_member ? SpvOpMemberDecorate
           : has_ids    ? SpvOpDecorateId
                        : SpvOpDecorate,
           words, length);
    enable(subject, decoration, false);
}

static bool is_decoration_with_value(const uint32_t *inst) {
    return (opcode_of(inst) == SpvOpDecorate && length_of(inst) == 4) ||
           (opcode_of(inst) == SpvOpMemberDecorate && length_of(inst) == 5);
}

// Another built-in, or an offset, a stride or a location near the one that it has.
static void change_decoration(Subject *subject) {
    uint32_t *inst = choose(subject, is_decoration_with_value);
    if (!inst)
        return;
    uint32_t *value = &inst[length_of(inst) - 1];
    if (value[-1] != SpvDecorationBuiltIn) {
        *value += (below(subject, 9) - 4) << below(subject, 4);
        return;
    }
    const GrammarEntry *built_in = some_enumerant(subject, OPERAND_KIND_BUILT_IN);
    *value = built_in->value;
    enable(subject, built_in, false);
}

static bool is_pointer_type(const uint32_t *inst) {
    return opcode_of(inst) == SpvOpTypePointer;
}

// Moves all that is in one storage class to another.
static void change_storage(Subject *subject) {
    const uint32_t *pointer = choose(subject, is_pointer_type);
    if (!pointer)
        return;
    uint32_t old = pointer[2];
    const GrammarEntry *storage = some_enumerant(subject, OPERAND_KIND_STORAGE_CLASS);
    for (uint32_t i = 0; i < subject->instruction_count; i++) {
        uint32_t *inst = instruction(subject, i);
        uint32_t at = opcode_of(inst) == SpvOpVariable                                      ? 3
                      : is_pointer_type(inst) || opcode_of(inst) == SpvOpTypeForwardPointer ? 2
                                                                                            : 0;
        if (at && inst[at] == old)
            inst[at] = storage->value;
    }
    enable(subject, storage, false);
}

static bool names_blocks(const uint32_t *inst) {
    return opcode_of(inst) >= SpvOpLoopMerge && opcode_of(inst) <= SpvOpSwitch &&
           opcode_of(inst) != SpvOpLabel;
}

static uint32_t nearby_label(const Subject *subject) {
    uint32_t at = subject->at, step = below(subject, 3) ? 1 : UINT32_MAX, label = 0;
    for (uint32_t left = 1 + below(subject, 1 + below(subject, 12));
         left && (at += step) < subject->instruction_count;)
        if (opcode_of(instruction(subject, at)) == SpvOpLabel) {
            label = result_of(instruction(subject, at));
            left--;
        }
    return label;
}

static void change_branch(Subject *subject) {
    uint32_t *inst = choose(subject, names_blocks);
    if (!inst)
        return;
    uint32_t opcode = opcode_of(inst), way_out = first_word(SpvOpUnreachable, 1);
    uint32_t at = opcode == SpvOpSwitch ? 2 + 2 * below(subject, length_of(inst) / 2)
                  : opcode == SpvOpBranchConditional
                      ? 2 + below(subject, 2)
                      : 1 + below(subject, opcode == SpvOpLoopMerge ? 2 : 1);
    if (opcode == SpvOpBranch && !below(subject, 6))
        splice(subject, subject->starts[subject->at], length_of(inst), &way_out, 1);
    else
        inst[at] = nearby_label(subject);
}

static void change_opcode_freely(Subject *subject) {
    uint32_t *inst = choose_by_opcode(subject);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        const GrammarEntry *entry = grammar_opcode(opcode_of(inst) + below(subject, 41) - 20);
        if (entry && words_before_operands(entry->traits) == first_operand_of(inst) &&
            entry->operand_count <= grammar_opcode(opcode_of(inst))->operand_count + 1) {
            inst[0] = first_word(entry->value, length_of(inst));
            enable(subject, entry, false);
            return;
        }
    }
}

static void drop_instruction(Subject *subject) {
    const uint32_t *inst = choose_by_opcode(subject);
    splice(subject, subject->starts[subject->at], length_of(inst), NULL, 0);
}

static void move_instruction(Subject *subject) {
    uint32_t words[64];
    const uint32_t *inst = choose_by_opcode(subject);
    uint32_t length = length_of(inst), reach = 2U << below(subject, 8);
    uint32_t to = subject->at + below(subject, 2 * reach) - reach;
    if (length > COUNT_OF(words) || to >= subject->instruction_count)
        return;
    memcpy(words, inst, length * sizeof *words);
    splice(subject, subject->starts[subject->at], length, NULL, 0);
    splice(subject, subject->starts[to] - (to > subject->at ? length : 0), 0, words, length);
}

static void change_rare_instruction(Subject *subject) {
    choose_by_opcode(subject);
    mutate_at_random(subject);
}

static void change_any_instruction(Subject *subject) {
    subject->at = below(subject, subject->instruction_count);
    mutate_at_random(subject);
}

size_t mutate_for_validation(uint32_t *words, size_t count, size_t capacity, uint64_t *random) {
    static void (*const mutations[])(Subject *) = {
        add_capability,       add_mode,          change_stage,    add_decoration, add_decoration,
        change_decoration,    change_decoration, change_storage,  change_branch,  change_branch,
        change_opcode_freely, drop_instruction,  move_instruction};
    Subject subject = {.words = words, .count = count, .capacity = capacity, .random = random};
    find_instructions(&subject);
    if (below(&subject, 2))
        PICK(&subject, mutations)(&subject);
    else
        (below(&subject, 4) ? change_rare_instruction : change_any_instruction)(&subject);
    return subject.count;
}
