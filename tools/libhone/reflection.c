#include "tools/libhone/reflection.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/stages.h"
#include "ir/core/ir.h"
#include "ir/edit/settle.h"
#include "tools/libhone/reflect_parts.h"

enum { FORMAT_VERSION = 1, METAL_ALLOCATION_UNIT = 16 };

struct Reflection {
    Module *module;
    InstVector had_matrix; // Workgroup variables

    // Of the output.
    uint32_t had_matrix_mark;
    InstVector variables, constants;
};

Reflection *reflection_begin(Module *module) {
    Reflection *reflection = NEW(module->arena, Reflection);
    reflection->module = module;
    FOR_EACH_GLOBAL (global, module)
        if (is_variable_in(global, SpvStorageClassWorkgroup) &&
            type_contains(variable_store_type(global), CONTAINS_MATRIX))
            PUSH(module->arena, &reflection->had_matrix, global);
    return reflection;
}

// Inputs and outputs

static uint32_t port_value(const Port *port, SpvDecoration kind, uint32_t absent) {
    const Annotation *annotation = port_decoration(port, kind);
    return annotation ? annotation->words[0] : absent;
}

static const char *port_choice(const Port *port, SpvDecoration first, SpvDecoration second,
                               const char *const names[3]) {
    return names[port_decoration(port, first) ? 0 : port_decoration(port, second) ? 1 : 2];
}

static void reflect_port(Reflector *reflector, const Port *port) {
    static const char *const interpolations[] = {"flat", "linear", "perspective"};
    static const char *const samplings[] = {"sample", "centroid", "center"};
    Json *json = &reflector->json;
    json_open(json, NULL, '{');
    json_string(json, "name", member_name(port->holder, port->member));
    json_string(json, "type", port->type ? reflected_type_name(reflector, port->type) : "other");
    if (port_decoration(port, SpvDecorationBuiltIn)) {
        reflect_enumerant(reflector, "built_in", OPERAND_KIND_BUILT_IN,
                          port_value(port, SpvDecorationBuiltIn, 0));
        json_number(json, "built_in_id", port_value(port, SpvDecorationBuiltIn, 0));
    } else if (port->location != NO_LOCATION) {
        json_number(json, "location", port->location);
        json_number(json, "component", port_value(port, SpvDecorationComponent, 0));
        if (port_decoration(port, SpvDecorationIndex))
            json_number(json, "index", port_value(port, SpvDecorationIndex, 0));
        json_string(
            json, "interpolation",
            port_choice(port, SpvDecorationFlat, SpvDecorationNoPerspective, interpolations));
        json_string(json, "sampling",
                    port_choice(port, SpvDecorationSample, SpvDecorationCentroid, samplings));
    }
    json_close(json, '}');
}

static void reflect_ports_of(Reflector *reflector, const Inst *variable) {
    Port whole = variable_port(variable), member;
    Inst *block = whole.type ? type_without_arrays(whole.type) : NULL;
    if (!block || !has_decoration(block, SpvDecorationBlock)) {
        reflect_port(reflector, &whole);
        return;
    }
    whole.type = block;
    for (uint32_t index = 0; index < block->operand_count; index++) {
        member = port_part(&reflector->layouts, &whole, index ? &member : NULL, index);
        reflect_port(reflector, &member);
    }
}

static void reflect_ports(Reflector *reflector, const char *key, const Inst *entry,
                          SpvStorageClass storage_class) {
    InstVector interface = entry_point_interface(entry);
    json_open(&reflector->json, key, '[');
    FOR_EACH (Inst, variable, &interface)
        if (pointer_storage_class(variable) == storage_class)
            reflect_ports_of(reflector, variable);
    json_close(&reflector->json, ']');
}

// Entry points

static void reflect_workgroup_size(Reflector *reflector, const Inst *entry) {
    uint32_t size[3] = {0};
    bool is_known = stage_has_workgroups(entry_point_model(entry)) &&
                    workgroup_size(&reflector->layouts.constants, entry, size);
    json_token(&reflector->json, "workgroup_size",
               is_known ? arena_format(reflector->module->scratch, "[%u, %u, %u]", size[0], size[1],
                                       size[2])
                        : "null");
}

static void reflect_constants(Reflector *reflector, const InstVector *constants) {
    json_open(&reflector->json, "specialization_constants", '[');
    FOR_EACH (Inst, constant, constants)
        reflect_constant(reflector,
                         (FrozenConstant){decoration_value(constant, SpvDecorationSpecId, 0),
                                          inst_name(constant), constant->type,
                                          spec_scalar_default(constant)},
                         "default");
    json_close(&reflector->json, ']');
}

