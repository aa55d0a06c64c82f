// Edits add globals at the end and retarget old ones freely. This restores a valid order.
#include "ir/edit/settle.h"

#include "ir/core/annotations.h"
#include "ir/core/debug_info.h"

typedef struct Frame {
    Inst *inst;
    uint32_t next_operand;
} Frame;

typedef struct Ordering {
    Block *globals;
    uint32_t placed, declared;
    VECTOR(Frame) stack;
} Ordering;

static bool must_precede(const Ordering *ordering, const Inst *def, const Inst *user) {
    if (!def || inst_is_marked(def, ordering->placed) || def->block != ordering->globals)
        return false;
    if (inst_is_marked(def, ordering->declared) && inst_has(user, TRAIT_TYPE))
        return false;
    // Debug instructions may refer forward to each other, and come in a valid order already.
    return !inst_has(def, TRAIT_DEBUG) || is_debug(def, DEBUG_INFO_NONE);
}

static Inst *next_missing(const Ordering *ordering, Frame *frame) {
    Inst *inst = frame->inst;
    if (must_precede(ordering, inst->type, inst))
        return inst->type;
    for (; frame->next_operand < inst->operand_count; frame->next_operand++)
        if (must_precede(ordering, operand(inst, frame->next_operand), inst))
            return operand(inst, frame->next_operand);
    return NULL;
}

static void hoist_dependencies(Ordering *ordering, Inst *user, Inst *before) {
    Frame frame = {user, 0};
    for (;;) {
        Inst *missing = next_missing(ordering, &frame);
        if (missing) {
            inst_mark(missing, ordering->placed, NULL);
            PUSH(ordering->globals->module->scratch, &ordering->stack, frame);
            frame = (Frame){missing, 0};
        } else if (ordering->stack.count) {
            inst_move(ordering->globals, before, frame.inst);
            frame = POP(&ordering->stack);
        } else {
            return;
        }
    }
}

// A constant that gives a type's stride or a member's offset must come before the type.
static void hoist_decoration_ids(Ordering *ordering, Inst *type) {
    FOR_EACH_ANNOTATION (annotation, type)
        if (annotation->ids && inst_resolve_operands(annotation->ids))
            hoist_dependencies(ordering, annotation->ids, type);
}

static bool follows_its_needs(const Ordering *ordering, const Inst *inst) {
    bool follows = !inst->type || inst_is_marked(inst->type, ordering->placed);
    FOR_EACH_ID_OPERAND (use, inst)
        follows &= inst_is_marked(use->def, ordering->placed);
    return follows;
}

void module_order_globals(Module *module) {
    Ordering ordering = {.globals = module_globals(module)};
    ordering.placed = module_new_mark(module);
    ordering.declared = module_new_mark(module);
    for (Inst *inst = ordering.globals->first; inst; inst = inst->next) {
        bool is_in_order = follows_its_needs(&ordering, inst);
        inst_mark_only(inst, ordering.placed);
        if (module->has_decoration_ids && inst_has(inst, TRAIT_TYPE))
            hoist_decoration_ids(&ordering, inst);
        if (is_in_order)
            continue;
        if (inst->op != SpvOpTypeForwardPointer)
            hoist_dependencies(&ordering, inst, inst);
        else if (!inst_is_marked(operand(inst, 0), ordering.placed))
            inst_mark(operand(inst, 0), ordering.declared, NULL);
    }
}
