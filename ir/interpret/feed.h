// Gives a stage of a pipeline its inputs from what the stage before has put out. Each side of a
// comparison is fed by its own, so it does not matter how the values are laid out between the two.
#pragma once

#include "ir/interpret/machine.h"

struct Feed {
    World *world; // in which both sides of the stage before have run
    StageKind stage;
    uint32_t vertex_count, first_vertex;
    const uint32_t *events; // for a geometry stage, the one that emitted each vertex
    uint32_t primitive;     // of a mesh stage
    Value payloads[2];      // of a task stage, by side; without a shape if it has none
};

// Picks a primitive from the original's run. False if there is none.
bool feed_start(Feed *feed, const Machine machines[2]);
// Fills a mesh stage's payload, as its workgroup starts.
void feed_payload(const Machine *machine);

// Whether the current run takes this input from its feed.
bool is_fed(const Machine *machine, const Wire *input);
Cell fed_value(const Machine *machine, const Wire *input);

enum { CORNERS = 3 };

// Where in a triangle a value is taken: how far towards each corner but the first, from 0 to 1.
typedef struct Weights {
    double towards[CORNERS - 1];
} Weights;

// The same at another place than the fragment's own.
Cell fed_value_at(const Machine *machine, const Wire *input, Weights weights);
