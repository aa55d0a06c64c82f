// Before a port to WebGPU, gives a uniform buffer or the push constants one size in every stage, by
// a last member that nothing reads. wgpu derives no layout from stages that disagree on it.

#include "passes/stages/descriptor_kinds.h"
#include "passes/stages/passes.h"
#include "passes/target/layouts.h"

// A block that the port repacks becomes vectors of this size.
enum { SIZE_UNIT = 16, WORD_BYTES = 4 };

static Inst *uniform_block(const Inst *variable) {
    DescriptorKind kind = descriptor_kind(variable);
    Inst *type = variable_store_type(variable);
    bool is_uniform = kind == DESCRIPTOR_UNIFORM_BUFFER || kind == DESCRIPTOR_PUSH_CONSTANTS;
    return is_uniform && type && type_without_arrays(type)->op == SpvOpTypeStruct
               ? type_without_arrays(type)
               : NULL;
}

static uint64_t binding_size(Inst *block) {
    Layouts layouts = layouts_create(inst_module(block));
    TargetLayouts known = target_layouts_create(&layouts);
    return webgpu_binding_size(&known, block);
}

// Whether no value has the block's type, so that a new member changes no instruction.
static bool is_only_pointed_to(const Inst *block) {
    FOR_EACH_GLOBAL (inst, inst_module(block))
        if (inst->type && type_without_arrays(inst->type) == block)
            return false;
    FOR_EACH_MODULE_INST (inst, inst_module(block))
        if (inst->type && type_without_arrays(inst->type) == block)
            return false;
    FOR_EACH_USE (use, block)
        if (use->user->op != SpvOpTypePointer && !type_is_array(use->user))
            return false;
    return true;
}

static bool pad_block(Inst *block, uint64_t size) {
    Module *module = inst_module(block);
    if (binding_size(block) >= size || !is_only_pointed_to(block) ||
        type_contains(block, CONTAINS_RUNTIME_ARRAY | CONTAINS_SPECIALIZED_ARRAY))
        return false;
    uint32_t member = block->operand_count;
    inst_append(module, block, ID(type_u32(module)));
    type_summarize(block);
    decorate_member_with(block, member, SpvDecorationOffset, (uint32_t)size - WORD_BYTES);
    if (member && member_name(block, 0))
        set_member_name(block, member, "end_padding");
    return true;
}

static bool equalize(const StageResource *users, uint32_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (uint32_t at = 0; at < count; at++) {
        Inst *block = uniform_block(users[at].variable);
        if (!block)
            return false;
        uint64_t size = binding_size(block);
        least = size < least ? size : least;
        most = size > most ? size : most;
    }
    bool changed = false;
    for (uint32_t at = 0; at < count && least != most && most < INT32_MAX; at++)
        changed |= pad_block(uniform_block(users[at].variable), round_up(most, SIZE_UNIT));
    return changed;
}

bool equalize_buffer_sizes(const Pipeline *pipeline) {
    StageResources resources = pipeline_resources(pipeline);
    bool changed = false;
    for (uint32_t at = 0, count = 0; at < resources.count; at += count) {
        count = resources_at_one_slot(&resources, at);
        changed |= equalize(&resources.items[at], count);
    }
    return changed;
}
