// Gives a variable another type or storage class, with all its accesses.
//
// The new type must have the same shape as the old, so that the same indices lead to the same
// numbers. Decorations may differ, and an array of columns may stand for a matrix. For any other
// change, rewrite the accesses that passes/shared/accesses.h lists.
#pragma once

#include "ir/analysis/logical_types.h"
#include "ir/edit/cfg_edit.h"

// Remembers the types, constants and functions that it has made. Make one per pass.
typedef struct Retyper {
    Module *module;
    InstMap bare_types, constants, converters;
    LogicalTypes logical_types;
} Retyper;

Retyper retyper_create(Module *module);

// The same shape with no layout and no interface decorations, as Private and Function variables
// need it. The type itself if it has none.
Inst *type_bare(Retyper *retyper, Inst *type);

// A value as another type of the same shape. Aggregates that OpCopyLogical cannot convert go
// through a function, one per pair of types, so this never splits a block.
Inst *build_convert(Retyper *retyper, Builder *builder, Inst *type, Inst *value);
// NULL for a constant that cannot be taken apart, such as an OpSpecConstantOp.
Inst *constant_convert(Retyper *retyper, Inst *type, Inst *constant);

// What stands in the way of retyping a variable: a user through which a pointer escapes or that
// cannot convert, or the initializer. NULL if nothing does. Call expose_accesses first.
Inst *retype_obstacle(Retyper *retyper, Inst *variable, SpvStorageClass storage_class, Inst *type);

// In place, so the variable keeps its id, name and decorations.
void variable_retype(Retyper *retyper, Inst *variable, SpvStorageClass storage_class, Inst *type);

// Brings chains, loads and stores in line with a pointer that has taken over another's uses.
void pointer_retype_uses(Retyper *retyper, Inst *pointer);

// Whether it is an array of physical pointers, at any depth. Older validators let no function take
// one, as they both demand and refuse an Aliased decoration on the parameter.
bool is_pointer_array(const Inst *type);

// An array value can be indexed by a variable only in memory. These keep one in a local variable.
Inst *array_local_create(Retyper *retyper, Function *function, Inst *array_type);
Inst *build_array_spill(Retyper *retyper, Builder *builder, Inst *array);
Inst *build_element_load(Retyper *retyper, Builder *builder, Inst *type, Inst *local, Inst *index);
void build_element_store(Retyper *retyper, Builder *builder, Inst *local, Inst *index, Inst *value);

// Arrays up to this long are taken element by element, and others by a loop.
enum { MAX_UNROLLED_ELEMENTS = 8 };

static inline bool array_needs_loop(const Inst *type) {
    return type_is_array(type) &&
           (!type_element_count(type) || type_element_count(type) > MAX_UNROLLED_ELEMENTS);
}

CountedLoop build_element_loop(Builder *builder, const Inst *array_type);

// Adds a function, and returns a cursor in its one block, which has no terminator yet.
Builder helper_function_create(Module *module, const char *name, Inst *result_type,
                               Inst *const *parameter_types, uint32_t count);
