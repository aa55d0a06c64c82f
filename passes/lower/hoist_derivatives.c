// Takes derivatives in uniform control flow, as WGSL demands. Where one stands in divergent flow
// and its operands can be computed earlier, they are computed again at the end of the nearest
// uniform block above it. A plain sample stays, and gets explicit gradients from there; anything
// else moves whole. What cannot move stays, for --check-target to warn of.

#include "ir/analysis/uniformity.h"
#include "ir/edit/clone.h"
#include "passes/lower/passes.h"
#include "passes/shared/gradients.h"

// Bounds the work and the growth for each derivative, and the depth of the recursion.
enum { MAX_REPEATED_INSTS = 128 };

typedef struct Hoister {
    Module *module;
    Uniformity uniformity;
    InstMap havens; // for each label, the nearest uniform block that dominates it
    InstMap copies; // each instruction's latest copy
    InstMap planned;
    InstVector plan; // what the current derivative needs repeated, operands first
    uint32_t steps;
    Block *haven;
} Hoister;

// Reading out of bounds is undefined on Vulkan, so a chain must be speculatable by itself.
static bool can_run_early(const Inst *inst) {
    switch (inst->op) {
    case SpvOpLoad: return pointer_is_read_only(access_pointer(inst)) && !access_is_volatile(inst);
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageQuerySize:
    case SpvOpImageQueryLevels:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleDrefExplicitLod: return true;
    case SpvOpImageQuerySizeLod: {
        uint32_t level = 0;
        return constant_index(operand(inst, 1), &level) && !level;
    }
    default: return inst_has(inst, TRAIT_DERIVATIVE) || inst_is_speculatable(inst);
    }
}

// What stands for a value at the end of the haven, or NULL.
static Inst *available(const Hoister *hoister, Inst *value) {
    if (inst_is_global(value))
        return value;
    Inst *copy = inst_map_get(&hoister->copies, value);
    Inst *candidates[] = {value, copy};
    for (size_t at = 0; at < COUNT_OF(candidates) && candidates[at]; at++) {
        const Block *block = candidates[at]->block;
        if (inst_has(value, TRAIT_BLOCK_BOUND) ? block == hoister->haven
                                               : block_dominates(block, hoister->haven))
            return candidates[at];
    }
    return NULL;
}

static bool plan(Hoister *hoister, Inst *value) {
    if (available(hoister, value) || inst_map_get(&hoister->planned, value))
        return true;
    if (++hoister->steps > MAX_REPEATED_INSTS || !can_run_early(value))
        return false;
    FOR_EACH_ID_OPERAND (use, value)
        if (!plan(hoister, use->def))
            return false;
    inst_map_set(&hoister->planned, value, value);
    PUSH(hoister->module->scratch, &hoister->plan, value);
    return true;
}

// NULL, with nothing built, if the value cannot be had in the haven.
static Inst *build_early(Hoister *hoister, Builder *builder, Inst *value) {
    inst_map_clear(&hoister->planned);
    hoister->plan.count = hoister->steps = 0;
    if (!plan(hoister, value))
        return NULL;
    FOR_EACH (Inst, original, &hoister->plan) {
        Inst *copy = inst_clone(hoister->module, original);
        FOR_EACH_ID_OPERAND (use, copy)
            use_set(use, available(hoister, use->def));
        inst_map_set(&hoister->copies, original, builder_insert(builder, copy));
    }
    return available(hoister, value);
}

// WGSL has no gradients for a 1D texture, nor for a depth comparison.
static bool can_take_gradients(const Inst *inst) {
    if (inst->op != SpvOpImageSampleImplicitLod)
        return false;
    const Inst *image = accessed_image_type(inst);
    return image_axis_count(image) > 1 && literal(image, IMAGE_DEPTH) != 1 &&
           type_width(operand(inst, IMAGE_OP_COORDINATE)->type) == 32;
}

static bool hoist(Hoister *hoister, Inst *inst) {
    Builder builder = builder_at_end(hoister->haven);
    bool stays = can_take_gradients(inst);
    Inst *early = build_early(hoister, &builder, stays ? operand(inst, IMAGE_OP_COORDINATE) : inst);
    if (early && stays)
        sample_with_gradients(inst, build_gradients(&builder, accessed_image_type(inst), early));
    else if (early)
        inst_replace(inst, early);
    return early != NULL;
}

static bool hoist_in(Hoister *hoister, Function *function) {
    bool changed = false;
    const Cfg *cfg = function_cfg(function);
    for (uint32_t at = 0; at < cfg->count; at++) {
        Block *block = cfg->blocks[at];
        if (!block_is_divergent(&hoister->uniformity, block))
            hoister->haven = block;
        else
            hoister->haven =
                block->dominator ? inst_map_get(&hoister->havens, block->dominator->label) : NULL;
        inst_map_set(&hoister->havens, block->label, hoister->haven);
        if (hoister->haven && hoister->haven != block)
            FOR_EACH_INST (inst, block)
                if (inst_has(inst, TRAIT_DERIVATIVE))
                    changed |= hoist(hoister, inst);
    }
    return changed;
}

bool hoist_derivatives(Module *module) {
    if (!module_has_stage(module, SpvExecutionModelFragment))
        return false;
    InstMap empty = inst_map_create(module);
    Hoister hoister = {.module = module, .havens = empty, .copies = empty, .planned = empty};
    hoister.uniformity = uniformity_analyze(module);
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        if (function->first)
            changed |= hoist_in(&hoister, function);
    return changed;
}
