// Operations among the invocations of a subgroup that have met at one instruction.
#include "ir/base/bits.h"
#include "ir/interpret/machine.h"

#include <math.h>

typedef struct Meeting {
    Machine *machine;
    const Inst *inst;
    Invocation *const *active;
    uint64_t mask;  // of the active lanes
    uint32_t lane;  // whose result is being worked out
    uint32_t first; // operand after the scope
} Meeting;

static bool has_scope(const Inst *inst) {
    return (inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap) ||
           inst->op == SpvOpGroupNonUniformRotateKHR;
}

bool is_subgroup_operation(const Inst *inst) {
    switch (inst->op) {
    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR:
    case SpvOpSubgroupAllEqualKHR:
    case SpvOpSubgroupReadInvocationKHR: return true;
    default: return has_scope(inst);
    }
}

static bool is_active(const Meeting *meeting, uint64_t lane) {
    return lane < MAX_SUBGROUP_SIZE && meeting->active[lane];
}

// Operands are numbered from the one after the scope.
static Value lane_operand(const Meeting *meeting, uint64_t lane, uint32_t index) {
    meeting->machine->invocation = meeting->active[lane];
    return operand_value(meeting->machine, meeting->inst, meeting->first + index);
}

static Cell own_scalar(const Meeting *meeting, uint32_t index) {
    return value_lane(lane_operand(meeting, meeting->lane, index), 0);
}

static Cell read_other_lane(const Meeting *meeting, uint32_t component) {
    Cell selector =
        meeting->inst->operand_count > meeting->first + 1 ? own_scalar(meeting, 1) : (Cell){0};
    uint64_t lane = meeting->lane;
    uint64_t source = selector.bits;
    switch (meeting->inst->op) {
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpSubgroupFirstInvocationKHR: source = lowest_set_bit(meeting->mask); break;
    case SpvOpGroupNonUniformShuffleXor: source ^= lane; break;
    case SpvOpGroupNonUniformShuffleUp: source = lane - source; break;
    case SpvOpGroupNonUniformShuffleDown: source += lane; break;
    case SpvOpGroupNonUniformQuadBroadcast: source += source < 4 ? lane / 4 * 4 : 64; break;
    case SpvOpGroupNonUniformQuadSwap: source = lane ^ (source + 1); break;
    case SpvOpGroupNonUniformRotateKHR: {
        uint64_t size = meeting->inst->operand_count > 3 ? own_scalar(meeting, 2).bits
                                                         : subgroup_size(meeting->machine);
        source = ((lane + source) & (size - 1)) + (lane & ~(size - 1));
        break;
    }
    default: break;
    }
    if (selector.undefined || !is_active(meeting, source)) {
        note_trouble(meeting->machine, selector.sources | meeting->machine->subgroup_size.sources);
        return UNDEFINED_CELL;
    }
    return value_lane(lane_operand(meeting, source, 0), component);
}

// The active lanes whose predicate is true.
static Cell ballot(const Meeting *meeting) {
    Cell votes = {0};
    for (uint32_t lane = 0; lane < subgroup_size(meeting->machine); lane++) {
        if (!is_active(meeting, lane))
            continue;
        Cell vote = value_lane(lane_operand(meeting, lane, 0), 0);
        votes.bits |= (vote.bits & 1) << lane;
        votes.sources |= vote.sources;
        votes.undefined |= vote.undefined;
    }
    return votes;
}

static Cell all_equal(const Meeting *meeting) {
    Value own = lane_operand(meeting, meeting->lane, 0);
    Leaf leaf = own.shape->leaf;
    Cell result = {.bits = true};
    for (uint32_t lane = 0; lane < subgroup_size(meeting->machine); lane++)
        for (uint32_t i = 0; is_active(meeting, lane) && i < own.shape->cell_count; i++) {
            Cell equal =
                combine_scalars(leaf.kind == LEAF_FLOAT ? SpvOpFOrdEqual : SpvOpIEqual, 0, leaf,
                                own.cells[i], lane_operand(meeting, lane, 0).cells[i]);
            result.bits &= equal.bits;
            result.undefined |= equal.undefined;
        }
    return result;
}

static uint64_t ballot_bits(Value vector) {
    return value_lane(vector, 0).bits | value_lane(vector, 1).bits << 32;
}

