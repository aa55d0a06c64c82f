// Makes valid SPIR-V of a shader entry point that has parameters and a result, as front ends for
// WGSL-like languages write it. docs/passes.md has the convention.
//
// Leaves a function with neither, which loads Input variables at its start and stores Output
// variables at each return.

#include "passes/lower/passes.h"

// One direction of one entry point.
typedef struct Hoister {
    Module *module;
    Layouts *layouts;
    InstVector *structs; // whose members gave up their decorations
    Inst *entry;
    SpvStorageClass storage_class;
} Hoister;

// A parameter, a result or a member of one. Only those that are no struct have a variable.
typedef struct Hoisted {
    Inst *type;
    Inst *variable;
    struct Hoisted *members;
} Hoisted;

static bool is_interpolation(SpvDecoration kind) {
    return kind == SpvDecorationFlat || kind == SpvDecorationNoPerspective ||
           kind == SpvDecorationCentroid || kind == SpvDecorationSample;
}

// Whether a struct's decoration holds for each member.
static bool is_inherited(SpvDecoration kind) {
    return is_interpolation(kind) || kind == SpvDecorationInvariant || kind == SpvDecorationPatch ||
           kind == SpvDecorationPerPrimitiveNV || kind == SpvDecorationPerVertexNV ||
           kind == SpvDecorationStream;
}

static bool is_interface_decoration(SpvDecoration kind) {
    return is_inherited(kind) || kind == SpvDecorationLocation || kind == SpvDecorationComponent ||
           kind == SpvDecorationIndex || kind == SpvDecorationBuiltIn ||
           kind == SpvDecorationUserSemantic;
}

static bool is_stage_side(const Hoister *hoister, SpvExecutionModel model, SpvStorageClass side) {
    return entry_point_model(hoister->entry) == model && hoister->storage_class == side;
}

static void copy_decorations(const Hoister *hoister, const Port *port, Inst *variable) {
    // A struct may serve several stages, but these two sides must not be interpolated.
    bool interpolates = !is_stage_side(hoister, SpvExecutionModelVertex, SpvStorageClassInput) &&
                        !is_stage_side(hoister, SpvExecutionModelFragment, SpvStorageClassOutput);
    for (const Port *from = port; from; from = from->outer) {
        FOR_EACH_ANNOTATION_ON (annotation, from->holder, from->member) {
            SpvDecoration kind = annotation->kind;
            bool applies = from == port ? is_interface_decoration(kind) : is_inherited(kind);
            if ((applies || kind == SpvDecorationRelaxedPrecision) &&
                (interpolates || !is_interpolation(kind)) && !has_decoration(variable, kind))
                annotation_copy(hoister->module, annotation, variable, NO_MEMBER);
        }
    }
}

static const char *port_name(const Port *port) {
    if (port->member != NO_MEMBER)
        return member_name(port->holder, port->member);
    return port->holder->op == SpvOpFunction ? NULL : inst_name(port->holder);
}

static void report_unplaced(const Hoister *hoister, const Port *port) {
    Module *module = hoister->module;
    const char *target = inst_describe(module, port->holder);
    const char *what = "the result";
    if (port->member != NO_MEMBER)
        what = arena_format(module->scratch, "member %u of %s", port->member, target);
    else if (port->holder->op != SpvOpFunction)
        what = arena_format(module->scratch, "parameter %s", target);
    module_error(module, NULL, "entry point '%s': %s has neither a Location nor a BuiltIn",
                 entry_point_name(hoister->entry), what);
}

static void adapt_to_fragment_stage(const Hoister *hoister, Inst *variable) {
    SpvBuiltIn built_in = built_in_of(variable);
    if (built_in == SpvBuiltInFragDepth &&
        !entry_point_mode(hoister->entry, SpvExecutionModeDepthReplacing))
        entry_point_add_mode(hoister->entry, SpvExecutionModeDepthReplacing, NULL, 0);
    if (hoister->storage_class != SpvStorageClassInput)
        return;
    if (built_in == SpvBuiltInPosition) {
        decorate_with(variable, SpvDecorationBuiltIn, SpvBuiltInFragCoord);
        undecorate(variable, SpvDecorationInvariant);
    }
    const Inst *type = type_without_arrays(variable_store_type(variable));
    if ((type_is_int(type) || type_width(type) == 64) &&
        !has_decoration(variable, SpvDecorationPerVertexNV))
        decorate(variable, SpvDecorationFlat);
}

