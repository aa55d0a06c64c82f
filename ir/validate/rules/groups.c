// Subgroup operations and clocks, beyond their signatures.
#include "ir/validate/rules/chapters.h"

Breach check_group_broadcast(Checker *checker, const Instruction *inst) {
    return is_at_least(checker, 5) || is(arg(inst, 2), IS_CONSTANT)
               ? NULL
               : "broadcast-constant: before SPIR-V 1.5, the invocation that it reads must be a "
                 "constant";
}

Breach check_group_rotate(Checker *checker, const Instruction *inst) {
    (void)checker;
    return is_power_of_two(value_or(arg(inst, 3), 1))
               ? NULL
               : "cluster-size: its cluster size must be a power of two";
}

Breach check_group_arithmetic(Checker *checker, const Instruction *inst) {
    (void)checker;
    uint32_t operation = word(inst, 1);
    const Instruction *last = arg(inst, 3);
    if (operation >= SpvGroupOperationPartitionedReduceNV)
        return fits(last->type, INTS | OF_FOUR)
                   ? NULL
                   : "group-partition: a partitioned operation needs a ballot";
    if (last == &nothing && operation != SpvGroupOperationClusteredReduce)
        return NULL;
    return fits(last->type, UINT) && is(last, IS_CONSTANT)
               ? NULL
               : "cluster-size: its cluster size must be an unsigned constant";
}

Breach check_clock(Checker *checker, const Instruction *inst) {
    return is_handle(inst->type) ? check_scope(checker, arg(inst, 0))
                                 : "result-kind: its result must be 64 unsigned bits";
}
