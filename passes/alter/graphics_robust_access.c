// Clamps each index of each access chain, taken as signed, to the object that it indexes. It needs
// a shader in which every pointer can be traced to a variable whose size can be known.
#include "passes/alter/passes.h"

static const char *find_obstacle(const Module *module) {
    if (!module_has_capability(module, SpvCapabilityShader))
        return "is not a shader";
    if (module_has_capability(module, SpvCapabilityVariablePointersStorageBuffer))
        return "has variable pointers";
    if (module_has_capability(module, SpvCapabilityUntypedPointersKHR))
        return "has untyped pointers";
    if (module_addressing_model(module) != SpvAddressingModelLogical)
        return "has physical addresses";
    return NULL;
}

static Inst *clamp_to_count(Builder *builder, Inst *index, uint64_t count) {
    Module *module = builder->module;
    uint64_t largest = ((uint64_t)1 << (type_width(index->type) - 1)) - 1;
    uint64_t last = count - 1 < largest ? count - 1 : largest;
    uint64_t bits = 0;
    if (constant_bits(index, &bits))
        return bits <= last ? index
                            : constant_scalar(module, index->type, bits > largest ? 0 : last);
    Inst *zero = constant_scalar(module, index->type, 0);
    Inst *bound = constant_scalar(module, index->type, last);
    return BUILD_GLSL(builder, GLSLstd450SClamp, index->type, index, zero, bound);
}

// The bounds are applied one by one because they cross for an empty array.
static Inst *clamp_to_length(Builder *builder, Inst *index, Inst *length) {
    Module *module = builder->module;
    uint32_t width = type_width(index->type);
    if (width < type_width(length->type))
        index = BUILD(builder, SpvOpSConvert, length->type, index);
    else if (width > type_width(length->type))
        length = BUILD(builder, SpvOpUConvert, type_int(module, width, false), length);
    Inst *type = index->type;
    Inst *last = BUILD(builder, SpvOpISub, type, length, constant_scalar(module, type, 1));
    Inst *below = BUILD_GLSL(builder, GLSLstd450SMin, type, index, last);
    return BUILD_GLSL(builder, GLSLstd450SMax, type, below, constant_scalar(module, type, 0));
}

// The length of the runtime array that a chain's first `count` indices lead to; NULL unless that
// is a member of a struct.
static Inst *build_runtime_length(Builder *builder, const Inst *chain, uint32_t count) {
    while (!count) {
        chain = chain_base(chain);
        if (!is_access_chain(chain) && chain->op != SpvOpCopyObject)
            return NULL;
        count = chain_index_count(chain);
    }
    Inst **indices = NEW_ARRAY(builder->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = chain_index(chain, i);
    Inst *block = build_access_chain(builder, chain_base(chain), indices, count - 1);
    uint32_t member = 0;
    if (pointer_pointee(block)->op != SpvOpTypeStruct ||
        !constant_index(indices[count - 1], &member))
        return NULL;
    if (block != chain_base(chain))
        decorate_with_bits(block, chain->decorated & DECORATED_NON_UNIFORM);
    return build_words(builder, SpvOpArrayLength, type_u32(builder->module),
                       WORDS(ID(block), LITERAL(member)));
}

static Inst *clamp_index(Inst *chain, uint32_t position, const Inst *type) {
    Builder builder = builder_before(chain);
    Inst *index = chain_index(chain, position);
    if (type->op == SpvOpTypeStruct || !type_is_composite(type))
        return index;
    if (type_element_count(type))
        return clamp_to_count(&builder, index, type_element_count(type));
    Inst *length = type->op == SpvOpTypeArray ? array_length(type)
                                              : build_runtime_length(&builder, chain, position);
    if (length)
        return clamp_to_length(&builder, index, length);
    module_error(builder.module, chain, "cannot clamp an index into %s, whose length is unknown",
                 inst_describe(builder.module, pointer_root(chain)));
    return index;
}

static bool clamp_chain(Inst *chain) {
    bool changed = false;
    const Inst *type = pointer_pointee(chain_base(chain));
    for (uint32_t i = 0; i < chain_index_count(chain); i++) {
        Inst *index = chain_index(chain, i);
        Inst *clamped = clamp_index(chain, i, type);
        if (clamped != index) {
            if (!is_constant(clamped))
                decorate_with_bits(clamped, index->decorated & DECORATED_NON_UNIFORM);
            inst_set_operand(chain, i + 1, clamped);
            changed = true;
        }
        type = type_at_index(type, index);
    }
    return changed;
}

bool graphics_robust_access(Module *module) {
    const char *obstacle = find_obstacle(module);
    if (obstacle) {
        module_error(module, NULL, "cannot clamp the accesses of a module that %s", obstacle);
        return false;
    }
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module)
        changed |= is_access_chain(inst) && clamp_chain(inst);
    return changed;
}
