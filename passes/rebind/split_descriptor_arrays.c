// Replaces each array of descriptors by a variable for each element that is used. An index that is
// not constant becomes a switch. An array that cannot be split is left whole, with a warning.

#include "passes/shared/pass.h"

#include "passes/shared/descriptors.h"
#include "passes/shared/slots.h"

typedef struct Settings {
    uint32_t length; // of unsized arrays; 0 unless given
    uint32_t stride; // the same
    bool only_samplers;
} Settings;

static bool parse_settings(const char *text, Settings *settings) {
    do {
        if (!strncmp(text, "samplers", strlen("samplers"))) {
            settings->only_samplers = true;
            text += strlen("samplers");
            continue;
        }
        bool is_length = !strncmp(text, "length=", strlen("length="));
        if (!is_length && strncmp(text, "stride=", strlen("stride=")) != 0)
            return false;
        uint32_t *value = is_length ? &settings->length : &settings->stride;
        text = parse_number(strchr(text, '=') + 1, value);
        if (!text || !*value)
            return false;
    } while (*text++ == ',');
    return text[-1] == '\0';
}

const char *check_split_descriptor_arrays(const char *argument) {
    Settings settings = {0};
    return parse_settings(argument, &settings)
               ? NULL
               : "it takes any of length=N and stride=N, above 0, and samplers";
}

static uint64_t element_offset(Settings settings, uint64_t index) {
    if (settings.stride)
        return index * settings.stride;
    return index % ELEMENTS_PER_BAND * ELEMENT_STRIDE + index / ELEMENTS_PER_BAND * ELEMENT_BAND;
}

static bool is_sampler_array(const Inst *variable) {
    return variable_is_descriptor_array(variable) && variable_is_sampler(variable);
}

static bool can_split(const Inst *array, Settings settings) {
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

bool split_descriptor_arrays(Module *module, const PassOptions *options) {
    Settings settings = {0};
    if (options->argument)
        parse_settings(options->argument, &settings);
    InstVector arrays = globals_where(
        module, settings.only_samplers ? is_sampler_array : variable_is_descriptor_array);
    bool changed = expose_descriptors(module, &arrays);
    FOR_EACH (Inst, array, &arrays) {
        if (!can_split(array, settings))
            continue;
        descriptor_array_switch(array, settings.length);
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