static void reflect_workgroup_variables(Reflector *reflector, const InstVector *used,
                                        uint32_t had_matrix) {
    Json *json = &reflector->json;
    json_open(json, "workgroup_variables", '[');
    FOR_EACH (Inst, variable, used) {
        if (!is_variable_in(variable, SpvStorageClassWorkgroup))
            continue;
        const Inst *type = variable_store_type(variable);
        Packed std430 = packed_layout(&reflector->layouts, RULES_STD430, type, false);
        Packed metal = packed_layout(&reflector->layouts, RULES_METAL, type, false);
        json_open(json, NULL, '{');
        json_string(json, "name", inst_name(variable));
        json_number(json, "bytes", std430.size);
        json_number(json, "align", std430.align);
        json_bool(json, "contains_matrix",
                  inst_is_marked(variable, had_matrix) || type_contains(type, CONTAINS_MATRIX));
        json_number(json, "metal_bytes", round_up(metal.size, METAL_ALLOCATION_UNIT));
        json_close(json, '}');
    }
    json_close(json, ']');
}

// In the order of their declarations, which optimization disturbs less than that of their uses.
static InstVector used_variables(const Inst *entry, const InstVector *all) {
    Module *module = inst_module(entry);
    InstMap is_used = inst_map_create(module);
    entry_point_unseen_variables(entry, &is_used);
    InstVector ordered = {0};
    FOR_EACH (Inst, variable, all)
        if (inst_map_get(&is_used, variable))
            PUSH(module->scratch, &ordered, variable);
    return ordered;
}

static bool is_open_constant(const Inst *inst) {
    return is_spec_scalar(inst) && has_decoration(inst, SpvDecorationSpecId);
}

static void survey_output(Reflection *reflection) {
    Module *module = reflection->module;
    module_begin_editing(module);
    reflection->had_matrix_mark = module_new_mark(module);
    FOR_EACH (Inst, variable, &reflection->had_matrix)
        if (inst_resolve(variable))
            inst_mark(inst_resolve(variable), reflection->had_matrix_mark, NULL);
    reflection->variables = globals_where(module, is_any_variable);
    reflection->constants = globals_where(module, is_open_constant);
}

// The members of its object.
static void reflect_entry_point(Reflector *reflector, const Reflection *reflection,
                                const Inst *entry, bool is_for_webgpu) {
    ArenaMark mark = arena_mark(reflection->module->scratch);
    reflector_enter(reflector, reflection->module);
    InstVector used = used_variables(entry, &reflection->variables);
    json_string(&reflector->json, "name", entry_point_name(entry));
    reflect_stage(reflector, "stage", entry);
    reflect_workgroup_size(reflector, entry);
    reflect_ports(reflector, "inputs", entry, SpvStorageClassInput);
    reflect_ports(reflector, "outputs", entry, SpvStorageClassOutput);
    reflect_resources(reflector, &used);
    reflect_constants(reflector, &reflection->constants);
    reflect_workgroup_variables(reflector, &used, reflection->had_matrix_mark);
    if (is_for_webgpu)
        reflect_bind_group_layouts(reflector, entry);
    arena_release(reflection->module->scratch, mark);
}

static void start_text(Json *json) {
    json_open(json, NULL, '{');
    json_number(json, "format", FORMAT_VERSION);
    json_open(json, "entry_points", '[');
}

static const char *finish_text(Json *json, const WebgpuNeeds *needs) {
    if (needs)
        reflect_device_needs(json, needs);
    json_close(json, '}');
    return json_finish(json);
}

const char *reflection_finish(Reflection *reflection, const WebgpuNeeds *needs) {
    Reflector reflector = {.json = {.arena = reflection->module->arena}};
    Json *json = &reflector.json;
    survey_output(reflection);
    start_text(json);
    FOR_EACH_ENTRY_POINT (entry, reflection->module) {
        json_open(json, NULL, '{');
        reflect_entry_point(&reflector, reflection, entry, needs);
        json_close(json, '}');
    }
    json_close(json, ']');
    reflect_host_changes(&reflector, &reflection->module, 1);
    return finish_text(json, needs);
}

// False unless every module is for WebGPU.
static bool join_needs(WebgpuNeeds *all, const ReflectedModule *modules, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        const WebgpuNeeds *own = modules[index].needs;
        if (!own)
            return false;
        all->features |= own->features;
        for (WebgpuLimit limit = 0; limit < WEBGPU_LIMIT_COUNT; limit++)
            if (own->limits[limit].amount > all->limits[limit].amount)
                all->limits[limit] = own->limits[limit];
    }
    return true;
}

const char *reflect_pipeline(Arena *arena, const Pipeline *pipeline,
                             const ReflectedModule *modules) {
    WebgpuNeeds needs = {0};
    bool is_for_webgpu = join_needs(&needs, modules, pipeline->module_count);
    Reflector reflector = {.json = {.arena = arena}};
    Json *json = &reflector.json;
    start_text(json);
    FOR_EACH_STAGE (stage, pipeline) {
        Reflection *reflection = modules[stage->module_index].reflection;
        survey_output(reflection);
        json_open(json, NULL, '{');
        json_number(json, "module", stage->module_index);
        reflect_entry_point(&reflector, reflection, stage->entry, is_for_webgpu);
        json_close(json, '}');
    }
    json_close(json, ']');
    reflect_pipeline_layout(&reflector, pipeline, is_for_webgpu);
    reflect_host_changes(&reflector, pipeline->modules, pipeline->module_count);
    return finish_text(json, is_for_webgpu ? &needs : NULL);
}
