// HLSL front ends hand InterpolateAt* the interpolant's value. This hands it the input that the
// value was loaded from. A vector put together from inputs is interpolated piece by piece.

#include "ir/edit/clone.h"
#include "passes/legalize/legality.h"
#include "passes/legalize/passes.h"
#include "passes/shared/origins.h"

// Both functions below recurse over what builds one vector, and may meet a piece many times.
enum { MAX_PIECES = 64 };

static bool is_input(PointerPath path) {
    return path.root && is_variable_in(path.root, SpvStorageClassInput);
}

static bool rearranges(const Inst *inst) {
    return inst->op == SpvOpVectorShuffle || inst->op == SpvOpCompositeConstruct ||
           inst->op == SpvOpCompositeExtract || inst->op == SpvOpCompositeInsert ||
           inst->op == SpvOpCopyObject;
}

// A constant is the same at every position.
static bool can_interpolate(Inst *value, uint32_t *pieces) {
    if (++*pieces > MAX_PIECES || !type_is_float(value->type) || value->type->op == SpvOpTypeMatrix)
        return false;
    if (inst_is_global(value) || is_input(value_origin(value)))
        return true;
    FOR_EACH_ID_OPERAND (use, value)
        if (!rearranges(value) || !can_interpolate(use->def, pieces))
            return false;
    return rearranges(value);
}

// Drivers interpolate whole vectors, so a lane is taken from the result.
static bool takes_lane(const Inst *value) {
    return value->op == SpvOpCompositeExtract &&
           operand(value, EXTRACT_COMPOSITE)->type->op == SpvOpTypeVector;
}

static Inst *interpolate(Builder *builder, const Inst *model, Inst *value) {
    if (inst_is_global(value))
        return value;
    PointerPath origin = value_origin(value);
    if (is_input(origin) && !takes_lane(value)) {
        Inst *pointer = build_path(builder, origin);
        Inst *result = inst_clone(builder->module, model);
        result->type = value->type;
        inst_set_operand(result, EXT_FIRST_ARGUMENT, pointer);
        return builder_insert(builder, result);
    }
    Inst *copy = inst_clone(builder->module, value);
    FOR_EACH_ID_OPERAND (use, copy) {
        bool repeats_first = use_index(use) > 0 && use->def == operand(value, 0);
        use_set(use, repeats_first ? operand(copy, 0) : interpolate(builder, model, use->def));
    }
    return builder_insert(builder, copy);
}

static bool fix(Inst *inst) {
    Builder builder = builder_before(inst);
    Inst *interpolant = ext_argument(inst, 0);
    if (type_is_pointer(interpolant->type)) {
        if (!pointer_is_local(interpolant))
            return false;
        // As a value, the copy no longer keeps its variable from being promoted.
        inst_set_operand(inst, EXT_FIRST_ARGUMENT, build_load(&builder, interpolant));
        return true;
    }
    uint32_t pieces = 0;
    if (!can_interpolate(interpolant, &pieces))
        return false;
    inst_replace(inst, interpolate(&builder, inst, interpolant));
    return true;
}

bool interpolate_fixup(Module *module) {
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module)
        if (is_interpolation(inst))
            changed |= fix(inst);
    return changed;
}
