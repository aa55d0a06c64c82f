// Leaves only the barrier that WGSL has: a control barrier of the workgroup, with workgroup scope
// and AcquireRelease. A memory barrier joins the control barrier next to it, or becomes one if the
// whole workgroup reaches it together, or goes if it orders no memory that the module can share.
//
// A wider scope is narrowed where no other workgroup could tell, or under --assume=workgroup-scope.
// What cannot be lowered stays, for --check-target to refuse.

#include "ir/analysis/uniformity.h"
#include "passes/lower/passes.h"

enum { WORKGROUP_MEMORY = SpvMemorySemanticsWorkgroupMemoryMask };

typedef struct Lowering {
    Module *module;
    uint32_t shared;     // the kinds of memory that the module has
    bool may_narrow;     // whether workgroup scope does for buffers and images
    bool is_all_compute; // so that there is a workgroup to wait for
    Uniformity uniformity;
} Lowering;

static bool is_barrier(const Inst *inst) {
    return inst->op == SpvOpControlBarrier || inst->op == SpvOpMemoryBarrier;
}

// Workgroups can order their accesses only through coherent memory or atomics.
static bool workgroups_communicate(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (inst_has(inst, TRAIT_ATOMIC) &&
            pointer_storage_class(access_pointer(inst)) != SpvStorageClassWorkgroup)
            return true;
    return module->has_volatile || module_memory_model(module) == SpvMemoryModelVulkan;
}

// False if the barrier has no WGSL form. Otherwise, `memory` gets the kinds that it orders.
static bool ordered_memory(const Lowering *lowering, const Inst *barrier, uint32_t *memory) {
    uint32_t execution = SpvScopeWorkgroup;
    uint32_t scope = 0;
    uint32_t semantics = 0;
    uint32_t last = barrier->operand_count - 1;
    if ((barrier->op == SpvOpControlBarrier && !constant_index(operand(barrier, 0), &execution)) ||
        execution != SpvScopeWorkgroup || !constant_index(operand(barrier, last - 1), &scope) ||
        !constant_index(operand(barrier, last), &semantics))
        return false;
    *memory = semantics & lowering->shared;
    bool is_wide =
        scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup && scope != SpvScopeInvocation;
    return !is_wide || !(*memory & ~(uint32_t)WORKGROUP_MEMORY) || lowering->may_narrow;
}

static bool restate(Module *module, Inst *barrier, uint32_t memory) {
    Inst *scope = constant_u32(module, SpvScopeWorkgroup);
    uint32_t wanted = SpvMemorySemanticsAcquireReleaseMask | (memory ? memory : WORKGROUP_MEMORY);
    uint32_t old_scope = 0;
    uint32_t old_semantics = 0;
    if (barrier->op == SpvOpControlBarrier && constant_index(operand(barrier, 1), &old_scope) &&
        constant_index(operand(barrier, 2), &old_semantics) && old_scope == SpvScopeWorkgroup &&
        old_semantics == wanted)
        return false;
    Inst *semantics = constant_u32(module, wanted);
    inst_rewrite(barrier, SpvOpControlBarrier, WORDS(ID(scope), ID(scope), ID(semantics)));
    return true;
}

// Barriers with no access to memory between them.
typedef struct Run {
    InstVector barriers;
    uint32_t memory;
    bool waits;
} Run;

static bool finish_run(const Lowering *lowering, Run *run) {
    bool changed = false;
    if (run->barriers.count) {
        Inst *last = LAST(&run->barriers);
        bool is_needed = run->waits || run->memory;
        bool can_wait = lowering->is_all_compute &&
                        (run->waits || !block_is_divergent(&lowering->uniformity, last->block));
        if (is_needed && can_wait)
            changed = restate(lowering->module, POP(&run->barriers), run->memory);
        if (!is_needed || can_wait) {
            changed |= run->barriers.count != 0;
            FOR_EACH (Inst, barrier, &run->barriers)
                inst_remove(barrier);
        }
    }
    *run = (Run){0};
    return changed;
}

static bool lower_in(const Lowering *lowering, Block *block) {
    bool changed = false;
    Run run = {0};
    FOR_EACH_INST (inst, block) {
        uint32_t memory = 0;
        if (is_barrier(inst) && ordered_memory(lowering, inst, &memory)) {
            PUSH(lowering->module->scratch, &run.barriers, inst);
            run.memory |= memory;
            run.waits |= inst->op == SpvOpControlBarrier;
        } else if (!inst_is_pure(inst)) {
            changed |= finish_run(lowering, &run);
        }
    }
    return changed;
}

static bool has_barriers(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (is_barrier(inst))
            return true;
    return false;
}

bool lower_barriers(Module *module, const PassOptions *options) {
    if (module_addressing_model(module) != SpvAddressingModelLogical || !has_barriers(module) ||
        module_has_stage(module, SpvExecutionModelTessellationControl))
        return false;
    Lowering lowering = {
        .module = module,
        .may_narrow =
            options->assumptions & ASSUME_WORKGROUP_SCOPE || !workgroups_communicate(module),
        .is_all_compute = true,
        .uniformity = uniformity_analyze(module),
    };
    FOR_EACH_ENTRY_POINT (entry, module)
        lowering.is_all_compute &= entry_point_model(entry) == SpvExecutionModelGLCompute;
    FOR_EACH_GLOBAL (inst, module)
        if (inst->op == SpvOpVariable)
            lowering.shared |= shared_memory_kind(inst);
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            changed |= lower_in(&lowering, block);
    return changed;
}
