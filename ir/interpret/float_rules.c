// Rounding and denormal modes, and the noise by which a trial under a tolerance finds out which
// results are too sensitive to compare.
#include "ir/core/entry_points.h"
#include "ir/host/host_changes.h"
#include "ir/interpret/steps.h"

#include <math.h>

enum { MAX_NOISY_CELLS = MAX_LANE_OPERANDS * MAX_LANES };

#define HALF_NOISE 0x1p-9 // four times what rounding to half precision can cost
#define LARGEST_HALF 65504.0

void load_float_modes(Machine *machine) {
    FOR_EACH_INST (mode, &machine->module->sections[SECTION_EXECUTION_MODES]) {
        if (operand(mode, MODE_FUNCTION) != operand(machine->entry, ENTRY_POINT_FUNCTION))
            continue;
        if (literal(mode, MODE_KIND) == SpvExecutionModeRoundingModeRTZ)
            machine->rounds_to_zero |= literal(mode, MODE_FIRST_PARAMETER);
        if (literal(mode, MODE_KIND) == SpvExecutionModeDenormFlushToZero)
            machine->flushes |= literal(mode, MODE_FIRST_PARAMETER);
    }
}

static bool has_floats(const Inst *value) {
    return has_value(value) && type_is_float(value->type) &&
           !type_contains(value->type, CONTAINS_ODD_NUMBER);
}

// Rather than moving floats about.
static bool computes(const Inst *inst) {
    return inst->op == SpvOpExtInst || inst->op == SpvOpFmaKHR ||
           (inst->op >= SpvOpConvertFToU && inst->op <= SpvOpQuantizeToF16) ||
           (inst->op >= SpvOpFNegate && inst->op <= SpvOpDot) ||
           (inst->op >= SpvOpFOrdEqual && inst->op <= SpvOpFUnordGreaterThanEqual);
}

static bool may_be_halved(const Machine *machine, const Inst *inst) {
    return inst->decorated & DECORATED_RELAXED && machine->host_changes &&
           machine->host_changes->lowers_precision;
}

bool needs_float_rules(const Machine *machine, const Inst *inst) {
    bool may_get_noise = machine->tolerance > 0 && !machine->is_changed;
    if (!inst->type || inst->op == SpvOpVariable || inst_has(inst, TRAIT_READS | TRAIT_WRITES))
        return false;
    if (may_get_noise && (computes(inst) || may_be_halved(machine, inst)))
        return true;
    return computes(inst) && has_floats(inst) &&
           (type_width(inst->type) & (machine->rounds_to_zero | machine->flushes) ||
            has_decoration(inst, SpvDecorationFPRoundingMode));
}

static Rounding rounding_of(const Machine *machine, const Inst *inst) {
    bool to_zero = has_floats(inst) && type_width(inst->type) & machine->rounds_to_zero;
    uint32_t mode = decoration_value(inst, SpvDecorationFPRoundingMode,
                                     to_zero ? SpvFPRoundingModeRTZ : SpvFPRoundingModeRTE);
    return (Rounding)(mode % (ROUND_DOWN + 1));
}

static void flush(Value value) {
    uint32_t width = value.shape->leaf.width;
    uint64_t sign = (uint64_t)1 << (width - 1);
    for (uint32_t i = 0; i < value.shape->cell_count; i++)
        if (float_is_denormal(value.cells[i].bits, width))
            value.cells[i].bits &= sign;
}

// A length squares its operands, which half precision may not have room for.
static double halved_limit(const Inst *inst) {
    bool squares = glsl_op(inst) >= GLSLstd450Length && glsl_op(inst) <= GLSLstd450Refract;
    return squares ? sqrt(LARGEST_HALF) / 4 : LARGEST_HALF;
}

// Equal numbers get equal errors, and those that need few bits get none, as in real rounding.
static void add_noise(const Machine *machine, const Inst *inst, Value value) {
    uint32_t width = value.shape->leaf.width;
    bool is_halved = may_be_halved(machine, inst);
    bool is_coarse = is_halved || width == 16;
    for (Cell *cell = value.cells; cell != value.cells + value.shape->cell_count; cell++) {
        double number = float_from_bits(cell->bits, width);
        if (is_coarse && width > 16 && float_from_bits(float_to_bits(number, 16), 16) == number &&
            fabs(number) <= halved_limit(inst))
            continue;
        double error =
            2 * hash_fraction(hash_with(machine->launch.noise, cell->bits & width_mask(width))) - 1;
        number += error * (is_coarse ? HALF_NOISE * fmax(fabs(number), 0x1p-14) : 0x1p-20 * number);
        cell->bits =
            float_to_bits(is_halved && fabs(number) > halved_limit(inst) ? NAN : number, width);
        cell->undefined |= is_halved && fabs(number) > halved_limit(inst);
    }
}

typedef struct Saved {
    Cell *places[MAX_NOISY_CELLS], cells[MAX_NOISY_CELLS];
    uint32_t count;
} Saved;

static void add_noise_to_operands(Machine *machine, const Inst *inst, Saved *saved) {
    FOR_EACH_ID_OPERAND (use, inst) {
        Value value = has_floats(use->def) ? value_of(machine, use->def) : (Value){0};
        if (!value.cells || value.shape->cell_count > MAX_NOISY_CELLS - saved->count)
            continue;
        for (uint32_t i = 0; i < value.shape->cell_count; i++) {
            saved->places[saved->count] = &value.cells[i];
            saved->cells[saved->count++] = value.cells[i];
        }
        add_noise(machine, inst, value);
    }
}

// The limit on steps waits, so that what is changed here is put back.
void run_with_float_rules(Machine *machine, const Step *step,
                          void (*run)(Machine *, const Step *, StepCode)) {
    const Inst *inst = step->inst;
    uint64_t step_limit = machine->step_limit;
    machine->step_limit = UINT64_MAX;
    Saved saved;
    saved.count = 0;
    if (machine->launch.noise && may_be_halved(machine, inst))
        add_noise_to_operands(machine, inst, &saved);
    Rounding rounding = rounding_of(machine, inst);
    if (rounding != ROUND_TO_NEAREST)
        set_rounding(rounding);
    run(machine, step, (StepCode)step->inner);
    if (rounding != ROUND_TO_NEAREST)
        set_rounding(ROUND_TO_NEAREST);
    for (; saved.count; saved.count--)
        *saved.places[saved.count - 1] = saved.cells[saved.count - 1];
    machine->step_limit = step_limit;
    if (!has_floats(inst))
        return;
    if (type_width(inst->type) & machine->flushes && computes(inst))
        flush(value_of(machine, inst));
    if (machine->launch.noise)
        add_noise(machine, inst, value_of(machine, inst));
}
