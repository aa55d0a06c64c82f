#include "passes/optimize/unroll_gains.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/trip_count.h"
#include "ir/core/ir.h"

// A nest that would grow past MAX_NEST_SIZE is left to the driver, which has the hint too.
enum { MAX_NEST_SIZE = 1024, MAX_COUNTERS = 8, MAX_STEPS = 48 };

typedef struct Survey {
    Module *module;
    uint32_t *sizes_before; // for each place in the order, the instructions of the blocks before it
    InstMap trips;          // for the label of each header that was looked at, a TripCount
} Survey;

// The header phis that an index follows from.
typedef struct Counters {
    const Inst *phis[MAX_COUNTERS];
    uint32_t count, steps;
} Counters;

// 0 for a loop that has no hint, or whose trips are unknown or too many.
static uint32_t hinted_trips(Survey *survey, Block *header) {
    TripCount *count = inst_map_get(&survey->trips, header->label);
    if (!count) {
        inst_map_set(&survey->trips, header->label,
                     count = NEW(survey->module->scratch, TripCount));
        if (literal(header->merge, LOOP_CONTROL) & SpvLoopControlUnrollMask)
            loop_trip_count(header, MAX_NEST_SIZE, count);
    }
    return count->trips;
}

// Whether it is a constant in each copy, once the loops of its counters are unrolled.
static bool is_counted(Survey *survey, Counters *counters, const Inst *value) {
    if (inst_is_global(value) || ++counters->steps > MAX_STEPS)
        return is_constant(value);
    if (value->op == SpvOpPhi) {
        for (uint32_t at = 0; at < counters->count; at++)
            if (counters->phis[at] == value)
                return true;
        if (counters->count == MAX_COUNTERS || !block_is_loop_header(value->block) ||
            !hinted_trips(survey, value->block))
            return false;
        counters->phis[counters->count++] = value;
    } else if (!inst_is_pure(value) || !value->operand_count) {
        return false;
    }
    FOR_EACH_ID_OPERAND (use, value)
        if (use->def->type && !is_counted(survey, counters, use->def))
            return false;
    return true;
}

static bool is_affordable(Survey *survey, const Counters *counters) {
    uint64_t copies = 1, size = 0;
    for (uint32_t at = 0; at < counters->count && copies <= MAX_NEST_SIZE; at++) {
        Block *header = counters->phis[at]->block;
        bool is_new = true;
        for (uint32_t before = 0; before < at; before++)
            is_new &= counters->phis[before]->block != header;
        uint32_t own = survey->sizes_before[block_merge_target(header)->order] -
                       survey->sizes_before[header->order];
        size = own > size ? own : size;
        // The last trip only tests.
        copies *= is_new && hinted_trips(survey, header) > 1 ? hinted_trips(survey, header) - 1 : 1;
    }
    return copies * size <= MAX_NEST_SIZE;
}

// Returns the headers of the loops that stand between the variable and its promotion: all or none.
static InstVector loops_in_the_way(Survey *survey, const Inst *variable) {
    InstVector pointers = derived_values(variable, is_access_chain), headers = {0};
    FOR_EACH (Inst, chain, &pointers) {
        if (chain == variable)
            continue;
        Counters counters = {0};
        const Inst *type = pointer_pointee(chain_base(chain));
        // A lane can be picked from a value.
        for (uint32_t at = 0; at < chain_index_count(chain) && type->op != SpvOpTypeVector; at++) {
            if (!is_counted(survey, &counters, chain_index(chain, at)))
                return (InstVector){0};
            type = type_at_index(type, chain_index(chain, at));
        }
        if (!is_affordable(survey, &counters))
            return (InstVector){0};
        for (uint32_t at = 0; at < counters.count; at++)
            PUSH(survey->module->scratch, &headers, counters.phis[at]->block->label);
    }
    return variable_escape(variable) ? (InstVector){0} : headers;
}

InstMap loops_that_free_arrays(Function *function) {
    Module *module = function->module;
    const Cfg *cfg = function->cfg;
    Survey survey = {module, NEW_ARRAY(module->scratch, uint32_t, cfg->count + 1),
                     inst_map_create(module)};
    for (uint32_t at = 0; at < cfg->count; at++) {
        survey.sizes_before[at + 1] = survey.sizes_before[at];
        FOR_EACH_INST (inst, cfg->blocks[at])
            survey.sizes_before[at + 1]++;
    }
    InstMap wanted = inst_map_create(module);
    FOR_EACH_LOCAL_VARIABLE (variable, function) {
        if (type_contains(variable_store_type(variable), CONTAINS_SPECIALIZED_ARRAY))
            continue;
        InstVector headers = loops_in_the_way(&survey, variable);
        FOR_EACH (Inst, header, &headers)
            inst_map_set(&wanted, header, header);
    }
    return wanted;
}
