// Follows the grammar through an instruction, and checks that each id may be named where it is.
#include "ir/grammar/cursor.h"
#include "ir/validate/words/coverage.h"
#include "ir/validate/words/decode.h"
#include "ir/validate/words/requirements.h"

typedef struct Decoder {
    Checker *checker;
    const Definitions *definitions;
    Instruction *inst;
    uint32_t next; // operand
    bool named_later_id;
} Decoder;

static bool may_name_later(const Instruction *inst, uint32_t index, const Instruction *def) {
    enum { DEBUG_COMPOSITE = 10, DEBUG_FUNCTION = 20, DEBUG_MEMBERS_OR_DEFINITION = 11 };
    switch (inst->op) {
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpTypeForwardPointer:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpBranch:
    case SpvOpPhi:
    case SpvOpExtInstWithForwardRefsKHR: return true;
    case SpvOpBranchConditional:
    case SpvOpSwitch: return index > 0;
    case SpvOpFunctionCall: return index == 0;
    case SpvOpCooperativeMatrixPerElementOpNV: return index == 1;
    case SpvOpCooperativeMatrixReduceNV: return index == 2;
    case SpvOpCooperativeMatrixLoadTensorNV: return index > 4;
    case SpvOpExtInst:
        return index > EXTENDED_NUMBER && set_of(inst) == SET_OPENCL_DEBUG &&
               (word(inst, EXTENDED_NUMBER) == DEBUG_COMPOSITE
                    ? index >= DEBUG_MEMBERS_OR_DEFINITION
                    : word(inst, EXTENDED_NUMBER) == DEBUG_FUNCTION &&
                          index == DEBUG_MEMBERS_OR_DEFINITION);
    default: return is(inst, IS_TYPE) ? is(def, IS_FORWARD_POINTER) : is(inst, IS_ANNOTATION);
    }
}

static bool is_debug_text(const Instruction *inst) {
    return inst->op == SpvOpLine || inst->op == SpvOpSource;
}

static bool may_name_type(const Instruction *inst) {
    uint32_t op = inst->op == SpvOpSpecConstantOp ? word(inst, 0) : inst->op;
    return is(inst, IS_TYPE | IS_ANNOTATION | IS_NON_SEMANTIC | IS_DEBUG_INFO) ||
           is_debug_text(inst) || op == SpvOpFunction || op == SpvOpCooperativeMatrixLengthKHR;
}

// Their own rules say what they may name.
static bool may_name_anything(const Instruction *inst) {
    switch (inst->op) {
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpPhi: return true;
    default:
        return is(inst, IS_ANNOTATION | IS_NON_SEMANTIC | IS_DEBUG_INFO) || is_debug_text(inst);
    }
}

static Breach check_unusual_id(Decoder *decoder, uint32_t index, Instruction *def) {
    Checker *checker = decoder->checker;
    Instruction *inst = decoder->inst;
    if (!def)
        return breach(checker, "id-defined: %%%u is never defined", inst->words[index]);
    if (def >= inst) {
        decoder->named_later_id = true;
        return may_name_later(inst, index, def)
                   ? NULL
                   : breach(checker, "id-order: %%%u is used before it is defined", def->id);
    }
    if (is(def, IS_TYPE))
        return may_name_type(inst)
                   ? NULL
                   : breach(checker, "id-value: %%%u is a type, and not a value", def->id);
    if (is(def, IS_NON_SEMANTIC) && !is(inst, IS_NON_SEMANTIC))
        return breach(checker, "id-semantic: %%%u is non-semantic, and the instruction is not",
                      def->id);
    if (may_name_anything(inst) || (is_extended(inst) && index == EXTENDED_SET))
        return NULL;
    if (def->op == SpvOpLabel)
        return breach(checker, "id-value: %%%u is a label, and not a value", def->id);
    return doubt(checker, inst, "an operand has no value");
}

static inline Breach decode_id(Decoder *decoder, uint32_t index) {
    Instruction *inst = decoder->inst;
    Instruction *def = inst->ids[index] = *slot_of(decoder->definitions, inst->words[index]);
    return def && def < inst && is(def, IS_VALUE) ? NULL : check_unusual_id(decoder, index, def);
}

