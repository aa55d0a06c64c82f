// Finds data races: two invocations that use one word with no barrier between, one of them writing.
// A plain load beside an atomic write is let pass, as that is how narrow numbers share a word.
#include "ir/interpret/machine.h"

enum { SEVERAL = UINT16_MAX };

static bool is_another(uint16_t earlier, uint16_t self) {
    return earlier && earlier != self;
}

void touch(Machine *machine, Touch *touch, bool stores, const char *memory) {
    if (touch->epoch != machine->epoch)
        *touch = (Touch){.epoch = machine->epoch};
    uint16_t self = (uint16_t)(machine->invocation->index % (SEVERAL - 1) + 1);
    bool is_atomic = inst_has(machine->inst, TRAIT_ATOMIC);
    machine->conduct.has_atomics |= is_atomic;
    bool races = is_another(touch->writer, self);
    if (stores && !is_atomic)
        races |= is_another(touch->reader, self) || is_another(touch->atomic_writer, self);
    if (races && !machine->conduct.race)
        machine->conduct.race = memory;
    uint16_t *role = is_atomic ? &touch->atomic_writer : stores ? &touch->writer : &touch->reader;
    *role = is_another(*role, self) ? SEVERAL : self;
}
