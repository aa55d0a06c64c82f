// Inserts instructions at a cursor. They take the source location of the place.
#pragma once

#include "ir/core/operands.h"

typedef struct Builder {
    Module *module;
    Block *block;
    Inst *before; // NULL at the end of the block
    const Location *location;
} Builder;

Builder builder_before(Inst *inst);
// After a phi, a variable or a parameter, this is the start of the body.
Builder builder_after(Inst *inst);
// After the phis and variables.
Builder builder_at_start(Block *block);
// Before the terminator, if the block has one yet.
Builder builder_at_end(Block *block);

Inst *builder_insert(Builder *builder, Inst *inst);

// `type` is NULL for an instruction that has none.
Inst *build_words(Builder *builder, SpvOp op, Inst *type, const Word *words, uint32_t count);
Inst *build_ids(Builder *builder, SpvOp op, Inst *type, Inst *const *ids, uint32_t count);
Inst *build_glsl(Builder *builder, enum GLSLstd450 op, Inst *type, Inst *const *arguments,
                 uint32_t count);

// BUILD(builder, SpvOpIAdd, type, a, b). The operands are evaluated once, in no fixed order: to
// keep the output the same under every compiler, at most one may make an instruction, a type or a
// constant. That holds for the arguments of any call.
#define BUILD(builder, op, type, ...) build_ids(builder, op, type, INSTS(__VA_ARGS__))
#define BUILD_GLSL(builder, op, type, ...) build_glsl(builder, op, type, INSTS(__VA_ARGS__))

Inst *build_load(Builder *builder, Inst *pointer);
Inst *build_store(Builder *builder, Inst *pointer, Inst *value);
// The base itself for no indices.
Inst *build_access_chain(Builder *builder, Inst *base, Inst *const *indices, uint32_t count);
Inst *build_extract(Builder *builder, Inst *composite, uint32_t index);
Inst *build_insert(Builder *builder, Inst *object, Inst *composite, uint32_t index);
// The value itself if it has that type already.
Inst *build_bitcast(Builder *builder, Inst *type, Inst *value);
// The scalar itself for a count of one.
Inst *build_splat(Builder *builder, Inst *scalar, uint32_t count);
// Spreads a scalar condition over a vector where the version needs that.
Inst *build_select(Builder *builder, Inst *condition, Inst *if_true, Inst *if_false);
// An aggregate as another type with the same members: OpCopyLogical, or piece by piece before 1.4.
Inst *build_logical_copy(Builder *builder, Inst *type, Inst *value);
Inst *build_call(Builder *builder, Function *callee, Inst *const *arguments, uint32_t count);

// Any integer as a 32-bit unsigned one. An index is signed whatever its type, so it is extended so.
Inst *build_index_u32(Builder *builder, Inst *integer);
// The same for an array's length, which is never negative.
Inst *build_length_u32(Builder *builder, Inst *length);
// The product of two 32-bit unsigned values, folded where it can be.
Inst *build_product_u32(Builder *builder, Inst *a, Inst *b);

Inst *build_branch(Builder *builder, Block *target);
Inst *build_conditional(Builder *builder, Inst *condition, Block *if_true, Block *if_false);
// Declares what it needs.
void build_demote(Builder *builder);
// `value` is NULL in a function that returns nothing.
Inst *build_return(Builder *builder, Inst *value);

// An empty phi at the head of a block, for phi_add to fill.
Inst *phi_create(Block *block, Inst *type, uint32_t expected_count);
Inst *local_variable_create(Function *function, Inst *store_type);
// The runner adds it to the interface of each entry point that comes to use it.
Inst *global_variable_create(Module *module, SpvStorageClass storage_class, Inst *store_type);
