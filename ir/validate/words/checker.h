// What the validator knows of the module at hand, and how a rule reports.
#pragma once

#include "ir/base/bits.h"
#include "ir/validate/validator.h"
#include "ir/validate/words/details.h"

// What a rule returns: NULL, or "rule-name: what is wrong with the instruction".
typedef const char *Breach;

typedef struct Body Body;
typedef VECTOR(Instruction *) Instructions;

struct BasicBlock {
    Body *body;
    Instruction *label, *terminator;
    const Instruction *merge;
    uint32_t index;               // in its function
    uint32_t predecessor_count;   // distinct ones
    const uint32_t *predecessors; // their indices
    // Its span in the dominator tree. Both are 0 for a block that never runs.
    uint32_t dominance_first, dominance_last;
    uint32_t mark;
};

// A function.
struct Body {
    BasicBlock signature; // holds the parameters
    Instruction *def, *end;
    BasicBlock *blocks;
    uint32_t block_count;
    VECTOR(Body *) callees;
    Instructions globals; // those of the variables that it names which an interface lists

    Stages stages;      // of the entry points that it is
    Instructions modes; // their execution modes
    uint32_t entry_point_count;
    uint32_t call_count; // of functions that call it

    // Of all entry points that lead to it.
    Stages callers;
    uint32_t max_vertices, max_primitives;

    uint32_t mark;
};

typedef enum InstructionSet {
    SET_UNKNOWN,
    SET_GLSL,
    SET_SHADER_DEBUG,
    SET_OPENCL_DEBUG,
    SET_CLSPV,
    SET_PRINTF,
    SET_NON_SEMANTIC, // any other, which has no rules
} InstructionSet;

enum { CAPABILITY_LIMIT = 7168 };

typedef struct Checker {
    Context *context;
    Arena *scratch;
    const ValidatorRules *rules;
    Judgement judgement;
    bool is_lost;   // what is known so far is no ground for further rules
    bool is_broken; // later rules would only repeat what has been reported
    uint32_t last_mark;
    uint64_t steps_left;

    const uint32_t *words;
    uint32_t version;
    Instruction *first, *globals, *functions, *end; // where each part begins

    uint64_t capabilities[CAPABILITY_LIMIT / 64];
    VECTOR(const char *) extensions;
    SpvAddressingModel addressing;
    SpvMemoryModel memory_model;
    bool is_vulkan;
    bool restricts_pointers; // addressing is logical, and no flag relaxes its rules

    Instructions entry_points;
    Body *bodies;
    uint32_t body_count, block_count, declaration_count;
    Body **call_order;                // callers first
    Stages all_stages, common_stages; // of any function that is an entry point, and of each
    bool has_workgroup_size;          // as a built-in
    bool has_local_size_id;
    const Instruction *last_local_size; // NULL unless every entry point has one

    // Declarations that may not repeat, by their words.
    struct SeenWords *seen;
    uint32_t seen_mask;

    uint32_t global_variable_count, local_variable_count, selectable_variable_count;
    bool indexes_matrix, may_point_into_matrix;
} Checker;

typedef Breach Rule(Checker *checker, const Instruction *inst);

static inline bool enables(const Checker *checker, uint32_t capability) {
    return capability < CAPABILITY_LIMIT &&
           (checker->capabilities[capability / 64] >> capability % 64 & 1);
}

#define ENABLES(checker, name) enables(checker, SpvCapability##name)

static inline bool relaxes(const Checker *checker, uint32_t any_of_relaxations) {
    return (checker->rules->relaxations & any_of_relaxations) != 0;
}

static inline bool is_at_least(const Checker *checker, uint32_t minor_version) {
    return checker->version >= SPIRV_VERSION(1, minor_version);
}

// Whether what is stored there may not have an explicit layout, in Vulkan.
static inline bool forbids_layout(const Checker *checker, SpvStorageClass storage) {
    return storage == SpvStorageClassUniformConstant ||
           (is_at_least(checker, 5) &&
            (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate));
}

