#include "tests/execution/runner/vulkan_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Lavapipe has one queue family, and one type of memory that the host sees coherently.
enum { QUEUE_FAMILY = 0, MEMORY_TYPE = 0, MAX_DEVICES = 16 };

static const VkImageSubresourceRange only_level = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

void require_success(VkResult result, const char *call) {
    if (result >= VK_SUCCESS)
        return;
    fprintf(stderr, "run-on-vulkan: error %d from %s\n", result, call);
    exit(EXIT_FAILURE);
}

static VkPhysicalDevice find_lavapipe(VkInstance instance) {
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    MUST(vkEnumeratePhysicalDevices(instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (strstr(properties.deviceName, "llvmpipe"))
            return devices[i];
    }
    fputs("run-on-vulkan: no lavapipe. Debian has it in mesa-vulkan-drivers.\n", stderr);
    exit(EXIT_FAILURE);
}

static VkDevice create_device(VkPhysicalDevice physical) {
    VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features13};
    VkPhysicalDeviceVulkan11Features features11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &features11};
    vkGetPhysicalDeviceFeatures2(physical, &features);

    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = QUEUE_FAMILY,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device;
    MUST(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

Device device_open(void) {
    Device device;
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    MUST(vkCreateInstance(&instance, NULL, &device.instance));
    device.handle = create_device(find_lavapipe(device.instance));
    vkGetDeviceQueue(device.handle, QUEUE_FAMILY, 0, &device.queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = QUEUE_FAMILY};
    MUST(vkCreateCommandPool(device.handle, &pool, NULL, &device.command_pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = device.command_pool,
                                            .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers(device.handle, &commands, &device.commands));
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR};
    MUST(vkCreateSampler(device.handle, &sampler, NULL, &device.sampler));
    return device;
}

void device_close(const Device *device) {
    vkDestroySampler(device->handle, device->sampler, NULL);
    vkDestroyCommandPool(device->handle, device->command_pool, NULL);
    vkDestroyDevice(device->handle, NULL);
    vkDestroyInstance(device->instance, NULL);
}

void device_begin_commands(const Device *device) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    MUST(vkBeginCommandBuffer(device->commands, &info));
}

void device_run_commands(const Device *device) {
    record_barrier(device);
    MUST(vkEndCommandBuffer(device->commands));
    VkSubmitInfo submission = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &device->commands};
    MUST(vkQueueSubmit(device->queue, 1, &submission, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(device->queue));
}

void record_barrier(const Device *device) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask =
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

static VkDeviceMemory allocate_memory(const Device *device, VkMemoryRequirements needs) {
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = &flags,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = MEMORY_TYPE};
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(device->handle, &info, NULL, &memory));
    return memory;
}

Allocation allocate_buffer(const Device *device, const void *data, uint32_t size) {
    Allocation allocation = {0};
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    MUST(vkCreateBuffer(device->handle, &info, NULL, &allocation.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, allocation.buffer, &needs);
    allocation.buffer_memory = allocate_memory(device, needs);
    MUST(vkBindBufferMemory(device->handle, allocation.buffer, allocation.buffer_memory, 0));
    MUST(vkMapMemory(device->handle, allocation.buffer_memory, 0, size, 0, &allocation.bytes));
    memcpy(allocation.bytes, data, size);
    return allocation;
}

void allocate_image(const Device *device, Allocation *allocation, VkFormat format, uint32_t side) {
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {side, side, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    MUST(vkCreateImage(device->handle, &info, NULL, &allocation->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, allocation->image, &needs);
    allocation->image_memory = allocate_memory(device, needs);
    MUST(vkBindImageMemory(device->handle, allocation->image, allocation->image_memory, 0));

    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = allocation->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = only_level};
    MUST(vkCreateImageView(device->handle, &view, NULL, &allocation->view));
    VkImageMemoryBarrier transition = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = allocation->image,
                                       .subresourceRange = only_level};
    vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &transition);
}

VkBufferImageCopy whole_image(uint32_t side) {
    return (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {side, side, 1}};
}

void allocation_free(const Device *device, const Allocation *allocation) {
    vkDestroyImageView(device->handle, allocation->view, NULL);
    vkDestroyImage(device->handle, allocation->image, NULL);
    vkFreeMemory(device->handle, allocation->image_memory, NULL);
    vkDestroyBuffer(device->handle, allocation->buffer, NULL);
    vkFreeMemory(device->handle, allocation->buffer_memory, NULL);
}
