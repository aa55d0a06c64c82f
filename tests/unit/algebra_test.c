// Simplifies every expression of one or two scalar operations, and seeded deeper ones. Each that
// changes must give what it gave: for all 8-bit operands and booleans, or on a grid for floats, the
// three of a select and the deeper ones.
#include "ir/binary/reader.h"
#include "ir/validate/structure/verifier.h"
#include "passes/optimize/passes.h"
#include "tests/fuzz/random.h"
#include "tests/unit/reference.h"
#include "tests/unit/unit.h"

#include <float.h>
#include <math.h>

// A type is a letter: i, b, f, or s for a signed i. A signature is the result's type, then those of
// the operands.
typedef struct Operation {
    const char *name, *signature;
} Operation;

#define GLSL "ExtInst %glsl "
static const Operation operations[] = {
    {"IAdd", "iii"},
    {"ISub", "iii"},
    {"IMul", "iii"},
    {"SNegate", "ii"},
    {"UDiv", "iii"},
    {"UMod", "iii"},
    {"SDiv", "iii"},
    {"SRem", "iii"},
    {"SMod", "iii"},
    {"BitwiseAnd", "iii"},
    {"BitwiseOr", "iii"},
    {"BitwiseXor", "iii"},
    {"ShiftLeftLogical", "iii"},
    {"ShiftRightLogical", "iii"},
    {"ShiftRightArithmetic", "iii"},
    {"Not", "ii"},
    {GLSL "SAbs", "ii"},
    {GLSL "SMin", "iii"},
    {GLSL "SMax", "iii"},
    {GLSL "UMin", "iii"},
    {GLSL "UMax", "iii"},
    {GLSL "UClamp", "iiii"},
    {GLSL "SClamp", "iiii"},
    {"IEqual", "bii"},
    {"INotEqual", "bii"},
    {"ULessThan", "bii"},
    {"ULessThanEqual", "bii"},
    {"UGreaterThan", "bii"},
    {"UGreaterThanEqual", "bii"},
    {"SLessThan", "bii"},
    {"SLessThanEqual", "bii"},
    {"SGreaterThan", "bii"},
    {"SGreaterThanEqual", "bii"},
    {"LogicalNot", "bb"},
    {"LogicalAnd", "bbb"},
    {"LogicalOr", "bbb"},
    {"LogicalEqual", "bbb"},
    {"LogicalNotEqual", "bbb"},
    {"Select", "bbbb"},
    {"Select", "ibii"},
    {"FAdd", "fff"},
    {"FSub", "fff"},
    {"FMul", "fff"},
    {"FDiv", "fff"},
    {"FNegate", "ff"},
    {GLSL "FAbs", "ff"},
    {GLSL "Floor", "ff"},
    {GLSL "Ceil", "ff"},
    {GLSL "Trunc", "ff"},
    {GLSL "FMin", "fff"},
    {GLSL "FMax", "fff"},
    {GLSL "FClamp", "ffff"},
    {GLSL "NClamp", "ffff"},
    {GLSL "Pow", "fff"},
    {GLSL "FMix", "ffff"},
    {"FOrdEqual", "bff"},
    {"FOrdNotEqual", "bff"},
    {"FOrdLessThan", "bff"},
    {"FOrdGreaterThan", "bff"},
    {"FOrdLessThanEqual", "bff"},
    {"FOrdGreaterThanEqual", "bff"},
    {"FUnordEqual", "bff"},
    {"FUnordNotEqual", "bff"},
    {"FUnordLessThan", "bff"},
    {"FUnordGreaterThanEqual", "bff"},
    {"FUnordLessThanEqual", "bff"},
    {"FUnordGreaterThan", "bff"},
};

static const char head[] =
    "OpCapability Shader OpCapability Linkage OpCapability Int8\n"
    "%glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450\n"
    "%i = OpTypeInt 8 0 %s = OpTypeInt 8 1 %b = OpTypeBool %f = OpTypeFloat 32\n"
    "%i2 = OpConstant %i 3 %i3 = OpConstant %i 4 %i4 = OpConstant %i 0 %i5 = OpConstant %i 1\n"
    "%i6 = OpConstant %i 255 %i7 = OpConstant %i 128 %i8 = OpConstant %i 7 %i9 = OpConstant %i "
    "133\n"
    "%s2 = OpConstant %s 3 %s3 = OpConstant %s 4 %s4 = OpConstant %s 0 %s5 = OpConstant %s -1\n"
    "%b2 = OpConstantTrue %b %b3 = OpConstantFalse %b\n"
    "%f2 = OpConstant %f 2 %f3 = OpConstant %f -4 %f4 = OpConstant %f 0 %f5 = OpConstant %f -0.0\n"
    "%f6 = OpConstant %f 1 %f7 = OpConstant %f -1 %f8 = OpConstant %f 0.5 %f9 = OpConstant %f "
    "-0.25\n";

