// Where a part of a value comes from. Two instructions with one place compute the same, though one
// of them may have been removed.
#pragma once

#include "ir/core/module.h"

enum { MAX_PLACE_DEPTH = 8 };

// A value or a pointer, and then the indices of a part of it: literals, or ids if not constant.
typedef struct Place {
    Word words[1 + MAX_PLACE_DEPTH];
    uint32_t depth;
} Place;

static inline Place place_of(Inst *whole) {
    return (Place){.words = {ID(whole)}};
}

static inline Inst *place_base(const Place *place) {
    return place->words[0].def;
}

// Like inst_resolve, but it gives the last instruction that stood for the value, even if removed.
Inst *inst_last_stand_in(Inst *inst);

// Goes back by one instruction that only moves values about, reads unchanging memory or indexes a
// pointer. False if the base is none of those.
bool place_step_back(Place *place);
// As far as that goes, within a bound.
Place place_origin(Inst *whole);
