// Turns a function's instructions into steps. Whatever is unusual in any way stays general.
#include "ir/analysis/cfg.h"
#include "ir/analysis/convergence.h"
#include "ir/core/constants.h"
#include "ir/eval/fold.h"
#include "ir/interpret/steps.h"

// NULL for what has no cells.
static const Shape *refer(const Machine *machine, const Inst *value, Ref *ref) {
    const InstSlot *slot = value && value->type ? slot_of(machine, value) : NULL;
    if (!slot || !slot->shape || (!slot->constant && !slot->first_cell))
        return NULL;
    *ref = (Ref){slot->constant, slot->first_cell, slot->shape->leaf.width,
                 slot->shape->cell_count > 1};
    return slot->shape;
}

// Whether all of its cells are of one kind.
static bool is_flat(const Shape *shape) {
    return shape && shape->cell_count && !type_is_aggregate(shape->type) &&
           shape->leaf.kind <= LEAF_FLOAT;
}

static bool decode_operands(const Machine *machine, Step *step, uint32_t first, uint32_t arity) {
    if (step->inst->operand_count != first + arity)
        return false;
    step->arity = (uint8_t)arity;
    for (uint32_t i = 0; i < arity; i++) {
        const Shape *shape = refer(machine, operand(step->inst, first + i), &step->in[i]);
        if (!is_flat(shape) || (shape->cell_count != 1 && shape->cell_count != step->count))
            return false;
    }
    return true;
}

static StepCode decode_arithmetic(const Machine *machine, Step *step) {
    const Inst *inst = step->inst;
    const Shape *shape = inst->type ? slot_of(machine, inst)->shape : NULL;
    step->operation =
        inst->op == SpvOpExtInst ? glsl_operation(glsl_op(inst)) : core_operation(inst->op);
    if (!step->operation.function || !is_flat(shape) ||
        !decode_operands(machine, step, first_argument(inst), step->operation.arity))
        return STEP_GENERAL;
    if (shape->leaf.kind == LEAF_BOOL)
        return STEP_COMPARE;
    if (step->count == 1 && (inst->op == SpvOpIAdd || inst->op == SpvOpIMul))
        return inst->op == SpvOpIAdd ? STEP_ADD : STEP_MULTIPLY;
    return STEP_LANES;
}

static StepCode decode_select(const Machine *machine, Step *step) {
    const Shape *shapes[3];
    for (uint32_t i = 0; i < 3; i++)
        if (!(shapes[i] = refer(machine, operand(step->inst, i), &step->in[i])))
            return STEP_GENERAL;
    bool fits = shapes[1]->cell_count == step->count && shapes[2]->cell_count == step->count &&
                (shapes[0]->cell_count == 1 || shapes[0]->cell_count == step->count);
    return fits ? STEP_SELECT : STEP_GENERAL;
}

// `first_index` is where literal indices into the source start.
static StepCode decode_copy(const Machine *machine, Step *step, uint32_t first_index) {
    const Inst *inst = step->inst;
    const Shape *shape = refer(machine, operand(inst, 0), step->in);
    uint32_t offset = 0;
    for (uint32_t i = first_index; shape && i < inst->operand_count; i++) {
        if (literal(inst, i) >= shape->length)
            return STEP_GENERAL;
        offset += (uint32_t)shape_part_cell(shape, literal(inst, i));
        shape = shape_part(shape, literal(inst, i));
    }
    if (step->in->constant)
        step->in->constant += offset;
    step->in->cell += offset;
    return shape && shape->cell_count == step->count ? STEP_COPY : STEP_GENERAL;
}

static bool is_between_integers(const Inst *cast) {
    const Inst *from = operand(cast, 0)->type;
    return type_is_int(cast->type) && type_is_int(from) &&
           type_width(from) == type_width(cast->type);
}

// The variable of the invocation that a pointer is, if nothing needs to know of accesses to it.
static const Object *plain_variable(const Machine *machine, const Ref *pointer,
                                    const Shape *shape) {
    const Object *object = pointer->constant && pointer->constant->object < machine->objects.count
                               ? &machine->objects.items[pointer->constant->object]
                               : NULL;
    bool is_plain = object && object->shape == shape && object->residence == IN_INVOCATION &&
                    !pointer->constant->undefined && object->storage_class != SpvStorageClassOutput;
    return is_plain ? object : NULL;
}

