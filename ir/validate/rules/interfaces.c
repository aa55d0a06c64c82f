// The variables that an entry point lists, against those that it uses.
#include "ir/validate/environments/vulkan/vulkan.h"
#include "ir/validate/rules/chapters.h"

static bool belongs_in_interface(const Checker *checker, const Instruction *variable) {
    return is_at_least(checker, 4) ? !variable->block
                                   : is_input_or_output(storage_of(variable->type));
}

static Breach mark_listed(Checker *checker, const Instruction *entry, uint32_t mark) {
    for (uint32_t at = interface_start(entry); at < entry->count; at++) {
        Instruction *variable = entry->ids[at];
        if (variable->op != SpvOpVariable || !belongs_in_interface(checker, variable))
            return breach(checker,
                          "interface-variable: %%%u is not a variable that belongs in an interface",
                          variable->id);
        if (variable->mark == mark && is_at_least(checker, 4))
            return breach(checker, "interface-repeated: it lists %%%u twice", variable->id);
        variable->mark = mark;
    }
    return NULL;
}

static Breach check_used(Checker *checker, const Instruction *entry, uint32_t listed) {
    Body **reached = checker->call_order; // which has served its purpose
    uint32_t count = 0, mark = new_mark(checker);
    const Instruction *push_constants = NULL;
    reached[count++] = body_of(arg(entry, ENTRY_FUNCTION));
    reached[0]->mark = mark;
    for (uint32_t i = 0;
         i < count && spend(checker, reached[i]->globals.count + reached[i]->callees.count); i++) {
        FOR_EACH (const Instruction, variable, &reached[i]->globals) {
            if (variable->mark != listed && belongs_in_interface(checker, variable))
                return breach(checker, "interface-missing: it uses %%%u, but does not list it",
                              variable->id);
            if (storage_of(variable->type) != SpvStorageClassPushConstant || !checker->is_vulkan)
                continue;
            if (push_constants && push_constants != variable)
                return "push-constants-used: in Vulkan, an entry point uses one push constant "
                       "block at most";
            push_constants = variable;
        }
        FOR_EACH (Body, callee, &reached[i]->callees)
            if (callee->mark != mark)
                (reached[count++] = callee)->mark = mark;
    }
    return NULL;
}

typedef struct Tally {
    uint32_t built_in_inputs, built_in_outputs, payloads;
    uint32_t shared, shared_blocks, aliased_blocks;
} Tally;

static Breach check_for_meshes(Checker *checker, const Instruction *entry,
                               const Instruction *variable) {
    Stages stages = body_of(arg(entry, ENTRY_FUNCTION))->stages;
    SpvStorageClass storage = storage_of(variable->type);
    Stages wrong = 0;
    if (decorated(variable, DECORATION(PerPrimitiveEXT)))
        wrong = stages & ((storage != SpvStorageClassInput ? FRAGMENT : 0) |
                          (storage != SpvStorageClassOutput ? MESH : 0));
    if (wrong)
        return breach_or_doubt(
            checker, entry, checker->common_stages & wrong,
            "per-primitive: PerPrimitiveEXT is for a mesh's outputs and a fragment's inputs");
    if (stages & MESH && storage == SpvStorageClassOutput &&
        !decorated(variable, DECORATION(BuiltIn)) &&
        pointee_of(variable->type)->op != SpvOpTypeArray)
        return breach_or_doubt(checker, entry, checker->common_stages & MESH,
                               "mesh-output-array: a mesh shader's outputs must be arrays");
    return NULL;
}

static Breach count_listed(Checker *checker, const Instruction *entry, const Instruction *variable,
                           Tally *tally) {
    const Instruction *type = pointee_of(variable->type);
    SpvStorageClass storage = storage_of(variable->type);
    bool is_struct = type->op == SpvOpTypeStruct;
    if (is_struct && decorated(type, DECORATION(BuiltIn))) {
        if (!decorated(type, DECORATION(Block)))
            return "built-in-block: a struct of built-ins must be a Block";
        tally->built_in_inputs += storage == SpvStorageClassInput;
        tally->built_in_outputs += storage == SpvStorageClassOutput;
    }
    bool may_have_offsets =
        ENABLES(checker, MeshShadingNV) ||
        (storage == SpvStorageClassOutput && ENABLES(checker, TransformFeedback));
    if (is_struct && is_input_or_output(storage) && decorated(type, DECORATION(Offset)) &&
        !may_have_offsets)
        return breach_or_doubt(checker, entry,
                               !(type->details->own.kinds & DECORATION(Offset)) &&
                                   !decorated(type, DECORATION(PerTaskNV)) &&
                                   !decorated(variable, DECORATION(PerTaskNV)),
                               "interface-offset: members of an input or an output have an Offset "
                               "only for transform feedback");
    tally->payloads += storage == SpvStorageClassTaskPayloadWorkgroupEXT;
    if (storage == SpvStorageClassWorkgroup) {
        if (is_struct && !is_block(type) && holds(type, HOLDS_BLOCK))
            doubt(checker, entry, "a Workgroup variable has a block inside it");
        tally->shared++;
        tally->shared_blocks += is_struct && decorated(type, DECORATION(Block));
        tally->aliased_blocks += is_struct && decorated(variable, DECORATION(Aliased));
    }
    return ENABLES(checker, MeshShadingEXT) ? check_for_meshes(checker, entry, variable) : NULL;
}

static Breach check_listed(Checker *checker, const Instruction *entry) {
    Tally tally = {0};
    for (uint32_t at = interface_start(entry); at < entry->count; at++) {
        Breach found = count_listed(checker, entry, entry->ids[at], &tally);
        if (found)
            return found;
    }
    if (tally.built_in_inputs > 1 || tally.built_in_outputs > 1 || tally.payloads > 1)
        return "interface-single: it may list one task payload, and one block of built-ins each "
               "way";
    if (tally.shared_blocks && (!ENABLES(checker, WorkgroupMemoryExplicitLayoutKHR) ||
                                tally.shared_blocks != tally.shared ||
                                (tally.shared > 1 && tally.aliased_blocks != tally.shared)))
        return "workgroup-blocks: Workgroup blocks need WorkgroupMemoryExplicitLayoutKHR, no other "
               "Workgroup variable, and Aliased if there are several";
    if (body_of(arg(entry, ENTRY_FUNCTION))->entry_point_count > 1 &&
        (tally.built_in_inputs || tally.built_in_outputs || tally.payloads || tally.shared_blocks))
        return doubt(checker, entry, "it shares its function and a block with another entry point");
    return NULL;
}

static Breach check_interface(Checker *checker, const Instruction *entry) {
    uint32_t listed = new_mark(checker);
    Breach found = mark_listed(checker, entry, listed);
    found = found ? found : check_used(checker, entry, listed);
    found = found ? found : check_listed(checker, entry);
    return !found && checker->is_vulkan ? check_vulkan_interface(checker, entry) : found;
}

void check_interfaces(Checker *checker) {
    FOR_EACH (const Instruction, entry, &checker->entry_points)
        report(checker, entry, check_interface(checker, entry));
}
