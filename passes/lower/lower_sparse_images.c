// Makes a sparse image access a plain one where its residency code is never read. Under
// --assume=resident-texels, every code first counts as resident.

#include "ir/edit/clone.h"
#include "passes/lower/passes.h"

enum { SPARSE_CODE, SPARSE_TEXEL };

// OpNop for an instruction that is not sparse.
static SpvOp plain_form(SpvOp op) {
    if (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseDrefGather)
        return op - SpvOpImageSparseSampleImplicitLod + SpvOpImageSampleImplicitLod;
    return op == SpvOpImageSparseRead ? SpvOpImageRead : SpvOpNop;
}

// A code has no meaning but to OpImageSparseTexelsResident, so without one none is read.
static bool settle_residency_tests(Module *module, bool assume_resident, bool *has_tests) {
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->op != SpvOpImageSparseTexelsResident)
            continue;
        if (inst->uses && !assume_resident) {
            *has_tests = true;
            continue;
        }
        if (inst->uses)
            module_host_changes(module)->assumptions |= ASSUME_RESIDENT_TEXELS;
        inst_replace(inst, constant_bool(module, true));
        changed = true;
    }
    return changed;
}

static bool code_is_unused(const Inst *access) {
    FOR_EACH_USE (use, access) {
        const Inst *user = use->user;
        if (user->op != SpvOpCompositeExtract || user->operand_count <= EXTRACT_FIRST_INDEX ||
            (literal(user, EXTRACT_FIRST_INDEX) == SPARSE_CODE && user->uses))
            return false;
    }
    return true;
}

static void make_plain(Module *module, Inst *access) {
    Builder builder = builder_before(access);
    Inst *texel = builder_insert(&builder, inst_clone(module, access));
    inst_set_op(texel, plain_form(access->op));
    texel->type = type_element(access->type, SPARSE_TEXEL);
    Inst *code = constant_scalar(module, type_element(access->type, SPARSE_CODE), 0);
    inst_replace(access, BUILD(&builder, SpvOpCompositeConstruct, access->type, code, texel));
}

bool lower_sparse_images(Module *module, const PassOptions *options) {
    if (!module_has_capability(module, SpvCapabilitySparseResidency))
        return false;
    bool has_tests = false;
    bool changed =
        settle_residency_tests(module, options->assumptions & ASSUME_RESIDENT_TEXELS, &has_tests);
    FOR_EACH_MODULE_INST (inst, module) {
        if (plain_form(inst->op) != SpvOpNop && (!has_tests || code_is_unused(inst))) {
            make_plain(module, inst);
            changed = true;
        }
    }
    return changed;
}
