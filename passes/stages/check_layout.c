// Reports stages that no one pipeline layout can serve: a binding with two kinds of resource, and
// push constants that one stage reads as other numbers than another does.
//
// Variables that alias within one stage are left alone, as a bindless table is declared so.

#include "passes/stages/descriptor_kinds.h"
#include "passes/stages/link.h"
#include "passes/stages/passes.h"

static const Inst *first_use(const Inst *variable) {
    const Inst *user = variable;
    FOR_EACH_USE (use, variable)
        user = use->user;
    return user;
}

// Descriptors

// NULL if one view can serve both.
static const char *image_difference(const Inst *a, const Inst *b) {
    if (literal(a, IMAGE_DIM) != literal(b, IMAGE_DIM) ||
        literal(a, IMAGE_ARRAYED) != literal(b, IMAGE_ARRAYED))
        return "dimensions";
    if (literal(a, IMAGE_MULTISAMPLED) != literal(b, IMAGE_MULTISAMPLED))
        return "sample count";
    if (operand(a, IMAGE_SAMPLED_TYPE)->op != operand(b, IMAGE_SAMPLED_TYPE)->op)
        return "texel type";
    uint32_t first = literal(a, IMAGE_FORMAT), second = literal(b, IMAGE_FORMAT);
    return first && second && first != second ? "format" : NULL;
}

// The elements of an array may be images of different kinds.
static const Inst *single_image_type(const Inst *variable) {
    const Inst *image = descriptor_image_type(variable);
    return image && !type_is_array(variable_store_type(variable)) ? image : NULL;
}

static void compare_descriptors(StageResource earlier, StageResource later) {
    Module *module = later.stage->module;
    DescriptorKind first = descriptor_kind(earlier.variable);
    DescriptorKind second = descriptor_kind(later.variable);
    const Inst *a = single_image_type(earlier.variable), *b = single_image_type(later.variable);
    Slot slot = variable_slot(later.variable);
    if (!descriptor_kinds_agree(first, second))
        module_error(module, first_use(later.variable),
                     "set %u, binding %u is the %s %s in the %s stage, and the %s %s in the %s "
                     "stage",
                     slot.set, slot.binding, descriptor_kind_name(first),
                     inst_describe(module, earlier.variable), stage_kind_name(earlier.stage->kind),
                     descriptor_kind_name(second), inst_describe(module, later.variable),
                     stage_kind_name(later.stage->kind));
    else if (a && b && image_difference(a, b))
        module_error(module, first_use(later.variable),
                     "the %s and %s stages disagree on the %s of the image at set %u, binding %u",
                     stage_kind_name(earlier.stage->kind), stage_kind_name(later.stage->kind),
                     image_difference(a, b), slot.set, slot.binding);
}

// Push constants

enum { MAX_PUSHED_BYTES = 4096 };

typedef struct PushedNumber {
    const Inst *type;
    uint32_t offset;
    const Inst *block;
    uint32_t member;
} PushedNumber;

// What a stage reads at each byte.
typedef struct PushedBytes {
    Layouts layouts;
    const PushedNumber **numbers;
    uint32_t steps_left; // a stride of 0 would put any number of elements within the bytes
} PushedBytes;

static void note_numbers(PushedBytes *bytes, Placed placed, PushedNumber number) {
    if (placed.offset >= MAX_PUSHED_BYTES - number.offset)
        return;
    number.offset += placed.offset;
    if (!type_is_composite(placed.type)) {
        number.type = placed.type;
        const PushedNumber *kept =
            arena_copy(bytes->layouts.module->scratch, &number, sizeof number);
        uint64_t end = number.offset + placed_size(&bytes->layouts, placed);
        for (uint32_t at = number.offset; at < end && at < MAX_PUSHED_BYTES; at++)
            bytes->numbers[at] = kept;
    }
    for (uint32_t index = 0; index < type_element_count(placed.type) && bytes->steps_left;
         index++) {
        bytes->steps_left--;
        note_numbers(bytes, placed_part(&bytes->layouts, placed, index), number);
    }
}

static const PushedNumber **pushed_numbers(const Inst *variable) {
    Module *module = inst_module(variable);
    PushedBytes bytes = {layouts_create(module),
                         NEW_ARRAY(module->scratch, const PushedNumber *, MAX_PUSHED_BYTES),
                         4 * MAX_PUSHED_BYTES};
    const Inst *block = variable_store_type(variable);
    if (!block || block->op != SpvOpTypeStruct)
        return bytes.numbers;
    bool *is_read = NEW_ARRAY(module->scratch, bool, block->operand_count), reads_all = false;
    FOR_EACH_USE (use, variable) {
        uint32_t member = 0;
        if (is_access_chain(use->user) && chain_index_count(use->user) &&
            constant_index(chain_index(use->user, 0), &member))
            is_read[member] = true;
        else
            reads_all = true;
    }
    for (uint32_t member = 0; member < block->operand_count; member++)
        if (is_read[member] || reads_all)
            note_numbers(&bytes, placed_member(&bytes.layouts, block, member),
                         (PushedNumber){.block = block, .member = member});
    return bytes.numbers;
}

static const char *describe_number(Arena *arena, const PushedNumber *number) {
    const char *name = member_name(number->block, number->member);
    const char *type = describe_leaf_type(number->type);
    return name ? arena_format(arena, "%s in '%s'", type, name) : type;
}

// Signed and unsigned integers agree on all values that both can have.
static bool numbers_agree(const PushedNumber *a, const PushedNumber *b) {
    return a->offset == b->offset && a->type->op == b->type->op &&
           type_width(a->type) == type_width(b->type);
}

static void compare_push_constants(StageResource earlier, StageResource later) {
    Module *module = later.stage->module;
    const PushedNumber **first = pushed_numbers(earlier.variable);
    const PushedNumber **second = pushed_numbers(later.variable);
    for (uint32_t at = 0; at < MAX_PUSHED_BYTES; at++) {
        if (!first[at] || !second[at] || numbers_agree(first[at], second[at]))
            continue;
        const char *before = describe_number(module->scratch, first[at]);
        module_error(module, first_use(later.variable),
                     "the push constants disagree at byte %u: the %s stage reads %s, and the %s "
                     "stage reads %s",
                     at, stage_kind_name(earlier.stage->kind), before,
                     stage_kind_name(later.stage->kind),
                     describe_number(module->scratch, second[at]));
        return;
    }
}

// The users of a slot

// The first variable of each stage stands for it.
static void compare_stages(const StageResource *users, uint32_t count) {
    StageResource firsts[STAGE_KIND_COUNT];
    uint32_t stage_count = 0;
    for (uint32_t at = 0; at < count; at++)
        if (!at || users[at].stage != users[at - 1].stage)
            firsts[stage_count++] = users[at];
    for (uint32_t later = 1; later < stage_count; later++)
        for (uint32_t earlier = 0; earlier < later; earlier++)
            (variable_has_slot(users->variable) ? compare_descriptors : compare_push_constants)(
                firsts[earlier], firsts[later]);
}

void check_layout(const Pipeline *pipeline) {
    StageResources resources = pipeline_resources(pipeline);
    for (uint32_t at = 0, count = 0; at < resources.count; at += count) {
        count = resources_at_one_slot(&resources, at);
        compare_stages(&resources.items[at], count);
    }
}
