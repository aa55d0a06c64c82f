// Turns the initializers of Function, Private and Output variables into stores, since some Vulkan
// drivers mishandle them.
//
// A local is stored after its function's variables, and a global at the start of each entry point
// that has it. Where invocations share an output, one alone stores each part, and all then meet at
// a barrier. Globals that code outside the module can reach keep their initializers.

#include "passes/lower/passes.h"
#include "passes/shared/built_ins.h"
#include "passes/shared/retype.h"

// The initialized globals of one entry function.
typedef struct Start {
    Inst *entry; // the first that names the function
    InstVector variables;
} Start;

typedef struct Global {
    Inst *initializer;
    const Start *start;   // the latest that has it
    const Inst *entry;    // and the latest entry point
    uint32_t entry_count; // of that function's that have it
    bool must_stay;
} Global;

typedef struct Decomposer {
    Module *module;
    Retyper retyper;
    uint32_t mark; // on initialized globals, with their Global
} Decomposer;

static bool decompose_locals(Function *function) {
    bool changed = false;
    Builder builder = builder_at_start(function->first);
    FOR_EACH_LOCAL_VARIABLE (variable, function) {
        if (!variable_initializer(variable))
            continue;
        build_store(&builder, variable, variable_initializer(variable));
        variable_set_initializer(variable, NULL);
        changed = true;
    }
    return changed;
}

static Global *global_of(const Decomposer *decomposer, const Inst *variable) {
    return inst_scratch(variable, decomposer->mark);
}

static void add_to_start(const Decomposer *decomposer, Start *start, const Inst *entry,
                         InstVector variables) {
    FOR_EACH (Inst, variable, &variables) {
        Global *global = global_of(decomposer, variable);
        if (!global || global->entry == entry)
            continue;
        if (global->start != start) {
            PUSH(decomposer->module->scratch, &start->variables, variable);
            global->start = start;
            global->entry_count = 0;
        }
        global->entry = entry;
        global->entry_count++;
    }
}

static void study_start(const Decomposer *decomposer, Start *start, const InstVector *entries) {
    start->entry = entries->items[0];
    FOR_EACH (Inst, entry, entries) {
        add_to_start(decomposer, start, entry, entry_point_interface(entry));
        add_to_start(decomposer, start, entry, entry_point_used_variables(entry));
    }
    bool is_one_stage = true;
    FOR_EACH (Inst, entry, entries)
        is_one_stage &= entry_point_model(entry) == entry_point_model(start->entry);
    // One function cannot store an output for only some of its entry points, or in two ways.
    FOR_EACH (Inst, variable, &start->variables) {
        Global *global = global_of(decomposer, variable);
        global->must_stay |= is_variable_in(variable, SpvStorageClassOutput) &&
                             (global->entry_count != entries->count || !is_one_stage);
    }
}

static void keep_what_exports_reach(const Decomposer *decomposer) {
    FunctionVector reached = {0};
    InstMap seen = inst_map_create(decomposer->module);
    FOR_EACH_FUNCTION (function, decomposer->module)
        if (has_decoration(function->def, SpvDecorationLinkageAttributes))
            PUSH(decomposer->module->scratch, &reached, function);
    FOR_EACH (Function, function, &reached) {
        FOR_EACH_FUNCTION_INST (inst, function) {
            FOR_EACH_ID_OPERAND (use, inst)
                if (global_of(decomposer, use->def))
                    global_of(decomposer, use->def)->must_stay = true;
            if (inst->op == SpvOpFunctionCall && !inst_map_get(&seen, call_callee(inst)->def)) {
                inst_map_set(&seen, call_callee(inst)->def, inst);
                PUSH(decomposer->module->scratch, &reached, call_callee(inst));
            }
        }
    }
}

// Shared outputs

static bool is_per_primitive(const Inst *variable) {
    SpvBuiltIn built_in = built_in_of(variable);
    return variable_or_member_has(variable, SpvDecorationPerPrimitiveNV) ||
           built_in == SpvBuiltInPrimitivePointIndicesEXT ||
           built_in == SpvBuiltInPrimitiveLineIndicesEXT ||
           built_in == SpvBuiltInPrimitiveTriangleIndicesEXT;
}

