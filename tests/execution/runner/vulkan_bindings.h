// A job's buffers, textures and push constants, as a pipeline sees them.
#pragma once

#include "tests/execution/runner/job.h"
#include "tests/execution/runner/vulkan_device.h"

enum { DESCRIPTOR_SETS = 4 };

typedef struct Bindings {
    Allocation allocations[MAX_JOB_ITEMS]; // by item
    VkDescriptorSetLayout set_layouts[DESCRIPTOR_SETS];
    VkDescriptorPool pool;
    VkPipelineLayout layout;
} Bindings;

// Records the commands that upload and bind them.
Bindings bindings_create(const Device *device, const Job *job, VkPipelineBindPoint bind_point);

// Copies the storage buffers back into the job, and frees all.
void bindings_finish(const Device *device, const Bindings *bindings, Job *job);