static StepCode decode_access(const Machine *machine, Step *step) {
    const Inst *inst = step->inst;
    bool stores = inst->op == SpvOpStore;
    const Shape *pointer = refer(machine, access_pointer(inst), &step->in[1]);
    step->shape = refer(machine, stores ? store_value(inst) : inst, &step->in[0]);
    if (!pointer || !step->shape || pointer->leaf.kind != LEAF_POINTER ||
        access_mask(inst) & SpvMemoryAccessVolatileMask)
        return STEP_GENERAL;
    step->count = step->shape->cell_count;
    const Object *variable = plain_variable(machine, &step->in[1], step->shape);
    if (!variable)
        return stores ? STEP_STORE : STEP_LOAD;
    if (stores)
        step->to = variable->first_cell;
    else
        step->in[0] = (Ref){.cell = variable->first_cell};
    return STEP_COPY;
}

// A pointer that steps as the chain's base does; undefined if that is not known before the run.
static Cell model_base(const Inst *chain, const Ref *base) {
    SpvStorageClass storage_class = pointer_storage_class(chain);
    bool is_own =
        storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate;
    return base->constant ? *base->constant : (Cell){.undefined = !is_own};
}

static StepCode decode_chain(Machine *machine, Step *step) {
    const Inst *chain = step->inst;
    const Shape *base = refer(machine, chain_base(chain), step->in);
    const Shape *shape = pointee_shape(machine, chain_base(chain));
    Cell pointer = base ? model_base(chain, step->in) : UNDEFINED_CELL;
    if (!shape || pointer.undefined || pointer.bits || pointer.object >= machine->objects.count ||
        base->leaf.kind != LEAF_POINTER)
        return STEP_GENERAL;
    step->terms = NEW_ARRAY(machine->arena, Term, MAX_LANE_OPERANDS);
    step->arity = 1;
    for (uint32_t i = 0; i < chain_index_count(chain); i++) {
        uint32_t index = 0;
        if (!constant_index(chain_index(chain, i), &index) || index >= shape->length) {
            // The length of an array in one of several buffers depends on which.
            bool is_runtime = shape->type->op == SpvOpTypeRuntimeArray;
            if (!shape->element || step->arity == MAX_LANE_OPERANDS ||
                (is_runtime && step->arity > 1) ||
                !is_flat(refer(machine, chain_index(chain, i), &step->in[step->arity])))
                return STEP_GENERAL;
            index = 0;
            step->terms[step->arity++] = (Term){
                shape, pointer, pointer_to_part(machine, pointer, shape, 1).bits - pointer.bits,
                shape->length, 0};
        }
        pointer = pointer_to_part(machine, pointer, shape, index);
        shape = shape_part(shape, index);
    }
    step->offset = pointer;
    return STEP_CHAIN;
}

static StepCode decode_operation(Machine *machine, Step *step) {
    const Inst *inst = step->inst;
    switch (inst->op) {
    case SpvOpCopyObject:
    case SpvOpCompositeExtract: return decode_copy(machine, step, EXTRACT_FIRST_INDEX);
    case SpvOpBitcast:
        return is_between_integers(inst) ? decode_copy(machine, step, 1) : STEP_GENERAL;
    case SpvOpSelect: return decode_select(machine, step);
    case SpvOpLoad:
    case SpvOpStore: return decode_access(machine, step);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return decode_chain(machine, step);
    case SpvOpBranch: return STEP_JUMP;
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        if (!is_flat(refer(machine, operand(inst, 0), step->in)))
            machine_refuse(machine, inst);
        return inst->op == SpvOpSwitch ? STEP_SWITCH : STEP_BRANCH;
    case SpvOpFunctionCall: return call_callee(inst)->first ? STEP_CALL : STEP_GENERAL;
    case SpvOpReturn:
    case SpvOpReturnValue: return STEP_RETURN;
    case SpvOpControlBarrier: return STEP_BARRIER;
    case SpvOpDemoteToHelperInvocation:
    case SpvOpIgnoreIntersectionNV:
    case SpvOpTerminateRayNV: return STEP_END;
    default: return inst_has(inst, TRAIT_TERMINATOR) ? STEP_END : decode_arithmetic(machine, step);
    }
}

