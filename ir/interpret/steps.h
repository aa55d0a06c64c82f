// Instructions, decoded for speed. The common ones have all that they need worked out in advance.
#pragma once

#include "ir/interpret/machine.h"

typedef enum StepCode {
    STEP_GENERAL, // a handler executes it
    STEP_COPY,
    STEP_ADD, // these two are of scalar integers
    STEP_MULTIPLY,
    STEP_LANES,
    STEP_COMPARE, // componentwise, and with distances
    STEP_SELECT,
    STEP_CHAIN,
    STEP_LOAD,
    STEP_STORE,
    STEP_FLOAT_RULES, // `inner` under rounding or denormal modes, or noise
    STEP_MEET,        // `inner`, once the invocations that run it together are there
    STEP_JUMP,
    STEP_BRANCH,
    STEP_SWITCH,
    STEP_CALL,
    STEP_RETURN,
    STEP_BARRIER,
    STEP_END,
} StepCode;

// Where a value lies.
typedef struct Ref {
    Cell *constant; // or NULL
    uint32_t cell;  // among the invocation's
    uint8_t width;
    uint8_t advance; // to its next lane: 0 for a scalar
} Ref;

static inline Cell *ref_cells(const Ref *ref, Cell *own) {
    return ref->constant ? ref->constant : own + ref->cell;
}

typedef struct Move {
    Ref from;
    uint32_t to, count;
} Move;

typedef struct Edge {
    const InstSlot *target;
    uint32_t label; // its Inst.index
    uint32_t cost;  // in steps
    VECTOR(Move) moves;
    bool is_back;
} Edge;

// An index of a chain that is no constant.
typedef struct Term {
    const Shape *shape;
    Cell at; // a pointer to it, for a runtime array's length
    uint64_t stride, length;
    uint32_t length_run; // in which a runtime array's was asked for
} Term;

struct Step {
    uint8_t code, inner; // StepCodes
    uint8_t arity, width;
    uint32_t to, count; // the result's cells
    Ref in[MAX_LANE_OPERANDS];
    const Inst *inst;
    union {
        LaneOperation operation;
        Edge **edges; // by operand
        struct {
            Term *terms; // one for each of `in` after the base
            Cell offset;
        };
        const Shape *shape; // that is loaded or stored
    };
};

// decode.c. The function's instructions have their cells.
void function_decode(Machine *machine, Function *function);

// The operand through which an instruction uses a descriptor whose index must be uniform, or NULL.
const Inst *descriptor_picked_by(const Inst *inst);

static inline uint32_t block_cost(const Block *block) {
    return block->last->position - block->first->position + 1;
}

// steps.c: all that stays within a block.
void run_step(Machine *machine, const Step *step, StepCode code);
// Runs the current invocation's steps as long as they are such, and returns the first other one.
const Step *run_straight(Machine *machine, const Step *step);

// float_rules.c
void load_float_modes(Machine *machine);
bool needs_float_rules(const Machine *machine, const Inst *inst);
void run_with_float_rules(Machine *machine, const Step *step,
                          void (*run)(Machine *, const Step *, StepCode));
