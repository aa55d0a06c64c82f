// Front ends load a vector's lanes one by one, each through a chain of its own. Where the memory
// never changes, this loads the vector once, at the first of them, and extracts the lanes.

#include "passes/optimize/bodies.h"
#include "passes/optimize/vector_access.h"

typedef struct Load {
    Inst *inst;
    VectorAccess access;
    struct Load *leader; // the first of its group, which dominates the rest
    struct Load *next_in_bucket;
    // In a leader:
    uint32_t lane_loads, whole_loads;
    unsigned relaxed; // DECORATED_RELAXED if all have it
    Inst *vector;
} Load;

typedef VECTOR(Load *) LoadVector;

static bool is_candidate(const Inst *inst) {
    return is_read_only_load(inst) && inst->operand_count == 1 &&
           (type_is_scalar(inst->type) || inst->type->op == SpvOpTypeVector);
}

static void find_groups(Arena *scratch, const LoadVector *loads) {
    uint32_t size = 16;
    while (size < loads->count)
        size *= 2;
    Load **buckets = NEW_ARRAY(scratch, Load *, size);
    FOR_EACH (Load, load, loads) {
        Load **link = &buckets[vector_access_hash(&load->access) & (size - 1)];
        while (*link && !same_vector(&(*link)->access, &load->access))
            link = &(*link)->next_in_bucket;
        if (!*link || !block_dominates((*link)->inst->block, load->inst->block)) {
            load->next_in_bucket = *link ? (*link)->next_in_bucket : NULL;
            load->relaxed = DECORATED_RELAXED;
            *link = load;
        }
        load->leader = *link;
        load->leader->relaxed &= load->inst->decorated;
        ++*(load->access.lane == WHOLE ? &load->leader->whole_loads : &load->leader->lane_loads);
    }
}

static bool start_group(Module *module, Load *leader) {
    if (!leader->lane_loads || leader->lane_loads + leader->whole_loads < 2 ||
        !may_rewrite(module, "load a vector whole", leader->inst))
        return false;
    Builder builder = builder_before(leader->inst);
    leader->vector = build_load(&builder, build_vector_pointer(&builder, &leader->access));
    decorate_with_bits(leader->vector, leader->relaxed);
    return true;
}

static bool combine_loads_in(Function *function, const PassOptions *options) {
    (void)options;
    Module *module = function->module;
    LoadVector loads = {0};
    bool has_lane = false;
    FOR_EACH_FUNCTION_INST (inst, function) {
        if (!is_candidate(inst))
            continue;
        Load load = {.inst = inst, .access = vector_access(access_pointer(inst))};
        has_lane |= load.access.lane != WHOLE;
        if (load.access.type && load.access.type->op == SpvOpTypeVector)
            PUSH(module->scratch, &loads, arena_copy(module->scratch, &load, sizeof load));
    }
    if (!has_lane)
        return false;
    find_groups(module->scratch, &loads);
    bool changed = false;
    FOR_EACH (Load, load, &loads) {
        if (load == load->leader)
            changed |= start_group(module, load);
        Inst *vector = load->leader->vector;
        if (!vector)
            continue;
        pass_on_non_uniform(load->inst, vector);
        if (load->access.lane == WHOLE)
            inst_replace(load->inst, vector);
        else
            inst_rewrite(load->inst, SpvOpCompositeExtract,
                         WORDS(ID(vector), LITERAL(load->access.lane)));
    }
    return changed;
}

bool combine_loads(Module *module, const PassOptions *options) {
    return run_on_bodies(module, combine_loads_in, options);
}
