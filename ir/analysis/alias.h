// Which accesses can touch the same memory.
#pragma once

#include "ir/core/inst_map.h"
#include "ir/core/operands.h"

// Memory is divided into 64 regions. Accesses whose sets of regions are disjoint cannot overlap.
typedef uint64_t Regions;

#define ALL_REGIONS (~(Regions)0)

// Deals variables out over the regions. Only the answers of one can be compared.
typedef struct Aliasing {
    InstMap variable_regions;
    uint32_t dealt;
} Aliasing;

// Empty for memory that nothing can write.
Regions pointer_regions(Aliasing *aliasing, const Inst *pointer);

// What an instruction may change, or may let others change.
Regions regions_written(Aliasing *aliasing, const Inst *inst);
// What it may read, or may let others read.
Regions regions_read(Aliasing *aliasing, const Inst *inst);

// Whether only this invocation can see the memory.
bool pointer_is_private(const Inst *pointer);

// A closer look at two pointers whose regions meet.
bool pointers_may_overlap(const Inst *a, const Inst *b);