// Leaves 0 and 1 of a type are parameters. Those past the plain ones stand only in single
// operations.
enum { VARIABLES = 2, PLAIN_LEAVES = 4, ALL_LEAVES = 10, MAX_OPERANDS = 3 };
enum { DEEPER_EXPRESSIONS = 500 };

static const float edge_floats[] = {0.0f,     -0.0f,   FLT_TRUE_MIN, -FLT_TRUE_MIN, FLT_MIN,
                                    0.1f,     1,       -1,           1.5f,          -2.5f,
                                    16777216, FLT_MAX, INFINITY,     -INFINITY,     NAN};
static const uint8_t edge_bytes[] = {0, 1, 2, 3, 4, 5, 7, 8, 127, 128, 129, 133, 254, 255};
// No regrouping rounds these.
static const float exact_floats[] = {1, -1, 2, -4, 0.5f, 8};

typedef struct Study {
    Context context;
    const Operation *outer;
    bool fast_math;
    VECTOR(const char *) bodies;
    uint64_t random;
    uint32_t changed;
} Study;

typedef struct Leaves {
    uint32_t count;
    uint32_t of[MAX_OPERANDS];
} Leaves;

// Counts through the leaves of each operand but `held`. False when it has come round.
static bool next_leaves(const Operation *operation, Leaves *leaves, int held) {
    for (int i = 0; operation->signature[i + 1]; i++) {
        uint32_t count = operation->signature[i + 1] == 'b' ? PLAIN_LEAVES : leaves->count;
        if (i != held && ++leaves->of[i] < count)
            return true;
        leaves->of[i] = 0;
    }
    return false;
}

// In the text, @ stands for the function's number.
static const char *spell(Arena *arena, const char *result, const Operation *operation,
                         const Leaves *leaves, int inner) {
    const char *signature = operation->signature;
    int split = (int)strcspn(operation->name, " ");
    const char *text = arena_format(arena, "%%%s@ = Op%.*s %%%c%s", result, split, operation->name,
                                    signature[0], operation->name + split);
    for (int i = 0; signature[i + 1]; i++)
        text = i == inner ? arena_format(arena, "%s %%inner@", text)
                          : arena_format(arena, "%s %%%c%u%s", text, signature[i + 1],
                                         leaves->of[i], leaves->of[i] < VARIABLES ? "_@" : "");
    return text;
}

// The outer operation of a pair takes x, y or a constant; the inner one x, with y or constants.
static bool is_worth_nesting(const Operation *inner, const Leaves *leaves) {
    return !strcmp(inner->name, "Select") ? leaves->of[0] == 0
           : inner->signature[2] ? (leaves->of[0] == 0) != (leaves->of[1] == 0) && !leaves->of[2]
                                 : leaves->of[0] == 0;
}

static void add_pairs(Study *study, int place, const Operation *inner) {
    Arena *arena = &study->context.arena;
    Leaves below = {PLAIN_LEAVES, {0}};
    do {
        if (!is_worth_nesting(inner, &below))
            continue;
        const char *first = spell(arena, "inner", inner, &below, -1);
        Leaves above = {PLAIN_LEAVES, {0}};
        do
            PUSH(arena, &study->bodies,
                 arena_format(arena, "%s %s", first,
                              spell(arena, "outer", study->outer, &above, place)));
        while (next_leaves(study->outer, &above, place));
    } while (next_leaves(inner, &below, -1));
}

// A deeper expression, as its instructions so far.
typedef struct Growth {
    Study *study;
    const char *text;
    uint32_t count;
    bool keeps_to_sums; // few others would meet the rules that regroup them
} Growth;

static uint32_t below(Growth *growth, size_t limit) {
    return (uint32_t)random_below(&growth->study->random, limit);
}

static const char *add_step(Growth *growth, const char *name, char type, const char *operands,
                            bool is_last) {
    Arena *arena = &growth->study->context.arena;
    const char *result = is_last ? "%outer@" : arena_format(arena, "%%step%u_@", growth->count++);
    int split = (int)strcspn(name, " ");
    growth->text = arena_format(arena, "%s %s = Op%.*s %%%c%s %s", growth->text, result, split,
                                name, type, name + split, operands);
    return result;
}