static const char too_few[] = "operand-count: it has too few operands";

static Breach take_id(Decoder *decoder) {
    return decoder->next < decoder->inst->count ? decode_id(decoder, decoder->next++) : too_few;
}

static Breach take_literals(Decoder *decoder, uint32_t count) {
    if (count > decoder->inst->count - decoder->next)
        return too_few;
    while (count--)
        decoder->inst->ids[decoder->next++] = NULL;
    return NULL;
}

static Breach take_string(Decoder *decoder) {
    Instruction *inst = decoder->inst;
    while (decoder->next < inst->count) {
        inst->ids[decoder->next] = NULL;
        if (word_ends_string(inst->words[decoder->next++]))
            return NULL;
    }
    return "string: a string has no end";
}

static Breach take_number(Decoder *decoder, const Instruction *type) {
    if (type->op != SpvOpTypeInt && type->op != SpvOpTypeFloat)
        return "literal-type: a literal number needs an integer or floating-point type";
    uint32_t width = word(type, NUMBER_WIDTH);
    Breach found = take_literals(decoder, width / 32 + (width % 32 != 0));
    if (found || width % 32 == 0)
        return found;
    uint32_t last = decoder->inst->words[decoder->next - 1];
    bool is_signed = type->op == SpvOpTypeInt && word(type, NUMBER_SIGNEDNESS);
    uint64_t extended =
        is_signed ? (uint64_t)int_from_bits(last, width % 32) : last & width_mask(width % 32);
    return last == (uint32_t)extended
               ? NULL
               : "literal-bits: a narrow literal must be extended with zeros, or with its sign";
}

static Breach take_case(Decoder *decoder) {
    const Instruction *selector_type = arg_type(decoder->inst, 0);
    if (selector_type->op != SpvOpTypeInt)
        return "switch-selector: the selector must be an integer";
    Breach found = take_number(decoder, selector_type);
    return found ? found : take_id(decoder);
}

static Breach take_enumerants(Decoder *decoder, GrammarCursor *cursor,
                              const GrammarOperand *expected) {
    Checker *checker = decoder->checker;
    const GrammarEntry *named[MAX_NAMED_ENTRIES];
    uint32_t value = word(decoder->inst, decoder->next);
    Breach found = take_literals(decoder, 1);
    uint32_t count = grammar_cursor_follow(cursor, expected, value, named);
    bool is_opcode = expected->form == FORM_EMBEDDED_OPCODE;
    for (uint32_t i = 0; i < count && !found && !checker->is_lost; i++) {
        if (!named[i])
            give_up(checker, decoder->inst,
                    is_opcode ? "opcode" : grammar_kind_name(expected->kind),
                    breach(checker, "%u", value));
        else if (!is_opcode)
            found = require_enumerant(checker, decoder->inst, expected->kind, named[i]);
        else if (!(named[i]->traits & TRAIT_HAS_TYPE) || named[i]->value < SpvOpImageTexelPointer ||
                 named[i]->value == SpvOpExtInstWithForwardRefsKHR)
            found = "constant-operation: this operation cannot make a specialization constant";
    }
    return found;
}

static Breach take_extended_number(Decoder *decoder, GrammarCursor *cursor) {
    Instruction *inst = decoder->inst;
    const Instruction *import = arg(inst, EXTENDED_SET);
    if (import->op != SpvOpExtInstImport || import > inst)
        return "extended-set: its set is not an earlier OpExtInstImport";
    InstructionSet set = set_of(inst);
    if (set == SET_UNKNOWN)
        return give_up(decoder->checker, inst, "the instruction set", text_at(import, 0));
    if (set == SET_SHADER_DEBUG || set == SET_OPENCL_DEBUG)
        inst->facts |= IS_DEBUG_INFO;
    if (set != SET_GLSL)
        inst->facts &= (uint16_t)~IS_VALUE;
    if (set != SET_GLSL && set != SET_OPENCL_DEBUG) {
        inst->facts |= IS_NON_SEMANTIC;
        return take_literals(decoder, 1);
    }
    const GrammarEntry *entry = grammar_ext_inst(
        set == SET_GLSL ? EXT_SET_GLSL : EXT_SET_OPENCL_DEBUG, word(inst, EXTENDED_NUMBER));
    if (!entry)
        return "extended-number: its set has no instruction of this number";
    cursor->depth = 0; // its operands stand in for the list of ids
    grammar_cursor_enter(cursor, entry, 0);
    return take_literals(decoder, 1);
}

