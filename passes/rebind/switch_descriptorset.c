// Moves every resource of one descriptor set to another.
#include "ir/host/host_changes.h"
#include "passes/shared/pass.h"

#include <ctype.h>
#include <stdlib.h>

// Returns what follows the number and `end`; NULL if either is missing.
static const char *read_set(const char *text, char end, uint32_t *set) {
    if (!text || !isdigit((unsigned char)*text))
        return NULL;
    char *rest = NULL;
    unsigned long long number = strtoull(text, &rest, 10);
    *set = (uint32_t)number;
    return *rest == end && number <= UINT32_MAX ? rest + 1 : NULL;
}

static bool read_sets(const char *argument, uint32_t *from, uint32_t *to) {
    return read_set(read_set(argument, ':', from), '\0', to) != NULL;
}

const char *check_switch_descriptorset(const char *argument) {
    uint32_t from = 0;
    uint32_t to = 0;
    return read_sets(argument, &from, &to) ? NULL : "it takes two set numbers, as FROM:TO";
}

bool switch_descriptorset(Module *module, const PassOptions *options) {
    uint32_t from = 0;
    uint32_t to = 0;
    read_sets(options->argument, &from, &to);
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
