// Describes the output module to the host program, as JSON. The format is in docs/reflection.md.
#pragma once

#include "passes/stages/pipeline.h"
#include "passes/target/webgpu_needs.h"

typedef struct Reflection Reflection;

// Comes before the passes, to note what the format takes from the input.
Reflection *reflection_begin(Module *module);
// Comes once the output has been written. The text lasts as long as the module's context.
// `needs` is NULL unless the output is for WebGPU.
const char *reflection_finish(Reflection *reflection, const WebgpuNeeds *needs);

typedef struct ReflectedModule {
    Reflection *reflection;
    const WebgpuNeeds *needs;
} ReflectedModule;

// The same for all the modules of a pipeline, in one text.
const char *reflect_pipeline(Arena *arena, const Pipeline *pipeline,
                             const ReflectedModule *modules);
