// What the runners share. A runner reads jobs from standard input until it ends, and answers each
// on standard output. All numbers are 32 bits in the host's byte order.
//
// A job is a list of items, each a kind, a set, a binding, a size and that many bytes. The answer
// is whether the job failed, a size and that many bytes: the storage buffers in the job's order
// after one workgroup has run, or the pixels drawn, or the reason for the failure.
// Adjacent items of one kind, set and binding are the elements of an array of descriptors.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The picture is a square of four floats a pixel, cleared to zero.
enum { MAX_JOB_ITEMS = 64, PICTURE_SIDE = 32, PICTURE_BYTES = PICTURE_SIDE * PICTURE_SIDE * 16 };

// A vertex has a vec4 at each of these locations.
enum { VERTEX_ATTRIBUTES = 3, ATTRIBUTE_BYTES = 16, VERTEX_BYTES = 48 };

typedef enum ItemKind {
    ITEM_COMPUTE_SHADER, // Each shader's entry point is "main".
    ITEM_VERTEX_SHADER,
    ITEM_FRAGMENT_SHADER,
    ITEM_STORAGE,
    ITEM_UNIFORM,
    ITEM_TEXTURE, // A square of 8-bit RGBA texels, with a sampler that is linear and repeats.
    ITEM_PUSH_CONSTANTS,
    ITEM_SPECIALIZATION, // The binding is the constant's id.
    ITEM_VERTICES,       // A list of triangles.
    ITEM_SAMPLER,        // No data. Only for an API that binds samplers apart from textures.
    // These two are for a shader that writes before it reads. The data gives only the size.
    ITEM_SCRATCH_IMAGE,  // A square storage image of 32-bit unsigned integers.
    ITEM_SCRATCH_MEMORY, // A uniform buffer that starts with its own device address.
    ITEM_CONTROL_SHADER, // With these two, each three vertices are a patch.
    ITEM_EVALUATION_SHADER,
    ITEM_GEOMETRY_SHADER,
    ITEM_END,
} ItemKind;

typedef struct Item {
    ItemKind kind;
    uint32_t set;
    uint32_t binding;
    uint32_t size;
    void *data;
} Item;

typedef struct Job {
    Item items[MAX_JOB_ITEMS];
    uint32_t item_count;
    uint8_t pixels[PICTURE_BYTES];
} Job;

// Updates the job's storage items or its pixels. Returns NULL, or why it could not.
typedef const char *JobRunner(void *state, Job *job);

// Returns the exit status.
int serve_jobs(JobRunner *run, void *state);

// The first item of a kind, or NULL.
const Item *job_find(const Job *job, ItemKind kind);

uint32_t texture_side(const Item *texture);
