// Events are the operations that leave nothing in memory to compare: emitting a vertex, tracing a
// ray, printing. Each invocation's are recorded in order, with their operands.
#include "ir/interpret/machine.h"

#include "ir/core/annotations.h"
#include "ir/core/features.h"

enum { TRACE_NV_PAYLOAD = 10, CALLABLE_NV_DATA = 1, TRACE_MOTION_NV_PAYLOAD = 11 };

static void record_leaf(Machine *machine, Address *next, Leaf leaf, Cell cell) {
    machine_spend(machine, 24);
    world_write(machine->launch.world, machine->side, *next, leaf, cell);
    next->offset += 8;
}

static void record_value(Machine *machine, Address *next, Value value) {
    if (value.shape->is_leaf)
        record_leaf(machine, next, value.shape->leaf, *value.cells);
    for (uint32_t i = 0; i < value.shape->length && value.shape->cell_count; i++)
        record_value(machine, next, value_part(value, i));
}

static bool is_handed_payload(const Machine *machine, const Inst *value) {
    return machine->links_outputs && is_variable_in(value, SpvStorageClassTaskPayloadWorkgroupEXT);
}

static void record_operand(Machine *machine, Address *next, const Inst *inst, uint32_t index) {
    const Inst *def = operand(inst, index);
    if (!def) {
        record_leaf(machine, next, LEAF_U32, (Cell){.bits = literal(inst, index)});
    } else if (def->op == SpvOpString) {
        for (uint32_t i = 0; i < def->operand_count; i++)
            record_operand(machine, next, def, i);
    } else if (def->type && def->op != SpvOpFunction && !is_handed_payload(machine, def)) {
        Value value = value_of(machine, def);
        bool is_pointer = value.shape->leaf.kind == LEAF_POINTER;
        record_value(machine, next, is_pointer ? load_pointee(machine, inst, index) : value);
    }
}

// Returns where the event's next value would go.
static Address record_operands(Machine *machine, const Inst *inst) {
    Invocation *invocation = machine->invocation;
    Address next = {SPACE_EVENT, invocation->index, ++invocation->event_count, 0};
    record_leaf(machine, &next, LEAF_U32, (Cell){.bits = inst->op});
    for (uint32_t i = 0; i < inst->operand_count; i++)
        record_operand(machine, &next, inst, i);
    return next;
}

void record_event(Machine *machine, const Inst *inst) {
    if (!machine->invocation->is_helper)
        record_operands(machine, inst);
}

void record_ending(Machine *machine, SpvOp op) {
    Address next = {SPACE_ENDING, machine->invocation->index, 0, ENDING_OPCODE};
    record_leaf(machine, &next, LEAF_U32, (Cell){.bits = op});
    record_leaf(machine, &next, LEAF_U32, (Cell){.bits = machine->invocation->event_count});
}

// The variable that an operation names by its storage class and location alone.
static const Object *implied_object(const Machine *machine, SpvStorageClass storage_class,
                                    uint64_t location) {
    for (uint32_t i = FIRST_VARIABLE_OBJECT; i < machine->objects.count; i++) {
        const Object *object = &machine->objects.items[i];
        if (object->storage_class == storage_class && object->residence == IN_INVOCATION &&
            decoration_value(object->variable, SpvDecorationLocation, 0) == location)
            return object;
    }
    return NULL;
}

static void call_shader(Machine *machine, const Inst *inst, SpvStorageClass storage_class,
                        uint32_t location_operand) {
    Digest digest = digest_operands(machine, inst);
    Address next = record_operands(machine, inst);
    const Object *payload = implied_object(machine, storage_class,
                                           operand_scalar(machine, inst, location_operand).bits);
    if (!payload)
        return;
    record_value(machine, &next, object_value(machine, payload));
    digest_fill(&digest, object_value(machine, payload), 0);
}

static void report_intersection(Machine *machine, const Inst *inst) {
    Digest digest = digest_operands(machine, inst);
    Address next = record_operands(machine, inst);
    const Object *attributes = implied_object(machine, SpvStorageClassHitAttributeKHR, 0);
    if (attributes)
        record_value(machine, &next, object_value(machine, attributes));
    digest_fill(&digest, value_of(machine, inst), 0);
}

static bool execute_non_semantic(Machine *machine, const Inst *inst) {
    if (inst->ext_set != EXT_SET_NON_SEMANTIC)
        return inst_has(inst, TRAIT_DEBUG);
    if (machine->launch.records_prints && is_print_import(operand(inst, EXT_SET)))
        record_event(machine, inst);
    return true;
}

bool execute_event(Machine *machine, const Inst *inst) {
    switch (inst->op) {
    case SpvOpEmitVertex:
    case SpvOpEmitStreamVertex:
        record_event(machine, inst);
        interface_record_outputs(machine, IN_INVOCATION, machine->invocation->event_count);
        break;
    case SpvOpSetMeshOutputsEXT:
        record_event(machine, inst);
        machine->mesh_vertex_count = operand_scalar(machine, inst, 0).bits;
        machine->mesh_primitive_count = operand_scalar(machine, inst, 1).bits;
        break;
    case SpvOpTraceNV:
        call_shader(machine, inst, SpvStorageClassRayPayloadKHR, TRACE_NV_PAYLOAD);
        break;
    case SpvOpTraceMotionNV:
        call_shader(machine, inst, SpvStorageClassRayPayloadKHR, TRACE_MOTION_NV_PAYLOAD);
        break;
    case SpvOpExecuteCallableNV:
        call_shader(machine, inst, SpvStorageClassCallableDataKHR, CALLABLE_NV_DATA);
        break;
    case SpvOpReportIntersectionKHR: report_intersection(machine, inst); break;
    case SpvOpIsHelperInvocationEXT:
        value_fill(machine, value_of(machine, inst),
                   (Cell){.bits = machine->invocation->is_helper});
        break;
    case SpvOpExtInst: return execute_non_semantic(machine, inst);
    case SpvOpNop:
    case SpvOpMemoryBarrier:
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
    case SpvOpAssumeTrueKHR: break;
    default: return false;
    }
    return true;
}