static Inst *create_variable(Hoister *hoister, const Port *port) {
    Module *module = hoister->module;
    Inst *type = port->type;
    if (port->built_in == SpvBuiltInSampleMask && type_is_scalar(type))
        type = type_array(module, type, constant_u32(module, 1));
    Inst *variable = global_variable_create(module, hoister->storage_class, type);
    if (port_name(port))
        set_name(variable, port_name(port));
    copy_decorations(hoister, port, variable);
    if (entry_point_model(hoister->entry) == SpvExecutionModelFragment)
        adapt_to_fragment_stage(hoister, variable);
    entry_point_add_interface(hoister->entry, variable);

    if (port->location != NO_LOCATION)
        decorate_with(variable, SpvDecorationLocation, port->location);
    else if (port->built_in == SpvBuiltInMax)
        report_unplaced(hoister, port);
    return variable;
}

static Hoisted hoist_port(Hoister *hoister, Port port) {
    if (port.type->op != SpvOpTypeStruct)
        return (Hoisted){port.type, create_variable(hoister, &port), NULL};
    PUSH(hoister->module->scratch, hoister->structs, port.type);
    Hoisted *members = NEW_ARRAY(hoister->module->scratch, Hoisted, port.type->operand_count);
    Port member;
    for (uint32_t at = 0; at < port.type->operand_count; at++) {
        // Members count on only from a location that the whole has.
        member = port_part(hoister->layouts, &port,
                           at && port.location != NO_LOCATION ? &member : NULL, at);
        members[at] = hoist_port(hoister, member);
    }
    return (Hoisted){port.type, NULL, members};
}

static Inst *build_hoisted_pointer(Builder *builder, const Hoisted *hoisted) {
    if (variable_store_type(hoisted->variable) == hoisted->type)
        return hoisted->variable;
    return build_access_chain(builder, hoisted->variable, INSTS(constant_u32(builder->module, 0)));
}

static Inst *build_hoisted_load(Builder *builder, const Hoisted *hoisted) {
    if (hoisted->variable)
        return build_load(builder, build_hoisted_pointer(builder, hoisted));
    uint32_t count = hoisted->type->operand_count;
    Inst **members = NEW_ARRAY(builder->module->scratch, Inst *, count);
    for (uint32_t at = 0; at < count; at++)
        members[at] = build_hoisted_load(builder, &hoisted->members[at]);
    return build_ids(builder, SpvOpCompositeConstruct, hoisted->type, members, count);
}

static void build_hoisted_store(Builder *builder, const Hoisted *hoisted, Inst *value) {
    if (hoisted->variable) {
        build_store(builder, build_hoisted_pointer(builder, hoisted), value);
        return;
    }
    for (uint32_t at = 0; at < hoisted->type->operand_count; at++)
        build_hoisted_store(builder, &hoisted->members[at], build_extract(builder, value, at));
}

static void remove_interface_decorations(Inst *target) {
    FOR_EACH_ANNOTATION (annotation, target)
        if (is_interface_decoration(annotation->kind))
            annotation_remove(annotation);
}

static void hoist_parameters(Hoister hoister, Function *function) {
    hoister.storage_class = SpvStorageClassInput;
    Builder builder = builder_at_start(function->first);
    FOR_EACH_PARAMETER (parameter, function) {
        Hoisted hoisted = hoist_port(&hoister, port_of(parameter, parameter->type));
        Inst *value = build_hoisted_load(&builder, &hoisted);
        decorate_with_bits(value, parameter->decorated & DECORATED_RELAXED);
        inst_replace(parameter, value);
    }
}