static void store_element(Decomposer *decomposer, Builder *builder, Inst *variable, Inst *index) {
    Inst *initializer = global_of(decomposer, variable)->initializer;
    Inst *type = type_element(initializer->type, 0);
    Inst *value = NULL;
    if (initializer->op == SpvOpConstantNull) {
        value = constant_null(decomposer->module, type);
    } else {
        Inst *local = build_array_spill(&decomposer->retyper, builder, initializer);
        value = build_element_load(&decomposer->retyper, builder, type, local, index);
    }
    build_store(builder, build_access_chain(builder, variable, INSTS(index)), value);
}

static Builder build_if_zero(Builder *builder, Inst *index) {
    Inst *zero = constant_u32(builder->module, 0);
    Inst *is_zero = BUILD(builder, SpvOpIEqual, type_bool(builder->module), index, zero);
    return builder_at_end(build_if(builder, is_zero, false).then_block);
}

// In these stages a control barrier orders outputs by itself, except in Vulkan's memory model.
static void build_output_barrier(Builder *builder) {
    bool is_explicit = module_memory_model(builder->module) == SpvMemoryModelVulkan;
    build_workgroup_barrier(builder, is_explicit ? SpvMemorySemanticsOutputMemoryMask : 0);
}

// A tessellation-control invocation may write no vertex but its own. The first stores the rest.
static void store_shared(Decomposer *decomposer, Builder *builder, Inst *entry,
                         const InstVector *outputs) {
    bool has_vertices = entry_point_model(entry) == SpvExecutionModelTessellationControl;
    Inst *index = build_built_in_u32(
        builder, entry, has_vertices ? SpvBuiltInInvocationId : SpvBuiltInLocalInvocationIndex);
    InstVector rest = {0};
    FOR_EACH (Inst, variable, outputs) {
        if (has_vertices && variable_is_per_vertex(entry_point_model(entry), variable))
            store_element(decomposer, builder, variable, index);
        else
            PUSH(decomposer->module->scratch, &rest, variable);
    }
    if (rest.count) {
        Builder first = build_if_zero(builder, index);
        FOR_EACH (Inst, variable, &rest)
            build_store(&first, variable, global_of(decomposer, variable)->initializer);
    }
    build_output_barrier(builder);
}

enum { MESH_VERTEX_COUNT, MESH_PRIMITIVE_COUNT };

// A mesh shader may write only after it has set the counts, and only below them.
static void store_mesh(Decomposer *decomposer, Inst *set_counts, Inst *entry,
                       const InstVector *outputs) {
    Builder builder = builder_after(set_counts);
    Inst *index = build_built_in_u32(&builder, entry, SpvBuiltInLocalInvocationIndex);
    Builder first = build_if_zero(&builder, index);
    Inst *zero = constant_u32(decomposer->module, 0);
    Inst *one = constant_u32(decomposer->module, 1);
    FOR_EACH (Inst, variable, outputs) {
        Inst *count = operand(set_counts, is_per_primitive(variable) ? MESH_PRIMITIVE_COUNT
                                                                     : MESH_VERTEX_COUNT);
        CountedLoop loop = build_counted_loop(&first, zero, count, one);
        Builder body = builder_at_end(loop.body);
        store_element(decomposer, &body, variable, loop.counter);
    }
    build_output_barrier(&builder);
}

static InstVector find_mesh_counts(Inst *entry) {
    InstVector found = {0};
    if (entry_point_model(entry) != SpvExecutionModelMeshEXT)
        return found;
    FunctionVector tree = function_call_tree(entry_point_function(entry));
    FOR_EACH (Function, function, &tree)
        FOR_EACH_FUNCTION_INST (inst, function)
            if (inst->op == SpvOpSetMeshOutputsEXT)
                PUSH(inst_module(entry)->scratch, &found, inst);
    return found;
}

