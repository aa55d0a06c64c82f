// Follows each workgroup barrier with a memory barrier for shared memory. By GLSL's rules that adds
// nothing, but Mesa 22 moves a read of shared memory down past a bare barrier().

#include "passes/lower/passes.h"

enum { BARRIER_SCOPE = 1, BARRIER_SEMANTICS };
enum {
    SHARED_FENCE = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask
};

static bool fence(Inst *inst) {
    if (inst->op != SpvOpControlBarrier || inst->next->op == SpvOpMemoryBarrier ||
        !is_splat_of(operand(inst, BARRIER_SEMANTICS), SHARED_FENCE))
        return false;
    Builder builder = builder_after(inst);
    BUILD(&builder, SpvOpMemoryBarrier, NULL, operand(inst, BARRIER_SCOPE),
          operand(inst, BARRIER_SEMANTICS));
    return true;
}

bool fence_barriers(Module *module) {
    return rewrite_each_inst(module, fence);
}