static void hoist_result(Hoister hoister, Function *function) {
    hoister.storage_class = SpvStorageClassOutput;
    Hoisted hoisted = hoist_port(&hoister, port_of(function->def, function_return_type(function)));
    FOR_EACH_BLOCK (block, function) {
        if (block->last->op != SpvOpReturnValue)
            continue;
        Builder builder = builder_before(block->last);
        build_hoisted_store(&builder, &hoisted, operand(block->last, 0));
        inst_rewrite(block->last, SpvOpReturn, NULL, 0);
    }
    remove_interface_decorations(function->def);
    undecorate(function->def, SpvDecorationRelaxedPrecision);
}

// Nested structs can have exponentially many members, so this stops counting at the limit.
static bool fits_interface(const Inst *type, uint32_t *room) {
    if (!*room)
        return false;
    --*room;
    for (uint32_t at = 0; type->op == SpvOpTypeStruct && at < type->operand_count; at++)
        if (!fits_interface(type_element(type, at), room))
            return false;
    return !type_contains(type, CONTAINS_LOGICAL_POINTER | CONTAINS_HANDLE | CONTAINS_OTHER |
                                    CONTAINS_RUNTIME_ARRAY);
}

enum { MAX_PORTS = 4096 };

// NULL if there is none.
static const char *find_obstacle(Module *module, const Inst *entry) {
    const Function *function = entry_point_function(entry);
    FOR_EACH_ENTRY_POINT (other, module)
        if (entry_point_function(other) == function &&
            entry_point_model(other) != entry_point_model(entry))
            return "its function serves two stages";
    FOR_EACH_USE (use, function->def)
        if (use->user->op == SpvOpFunctionCall)
            return "its function is also called";
    uint32_t room = MAX_PORTS;
    bool fits =
        !function_has_result(function) || fits_interface(function_return_type(function), &room);
    FOR_EACH_PARAMETER (parameter, function)
        fits = fits && fits_interface(parameter->type, &room);
    if (fits)
        return NULL;
    return room ? "a parameter or the result holds a pointer or an opaque type"
                : "it has more than 4096 inputs and outputs";
}

// Marks the structs in interface variables, whose members must stay as they are.
static void mark_structs(Inst *type, uint32_t mark) {
    if (!type_is_aggregate(type) || inst_is_marked(type, mark))
        return;
    inst_mark(type, mark, NULL);
    for (uint32_t at = 0; at < (type_is_array(type) ? 1 : type->operand_count); at++)
        mark_structs(type_element(type, at), mark);
}

static void undecorate_structs(Module *module, const InstVector *structs) {
    uint32_t mark = module_new_mark(module);
    FOR_EACH_GLOBAL (global, module)
        if (is_variable_in(global, SpvStorageClassInput) ||
            is_variable_in(global, SpvStorageClassOutput))
            mark_structs(variable_store_type(global), mark);
    FOR_EACH (Inst, type, structs)
        if (!inst_is_marked(type, mark))
            remove_interface_decorations(type);
}

bool hoist_entry_point_io(Module *module) {
    bool changed = false;
    Layouts layouts = layouts_create(module);
    InstVector structs = {0};
    FOR_EACH_ENTRY_POINT (entry, module) {
        Function *function = entry_point_function(entry);
        if (entry_point_model(entry) == SpvExecutionModelKernel || !function->first ||
            (!function->signature.first && !function_has_result(function)))
            continue;
        const char *obstacle = find_obstacle(module, entry);
        if (obstacle) {
            module_error(module, NULL, "entry point '%s' cannot have parameters or a result: %s",
                         entry_point_name(entry), obstacle);
            continue;
        }
        Hoister hoister = {module, &layouts, &structs, entry, SpvStorageClassMax};
        hoist_parameters(hoister, function);
        if (function_has_result(function))
            hoist_result(hoister, function);
        function_update_type(function, type_void(module));
        changed = true;
    }
    if (structs.count)
        undecorate_structs(module, &structs);
    return changed;
}
