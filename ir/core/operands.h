// Named access to the operands of common instructions.
#pragma once

#include "ir/core/types.h"

#include <spirv/unified1/GLSL.std.450.h>

// Variables and pointers

static inline SpvStorageClass pointer_storage_class(const Inst *pointer) {
    return type_storage_class(pointer->type);
}

static inline Inst *pointer_pointee(const Inst *pointer) {
    return type_pointee(pointer->type);
}

// Typed or untyped.
static inline bool is_any_variable(const Inst *inst) {
    return inst->op == SpvOpVariable || inst->op == SpvOpUntypedVariableKHR;
}

static inline bool is_global_variable(const Inst *inst) {
    return is_any_variable(inst) && inst_is_global(inst);
}

static inline bool is_variable_in(const Inst *inst, SpvStorageClass storage_class) {
    return inst->op == SpvOpVariable && literal(inst, 0) == (uint32_t)storage_class;
}

static inline Inst *variable_store_type(const Inst *variable) {
    return pointer_pointee(variable);
}

static inline Inst *variable_initializer(const Inst *variable) {
    return variable->operand_count > 1 ? operand(variable, 1) : NULL;
}

// NULL takes the initializer away.
void variable_set_initializer(Inst *variable, Inst *initializer);

// Of a load, a store or an atomic.
static inline Inst *access_pointer(const Inst *access) {
    return operand(access, 0);
}

static inline Inst *store_value(const Inst *store) {
    return operand(store, 1);
}

static inline bool is_matrix_load(const Inst *inst) {
    return inst->op == SpvOpCooperativeMatrixLoadKHR || inst->op == SpvOpCooperativeMatrixLoadNV;
}

static inline bool is_matrix_store(const Inst *inst) {
    return inst->op == SpvOpCooperativeMatrixStoreKHR || inst->op == SpvOpCooperativeMatrixStoreNV;
}

// Where a load or a store, of a cooperative matrix too, has its SpvMemoryAccessMask.
static inline uint32_t access_mask_index(const Inst *access) {
    return (access->type ? 1 : 2) + (access->op == SpvOpLoad || access->op == SpvOpStore ? 0 : 2);
}

static inline uint32_t access_mask(const Inst *access) {
    uint32_t index = access_mask_index(access);
    return access->operand_count > index ? literal(access, index) : 0;
}

