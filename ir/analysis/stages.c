#include "ir/analysis/stages.h"

#include "ir/core/entry_points.h"

bool stage_shares_outputs(SpvExecutionModel model) {
    return model == SpvExecutionModelTessellationControl || model == SpvExecutionModelTaskNV ||
           model == SpvExecutionModelMeshNV || model == SpvExecutionModelTaskEXT ||
           model == SpvExecutionModelMeshEXT;
}

bool stage_has_workgroups(SpvExecutionModel model) {
    return model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel ||
           (stage_shares_outputs(model) && model != SpvExecutionModelTessellationControl);
}

StageKind entry_point_stage(const Inst *entry) {
    switch (entry_point_model(entry)) {
    case SpvExecutionModelVertex: return STAGE_VERTEX;
    case SpvExecutionModelTessellationControl: return STAGE_TESSELLATION_CONTROL;
    case SpvExecutionModelTessellationEvaluation: return STAGE_TESSELLATION_EVALUATION;
    case SpvExecutionModelGeometry: return STAGE_GEOMETRY;
    case SpvExecutionModelTaskNV:
    case SpvExecutionModelTaskEXT: return STAGE_TASK;
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT: return STAGE_MESH;
    case SpvExecutionModelFragment: return STAGE_FRAGMENT;
    default: return STAGE_KIND_COUNT;
    }
}

const char *stage_kind_name(StageKind kind) {
    static const char *const names[STAGE_KIND_COUNT] = {
        "vertex",  "tessellation control", "tessellation evaluation", "geometry", "task", "mesh",
        "fragment"};
    return names[kind];
}

Inst *workgroup_size_constant(Module *module) {
    FOR_EACH_DECORATION (at, module)
        if (at->kind == SpvDecorationBuiltIn && at->member == NO_MEMBER &&
            at->words[0] == SpvBuiltInWorkgroupSize && at->target->op != SpvOpVariable)
            return at->target;
    return NULL;
}

Inst *workgroup_size_mode(const Inst *entry) {
    Inst *by_ids = entry_point_mode(entry, SpvExecutionModeLocalSizeId);
    return by_ids ? by_ids : entry_point_mode(entry, SpvExecutionModeLocalSize);
}

bool has_workgroup_size(const Inst *entry) {
    return workgroup_size_mode(entry) || workgroup_size_constant(inst_module(entry));
}

bool workgroup_size(ConstantEvaluator *constants, const Inst *entry, uint32_t size[3]) {
    const Inst *constant = workgroup_size_constant(inst_module(entry)); // which overrides any mode
    const Inst *mode = workgroup_size_mode(entry);
    bool is_known = constant || mode;
    for (uint32_t axis = 0; is_known && axis < 3; axis++) {
        Word word =
            constant ? ID((Inst *)constant) : operand_word(mode, MODE_FIRST_PARAMETER + axis);
        uint64_t bits = word.literal;
        is_known = !word.def || constant_lane_bits(constants, word.def, axis, &bits);
        size[axis] = (uint32_t)bits;
    }
    return is_known;
}

bool variable_is_per_vertex(SpvExecutionModel model, const Inst *variable) {
    if (variable->op != SpvOpVariable || !type_is_array(variable_store_type(variable)) ||
        variable_or_member_has(variable, SpvDecorationPatch) ||
        built_in_of(variable) == SpvBuiltInTessLevelOuter ||
        built_in_of(variable) == SpvBuiltInTessLevelInner)
        return false;
    switch (model) {
    case SpvExecutionModelTessellationControl: return true;
    case SpvExecutionModelTessellationEvaluation:
    case SpvExecutionModelGeometry: return is_variable_in(variable, SpvStorageClassInput);
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelMeshNV: return is_variable_in(variable, SpvStorageClassOutput);
    default: return has_decoration(variable, SpvDecorationPerVertexKHR);
    }
}

static Port with_own_decorations(Port port) {
    FOR_EACH_ANNOTATION_ON (annotation, port.holder, port.member) {
        if (annotation->kind == SpvDecorationLocation)
            port.location = annotation->words[0];
        else if (annotation->kind == SpvDecorationComponent)
            port.component = annotation->words[0];
        else if (annotation->kind == SpvDecorationBuiltIn)
            port.built_in = (SpvBuiltIn)annotation->words[0];
    }
    port.next_location = port.location;
    if (port.built_in != SpvBuiltInMax)
        port.location = NO_LOCATION;
    return port;
}

Port port_of(const Inst *holder, Inst *type) {
    return with_own_decorations((Port){.holder = holder,
                                       .member = NO_MEMBER,
                                       .type = type,
                                       .location = NO_LOCATION,
                                       .built_in = SpvBuiltInMax});
}

Port port_part(Layouts *layouts, const Port *outer, const Port *previous, uint32_t index) {
    Port part = with_own_decorations(
        (Port){.outer = outer,
               .holder = outer->type,
               .member = index,
               .type = type_element(outer->type, index),
               .location = previous ? previous->next_location : outer->location,
               .component = outer->type->op == SpvOpTypeStruct ? 0 : outer->component,
               .built_in = outer->built_in});
    if (part.location != NO_LOCATION)
        part.next_location += (uint32_t)type_location_count(layouts, part.type);
    return part;
}

const Annotation *port_decoration(const Port *port, SpvDecoration kind) {
    const Annotation *found = NULL;
    for (; port && !found; port = port->outer)
        found = annotation_find(port->holder, port->member, kind);
    return found;
}

uint32_t port_interpolation(const Port *port) {
    static const SpvDecoration kinds[] = {SpvDecorationFlat, SpvDecorationNoPerspective,
                                          SpvDecorationCentroid, SpvDecorationSample};
    uint32_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        bits |= port_decoration(port, kinds[i]) ? 1U << kinds[i] : 0;
    return bits;
}

static bool annotations_ask_for_samples(const Inst *inst) {
    FOR_EACH_ANNOTATION (each, inst)
        if (each->kind == SpvDecorationSample ||
            (each->kind == SpvDecorationBuiltIn &&
             (each->words[0] == SpvBuiltInSampleId || each->words[0] == SpvBuiltInSamplePosition)))
            return true;
    return false;
}

bool variable_asks_for_samples(const Inst *variable) {
    if (!is_variable_in(variable, SpvStorageClassInput))
        return false;
    const Inst *type = type_without_arrays(variable_store_type(variable));
    return annotations_ask_for_samples(variable) || annotations_ask_for_samples(type);
}
