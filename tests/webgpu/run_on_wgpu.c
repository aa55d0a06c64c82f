// Runs the jobs of tests/execution/runner/job.h on wgpu. Pipelines take their layouts from the
// shaders, so wgpu refuses a job that binds anything more or less than they use. The picture is in
// WebGPU's orientation, where y points up.

#include "tests/execution/runner/job.h"
#include "tests/targets/wgpu_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GROUPS = 4, MAX_MESSAGE = 2048, TEXEL_BYTES = 4 };

static const WGPUStringView entry_point = {"main", WGPU_STRLEN};
static const WGPUTextureFormat picture_format = WGPUTextureFormat_RGBA32Float;

// What one job has made. It is freed when the process ends, as a test runs only a few.
typedef struct Work {
    WGPUDevice device;
    Job *job;
    WGPUCommandEncoder commands;
    WGPUShaderModule shaders[ITEM_FRAGMENT_SHADER + 1]; // by kind
    WGPUBindGroupEntry entries[MAX_JOB_ITEMS];          // by item
    WGPUBuffer readbacks[MAX_JOB_ITEMS];
    uint32_t group_count;
    WGPUConstantEntry constants[MAX_JOB_ITEMS];
    char constant_keys[MAX_JOB_ITEMS][sizeof "4294967295"];
    uint32_t constant_count;
} Work;

static bool is_binding(const Item *item) {
    return item->kind == ITEM_STORAGE || item->kind == ITEM_UNIFORM || item->kind == ITEM_TEXTURE ||
           item->kind == ITEM_SAMPLER;
}

static WGPUBuffer create_buffer(const Work *work, WGPUBufferUsage usage, const void *data,
                                size_t size) {
    WGPUBufferDescriptor buffer = {.usage = usage | WGPUBufferUsage_CopyDst, .size = size};
    WGPUBuffer created = wgpuDeviceCreateBuffer(work->device, &buffer);
    if (data)
        wgpuQueueWriteBuffer(wgpuDeviceGetQueue(work->device), created, 0, data, size);
    return created;
}

static WGPUTexture create_texture(const Work *work, WGPUTextureUsage usage,
                                  WGPUTextureFormat format, uint32_t side) {
    WGPUTextureDescriptor texture = {.usage = usage,
                                     .dimension = WGPUTextureDimension_2D,
                                     .size = {side, side, 1},
                                     .format = format,
                                     .mipLevelCount = 1,
                                     .sampleCount = 1};
    return wgpuDeviceCreateTexture(work->device, &texture);
}

static WGPUTextureView upload_texture(const Work *work, const Item *item) {
    uint32_t side = texture_side(item);
    WGPUTexture texture =
        create_texture(work, WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                       WGPUTextureFormat_RGBA8Unorm, side);
    WGPUTexelCopyTextureInfo target = {.texture = texture, .aspect = WGPUTextureAspect_All};
    WGPUTexelCopyBufferLayout layout = {.bytesPerRow = side * TEXEL_BYTES, .rowsPerImage = side};
    wgpuQueueWriteTexture(wgpuDeviceGetQueue(work->device), &target, item->data, item->size,
                          &layout, &(WGPUExtent3D){side, side, 1});
    return wgpuTextureCreateView(texture, NULL);
}

static WGPUBindGroupEntry create_entry(const Work *work, const Item *item) {
    WGPUBindGroupEntry entry = {.binding = item->binding};
    if (item->kind == ITEM_TEXTURE) {
        entry.textureView = upload_texture(work, item);
    } else if (item->kind == ITEM_SAMPLER) {
        WGPUSamplerDescriptor sampler = {.addressModeU = WGPUAddressMode_Repeat,
                                         .addressModeV = WGPUAddressMode_Repeat,
                                         .addressModeW = WGPUAddressMode_Repeat,
                                         .magFilter = WGPUFilterMode_Linear,
                                         .minFilter = WGPUFilterMode_Linear,
                                         .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                         .maxAnisotropy = 1};
        entry.sampler = wgpuDeviceCreateSampler(work->device, &sampler);
    } else {
        WGPUBufferUsage usage = item->kind == ITEM_UNIFORM
                                    ? WGPUBufferUsage_Uniform
                                    : WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc;
        entry.buffer = create_buffer(work, usage, item->data, item->size);
        entry.size = item->size;
    }
    return entry;
}

