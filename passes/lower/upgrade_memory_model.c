// Moves a module from the GLSL450 memory model to Vulkan's, in which each access says for itself
// what the Coherent and Volatile decorations said of its variable.
#include "passes/lower/passes.h"

enum {
    ORDERINGS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                SpvMemorySemanticsAcquireReleaseMask,
};
enum { BARRIER_MEMORY_SCOPE = 1, BARRIER_SEMANTICS };

typedef struct Upgrade {
    Module *module;
    uint16_t *qualifiers; // by Inst.index: of a pointer's or an image's memory
    InstVector pending;
} Upgrade;

static unsigned qualifiers_on_path(const Inst *chain) {
    unsigned qualifiers = 0;
    const Inst *type = pointer_pointee(chain_base(chain));
    for (uint32_t i = is_access_chain(chain) ? 1 : 2; i < chain->operand_count; i++) {
        uint32_t member = 0;
        if (type->op == SpvOpTypeStruct && constant_index(operand(chain, i), &member))
            qualifiers |= declared_qualifiers(type, member);
        type = type_at_index(type, operand(chain, i));
    }
    return qualifiers;
}

static unsigned own_qualifiers(const Inst *inst) {
    if (is_any_variable(inst))
        return declared_qualifiers(inst, NO_MEMBER);
    if (is_access_chain(inst) || inst->op == SpvOpPtrAccessChain)
        return qualifiers_on_path(inst);
    // An untyped access may cover any member of the type that its chain names.
    bool is_untyped =
        inst_has(inst, TRAIT_DERIVES_POINTER) && inst_has(operand(inst, 0), TRAIT_TYPE);
    return is_untyped ? operand(inst, 0)->contents & CONTAINS_QUALIFIER : 0;
}

static void qualify(Upgrade *upgrade, Inst *value, unsigned qualifiers) {
    if (qualifiers & ~upgrade->qualifiers[value->index]) {
        upgrade->qualifiers[value->index] |= qualifiers;
        PUSH(upgrade->module->scratch, &upgrade->pending, value);
    }
}

static void qualify_parameter(Upgrade *upgrade, const Operand *argument, unsigned qualifiers) {
    uint32_t position = 1;
    FOR_EACH_PARAMETER (parameter, call_callee(argument->user))
        if (position++ == use_index(argument))
            qualify(upgrade, parameter, qualifiers);
}

static void trace_qualifiers(Upgrade *upgrade) {
    Module *module = upgrade->module;
    FOR_EACH_GLOBAL (inst, module)
        if (is_any_variable(inst))
            qualify(upgrade, inst, declared_qualifiers(inst, NO_MEMBER));
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_PARAMETER (parameter, function)
            qualify(upgrade, parameter, declared_qualifiers(parameter, NO_MEMBER));
        FOR_EACH_FUNCTION_INST (inst, function)
            qualify(upgrade, inst, own_qualifiers(inst));
    }
    FOR_EACH (Inst, value, &upgrade->pending) {
        unsigned qualifiers = upgrade->qualifiers[value->index];
        FOR_EACH_USE (use, value) {
            Inst *user = use->user;
            if (user->op == SpvOpFunctionCall)
                qualify_parameter(upgrade, use, qualifiers);
            if (user->type && type_contains(user->type, CONTAINS_POINTER | CONTAINS_HANDLE))
                qualify(upgrade, user, qualifiers);
        }
    }
}

static unsigned pointer_qualifiers(Upgrade *upgrade, const Inst *pointer) {
    const Inst *pointee = pointer_pointee(pointer);
    unsigned qualifiers = upgrade->qualifiers[pointer->index] |
                          (pointee ? pointee->contents & CONTAINS_QUALIFIER : 0);
    switch (pointer_storage_class(pointer)) {
    case SpvStorageClassWorkgroup: return qualifiers | CONTAINS_COHERENT;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassImage: return qualifiers;
    case SpvStorageClassUniformConstant: return 0; // they are meant for the image's texels
    default: return qualifiers & CONTAINS_VOLATILE;
    }
}

static void upgrade_operands(Upgrade *upgrade, const Inst *pointer, MemoryOperands *operands) {
    unsigned qualifiers = pointer_qualifiers(upgrade, pointer);
    if (qualifiers & CONTAINS_VOLATILE)
        operands->mask |= SpvMemoryAccessVolatileMask;
    if (!(qualifiers & CONTAINS_COHERENT) || operands->scope)
        return;
    bool is_in_workgroup = pointer_storage_class(pointer) == SpvStorageClassWorkgroup;
    operands->mask |= SpvMemoryAccessNonPrivatePointerMask;
    operands->scope =
        constant_u32(upgrade->module, is_in_workgroup ? SpvScopeWorkgroup : SpvScopeQueueFamily);
}

