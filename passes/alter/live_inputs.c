// Two passes that optimize across stages one module at a time. The first lists what a stage reads,
// as in 0,2,b3: locations, and built-ins by number. The second takes that list for the stage
// before, and removes its stores to all else.
#include "ir/analysis/varyings.h"
#include "passes/alter/passes.h"

// Any other built-in always counts as read.
static const SpvBuiltIn optional_built_ins[] = {SpvBuiltInPointSize, SpvBuiltInClipDistance,
                                                SpvBuiltInCullDistance};

const char *parse_live_inputs(FlagText flag, LiveInputs *live) {
    const char *text = flag.text;
    if (is_end(parse_word(text, "none")))
        return NULL;
    do {
        uint32_t number = 0;
        bool is_built_in = parse_word(text, "b") != NULL;
        text = parse_u32(text + is_built_in, &number);
        PUSH(flag.arena, is_built_in ? &live->built_ins : &live->locations, number);
    } while (parse_word(text, ",") && text++);
    return is_end(text) ? NULL : "it takes none, or locations and built-ins such as 0,2,b3";
}

// A vector of three or four 64-bit lanes takes two.
static uint32_t location_count(const Varying *leaf) {
    return varying_lane_count(leaf) > 2 && type_width(type_scalar(leaf->port.type)) == 64 ? 2 : 1;
}

// An array that a specialization constant sizes may reach other locations than its default does.
static bool survey(Inst *entry, SpvStorageClass storage_class, Interface *interface) {
    *interface = interface_of(entry, storage_class);
    if (interface->has_open_length && !interface->obstacle)
        interface->obstacle = "a specialization constant sizes an array";
    return !interface->obstacle;
}

// Listing

typedef VECTOR(char) CharVector;

typedef struct Reading {
    bool *locations;
    bool built_ins[COUNT_OF(optional_built_ins)];
} Reading;

static bool note_inputs(Inst *entry, Reading *reading) {
    Module *module = inst_module(entry);
    StageKind stage = entry_point_stage(entry);
    Interface inputs;
    if (stage != STAGE_FRAGMENT && (stage == STAGE_VERTEX || stage > STAGE_GEOMETRY)) {
        module_error(module, NULL,
                     "--list-live-inputs takes a tessellation, geometry or fragment stage");
        return false;
    }
    if (!survey(entry, SpvStorageClassInput, &inputs)) {
        module_error(module, NULL, "the live inputs cannot be told, as %s", inputs.obstacle);
        return false;
    }
    // The rasterizer comes before a fragment stage, and reads them all.
    for (size_t at = 0; at < COUNT_OF(optional_built_ins); at++) {
        reading->built_ins[at] |= stage == STAGE_FRAGMENT;
        FOR_EACH (Varying, leaf, &inputs.leaves)
            reading->built_ins[at] |= leaf->read && leaf->port.built_in == optional_built_ins[at];
    }
    FOR_EACH (Varying, leaf, &inputs.leaves)
        if (leaf->read && !varying_is_built_in(leaf))
            for (uint32_t at = 0; at < location_count(leaf); at++)
                reading->locations[leaf->port.location + at] = true;
    return true;
}

static void append_item(Module *module, CharVector *list, const char *prefix, uint32_t number) {
    const char *item =
        arena_format(module->scratch, "%s%s%u", list->count ? "," : "", prefix, number);
    for (; *item; item++)
        PUSH(module->scratch, list, *item);
}

bool list_live_inputs(Module *module) {
    Reading reading = {NEW_ARRAY(module->scratch, bool, MAX_VARYING_LOCATION + 1), {0}};
    FOR_EACH_ENTRY_POINT (entry, module)
        if (!note_inputs(entry, &reading))
            return false;
    CharVector list = {0};
    for (uint32_t location = 0; location <= MAX_VARYING_LOCATION; location++)
        if (reading.locations[location])
            append_item(module, &list, "", location);
    for (size_t at = 0; at < COUNT_OF(optional_built_ins); at++)
        if (reading.built_ins[at])
            append_item(module, &list, "b", optional_built_ins[at]);
    PUSH(module->scratch, &list, '\0');
    context_report(module->context, SEVERITY_NOTE, "live inputs: %s",
                   *list.items ? list.items : "none");
    return false;
}

// Removing stores

static Reading reading_of(Module *module, const LiveInputs *live) {
    Reading reading = {NEW_ARRAY(module->scratch, bool, MAX_VARYING_LOCATION + 1), {0}};
    for (uint32_t at = 0; at < live->locations.count; at++)
        if (live->locations.items[at] <= MAX_VARYING_LOCATION)
            reading.locations[live->locations.items[at]] = true;
    for (uint32_t at = 0; at < live->built_ins.count; at++)
        for (size_t kind = 0; kind < COUNT_OF(optional_built_ins); kind++)
            reading.built_ins[kind] |=
                live->built_ins.items[at] == (uint32_t)optional_built_ins[kind];
    return reading;
}

static bool is_read_next(const Reading *reading, const Varying *leaf) {
    if (!varying_is_built_in(leaf))
        return reading->locations[leaf->port.location] ||
               reading->locations[leaf->port.location + location_count(leaf) - 1];
    for (size_t at = 0; at < COUNT_OF(optional_built_ins); at++)
        if (leaf->port.built_in == optional_built_ins[at])
            return reading->built_ins[at];
    return true;
}

static bool is_needed(const Reading *reading, const Interface *outputs, const Varying *part) {
    FOR_EACH_LEAF (leaf, outputs, part)
        if (leaf->read || port_is_captured(&leaf->port) || is_read_next(reading, leaf))
            return true;
    return false;
}

static bool remove_dead_stores(Inst *entry, const Reading *reading) {
    Interface outputs;
    if (entry_point_stage(entry) > STAGE_GEOMETRY) {
        module_error(inst_module(entry), NULL,
                     "--keep-output-stores takes a vertex, tessellation or geometry stage");
        return false;
    }
    if (!survey(entry, SpvStorageClassOutput, &outputs)) {
        module_warn(inst_module(entry), NULL, "every store to an output stays, as %s",
                    outputs.obstacle);
        return false;
    }
    bool changed = false;
    FOR_EACH (InterfaceVariable, output, &outputs.variables) {
        for (uint32_t at = 0; at < output->accesses.count && !output->is_irregular; at++) {
            const VaryingAccess *access = &output->accesses.items[at];
            if (access->inst->op == SpvOpStore && !is_needed(reading, &outputs, access->part)) {
                inst_remove(access->inst);
                changed = true;
            }
        }
    }
    return changed;
}

bool keep_output_stores(Module *module, const LiveInputs *argument) {
    Reading reading = reading_of(module, argument);
    bool changed = false;
    FOR_EACH_ENTRY_POINT (entry, module)
        changed |= remove_dead_stores(entry, &reading);
    return changed;
}
