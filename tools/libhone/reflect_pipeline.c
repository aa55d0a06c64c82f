// The one layout that serves every stage of a pipeline.
#include "ir/core/ir.h"
#include "passes/stages/descriptor_kinds.h"
#include "tools/libhone/reflect_parts.h"

static void reflect_stage_names(Reflector *reflector, const StageResource *users, uint32_t count) {
    json_open(&reflector->json, "stages", '[');
    for (uint32_t at = 0; at < count; at++)
        if (!at || users[at].stage != users[at - 1].stage)
            reflect_stage(reflector, NULL, users[at].stage->entry);
    json_close(&reflector->json, ']');
}

// The declaration that asks the most of the host: the longest array, and then the largest block.
static const Inst *most_demanding(Reflector *reflector, const StageResource *users,
                                  uint32_t count) {
    const Inst *best = NULL;
    uint64_t best_count = 0, best_size = 0;
    for (uint32_t at = 0; at < count; at++) {
        const Inst *variable = users[at].variable;
        reflector_enter(reflector, users[at].stage->module);
        uint64_t length = descriptor_count(reflector, variable) - 1; // an unsized one is longest
        uint64_t size = descriptor_size(reflector, variable);
        if (!best || length > best_count || (length == best_count && size > best_size) ||
            (descriptor_kind(best) == DESCRIPTOR_SAMPLER && descriptor_image_type(variable))) {
            best = variable;
            best_count = length;
            best_size = size;
        }
    }
    return best;
}

static SharedUse shared_use(const StageResource *users, uint32_t count) {
    SharedUse use = own_use(users->variable);
    for (uint32_t at = 1; at < count; at++) {
        SharedUse other = own_use(users[at].variable);
        if (other.kind != use.kind && descriptor_kinds_agree(other.kind, use.kind))
            use.kind = DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
        if (other.access != use.access)
            use.access = STORAGE_READ_WRITE;
        use.compares |= other.compares;
    }
    return use;
}

static void reflect_binding(Reflector *reflector, const StageResource *users, uint32_t count) {
    const Inst *variable = most_demanding(reflector, users, count);
    reflector_enter(reflector, inst_module(variable));
    json_open(&reflector->json, NULL, '{');
    reflect_resource_fields(reflector, variable, shared_use(users, count));
    reflect_stage_names(reflector, users, count);
    json_close(&reflector->json, '}');
}

static void reflect_push_constant_range(Reflector *reflector, const StageResource *user) {
    enum { RANGE_UNIT = 4 };
    reflector_enter(reflector, user->stage->module);
    const Inst *block = variable_store_type(user->variable);
    uint64_t end = descriptor_size(reflector, user->variable), start = end;
    for (uint32_t member = 0; end && member < block->operand_count; member++) {
        uint32_t offset = placed_member(&reflector->layouts, block, member).offset;
        start = offset < start ? offset : start;
    }
    start -= start % RANGE_UNIT;
    json_open(&reflector->json, NULL, '{');
    reflect_stage_names(reflector, user, 1);
    json_number(&reflector->json, "offset", start);
    json_number(&reflector->json, "size", round_up(end, RANGE_UNIT) - start);
    json_close(&reflector->json, '}');
}

void reflect_pipeline_layout(Reflector *reflector, const Pipeline *pipeline, bool is_for_webgpu) {
    Json *json = &reflector->json;
    StageResources resources = pipeline_resources(pipeline);
    json_open(json, "layout", '{');
    json_open(json, "resources", '[');
    for (uint32_t at = 0, count = 0; at < resources.count; at += count) {
        count = resources_at_one_slot(&resources, at);
        reflect_binding(reflector, &resources.items[at], count);
    }
    json_close(json, ']');
    json_open(json, "push_constant_ranges", '[');
    for (uint32_t at = 0; at < resources.count; at++)
        if (!variable_has_slot(resources.items[at].variable))
            reflect_push_constant_range(reflector, &resources.items[at]);
    json_close(json, ']');
    if (is_for_webgpu)
        reflect_shared_bind_group_layouts(reflector, &resources);
    json_close(json, '}');
}
