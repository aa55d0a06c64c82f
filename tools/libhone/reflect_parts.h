// What the files that write a reflection share.
#pragma once

#include "ir/host/host_changes.h"
#include "passes/stages/descriptor_kinds.h"
#include "passes/stages/pipeline.h"
#include "passes/target/layouts.h"
#include "passes/target/webgpu_bindings.h"
#include "passes/target/webgpu_needs.h"
#include "tools/libhone/json.h"

typedef struct Reflector {
    Module *module;
    Json json;
    Layouts layouts;
    TargetLayouts target_layouts;
} Reflector;

// reflect_values.c

// Makes a module the current one, and forgets the layouts.
void reflector_enter(Reflector *reflector, Module *module);
void reflect_stage(Reflector *reflector, const char *key, const Inst *entry);
// An enumerant's name in snake case, without a vendor's suffix: "ray_generation".
void reflect_enumerant(Reflector *reflector, const char *key, OperandKind kind, uint32_t value);
// "f32", "vec3<i16>", "mat4x3<f32>", "array<u32, 4>", "struct".
const char *reflected_type_name(Reflector *reflector, const Inst *type);
// The fields of a specialization constant, with its value under `value_key`.
void reflect_constant(Reflector *reflector, FrozenConstant constant, const char *value_key);

// reflect_resources.c: each writes one member of the current object.

void reflect_resources(Reflector *reflector, const InstVector *variables);
// What two modules have both changed is listed once.
void reflect_host_changes(Reflector *reflector, Module *const *modules, uint32_t count);

// What several stages may add to the declaration of a resource.
typedef struct SharedUse {
    DescriptorKind kind;
    StorageAccess access;
    bool compares;
} SharedUse;

SharedUse own_use(const Inst *variable);
// The members of one resource's object.
void reflect_resource_fields(Reflector *reflector, const Inst *variable, SharedUse use);
// 0 for an unsized array, and for what is no buffer.
uint64_t descriptor_count(Reflector *reflector, const Inst *variable);
uint64_t descriptor_size(Reflector *reflector, const Inst *variable);

// reflect_pipeline.c

void reflect_pipeline_layout(Reflector *reflector, const Pipeline *pipeline, bool is_for_webgpu);

// reflect_webgpu.c: each writes members of the current object, for a module that is for WebGPU.

void reflect_bind_group_layouts(Reflector *reflector, const Inst *entry);
void reflect_shared_bind_group_layouts(Reflector *reflector, const StageResources *resources);
void reflect_device_needs(Json *json, const WebgpuNeeds *needs);