static const char *grow(Growth *growth, char type, uint32_t depth);

static const char *grow_operation(Growth *growth, const Operation *operation, char integer,
                                  uint32_t depth) {
    const char *operands = "";
    for (const char *type = operation->signature + 1; *type; type++) {
        const char *next = grow(growth, *type == 'i' ? integer : *type, depth + 1);
        operands = arena_format(&growth->study->context.arena, "%s %s", operands, next);
    }
    char type = operation->signature[0];
    return add_step(growth, operation->name, type == 'i' ? integer : type, operands, !depth);
}

static const char *grow(Growth *growth, char type, uint32_t depth) {
    enum { MAX_DEPTH = 4, SUM_OPERATIONS = 4 };
    bool is_integer = type == 'i' || type == 's';
    if (is_integer && growth->keeps_to_sums && depth < 3 && below(growth, depth == 1 ? 8 : 2))
        return grow_operation(growth, &operations[below(growth, SUM_OPERATIONS)], type, depth);
    if (is_integer && depth < MAX_DEPTH && !below(growth, 4))
        return add_step(growth, "Bitcast", type, grow(growth, type == 'i' ? 's' : 'i', depth + 1),
                        false);
    if (below(growth, MAX_DEPTH) >= depth && below(growth, 3)) {
        for (;;) {
            const Operation *operation = &operations[below(growth, COUNT_OF(operations))];
            if (operation->signature[0] == (is_integer ? 'i' : type) &&
                (type != 's' || operation->name[0] != 'U'))
                return grow_operation(growth, operation, is_integer ? type : 'i', depth);
        }
    }
    Arena *arena = &growth->study->context.arena;
    if (below(growth, 2))
        return arena_format(arena, "%%%c%u", type,
                            VARIABLES + below(growth, type == 'b'   ? 2
                                                      : type == 's' ? 4
                                                                    : ALL_LEAVES - VARIABLES));
    const char *variable =
        arena_format(arena, "%%%c%u_@", is_integer ? 'i' : type, below(growth, VARIABLES));
    return type == 's' ? add_step(growth, "Bitcast", type, variable, false) : variable;
}

static void list_bodies(Study *study) {
    Arena *arena = &study->context.arena;
    Leaves leaves = {ALL_LEAVES, {0}};
    do
        PUSH(arena, &study->bodies, spell(arena, "outer", study->outer, &leaves, -1));
    while (next_leaves(study->outer, &leaves, -1));
    // Under --fast-math, deeper ones would round differently.
    for (uint32_t i = 0; i < DEEPER_EXPRESSIONS && !study->fast_math; i++) {
        Growth growth = {study, "", 0, i % 2};
        grow_operation(&growth, study->outer, 'i', 0);
        PUSH(arena, &study->bodies, growth.text);
    }
    for (int place = 0; study->outer->signature[place + 1]; place++)
        for (const Operation *inner = operations; inner < operations + COUNT_OF(operations);
             inner++)
            if (inner->signature[0] == study->outer->signature[place + 1])
                add_pairs(study, place, inner);
}

static const char *module_text(Study *study) {
    Arena *arena = &study->context.arena;
    char type = study->outer->signature[0];
    VECTOR(char) text = {0};
    for (size_t number = 0; number <= study->bodies.count; number++) {
        const char *piece =
            !number
                ? arena_format(arena, "%s%%fn = OpTypeFunction %%%c %%i %%i %%b %%b %%f %%f\n",
                               head, type)
                : arena_format(arena,
                               "%%function@ = OpFunction %%%c None %%fn\n"
                               "%%i0_@ = OpFunctionParameter %%i %%i1_@ = OpFunctionParameter %%i\n"
                               "%%b0_@ = OpFunctionParameter %%b %%b1_@ = OpFunctionParameter %%b\n"
                               "%%f0_@ = OpFunctionParameter %%f %%f1_@ = OpFunctionParameter %%f\n"
                               "%%entry@ = OpLabel %s OpReturnValue %%outer@ OpFunctionEnd\n",
                               type, study->bodies.items[number - 1]);
        const char *digits = arena_format(arena, "%zu", number);
        for (; *piece; piece++)
            for (size_t i = 0; i < (*piece == '@' ? strlen(digits) : 1); i++)
                PUSH(arena, &text, *piece == '@' ? digits[i] : *piece);
    }
    PUSH(arena, &text, 0);
    return text.items;
}

