// Makes SampleMask one unsigned word, as naga requires. The array stays as a Private copy, of which
// only the first word counts: WebGPU has no more than 32 samples.
//
// Vulkan and Tint require the array, so no form suits both readers. The pass says so, unless
// --webgpu-reader has chosen; for Tint, it leaves the array.

#include "passes/lower/passes.h"
#include "passes/shared/handles.h"
#include "passes/shared/shadows.h"
#include "passes/target/target_options.h"

static bool is_sample_mask_array(const Inst *inst) {
    if (inst->op != SpvOpVariable || built_in_of(inst) != SpvBuiltInSampleMask)
        return false;
    const Inst *type = variable_store_type(inst);
    return type->op == SpvOpTypeArray && type_element(type, 0)->op == SpvOpTypeInt &&
           type_width(type_element(type, 0)) == 32;
}

static void build_copy(Builder *builder, Inst *array, Inst *word, bool is_output) {
    Inst *first = build_access_chain(builder, array, INSTS(constant_u32(builder->module, 0)));
    Inst *target = is_output ? word : first;
    Inst *value = build_load(builder, is_output ? first : word);
    build_store(builder, target, build_bitcast(builder, pointer_pointee(target), value));
}

static void scalarize(Retyper *retyper, InterfaceUsers *users, Inst *array) {
    Module *module = retyper->module;
    const InstVector *entries = interface_users_of(users, array);
    bool is_output = is_variable_in(array, SpvStorageClassOutput);
    Inst *word = global_variable_create(module, pointer_storage_class(array), type_u32(module));
    annotations_copy_all(module, array, word);
    make_shadow(retyper, array);
    FOR_EACH (Inst, entry, entries)
        entry_point_add_interface(entry, word);
    InstVector places = copy_places(users, entries, is_output);
    FOR_EACH (Inst, place, &places) {
        Builder builder = builder_before(place);
        build_copy(&builder, array, word, is_output);
    }
}

bool scalarize_sample_mask(Module *module, const PassOptions *options) {
    InstVector arrays = globals_where(module, is_sample_mask_array);
    bool changed = expose_accesses(module, &arrays);
    InterfaceUsers users = interface_users_create(module);
    Retyper retyper = retyper_create(module);
    FOR_EACH (Inst, array, &arrays) {
        // Copying out a mask that nothing writes would cover no sample.
        if (!array->uses && !variable_initializer(array)) {
            inst_remove(array);
            changed = true;
        } else if (options->reader == READER_TINT) {
            continue;
        } else if (options->environment.api == API_VULKAN) {
            module_error(module, array,
                         "naga needs SampleMask as a scalar, which --target-env=%s forbids; name "
                         "an spv environment, or none",
                         options->environment.name);
        } else if (interface_users_of(&users, array) && can_shadow(&retyper, array)) {
            scalarize(&retyper, &users, array);
            if (options->reader == READER_ANY)
                module_warn(
                    module, NULL,
                    "SampleMask is now a scalar, which naga needs but Tint and Vulkan refuse");
            changed = true;
        }
    }
    return changed;
}
