// Words what the rules have found.
#include "ir/validate/words/checker.h"

static uint32_t ordinal_of(const Checker *checker, const Instruction *inst) {
    return inst ? (uint32_t)(inst - checker->first) + 1 : 0;
}

static const char *with_place(Checker *checker, const Instruction *inst, const char *text) {
    Arena *arena = &checker->context->arena;
    if (!inst)
        return arena_format(arena, "%s", text);
    uint32_t head = words_before_operands(grammar_opcode(inst->op)->traits);
    size_t byte = (size_t)(inst->words - head - checker->words) * sizeof(uint32_t);
    const char *id = inst->id ? arena_format(arena, " %%%u", inst->id) : "";
    return arena_format(arena, "at byte %zu, %s%s: %s", byte, opcode_name(inst->op), id, text);
}

Breach breach(Checker *checker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Breach text = arena_format_list(checker->scratch, format, arguments);
    va_end(arguments);
    return text;
}

void report_breach(Checker *checker, const Instruction *inst, Breach what) {
    Judgement *judgement = &checker->judgement;
    Arena *arena = &checker->context->arena;
    if (checker->is_lost)
        return;
    if (judgement->validity == VALIDITY_UNDECIDED)
        judgement->findings.count = 0;
    judgement->validity = VALIDITY_INVALID;
    if (judgement->findings.count == MAX_FINDINGS)
        return;
    const char *text = strchr(what, ':');
    Finding finding = {ordinal_of(checker, inst), with_place(checker, inst, text + strlen(": ")),
                       arena_format(arena, "%.*s", (int)(text - what), what)};
    PUSH(arena, &judgement->findings, finding);
    Finding *place = &LAST(&judgement->findings);
    for (; place != judgement->findings.items && place[-1].ordinal > finding.ordinal; place--)
        place[0] = place[-1];
    *place = finding;
}

Breach doubt(Checker *checker, const Instruction *inst, const char *why) {
    Judgement *judgement = &checker->judgement;
    if (judgement->validity != VALIDITY_VALID)
        return NULL;
    judgement->validity = VALIDITY_UNDECIDED;
    // A rule may have been handed a copy, which is in no place.
    bool is_placed =
        (uintptr_t)inst >= (uintptr_t)checker->first && (uintptr_t)inst < (uintptr_t)checker->end;
    inst = is_placed ? inst : NULL;
    PUSH(&checker->context->arena, &judgement->findings,
         (Finding){ordinal_of(checker, inst), with_place(checker, inst, why), NULL});
    return NULL;
}

Breach give_up(Checker *checker, const Instruction *inst, const char *what, const char *name) {
    checker->is_lost = true;
    return doubt(checker, inst,
                 breach(checker, "the rules of %s %.100s are not known", what, name));
}

Breach breach_or_doubt(Checker *checker, const Instruction *inst, bool is_certain, Breach what) {
    return is_certain || !what ? what : doubt(checker, inst, strchr(what, ':') + strlen(": "));
}

const char *stage_name(Stages stages) {
    static const char names[][sizeof "tessellation evaluation"] = {"vertex",
                                                                   "tessellation control",
                                                                   "tessellation evaluation",
                                                                   "geometry",
                                                                   "fragment",
                                                                   "compute",
                                                                   "kernel",
                                                                   "NV task",
                                                                   "NV mesh",
                                                                   "ray generation",
                                                                   "intersection",
                                                                   "any-hit",
                                                                   "closest-hit",
                                                                   "miss",
                                                                   "callable",
                                                                   "task",
                                                                   "mesh"};
    return names[lowest_set_bit(stages)];
}

Breach stage_breach(Checker *checker, Stages wrong, const char *what) {
    return breach(checker, "stage: %s is not available in the %s stage", what, stage_name(wrong));
}

static const char *describe_kind(Pattern pattern) {
    switch (~pattern & SHAPE_KIND) {
    case SHAPE_BOOL: return "Boolean";
    case SHAPE_UNSIGNED: return "unsigned integer";
    case SHAPE_SIGNED | SHAPE_UNSIGNED: return "integer";
    case SHAPE_FLOAT: return pattern & SHAPE_NOT_IEEE ? "IEEE float" : "float";
    case SHAPE_SIGNED | SHAPE_UNSIGNED | SHAPE_FLOAT: return "numeric";
    default: return "numeric or Boolean";
    }
}

static const char *describe_form(Pattern pattern) {
    switch (~pattern & SHAPE_FORM) {
    case SHAPE_SCALAR: return "scalar";
    case SHAPE_TWO: return "vector of 2";
    case SHAPE_THREE: return "vector of 3";
    case SHAPE_FOUR: return "vector of 4";
    case SHAPE_VECTOR: return "vector";
    case SHAPE_MATRIX: return "matrix";
    default: return "scalar or vector";
    }
}

static const char *describe_width(Pattern pattern) {
    switch (~pattern & SHAPE_WIDTH) {
    case SHAPE_16_BITS: return "16-bit ";
    case SHAPE_32_BITS: return "32-bit ";
    case SHAPE_64_BITS: return "64-bit ";
    case SHAPE_16_BITS | SHAPE_32_BITS: return "16- or 32-bit ";
    default: return "";
    }
}

const char *describe_pattern(Checker *checker, Pattern pattern) {
    const char *width = describe_width(pattern), *kind = describe_kind(pattern);
    return breach(checker, "%s %s%s %s", !*width && strchr("iuI", *kind) ? "an" : "a", width, kind,
                  describe_form(pattern));
}
