// Reads in two sweeps: the first makes an instruction for each in the input, so that the second
// finds every id, forward references included.

#include "ir/binary/reader.h"

#include "ir/binary/reading.h"
#include "ir/limits.h"
#include "ir/types.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "names are read straight from words");

enum { HEADER_MAGIC, HEADER_VERSION, HEADER_GENERATOR, HEADER_BOUND, HEADER_SCHEMA, HEADER_WORDS };

void reader_fail(const Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_format_list(&reader->context->arena, format, arguments);
    va_end(arguments);
    size_t byte = (size_t)(reader->start - reader->words) * sizeof(uint32_t);
    const GrammarEntry *entry =
        reader->start < reader->end ? grammar_opcode(*reader->start & SpvOpCodeMask) : NULL;
    if (entry)
        context_fail(reader->context, "at byte %zu, %s: %s", byte, grammar_name(entry), cause);
    context_fail(reader->context, "at byte %zu: %s", byte, cause);
}

void reader_fail_too_new(const Reader *reader, const char *what, uint32_t value) {
    reader_fail(reader,
                "unknown %s %u. If the module is not damaged, it is newer than the SPIR-V grammar "
                "of this build: rebuild with PKG_CONFIG_PATH naming newer SPIRV-Headers and "
                "SPIRV-Tools",
                what, value);
}

Inst **reader_sparse_slot(const Reader *reader, uint32_t id) {
    uint32_t at = hash_mix(0, id) & reader->sparse_mask;
    while (reader->sparse[at].inst && reader->sparse[at].id != id)
        at = (at + 1) & reader->sparse_mask;
    reader->sparse[at].id = id;
    return &reader->sparse[at].inst;
}

static const uint32_t *in_host_order(Context *context, const uint32_t *words, size_t count) {
    if (words[HEADER_MAGIC] == SpvMagicNumber)
        return words;
    if (__builtin_bswap32(words[HEADER_MAGIC]) != SpvMagicNumber)
        context_fail(context, "not a SPIR-V module: it starts with 0x%08x, not the magic number",
                     words[HEADER_MAGIC]);
    uint32_t *swapped = arena_alloc_uninitialized(&context->scratch, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        swapped[i] = __builtin_bswap32(words[i]);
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
        context_fail(context, "at byte 4: unknown SPIR-V version %u.%u (0x%08x)",
                     version >> 16 & 0xFF, version >> 8 & 0xFF, version);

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
        reader->by_id = NEW_ARRAY(scratch, Inst *, reader->bound);
        return;
    }
    // An instruction with an id takes two words or more, so the table stays half empty.
    uint32_t size = 1;
    while (size < word_count)
        size *= 2;
    reader->sparse = NEW_ARRAY(scratch, IdSlot, size);
    reader->sparse_mask = size - 1;
}

static uint32_t words_before_operands(uint32_t traits) {
    return 1 + !!(traits & TRAIT_HAS_TYPE) + !!(traits & TRAIT_HAS_RESULT);
}

static void define_id(Reader *reader, Inst *inst, uint32_t id) {
    if (!id || id >= reader->bound)
        reader_fail(reader, "id %%%u is not between 1 and the header's bound of %u", id,
                    reader->bound);
    Inst **slot = reader->by_id ? &reader->by_id[id] : reader_sparse_slot(reader, id);
    if (*slot)
        reader_fail(reader, "id %%%u is defined twice", id);
    *slot = inst;
    inst->id = id;
}

// Returns the instructions, linked through `next`. Annotations have none.
static Inst *create_insts(Reader *reader) {
    Inst *first = NULL;
    Inst **tail = &first;
    for (const uint32_t *word = reader->words + HEADER_WORDS; word < reader->end;) {
        uint32_t op = *word & SpvOpCodeMask;
        uint32_t length = *word >> SpvWordCountShift;
        reader->start = word;
        const GrammarEntry *entry = grammar_opcode(op);
        if (!length)
            reader_fail(reader, "the instruction's length is zero");
        if (length > (size_t)(reader->end - word))
            reader_fail(reader, "the module is truncated: the instruction has %zu of its %u words",
                        (size_t)(reader->end - word), length);
        if (!entry)
            reader_fail_too_new(reader, "opcode", op);
        uint32_t head = words_before_operands(entry->traits);
        if (length < head)
            reader_fail(reader, "the instruction has too few operands");
        // A capability that is too new says more than the opcodes that come with it.
        if (op == SpvOpCapability && length > 1 &&
            !grammar_enumerant(OPERAND_KIND_CAPABILITY, word[1]))
            reader_fail_too_new(reader, "capability", word[1]);

        if (!is_annotation(op)) {
            Inst *inst = inst_create(reader->module, op, NULL, length - head);
            if (inst_has(inst, TRAIT_HAS_RESULT))
                define_id(reader, inst, word[head - 1]);
            *tail = inst;
            tail = &inst->next;
        }
        word += length;
    }
    return first;
}

static void read_result_type(Reader *reader, Inst *inst) {
    inst->type = reader_lookup(reader, reader->start[1]);
    if (!inst_has(inst->type, TRAIT_TYPE))
        reader_fail(reader, "the result type %%%u is not a type", inst->type->id);
    if (!inst->type->block)
        reader_fail(reader, "the type %%%u is used before its definition", inst->type->id);
}

static void read_insts(Reader *reader, Inst *next) {
    Placer placer = {.reader = reader};
    for (reader->start = reader->words + HEADER_WORDS; reader->start < reader->end;
         reader->start = reader->inst_end) {
        uint32_t op = *reader->start & SpvOpCodeMask;
        reader->inst_end = reader->start + (*reader->start >> SpvWordCountShift);
        if (is_annotation(op)) {
            place_annotation(&placer, op);
            read_annotation(reader, NULL);
            continue;
        }
        Inst *inst = next;
        next = inst->next;
        inst->next = NULL;
        if (op == SpvOpDecorationGroup) {
            place_annotation(&placer, op);
            read_annotation(reader, inst);
            continue;
        }
        if (inst_has(inst, TRAIT_HAS_TYPE))
            read_result_type(reader, inst);
        reader->first_operand = reader->inst_end - inst->operand_count;
        read_operands(reader, inst, grammar_opcode(op));
        place_inst(&placer, inst);
    }
    finish_placing(&placer);
}

Module *read_module(Context *context, const uint32_t *words, size_t word_count) {
    ArenaMark mark = arena_mark(&context->scratch);
    Reader reader = {.context = context};
    read_header(&reader, words, word_count);
    allocate_id_table(&reader);
    read_insts(&reader, create_insts(&reader));
    reader.module->next_id = reader.bound;
    arena_release(&context->scratch, mark);
    return reader.module;
}
