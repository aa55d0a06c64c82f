// NonSemantic.Shader.DebugInfo, and OpenCL.DebugInfo.100, which has literals for its constants.
#include "ir/validate/rules/operations.h"
#include "ir/validate/rules/source_lines.h"

// What an operand must be: an instruction of the set, by its number, or one of the kinds after
// them.
typedef enum Debug {
    NONE,
    UNIT,
    BASIC,
    POINTER,
    QUALIFIER,
    ARRAY,
    VECTOR_TYPE,
    TYPEDEF,
    FUNCTION_SIGNATURE,
    ENUM,
    COMPOSITE,
    MEMBER,
    INHERITANCE,
    MEMBER_POINTER,
    TEMPLATE,
    PARAMETER,
    TEMPLATE_PARAMETER,
    PARAMETER_PACK,
    GLOBAL,
    DECLARATION,
    FUNCTION,
    BLOCK,
    DISCRIMINATOR,
    SCOPE,
    NO_SCOPE,
    INLINED_AT,
    LOCAL,
    INLINED_VARIABLE,
    DECLARE,
    VALUE,
    OPERATION,
    EXPRESSION,
    MACRO,
    UNDEFINE,
    IMPORT,
    SOURCE,
    DEFINITION = 101,
    CONTINUED,
    LINE,
    NO_LINE,
    BUILD,
    PATH,
    ENTRY_POINT,
    MATRIX,
    LONG_VECTOR,
    COOPERATIVE,

    ANYTHING,
    STRING,
    NUMBER,
    SIZE,
    FLAGS,
    ENCODING,
    TAG,
    FIXED,
    FIXED_OR_NONE,
    INTEGER,
    PLACE,
    PARENT,
    TYPE,
    TYPE_OR_PARAMETER,
    RESULT_TYPE,
    LENGTH,
    PART,
    TEMPLATED,
    ARGUMENT,
    OBJECT,
    MEMORY,
    INDEX,
    CODE,
    CODE_OR_NONE,
} Debug;

typedef struct DebugSignature {
    uint8_t required, listed, repeated; // counts: the last ones that are listed may repeat
    uint8_t operands[11];
} DebugSignature;