static void upgrade_access(Upgrade *upgrade, Inst *access) {
    const Inst *pointer = access_pointer(access);
    if (!pointer->type || !type_is_pointer(pointer->type) ||
        access->operand_count < access_mask_index(access) || !pointer_qualifiers(upgrade, pointer))
        return;
    MemoryOperands operands = memory_operands(access);
    upgrade_operands(upgrade, pointer, &operands);
    set_memory_operands(access, operands);
}

static void upgrade_texel_access(Upgrade *upgrade, Inst *access) {
    unsigned qualifiers = upgrade->qualifiers[operand(access, 0)->index];
    if (!qualifiers)
        return;
    ImageOperands operands = image_operands(access);
    if (qualifiers & CONTAINS_VOLATILE)
        operands.flags |= SpvImageOperandsVolatileTexelMask;
    Inst **scope = access->type ? &operands.visible_scope : &operands.available_scope;
    if (qualifiers & CONTAINS_COHERENT && !*scope) {
        operands.flags |= SpvImageOperandsNonPrivateTexelMask;
        *scope = constant_u32(upgrade->module, SpvScopeQueueFamily);
    }
    set_image_operands(access, operands);
}

// Before SPIR-V 1.4 a copy cannot qualify its two sides apart, so it is best a load and a store.
static void upgrade_copy(Upgrade *upgrade, Inst *copy) {
    const Inst *target = operand(copy, COPY_TARGET), *source = operand(copy, COPY_SOURCE);
    if (!(pointer_qualifiers(upgrade, target) | pointer_qualifiers(upgrade, source)))
        return;
    if (can_split_copy(copy)) {
        Inst *store = split_copy(copy);
        upgrade_access(upgrade, store_value(store));
        upgrade_access(upgrade, store);
        return;
    }
    MemoryOperands for_target, for_source;
    copy_operands(copy, &for_target, &for_source);
    upgrade_operands(upgrade, target, &for_target);
    upgrade_operands(upgrade, source, &for_source);
    set_copy_operands(copy, for_target, for_source);
}

// Modf and Frexp write through a pointer, and have no place for a memory operand.
static void upgrade_two_results(Upgrade *upgrade, Inst *inst) {
    Inst *pointer = ext_argument(inst, 1);
    if (!pointer_pointee(pointer))
        return;
    Builder builder = builder_before(inst);
    Inst *type = type_new_struct(upgrade->module, INSTS(inst->type, pointer_pointee(pointer)));
    Inst *both = BUILD_GLSL(
        &builder, glsl_op(inst) == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct,
        type, ext_argument(inst, 0));
    upgrade_access(upgrade, build_store(&builder, pointer, build_extract(&builder, both, 1)));
    inst_rewrite(inst, SpvOpCompositeExtract, WORDS(ID(both), LITERAL(0)));
}

// Vulkan has always taken sequential consistency for acquire and release, and its model lacks it.
// Nor does it allow storage classes with no ordering, or an ordering within one invocation, which
// mean nothing.
static void upgrade_semantics(Module *module, Inst *inst, uint32_t at, uint32_t added) {
    uint64_t bits = 0;
    if (!constant_bits(operand(inst, at), &bits))
        return;
    if (bits & SpvMemorySemanticsSequentiallyConsistentMask) {
        bits &= ~(uint64_t)SpvMemorySemanticsSequentiallyConsistentMask;
        if (inst->op == SpvOpAtomicLoad ||
            (inst_has(inst, TRAIT_ATOMIC) && at == ATOMIC_UNEQUAL_SEMANTICS))
            bits |= SpvMemorySemanticsAcquireMask;
        else if (inst->op == SpvOpAtomicStore)
            bits |= SpvMemorySemanticsReleaseMask;
        else
            bits |= SpvMemorySemanticsAcquireReleaseMask;
    }
    const Inst *scope = operand(inst, inst_has(inst, TRAIT_ATOMIC) ? ATOMIC_SCOPE : at - 1);
    if (!(bits & ORDERINGS) || is_splat_of(scope, SpvScopeInvocation))
        bits = 0;
    inst_set_operand(inst, at, constant_scalar(module, operand(inst, at)->type, bits | added));
}

// What GLSL450 calls the device, Vulkan's model calls the queue family. The semantics come next.
static void upgrade_ordering(Module *module, Inst *inst, uint32_t scope_at, uint32_t added) {
    uint64_t bits = 0;
    Inst *scope = operand(inst, scope_at);
    if (constant_bits(scope, &bits) && bits == SpvScopeDevice)
        inst_set_operand(inst, scope_at, constant_scalar(module, scope->type, SpvScopeQueueFamily));
    upgrade_semantics(module, inst, scope_at + 1, added);
}

