// The entries of a WebGPU bind group layout, for a binding that several stages have.
#pragma once

#include "passes/target/webgpu_bindings.h"

// Whether one entry can serve two variables of ported modules.
bool webgpu_entries_agree(const Inst *a, const Inst *b);
