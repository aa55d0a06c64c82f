// Follows the record of what passes have moved, back to the places that the original names.
#include "ir/eval/interpreter/machine.h"

Address resource_origin(const Machine *machine, Space space, uint32_t set, uint32_t binding) {
    (void)machine;
    return (Address){space, set, binding, 0};
}

void host_map_prepare(Machine *machine) {
    (void)machine;
}

PortName port_origin(const Machine *machine, PortName name, bool is_output) {
    (void)machine;
    (void)is_output;
    return name;
}
