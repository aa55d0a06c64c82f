// Moves every resource of one descriptor set to another.
#include "passes/rebind/passes.h"

const char *parse_set_move(FlagText flag, SetMove *move) {
    const char *end = parse_u32(parse_word(parse_u32(flag.text, &move->from), ":"), &move->to);
    return is_end(end) ? NULL : "it takes two set numbers, as FROM:TO";
}

bool switch_descriptorset(Module *module, const SetMove *argument) {
    uint32_t from = argument->from, to = argument->to;
    bool changed = false;
    FOR_EACH_GLOBAL (inst, module) {
        if (from != to && decoration_value(inst, SpvDecorationDescriptorSet, to) == from) {
            if (variable_has_slot(inst))
                resource_move(inst, (Slot){to, variable_slot(inst).binding});
            else
                decorate_with(inst, SpvDecorationDescriptorSet, to);
            changed = true;
        }
    }
    return changed;
}
