// What the files that write a reflection share.
#pragma once

#include "ir/host/host_changes.h"
#include "passes/target/layouts.h"
#include "passes/target/webgpu_needs.h"
#include "tools/libhone/json.h"

typedef struct Reflector {
    Module *module;
    Json json;
    Layouts layouts;
    TargetLayouts target_layouts;
} Reflector;

// reflect_values.c

// An enumerant's name in snake case, without a vendor's suffix: "ray_generation".
void reflect_enumerant(Reflector *reflector, const char *key, OperandKind kind, uint32_t value);
// "f32", "vec3<i16>", "mat4x3<f32>", "array<u32, 4>", "struct".
const char *reflected_type_name(Reflector *reflector, const Inst *type);
// The fields of a specialization constant, with its value under `value_key`.
void reflect_constant(Reflector *reflector, FrozenConstant constant, const char *value_key);

// reflect_resources.c: each writes one member of the current object.

void reflect_resources(Reflector *reflector, const InstVector *variables);
void reflect_host_changes(Reflector *reflector);

// reflect_webgpu.c: each writes members of the current object, for a module that is for WebGPU.

void reflect_bind_group_layouts(Reflector *reflector, const Inst *entry);
void reflect_device_needs(Json *json, const WebgpuNeeds *needs);
