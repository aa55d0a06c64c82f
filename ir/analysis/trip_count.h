// How often a loop runs, found by running the part of it that decides.
#pragma once

#include "ir/core/module.h"

typedef struct TripCount {
    Block *test;           // runs on every trip, and its conditional branch leaves on the last
    uint32_t trips;        // how often `test` runs, unless a break comes first
    uint32_t control_size; // instructions whose values are constant on each trip
} TripCount;

// The block that branches back to a loop header that has exactly one other predecessor, or NULL.
Block *loop_latch(const Block *header);

// False if no exit is certain to be taken within `max_trips`. Needs a current Cfg; uses marks.
bool loop_trip_count(Block *header, uint32_t max_trips, TripCount *count);
