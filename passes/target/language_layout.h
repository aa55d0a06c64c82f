// Which buffer layouts GLSL, ESSL and HLSL can declare. Each takes a uniform or storage buffer.
#pragma once

#include "ir/analysis/layout.h"

// The block follows std140 or, if it is for storage, std430.
bool buffer_suits_essl(Layouts *layouts, const Inst *variable);
// The same, but the block's own members may have gaps between them.
bool buffer_suits_glsl(Layouts *layouts, const Inst *variable);
// Any storage buffer. A uniform one is packed as a cbuffer is, with gaps only between its own
// members.
bool buffer_suits_hlsl(Layouts *layouts, const Inst *variable);
