// Finds what executes an instruction that has no step of its own.
#include "ir/interpret/machine.h"

enum { STEPS_PER_HANDLER = 3 };

void execute(Machine *machine, const Inst *inst) {
    static Handler *const handlers[] = {execute_memory,        execute_cooperative, execute_tensor,
                                        execute_composite,     execute_arithmetic,  execute_image,
                                        execute_derivative,    execute_atomic,      execute_event,
                                        execute_interpolation, execute_opaque};
    machine->inst = inst;
    machine_spend(machine, STEPS_PER_HANDLER);
    InstSlot *slot = slot_of(machine, inst);
    while (!handlers[slot->handler](machine, inst))
        slot->handler++;
}
