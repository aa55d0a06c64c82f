#include "tools/libhone/words.h"

#include "ir/core/debug_info.h"

// Word positions within instructions.
enum { STRING_TEXT = 2 };
enum { CONSTANT_VALUE = 3 };
enum { LINE_FILE = 1, LINE_NUMBER };
enum { EXTENDED_SET = 3, EXTENDED_NUMBER, EXTENDED_FIRST_ARGUMENT };
enum { DEBUG_LINE_SOURCE = EXTENDED_FIRST_ARGUMENT, DEBUG_LINE_START };

static uint32_t length_of(const uint32_t *inst) {
    return *inst >> SpvWordCountShift;
}

static SpvOp op_of(const uint32_t *inst) {
    return (SpvOp)(*inst & SpvOpCodeMask);
}

#define FOR_EACH_ENCODED(inst, binary)                                                             \
    for (const uint32_t *inst = (binary).words + HEADER_WORDS;                                     \
         inst < (binary).words + (binary).word_count; inst += length_of(inst))

ModuleSize measure_words(Binary binary) {
    ModuleSize size = {binary.word_count * sizeof(uint32_t), 0, 0};
    bool in_function = false;
    FOR_EACH_ENCODED (inst, binary) {
        in_function |= op_of(inst) == SpvOpFunction;
        size.instructions++;
        size.function_instructions += in_function;
        in_function &= op_of(inst) != SpvOpFunctionEnd;
    }
    return size;
}

// NULL unless `op` defines the id, with a word at position `needed`.
static const uint32_t *definition(Binary binary, uint32_t id, SpvOp op, uint32_t needed) {
    uint32_t id_position = grammar_opcode(op)->traits & TRAIT_HAS_TYPE ? 2 : 1;
    FOR_EACH_ENCODED (inst, binary)
        if (op_of(inst) == op && length_of(inst) > needed && inst[id_position] == id)
            return inst;
    return NULL;
}

static const char *string_of(Binary binary, uint32_t id, SpvOp op) {
    const uint32_t *inst = definition(binary, id, op, STRING_TEXT);
    return inst ? (const char *)(inst + STRING_TEXT) : NULL;
}

static uint32_t shader_debug_set(Binary binary) {
    FOR_EACH_ENCODED (inst, binary)
        if (op_of(inst) == SpvOpExtInstImport &&
            ext_set_named((const char *)(inst + STRING_TEXT)) == EXT_SET_SHADER_DEBUG)
            return inst[1];
    return 0;
}

static const uint32_t *line_in_force(Binary binary, size_t ordinal) {
    uint32_t debug_set = shader_debug_set(binary);
    const uint32_t *line = NULL;
    FOR_EACH_ENCODED (inst, binary) {
        if (--ordinal == 0)
            return line;
        bool is_extended = op_of(inst) == SpvOpExtInst && inst[EXTENDED_SET] == debug_set;
        uint32_t number = is_extended ? inst[EXTENDED_NUMBER] : DEBUG_INFO_NONE;
        if (op_of(inst) == SpvOpLine ||
            (number == DEBUG_LINE && length_of(inst) > DEBUG_LINE_START))
            line = inst;
        else if (op_of(inst) == SpvOpNoLine || number == DEBUG_NO_LINE ||
                 grammar_opcode(op_of(inst))->traits & TRAIT_TERMINATOR)
            line = NULL;
    }
    return NULL;
}

void locate_in_source(Arena *arena, Binary binary, size_t ordinal, Diagnostic *diagnostic) {
    const uint32_t *line = ordinal ? line_in_force(binary, ordinal) : NULL;
    if (!line)
        return;
    uint32_t file_id = line[LINE_FILE], number = line[LINE_NUMBER];
    if (op_of(line) == SpvOpExtInst) {
        const uint32_t *source =
            definition(binary, line[DEBUG_LINE_SOURCE], SpvOpExtInst, EXTENDED_FIRST_ARGUMENT);
        const uint32_t *start =
            definition(binary, line[DEBUG_LINE_START], SpvOpConstant, CONSTANT_VALUE);
        if (!source || !start)
            return;
        file_id = source[EXTENDED_FIRST_ARGUMENT];
        number = start[CONSTANT_VALUE];
    }
    const char *file = string_of(binary, file_id, SpvOpString);
    if (!file)
        return;
    diagnostic->source_file = arena_format(arena, "%s", file);
    diagnostic->source_line = number;
}
