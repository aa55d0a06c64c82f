// Reports stages that no one pipeline layout can serve: a binding with two kinds of resource, and
// push constants that one stage reads as something else than another does.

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

static bool is_descriptor_array(const Inst *variable) {
    return variable_store_type(variable) && type_is_array(variable_store_type(variable));
}

// Two arrays at one binding may be a bindless table, whose elements differ.
static void report_kinds(StageResource earlier, StageResource later) {
    Module *module = later.stage->module;
    Slot slot = variable_slot(later.variable);
    bool is_table = is_descriptor_array(earlier.variable) && is_descriptor_array(later.variable);
    const char *first = inst_describe(module, earlier.variable);
    (is_table ? module_warn : module_error)(
        module, first_use(later.variable),
        "set %u, binding %u is the %s %s in the %s stage, and the %s %s in the %s stage%s",
        slot.set, slot.binding, descriptor_kind_name(descriptor_kind(earlier.variable)), first,
        stage_kind_name(earlier.stage->kind), descriptor_kind_name(descriptor_kind(later.variable)),
        inst_describe(module, later.variable), stage_kind_name(later.stage->kind),
        is_table ? "; that needs a mutable descriptor type" : "");
}

static void compare_images(StageResource earlier, StageResource later) {
    const char *difference = image_difference(descriptor_image_type(earlier.variable),
                                              descriptor_image_type(later.variable));
    Slot slot = variable_slot(later.variable);
    if (difference)
        module_error(later.stage->module, first_use(later.variable),
                     "the %s and %s stages disagree on the %s of the image at set %u, binding %u",
                     stage_kind_name(earlier.stage->kind), stage_kind_name(later.stage->kind),
                     difference, slot.set, slot.binding);
}

// Within a stage, images of several kinds may alias, as long as only the right one is reached.
static void compare_descriptors(const StageResource *users, uint32_t count) {
    const StageResource *first_image = NULL;
    bool has_aliases = false;
    for (const StageResource *user = users; user != users + count; user++) {
        if (!descriptor_kinds_agree(descriptor_kind(users->variable),
                                    descriptor_kind(user->variable))) {
            report_kinds(*users, *user);
            return;
        }
        has_aliases |= user != users && user->stage == user[-1].stage &&
                       descriptor_image_type(user->variable) &&
                       descriptor_image_type(user[-1].variable);
    }
    for (const StageResource *user = users; user != users + count && !has_aliases; user++) {
        if (!descriptor_image_type(user->variable) || is_descriptor_array(user->variable))
            continue;
        if (first_image)
            compare_images(*first_image, *user);
        else
            first_image = user;
    }
}

// Push constants

enum { MAX_PUSHED_BYTES = 4096 };

// A scalar, a vector or a matrix, and the member of the block that it is or is part of.
typedef struct PushedValue {
    const Inst *type;
    uint32_t offset;
    const Inst *block;
    uint32_t member;
} PushedValue;

// What a stage reads at each byte.
typedef struct PushedBytes {
    Layouts layouts;
    const PushedValue **values;
    uint32_t steps_left; // a stride of 0 would put any number of elements within the bytes
} PushedBytes;

static void note_values(PushedBytes *bytes, Placed placed, PushedValue value) {
    if (placed.offset >= MAX_PUSHED_BYTES - value.offset)
        return;
    value.offset += placed.offset;
    if (!type_is_aggregate(placed.type)) {
        value.type = placed.type;
        const PushedValue *kept = arena_copy(bytes->layouts.module->scratch, &value, sizeof value);
        uint64_t end = value.offset + placed_size(&bytes->layouts, placed);
        for (uint32_t at = value.offset; at < end && at < MAX_PUSHED_BYTES; at++)
            bytes->values[at] = kept;
        return;
    }
    for (uint32_t index = 0; index < type_element_count(placed.type) && bytes->steps_left;
         index++) {
        bytes->steps_left--;
        note_values(bytes, placed_part(&bytes->layouts, placed, index), value);
    }
}

static const PushedValue **pushed_values(const Inst *variable) {
    Module *module = inst_module(variable);
    PushedBytes bytes = {layouts_create(module),
                         NEW_ARRAY(module->scratch, const PushedValue *, MAX_PUSHED_BYTES),
                         4 * MAX_PUSHED_BYTES};
    const Inst *block = variable_store_type(variable);
    if (!block || block->op != SpvOpTypeStruct)
        return bytes.values;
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
            note_values(&bytes, placed_member(&bytes.layouts, block, member),
                        (PushedValue){.block = block, .member = member});
    return bytes.values;
}

static const char *value_name(const PushedValue *value) {
    return member_name(value->block, value->member);
}

static const char *describe_value(Arena *arena, const PushedValue *value) {
    const char *type = describe_leaf_type(value->type);
    return value_name(value) ? arena_format(arena, "%s in '%s'", type, value_name(value)) : type;
}

static bool is_name(const char *a, const char *b) {
    return a && b && !strcmp(a, b);
}

static bool has_member_named(const Inst *block, const char *name) {
    for (uint32_t member = 0; member < block->operand_count; member++)
        if (is_name(member_name(block, member), name))
            return true;
    return false;
}

// Signedness may differ. So may the shape of a member that has one name in both stages, and the
// name of one that has one shape, unless the other stage gives that name to another member.
static bool values_agree(const PushedValue *a, const PushedValue *b) {
    if (type_scalar(a->type)->op != type_scalar(b->type)->op ||
        type_width(a->type) != type_width(b->type))
        return false;
    if (is_name(value_name(a), value_name(b)))
        return a->offset == b->offset || a->type->op != b->type->op;
    return a->offset == b->offset && a->type->op == b->type->op &&
           type_element_count(a->type) == type_element_count(b->type) &&
           !has_member_named(a->block, value_name(b)) && !has_member_named(b->block, value_name(a));
}

static void compare_push_constants(StageResource earlier, StageResource later) {
    Module *module = later.stage->module;
    const PushedValue **first = pushed_values(earlier.variable);
    const PushedValue **second = pushed_values(later.variable);
    for (uint32_t at = 0; at < MAX_PUSHED_BYTES; at++) {
        bool is_new = !at || first[at] != first[at - 1] || second[at] != second[at - 1];
        if (!is_new || !first[at] || !second[at] || values_agree(first[at], second[at]))
            continue;
        const char *before = describe_value(module->scratch, first[at]);
        module_error(module, first_use(later.variable),
                     "the push constants disagree at byte %u: the %s stage reads %s, and the %s "
                     "stage reads %s",
                     at, stage_kind_name(earlier.stage->kind), before,
                     stage_kind_name(later.stage->kind),
                     describe_value(module->scratch, second[at]));
        return;
    }
}

// A valid stage has at most one block of them.
static void compare_all_push_constants(const StageResource *users, uint32_t count) {
    for (uint32_t later = 1; later < count && later < STAGE_KIND_COUNT; later++)
        for (uint32_t earlier = 0; earlier < later; earlier++)
            if (users[earlier].stage != users[later].stage)
                compare_push_constants(users[earlier], users[later]);
}

void check_layout(const Pipeline *pipeline, const PassOptions *options) {
    // There each kind of resource has its own bindings.
    if (options->environment.api == API_OPENGL)
        return;
    StageResources resources = pipeline_resources(pipeline);
    for (uint32_t at = 0, count = 0; at < resources.count; at += count) {
        count = resources_at_one_slot(&resources, at);
        const StageResource *users = &resources.items[at];
        (variable_has_slot(users->variable) ? compare_descriptors
                                            : compare_all_push_constants)(users, count);
    }
}
