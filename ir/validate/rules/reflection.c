// NonSemantic.ClspvReflection, with which clspv describes the kernels that it compiles for Vulkan.
#include "ir/validate/rules/chapters.h"

enum { KERNEL_DECLARATION = 1, ARGUMENT_INFO, PRINTF_INFO = 38 };

// A letter for each operand: n is a number, s a string, k a kernel's declaration, a an argument's
// information and f a function. Those after a question mark may be left out.
static const struct {
    uint8_t last, version; // a row is for the instructions after the row before it, up to `last`
    char operands[9];
} signatures[] = {
    {1, 1, "fs?nns"}, {2, 1, "s?snnn"}, {4, 1, "knnn?a"},  {6, 1, "knnnnn?a"},  {11, 1, "knnn?a"},
    {13, 1, "nnn"},   {14, 1, "n"},     {20, 1, "nn"},     {22, 1, "nns"},      {23, 1, "nnn"},
    {24, 1, "knnn"},  {25, 2, "n"},     {26, 3, "knnn?a"}, {27, 3, "knnnnn?a"}, {28, 3, "nns"},
    {29, 3, "nnn"},   {31, 3, "knnn"},  {33, 3, "knnnnn"}, {35, 4, "knnn?a"},   {37, 5, "nns"},
    {38, 5, "ns?n"},  {40, 5, "nnn"},
};

static bool suits(const Instruction *inst, const Instruction *operand, char letter) {
    switch (letter) {
    case 'n': return operand->op == SpvOpConstant && fits(operand->type, UINT32);
    case 's': return operand->op == SpvOpString;
    case 'f': return operand->op == SpvOpFunction && body_of(operand)->stages == COMPUTE;
    default:
        return is_extended(operand) && arg(operand, EXTENDED_SET) == arg(inst, EXTENDED_SET) &&
               word(operand, EXTENDED_NUMBER) ==
                   (letter == 'k' ? KERNEL_DECLARATION : ARGUMENT_INFO);
    }
}

static Breach check_kernel(Checker *checker, const Instruction *inst, uint32_t version) {
    if (version < 5 && inst->count > EXTENDED_ARGUMENTS + 2)
        return "version: its further operands need version 5 of its set";
    if (!spend(checker, checker->entry_points.count))
        return NULL;
    FOR_EACH (const Instruction, entry, &checker->entry_points)
        if (arg(entry, ENTRY_FUNCTION) == arg(inst, EXTENDED_ARGUMENTS) &&
            !strcmp(text_at(entry, ENTRY_NAME), text_at(arg(inst, EXTENDED_ARGUMENTS + 1), 0)))
            return NULL;
    return "reflection-kernel: its function is not an entry point of that name";
}

Breach check_clspv_reflection(Checker *checker, const Instruction *inst) {
    uint32_t number = word(inst, EXTENDED_NUMBER),
             version = arg(inst, EXTENDED_SET)->details->set_version, row = 0;
    while (row < COUNT_OF(signatures) && number > signatures[row].last)
        row++;
    if (!number || row == COUNT_OF(signatures))
        return doubt(checker, inst, "the rules of this reflection instruction are not known");
    if (inst->type->op != SpvOpTypeVoid)
        return "result-kind: its result must be void";
    if (version < signatures[row].version)
        return breach(checker, "version: it needs version %u of its set", signatures[row].version);
    const char *letters = signatures[row].operands;
    if (inst->count < EXTENDED_ARGUMENTS + strcspn(letters, "?"))
        return "operand-count: it has too few operands";
    for (uint32_t at = EXTENDED_ARGUMENTS; at < inst->count; at++) {
        letters += *letters == '?';
        letters -= !*letters && number == PRINTF_INFO;
        if (!*letters)
            return doubt(checker, inst, "it has more operands than are known");
        if (!suits(inst, inst->ids[at], *letters++))
            return breach(checker,
                          "reflection-operand: %%%u is not what this instruction takes there",
                          inst->words[at]);
    }
    return number == KERNEL_DECLARATION ? check_kernel(checker, inst, version) : NULL;
}
