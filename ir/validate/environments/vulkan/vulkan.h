// What Vulkan asks beyond SPIR-V. An instruction comes here once its own rules hold.
#pragma once

#include "ir/validate/words/checker.h"

// capabilities.c
Rule check_vulkan_capability;

// declarations.c
Rule check_vulkan_memory_model, check_vulkan_entry_point, check_vulkan_mode,
    check_vulkan_decoration, check_vulkan_image_type, check_vulkan_aggregate_type,
    check_vulkan_pointer_type, check_vulkan_variable;
Breach check_vulkan_variable_use(Checker *checker, const Instruction *user,
                                 const Instruction *variable);

// instructions.c
Rule check_vulkan_store, check_vulkan_pointer_step, check_vulkan_array_length,
    check_vulkan_texel_pointer, check_vulkan_texel_access, check_vulkan_level_query,
    check_vulkan_address_conversion, check_vulkan_bit_field, check_vulkan_ballot_count,
    check_vulkan_clock, check_vulkan_cooperative_access;
Breach check_vulkan_execution_scope(Checker *checker, const Instruction *inst, SpvScope scope);
Breach check_vulkan_memory_scope(Checker *checker, const Instruction *inst, SpvScope scope);

// block_layout.c
Breach check_variable_layout(Checker *checker, const Instruction *variable);
Breach check_address_layout(Checker *checker, const Instruction *pointer_type);

// built_ins.c
void declare_built_ins(Checker *checker, Instruction *decorated_global);
// `def` is decorated with built-ins, or is made of something that is.
Breach use_built_ins(Checker *checker, Instruction *user, Instruction *def);
Breach check_listed_built_ins(Checker *checker, const Instruction *entry);

// interface.c and locations.c
Breach check_vulkan_interface(Checker *checker, const Instruction *entry);
Breach check_locations(Checker *checker, const Instruction *entry);

// The shape of the scalars in an image format's texels; 0 if it has no format.
static inline uint32_t shape_of_format(uint32_t format) {
    if (format >= SpvImageFormatR64ui)
        return SHAPE_64_BITS | (format == SpvImageFormatR64i ? SHAPE_SIGNED : SHAPE_UNSIGNED);
    return format == SpvImageFormatUnknown
               ? 0
               : SHAPE_32_BITS | (format < SpvImageFormatRgba32i    ? SHAPE_FLOAT
                                  : format < SpvImageFormatRgba32ui ? SHAPE_SIGNED
                                                                    : SHAPE_UNSIGNED);
}
