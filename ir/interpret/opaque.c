// What the interpreter cannot compute, it models as a fixed function of the operands' values.
#include "ir/eval/elementary.h"
#include "ir/interpret/machine.h"

#include <math.h>

Digest digest_start(const Machine *machine, uint64_t operation) {
    const Inputs *inputs = &machine->launch.world->inputs;
    return (Digest){.inputs = inputs, .hash = inputs_hash(inputs, operation)};
}

void digest_float(Digest *digest, double value) {
    if (!digest->inputs->inexact) {
        digest->hash = hash_with(digest->hash, float_to_bits(value + 0.0, 64));
        return;
    }
    digest->hash = hash_with(digest->hash, 0);
    if (!isnan(value))
        digest->phase += (0.5 + hash_fraction(digest->hash)) * own_atan2(value, 2);
}

static void digest_leaf(Digest *digest, Leaf leaf, Cell cell) {
    // A ray query or a hit object is undefined until an operation writes it.
    if (leaf.kind == LEAF_OPAQUE && leaf.width == 64 && cell.undefined)
        return;
    digest->undefined |= cell.undefined;
    if (leaf.kind == LEAF_FLOAT)
        digest_float(digest, float_from_bits(cell.bits, leaf.width));
    else
        digest->hash = hash_with(digest->hash, cell.bits & width_mask(leaf.width));
}

static void digest_value(Digest *digest, Value value) {
    if (value.shape->is_leaf)
        digest_leaf(digest, value.shape->leaf, *value.cells);
    for (uint32_t i = 0; i < value.shape->length && value.shape->cell_count; i++)
        digest_value(digest, value_part(value, i));
}

Cell digest_result(const Digest *digest, uint32_t lane, Leaf leaf) {
    uint64_t hash = hash_with(digest->hash, lane);
    Cell cell = {.bits = hash};
    if (leaf.kind == LEAF_FLOAT) {
        // Shaders test for texels of exactly 0 and 1, so some are.
        double value = digest->inputs->inexact
                           ? 0.5 + 0.45 * own_sin(7 * hash_fraction(hash) + digest->phase)
                           : fmin(fmax(1.06 * hash_fraction(hash) - 0.03, 0), 1);
        cell.bits = float_to_bits(digest->is_colour ? inputs_texel(digest->inputs, value) : value,
                                  leaf.width);
        if (digest->is_colour && !digest->inputs->inexact)
            cell = inputs_offer(digest->inputs, hash, leaf, ROLE_DATA, cell.bits);
    } else if (leaf.kind <= LEAF_ADDRESS) {
        cell = inputs_value(digest->inputs, hash, leaf, ROLE_DATA);
    }
    cell.undefined = digest->undefined;
    return cell;
}

void digest_fill(const Digest *digest, Value value, uint32_t first_lane) {
    if (value.shape->is_leaf)
        *value.cells = digest_result(digest, first_lane, value.shape->leaf);
    for (uint32_t i = 0; i < value.shape->length && value.shape->cell_count; i++)
        digest_fill(digest, value_part(value, i),
                    first_lane + (uint32_t)shape_part_cell(value.shape, i));
}

// Whether what an operation gives depends on what a pointer operand holds. An event's does not: it
// is recorded instead, so that its undefined parts do not spoil the rest.
static bool depends_on_pointee(const Inst *inst) {
    switch (inst->op) {
    case SpvOpRayQueryTerminateKHR:
    case SpvOpRayQueryGenerateIntersectionKHR:
    case SpvOpRayQueryConfirmIntersectionKHR:
    case SpvOpRayQueryProceedKHR: return true;
    default: return inst->type && !inst_has(inst, TRAIT_OBSERVABLE);
    }
}

Digest digest_operands(Machine *machine, const Inst *inst) {
    Digest digest = digest_start(machine, inst->op);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Inst *def = operand(inst, i);
        if (!def) {
            digest.hash = hash_with(digest.hash, literal(inst, i));
        } else if (has_value(def) && value_of(machine, def).shape->leaf.kind != LEAF_POINTER) {
            machine_spend(machine, value_of(machine, def).shape->cell_count);
            digest_value(&digest, value_of(machine, def));
        } else if (has_value(def) && depends_on_pointee(inst)) {
            digest_value(&digest, load_pointee(machine, inst, i));
        }
    }
    if (inst_has(inst, TRAIT_OBSERVABLE))
        digest.hash = hash_with(digest.hash, machine->invocation->event_count);
    return digest;
}

Value load_pointee(Machine *machine, const Inst *inst, uint32_t index) {
    const Shape *shape = pointee_shape(machine, operand(inst, index));
    if (!shape)
        machine_refuse(machine, inst);
    Value pointee = {machine_spare_cells(machine, shape), shape};
    machine_spend(machine, shape->cell_count);
    memory_load(machine, pointer_operand(machine, inst, index), pointee);
    return pointee;
}

static void write_pointees(Machine *machine, const Inst *inst, const Digest *digest) {
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Shape *shape =
            has_value(operand(inst, i)) ? pointee_shape(machine, operand(inst, i)) : NULL;
        if (!shape)
            continue;
        Value pointee = {machine_spare_cells(machine, shape), shape};
        digest_fill(digest, pointee, (i + 1) << 24);
        memory_store(machine, pointer_operand(machine, inst, i), pointee);
    }
}

bool execute_opaque(Machine *machine, const Inst *inst) {
    // There is no telling where such a pointer would lead.
    if (inst->type && type_contains(inst->type, CONTAINS_LOGICAL_POINTER))
        machine_refuse(machine, inst);
    Digest digest = digest_operands(machine, inst);
    if (inst_has(inst, TRAIT_OBSERVABLE) || inst->op == SpvOpFunctionCall)
        record_event(machine, inst);
    if (inst_has(inst, TRAIT_WRITES))
        write_pointees(machine, inst, &digest);
    if (inst->type)
        digest_fill(&digest, value_of(machine, inst), 0);
    return true;
}
