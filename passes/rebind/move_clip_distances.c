// Clips without the built-in: a vertex shader passes its distances on as ordinary outputs, and a
// fragment shader demotes itself where one is negative. Neither stage shows what the other has, so
// the user gives both the count. Run it after --flatten-interfaces.

#include "ir/edit/cfg_edit.h"
#include "passes/rebind/passes.h"
#include "passes/shared/shadows.h"
#include "passes/target/webgpu_limits.h"

enum { MAX_DISTANCES = 8, MAX_LOCATION = 1 << 16 };

const char *parse_clip_varyings(FlagText flag, ClipVaryings *clip) {
    const char *text = parse_u32(flag.text, &clip->count);
    clip->location =
        (uint32_t)webgpu_limits[WEBGPU_VARYINGS].by_default - clip_location_count(*clip);
    if (parse_word(text, ":"))
        text = parse_u32(text + 1, &clip->location);
    return is_end(text) && clip->count && clip->count <= MAX_DISTANCES &&
                   clip->location < MAX_LOCATION
               ? NULL
               : "it takes a count from 1 to 8, and perhaps a location, such as 2 or 2:7";
}

typedef struct Clipper {
    Module *module;
    ClipVaryings clip;
    InterfaceUsers users;
    Retyper retyper;
    Layouts layouts;
} Clipper;

// One side of the interface between the two stages.
typedef struct Side {
    SpvStorageClass storage_class;
    InstVector entries, varyings;
    InstMap distances; // for each entry point that has them, the array
} Side;

static bool is_clip_distance(const Annotation *annotation) {
    return annotation->kind == SpvDecorationBuiltIn &&
           annotation->words[0] == SpvBuiltInClipDistance;
}

static bool is_in_the_way(Clipper *clipper, const Inst *variable) {
    const Inst *type = variable_store_type(variable);
    bool is_flat = !any_member_has_decoration(type, SpvDecorationLocation);
    FOR_EACH_ANNOTATION (annotation, type)
        is_flat &= !is_clip_distance(annotation);
    uint64_t first = variable_port(variable).location;
    if (!is_flat)
        module_error(clipper->module, NULL,
                     "--move-clip-distances does not look into the block %s; --flatten-interfaces "
                     "must come first",
                     inst_describe(clipper->module, variable));
    else if (first < clipper->clip.location + clip_location_count(clipper->clip) &&
             first + type_location_count(&clipper->layouts, type) > clipper->clip.location)
        module_error(clipper->module, NULL,
                     "%s is where --move-clip-distances=%u:%u would put them; give it another "
                     "location",
                     inst_describe(clipper->module, variable), clipper->clip.count,
                     clipper->clip.location);
    else if (built_in_of(variable) == SpvBuiltInClipDistance &&
             type_element_count(type) - 1 >= clipper->clip.count)
        module_error(clipper->module, NULL, "--move-clip-distances=%u is too few for %s",
                     clipper->clip.count, inst_describe(clipper->module, variable));
    else
        return built_in_of(variable) == SpvBuiltInClipDistance &&
               !can_shadow(&clipper->retyper, (Inst *)variable);
    return true;
}

// Returns false if it cannot be rewritten.
static bool find_side(Clipper *clipper, SpvExecutionModel model, Side *side) {
    side->distances = inst_map_create(clipper->module);
    FOR_EACH_ENTRY_POINT (entry, clipper->module) {
        if (entry_point_model(entry) != model || !entry_point_function(entry)->first)
            continue;
        PUSH(clipper->module->scratch, &side->entries, entry);
        InstVector interface = entry_point_interface(entry);
        FOR_EACH (Inst, variable, &interface) {
            if (!is_variable_in(variable, side->storage_class))
                continue;
            if (is_in_the_way(clipper, variable))
                return false;
            if (built_in_of(variable) == SpvBuiltInClipDistance)
                inst_map_set(&side->distances, entry, variable);
        }
    }
    return true;
}

