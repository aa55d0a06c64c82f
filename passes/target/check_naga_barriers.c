// naga copies each built-in into a private variable, which WGSL holds to differ between
// invocations. This warns of a barrier that is in uniform control flow only as long as WorkgroupId
// and NumWorkgroups count as uniform: a browser then refuses naga's WGSL. It changes nothing.

#include "ir/analysis/uniformity.h"
#include "passes/target/passes.h"

bool check_naga_barriers(Module *module, const PassOptions *options) {
    InstVector barriers = {0};
    FOR_EACH_MODULE_INST (inst, module)
        if (inst->op == SpvOpControlBarrier)
            PUSH(module->scratch, &barriers, inst);
    if (!barriers.count || options->reader == READER_TINT)
        return false;
    Uniformity by_rules = uniformity_analyze(module);
    Uniformity by_naga = uniformity_analyze_with_divergent_inputs(module);
    FOR_EACH (Inst, barrier, &barriers) {
        if (block_is_divergent(&by_naga, barrier->block) &&
            !block_is_divergent(&by_rules, barrier->block)) {
            module_warn(
                module, barrier,
                "a barrier in %s depends on WorkgroupId or NumWorkgroups, which are not "
                "uniform in the WGSL that naga writes; --webgpu-reader=tint says that it is "
                "not the reader",
                inst_describe(module, inst_function(barrier)->def));
            break;
        }
    }
    return false;
}
