// Which vector a load or a store reaches, whole or in one lane.
#pragma once

#include "ir/core/builder.h"

#define WHOLE UINT32_MAX

typedef struct VectorAccess {
    Inst *pointer;
    Inst *type;      // of the vector; for a whole access, whatever it points to
    uint32_t lane;   // or WHOLE
    uint32_t length; // how many of the pointer's indices lead to the vector
} VectorAccess;

VectorAccess vector_access(Inst *pointer);
bool same_vector(const VectorAccess *a, const VectorAccess *b);
uint32_t vector_access_hash(const VectorAccess *access);
Inst *build_vector_pointer(Builder *builder, const VectorAccess *access);
