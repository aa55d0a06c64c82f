// Cuts each input block, or each output block, after the last member that is accessed. The members
// that stay keep their locations. The neighbouring stage must be cut to match.
#include "passes/alter/passes.h"

const char *parse_side_argument(FlagText flag, SideArgument *argument) {
    bool is_input = is_end(parse_word(flag.text, "in"));
    argument->storage_class = is_input ? SpvStorageClassInput : SpvStorageClassOutput;
    return is_input || is_end(parse_word(flag.text, "out")) ? NULL : "it takes in or out";
}

// 0 if the block is used whole. `depth` is the place of the member's index in a chain.
static uint32_t members_used(const Inst *variable, uint32_t depth) {
    uint32_t count = 1;
    FOR_EACH_USE (use, variable) {
        uint32_t index = 0;
        if (!is_access_chain(use->user) || chain_index_count(use->user) <= depth ||
            !constant_index(chain_index(use->user, depth), &index))
            return 0;
        if (index >= count)
            count = index + 1;
    }
    return count;
}

static Inst *first_members(Module *module, const Inst *block, uint32_t count) {
    Inst **members = NEW_ARRAY(module->scratch, Inst *, count);
    uint32_t *numbers = NEW_ARRAY(module->scratch, uint32_t, block->operand_count);
    for (uint32_t at = 0; at < block->operand_count; at++)
        numbers[at] = at < count ? at : NO_MEMBER;
    for (uint32_t at = 0; at < count; at++)
        members[at] = type_element(block, at);
    Inst *shorter = type_new_struct(module, members, count);
    annotations_copy_all(module, block, shorter);
    annotations_renumber_members(shorter, numbers);
    return shorter;
}

// Without a vertex to index, an array of blocks would move the locations of its later elements.
static bool is_per_vertex_everywhere(Module *module, const Inst *variable) {
    FOR_EACH_ENTRY_POINT (entry, module)
        if (!variable_is_per_vertex(entry_point_model(entry), variable))
            return false;
    return true;
}

static bool trim(Module *module, Inst *variable) {
    Inst *type = variable_store_type(variable);
    bool is_arrayed = type->op == SpvOpTypeArray && is_per_vertex_everywhere(module, variable);
    Inst *block = is_arrayed ? type_element(type, 0) : type;
    if (!has_decoration(block, SpvDecorationBlock) || variable_initializer(variable) ||
        has_decoration(variable, SpvDecorationXfbBuffer))
        return false;
    uint32_t count = members_used(variable, is_arrayed);
    if (!count || count == block->operand_count)
        return false;
    Inst *shorter = first_members(module, block, count);
    variable->type =
        type_pointer(module, pointer_storage_class(variable),
                     is_arrayed ? type_array(module, shorter, operand(type, 1)) : shorter);
    return true;
}

bool trim_blocks(Module *module, const PassOptions *options, const SideArgument *argument) {
    bool changed = false;
    FOR_EACH_GLOBAL (variable, module)
        if (!options->preserve_interface && is_variable_in(variable, argument->storage_class))
            changed |= trim(module, variable);
    return changed;
}
