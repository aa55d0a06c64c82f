// Runs jobs on Mesa's lavapipe, a judge that shares no code with this project.

#include <string.h>

#include "tests/execution/runner/vulkan_bindings.h"

static const VkFormat picture_format = VK_FORMAT_R32G32B32A32_SFLOAT;

typedef struct Specialization {
    VkSpecializationInfo info;
    VkSpecializationMapEntry entries[MAX_JOB_ITEMS];
    uint64_t values[MAX_JOB_ITEMS];
} Specialization;

static void gather_specialization(const Job *job, Specialization *constants) {
    uint32_t count = 0;
    for (const Item *item = job->items; item < job->items + job->item_count; item++) {
        if (item->kind != ITEM_SPECIALIZATION || item->size > sizeof(uint64_t))
            continue;
        memcpy(&constants->values[count], item->data, item->size);
        constants->entries[count] =
            (VkSpecializationMapEntry){item->binding, count * sizeof(uint64_t), item->size};
        count++;
    }
    constants->info = (VkSpecializationInfo){count, constants->entries, count * sizeof(uint64_t),
                                             constants->values};
}

static VkPipelineShaderStageCreateInfo create_stage(const Device *device, const Item *shader,
                                                    VkShaderStageFlagBits stage,
                                                    const Specialization *constants) {
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = shader->size,
                                       .pCode = shader->data};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main",
                                            .pSpecializationInfo = &constants->info};
    MUST(vkCreateShaderModule(device->handle, &module, NULL, &info.module));
    return info;
}

static void compute(const Device *device, Job *job, const Specialization *constants) {
    device_begin_commands(device);
    Bindings bindings = bindings_create(device, job, VK_PIPELINE_BIND_POINT_COMPUTE);
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage =
                                            create_stage(device, job_find(job, ITEM_COMPUTE_SHADER),
                                                         VK_SHADER_STAGE_COMPUTE_BIT, constants),
                                        .layout = bindings.layout};
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(device->commands, 1, 1, 1);
    device_run_commands(device);

    vkDestroyPipeline(device->handle, pipeline, NULL);
    vkDestroyShaderModule(device->handle, info.stage.module, NULL);
    bindings_finish(device, &bindings, job);
}

enum { MAX_STAGES = 5 };

typedef struct Stages {
    VkPipelineShaderStageCreateInfo items[MAX_STAGES];
    uint32_t count;
    bool tessellates;
} Stages;

static Stages create_stages(const Device *device, const Job *job, const Specialization *constants) {
    static const struct {
        ItemKind item;
        VkShaderStageFlagBits stage;
    } kinds[MAX_STAGES] = {
        {ITEM_VERTEX_SHADER, VK_SHADER_STAGE_VERTEX_BIT},
        {ITEM_CONTROL_SHADER, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
        {ITEM_EVALUATION_SHADER, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
        {ITEM_GEOMETRY_SHADER, VK_SHADER_STAGE_GEOMETRY_BIT},
        {ITEM_FRAGMENT_SHADER, VK_SHADER_STAGE_FRAGMENT_BIT},
    };
    Stages stages = {.tessellates = job_find(job, ITEM_CONTROL_SHADER) != NULL};
    for (uint32_t i = 0; i < MAX_STAGES; i++)
        if (job_find(job, kinds[i].item))
            stages.items[stages.count++] =
                create_stage(device, job_find(job, kinds[i].item), kinds[i].stage, constants);
    return stages;
}

static VkPipeline create_graphics_pipeline(const Device *device, VkPipelineLayout layout,
                                           const Stages *stages) {
    VkVertexInputAttributeDescription attributes[VERTEX_ATTRIBUTES];
    for (uint32_t i = 0; i < VERTEX_ATTRIBUTES; i++)
        attributes[i] = (VkVertexInputAttributeDescription){i, 0, VK_FORMAT_R32G32B32A32_SFLOAT,
                                                            i * ATTRIBUTE_BYTES};
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = VERTEX_BYTES},
        .vertexAttributeDescriptionCount = VERTEX_ATTRIBUTES,
        .pVertexAttributeDescriptions = attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = stages->tessellates ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                        : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = 3};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, PICTURE_SIDE, PICTURE_SIDE, 0, 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {PICTURE_SIDE, PICTURE_SIDE}}};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    VkPipelineRenderingCreateInfo rendering = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .colorAttachmentCount = 1,
                                               .pColorAttachmentFormats = &picture_format};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &rendering,
                                         .stageCount = stages->count,
                                         .pStages = stages->items,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pTessellationState = &tessellation,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &rasterization,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blend,
                                         .layout = layout};
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void record_drawing(const Device *device, const Allocation *picture, uint32_t vertex_count) {
    VkRenderingAttachmentInfo attachment = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                            .imageView = picture->view,
                                            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                            .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                 .renderArea = {.extent = {PICTURE_SIDE, PICTURE_SIDE}},
                                 .layerCount = 1,
                                 .colorAttachmentCount = 1,
                                 .pColorAttachments = &attachment};
    vkCmdBeginRendering(device->commands, &rendering);
    vkCmdDraw(device->commands, vertex_count, 1, 0, 0);
    vkCmdEndRendering(device->commands);
    record_barrier(device);
    VkBufferImageCopy region = whole_image(PICTURE_SIDE);
    vkCmdCopyImageToBuffer(device->commands, picture->image, VK_IMAGE_LAYOUT_GENERAL,
                           picture->buffer, 1, &region);
}

static void draw(const Device *device, Job *job, const Specialization *constants) {
    device_begin_commands(device);
    Bindings bindings = bindings_create(device, job, VK_PIPELINE_BIND_POINT_GRAPHICS);
    Allocation picture = allocate_buffer(device, job->pixels, sizeof job->pixels);
    allocate_image(device, &picture, picture_format, PICTURE_SIDE);
    Stages stages = create_stages(device, job, constants);
    VkPipeline pipeline = create_graphics_pipeline(device, bindings.layout, &stages);
    vkCmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    record_drawing(device, &picture, job_find(job, ITEM_VERTICES)->size / VERTEX_BYTES);
    device_run_commands(device);
    memcpy(job->pixels, picture.bytes, sizeof job->pixels);

    vkDestroyPipeline(device->handle, pipeline, NULL);
    for (uint32_t i = 0; i < stages.count; i++)
        vkDestroyShaderModule(device->handle, stages.items[i].module, NULL);
    allocation_free(device, &picture);
    bindings_finish(device, &bindings, job);
}

static const char *run_job(void *device, Job *job) {
    Specialization constants;
    gather_specialization(job, &constants);
    if (job_find(job, ITEM_COMPUTE_SHADER))
        compute(device, job, &constants);
    else if (job_find(job, ITEM_VERTEX_SHADER) && job_find(job, ITEM_FRAGMENT_SHADER) &&
             job_find(job, ITEM_VERTICES))
        draw(device, job, &constants);
    else
        return "a job needs a compute shader, or vertices with a vertex and a fragment shader";
    return NULL;
}

int main(void) {
    Device device = device_open();
    int status = serve_jobs(run_job, &device);
    device_close(&device);
    return status;
}