static uint64_t partition(const Meeting *meeting) {
    return ballot_bits(lane_operand(meeting, meeting->lane, 2));
}

// The lanes that a reduction or a scan takes in.
static uint64_t lanes_in_scan(const Meeting *meeting) {
    uint64_t own = (uint64_t)1 << meeting->lane;
    switch (literal(meeting->inst, meeting->first)) {
    case SpvGroupOperationReduce: return UINT64_MAX;
    case SpvGroupOperationInclusiveScan: return own | (own - 1);
    case SpvGroupOperationExclusiveScan: return own - 1;
    case SpvGroupOperationClusteredReduce: {
        uint64_t size = own_scalar(meeting, 2).bits;
        if (size && size <= MAX_SUBGROUP_SIZE)
            return width_mask((uint32_t)size) << meeting->lane / size * size;
        return UINT64_MAX;
    }
    case SpvGroupOperationPartitionedReduceNV: return partition(meeting);
    case SpvGroupOperationPartitionedInclusiveScanNV: return partition(meeting) & (own | (own - 1));
    case SpvGroupOperationPartitionedExclusiveScanNV: return partition(meeting) & (own - 1);
    default: machine_refuse(meeting->machine, meeting->inst);
    }
}

static Cell inspect_ballot(const Meeting *meeting) {
    SpvOp op = (SpvOp)meeting->inst->op;
    Value vector = lane_operand(meeting, meeting->lane, op == SpvOpGroupNonUniformBallotBitCount);
    uint32_t size = subgroup_size(meeting->machine);
    uint64_t bits = ballot_bits(vector) & width_mask(size);
    bool undefined =
        value_lane(vector, 0).undefined || (size > 32 && value_lane(vector, 1).undefined);
    switch (op) {
    case SpvOpGroupNonUniformInverseBallot: bits = bits >> meeting->lane & 1; break;
    case SpvOpGroupNonUniformBallotBitExtract: {
        Cell index = own_scalar(meeting, 1);
        undefined |= index.undefined || index.bits >= size;
        bits = bits >> index.bits % 64 & 1;
        break;
    }
    case SpvOpGroupNonUniformBallotBitCount:
        bits = count_set_bits(bits & lanes_in_scan(meeting));
        break;
    default:
        if (!bits)
            return UNDEFINED_CELL;
        bits = (uint64_t)(op == SpvOpGroupNonUniformBallotFindLSB ? lowest_set_bit(bits)
                                                                  : highest_set_bit(bits));
    }
    return (Cell){.bits = bits, .undefined = undefined};
}

typedef struct Reduction {
    SpvOp op;
    enum GLSLstd450 glsl;
    uint64_t identity;
} Reduction;

static Reduction reduction_of(SpvOp op, uint32_t width) {
    uint64_t ones = width_mask(width);
    switch (op) {
    case SpvOpGroupNonUniformIAdd: return (Reduction){SpvOpIAdd, 0, 0};
    case SpvOpGroupNonUniformFAdd: return (Reduction){SpvOpFAdd, 0, 0};
    case SpvOpGroupNonUniformIMul: return (Reduction){SpvOpIMul, 0, 1};
    case SpvOpGroupNonUniformFMul: return (Reduction){SpvOpFMul, 0, float_to_bits(1, width)};
    case SpvOpGroupNonUniformSMin: return (Reduction){SpvOpExtInst, GLSLstd450SMin, ones >> 1};
    case SpvOpGroupNonUniformUMin: return (Reduction){SpvOpExtInst, GLSLstd450UMin, ones};
    case SpvOpGroupNonUniformSMax:
        return (Reduction){SpvOpExtInst, GLSLstd450SMax, ones ^ ones >> 1};
    case SpvOpGroupNonUniformUMax: return (Reduction){SpvOpExtInst, GLSLstd450UMax, 0};
    case SpvOpGroupNonUniformFMin:
        return (Reduction){SpvOpExtInst, GLSLstd450NMin, float_to_bits(INFINITY, width)};
    case SpvOpGroupNonUniformFMax:
        return (Reduction){SpvOpExtInst, GLSLstd450NMax, float_to_bits(-INFINITY, width)};
    case SpvOpGroupNonUniformBitwiseAnd:
    case SpvOpGroupNonUniformLogicalAnd: return (Reduction){SpvOpBitwiseAnd, 0, ones};
    case SpvOpGroupNonUniformBitwiseOr:
    case SpvOpGroupNonUniformLogicalOr: return (Reduction){SpvOpBitwiseOr, 0, 0};
    default: return (Reduction){SpvOpBitwiseXor, 0, 0};
    }
}

