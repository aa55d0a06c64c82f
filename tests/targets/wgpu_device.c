#include "tests/targets/wgpu_device.h"

static void take_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter,
                         WGPUStringView message, void *result, void *unused) {
    (void)status, (void)message, (void)unused;
    *(WGPUAdapter *)result = adapter;
}

static void take_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                        void *result, void *unused) {
    (void)status, (void)message, (void)unused;
    *(WGPUDevice *)result = device;
}

// wgpu calls back before a request returns.
WGPUDevice open_wgpu_device(const WGPUFeatureName *features, size_t feature_count) {
    WGPUDeviceDescriptor descriptor = {.requiredFeatureCount = feature_count,
                                       .requiredFeatures = features};
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Vulkan};
    WGPUInstance instance =
        wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    WGPUAdapter adapter = NULL;
    wgpuInstanceRequestAdapter(
        instance, NULL,
        (WGPURequestAdapterCallbackInfo){.callback = take_adapter, .userdata1 = (void *)&adapter});
    WGPUDevice device = NULL;
    if (adapter)
        wgpuAdapterRequestDevice(
            adapter, &descriptor,
            (WGPURequestDeviceCallbackInfo){.callback = take_device, .userdata1 = (void *)&device});
    return device;
}

WGPUShaderModule create_spirv_shader(WGPUDevice device, const uint32_t *words, size_t word_count) {
    WGPUShaderSourceSPIRV source = {.chain.sType = WGPUSType_ShaderSourceSPIRV,
                                    .codeSize = (uint32_t)word_count,
                                    .code = words};
    return wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
}
