#include "tests/execution/runner/vulkan_bindings.h"

#include <string.h>

static bool is_descriptor(const Item *item) {
    return item->kind == ITEM_STORAGE || item->kind == ITEM_UNIFORM || item->kind == ITEM_TEXTURE ||
           item->kind == ITEM_SCRATCH_IMAGE || item->kind == ITEM_SCRATCH_MEMORY;
}

static VkDescriptorType descriptor_type(const Item *item) {
    switch (item->kind) {
    case ITEM_STORAGE: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case ITEM_SCRATCH_IMAGE: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case ITEM_SCRATCH_MEMORY:
    case ITEM_UNIFORM: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    default: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }
}

// How many items come just before this one in the same array of descriptors.
static uint32_t array_element(const Job *job, const Item *item) {
    const Item *first = item;
    while (first > job->items && first[-1].kind == item->kind && first[-1].set == item->set &&
           first[-1].binding == item->binding)
        first--;
    return (uint32_t)(item - first);
}

static VkDescriptorSetLayout create_set_layout(const Device *device, const Job *job, uint32_t set) {
    VkDescriptorSetLayoutBinding slots[MAX_JOB_ITEMS];
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = slots};
    for (const Item *item = job->items; item < job->items + job->item_count; item++) {
        if (!is_descriptor(item) || item->set != set)
            continue;
        uint32_t element = array_element(job, item);
        if (element == 0)
            info.bindingCount++;
        slots[info.bindingCount - 1] = (VkDescriptorSetLayoutBinding){
            item->binding, descriptor_type(item), element + 1, VK_SHADER_STAGE_ALL, NULL};
    }
    VkDescriptorSetLayout layout;
    MUST(vkCreateDescriptorSetLayout(device->handle, &info, NULL, &layout));
    return layout;
}

static void create_layouts(const Device *device, const Job *job, Bindings *bindings) {
    for (uint32_t set = 0; set < DESCRIPTOR_SETS; set++)
        bindings->set_layouts[set] = create_set_layout(device, job, set);
    const Item *push = job_find(job, ITEM_PUSH_CONSTANTS);
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, push ? push->size : 0};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = DESCRIPTOR_SETS,
                                       .pSetLayouts = bindings->set_layouts,
                                       .pushConstantRangeCount = push ? 1 : 0,
                                       .pPushConstantRanges = &range};
    MUST(vkCreatePipelineLayout(device->handle, &info, NULL, &bindings->layout));
}

static void allocate_sets(const Device *device, Bindings *bindings, VkDescriptorSet *sets) {
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_JOB_ITEMS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MAX_JOB_ITEMS},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, MAX_JOB_ITEMS},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, MAX_JOB_ITEMS}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = DESCRIPTOR_SETS,
                                       .poolSizeCount = sizeof sizes / sizeof *sizes,
                                       .pPoolSizes = sizes};
    MUST(vkCreateDescriptorPool(device->handle, &pool, NULL, &bindings->pool));
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = bindings->pool,
                                        .descriptorSetCount = DESCRIPTOR_SETS,
                                        .pSetLayouts = bindings->set_layouts};
    MUST(vkAllocateDescriptorSets(device->handle, &info, sets));
}

static Allocation upload(const Device *device, const Item *item) {
    Allocation allocation = allocate_buffer(device, item->data, item->size);
    if (item->kind == ITEM_TEXTURE) {
        allocate_image(device, &allocation, VK_FORMAT_R8G8B8A8_UNORM, texture_side(item));
        VkBufferImageCopy region = whole_image(texture_side(item));
        vkCmdCopyBufferToImage(device->commands, allocation.buffer, allocation.image,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    } else if (item->kind == ITEM_SCRATCH_IMAGE) {
        allocate_image(device, &allocation, VK_FORMAT_R32_UINT, texture_side(item));
    } else if (item->kind == ITEM_SCRATCH_MEMORY) {
        VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = allocation.buffer};
        VkDeviceAddress address = vkGetBufferDeviceAddress(device->handle, &info);
        memcpy(allocation.bytes, &address, sizeof address);
    }
    return allocation;
}

static void write_descriptor(const Device *device, VkDescriptorSet set, const Item *item,
                             uint32_t element, const Allocation *allocation) {
    VkDescriptorBufferInfo buffer = {allocation->buffer, 0, item->size};
    VkDescriptorImageInfo image = {device->sampler, allocation->view, VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = item->binding,
                                  .dstArrayElement = element,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor_type(item),
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

Bindings bindings_create(const Device *device, const Job *job, VkPipelineBindPoint bind_point) {
    Bindings bindings = {0};
    VkDescriptorSet sets[DESCRIPTOR_SETS];
    create_layouts(device, job, &bindings);
    allocate_sets(device, &bindings, sets);
    for (uint32_t i = 0; i < job->item_count; i++) {
        const Item *item = &job->items[i];
        Allocation *allocation = &bindings.allocations[i];
        if (is_descriptor(item) && item->set < DESCRIPTOR_SETS) {
            *allocation = upload(device, item);
            write_descriptor(device, sets[item->set], item, array_element(job, item), allocation);
        } else if (item->kind == ITEM_VERTICES) {
            *allocation = upload(device, item);
            vkCmdBindVertexBuffers(device->commands, 0, 1, &allocation->buffer, &(VkDeviceSize){0});
        } else if (item->kind == ITEM_PUSH_CONSTANTS) {
            vkCmdPushConstants(device->commands, bindings.layout, VK_SHADER_STAGE_ALL, 0,
                               item->size, item->data);
        }
    }
    vkCmdBindDescriptorSets(device->commands, bind_point, bindings.layout, 0, DESCRIPTOR_SETS, sets,
                            0, NULL);
    record_barrier(device);
    return bindings;
}

void bindings_finish(const Device *device, const Bindings *bindings, Job *job) {
    for (uint32_t i = 0; i < job->item_count; i++) {
        const Allocation *allocation = &bindings->allocations[i];
        if (job->items[i].kind == ITEM_STORAGE && allocation->bytes)
            memcpy(job->items[i].data, allocation->bytes, job->items[i].size);
        allocation_free(device, allocation);
    }
    vkDestroyDescriptorPool(device->handle, bindings->pool, NULL);
    vkDestroyPipelineLayout(device->handle, bindings->layout, NULL);
    for (uint32_t set = 0; set < DESCRIPTOR_SETS; set++)
        vkDestroyDescriptorSetLayout(device->handle, bindings->set_layouts[set], NULL);
}