static inline bool allows_variable_pointer(const Checker *checker, SpvStorageClass storage) {
    return (storage == SpvStorageClassStorageBuffer &&
            ENABLES(checker, VariablePointersStorageBuffer)) ||
           (storage == SpvStorageClassWorkgroup && ENABLES(checker, VariablePointers));
}

static inline uint32_t new_mark(Checker *checker) {
    return ++checker->last_mark;
}

static inline InstructionSet set_of(const Instruction *inst) {
    return is_extended(inst) ? arg(inst, EXTENDED_SET)->details->set : SET_UNKNOWN;
}

// Of the function that an instruction is in; none for a global.
static inline Stages callers_of(const Instruction *inst) {
    return inst->block ? inst->block->body->callers : 0;
}

static inline bool is_loop_header(const BasicBlock *block) {
    return block->merge && block->merge->op == SpvOpLoopMerge;
}

static inline bool is_reachable(const BasicBlock *block) {
    return block->dominance_first != 0;
}

static inline bool dominates(const BasicBlock *a, const BasicBlock *b) {
    return a->dominance_first <= b->dominance_first && b->dominance_first <= a->dominance_last;
}

// The first of an entry point's interface.
static inline uint32_t interface_start(const Instruction *entry) {
    return ENTRY_NAME + (uint32_t)strlen(text_at(entry, ENTRY_NAME)) / 4 + 1;
}

static inline Body *body_of(const Instruction *function) {
    return function->block->body;
}

// checker.c

bool has_extension(const Checker *checker, const char *name);
// NULL if the function has no such execution mode.
const Instruction *find_mode(const Body *body, SpvExecutionMode kind);
// The mode's first operand, or 0.
uint32_t mode_value(const Body *body, SpvExecutionMode kind);
Details *details_for(Checker *checker, Instruction *inst);
// Has rules/uses.c look at each use of it.
void watch_uses(Checker *checker, Instruction *def);
// Whether no earlier call had the same `kind` and words.
bool is_first_with_words(Checker *checker, uint64_t kind, const uint32_t *words, uint32_t count);

// findings.c. An instruction may be NULL, for the module as a whole.

Breach breach(Checker *checker, const char *format, ...) COLD PRINTF_LIKE(2, 3);
void report_breach(Checker *checker, const Instruction *inst, Breach what) COLD;

// Returns whether all is well.
static inline bool report(Checker *checker, const Instruction *inst, Breach what) {
    if (what)
        report_breach(checker, inst, what);
    return !what;
}

// The module is not known to be valid, though other rules may yet find it invalid. Returns NULL.
Breach doubt(Checker *checker, const Instruction *inst, const char *why) COLD;
// The module has something unknown, which may change any rule. Returns NULL.
Breach give_up(Checker *checker, const Instruction *inst, const char *what, const char *name) COLD;

// For what the specification forbids, but spirv-val lets pass unless `is_certain`.
Breach breach_or_doubt(Checker *checker, const Instruction *inst, bool is_certain,
                       Breach what) COLD;

// Every walk that might take more than linear time draws on one allowance. Once that is used up
// the module is undecided, and this returns false.
static inline bool spend(Checker *checker, uint64_t steps) {
    if (steps > checker->steps_left) {
        checker->steps_left = 0;
        checker->is_lost = true;
        doubt(checker, NULL, "its rules would take too long to apply");
        return false;
    }
    checker->steps_left -= steps;
    return true;
}

Breach stage_breach(Checker *checker, Stages wrong, const char *what) COLD;

// `what` may run only in the `allowed` stages.
static inline Breach limit_to_stages(Checker *checker, const Instruction *inst, Stages allowed,
                                     const char *what) {
    Stages wrong = callers_of(inst) & ALL_STAGES & ~allowed;
    return wrong ? stage_breach(checker, wrong, what) : NULL;
}

// "a 32-bit float vector of 3"
const char *describe_pattern(Checker *checker, Pattern pattern);
const char *stage_name(Stages stages);