#define OPERANDS(required, repeated, ...)                                                          \
    {                                                                                              \
        required, COUNT_OF(((uint8_t[]){__VA_ARGS__})), repeated, {                                \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
// A source, with a line and a column in it.
#define AT PLACE, NUMBER, NUMBER

static const DebugSignature signatures[] = {
    [UNIT] = OPERANDS(4, 0, NUMBER, NUMBER, SOURCE, NUMBER),
    [BASIC] = OPERANDS(4, 0, STRING, FIXED, ENCODING, FLAGS, NUMBER),
    [POINTER] = OPERANDS(3, 0, TYPE, NUMBER, FLAGS),
    [QUALIFIER] = OPERANDS(2, 0, TYPE, NUMBER),
    [ARRAY] = OPERANDS(1, 1, TYPE, LENGTH),
    [VECTOR_TYPE] = OPERANDS(2, 0, BASIC, NUMBER),
    [TYPEDEF] = OPERANDS(6, 0, STRING, BASIC, AT, PARENT),
    [FUNCTION_SIGNATURE] = OPERANDS(2, 1, FLAGS, RESULT_TYPE, TYPE_OR_PARAMETER),
    [ENUM] = OPERANDS(8, 2, STRING, TYPE, AT, PARENT, FIXED, FLAGS, FIXED, STRING),
    [COMPOSITE] = OPERANDS(9, 1, STRING, TAG, AT, PARENT, STRING, FIXED_OR_NONE, FLAGS, PART),
    [MEMBER] = OPERANDS(8, 0, STRING, TYPE_OR_PARAMETER, AT, FIXED, FIXED, FLAGS, FIXED),
    [MEMBER_POINTER] = OPERANDS(2, 0, ANYTHING, ANYTHING),
    [TEMPLATE] = OPERANDS(1, 1, TEMPLATED, ARGUMENT),
    [PARAMETER] = OPERANDS(6, 0, STRING, TYPE, FIXED_OR_NONE, AT),
    [TEMPLATE_PARAMETER] = OPERANDS(5, 0, ANYTHING, ANYTHING, ANYTHING, ANYTHING, ANYTHING),
    [PARAMETER_PACK] = OPERANDS(4, 1, ANYTHING),
    [GLOBAL] = OPERANDS(9, 0, STRING, TYPE, AT, PARENT, STRING, OBJECT, ANYTHING, MEMBER),
    [DECLARATION] = OPERANDS(8, 0, STRING, FUNCTION_SIGNATURE, AT, PARENT, STRING, FLAGS),
    [FUNCTION] =
        OPERANDS(9, 0, STRING, FUNCTION_SIGNATURE, AT, PARENT, STRING, FLAGS, NUMBER, DECLARATION),
    [BLOCK] = OPERANDS(4, 0, AT, PARENT, STRING),
    [DISCRIMINATOR] = OPERANDS(3, 0, ANYTHING, ANYTHING, ANYTHING),
    [SCOPE] = OPERANDS(1, 0, PARENT, INLINED_AT),
    [INLINED_AT] = OPERANDS(2, 0, NUMBER, PARENT, INLINED_AT),
    [LOCAL] = OPERANDS(7, 0, STRING, TYPE_OR_PARAMETER, AT, PARENT, FLAGS, NUMBER),
    [INLINED_VARIABLE] = OPERANDS(2, 0, ANYTHING, ANYTHING),
    [DECLARE] = OPERANDS(3, 1, LOCAL, MEMORY, EXPRESSION, INTEGER),
    [VALUE] = OPERANDS(3, 1, LOCAL, ANYTHING, EXPRESSION, INDEX),
    [OPERATION] = OPERANDS(1, 1, NUMBER),
    [EXPRESSION] = OPERANDS(0, 1, OPERATION),
    [MACRO] = OPERANDS(3, 0, ANYTHING, ANYTHING, ANYTHING, ANYTHING),
    [UNDEFINE] = OPERANDS(3, 0, ANYTHING, ANYTHING, ANYTHING),
    [IMPORT] = OPERANDS(7, 0, ANYTHING, ANYTHING, ANYTHING, ANYTHING, ANYTHING, ANYTHING, ANYTHING),
    [SOURCE] = OPERANDS(1, 0, STRING, STRING),
    [DEFINITION] = OPERANDS(2, 0, FUNCTION, CODE),
    [CONTINUED] = OPERANDS(1, 0, STRING),
    [LINE] = OPERANDS(5, 0, SOURCE, NUMBER, NUMBER, NUMBER, NUMBER),
    [BUILD] = OPERANDS(2, 0, STRING, NUMBER),
    [PATH] = OPERANDS(1, 0, STRING),
    [ENTRY_POINT] = OPERANDS(4, 0, FUNCTION, UNIT, STRING, STRING, ANYTHING),
    [MATRIX] = OPERANDS(3, 0, VECTOR_TYPE, NUMBER, ANYTHING),
    [LONG_VECTOR] = OPERANDS(2, 0, BASIC, SIZE),
    [COOPERATIVE] = OPERANDS(5, 0, BASIC, SIZE, SIZE, SIZE, SIZE),
};

static const DebugSignature *signature_of(uint32_t number, bool is_opencl) {
    static const DebugSignature member =
        OPERANDS(9, 0, STRING, TYPE_OR_PARAMETER, AT, COMPOSITE, FIXED, FIXED, FLAGS, FIXED);
    static const DebugSignature function =
        OPERANDS(10, 0, STRING, FUNCTION_SIGNATURE, AT, PARENT, STRING, FLAGS, NUMBER, CODE_OR_NONE,
                 DECLARATION);
    return is_opencl && number == MEMBER     ? &member
           : is_opencl && number == FUNCTION ? &function
                                             : &signatures[number];
}

static uint32_t number_of(const Instruction *inst) {
    return is(inst, IS_DEBUG_INFO) ? word(inst, EXTENDED_NUMBER) : UINT32_MAX;
}

bool is_local_debug_info(const Instruction *inst) {
    uint32_t number = number_of(inst);
    return number == SCOPE || number == NO_SCOPE || number == DECLARE || number == VALUE ||
           number == LINE || number == NO_LINE || number == DEFINITION;
}

static uint32_t version_of_set(const Instruction *inst) {
    return arg(inst, EXTENDED_SET)->details->set_version;
}

static bool has_newer_types(const Instruction *inst) {
    return version_of_set(inst) > 100;
}

static bool is_debug_type(const Instruction *user, uint32_t number) {
    if (number >= MATRIX && number <= COOPERATIVE)
        return is(user, IS_NON_SEMANTIC) && (number == MATRIX || has_newer_types(user));
    return number == NONE || (number >= BASIC && number <= TEMPLATE);
}

static bool is_fixed(const Instruction *operand, Pattern pattern) {
    return operand->op == SpvOpConstant && fits(operand->type, pattern);
}

static bool is_length(const Instruction *user, const Instruction *operand) {
    enum { LONG_ENOUGH = INT | SHAPE_8_BITS | SHAPE_16_BITS };
    if (!is(user, IS_NON_SEMANTIC))
        return is_fixed(operand, LONG_ENOUGH) && word(operand, 0);
    return is_fixed(operand, LONG_ENOUGH) ||
           (is(operand, IS_SPEC_CONSTANT) && fits(operand->type, LONG_ENOUGH));
}

static bool suits(const Instruction *user, const Instruction *operand, Debug wanted) {
    uint32_t number = number_of(operand);
    bool is_parameter = number == PARAMETER || number == TEMPLATE_PARAMETER;
    switch (wanted) {
    case ANYTHING:
    case TAG: return true;
    case STRING: return operand->op == SpvOpString;
    case NUMBER:
    case FLAGS:
    case ENCODING: return is_fixed(operand, UINT32);
    case SIZE:
        return is_fixed(operand, UINT32) ||
               (is(operand, IS_SPEC_CONSTANT) && fits(operand->type, UINT32));
    case FIXED: return operand->op == SpvOpConstant;
    case FIXED_OR_NONE: return operand->op == SpvOpConstant || number == NONE;
    case INTEGER: return fits(operand->type, INT);
    case PLACE: return number == SOURCE;
    case PARENT:
        return number == UNIT || number == FUNCTION || number == BLOCK || number == COMPOSITE;
    case TYPE: return is_debug_type(user, number);
    case TYPE_OR_PARAMETER: return is_parameter || is_debug_type(user, number);
    case RESULT_TYPE:
        return is_parameter || is_debug_type(user, number) || operand->op == SpvOpTypeVoid;
    case LENGTH: return is_length(user, operand);
    case PART: return number == MEMBER || number == FUNCTION || number == INHERITANCE;
    case TEMPLATED: return number == COMPOSITE || number == FUNCTION;
    case ARGUMENT: return is_parameter;
    case OBJECT:
        return number == NONE || operand->op == SpvOpVariable ||
               (is(operand, IS_CONSTANT) && operand->op <= SpvOpSpecConstantOp);
    case MEMORY: return operand->op == SpvOpVariable || operand->op == SpvOpFunctionParameter;
    case INDEX: return is_fixed(operand, INT);
    case CODE: return operand->op == SpvOpFunction;
    case CODE_OR_NONE: return operand->op == SpvOpFunction || number == NONE;
    default: return number == wanted;
    }
}

// The value of an operand that is a literal in one set and a constant in the other.
static uint32_t number_at(const Instruction *inst, uint32_t index) {
    uint32_t at = EXTENDED_ARGUMENTS + index;
    return at < inst->count && inst->ids[at] ? word(inst->ids[at], 0) : word(inst, at);
}

static bool literal_is_known(const Instruction *inst, uint32_t index, Debug wanted) {
    enum {
        FLAG_LIMIT = 1 << 17,
        LAST_ENCODING = 7,
        LAST_TAG = 2,
        LAST_QUALIFIER = 3,
        GLOBAL_FLAGS = 8
    };
    static const uint8_t operation_sizes[] = {1, 1, 1, 2, 3, 1, 1, 1, 2, 3};
    uint32_t value = number_at(inst, index), number = number_of(inst);
    if (number == OPERATION && !index)
        return value < COUNT_OF(operation_sizes) &&
               inst->count - EXTENDED_ARGUMENTS == operation_sizes[value];
    if (wanted == FLAGS || (number == GLOBAL && index == GLOBAL_FLAGS))
        return value < FLAG_LIMIT;
    return value <= (wanted == ENCODING               ? LAST_ENCODING
                     : wanted == TAG                  ? LAST_TAG
                     : number == QUALIFIER            ? LAST_QUALIFIER
                     : number == IMPORT && index == 1 ? 1
                                                      : UINT32_MAX);
}

static const char outside_source[] =
    "debug-position: its line or its column is not in its source's text";

static Breach check_operands(Checker *checker, const Instruction *inst,
                             const DebugSignature *signature) {
    uint32_t count = inst->count - EXTENDED_ARGUMENTS, place = UINT32_MAX;
    if (is(inst, IS_NON_SEMANTIC) && count < signature->required)
        return "operand-count: it has too few operands";
    if (signature->repeated
            ? count > signature->required && (count - signature->required) % signature->repeated
            : count > signature->listed)
        return doubt(checker, inst, "it has more operands than are known");
    for (uint32_t i = 0, listed = 0; i < count; i++, listed++) {
        listed -= listed == signature->listed ? signature->repeated : 0;
        Debug wanted = (Debug)signature->operands[listed];
        const Instruction *operand = inst->ids[EXTENDED_ARGUMENTS + i];
        place = wanted == PLACE ? i : place;
        if (!operand && !literal_is_known(inst, i, wanted))
            return doubt(checker, inst, "one of its literals is not known");
        // A variable of the source may stand for a length or an index too.
        if (operand && !suits(inst, operand, wanted))
            return breach_or_doubt(
                checker, inst, (wanted != LENGTH && wanted != INDEX) || is(operand, IS_CONSTANT),
                breach(checker,
                       "debug-operand: %%%u is not what this debug instruction takes there",
                       operand->id));
    }
    return place == UINT32_MAX ||
                   is_in_source(inst->ids[EXTENDED_ARGUMENTS + place], number_at(inst, place + 1),
                                number_at(inst, place + 2))
               ? NULL
               : outside_source;
}

static Breach check_line_range(const Instruction *inst) {
    const Instruction *source = arg(inst, EXTENDED_ARGUMENTS);
    uint32_t first = number_at(inst, 1), last = number_at(inst, 2), start = number_at(inst, 3),
             end = number_at(inst, 4);
    if (!first || last < first || (first == last && end < start))
        return "debug-range: lines count from 1, and a range may not end before it starts";
    return is_in_source(source, first, start) && is_in_source(source, last, end) ? NULL
                                                                                 : outside_source;
}

static Breach note_source(Checker *checker, const Instruction *inst, const Instruction *previous,
                          uint32_t text) {
    if (previous && (number_of(previous) != SOURCE && number_of(previous) != CONTINUED))
        return give_up(checker, inst, "a source", "that continues no other");
    if (previous && !previous->details->lines)
        return give_up(checker, inst, "a source", "that continues one without text");
    if (is(inst, IS_NAMED_EARLY))
        doubt(checker, inst, "it is named before its text is known");
    if (arg(inst, text) != &nothing)
        add_source_text(checker, (Instruction *)inst, previous, arg(inst, text));
    return NULL;
}

// Version 102 adds it, and spirv-val does not look at it.
static Breach check_working_folder(Checker *checker, const Instruction *inst) {
    const Instruction *folder = arg(inst, EXTENDED_ARGUMENTS + 4);
    return folder == &nothing || (folder->op == SpvOpString && version_of_set(inst) >= 102)
               ? NULL
               : doubt(checker, inst, "its last operand is not known");
}

static Breach check_values(Checker *checker, const Instruction *inst) {
    switch (number_of(inst)) {
    case VECTOR_TYPE:
    case MATRIX:
        return number_at(inst, 1) - 1 < 4 ? NULL : "debug-count: it has between 1 and 4 components";
    case ENUM:
        return fits(arg_type(inst, EXTENDED_ARGUMENTS + 6), INT) && number_at(inst, 6)
                   ? NULL
                   : "debug-count: its size must be a positive integer";
    case LONG_VECTOR:
    case COOPERATIVE:
        return has_newer_types(inst) ? NULL : "version: it needs version 101 of its set";
    case ENTRY_POINT: return check_working_folder(checker, inst);
    case LINE: return check_line_range(inst);
    case SOURCE: return note_source(checker, inst, NULL, EXTENDED_ARGUMENTS + 1);
    case CONTINUED: return note_source(checker, inst, inst - 1, EXTENDED_ARGUMENTS);
    case DEFINITION:
        return inst->block == inst->block->body->blocks &&
                       arg(inst, EXTENDED_ARGUMENTS + 1) == inst->block->body->def
                   ? NULL
                   : "debug-definition: it belongs in the first block of the function that it "
                     "names";
    default: return NULL;
    }
}

Breach check_debug_info(Checker *checker, const Instruction *inst) {
    uint32_t number = number_of(inst);
    if (number == INHERITANCE || (number > SOURCE && number < DEFINITION) || number > COOPERATIVE)
        return doubt(checker, inst, "the rules of this debug instruction are not known");
    if (inst->type->op != SpvOpTypeVoid)
        return "result-kind: its result must be void";
    Breach found = check_operands(checker, inst, signature_of(number, !is(inst, IS_NON_SEMANTIC)));
    return found ? found : check_values(checker, inst);
}
