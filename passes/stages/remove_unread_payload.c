// Removes a task stage's stores to the members of its payload that neither it nor the mesh stage
// reads. The payload keeps its type.

#include "ir/analysis/pointers.h"
#include "passes/stages/passes.h"

static uint32_t member_count(const Inst *payload) {
    const Inst *type = variable_store_type(payload);
    return type->op == SpvOpTypeStruct ? type->operand_count : 1;
}

static uint64_t member_size(Layouts *layouts, const Inst *payload, uint32_t member) {
    const Inst *type = variable_store_type(payload);
    return packed_layout(layouts, RULES_SCALAR,
                         type->op == SpvOpTypeStruct ? type_element(type, member) : type, false)
        .size;
}

static bool have_same_members(const Inst *written, const Inst *read) {
    Layouts first = layouts_create(inst_module(written)),
            second = layouts_create(inst_module(read));
    bool are_same = member_count(written) == member_count(read);
    for (uint32_t member = 0; member < member_count(written) && are_same; member++)
        are_same = member_size(&first, written, member) == member_size(&second, read, member);
    return are_same;
}

// NO_MEMBER for an access to all of them.
static uint32_t accessed_member(const Inst *payload, const Operand *use) {
    PointerPath path = pointer_path(use->def);
    uint32_t member = 0;
    if (variable_store_type(payload)->op != SpvOpTypeStruct)
        return 0;
    return path.count && constant_index(path.indices[0], &member) ? member : NO_MEMBER;
}

static bool is_plain_store(const Operand *use) {
    return use->user->op == SpvOpStore && use_index(use) == 0 && !access_is_volatile(use->user);
}

// False if any member may be read.
static bool mark_read_members(const Inst *payload, bool *is_read) {
    UseVector uses = variable_accesses(payload);
    FOR_EACH (Operand, use, &uses) {
        if (is_plain_store(use) || use->user->op == SpvOpEmitMeshTasksEXT)
            continue;
        if (accessed_member(payload, use) == NO_MEMBER)
            return false;
        is_read[accessed_member(payload, use)] = true;
    }
    return true;
}

bool remove_unread_payload(const Pipeline *pipeline, const Stage *task,
                           const PassOptions *options) {
    const Inst *written = stage_payload(task);
    const Inst *read = stage_payload(pipeline_next_stage(pipeline, task));
    if (options->preserve_interface || !written || (read && !have_same_members(written, read)))
        return false;
    bool *is_read = NEW_ARRAY(task->module->scratch, bool, member_count(written));
    if (!mark_read_members(written, is_read) || (read && !mark_read_members(read, is_read)))
        return false;
    bool changed = false;
    UseVector uses = variable_accesses(written);
    FOR_EACH (Operand, use, &uses) {
        uint32_t member = is_plain_store(use) ? accessed_member(written, use) : NO_MEMBER;
        if (member != NO_MEMBER && !is_read[member]) {
            inst_remove(use->user);
            changed = true;
        }
    }
    return changed;
}
