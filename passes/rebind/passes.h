// Bindings, locations and constants that the host must follow.
#pragma once

#include "passes/shared/pass.h"

typedef struct SlotArgument {
    bool is_given;
    Slot slot;
} SlotArgument;

typedef VECTOR(Slot) SlotList;

typedef struct SlotMove {
    Slot from, to;
} SlotMove;

typedef VECTOR(SlotMove) SlotMoves;
typedef VECTOR(LocationMove) LocationMoves;

typedef struct SetMove {
    uint32_t from, to;
} SetMove;

typedef struct ArraySplitting {
    uint32_t length, stride; // the length is that of unsized arrays; each is 0 unless given
    bool only_samplers;
} ArraySplitting;

typedef struct FormatChoice {
    bool has_slot;
    Slot slot;
    const GrammarEntry *format;
} FormatChoice;

typedef VECTOR(FormatChoice) FormatChoices;

typedef struct PackingArgument {
    const char *name;
    const struct Packing *packing;
} PackingArgument;

typedef struct SpecSetting {
    uint32_t id;
    // True, false, or a number as C writes it, as the constant's type decides; or bits=NUMBER.
    const char *value;
    // Where `value` is NULL: an entry of a VkSpecializationInfo, in the host's byte order.
    const void *bytes;
    size_t size;
} SpecSetting;

typedef VECTOR(SpecSetting) SpecSettings; // in order of id

void spec_settings_sort(SpecSettings *settings);

// Sets the default value of each constant that the settings name, and returns those constants. A
// value that does not suit its constant's type is an error. As in Vulkan, bytes for an id that the
// module lacks never draw a warning.
InstVector spec_settings_apply(Module *module, const SpecSettings *settings,
                               bool warn_of_unknown_ids);

const char *parse_array_splitting(FlagText flag, ArraySplitting *splitting);
const char *parse_clip_varyings(FlagText flag, ClipVaryings *clip);
const char *parse_format_choices(FlagText flag, FormatChoices *choices);
const char *parse_location_moves(FlagText flag, LocationMoves *moves);
const char *parse_packing_argument(FlagText flag, PackingArgument *argument);
const char *parse_set_move(FlagText flag, SetMove *move);
const char *parse_slot_argument(FlagText flag, SlotArgument *argument);
const char *parse_slot_list(FlagText flag, SlotList *slots);
const char *parse_slot_moves(FlagText flag, SlotMoves *moves);
const char *parse_spec_settings(FlagText flag, SpecSettings *settings);

bool convert_to_sampled_image(Module *module, const SlotList *argument);
bool descriptor_array_scalar_replacement(Module *module);
bool descriptor_composite_scalar_replacement(Module *module);
bool descriptor_scalar_replacement(Module *module);
bool eliminate_dead_input_components(Module *module, const PassOptions *options);
bool fold_high_bindings(Module *module);
bool freeze_sizing_constants(Module *module);
bool freeze_spec_const(Module *module);
bool infer_storage_access(Module *module);
bool lower_input_attachments(Module *module);
bool lower_storage_cubes(Module *module);
bool lower_storage_formats(Module *module, const PassOptions *options);
bool move_clip_distances(Module *module, const ClipVaryings *argument);
bool move_draw_parameters(Module *module, const PassOptions *options, const SlotArgument *argument);
bool move_push_constants(Module *module, const SlotArgument *argument);
bool remap_bindings(Module *module, const SlotMoves *argument);
bool rename_entry_points(Module *module, const PassOptions *options);
bool remap_locations(Module *module, const LocationMoves *argument);
bool remove_unused_interface_variables(Module *module, const PassOptions *options);
bool resolve_binding_conflicts(Module *module);
bool separate_depth_sampling(Module *module, const NumberArgument *argument);
bool set_spec_const_default_value(Module *module, const SpecSettings *argument);
bool specialize(Module *module, const SpecSettings *argument);
bool split_combined_image_sampler(Module *module);
bool split_descriptor_arrays(Module *module, const ArraySplitting *argument);
bool split_samplers(Module *module, const NumberArgument *argument);
bool storage_format(Module *module, const FormatChoices *argument);
bool struct_packing(Module *module, const PackingArgument *argument);
bool switch_descriptorset(Module *module, const SetMove *argument);
