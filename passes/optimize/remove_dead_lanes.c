// Finds which lanes of each vector are read, and cuts the inserts, constructs and shuffles loose
// from whatever feeds only the others. --remove-dead-code then takes that away.

#include "passes/optimize/bodies.h"

typedef uint16_t Lanes;

enum { LANE_LIMIT = 16, ALL_LANES = (1 << LANE_LIMIT) - 1 };

typedef struct Demand {
    Module *module;
    Lanes *lanes; // by Inst.index
    InstVector pending, assembled;
} Demand;

static bool lanes_fit(const Inst *inst) {
    if (inst->op == SpvOpVectorShuffle)
        FOR_EACH_ID_OPERAND (use, inst)
            if (type_lane_count(use->def->type) > LANE_LIMIT)
                return false;
    return type_lane_count(inst->type) <= LANE_LIMIT;
}

// A lane that nothing reads may become undefined, which an integer division could not survive.
static bool passes_lanes_through(const Inst *inst) {
    const uint32_t needed = TRAIT_COMPONENTWISE | TRAIT_SPECULATABLE;
    return inst->type && inst->type->op == SpvOpTypeVector && !inst_is_global(inst) &&
           lanes_fit(inst) &&
           (assembles_lanes(inst) || inst->op == SpvOpPhi ||
            ((inst->traits & needed) == needed &&
             !(inst->decorated & ~(DECORATED_RELAXED | DECORATED_NO_CONTRACTION))));
}

static void require(Demand *demand, Inst *value, unsigned lanes) {
    if (!passes_lanes_through(value) || !(lanes & ~demand->lanes[value->index] & ALL_LANES))
        return;
    demand->lanes[value->index] |= (Lanes)lanes;
    PUSH(demand->module->scratch, &demand->pending, value);
}

static unsigned shuffle_lanes(const Inst *shuffle, unsigned lanes, uint32_t side) {
    uint32_t first_count = type_lane_count(operand(shuffle, 0)->type);
    unsigned needed = 0;
    for (uint32_t i = 0; i < type_lane_count(shuffle->type); i++) {
        uint32_t lane = literal(shuffle, SHUFFLE_FIRST_LANE + i);
        if ((lanes >> i & 1) && lane != UNDEFINED_LANE && (lane >= first_count) == side)
            needed |= 1U << (side ? lane - first_count : lane);
    }
    return needed;
}

// Which lanes of an operand those of the result need.
static unsigned operand_lanes(const Inst *inst, unsigned lanes, uint32_t index) {
    switch (inst->op) {
    case SpvOpVectorShuffle: return shuffle_lanes(inst, lanes, index);
    case SpvOpCompositeInsert: {
        unsigned inserted = 1U << literal(inst, INSERT_FIRST_INDEX);
        unsigned all = (1U << type_lane_count(inst->type)) - 1;
        return index == INSERT_OBJECT ? (lanes & inserted) != 0 : lanes & all & ~inserted;
    }
    case SpvOpCompositeConstruct:
        for (uint32_t i = 0; i < index; i++)
            lanes >>= type_lane_count(operand(inst, i)->type);
        return lanes & ((1U << type_lane_count(operand(inst, index)->type)) - 1);
    default: return lanes;
    }
}

static void find_demand(Demand *demand) {
    FOR_EACH (Inst, value, &demand->pending)
        FOR_EACH_ID_OPERAND (use, value)
            require(demand, use->def,
                    operand_lanes(value, demand->lanes[value->index], use_index(use)));
}

// What users other than the lane-wise ones read.
static unsigned lanes_read(const Inst *vector) {
    unsigned lanes = 0;
    FOR_EACH_USE (use, vector) {
        if (use->user->op == SpvOpCompositeExtract)
            lanes |= 1U << literal(use->user, EXTRACT_FIRST_INDEX);
        else if (!passes_lanes_through(use->user))
            return ALL_LANES;
    }
    return lanes;
}

// The operand that gives the same result in the lanes that are read, if there is one.
static Inst *equivalent_operand(const Inst *inst, unsigned lanes) {
    if (inst->op == SpvOpCompositeInsert)
        return operand_lanes(inst, lanes, INSERT_OBJECT) ? NULL : operand(inst, INSERT_COMPOSITE);
    for (uint32_t side = 0; side < 2 && inst->op == SpvOpVectorShuffle; side++) {
        uint32_t offset = side ? type_lane_count(operand(inst, 0)->type) : 0;
        bool is_same = operand(inst, side)->type == inst->type;
        for (uint32_t i = 0; i < type_lane_count(inst->type); i++)
            is_same &= !(lanes >> i & 1) || literal(inst, SHUFFLE_FIRST_LANE + i) == offset + i;
        if (is_same)
            return operand(inst, side);
    }
    return NULL;
}

static bool trim(Module *module, Inst *inst, unsigned lanes) {
    Inst *equivalent = equivalent_operand(inst, lanes);
    if (equivalent && may_rewrite(module, "bypass a move of dead lanes", inst)) {
        pass_on_non_uniform(inst, equivalent);
        inst_replace_uses(inst, equivalent); // not for a debugger, which shows every lane
        inst_remove(inst);
        return true;
    }
    bool changed = false;
    FOR_EACH_ID_OPERAND (use, inst) {
        if (!inst_is_global(use->def) && inst_has_one_use(use->def) &&
            !operand_lanes(inst, lanes, use_index(use)) &&
            may_rewrite(module, "drop an operand of dead lanes", inst)) {
            use_set(use, constant_undef(module, use->def->type));
            changed = true;
        }
    }
    return changed;
}

bool remove_dead_lanes(Module *module) {
    Demand demand = {.module = module,
                     .lanes = NEW_ARRAY(module->scratch, Lanes, module->inst_count)};
    FOR_EACH_MODULE_INST (inst, module) {
        if (!passes_lanes_through(inst))
            continue;
        require(&demand, inst, lanes_read(inst));
        if (assembles_lanes(inst))
            PUSH(module->scratch, &demand.assembled, inst);
    }
    if (!demand.assembled.count)
        return false;
    find_demand(&demand);
    bool changed = false;
    FOR_EACH (Inst, inst, &demand.assembled)
        if (inst->block->reachable)
            changed |= trim(module, inst, demand.lanes[inst->index]);
    return changed;
}
