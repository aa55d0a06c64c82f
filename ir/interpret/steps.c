// Runs the steps that stay within a block.
#include "ir/interpret/steps.h"

#include <math.h>

static inline void copy_cells(Machine *machine, Cell *to, const Cell *from, uint32_t count) {
    if (count == 1) {
        *to = *from;
        return;
    }
    machine->steps += count / CELLS_PER_STEP;
    memmove(to, from, count * sizeof(Cell));
}

// Zero times anything is defined, and the like; the general way knows of that.
static bool may_absorb_undefined(const Machine *machine, const Step *step) {
    return inst_has(step->inst, TRAIT_COMMUTATIVE) && slot_of(machine, step->inst)->shape->rows;
}

static inline void run_lanes(Machine *machine, const Step *step, Cell *own, uint32_t arity) {
    const Cell *in[MAX_LANE_OPERANDS];
    Lane lane = {.in_width = {32, 32, 32, 32}, .width = step->width};
    for (uint32_t i = 0; i < arity; i++) {
        in[i] = ref_cells(&step->in[i], own);
        lane.in_width[i] = step->in[i].width;
    }
    bool met_undefined = false;
    for (uint32_t at = 0; at < step->count; at++) {
        uint32_t sources = 0;
        bool undefined = false;
        for (uint32_t i = 0; i < arity; i++) {
            lane.in[i] = in[i]->bits & UINT64_MAX >> (64 - lane.in_width[i]);
            sources |= in[i]->sources;
            undefined |= in[i]->undefined;
            in[i] += step->in[i].advance;
        }
        lane.undefined = false;
        uint64_t bits = step->operation.function(step->operation.op, &lane);
        own[step->to + at] = (Cell){.bits = bits & UINT64_MAX >> (64 - step->width),
                                    .sources = sources,
                                    .undefined = undefined || lane.undefined};
        if (lane.undefined && !undefined)
            note_trouble(machine, sources);
        met_undefined |= undefined;
    }
    machine->steps += step->count - 1;
    if (met_undefined && may_absorb_undefined(machine, step))
        execute(machine, step->inst);
}

static uint32_t float_distance(Machine *machine, double a, double b) {
    double gap = fabs(a - b);
    machine->trace->has_close_call |= gap <= 4 * machine->tolerance * fmax(fabs(a), 1);
    return gap * FLOAT_DISTANCE_SCALE < MAX_DETAIL ? (uint32_t)(gap * FLOAT_DISTANCE_SCALE)
                                                   : MAX_DETAIL;
}

// Both operands of && must become true, but either may become false.
static void measure_junction(Cell *result, Cell a, Cell b, bool deciding) {
    bool a_decides = (a.bits & 1) == deciding, b_decides = (b.bits & 1) == deciding;
    if (a_decides && b_decides) {
        result->detail = a.detail + b.detail < MAX_DETAIL ? a.detail + b.detail + 1 : MAX_DETAIL;
        return;
    }
    bool a_is_nearer = a.sources && (!b.sources || a.detail < b.detail);
    Cell lever = a_decides || (!b_decides && a_is_nearer) ? a : b;
    result->detail = lever.detail;
    if (a_decides || b_decides)
        result->sources = lever.sources;
}

static void measure(Machine *machine, const Step *step, Cell *own) {
    SpvOp op = (SpvOp)step->inst->op;
    Cell *result = &own[step->to];
    Cell a = *ref_cells(&step->in[0], own), b = *ref_cells(&step->in[step->arity - 1], own);
    uint32_t width = step->in->width;
    if (op >= SpvOpIEqual && op <= SpvOpSLessThanEqual) {
        int64_t gap = int_from_bits(a.bits - b.bits, width);
        result->detail = gap > -MAX_DETAIL && gap < MAX_DETAIL ? (uint32_t)llabs(gap) : MAX_DETAIL;
    } else if (op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual) {
        for (uint32_t i = 0; i < step->count; i++)
            result[i].detail = float_distance(
                machine,
                float_from_bits(ref_cells(&step->in[0], own)[i * step->in[0].advance].bits, width),
                float_from_bits(ref_cells(&step->in[1], own)[i * step->in[1].advance].bits, width));
    } else if (op == SpvOpLogicalAnd || op == SpvOpLogicalOr) {
        measure_junction(result, a, b, op == SpvOpLogicalOr);
    } else {
        result->detail = a.detail;
    }
}

