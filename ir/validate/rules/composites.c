// Making composites and taking them apart.
#include "ir/validate/rules/chapters.h"

static const char wrong_count[] = "part-count: it needs one operand for each part of its type";
static const char wrong_part[] = "part-type: an operand is not of the type of its part";

static bool replicates(const Instruction *inst) {
    return inst->op == SpvOpConstantCompositeReplicateEXT ||
           inst->op == SpvOpSpecConstantCompositeReplicateEXT ||
           inst->op == SpvOpCompositeConstructReplicateEXT;
}

static Breach check_replicated(Checker *checker, const Instruction *inst) {
    const Instruction *type = inst->type;
    uint32_t count = type->op == SpvOpTypeStruct ? type->count : 1;
    for (uint32_t i = 0; i < count && spend(checker, 1); i++)
        if (part_of(type, i) != arg_type(inst, 0))
            return wrong_part;
    return NULL;
}

Breach check_parts(Checker *checker, const Instruction *inst) {
    const Instruction *type = inst->type;
    bool is_constant = is(inst, IS_CONSTANT);
    if (!is_composite(type) || type->op == SpvOpTypeRuntimeArray)
        return breach_or_doubt(checker, inst, !is_composite(type) || !is_constant,
                               "composite-type: its type must be a composite of a known size");
    if (replicates(inst))
        return check_replicated(checker, inst);
    uint64_t count = 1;
    bool has_count = type->shape & SHAPE_COOPERATIVE || part_count(type, &count);
    if (has_count && count != inst->count)
        return breach_or_doubt(checker, inst,
                               type->op != SpvOpTypeArray || !is_constant ||
                                   fits(arg_type(type, COMPOSITE_LENGTH), INT32),
                               wrong_count);
    FOR_EACH_ARG (part, at, inst)
        if (part->type != part_of(type, at))
            return breach_or_doubt(checker, inst, has_count || is_constant, wrong_part);
    return NULL;
}

Breach check_construct(Checker *checker, const Instruction *inst) {
    if (inst->type->op != SpvOpTypeVector || replicates(inst))
        return check_parts(checker, inst);
    uint32_t lanes = 0;
    FOR_EACH_ARG (part, at, inst) {
        if (!fits(part->type, PLAIN_VALUES) || component_of(part->type) != element_of(inst->type))
            return wrong_part;
        lanes += lanes_of(part->type);
    }
    return inst->count > 1 && lanes == lanes_of(inst->type) ? NULL : wrong_count;
}

static Breach check_path(const Instruction *inst, uint32_t composite, const Instruction *wanted) {
    enum { MAX_INDICES = 255 };
    const Instruction *type = arg_type(inst, composite);
    if (inst->count == composite + 1 || inst->count > composite + 1 + MAX_INDICES)
        return "index-count: it needs between 1 and 255 indices";
    for (uint32_t at = composite + 1; at < inst->count; at++) {
        uint64_t count = 0;
        if (!is_composite(type) || (part_count(type, &count) && inst->words[at] >= count))
            return "index-range: an index selects no part of a composite";
        type = part_of(type, inst->words[at]);
    }
    return type == wanted ? NULL : "index-type: its indices lead to a part of another type";
}

Breach check_extract(Checker *checker, const Instruction *inst) {
    (void)checker;
    return check_path(inst, 0, inst->type);
}

Breach check_insert(Checker *checker, const Instruction *inst) {
    (void)checker;
    return check_path(inst, 1, arg_type(inst, 0));
}

Breach check_shuffle(Checker *checker, const Instruction *inst) {
    (void)checker;
    for (uint32_t at = 0; at < 2; at++)
        if (arg_type(inst, at)->op != SpvOpTypeVector ||
            element_of(arg_type(inst, at)) != element_of(inst->type))
            return "shuffle-vectors: it needs two vectors with the components of its result";
    uint32_t available = lanes_of(arg_type(inst, 0)) + lanes_of(arg_type(inst, 1));
    bool selects = inst->count - 2U == lanes_of(inst->type);
    for (uint32_t at = 2; at < inst->count; at++)
        selects &= inst->words[at] < available || inst->words[at] == UINT32_MAX;
    return selects ? NULL
                   : "shuffle-components: it must select one existing component for each of its "
                     "result's";
}

Breach check_copy_logical(Checker *checker, const Instruction *inst) {
    return arg_type(inst, 0) != inst->type &&
                   have_same_parts(checker, arg_type(inst, 0), inst->type)
               ? NULL
               : "copy-logical: its operand must be of another type, with the same parts";
}
