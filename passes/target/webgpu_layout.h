// Which buffer layouts WGSL can declare, and both of WebGPU's SPIR-V readers therefore get right.
//
// WGSL can put padding between members, but fixes every alignment and stride, and has no row-major
// matrices. The readers transpose a square one where it is loaded, but naga does not in a store,
// within an aggregate or an array of arrays, or where a variable picks the column.
#pragma once

#include "passes/shared/word_buffers.h"

// Whether a uniform or storage buffer can stay as it is. Call expose_accesses first.
bool buffer_suits_webgpu(Layouts *layouts, const Inst *variable);
// The same by its type alone, if that is enough to say yes.
bool buffer_type_suits_webgpu(Layouts *layouts, const Inst *variable);

// The least that WebGPU lets a host bind: padded, and with one element in a runtime array.
uint64_t webgpu_binding_size(Layouts *layouts, const Inst *block);