// OpAccessChain or OpInBoundsAccessChain: not the forms that step over elements or are untyped.
static inline bool is_access_chain(const Inst *inst) {
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

static inline bool is_chain_or_copy(const Inst *inst) {
    return is_access_chain(inst) || inst->op == SpvOpCopyObject;
}

static inline Inst *chain_base(const Inst *chain) {
    return operand(chain, 0);
}

static inline uint32_t chain_index_count(const Inst *chain) {
    return chain->operand_count - 1;
}

static inline Inst *chain_index(const Inst *chain, uint32_t index) {
    return operand(chain, index + 1);
}

// The type that an index leads to within a composite.
Inst *type_at_index(const Inst *type, const Inst *index);

// The pointer that a chain of any form, or a copy, starts from. An untyped chain names a type
// first.
static inline Inst *pointer_source(const Inst *derived) {
    return operand(derived, inst_has(operand(derived, 0), TRAIT_TYPE) ? 1 : 0);
}

// What a pointer derives from, through chains of any form and copies: a variable, a parameter, or
// whatever else made it.
Inst *pointer_root(const Inst *pointer);

// An atomic has a pointer, a scope, and then semantics: two for a compare-exchange.
enum { ATOMIC_SCOPE = 1, ATOMIC_SEMANTICS, ATOMIC_UNEQUAL_SEMANTICS };

static inline uint32_t atomic_last_semantics(const Inst *atomic) {
    return ATOMIC_SEMANTICS + (atomic->op == SpvOpAtomicCompareExchange ||
                               atomic->op == SpvOpAtomicCompareExchangeWeak);
}

// Values

// It takes NULL.
static inline bool has_value(const Inst *inst) {
    return inst && inst->type && inst->op != SpvOpFunction && inst->type->op != SpvOpTypeVoid;
}

static inline Inst *select_condition(const Inst *select) {
    return operand(select, 0);
}

static inline Inst *select_if_true(const Inst *select) {
    return operand(select, 1);
}

static inline Inst *select_if_false(const Inst *select) {
    return operand(select, 2);
}

enum { EXTRACT_COMPOSITE, EXTRACT_FIRST_INDEX };
enum { INSERT_OBJECT, INSERT_COMPOSITE, INSERT_FIRST_INDEX };
enum { SHUFFLE_FIRST_LANE = 2 };
#define UNDEFINED_LANE UINT32_MAX

// Those that take a vector whose length is an id do not count, as their lanes cannot be followed.
static inline bool assembles_lanes(const Inst *inst) {
    if (inst->op != SpvOpCompositeConstruct && inst->op != SpvOpVectorShuffle)
        return inst->op == SpvOpCompositeInsert;
    FOR_EACH_ID_OPERAND (use, inst)
        if (type_contains(use->def->type, CONTAINS_COOPERATIVE))
            return false;
    return true;
}

enum { EXT_SET, EXT_NUMBER, EXT_FIRST_ARGUMENT };

static inline Inst *ext_argument(const Inst *inst, uint32_t index) {
    return operand(inst, EXT_FIRST_ARGUMENT + index);
}

// GLSLstd450Bad for anything but an instruction of that set.
static inline enum GLSLstd450 glsl_op(const Inst *inst) {
    return inst->op == SpvOpExtInst && inst->ext_set == EXT_SET_GLSL
               ? (enum GLSLstd450)literal(inst, EXT_NUMBER)
               : GLSLstd450Bad;
}

// Functions

static inline Function *call_callee(const Inst *call) {
    return inst_function(operand(call, 0));
}

static inline uint32_t call_argument_count(const Inst *call) {
    return call->operand_count - 1;
}

static inline Inst *call_argument(const Inst *call, uint32_t index) {
    return operand(call, index + 1);
}

enum { FUNCTION_CONTROL, FUNCTION_TYPE };

static inline Inst *function_return_type(const Function *function) {
    return function->def->type;
}

static inline bool function_has_result(const Function *function) {
    return function_return_type(function)->op != SpvOpTypeVoid;
}

// Control flow

static inline Block *operand_block(const Inst *inst, uint32_t index) {
    return operand(inst, index)->block;
}

static inline uint32_t phi_count(const Inst *phi) {
    return phi->operand_count / 2;
}

static inline Inst *phi_value(const Inst *phi, uint32_t index) {
    return operand(phi, 2 * index);
}

static inline Block *phi_block(const Inst *phi, uint32_t index) {
    return operand_block(phi, 2 * index + 1);
}

// NULL if the phi does not list that block.
Inst *phi_value_from(const Inst *phi, const Block *predecessor);
void phi_add(Inst *phi, Inst *value, Block *predecessor);

// Where a use takes effect: for a phi, at the end of the predecessor.
static inline Block *use_block(const Operand *use) {
    return use->user->op == SpvOpPhi ? operand_block(use->user, use_index(use) | 1)
                                     : use->user->block;
}

enum { BRANCH_CONDITION, BRANCH_IF_TRUE, BRANCH_IF_FALSE };
enum { SWITCH_SELECTOR, SWITCH_DEFAULT, SWITCH_FIRST_CASE };
enum { MERGE_BLOCK, LOOP_CONTINUE, LOOP_CONTROL, SELECTION_CONTROL = 1 };

uint32_t switch_case_count(const Inst *branch);
uint64_t switch_case_value(const Inst *branch, uint32_t index); // zero-extended
Block *switch_case_target(const Inst *branch, uint32_t index);
void switch_add_case(Inst *branch, uint64_t value, Block *target);

static inline bool is_return(const Inst *inst) {
    return inst->op == SpvOpReturn || inst->op == SpvOpReturnValue;
}

// Whether its body is one block that returns.
static inline bool function_is_straight(const Function *function) {
    return function->first == function->last && is_return(function->first->last);
}

static inline bool block_is_loop_header(const Block *block) {
    return block->merge && block->merge->op == SpvOpLoopMerge;
}

static inline bool block_is_switch_header(const Block *block) {
    return block->merge && block->last->op == SpvOpSwitch;
}

// NULL for a block that is no header.
static inline Block *block_merge_target(const Block *block) {
    return block->merge ? operand_block(block->merge, MERGE_BLOCK) : NULL;
}

static inline Block *block_continue_target(const Block *block) {
    return block_is_loop_header(block) ? operand_block(block->merge, LOOP_CONTINUE) : NULL;
}

// How a block is referred to. Unlike the Cfg, this is always current.
typedef struct BlockRole {
    uint32_t edges;
    Block *predecessor; // any one of them
    Block *merge_of, *continue_of;
} BlockRole;

BlockRole block_role(const Block *block);
// The source of the one edge to a block that is no merge block or continue target, or NULL.
Block *block_plain_predecessor(const Block *block);

// Visits the target of each edge, so a block that several edges reach comes up several times.
// `successor##_edge` is the operand.
#define FOR_EACH_SUCCESSOR(successor, from)                                                        \
    FOR_EACH_ID_OPERAND (successor##_edge, (from)->last)                                           \
        for (Block *successor =                                                                    \
                 successor##_edge->def->op == SpvOpLabel ? successor##_edge->def->block : NULL;    \
             successor; successor = NULL)

static inline bool block_branches_to(const Block *from, const Block *to) {
    FOR_EACH_SUCCESSOR (successor, from)
        if (successor == to)
            return true;
    return false;
}