static Breach take_operand(Decoder *decoder, GrammarCursor *cursor,
                           const GrammarOperand *expected) {
    Breach found = NULL;
    switch ((OperandForm)expected->form) {
    case FORM_ID: return take_id(decoder);
    case FORM_WORD: return take_literals(decoder, 1);
    case FORM_STRING: return take_string(decoder);
    case FORM_NUMBER: return take_number(decoder, decoder->inst->type);
    case FORM_CASE_PAIR: return take_case(decoder);
    case FORM_EXT_NUMBER: return take_extended_number(decoder, cursor);
    case FORM_ID_ID_PAIR: return (found = take_id(decoder)) ? found : take_id(decoder);
    case FORM_ID_WORD_PAIR: return (found = take_id(decoder)) ? found : take_literals(decoder, 1);
    default: return take_enumerants(decoder, cursor, expected);
    }
}

static Breach decode_by_grammar(Decoder *decoder, const GrammarEntry *entry) {
    Instruction *inst = decoder->inst;
    GrammarCursor cursor;
    cursor.depth = 0;
    grammar_cursor_enter(&cursor, entry, 0);
    for (const GrammarOperand *expected;
         (expected = grammar_cursor_next(&cursor, decoder->next < inst->count));) {
        Breach found = take_operand(decoder, &cursor, expected);
        if (found || decoder->checker->is_lost)
            return found;
    }
    if (decoder->next != inst->count)
        return "operand-count: it has too many operands";
    if (inst->op == SpvOpExtInstWithForwardRefsKHR &&
        !(decoder->named_later_id && is(inst, IS_NON_SEMANTIC)))
        return "extended-forward: it must be non-semantic, and name an id that comes later";
    return NULL;
}

static Breach decode_usual(Decoder *decoder, const GrammarEntry *entry) {
    enum { REPEATED_BIT = 0x80 };
    Instruction *inst = decoder->inst;
    unsigned ids = entry->usual.ids;
    for (uint32_t i = 0; i < inst->count; i++, ids = ids >> 1 | (ids & REPEATED_BIT)) {
        inst->ids[i] = NULL;
        Breach found = ids & 1 ? decode_id(decoder, i) : NULL;
        if (found)
            return found;
    }
    if (!entry->usual.enum_limit)
        return NULL;
    GrammarOperand expected = grammar_operands[entry->first_operand + entry->usual.enum_index];
    if (expected.form == FORM_BIT_ENUM)
        return NULL;
    return require_enumerant(
        decoder->checker, inst, expected.kind,
        grammar_enumerant(expected.kind, inst->words[entry->usual.enum_index]));
}

Breach decode_instruction(Checker *checker, const Definitions *definitions, Instruction *inst) {
    const GrammarEntry *entry = grammar_opcode(inst->op);
    Breach found = needs_nothing(checker, entry) ? NULL : require_opcode(checker, inst, entry);
    if (found)
        return found;
    if (entry->traits & TRAIT_HAS_TYPE) {
        const Instruction *type = *slot_of(definitions, inst->words[-2]);
        if (!type || type >= inst || !is(type, IS_TYPE))
            return "result-type: its result type is not a type that was declared earlier";
        inst->type = type;
        if (type->op == SpvOpTypeVoid && inst->op != SpvOpFunction)
            inst->facts &= (uint16_t)~IS_VALUE;
    }
    Decoder decoder = {checker, definitions, inst, 0, false};
    return operands_are_usual(&entry->usual, inst->words, inst->count)
               ? decode_usual(&decoder, entry)
               : decode_by_grammar(&decoder, entry);
}
