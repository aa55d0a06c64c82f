// Where an id may be used: by dominance, and by what it is.
#include "ir/validate/environments/vulkan/vulkan.h"
#include "ir/validate/rules/chapters.h"

static bool only_describes(const Instruction *user) {
    return is(user, IS_ANNOTATION | IS_NON_SEMANTIC);
}

static Breach check_function_use(const Instruction *user) {
    switch (user->op) {
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpFunctionCall:
    case SpvOpCooperativeMatrixPerElementOpNV:
    case SpvOpCooperativeMatrixReduceNV:
    case SpvOpCooperativeMatrixLoadTensorNV: return NULL;
    default:
        return only_describes(user) || is(user, IS_DEBUG_INFO)
                   ? NULL
                   : "function-use: a function can be called, but is not a value";
    }
}

static Breach check_sampled_image_use(const Instruction *user, const Instruction *def) {
    if (user < def)
        return NULL;
    if (user->block != def->block)
        return "sampled-image-block: the result of OpSampledImage must be used in its own block";
    bool samples = user->op >= SpvOpSampledImage && user->op <= SpvOpImageQueryLod;
    bool samples_sparsely =
        user->op >= SpvOpImageSparseSampleImplicitLod && user->op <= SpvOpImageSparseDrefGather;
    return samples || samples_sparsely || user->op == SpvOpCopyObject
               ? NULL
               : "sampled-image-use: it may not take the result of OpSampledImage";
}

static Breach check_storage_only_use(const Instruction *user) {
    switch (user->op) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpCopyObject:
    case SpvOpStore:
    case SpvOpFConvert:
    case SpvOpUConvert:
    case SpvOpSConvert: return NULL;
    default:
        return "small-type-use: without Int8, Int16 or Float16, such a value can only be stored or "
               "converted";
    }
}

static Breach check_rounded_use(const Instruction *user) {
    if (user->op == SpvOpFConvert || only_describes(user) || user->op == SpvOpSource)
        return NULL;
    SpvStorageClass storage = storage_of(arg_type(user, 0));
    bool is_external =
        storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
        storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassOutput;
    return user->op == SpvOpStore && is_external &&
                   fits(pointee_of(arg_type(user, 0)), FLOATS | BITS_16)
               ? NULL
               : "rounding-use: a value with FPRoundingMode can only be stored, as 16-bit floats "
                 "in "
                 "a buffer or an output";
}

static Breach check_storage_use(Checker *checker, const Instruction *user,
                                SpvStorageClass storage) {
    Stages wrong = callers_of(user) & ALL_STAGES & ~stages_of_storage(checker, storage);
    if (!wrong || user->op == SpvOpFunction)
        return NULL;
    return breach(checker, "storage-stage: %s storage is not available in the %s stage",
                  enumerant_name(OPERAND_KIND_STORAGE_CLASS, storage), stage_name(wrong));
}

static Breach note_global_variable(Checker *checker, Instruction *user, Instruction *variable) {
    if (!user->block) {
        if (user->id) {
            user->facts |= LEADS_TO_VARIABLE;
            watch_uses(checker, user);
        }
        return NULL;
    }
    Body *body = user->block->body;
    if (variable->mark == body->mark)
        return NULL;
    variable->mark = body->mark;
    PUSH(checker->scratch, &body->globals, variable);
    Breach found = check_storage_use(checker, user, storage_of(variable->type));
    return !found && checker->is_vulkan ? check_vulkan_variable_use(checker, user, variable)
                                        : found;
}

static Breach check_use_by_opcode(Checker *checker, Instruction *user, Instruction *def) {
    switch (def->op) {
    case SpvOpVariable: return def->block ? NULL : note_global_variable(checker, user, def);
    case SpvOpTypePointer:
        if (checker->is_vulkan && user->type == def && !is_logical_pointer(def))
            return check_address_layout(checker, def);
        return check_storage_use(checker, user, storage_of(def));
    case SpvOpTypeFunction:
        return user->op == SpvOpFunction || user->op == SpvOpSource || only_describes(user)
                   ? NULL
                   : "function-type-use: only a function can have a function type";
    case SpvOpFunction: return check_function_use(user);
    case SpvOpSampledImage: return check_sampled_image_use(user, def);
    case SpvOpFConvert:
        return decorated(def, DECORATION(FPRoundingMode)) ? check_rounded_use(user) : NULL;
    default: return NULL;
    }
}

static Breach check_watched_use(Checker *checker, Instruction *user, Instruction *def) {
    Breach found = check_use_by_opcode(checker, user, def);
    if (!found && def->details->built_ins)
        found = use_built_ins(checker, user, def);
    if (found)
        return found;
    if (is(def, LEADS_TO_VARIABLE) && user->id && !user->block)
        note_global_variable(checker, user, def);
    else if (is(def, LEADS_TO_VARIABLE) && user->block)
        doubt(checker, user, "it names a variable through another global");
    if (!is_pointer(def->type))
        return def->type->shape & SHAPE_STORAGE_ONLY ? check_storage_only_use(user) : NULL;
    return checker->restricts_pointers && is_logical_pointer(def->type)
               ? check_pointer_operand(checker, user, def)
               : NULL;
}

static Breach check_dominance(Checker *checker, const Instruction *user, uint32_t at) {
    const Instruction *def = user->ids[at];
    const BasicBlock *place = user->block;
    if (!place || def->op == SpvOpFunction)
        return NULL;
    bool runs = is_reachable(place) && place->label;
    if (user->op == SpvOpPhi && arg(user, at | 1)->op == SpvOpLabel) {
        place = arg(user, at | 1)->block;
        runs = runs && is_reachable(place);
    }
    if (def->block->body != user->block->body)
        return breach_or_doubt(
            checker, user, runs || !def->block->label || def->op == SpvOpLabel,
            breach(checker, "id-function: %%%u belongs to another function", def->id));
    if (!runs || def->op == SpvOpLabel || dominates(def->block, place))
        return NULL;
    return breach(checker, "dominance: the definition of %%%u does not dominate this use", def->id);
}

Breach check_uses(Checker *checker, Instruction *user) {
    Breach found = is(user->type, IS_WATCHED)
                       ? check_watched_use(checker, user, (Instruction *)user->type)
                       : NULL;
    bool is_phi = user->op == SpvOpPhi;
    for (uint32_t at = 0; at < user->count && !found; at++) {
        Instruction *def = user->ids[at];
        if (!def)
            continue;
        if (def->block && (def->block != user->block || is_phi))
            found = check_dominance(checker, user, at);
        if (!found && is(def, IS_WATCHED))
            found = check_watched_use(checker, user, def);
    }
    return found;
}