static void upgrade_atomic(Upgrade *upgrade, Inst *atomic) {
    bool is_volatile = pointer_qualifiers(upgrade, access_pointer(atomic)) & CONTAINS_VOLATILE;
    uint32_t added = is_volatile ? SpvMemorySemanticsVolatileMask : 0;
    upgrade_ordering(upgrade->module, atomic, ATOMIC_SCOPE, added);
    if (atomic_last_semantics(atomic) == ATOMIC_UNEQUAL_SEMANTICS)
        upgrade_semantics(upgrade->module, atomic, ATOMIC_UNEQUAL_SEMANTICS, added);
}

static void upgrade_inst(Upgrade *upgrade, Inst *inst) {
    switch (inst->op) {
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpCooperativeMatrixLoadKHR:
    case SpvOpCooperativeMatrixStoreKHR:
    case SpvOpCooperativeMatrixLoadNV:
    case SpvOpCooperativeMatrixStoreNV: upgrade_access(upgrade, inst); break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: upgrade_copy(upgrade, inst); break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case SpvOpImageWrite: upgrade_texel_access(upgrade, inst); break;
    case SpvOpControlBarrier:
        upgrade_ordering(upgrade->module, inst, BARRIER_MEMORY_SCOPE, 0);
        break;
    case SpvOpMemoryBarrier:
        upgrade_ordering(upgrade->module, inst, 0, 0);
        if (is_splat_of(operand(inst, 1), 0)) // it orders nothing, which the model forbids
            inst_remove(inst);
        break;
    default:
        if (inst_has(inst, TRAIT_ATOMIC))
            upgrade_atomic(upgrade, inst);
        else if (glsl_op(inst) == GLSLstd450Modf || glsl_op(inst) == GLSLstd450Frexp)
            upgrade_two_results(upgrade, inst);
    }
}

// Under GLSL450 a barrier in a tessellation control shader orders its outputs without saying so.
static void order_outputs(Module *module, Inst *barrier) {

    uint64_t bits = 0;
    if (!constant_bits(operand(barrier, BARRIER_SEMANTICS), &bits))
        return;
    upgrade_semantics(module, barrier, BARRIER_SEMANTICS,
                      SpvMemorySemanticsOutputMemoryMask |
                          (bits & ORDERINGS ? 0 : SpvMemorySemanticsAcquireReleaseMask));
    if (constant_bits(operand(barrier, BARRIER_MEMORY_SCOPE), &bits) && bits == SpvScopeInvocation)
        inst_set_operand(barrier, BARRIER_MEMORY_SCOPE, constant_u32(module, SpvScopeWorkgroup));
}

static void upgrade_tessellation_barriers(Module *module, const Inst *entry) {
    FunctionVector functions = function_call_tree(entry_point_function(entry));
    FOR_EACH (Function, function, &functions)
        FOR_EACH_FUNCTION_INST (inst, function)
            if (inst->op == SpvOpControlBarrier)
                order_outputs(module, inst);
}

bool upgrade_memory_model(Module *module, const PassOptions *options) {
    if (module_memory_model(module) != SpvMemoryModelGLSL450)
        return false;
    if (options->environment.version < SPIRV_VERSION(1, 3)) {
        module_error(module, NULL,
                     "--upgrade-memory-model needs SPIR-V 1.3, which --target-env=%s lacks",
                     options->environment.name);
        return false;
    }
    if (module->version < SPIRV_VERSION(1, 3))
        module->version = SPIRV_VERSION(1, 3); // the first that the extension allows
    if (module->version < SPIRV_VERSION(1, 5))
        module_add_extension(module, "SPV_KHR_vulkan_memory_model");
    module_add_capability(module, SpvCapabilityVulkanMemoryModel);
    inst_set_literal(module->sections[SECTION_MEMORY_MODEL].first, 1, SpvMemoryModelVulkan);

    Upgrade upgrade = {.module = module,
                       .qualifiers = NEW_ARRAY(module->scratch, uint16_t, module->inst_count)};
    trace_qualifiers(&upgrade);
    FOR_EACH_MODULE_INST (inst, module)
        upgrade_inst(&upgrade, inst);
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) == SpvExecutionModelTessellationControl)
            upgrade_tessellation_barriers(module, entry);
    undecorate_everywhere(module, SpvDecorationCoherent);
    undecorate_everywhere(module, SpvDecorationVolatile);
    return true;
}
