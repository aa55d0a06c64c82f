// The variables that an entry point lists.
#include "ir/validate/environments/vulkan/vulkan.h"

static Breach check_varying(Checker *checker, const Instruction *variable, Stages stages) {
    const Instruction *type = pointee_of(variable->type);
    bool is_input = storage_of(variable->type) == SpvStorageClassInput;
    if (holds(type, HOLDS_NOT_IEEE))
        return breach(checker,
                      "vulkan-varying-type: %%%u holds floats that cannot pass between stages",
                      variable->id);
    if (decorated(variable, DECORATION(Flat) | DECORATION(NoPerspective) | DECORATION(Sample) |
                                DECORATION(Centroid)) &&
        (stages & (is_input ? VERTEX : FRAGMENT) || !is_power_of_two(stages)))
        return breach(checker,
                      "vulkan-interpolation: %%%u is not interpolated, and may not say how",
                      variable->id);
    if (is_input && stages & FRAGMENT && !decorated(variable, DECORATION(Flat)) &&
        (fits(type, INTS) || fits(type, FLOAT | BITS_64)))
        return breach(
            checker,
            "vulkan-flat: %%%u is a fragment's input of integers or doubles, and must be Flat",
            variable->id);
    return NULL;
}

Breach check_vulkan_interface(Checker *checker, const Instruction *entry) {
    static const SpvStorageClass single[] = {
        SpvStorageClassPushConstant, SpvStorageClassIncomingRayPayloadKHR,
        SpvStorageClassHitAttributeKHR, SpvStorageClassIncomingCallableDataKHR};
    uint32_t counts[COUNT_OF(single)] = {0};
    for (uint32_t at = interface_start(entry); at < entry->count; at++) {
        SpvStorageClass storage = storage_of(arg_type(entry, at));
        Breach found = is_input_or_output(storage)
                           ? check_varying(checker, entry->ids[at],
                                           body_of(arg(entry, ENTRY_FUNCTION))->stages)
                           : NULL;
        if (found)
            return found;
        for (size_t i = 0; i < COUNT_OF(single); i++)
            if (storage == single[i] && counts[i]++)
                return breach(checker, "vulkan-interface-single: it may list only one %s variable",
                              enumerant_name(OPERAND_KIND_STORAGE_CLASS, storage));
    }
    Breach found = check_listed_built_ins(checker, entry);
    return found ? found : check_locations(checker, entry);
}
