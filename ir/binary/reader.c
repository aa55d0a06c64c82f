// Reads in two sweeps. The first only notes where each id is defined, so that the second, which
// makes the instructions, can follow forward references.

#include "ir/binary/reader.h"

#include "ir/base/bits.h"
#include "ir/base/limits.h"
#include "ir/binary/reading.h"
#include "ir/binary/writer.h"

static const uint32_t *in_host_order(Context *context, const uint32_t *words, size_t count) {
    if (words[HEADER_MAGIC] == SpvMagicNumber)
        return words;
    if (swap_bytes(words[HEADER_MAGIC]) != SpvMagicNumber)
        context_fail(context, "not a SPIR-V module: it starts with 0x%08x, not the magic number",
                     words[HEADER_MAGIC]);
    uint32_t *swapped = UNINITIALIZED_ARRAY(&context->scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        swapped[i] = swap_bytes(words[i]);
    return swapped;
}

static void read_header(Reader *reader, const uint32_t *words, size_t count) {
    Context *context = reader->context;
    if (!count)
        context_fail(context, "the module is empty");
    if (count > MAX_MODULE_BYTES / sizeof(uint32_t))
        context_fail(context, "the module is larger than the limit of %d MiB",
                     MAX_MODULE_BYTES >> 20);
    words = in_host_order(context, words, count);
    if (count < HEADER_WORDS)
        context_fail(context, "the module is truncated: it ends within its header");
    uint32_t version = words[HEADER_VERSION];
    if (version < SPIRV_VERSION(1, 0) || version > SPV_VERSION || (version & 0xFF))
        context_fail(context, "at byte 4: unknown SPIR-V version %u.%u (0x%08x)%s",
                     version >> 16 & 0xFF, version >> 8 & 0xFF, version,
                     version > SPV_VERSION ? ". " IF_TOO_NEW : "");

    reader->words = words;
    reader->end = words + count;
    reader->bound = words[HEADER_BOUND];
    reader->module = module_create(context);
    reader->module->version = version;
    reader->module->generator = words[HEADER_GENERATOR];
    reader->module->schema = words[HEADER_SCHEMA];
}

static void allocate_id_table(Reader *reader) {
    Arena *scratch = &reader->context->scratch;
    size_t word_count = (size_t)(reader->end - reader->words);
    if (reader->bound <= 4 * word_count) {
        reader->dense_bound = reader->bound;
        reader->slots = NEW_ARRAY(scratch, IdSlot, reader->bound);
        return;
    }
    // An instruction with an id takes two words or more, so the table stays half empty.
    uint32_t size = 1;
    while (size < word_count)
        size *= 2;
    reader->slots = NEW_ARRAY(scratch, IdSlot, size);
    reader->sparse_ids = NEW_ARRAY(scratch, uint32_t, size);
    reader->sparse_mask = size - 1;
}

static _Noreturn void fail_for_form(Reader *reader, const uint32_t *word) {
    uint32_t length = *word >> SpvWordCountShift;
    reader->start = word;
    if (!length)
        reader_fail(reader, "the instruction's length is zero");
    if (length > (size_t)(reader->end - word))
        reader_fail(reader, "the module is truncated: the instruction has %zu of its %u words",
                    (size_t)(reader->end - word), length);
    if (grammar_opcode(*word & SpvOpCodeMask))
        reader_fail(reader, "the instruction has too few operands");
    // A capability that is too new says more than the opcodes that come with it.
    const uint32_t declaration = 2U << SpvWordCountShift | SpvOpCapability;
    for (reader->start = reader->words + HEADER_WORDS; *reader->start == declaration;
         reader->start += 2)
        if (!grammar_enumerant(OPERAND_KIND_CAPABILITY, reader->start[1]))
            reader_fail_too_new(reader, "Capability", reader->start[1]);
    reader->start = word;
    reader_fail_too_new(reader, "opcode", *word & SpvOpCodeMask);
}

static void define_id(Reader *reader, const uint32_t *word, uint32_t id, uint32_t index) {
    reader->start = word;
    if (!id || id >= reader->bound)
        reader_fail(reader, "id %%%u is not between 1 and the header's bound of %u", id,
                    reader->bound);
    IdSlot *slot = id_slot(reader, id);
    if (slot->start != NOT_DEFINED)
        reader_fail(reader, "id %%%u is defined twice", id);
    *slot = (IdSlot){index, (uint32_t)(word - reader->words)};
}

// An OpDecorationGroup is both an instruction and an annotation.
static bool is_only_annotation(uint32_t traits) {
    return (traits & (TRAIT_ANNOTATION | TRAIT_HAS_RESULT)) == TRAIT_ANNOTATION;
}

// Also makes room for the instructions.
static void find_definitions(Reader *reader) {
    uint32_t inst_count = 0;
    size_t operand_count = 0;
    const uint32_t *end = reader->end;
    for (const uint32_t *word = reader->words + HEADER_WORDS; word != end;) {
        uint32_t length = *word >> SpvWordCountShift;
        const GrammarEntry *entry = grammar_opcode(*word & SpvOpCodeMask);
        uint32_t head = entry ? words_before_operands(entry->traits) : UINT32_MAX;
        if (length < head || length > (size_t)(end - word))
            fail_for_form(reader, word);
        if (entry->traits & TRAIT_HAS_RESULT)
            define_id(reader, word, word[head - 1], inst_count);
        if (!is_only_annotation(entry->traits)) {
            inst_count++;
            operand_count += length - head;
        }
        word += length;
    }
    Module *module = reader->module;
    module->inst_count = inst_count;
    reader->insts = inst_array_allocate(module->arena, inst_count);
    reader->operands = UNINITIALIZED_ARRAY(module->arena, Operand, operand_count);
}

static inline Inst *read_result_type(Reader *reader, uint32_t id) {
    Inst *type = reader_lookup(reader, id);
    if (!inst_has(type, TRAIT_TYPE))
        reader_fail(reader, "the result type %%%u is not a type", id);
    if (!type->block)
        reader_fail(reader, "the type %%%u is used before its definition", id);
    return type;
}

static inline Inst *read_inst(Reader *reader, uint32_t index, const GrammarEntry *entry) {
    const uint32_t *word = reader->start;
    uint32_t traits = entry->traits;
    const uint32_t *first_operand = word + words_before_operands(traits);
    Inst *inst = &reader->insts[index];
    if (traits & TRAIT_HAS_RESULT) {
        IdSlot *slot = id_slot(reader, first_operand[-1]);
        if (slot->start != ALREADY_MADE)
            make_inst(reader, index, *word, traits, first_operand[-1]);
        slot->start = ALREADY_MADE;
    } else {
        make_inst(reader, index, *word, traits, 0);
    }
    if (traits & TRAIT_HAS_TYPE)
        inst->type = read_result_type(reader, word[1]);
    // The operands of debug instructions are weak.
    if (!(traits & TRAIT_DEBUG) &&
        operands_are_usual(&entry->usual, first_operand, inst->operand_count))
        read_usual_operands(reader, inst, 0, entry->usual.ids, first_operand);
    else
        read_operands(reader, inst, entry);
    return inst;
}

static void read_insts(Reader *reader) {
    Placer placer = {.reader = reader};
    uint32_t index = 0;
    for (const uint32_t *word = reader->words + HEADER_WORDS; word != reader->end;) {
        const GrammarEntry *entry = grammar_opcode(*word & SpvOpCodeMask);
        reader->start = word;
        word += *word >> SpvWordCountShift;
        if (!(entry->traits & TRAIT_ANNOTATION)) {
            place_inst(&placer, read_inst(reader, index++, entry));
            continue;
        }
        place_annotation(&placer, entry->value);
        index += !is_only_annotation(entry->traits);
        if (!reader->first_annotation)
            reader->first_annotation = reader->start;
        reader->annotations_end = word;
    }
    reader->start = reader->end;
    finish_placing(&placer);
}

Module *read_module(Context *context, const uint32_t *words, size_t word_count) {
    ArenaMark mark = arena_mark(&context->scratch);
    Reader reader = {.context = context};
    read_header(&reader, words, word_count);
    allocate_id_table(&reader);
    find_definitions(&reader);
    read_insts(&reader);
    read_annotations(&reader);
    reader.module->next_id = reader.bound;
    arena_release(&context->scratch, mark);
    return reader.module;
}