// A helper that sets the counts for two entry points cannot store the outputs of just one.
static void check_mesh_counts(const Decomposer *decomposer, Start *start) {
    InstVector counts = find_mesh_counts(start->entry);
    const Start *other = NULL;
    FOR_EACH (Inst, inst, &counts) {
        if (inst_is_marked(inst, decomposer->mark))
            other = inst->scratch;
        inst_mark(inst, decomposer->mark, start);
        for (uint32_t side = 0; other && side < 2; side++)
            FOR_EACH (Inst, variable, side ? &other->variables : &start->variables)
                global_of(decomposer, variable)->must_stay |=
                    is_variable_in(variable, SpvStorageClassOutput);
    }
}

// Front ends declare these for every stage, but this one may not write them and none would read
// them.
static bool is_forbidden(const Inst *variable, SpvExecutionModel model) {
    SpvBuiltIn built_in = built_in_of(variable);
    return model == SpvExecutionModelTessellationControl && !variable->uses &&
           (built_in == SpvBuiltInLayer || built_in == SpvBuiltInViewportIndex);
}

static void store_at_start(Decomposer *decomposer, const Start *start) {
    SpvExecutionModel model = entry_point_model(start->entry);
    Builder builder = builder_at_start(entry_point_function(start->entry)->first);
    InstVector shared = {0};
    FOR_EACH (Inst, variable, &start->variables) {
        if (variable_initializer(variable) || is_forbidden(variable, model))
            continue;
        if (is_variable_in(variable, SpvStorageClassOutput) && stage_shares_outputs(model))
            PUSH(decomposer->module->scratch, &shared, variable);
        else
            build_store(&builder, variable, global_of(decomposer, variable)->initializer);
    }
    if (!shared.count)
        return;
    if (model != SpvExecutionModelMeshEXT)
        store_shared(decomposer, &builder, start->entry, &shared);
    InstVector counts = find_mesh_counts(start->entry);
    FOR_EACH (Inst, inst, &counts)
        store_mesh(decomposer, inst, start->entry, &shared);
}

static bool take_initializer(const Decomposer *decomposer, Inst *variable) {
    Module *module = decomposer->module;
    if (global_of(decomposer, variable)->must_stay) {
        module_warn(module, NULL,
                    "%s keeps its initializer, as no entry point can store it for all",
                    inst_describe(module, variable));
        return false;
    }
    variable_set_initializer(variable, NULL);
    return true;
}

static bool decompose_globals(Module *module) {
    Decomposer decomposer = {module, retyper_create(module), module_new_mark(module)};
    InstVector variables = {0};
    FOR_EACH_GLOBAL (variable, module) {
        if ((!is_variable_in(variable, SpvStorageClassPrivate) &&
             !is_variable_in(variable, SpvStorageClassOutput)) ||
            !variable_initializer(variable))
            continue;
        Global *global = NEW(module->scratch, Global);
        global->initializer = variable_initializer(variable);
        global->must_stay = has_decoration(variable, SpvDecorationLinkageAttributes);
        inst_mark(variable, decomposer.mark, global);
        PUSH(module->scratch, &variables, variable);
    }
    if (!variables.count)
        return false;

    EntryGroups groups = entry_points_by_function(module);
    Start *starts = NEW_ARRAY(module->scratch, Start, groups.count);
    for (uint32_t at = 0; at < groups.count; at++) {
        study_start(&decomposer, &starts[at], groups.items[at]);
        check_mesh_counts(&decomposer, &starts[at]);
    }
    keep_what_exports_reach(&decomposer);

    bool changed = false;
    FOR_EACH (Inst, variable, &variables)
        changed |= take_initializer(&decomposer, variable);
    for (uint32_t at = 0; at < groups.count; at++)
        store_at_start(&decomposer, &starts[at]);
    return changed;
}

bool decompose_initialized_variables(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        if (function->first)
            changed |= decompose_locals(function);
    return decompose_globals(module) || changed;
}
