// Ray tracing, ray queries and mesh shading, beyond their signatures.
#include "ir/validate/rules/chapters.h"

static Breach check_payload(const Instruction *payload, SpvStorageClass outgoing,
                            SpvStorageClass incoming) {
    SpvStorageClass storage = storage_of(payload->type);
    return payload->op == SpvOpVariable && (storage == outgoing || storage == incoming)
               ? NULL
               : "payload: what it passes on must be a variable of the storage class for that";
}

static Breach check_ray_flags(const Instruction *flags) {
    enum { FORCE_TWO_STATE_MICROMAP = 0x400 };
    return value_or(flags, 0) & FORCE_TWO_STATE_MICROMAP
               ? "capability: its ray flags need opacity micromaps"
               : NULL;
}

Breach check_trace_ray(Checker *checker, const Instruction *inst) {
    (void)checker;
    Breach found = check_ray_flags(arg(inst, 1));
    return found ? found
                 : check_payload(arg(inst, 10), SpvStorageClassRayPayloadKHR,
                                 SpvStorageClassIncomingRayPayloadKHR);
}

Breach check_callable(Checker *checker, const Instruction *inst) {
    (void)checker;
    return check_payload(arg(inst, 1), SpvStorageClassCallableDataKHR,
                         SpvStorageClassIncomingCallableDataKHR);
}

Breach check_ray_query_start(Checker *checker, const Instruction *inst) {
    (void)checker;
    return check_ray_flags(arg(inst, 2));
}

Breach check_ray_matrix(Checker *checker, const Instruction *inst) {
    (void)checker;
    return lanes_of(inst->type) == 4 && rows_of(inst->type) == 3
               ? NULL
               : "result-kind: its result must have 4 columns of 3";
}

Breach check_ray_positions(Checker *checker, const Instruction *inst) {
    (void)checker;
    return is_array_of(inst->type, 3, POINT)
               ? NULL
               : "result-kind: its result must be an array of three positions";
}

Breach check_emit_tasks(Checker *checker, const Instruction *inst) {
    (void)checker;
    return inst->count < 4 ? NULL
                           : check_payload(arg(inst, 3), SpvStorageClassTaskPayloadWorkgroupEXT,
                                           SpvStorageClassTaskPayloadWorkgroupEXT);
}

Breach check_mesh_outputs(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Body *body = inst->block->body;
    return value_or(arg(inst, 0), 0) <= body->max_vertices &&
                   value_or(arg(inst, 1), 0) <= body->max_primitives
               ? NULL
               : "mesh-counts: it sets more vertices or primitives than its entry point's modes "
                 "allow";
}
