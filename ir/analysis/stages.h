// What a stage is launched with, and where its inputs and outputs lie.
#pragma once

#include "ir/analysis/layout.h"
#include "ir/core/annotations.h"

// Whether the invocations of a stage write to the same Output variables.
bool stage_shares_outputs(SpvExecutionModel model);
bool stage_has_workgroups(SpvExecutionModel model);

// The stages of a graphics pipeline, in the order that they run.
typedef enum StageKind {
    STAGE_VERTEX,
    STAGE_TESSELLATION_CONTROL,
    STAGE_TESSELLATION_EVALUATION,
    STAGE_GEOMETRY,
    STAGE_TASK,
    STAGE_MESH,
    STAGE_FRAGMENT,
    STAGE_KIND_COUNT,
} StageKind;

// STAGE_KIND_COUNT for an entry point that is none of those.
StageKind entry_point_stage(const Inst *entry);
// Such as "tessellation control".
const char *stage_kind_name(StageKind kind);

// The constant with the WorkgroupSize built-in, or NULL.
Inst *workgroup_size_constant(Module *module);
// LocalSizeId, LocalSize or NULL.
Inst *workgroup_size_mode(const Inst *entry);
bool has_workgroup_size(const Inst *entry);
// False if there is none, or it cannot be worked out.
bool workgroup_size(ConstantEvaluator *constants, const Inst *entry, uint32_t size[3]);

// Whether the outermost array of an input or an output has an element for each vertex or primitive.
bool variable_is_per_vertex(SpvExecutionModel model, const Inst *variable);

// Whether it is an input that makes a fragment shader run for each sample, used or not.
bool variable_asks_for_samples(const Inst *variable);

static inline bool is_interpolate_at(const Inst *inst) {
    return glsl_op(inst) == GLSLstd450InterpolateAtCentroid ||
           glsl_op(inst) == GLSLstd450InterpolateAtSample ||
           glsl_op(inst) == GLSLstd450InterpolateAtOffset;
}

#define NO_LOCATION UINT32_MAX

// An input or an output, or a member, element or column of one.
typedef struct Port {
    const struct Port *outer; // NULL for a whole one
    const Inst *holder; // of its own decorations: the variable, or the type that it is part of
    uint32_t member;    // or NO_MEMBER for a whole one
    Inst *type;
    uint32_t location, component; // a built-in has NO_LOCATION
    uint32_t next_location;       // for the part that follows it
    SpvBuiltIn built_in;          // or SpvBuiltInMax
} Port;

// `holder` may also be a parameter or a function, until those become variables.
Port port_of(const Inst *holder, Inst *type);
// The parts must be visited in order. `previous` is NULL for the first.
Port port_part(Layouts *layouts, const Port *outer, const Port *previous, uint32_t index);
// Its own, or else that of the nearest port around it. NULL if none has it.
const Annotation *port_decoration(const Port *port, SpvDecoration kind);
// 1 << each of Flat, NoPerspective, Centroid and Sample that it has.
uint32_t port_interpolation(const Port *port);

// Whether transform feedback records it.
static inline bool port_is_captured(const Port *port) {
    return port_decoration(port, SpvDecorationOffset) != NULL;
}

static inline Port variable_port(const Inst *variable) {
    return port_of(variable, variable_store_type(variable));
}
