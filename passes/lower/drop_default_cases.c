// Removes from each switch the values that lead where the default does. naga gives such a value the
// code of whichever case follows it.

#include "passes/lower/passes.h"

static bool drop_from(Inst *branch) {
    if (branch->op != SpvOpSwitch || !switch_case_count(branch))
        return false;
    uint32_t count = branch->operand_count;
    uint32_t case_words = (count - SWITCH_FIRST_CASE) / switch_case_count(branch);
    uint32_t kept = SWITCH_FIRST_CASE;
    for (uint32_t first = SWITCH_FIRST_CASE; first < count; first += case_words) {
        if (operand(branch, first + case_words - 1) == operand(branch, SWITCH_DEFAULT))
            continue;
        for (uint32_t at = first; at < first + case_words; at++)
            inst_set_word(branch, kept++, operand_word(branch, at));
    }
    inst_erase_operands(branch, kept, count - kept);
    return kept != count;
}

bool drop_default_cases(Module *module) {
    return rewrite_each_inst(module, drop_from);
}