// Overrides are given as 32-bit integers.
static void add_constant(Work *work, const Item *item) {
    int32_t value = 0;
    memcpy(&value, item->data, item->size < sizeof value ? item->size : sizeof value);
    char *key = work->constant_keys[work->constant_count];
    (void)snprintf(key, sizeof *work->constant_keys, "%u", item->binding);
    work->constants[work->constant_count++] =
        (WGPUConstantEntry){.key = {key, WGPU_STRLEN}, .value = value};
}

static void upload_items(Work *work) {
    for (uint32_t at = 0; at < work->job->item_count; at++) {
        const Item *item = &work->job->items[at];
        if (item->kind <= ITEM_FRAGMENT_SHADER)
            work->shaders[item->kind] =
                create_spirv_shader(work->device, item->data, item->size / sizeof(uint32_t));
        if (item->kind == ITEM_SPECIALIZATION)
            add_constant(work, item);
        if (!is_binding(item) || item->set >= MAX_GROUPS)
            continue;
        work->entries[at] = create_entry(work, item);
        if (item->set >= work->group_count)
            work->group_count = item->set + 1;
    }
}

static WGPUBindGroup create_group(const Work *work, WGPUBindGroupLayout layout, uint32_t set) {
    WGPUBindGroupEntry entries[MAX_JOB_ITEMS];
    WGPUBindGroupDescriptor group = {.layout = layout, .entries = entries};
    for (uint32_t at = 0; at < work->job->item_count; at++)
        if (is_binding(&work->job->items[at]) && work->job->items[at].set == set)
            entries[group.entryCount++] = work->entries[at];
    return wgpuDeviceCreateBindGroup(work->device, &group);
}

static void record_dispatch(Work *work) {
    WGPUComputePipelineDescriptor descriptor = {
        .compute = {.module = work->shaders[ITEM_COMPUTE_SHADER],
                    .entryPoint = entry_point,
                    .constantCount = work->constant_count,
                    .constants = work->constants}};
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(work->device, &descriptor);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(work->commands, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    for (uint32_t set = 0; set < work->group_count; set++) {
        WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(pipeline, set);
        wgpuComputePassEncoderSetBindGroup(pass, set, create_group(work, layout, set), 0, NULL);
    }
    wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);

    for (uint32_t at = 0; at < work->job->item_count; at++) {
        const Item *item = &work->job->items[at];
        if (item->kind != ITEM_STORAGE)
            continue;
        work->readbacks[at] = create_buffer(work, WGPUBufferUsage_MapRead, NULL, item->size);
        wgpuCommandEncoderCopyBufferToBuffer(work->commands, work->entries[at].buffer, 0,
                                             work->readbacks[at], 0, item->size);
    }
}

static WGPURenderPipeline create_render_pipeline(const Work *work) {
    WGPUVertexAttribute attributes[VERTEX_ATTRIBUTES];
    for (uint32_t at = 0; at < VERTEX_ATTRIBUTES; at++)
        attributes[at] = (WGPUVertexAttribute){.format = WGPUVertexFormat_Float32x4,
                                               .offset = at * ATTRIBUTE_BYTES,
                                               .shaderLocation = at};
    WGPUVertexBufferLayout vertices = {.stepMode = WGPUVertexStepMode_Vertex,
                                       .arrayStride = VERTEX_BYTES,
                                       .attributeCount = VERTEX_ATTRIBUTES,
                                       .attributes = attributes};
    WGPUColorTargetState target = {.format = picture_format, .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {.module = work->shaders[ITEM_FRAGMENT_SHADER],
                                  .entryPoint = entry_point,
                                  .targetCount = 1,
                                  .targets = &target};
    WGPURenderPipelineDescriptor pipeline = {
        .vertex = {.module = work->shaders[ITEM_VERTEX_SHADER],
                   .entryPoint = entry_point,
                   .bufferCount = 1,
                   .buffers = &vertices},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = WGPUCullMode_None},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment};
    return wgpuDeviceCreateRenderPipeline(work->device, &pipeline);
}