static void add_varyings(Clipper *clipper, Side *side) {
    Module *module = clipper->module;
    for (uint32_t at = 0; at < clip_location_count(clipper->clip) && side->entries.count; at++) {
        uint32_t left = clipper->clip.count - at * LOCATION_COMPONENTS;
        Inst *type = type_vector(module, type_float(module, 32),
                                 left < LOCATION_COMPONENTS ? left : LOCATION_COMPONENTS);
        Inst *varying = global_variable_create(module, side->storage_class, type);
        decorate_with(varying, SpvDecorationLocation, clipper->clip.location + at);
        PUSH(module->scratch, &side->varyings, varying);
    }
}

static Inst *build_varying_pointer(Builder *builder, const Side *side, uint32_t index) {
    Inst *varying = side->varyings.items[index / LOCATION_COMPONENTS];
    Inst *lane = constant_u32(builder->module, index % LOCATION_COMPONENTS);
    return build_access_chain(builder, varying, &lane,
                              !type_is_scalar(variable_store_type(varying)));
}

// NULL for a distance that the shader does not have.
static Inst *build_distance_pointer(Builder *builder, Inst *distances, uint32_t index) {
    if (!distances || index >= type_element_count(variable_store_type(distances)))
        return NULL;
    return build_access_chain(builder, distances, INSTS(constant_u32(builder->module, index)));
}

static void pass_on(Clipper *clipper, Builder *builder, const Side *side, Inst *distances) {
    for (uint32_t index = 0; index < clipper->clip.count; index++) {
        Inst *source = build_distance_pointer(builder, distances, index);
        Inst *value = source ? build_load(builder, source) : constant_f32(clipper->module, 0);
        build_store(builder, build_varying_pointer(builder, side, index), value);
    }
}

static void clip_fragment(Clipper *clipper, Builder *builder, const Side *side, Inst *distances) {
    Module *module = clipper->module;
    Inst *boolean = type_bool(module), *zero = constant_f32(module, 0), *is_outside = NULL;
    for (uint32_t index = 0; index < clipper->clip.count; index++) {
        Inst *value = build_load(builder, build_varying_pointer(builder, side, index));
        Inst *copy = build_distance_pointer(builder, distances, index);
        if (copy)
            build_store(builder, copy, value);
        Inst *is_negative = BUILD(builder, SpvOpFOrdLessThan, boolean, value, zero);
        is_outside =
            index ? BUILD(builder, SpvOpLogicalOr, boolean, is_outside, is_negative) : is_negative;
    }
    Builder outside = builder_at_end(build_if(builder, is_outside, false).then_block);
    build_demote(&outside);
}

static void rewrite_side(Clipper *clipper, Side *side) {
    bool is_output = side->storage_class == SpvStorageClassOutput;
    add_varyings(clipper, side);
    FOR_EACH (Inst, entry, &side->entries) {
        Inst *distances = inst_map_get(&side->distances, entry);
        if (distances && is_variable_in(distances, side->storage_class))
            make_shadow(&clipper->retyper, distances);
        InstVector places = copy_places(&clipper->users, &(InstVector){&entry, 1, 1}, is_output);
        FOR_EACH (Inst, place, &places) {
            Builder builder = builder_before(place);
            (is_output ? pass_on : clip_fragment)(clipper, &builder, side, distances);
        }
    }
}

bool move_clip_distances(Module *module, const ClipVaryings *argument) {
    Clipper clipper = {module, *argument, interface_users_create(module), retyper_create(module),
                       layouts_create(module)};
    Side outputs = {.storage_class = SpvStorageClassOutput};
    Side inputs = {.storage_class = SpvStorageClassInput};
    if (!find_side(&clipper, SpvExecutionModelVertex, &outputs) ||
        !find_side(&clipper, SpvExecutionModelFragment, &inputs) ||
        !(outputs.entries.count || inputs.entries.count))
        return false;
    rewrite_side(&clipper, &outputs);
    rewrite_side(&clipper, &inputs);
    module_host_changes(module)->clip_varyings = *argument;
    return true;
}