static void run_select(const Machine *machine, const Step *step, Cell *own) {
    const Cell *condition = ref_cells(&step->in[0], own);
    const Cell *choices[2] = {ref_cells(&step->in[2], own), ref_cells(&step->in[1], own)};
    bool is_number = slot_of(machine, step->inst)->shape->leaf.kind <= LEAF_FLOAT &&
                     !type_is_aggregate(step->inst->type);
    note_choice(machine->trace, step->inst, condition);
    for (uint32_t at = 0; at < step->count; at++, condition += step->in->advance) {
        Cell taken = choices[condition->bits & 1][at], other = choices[~condition->bits & 1][at];
        if (condition->undefined)
            taken.undefined |= !is_number || other.undefined ||
                               (taken.bits ^ other.bits) & width_mask(step->width);
        if (is_number)
            taken.sources |= condition->sources;
        own[step->to + at] = taken;
    }
}

static inline void run_chain(Machine *machine, const Step *step, Cell *own) {
    Cell pointer = step->offset;
    if (!step->in->constant) {
        pointer = own[step->in->cell];
        pointer.bits += step->offset.bits;
    }
    for (uint32_t i = 1; i < step->arity; i++) {
        Term *term = &step->terms[i];
        const Cell *cell = ref_cells(&step->in[i], own);
        if (!term->shape->length && term->length_run != machine->runs) {
            term->length = runtime_length(machine, term->at, term->shape);
            term->length_run = machine->runs;
        }
        uint64_t index = (uint64_t)int_from_bits(cell->bits, step->in[i].width);
        if (cell->undefined || index >= term->length) {
            note_trouble(machine, cell->undefined ? 0 : cell->sources | term->shape->sources);
            pointer.undefined = true;
        }
        pointer.bits += index * term->stride;
    }
    own[step->to] = pointer;
}

// NULL unless it is memory of the invocation that nothing needs to know of.
static inline Cell *plain_cells(const Machine *machine, Cell pointer, uint32_t count, Cell *own) {
    const Object *object = &machine->objects.items[pointer.object];
    bool is_plain = object->residence == IN_INVOCATION && !pointer.undefined &&
                    pointer.object != OBJECT_NONE &&
                    object->storage_class != SpvStorageClassOutput &&
                    pointer.bits <= object->shape->cell_count &&
                    count <= object->shape->cell_count - pointer.bits;
    return is_plain ? own + object->first_cell + pointer.bits : NULL;
}

static inline void run_access(Machine *machine, const Step *step, Cell *own, bool stores) {
    Cell pointer = *ref_cells(&step->in[1], own);
    if (pointer.object >= machine->objects.count)
        pointer.object = OBJECT_NONE;
    Cell *value = ref_cells(&step->in[0], own);
    Cell *memory = plain_cells(machine, pointer, step->count, own);
    if (memory) {
        copy_cells(machine, stores ? memory : value, stores ? value : memory, step->count);
        return;
    }
    machine->inst = step->inst;
    (stores ? memory_store : memory_load)(machine, pointer, (Value){value, step->shape});
}

// False, having done nothing, for a step that does not stay within its block.
static ALWAYS_INLINE bool run_in_block(Machine *machine, const Step *step, StepCode code,
                                       Cell *own) {
    switch (code) {
    case STEP_GENERAL: execute(machine, step->inst); break;
    case STEP_COPY:
        copy_cells(machine, own + step->to, ref_cells(step->in, own), step->count);
        break;
    case STEP_ADD:
    case STEP_MULTIPLY: {
        const Cell *a = ref_cells(&step->in[0], own), *b = ref_cells(&step->in[1], own);
        if (a->undefined || b->undefined)
            execute(machine, step->inst);
        else
            own[step->to] = (Cell){.bits = code == STEP_ADD ? a->bits + b->bits : a->bits * b->bits,
                                   .sources = a->sources | b->sources};
        break;
    }
    case STEP_LANES:
    case STEP_COMPARE:
        if (step->arity == 2)
            run_lanes(machine, step, own, 2);
        else
            run_lanes(machine, step, own, step->arity);
        if (code == STEP_COMPARE && machine->side == SIDE_ORIGINAL)
            measure(machine, step, own);
        break;
    case STEP_SELECT: run_select(machine, step, own); break;
    case STEP_CHAIN: run_chain(machine, step, own); break;
    case STEP_LOAD: run_access(machine, step, own, false); break;
    case STEP_STORE: run_access(machine, step, own, true); break;
    case STEP_FLOAT_RULES: run_with_float_rules(machine, step, run_step); break;
    default: return false;
    }
    return true;
}

void run_step(Machine *machine, const Step *step, StepCode code) {
    run_in_block(machine, step, code, machine->invocation->cells);
}

const Step *run_straight(Machine *machine, const Step *step) {
    Cell *own = machine->invocation->cells;
    while (run_in_block(machine, step, (StepCode)step->code, own))
        step++;
    return step;
}
