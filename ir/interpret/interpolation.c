// InterpolateAt on an input that the stage before feeds. Each lane is taken on its own, so that the
// result does not depend on which others its variable has.
#include "ir/interpret/feed.h"

static Digest digest_place(Machine *machine, const Inst *inst) {
    Digest digest = digest_start(machine, glsl_op(inst));
    if (glsl_op(inst) == GLSLstd450InterpolateAtCentroid)
        return digest;
    Value place = operand_value(machine, inst, EXT_FIRST_ARGUMENT + 1);
    for (uint32_t lane = 0; lane < place.shape->cell_count; lane++) {
        Cell cell = value_lane(place, lane);
        digest.undefined |= cell.undefined;
        if (place.shape->leaf.kind == LEAF_FLOAT)
            digest_float(&digest, float_from_bits(cell.bits, place.shape->leaf.width));
        else
            digest.hash = hash_with(digest.hash, cell.bits);
    }
    return digest;
}

static Cell interpolate(const Machine *machine, const Wire *input, Digest place) {
    place.hash = hash_with(place.hash, input->interpolation);
    Weights weights;
    for (uint32_t at = 0; at < CORNERS - 1; at++)
        weights.towards[at] =
            float_from_bits(digest_result(&place, at, (Leaf){LEAF_FLOAT, 32}).bits, 32);
    Cell value = fed_value_at(machine, input, weights);
    value.undefined |= place.undefined;
    return value;
}

bool execute_interpolation(Machine *machine, const Inst *inst) {
    if (!machine->launch.feed || !is_interpolate_at(inst))
        return false;
    Cell pointer = pointer_operand(machine, inst, EXT_FIRST_ARGUMENT);
    Digest place = digest_place(machine, inst);
    Value result = value_of(machine, inst);
    bool is_found = pointer.undefined;
    value_fill(machine, result, UNDEFINED_CELL);
    machine_spend(machine, machine->inputs.count);
    for (uint32_t i = 0; i < machine->inputs.count && !pointer.undefined; i++) {
        const Wire *input = &machine->inputs.items[i];
        uint64_t lane = input->cell - pointer.bits;
        if (input->object == pointer.object && lane < result.shape->cell_count &&
            is_fed(machine, input)) {
            result.cells[lane] = interpolate(machine, input, place);
            is_found = true;
        }
    }
    return is_found;
}
