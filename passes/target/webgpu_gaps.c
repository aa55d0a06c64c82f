// Warns of what a port keeps, though WGSL or one of its readers will refuse or lose it.

#include "ir/analysis/uniformity.h"
#include "passes/shared/built_ins.h"
#include "passes/target/obstacles.h"
#include "passes/target/passes.h"

static bool needs_uniform_flow(const Inst *inst) {
    return inst_has(inst, TRAIT_DERIVATIVE) || inst->op == SpvOpControlBarrier ||
           is_group_non_uniform(inst);
}

// Only warnings, as naga does not check this and the analysis errs towards divergence.
static void warn_of_divergence(Module *module) {
    enum { MAX_WARNINGS = 20 };
    Uniformity uniformity = uniformity_analyze(module);
    uint32_t count = 0;
    FOR_EACH_MODULE_INST (inst, module)
        if (needs_uniform_flow(inst) && block_is_divergent(&uniformity, inst->block) &&
            count++ < MAX_WARNINGS)
            module_warn(module, inst, "WGSL wants uniform control flow for this %s in %s%s",
                        opcode_name(inst->op), inst_describe(module, inst->block->function->def),
                        inst_has(inst, TRAIT_DERIVATIVE) ? ", as it takes a derivative" : "");
    if (count > MAX_WARNINGS)
        module_warn(module, NULL, "and for %u more instructions", count - MAX_WARNINGS);
}

static void warn_of_precise_floats(Module *module) {
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->decorated & DECORATED_NO_CONTRACTION && inst->type && type_is_float(inst->type)) {
            module_warn(module, inst,
                        "WGSL has no NoContraction, so a driver may regroup or fuse the precise "
                        "floats in %s",
                        inst_describe(module, inst->block->function->def));
            return;
        }
    }
}

static void warn_of_compute_inputs(Module *module, const Inst *entry) {
    InstVector interface = entry_point_interface(entry);
    FOR_EACH (Inst, variable, &interface)
        if (has_decoration(variable, SpvDecorationLocation))
            module_warn(module, variable,
                        "WGSL has no locations in a compute shader, but %s has one",
                        inst_describe(module, variable));
}

// naga takes the default sampling with the default interpolation, which SPIR-V has no way to state.
static void warn_of_lost_sampling(Module *module, const Inst *entry) {
    InstVector interface = entry_point_interface(entry);
    FOR_EACH (Inst, variable, &interface) {
        bool is_per_sample = has_decoration(variable, SpvDecorationSample);
        if (is_variable_in(variable, SpvStorageClassInput) && variable->uses &&
            has_decoration(variable, SpvDecorationLocation) &&
            (is_per_sample || has_decoration(variable, SpvDecorationCentroid)) &&
            !has_decoration(variable, SpvDecorationNoPerspective) &&
            !has_decoration(variable, SpvDecorationFlat))
            module_warn(
                module, variable,
                "naga ignores %s on %s; --webgpu-reader=tint says that it is not the reader",
                is_per_sample ? "Sample" : "Centroid", inst_describe(module, variable));
    }
}

static void warn_of_lost_entry_points(Module *module) {
    EntryGroups groups = entry_points_by_function(module);
    FOR_EACH (InstVector, entries, &groups)
        if (entries->count > 1)
            module_warn(
                module, NULL,
                "Tint and naga drop the entry point '%s', as a later one has the same function",
                entry_point_name(entries->items[0]));
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// SPIR-V lets stages share a name. naga renames all but the first.
static void warn_of_shared_names(Module *module) {
    VECTOR(const char *) names = {0};
    FOR_EACH_ENTRY_POINT (entry, module)
        PUSH(module->scratch, &names, entry_point_name(entry));
    SORT(&names, compare_names);
    for (uint32_t at = 1; at < names.count; at++)
        if (!strcmp(names.items[at - 1], names.items[at]))
            module_warn(module, NULL,
                        "Tint refuses a second entry point named '%s'; --webgpu-reader=naga says "
                        "that it is not the reader",
                        names.items[at]);
}

void warn_of_webgpu_gaps(Module *module, WebgpuReader reader) {
    warn_of_divergence(module);
    warn_of_precise_floats(module);
    warn_of_lost_entry_points(module);
    if (reader != READER_NAGA)
        warn_of_shared_names(module);
    FOR_EACH_ENTRY_POINT (entry, module) {
        if (entry_point_model(entry) == SpvExecutionModelGLCompute)
            warn_of_compute_inputs(module, entry);
        if (entry_point_model(entry) == SpvExecutionModelFragment && reader != READER_TINT)
            warn_of_lost_sampling(module, entry);
    }
}
