// Holds the changed module to the count and order of each invocation's volatile accesses. Passes
// may make more of a buffer volatile, so the words that count are those that the original loads,
// or stores, only in that way.
#include "ir/interpret/machine.h"

#include <inttypes.h>

enum {
    PLAIN_HABITS = 4
}; // a granule has a bit for each kind of volatile access, and then of plain

void note_volatility(Machine *machine, Address address, bool stores, bool is_volatile) {
    Granule *granule = world_granule(machine->launch.world, address);
    uint8_t kind = (uint8_t)(address.offset / 4 % 2 * 2 + stores);
    if (machine->side == SIDE_ORIGINAL)
        granule->habits |= (uint8_t)(1U << (is_volatile ? kind : kind + PLAIN_HABITS));
    if (is_volatile)
        PUSH(machine->arena, &machine->conduct.volatile_accesses,
             (VolatileAccess){granule, machine->invocation->index, kind});
}

typedef struct Summary {
    uint64_t count, order;
} Summary;

static Summary summarize(const Machine *machine) {
    uint64_t *orders = NEW_ARRAY(machine->arena, uint64_t, MAX_INVOCATIONS);
    Summary summary = {0};
    for (uint32_t i = 0; i < machine->conduct.volatile_accesses.count; i++) {
        VolatileAccess access = machine->conduct.volatile_accesses.items[i];
        if ((access.granule->habits >> access.kind & (1U | 1U << PLAIN_HABITS)) != 1)
            continue;
        uint64_t *order = &orders[access.invocation % MAX_INVOCATIONS];
        *order = hash_with(*order, (uintptr_t)access.granule + access.kind);
        summary.order += *order;
        summary.count++;
    }
    return summary;
}

const char *volatile_difference(const Machine *original, const Machine *changed) {
    if (changed->conduct.volatile_workgroup_loads < original->conduct.volatile_workgroup_loads)
        return "a volatile load of workgroup memory is gone";
    if (!original->conduct.volatile_accesses.count)
        return NULL;
    Summary before = summarize(original), after = summarize(changed);
    if (before.count != after.count)
        return arena_format(original->arena,
                            "there were %" PRIu64 " volatile accesses, and are now %" PRIu64,
                            before.count, after.count);
    return before.order == after.order ? NULL : "volatile accesses come in another order";
}
