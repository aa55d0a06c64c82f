// How a local variable divides into parts, and where each part is to live.
#pragma once

#include "ir/edit/debug_declares.h"
#include "ir/edit/ssa.h"

typedef enum Home {
    HOME_VALUE,  // in SSA values
    HOME_SPLIT,  // in its children
    HOME_MEMORY, // in a variable
    HOME_WITHIN, // inside a part above it that is a value or in memory
} Home;

// A variable, or an element of a part that some access names.
typedef struct Part {
    struct Part *parent;
    struct Part *holder; // the part at or above it that is a value or in memory; NULL if split
    Inst *type;
    Inst *index;     // in its parent: a constant, or for a lane of a vector any value; may be NULL
    uint32_t number; // the value of a constant index
    uint32_t serial;
    uint32_t depth;
    uint32_t accesses;       // of it as a whole
    uint32_t inner_accesses; // of parts of it
    uint32_t outer_accesses; // of parts that contain it
    uint32_t stores;
    uint32_t
        copies; // accesses of it or of a part that contains it, but for loads that are taken apart
    Home home;
    bool has_dynamic_index;
    bool is_pinned; // escapes, or is indexed in a way that needs memory
    bool holds_pinned;
    bool has_inner_stores;
    bool is_stored_outside_entry;
    Inst *variable; // the original for a root; a new one for another part in memory
    struct Part *root;
    SsaVariable ssa;
} Part;

typedef struct PartPlan {
    Function *function;
    bool allow_handle_phis;
    bool has_addresses;     // pointers can be cast and stepped, as in a kernel
    uint64_t element_limit; // an aggregate with more stays in memory; 0 for none
    uint32_t parts_made;
    uint32_t mark;          // each pointer has its part as its scratch
    VECTOR(Part *) parts;   // parents before children
    InstVector pointers;    // derived ones, each after its base
    InstVector lost_chains; // those that go on inside a part in memory, which is their scratch
    Part **children;        // a hash table by parent and number
    uint32_t children_mask, children_count;
    Declares declares;
} PartPlan;

// Plans a variable, and returns whether any of it leaves its memory. If none does, it leaves no
// marks behind.
bool plan_variable(PartPlan *plan, Inst *variable);

// A part that is first named once the plan is made is a value.
Part *part_child(PartPlan *plan, Part *parent, uint32_t number);
