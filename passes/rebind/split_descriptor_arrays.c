// Replaces each array of descriptors by a variable for each element that is used. An index that is
// not constant becomes a switch. An array that cannot be split is left whole, with a warning.

#include "passes/rebind/passes.h"
#include "passes/shared/descriptors.h"
#include "passes/shared/slots.h"

const char *parse_array_splitting(FlagText flag, ArraySplitting *splitting) {
    const char *text = flag.text;
    do {
        bool is_length = parse_word(text, "length=");
        uint32_t *value = is_length ? &splitting->length : &splitting->stride;
        if (parse_word(text, "samplers")) {
            splitting->only_samplers = true;
            text = parse_word(text, "samplers");
        } else {
            text = parse_u32(parse_word(text, is_length ? "length=" : "stride="), value);
            text = *value ? text : NULL;
        }
    } while (parse_word(text, ",") && text++);
    return is_end(text) ? NULL : "it takes any of length=N and stride=N, above 0, and samplers";
}

static uint64_t element_offset(ArraySplitting settings, uint64_t index) {
    if (settings.stride)
        return index * settings.stride;
    return index % ELEMENTS_PER_BAND * ELEMENT_STRIDE + index / ELEMENTS_PER_BAND * ELEMENT_BAND;
}

static bool is_sampler_array(const Inst *variable) {
    return variable_is_descriptor_array(variable) && variable_is_sampler(variable);
}

static bool can_split(const Inst *array, ArraySplitting settings) {
    if (!descriptor_can_be_rewritten(array))
        return false;
    const char *obstacle = descriptor_switch_obstacle(array, settings.length);
    bool lacks_length = variable_store_type(array)->op == SpvOpTypeRuntimeArray && !settings.length;
    if (obstacle)
        module_warn(inst_module(array), NULL, "%s stays an array, as %s%s",
                    inst_describe(inst_module(array), array), obstacle,
                    lacks_length ? "; --split-descriptor-arrays=length=N bounds it" : "");
    return !obstacle;
}

bool split_descriptor_arrays(Module *module, const ArraySplitting *argument) {
    ArraySplitting settings = *argument;
    InstVector arrays = globals_where(
        module, settings.only_samplers ? is_sampler_array : variable_is_descriptor_array);
    bool changed = expose_descriptors(module, &arrays);
    InstVector splittable = {0};
    FOR_EACH (Inst, array, &arrays)
        if (can_split(array, settings))
            PUSH(module->scratch, &splittable, array);
    descriptor_arrays_switch(module, &splittable, settings.length);
    FOR_EACH (Inst, array, &splittable) {
        DescriptorElements elements = descriptor_array_split(array, settings.length);
        for (uint32_t at = 0; at < elements.count; at++)
            resource_move_by(elements.items[at].variable,
                             element_offset(settings, elements.items[at].index));
        changed = true;
    }
    if (changed)
        report_slot_collisions(module, "--split-descriptor-arrays=stride=N sets their spacing");
    return changed;
}