static bool is_same_expression(const Inst *a, const Inst *b) {
    if (a->id != b->id || a->op != b->op || a->operand_count != b->operand_count)
        return false;
    if (is_constant(a))
        return true;
    for (uint32_t i = a->op == SpvOpExtInst ? EXT_FIRST_ARGUMENT : 0; i < a->operand_count; i++)
        if (!is_same_expression(operand(a, i), operand(b, i)))
            return false;
    return true;
}

typedef struct Pair {
    const Study *study;
    const char *body;
    const Inst *before, *after;
    uint32_t *parameters; // by id
    uint32_t used_count;
    const Inst *used[2 * MAX_OPERANDS];
} Pair;

static void find_parameters(Pair *pair, const Inst *inst) {
    for (uint32_t i = 0; i < pair->used_count; i++)
        if (pair->used[i]->id == inst->id)
            return;
    if (inst->op == SpvOpFunctionParameter)
        pair->used[pair->used_count++] = inst;
    FOR_EACH_ID_OPERAND (use, inst)
        find_parameters(pair, use->def);
}

static bool agree(const Pair *pair, Scalar before, Scalar after) {
    if (!before.is_defined || !after.is_defined)
        return !before.is_defined;
    if (!type_is_float(pair->before->type))
        return before.bits == after.bits;
    float x = float_of(before.bits), y = float_of(after.bits);
    if (pair->study->fast_math)
        return !isfinite(x) || x == y;
    return before.bits == after.bits || (isnan(x) && isnan(y));
}

static void try_all_values(Pair *pair, uint32_t next) {
    if (next == pair->used_count) {
        Scalar before = reference_value(pair->before, pair->parameters);
        Scalar after = reference_value(pair->after, pair->parameters);
        if (!agree(pair, before, after))
            ck_abort_msg("%s gave %#x, and now gives %#x", pair->body, before.bits, after.bits);
        return;
    }
    const Inst *parameter = pair->used[next];
    bool is_float = type_is_float(parameter->type), is_loose = pair->study->fast_math;
    bool is_on_grid =
        type_is_int(parameter->type) &&
        (strstr(pair->body, "Select") || (strstr(pair->body, "%step") && pair->used_count > 1));
    size_t count = type_is_int(parameter->type) ? 256 : 2;
    if (is_on_grid)
        count = COUNT_OF(edge_bytes);
    if (is_float)
        count = is_loose ? COUNT_OF(exact_floats) : COUNT_OF(edge_floats);
    for (uint32_t i = 0; i < count; i++) {
        pair->parameters[parameter->id] = is_float
                                              ? bits_of((is_loose ? exact_floats : edge_floats)[i])
                                          : is_on_grid ? edge_bytes[i]
                                                       : i;
        try_all_values(pair, next + 1);
    }
}

static const Inst *returned(const Function *function) {
    return operand(function->first->last, 0);
}

static void study_operation(void *argument) {
    Study *study = argument;
    list_bodies(study);
    Binary binary = assemble_text(&study->context, module_text(study));
    Module *original = read_module(&study->context, binary.words, binary.word_count);
    Module *changed = read_module(&study->context, binary.words, binary.word_count);
    simplify(changed, &(PassOptions){.fast_math = study->fast_math});
    verify_module(changed);
    uint32_t *parameters =
        arena_alloc(&study->context.arena, binary.words[HEADER_BOUND] * sizeof *parameters);
    const char **body = study->bodies.items;
    const Function *other = changed->first_function;
    FOR_EACH_FUNCTION (function, original) {
        Pair pair = {study, *body++, returned(function), returned(other), parameters, 0, {0}};
        other = other->next;
        if (is_same_expression(pair.before, pair.after))
            continue;
        find_parameters(&pair, pair.before);
        find_parameters(&pair, pair.after);
        try_all_values(&pair, 0);
        study->changed++;
    }
}

static void check_operation(const Operation *outer, bool fast_math) {
    Study study = {
        .outer = outer, .fast_math = fast_math, .random = (uint64_t)(outer - operations)};
    context_init(&study.context);
    ck_assert(context_try(&study.context, study_operation, &study));
    ck_assert_uint_gt(study.changed, 0);
    context_destroy(&study.context);
}

TEST_EACH(simplified_expressions_give_the_same_values, COUNT_OF(operations)) {
    check_operation(&operations[_i], false);
    if (operations[_i].signature[0] == 'f')
        check_operation(&operations[_i], true);
}
