// --target.

#include "passes/pipeline/target_steps.h"

bool run_steps(Runner *runner, const TargetStep *steps) {
    bool changed = false;
    for (; steps->row; steps++)
        if (!steps->is_needed || steps->is_needed(runner->module))
            changed |= run_row(runner, steps->row, steps->argument);
    return changed;
}

bool port_to_target(Runner *runner, const TargetArgument *argument) {
    // WebGPU refuses a pipeline that sets an override which the module no longer has.
    runner->options.preserve_spec_constants = true;
    if (argument->target == TARGET_WEBGPU)
        return port_to_webgpu(runner);
    return port_to_cross_compiler(runner, argument->target);
}
