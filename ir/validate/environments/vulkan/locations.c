// The locations and components that the inputs and outputs of a graphics stage take up.
#include "ir/validate/environments/vulkan/vulkan.h"

// Far more than any device has.
enum { MAX_LOCATIONS = 256, MAX_STREAMS = 4 };

typedef struct Taken {
    uint64_t components[MAX_LOCATIONS * 4 / 64];
} Taken;

typedef struct Locator {
    Checker *checker;
    const Instruction *variable;
    Taken *taken;
} Locator;

static uint64_t not_counted(const Locator *locator) {
    give_up(locator->checker, locator->variable, "the locations", "of such an input or output");
    return 0;
}

static uint64_t location_count(const Locator *locator, const Instruction *type) {
    uint64_t count = 0, length = 1;
    if (!spend(locator->checker, 1))
        return 0;
    if (fits(type, NUMBERS))
        return width_of(type) == 64 && lanes_of(type) > 2 ? 2 : 1;
    if (type->op == SpvOpTypeMatrix || type->op == SpvOpTypeArray) {
        if (type->op == SpvOpTypeMatrix || fits(arg_type(type, COMPOSITE_LENGTH), INT32))
            part_count(type, &length);
        count = length * location_count(locator, element_of(type));
    } else if (type->op == SpvOpTypeStruct && !decorated(type, DECORATION(Location))) {
        FOR_EACH_ARG (member, at, type)
            count += location_count(locator, member);
    } else {
        return not_counted(locator);
    }
    return count > MAX_LOCATIONS ? not_counted(locator) : count;
}

// Within its first location; 0 for what takes up whole ones.
static uint32_t component_count(const Instruction *type) {
    while (type->op == SpvOpTypeArray)
        type = element_of(type);
    return fits(type, NUMBERS) ? lanes_of(type) * (width_of(type) == 64 ? 2 : 1) : 0;
}

static Breach take(const Locator *locator, uint64_t first, uint64_t count) {
    if (first + count > 4 * MAX_LOCATIONS || !spend(locator->checker, count / 16))
        not_counted(locator);
    for (uint64_t at = first; at < first + count && !locator->checker->is_lost; at++) {
        uint64_t *bits = &locator->taken->components[at / 64], bit = (uint64_t)1 << at % 64;
        if (*bits & bit)
            return breach(locator->checker,
                          "location-overlap: %%%u overlaps another at location %u, component %u",
                          locator->variable->id, (uint32_t)at / 4, (uint32_t)at % 4);
        *bits |= bit;
    }
    return NULL;
}

// `count` things of one type, `step` locations apart.
static Breach take_each(const Locator *locator, const Decorations *place, const Instruction *type,
                        uint64_t count, uint64_t step) {
    uint32_t components = component_count(type);
    Breach found = NULL;
    for (uint64_t i = 0; i < count && step && !found && !locator->checker->is_lost; i++) {
        uint64_t first = 4 * (place->location + i * step);
        found = components ? take(locator, first + place->component, components)
                           : take(locator, first, 4 * step);
    }
    return found;
}

static Breach take_members(const Locator *locator, const Instruction *block) {
    Breach found = NULL;
    for (uint32_t i = 0; i < block->count && !found; i++) {
        const Decorations *place = member_decorations(block, i);
        const Instruction *type = arg(block, i);
        if (!(place->kinds & DECORATION(Location)))
            return breach(locator->checker,
                          "location-missing: %%%u or each of its members needs a Location",
                          locator->variable->id);
        uint64_t count = location_count(locator, type);
        bool is_packed = type->op == SpvOpTypeArray && component_count(type) - 1 < 3;
        found = is_packed ? take_each(locator, place, type, count, 1)
                          : take_each(locator, place, type, 1, count);
    }
    return found;
}

static bool has_element_per_vertex(const Instruction *variable, Stages stage) {
    bool is_input = storage_of(variable->type) == SpvStorageClassInput,
         is_patch = decorated(variable, DECORATION(Patch));
    return stage == TESS_CONTROL ? !is_patch
           : stage == TESS_EVALUATION
               ? is_input && !is_patch
               : is_input && (stage == GEOMETRY || decorated(variable, DECORATION(PerVertexKHR)));
}

static Breach take_variable(const Locator *locator, Stages stage) {
    const Instruction *variable = locator->variable, *type = pointee_of(variable->type);
    if (stage != FRAGMENT ? decorated(variable, DECORATION(Index) | DECORATION(PerVertexKHR))
                          : decorated(variable, DECORATION(PerVertexKHR)) && !is_array(type))
        return "fragment-decoration: Index and PerVertexKHR are for a fragment shader, and the "
               "latter for arrays";
    type = has_element_per_vertex(variable, stage) ? unarrayed(type) : type;
    if (type->op == SpvOpTypeStruct && decorated(type, DECORATION(BuiltIn)))
        return NULL;
    if (!decorated(variable, DECORATION(Location)))
        return decorated(type, DECORATION(Block))
                   ? take_members(locator, type)
                   : breach(locator->checker, "location-missing: %%%u needs a Location",
                            variable->id);
    uint64_t count = 1;
    if (type->op == SpvOpTypeArray) {
        if (fits(arg_type(type, COMPOSITE_LENGTH), INT32))
            part_count(type, &count);
        type = element_of(type);
    }
    if (type->op == SpvOpTypeStruct && decorated(type, DECORATION(Location)))
        return breach(locator->checker,
                      "location-twice: %%%u has a Location, and so has a member of it",
                      variable->id);
    return take_each(locator, &variable->details->own, type, count, location_count(locator, type));
}

Breach check_locations(Checker *checker, const Instruction *entry) {
    Stages stage = stage_of(word(entry, ENTRY_MODEL));
    if (!(stage & (VERTEX | TESSELLATION | GEOMETRY | FRAGMENT)))
        return NULL;
    // The second of each pair is for outputs with an Index of 1.
    Taken inputs = {0}, patches[2] = {0}, outputs[MAX_STREAMS][2] = {0};
    uint32_t mark = new_mark(checker);
    Breach found = NULL;
    for (uint32_t at = interface_start(entry); at < entry->count && !found; at++) {
        Instruction *variable = entry->ids[at];
        const Decorations *own = &variable->details->own;
        SpvStorageClass storage = storage_of(variable->type);
        if (!is_input_or_output(storage) || variable->mark == mark ||
            decorated(variable, DECORATION(BuiltIn)))
            continue;
        variable->mark = mark;
        uint32_t stream = stage == GEOMETRY && ENABLES(checker, GeometryStreams) ? own->stream : 0;
        if (stream >= MAX_STREAMS)
            return doubt(checker, variable, "it is in a stream past the fourth");
        Taken *taken = decorated(variable, DECORATION(Patch)) ? &patches[own->index == 1]
                       : storage == SpvStorageClassInput      ? &inputs
                                                              : &outputs[stream][own->index == 1];
        found = take_variable(&(Locator){checker, variable, taken}, stage);
    }
    return found;
}
