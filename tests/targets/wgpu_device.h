// Opens wgpu on Vulkan, for the programs that test against it.
#pragma once

#include <wgpu.h>

// NULL if there is no device with these features.
WGPUDevice open_wgpu_device(const WGPUFeatureName *features, size_t feature_count);

WGPUShaderModule create_spirv_shader(WGPUDevice device, const uint32_t *words, size_t word_count);