// Returns the buffer that gets the pixels.
static WGPUBuffer record_drawing(const Work *work) {
    WGPURenderPipeline pipeline = create_render_pipeline(work);
    WGPUTexture picture =
        create_texture(work, WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc,
                       picture_format, PICTURE_SIDE);
    WGPURenderPassColorAttachment attachment = {.view = wgpuTextureCreateView(picture, NULL),
                                                .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                .loadOp = WGPULoadOp_Clear,
                                                .storeOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        work->commands,
        &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &attachment});
    wgpuRenderPassEncoderSetPipeline(pass, pipeline);
    for (uint32_t set = 0; set < work->group_count; set++) {
        WGPUBindGroupLayout layout = wgpuRenderPipelineGetBindGroupLayout(pipeline, set);
        wgpuRenderPassEncoderSetBindGroup(pass, set, create_group(work, layout, set), 0, NULL);
    }
    const Item *vertices = job_find(work->job, ITEM_VERTICES);
    WGPUBuffer buffer = create_buffer(work, WGPUBufferUsage_Vertex, vertices->data, vertices->size);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, buffer, 0, vertices->size);
    wgpuRenderPassEncoderDraw(pass, vertices->size / VERTEX_BYTES, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);

    WGPUTexelCopyTextureInfo source = {.texture = picture, .aspect = WGPUTextureAspect_All};
    WGPUTexelCopyBufferInfo target = {
        .layout = {.bytesPerRow = PICTURE_BYTES / PICTURE_SIDE, .rowsPerImage = PICTURE_SIDE},
        .buffer = create_buffer(work, WGPUBufferUsage_MapRead, NULL, PICTURE_BYTES)};
    wgpuCommandEncoderCopyTextureToBuffer(work->commands, &source, &target,
                                          &(WGPUExtent3D){PICTURE_SIDE, PICTURE_SIDE, 1});
    return target.buffer;
}

static void ignore_mapping(WGPUMapAsyncStatus status, WGPUStringView message, void *unused,
                           void *also_unused) {
    (void)status, (void)message, (void)unused, (void)also_unused;
}

static void read_back(const Work *work, WGPUBuffer buffer, void *data, size_t size) {
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                       (WGPUBufferMapCallbackInfo){.callback = ignore_mapping});
    wgpuDevicePoll(work->device, true, NULL);
    memcpy(data, wgpuBufferGetConstMappedRange(buffer, 0, size), size);
}

static void keep_error(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                       void *text, void *unused) {
    (void)status, (void)unused;
    if (type != WGPUErrorType_NoError)
        (void)snprintf(text, MAX_MESSAGE, "%.*s", (int)message.length, message.data);
}

typedef struct Server {
    WGPUDevice device;
    char error[MAX_MESSAGE];
} Server;

// wgpu aborts when it is handed an object that it has refused, so each step is checked.
static bool has_failed(Server *server) {
    server->error[0] = '\0';
    wgpuDevicePopErrorScope(
        server->device,
        (WGPUPopErrorScopeCallbackInfo){.callback = keep_error, .userdata1 = server->error});
    return server->error[0] != '\0';
}

static const char *run_job(void *state, Job *job) {
    Server *server = state;
    Work work = {.device = server->device, .job = job};
    wgpuDevicePushErrorScope(work.device, WGPUErrorFilter_Validation);
    upload_items(&work);
    if (has_failed(server))
        return server->error;

    wgpuDevicePushErrorScope(work.device, WGPUErrorFilter_Validation);
    work.commands = wgpuDeviceCreateCommandEncoder(work.device, NULL);
    WGPUBuffer pixels = NULL;
    if (work.shaders[ITEM_COMPUTE_SHADER])
        record_dispatch(&work);
    else
        pixels = record_drawing(&work);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(work.commands, NULL);
    if (has_failed(server))
        return server->error;

    wgpuQueueSubmit(wgpuDeviceGetQueue(work.device), 1, &commands);
    if (pixels)
        read_back(&work, pixels, job->pixels, sizeof job->pixels);
    for (uint32_t at = 0; at < job->item_count; at++)
        if (work.readbacks[at])
            read_back(&work, work.readbacks[at], job->items[at].data, job->items[at].size);
    return NULL;
}

int main(void) {
    Server server = {.device = open_wgpu_device(NULL, 0)};
    if (!server.device) {
        (void)fputs("wgpu finds no Vulkan device\n", stderr);
        return EXIT_FAILURE;
    }
    return serve_jobs(run_job, &server);
}
