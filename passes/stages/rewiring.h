// Changes what passes over a link, in both of its stages at once.
//
//     if (!rewiring_start(&rewiring, pipeline, producer)) return false;
//     for each output that is_flexible: change its wire;
//     return rewiring_apply(&rewiring);
//
// Variables that share a component, on either side, form a bundle. Where any of a bundle's wires
// changes, both stages get a variable for each leaf that is left, so that they still match. Each
// has the leaf's location and first component, and the lanes that are kept close up within it.
#pragma once

#include "passes/stages/link.h"

// Where the consumer finds a lane that its own wire does not pass.
typedef struct Substitute {
    enum { SUBSTITUTE_NONE, SUBSTITUTE_CONSTANT, SUBSTITUTE_LANE } kind;
    uint64_t bits;
    const Varying *output; // whose wire passes `lane`
    uint32_t lane;
} Substitute;

// What becomes of a leaf of the outputs.
typedef struct Wire {
    Varying *reader;   // NULL if no input matches it
    uint32_t passed;   // the lanes that the consumer gets; at first, those that it reads
    uint32_t retained; // and those that stay outputs for the producer's own sake
    Substitute substitutes[MAX_VARYING_LANES];
    Inst *new_output, *new_input;
} Wire;

typedef struct Bundle Bundle;

typedef struct Rewiring {
    Link link;
    Wire *wires; // by leaf of the outputs
    // By leaf of the inputs: the output that matches it, or NULL. It outlasts their decorations.
    const Varying **sources;
    Bundle *bundles; // by variable, the outputs first
} Rewiring;

// False if nothing on this link may change.
bool rewiring_start(Rewiring *rewiring, const Pipeline *pipeline, const Stage *producer);
bool rewiring_apply(Rewiring *rewiring);

// Whether its bundle can be taken apart. The wires of any other are ignored.
bool is_flexible(Rewiring *rewiring, const InterfaceVariable *variable);

static inline Wire *wire_of(const Rewiring *rewiring, const Varying *output) {
    return &rewiring->wires[output->first_leaf];
}

// Whether it must be written though the next stage does not read it.
bool output_is_pinned(const Link *link, const Varying *output);
// Whether an Output variable can become Private.
bool output_can_be_private(const Link *link, const InterfaceVariable *output);
void make_output_private(const InterfaceVariable *output);
// Removes a variable with its accesses, whose results become undefined.
void remove_interface_variable(const InterfaceVariable *variable);
