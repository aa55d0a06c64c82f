// Ends a run that cannot go on.
#include "ir/interpret/machine.h"

#include <stdio.h>

void machine_stop(Machine *machine, Outcome outcome, const char *format, ...) {
    char reason[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    machine->reason = arena_copy(machine->arena, reason, strlen(reason) + 1);
    machine->outcome = outcome;
    longjmp(*machine->on_stop, 1);
}

void machine_refuse(Machine *machine, const Inst *inst) {
    machine_stop(machine, OUTCOME_UNSUPPORTED, "the interpreter cannot run this use of %s",
                 opcode_name(inst->op));
}
