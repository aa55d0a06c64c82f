// A Vulkan device that runs on the processor, and memory on it.
#pragma once

#include <vulkan/vulkan.h>

// A failed call ends the runner: the client starts another, and no driver state is carried over.
#define MUST(call) require_success(call, #call)
void require_success(VkResult result, const char *call);

typedef struct Device {
    VkInstance instance;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkSampler sampler;
} Device;

// A mapped buffer, an image with its view, or both. All else is null.
typedef struct Allocation {
    VkBuffer buffer;
    VkDeviceMemory buffer_memory;
    void *bytes;
    VkImage image;
    VkDeviceMemory image_memory;
    VkImageView view;
} Allocation;

// Opens lavapipe with all its features.
Device device_open(void);
void device_close(const Device *device);

void device_begin_commands(const Device *device);
void device_run_commands(const Device *device);

// Orders all earlier writes before all later accesses, the host's included.
void record_barrier(const Device *device);

Allocation allocate_buffer(const Device *device, const void *data, uint32_t size);

// Adds a square image, and records its change to the general layout.
void allocate_image(const Device *device, Allocation *allocation, VkFormat format, uint32_t side);

VkBufferImageCopy whole_image(uint32_t side);

void allocation_free(const Device *device, const Allocation *allocation);