static Cell reduce(const Meeting *meeting, uint32_t component, Leaf leaf) {
    Reduction reduction = reduction_of((SpvOp)meeting->inst->op, leaf.width);
    Cell total = {.bits = reduction.identity};
    for (uint64_t lanes = meeting->mask & lanes_in_scan(meeting); lanes; lanes &= lanes - 1) {
        Value value = lane_operand(meeting, lowest_set_bit(lanes), 1);
        total = combine_scalars(reduction.op, reduction.glsl, leaf, total,
                                value_lane(value, component));
    }
    return total;
}

static Cell vote(const Meeting *meeting, uint32_t component) {
    Cell votes = ballot(meeting);
    switch (meeting->inst->op) {
    case SpvOpGroupNonUniformAll:
    case SpvOpSubgroupAllKHR: votes.bits = votes.bits == meeting->mask; return votes;
    case SpvOpGroupNonUniformAny:
    case SpvOpSubgroupAnyKHR: votes.bits = votes.bits != 0; return votes;
    default: votes.bits = component < 2 ? votes.bits >> 32 * component : 0; return votes;
    }
}

static Cell result_component(const Meeting *meeting, uint32_t component, Leaf leaf) {
    SpvOp op = (SpvOp)meeting->inst->op;
    if (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor)
        return reduce(meeting, component, leaf);
    if (op >= SpvOpGroupNonUniformInverseBallot && op <= SpvOpGroupNonUniformBallotFindMSB)
        return inspect_ballot(meeting);
    switch (op) {
    case SpvOpGroupNonUniformElect:
        return (Cell){.bits = meeting->lane == lowest_set_bit(meeting->mask)};
    case SpvOpGroupNonUniformAll:
    case SpvOpGroupNonUniformAny:
    case SpvOpGroupNonUniformBallot:
    case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR:
    case SpvOpSubgroupBallotKHR: return vote(meeting, component);
    case SpvOpGroupNonUniformAllEqual:
    case SpvOpSubgroupAllEqualKHR: return all_equal(meeting);
    default: return read_other_lane(meeting, component);
    }
}

static bool is_shuffle(const Inst *inst) {
    return inst->op >= SpvOpGroupNonUniformShuffle && inst->op <= SpvOpGroupNonUniformShuffleDown;
}

static bool is_same_for_all(const Inst *inst) {
    if (inst->op >= SpvOpGroupNonUniformIAdd && inst->op <= SpvOpGroupNonUniformLogicalXor)
        return literal(inst, 1) == SpvGroupOperationReduce;
    return inst->op == SpvOpGroupNonUniformAll || inst->op == SpvOpGroupNonUniformAny ||
           inst->op == SpvOpGroupNonUniformBallot;
}

void execute_subgroup(Machine *machine, const Inst *inst, Invocation *const *active) {
    if (!inst->type)
        return;
    Meeting meeting = {machine, inst, active, .first = has_scope(inst)};
    for (uint32_t lane = 0; lane < MAX_SUBGROUP_SIZE; lane++)
        meeting.mask |= (uint64_t)(active[lane] != NULL) << lane;
    Value shared = {0};
    for (; meeting.lane < subgroup_size(machine); meeting.lane++) {
        if (!active[meeting.lane])
            continue;
        machine->invocation = active[meeting.lane];
        Value result = value_of(machine, inst);
        if (shared.cells) {
            value_copy(machine, result, shared);
            continue;
        }
        machine_spend(machine, (uint64_t)result.shape->cell_count *
                                   (is_shuffle(inst) ? 8 : 2 * subgroup_size(machine)));
        for (uint32_t i = 0; i < result.shape->cell_count; i++)
            result.cells[i] = result_component(&meeting, i, result.shape->leaf);
        if (is_same_for_all(inst))
            shared = result;
    }
}
