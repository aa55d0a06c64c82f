// Which layouts each target can declare for a uniform or storage buffer.
#pragma once

#include "ir/analysis/layout.h"
#include "ir/analysis/resources.h"

// Remembers what it has worked out, in the scratch arena.
typedef struct TargetLayouts {
    Layouts *layouts;
    InstMap cbuffer_structs, wgsl_extents[2]; // for storage and for uniform buffers
} TargetLayouts;

static inline TargetLayouts target_layouts_create(Layouts *layouts) {
    InstMap empty = inst_map_create(layouts->module);
    return (TargetLayouts){layouts, empty, {empty, empty}};
}

// Whether a uniform or storage buffer can stay as it is, but for padding. A pointer that escapes
// may make the answer no, so call expose_accesses first.
bool buffer_suits_webgpu(TargetLayouts *known, const Inst *variable);
// Whether each member is at the first offset that WGSL's alignment allows, so that none need be
// stated.
bool buffer_is_gapless_in_webgpu(TargetLayouts *known, const Inst *variable);
// The size and the alignment that WGSL gives a type with its declared offsets.
Packed webgpu_packing(TargetLayouts *known, Placed placed);

// The least that WebGPU lets a host bind: padded, and with one element in a runtime array.
uint64_t webgpu_binding_size(TargetLayouts *known, const Inst *block);

// The block follows std140 or, if it is for storage, std430.
bool buffer_suits_essl(TargetLayouts *known, const Inst *variable);
// The same, but the block's own members may have gaps between them.
bool buffer_suits_glsl(TargetLayouts *known, const Inst *variable);
// It is packed as a cbuffer is, with gaps only between its own members.
bool block_suits_cbuffer(TargetLayouts *known, const Inst *block);
// A uniform buffer of such a block, or a storage buffer in which no whole array is copied.
bool buffer_suits_hlsl(TargetLayouts *known, const Inst *variable);