const Inst *descriptor_picked_by(const Inst *inst) {
    bool passes_it_on =
        inst->type && (type_contains(inst->type, CONTAINS_HANDLE) || type_is_pointer(inst->type));
    if (passes_it_on || !inst->operand_count || !operand(inst, 0) || inst->op == SpvOpReturnValue ||
        !needs_uniform_index(operand(inst, 0)))
        return NULL;
    return operand(inst, 0);
}

static bool needs_company(const Machine *machine, const Inst *inst) {
    return is_subgroup_operation(inst) || is_collective(inst) || inst_has(inst, TRAIT_DERIVATIVE) ||
           (machine->runs_in_lockstep && inst_has(inst, TRAIT_ATOMIC)) ||
           (machine->picks_descriptors && descriptor_picked_by(inst));
}

static void decode_inst(Machine *machine, Step *step, const Inst *inst) {
    const InstSlot *slot = slot_of(machine, inst);
    *step = (Step){.inst = inst, .to = slot->first_cell};
    if (slot->shape) {
        step->count = slot->shape->cell_count;
        step->width = slot->shape->leaf.width;
    }
    step->code = step->inner = (uint8_t)decode_operation(machine, step);
    if (step->code >= STEP_JUMP)
        return;
    if (needs_company(machine, inst))
        step->code = STEP_MEET;
    else if (needs_float_rules(machine, inst))
        step->code = STEP_FLOAT_RULES;
}

// Each terminator has its step as the `start` of its slot.
static void decode_block(Machine *machine, const Block *block) {
    const Inst *body = block->first;
    while (body->op == SpvOpPhi)
        body = body->next;
    uint32_t count = block->last->position - body->position + 1;
    Step *step = UNINITIALIZED_ARRAY(machine->arena, Step, count);
    slot_of(machine, block->label)->start = step;
    for (const Inst *inst = body; inst; inst = inst->next)
        decode_inst(machine, step++, inst);
    slot_of(machine, block->last)->start = --step;
    step->edges = NEW_ARRAY(machine->arena, Edge *, block->last->operand_count);
}

static bool phis_feed_each_other(const Block *block) {
    FOR_EACH_PHI (phi, block)
        FOR_EACH_ID_OPERAND (use, phi)
            if (use->def->op == SpvOpPhi && use->def->block == block && use->def != phi)
                return true;
    return false;
}

// `edges` maps each predecessor's label to its edge. If phis feed each other, the first round
// takes all values to the room behind the phis, and the second takes them from there.
static void add_moves(Machine *machine, const Block *block, const InstMap *edges) {
    uint32_t rounds = phis_feed_each_other(block) ? 2 : 1;
    for (uint32_t round = 0; round < rounds; round++) {
        FOR_EACH_PHI (phi, block) {
            const InstSlot *slot = slot_of(machine, phi);
            uint32_t count = slot->shape->cell_count, room = slot->first_cell + count;
            for (uint32_t i = 0; i < phi_count(phi); i++) {
                Edge *edge = inst_map_get(edges, phi_block(phi, i)->label);
                Move move = {{.cell = room}, round + 1 < rounds ? room : slot->first_cell, count};
                const Shape *shape =
                    round ? slot->shape : refer(machine, phi_value(phi, i), &move.from);
                if (!edge || !shape || shape->cell_count != count)
                    machine_refuse(machine, phi);
                PUSH(machine->arena, &edge->moves, move);
                edge->cost += count / CELLS_PER_STEP;
            }
        }
    }
}

static void decode_edges_to(Machine *machine, const Block *block, InstMap *edges) {
    inst_map_clear(edges);
    FOR_EACH_USE (use, block->label) {
        if (!inst_has(use->user, TRAIT_TERMINATOR))
            continue;
        const Block *from = use->user->block;
        Edge *edge = inst_map_get(edges, from->label);
        if (!edge) {
            edge = NEW(machine->arena, Edge);
            *edge = (Edge){slot_of(machine, block->label), block->label->index, block_cost(block),
                           .is_back = from->order >= block->order};
            inst_map_set(edges, from->label, edge);
        }
        slot_of(machine, use->user)->start->edges[use_index(use)] = edge;
    }
    add_moves(machine, block, edges);
}

void function_decode(Machine *machine, Function *function) {
    FOR_EACH_BLOCK (block, function)
        decode_block(machine, block);
    InstMap edges = inst_map_create(machine->module);
    FOR_EACH_BLOCK (block, function)
        decode_edges_to(machine, block, &edges);
}
